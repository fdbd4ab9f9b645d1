//! Sets hexagons and triangles out in rows of characters, each where its middle is. Only what stands in a cell
//! can be shown, so a note says when there is more.

use super::glyphs::{circle_glyph, styled};
use crate::picture::{BoardSide, Fill, Picture, PictureCell, Place};
use crate::render::{Style, paint};
use crate::value::Lattice;
use unicode_width::UnicodeWidthStr;

fn letter(number: usize) -> String {
    let last = char::from(b'A' + (number % 26) as u8);
    if number < 26 { last.into() } else { format!("{}{last}", letter(number / 26 - 1)) }
}

/// The number that stands for the cell's piece, colour, region or cage.
fn area(cell: &PictureCell) -> Option<usize> {
    let color = if let Fill::Color(number) = cell.fill { Some(number) } else { None };
    cell.piece.or(color).or(cell.region).or(cell.cage)
}

fn label(picture: &Picture, place: Place, cell: &PictureCell, style: Style) -> String {
    let is_dark = matches!(cell.fill, Fill::Shade | Fill::Wall);
    let text = if cell.cluster.is_empty() { cell.text.clone() } else { cell.cluster.join(",") };
    let glyph = |glyph: char| styled(glyph, style).to_string();
    let text = match (cell.circle, area(cell)) {
        _ if is_dark => glyph('█') + &text,
        (Some(circle), _) => glyph(circle_glyph(circle)) + &text,
        _ if !text.is_empty() => text,
        (None, Some(number)) => letter(number),
        _ if picture.lattice == Lattice::Hexagons => glyph('·'),
        _ => glyph(if place.points_up() { '∧' } else { '∨' }),
    };
    if cell.is_marked && !style.color { format!("[{text}]") } else { text }
}

fn colored(cell: &PictureCell, text: String, style: Style) -> String {
    let background = match (cell.fill, cell.tint) {
        _ if !style.color => return text,
        _ if cell.is_marked => 227,
        (Fill::Color(number), _) => paint(number).terminal,
        (_, Some(tint)) => paint(tint).pale_terminal,
        _ => return text,
    };
    format!("\x1b[38;5;16;48;5;{background}m{text}\x1b[0m")
}

fn has_more(picture: &Picture) -> bool {
    let counts = [
        picture.links.len(),
        picture.bands.len(),
        picture.arrows.len(),
        picture.strokes.len(),
        picture.signs.len(),
    ];
    let hides_something = |(_, cell): (Place, &PictureCell)| {
        let has_sign =
            !cell.text.is_empty() || cell.circle.is_some() || matches!(cell.fill, Fill::Shade | Fill::Wall);
        area(cell).is_some() && has_sign || !cell.note.is_empty() || cell.is_enclosed.is_some()
    };
    counts.iter().any(|&count| count > 0) || picture.has_borders() || picture.places().any(hides_something)
}

pub fn lines(picture: &Picture, style: Style) -> Vec<String> {
    let labels: Vec<_> =
        picture.places().map(|(place, cell)| (place, cell, label(picture, place, cell, style))).collect();
    let widest = labels.iter().map(|(_, _, text)| text.width()).max().unwrap_or(0);
    // A row of hexagons is shifted by half a cell, so a cell takes an even number of characters.
    let half = widest / 2 + 1;
    let start = |place: Place| {
        half * (2 * place.column + usize::from(picture.lattice == Lattice::Hexagons) * place.row)
    };
    let margin = labels.iter().map(|&(place, ..)| start(place)).min().unwrap_or(0);
    let mut lines = Vec::new();
    for row in labels.chunk_by(|(a, ..), (b, ..)| a.row == b.row) {
        let (first, ..) = row[0];
        lines.resize(first.row, String::new());
        let heading = picture.margins[BoardSide::Left].get(first.row);
        let mut line = heading.map_or(String::new(), |texts| texts.join(" ") + " ");
        let mut written = margin;
        for (place, cell, text) in row {
            line += &" ".repeat(start(*place) + widest - text.width() - written);
            line += &colored(cell, text.clone(), style);
            written = start(*place) + widest;
        }
        lines.push(line);
    }
    if has_more(picture) {
        lines.push("(Lines and borders are drawn only in SVG.)".into());
    }
    lines
}
