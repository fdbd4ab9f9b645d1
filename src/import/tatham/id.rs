//! A game ID, and the encodings that several genres share.

use super::super::foreign::Foreign;
use crate::diagnostic::{Fault, Faulty, plural};

const LONGEST_SIDE: usize = 255;
pub const RECOPY: &str = "copy the whole ID from Game > Specific, and check its genre";

/// `7x5m2:DESCRIPTION` has the width 7, the height 5 and the options `m2`.
pub struct GameId<'a> {
    pub file: &'a Foreign,
    pub parameters: &'a str,
    pub description: &'a str,
    pub width: usize,
    pub height: usize,
    pub has_two_sizes: bool,
    pub options: &'a str,
}

/// What one letter of a description stands for: so many empty cells, and then perhaps a clue.
pub struct GapThenClue {
    pub gap: usize,
    pub clue: Option<char>,
}

/// The digits that a text starts with, and the rest.
pub fn leading_digits(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()))
}

/// `a` is 1, and `z` is 26.
pub fn letter_count(letter: char) -> usize {
    letter.to_ascii_lowercase() as usize - 'a' as usize + 1
}

impl<'a> GameId<'a> {
    pub fn new(file: &'a Foreign, parameters: &'a str, description: &'a str) -> Faulty<Self> {
        let side = |digits| file.number(digits, "the size of the grid", 1..=LONGEST_SIDE);
        let (first, rest) = leading_digits(parameters);
        let second = rest.strip_prefix('x').map(leading_digits).filter(|(digits, _)| !digits.is_empty());
        let width = side(first)?;
        let has_two_sizes = second.is_some();
        let (height, options) = second.unwrap_or((first, rest));
        Ok(GameId { file, parameters, description, width, height: side(height)?, has_two_sizes, options })
    }

    pub fn area(&self) -> usize {
        self.width * self.height
    }

    pub fn fault(&self, message: impl Into<String>, help: &str) -> Box<Fault> {
        self.file.fault(self.description, message, help)
    }

    pub fn unsupported(&self, variant: &str) -> Box<Fault> {
        self.file.fault(
            self.parameters,
            format!("{variant} cannot be imported"),
            "choose the standard form of the game",
        )
    }

    /// The number after a letter of the options.
    pub fn option(&self, letter: char) -> Option<&str> {
        let (_, rest) = self.options.split_once(letter)?;
        let (digits, _) = leading_digits(rest);
        Some(digits)
    }

    pub fn check_count(&self, part: &str, found: usize, wanted: usize, noun: &str) -> Faulty<()> {
        if found == wanted {
            return Ok(());
        }
        let amount = if found < wanted { "fewer" } else { "more" };
        Err(self.file.fault(
            part,
            format!("this ID has {amount} than the {} that its size needs", plural(wanted, noun)),
            RECOPY,
        ))
    }

    /// Exactly `count` parts of a text.
    pub fn split(&self, text: &'a str, mark: char, count: usize, noun: &str) -> Faulty<Vec<&'a str>> {
        let parts: Vec<_> = text.split(mark).take(count + 1).collect();
        self.check_count(text, parts.len(), count, noun).map(|()| parts)
    }

    pub fn stray(&self, rest: &str) -> Box<Fault> {
        self.file.unexpected(
            &rest[..rest.chars().next().map_or(0, char::len_utf8)],
            "a mark of this genre",
            RECOPY,
        )
    }

    /// Numbers up to `largest`, with `_` between two and letters for runs of empty cells, which become 0.
    pub fn numbers(&self, text: &str, area: usize, largest: usize) -> Faulty<Vec<usize>> {
        let mut cells = Vec::new();
        let mut rest = text;
        while let Some(mark) = rest.chars().next().filter(|_| cells.len() <= area) {
            let (digits, after) = leading_digits(rest);
            match mark {
                '0'..='9' => cells.push(self.file.number(digits, "a clue", 1..=largest)?),
                'a'..='z' => cells.resize(cells.len() + letter_count(mark), 0),
                '_' => {}
                _ => return Err(self.stray(rest)),
            }
            rest = if digits.is_empty() { &rest[1..] } else { after };
        }
        self.check_count(text, cells.len(), area, "cell").map(|()| cells)
    }

    /// One of `marks` for each clue, and letters for runs of empty cells, which become `.`.
    pub fn marks(&self, marks: &str) -> Faulty<Vec<char>> {
        let mut cells = Vec::new();
        for (at, mark) in self.description.char_indices() {
            match mark {
                _ if cells.len() > self.area() => break,
                'a'..='z' => cells.resize(cells.len() + letter_count(mark), '.'),
                _ if marks.contains(mark) => cells.push(mark),
                _ => return Err(self.stray(&self.description[at..])),
            }
        }
        self.check_count(self.description, cells.len(), self.area(), "cell").map(|()| cells)
    }

    /// Each mark gives a run of empty cells and perhaps the clue after it. The last clue lies past the end.
    pub fn gaps(&self, text: &str, meaning: fn(char) -> Option<GapThenClue>) -> Faulty<Vec<char>> {
        let mut cells = Vec::new();
        for (at, mark) in text.char_indices().take(self.area() + 2) {
            let GapThenClue { gap, clue } = meaning(mark).ok_or_else(|| self.stray(&text[at..]))?;
            cells.resize(cells.len() + gap, '.');
            cells.extend(clue);
        }
        cells.pop();
        self.check_count(text, cells.len(), self.area(), "cell").map(|()| cells)
    }

    /// For each place between two cells, first along the rows and then down the columns, whether a wall is there.
    fn walls(&self, text: &str, side: usize) -> Faulty<Vec<bool>> {
        let places = 2 * side * (side - 1);
        let mut walls = Vec::new();
        let mut rest = text;
        while let Some(mark) = rest.chars().next().filter(|_| walls.len() <= places + 1) {
            let gap = match mark {
                '_' => 0,
                'a'..='z' => letter_count(mark).min(25),
                _ => return Err(self.stray(rest)),
            };
            let (digits, after) = leading_digits(&rest[1..]);
            let repeats =
                if digits.is_empty() { 1 } else { self.file.number(digits, "a count", 1..=places + 1)? };
            for _ in 0..repeats {
                walls.resize(walls.len() + gap, false);
                walls.extend((mark != 'z').then_some(true));
            }
            rest = after;
        }
        walls.pop();
        self.check_count(text, walls.len(), places, "inner edge").map(|()| walls)
    }

    /// The cells of each walled region of a square, in the order of their first cells.
    pub fn regions(&self, text: &str, side: usize) -> Faulty<Vec<Vec<usize>>> {
        let walls = self.walls(text, side)?;
        let mut neighbours = vec![Vec::new(); side * side];
        for place in (0..walls.len()).filter(|&place| !walls[place]) {
            let line = place / (side - 1);
            let along = place % (side - 1);
            let (cell, step) =
                if line < side { (line * side + along, 1) } else { (along * side + line - side, side) };
            neighbours[cell].push(cell + step);
            neighbours[cell + step].push(cell);
        }
        let mut is_new = vec![true; side * side];
        let region = |first: usize| {
            let mut cells = Vec::new();
            let mut pending = vec![first];
            while let Some(cell) = pending.pop() {
                if std::mem::take(&mut is_new[cell]) {
                    cells.push(cell);
                    pending.extend(&neighbours[cell]);
                }
            }
            cells.sort_unstable();
            cells
        };
        Ok((0..side * side).map(region).filter(|cells| !cells.is_empty()).collect())
    }
}
