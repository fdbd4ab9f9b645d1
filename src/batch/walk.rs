//! Finds the puzzles that the arguments of a batch stand for.

use crate::api::BatchMember;
use crate::api::collection::{self, is_toml_name};
use crate::diagnostic::{Diagnostic, Sources};
use crate::process::{Process, is_interrupted};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use std::fs::{self, FileType};
use std::io;
use std::path::{Path, PathBuf};

pub struct ListedPuzzle {
    /// Its path as reached from the argument.
    pub name: String,
    pub source: Result<BatchMember, Box<Diagnostic>>,
    pub is_named: bool,
}

/// What the arguments of a run stand for.
#[derive(Default)]
pub struct FileListing {
    pub members: Vec<ListedPuzzle>,
    /// The files in the folders that are not taken for puzzles. Those that look most like one come first.
    pub passed_over: Vec<PathBuf>,
}

struct FoundFile {
    path: PathBuf,
    obstacle: Option<io::Error>,
    is_named: bool,
}

#[derive(Default)]
struct FolderWalk {
    found: Vec<FoundFile>,
    /// Links wait at the back, so that a folder is known by its own name if it has one in the tree.
    folders: VecDeque<PathBuf>,
    visited: FxHashSet<PathBuf>,
    /// Whether a file is taken whatever it is called.
    takes_all: bool,
    passed_over: Vec<PathBuf>,
}

impl FolderWalk {
    fn add(&mut self, path: PathBuf, sort: io::Result<FileType>, is_link: bool, is_named: bool) {
        let obstacle = match sort {
            Ok(sort) if sort.is_dir() && is_link => return self.folders.push_back(path),
            Ok(sort) if sort.is_dir() => return self.folders.push_front(path),
            Ok(sort) if sort.is_file() => None,
            // Opening a pipe or a device could wait for ever.
            Ok(_) => Some(io::Error::other("it is not an ordinary file")),
            Err(error) => Some(error),
        };
        if is_named
            || self.takes_all
            || is_toml_name(&path)
            || collection::has_own_extension(&path)
            || collection::has_common_extension(&path) && obstacle.is_none()
        {
            self.found.push(FoundFile { path, obstacle, is_named });
        } else {
            self.passed_over.push(path);
        }
    }

    fn enter(&mut self, folder: &Path) -> io::Result<()> {
        if !self.visited.insert(folder.canonicalize()?) {
            return Ok(());
        }
        let mut entries = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if !entry.file_name().as_encoded_bytes().starts_with(b".") {
                entries.push((entry.path(), entry.file_type()));
            }
        }
        entries.sort_unstable_by(|(one, _), (other, _)| one.as_os_str().cmp(other.as_os_str()));
        for (path, sort) in entries {
            let is_link = sort.as_ref().is_ok_and(FileType::is_symlink);
            let sort = if is_link { followed(&path) } else { sort };
            self.add(path, sort, is_link, false);
        }
        Ok(())
    }

    /// Leaves out the files that only their content could show to be puzzles, unless it does.
    fn drop_bystanders(&mut self) {
        let puzzle_files = self.found.iter().filter(|found| is_toml_name(&found.path));
        let homes: FxHashSet<_> = puzzle_files.filter_map(|found| undotted(&found.path).parent()).collect();
        let homes: FxHashSet<PathBuf> = homes.into_iter().map(PathBuf::from).collect();
        self.found.retain(|FoundFile { path, obstacle, is_named }| {
            // A data file lies in or below the folder of its puzzle.
            let may_be_data = || undotted(path).ancestors().any(|folder| homes.contains(folder));
            let is_taken = *is_named
                || obstacle.is_some()
                || !collection::has_common_extension(path)
                || !is_interrupted() && collection::holds_puzzles(&Process, path, may_be_data());
            self.passed_over.extend((!is_taken).then(|| path.clone()));
            is_taken
        });
    }
}

fn followed(path: &Path) -> io::Result<FileType> {
    fs::metadata(path).map(|facts| facts.file_type())
}

