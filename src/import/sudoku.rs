//! Sudokus: one on each line, or as grids with or without lines around their boxes.

use super::foreign::{
    Foreign, characters, is_comment, is_digits, is_prose, is_prose_among, usual_length, words,
};
use super::format::Format;
use super::puzzle::{Collection, Credits, Puzzle};
use crate::diagnostic::{Faulty, plural};

pub const FORMAT: Format = Format {
    name: "sudoku",
    extensions: &["sdk", "sdm"],
    shape: "write 81 cells on a line, or 9 lines of 9, with `.` or 0 for an empty cell",
    recognizes,
    read,
};

const SIZES: [usize; 10] = [4, 6, 8, 9, 10, 12, 15, 16, 20, 25];
/// No row is longer, whatever stands between its cells.
const MOST_CELLS: usize = 1_000;

enum Line<'a> {
    /// All cells of a puzzle.
    Whole(&'a str),
    Row(Vec<&'a str>),
    Title,
    Comment,
    Rule,
}

fn is_empty_cell(cell: &str) -> bool {
    matches!(cell, "" | "." | "0" | "-1" | "-" | "_" | "*" | "x" | "X" | "?" | "·")
}

fn is_cell(cell: &str) -> bool {
    is_digits(cell) || is_empty_cell(cell)
}

fn is_box_line(c: char) -> bool {
    matches!(c, '|' | '!' | '\u{2500}'..='\u{257f}')
}

fn cells_of(line: &str) -> Vec<&str> {
    if let Some(separator) = [',', ';'].into_iter().find(|&c| line.matches(c).count() >= 3) {
        return line.split(separator).map(|cell| cell.trim().trim_matches('"')).take(MOST_CELLS).collect();
    }
    if line.trim_end().split('\t').any(str::is_empty) && !line.contains('.') || line.ends_with("\t\t") {
        let cells: Vec<_> = line.split('\t').map(str::trim).take(MOST_CELLS).collect();
        if SIZES.contains(&cells.len()) {
            return cells;
        }
    }
    let groups = words(line).flat_map(|word| word.split(is_box_line)).filter(|group| !group.is_empty());
    if groups.clone().count() >= 4 && groups.clone().all(|group| group.len() <= 2) {
        groups.take(MOST_CELLS).collect()
    } else {
        groups.flat_map(characters).take(MOST_CELLS).collect()
    }
}

/// `dashes_are_cells` tells whether a row of dashes is an empty row or a line between boxes.
fn classify(raw: &str, dashes_are_cells: bool) -> Line<'_> {
    let line = raw.trim();
    if is_comment(line) || line.starts_with('[') && is_prose(line) || line.starts_with("; ") && is_prose(line)
    {
        return Line::Comment;
    }
    let is_drawn = line.chars().all(|c| "-=+*.:' ".contains(c) || is_box_line(c));
    if is_drawn && (line.contains(['+', '=', '─', '━', '═']) || line.contains("--")) {
        let is_row = dashes_are_cells && !line.contains('+') && line.matches('-').count() == 9;
        if !is_row {
            return Line::Rule;
        }
    }
    let is_long =
        |field: &&str| field.len() > 40 && characters(field).filter(|c| is_cell(c)).count() * 2 > field.len();
    match words(line).flat_map(|word| word.split([':', '#', '|'])).find(is_long) {
        Some(field) => Line::Whole(field),
        None if is_prose_among(line, "0123456789.|-") => Line::Title,
        None => Line::Row(cells_of(raw)),
    }
}

/// The lines of the puzzles. A saved game's `[State]` holds the player's digits too, so it is left out.
fn lines(file: &Foreign) -> impl Iterator<Item = (&str, Line<'_>)> + Clone {
    let uses_dashes =
        |line: &str| line.contains("--") && line.contains(|c: char| c.is_ascii_digit()) && !is_prose(line);
    let dashes_are_cells = file.data_lines().take(30).any(uses_dashes);
    let lines = file.text().lines().filter(|line| !line.trim().is_empty() || line.matches('\t').count() == 8);
    lines
        .take_while(|line| line.trim() != "[State]")
        .map(move |line| (line.trim(), classify(line, dashes_are_cells)))
}

fn rows(file: &Foreign) -> impl Iterator<Item = Vec<&str>> {
    lines(file).take(200).filter_map(|(_, line)| if let Line::Row(cells) = line { Some(cells) } else { None })
}

/// The size of the grids, and how many lines of one number each stand before them. The first is the box size.
fn layout(file: &Foreign) -> (usize, usize) {
    let header = file.data_lines().take(2).take_while(|line| is_digits(line) && line.len() <= 2).count();
    (usual_length(rows(file).skip(header).map(|cells| cells.len())), header)
}

