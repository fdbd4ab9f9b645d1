//! Draws what stands over the cells: coloured lines, shapes, dots and small arrows.

use super::board::{BAND, CELL, HALF, circle_colors, middle};
use super::{Drawing, INK, Point, fitting, segment};
use crate::picture::{CellShape, Circle, Picture, SmallArrow, Spot, StrokeStyle};
use crate::render::paint;

const BOLD: &str = r#"font-weight="bold""#;
const SIDES: [Point; 4] = [
    Point { x: 0.0, y: -1.0 },
    Point { x: 1.0, y: 0.0 },
    Point { x: 0.0, y: 1.0 },
    Point { x: -1.0, y: 0.0 },
];

fn polyline(points: impl IntoIterator<Item = Point>) -> String {
    let points: Vec<String> = points.into_iter().map(|Point { x, y }| format!("{x:.1} {y:.1}")).collect();
    format!("M{}", points.join("L"))
}

pub fn draw_strokes(picture: &Picture, out: &mut Drawing) {
    for stroke in &picture.strokes {
        let Some(&first) = stroke.places.first() else { continue };
        // With its first point twice, even a stroke of one cell leaves a mark.
        let path = polyline([first].iter().chain(&stroke.places).map(|&place| middle(picture, place)));
        let color = paint(stroke.color).svg;
        match stroke.style {
            StrokeStyle::Broad => out.stroke(&path, color, 10.0, r#"opacity="0.8""#),
            StrokeStyle::Thin => out.stroke(&path, color, 3.5, ""),
            StrokeStyle::Dashed => out.stroke(&path, color, 2.0, r#"stroke-dasharray="4 5""#),
            StrokeStyle::Pill => {}
        }
    }
}

/// Pills come after the arrows, whose tails they hide.
pub fn draw_pills(picture: &Picture, out: &mut Drawing) {
    for stroke in picture.strokes.iter().filter(|stroke| stroke.style == StrokeStyle::Pill) {
        let Some(&first) = stroke.places.first() else { continue };
        let path = polyline([first].iter().chain(&stroke.places).map(|&place| middle(picture, place)));
        out.stroke(&path, paint(stroke.color).svg, 29.0, "");
        out.stroke(&path, "#fff", 25.0, "");
    }
}

pub fn draw_shapes(picture: &Picture, out: &mut Drawing) {
    for (place, cell) in picture.places() {
        let Some(shape) = cell.shape else { continue };
        let at = middle(picture, place);
        let mut polygon = |corners: &[Point], fill: &str, edge: &str| {
            let path = polyline(corners.iter().map(|&corner| at + corner));
            out.add(format_args!(r#"<path d="{path}z" fill="{fill}" stroke="{edge}" stroke-width="1.5"/>"#));
        };
        let square = |half: f64| SIDES.map(|side| (side + side.turned()) * half);
        match shape {
            CellShape::Triangle { is_low, is_right } => {
                let tip = Point::new(if is_right { HALF } else { -HALF }, if is_low { HALF } else { -HALF });
                polygon(&[tip.turned(), tip, tip.turned() * -1.0], "#3c4758", "none");
            }
            CellShape::Square => polygon(&square(13.0), BAND, "none"),
            CellShape::Diamond => polygon(&SIDES.map(|side| side * 16.0), "#fff", INK),
            CellShape::Minimum | CellShape::Maximum => {
                polygon(&square(HALF - 0.5), "#e4e7eb", "none");
                let (tip, base) = if shape == CellShape::Maximum { (15.5, 12.5) } else { (12.5, 15.5) };
                let chevron = |side: Point| {
                    let wing = side.turned() * 4.0;
                    polyline([at + side * base - wing, at + side * tip, at + side * base + wing])
                };
                out.stroke(&SIDES.map(chevron).concat(), INK, 1.0, "");
            }
        }
    }
}

/// A few texts round a point, within a square whose side is `room`.
pub fn draw_cluster(texts: &[String], at: Point, room: f64, attributes: &str, out: &mut Drawing) {
    let columns = if texts.len() > 4 { 3 } else { texts.len().clamp(1, 2) };
    let rows = texts.len().div_ceil(columns);
    let step = room / columns as f64;
    let size = if columns == 1 { 0.7 * room } else { step };
    for (row, line) in texts.chunks(columns).enumerate() {
        for (column, text) in line.iter().enumerate() {
            let from_middle = |at: usize, count: usize| at as f64 - (count - 1) as f64 / 2.0;
            let across = from_middle(column, line.len());
            // Side by side, two digits would read as one number.
            let down = if texts.len() == 2 { 0.7 * across } else { from_middle(row, rows) };
            let offset = Point::new(across, down);
            out.text(at + offset * step, fitting(text, size, step), text, attributes);
        }
    }
}

pub fn draw_dots(picture: &Picture, out: &mut Drawing) {
    for dot in &picture.dots {
        let pixels = |units: i64| HALF + units as f64 * CELL / Spot::CELL as f64;
        let at = Point::new(pixels(dot.at.right), pixels(dot.at.down));
        let radius = if dot.texts.is_empty() { 5.0 } else { 10.5 };
        let (fill, edge) = circle_colors(dot.circle);
        out.add(format_args!(
            r#"<circle cx="{:.1}" cy="{:.1}" r="{radius}" fill="{fill}" stroke="{edge}" stroke-width="1.3"/>"#,
            at.x, at.y
        ));
        let ink = if dot.circle == Circle::Black { "#fff" } else { INK };
        draw_cluster(&dot.texts, at, 16.0, &format!(r#"fill="{ink}" {BOLD}"#), out);
    }
}

fn arrow(middle: Point, angle: f64, length: f64, barb: f64) -> String {
    let reach = Point::polar(length / 2.0, angle);
    let tip = middle + reach;
    let barbs = [-2.6, 2.6].map(|turn| segment(tip, tip + Point::polar(barb, angle + turn)));
    segment(middle - reach, tip) + &barbs.concat()
}

/// Whether it stands beside the board, where it points at the board from its text.
fn is_beside(pointer: &SmallArrow, picture: &Picture) -> bool {
    !(0..picture.height as isize).contains(&pointer.row)
        || !(0..picture.width as isize).contains(&pointer.column)
}

pub fn draw_pointers(picture: &Picture, out: &mut Drawing) {
    let mut path = String::new();
    for pointer in &picture.pointers {
        let at = Point::new(pointer.column as f64 * CELL + HALF, pointer.row as f64 * CELL + HALF);
        let step = Point::new(pointer.right as f64, pointer.down as f64);
        let text = &pointer.text;
        if text.is_empty() {
            path += &arrow(at, step.angle(), 22.0, 8.0);
        } else if is_beside(pointer, picture) || pointer.down * pointer.right != 0 {
            path += &arrow(at + step * 11.5, step.angle(), 9.0, 4.5);
            out.text(at - step * 1.5, fitting(text, 14.0, 20.0), text, BOLD);
        } else {
            // As in a yajilin: the arrow lies above the text, or stands to its right.
            let aside = if pointer.down == 0 { Point::new(0.0, -1.0) } else { Point::new(1.0, 0.0) };
            path += &arrow(at + aside * 10.5, step.angle(), 22.0, 5.5);
            out.text(at - aside * 4.0, fitting(text, 18.0, 21.0), text, BOLD);
        }
    }
    out.stroke(&path, INK, 1.5, "");
}
