//! Reads a proposed answer from TOML, JSON or plain text, every value with its place.

use super::printout::Printout;
use crate::diagnostic::{Code, Fault, Faults, Faulty, SourceFile, Span, listing};
use crate::file::document::Entry;
use crate::file::{Loaded, tree};
use crate::limits::Budget;
use crate::solve::Shown;
use crate::value::{Array, Ratio, Text, Value};
use serde_json::Value as Json;
use std::rc::Rc;

/// The key under which a table lists several solutions.
pub const LIST_NAME: &str = "solutions";

/// The texts that `solve` may print for a solution.
pub type PrintsAs = fn(&Shown) -> Vec<String>;

pub enum AnswerText {
    /// Values by their names.
    Table(Vec<Entry<Value>>),
    Bare {
        printout: Printout,
        /// If it was likely meant as a table, why it is none.
        table_faults: Option<Faults>,
    },
}

impl Default for AnswerText {
    fn default() -> Self {
        AnswerText::Table(Vec::new())
    }
}

#[derive(Default)]
pub struct Answer {
    pub(super) text: AnswerText,
    pub(super) prints_as: Option<PrintsAs>,
    /// Whether every list may have further items, as if it ended in `.`.
    pub is_unfinished: bool,
    /// The tables under `solutions`, if it has that key.
    pub(super) listed: Vec<Vec<Entry<Value>>>,
    /// All of a bare text.
    pub(super) written: String,
    pub(super) start: Option<Span>,
}

/// Whether a written value may stand for "not filled in yet".
pub fn is_gap(written: &Value) -> bool {
    matches!(written, Value::None) || matches!(written.as_str(), Some("." | "?" | "-" | "_" | ""))
}

pub fn malformed(place: Span, message: impl Into<String>) -> Box<Fault> {
    Fault::new(Code::BadAnswer, place, message)
}

/// The fault for an entry whose name is none of `names`.
pub fn stray(entry: &Entry<Value>, names: &[&str]) -> Box<Fault> {
    let known = listing(names.iter().map(|name| format!("`{name}`")), "or");
    malformed(entry.span, format!("the puzzle has nothing called `{}` to answer", entry.name)).suggest(
        &entry.name,
        names.iter().copied(),
        format!("an answer gives {known}"),
    )
}

impl Answer {
    /// Adds the file to the puzzle's sources. If it is a table, its faults are added to the puzzle's.
    pub fn read(
        loaded: &mut Loaded,
        name: &str,
        text: String,
        prints_as: PrintsAs,
        budget: &Budget,
    ) -> Answer {
        let file = loaded.sources.add(name.into(), text, false);
        let start = Some(file.span(0..0));
        let has_ending = |ending: &str| name.to_lowercase().ends_with(ending);
        let is_named_table = has_ending(".toml") || has_ending(".json");
        let mut faults = Faults::default();
        let mut table_faults = None;
        if is_named_table || looks_like_table(&file.text) {
            let table = read_table(&file, has_ending(".json"), budget, &mut faults);
            if is_named_table || !faults.has_errors() {
                loaded.faults.extend(&faults);
                return Answer { start, ..table };
            }
            table_faults = Some(faults);
        }
        let printout = Printout::new(&file);
        Answer {
            text: AnswerText::Bare { printout, table_faults },
            prints_as: Some(prints_as),
            written: file.text.to_string(),
            start,
            ..Answer::default()
        }
    }
}

/// Whether a text is empty, or begins as JSON or TOML does. Sums and pictures may have a `=` too.
fn looks_like_table(text: &str) -> bool {
    let is_key = |key: &str| {
        key.starts_with(|first: char| first.is_alphabetic() || "_\"'".contains(first))
            && key.chars().all(|sign| sign.is_alphanumeric() || "_-.\"' ".contains(sign))
    };
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_heading =
        |line: &str| line.starts_with('[') && line.ends_with(']') && is_key(line.trim_matches(['[', ']']));
    text.trim().is_empty()
        || text.trim_start().starts_with('{')
        || lines
            .find(|line| !line.starts_with('#') && !is_heading(line))
            .and_then(|line| line.split_once('='))
            .is_some_and(|(key, _)| is_key(key.trim_end()))
}

fn entries_of(table: &Array) -> Vec<Entry<Value>> {
    let entry = |(key, item): (Value, Value)| Entry { name: key.to_string().into(), span: key.place(), item };
    table.entries().map(entry).collect()
}

