//! Draws what an explanation adds to a board. Each sort of mark is a group with a class of its own.

use super::board::{ANSWER, CELL, HALF, middle};
use super::{Drawing, INK, Point, fitting, polygons, segment};
use crate::picture::{CandidateState, MarkSite, MarkValue, Overlay, OverlayMark, PencilMark, Picture, Place};
use crate::value::Lattice;
use rustc_hash::FxHashSet;

const RULE: &str = "#4c9be8";
const GROUND: &str = "#0b8a6a";
const FOUND: &str = "#e8710a";
const FOUND_TINT: &str = "#ffe95c";
const SUPPOSED: &str = "#a12bd6";
const BROKEN: &str = "#e02424";
const GRAPHITE: &str = "#5f6368";

fn group(out: &mut Drawing, class: &str, draw: impl FnOnce(&mut Drawing)) {
    let mut inner = Drawing::default();
    draw(&mut inner);
    if !inner.body.is_empty() {
        out.add(format_args!("<g class=\"{class}\">\n{}</g>", inner.body));
    }
}

fn cell_outline(picture: &Picture, place: Place, inset: f64) -> String {
    if picture.lattice != Lattice::Squares {
        return polygons::outline(picture.lattice, place, inset);
    }
    let Point { x, y } = middle(picture, place) - Point::new(HALF - inset, HALF - inset);
    let side = CELL - 2.0 * inset;
    format!("M{x} {y}h{side}v{side}h-{side}z")
}

/// The two ends of a line, or twice the middle of a cell.
fn ends(site: MarkSite, picture: &Picture) -> [Point; 2] {
    match site {
        MarkSite::Cell(place) => [middle(picture, place); 2],
        MarkSite::Link(from, to) => [middle(picture, from), middle(picture, to)],
        MarkSite::Border(first, second) if picture.lattice != Lattice::Squares => {
            polygons::side_ends(picture.lattice, first, second, 0.0)
        }
        MarkSite::Border(first, second) => {
            let is_upright = first.row == second.row;
            let across = if is_upright { Point::new(HALF, 0.0) } else { Point::new(0.0, HALF) };
            let centre = if picture.cell(first).is_some() {
                middle(picture, first) + across
            } else {
                middle(picture, second) - across
            };
            let along = Point::new(across.y, across.x);
            [centre - along, centre + along]
        }
    }
}

