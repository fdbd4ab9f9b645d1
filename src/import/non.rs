//! Nonograms in Steven Simpson's `.non` format, with the additions of Michael Terry's nonogram database.

use super::foreign::{Foreign, is_comment, is_digits, keyword, words};
use super::format::Format;
use super::puzzle::{Collection, PuzzleWriter, inline};
use crate::diagnostic::{Fault, Faulty, plural};
use html_escape::decode_html_entities;

pub const FORMAT: Format = Format {
    name: "non",
    extensions: &["non", "nonpack"],
    shape: "write `width` and `height`, then `rows` and `columns`, each followed by one clue on each line",
    recognizes,
    read,
};

const LONGEST_SIDE: usize = 10_000;
/// The line between the puzzles of a bundle.
const DIVIDER: &str = "====";

#[derive(Clone, Copy, PartialEq)]
enum Axis {
    Rows,
    Columns,
}

enum NonKey {
    /// `rows` or `columns`, perhaps with their number.
    Clues(Axis),
    /// `height` or `width`.
    Size(Axis),
    /// A picture, which may run over several lines.
    Goal,
    Credit,
}

impl NonKey {
    fn named(word: &str) -> Option<Self> {
        Some(match word {
            "rows" => NonKey::Clues(Axis::Rows),
            "columns" => NonKey::Clues(Axis::Columns),
            "height" => NonKey::Size(Axis::Rows),
            "width" => NonKey::Size(Axis::Columns),
            "goal" | "saved" => NonKey::Goal,
            "title" | "by" | "copyright" | "license" | "catalogue" | "color" => NonKey::Credit,
            _ => return None,
        })
    }
}

/// A line's key in lower case, and its value.
fn key_and_value(line: &str) -> (String, &str) {
    let (word, value) = keyword(line);
    (word.trim_end_matches(':').to_lowercase(), value)
}

/// The clues of the rows, or of the columns.
#[derive(Default)]
struct ClueList<'a> {
    heading: Option<&'a str>,
    declared: Option<usize>,
    lines: Vec<&'a str>,
    /// Whether nothing follows it, so that an editor may have dropped its last, blank lines.
    ends_file: bool,
    /// Whether its last clues were taken to be empty without a blank line to spare.
    is_padded: bool,
}

impl ClueList<'_> {
    fn written(&self) -> usize {
        self.lines.iter().filter(|line| !line.is_empty()).count()
    }

    fn lacks_clues(&self) -> bool {
        self.declared.is_some_and(|declared| self.lines.len() < declared)
    }

    fn declare(&mut self, file: &Foreign, count: &str, what: &str) -> Faulty<()> {
        let number = file.number(count, what, 1..=LONGEST_SIDE)?;
        match self.declared.replace(number) {
            Some(earlier) if earlier != number => Err(file.fault(
                count,
                format!("this size is given as {earlier} further up"),
                "give each size once",
            )),
            _ => Ok(()),
        }
    }

    fn miscount(&self, file: &Foreign, name: &str, wanted: usize) -> Box<Fault> {
        let message = format!("`{name}` has {}, not {wanted}", plural(self.written(), "clue"));
        file.fault(
            self.heading.unwrap_or(file.start()),
            message,
            "give every line a clue, with 0 for an empty one",
        )
    }

    /// Leaves one line for each clue. A blank line is an empty clue only when the count needs it.
    fn settle(&mut self, file: &Foreign, name: &str, last_line: &str) -> Faulty<()> {
        if self.heading.is_none() {
            return Err(file.fault(last_line, format!("the file ends without its `{name}`"), FORMAT.shape));
        }
        let used = self.lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1);
        let wanted = self.declared.unwrap_or(used).max(1);
        if self.written() == wanted {
            self.lines.retain(|line| !line.is_empty());
        } else if used <= wanted && (wanted <= self.lines.len() || self.ends_file && used > 0) {
            self.is_padded = used < wanted && wanted >= self.lines.len();
            self.lines.resize(wanted, "");
        } else {
            return Err(self.miscount(file, name, wanted));
        }
        Ok(())
    }

    /// The runs of each line, which has `length` cells. `ink` is the colour of all runs so far, once there is one.
    fn clues(&self, file: &Foreign, length: usize, ink: &mut Option<String>) -> Faulty<Vec<Vec<usize>>> {
        let mut clues = Vec::new();
        for line in &self.lines {
            let decoded = decode_html_entities(line);
            let mut runs = Vec::new();
            for word in words(&decoded) {
                let has_color = word.len() > 1 && word.ends_with(|c: char| c.is_ascii_lowercase());
                let (digits, color) = word.split_at(word.len() - usize::from(has_color));
                let run = file.number(digits, "the length of a run", 0..=length);
                // Places in a decoded copy are not places in the file.
                let run =
                    run.map_err(|fault| if decoded == *line { fault } else { fault.at(file.span(line)) })?;
                if run == 0 {
                    continue;
                }
                if ink.get_or_insert_with(|| color.into()) != color {
                    let help = "only black and white ones can be imported";
                    return Err(file.fault(line, "this nonogram has colours", help));
                }
                runs.push(run);
            }
            if runs.iter().sum::<usize>() + runs.len() > length + 1 {
                let message = format!("these runs do not fit in {}", plural(length, "cell"));
                return Err(file.fault(line, message, "check the clue, and the width and the height"));
            }
            clues.push(runs);
        }
        Ok(clues)
    }
}

