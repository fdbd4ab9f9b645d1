//! An explanation as a page to step through. It needs nothing else, and lists every step with scripts off.

use super::explanation::{DetailLine, Passage, passages, solution_text};
use super::page::PageFrame;
use super::svg;
use crate::analyze::explain::{Explanation, Figure, LogicTable};
use crate::diagnostic::harmless;
use crate::picture::CandidateState;
use maud::{Markup, PreEscaped, html};

fn class_of(state: CandidateState) -> &'static str {
    match state {
        CandidateState::Open => "open",
        CandidateState::Ground => "open ground",
        CandidateState::Struck => "struck",
        CandidateState::Supposed => "supposed",
        CandidateState::Settled => "settled",
        CandidateState::SettledGround => "settled ground",
        CandidateState::Found => "settled found",
    }
}

fn table(table: &LogicTable) -> Markup {
    let has_headings = table.rows.iter().any(|row| !row.heading.is_empty());
    html! {
        table {
            tr {
                @if has_headings { td {} }
                @for column in &table.columns { th scope="col" { (harmless(column)) } }
            }
            @for row in &table.rows {
                tr {
                    @if has_headings { th scope="row" { (harmless(&row.heading)) } }
                    @for entries in &row.cells {
                        td { @for entry in entries { span class=(class_of(entry.state)) { (harmless(&entry.text)) } " " } }
                    }
                }
            }
        }
    }
}

fn figure(figure: Option<&Figure>) -> Markup {
    html! {
        @match figure {
            // The SVG has escaped its own texts.
            Some(Figure::Board(board)) => figure { (PreEscaped(svg::annotated(&board.picture, &board.overlay))) },
            Some(Figure::Table(grid)) => figure { (table(grid)) },
            None => {},
        }
    }
}

/// A key to the colours that a figure uses.
fn legend(figure: Option<&Figure>) -> Markup {
    let Some(Figure::Board(board)) = figure else { return html! {} };
    let overlay = &board.overlay;
    let entries = [
        ("found", "found", overlay.found.len()),
        ("ground", "rests on", overlay.grounds.len()),
        ("rule", "rule", overlay.rule_cells.len()),
        ("supposed", "supposed", overlay.supposed.len()),
        ("broken", "clash", overlay.broken_cells.len()),
    ];
    html! {
        p.legend { @for (class, text, count) in entries { @if count > 0 { span class=(class) { (text) } " " } } }
    }
}

fn detail(line: &DetailLine) -> Markup {
    /// How far each level of a supposition is set in.
    const INDENT_EM: usize = 1;
    html! {
        p style=[(line.depth > 0).then(|| format!("margin-left: {}em", INDENT_EM * line.depth))] {
            b { (line.label) } " " (harmless(&line.text))
        }
        @if !line.items.is_empty() {
            ul.cases { @for item in &line.items { li { (harmless(item)) } } }
        }
        "\n"
    }
}

fn section(id: &str, position: &str, shown: Option<&Figure>, words: &Markup) -> Markup {
    html! {
        section id=(id) data-position=(position) { (figure(shown)) div.words { (words) (legend(shown)) } }
        "\n"
    }
}

fn opening(explanation: &Explanation) -> Markup {
    let rules = &explanation.rules;
    let words = html! {
        h2 { "The rules" }
        @for paragraph in &rules.paragraphs { p { (harmless(paragraph)) } }
        @if !rules.named.is_empty() { ul { @for rule in &rules.named { li { (harmless(rule)) } } } }
        @if let Some(Figure::Board(_)) = explanation.opening { p.aside { "r2c5 is the cell in row 2 and column 5." } }
    };
    section("start", "the puzzle", explanation.opening.as_ref(), &words)
}

fn step(passage: &Passage, number: usize, count: usize) -> Markup {
    let words = html! {
        h2 {
            (passage.title) ": " (harmless(&passage.step.finding))
            span.reason { (harmless(&passage.step.sentence()[passage.step.finding.len()..])) }
        }
        "\n"
        @for line in &passage.lines { (detail(line)) }
    };
    let position = format!("step {number} of {count}");
    section(&format!("step-{number}"), &position, passage.step.figure.as_ref(), &words)
}

fn ending(explanation: &Explanation, closing: &str) -> Markup {
    let words = html! {
        h2 { @if explanation.clash.is_empty() { "The end" } @else { "The clash" } }
        @if !explanation.clash.is_empty() {
            p { @if explanation.clash.len() == 1 { "This rule cannot hold:" } @else { "These rules cannot all hold:" } }
            ul { @for rule in &explanation.clash { li { (harmless(rule)) } } }
        }
        pre { (harmless(&solution_text(explanation, true))) (harmless(closing)) }
    };
    section("end", "the end", explanation.ending.as_ref().or(explanation.opening.as_ref()), &words)
}

pub fn page(title: &str, explanation: &Explanation, closing: &str) -> String {
    let content = html! {
        header {
            h1 { (harmless(title)) }
            label hidden { input #all type="checkbox"; " Show all" }
        }
        main aria-live="polite" {
            (opening(explanation))
            @for (at, passage) in passages(explanation).enumerate() { (step(&passage, at + 1, explanation.steps.len())) }
            @if !closing.is_empty() { (ending(explanation, closing)) }
        }
        nav hidden {
            button #back { "Back" }
            div {
                output #position {}
                input #slider type="range" min="0" value="0" aria-label="Step";
            }
            button #next { "Next" }
        }
    };
    PageFrame { title, style: include_str!("page.css"), script: include_str!("page.js") }.around(&content)
}
