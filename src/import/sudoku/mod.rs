//! Sudokus: one on each line, or as grids with or without lines around their boxes.

mod alphabet;
mod layout;
mod lists;

use super::foreign::{Foreign, is_digits};
use super::format::Format;
use super::puzzle::{Collection, Credits, PuzzleWriter};
use crate::diagnostic::{Faulty, plural};
use alphabet::{Alphabet, is_empty_cell};
use layout::{GridLayout, SudokuLine};

pub const FORMAT: Format = Format {
    name: "sudoku",
    extensions: &["sdk", "sdm"],
    shape: "write 81 cells on a line, or 9 lines of 9, with `.` or 0 for an empty cell",
    recognizes,
    read,
};

const SIZES: [usize; 10] = [4, 6, 8, 9, 10, 12, 15, 16, 20, 25];
const USUAL_SIZES: [usize; 4] = [9, 12, 16, 25];

/// The size of the sudoku that has this many cells, if one may be written on a single line.
fn size_of_whole(cell_count: usize) -> Option<usize> {
    USUAL_SIZES.into_iter().find(|size| size * size == cell_count)
}

fn is_cell(cell: &str) -> bool {
    is_digits(cell) || is_empty_cell(cell)
}

/// Whether the cells are those of a sudoku, with no more than a slip among them.
fn looks_like_sudoku(cells: &[&str], size: usize) -> bool {
    let alphabet = Alphabet::of(cells, size);
    let digits: Vec<Option<usize>> = cells.iter().map(|cell| alphabet.digit(cell)).collect();
    let has_repeat = |row: &&[Option<usize>]| {
        (0..row.len()).any(|at| row[at].is_some_and(|digit| digit > 0) && row[..at].contains(&row[at]))
    };
    digits.iter().filter(|digit| digit.is_none()).count() <= 1
        // Grids of 0 and 1 are mazes or maps.
        && digits.iter().flatten().any(|&digit| digit > 1)
        // Large grids of numbers or letters belong to many puzzles.
        && (size == 9 || digits.chunks(size).filter(has_repeat).count() <= 1)
}

fn recognizes(file: &Foreign) -> bool {
    let layout = GridLayout::of(file);
    let lines =
        || layout.lines(file).map(|(_, line)| line).filter(|line| !matches!(line, SudokuLine::Comment));
    let is_whole = |line: SudokuLine| match line {
        SudokuLine::Whole(cells) => size_of_whole(cells.len()).is_some_and(|size| {
            looks_like_sudoku(&cells, size) && (size > 9 || cells.iter().all(|cell| is_cell(cell)))
        }),
        _ => false,
    };
    if lines().take(3).any(is_whole) {
        return true;
    }
    let size = layout.size;
    let rows = lines().take(200).filter_map(SudokuLine::into_row).skip(layout.header_lines);
    let grid: Vec<_> = rows.take(size).collect();
    let cells = grid.concat();
    let titles = lines().take(size + 2).filter(|line| matches!(line, SudokuLine::Title)).count();
    // Grids of other sizes are more likely those of other puzzles.
    (USUAL_SIZES.contains(&size) || size > 9 && layout.header_lines > 0)
        && titles <= 2
        && grid.len() + 1 >= size
        && cells.iter().any(|cell| is_empty_cell(cell))
        && (looks_like_sudoku(&cells, size) || size > 9 && layout.header_lines > 0 && cells.contains(&"2"))
        && !(super::sliding::FORMAT.recognizes)(file)
}

/// SadMan's files mark their credits with a letter, as in `#A Ada`.
fn take_comment(credits: &mut Credits, line: &str) {
    let marks = [("#A", "author"), ("#D", "title"), ("#S", "source"), ("#U", "source")];
    let marked = marks.iter().find_map(|(mark, key)| Some((key, line.strip_prefix(mark)?)));
    if !credits.take(line)
        && let Some((key, value)) = marked.filter(|(_, value)| !value.starts_with(char::is_lowercase))
    {
        credits.set(key, value);
    }
}

