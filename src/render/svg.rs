//! Draws pictures as SVG.

use super::{PALETTE, escaped};
use crate::picture::{Cell, Fill, Picture, Place};
use std::fmt::Write;
use unicode_width::UnicodeWidthStr;

const CELL: f64 = 36.0;
const PAD: f64 = 8.0;
const INK: &str = "#202124";
const ANSWER: &str = "#1a5fd0";

/// Some SVG, and the room that it takes.
#[derive(Default)]
pub struct Drawing {
    pub body: String,
    pub width: f64,
    pub height: f64,
}

impl Drawing {
    pub fn add(&mut self, element: std::fmt::Arguments) {
        let _ = writeln!(self.body, "{element}");
    }

    pub fn text(&mut self, (x, y): (f64, f64), size: f64, text: &str, attributes: &str) {
        self.add(format_args!(
            r#"<text x="{x:.1}" y="{:.1}" font-size="{size:.1}" {attributes}>{}</text>"#,
            y + 0.35 * size,
            escaped(text)
        ));
    }

    pub fn stroke(&mut self, path: &str, color: &str, width: f64, attributes: &str) {
        if !path.is_empty() {
            self.add(format_args!(r#"<path d="{path}" fill="none" stroke="{color}" stroke-width="{width}" stroke-linecap="round" {attributes}/>"#));
        }
    }

    fn place(&mut self, (x, y): (f64, f64), other: &Drawing) {
        self.add(format_args!("<g transform=\"translate({x:.1} {y:.1})\">\n{}</g>", other.body));
        (self.width, self.height) = (self.width.max(x + other.width), self.height.max(y + other.height));
    }

    pub fn document(&self) -> String {
        let (width, height) = ((self.width + 2.0 * PAD).ceil(), (self.height + 2.0 * PAD).ceil());
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"-{PAD} -{PAD} {width} {height}\" \
             font-family=\"sans-serif\" text-anchor=\"middle\">\n<rect x=\"-{PAD}\" y=\"-{PAD}\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}</svg>\n",
            self.body
        )
    }
}

pub fn segment(from: (f64, f64), to: (f64, f64)) -> String {
    let round = |number: f64| (number * 10.0).round() / 10.0;
    format!("M{} {}L{} {}", round(from.0), round(from.1), round(to.0), round(to.1))
}

fn middle((row, column): Place) -> (f64, f64) {
    ((column as f64 + 0.5) * CELL, (row as f64 + 0.5) * CELL)
}

fn fitting(text: &str, most: f64, room: f64) -> f64 {
    most.min(room / (0.62 * text.width().max(1) as f64))
}

fn places(picture: &Picture) -> impl Iterator<Item = (Place, &Cell)> {
    picture.cells.iter().enumerate().map(|(at, cell)| ((at / picture.width, at % picture.width), cell))
}

fn draw_fills(picture: &Picture, out: &mut Drawing) {
    let mut areas = indexmap::IndexMap::<&str, String>::new();
    let color = |cell: &Cell| match cell.fill {
        Fill::Plain if cell.is_marked => Some("#fff3a3"),
        Fill::Plain => None,
        Fill::Shade => Some(if cell.text.is_empty() { "#4a5568" } else { "#a0aec0" }),
        Fill::Wall => Some(INK),
        Fill::Color(number) => Some(PALETTE[number % PALETTE.len()].0),
    };
    for (row, cells) in picture.cells.chunks(picture.width).enumerate() {
        let mut column = 0;
        for run in cells.chunk_by(|a, b| color(a) == color(b)) {
            let (x, y, width) = (column as f64 * CELL, row as f64 * CELL, run.len() as f64 * CELL);
            color(&run[0]).into_iter().for_each(|color| {
                _ = write!(areas.entry(color).or_default(), "M{x} {y}h{width}v{CELL}h-{width}z")
            });
            column += run.len();
        }
    }
    areas.iter().for_each(|(color, path)| out.add(format_args!(r#"<path d="{path}" fill="{color}"/>"#)));
}

/// The sides of cells across which `area` changes, set in from the border by `inset`.
fn borders<T: PartialEq + Default>(picture: &Picture, inset: f64, area: impl Fn(&Cell) -> T) -> String {
    let mut path = String::new();
    for ((row, column), cell) in places(picture).filter(|(_, cell)| area(cell) != T::default()) {
        let ((x, y), reach) = (middle((row, column)), CELL / 2.0 - inset);
        let differs = |down: isize, right: isize| {
            picture.cell((row.wrapping_add_signed(down), column.wrapping_add_signed(right))).map(&area)
                != Some(area(cell))
        };
        for (down, right) in
            [(-1, 0), (0, 1), (1, 0), (0, -1)].into_iter().filter(|&(down, right)| differs(down, right))
        {
            let end = |way: isize| {
                let along = way as f64 * if differs(way * right, way * down) { reach } else { CELL / 2.0 };
                (
                    x + right as f64 * reach + down as f64 * along,
                    y + down as f64 * reach + right as f64 * along,
                )
            };
            path += &segment(end(-1), end(1));
        }
    }
    path
}

fn draw_lines(picture: &Picture, out: &mut Drawing) {
    let (width, height) = (picture.width as f64 * CELL, picture.height as f64 * CELL);
    if picture.has_lines {
        let across =
            (0..=picture.height).map(|row| segment((0.0, row as f64 * CELL), (width, row as f64 * CELL)));
        let down = (0..=picture.width)
            .map(|column| segment((column as f64 * CELL, 0.0), (column as f64 * CELL, height)));
        out.stroke(&across.chain(down).collect::<String>(), "#9aa0a6", 1.0, "");
        out.stroke(&borders(picture, 0.0, |_| true), INK, 1.5, "");
    } else if picture.has_dots {
        let corners = (0..=picture.height)
            .flat_map(|row| (0..=picture.width).map(move |column| (column as f64 * CELL, row as f64 * CELL)));
        out.stroke(&corners.map(|at| segment(at, at)).collect::<String>(), INK, 4.0, "");
    }
    out.stroke(&borders(picture, 0.0, |cell| cell.region), INK, 2.5, "");
    match picture.cells.iter().any(|cell| cell.region > 0) {
        true => out.stroke(&borders(picture, 3.0, |cell| cell.cage), INK, 0.8, r#"stroke-dasharray="2 3""#),
        false => out.stroke(&borders(picture, 0.0, |cell| cell.cage), INK, 2.5, ""),
    }
    out.stroke(&borders(picture, 0.0, |cell| cell.is_outlined), ANSWER, 3.5, "");
    let mut links = String::new();
    for &(from, to, count) in &picture.links {
        let (from, to, count) = (middle(from), middle(to), count.min(4));
        let length = (to.0 - from.0).hypot(to.1 - from.1).max(1.0);
        for offset in (0..count).map(|at| (at as f64 - (count - 1) as f64 / 2.0) * 7.0 / length) {
            let (x, y) = ((from.1 - to.1) * offset, (to.0 - from.0) * offset);
            links += &segment((from.0 + x, from.1 + y), (to.0 + x, to.1 + y));
        }
    }
    let crosses_text = picture.links.iter().any(|link| {
        picture
            .cell(link.0)
            .is_some_and(|cell| !cell.text.is_empty() && cell.circle.is_none() && !cell.is_clue)
    });
    out.stroke(&links, ANSWER, 3.0, if crosses_text { r#"opacity="0.3""# } else { "" });
}

fn draw_contents(picture: &Picture, out: &mut Drawing) {
    for (place, cell) in places(picture) {
        let (x, y) = middle(place);
        if let Some(is_black) = cell.circle {
            let (radius, fill) =
                (CELL * if cell.text.is_empty() { 0.32 } else { 0.42 }, if is_black { INK } else { "#fff" });
            out.add(format_args!(r#"<circle cx="{x}" cy="{y}" r="{radius:.1}" fill="{fill}" stroke="{INK}" stroke-width="1.5"/>"#));
        }
        let is_dark = cell.circle.unwrap_or(cell.fill == Fill::Wall);
        let color = if is_dark {
            "#fff"
        } else if cell.is_clue || cell.fill != Fill::Plain {
            INK
        } else {
            ANSWER
        };
        let attributes =
            format!(r#"fill="{color}"{}"#, if cell.is_clue { r#" font-weight="bold""# } else { "" });
        match cell.text.split_once('\\') {
            Some((down, across)) => {
                out.stroke(
                    &segment((x - CELL / 2.0, y - CELL / 2.0), (x + CELL / 2.0, y + CELL / 2.0)),
                    color,
                    1.0,
                    "",
                );
                out.text((x - 8.0, y + 9.0), 11.0, down, &attributes);
                out.text((x + 8.0, y - 9.0), 11.0, across, &attributes);
            }
            None if cell.text.is_empty() => {}
            None => out.text(
                (x, y + if cell.note.is_empty() { 0.0 } else { 3.0 }),
                fitting(&cell.text, 20.0, CELL - 6.0),
                &cell.text,
                &attributes,
            ),
        }
        if !cell.note.is_empty() {
            out.text((x - CELL / 2.0 + 4.0, y - CELL / 2.0 + 8.5), 9.0, &cell.note, r#"text-anchor="start""#);
        }
        if cell.is_marked {
            let (x, y, side) = (x - CELL / 2.0 + 2.0, y - CELL / 2.0 + 2.0, CELL - 4.0);
            out.add(format_args!(r##"<rect x="{x}" y="{y}" width="{side}" height="{side}" fill="none" stroke="#e8710a" stroke-width="2"/>"##));
        }
    }
    for (from, to, sign) in &picture.signs {
        let (from, to) = (middle(*from), middle(*to));
        let (x, y) = ((from.0 + to.0) / 2.0, (from.1 + to.1) / 2.0);
        let turn = if matches!(&**sign, "<" | ">") {
            (to.1 - from.1).atan2(to.0 - from.0).to_degrees()
        } else {
            0.0
        };
        out.add(format_args!(r##"<circle cx="{x}" cy="{y}" r="7" fill="#fff"/>"##));
        out.text((x, y), 15.0, sign, &format!(r#"font-weight="bold" transform="rotate({turn:.0} {x} {y})""#));
    }
}

fn board(picture: &Picture) -> Drawing {
    const STEP: f64 = 22.0;
    let mut inner = Drawing {
        width: picture.width as f64 * CELL,
        height: picture.height as f64 * CELL,
        ..Drawing::default()
    };
    draw_fills(picture, &mut inner);
    draw_lines(picture, &mut inner);
    draw_contents(picture, &mut inner);
    for (side, lists) in picture.margins.iter().enumerate() {
        for (line, at, text) in lists
            .iter()
            .enumerate()
            .flat_map(|(line, list)| list.iter().enumerate().map(move |(at, text)| (line, at, text)))
        {
            let edge = if side == 1 { inner.height } else { inner.width };
            let outward = if side % 2 == 0 {
                (at as f64 - lists[line].len() as f64 + 0.4) * STEP
            } else {
                edge + (at as f64 + 0.6) * STEP
            };
            let along = middle((line, line)).0;
            inner.text(
                if side < 2 { (along, outward) } else { (outward, along) },
                fitting(text, 16.0, STEP),
                text,
                r#"font-weight="bold""#,
            );
        }
    }
    let [top, bottom, left, right] =
        picture.margins.each_ref().map(|lists| lists.iter().map(Vec::len).max().unwrap_or(0) as f64 * STEP);
    let mut whole = Drawing::default();
    whole.place((left, top), &inner);
    Drawing { width: whole.width + right, height: whole.height + bottom, ..whole }
}

/// Nodes push each other away and edges pull them together (Fruchterman and Reingold), starting from a spiral.
fn layout(picture: &Picture) -> Vec<(f64, f64)> {
    const GAP: f64 = 70.0;
    let count = picture.nodes.len();
    let spiral = |at: usize| {
        Some((GAP * 0.7 * (at as f64).sqrt(), at as f64 * 2.399_963))
            .map_or((0.0, 0.0), |(radius, angle)| (radius * angle.cos(), radius * angle.sin()))
    };
    let mut points: Vec<(f64, f64)> = (0..count).map(spiral).collect();
    let rounds = (30_000_000 / (count * count + picture.edges.len() + 1)).min(400);
    let pull = (3.0 * count as f64 / (picture.edges.len() + 1) as f64).min(1.0);
    for round in 0..rounds {
        let mut forces: Vec<(f64, f64)> =
            points.iter().map(|point| (-0.3 * point.0, -0.3 * point.1)).collect();
        let mut push = |a: usize, b: usize, strength: &dyn Fn(f64) -> f64| {
            let (x, y) = (points[a].0 - points[b].0, points[a].1 - points[b].1);
            let scale = strength((x * x + y * y).max(1.0));
            (forces[a], forces[b]) = (
                (forces[a].0 + x * scale, forces[a].1 + y * scale),
                (forces[b].0 - x * scale, forces[b].1 - y * scale),
            );
        };
        (0..count).for_each(|a| (0..a).for_each(|b| push(a, b, &|square| GAP * GAP / square)));
        picture.edges.iter().for_each(|&(a, b)| push(a, b, &|square| -pull * square.sqrt() / GAP));
        let reach = 2.0 * GAP * (1.0 - round as f64 / rounds as f64).powi(2);
        for (point, force) in points.iter_mut().zip(forces) {
            let scale = (reach / force.0.hypot(force.1).max(1.0)).min(1.0);
            *point = (point.0 + force.0 * scale, point.1 + force.1 * scale);
        }
    }
    let least =
        points.iter().fold((0.0f64, 0.0f64), |least, point| (least.0.min(point.0), least.1.min(point.1)));
    points.into_iter().map(|point| (point.0 - least.0 + 40.0, point.1 - least.1 + 24.0)).collect()
}

fn graph(picture: &Picture) -> Drawing {
    let (points, mut out) = (layout(picture), Drawing::default());
    out.stroke(
        &picture.edges.iter().map(|&(a, b)| segment(points[a], points[b])).collect::<String>(),
        "#9aa0a6",
        1.5,
        "",
    );
    for ((name, color), &(x, y)) in picture.nodes.iter().zip(&points) {
        let fill = color.map_or("#fff", |color| PALETTE[color % PALETTE.len()].0);
        out.add(format_args!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="20" fill="{fill}" stroke="{INK}"/>"#));
        out.text((x, y), fitting(name, 14.0, 36.0).max(8.0), name, "");
        (out.width, out.height) = (out.width.max(x + 40.0), out.height.max(y + 24.0));
    }
    out
}

fn drawing(picture: &Picture) -> Drawing {
    let mut out = if picture.cells.is_empty() { Drawing::default() } else { board(picture) };
    if !picture.nodes.is_empty() {
        out.place((0.0, out.height), &graph(picture));
    }
    out
}

pub fn picture(picture: &Picture) -> String {
    drawing(picture).document()
}

/// Pictures side by side under their captions, or just the one that has none.
pub fn strip(pictures: &[(String, Picture)]) -> String {
    let frames: Vec<Drawing> = pictures.iter().map(|(_, picture)| drawing(picture)).collect();
    if let ([frame], [(caption, _)]) = (&frames[..], pictures)
        && caption.is_empty()
    {
        return frame.document();
    }
    let (width, height) = frames
        .iter()
        .fold((120.0f64, 0.0f64), |most, frame| (most.0.max(frame.width), most.1.max(frame.height)));
    let (mut out, columns) = (Drawing::default(), ((1_400.0 / (width + 24.0)) as usize).max(2));
    for (at, (frame, (caption, _))) in frames.iter().zip(pictures).enumerate() {
        let (x, y) = ((at % columns) as f64 * (width + 24.0), (at / columns) as f64 * (height + 44.0));
        out.text((x + width / 2.0, y + 8.0), fitting(caption, 15.0, width + 20.0), caption, "");
        out.place((x + (width - frame.width) / 2.0, y + 24.0), frame);
        out.width = out.width.max(x + width);
    }
    out.document()
}
