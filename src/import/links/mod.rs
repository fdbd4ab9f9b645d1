//! The links by which setters share puzzles. Each holds its whole puzzle, and is decoded offline.

mod address;
mod export;
mod fpuzzles;
mod puzzlink;

pub use address::is_link;
pub use export::{LinkFormat, export};
pub use puzzlink::Genres;

use super::foreign::{Foreign, is_prose};
use super::format::Format;
use super::puzzle::{Collection, PuzzleWriter};
use crate::diagnostic::{Faulty, shortened};
use address::LinkContent;

pub const FORMAT: Format = Format {
    name: "links",
    extensions: &[],
    shape: "write one link on each line, such as https://puzz.link/p?nurikabe/3/3/2k1h",
    recognizes,
    read: |file, puzzles| read(file, &mut Genres::built_in(), puzzles),
};

/// What diagnostics call a link that was given in place of a file.
pub const NAME_OF_LINK: &str = "link";

const WHOLE_LINK_HELP: &str = "copy the whole link again; mail and chat programs often break long ones";

/// A link that was given in place of a file.
pub fn alone(link: &str) -> Foreign {
    // Mail programs break long links, and forms turn each `+` into a blank.
    let joined: String = link.lines().map(str::trim).collect();
    let is_packed = matches!(address::site(&joined), Some(LinkContent::FPuzzles(_)));
    Foreign::new(NAME_OF_LINK, if is_packed { joined.replace(' ', "+") } else { joined })
}

/// A file of another format may name a link as its source, so the links must outnumber what looks like data.
fn recognizes(file: &Foreign) -> bool {
    let has_puzzle = |line: &&str| address::all_in(line).any(|link| address::site(link).is_some());
    let is_data = |line: &&str| !has_puzzle(line) && !is_prose(line) && line.contains(char::is_alphanumeric);
    let first_lines = || file.data_lines().take(12);
    first_lines().filter(has_puzzle).count() > first_lines().filter(is_data).count()
}

/// The links of a file's puzzles, in order. Titles, headings and further columns are passed over. What may
/// have been meant for a puzzle is not, and fails when it is read.
pub fn links_in(file: &Foreign) -> Vec<&str> {
    let mut links = Vec::new();
    for line in file.data_lines() {
        let before = links.len();
        for link in address::all_in(line).filter(|link| address::site(link).is_some()) {
            if links.len() == before || links.last() != Some(&link) {
                links.push(link);
            }
        }
        if links.len() == before {
            let is_like_data = |word: &&str| word.matches('/').count() > 2;
            links.extend(address::all_in(line).next().or(line.split_whitespace().find(is_like_data)));
        }
    }
    links
}

pub fn read(file: &Foreign, genres: &mut Genres, puzzles: &mut Collection) -> Faulty<()> {
    for link in links_in(file) {
        puzzles.add(read_one(file, link, genres)?)?;
    }
    Ok(())
}

fn read_one(file: &Foreign, link: &str, genres: &mut Genres) -> Faulty<PuzzleWriter> {
    match address::site(link) {
        Some(LinkContent::Pzpr(query)) => puzzlink::read(file, link, query, genres),
        Some(LinkContent::FPuzzles(packed)) => fpuzzles::read(file, packed),
        Some(LinkContent::Unreadable { what, help }) => Err(file.fault(link, what, help)),
        None => Err(file.fault(
            link,
            format!("`{}` is no link to a puzzle that Gordian can read", shortened(link, 60)),
            "it reads whole links of puzz.link, f-puzzles and SudokuPad, and never goes online",
        )),
    }
}
