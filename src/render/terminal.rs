//! Draws a picture with characters.

use super::{PALETTE, Style};
use crate::picture::{Cell, Fill, Picture, Place};
use unicode_width::UnicodeWidthStr;

/// The corner with no, a light or a heavy arm (0, 1, 2) up, right, down and left, in that order of digits.
const CORNERS: &str = " ╴╸╷┐┑╻┒┓╶─╾┌┬┭┎┰┱╺╼━┍┮┯┏┲┳╵┘┙│┤┥╽┧┪└┴┵├┼┽┟╁╅┕┶┷┝┾┿┢╆╈╹┚┛╿┦┩┃┨┫┖┸┹┞╀╃┠╂╉┗┺┻┡╄╇┣╊╋";
const WIDEST_FULL: usize = 160;
const MOST_SIDE: usize = 150;

fn corner(arms: [usize; 4], style: Style) -> char {
    match (style.ascii, arms[0].max(arms[2]), arms[1].max(arms[3])) {
        (false, ..) => CORNERS.chars().nth(arms.iter().fold(0, |index, arm| 3 * index + arm)).unwrap_or(' '),
        (_, 0, across) => [' ', '-', '='][across],
        (_, down, 0) => [' ', '|', '#'][down],
        _ => '+',
    }
}

fn centred(text: &str, width: usize, left: char, right: char) -> String {
    let room = width.saturating_sub(text.width());
    format!("{}{text}{}", left.to_string().repeat(room.div_ceil(2)), right.to_string().repeat(room / 2))
}

/// The width of a line on the screen, leaving out its colour codes.
fn visible_width(line: &str) -> usize {
    line.split('\x1b')
        .enumerate()
        .map(|(at, part)| if at == 0 { part } else { part.split_once('m').map_or("", |it| it.1) }.width())
        .sum()
}

struct Canvas<'a> {
    picture: &'a Picture,
    style: Style,
    /// For each cell, how many links leave it up, right, down and left.
    arms: Vec<[usize; 4]>,
    /// The width of a cell.
    width: usize,
    /// Without room for borders between the cells.
    is_compact: bool,
}

impl<'a> Canvas<'a> {
    fn new(picture: &'a Picture, style: Style) -> Self {
        let mut arms = vec![[0; 4]; picture.cells.len()];
        for (from, to, count) in picture.links.iter().map(|&(a, b, count)| (a.min(b), a.max(b), count.min(2)))
        {
            let (first, last) = (from.0 * picture.width + from.1, to.0 * picture.width + to.1);
            let (step, out, back) = if from.0 == to.0 { (1, 1, 3) } else { (picture.width, 2, 0) };
            for at in (first..last).step_by(step).filter(|_| from.0 == to.0 || from.1 == to.1) {
                (arms[at][out], arms[at + step][back]) = (count, count);
            }
        }
        let mut canvas = Canvas { picture, style, arms, width: 0, is_compact: false };
        let margins = picture.margins[..2].iter().flatten().flatten().map(|text| text.width());
        let texts = picture
            .cells
            .iter()
            .map(|cell| canvas.label(cell).width())
            .chain(margins)
            .max()
            .unwrap_or(0)
            .max(1);
        let needs_borders = picture.has_lines
            || picture.has_dots
            || !picture.signs.is_empty()
            || picture.cells.iter().any(|cell| cell.region > 0);
        let is_walled = picture.links.is_empty() || picture.cells.iter().any(|cell| cell.fill == Fill::Wall);
        canvas.is_compact =
            !needs_borders && is_walled || !picture.has_dots && picture.width * (texts + 3) > WIDEST_FULL;
        canvas.width = texts + if canvas.is_compact { 1 } else { 2 };
        canvas
    }

    fn label(&self, cell: &Cell) -> String {
        let circle = cell
            .circle
            .map(|is_black| if self.style.ascii { ["O", "@"] } else { ["○", "●"] }[usize::from(is_black)]);
        let text = match (cell.text.as_str(), circle, cell.fill) {
            ("", None, Fill::Color(number)) if !self.style.color && cell.cage.is_none() => {
                char::from(b'A' + (number % 26) as u8).into()
            }
            ("", circle, _) => circle.unwrap_or("").into(),
            (text, ..) => text.to_string(),
        };
        if cell.note.is_empty() { text } else { format!("{}:{text}", cell.note) }
    }

    fn link_char(&self, arms: [usize; 4]) -> char {
        match (arms, self.style.ascii) {
            ([2, 0, 2, 0], false) => '║',
            ([0, 2, 0, 2], false) => '═',
            _ if self.style.ascii => corner(arms, self.style),
            _ => corner(arms.map(|arm| 2 * arm.min(1)), self.style),
        }
    }

