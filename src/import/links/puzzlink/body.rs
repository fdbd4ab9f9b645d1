//! What the codecs share: the text that is being read, and the values that count as alike.

use crate::value::Value;

/// What is wrong with the text of a link.
#[derive(Clone, Copy)]
pub enum Damage {
    CutOff,
    /// The character at this byte means nothing there.
    Stray(usize),
}

/// The parts of a link, as far as they have been read.
pub struct Body<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Body<'a> {
    /// Starts at the byte `at`, so that positions count from the start of `text`.
    pub fn new(text: &'a str, at: usize) -> Self {
        Body { text, at }
    }

    pub fn position(&self) -> usize {
        self.at
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn skip(&mut self, bytes: usize) {
        self.at += bytes;
    }

    /// Skips `mark` if it comes next.
    pub fn take(&mut self, mark: &str) -> bool {
        let is_next = self.rest().starts_with(mark);
        self.at += if is_next { mark.len() } else { 0 };
        is_next
    }

    /// For when what comes next cannot be read.
    pub fn damage(&self) -> Damage {
        if self.rest().is_empty() { Damage::CutOff } else { Damage::Stray(self.at) }
    }

    pub fn number(&mut self, digits: usize, base: u32) -> Result<usize, Damage> {
        let mut number = 0;
        for _ in 0..digits {
            let next = self.rest().chars().next().filter(|c| !c.is_ascii_uppercase());
            number = number * base + next.and_then(|c| c.to_digit(base)).ok_or(self.damage())?;
            self.at += 1;
        }
        Ok(number as usize)
    }

    /// Reads `count` numbers below `base`, of which each character holds as many as it can.
    pub fn packed(&mut self, count: usize, base: usize) -> Result<Vec<usize>, Damage> {
        let together = per_character(base);
        let mut numbers = Vec::with_capacity(count);
        while numbers.len() < count {
            let all = self.number(1, base.pow(together) as u32)?;
            numbers.extend((0..together).rev().map(|place| all / base.pow(place) % base));
        }
        numbers.truncate(count);
        Ok(numbers)
    }
}

/// The most values that one place of the codec `packed` can have.
pub const MOST_SYMBOLS: usize = 36;

fn per_character(base: usize) -> u32 {
    debug_assert!((2..=MOST_SYMBOLS).contains(&base));
    MOST_SYMBOLS.ilog(base)
}

/// The reverse of `Body::packed`.
pub fn pack(numbers: &[usize], base: usize, out: &mut String) {
    let together = per_character(base) as usize;
    for chunk in numbers.chunks(together) {
        out.push(digit_of((0..together).fold(0, |all, at| all * base + chunk.get(at).unwrap_or(&0))));
    }
}

/// A digit of base 36.
pub fn digit_of(number: usize) -> char {
    b"0123456789abcdefghijklmnopqrstuvwxyz"[number].into()
}

/// Whether a value is one of the usual ways to write an empty cell.
pub fn is_blank(value: &Value) -> bool {
    matches!(value, Value::None) || matches!(value.as_str(), Some("." | "-" | "_"))
}

/// Whether two symbols differ only in the sort of blank, or in letter case.
pub fn is_spelt_alike(one: &Value, other: &Value) -> bool {
    let is_same_word = one.as_str().zip(other.as_str()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
    one == other || is_same_word || is_blank(one) && is_blank(other)
}
