//! Mazes: drawings of `#` walls, micromouse drawings with walls between cells, and matrices of 0 and 1.

use super::floor::Floor;
use super::foreign::{
    Foreign, characters, is_comment, is_digits, is_prose, is_prose_among, usual_length, words,
};
use super::format::Format;
use super::puzzle::{Collection, Credits, PuzzleWriter};
use crate::diagnostic::{Faulty, plural};

pub const FORMAT: Format = Format {
    name: "maze",
    extensions: &[],
    shape: "draw `#` walls with blanks between them and `S` and `E` for the ends, or write rows of 0 and 1",
    recognizes,
    read,
};

const WALLS: [char; 2] = ['#', '█'];
const STARTS: &str = "SAs";
const EXITS: &str = "EBGe";

/// The lines of the maze itself, without the titles and comments around it.
fn body(file: &Foreign) -> Vec<&str> {
    let is_drawn = |line: &&str| !line.trim().is_empty() && !is_prose_among(line, "#█01o+-|");
    let lines: Vec<_> = file.text().lines().collect();
    let Some((first, last)) = lines.iter().position(is_drawn).zip(lines.iter().rposition(is_drawn)) else {
        return Vec::new();
    };
    // Blanks are open cells, so a line of them is a row if a gap in the outer wall leads to it.
    let is_open_row = |outer: Option<usize>, edge: usize| {
        let blanks = outer.and_then(|at| lines.get(at)).filter(|line| line.trim_matches(' ').is_empty());
        let wall = lines[edge].trim_matches(' ');
        let gap = wall.find(' ').filter(|_| wall.contains(WALLS)).zip(lines[edge].find(wall));
        blanks.zip(gap).is_some_and(|(blanks, (gap, indent))| indent + gap < blanks.len())
    };
    let has_ends = lines[first..=last].iter().any(|line| line.contains(|mark| STARTS.contains(mark)));
    let above = usize::from(has_ends && is_open_row(first.checked_sub(1), first));
    let below = usize::from(has_ends && is_open_row(Some(last + 1), last));
    lines[first - above..=last + below].iter().map(|line| line.trim_end()).collect()
}

fn is_fence(line: &str) -> bool {
    let line = line.trim();
    line.starts_with(['o', '+']) && line.contains('-') && line.chars().all(|c| "o+- ".contains(c))
}

fn bits(line: &str) -> impl Iterator<Item = &str> {
    words(line).flat_map(characters).filter(|mark| !"[]".contains(mark))
}

fn recognizes(file: &Foreign) -> bool {
    let first = || file.lines().skip_while(|line| is_prose(line)).take(20);
    let mostly = |fits: &dyn Fn(&str) -> bool| {
        first().count() >= 2 && first().filter(|line| fits(line)).count() * 2 > first().count()
    };
    let is_drawn = |line: &str| {
        line.chars()
            .all(|c| WALLS.contains(&c) || " .".contains(c) || STARTS.contains(c) || EXITS.contains(c))
    };
    let is_bits = |line: &str| bits(line).count() >= 3 && bits(line).all(|bit| matches!(bit, "0" | "1"));
    let width = first().next().and_then(two_numbers).and_then(|[_, width]| width.parse().ok());
    let is_row_of_that_size =
        |line: &str| is_bits(line) && words(line).count() == 1 && Some(bits(line).count()) == width;
    let has_boxes =
        || first().any(|line| line.contains(['$', '@', '*'])) || (super::xsb::FORMAT.recognizes)(file);
    let has_labels = file.lines().next().is_some_and(|line| line.starts_with(',') || line.starts_with(';'));
    first().next().is_some_and(is_fence) && first().nth(2).is_some_and(|line| line.starts_with(['o', '+']))
        || mostly(&is_drawn) && first().any(|line| line.contains(WALLS)) && !has_boxes()
        || mostly(&is_bits) && !has_labels
        || first().skip(1).take(3).any(is_row_of_that_size)
}

/// The ends that a drawing marks.
#[derive(Default)]
struct MarkedEnds {
    start: Option<usize>,
    exits: Vec<usize>,
}

impl MarkedEnds {
    /// Takes the mark of an open cell.
    fn take(&mut self, file: &Foreign, mark: &str, at: usize) -> Faulty<()> {
        match mark {
            " " | "." => {}
            _ if EXITS.contains(mark) => self.exits.push(at),
            _ if STARTS.contains(mark) && self.start.is_none() => self.start = Some(at),
            _ if STARTS.contains(mark) => {
                return Err(file.fault(mark, "this is a second start", "mark one start"));
            }
            "\t" => {
                return Err(file.fault(
                    mark,
                    "a tab stands for an unknown number of cells",
                    "draw with blanks",
                ));
            }
            _ => return Err(file.unexpected(mark, "a cell of a maze", FORMAT.shape)),
        }
        Ok(())
    }