    fn cell(&self, (row, column): Place) -> String {
        let (cell, arms) = (
            &self.picture.cells[row * self.picture.width + column],
            self.arms[row * self.picture.width + column],
        );
        let blank = match (cell.fill, self.style.color, self.style.ascii) {
            (Fill::Wall | Fill::Shade, false, true) => '#',
            (Fill::Wall, false, _) => '█',
            (Fill::Shade, false, _) => '▒',
            _ => ' ',
        };
        let side = |count: usize| if count > 0 { self.link_char([0, count, 0, count]) } else { blank };
        let mut text = self.label(cell);
        if text.is_empty() {
            let dot = if self.is_compact && cell.fill == Fill::Plain {
                if self.style.ascii { '.' } else { '·' }
            } else {
                blank
            };
            text.push(if arms == [0; 4] { dot } else { self.link_char(arms) });
        }
        let body = match (cell.is_marked && !self.style.color, self.is_compact) {
            (true, true) => centred(&text, self.width - 1, ' ', ' ') + "<",
            (true, false) => format!("[{}]", centred(&text, self.width - 2, blank, blank)),
            (_, true) => format!("{}{}", centred(&text, self.width - 1, blank, blank), side(arms[1])),
            _ => centred(&text, self.width, side(arms[3]), side(arms[1])),
        };
        let ink = match (cell.fill, cell.cage.filter(|_| cell.region > 0)) {
            _ if cell.is_marked => "30;103".into(),
            (Fill::Wall, _) => "97;48;5;238".into(),
            (Fill::Shade, _) => "30;48;5;247".into(),
            (Fill::Color(number), _) | (_, Some(number)) => {
                format!("30;48;5;{}", PALETTE[number % PALETTE.len()].1)
            }
            _ if cell.is_clue => "39".into(),
            _ => "36".to_string(),
        };
        if self.style.color {
            format!("\x1b[{}{ink}m{body}\x1b[0m", if cell.is_clue { "1;" } else { "" })
        } else {
            body
        }
    }

    /// How heavy the border between two cells is; either may be off the board.
    fn border(&self, a: Place, b: Place) -> usize {
        let (a, b) = (self.picture.cell(a), self.picture.cell(b));
        let area = |cell: Option<&Cell>| {
            cell.map_or((0, None), |cell| (cell.region, cell.cage.filter(|_| cell.region == 0)))
        };
        let is_outlined = |cell: Option<&Cell>| cell.is_some_and(|cell| cell.is_outlined);
        if area(a) != area(b) || is_outlined(a) != is_outlined(b) {
            2
        } else {
            usize::from(self.picture.has_lines && a.or(b).is_some())
        }
    }

    /// The character on the border before a cell, on its upper or its left side.
    fn crossing(&self, place: Place, is_above: bool) -> Option<char> {
        let before =
            if is_above { (place.0.wrapping_sub(1), place.1) } else { (place.0, place.1.wrapping_sub(1)) };
        let sign = self
            .picture
            .signs
            .iter()
            .find(|sign| (sign.0.min(sign.1), sign.0.max(sign.1)) == (before, place));
        let turned = sign.and_then(|sign| match (sign.2.chars().next()?, sign.0 == before) {
            ('<', true) | ('>', false) => Some(if is_above { '^' } else { '<' }),
            ('<' | '>', _) => Some(if is_above { 'v' } else { '>' }),
            (other, _) => Some(other).filter(|other| other.to_string().width() == 1),
        });
        let count = self
            .picture
            .cell(place)
            .map_or(0, |_| self.arms[place.0 * self.picture.width + place.1][if is_above { 0 } else { 3 }]);
        turned.or((count > 0)
            .then(|| self.link_char(if is_above { [count, 0, count, 0] } else { [0, count, 0, count] })))
    }

    fn border_line(&self, row: usize) -> String {
        let (mut line, above) = (String::new(), row.wrapping_sub(1));
        for column in 0..=self.picture.width {
            let left = column.wrapping_sub(1);
            let around = [(above, left), (above, column), (row, column), (row, left)];
            let arms = [0, 1, 2, 3].map(|at| self.border(around[at], around[(at + 1) % 4]));
            line.push(if arms == [0; 4] && self.picture.has_dots {
                if self.style.ascii { '.' } else { '·' }
            } else {
                corner(arms, self.style)
            });
            let stroke = corner([0, arms[1], 0, arms[1]], self.style);
            if column < self.picture.width {
                line += &centred(
                    &self.crossing((row, column), true).unwrap_or(stroke).to_string(),
                    self.width,
                    stroke,
                    stroke,
                );
            }
        }
        line
    }

