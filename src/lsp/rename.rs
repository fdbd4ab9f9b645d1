//! Finds the other puzzles that a new name in a kind may concern.

use super::files::{OpenFiles, path_of};
use crate::api::collection::decoded;
use crate::api::manuscript::Manuscript;
use crate::host::{Host, PathKind};
use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

/// How many names in folders are looked at, the nearest first.
const MOST_ENTRIES: usize = 20_000;
const MOST_BYTES: u64 = 64 << 20;
/// They hold what other tools have made.
const PASSED_OVER: [&str; 2] = ["target", "node_modules"];

/// The open files, and those below the folder of `own` and the editor's folders, that have the name in them
/// and name some file.
pub fn files_that_may_use(name: &str, own: &Path, roots: &[PathBuf], files: &OpenFiles) -> Vec<Manuscript> {
    let mut paths: BTreeSet<PathBuf> = files.all().iter().map(|file| path_of(&file.uri)).collect();
    paths.extend(toml_files_below(own.parent().map(PathBuf::from).into_iter().chain(roots.iter().cloned())));
    paths.remove(own);
    let mut manuscripts = Vec::new();
    for path in paths.into_iter().filter(|path| files.path_kind(path).is_ok_and(|it| it == PathKind::File)) {
        let mut bytes = Vec::new();
        if files.open(&path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes)).is_err() {
            continue;
        }
        // Positions count in the text as it was typed, which `decoded` would tidy.
        let text = String::from_utf8(bytes).unwrap_or_else(|error| decoded(error.into_bytes()));
        if text.contains(name) && text.contains(".toml") {
            manuscripts.push(Manuscript::new(path, text.trim_start_matches('\u{feff}')));
        }
    }
    manuscripts
}

fn toml_files_below(folders: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut pending: VecDeque<PathBuf> = folders.collect();
    let (mut seen, mut found, mut entries) = (BTreeSet::new(), Vec::new(), 0);
    while let Some(folder) = pending.pop_front() {
        if !seen.insert(folder.clone()) {
            continue;
        }
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten().take(MOST_ENTRIES - entries) {
            entries += 1;
            let name = entry.file_name().to_string_lossy().into_owned();
            if !entry.file_type().is_ok_and(|it| it.is_dir()) {
                found.extend(name.ends_with(".toml").then(|| entry.path()));
            } else if !name.starts_with('.') && !PASSED_OVER.contains(&&*name) {
                pending.push_back(entry.path());
            }
        }
    }
    found
}