fn recognizes(file: &Foreign) -> bool {
    let is_whole = |(_, line): (&str, Line)| match line {
        Line::Whole(cells) => {
            cells.len() == 81
                && characters(cells).all(is_cell)
                && cells.contains(|c| ('2'..='9').contains(&c))
        }
        Line::Row(cells) => {
            cells.len() == 81 && cells.iter().all(|cell| is_cell(cell)) && cells.contains(&"2")
        }
        _ => false,
    };
    if lines(file).filter(|(_, line)| !matches!(line, Line::Comment)).take(3).any(is_whole) {
        return true;
    }
    let (size, header) = layout(file);
    let grid: Vec<_> = rows(file).skip(header).take(size).collect();
    let cells = || grid.iter().flatten();
    let fits = |cell: &&str| is_empty_cell(cell) || cell.parse().is_ok_and(|digit: usize| digit <= size);
    let titles = lines(file).take(size + 2).filter(|(_, line)| matches!(line, Line::Title)).count();
    // Small grids of numbers belong to many puzzles, and grids of 0 and 1 are mazes or maps.
    (size == 9 || size > 9 && header > 0)
        && titles <= 2
        && grid.len() + 1 >= size
        && cells().filter(|cell| !fits(cell)).count() <= 1
        && cells().any(|cell| is_empty_cell(cell))
        && cells().any(|cell| cell.parse().is_ok_and(|digit: usize| digit > 1))
        && !(super::sliding::FORMAT.recognizes)(file)
}

fn digit(file: &Foreign, cell: &str, size: usize) -> Faulty<usize> {
    if is_empty_cell(cell) {
        return Ok(0);
    }
    cell.parse().ok().filter(|&digit| digit <= size).ok_or_else(|| {
        file.unexpected(cell, "a cell", &format!("write a number from 1 to {size}, or `.` for an empty cell"))
    })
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

fn read(file: &Foreign, puzzles: &mut Collection) -> Faulty<()> {
    let (size, mut header) = layout(file);
    let mut credits = Credits::default();
    let mut digits = Vec::new();
    let has_title_each = lines(file).take(100).filter(|(_, line)| matches!(line, Line::Title)).count() > 1;
    let mut last_row = file.start();
    let unfinished = |row: &str, cells: usize| {
        let message = format!("this grid ends after {} of {size}", plural(cells / size, "row"));
        file.fault(row, message, FORMAT.shape)
    };
    for (text, line) in lines(file) {
        let (side, cells) = match line {
            Line::Rule => continue,
            Line::Comment => {
                take_comment(&mut credits, text);
                continue;
            }
            Line::Title | Line::Whole(_) if !digits.is_empty() => {
                return Err(unfinished(last_row, digits.len()));
            }
            Line::Title if puzzles.len() > 0 && !has_title_each => {
                return Err(file.unexpected(text, "a sudoku", "put `#` in front of a comment"));
            }
            Line::Title => {
                // The header of a table names its columns, not its puzzles.
                if !credits.take(text) && (text.contains(' ') || !text.contains([',', ';', '\t'])) {
                    credits.set("title", text);
                }
                continue;
            }
            Line::Row(_) if header > 0 => {
                header -= 1;
                continue;
            }
            Line::Whole(cells) if cells.chars().count() == 81 => (9, characters(cells).collect()),
            Line::Whole(cells) => {
                let message = format!("this sudoku has {}, not 81", plural(cells.chars().count(), "cell"));
                return Err(file.fault(cells, message, FORMAT.shape));
            }
            Line::Row(cells) if cells.len() == 81 && digits.is_empty() => (9, cells),
            Line::Row(cells) if cells.len() == size && SIZES.contains(&size) => (size, cells),
            Line::Row(cells) => {
                let wanted = if SIZES.contains(&size) { size.to_string() } else { "9 or 81".into() };
                let message = format!("this line has {}, not {wanted}", plural(cells.len(), "cell"));
                return Err(file.fault(text, message, FORMAT.shape));
            }
        };
        last_row = text;
        for cell in cells {
            digits.push(digit(file, cell, side)?);
        }
        if digits.len() == side * side {
            let mut puzzle = Puzzle::of_kind("sudoku").credited(credits.clone());
            puzzle.clues("grid", side, &std::mem::take(&mut digits));
            puzzles.add(puzzle)?;
        }
    }
    if digits.is_empty() { Ok(()) } else { Err(unfinished(last_row, digits.len())) }
}
