//! Reads the files that shards have written.

use crate::api::collection::decoded;
use crate::api::shards::{no_result, refusal};
use crate::batch::shard::Stamp;
use crate::batch::{check_format, unreadable};
use crate::diagnostic::{Fault, Faulty};
use crate::host::Host;
use crate::process::Process;
use serde::Deserialize;
use serde_json::value::RawValue;
use std::io::{self, Read};
use std::path::Path;

/// Enough to see that a file is no JSON result, without reading all of it.
const HEAD_BYTES: u64 = 4_096;
/// The most that `--shard` takes.
const MOST_SHARDS: usize = 1_000_000;

pub struct ResultFile {
    name: String,
    text: String,
}

/// One JSON result. It stays text, which takes a fraction of the memory of parsed JSON.
pub struct StampedResult<'a> {
    /// The name of its file.
    pub source: &'a str,
    pub text: &'a str,
    pub stamp: Box<Stamp>,
}

#[derive(Deserialize)]
struct Stamped<S> {
    shard: Option<S>,
}

#[derive(Deserialize)]
struct Version {
    format: Option<u64>,
}

impl ResultFile {
    /// `-` is standard input.
    pub fn read(path: &Path) -> Faulty<ResultFile> {
        let is_input = path == Path::new("-");
        let name = if is_input { "standard input".into() } else { path.display().to_string() };
        let read = || -> io::Result<Vec<u8>> {
            let mut stream = Process.open(path)?;
            let mut bytes = Vec::new();
            stream.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes)?;
            if decoded(bytes.clone()).trim_start().starts_with('{') {
                stream.read_to_end(&mut bytes)?;
            }
            Ok(bytes)
        };
        // PowerShell's `>` writes UTF-16, or a byte-order mark.
        let text = match String::from_utf8(read().map_err(|error| unreadable(path, error))?) {
            Ok(text) if !text.starts_with('\u{feff}') => text,
            Ok(text) => text.trim_start_matches('\u{feff}').into(),
            Err(error) => decoded(error.into_bytes()),
        };
        Ok(ResultFile { name, text })
    }

    pub(super) fn read_pieces<'a>(&'a self, pieces: &mut Vec<StampedResult<'a>>) -> Faulty<()> {
        let name = &self.name;
        for result in serde_json::Deserializer::from_str(&self.text).into_iter::<&RawValue>() {
            let text = result.map_err(|error| self.damage(&error))?.get();
            let version = serde_json::from_str::<Stamped<Version>>(text).ok().and_then(|it| it.shard);
            check_format(version.and_then(|version| version.format), name)?;
            let stamp = serde_json::from_str::<Stamped<Box<Stamp>>>(text).ok().and_then(|it| it.shard);
            let stamp = stamp.filter(|stamp| is_sound(stamp)).ok_or_else(|| no_result(name))?;
            pieces.push(StampedResult { source: name, text, stamp });
        }
        Ok(())
    }

    fn damage(&self, error: &serde_json::Error) -> Box<Fault> {
        if !self.text.trim_start().starts_with('{') {
            return no_result(&self.name);
        }
        refusal(
            format!("{} is unfinished or damaged at line {}", self.name, error.line()),
            "run its shard again; for a batch, add --resume",
        )
    }
}

fn is_sound(stamp: &Stamp) -> bool {
    (1..=stamp.count).contains(&stamp.index)
        && stamp.count <= MOST_SHARDS
        && stamp.batch.as_ref().map_or(stamp.search.is_some(), |batch| {
            (1..=batch.puzzles).contains(&batch.puzzle) && (batch.puzzle - 1) % stamp.count == stamp.index - 1
        })
}
