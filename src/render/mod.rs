//! Results as text, JSON and pictures.

pub mod advice;
mod culprits;
pub mod explanation;
pub mod json;
pub mod judgement;
pub mod puzzle_file;
pub mod schema;
pub mod svg;
mod table;
pub mod terminal;
pub mod text;
pub mod tree;
pub mod verdict;
pub mod walkthrough;

/// What the reader's screen can show.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Style {
    /// Colours, as the escape sequences of a terminal.
    pub color: bool,
    /// No characters beyond ASCII in pictures.
    pub ascii: bool,
}

/// A colour for SVG, the nearest of the terminal's 256, and a pale one of those.
struct Paint(&'static str, u8, u8);

/// One for each of the picture's `COLORS`.
const PALETTE: [Paint; crate::picture::COLORS.len()] = [
    Paint("#f28b82", 210, 224),
    Paint("#8ab4f8", 111, 189),
    Paint("#fdd663", 221, 230),
    Paint("#81c995", 114, 194),
    Paint("#c58af9", 177, 225),
    Paint("#fcad70", 215, 223),
    Paint("#78d9ec", 117, 195),
    Paint("#ff9fd2", 218, 225),
    Paint("#c6e377", 149, 193),
    Paint("#c9a06c", 179, 223),
    Paint("#a7b0e8", 147, 189),
    Paint("#7fd6c2", 79, 158),
    Paint("#e6d3a3", 187, 230),
    Paint("#b4b8bf", 250, 253),
];

fn paint(color: usize) -> &'static Paint {
    &PALETTE[color % PALETTE.len()]
}

/// `a, b or c`, however long.
fn series(mut items: Vec<String>, word: &str) -> String {
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {word} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// Text that stays text inside XML and HTML.
pub fn escaped(text: &str) -> String {
    let text = crate::diagnostic::harmless(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}
