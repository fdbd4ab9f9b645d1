//! Draws a board of cells, layer by layer.

use super::marks::{draw_cluster, draw_dots, draw_pills, draw_pointers, draw_shapes, draw_strokes};
use super::overlay::{draw_over, draw_under, with_numbers};
use super::{Drawing, INK, PENCIL, Point, fitting, polygons, segment, text_width};
use crate::picture::{BoardSide, BySide, Circle, Fill, Overlay, Picture, PictureCell, Place};
use crate::render::paint;
use crate::value::Lattice;
use indexmap::IndexMap;
use std::fmt::Write;

pub const CELL: f64 = 36.0;
pub const HALF: f64 = CELL / 2.0;
pub const ANSWER: &str = "#1a5fd0";
pub const BAND: &str = "#c8ccd2";
/// Shading on which ink can be seen.
const LIGHT_SHADE: &str = "#98a4b5";
pub const BARE_PIECE: &str = "#f4ecd8";

pub fn middle(picture: &Picture, place: Place) -> Point {
    match picture.lattice {
        Lattice::Squares => corner(place) + Point::new(HALF, HALF),
        Lattice::Hexagons | Lattice::Triangles => polygons::middle(picture.lattice, place),
    }
}

/// The top left of a cell.
fn corner(place: Place) -> Point {
    Point::new(place.column as f64 * CELL, place.row as f64 * CELL)
}

/// The places whose top left corners are all the corners of the board's cells.
fn corner_places(picture: &Picture) -> impl Iterator<Item = Place> {
    let width = picture.width;
    (0..=picture.height).flat_map(move |row| (0..=width).map(move |column| Place::new(row, column)))
}

fn rectangle(Point { x, y }: Point, width: f64, height: f64) -> String {
    format!("M{x} {y}h{width}v{height}h-{width}z")
}

fn through(picture: &Picture, places: &[Place]) -> String {
    places.windows(2).map(|pair| segment(middle(picture, pair[0]), middle(picture, pair[1]))).collect()
}

pub fn fill_color(cell: &PictureCell) -> Option<&'static str> {
    match cell.fill {
        Fill::Plain => None,
        Fill::Shade => Some(if cell.text.is_empty() { "#3c4758" } else { LIGHT_SHADE }),
        Fill::Wall => Some(INK),
        Fill::Color(number) => Some(paint(number).svg),
    }
}

