//! Lays a board out in lines of characters.

use super::glyphs::{Arms, arrow, circle_glyph, corner, junction, pointer, shape_glyphs, styled, turned};
use crate::picture::{BoardSide, Fill, Overlay, Picture, PictureCell, Place, Spot, StrokeStyle};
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
    /// The small arrows with their texts, and the dots in the middles of cells, by row and column.
    /// The row and the column before the first are -1.
    tags: FxHashMap<(isize, isize), String>,
    /// The colours of the strokes, which show as tints of their cells.
    stroke_colors: FxHashMap<Place, usize>,
    /// The sides of cells on which an explanation has a line or a cross, and whether it is a line.
    sides: FxHashMap<[Place; 2], bool>,
    /// The width of a cell.
    width: usize,
    has_borders: bool,
    has_lines: bool,
}

impl<'a> Canvas<'a> {
    pub fn new(picture: &'a Picture, overlay: &Overlay, style: Style) -> Self {
        let mut canvas = Canvas {
            picture,
            style,
            arms: vec![Arms::NONE; picture.cells.len()],
            crossings: FxHashMap::default(),
            tags: FxHashMap::default(),
            stroke_colors: FxHashMap::default(),
            sides: super::overlay::borders(overlay).collect(),
            width: 0,
            has_borders: true,
            has_lines: picture.has_lines && !picture.is_compact,
        };
        canvas.trace_lines();
        canvas.place_marks();
        canvas.choose_spacing();
        canvas
    }

