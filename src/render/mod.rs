//! Results as text, JSON and pictures.

pub mod json;
pub mod svg;
pub mod terminal;
pub mod text;
pub mod tree;
pub mod verdict;

/// What the reader's screen can show.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub color: bool,
    /// No characters beyond ASCII in pictures.
    pub ascii: bool,
}

/// Fills for labels, each as a colour for SVG and the nearest of the terminal's 256.
const PALETTE: [(&str, u8); 14] = [
    ("#f28b82", 210),
    ("#8ab4f8", 111),
    ("#fdd663", 221),
    ("#81c995", 114),
    ("#c58af9", 177),
    ("#fcad70", 215),
    ("#78d9ec", 117),
    ("#ff9fd2", 218),
    ("#c6e377", 149),
    ("#c9a98c", 180),
    ("#a7b0e8", 147),
    ("#7fd6c2", 79),
    ("#e6d3a3", 187),
    ("#c4c7cc", 251),
];

/// Text that stays text inside XML and HTML.
pub fn escaped(text: &str) -> String {
    let text = crate::diagnostic::harmless(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}