/// Finds every file once, in path order.
fn explore(arguments: &[PathBuf], takes_all: bool) -> FolderWalk {
    let mut walk = FolderWalk { takes_all, ..FolderWalk::default() };
    for path in arguments {
        match path == Path::new("-") || collection::is_link(&Process, path) {
            true => walk.found.push(FoundFile { path: path.clone(), obstacle: None, is_named: true }),
            false => walk.add(path.clone(), followed(path), true, true),
        }
    }
    while let Some(folder) = walk.folders.pop_front().filter(|_| !is_interrupted()) {
        if let Err(error) = walk.enter(&folder) {
            walk.found.push(FoundFile { path: folder, obstacle: Some(error), is_named: false });
        }
    }
    walk.found.sort_by(|a, b| undotted(&a.path).cmp(undotted(&b.path)));
    // The sort is stable, so a file that is both named and found counts as named.
    walk.found.dedup_by(|a, b| undotted(&a.path) == undotted(&b.path));
    walk
}

/// Every file as an answer, in path order, but for those in a folder that `is_other` picks.
pub fn answers(arguments: &[PathBuf], is_other: impl Fn(&Path) -> bool) -> FileListing {
    let mut members = Vec::new();
    for FoundFile { path, obstacle, is_named } in explore(arguments, true).found {
        let name = spelt(&path);
        // A worker can try a missing file without risk, and then gives it a mark like any other.
        let obstacle = obstacle.filter(|why| why.kind() != io::ErrorKind::NotFound);
        let source = obstacle.map_or(Ok(BatchMember::at(&path)), |why| Err(obstructed(&name, why)));
        members.extend((is_named || !is_other(&path)).then_some(ListedPuzzle { name, source, is_named }));
    }
    FileListing { members, passed_over: Vec::new() }
}

fn obstructed(name: &str, why: io::Error) -> Box<Diagnostic> {
    Diagnostic::alone(collection::unreadable(name, why), &Sources::default()).into()
}

/// Every puzzle once, in path order.
pub fn puzzles(arguments: &[PathBuf]) -> FileListing {
    let mut walk = explore(arguments, false);
    walk.drop_bystanders();
    let named: FxHashSet<&Path> = arguments.iter().map(|path| undotted(path)).collect();
    let mut passed_over = walk.passed_over;
    passed_over.retain(|path| !named.contains(undotted(path)));
    passed_over.sort_by_cached_key(|path| (!spelt(path).to_lowercase().contains("toml"), path.clone()));
    let mut puzzles = Vec::with_capacity(walk.found.len());
    for found in walk.found.into_iter().take_while(|_| !is_interrupted()) {
        let (name, is_named) = (spelt(&found.path), found.is_named);
        match found.sources(&name) {
            Err(why) => puzzles.push(ListedPuzzle { name, source: Err(why), is_named }),
            Ok(sources) => {
                let is_alone = sources.len() == 1;
                puzzles.extend(sources.into_iter().zip(1..).map(|(source, number)| ListedPuzzle {
                    name: if is_alone { name.clone() } else { format!("{name}#{number}") },
                    source: Ok(source),
                    is_named,
                }));
            }
        }
    }
    FileListing { members: puzzles, passed_over }
}

impl FoundFile {
    /// The puzzles that it holds.
    fn sources(self, name: &str) -> Result<Vec<BatchMember>, Box<Diagnostic>> {
        match self.obstacle {
            Some(why) => Err(obstructed(name, why)),
            None => BatchMember::all_in(&Process, &self.path),
        }
    }
}

/// A path as text. Bytes that are not UTF-8 are written as `\xfc`, so that no two files share a name.
pub fn spelt(path: &Path) -> String {
    let chunks = path.as_os_str().as_encoded_bytes().utf8_chunks();
    chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}

/// `./a` and `a` are one file.
pub fn undotted(path: &Path) -> &Path {
    match path.as_os_str().as_encoded_bytes().first() {
        Some(b'.') => path.strip_prefix(".").unwrap_or(path),
        _ => path,
    }
}