fn recognizes(file: &Foreign) -> bool {
    let has = |wanted: &str, line_count: usize| {
        let mut keys = file.lines().take(line_count).map(key_and_value);
        keys.any(|(key, value)| key == wanted && (value.is_empty() || is_digits(value)))
    };
    let has_rows = has("rows", 500);
    let has_columns = has("columns", 500);
    has_rows && has_columns || has("width", 30) && (has_rows || has_columns)
}

/// A value without its quotes and its HTML entities.
fn plain(value: &str) -> String {
    let decoded = decode_html_entities(value).replace("\\\"", "\"");
    let is_quoted = value.starts_with('"') || value.starts_with("&quot;");
    let inner = decoded.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|_| is_quoted);
    inner.unwrap_or(&decoded).into()
}

/// What a line without a key belongs to.
#[derive(Clone, Copy)]
enum Within<'a> {
    Nothing,
    Clues(Axis),
    Goal,
    /// Clues after this line show that it is a misspelt heading.
    UnknownKey(&'a str),
}

fn nonogram(file: &Foreign, lines: &[&str]) -> Faulty<PuzzleWriter> {
    let mut puzzle = PuzzleWriter::of_kind("nonogram");
    let mut lists: [ClueList; 2] = Default::default();
    let mut within = Within::Nothing;
    for &line in lines {
        let (word, value) = key_and_value(line);
        let Some(key) = NonKey::named(&word) else {
            let is_clue =
                decode_html_entities(line).trim_start().chars().next().is_none_or(|c| c.is_ascii_digit());
            match within {
                // Other programs add keys of their own, but not in the middle of the clues.
                Within::Clues(axis)
                    if is_clue || lists[axis as usize].lacks_clues() || line.starts_with([',', '-', '"']) =>
                {
                    lists[axis as usize].lines.push(line);
                }
                _ if line.is_empty() => {}
                Within::Goal if is_clue => {}
                _ if !is_clue => {
                    puzzle.credits.set(&word, &plain(value));
                    within = Within::UnknownKey(line);
                }
                _ => {
                    let place = if let Within::UnknownKey(key) = within { key } else { line };
                    return Err(file.unexpected(place, "`rows` or `columns` before the clues", FORMAT.shape));
                }
            }
            continue;
        };
        within = Within::Nothing;
        match key {
            NonKey::Clues(axis) => {
                let list = &mut lists[axis as usize];
                if list.written() > 0 {
                    let help = format!("put a line `{DIVIDER}` between two nonograms");
                    return Err(file.fault(line, format!("`{word}` comes twice"), help));
                }
                if is_digits(value) {
                    list.declare(file, value, &format!("the number of {word}"))?;
                }
                list.heading = Some(line);
                list.lines.clear();
                within = Within::Clues(axis);
            }
            NonKey::Size(axis) => lists[axis as usize].declare(file, value, &format!("the {word}"))?,
            NonKey::Goal => within = Within::Goal,
            NonKey::Credit => _ = puzzle.credits.set(&word, &plain(value)),
        }
    }
    if let Within::Clues(axis) = within {
        lists[axis as usize].ends_file = true;
    }
    let last_line = lines.iter().rfind(|line| !line.is_empty()).unwrap_or(&"");
    let [mut rows, mut columns] = lists;
    rows.settle(file, "rows", last_line)?;
    columns.settle(file, "columns", last_line)?;
    let mut ink = None;
    let row_clues = rows.clues(file, columns.lines.len(), &mut ink)?;
    let column_clues = columns.clues(file, rows.lines.len(), &mut ink)?;
    // Both lists count the same black cells, unless the clues that were taken to be empty are lost.
    let black_cells = |clues: &[Vec<usize>]| clues.iter().flatten().sum::<usize>();
    for (list, name) in [(&rows, "rows"), (&columns, "columns")] {
        if list.is_padded && black_cells(&row_clues) != black_cells(&column_clues) {
            return Err(list.miscount(file, name, list.lines.len()));
        }
    }
    puzzle.tall_list("rows", row_clues.iter().map(inline));
    puzzle.tall_list("columns", column_clues.iter().map(inline));
    Ok(puzzle)
}

fn read(file: &Foreign, puzzles: &mut Collection) -> Faulty<()> {
    let lines: Vec<&str> = file.text().lines().map(str::trim).filter(|line| !is_comment(line)).collect();
    for lines in lines.split(|line| *line == DIVIDER) {
        if lines.iter().any(|line| !line.is_empty()) {
            puzzles.add(nonogram(file, lines)?)?;
        }
    }
    Ok(())
}
