//! The one way in which commands write files: a write that fails leaves no fragment, and keeps the older file.
//!
//! The content goes into a hidden file beside its place, which is renamed once it is whole.

use crate::diagnostic::{Code, Fault, Faulty};
use crate::process;
use std::fmt::Display;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

/// How many links in a row are followed, as on Linux.
const MOST_LINKS: usize = 40;

pub fn unwritable(what: impl Display, error: &io::Error) -> Box<Fault> {
    Fault::unplaced(Code::UnwritableFile, format!("cannot write {what}: {error}"))
        .help("check that the folder exists, may be written to, and has room")
}

/// Writes the file that a user has named. A link is followed, and an older file keeps its permissions.
pub fn save(path: &Path, text: &str) -> Faulty<()> {
    let saved = Destination::of(path).and_then(|destination| destination.fill(&mut io::Cursor::new(text)));
    saved.map_err(|error| unwritable(path.display(), &error))
}

/// What becomes of something that has the name of a new file already.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Kept,
    Replaced,
}

/// Writes a file whose name Gordian has made up. A link of that name is replaced, and not followed.
pub fn create(path: &Path, text: &str, existing: Existing) -> Faulty<()> {
    let write = || {
        let older = path.symlink_metadata().ok().filter(fs::Metadata::is_file);
        let hidden = Hidden::beside(path)?;
        if existing == Existing::Replaced {
            return hidden.fill_and_rename(&mut text.as_bytes(), path, older);
        }
        // The name is taken in one step, since another run may want it at the same moment.
        File::create_new(path)?;
        hidden.fill_and_rename(&mut text.as_bytes(), path, None).inspect_err(|_| _ = fs::remove_file(path))
    };
    process::winding_up(write).map_err(|error| unwritable(path.display(), &error))
}

/// A file that is written bit by bit, and takes its place as in `save` when it is finished.
pub struct Replacement {
    path: PathBuf,
    destination: Destination,
    /// It has no name, so a run that is killed leaves nothing behind.
    spool: BufWriter<File>,
}

impl Replacement {
    /// Fails now, and not after a long run, if the place cannot be written.
    pub fn begin(path: &Path) -> Faulty<Self> {
        let begin = || {
            let destination = Destination::of(path)?;
            let elsewhere = || Hidden::beside(&std::env::temp_dir().join("gordian"));
            let hidden = match &destination {
                Destination::New(place) => Hidden::beside(place)?,
                Destination::Older { place, .. } => Hidden::beside(place).or_else(|_| elsewhere())?,
                Destination::Stream(_) => elsewhere()?,
            };
            Ok(Replacement {
                path: path.into(),
                destination,
                spool: BufWriter::new(hidden.file.try_clone()?),
            })
        };
        begin().map_err(|error| unwritable(path.display(), &error))
    }

    pub fn write(&mut self, work: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Faulty<()> {
        work(&mut self.spool).map_err(|error| unwritable(self.path.display(), &error))
    }

    pub fn finish(mut self) -> Faulty<()> {
        self.write(Write::flush)?;
        self.destination.fill(self.spool.get_mut()).map_err(|error| unwritable(self.path.display(), &error))
    }
}

/// What a path leads to, after its links.
enum Destination {
    New(PathBuf),
    Older {
        place: PathBuf,
        file: File,
    },
    /// A pipe, a device, or a file that is open already, such as `/dev/stdout`. It cannot be replaced.
    Stream(File),
}

impl Destination {
    fn of(path: &Path) -> io::Result<Destination> {
        let mut place = path.to_path_buf();
        for _ in 0..MOST_LINKS {
            if let Some(file) = open_descriptor(&place) {
                return file.map(Destination::Stream);
            }
            match fs::read_link(&place) {
                Ok(target) => place = place.with_file_name("").join(target),
                Err(_) => break,
            }
        }
        // Opening an older file shows whether it may be written, which renaming over it would not ask.
        let open = || OpenOptions::new().write(true).open(&place);
        match fs::metadata(&place) {
            Ok(facts) if facts.is_file() => Ok(Destination::Older { file: open()?, place }),
            Ok(_) => process::waiting(open).map(Destination::Stream),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Destination::New(place)),
            Err(error) => Err(error),
        }
    }

