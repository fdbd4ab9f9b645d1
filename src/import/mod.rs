//! Readers of other tools' files. Each turns a text into the TOML of one or more puzzles.

mod borders;
mod dimacs;
mod floor;
mod foreign;
mod format;
mod knapsack;
mod maze;
mod movingai;
mod non;
mod puzzle;
mod rush_hour;
mod sliding;
mod sudoku;
mod tatham;
mod xsb;

pub use foreign::Foreign;

use crate::diagnostic::{Diagnostic, Faulty, Span};
use crate::file::{encoding, unreadable};
use std::io::Read;
use std::path::Path;

/// The names that `--from` takes.
pub const FORMATS: &[&str] = &{
    let mut names = [""; format::ALL.len()];
    let mut at = 0;
    while at < names.len() {
        names[at] = format::ALL[at].name;
        at += 1;
    }
    names
};

/// Enough of a file's start to tell its format.
const HEAD_BYTES: u64 = 64 << 10;

pub struct Imported {
    /// A file name without its extension, such as `levels-0001`. The names of a collection sort in order.
    pub name: String,
    /// The puzzle as TOML.
    pub text: String,
}

/// Every puzzle in a file, or in standard input for `-`. Without a format, it is detected.
pub fn read_collection(path: &Path, format: Option<&str>) -> Result<Vec<Imported>, Diagnostic> {
    let name = path.display().to_string();
    let decoded = match &*name {
        "-" => encoding::read_stream(std::io::stdin().lock(), 0),
        _ => encoding::read_file(path, true),
    };
    let refusal = |why| Diagnostic::alone(unreadable(why, &name, Span::NONE), &Default::default());
    let file = Foreign::new(&name, decoded.map_err(refusal)?.text);
    convert(&file, format).map_err(|fault| Diagnostic::alone(fault, &file.sources))
}

/// Whether a file is surely in one of the formats. Only its start is read.
pub fn is_importable(path: &Path) -> bool {
    let mut head = Vec::new();
    let mut read_head = || std::fs::File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head);
    if format::is_toml_name(path) || !path.is_file() || read_head().is_err() {
        return false;
    }
    let is_cut = head.len() as u64 == HEAD_BYTES;
    let mut text = encoding::decode(head).text;
    if is_cut {
        text.truncate(text.rfind('\n').unwrap_or(text.len()));
    }
    is_recognized(&Foreign::new(&path.display().to_string(), text))
}

/// Whether a text is surely in one of the formats, and so no puzzle file.
pub fn is_recognized(file: &Foreign) -> bool {
    !format::candidates(file).is_empty()
}

pub fn convert(file: &Foreign, format: Option<&str>) -> Faulty<Vec<Imported>> {
    let format = format::choose(file, format)?;
    let mut puzzles = puzzle::Collection::default();
    (format.read)(file, &mut puzzles)?;
    let texts = puzzles.into_texts();
    if texts.is_empty() {
        return Err(file.fault(
            file.start(),
            format!("this file holds no {} puzzle", format.name),
            format.shape,
        ));
    }
    let (stem, digits) = (file.stem(), texts.len().to_string().len().max(4));
    let is_alone = texts.len() == 1;
    let name = |number: usize| if is_alone { stem.clone() } else { format!("{stem}-{number:0digits$}") };
    Ok(texts.into_iter().zip(1..).map(|(text, number)| Imported { name: name(number), text }).collect())
}
