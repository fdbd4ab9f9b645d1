//! The HTML report: one page that needs nothing else, and can be read with scripts off.

use super::{ReportEntry, printable};
use crate::api::PageFrame;
use maud::{Markup, PreEscaped, html};
use std::io::{self, Write};

/// Rows are written as they come, so the page is made without them and cut in two where they belong.
const ROWS: &str = "<!-- rows -->";

fn page(summary: &str) -> String {
    let frame = PageFrame {
        title: "Gordian report",
        style: include_str!("page.css"),
        script: include_str!("page.js"),
    };
    frame.around(&html! {
        h1 { "Gordian report" }
        div #controls hidden {
            label { "Search " input #search type="search" placeholder="file, title or verdict"; }
            label { "Result " select #result { option value="" { "all" } } }
            span #shown role="status" {}
        }
        main {
            table {
                thead {
                    tr {
                        th { button { "Puzzle" } }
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
        p #totals { (printable(summary)) }
    })
}

fn row(entry: &ReportEntry) -> Markup {
    let (record, result) = (entry.record, entry.record.standing.name());
    // The picture is Gordian's own SVG, in which the puzzle's texts are escaped already.
    let picture = record.picture.find("<svg").map(|start| PreEscaped(&record.picture[start..]));
    let answer = printable(&record.answer);
    html! {
        tr data-result=(result) {
            td { (printable(entry.name)) }
            td { (printable(&entry.result.text("title"))) }
            td { span.result { (result) } }
            td.number { (format!("{:.4}", record.seconds())) }
            td.number { (entry.nodes()) }
            td {
                p { (printable(&record.note)) }
                @if let Some(picture) = picture {
                    figure { (picture) }
                    @if !answer.is_empty() {
                        details { summary { "Answer as text" } pre { (answer) } }
                    }
                } @else if !answer.is_empty() {
                    pre { (answer) }
                }
                @if !record.diagnostics.is_empty() {
                    pre.diagnostics { (printable(&entry.diagnostics())) }
                }
            }
        }
    }
}

pub fn begin(out: &mut impl Write) -> io::Result<()> {
    let page = page("");
    let (before, _) = page.split_once(ROWS).unwrap_or_default();
    writeln!(out, "{before}")
}

pub fn add(out: &mut impl Write, entry: &ReportEntry) -> io::Result<()> {
    writeln!(out, "{}", row(entry).into_string())
}

pub fn end(out: &mut impl Write, summary: &str) -> io::Result<()> {
    let page = page(summary);
    let (_, after) = page.split_once(ROWS).unwrap_or_default();
    write!(out, "{after}")
}