    fn puzzle(&self, file: &Foreign, floor: &Floor) -> Faulty<PuzzleWriter> {
        let (ends, note) = match (self.start, &self.exits[..]) {
            (Some(start), &[exit]) => return Ok(floor.puzzle([start, exit])),
            (Some(start), exits @ [first, ..]) => (
                [start, floor.nearest(start, exits).unwrap_or(*first)],
                "The maze has several goals: the exit is the one nearest to the start.",
            ),
            (None, []) => unmarked_ends(file, floor)?,
            (start, _) => {
                let message = if start.is_some() {
                    "this maze has a start but no exit"
                } else {
                    "this maze has an exit but no start"
                };
                return Err(file.fault(
                    file.start(),
                    message,
                    "mark both ends, with S and E or with A and B",
                ));
            }
        };
        let mut puzzle = floor.puzzle(ends);
        puzzle.note(note);
        Ok(puzzle)
    }
}

fn unmarked_ends(file: &Foreign, floor: &Floor) -> Faulty<([usize; 2], &'static str)> {
    if let [start, exit] = floor.gaps()[..] {
        return Ok(([start, exit], "The maze marks no ends: these are the two gaps in its outer wall."));
    }
    let open = || floor.is_open.iter();
    let ends = open().position(|&is_open| is_open).zip(open().rposition(|&is_open| is_open));
    let ends = ends.ok_or_else(|| file.fault(file.start(), "this maze has no open cell", FORMAT.shape))?;
    Ok((ends.into(), "The maze marks no ends: these are its first and its last open cell."))
}

fn without_margin<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let indents = lines
        .iter()
        .filter(|line| !line.is_empty())
        .map(|line| line.len() - line.trim_start_matches(' ').len());
    let margin = indents.min().unwrap_or(0);
    lines.iter().map(|line| &line[margin.min(line.len())..]).collect()
}

/// A row that stops short is open to its end, since editors drop trailing blanks.
fn drawing(file: &Foreign, lines: &[&str]) -> Faulty<PuzzleWriter> {
    if let Some(pair) = lines.windows(2).skip(1).find(|pair| pair[0].is_empty() && !pair[1].is_empty()) {
        let help = "keep one maze in a file, and draw an open row with `.`";
        return Err(file.fault(pair[1], "the maze goes on after an empty line", help));
    }
    // If every second column is blank from top to bottom, the blanks stand between the cells.
    let is_spaced = lines.iter().all(|line| line.chars().skip(1).step_by(2).all(|mark| mark == ' '));
    let pitch = if is_spaced { 2 } else { 1 };
    let width = lines.iter().map(|line| line.chars().count().div_ceil(pitch)).max().unwrap_or(0);
    let mut floor = Floor::new(file, lines.len(), width)?;
    let mut marks = MarkedEnds::default();
    for (row, line) in lines.iter().enumerate() {
        for (mark, at) in characters(line).step_by(pitch).zip(row * width..) {
            if mark.starts_with(WALLS) { floor.is_open[at] = false } else { marks.take(file, mark, at)? }
        }
    }
    marks.puzzle(file, &floor)
}

/// Posts, walls and rooms each become a cell.
fn micromouse(file: &Foreign, lines: &[&str]) -> Faulty<PuzzleWriter> {
    let help = "draw `o` or `+` posts with `---` and `|` walls between them, in columns that line up";
    let pitch = lines[0].get(1..).and_then(|rest| rest.find(['o', '+'])).map_or(2, |gap| gap.max(1) + 1);
    let length = lines[0].len();
    let width = (length - 1) / pitch * 2 + 1;
    if lines.len().is_multiple_of(2) {
        return Err(file.fault(lines[lines.len() - 1], "this maze ends without a row of posts", help));
    }
    let mut floor = Floor::new(file, lines.len(), width)?;
    let mut marks = MarkedEnds::default();
    for (row, line) in lines.iter().enumerate() {
        let has_posts = row % 2 == 0;
        let drawn = line.chars().count();
        if drawn > length || has_posts && drawn != length || !(length - 1).is_multiple_of(pitch) {
            return Err(file.fault(line, "this row does not line up with the posts of the first", help));
        }
        for (column, mark) in characters(line).enumerate() {
            let is_between = column % pitch != 0;
            let at = row * width + column / pitch * 2 + usize::from(is_between);
            match (has_posts, is_between, mark) {
                (true, false, "o" | "+" | ".") | (true, true, "-") | (false, false, "|") => {
                    floor.is_open[at] = false
                }
                (true, true, " ") | (false, false, " ") => {}
                (false, true, _) if mark != "|" => marks.take(file, mark, at)?,
                _ => return Err(file.unexpected(mark, "a post, a wall or a gap in its place", help)),
            }
        }
    }
    let mut puzzle = marks.puzzle(file, &floor)?;
    puzzle.note("The walls between rooms are cells here, so a move from room to room is two steps.");
    Ok(puzzle)
}