    fn cell_line(&self, row: usize) -> String {
        let mut line = String::new();
        for column in 0..=self.picture.width {
            let weight = self.border((row, column.wrapping_sub(1)), (row, column));
            line.extend((!self.is_compact).then(|| {
                self.crossing((row, column), false).unwrap_or(corner([weight, 0, weight, 0], self.style))
            }));
            line.extend((column < self.picture.width).then(|| self.cell((row, column))));
        }
        line
    }

    fn margin_lines(&self, side: usize) -> impl Iterator<Item = String> + '_ {
        let clues = &self.picture.margins[side];
        let depth = clues.iter().map(Vec::len).max().unwrap_or(0);
        (0..depth).map(move |level| {
            let text = |list: &'a Vec<String>| {
                list.get(if side == 0 { (level + list.len()).wrapping_sub(depth) } else { level })
                    .map_or("", String::as_str)
            };
            let place = |list| {
                if self.is_compact {
                    centred(text(list), self.width - 1, ' ', ' ') + " "
                } else {
                    format!(" {}", centred(text(list), self.width, ' ', ' '))
                }
            };
            clues.iter().map(place).collect()
        })
    }

    fn lines(&self) -> Vec<String> {
        let beside = |side: usize, row: usize| {
            self.picture.margins[side].get(row).map_or(String::new(), |clues| clues.join(" "))
        };
        let indent = (0..self.picture.height)
            .map(|row| beside(2, row).width())
            .max()
            .filter(|&width| width > 0)
            .map_or(0, |width| width + 1);
        let indented = |line: String| " ".repeat(indent) + &line;
        let mut lines: Vec<String> = self.margin_lines(0).map(indented).collect();
        for row in 0..=self.picture.height {
            lines.extend((!self.is_compact).then(|| indented(self.border_line(row))));
            if row < self.picture.height {
                let left = beside(2, row) + if indent > 0 { " " } else { "" };
                lines.push(format!(
                    "{}{left}{} {}",
                    " ".repeat(indent - left.width()),
                    self.cell_line(row),
                    beside(3, row)
                ));
            }
        }
        lines.extend(self.margin_lines(1).map(indented));
        lines
    }
}

/// A graph has no place on a grid of characters, so its nodes are listed by colour.
fn graph_lines(picture: &Picture, style: Style) -> Vec<String> {
    let mut by_color = std::collections::BTreeMap::<_, Vec<&str>>::new();
    picture.nodes.iter().for_each(|(name, color)| by_color.entry(*color).or_default().push(name));
    let line = |(color, names): (Option<usize>, Vec<&str>)| match color {
        Some(color) if style.color => format!(
            "\x1b[30;48;5;{}m {} \x1b[0m {}",
            PALETTE[color % PALETTE.len()].1,
            color + 1,
            names.join(", ")
        ),
        Some(color) => format!("{}: {}", color + 1, names.join(", ")),
        None => names.join(", "),
    };
    by_color.into_iter().map(line).collect()
}

/// No lines if the picture is too large for a screen.
pub fn lines(picture: &Picture, style: Style) -> Vec<String> {
    let has_board = !picture.cells.is_empty() && picture.height.max(picture.width) <= MOST_SIDE;
    let board = if has_board { Canvas::new(picture, style).lines() } else { Vec::new() };
    board.into_iter().chain(graph_lines(picture, style)).map(|line| line.trim_end().into()).collect()
}

/// Pictures side by side under their captions, in as many rows as it takes.
pub fn strip(pictures: &[&(String, Picture)], style: Style) -> Vec<String> {
    let frame = |(caption, picture): &&(String, Picture)| {
        [vec![crate::diagnostic::harmless(caption).replace('\n', " ")], lines(picture, style)].concat()
    };
    let frames: Vec<Vec<String>> = pictures.iter().map(frame).filter(|frame| frame.len() > 1).collect();
    let width = frames.iter().flatten().map(|line| visible_width(line)).max().unwrap_or(0) + 3;
    let mut out = Vec::new();
    for row in frames.chunks((100 / width).max(1)) {
        for at in 0..=row.iter().map(Vec::len).max().unwrap_or(0) {
            let parts = row.iter().map(|frame| frame.get(at).map_or("", String::as_str));
            out.push(
                parts
                    .map(|part| format!("{part}{}", " ".repeat(width - visible_width(part))))
                    .collect::<String>()
                    .trim_end()
                    .into(),
            );
        }
    }
    out
}
