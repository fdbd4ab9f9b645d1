//! The files that the editor has open, which hide those on the disk, and their addresses.

use crate::api::fingerprint;
use crate::api::manuscript::{EditedFile, Manuscript};
use crate::host::{Host, PathKind, System, lexical};
use crate::process::Process;
use crate::save::{self, Existing};
use std::fmt::Write;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub struct OpenFile {
    /// As the editor spells it.
    pub uri: String,
    pub version: Option<i64>,
    pub text: Arc<str>,
    path: PathBuf,
    /// With links followed, since that is how kinds and data files are asked for.
    real_path: PathBuf,
}

impl OpenFile {
    pub fn manuscript(&self) -> Manuscript {
        Manuscript::new(&self.path, &self.text)
    }
}

#[derive(Default)]
pub struct OpenFiles {
    /// The one that was changed last comes first.
    files: Mutex<Vec<Arc<OpenFile>>>,
}

/// Also for a file that has not been saved yet.
fn real_path(path: &Path) -> PathBuf {
    let in_real_folder = || Some(System.real_path(path.parent()?).ok()?.join(path.file_name()?));
    System.real_path(path).ok().or_else(in_real_folder).unwrap_or_else(|| lexical(path))
}

impl OpenFiles {
    fn locked(&self) -> MutexGuard<'_, Vec<Arc<OpenFile>>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn all(&self) -> Vec<Arc<OpenFile>> {
        self.locked().clone()
    }

    pub fn get(&self, uri: &str) -> Option<Arc<OpenFile>> {
        self.locked().iter().find(|file| file.uri == uri).cloned()
    }

    pub fn set(&self, uri: String, version: Option<i64>, text: String) {
        let path = path_of(&uri);
        let file = OpenFile { uri, version, text: text.into(), real_path: real_path(&path), path };
        let mut files = self.locked();
        files.retain(|other| other.uri != file.uri);
        files.insert(0, Arc::new(file));
    }

    pub fn close(&self, uri: &str) {
        self.locked().retain(|file| file.uri != uri);
    }

    fn at(&self, path: &Path) -> Option<Arc<OpenFile>> {
        let real_path = real_path(path);
        self.locked().iter().find(|file| file.real_path == real_path).cloned()
    }

    /// An address that the editor can open. A built-in kind gets a file for that.
    pub fn uri_of(&self, file: &EditedFile) -> Option<String> {
        match file {
            EditedFile::Stored { path } => {
                Some(self.at(path).map_or_else(|| uri_of(path), |it| it.uri.clone()))
            }
            EditedFile::ReadOnly { name, text } => read_only_copy(name, text).as_deref().map(uri_of),
        }
    }
}

impl Host for OpenFiles {
    fn now(&self) -> Duration {
        System.now()
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        match self.at(path) {
            Some(file) => Ok(Box::new(io::Cursor::new(Arc::<[u8]>::from(file.text.clone())))),
            None => System.open(path),
        }
    }

    fn path_kind(&self, path: &Path) -> io::Result<PathKind> {
        self.at(path).map_or_else(|| System.path_kind(path), |_| Ok(PathKind::File))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        System.real_path(path).or_else(|error| self.at(path).map(|file| file.real_path.clone()).ok_or(error))
    }

    fn names_in(&self, folder: &Path, most: usize) -> Vec<String> {
        System.names_in(folder, most)
    }

    fn memory_in_use(&self) -> usize {
        System.memory_in_use()
    }

    fn default_memory_limit(&self) -> usize {
        Process.default_memory_limit()
    }

    fn stack_bytes(&self) -> usize {
        System.stack_bytes()
    }
}

/// A buffer that is no file, such as `untitled:1`, counts as one of that name in the current folder.
pub fn path_of(uri: &str) -> PathBuf {
    let Some(rest) = uri.strip_prefix("file:") else { return uri.replace('/', "_").into() };
    let rest = rest
        .strip_prefix("//localhost")
        .or(rest.strip_prefix("//").filter(|it| it.starts_with('/')))
        .unwrap_or(rest);
    let mut pieces = rest.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece
            .split_at_checked(2)
            .and_then(|(hex, rest)| Some((u8::from_str_radix(hex, 16).ok()?, rest)))
        {
            Some((byte, rest)) => bytes.extend([byte].into_iter().chain(rest.bytes())),
            None => bytes.extend(std::iter::once(b'%').chain(piece.bytes())),
        }
    }
    let path = String::from_utf8_lossy(&bytes);
    let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
    PathBuf::from(if has_drive { &path[1..] } else { &path })
}

fn uri_of(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or(path.into());
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let mut uri = String::from(if path.starts_with('/') { "file://" } else { "file:///" });
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            uri.push(byte.into());
        } else {
            let _ = write!(uri, "%{byte:02X}");
        }
    }
    uri
}

/// Writes a text into the user's cache, in a folder that is named after it, so that a copy is never out of date.
fn read_only_copy(name: &str, text: &str) -> Option<PathBuf> {
    let folder = |variable: &str| std::env::var_os(variable).map(PathBuf::from).filter(|it| it.is_absolute());
    let cache =
        folder("XDG_CACHE_HOME").or(folder("LOCALAPPDATA")).or(folder("HOME").map(|it| it.join(".cache")))?;
    let folder = cache.join("gordian").join(&fingerprint([text.as_bytes()].into_iter())[..16]);
    let file_name = name.rsplit([' ', '/', '\\']).next().filter(|it| !it.trim_matches('.').is_empty())?;
    let path = folder.join(file_name);
    if !fs::read(&path).is_ok_and(|copy| copy == text.as_bytes()) {
        fs::create_dir_all(&folder).ok()?;
        save::create(&path, text, Existing::Replaced).ok()?;
        let mut permissions = fs::metadata(&path).ok()?.permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).ok()?;
    }
    Some(path)
}
