//! The drawing of one level.

use super::super::foreign::{Foreign, characters, is_digits, is_prose_among};
use super::super::puzzle::PuzzleWriter;
use super::FORMAT;
use crate::diagnostic::{Fault, Faulty, grouped, plural};

pub const PLAYERS: [char; 4] = ['@', '+', 'p', 'P'];
pub const BOXES: [char; 4] = ['$', '*', 'b', 'B'];
const GOALS: [char; 5] = ['.', '*', '+', 'P', 'B'];
const FLOOR: [char; 3] = [' ', '-', '_'];
const MARKS: &str = "#@+$*. -_pPbB";

/// A few run lengths could otherwise fill the memory.
const LONGEST_ROW: usize = 10_000;
const MOST_CELLS: usize = 4_000_000;

/// Each cell is the mark in the file that it comes from, so that a fault can point at it.
type Cells<'a> = Vec<&'a str>;

/// Damaged rows count too, so that they are reported rather than taken for notes.
pub fn is_row(line: &str) -> bool {
    let drawn = line.trim().trim_start_matches(['-', '_']);
    if !drawn.contains('#') || drawn.starts_with(';') {
        return false;
    }
    let is_numbering = drawn.strip_prefix('#').is_some_and(|rest| is_digits(rest.trim()));
    let has_walls = drawn.starts_with(['#', '*'])
        || drawn.ends_with('#') && drawn.matches(['#', '$', '@', '*']).count() > 1;
    is_well_formed(drawn) || has_walls && !is_numbering && !is_prose_among(drawn, "#@+$*.")
}

/// Whether a line has only the format's marks, and starts and ends with a wall or a box on a goal.
fn is_well_formed(line: &str) -> bool {
    let is_layout = |mark: char| FLOOR.contains(&mark) || "()|".contains(mark);
    let inner = line.trim_start_matches(|mark: char| is_layout(mark) || mark.is_ascii_digit());
    let inner = inner.trim_end_matches(|mark: char| is_layout(mark) || mark.is_ascii_digit());
    line.chars().all(|mark| MARKS.contains(mark) || is_layout(mark) || mark.is_ascii_digit())
        && !line.trim_end_matches(')').ends_with(|mark: char| mark.is_ascii_digit())
        && inner.starts_with(['#', '*', 'B'])
        && (inner.ends_with(['#', '*', 'B']) || line.ends_with(')'))
}

fn stray(file: &Foreign, mark: &str) -> Box<Fault> {
    match mark {
        "\t" => file.fault(mark, "a tab stands for an unknown number of cells", "draw the level with blanks"),
        _ => file.unexpected(mark, "a cell of a level", FORMAT.shape),
    }
}

/// Unfolds run lengths: `3#` is `###`, and `2(#-)` is `#-#-`.
fn unfolded<'a>(file: &Foreign, row: &'a str) -> Faulty<Cells<'a>> {
    struct Repeat<'a> {
        mark: &'a str,
        first_cell: usize,
        times: usize,
    }
    let help = "write a count before a cell or a group in brackets, as in `3#` or `2(#-)`";
    let mut cells = Cells::new();
    let mut open_groups = Vec::new();
    let mut rest = row;
    while !rest.is_empty() {
        let (count, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        let times = if count.is_empty() { 1 } else { file.number(count, "a run length", 1..=LONGEST_ROW)? };
        let Some(mark) = characters(after).next().filter(|mark| *mark != ")" || count.is_empty()) else {
            return Err(file.fault(count, "no cell follows this run length", help));
        };
        rest = &after[mark.len()..];
        let mut repeat = Repeat { mark, first_cell: cells.len(), times };
        match mark {
            "(" => {
                open_groups.push(repeat);
                continue;
            }
            ")" => repeat = open_groups.pop().ok_or_else(|| stray(file, mark))?,
            _ if MARKS.contains(mark) => cells.push(mark),
            _ => return Err(stray(file, mark)),
        }
        let group = repeat.first_cell..cells.len();
        if group.start + group.len() * repeat.times > LONGEST_ROW {
            let message = format!("this row has more than {} cells", grouped(LONGEST_ROW));
            return Err(file.fault(row, message, "check its run lengths"));
        }
        if !group.is_empty() {
            for _ in 1..repeat.times {
                cells.extend_from_within(group.clone());
            }
        }
    }
    match open_groups.pop() {
        Some(group) => Err(file.fault(group.mark, "this bracket is not closed", help)),
        None => Ok(cells),
    }
}

