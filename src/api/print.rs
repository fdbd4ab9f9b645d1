//! Solving with the solutions written as they come, so that a long list needs no memory.

use super::solve::Searched;
use super::{JsonKeys, LoadedPuzzle, Portrait, Printable, Query, Report, Run, Style};
use crate::render::json::JsonSink;
use crate::render::text::TextSink;
use crate::solve::{Shown, Sink};
use std::io::{self, Write};

/// How [`LoadedPuzzle::print`] writes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Layout {
    /// For a person, with pictures of boards, as `gordian solve` prints.
    Text(Style),
    /// One line, as `gordian solve --json` prints.
    Json,
}

/// A search that has ended, and whose verdict is not yet written.
pub struct Printing<W> {
    searched: Searched,
    printer: Printer<W>,
}

enum Printer<W> {
    Text { sink: TextSink<W>, has_verdict: bool },
    Json(JsonSink<W>),
}

/// Takes solutions that nobody reads.
struct Unread;

impl Sink for Unread {
    fn solution(&mut self, _: &Shown) -> bool {
        true
    }

    fn streams_plans(&self) -> bool {
        true
    }
}

impl LoadedPuzzle {
    /// Solves the puzzle, and writes each solution as it is found and then the verdict. A failure to write
    /// ends the search. Under [`Layout::Text`], what is wrong is left to [`Printable::remarks`].
    pub fn print(&self, query: &Query, run: &Run, layout: Layout, out: impl Write) -> io::Result<Report> {
        let (report, written) = self.start_printing(query, run, layout, out).finish(JsonKeys::new());
        written.map(|()| report)
    }

    pub(crate) fn start_printing<W: Write>(
        &self,
        query: &Query,
        run: &Run,
        layout: Layout,
        out: W,
    ) -> Printing<W> {
        let budget = self.budget(run);
        match layout {
            Layout::Text(style) => {
                let mut sink = TextSink::new(out, style, run.budget());
                let searched = self.search(query, run, &budget, &mut sink);
                Printing { searched, printer: Printer::Text { sink, has_verdict: !query.options.check_only } }
            }
            Layout::Json => {
                let mut sink = JsonSink::new(out, &self.name);
                sink.sort_keys = query.options.shard.map(|_| Vec::new());
                Printing {
                    searched: self.search(query, run, &budget, &mut sink),
                    printer: Printer::Json(sink),
                }
            }
        }
    }

    /// Solves the puzzle for its verdict alone.
    pub(crate) fn settle(&self, query: &Query, run: &Run) -> Report {
        self.search(query, run, &self.budget(run), &mut Unread).report
    }

    /// What its results call it.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Makes its results call it by another name than its diagnostics do.
    pub(crate) fn called(self, name: &str) -> Self {
        LoadedPuzzle { name: name.into(), ..self }
    }
}

impl<W: Write> Printing<W> {
    pub fn report(&self) -> &Report {
        &self.searched.report
    }

    /// `puzzle` is the one that was searched.
    pub fn portrait(&self, puzzle: &LoadedPuzzle) -> Portrait {
        puzzle.portrait(self.report(), &self.searched.firsts)
    }

    /// What each solution of a sorted shard is ordered by.
    pub(super) fn take_sort_keys(&mut self) -> Vec<Vec<String>> {
        match &mut self.printer {
            Printer::Json(sink) => sink.sort_keys.take().unwrap_or_default(),
            Printer::Text { .. } => Vec::new(),
        }
    }

    /// Writes the verdict, in JSON with `more` keys after it. Also gives whether all could be written.
    pub fn finish(self, more: JsonKeys) -> (Report, io::Result<()>) {
        let report = self.searched.report;
        let written = match self.printer {
            Printer::Text { sink, has_verdict } => {
                let verdict = if has_verdict { report.text(Style::default()) } else { String::new() };
                sink.finish(&verdict.lines().map(String::from).collect::<Vec<_>>())
            }
            Printer::Json(sink) => {
                let mut keys = report.keys();
                keys.extend(more);
                sink.finish(keys).map(drop)
            }
        };
        (report, written)
    }
}
