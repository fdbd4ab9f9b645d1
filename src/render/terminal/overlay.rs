//! Shows what an explanation adds to a board, as far as characters can.

use crate::diagnostic::harmless;
use crate::picture::{
    BoardSide, BorderSign, CandidateState, Circle, Fill, MarkSite, MarkValue, Overlay, OverlayMark, Picture,
    Place,
};

/// The most pencil marks that are written into a cell.
const MOST_PENCILLED: usize = 4;
/// The numbers of the picture's colours for the cells of a rule, and for those of a broken one.
const RULE_TINT: usize = 1;
const BROKEN_TINT: usize = 0;

/// A picture that has the overlay in its own layers, apart from what lies along borders.
pub fn flattened(picture: &Picture, overlay: &Overlay) -> Picture {
    let mut flat = picture.clone();
    for mark in &overlay.settled {
        write(&mut flat, mark, "");
    }
    for mark in overlay.supposed.iter().filter(|mark| !overlay.found.contains(&mark.site)) {
        write(&mut flat, mark, "?");
    }
    for marks in overlay.pencil.chunk_by(|a, b| a.place == b.place) {
        let place = marks[0].place;
        let site = MarkSite::Cell(place);
        let left = marks.iter().filter(|mark| mark.state != CandidateState::Struck);
        let left: Vec<&str> = left.map(|mark| &*mark.text).collect();
        let is_short = left.len() <= MOST_PENCILLED;
        let cell = &mut flat.cells[picture.index_of(place)];
        if is_short
            && cell.text.is_empty()
            && (overlay.found.contains(&site) || overlay.grounds.contains(&site))
        {
            cell.text = one_line(&if left.len() == 1 { format!("{}/", left[0]) } else { left.join("/") });
        }
    }
    for (places, tint) in [(&overlay.rule_cells, RULE_TINT), (&overlay.broken_cells, BROKEN_TINT)] {
        for &place in places {
            flat.cells[picture.index_of(place)].tint = Some(tint);
        }
    }
    for site in &overlay.grounds {
        if let MarkSite::Cell(place) = *site
            && !flat.cells[picture.index_of(place)].text.is_empty()
        {
            flat.cells[picture.index_of(place)].circle.get_or_insert(Circle::White);
        }
    }
    for &site in &overlay.found {
        match site {
            MarkSite::Cell(place) => flat.mark(place),
            MarkSite::Link(a, b) | MarkSite::Border(a, b) => {
                flat.mark(a);
                flat.mark(b);
            }
        }
    }
    for &place in overlay.broken_cells.iter().filter(|_| overlay.found.is_empty()) {
        flat.mark(place);
    }
    for &place in &overlay.walkers {
        flat.cells[picture.index_of(place)].text = "@".into();
    }
    add_numbers(&mut flat);
    flat
}

fn one_line(text: &str) -> String {
    harmless(text).replace(['\n', '\t'], " ")
}

/// `doubt` follows a value that is only supposed.
fn write(picture: &mut Picture, mark: &OverlayMark, doubt: &str) {
    match (mark.site, &mark.value) {
        (MarkSite::Cell(place), value) => {
            let index = picture.index_of(place);
            let cell = &mut picture.cells[index];
            let text = match value {
                MarkValue::Absent => "x",
                MarkValue::Present(_) => "*",
                MarkValue::Shade => "#",
                MarkValue::Text(text) => text,
            };
            if cell.text.is_empty()
                && cell.cluster.is_empty()
                && cell.circle.is_none()
                && cell.fill == Fill::Plain
            {
                let is_crossed = picture.links.iter().any(|link| link.from == place || link.to == place);
                if !is_crossed {
                    cell.text = one_line(&format!("{text}{doubt}"));
                }
            }
        }
        (MarkSite::Link(from, to), value) if doubt.is_empty() || *value != MarkValue::Absent => {
            let text = if *value == MarkValue::Absent { "x" } else { doubt };
            picture.signs.push(BorderSign { from, to, text: text.into() });
        }
        _ => {}
    }
}

/// The sides of cells that the overlay has a line or a cross on.
pub fn borders(overlay: &Overlay) -> impl Iterator<Item = ([Place; 2], bool)> {
    overlay.settled.iter().filter_map(|mark| match mark.site {
        MarkSite::Border(first, second) => Some(([first, second], mark.value != MarkValue::Absent)),
        _ => None,
    })
}

/// Columns are numbered downward, one digit to a line, so that no cell gets wider.
fn add_numbers(picture: &mut Picture) {
    let digits = picture.width.to_string().len();
    let top = &mut picture.margins[BoardSide::Top];
    top.resize(picture.width, Vec::new());
    let depth = top.iter().map(Vec::len).max().unwrap_or(0);
    for (clues, column) in top.iter_mut().zip(1..) {
        let gap = if depth == 0 { 0 } else { 1 + depth - clues.len() };
        let number = format!("{column:digits$}{}", " ".repeat(gap));
        clues.splice(0..0, number.chars().map(|digit| digit.to_string().trim().into()));
    }
    let left = &mut picture.margins[BoardSide::Left];
    left.resize(picture.height, Vec::new());
    let digits = picture.height.to_string().len();
    let widest = left.iter().map(|clues| clues.join(" ").chars().count()).max().unwrap_or(0);
    for (clues, row) in left.iter_mut().zip(1..) {
        let gap = if widest == 0 { "" } else { "  " };
        *clues = vec![format!("r{row:<digits$}{gap}{:>widest$}", clues.join(" "))];
    }
}
