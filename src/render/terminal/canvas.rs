//! Lays a board out in lines of characters.

use super::glyphs::{corner, junction, pointer, styled, turned};
use crate::picture::{BOTTOM, Cell, Circle, Fill, LEFT, Picture, Place, RIGHT, TOP};
use crate::render::{Style, paint};
use rustc_hash::FxHashMap;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// A board that would be wider loses its borders, or if it needs them, the blanks beside them.
const WIDEST: usize = 130;

fn centred(text: &str, width: usize, left: char, right: char) -> String {
    let room = width.saturating_sub(text.width());
    format!("{}{text}{}", left.to_string().repeat(room.div_ceil(2)), right.to_string().repeat(room / 2))
}

pub struct Canvas<'a> {
    picture: &'a Picture,
    style: Style,
    /// For each cell, the lines that leave it up, right, down and left, each single or double.
    arms: Vec<[usize; 4]>,
    /// Characters on the borders, by the sum of the two places that they lie between.
    crossings: FxHashMap<Place, char>,
    /// The width of a cell.
    width: usize,
    has_borders: bool,
    has_lines: bool,
}

impl<'a> Canvas<'a> {
    pub fn new(picture: &'a Picture, style: Style) -> Self {
        let mut canvas = Canvas {
            picture,
            style,
            arms: vec![[0; 4]; picture.cells.len()],
            crossings: FxHashMap::default(),
            width: 0,
            has_borders: true,
            has_lines: picture.has_lines && !picture.is_compact,
        };
        canvas.trace_lines();
        canvas.choose_spacing();
        canvas
    }

    fn trace_lines(&mut self) {
        let picture = self.picture;
        picture.bands.iter().flat_map(|band| band.windows(2)).for_each(|step| self.join(step[0], step[1], 1));
        picture.links.iter().for_each(|&(a, b, count)| self.join(a, b, count.min(2)));
        for step in picture.arrows.iter().flat_map(|arrow| arrow.windows(2)) {
            self.cross(step[0], step[1], pointer(step[0], step[1]));
        }
        for (from, to, sign) in &picture.signs {
            if let Some(sign) = sign.chars().next() {
                self.cross(*from, *to, if sign.width() == Some(1) { turned(sign, *from, *to) } else { '*' });
            }
        }
    }

    fn cross(&mut self, a: Place, b: Place, glyph: char) {
        if a.0.abs_diff(b.0).max(a.1.abs_diff(b.1)) == 1 {
            self.crossings.insert((a.0 + b.0, a.1 + b.1), styled(glyph, self.style));
        }
    }

    /// Only lines along a row or a column, and single diagonal steps, can be shown.
    fn join(&mut self, a: Place, b: Place, weight: usize) {
        let (from, to, width) = (a.min(b), a.max(b), self.picture.width);
        if from.0 != to.0 && from.1 != to.1 {
            return self.cross(from, to, if from.1 < to.1 { '╲' } else { '╱' });
        }
        let (step, out, back) = if from.0 == to.0 { (1, 1, 3) } else { (width, 2, 0) };
        let mut straight = [0; 4];
        (straight[out], straight[back]) = (weight, weight);
        for at in (from.0 * width + from.1..to.0 * width + to.1).step_by(step) {
            (self.arms[at][out], self.arms[at + step][back]) = (weight, weight);
            let place = |at: usize| (at / width, at % width);
            self.cross(place(at), place(at + step), junction(straight, self.style));
        }
    }

    fn choose_spacing(&mut self) {
        let picture = self.picture;
        let any = |test: fn(&Cell) -> bool| picture.cells.iter().any(test);
        let margins = picture.margins[TOP..=BOTTOM].iter().flatten().flatten().map(|text| text.width());
        let labels = picture.cells.iter().map(|cell| self.label(cell).width());
        let widest = labels.chain(margins).fold(1, usize::max);
        // Between walls a path is plain to see even when the cells are set side by side.
        let needs_borders = picture.has_dots
            || !(picture.signs.is_empty() && picture.arrows.is_empty())
            || !picture.links.is_empty() && !any(|cell| cell.fill == Fill::Wall)
            || any(|cell| {
                cell.is_enclosed.is_some() || cell.region.or(cell.cage).is_some() || !cell.note.is_empty()
            })
            || !picture.is_compact && any(|cell| cell.piece.is_some());
        let fits = picture.width * (widest + 3) <= WIDEST;
        self.has_borders = needs_borders || self.has_lines && fits;
        let padding = if !self.has_borders {
            1
        } else if fits || any(|cell| cell.is_marked) {
            2
        } else {
            0
        };
        self.width = picture.cells.iter().map(|cell| cell.note.width()).fold(widest + padding, usize::max);
    }

