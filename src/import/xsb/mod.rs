//! Sokoban levels in the XSB format, and in the SOK format that extends it.

mod board;
mod notes;

use super::foreign::Foreign;
use super::format::Format;
use super::puzzle::Collection;
use crate::diagnostic::Faulty;
use board::{BOXES, PLAYERS, is_row};

pub const FORMAT: Format = Format {
    name: "xsb",
    extensions: &["xsb", "sok"],
    shape: "draw `#` walls, `$` boxes, `.` goals and the `@` player; `*` and `+` stand on a goal",
    recognizes,
    read,
};

/// Enough for a long header and a tall level.
const LINES_TO_RECOGNIZE: usize = 2_000;

fn recognizes(file: &Foreign) -> bool {
    let rows: Vec<&str> = file.lines().take(LINES_TO_RECOGNIZE).filter(|line| is_row(line)).collect();
    rows.iter().map(|line| line.split('|').count()).sum::<usize>() >= 3
        && rows.iter().any(|row| row.contains(BOXES))
        && rows.iter().any(|row| row.contains(PLAYERS))
}

/// The lines that mean something to a program: all but `::` remarks and `Comment:` blocks, which may hold drawings.
fn meaningful_lines(file: &Foreign) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut comment_start = None;
    for line in file.text().lines().map(str::trim_end) {
        let key = line.trim_start().split_once(':').map(|(key, _)| key.to_ascii_lowercase());
        match key.as_deref() {
            Some("") if line.trim_start().starts_with("::") => continue,
            Some("comment") => comment_start = Some(lines.len()),
            Some("comment-end" | "comment_end") => {
                lines.truncate(comment_start.take().unwrap_or(lines.len()));
                continue;
            }
            _ => {}
        }
        lines.push(line);
    }
    lines
}

/// A line such as `-` or `****`, which is a row inside a level and an ornament elsewhere.
fn is_wall_free_row(line: &str) -> bool {
    !line.is_empty()
        && line.chars().all(|mark| " -_*B".contains(mark) || mark.is_ascii_digit())
        && !line.ends_with(|mark: char| mark.is_ascii_digit())
}

/// Which lines each level takes up.
fn levels(lines: &[&str]) -> Vec<std::ops::Range<usize>> {
    let has_player = |rows: &[&str]| rows.iter().any(|row| row.contains(PLAYERS));
    let mut levels: Vec<std::ops::Range<usize>> = Vec::new();
    let mut last_has_player = false;
    let mut start = 0;
    for run in lines.chunk_by(|above, below| is_row(above) == is_row(below)) {
        let rows = start..start + run.len();
        start = rows.end;
        if !is_row(run[0]) {
            continue;
        }
        // Dashes between two drawings that each have a player part two levels.
        let are_two_levels = last_has_player && has_player(run);
        match levels.last_mut() {
            Some(last)
                if !are_two_levels
                    && lines[last.end..rows.start].iter().all(|line| is_wall_free_row(line)) =>
            {
                last.end = rows.end;
                last_has_player |= has_player(run);
            }
            _ => {
                levels.push(rows);
                last_has_player = has_player(run);
            }
        }
    }
    let is_ornament = |rows: &[&str]| matches!(rows, [only] if only.trim().chars().all(|mark| mark == '#'));
    levels.retain(|rows| !is_ornament(&lines[rows.clone()]));
    levels
}

fn read(file: &Foreign, puzzles: &mut Collection) -> Faulty<()> {
    let lines = meaningful_lines(file);
    let levels = levels(&lines);
    let mut gaps = Vec::new();
    let mut gap_start = 0;
    for rows in &levels {
        gaps.push(&lines[gap_start..rows.start]);
        gap_start = rows.end;
    }
    gaps.push(&lines[gap_start..]);
    for (rows, credits) in levels.into_iter().zip(notes::credits_of_levels(&gaps)) {
        puzzles.add(board::level(file, &lines[rows])?.credited(credits))?;
    }
    Ok(())
}
