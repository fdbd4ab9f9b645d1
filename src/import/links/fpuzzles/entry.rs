//! The cells and numbers in one entry of a constraint or a drawing.

use crate::diagnostic::shortened;
use serde_json::Value as Json;
use std::fmt;

/// What is wrong with a link's JSON, as a sentence.
pub type Misread<T> = Result<T, String>;

/// Counted from 1, so that row 0 and column 0 lie beside the board.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SudokuCell {
    pub row: i64,
    pub column: i64,
}

impl SudokuCell {
    /// From `R1C2`.
    pub fn named(name: &str) -> Option<Self> {
        let (row, column) = name.strip_prefix(['R', 'r'])?.split_once(['C', 'c'])?;
        Some(SudokuCell { row: row.parse::<u8>().ok()?.into(), column: column.parse::<u8>().ok()?.into() })
    }

    /// From the `[row, column]` of a given.
    pub fn of_given(cell: &Json) -> Option<Self> {
        Some(SudokuCell { row: cell[0].as_i64()?, column: cell[1].as_i64()? })
    }

    pub fn at(index: usize, size: usize) -> Self {
        SudokuCell { row: (index / size + 1) as i64, column: (index % size + 1) as i64 }
    }

    /// As a link writes it.
    pub fn name(self) -> String {
        self.to_string().to_uppercase()
    }
}

/// As a puzzle file writes it.
impl fmt::Display for SudokuCell {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "r{}c{}", self.row, self.column)
    }
}

/// Cells as a puzzle file writes them.
pub fn spelt(cells: &[SudokuCell]) -> String {
    Vec::from_iter(cells.iter().map(SudokuCell::to_string)).join(" ")
}

/// Whether a value says nothing, as f-puzzles writes what is not used.
pub fn is_void(value: &Json) -> bool {
    match value {
        Json::Null | Json::Bool(false) => true,
        Json::String(text) => text.trim().is_empty(),
        Json::Array(items) => items.is_empty(),
        _ => false,
    }
}

/// A whole number, which may stand in quotes.
pub fn whole(value: &Json) -> Option<u64> {
    value.as_u64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|&number| number < 1_000_000_000)
}

/// A value for a message.
pub fn shown(value: &Json) -> String {
    shortened(&value.to_string(), 40)
}

/// The items of a list, of which a missing one has none.
pub fn items<'a>(list: &'a Json, what: &str) -> Misread<&'a [Json]> {
    match list {
        Json::Array(items) => Ok(items),
        _ if is_void(list) => Ok(&[]),
        _ => Err(format!("this link has {} where `{what}` needs a list", shown(list))),
    }
}

#[derive(Clone, Copy)]
pub struct LinkEntry<'a> {
    /// That of the list which it stands in.
    pub key: &'a str,
    pub json: &'a Json,
}

impl<'a> LinkEntry<'a> {
    pub fn all_in(key: &'a str, list: &'a Json) -> Misread<Vec<Self>> {
        let entry = |json: &'a Json| match json.is_object() {
            true => Ok(LinkEntry { key, json }),
            false => Err(format!("this link has {} where `{key}` needs an entry", shown(json))),
        };
        items(list, key)?.iter().map(entry).collect()
    }

    fn cell_in(self, name: &Json) -> Misread<SudokuCell> {
        let cell = name.as_str().and_then(SudokuCell::named);
        cell.ok_or_else(|| format!("this link has {} where `{}` needs a cell", shown(name), self.key))
    }

    pub fn cells_in(self, names: &Json) -> Misread<Vec<SudokuCell>> {
        items(names, self.key)?.iter().map(|name| self.cell_in(name)).collect()
    }

    pub fn cell(self) -> Misread<SudokuCell> {
        self.cell_in(&self.json["cell"])
    }

    pub fn cells(self) -> Misread<Vec<SudokuCell>> {
        self.cells_in(&self.json["cells"])
    }

    /// Those that have a cell.
    pub fn lines(self) -> Misread<Vec<Vec<SudokuCell>>> {
        let lines = items(&self.json["lines"], self.key)?.iter().filter(|line| !is_void(line));
        lines.map(|line| self.cells_in(line)).collect()
    }

    /// Its `value`, unless that is left open.
    pub fn number(self) -> Misread<Option<u64>> {
        let value = &self.json["value"];
        if is_void(value) || value == "?" {
            return Ok(None);
        }
        whole(value).map(Some).ok_or_else(|| self.unknown_meaning("value"))
    }

    pub fn unknown_meaning(self, field: &str) -> String {
        let (field, value) = (shortened(field, 40), shown(&self.json[field]));
        format!("a `{}` of this link has the {field} {value}, whose meaning Gordian does not know", self.key)
    }

    /// Refuses other fields, since they may change the rule. Those for looks cannot.
    pub fn may_have(self, known: &[&str]) -> Misread<()> {
        const LOOKS: [&str; 5] = ["outlineC", "baseC", "fontC", "width", "color"];
        let is_known = |field: &str| known.contains(&field) || LOOKS.contains(&field);
        let mut fields = self.json.as_object().into_iter().flatten();
        match fields.find(|(field, value)| !is_known(field) && !is_void(value)) {
            Some((field, _)) => Err(self.unknown_meaning(field)),
            None => Ok(()),
        }
    }
}