fn tint(
    out: &mut Drawing,
    picture: &Picture,
    places: impl Iterator<Item = Place>,
    color: &str,
    opacity: f64,
) {
    let path: String = places.map(|place| cell_outline(picture, place, 0.0)).collect();
    if !path.is_empty() {
        out.add(format_args!(r#"<path d="{path}" fill="{color}" fill-opacity="{opacity}"/>"#));
    }
}

fn cells(sites: &[MarkSite]) -> impl Iterator<Item = Place> {
    sites.iter().filter_map(|site| if let MarkSite::Cell(place) = *site { Some(place) } else { None })
}

/// A pale band along each site that is a line.
fn halo(out: &mut Drawing, sites: &[MarkSite], picture: &Picture, color: &str, opacity: f64) {
    let lines =
        sites.iter().filter(|site| !matches!(site, MarkSite::Cell(_))).map(|&site| ends(site, picture));
    let path: String = lines.map(|[from, to]| segment(from, to)).collect();
    out.stroke(&path, color, 13.0, &format!(r#"opacity="{opacity}""#));
}

/// What lies over the cells' colours, and under their lines and texts.
pub fn draw_under(picture: &Picture, overlay: &Overlay, out: &mut Drawing) {
    let is_unfound = |place: &Place| !overlay.found.contains(&MarkSite::Cell(*place));
    group(out, "rule", |out| {
        tint(out, picture, overlay.rule_cells.iter().copied().filter(is_unfound), RULE, 0.22)
    });
    group(out, "broken", |out| {
        tint(out, picture, overlay.broken_cells.iter().copied().filter(is_unfound), BROKEN, 0.22)
    });
    group(out, "ground", |out| halo(out, &overlay.grounds, picture, GROUND, 0.28));
    group(out, "found", |out| {
        // A tint would hide whether the cell is shaded.
        let is_pale =
            |place: &Place| picture.cell(*place).is_some_and(|cell| cell.fill == Default::default());
        tint(out, picture, cells(&overlay.found).filter(is_pale), FOUND_TINT, 0.55);
        halo(out, &overlay.found, picture, "#ffc21a", 0.75);
    });
}

pub fn draw_over(picture: &Picture, overlay: &Overlay, out: &mut Drawing) {
    let is_supposed = |place: Place| overlay.supposed.iter().any(|mark| mark.site == MarkSite::Cell(place));
    group(out, "pencil", |out| {
        for marks in overlay.pencil.chunk_by(|a, b| a.place == b.place) {
            let place = marks[0].place;
            if !is_supposed(place) || overlay.found.contains(&MarkSite::Cell(place)) {
                draw_pencil_marks(marks, picture, out);
            }
        }
    });
    group(out, "settled", |out| draw_marks(&overlay.settled, picture, false, out));
    group(out, "supposed", |out| {
        // Where the step concludes, the board shows the conclusion, and what was supposed there stands beside it.
        let is_refuted =
            |mark: &OverlayMark| matches!(mark.site, MarkSite::Cell(_)) && overlay.found.contains(&mark.site);
        let (refuted, others): (Vec<_>, Vec<_>) = overlay.supposed.iter().cloned().partition(is_refuted);
        draw_marks(&others, picture, true, out);
        for mark in refuted {
            draw_tag(&mark, picture, out);
        }
    });
    let frames = |sites| cells(sites).map(|place| cell_outline(picture, place, 2.0)).collect::<String>();
    group(out, "ground", |out| {
        out.stroke(&frames(&overlay.grounds), GROUND, 1.6, r#"stroke-dasharray="4 3""#)
    });
    group(out, "found", |out| out.stroke(&frames(&overlay.found), FOUND, 2.4, ""));
    group(out, "walker", |out| {
        for Point { x, y } in overlay.walkers.iter().map(|&place| middle(picture, place)) {
            out.add(format_args!(
                r##"<circle cx="{x}" cy="{y}" r="11" fill="{FOUND}" stroke="#fff" stroke-width="3"/>"##
            ));
        }
    });
}

fn draw_pencil_marks(marks: &[PencilMark], picture: &Picture, out: &mut Drawing) {
    let PencilMark { place, positions, .. } = marks[0];
    let has_note = picture.cell(place).is_some_and(|cell| !cell.note.is_empty());
    let columns = (positions as f64).sqrt().ceil().max(if positions > 4 { 3.0 } else { 2.0 });
    let rows = (positions as f64 / columns).ceil();
    let top = if has_note { 13.0 } else { 3.5 };
    let step = Point::new((CELL - 7.0) / columns, (CELL - 3.0 - top) / rows);
    let corner = middle(picture, place) + Point::new(3.5 - HALF, top - HALF);
    for mark in marks {
        let position = mark.position as f64;
        let at = corner
            + Point::new((position % columns + 0.5) * step.x, ((position / columns).floor() + 0.5) * step.y);
        let size = fitting(&mark.text, (step.y + 1.0).min(10.5), step.x);
        let emphasised = |color| format!(r#"fill="{color}" font-weight="bold""#);
        match mark.state {
            CandidateState::Struck => {
                out.text(at, size, &mark.text, &emphasised(BROKEN));
                out.stroke(&segment(at + Point::new(-3.5, 3.5), at + Point::new(3.5, -3.5)), BROKEN, 0.8, "");
            }
            CandidateState::Ground => out.text(at, size, &mark.text, &emphasised(GROUND)),
            _ => out.text(at, size, &mark.text, &format!(r#"fill="{GRAPHITE}""#)),
        }
    }
}

fn cross(at: Point, reach: f64) -> String {
    [-reach, reach].map(|rise| segment(at - Point::new(reach, rise), at + Point::new(reach, rise))).concat()
}

fn draw_marks(marks: &[OverlayMark], picture: &Picture, are_supposed: bool, out: &mut Drawing) {
    let pointed = picture.pointers.iter().map(|pointer| Place::new(0, 0).moved(pointer.row, pointer.column));
    let crowded: FxHashSet<Place> =
        picture.links.iter().flat_map(|link| [link.from, link.to]).chain(pointed).collect();
    let mut crosses = String::new();
    let mut lines = String::new();
    for mark in marks {
        let [from, to] = ends(mark.site, picture);
        let Point { x, y } = (from + to) * 0.5;
        match (mark.site, &mark.value) {
            (MarkSite::Cell(place), MarkValue::Absent) => {
                let is_taken = picture.cell(place).is_some_and(|cell| {
                    !cell.text.is_empty() || !cell.cluster.is_empty() || cell.circle.is_some()
                }) || crowded.contains(&place);
                let (shift, reach) = if is_taken { (HALF - 6.5, 2.2) } else { (0.0, 3.5) };
                crosses += &cross(Point::new(x + shift, y + shift), reach);
            }
            (_, MarkValue::Absent) => crosses += &cross(Point::new(x, y), 3.0),
            (MarkSite::Cell(place), MarkValue::Shade) => {
                out.add(format_args!(
                    r#"<path d="{}" fill="{SUPPOSED}" opacity="0.5"/>"#,
                    cell_outline(picture, place, 4.0)
                ));
            }
            (MarkSite::Cell(_), MarkValue::Present(_)) => {
                out.add(format_args!(
                    r#"<circle cx="{x}" cy="{y}" r="10" fill="{SUPPOSED}" opacity="0.7"/>"#
                ));
            }
            (_, MarkValue::Text(text)) => {
                let attributes = format!(r#"fill="{SUPPOSED}" font-style="italic""#);
                out.text(Point::new(x, y + 2.0), fitting(text, 19.0, CELL - 8.0), text, &attributes);
            }
            (_, &MarkValue::Present(count)) => {
                let sideways =
                    Point::new(from.y - to.y, to.x - from.x) * (8.0 / (to - from).length().max(1.0));
                for line in 0..count {
                    let offset = sideways * (line as f64 - (count - 1) as f64 / 2.0);
                    lines += &segment(from + offset, to + offset);
                }
            }
            (_, MarkValue::Shade) => {}
        }
    }
    if are_supposed {
        out.stroke(&lines, SUPPOSED, 3.0, r#"stroke-dasharray="4 6""#);
        out.stroke(&crosses, SUPPOSED, 2.0, "");
    } else {
        out.stroke(&lines, ANSWER, 3.5, "");
        out.stroke(&crosses, GRAPHITE, 1.3, "");
    }
}

/// A small badge on the corner of a cell, with what was supposed there.
fn draw_tag(mark: &OverlayMark, picture: &Picture, out: &mut Drawing) {
    let [centre, _] = ends(mark.site, picture);
    let at = centre + Point::new(HALF - 1.0, 1.0 - HALF);
    let text = match &mark.value {
        MarkValue::Absent => "×",
        MarkValue::Present(_) => "●",
        MarkValue::Shade => "■",
        MarkValue::Text(text) => text,
    };
    out.add(format_args!(r#"<circle cx="{}" cy="{}" r="6.5" fill="{SUPPOSED}"/>"#, at.x, at.y));
    out.text(at, fitting(text, 10.0, 11.0), text, r##"fill="#fff" font-weight="bold""##);
}

/// Sets the numbers of the rows and columns round a drawing, in which the board's first corner is at `origin`.
pub fn with_numbers(picture: &Picture, inner: &Drawing, origin: Point) -> Drawing {
    const FONT: f64 = 11.0;
    let room = Point::new(if picture.height > 9 { 27.0 } else { 21.0 }, 17.0);
    let mut out = Drawing::default();
    out.place(room, 1.0, inner);
    let attributes = format!(r#"fill="{INK}" opacity="0.6""#);
    group(&mut out, "numbers", |out| {
        for row in 0..picture.height {
            let y = room.y + origin.y + middle(picture, Place::new(row, 0)).y;
            out.text(Point::new(room.x / 2.0 - 4.0, y), FONT, &format!("r{}", row + 1), &attributes);
        }
        // The columns of hexagons slant.
        for column in (0..picture.width).filter(|_| picture.lattice != Lattice::Hexagons) {
            let x = room.x + origin.x + middle(picture, Place::new(0, column)).x;
            out.text(Point::new(x, 3.0), FONT, &format!("c{}", column + 1), &attributes);
        }
    });
    out
}