/// One path for each colour, of one rectangle for each stretch of a row.
fn draw_areas(
    picture: &Picture,
    out: &mut Drawing,
    opacity: f64,
    color: impl Fn(&PictureCell) -> Option<&'static str>,
) {
    if picture.lattice != Lattice::Squares {
        return polygons::draw_areas(picture, out, opacity, color);
    }
    let color = |cell: &PictureCell| color(cell).filter(|_| !cell.is_outside);
    let mut areas = IndexMap::<&str, String>::new();
    for (row, cells) in picture.cells.chunks(picture.width).enumerate() {
        let mut x = 0.0;
        for run in cells.chunk_by(|a, b| color(a) == color(b)) {
            let width = run.len() as f64 * CELL;
            if let Some(color) = color(&run[0]) {
                *areas.entry(color).or_default() += &rectangle(Point::new(x, row as f64 * CELL), width, CELL);
            }
            x += width;
        }
    }
    for (color, path) in areas {
        out.add(format_args!(r#"<path d="{path}" fill="{color}" fill-opacity="{opacity}"/>"#));
    }
}

/// The sides of cells across which `area` changes, set in from the border by `inset`.
fn borders<T: PartialEq + Default>(
    picture: &Picture,
    inset: f64,
    area: impl Fn(&PictureCell) -> T,
) -> String {
    if picture.lattice != Lattice::Squares {
        return polygons::borders(picture, inset, area);
    }
    let mut path = String::new();
    let reach = HALF - inset;
    for (place, cell) in picture.places().filter(|(_, cell)| area(cell) != T::default()) {
        let differs =
            |down: isize, right: isize| picture.cell(place.moved(down, right)).map(&area) != Some(area(cell));
        for (down, right) in [(-1, 0), (0, 1), (1, 0), (0, -1)] {
            if !differs(down, right) {
                continue;
            }
            let outward = Point::new(right as f64, down as f64);
            let sideways = Point::new(down as f64, right as f64);
            // A side stops where the border turns, and otherwise runs on to meet that of the next cell.
            let end = |way: isize| {
                let along = way as f64 * if differs(way * right, way * down) { reach } else { HALF };
                middle(picture, place) + outward * reach + sideways * along
            };
            path += &segment(end(-1), end(1));
        }
    }
    path
}

/// The lines between neighbouring cells, each as long as it can be.
fn grid_lines(picture: &Picture) -> String {
    if picture.lattice != Lattice::Squares {
        return polygons::sides(picture, |picture, a, b| picture.cell(a).and(picture.cell(b)).is_some());
    }
    let mut path = String::new();
    for (is_across, lines, length) in
        [(true, picture.height, picture.width), (false, picture.width, picture.height)]
    {
        let turned =
            |line: usize, at: usize| if is_across { Place::new(line, at) } else { Place::new(at, line) };
        for line in 1..lines {
            let is_inner =
                |at: usize| picture.cell(turned(line - 1, at)).and(picture.cell(turned(line, at))).is_some();
            let steps: Vec<usize> = (0..length).filter(|&at| is_inner(at)).collect();
            for run in steps.chunk_by(|a, b| a + 1 == *b) {
                path += &segment(corner(turned(line, run[0])), corner(turned(line, run[0] + run.len())));
            }
        }
    }
    path
}

/// The sides of cells that `is_drawn` picks by the places on both sides of them.
fn sides(picture: &Picture, is_drawn: fn(&Picture, Place, Place) -> bool) -> String {
    if picture.lattice != Lattice::Squares {
        return polygons::sides(picture, is_drawn);
    }
    let mut path = String::new();
    for place in corner_places(picture) {
        if is_drawn(picture, place.above(), place) {
            path += &segment(corner(place), corner(place.right()));
        }
        if is_drawn(picture, place.left(), place) {
            path += &segment(corner(place), corner(place.below()));
        }
    }
    path
}

fn draw_borders(picture: &Picture, out: &mut Drawing) {
    if picture.has_lines {
        out.stroke(&grid_lines(picture), PENCIL, 1.0, "");
        out.stroke(&borders(picture, 0.0, |_| true), INK, 2.0, "");
    }
    out.stroke(&borders(picture, 0.0, |cell| cell.region), INK, 2.5, "");
    match picture.has_regions() {
        true => out.stroke(&borders(picture, 3.5, |cell| cell.cage), INK, 0.8, r#"stroke-dasharray="2 3""#),
        false => out.stroke(&borders(picture, 0.0, |cell| cell.cage), INK, 2.5, ""),
    }
    out.stroke(&sides(picture, Picture::is_bordered), INK, 2.5, "");
    out.stroke(&sides(picture, Picture::is_outlined), ANSWER, 3.5, "");
    if picture.has_dots {
        let corners: Vec<Point> = match picture.lattice {
            Lattice::Squares => corner_places(picture).map(corner).collect(),
            _ => picture
                .places()
                .flat_map(|(place, _)| polygons::corners(picture.lattice, place, 0.0))
                .collect(),
        };
        out.stroke(&corners.into_iter().map(|at| segment(at, at)).collect::<String>(), INK, 5.0, "");
    }
}

/// A piece is a small square in each of its cells, joined to its neighbours; a broad stroke rounds it off.
fn draw_pieces(picture: &Picture, out: &mut Drawing) {
    const CORE: f64 = CELL - 14.0;
    if picture.lattice != Lattice::Squares {
        return polygons::draw_pieces(picture, out);
    }
    let mut shapes = IndexMap::<&str, String>::new();
    for (place, cell) in picture.places().filter(|(_, cell)| cell.piece.is_some()) {
        let joins = |place: Place| picture.cell(place).is_some_and(|other| other.piece == cell.piece);
        let side = |is_joined: bool| if is_joined { CELL + CORE } else { CORE };
        let right = joins(place.right());
        let down = joins(place.below());
        let corner = middle(picture, place) - Point::new(CORE, CORE) * 0.5;
        let shape = shapes.entry(fill_color(cell).unwrap_or(BARE_PIECE)).or_default();
        *shape += &rectangle(corner, side(right), side(right && down && joins(place.moved(1, 1))));
        if down {
            *shape += &rectangle(corner, CORE, side(down));
        }
    }
    out.stroke(&shapes.values().map(String::as_str).collect::<String>(), INK, 11.0, "");
    for (color, path) in shapes {
        out.add(format_args!(
            r#"<path d="{path}" fill="{color}" stroke="{color}" stroke-width="8.5" stroke-linejoin="round"/>"#
        ));
    }
}

fn draw_arrows(picture: &Picture, out: &mut Drawing) {
    let mut path = String::new();
    for arrow in &picture.arrows {
        let [.., before, last] = arrow[..] else { continue };
        let to = middle(picture, last);
        let angle = (to - middle(picture, before)).angle();
        let tip = to + Point::polar(14.0, angle);
        let barbs = [-2.5, 2.5].map(|turn| segment(tip, tip + Point::polar(9.0, angle + turn)));
        let _ = write!(path, "{}{}{}", through(picture, arrow), segment(to, tip), barbs.concat());
    }
    out.stroke(&path, PENCIL, 2.0, "");
}

fn draw_links(picture: &Picture, out: &mut Drawing) {
    const MOST_PARALLEL_LINES: usize = 4;
    const LINE_SPACING: f64 = 8.0;
    let mut path = String::new();
    for link in &picture.links {
        let from = middle(picture, link.from);
        let to = middle(picture, link.to);
        let count = link.count.min(MOST_PARALLEL_LINES);
        let sideways = Point::new(from.y - to.y, to.x - from.x);
        for at in 0..count {
            let offset =
                (at as f64 - (count - 1) as f64 / 2.0) * LINE_SPACING / (to - from).length().max(1.0);
            path += &segment(from + sideways * offset, to + sideways * offset);
        }
    }
    let is_bare_text = |cell: &PictureCell| !cell.text.is_empty() && cell.circle.is_none() && !cell.is_clue;
    let crosses_text = picture.links.iter().any(|link| picture.cell(link.from).is_some_and(is_bare_text));
    out.stroke(&path, ANSWER, 3.0, if crosses_text { r#"opacity="0.25""# } else { "" });
}

/// The colours of a circle's inside and of its edge.
pub fn circle_colors(circle: Circle) -> (&'static str, &'static str) {
    match circle {
        Circle::White => ("#fff", INK),
        Circle::Gray => (BAND, BAND),
        Circle::Black => (INK, INK),
    }
}

fn draw_circle(cell: &PictureCell, Point { x, y }: Point, out: &mut Drawing) {
    let Some((fill, edge)) = cell.circle.map(circle_colors) else { return };
    out.add(format_args!(
        r#"<circle cx="{x}" cy="{y}" r="13.5" fill="{fill}" stroke="{edge}" stroke-width="1.5"/>"#
    ));
}

/// `drop` lowers the text, to leave room for a note.
fn draw_text(cell: &PictureCell, Point { x, y }: Point, drop: f64, out: &mut Drawing) {
    let is_dark = cell.circle.map_or(cell.fill == Fill::Wall, |circle| circle == Circle::Black);
    let color = match cell.fill {
        _ if is_dark => "#fff",
        Fill::Plain if !cell.is_clue && cell.piece.is_none() => ANSWER,
        _ => INK,
    };
    let attributes = format!(r#"fill="{color}"{}"#, if cell.is_clue { r#" font-weight="bold""# } else { "" });
    if !cell.cluster.is_empty() {
        draw_cluster(&cell.cluster, Point::new(x, y), CELL - 7.0, &attributes, out);
    } else if let Some((below, above)) = cell.text.split_once('\\') {
        out.stroke(&segment(Point::new(x - HALF, y - HALF), Point::new(x + HALF, y + HALF)), color, 1.0, "");
        for (text, shift) in [(below, -8.0), (above, 8.0)].into_iter().filter(|(text, _)| !text.is_empty()) {
            out.text(Point::new(x + shift, y - shift), 12.0, text, &attributes);
        }
    } else if !cell.text.is_empty() {
        let is_symbol = !cell.text.chars().any(|it| it.is_ascii() || it.is_alphanumeric());
        let (most, room) = match (cell.circle, is_symbol) {
            (Some(_), _) => (18.0, 22.0),
            (_, true) => (28.0, CELL),
            _ => (20.0, CELL - 8.0),
        };
        out.text(Point::new(x, y + drop), fitting(&cell.text, most, room), &cell.text, &attributes);
    }
    if !cell.note.is_empty() {
        let size = fitting(&cell.note, 9.5, CELL - 8.0);
        out.text(Point::new(x - HALF + 4.5, y - HALF + 9.0), size, &cell.note, r#"text-anchor="start""#);
    }
}

fn draw_signs(picture: &Picture, out: &mut Drawing) {
    for sign in picture.signs.iter().filter(|sign| !sign.text.is_empty()) {
        let from = middle(picture, sign.from);
        let to = middle(picture, sign.to);
        let Point { x, y } = (from + to) * 0.5;
        let sign = &sign.text;
        out.add(format_args!(r##"<circle cx="{x}" cy="{y}" r="7.5" fill="#fff"/>"##));
        if let "<" | ">" = &**sign {
            let turn = (to - from).angle().to_degrees() + if sign == ">" { 180.0 } else { 0.0 };
            out.stroke(
                "M3 -4L-3 0L3 4",
                INK,
                1.8,
                &format!(r#"transform="translate({x} {y}) rotate({turn:.0})""#),
            );
        } else {
            out.text(Point::new(x, y), fitting(sign, 13.0, 14.0), sign, r#"font-weight="bold""#);
        }
    }
}

/// Sets the clues beside the board, and moves the board over to make room for them.
fn with_margins(picture: &Picture, mut board: Drawing, is_numbered: bool) -> Drawing {
    const FONT: f64 = 16.0;
    let mut depths = BySide::<f64>::default();
    for side in BoardSide::ALL {
        let lists = &picture.margins[side];
        let widest = lists.iter().flatten().map(|text| text_width(text, FONT)).fold(0.0, f64::max);
        let is_before = matches!(side, BoardSide::Top | BoardSide::Left);
        let step = if side.faces_columns() { 22.0 } else { (widest + 8.0).max(22.0) };
        let edge = if side == BoardSide::Bottom { board.height } else { board.width };
        // Small arrows stand next to the board, and so the clues stand beyond them.
        let has_pointers = picture.pointers.iter().any(|pointer| match side {
            BoardSide::Top => pointer.row < 0,
            BoardSide::Bottom => pointer.row == picture.height as isize,
            BoardSide::Left => pointer.column < 0,
            BoardSide::Right => pointer.column == picture.width as isize,
        });
        let taken = if has_pointers { CELL - 6.0 } else { 0.0 };
        depths[side] = taken;
        for (line, list) in lists.iter().enumerate() {
            let along = (line as f64 + 0.5) * CELL;
            for (at, text) in list.iter().enumerate().filter(|(_, text)| !text.is_empty()) {
                let away =
                    (if is_before { list.len() - at } else { at + 1 } as f64 - 0.5) * step + 3.0 + taken;
                let outward = if is_before { -away } else { edge + away };
                // Words start at the board's edge, and numbers are centred in their columns.
                let inner = step / 2.0 - 4.0;
                let (point, size, anchor) = match side {
                    _ if side.faces_columns() => {
                        (Point::new(along, outward), fitting(text, FONT, CELL), "middle")
                    }
                    _ if step <= CELL => (Point::new(outward, along), FONT, "middle"),
                    BoardSide::Left => (Point::new(outward + inner, along), FONT, "end"),
                    _ => (Point::new(outward - inner, along), FONT, "start"),
                };
                board.text(
                    point,
                    size,
                    text.trim(),
                    &format!(r#"font-weight="bold" text-anchor="{anchor}""#),
                );
                depths[side] = f64::max(depths[side], away + step / 2.0);
            }
        }
    }
    let mut whole = Drawing::default();
    let origin = Point::new(depths[BoardSide::Left], depths[BoardSide::Top]);
    whole.place(origin, 1.0, &board);
    whole.reach(Point::new(whole.width + depths[BoardSide::Right], whole.height + depths[BoardSide::Bottom]));
    if is_numbered { with_numbers(picture, &whole, origin) } else { whole }
}

pub fn draw(picture: &Picture, overlay: Option<&Overlay>) -> Drawing {
    let mut out = Drawing::default();
    let extent = polygons::extent(picture);
    out.reach(extent.as_ref().map_or(corner(Place::new(picture.height, picture.width)), |extent| extent.end));
    draw_areas(picture, &mut out, 0.45, |cell| cell.tint.map(|color| paint(color).svg));
    let has_heavy_borders = picture.has_regions() || picture.has_borders();
    draw_areas(picture, &mut out, 1.0, |cell| match cell.fill {
        _ if cell.piece.is_some() => None,
        Fill::Shade if has_heavy_borders => Some(LIGHT_SHADE),
        _ => fill_color(cell),
    });
    draw_areas(picture, &mut out, 0.5, |cell| cell.is_marked.then_some("#ffe95c"));
    if let Some(overlay) = overlay {
        draw_under(picture, overlay, &mut out);
    }
    out.stroke(&picture.bands.iter().map(|band| through(picture, band)).collect::<String>(), BAND, 12.0, "");
    draw_strokes(picture, &mut out);
    draw_shapes(picture, &mut out);
    draw_borders(picture, &mut out);
    draw_pieces(picture, &mut out);
    draw_arrows(picture, &mut out);
    draw_pills(picture, &mut out);
    // A line passes over an empty circle, as it does through a pearl, but stops at one that holds a text.
    for (place, cell) in picture.places().filter(|(_, cell)| cell.text.is_empty()) {
        draw_circle(cell, middle(picture, place), &mut out);
    }
    draw_links(picture, &mut out);
    let drop = if picture.cells.iter().any(|cell| !cell.note.is_empty()) { 3.0 } else { 0.0 };
    for (place, cell) in picture.places() {
        if !cell.text.is_empty() {
            draw_circle(cell, middle(picture, place), &mut out);
        }
        draw_text(cell, middle(picture, place), drop, &mut out);
    }
    draw_signs(picture, &mut out);
    draw_dots(picture, &mut out);
    draw_pointers(picture, &mut out);
    out.stroke(&borders(picture, 2.0, |cell| cell.is_marked), "#e8710a", 2.0, "");
    if let Some(overlay) = overlay {
        draw_over(picture, overlay, &mut out);
    }
    if let Some(extent) = extent {
        let board = std::mem::take(&mut out);
        out.place(Point::new(-extent.left, 0.0), 1.0, &board);
    }
    with_margins(picture, out, overlay.is_some())
}
