//! Rush Hour boards, one on each line, as in Michael Fogleman's database.

use super::foreign::{Foreign, characters, is_digits, is_prose, words};
use super::format::Format;
use super::puzzle::{Collection, Credits, PuzzleWriter};
use crate::diagnostic::{Faulty, plural};

pub const FORMAT: Format = Format {
    name: "rush-hour",
    extensions: &[],
    shape: "write 36 cells on a line: `A` for the red car, other capitals for cars, `o` empty and `x` a wall",
    recognizes,
    read,
};

const SIDE: usize = 6;

fn is_cell(cell: &str) -> bool {
    cell.starts_with(|c: char| c.is_ascii_uppercase() || "ox.".contains(c))
}

fn is_board(word: &str) -> bool {
    word.len() == SIDE * SIDE
        && word.contains("AA")
        && word.contains(['o', '.'])
        && characters(word).all(is_cell)
}

fn is_damaged_board(word: &str) -> bool {
    word.len() >= 10 && characters(word).filter(|cell| is_cell(cell)).count() * 4 > word.len() * 3
}

fn recognizes(file: &Foreign) -> bool {
    file.data_lines().take(3).any(|line| words(line).take(2).any(is_board))
}

/// Every car is one straight piece, and the red one lies across.
fn check_cars(file: &Foreign, board: &str) -> Faulty<()> {
    for car in 'A'..='Z' {
        let cells: Vec<usize> = board.match_indices(car).map(|(at, _)| at).collect();
        let steps_by = |step| cells.len() > 1 && cells.windows(2).all(|pair| pair[0] + step == pair[1]);
        let lies_across = steps_by(1) && cells.iter().all(|cell| cell / SIDE == cells[0] / SIDE);
        let place = cells.first().map_or(board, |&first| &board[first..=first]);
        if car == 'A' && !lies_across {
            return Err(file.fault(place, "this board has no red car", "write `AA` within one row"));
        }
        if !cells.is_empty() && !lies_across && !steps_by(SIDE) {
            let help = "give each car a letter of its own, on two or more cells in a line";
            return Err(file.fault(place, format!("car {car} is not one straight piece"), help));
        }
    }
    Ok(())
}

fn read(file: &Foreign, puzzles: &mut Collection) -> Faulty<()> {
    let mut credits = Credits::among(file.lines().take(30));
    for (line, number) in file.data_lines().zip(0..) {
        if number == 0 && is_prose(line) && !words(line).any(is_damaged_board) {
            if !credits.take(line) && !line.contains("board") {
                credits.set("title", line);
            }
            continue;
        }
        let board = words(line).find(|word| !is_digits(word)).unwrap_or(line);
        if let Some(stray) = characters(board).find(|cell| !is_cell(cell)) {
            return Err(file.unexpected(stray, "a cell", FORMAT.shape));
        }
        if board.len() != SIDE * SIDE {
            let message = format!("this board has {}, not 36", plural(board.len(), "cell"));
            return Err(file.fault(board, message, FORMAT.shape));
        }
        check_cars(file, board)?;
        let mut puzzle = PuzzleWriter::of_kind("rush-hour").credited(credits.clone());
        puzzle.grid("grid", SIDE, board.replace('o', ".").chars());
        // Only in the database's own three fields is the first surely the number of moves.
        if let [moves, _, cluster] = words(line).take(4).collect::<Vec<_>>()[..]
            && is_digits(moves)
            && is_digits(cluster)
        {
            puzzle.table("expect");
            puzzle.value("objective", file.number(moves, "the number of moves", 0..=1_000_000)?);
        }
        puzzles.add(puzzle)?;
    }
    Ok(())
}
