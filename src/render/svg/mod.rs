//! Draws pictures as SVG.

mod board;
mod graph;
mod heading;
mod marks;
mod overlay;
mod point;
mod polygons;

pub use point::Point;

use super::escaped;
use crate::diagnostic::shortened;
use crate::picture::{CaptionedPicture, Overlay, Picture};
use std::fmt::Write;
use unicode_width::UnicodeWidthStr;

const PAD: f64 = 8.0;
const INK: &str = "#202124";
pub const PENCIL: &str = "#9aa0a6";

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

    pub fn text(&mut self, Point { x, y }: Point, size: f64, text: &str, attributes: &str) {
        self.add(format_args!(
            r#"<text x="{x:.1}" y="{:.1}" font-size="{size:.1}" {attributes}>{}</text>"#,
            y + 0.35 * size,
            escaped(text)
        ));
    }

    pub fn stroke(&mut self, path: &str, color: &str, width: f64, attributes: &str) {
        if !path.is_empty() {
            self.add(format_args!(r#"<path d="{path}" fill="none" stroke="{color}" stroke-width="{width}" stroke-linecap="round" stroke-linejoin="round" {attributes}/>"#));
        }
    }

    /// A box with round corners, for a text to stand on.
    pub fn plate(&mut self, middle: Point, width: f64, height: f64, radius: f64, fill: &str) {
        let x = middle.x - width / 2.0;
        let y = middle.y - height / 2.0;
        self.add(format_args!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="{radius}" fill="{fill}" stroke="{INK}"/>"#
        ));
        self.reach(Point::new(x + width, y + height));
    }

    /// Grows to take in a point.
    pub fn reach(&mut self, Point { x, y }: Point) {
        self.width = self.width.max(x);
        self.height = self.height.max(y);
    }

    fn place(&mut self, Point { x, y }: Point, scale: f64, other: &Drawing) {
        self.add(format_args!(
            "<g transform=\"translate({x:.1} {y:.1}) scale({scale:.2})\">\n{}</g>",
            other.body
        ));
        self.reach(Point::new(x + scale * other.width, y + scale * other.height));
    }

    pub fn document(&self) -> String {
        let width = (self.width + 2.0 * PAD).ceil();
        let height = (self.height + 2.0 * PAD).ceil();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"-{PAD} -{PAD} {width} {height}\" \
             font-family=\"sans-serif\" text-anchor=\"middle\">\n<rect x=\"-{PAD}\" y=\"-{PAD}\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}</svg>\n",
            self.body
        )
    }
}

pub fn segment(from: Point, to: Point) -> String {
    let round = |number: f64| (number * 10.0).round() / 10.0;
    format!("M{} {}L{} {}", round(from.x), round(from.y), round(to.x), round(to.y))
}

/// An estimate, since the reader's font is not known.
pub fn text_width(text: &str, size: f64) -> f64 {
    0.62 * size * text.width() as f64
}

/// The size of type, up to `most`, at which a text fits its room.
fn fitting(text: &str, most: f64, room: f64) -> f64 {
    most.min(room / text_width(text, 1.0).max(0.1))
}

fn drawing(picture: &Picture) -> Drawing {
    drawing_with(picture, None)
}

fn drawing_with(picture: &Picture, overlay: Option<&Overlay>) -> Drawing {
    let mut out = if picture.cells.is_empty() { Drawing::default() } else { board::draw(picture, overlay) };
    if !picture.nodes.is_empty() {
        out.place(Point::new(0.0, out.height), 1.0, &graph::draw(picture));
    }
    out
}

pub fn picture(picture: &Picture) -> String {
    drawing(picture).document()
}

/// With an explanation's marks, and the numbers of the rows and columns.
pub fn annotated(picture: &Picture, overlay: &Overlay) -> String {
    drawing_with(picture, Some(overlay)).document()
}

/// A document of its own, which has the title and the rules if they are asked for here or under `[draw]`.
pub fn page(pictures: &[CaptionedPicture], is_titled: bool) -> String {
    let body = strip(pictures);
    match pictures.first().map(|first| &first.picture.heading) {
        Some(heading) if is_titled || heading.is_wanted => heading::with_heading(heading, &body).document(),
        _ => body.document(),
    }
}

/// The first `most` states of a plan and its last, with a frame between them that says what is left out.
pub fn abridged(states: &[CaptionedPicture], most: usize) -> Vec<CaptionedPicture> {
    let Some((last, early)) = states.split_last() else { return Vec::new() };
    let mut kept = early[..most.min(early.len())].to_vec();
    // The caption of a state starts with the number of its move, and the first state has none.
    let moves = last.caption.split_once('.').and_then(|(number, _)| number.parse::<usize>().ok());
    if let Some(skipped @ 1..) = moves.map(|moves| moves.saturating_sub(kept.len())) {
        let caption = format!("… {} not shown …", crate::diagnostic::plural(skipped, "move"));
        kept.push(CaptionedPicture { caption, picture: Picture::default() });
    }
    kept.push(last.clone());
    kept
}

/// Pictures side by side under their captions, or just the one that has none.
fn strip(pictures: &[CaptionedPicture]) -> Drawing {
    const FONT: f64 = 12.0;
    const GAP: f64 = 20.0;
    const PAGE: f64 = 900.0;
    if let [CaptionedPicture { caption, picture }] = pictures
        && caption.is_empty()
    {
        return drawing(picture);
    }
    let frames: Vec<Drawing> = pictures.iter().map(|state| drawing(&state.picture)).collect();
    let most = |measure: fn(&Drawing) -> f64| frames.iter().map(measure).fold(1.0, f64::max);
    let scale = (150.0 / most(|frame| frame.width)).clamp(0.3, 1.0);
    let captions: Vec<String> = pictures.iter().map(|state| shortened(&state.caption, 48)).collect();
    let width = captions
        .iter()
        .map(|text| 0.9 * text_width(text, FONT))
        .fold(scale * most(|frame| frame.width), f64::max);
    let height = scale * most(|frame| frame.height) + 2.0 * FONT;
    let rows = frames.len().div_ceil(((PAGE / (width + GAP)) as usize).max(2)).max(1);
    let columns = frames.len().div_ceil(rows);
    let mut out = Drawing::default();
    for (at, (frame, caption)) in frames.iter().zip(&captions).enumerate() {
        let x = (at % columns) as f64 * (width + GAP);
        let y = (at / columns) as f64 * (height + GAP);
        out.text(Point::new(x + width / 2.0, y + FONT / 2.0), FONT, caption, "");
        out.place(Point::new(x + (width - scale * frame.width) / 2.0, y + 1.6 * FONT), scale, frame);
        out.reach(Point::new(x + width, y));
    }
    out
}
