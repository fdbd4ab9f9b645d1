//! Writes a file beside its place and then moves it there, so that a failed write destroys nothing.

use super::unwritable;
use crate::diagnostic::Faulty;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

pub struct Replacement {
    path: PathBuf,
    /// The file that this will replace. Devices and pipes have none, and are written directly.
    target: Option<PathBuf>,
    out: BufWriter<File>,
}

/// A new hidden file beside `target`.
fn draft_of(target: &Path) -> io::Result<(PathBuf, File)> {
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    let draft = target.with_file_name(format!(".{name}.{}.part", std::process::id()));
    // A killed run with the same process id may have left one.
    let _ = fs::remove_file(&draft);
    File::create_new(&draft).map(|file| (draft, file))
}

fn put_in_place(mut content: &File, target: &Path) -> io::Result<()> {
    let (draft, mut file) = draft_of(target)?;
    let _ = fs::metadata(target).map(|old| file.set_permissions(old.permissions()));
    let copied = content.rewind().and_then(|()| io::copy(&mut content, &mut file));
    let moved = copied.and_then(|_| file.sync_all()).and_then(|()| fs::rename(&draft, target));
    moved.inspect_err(|_| _ = fs::remove_file(&draft))
}

impl Replacement {
    pub fn begin(path: &Path) -> Faulty<Self> {
        Self::open(path).map_err(|error| unwritable(path, &error))
    }

    fn open(path: &Path) -> io::Result<Self> {
        if fs::metadata(path).is_ok_and(|old| !old.is_file()) {
            return Ok(Replacement {
                path: path.into(),
                target: None,
                out: BufWriter::new(File::create(path)?),
            });
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        // The file has no name while it is written, so a run that is killed leaves nothing behind.
        let (draft, file) = draft_of(&target)?;
        fs::remove_file(draft)?;
        Ok(Replacement { path: path.into(), target: Some(target), out: BufWriter::new(file) })
    }

    pub fn write(&mut self, work: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Faulty<()> {
        work(&mut self.out).map_err(|error| unwritable(&self.path, &error))
    }

    pub fn finish(mut self) -> Faulty<()> {
        self.write(Write::flush)?;
        let placed = self.target.as_ref().map_or(Ok(()), |target| put_in_place(self.out.get_ref(), target));
        placed.map_err(|error| unwritable(&self.path, &error))
    }
}
