//! Readers of other tools' files. Each turns a text into the TOML of one or more puzzles.

mod borders;
mod dimacs;
mod floor;
mod foreign;
mod format;
mod knapsack;
pub mod links;
mod maze;
mod movingai;
mod non;
mod puzzle;
mod rush_hour;
mod sheet;
mod sliding;
mod sudoku;
mod tatham;
mod xsb;

pub use foreign::Foreign;
pub use format::is_toml_name;
pub use puzzle::quoted;

use crate::diagnostic::{Diagnostic, Faulty, Span};
use crate::file::{Origin, encoding, unreadable};
use crate::host::{Host, PathKind};
use crate::limits::Budget;
use std::io::Read;
use std::path::{Path, PathBuf};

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

/// One puzzle of another tool's file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// A file name without its extension, such as `levels-0001`. The names of a collection sort in order.
    pub name: String,
    /// The puzzle as TOML.
    pub text: String,
}

pub fn read_text(host: &dyn Host, path: &Path) -> Result<String, Box<Diagnostic>> {
    let name = path.display().to_string();
    let refusal = |why| Diagnostic::alone(unreadable(why, &name, Span::NONE), &Default::default()).into();
    encoding::read_any(host, path).map(|decoded| decoded.text).map_err(refusal)
}

/// The link that stands in place of a path, unless a file has that very name.
pub fn link_argument(host: &dyn Host, path: &Path) -> Option<Foreign> {
    let link = path.to_str().filter(|text| links::is_link(text) && host.path_kind(path).is_err())?;
    Some(links::alone(link))
}

/// What a FILE argument holds: a file's text, or the link that it is itself.
pub fn open(host: &dyn Host, path: &Path) -> Result<Foreign, Box<Diagnostic>> {
    match link_argument(host, path) {
        Some(link) => Ok(link),
        None => Ok(Foreign::new(&path.display().to_string(), read_text(host, path)?)),
    }
}

/// Every puzzle in a file. Without a format, it is detected.
pub fn read_collection(
    host: &dyn Host,
    path: &Path,
    format: Option<&str>,
) -> Result<Vec<Imported>, Box<Diagnostic>> {
    let file = open(host, path)?;
    convert(&file, format).map_err(|fault| file.diagnostic(fault))
}

/// Every link in a file, read by the `[link]` of one kind.
pub fn read_links_of_kind(path: &Path, kind: &str, budget: Budget) -> Result<Vec<Imported>, Box<Diagnostic>> {
    let file = open(budget.host(), path)?;
    let mut genres = links::Genres::of_kind(kind, budget)?;
    let mut puzzles = puzzle::Collection::default();
    let read = links::read(&file, &mut genres, &mut puzzles);
    read.and_then(|()| named(&file, &links::FORMAT, puzzles)).map_err(|fault| file.diagnostic(fault))
}

/// An imported puzzle, named so as to show that its lines are those of the TOML, and not of the file.
pub fn origin(name: &str, text: String) -> Origin {
    Origin::Text { name: format!("{name} (as imported)"), text, folder: PathBuf::new() }
}

/// The start of an ordinary file, unless it is named as a puzzle file.
fn head(host: &dyn Host, path: &Path) -> Option<Foreign> {
    if format::is_toml_name(path) || host.path_kind(path).ok()? != PathKind::File {
        return None;
    }
    let mut head = Vec::new();
    host.open(path).ok()?.take(HEAD_BYTES).read_to_end(&mut head).ok()?;
    let is_cut = head.len() as u64 == HEAD_BYTES;
    let mut text = encoding::decode(head).text;
    if is_cut {
        text.truncate(text.rfind('\n').unwrap_or(text.len()));
    }
    Some(Foreign::new(&path.display().to_string(), text))
}

/// Whether a file is neither named nor written as a puzzle file, so that only a reader here can make sense of it.
pub fn is_foreign(host: &dyn Host, path: &Path) -> bool {
    has_own_extension(path) || head(host, path).is_some_and(|head| !format::is_puzzle_file(&head))
}

pub fn has_own_extension(path: &Path) -> bool {
    format::by_extension(path).is_some()
}

/// Whether a file is named as those of some format are, and as many other files are too.
pub fn has_common_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["", "txt", "csv", "tsv", "ss", "map"].iter().any(|common| extension.eq_ignore_ascii_case(common))
}

/// Whether a file with a common extension, found in a folder, is to be solved.
/// Where it `may_be_data` of a puzzle file, a table or a text with a single puzzle is not.
pub fn holds_puzzles(host: &dyn Host, path: &Path, may_be_data: bool) -> bool {
    match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        "txt" if may_be_data => head(host, path).is_some_and(|head| is_collection(&head)),
        "" | "csv" | "tsv" if may_be_data => false,
        _ => head(host, path).is_some_and(|head| is_recognized(&head)),
    }
}

/// Whether a text holds several puzzles, or starts with one and is damaged further down.
fn is_collection(file: &Foreign) -> bool {
    let mut puzzles = puzzle::Collection::default();
    let is_whole = format::choose(file, None).and_then(|format| (format.read)(file, &mut puzzles)).is_ok();
    puzzles.len() > usize::from(is_whole)
}

/// Whether a text is surely in one of the formats, and so no puzzle file.
pub fn is_recognized(file: &Foreign) -> bool {
    !format::candidates(file).is_empty()
}

/// The links of a file that is a list of them.
pub fn listed_links(file: &Foreign) -> Option<Vec<&str>> {
    format::is_list_of_links(file).then(|| links::links_in(file))
}

pub fn convert(file: &Foreign, format: Option<&str>) -> Faulty<Vec<Imported>> {
    let format = format::choose(file, format)?;
    let mut puzzles = puzzle::Collection::default();
    (format.read)(file, &mut puzzles)?;
    named(file, format, puzzles)
}

fn named(file: &Foreign, format: &format::Format, puzzles: puzzle::Collection) -> Faulty<Vec<Imported>> {
    let texts = puzzles.into_texts();
    if texts.is_empty() {
        return Err(file.fault(
            file.start(),
            format!("this file holds no {} puzzle", format.name),
            format.shape,
        ));
    }
    let stem = file.stem();
    let digits = texts.len().to_string().len().max(4);
    let is_alone = texts.len() == 1;
    let name = |number: usize| if is_alone { stem.clone() } else { format!("{stem}-{number:0digits$}") };
    Ok(texts.into_iter().zip(1..).map(|(text, number)| Imported { name: name(number), text }).collect())
}
