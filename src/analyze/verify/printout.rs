//! Takes apart a text that is no TOML or JSON, such as what `solve` has printed.

use super::items::piece;
use crate::diagnostic::{SourceFile, Span};
use crate::file::document::Entry;
use crate::value::{Text, Value};
use std::rc::Rc;

/// How the lines begin and end in which `solve` gives its verdict.
const CLOSING_STARTS: [&str; 8] = [
    "Solved.",
    "Solved, ",
    "Not unique: ",
    "They differ only ",
    "The places where they differ ",
    "Each has ",
    "Reached the limit of ",
    "Stopped by ",
];
const CLOSING_ENDS: [&str; 2] = [" in all.", " in all, up to turns and mirrors."];

/// Some lines of an answer file.
#[derive(Clone)]
pub struct Printout {
    text: Rc<Text>,
    /// Whether `solve`'s verdict stood below it.
    pub has_verdict: bool,
    /// Whether that verdict speaks of more than one solution.
    pub has_several: bool,
}

/// The lines `name: value` and the numbered moves of a printout.
#[derive(Default)]
pub struct Labelled {
    pub entries: Vec<Entry<Value>>,
    /// Whether there are other lines, such as a picture.
    pub has_rest: bool,
}

impl Printout {
    pub fn new(file: &SourceFile) -> Self {
        let mut body = file.text.trim_end();
        let mut verdict = String::new();
        loop {
            let line = body.rsplit('\n').next().unwrap_or_default();
            let is_closing = CLOSING_STARTS.iter().any(|start| line.trim().starts_with(start))
                || CLOSING_ENDS.iter().any(|end| line.ends_with(end));
            if !is_closing {
                break;
            }
            verdict += line;
            body = body[..body.len() - line.len()].trim_end();
        }
        let has_several = verdict.contains(" solutions") || verdict.contains(" plans");
        let body = if verdict.contains("Not unique") { without_marks(body) } else { body.into() };
        let text = Text::written(body, vec![(0, file.base)]).into();
        Printout { text, has_verdict: !verdict.is_empty(), has_several }
    }

    pub fn string(&self) -> &str {
        &self.text.string
    }

    pub fn place(&self) -> Span {
        self.value().place()
    }

    /// All of it as one written value.
    pub fn value(&self) -> Value {
        let whole = self.string().trim();
        // Empty cells may stand before the first tab or after the last comma of a grid.
        let whole = match whole.contains('\n') {
            true => self.string().trim_matches(['\n', '\r', ' ']),
            false => whole.trim_end_matches([',', ';']).trim_end(),
        };
        self.piece(whole)
    }

    fn piece(&self, part: &str) -> Value {
        piece(&self.text, part, Span::NONE)
    }

    /// From the start of one line to the end of another.
    fn stretch(&self, first: &str, last: &str) -> &str {
        &self.string()[self.text.range_of(first).start..self.text.range_of(last).end]
    }

    /// The solutions, if it is taken for several: between empty lines, or else one a line.
    pub fn split(&self) -> Vec<Printout> {
        let lines: Vec<&str> = self.string().lines().collect();
        let is_heading = |line: &&str| line.starts_with("Solution ") && line.ends_with(':');
        let has_headings = lines.iter().any(is_heading);
        let is_break = |line: &&str| if has_headings { is_heading(line) } else { line.trim().is_empty() };
        let mut blocks: Vec<&[&str]> = lines.split(is_break).filter(|block| !block.is_empty()).collect();
        if let [only] = blocks[..] {
            blocks = only.chunks(1).collect();
        }
        let part = |block: &[&str]| {
            let range = self.text.range_of(self.stretch(block[0], block[block.len() - 1]));
            Printout { text: self.text.slice(range).into(), has_several: false, ..*self }
        };
        blocks.into_iter().map(part).collect()
    }

    pub fn labelled(&self, names: &[String], is_plan: bool) -> Labelled {
        let lines: Vec<&str> = self.string().lines().filter(|line| !line.trim().is_empty()).collect();
        let indent = |line: &str| line.len() - line.trim_start().len();
        let label = |line: &'_ str| {
            names.iter().find(|name| {
                line.trim_start().strip_prefix(name.as_str()).is_some_and(|rest| rest.starts_with(':'))
            })
        };
        let mut found = Labelled::default();
        let mut at = 0;
        while at < lines.len() {
            let line = lines[at];
            let numbered = lines[at..]
                .iter()
                .zip(1..)
                .take_while(|&(line, number)| numbered(line, number).is_some())
                .count();
            let (name, item, length) = if let Some(name) = label(line) {
                let inline = line.trim_start()[name.len() + 1..].trim();
                let is_inside = |next: &&&str| {
                    inline.is_empty() && (indent(next) > indent(line) || label(next).is_none())
                };
                match lines[at + 1..].iter().take_while(is_inside).count() {
                    0 => (name.as_str(), inline, 1),
                    count => (name.as_str(), self.stretch(lines[at + 1], lines[at + count]), 1 + count),
                }
            } else if is_plan && (numbered > 0 || line.trim() == NO_MOVES) {
                ("plan", self.stretch(line, lines[at + numbered.max(1) - 1]), numbered.max(1))
            } else {
                found.has_rest = true;
                at += 1;
                continue;
            };
            let item = self.piece(item);
            // The captions of a strip of pictures are numbered too, and the moves themselves come later.
            found.entries.retain(|earlier| name != "plan" || &*earlier.name != "plan");
            found.entries.push(Entry { name: name.into(), span: item.place(), item });
            at += length;
        }
        found
    }

    /// The table that the picture of a graph stands for, in which each line is like `colour 1: a, b`.
    pub fn colours(&self) -> Option<Value> {
        let mut pairs = Vec::new();
        for line in self.string().trim().lines() {
            let (colour, nodes) = line.trim().strip_prefix("colour ")?.split_once(": ")?;
            pairs.extend(nodes.split(", ").map(|node| (self.piece(node), self.piece(colour))));
        }
        Value::map(pairs)
            .as_array()
            .filter(|table| table.len > 0)
            .map(|table| Value::from(table).placed(self.place()))
    }
}

/// Blanks out what shows where two solutions differ. Everything else keeps its place.
fn without_marks(text: &str) -> String {
    let mut plain = String::new();
    for line in text.split_inclusive('\n') {
        let mut line = line.replace("<- differs", "          ");
        for (marked, unmarked) in [("[>", "[ "), (", >", ",  "), ("<,", " ,"), ("<]", " ]")] {
            line = line.replace(marked, unmarked);
        }
        // In a row of a grid, a marked cell is in brackets.
        plain += &if line.contains([',', ':']) { line } else { line.replace(['[', ']'], " ") };
    }
    plain
}

pub const NO_MOVES: &str = "(no moves are needed)";

/// What follows the number of a line such as `3. jump up`.
pub fn numbered(line: &str, number: usize) -> Option<&str> {
    let rest = line.trim().strip_prefix(&number.to_string())?.strip_prefix(['.', ')'])?;
    rest.starts_with(char::is_whitespace).then(|| rest.trim_start())
}