/// A `|` parts rows that share a line.
fn rows<'a>(file: &Foreign, lines: &[&'a str]) -> Faulty<Vec<Cells<'a>>> {
    let mut rows = Vec::new();
    let mut cell_count = 0;
    for row in lines.iter().flat_map(|line| line.split_terminator('|')) {
        let cells = unfolded(file, row)?;
        cell_count += cells.len() + 1;
        if cell_count > MOST_CELLS {
            let message = format!("this level has more than {} cells", grouped(MOST_CELLS));
            return Err(file.fault(row, message, "put an empty line between two levels"));
        }
        rows.push(cells);
    }
    Ok(rows)
}

/// A cell from which the player can walk off the drawing, as in a file that was cut short.
fn leak<'a>(rows: &[Cells<'a>]) -> Option<&'a str> {
    let mut is_new: Vec<Vec<bool>> =
        rows.iter().map(|row| row.iter().map(|mark| *mark != "#").collect()).collect();
    let player_column = |cells: &Cells| cells.iter().position(|mark| mark.starts_with(PLAYERS));
    let mut pending: Vec<_> =
        rows.iter().enumerate().filter_map(|(row, cells)| Some((row, player_column(cells)?))).collect();
    while let Some((row, column)) = pending.pop() {
        let above = row.wrapping_sub(1);
        let left = column.wrapping_sub(1);
        for (next_row, next_column) in [(above, column), (row + 1, column), (row, left), (row, column + 1)] {
            let Some(is_new) = is_new.get_mut(next_row).and_then(|cells| cells.get_mut(next_column)) else {
                return Some(rows[row][column]);
            };
            if std::mem::take(is_new) {
                pending.push((next_row, next_column));
            }
        }
    }
    None
}

/// The mark that the `sokoban` kind has for a cell.
fn usual_mark(mark: &str) -> &str {
    match mark {
        "p" => "@",
        "P" => "+",
        "b" => "$",
        "B" => "*",
        "-" | "_" => " ",
        _ => mark,
    }
}

pub fn level(file: &Foreign, lines: &[&str]) -> Faulty<PuzzleWriter> {
    let rows = rows(file, lines)?;
    let marked = |marks: &'static [char]| rows.iter().flatten().filter(move |cell| cell.starts_with(marks));
    let players = marked(&PLAYERS).count();
    if players != 1 {
        let place = marked(&PLAYERS).nth(1).unwrap_or(&lines[0]);
        let message = format!("this level has {}", plural(players, "player"));
        return Err(file.fault(place, message, "draw one `@`, or one `+` on a goal"));
    }
    if let Some(cell) = leak(&rows) {
        let message = "the wall of this level has a hole beside this cell";
        return Err(file.fault(cell, message, "close it with `#`"));
    }
    let boxes = marked(&BOXES).count();
    let goals = marked(&GOALS).count();
    if boxes != goals {
        let noun = if boxes == 1 { "box" } else { "boxes" };
        let message = format!("this level has {boxes} {noun} and {}", plural(goals, "goal"));
        return Err(file.fault(lines[0], message, "draw as many `$` as `.`; `*` is both"));
    }
    let indent = |row: &Cells| row.iter().position(|mark| !mark.starts_with(FLOOR));
    let margin = rows.iter().filter_map(indent).min().unwrap_or(0);
    let drawn = |row: &Cells| row.iter().skip(margin).map(|mark| usual_mark(mark)).collect::<String>();
    let mut puzzle = PuzzleWriter::of_kind("sokoban");
    puzzle.drawing("level", rows.iter().map(drawn));
    Ok(puzzle)
}
