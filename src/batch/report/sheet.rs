//! The CSV report.

use super::ReportEntry;
use crate::batch::protocol::BatchPurpose;
use crate::batch::record::ANSWER_LENGTH;
use crate::diagnostic::{harmless, shortened};
use std::io::{self, Write};

#[derive(Clone, Copy)]
enum SheetColumn {
    /// This key of the JSON result.
    Key(&'static str),
    Result,
    Seconds,
    Nodes,
    Verdict,
    Solution,
    Witness,
}

fn columns(purpose: BatchPurpose) -> Vec<SheetColumn> {
    use SheetColumn::{Key, Nodes, Result, Seconds, Solution, Verdict, Witness};
    if purpose == BatchPurpose::Marking {
        return vec![Key("file"), Result, Key("passed"), Key("objective"), Seconds, Verdict];
    }
    let keys = ["file", "title", "status", "expected", "complete", "count", "unique", "objective"];
    let mut columns = [&keys.map(Key)[..], &[Seconds, Nodes, Verdict, Solution]].concat();
    if purpose == BatchPurpose::Comparing {
        columns.extend([Result, Key("matches"), Witness]);
    }
    columns
}

impl SheetColumn {
    fn heading(self) -> &'static str {
        match self {
            SheetColumn::Key(key) => key,
            SheetColumn::Result => "result",
            SheetColumn::Seconds => "seconds",
            SheetColumn::Nodes => "nodes",
            SheetColumn::Verdict => "verdict",
            SheetColumn::Solution => "solution",
            SheetColumn::Witness => "witness",
        }
    }

    fn cell(self, entry: &ReportEntry) -> String {
        match self {
            SheetColumn::Key(key) => entry.result.text(key),
            SheetColumn::Result => entry.record.standing.name().into(),
            SheetColumn::Seconds => format!("{:.6}", entry.record.seconds()),
            SheetColumn::Nodes => entry.nodes().to_string(),
            SheetColumn::Verdict => entry.record.brief_note(),
            SheetColumn::Solution => {
                shortened(entry.result.first_solution().unwrap_or_default(), ANSWER_LENGTH)
            }
            SheetColumn::Witness => {
                let solution = entry.result.get("witness").get("solution").map(ToString::to_string);
                shortened(&solution.unwrap_or_default(), ANSWER_LENGTH)
            }
        }
    }
}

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

pub fn begin(out: &mut impl Write, purpose: BatchPurpose) -> io::Result<()> {
    row(out, columns(purpose).into_iter().map(|column| column.heading().into()))
}

pub fn add(out: &mut impl Write, purpose: BatchPurpose, entry: &ReportEntry) -> io::Result<()> {
    row(out, columns(purpose).into_iter().map(|column| inert(&column.cell(entry))))
}
