//! The CSV report.

use super::ReportEntry;
use crate::batch::record::ANSWER_LENGTH;
use crate::diagnostic::{harmless, shortened};
use std::io::{self, Write};

/// The columns that are keys of the JSON result.
const KEYS: [&str; 8] = ["file", "title", "status", "expected", "complete", "count", "unique", "objective"];

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn inert(cell: &str) -> String {
    let is_number = cell.strip_prefix('-').is_some_and(|digits| {
        !digits.is_empty() && digits.chars().all(|digit| digit.is_ascii_digit() || digit == '.')
    });
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
    format!("{}{}", if is_formula && !is_number { "'" } else { "" }, harmless(cell))
}

fn row(out: &mut impl Write, cells: impl Iterator<Item = String>) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells)?;
    out.write_all(&writer.into_inner().map_err(|error| error.into_error())?)
}

pub fn begin(out: &mut impl Write) -> io::Result<()> {
    row(out, KEYS.into_iter().chain(["seconds", "nodes", "verdict", "solution"]).map(String::from))
}

pub fn add(out: &mut impl Write, entry: &ReportEntry) -> io::Result<()> {
    let rest = [
        format!("{:.6}", entry.record.seconds()),
        entry.nodes().to_string(),
        entry.record.note.clone(),
        shortened(entry.result.first_solution().unwrap_or_default(), ANSWER_LENGTH).to_string(),
    ];
    row(out, KEYS.into_iter().map(|key| entry.result.text(key)).chain(rest).map(|cell| inert(&cell)))
}
