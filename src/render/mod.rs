//! Results as text, JSON and pictures.

pub mod advice;
pub mod book;
pub mod comparison;
mod culprits;
pub mod explanation;
pub mod json;
pub mod judgement;
pub mod page;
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

struct Paint {
    svg: &'static str,
    /// The nearest of a terminal's 256 colours.
    terminal: u8,
    pale_terminal: u8,
}

/// One for each of the picture's `COLORS`.
const PALETTE: [Paint; crate::picture::COLORS.len()] = [
    Paint { svg: "#f28b82", terminal: 210, pale_terminal: 224 },
    Paint { svg: "#8ab4f8", terminal: 111, pale_terminal: 189 },
    Paint { svg: "#fdd663", terminal: 221, pale_terminal: 230 },
    Paint { svg: "#81c995", terminal: 114, pale_terminal: 194 },
    Paint { svg: "#c58af9", terminal: 177, pale_terminal: 225 },
    Paint { svg: "#fcad70", terminal: 215, pale_terminal: 223 },
    Paint { svg: "#78d9ec", terminal: 117, pale_terminal: 195 },
    Paint { svg: "#ff9fd2", terminal: 218, pale_terminal: 225 },
    Paint { svg: "#c6e377", terminal: 149, pale_terminal: 193 },
    Paint { svg: "#c9a06c", terminal: 179, pale_terminal: 223 },
    Paint { svg: "#a7b0e8", terminal: 147, pale_terminal: 189 },
    Paint { svg: "#7fd6c2", terminal: 79, pale_terminal: 158 },
    Paint { svg: "#e6d3a3", terminal: 187, pale_terminal: 230 },
    Paint { svg: "#b4b8bf", terminal: 250, pale_terminal: 253 },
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
