//! The HTML report: one page that needs nothing else, and can be read with scripts off.

use super::{ReportEntry, printable};
use crate::api::PageFrame;
use crate::batch::protocol::BatchPurpose;
use crate::batch::standing::Standing;
use crate::diagnostic::{grouped, plural};
use maud::{Markup, PreEscaped, html};
use std::io::{self, Write};

/// Rows are written as they come, so the page is made without them and cut in two where they belong.
const ROWS: &str = "<!-- rows -->";
const MOST_PASSED_OVER: usize = 1_000;

fn page(purpose: BatchPurpose, summary: &str, passed_over: &[String]) -> String {
    let frame = PageFrame {
        title: "Gordian report",
        style: include_str!("page.css"),
        script: include_str!("page.js"),
    };
    frame.around(&html! {
        h1 { "Gordian report" }
        div #controls hidden {
            label { "Search " input #search type="search" autocomplete="off" placeholder="file, title or verdict"; }
            label { "Result " select #result autocomplete="off" { option value="" { "all" } } }
            span #shown role="status" {}
        }
        main {
            table {
                thead {
                    tr {
                        th { button { @if purpose == BatchPurpose::Marking { "Answer" } @else { "Puzzle" } } }
                        th { button { "Title" } }
                        th { button { "Result" } }
                        th.number { button { "Seconds" } }
                        th.number { button { "Nodes" } }
                        th { button { "Verdict" } }
                    }
                }
                tbody { (PreEscaped(ROWS)) }
            }
        }
        div #totals {
            p { (printable(summary)) }
            @if !passed_over.is_empty() {
                details #passed open[passed_over.len() <= 5] {
                    summary { (plural(passed_over.len(), "file")) " passed over" }
                    ul {
                        @for name in passed_over.iter().take(MOST_PASSED_OVER) { li { (printable(name)) } }
                        @if passed_over.len() > MOST_PASSED_OVER {
                            li { "and " (grouped(passed_over.len() - MOST_PASSED_OVER)) " more" }
                        }
                    }
                }
            }
        }
        dialog #zoom aria-label="The picture, enlarged" { button #close { "Close" } div {} }
    })
}

fn row(entry: &ReportEntry) -> Markup {
    let (record, result) = (entry.record, entry.record.standing.name());
    let pictures = &record.portrait.pictures;
    let answer = printable(&record.portrait.text);
    let answer_is = if record.standing == Standing::Differs { "Witness" } else { "Answer" };
    html! {
        tr data-result=(result) data-gravity=(record.gravity.name()) {
            td { (printable(entry.name)) }
            td { (printable(&entry.result.text("title"))) }
            td { span.result { (result) } }
            td.number { (format!("{:.4}", record.seconds())) }
            td.number { (entry.nodes()) }
            td {
                p { (printable(&record.note)) }
                @if !record.diagnostics.is_empty() {
                    pre.diagnostics { (printable(&entry.diagnostics())) }
                }
                @for (picture, number) in pictures.iter().zip(1..) {
                    figure {
                        @if pictures.len() > 1 { figcaption { "Solution " (number) } }
                        // The picture is Gordian's own SVG, in which the puzzle's texts are escaped already.
                        (PreEscaped(picture))
                    }
                }
                @if !answer.is_empty() && !pictures.is_empty() {
                    details { summary { (answer_is) " as text" } pre { (answer) } }
                } @else if !answer.is_empty() {
                    pre { (answer) }
                }
            }
        }
    }
}

pub fn begin(out: &mut impl Write, purpose: BatchPurpose) -> io::Result<()> {
    let page = page(purpose, "", &[]);
    let (before, _) = page.split_once(ROWS).unwrap_or_default();
    writeln!(out, "{before}")
}

pub fn add(out: &mut impl Write, entry: &ReportEntry) -> io::Result<()> {
    writeln!(out, "{}", row(entry).into_string())
}

pub fn end(
    out: &mut impl Write,
    purpose: BatchPurpose,
    summary: &str,
    passed_over: &[String],
) -> io::Result<()> {
    let page = page(purpose, summary, passed_over);
    let (_, after) = page.split_once(ROWS).unwrap_or_default();
    write!(out, "{after}")
}