    fn label(&self, cell: &Cell) -> String {
        let text = match (cell.text.as_str(), cell.circle, cell.fill) {
            ("", Some(Circle::White), _) => "○".into(),
            ("", Some(Circle::Gray), _) => "◍".into(),
            ("", Some(Circle::Black), _) => "●".into(),
            ("", None, Fill::Color(number)) if !self.style.color && cell.piece.is_none() => {
                char::from(b'A' + (number % 26) as u8).to_string()
            }
            (text, ..) => text.to_string(),
        };
        text.chars().map(|glyph| styled(glyph, self.style)).collect()
    }

    /// What fills the rest of a cell when there is no colour to do it.
    fn filler(&self, cell: &Cell) -> char {
        let is_bare_piece = cell.piece.is_some() && cell.text.is_empty();
        let glyph = match cell.fill {
            _ if self.style.color => ' ',
            Fill::Wall => '█',
            Fill::Shade if cell.text.is_empty() && !self.has_borders => '█',
            Fill::Shade => '▒',
            Fill::Color(_) if is_bare_piece => '▓',
            _ if is_bare_piece => '░',
            _ => ' ',
        };
        styled(glyph, self.style)
    }

    fn colored(&self, cell: &Cell, body: String) -> String {
        let on = |background: u8| format!("38;5;16;48;5;{background}");
        let ink = match (cell.fill, cell.tint) {
            _ if !self.style.color => return body,
            _ if cell.is_marked => on(227),
            (Fill::Wall, _) => "97;48;5;238".into(),
            (Fill::Shade, _) => on(245),
            (Fill::Color(number), _) => on(paint(number).1),
            _ if cell.piece.is_some() => on(254),
            (_, Some(tint)) => on(paint(tint).2),
            _ if cell.is_clue || cell.circle.is_some() && cell.text.is_empty() => "39".into(),
            _ => "36".to_string(),
        };
        format!("\x1b[{}{ink}m{body}\x1b[0m", if cell.is_clue { "1;" } else { "" })
    }

    fn cell(&self, place: Place) -> String {
        let Some(cell) = self.picture.cell(place) else { return " ".repeat(self.width) };
        let (arms, filler) = (self.arms[place.0 * self.picture.width + place.1], self.filler(cell));
        let is_covered = cell.piece.is_some() && !self.has_borders;
        let arms = if is_covered { [0; 4] } else { arms };
        let side = |arm: usize| if arm > 0 { junction([0, arm, 0, arm], self.style) } else { filler };
        // A line says more than the letter that stands in for a colour.
        let is_crossed = arms != [0; 4] && cell.text.is_empty() && cell.circle.is_none();
        let mut text = if is_crossed { String::new() } else { self.label(cell) };
        if text.is_empty() {
            let lacks_lines = self.picture.has_lines && !(self.has_lines && self.has_borders);
            text.push(match arms {
                [0, 0, 0, 0] if lacks_lines && cell.fill == Fill::Plain && cell.piece.is_none() => {
                    styled('·', self.style)
                }
                [0, 0, 0, 0] => filler,
                _ => junction(arms, self.style),
            });
        }
        let is_flagged = cell.is_marked && !self.style.color;
        let body = if !self.has_borders {
            let last = if is_flagged { '<' } else { side(arms[1]) };
            format!("{}{last}", centred(&text, self.width - 1, side(arms[3]), filler))
        } else if is_flagged {
            format!("[{}]", centred(&text, self.width - 2, filler, filler))
        } else {
            let is_ringed = cell.circle.is_some() && !cell.text.is_empty() && text.width() + 2 <= self.width;
            centred(
                &if is_ringed { format!("({text})") } else { text },
                self.width,
                side(arms[3]),
                side(arms[1]),
            )
        };
        self.colored(cell, body)
    }

