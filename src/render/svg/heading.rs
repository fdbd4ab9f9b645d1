//! Sets a puzzle's title above its picture, and its rules below.

use super::{Drawing, Point, fitting, text_width};
use crate::picture::PictureHeading;
use unicode_width::UnicodeWidthChar;

const FONT: f64 = 13.0;
const LINE: f64 = 18.0;
/// Under a small board the lines of text are still this long.
const NARROWEST: f64 = 300.0;

/// Breaks at blanks, and within a word only if it is longer than a line.
fn wrapped(text: &str, columns: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let mut line = String::new();
        let mut used = 0;
        for word in paragraph.split_whitespace() {
            let length: usize = word.chars().filter_map(UnicodeWidthChar::width).sum();
            if used > 0 && used + 1 + length > columns {
                lines.push(std::mem::take(&mut line));
                used = 0;
            } else if used > 0 {
                line.push(' ');
                used += 1;
            }
            for glyph in word.chars() {
                if used >= columns {
                    lines.push(std::mem::take(&mut line));
                    used = 0;
                }
                line.push(glyph);
                used += glyph.width().unwrap_or(0);
            }
        }
        lines.push(line);
    }
    lines
}

pub fn with_heading(heading: &PictureHeading, body: &Drawing) -> Drawing {
    let width = body.width.max(NARROWEST);
    let mut out = Drawing::default();
    if !heading.title.is_empty() {
        let size = fitting(&heading.title, 20.0, width);
        out.text(Point::new(width / 2.0, 10.0), size, &heading.title, r#"font-weight="bold""#);
        out.reach(Point::new(width, 34.0));
    }
    out.place(Point::new((width - body.width) / 2.0, out.height), 1.0, body);
    // Running text is narrower than the digits and capitals that `text_width` allows for.
    let columns = (width / (0.9 * text_width("x", FONT))) as usize;
    let top = out.height + LINE;
    for (at, line) in wrapped(&heading.rules, columns).iter().enumerate() {
        let y = top + at as f64 * LINE;
        out.text(Point::new(0.0, y), FONT, line, r#"text-anchor="start""#);
        out.reach(Point::new(width, y + LINE / 2.0));
    }
    out
}
