//! The puzzles that a file adds to a batch.

use super::{Imported, Puzzle};
use crate::diagnostic::Diagnostic;
use crate::file::Origin;
use crate::host::Host;
use crate::import::{self as formats, Foreign, read_collection};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// One puzzle of a batch, in a form that can be sent to another process.
#[derive(Clone, Serialize, Deserialize)]
pub enum BatchMember {
    /// The file that the puzzle's name spells.
    File,
    /// A file whose path is not Unicode.
    OddFile(OsString),
    /// A puzzle file from standard input.
    Text(String),
    /// One puzzle of another tool's file, as TOML.
    Imported(String),
}

impl BatchMember {
    /// The puzzles in a file, or in standard input for `-`.
    pub fn all_in(host: &dyn Host, path: &Path) -> Result<Vec<BatchMember>, Box<Diagnostic>> {
        let imported =
            |all: Vec<Imported>| all.into_iter().map(|one| BatchMember::Imported(one.text)).collect();
        if path == Path::new("-") {
            let text = formats::read_text(host, path)?;
            let file = Foreign::new("-", text.clone());
            return match formats::is_recognized(&file) {
                true => formats::convert(&file, None).map(imported).map_err(|fault| file.diagnostic(fault)),
                false => Ok(vec![BatchMember::Text(text)]),
            };
        }
        if formats::is_foreign(host, path) {
            return read_collection(host, path, None).map(imported);
        }
        Ok(vec![if path.to_str().is_some() { BatchMember::File } else { BatchMember::OddFile(path.into()) }])
    }

    pub fn into_puzzle(self, name: &str) -> Puzzle {
        Puzzle::from_origin(match self {
            BatchMember::File => Origin::Path(name.into()),
            BatchMember::OddFile(path) => Origin::Path(path.into()),
            BatchMember::Text(text) => Origin::Text { name: name.into(), text, folder: PathBuf::new() },
            BatchMember::Imported(text) => formats::origin(name, text),
        })
    }
}
