//! `gordian merge`.

use super::output::{CommandError, Exit, complain};
use super::progress;
use crate::api::shards::Joined;
use crate::api::{Printable, Style};
use crate::batch::merge::{Merged, ResultFile, merge};
use crate::batch::protocol::BatchPurpose;
use crate::batch::record::Record;
use crate::batch::report::Reports;
use crate::batch::standing::Standing;
use crate::batch::totals::Totals;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct MergeArguments {
    /// The JSON result of every shard, or `-` for standard input
    #[arg(required = true, value_name = "RESULT")]
    results: Vec<PathBuf>,
    /// Print only the JSON, without the verdict in words on standard error
    #[arg(long)]
    json: bool,
    /// Write a report of a batch: .html, .csv, .xml (JUnit) or .jsonl; may be repeated
    #[arg(long = "report", value_name = "FILE")]
    reports: Vec<PathBuf>,
}

pub fn run(arguments: &MergeArguments) -> Exit {
    let files = arguments.results.iter().map(|path| ResultFile::read(path)).collect::<Result<Vec<_>, _>>()?;
    let (status, words) = match merge(&files)? {
        Merged::Search(_) if !arguments.reports.is_empty() => {
            return Err(CommandError::option(
                "--report is for the shards of a batch, and these are of one search",
                "leave it out",
            ));
        }
        Merged::Search(joined) => print_search(&joined)?,
        Merged::Batch(records) => print_batch(records, &arguments.reports)?,
    };
    if !arguments.json {
        complain(&format!("{words}\n"));
    }
    Ok(status)
}

/// Gives the exit status, and the verdict in words.
fn print_search(joined: &Joined) -> Result<(u8, String), CommandError> {
    let (mut out, report) = (progress::stdout(), &joined.report);
    joined.write(&mut out)?;
    out.flush()?;
    let words = report.remarks(Style::default()) + report.text(Style::default()).trim_end();
    Ok((super::solve::search_status(report), words))
}

fn print_batch(
    records: impl Iterator<Item = (String, Record)>,
    reports: &[PathBuf],
) -> Result<(u8, String), CommandError> {
    let records: Vec<(String, Record)> = records.collect();
    let is_compared =
        records.iter().any(|(_, record)| matches!(record.standing, Standing::Matches | Standing::Differs));
    let purpose = if is_compared { BatchPurpose::Comparing } else { BatchPurpose::Solving };
    let mut reports = Reports::begin(reports.iter().map(PathBuf::as_path), purpose)?;
    let (mut out, mut totals) = (progress::stdout(), Totals::default());
    for (name, record) in records {
        totals.add(&record);
        reports.add(&name, &record)?;
        writeln!(out, "{}", record.line)?;
    }
    out.flush()?;
    let summary = totals.sentence(purpose);
    reports.finish(&totals, &summary, &[])?;
    Ok((totals.exit_status(), summary))
}