    fn fill(self, content: &mut (impl Read + Seek)) -> io::Result<()> {
        content.rewind()?;
        match self {
            Destination::Stream(mut stream) => io::copy(content, &mut stream).map(drop),
            Destination::New(place) => {
                process::winding_up(|| Hidden::beside(&place)?.fill_and_rename(content, &place, None))
            }
            Destination::Older { place, file } => process::winding_up(|| {
                use io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem, ResourceBusy};
                let older = Some(file.metadata()?);
                match Hidden::beside(&place).and_then(|hidden| hidden.fill_and_rename(content, &place, older))
                {
                    // The file may be written though its folder may not, or it is mounted by itself.
                    Err(error)
                        if matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem | ResourceBusy) =>
                    {
                        content.rewind()?;
                        overwrite(&file, &fs::read(&place)?, content)
                    }
                    result => result,
                }
            }),
        }
    }
}

/// Writes over a file, and on failure puts back what it held, for which it still has the room.
fn overwrite(mut file: &File, older: &[u8], content: &mut impl Read) -> io::Result<()> {
    let written = io::copy(content, &mut file).and_then(|length| file.set_len(length));
    if written.is_err() {
        let _ = file.set_len(older.len() as u64);
        let _ = file.rewind().and_then(|()| file.write_all(older));
    }
    written
}

/// The open file that a path such as `/dev/fd/1` stands for, if it is such a path.
#[cfg(unix)]
fn open_descriptor(path: &Path) -> Option<io::Result<File>> {
    use std::os::fd::AsFd;
    let folder = path.parent()?.canonicalize().ok()?;
    if !(folder.ends_with("fd") && (folder.starts_with("/proc") || folder == Path::new("/dev/fd"))) {
        return None;
    }
    // Opened afresh, a file would have a position of its own, and other output would write over ours.
    let is_own = Path::new("/dev/fd").canonicalize().is_ok_and(|own| own == folder);
    Some(match path.file_name()?.to_str()? {
        "1" if is_own => io::stdout().as_fd().try_clone_to_owned().map(File::from),
        "2" if is_own => io::stderr().as_fd().try_clone_to_owned().map(File::from),
        _ => OpenOptions::new().append(true).open(path),
    })
}

#[cfg(not(unix))]
fn open_descriptor(_: &Path) -> Option<io::Result<File>> {
    None
}

/// A new hidden file, whose name is removed when this is dropped.
struct Hidden {
    /// Nothing once it has been renamed.
    path: Option<PathBuf>,
    file: File,
}

impl Hidden {
    fn beside(place: &Path) -> io::Result<Hidden> {
        let mut attempt = 0;
        loop {
            // A process on another machine may have the same id, and share the folder.
            let path = place.with_file_name(format!(".gordian-{}-{attempt}.part", std::process::id()));
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists && attempt < 1_000 => attempt += 1,
                file => return file.map(|file| Hidden { path: Some(path), file }),
            }
        }
    }

    fn fill_and_rename(
        mut self,
        content: &mut impl Read,
        place: &Path,
        older: Option<fs::Metadata>,
    ) -> io::Result<()> {
        // Not every file system has owners and permissions.
        if let Some(older) = &older {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                let _ = fchown(&self.file, Some(older.uid()), Some(older.gid()))
                    .or_else(|_| fchown(&self.file, None, Some(older.gid())));
            }
            let _ = self.file.set_permissions(older.permissions());
        }
        io::copy(content, &mut self.file)?;
        // Waiting for the disk is slow, and worth it only where a power cut could cost an older file.
        if older.is_some() {
            self.file.sync_all()?;
        }
        if let Some(path) = &self.path {
            fs::rename(path, place)?;
        }
        self.path = None;
        Ok(())
    }
}

impl Drop for Hidden {
    fn drop(&mut self) {
        if let Some(path) = &self.path {
            let _ = fs::remove_file(path);
        }
    }
}
