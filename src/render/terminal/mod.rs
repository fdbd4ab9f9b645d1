//! Draws a picture with characters.

mod canvas;
mod glyphs;
mod overlay;
mod staggered;

use super::{Style, paint};
use crate::diagnostic::harmless;
use crate::picture::{CaptionedPicture, Overlay, Picture};
use crate::value::Lattice;
use canvas::Canvas;
use unicode_width::UnicodeWidthStr;

/// A board with a longer side is not drawn.
pub const LONGEST_SIDE: usize = 150;
/// The columns that a strip of pictures may take.
const PAGE: usize = 100;
/// The lines that a strip may take, unless its first and last pictures need more.
const STRIP_LINES: usize = 45;

/// The width of a line on the screen, leaving out its colour codes.
fn visible_width(line: &str) -> usize {
    line.split('\x1b')
        .enumerate()
        .map(|(at, part)| {
            if at == 0 { part } else { part.split_once('m').map_or("", |(_code, text)| text) }.width()
        })
        .sum()
}

/// A graph has no place on a grid of characters, so its nodes are listed by colour.
fn graph_lines(picture: &Picture, style: Style) -> Vec<String> {
    let mut by_color = std::collections::BTreeMap::<_, Vec<&str>>::new();
    for node in &picture.nodes {
        by_color.entry(node.color).or_default().push(&node.name);
    }
    let line = |(color, names): (Option<usize>, Vec<&str>)| match color {
        Some(color) if style.color => {
            format!("\x1b[30;48;5;{}m {} \x1b[0m {}", paint(color).terminal, color + 1, names.join(", "))
        }
        Some(color) => format!("colour {}: {}", color + 1, names.join(", ")),
        None => names.join(", "),
    };
    by_color.into_iter().map(line).collect()
}

/// No lines if the picture is too large for a screen.
pub fn lines(picture: &Picture, style: Style) -> Vec<String> {
    lines_with(picture, &Overlay::default(), style)
}

/// With an explanation's marks, and the numbers of the rows and columns.
pub fn annotated(picture: &Picture, overlay: &Overlay, style: Style) -> Vec<String> {
    lines_with(&overlay::flattened(picture, overlay), overlay, style)
}

fn lines_with(picture: &Picture, overlay: &Overlay, style: Style) -> Vec<String> {
    let has_board = !picture.cells.is_empty() && picture.height.max(picture.width) <= LONGEST_SIDE;
    let mut board = match picture.lattice {
        _ if !has_board => Vec::new(),
        Lattice::Squares => Canvas::new(picture, overlay, style).lines(),
        Lattice::Hexagons | Lattice::Triangles => staggered::lines(picture, style),
    };
    // A board without lines has nothing to draw along its top and its bottom.
    board.pop_if(|line| line.trim().is_empty());
    let blank = usize::from(board.first().is_some_and(|line| line.trim().is_empty()));
    board
        .into_iter()
        .skip(blank)
        .chain(graph_lines(picture, style))
        .map(|line| line.trim_end().into())
        .collect()
}

/// Pictures side by side under their captions. Of a long strip, the first ones and the last are drawn.
pub fn strip(pictures: &[CaptionedPicture], style: Style) -> Vec<String> {
    let frame = |CaptionedPicture { caption, picture }: &CaptionedPicture| {
        [vec![harmless(caption).replace('\n', " ")], lines(picture, style)].concat()
    };
    let mut frames: Vec<Vec<String>> = pictures.iter().map(frame).filter(|frame| frame.len() > 1).collect();
    let width = frames.iter().flatten().map(|line| visible_width(line)).max().unwrap_or(0) + 3;
    let height = frames.iter().map(Vec::len).max().unwrap_or(0) + 1;
    let columns = (PAGE / width).max(1);
    let room = (columns * (STRIP_LINES / height)).max(3);
    if frames.len() > room {
        frames.splice(room - 2..frames.len() - 1, [vec!["...".into()]]);
    }
    let mut out = Vec::new();
    for row in frames.chunks(columns) {
        for at in 0..=row.iter().map(Vec::len).max().unwrap_or(0) {
            let parts = row.iter().map(|frame| frame.get(at).map_or("", String::as_str));
            let line: String =
                parts.map(|part| part.to_string() + &" ".repeat(width - visible_width(part))).collect();
            out.push(line.trim_end().into());
        }
    }
    out
}
