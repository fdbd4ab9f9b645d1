//! The puzzles that a file adds to a batch.

use super::Puzzle;
use crate::diagnostic::Diagnostic;
use crate::file::Origin;
use crate::host::Host;
use crate::import::{self as formats, Foreign};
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
    /// It is decoded only in its turn, so that one which cannot be does not stop the others of its file.
    Link(String),
}

impl BatchMember {
    /// The puzzles in a file, or in standard input for `-`.
    pub fn all_in(host: &dyn Host, path: &Path) -> Result<Vec<BatchMember>, Box<Diagnostic>> {
        if path == Path::new("-") {
            let text = formats::read_text(host, path)?;
            let file = Foreign::new("-", text.clone());
            return match formats::is_recognized(&file) {
                true => BatchMember::all_of(&file),
                false => Ok(vec![BatchMember::Text(text)]),
            };
        }
        if let Some(link) = formats::link_argument(host, path) {
            return Ok(vec![BatchMember::Link(link.text().into())]);
        }
        if formats::is_foreign(host, path) {
            return BatchMember::all_of(&formats::open(host, path)?);
        }
        Ok(vec![BatchMember::at(path)])
    }

    /// A file, whatever it holds.
    pub fn at(path: &Path) -> BatchMember {
        if path.to_str().is_some() { BatchMember::File } else { BatchMember::OddFile(path.into()) }
    }

    /// The path of one that `at` has made.
    pub fn path(&self, name: &str) -> PathBuf {
        if let BatchMember::OddFile(path) = self { path.into() } else { name.into() }
    }

    fn all_of(file: &Foreign) -> Result<Vec<BatchMember>, Box<Diagnostic>> {
        if let Some(links) = formats::listed_links(file) {
            return Ok(links.into_iter().map(|link| BatchMember::Link(link.into())).collect());
        }
        let puzzles = formats::convert(file, None).map_err(|fault| file.diagnostic(fault))?;
        Ok(puzzles.into_iter().map(|puzzle| BatchMember::Imported(puzzle.text)).collect())
    }

    pub fn into_puzzle(self, name: &str) -> Puzzle {
        Puzzle::from_origin(match self {
            BatchMember::File => Origin::Path(name.into()),
            BatchMember::OddFile(path) => Origin::Path(path.into()),
            BatchMember::Text(text) => Origin::Text { name: name.into(), text, folder: PathBuf::new() },
            BatchMember::Imported(text) => formats::origin(name, text),
            BatchMember::Link(link) => return Puzzle::from_named_link(name.into(), link),
        })
    }
}