fn two_numbers(line: &str) -> Option<[&str; 2]> {
    let pair: [&str; 2] = words(line).take(3).collect::<Vec<_>>().try_into().ok()?;
    pair.iter().all(|word| is_digits(word)).then_some(pair)
}

fn matrix_floor(file: &Foreign, rows: &[&str], width: usize) -> Faulty<Floor> {
    let mut floor = Floor::new(file, rows.len(), width)?;
    for (line, cells) in rows.iter().zip(floor.is_open.chunks_mut(width)) {
        if let Some(stray) = bits(line).find(|bit| !matches!(*bit, "0" | "1")) {
            return Err(file.unexpected(stray, "0 or 1", "write 0 for an open cell and 1 for a wall"));
        }
        if bits(line).count() != width {
            let message = format!("this row has {}, not {width}", plural(bits(line).count(), "cell"));
            return Err(file.fault(line, message, "give every row the same number of cells"));
        }
        for (is_open, bit) in cells.iter_mut().zip(bits(line)) {
            *is_open = bit == "0";
        }
    }
    Ok(floor)
}

/// The size may come first, and then the start and the exit may follow, counted from 0.
fn matrix(file: &Foreign, lines: &[&str]) -> Faulty<PuzzleWriter> {
    let lines: Vec<_> =
        lines.iter().copied().filter(|line| bits(line).next().is_some() && !is_comment(line)).collect();
    let is_size = |size: &[&str; 2]| size.iter().any(|word| !matches!(*word, "0" | "1"));
    let Some([height, width]) = lines.first().and_then(|line| two_numbers(line)).filter(is_size) else {
        let floor = matrix_floor(file, &lines, usual_length(lines.iter().map(|line| bits(line).count())))?;
        return MarkedEnds::default().puzzle(file, &floor);
    };
    let height = file.number(height, "the number of rows", 1..=1_000_000)?;
    let width = file.number(width, "the number of columns", 1..=1_000_000)?;
    let help = "write the size, the rows, and then the start and the exit, each as `ROW COLUMN` from 0";
    let cut = || format!("the file ends after {} of {height}", plural(lines.len() - 1, "row"));
    let (rows, rest) =
        lines[1..].split_at_checked(height).ok_or_else(|| file.fault(file.end(), cut(), help))?;
    let floor = matrix_floor(file, rows, width)?;
    let end = |line: &str| -> Faulty<usize> {
        let [row, column] =
            two_numbers(line).ok_or_else(|| file.unexpected(line, "a row and a column", help))?;
        Ok(file.number(row, "a row", 0..=height - 1)? * width
            + file.number(column, "a column", 0..=width - 1)?)
    };
    let ends = match rest {
        [] => return MarkedEnds::default().puzzle(file, &floor),
        [start, exit] => [end(start)?, end(exit)?],
        [only] | [_, _, only, ..] => {
            return Err(file.fault(only, "two lines must follow the rows, or none", help));
        }
    };
    let mut puzzle = floor.puzzle(ends);
    // The kind opens both ends, which would give this maze a path that it does not have.
    if let Some((_, name)) = ends.iter().zip(["start", "exit"]).find(|(at, _)| !floor.is_open[**at]) {
        puzzle.note(&format!(
            "The {name} is on a wall, so there is no path. Delete [rules] to open that cell."
        ));
        puzzle.table("rules");
        puzzle.value(&format!("\"the {name} is not on a wall\""), "\"false\"");
    }
    Ok(puzzle)
}

fn read(file: &Foreign, puzzles: &mut Collection) -> Faulty<()> {
    let lines = without_margin(&body(file));
    let Some(first) = lines.first() else { return Ok(()) };
    let puzzle = if is_fence(first) {
        micromouse(file, &lines)?
    } else if lines.iter().take(2).any(|line| bits(line).next().is_some_and(is_digits)) {
        matrix(file, &lines)?
    } else {
        drawing(file, &lines)?
    };
    let mut credits = Credits::among(file.lines().filter(|line| is_prose(line)));
    if is_prose(file.start()) && !is_comment(file.start()) && !file.start().contains(':') {
        credits.set("title", file.start());
    }
    puzzles.add(puzzle.credited(credits))
}
