//! The files of `--report`. Each is written as the results come, and takes its place when it is whole.

mod html;
mod junit;
mod sheet;

use super::protocol::BatchPurpose;
use super::record::Record;
use super::stored::Stored;
use super::totals::Totals;
use crate::diagnostic::{Code, Fault, Faulty, Span, harmless};
use crate::save::Replacement;
use std::io::{Seek, Write};
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReportLayout {
    Html,
    Csv,
    Junit,
    Lines,
}

impl ReportLayout {
    pub fn of(path: &Path) -> Faulty<ReportLayout> {
        match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("html" | "htm") => Ok(ReportLayout::Html),
            Some("csv") => Ok(ReportLayout::Csv),
            Some("xml") => Ok(ReportLayout::Junit),
            Some("jsonl" | "ndjson") => Ok(ReportLayout::Lines),
            _ => {
                let message = format!("--report cannot tell what sort of report {} is", path.display());
                Err(Fault::new(Code::BadOption, Span::NONE, message)
                    .help("name a .html, .csv, .xml (JUnit) or .jsonl file"))
            }
        }
    }
}

/// One puzzle, as the layouts see it.
struct ReportEntry<'a> {
    name: &'a str,
    record: &'a Record,
    result: Stored<'a>,
}

impl ReportEntry<'_> {
    fn nodes(&self) -> u64 {
        self.result.get("stats")["nodes"].as_u64().unwrap_or(0)
    }

    /// The diagnostics without the terminal's colours.
    fn diagnostics(&self) -> String {
        let mut pieces = self.record.diagnostics.split('\x1b');
        let first = pieces.next().into_iter();
        first.chain(pieces.map(|piece| piece.split_once('m').map_or(piece, |(_, rest)| rest))).collect()
    }
}

struct ReportFile {
    layout: ReportLayout,
    file: Replacement,
}

pub struct Reports {
    files: Vec<ReportFile>,
    purpose: BatchPurpose,
}

impl Reports {
    pub fn begin<'a>(paths: impl Iterator<Item = &'a Path>, purpose: BatchPurpose) -> Faulty<Reports> {
        let mut files = Vec::new();
        for path in paths {
            let layout = ReportLayout::of(path)?;
            let mut file = Replacement::begin(path)?;
            file.write(|out| match layout {
                ReportLayout::Html => html::begin(out, purpose),
                ReportLayout::Csv => sheet::begin(out, purpose),
                ReportLayout::Junit => junit::begin(out, &Totals::default()),
                ReportLayout::Lines => Ok(()),
            })?;
            files.push(ReportFile { layout, file });
        }
        Ok(Reports { files, purpose })
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn wants_pictures(&self) -> bool {
        self.files.iter().any(|report| report.layout == ReportLayout::Html)
    }

    pub fn add(&mut self, name: &str, record: &Record) -> Faulty<()> {
        if self.is_empty() {
            return Ok(());
        }
        let entry = ReportEntry { name, record, result: Stored::parse(&record.line).unwrap_or_default() };
        for ReportFile { layout, file } in &mut self.files {
            file.write(|out| match layout {
                ReportLayout::Html => html::add(out, &entry),
                ReportLayout::Csv => sheet::add(out, self.purpose, &entry),
                ReportLayout::Junit => junit::add(out, &entry),
                ReportLayout::Lines => writeln!(out, "{}", record.line),
            })?;
        }
        Ok(())
    }

    pub fn finish(self, totals: &Totals, summary: &str, passed_over: &[String]) -> Faulty<()> {
        for ReportFile { layout, mut file } in self.files {
            file.write(|out| match layout {
                ReportLayout::Html => html::end(out, self.purpose, summary, passed_over),
                ReportLayout::Junit => {
                    junit::end(out)?;
                    out.rewind()?;
                    junit::begin(out, totals)
                }
                ReportLayout::Csv | ReportLayout::Lines => Ok(()),
            })?;
            file.finish()?;
        }
        Ok(())
    }
}

/// Text that is safe in a terminal, and that XML and HTML can hold.
fn printable(text: &str) -> String {
    harmless(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
