//! Nonograms in Steven Simpson's `.non` format.

use super::foreign::{Foreign, is_comment, keyword, words};
use super::format::Format;
use super::puzzle::{Collection, Puzzle, inline};
use crate::diagnostic::{Faulty, plural};

pub const FORMAT: Format = Format {
    name: "non",
    extensions: &["non"],
    shape: "write `width` and `height`, then `rows` and `columns`, each followed by one clue on each line",
    recognizes,
    read,
};

const LONGEST_SIDE: usize = 10_000;
const KEYS: [&str; 11] = [
    "rows",
    "columns",
    "width",
    "height",
    "color",
    "goal",
    "title",
    "by",
    "copyright",
    "license",
    "catalogue",
];

/// The clues of the rows, or of the columns.
#[derive(Default)]
struct Section<'a> {
    heading: Option<&'a str>,
    declared: Option<usize>,
    lines: Vec<&'a str>,
}

impl Section<'_> {
    fn lacks_clues(&self) -> bool {
        self.declared.is_some_and(|declared| self.lines.len() < declared)
    }

    /// Leaves one line for each clue. A blank line is an empty clue only when the count needs it.
    fn settle(&mut self, file: &Foreign, name: &str) -> Faulty<()> {
        let missing = || file.fault(file.end(), format!("the file ends without its `{name}`"), FORMAT.shape);
        let heading = self.heading.ok_or_else(missing)?;
        let written = self.lines.iter().filter(|line| !line.is_empty()).count();
        let used = self.lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1);
        let wanted = self.declared.unwrap_or(used).max(1);
        if written == wanted {
            self.lines.retain(|line| !line.is_empty());
        } else if used == wanted || used < wanted && wanted < self.lines.len() {
            self.lines.truncate(wanted);
        } else {
            let message = format!("`{name}` has {}, not {wanted}", plural(written, "clue"));
            return Err(file.fault(heading, message, "give every line a clue, with 0 for an empty one"));
        }
        Ok(())
    }

    fn clues(&self, file: &Foreign, length: usize) -> Faulty<Vec<String>> {
        let clue = |line: &&str| {
            let runs = words(line).map(|run| file.number(run, "the length of a run", 0..=length));
            let mut runs = runs.collect::<Faulty<Vec<_>>>()?;
            runs.retain(|&run| run > 0);
            if runs.iter().sum::<usize>() + runs.len() > length + 1 {
                let message = format!("these runs do not fit in {}", plural(length, "cell"));
                return Err(file.fault(line, message, "check the clue, and the width and the height"));
            }
            Ok(inline(runs))
        };
        self.lines.iter().map(clue).collect()
    }
}

fn recognizes(file: &Foreign) -> bool {
    let has = |wanted: &[&str]| file.lines().take(500).any(|line| wanted.contains(&&*line.to_lowercase()));
    let has_size = file.lines().take(30).any(|line| keyword(line).0.eq_ignore_ascii_case("width"));
    has(&["rows"]) && has(&["columns"]) || has_size && has(&["rows", "columns"])
}

/// A value without its quotes and its HTML entities.
fn plain(value: &str) -> String {
    let inner = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(value);
    let entities = [
        ("\\\"", "\""),
        ("&copy;", "©"),
        ("&quot;", "\""),
        ("&#39;", "'"),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&amp;", "&"),
    ];
    entities.iter().fold(inner.into(), |text: String, (entity, meaning)| text.replace(entity, meaning))
}

fn read(file: &Foreign, puzzles: &mut Collection) -> Faulty<()> {
    let mut puzzle = Puzzle::of_kind("nonogram");
    let mut sections: [Section; 2] = Default::default();
    let (mut open, mut strange_key): (Option<usize>, _) = (None, None);
    for line in file.text().lines().map(str::trim).filter(|line| !is_comment(line)) {
        let (word, value) = keyword(line);
        let word = word.trim_end_matches(':').to_lowercase();
        // Other programs add keys of their own, but not in the middle of the clues.
        let is_key = KEYS.contains(&&*word)
            || line.starts_with(char::is_alphabetic) && open.is_none_or(|at| !sections[at].lacks_clues());
        if !is_key {
            match open {
                Some(section) => sections[section].lines.push(line),
                None if line.is_empty() => {}
                None => {
                    let place = strange_key.unwrap_or(line);
                    return Err(file.unexpected(place, "`rows` or `columns` before the clues", FORMAT.shape));
                }
            }
            continue;
        }
        strange_key = Some(line).filter(|_| !KEYS.contains(&&*word));
        open = ["rows", "columns"].iter().position(|name| *name == word);
        if let Some(section) = open {
            if sections[section].heading.replace(line).is_some() {
                return Err(file.fault(line, format!("`{word}` comes twice"), "keep one nonogram in a file"));
            }
        } else if let Some(section) = ["height", "width"].iter().position(|name| *name == word) {
            sections[section].declared =
                Some(file.number(value, &format!("the {word}"), 1..=LONGEST_SIDE)?);
        } else if word == "color" {
            return Err(file.fault(
                line,
                "this nonogram has colours",
                "only black and white ones can be imported",
            ));
        } else {
            puzzle.credits.set(&word, &plain(value));
        }
    }
    let [mut rows, mut columns] = sections;
    rows.settle(file, "rows")?;
    columns.settle(file, "columns")?;
    puzzle.tall_list("rows", rows.clues(file, columns.lines.len())?);
    puzzle.tall_list("columns", columns.clues(file, rows.lines.len())?);
    puzzles.add(puzzle)
}
