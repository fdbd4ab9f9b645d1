//! Sokoban levels as drawings, with notes between them.

use super::foreign::{Foreign, characters, is_digits, is_prose_among};
use super::format::Format;
use super::puzzle::{Collection, Credits, Puzzle};
use crate::diagnostic::{Faulty, plural};

pub const FORMAT: Format = Format {
    name: "xsb",
    extensions: &["xsb", "sok"],
    shape: "draw `#` walls, `$` boxes, `.` goals and the `@` player; `*` and `+` stand on a goal",
    recognizes,
    read,
};

const MARKS: &str = "#@+$*. -_";

/// Damaged rows count too, so that they are reported rather than taken for notes.
fn is_row(line: &str) -> bool {
    let drawn = line.trim().trim_start_matches(['-', '_']);
    let is_numbering = drawn.strip_prefix('#').is_some_and(|rest| is_digits(rest.trim()));
    let has_walls = drawn.starts_with(['#', '*']) && drawn.contains('#')
        || drawn.ends_with('#') && drawn.matches(['#', '$', '@', '*']).count() > 1;
    has_walls && !drawn.starts_with(';') && !is_numbering && !is_prose_among(drawn, "#@+$*.")
}

fn recognizes(file: &Foreign) -> bool {
    let rows = || file.lines().take(300).filter(|line| is_row(line));
    rows().count() >= 3
        && rows().any(|row| row.contains(['$', '*']))
        && rows().any(|row| row.contains(['@', '+']))
}

fn without_mark(note: &str) -> &str {
    note.trim_start_matches([';', '#', ' ', '\t']).trim_end()
}

fn is_credit(note: &str) -> bool {
    Credits::default().take(note)
}

/// The paragraphs of the notes between two levels.
fn paragraphs<'a>(notes: &'a [&'a str]) -> impl DoubleEndedIterator<Item = &'a [&'a str]> {
    notes.split(|note| without_mark(note).is_empty()).filter(|paragraph| !paragraph.is_empty())
}

/// A level's name: a line or two of plain text, such as `; 44` and `'Easy'`.
fn label(paragraph: Option<&[&str]>) -> String {
    let plain = paragraph.unwrap_or_default().iter().filter(|note| !note.contains(':'));
    let parts: Vec<_> = plain.map(|note| without_mark(note).trim_matches(['\'', '"'])).take(3).collect();
    if parts.len() > 2 { String::new() } else { parts.join(": ") }
}

/// What the notes above the first level say about all levels.
fn shared_credits(header: &[&str]) -> Credits {
    let mut credits = Credits::among(header.iter().copied());
    let title = std::mem::take(&mut credits.title);
    if credits.source.is_empty() && paragraphs(header).count() > 1 {
        let opening = paragraphs(header).next().map(|first| first[0]).filter(|note| !is_credit(note));
        credits.set("source", opening.map_or(&*title, without_mark));
    }
    credits
}

/// A cell from which the player can walk off the drawing, as in a file that was cut short.
fn leak<'a>(rows: &[&'a str]) -> Option<&'a str> {
    let mut is_new: Vec<Vec<bool>> =
        rows.iter().map(|row| row.bytes().map(|mark| mark != b'#').collect()).collect();
    let players = rows.iter().enumerate().filter_map(|(row, line)| Some((row, line.find(['@', '+'])?)));
    let mut pending: Vec<_> = players.collect();
    while let Some((row, column)) = pending.pop() {
        let (above, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
        for (r, c) in [(above, column), (row + 1, column), (row, left), (row, column + 1)] {
            match is_new.get_mut(r).and_then(|cells| cells.get_mut(c)) {
                Some(is_new) => pending.extend(std::mem::take(is_new).then_some((r, c))),
                None => return Some(&rows[row][column..=column]),
            }
        }
    }
    None
}

fn level(file: &Foreign, rows: &[&str]) -> Faulty<Puzzle> {
    let cells = || rows.iter().flat_map(|row| characters(row));
    if let Some(stray) = cells().find(|cell| !MARKS.contains(cell)) {
        return Err(match stray {
            "\t" => {
                file.fault(stray, "a tab stands for an unknown number of cells", "draw the level with blanks")
            }
            _ => file.unexpected(stray, "a cell of a level", FORMAT.shape),
        });
    }
    let marked = |marks: &'static str| cells().filter(move |cell| marks.contains(cell));
    let (players, boxes, goals) = (marked("@+").count(), marked("$*").count(), marked(".*+").count());
    if players != 1 {
        let place = marked("@+").nth(1).unwrap_or(rows[0]);
        let message = format!("this level has {}", plural(players, "player"));
        return Err(file.fault(place, message, "draw one `@`, or one `+` on a goal"));
    }
    if let Some(cell) = leak(rows) {
        return Err(file.fault(
            cell,
            "the wall of this level has a hole beside this cell",
            "close it with `#`",
        ));
    }
    if boxes != goals {
        let noun = if boxes == 1 { "box" } else { "boxes" };
        let message = format!("this level has {boxes} {noun} and {}", plural(goals, "goal"));
        return Err(file.fault(rows[0], message, "draw as many `$` as `.`; `*` is both"));
    }
    let floor = [' ', '-', '_'];
    let margin = rows.iter().map(|row| row.len() - row.trim_start_matches(floor).len()).min().unwrap_or(0);
    let mut puzzle = Puzzle::of_kind("sokoban");
    puzzle.drawing("level", rows.iter().map(|row| row[margin..].replace(floor, " ")));
    Ok(puzzle)
}

fn read(file: &Foreign, puzzles: &mut Collection) -> Faulty<()> {
    let lines: Vec<&str> = file.text().lines().map(str::trim_end).collect();
    let runs: Vec<&[&str]> = lines.chunk_by(|above, below| is_row(above) == is_row(below)).collect();
    let notes = |at: usize| runs.get(at).copied().filter(|run| !is_row(run[0])).unwrap_or_default();
    let (header, footer) = (notes(0), notes(runs.len().wrapping_sub(1)));
    let shared = shared_credits(header);
    // Some collections write about a level above it, and others below. The end of the file shows which.
    let credits_follow = footer.iter().any(|note| is_credit(note));
    let labels_follow = footer.first().is_some_and(|note| !label(Some(&[note])).is_empty());
    for (at, rows) in runs.iter().enumerate().filter(|(_, run)| is_row(run[0])) {
        // A line of `#` alone is an ornament.
        if rows.len() == 1 && rows[0].trim().chars().all(|c| c == '#') {
            continue;
        }
        let (above, below) = (notes(at.wrapping_sub(1)), notes(at + 1));
        let own = Credits::among(if credits_follow { below } else { above }.iter().copied());
        let label =
            label(if labels_follow { paragraphs(below).next() } else { paragraphs(above).next_back() });
        let either = |own: String, other: &String| if own.is_empty() { other.clone() } else { own };
        puzzles.add(level(file, rows)?.credited(Credits {
            title: either(own.title, &label),
            author: either(own.author, &shared.author),
            source: either(own.source, &shared.source),
            license: either(own.license, &shared.license),
        }))?;
    }
    Ok(())
}
