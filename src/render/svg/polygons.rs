//! The outlines of hexagons and triangles. Each holds a circle as wide as a square cell, so texts keep their size.

use super::board::{BARE_PIECE, HALF, fill_color};
use super::{Drawing, INK, Point, segment};
use crate::picture::{Picture, PictureCell, Place};
use crate::value::Lattice;
use indexmap::IndexMap;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// From the middle of a cell to the middle of a side.
const INNER_RADIUS: f64 = HALF + 2.0;

fn side_count(lattice: Lattice) -> usize {
    lattice.sides((1, 1)).len()
}

/// From the middle of a cell to a corner, once its sides are set in by `inset`.
fn outer_radius(lattice: Lattice, inset: f64) -> f64 {
    (INNER_RADIUS - inset) / (PI / side_count(lattice) as f64).cos()
}

/// `place` may lie one step off the board.
pub fn middle(lattice: Lattice, place: Place) -> Point {
    let (row, column) = (place.row as isize as f64, place.column as isize as f64);
    let radius = outer_radius(lattice, 0.0);
    if lattice == Lattice::Hexagons {
        return Point::new((2.0 * column + row + 1.0) * INNER_RADIUS, (1.5 * row + 1.0) * radius);
    }
    let depth = if place.points_up() { radius } else { INNER_RADIUS };
    Point::new((column + 1.0) * 3f64.sqrt() * INNER_RADIUS, 3.0 * row * INNER_RADIUS + depth)
}

pub fn corners(lattice: Lattice, place: Place, inset: f64) -> impl Iterator<Item = Point> {
    let first = if place.points_up() { -FRAC_PI_2 } else { FRAC_PI_2 };
    let count = side_count(lattice);
    let angles = (0..count).map(move |at| first + TAU * at as f64 / count as f64);
    angles.map(move |angle| middle(lattice, place) + Point::polar(outer_radius(lattice, inset), angle))
}

pub fn outline(lattice: Lattice, place: Place, inset: f64) -> String {
    let points: Vec<String> =
        corners(lattice, place, inset).map(|Point { x, y }| format!("{x:.1} {y:.1}")).collect();
    format!("M{}z", points.join("L"))
}

/// The side of a cell toward a neighbour.
pub fn side_ends(lattice: Lattice, place: Place, near: Place, inset: f64) -> [Point; 2] {
    let from = middle(lattice, place);
    let angle = (middle(lattice, near) - from).angle();
    let end = |way: f64| {
        from + Point::polar(outer_radius(lattice, inset), angle + way * PI / side_count(lattice) as f64)
    };
    [end(-1.0), end(1.0)]
}

fn side(lattice: Lattice, place: Place, near: Place, inset: f64) -> String {
    let [from, to] = side_ends(lattice, place, near, inset);
    segment(from, to)
}

/// The room that the cells take.
pub struct BoardExtent {
    /// The slant of hexagons may leave this much empty.
    pub left: f64,
    pub end: Point,
}

/// `None` for a board of squares.
pub fn extent(picture: &Picture) -> Option<BoardExtent> {
    let lattice = Some(picture.lattice).filter(|&lattice| lattice != Lattice::Squares)?;
    let (mut left, mut end) = (f64::MAX, Point::default());
    for Point { x, y } in picture.places().flat_map(|(place, _)| corners(lattice, place, 0.0)) {
        left = left.min(x);
        end = Point::new(end.x.max(x), end.y.max(y));
    }
    Some(BoardExtent { left: if lattice == Lattice::Hexagons { left.min(end.x) } else { 0.0 }, end })
}

pub fn draw_areas(
    picture: &Picture,
    out: &mut Drawing,
    opacity: f64,
    color: impl Fn(&PictureCell) -> Option<&'static str>,
) {
    let mut areas = IndexMap::<&str, String>::new();
    for (place, cell) in picture.places() {
        if let Some(color) = color(cell) {
            *areas.entry(color).or_default() += &outline(picture.lattice, place, 0.0);
        }
    }
    for (color, path) in areas {
        out.add(format_args!(r#"<path d="{path}" fill="{color}" fill-opacity="{opacity}"/>"#));
    }
}

/// The sides of cells across which `area` changes, set in from the border by `inset`.
pub fn borders<T: PartialEq + Default>(
    picture: &Picture,
    inset: f64,
    area: impl Fn(&PictureCell) -> T,
) -> String {
    let mut path = String::new();
    for (place, cell) in picture.places().filter(|(_, cell)| area(cell) != T::default()) {
        for near in picture.neighbors(place).filter(|&near| picture.cell(near).map(&area) != Some(area(cell)))
        {
            path += &side(picture.lattice, place, near, inset);
        }
    }
    path
}

/// The sides of cells that `is_drawn` picks by the places on both sides of them.
pub fn sides(picture: &Picture, is_drawn: fn(&Picture, Place, Place) -> bool) -> String {
    let mut path = String::new();
    for (place, _) in picture.places() {
        let is_first = |&near: &Place| place < near || picture.cell(near).is_none();
        for near in picture.neighbors(place).filter(is_first).filter(|&near| is_drawn(picture, place, near)) {
            path += &side(picture.lattice, place, near, 0.0);
        }
    }
    path
}

pub fn draw_pieces(picture: &Picture, out: &mut Drawing) {
    draw_areas(picture, out, 1.0, |cell| cell.piece.map(|_| fill_color(cell).unwrap_or(BARE_PIECE)));
    out.stroke(&borders(picture, 0.0, |cell| cell.piece), INK, 2.5, "");
}
