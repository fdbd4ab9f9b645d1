//! The files of `--report`. Each is written as the results come, and takes its place when it is whole.

mod html;
mod junit;
mod sheet;

use super::record::Record;
use super::stored::Stored;
use super::totals::Totals;
use crate::diagnostic::{Code, Fault, Faulty, Span};
use crate::save::Replacement;
use std::io::{Seek, Write};
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Html,
    Csv,
    Junit,
    Lines,
}

impl Layout {
    pub fn of(path: &Path) -> Faulty<Layout> {
        match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("html" | "htm") => Ok(Layout::Html),
            Some("csv") => Ok(Layout::Csv),
            Some("xml") => Ok(Layout::Junit),
            Some("jsonl" | "ndjson") => Ok(Layout::Lines),
            _ => {
                let message = format!("--report cannot tell what sort of report {} is", path.display());
                Err(Fault::new(Code::BadOption, Span::NONE, message)
                    .help("name a .html, .csv, .xml (JUnit) or .jsonl file"))
            }
        }
    }
}

/// One puzzle, as the layouts see it.
struct Entry<'a> {
    name: &'a str,
    record: &'a Record,
    result: Stored<'a>,
}

impl Entry<'_> {
    fn nodes(&self) -> u64 {
        self.result.get("stats")["nodes"].as_u64().unwrap_or(0)
    }

    /// The diagnostics without the terminal's colours.
    fn diagnostics(&self) -> String {
        let mut pieces = self.record.diagnostics.split('\x1b');
        let first = pieces.next().into_iter();
        first.chain(pieces.map(|piece| piece.split_once('m').map_or(piece, |parts| parts.1))).collect()
    }
}

pub struct Reports(Vec<(Layout, Replacement)>);

impl Reports {
    pub fn begin<'a>(paths: impl Iterator<Item = &'a Path>) -> Faulty<Reports> {
        let begin = |path| {
            let (layout, mut file) = (Layout::of(path)?, Replacement::begin(path)?);
            file.write(|out| match layout {
                Layout::Html => html::begin(out),
                Layout::Csv => sheet::begin(out),
                Layout::Junit => junit::begin(out, &Totals::default()),
                Layout::Lines => Ok(()),
            })?;
            Ok((layout, file))
        };
        paths.map(begin).collect::<Faulty<_>>().map(Reports)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn wants_pictures(&self) -> bool {
        self.0.iter().any(|report| report.0 == Layout::Html)
    }

    pub fn add(&mut self, name: &str, record: &Record) -> Faulty<()> {
        if self.is_empty() {
            return Ok(());
        }
        let entry = Entry { name, record, result: Stored::parse(&record.line).unwrap_or_default() };
        self.0.iter_mut().try_for_each(|(layout, file)| {
            file.write(|out| match layout {
                Layout::Html => html::add(out, &entry),
                Layout::Csv => sheet::add(out, &entry),
                Layout::Junit => junit::add(out, &entry),
                Layout::Lines => writeln!(out, "{}", record.line),
            })
        })
    }

    pub fn finish(self, totals: &Totals, summary: &str) -> Faulty<()> {
        self.0.into_iter().try_for_each(|(layout, mut file)| {
            file.write(|out| match layout {
                Layout::Html => html::end(out, summary),
                Layout::Junit => {
                    junit::end(out).and_then(|()| out.rewind()).and_then(|()| junit::begin(out, totals))
                }
                Layout::Csv | Layout::Lines => Ok(()),
            })?;
            file.finish()
        })
    }
}