    /// How heavy the border between two cells is; either may be off the board.
    fn border(&self, a: Place, b: Place) -> usize {
        if self.picture.is_outlined(a, b) {
            return 2;
        }
        let (a, b) = (self.picture.cell(a), self.picture.cell(b));
        let area = |cell: Option<&Cell>| {
            cell.map_or(Default::default(), |cell| {
                (cell.region, cell.piece, cell.cage.filter(|_| cell.region.is_none()))
            })
        };
        // Where heavy borders are taken by regions, a cage shows as cells with no line between them.
        let is_open = a.zip(b).is_some_and(|(a, b)| a.region.and(a.cage).is_some() && a.cage == b.cage);
        if area(a) != area(b) { 2 } else { usize::from(self.has_lines && a.or(b).is_some() && !is_open) }
    }

    /// The character between a cell and the one some steps above it and to its left.
    fn crossing(&self, (row, column): Place, up: usize, left: usize) -> Option<char> {
        self.crossings.get(&((2 * row).checked_sub(up)?, (2 * column).checked_sub(left)?)).copied()
    }

    fn border_line(&self, row: usize) -> String {
        let (mut line, above) = (String::new(), row.wrapping_sub(1));
        for column in 0..=self.picture.width {
            let (place, left) = ((row, column), column.wrapping_sub(1));
            let around = [(above, left), (above, column), place, (row, left)];
            let arms = [0, 1, 2, 3].map(|at| self.border(around[at], around[(at + 1) % 4]));
            let is_dot = arms == [0; 4] && self.picture.has_dots;
            let own = if is_dot { styled('·', self.style) } else { corner(arms, self.style) };
            line.push(self.crossing(place, 1, 1).unwrap_or(own));
            let stroke = corner([0, arms[1], 0, arms[1]], self.style);
            match self.picture.cell(place).map_or("", |cell| &cell.note) {
                _ if column == self.picture.width => {}
                "" => {
                    let middle = self.crossing(place, 1, 0).unwrap_or(stroke);
                    line += &centred(&middle.to_string(), self.width, stroke, stroke);
                }
                note => {
                    line.extend(note.chars().map(|glyph| styled(glyph, self.style)));
                    line.extend(std::iter::repeat_n(stroke, self.width - note.width()));
                }
            }
        }
        line
    }

    fn cell_line(&self, row: usize) -> String {
        let mut line = String::new();
        for column in 0..=self.picture.width {
            if self.has_borders {
                let weight = self.border((row, column.wrapping_sub(1)), (row, column));
                line.push(
                    self.crossing((row, column), 0, 1).unwrap_or(corner([weight, 0, weight, 0], self.style)),
                );
            }
            line.extend((column < self.picture.width).then(|| self.cell((row, column))));
        }
        line
    }

    fn margin_lines(&self, side: usize) -> impl Iterator<Item = String> + '_ {
        let clues = &self.picture.margins[side];
        let depth = clues.iter().map(Vec::len).max().unwrap_or(0);
        (0..depth).map(move |level| {
            let text = |list: &'a Vec<String>| {
                list.get(if side == TOP { (level + list.len()).wrapping_sub(depth) } else { level })
                    .map_or("", String::as_str)
            };
            let place = |list| {
                if !self.has_borders {
                    centred(text(list), self.width - 1, ' ', ' ') + " "
                } else {
                    format!(" {}", centred(text(list), self.width, ' ', ' '))
                }
            };
            clues.iter().map(place).collect()
        })
    }

    pub fn lines(&self) -> Vec<String> {
        let beside = |side: usize, row: usize| {
            self.picture.margins[side].get(row).map_or(String::new(), |clues| {
                clues.join(" ").chars().map(|glyph| styled(glyph, self.style)).collect()
            })
        };
        let indent = (0..self.picture.height)
            .map(|row| beside(LEFT, row).width())
            .max()
            .filter(|&width| width > 0)
            .map_or(0, |width| width + 1);
        let indented = |line: String| " ".repeat(indent) + &line;
        let mut lines: Vec<String> = self.margin_lines(TOP).map(indented).collect();
        for row in 0..=self.picture.height {
            lines.extend(self.has_borders.then(|| indented(self.border_line(row))));
            if row < self.picture.height {
                let left = beside(LEFT, row) + if indent > 0 { " " } else { "" };
                lines.push(format!(
                    "{}{left}{} {}",
                    " ".repeat(indent - left.width()),
                    self.cell_line(row),
                    beside(RIGHT, row)
                ));
            }
        }
        lines.extend(self.margin_lines(BOTTOM).map(indented));
        lines
    }
}
