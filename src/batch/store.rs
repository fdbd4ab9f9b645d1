//! The file of `--out`.
//!
//! During a run it is only added to, so a kill or a full disk costs at most the line being written. At the
//! end, if some line has been superseded, a copy with each puzzle's last line takes its place.

use super::stored::Stored;
use super::walk::undotted;
use super::{check_format, unreadable, unwritable};
use crate::diagnostic::{Code, Fault, Faulty, Span};
use crate::save::Replacement;
use rustc_hash::FxHashMap;
use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// How every result starts.
const OPENING: &[u8] = b"{\"file\":";

/// Where a puzzle's last line is, with its line break.
struct LinePlace {
    start: u64,
    length: u64,
    /// Its fingerprint, if it was solved or proved unsolvable by an earlier run.
    settled: Option<String>,
}

pub struct ResultStore {
    path: PathBuf,
    file: File,
    /// Not a device or a pipe, which cannot be read back.
    is_ordinary: bool,
    end: u64,
    entries: FxHashMap<PathBuf, LinePlace>,
}

fn key(name: &str) -> &Path {
    undotted(Path::new(name))
}

/// Whether this could be what a kill or a power cut left of a result.
fn is_remnant(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    line.starts_with(OPENING) || OPENING.starts_with(line) || line.starts_with(&[0; 8])
}

impl ResultStore {
    pub fn open(path: &Path) -> Faulty<ResultStore> {
        let is_ordinary = std::fs::metadata(path).map_or(true, |facts| facts.is_file());
        let file = OpenOptions::new().read(is_ordinary).append(true).create(true).open(path);
        let file = file.map_err(|error| unwritable(path, &error))?;
        let mut store =
            ResultStore { path: path.into(), file, is_ordinary, end: 0, entries: FxHashMap::default() };
        if is_ordinary {
            store.read_earlier()?;
        }
        Ok(store)
    }

    fn read_earlier(&mut self) -> Faulty<()> {
        let (name, mut line) = (self.path.display().to_string(), Vec::new());
        let mut lines = BufReader::new(&self.file);
        for number in 1u64.. {
            line.clear();
            lines.read_until(b'\n', &mut line).map_err(|error| unreadable(&self.path, error))?;
            let (result, is_cut) =
                (str::from_utf8(&line).ok().and_then(Stored::parse), !line.ends_with(b"\n"));
            let length = line.len() as u64 + u64::from(is_cut);
            let repair = match result {
                Some(result) if result.get("file").is_string() && result.get("status").is_string() => {
                    check_format(result.get("format").as_u64(), &name)?;
                    let is_settled = result.status().is_settled();
                    let settled = is_settled.then(|| result.text("fingerprint"));
                    let entry = LinePlace { start: self.end, length, settled };
                    self.entries.insert(key(&result.text("file")).into(), entry);
                    self.end += length;
                    if is_cut { (&self.file).write_all(b"\n") } else { Ok(()) }
                }
                None if is_remnant(&line) && is_cut => self.file.set_len(self.end),
                None if is_remnant(&line) => {
                    self.end += length;
                    Ok(())
                }
                _ => {
                    let message = format!("line {number} of {name} is not the result of a batch");
                    let help = "--out adds to a file of results and overwrites no other; name another file";
                    return Err(Fault::new(Code::BadOption, Span::NONE, message).help(help));
                }
            };
            repair.map_err(|error| unwritable(&self.path, &error))?;
            if is_cut {
                break;
            }
        }
        Ok(())
    }

    pub fn settled(&self, name: &str) -> Option<String> {
        self.entries.get(key(name))?.settled.clone()
    }

    /// How many puzzles have a result here.
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    fn bytes(&self, entry: &LinePlace) -> io::Result<Vec<u8>> {
        let mut line = vec![0; entry.length as usize];
        (&self.file).seek(SeekFrom::Start(entry.start))?;
        (&self.file).read_exact(&mut line).map(|()| line)
    }

    /// The last line of a puzzle that has one.
    pub fn line(&self, name: &str) -> Faulty<String> {
        let bytes = self.entries.get(key(name)).map(|entry| self.bytes(entry)).transpose();
        let bytes = bytes.map_err(|error| unreadable(&self.path, error))?;
        let is_its_own =
            |line: &String| Stored::parse(line).is_some_and(|it| key(&it.text("file")) == key(name));
        let changed = || unreadable(&self.path, io::Error::other("something else changed it during the run"));
        bytes.and_then(|bytes| String::from_utf8(bytes).ok()).filter(is_its_own).ok_or_else(changed)
    }

    pub fn add(&mut self, name: &str, line: &str) -> Faulty<()> {
        let write = |mut out: BufWriter<&File>| writeln!(out, "{line}").and_then(|()| out.flush());
        if let Err(error) = write(BufWriter::new(&self.file)) {
            let _ = self.file.set_len(self.end);
            return Err(unwritable(&self.path, &error));
        }
        let length = line.len() as u64 + 1;
        self.entries.insert(key(name).into(), LinePlace { start: self.end, length, settled: None });
        self.end += length;
        Ok(())
    }

    pub fn finish(self) -> Faulty<()> {
        if !self.is_ordinary {
            return Ok(());
        }
        let size = self.file.sync_all().and_then(|()| self.file.metadata()).map(|facts| facts.len());
        if size.map_err(|error| unwritable(&self.path, &error))? != self.end {
            let message = format!("something else wrote to {} during the run", self.path.display());
            let help = "give each run a file of its own; --resume puts this one in order";
            return Err(Fault::new(Code::UnwritableFile, Span::NONE, message).help(help));
        }
        let mut entries: Vec<&LinePlace> = self.entries.values().collect();
        if entries.iter().map(|entry| entry.length).sum::<u64>() == self.end {
            return Ok(());
        }
        entries.sort_unstable_by_key(|entry| entry.start);
        let mut copy = Replacement::begin(&self.path)?;
        for entry in entries {
            copy.write(|out| out.write_all(&self.bytes(entry)?))?;
        }
        copy.finish()
    }
}
