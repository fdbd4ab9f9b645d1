//! Writes puzzle files. All text from outside is escaped here.

use crate::diagnostic::{Code, Fault, Faulty, grouped, harmless, shortened, steers_display};
use serde_json::Value as Json;
use std::borrow::Cow;
use std::fmt::Display;

const MOST_PUZZLES: usize = 1_000_000;
const MOST_BYTES: usize = 512 << 20;
pub const LONGEST_CREDIT: usize = 500;
const LINE_WIDTH: usize = 100;

/// What a file says about a puzzle. Empty texts are left out.
#[derive(Clone, Default)]
pub struct Credits {
    pub title: String,
    pub author: String,
    pub source: String,
    pub license: String,
}

impl Credits {
    /// Takes a line such as `Author: Ada`, and tells whether it was one.
    pub fn take(&mut self, line: &str) -> bool {
        let line = line.trim_start_matches(['#', ';', '%', '/', ' ', '\t']);
        let address = line.strip_prefix("From ").filter(|rest| rest.starts_with("http"));
        let pair = address.map(|address| ("source", address)).or_else(|| line.split_once(':'));
        pair.is_some_and(|(key, value)| self.set(key, value))
    }

    /// Tells whether `key` names a credit.
    pub fn set(&mut self, key: &str, value: &str) -> bool {
        let value = shortened(value.trim(), LONGEST_CREDIT);
        match &*key.trim().to_lowercase() {
            "title" => self.title = value,
            "author" | "authors" | "by" => self.author = value,
            "source" | "url" | "catalogue" | "collection" => self.source = value,
            "license" | "licence" | "copyright" if self.license.is_empty() => self.license = value,
            "license" | "licence" | "copyright" => {
                self.license = shortened(&format!("{}; {value}", self.license), LONGEST_CREDIT);
            }
            _ => return false,
        }
        true
    }

    /// The credits in the lines that open a file.
    pub fn among<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let mut credits = Credits::default();
        for line in lines {
            credits.take(line);
        }
        credits
    }

    /// Takes over every credit that `other` has.
    pub fn take_all(&mut self, other: Credits) {
        for (own, other) in [
            (&mut self.title, other.title),
            (&mut self.author, other.author),
            (&mut self.source, other.source),
            (&mut self.license, other.license),
        ] {
            if !other.is_empty() {
                *own = other;
            }
        }
    }

    /// Each credit with its key in a puzzle file.
    pub fn entries(&self) -> [(&'static str, &str); 4] {
        [
            ("title", &self.title),
            ("author", &self.author),
            ("source", &self.source),
            ("license", &self.license),
        ]
    }
}

/// A puzzle file that is being put together.
#[derive(Default)]
pub struct PuzzleWriter {
    kind: Cow<'static, str>,
    pub credits: Credits,
    /// The rules, in the setter's words.
    pub about: String,
    notes: String,
    /// The keys of `[given]`, and then any later tables.
    body: String,
}

impl PuzzleWriter {
    pub fn of_kind(kind: impl Into<Cow<'static, str>>) -> Self {
        PuzzleWriter { kind: kind.into(), ..PuzzleWriter::default() }
    }

    pub fn credited(self, credits: Credits) -> Self {
        PuzzleWriter { credits, ..self }
    }

    /// Adds a comment at the top.
    pub fn note(&mut self, note: &str) {
        self.notes += &format!("# {}\n", harmless(note).replace('\n', " "));
    }

    /// `value` is TOML already.
    pub fn value(&mut self, key: &str, value: impl Display) {
        self.body += &format!("{key} = {value}\n");
    }

    /// Any data. A long list is spread over several lines.
    pub fn data(&mut self, key: &str, value: &Json) {
        match value.as_array() {
            Some(items) if items.len() > 1 && items.iter().all(Json::is_object) => {
                self.tall_list(key, items.iter().map(written))
            }
            Some(items) => self.list(key, items.iter().map(written)),
            None => self.value(key, written(value)),
        }
    }

    /// A list with as many items on each line as fit.
    pub fn list(&mut self, key: &str, items: impl IntoIterator<Item = impl Display>) {
        let mut lines: Vec<String> = Vec::new();
        for item in items.into_iter().map(|item| item.to_string()) {
            match lines.last_mut().filter(|line| line.len() + item.len() < LINE_WIDTH) {
                Some(line) => *line += &format!(", {item}"),
                None => lines.push(item),
            }
        }
        if lines.len() > 1 { self.tall_list(key, lines) } else { self.value(key, inline(lines)) }
    }

