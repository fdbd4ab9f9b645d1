//! Lays a board out in lines of characters.

use super::glyphs::{Arms, corner, junction, pointer, styled, turned};
use crate::picture::{BoardSide, Circle, Fill, Picture, PictureCell, Place};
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
    /// For each cell, the lines that leave its middle.
    arms: Vec<Arms>,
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
            arms: vec![Arms::NONE; picture.cells.len()],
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
        for step in picture.bands.iter().flat_map(|band| band.windows(2)) {
            self.join(step[0], step[1], 1);
        }
        for link in &picture.links {
            self.join(link.from, link.to, link.count.min(2));
        }
        for step in picture.arrows.iter().flat_map(|arrow| arrow.windows(2)) {
            self.cross(step[0], step[1], pointer(step[0], step[1]));
        }
        for sign in &picture.signs {
            if let Some(first) = sign.text.chars().next() {
                let glyph = if first.width() == Some(1) { turned(first, sign.from, sign.to) } else { '*' };
                self.cross(sign.from, sign.to, glyph);
            }
        }
    }

    /// Puts a character on the border or the corner between two cells, if they touch.
    fn cross(&mut self, one: Place, other: Place, glyph: char) {
        if one.row.abs_diff(other.row).max(one.column.abs_diff(other.column)) == 1 {
            let sum = Place::new(one.row + other.row, one.column + other.column);
            self.crossings.insert(sum, styled(glyph, self.style));
        }
    }

    /// Only lines along a row or a column, and single diagonal steps, can be shown.
    fn join(&mut self, one: Place, other: Place, weight: usize) {
        let picture = self.picture;
        let mut place = one.min(other);
        let end = one.max(other);
        let is_across = place.row == end.row;
        if !is_across && place.column != end.column {
            return self.cross(place, end, if place.column < end.column { '╲' } else { '╱' });
        }
        let straight = if is_across { Arms::across(weight) } else { Arms::upright(weight) };
        while place != end {
            let next = if is_across { place.right() } else { place.below() };
            if is_across {
                self.arms[picture.index_of(place)].right = weight;
                self.arms[picture.index_of(next)].left = weight;
            } else {
                self.arms[picture.index_of(place)].down = weight;
                self.arms[picture.index_of(next)].up = weight;
            }
            self.cross(place, next, junction(straight, self.style));
            place = next;
        }
    }

    fn choose_spacing(&mut self) {
        let picture = self.picture;
        let any = |test: fn(&PictureCell) -> bool| picture.cells.iter().any(test);
        let column_clues = picture.margins[BoardSide::Top].iter().chain(&picture.margins[BoardSide::Bottom]);
        let margins = column_clues.flatten().map(|text| text.width());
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

    fn label(&self, cell: &PictureCell) -> String {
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
    fn filler(&self, cell: &PictureCell) -> char {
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

    fn colored(&self, cell: &PictureCell, body: String) -> String {
        // These are the terminal's codes: 38;5;16 is black ink, 48;5;N the background N, 97 white and 36 cyan ink.
        let on = |background: u8| format!("38;5;16;48;5;{background}");
        let ink = match (cell.fill, cell.tint) {
            _ if !self.style.color => return body,
            _ if cell.is_marked => on(227),
            (Fill::Wall, _) => "97;48;5;238".into(),
            (Fill::Shade, _) => on(245),
            (Fill::Color(number), _) => on(paint(number).terminal),
            _ if cell.piece.is_some() => on(254),
            (_, Some(tint)) => on(paint(tint).pale_terminal),
            _ if cell.is_clue || cell.circle.is_some() && cell.text.is_empty() => "39".into(),
            _ => "36".to_string(),
        };
        format!("\x1b[{}{ink}m{body}\x1b[0m", if cell.is_clue { "1;" } else { "" })
    }

    fn cell(&self, place: Place) -> String {
        let Some(cell) = self.picture.cell(place) else { return " ".repeat(self.width) };
        let filler = self.filler(cell);
        let is_covered = cell.piece.is_some() && !self.has_borders;
        let arms = if is_covered { Arms::NONE } else { self.arms[self.picture.index_of(place)] };
        let side = |arm: usize| if arm > 0 { junction(Arms::across(arm), self.style) } else { filler };
        // A line says more than the letter that stands in for a colour.
        let is_crossed = arms != Arms::NONE && cell.text.is_empty() && cell.circle.is_none();
        let mut text = if is_crossed { String::new() } else { self.label(cell) };
        if text.is_empty() {
            let lacks_lines = self.picture.has_lines && !(self.has_lines && self.has_borders);
            text.push(match arms {
                Arms::NONE if lacks_lines && cell.fill == Fill::Plain && cell.piece.is_none() => {
                    styled('·', self.style)
                }
                Arms::NONE => filler,
                _ => junction(arms, self.style),
            });
        }
        let is_flagged = cell.is_marked && !self.style.color;
        let body = if !self.has_borders {
            let last = if is_flagged { '<' } else { side(arms.right) };
            format!("{}{last}", centred(&text, self.width - 1, side(arms.left), filler))
        } else if is_flagged {
            format!("[{}]", centred(&text, self.width - 2, filler, filler))
        } else {
            let is_ringed = cell.circle.is_some() && !cell.text.is_empty() && text.width() + 2 <= self.width;
            centred(
                &if is_ringed { format!("({text})") } else { text },
                self.width,
                side(arms.left),
                side(arms.right),
            )
        };
        self.colored(cell, body)
    }

    /// How heavy the border between two cells is; either may be off the board.
    fn border(&self, a: Place, b: Place) -> usize {
        if self.picture.is_outlined(a, b) {
            return 2;
        }
        let a = self.picture.cell(a);
        let b = self.picture.cell(b);
        let area = |cell: Option<&PictureCell>| {
            cell.map_or(Default::default(), |cell| {
                (cell.region, cell.piece, cell.cage.filter(|_| cell.region.is_none()))
            })
        };
        // Where heavy borders are taken by regions, a cage shows as cells with no line between them.
        let is_open = a.zip(b).is_some_and(|(a, b)| a.region.and(a.cage).is_some() && a.cage == b.cage);
        if area(a) != area(b) { 2 } else { usize::from(self.has_lines && a.or(b).is_some() && !is_open) }
    }

    /// The character between a cell and the one some steps above it and to its left.
    fn crossing(&self, place: Place, up: usize, left: usize) -> Option<char> {
        let sum = Place::new((2 * place.row).checked_sub(up)?, (2 * place.column).checked_sub(left)?);
        self.crossings.get(&sum).copied()
    }

    /// The line above a row of cells.
    fn border_line(&self, row: usize) -> String {
        let mut line = String::new();
        for column in 0..=self.picture.width {
            let place = Place::new(row, column);
            // The borders that meet at the top left corner of this place.
            let arms = Arms {
                up: self.border(place.above().left(), place.above()),
                right: self.border(place.above(), place),
                down: self.border(place, place.left()),
                left: self.border(place.left(), place.above().left()),
            };
            let is_dot = arms == Arms::NONE && self.picture.has_dots;
            let own = if is_dot { styled('·', self.style) } else { corner(arms, self.style) };
            line.push(self.crossing(place, 1, 1).unwrap_or(own));
            let stroke = corner(Arms::across(arms.right), self.style);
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
            let place = Place::new(row, column);
            if self.has_borders {
                let weight = self.border(place.left(), place);
                line.push(self.crossing(place, 0, 1).unwrap_or(corner(Arms::upright(weight), self.style)));
            }
            line.extend((column < self.picture.width).then(|| self.cell(place)));
        }
        line
    }

    fn margin_lines(&self, side: BoardSide) -> impl Iterator<Item = String> + '_ {
        let clues = &self.picture.margins[side];
        let depth = clues.iter().map(Vec::len).max().unwrap_or(0);
        (0..depth).map(move |level| {
            let text = |list: &'a Vec<String>| {
                list.get(if side == BoardSide::Top {
                    (level + list.len()).wrapping_sub(depth)
                } else {
                    level
                })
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
        let beside = |side: BoardSide, row: usize| {
            self.picture.margins[side].get(row).map_or(String::new(), |clues| {
                clues.join(" ").chars().map(|glyph| styled(glyph, self.style)).collect()
            })
        };
        let indent = (0..self.picture.height)
            .map(|row| beside(BoardSide::Left, row).width())
            .max()
            .filter(|&width| width > 0)
            .map_or(0, |width| width + 1);
        let indented = |line: String| " ".repeat(indent) + &line;
        let mut lines: Vec<String> = self.margin_lines(BoardSide::Top).map(indented).collect();
        for row in 0..=self.picture.height {
            lines.extend(self.has_borders.then(|| indented(self.border_line(row))));
            if row < self.picture.height {
                let left = beside(BoardSide::Left, row) + if indent > 0 { " " } else { "" };
                lines.push(format!(
                    "{}{left}{} {}",
                    " ".repeat(indent - left.width()),
                    self.cell_line(row),
                    beside(BoardSide::Right, row)
                ));
            }
        }
        lines.extend(self.margin_lines(BoardSide::Bottom).map(indented));
        lines
    }
}
