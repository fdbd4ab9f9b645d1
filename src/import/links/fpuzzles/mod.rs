//! The links of f-puzzles, which SudokuPad opens too: a sudoku and its constraints as JSON, compressed by lz-string.

mod board;
mod constraints;
mod drawings;
mod entry;
mod lz;
mod read;
mod write;

pub use read::read;
pub use write::{SudokuWords, write};

use crate::import::links::LinkFormat;

pub const KIND: &str = "variant-sudoku";
/// The kinds that can be written, the wider one first.
pub const KINDS: [&str; 2] = [KIND, "sudoku"];

/// f-puzzles itself stops at 16, and SudokuPad does not.
const LARGEST_SIZE: usize = 25;
const LARGEST_ON_FPUZZLES: usize = 16;

type JsonTable = serde_json::Map<String, serde_json::Value>;

/// The address at which a site opens the compressed puzzle.
pub fn address(packed: &str, format: LinkFormat) -> String {
    if format == LinkFormat::SudokuPad {
        // Here it is part of a path, in which servers join two slashes into one.
        let escaped = packed.trim_end_matches('=').replace('/', "%2F").replace('+', "%2B");
        return format!("https://sudokupad.app/fpuzzles{escaped}");
    }
    format!("https://www.f-puzzles.com/?load={packed}")
}