    /// A list with one item on each line.
    pub fn tall_list(&mut self, key: &str, items: impl IntoIterator<Item = impl Display>) {
        let lines: String = items.into_iter().map(|item| format!("  {item},\n")).collect();
        self.value(key, format_args!("[\n{lines}]"));
    }

    /// A text block. The rows hold only marks that the reader has checked.
    pub fn drawing(&mut self, key: &str, rows: impl IntoIterator<Item = impl Display>) {
        let lines: String = rows.into_iter().map(|row| format!("{row}\n")).collect();
        self.value(key, format_args!("'''\n{lines}'''"));
    }

    /// A text block with its cells in columns.
    pub fn grid(&mut self, key: &str, width: usize, cells: impl IntoIterator<Item = impl Display>) {
        let cells: Vec<String> = cells.into_iter().map(|cell| cell.to_string()).collect();
        let widest = cells.iter().map(String::len).max().unwrap_or(1);
        let row =
            |row: &[String]| row.iter().map(|cell| format!("{cell:>widest$}")).collect::<Vec<_>>().join(" ");
        self.drawing(key, cells.chunks(width).map(row));
    }

    /// A grid in which 0 is an empty cell.
    pub fn clues(&mut self, key: &str, width: usize, cells: &[usize]) {
        self.grid(
            key,
            width,
            cells.iter().map(|&cell| if cell == 0 { ".".into() } else { cell.to_string() }),
        );
    }

    /// Ends `[given]`; later keys go to this table.
    pub fn table(&mut self, name: &str) {
        self.body += &format!("\n[{name}]\n");
    }

    pub fn text(&self) -> String {
        let mut text = format!("{}kind = {}\n", self.notes, quoted(&self.kind));
        for (key, value) in self.credits.entries() {
            if !value.is_empty() {
                text += &format!("{key} = {}\n", quoted(&shortened(value, LONGEST_CREDIT)));
            }
        }
        if !self.about.is_empty() {
            text += &format!("about = {}\n", paragraphs(&self.about));
        }
        text + "\n[given]\n" + &self.body
    }
}

/// The puzzles of one file, within limits that keep a small file from filling the memory.
#[derive(Default)]
pub struct Collection {
    texts: Vec<String>,
    bytes: usize,
}

impl Collection {
    pub fn add(&mut self, puzzle: PuzzleWriter) -> Faulty<()> {
        let text = puzzle.text();
        self.bytes += text.len();
        self.texts.push(text);
        if self.texts.len() <= MOST_PUZZLES && self.bytes <= MOST_BYTES {
            return Ok(());
        }
        let puzzles = grouped(MOST_PUZZLES);
        let megabytes = MOST_BYTES >> 20;
        let message =
            format!("this file is past the limit of {puzzles} puzzles or {megabytes} MB for an import");
        Err(Fault::unplaced(Code::SizeLimit, message).help("split it into several files"))
    }

    pub fn len(&self) -> usize {
        self.texts.len()
    }

    pub fn into_texts(self) -> Vec<String> {
        self.texts
    }
}

/// A TOML string on one line, with every character escaped that could steer a terminal or an editor.
pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted += "\\n",
            '\r' => quoted += "\\r",
            '\t' => quoted += "\\t",
            _ if steers_display(c) || matches!(c, '\u{2028}' | '\u{2029}') => {
                quoted += &format!("\\u{:04x}", u32::from(c));
            }
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// A TOML string that keeps its line breaks as they are.
fn paragraphs(text: &str) -> String {
    let escaped = |line: &str| quoted(line)[1..].strip_suffix('"').unwrap_or_default().to_string();
    match text.contains('\n') {
        true => format!("\"\"\"\n{}\"\"\"", Vec::from_iter(text.split('\n').map(escaped)).join("\n")),
        false => quoted(text),
    }
}

/// Data as TOML on one line. TOML has nothing for a missing value, so that is an empty cell.
fn written(value: &Json) -> String {
    match value {
        Json::Null => quoted("."),
        Json::Bool(_) | Json::Number(_) => value.to_string(),
        Json::String(text) => quoted(text),
        Json::Array(items) => inline(items.iter().map(written)),
        Json::Object(fields) => {
            let is_bare =
                |key: &str| !key.is_empty() && key.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
            let key = |key: &str| if is_bare(key) { key.into() } else { quoted(key) };
            let fields = fields.iter().map(|(name, value)| format!("{} = {}", key(name), written(value)));
            format!("{{ {} }}", Vec::from_iter(fields).join(", "))
        }
    }
}

/// A TOML list on one line.
pub fn inline(items: impl IntoIterator<Item = impl Display>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}

/// The `[row, column]` of a cell that is counted row by row from 0.
pub fn cell(index: usize, width: usize) -> String {
    inline([index / width + 1, index % width + 1])
}