fn take_title(credits: &mut Credits, line: &str) {
    let line = line.trim_end_matches([',', ';']);
    // The header of a table names its columns, not its puzzles.
    if !credits.take(line) && (line.contains(' ') || !line.contains([',', ';', '\t'])) {
        credits.set("title", line);
    }
}

fn sudoku(file: &Foreign, cells: &[&str], size: usize, credits: &Credits) -> Faulty<PuzzleWriter> {
    let alphabet = Alphabet::of(cells, size);
    let digit =
        |cell: &&str| alphabet.digit(cell).ok_or_else(|| file.unexpected(cell, "a cell", &alphabet.advice()));
    let digits = cells.iter().map(digit).collect::<Faulty<Vec<_>>>()?;
    let mut puzzle = PuzzleWriter::of_kind("sudoku").credited(credits.clone());
    if let Some(note) = alphabet.note() {
        puzzle.note(&note);
    }
    puzzle.clues("grid", size, &digits);
    Ok(puzzle)
}

fn read(file: &Foreign, puzzles: &mut Collection) -> Faulty<()> {
    let layout = GridLayout::of(file);
    let size = layout.size;
    let mut header_lines = layout.header_lines;
    let mut credits = Credits::default();
    let has_title_each =
        layout.lines(file).take(100).filter(|(_, line)| matches!(line, SudokuLine::Title)).count() > 1;
    // The cells of a grid whose last row is still to come.
    let mut grid = Vec::new();
    let mut last_row = file.start();
    let unfinished = |row: &str, cell_count: usize| {
        let message = format!("this grid ends after {} of {size}", plural(cell_count / size, "row"));
        file.fault(row, message, FORMAT.shape)
    };
    for (text, line) in layout.lines(file) {
        match line {
            SudokuLine::Rule => {}
            SudokuLine::Comment => take_comment(&mut credits, text),
            SudokuLine::Title | SudokuLine::Whole(_) if !grid.is_empty() => {
                return Err(unfinished(last_row, grid.len()));
            }
            SudokuLine::Title if puzzles.len() > 0 && !has_title_each => {
                return Err(file.unexpected(text, "a sudoku", "put `#` in front of a comment"));
            }
            SudokuLine::Title => take_title(&mut credits, text),
            SudokuLine::Whole(cells) => {
                let Some(size) = size_of_whole(cells.len()) else {
                    let wanted = USUAL_SIZES
                        .map(|size| size * size)
                        .into_iter()
                        .min_by_key(|count| cells.len().abs_diff(*count));
                    let found = plural(cells.len(), "cell");
                    let message = format!("this sudoku has {found}, not {}", wanted.unwrap_or_default());
                    return Err(file.fault(text, message, FORMAT.shape));
                };
                puzzles.add(sudoku(file, &cells, size, &credits)?)?;
            }
            SudokuLine::Misaligned => {
                let message = "the clues of this row do not line up with those of the others";
                return Err(file.fault(text, message, "write `.` for each empty cell"));
            }
            SudokuLine::Row(_) if header_lines > 0 => header_lines -= 1,
            SudokuLine::Row(cells) if cells.len() == size && SIZES.contains(&size) => {
                last_row = text;
                grid.extend(cells);
                if grid.len() == size * size {
                    puzzles.add(sudoku(file, &std::mem::take(&mut grid), size, &credits)?)?;
                }
            }
            SudokuLine::Row(cells) => {
                let wanted = if SIZES.contains(&size) { size.to_string() } else { "9 or 81".into() };
                let message = format!("this line has {}, not {wanted}", plural(cells.len(), "cell"));
                return Err(file.fault(text, message, FORMAT.shape));
            }
        }
    }
    if grid.is_empty() { Ok(()) } else { Err(unfinished(last_row, grid.len())) }
}
