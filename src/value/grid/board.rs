//! Reads a board that is written as it looks, with its rows indented to their places.

use super::{GridBuilder, characters, is_blank, lines_of, rows_of};
use crate::diagnostic::{Code, Fault, Faulty, Span};
use crate::value::number::gcd;
use crate::value::{Lattice, Ratio, RowColumn, Value, within_limit};

/// It takes the place of a cell, and is none.
const NO_CELL: &str = "_";

/// What is written for one cell.
struct BoardWord<'t> {
    text: &'t str,
    row: i64,
    /// In characters from the start of its line.
    start: i64,
    end: i64,
    place: Span,
}

/// `board(text)`: a map from cells to what is written for them.
pub fn read_board(value: &Value, lattice: Lattice) -> Faulty<Value> {
    let rows = rows_of(value)?;
    let lines = lines_of(&rows).ok_or_else(|| value.is_not("a text, or a list of texts"))?;
    // A line has lost its indentation, which here says where its cells are.
    let by_word = lattice == Lattice::Hexagons || lines.iter().any(|line| line.part.contains(is_blank));
    let mut words = Vec::new();
    for (line, row) in lines.iter().zip(1..) {
        let before = &line.text.string[..line.text.range_of(line.part).start];
        let indent = before.chars().rev().take_while(|&sign| sign != '\n').count() as i64;
        let first = words.len();
        for (sign, at) in characters(line.part).zip(indent..).filter(|(sign, _)| !sign.starts_with(is_blank))
        {
            match words[first..].last_mut() {
                Some(BoardWord { text, end, place, .. }) if by_word && *end == at => {
                    *text = &line.text.string[line.text.range_of(text).start..line.text.range_of(sign).end];
                    *end += 1;
                    *place = line.span(text);
                }
                _ => {
                    words.push(BoardWord { text: sign, row, start: at, end: at + 1, place: line.span(sign) })
                }
            }
        }
        within_limit(words.len() as u128)?;
    }
    if let Some(word) =
        words.iter().find(|word| word.end - word.start > 1 && Ratio::parse(word.text).is_none())
    {
        let fault = Fault::new(Code::RaggedGrid, word.place, "a cell of this board is one sign or a number");
        return Err(fault.help("put a blank between each two cells of a row"));
    }
    let by_starts = || lined_up(&words, lattice, |word| word.start);
    let mut cells =
        lined_up(&words, lattice, |word| word.end).or_else(|fault| by_starts().map_err(|_| fault))?;
    let mut items = GridBuilder::default();
    let mut is_cell = words.iter().map(|word| word.text != NO_CELL);
    lattice.slide_to_origin(&mut cells);
    cells.retain(|_| is_cell.next() == Some(true));
    for word in words.iter().filter(|word| word.text != NO_CELL) {
        items.push(word.text, word.place)?;
    }
    let keys = cells.into_iter().map(|(row, column)| Value::cell(row, column));
    Ok(Value::map(keys.zip(items.items)).placed(value.place()))
}

/// The cell of each word, if the words line up by `position`. The first word is the cell (1, 1).
fn lined_up(
    words: &[BoardWord],
    lattice: Lattice,
    position: fn(&BoardWord) -> i64,
) -> Faulty<Vec<RowColumn>> {
    let Some(first) = words.first() else { return Ok(Vec::new()) };
    let gaps = || {
        words
            .windows(2)
            .filter(|pair| pair[0].row == pair[1].row)
            .map(|pair| position(&pair[1]) - position(&pair[0]))
    };
    // Where no row has two cells, only the indentation shows how wide one is.
    let offsets =
        words.iter().fold(0, |common, word| gcd(common, (position(word) - position(first)).abs().into()));
    let halves = if lattice == Lattice::Hexagons { 2 } else { 1 };
    let pitch = gaps().min().unwrap_or(halves * offsets.max(1) as i64);
    let cell = |word: &BoardWord| {
        // In halves of a character, less the half cell that each row of hexagons is shifted by.
        let offset = 2 * (position(word) - position(first)) - (halves - 1) * (word.row - 1) * pitch;
        if offset % (2 * pitch) == 0 {
            return Ok((word.row, 1 + offset / (2 * pitch)));
        }
        let help = match lattice {
            Lattice::Hexagons => "space the cells evenly, and put each halfway between two of the row above",
            _ => "space the cells evenly, and put each below one of the row above",
        };
        Err(Fault::new(Code::RaggedGrid, word.place, "this cell does not line up with the others").help(help))
    };
    words.iter().map(cell).collect()
}