fn read_table(file: &SourceFile, is_json: bool, budget: &Budget, faults: &mut Faults) -> Answer {
    let table = if is_json || file.text.trim_start().starts_with('{') {
        faults.keep(from_json(file))
    } else {
        from_toml(file, budget, faults)
    };
    let Some(mut table) = table else { return Answer::default() };
    let field = |name: &str| table.get(&Value::text(name));
    let tables = |all: Rc<Array>| {
        all.iter().map(|one| one.as_array().filter(|one| one.is_table() || one.len == 0)).collect()
    };
    let listed: Vec<Rc<Array>> = field(LIST_NAME).and_then(|all| tables(all.as_list()?)).unwrap_or_default();
    // The result of `solve --json` stands for its first solution.
    if let Some(first) = listed.first().filter(|_| field("status").is_some()) {
        table = first.clone();
    }
    if table.len == 0 {
        let fault = malformed(file.span(0..0), "the answer is empty");
        faults.push(fault.help("write `name = value` for an unknown or a shown value"));
    }
    let listed = listed.iter().map(|one| entries_of(one)).collect();
    Answer { text: AnswerText::Table(entries_of(&table)), listed, ..Answer::default() }
}

fn from_toml(file: &SourceFile, budget: &Budget, faults: &mut Faults) -> Option<Rc<Array>> {
    let mut entries = Vec::new();
    for (key, node) in &tree::parse(file, budget, faults)? {
        let item = tree::data(file, node, faults);
        entries.push((Value::text(&**key.get_ref()).placed(file.span(key.span())), faults.keep(item)?));
    }
    Value::map(entries).as_array()
}

fn from_json(file: &SourceFile) -> Faulty<Rc<Array>> {
    let help = "an answer is a table, such as {\"column\": [2, 4, 1, 3]}";
    if let Err(error) = serde_json::from_str::<Json>(&file.text) {
        let line = file.line(error.line().saturating_sub(1)).unwrap_or(0..0);
        let at = (line.start + error.column().saturating_sub(1)).min(line.end);
        let why = error.to_string();
        let why = why.split(" at line ").next().unwrap_or_default();
        return Err(malformed(file.span(at..at + 1), format!("this is not valid JSON: {why}")).help(help));
    }
    let whole = JsonReader { file, at: 0 }.value()?;
    whole
        .as_array()
        .filter(|table| table.is_table() || table.len == 0)
        .ok_or_else(|| malformed(whole.place().or(file.span(0..1)), "the answer is not a table").help(help))
}

/// Finds the places in JSON that is known to be valid, and not too deeply nested.
struct JsonReader<'f> {
    file: &'f SourceFile,
    at: usize,
}

impl JsonReader<'_> {
    /// Moves to the next value or closing bracket, and gives its first character.
    fn peek(&mut self) -> Option<char> {
        let rest = self.file.text[self.at..].trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        self.at = self.file.text.len() - rest.len();
        rest.chars().next()
    }

    fn value(&mut self) -> Faulty<Value> {
        let first = self.peek();
        let start = self.at;
        if !matches!(first, Some('[' | '{')) {
            return self.scalar();
        }
        self.at += 1;
        let mut keys = Vec::new();
        let mut items = Vec::new();
        while !matches!(self.peek(), None | Some(']' | '}')) {
            if first == Some('{') {
                keys.push(self.value()?);
            }
            items.push(self.value()?);
        }
        self.at += 1;
        let repeated = |(_, key): (usize, Value)| {
            malformed(key.place(), format!("the key {} comes twice", key.quoted()))
                .help("remove one of the two")
        };
        let value = match first {
            Some('{') => Array::keyed(keys, items).map_err(repeated)?.into(),
            _ => Value::list(items),
        };
        Ok(value.placed(self.file.span(start..self.at)))
    }

    fn scalar(&mut self) -> Faulty<Value> {
        let start = self.at;
        let mut stream = serde_json::Deserializer::from_str(&self.file.text[start..]).into_iter::<Json>();
        let json = stream.next().and_then(Result::ok).unwrap_or_default();
        self.at += stream.byte_offset().max(1);
        let place = self.file.span(start..self.at);
        let value = match json {
            Json::Bool(truth) => Value::bool(truth),
            Json::String(text) if text.len() + 2 == self.at - start => {
                Value::Text(Rc::new(Text::written(text, vec![(0, place.start() + 1)])), place)
            }
            Json::String(text) => Value::text(text),
            Json::Number(digits) => match Ratio::parse(&digits.to_string()) {
                Some(number) => number.map_err(|fault| fault.at(place))?.into(),
                None => return Err(malformed(place, "this number cannot be read").help("write its digits")),
            },
            _ => Value::None,
        };
        Ok(value.placed(place))
    }
}
