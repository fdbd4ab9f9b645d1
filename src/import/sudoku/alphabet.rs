//! The symbols in which a sudoku writes its digits.

pub fn is_empty_cell(cell: &str) -> bool {
    matches!(
        cell,
        "" | " "
            | "."
            | "0"
            | "-1"
            | "-"
            | "_"
            | "*"
            | "x"
            | "X"
            | "?"
            | "·"
            | "None"
            | "null"
            | "NaN"
            | "nan"
    )
}

/// Digits and then letters, in the order of their values.
const SYMBOLS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// A number, or a letter as the number that it is in base 36.
fn value(cell: &str) -> Option<usize> {
    cell.parse().ok().or_else(|| Some(cell.parse::<char>().ok()?.to_digit(36)? as usize))
}

fn is_letter(cell: &str) -> bool {
    cell.len() == 1 && cell.starts_with(|c: char| c.is_ascii_alphabetic())
}

/// A run of `size` symbols: 1 to 16, 0 to 15, 1 to G, 0 to F or A to P, for example.
pub struct Alphabet {
    size: usize,
    /// The value of the first symbol: 0, 1, or 10 for A.
    first: usize,
    has_letters: bool,
}

impl Alphabet {
    /// The alphabet that fits the cells of one grid, which are in the order of its rows.
    pub fn of(cells: &[&str], size: usize) -> Self {
        if size <= 9 {
            return Alphabet { size, first: 1, has_letters: false };
        }
        let clues = || cells.iter().filter(|cell| !is_empty_cell(cell));
        let letters = clues().filter(|cell| is_letter(cell)).count();
        let has_letters = letters > clues().filter(|cell| cell.len() > 1).count();
        // A digit comes at most once in a row, so a more frequent 0 marks the empty cells.
        let zeros = cells.iter().filter(|cell| **cell == "0").count();
        let has_top_digit = clues().any(|cell| value(cell) == Some(size));
        let has_other_blanks = cells.iter().any(|cell| *cell != "0" && is_empty_cell(cell));
        let first =
            if has_letters && letters == clues().count() && (zeros == 0 || zeros > size || has_top_digit) {
                10
            } else if (1..=size).contains(&zeros) && !has_top_digit && (has_other_blanks || zeros == size) {
                0
            } else {
                1
            };
        Alphabet { size, first, has_letters }
    }

    /// The digit from 1 that a cell stands for, or 0 for an empty cell.
    pub fn digit(&self, cell: &str) -> Option<usize> {
        let in_alphabet = value(cell)
            .filter(|_| self.has_letters || !is_letter(cell))
            .filter(|value| (self.first..self.first + self.size).contains(value));
        match in_alphabet {
            Some(value) => Some(value - self.first + 1),
            None => (is_empty_cell(cell) || cell == "00").then_some(0),
        }
    }

    fn range(&self) -> String {
        let last = self.first + self.size - 1;
        match self.has_letters {
            true => format!("{} to {}", &SYMBOLS[self.first..=self.first], &SYMBOLS[last..=last]),
            false => format!("{} to {last}", self.first),
        }
    }

    pub fn advice(&self) -> String {
        let noun = if self.has_letters { "symbol" } else { "number" };
        format!("write a {noun} from {}, or `.` for an empty cell", self.range())
    }

    /// Says how the digits were renamed, if they were.
    pub fn note(&self) -> Option<String> {
        (self.has_letters || self.first != 1)
            .then(|| format!("The file's symbols {} are the numbers 1 to {} here.", self.range(), self.size))
    }
}
