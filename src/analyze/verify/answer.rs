//! Reads a proposed answer from TOML or JSON, every value with its place.

use crate::diagnostic::{Code, Fault, Faults, Faulty, SourceFile, Span, listing};
use crate::file::document::Entry;
use crate::file::{Loaded, tree};
use crate::limits::Budget;
use crate::value::{Array, Ratio, Text, Value};
use serde_json::Value as Json;
use std::rc::Rc;

#[derive(Default)]
pub struct Answer {
    pub entries: Vec<Entry<Value>>,
    /// Whether every list may have further items, as if it ended in `.`.
    pub is_unfinished: bool,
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
    /// Adds the file to the puzzle's sources, and its faults to the puzzle's.
    pub fn read(loaded: &mut Loaded, name: &str, text: String, budget: &Budget) -> Answer {
        let file = loaded.sources.add(name.into(), text, false);
        let table = if file.text.trim_start().starts_with('{') || name.to_lowercase().ends_with(".json") {
            loaded.faults.keep(from_json(&file))
        } else {
            from_toml(&file, budget, &mut loaded.faults)
        };
        let entry =
            |(key, item): (Value, Value)| Entry { name: key.to_string().into(), span: key.place(), item };
        let entries: Vec<_> = table.iter().flat_map(|table| table.entries()).map(entry).collect();
        if table.is_some() && entries.is_empty() {
            let fault = malformed(file.span(0..0), "the answer is empty");
            loaded.faults.push(fault.help("write `name = value` for an unknown or a shown value"));
        }
        Answer { entries, is_unfinished: false }
    }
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
    // The result of `solve --json` stands for its first solution.
    let field = |name: &str| whole.as_array()?.get(&Value::text(name));
    let first = field("status").and(field("solutions")).and_then(|all| all.as_list()?.iter().next());
    let table = first.unwrap_or_else(|| whole.clone()).as_array();
    table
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
        let (first, start) = (self.peek(), self.at);
        if !matches!(first, Some('[' | '{')) {
            return self.scalar();
        }
        self.at += 1;
        let (mut keys, mut items) = (Vec::new(), Vec::new());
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
