//! Sliding tiles as Richard Korf lists them: one board on each line, with the gap first in the goal.

use super::foreign::{Foreign, usual_length, words};
use super::format::Format;
use super::puzzle::{Collection, Credits, PuzzleWriter};
use crate::diagnostic::{Faulty, plural};

pub const FORMAT: Format = Format {
    name: "sliding",
    extensions: &[],
    shape: "write the 9, 16 or 25 tiles of a board on a line, with 0 for the gap; its number may come first",
    recognizes,
    read,
};

/// Reads each tile of a board once.
pub fn tiles(file: &Foreign, words: &[&str]) -> Faulty<Vec<usize>> {
    let mut is_used = vec![false; words.len()];
    let tile = |word: &&str| {
        let tile = file.number(word, "a tile", 0..=words.len() - 1)?;
        if std::mem::replace(&mut is_used[tile], true) {
            return Err(file.fault(word, format!("tile {tile} comes twice"), "write each tile once"));
        }
        Ok(tile)
    };
    words.iter().map(tile).collect()
}

/// The number of a line's board, if it has one, and its tiles.
fn board<'a>(file: &Foreign, line: &'a str) -> Faulty<(Option<&'a str>, Vec<usize>)> {
    let words: Vec<_> = words(line).take(100).collect();
    match words.len() {
        9 | 16 | 25 => Ok((None, tiles(file, &words)?)),
        10 | 17 | 26 => Ok((Some(words[0]), tiles(file, &words[1..])?)),
        count => Err(file.fault(line, format!("this line has {}", plural(count, "number")), FORMAT.shape)),
    }
}

fn recognizes(file: &Foreign) -> bool {
    let first: Vec<bool> = file.data_lines().take(3).map(|line| board(file, line).is_ok()).collect();
    first.iter().filter(|&&is_board| is_board).count() * 2 >= first.len().max(1)
}

/// Whether a board can reach the goal that has the gap first. On a board of even width, every other order of
/// the tiles reaches the goal that has the gap last.
fn reaches_gap_first(tiles: &[usize]) -> bool {
    let width = tiles.len().isqrt();
    let later_and_lower =
        |at: usize| tiles[at..].iter().filter(|&&tile| 0 < tile && tile < tiles[at]).count();
    let inversions: usize = (0..tiles.len()).map(later_and_lower).sum();
    let gap_row = tiles.iter().position(|&tile| tile == 0).unwrap_or(0) / width;
    // A move up or down takes a tile past `width - 1` others.
    (inversions + gap_row * (width - 1)).is_multiple_of(2)
}

/// So many boards in a row are not all unsolvable by chance.
const BOARDS_TO_TELL_THE_GOAL: usize = 3;

fn read(file: &Foreign, puzzles: &mut Collection) -> Faulty<()> {
    let credits = Credits::among(file.lines().take(30));
    let length = |line| words(line).count();
    let usual = usual_length(file.data_lines().map(length));
    let needs_gap_last = |tiles: &[usize]| tiles.len().is_multiple_of(2) && !reaches_gap_first(tiles);
    let has_gap_last = file.data_lines().nth(BOARDS_TO_TELL_THE_GOAL - 1).is_some()
        && file.data_lines().all(|line| board(file, line).is_ok_and(|(_, tiles)| needs_gap_last(&tiles)));
    for line in file.data_lines() {
        let (number, tiles) = board(file, line)?;
        if length(line) != usual {
            let message = format!("this line has {} numbers, but the others have {usual}", length(line));
            return Err(file.fault(line, message, FORMAT.shape));
        }
        let mut puzzle = PuzzleWriter::of_kind("sliding-tiles").credited(credits.clone());
        if let Some(number) = number {
            puzzle.credits.title = format!("{} {number}", file.stem());
        }
        let mut goal: Vec<usize> = (0..tiles.len()).collect();
        if has_gap_last {
            goal.rotate_left(1);
            puzzle.note(
                "The goal has the gap last, since no board of the file can reach the one with the gap first.",
            );
        } else if needs_gap_last(&tiles) {
            puzzle.note(
                "This board cannot reach the goal with the gap first. Delete `goal` to have the gap last.",
            );
        }
        puzzle.grid("grid", tiles.len().isqrt(), &tiles);
        puzzle.grid("goal", tiles.len().isqrt(), goal);
        puzzles.add(puzzle)?;
    }
    Ok(())
}
