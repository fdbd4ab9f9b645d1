//! Writes a file beside its place and then moves it there, so that a failed write destroys nothing.

use super::unwritable;
use crate::diagnostic::Faulty;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub struct Replacement {
    path: PathBuf,
    /// The file being written and the one that it will replace. Devices and pipes are written directly.
    pending: Option<(PathBuf, PathBuf)>,
    out: BufWriter<File>,
}

impl Replacement {
    pub fn begin(path: &Path) -> Faulty<Self> {
        Self::open(path).map_err(|error| unwritable(path, &error))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Replacement {
                path: path.into(),
                pending: None,
                out: BufWriter::new(File::create(path)?),
            });
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        let draft = target.with_file_name(format!(".{name}.{}.part", std::process::id()));
        // A killed run with the same process id may have left one.
        let _ = fs::remove_file(&draft);
        let file = File::create_new(&draft)?;
        let _ = old.map(|old| file.set_permissions(old.permissions()));
        Ok(Replacement { path: path.into(), pending: Some((draft, target)), out: BufWriter::new(file) })
    }

    pub fn write(&mut self, work: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Faulty<()> {
        work(&mut self.out).map_err(|error| unwritable(&self.path, &error))
    }

    pub fn finish(mut self) -> Faulty<()> {
        self.write(Write::flush)?;
        if let Some((draft, target)) = &self.pending {
            let moved = self.out.get_ref().sync_all().and_then(|()| fs::rename(draft, target));
            moved.map_err(|error| unwritable(&self.path, &error))?;
        }
        self.pending = None;
        Ok(())
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        if let Some((draft, _)) = &self.pending {
            let _ = fs::remove_file(draft);
        }
    }
}
