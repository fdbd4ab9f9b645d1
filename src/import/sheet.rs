//! Reads a table as spreadsheets and people save it.

use super::foreign::{Foreign, is_comment};
use crate::diagnostic::Faulty;

const MOST_FIELDS: usize = 25_000_000;

pub struct SheetRow<'a> {
    /// The row's first line in the file.
    pub line: &'a str,
    pub fields: Vec<String>,
}

impl<'a> SheetRow<'a> {
    /// Where a field is written, or else the whole line.
    pub fn place_of(&self, field: &str) -> &'a str {
        self.line.find(field).map_or(self.line, |start| &self.line[start..start + field.len()])
    }

    /// The number of fields up to the last that is filled.
    pub fn filled(&self) -> usize {
        self.fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
    }

    pub fn field(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", String::as_str)
    }
}

/// The mark that parts the fields of most lines.
pub fn separator(file: &Foreign) -> u8 {
    let is_parted =
        |line: &str, mark: u8| line.split('"').step_by(2).any(|bare| bare.contains(char::from(mark)));
    let lines_with = |mark: &u8| file.data_lines().take(20).filter(|line| is_parted(line, *mark)).count();
    // A header has no lists in it, so it settles a tie.
    let is_in_header = |mark: &u8| lines(file).next().is_some_and(|line| is_parted(line, *mark));
    [b',', b'|', b';', b'\t']
        .into_iter()
        .filter(|mark| lines_with(mark) > 0)
        .max_by_key(|mark| (lines_with(mark), is_in_header(mark)))
        .unwrap_or(b' ')
}

pub fn lines(file: &Foreign) -> impl Iterator<Item = &str> {
    let is_remark = |line: &str| is_comment(line) || line.starts_with("sep=") || line.is_empty();
    file.text().lines().filter(move |line| !is_remark(line.trim()))
}

pub fn has_open_quote(line: &str) -> bool {
    line.matches('"').count() % 2 == 1
}

/// The rows that are not empty. A name never runs over two lines, so each line is a row.
pub fn rows<'a>(file: &Foreign, lines: Vec<&'a str>) -> Faulty<Vec<SheetRow<'a>>> {
    let separator = separator(file);
    if let Some(line) = lines.iter().find(|line| has_open_quote(line)) {
        return Err(file.fault(
            line,
            "a quote on this line is not closed",
            "write a quote within a name twice",
        ));
    }
    // The reader sees a quote only right after a separator.
    let mark = char::from(separator);
    let text = lines.join("\n").replace(&format!("{mark} \""), &format!("{mark}\""));
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut rows = Vec::new();
    let mut total = 0;
    for (record, line) in reader.into_records().zip(lines) {
        let record = record.map_err(|error| file.fault(line, error.to_string(), "save the table as CSV"))?;
        total += record.len() + 4;
        if total > MOST_FIELDS {
            return Err(file.fault(
                line,
                "this table is too large to import",
                "list only the pairs that are neighbours",
            ));
        }
        let fields = record.iter().map(str::trim).filter(|field| separator != b' ' || !field.is_empty());
        let row = SheetRow { line, fields: fields.map(String::from).collect() };
        if row.filled() > 0 {
            rows.push(row);
        }
    }
    Ok(rows)
}