    fn trace_lines(&mut self) {
        let picture = self.picture;
        for step in picture.bands.iter().flat_map(|band| band.windows(2)) {
            self.join(step[0], step[1], 1);
        }
        // Characters have only one sort of line, so dashed ones would hide the links that run along them.
        for stroke in
            picture.strokes.iter().filter(|it| it.style != StrokeStyle::Dashed || picture.links.is_empty())
        {
            for step in stroke.places.windows(2) {
                self.join(step[0], step[1], 1);
            }
            self.stroke_colors.extend(stroke.places.iter().map(|&place| (place, stroke.color)));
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

    fn place_marks(&mut self) {
        for dot in &self.picture.dots {
            let Some(sum) = dot.at.doubled() else { continue };
            let glyph = styled(circle_glyph(dot.circle), self.style);
            if sum.row % 2 == 0 && sum.column % 2 == 0 {
                self.tags.insert((sum.row as isize / 2, sum.column as isize / 2), glyph.into());
            } else {
                self.crossings.insert(sum, glyph);
            }
        }
        for pointer in &self.picture.pointers {
            let glyphs = pointer.text.chars().chain([arrow(pointer.down, pointer.right)]);
            let tag = self.tags.entry((pointer.row, pointer.column)).or_default();
            tag.extend(glyphs.map(|glyph| styled(glyph, self.style)));
        }
    }

    fn tag(&self, row: isize, column: isize) -> &str {
        self.tags.get(&(row, column)).map_or("", String::as_str)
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
        let labels = picture.places().map(|(place, cell)| self.label(place, cell).width());
        let widest = labels.chain(margins).fold(1, usize::max);
        // Between walls a path is plain to see even when the cells are set side by side.
        let needs_borders = picture.has_dots
            || !self.sides.is_empty()
            || !picture.signs.is_empty()
            || !picture.arrows.is_empty()
            || !picture.dots.is_empty()
            || !picture.strokes.is_empty()
            || picture.has_borders()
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
        let notes = picture.cells.iter().map(|cell| cell.note.width());
        let tags = self.tags.values().map(|tag| tag.width() + usize::from(!self.has_borders));
        self.width = notes.chain(tags).fold(widest + padding, usize::max);
    }

    fn label(&self, place: Place, cell: &PictureCell) -> String {
        let tag = self.tag(place.row as isize, place.column as isize);
        let text = match (cell.text.as_str(), cell.circle, cell.fill) {
            _ if !cell.cluster.is_empty() => cell.cluster.join(","),
            (text, ..) if !tag.is_empty() => format!("{text}{tag}"),
            ("", Some(circle), _) => circle_glyph(circle).into(),
            ("", ..) if cell.shape.is_some() => {
                cell.shape.iter().map(|&shape| shape_glyphs(shape).0).collect()
            }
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

    fn colored(&self, place: Place, cell: &PictureCell, body: String) -> String {
        // These are the terminal's codes: 38;5;16 is black ink, 48;5;N the background N, 97 white and 36 cyan ink.
        let on = |background: u8| format!("38;5;16;48;5;{background}");
        let ink = match (cell.fill, self.stroke_colors.get(&place).copied().or(cell.tint)) {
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
        let is_bare = cell.text.is_empty() && cell.circle.is_none() && cell.shape.is_none();
        let is_crossed = arms != Arms::NONE && is_bare && matches!(cell.fill, Fill::Color(_));
        let mut text = if is_crossed { String::new() } else { self.label(place, cell) };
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
            let brackets =
                cell.circle.map(|_| ['(', ')']).or(cell.shape.and_then(|shape| shape_glyphs(shape).1));
            if let Some([open, close]) =
                brackets.filter(|_| !cell.text.is_empty() && text.width() + 2 <= self.width)
            {
                text = format!("{open}{text}{close}");
            }
            centred(&text, self.width, side(arms.left), side(arms.right))
        };
        self.colored(place, cell, body)
    }

    /// How heavy the border between two cells is; either may be off the board.
    fn border(&self, a: Place, b: Place) -> usize {
        let has_line = [[a, b], [b, a]].iter().any(|side| self.sides.get(side) == Some(&true));
        if has_line || self.picture.is_outlined(a, b) || self.picture.is_bordered(a, b) {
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
        if self.sides.get(&[place.moved(-(up as isize), -(left as isize)), place]) == Some(&false) {
            return Some('x');
        }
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
                    let middle = self.crossing(place, 1, 0).unwrap_or(stroke);
                    line.extend(
                        (note.width()..self.width)
                            .map(|at| if at == self.width / 2 { middle } else { stroke }),
                    );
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
            clues.iter().map(|list| self.over_column(text(list))).collect()
        })
    }

    /// A text above or below the board, as wide as a column.
    fn over_column(&self, text: &str) -> String {
        match self.has_borders {
            true => format!(" {}", centred(text, self.width, ' ', ' ')),
            false => centred(text, self.width - 1, ' ', ' ') + " ",
        }
    }

    /// The small arrows in the row above the board or below it, if there are any.
    fn pointer_line(&self, row: isize, indent: usize) -> Option<String> {
        let width = self.picture.width as isize;
        let first = self.tag(row, -1);
        let mut line = " ".repeat(indent - first.width()) + first;
        line.extend((0..width).map(|column| self.over_column(self.tag(row, column))));
        line = format!("{line} {}", self.tag(row, width));
        Some(line).filter(|line| !line.trim().is_empty())
    }

    /// A dot is one character, so the texts in dots are listed under the board.
    fn dot_lines(&self) -> impl Iterator<Item = String> + '_ {
        self.picture.dots.iter().filter(|dot| !dot.texts.is_empty()).map(|dot| {
            let [row, column] =
                [dot.at.down, dot.at.right].map(|units| 1.0 + units as f32 / Spot::CELL as f32);
            let line = format!("{} at [{row}, {column}]: {}", circle_glyph(dot.circle), dot.texts.join(" "));
            line.chars().map(|glyph| styled(glyph, self.style)).collect()
        })
    }

    pub fn lines(&self) -> Vec<String> {
        let height = self.picture.height as isize;
        let beside = |side: BoardSide, row: usize| -> String {
            let mut texts = self.picture.margins[side].get(row).cloned().unwrap_or_default();
            let is_left = side == BoardSide::Left;
            let tag = self.tag(row as isize, if is_left { -1 } else { self.picture.width as isize });
            if !tag.is_empty() {
                texts.insert(if is_left { texts.len() } else { 0 }, tag.into());
            }
            texts.join(" ").chars().map(|glyph| styled(glyph, self.style)).collect()
        };
        let indent = (0..self.picture.height)
            .map(|row| beside(BoardSide::Left, row).width())
            .chain([-1, height].map(|row| self.tag(row, -1).width()))
            .max()
            .filter(|&width| width > 0)
            .map_or(0, |width| width + 1);
        let indented = |line: String| " ".repeat(indent) + &line;
        let mut lines: Vec<String> = self.margin_lines(BoardSide::Top).map(indented).collect();
        lines.extend(self.pointer_line(-1, indent));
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
        lines.extend(self.pointer_line(height, indent));
        lines.extend(self.margin_lines(BoardSide::Bottom).map(indented));
        lines.extend(self.dot_lines());
        lines
    }
}
