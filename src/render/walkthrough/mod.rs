//! An explanation as a page to step through. It needs nothing else, and lists every step with scripts off.

use super::explanation::{Passage, passages, solution_text};
use super::svg;
use crate::analyze::explain::Explanation;
use crate::diagnostic::harmless;
use crate::picture::Picture;
use maud::{DOCTYPE, Markup, PreEscaped, html};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
/// How far each level of a supposition is set in.
const INDENT_EM: f32 = 1.5;

fn figure(board: &Picture) -> Markup {
    // The SVG has escaped its own texts.
    html! { figure { (PreEscaped(svg::picture(board))) } }
}

fn section(passage: &Passage) -> Markup {
    html! {
        section {
            @if let Some(board) = passage.board { (figure(board)) }
            div {
                h2 { (passage.title) ": " (harmless(&passage.heading)) }
                "\n"
                @for line in &passage.lines {
                    p style={ "margin-left: " (INDENT_EM * line.depth as f32) "em" } {
                        b { (line.label) } " " (harmless(&line.items.join("; ")))
                    }
                    "\n"
                }
            }
        }
        "\n"
    }
}

pub fn page(title: &str, explanation: &Explanation, closing: &str) -> String {
    let title = harmless(title);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { (title) }
                nav hidden {
                    button #back { "Back" }
                    button #next { "Next" }
                    input #slider type="range" min="0" value="0" aria-label="Step";
                    label { input #all type="checkbox"; " Show all" }
                }
                main aria-live="polite" {
                    @if let Some(board) = &explanation.board {
                        section { (figure(board)) div { h2 { "The start" } } }
                    }
                    @for passage in passages(explanation) { (section(&passage)) }
                    @if !closing.is_empty() {
                        section { div { h2 { "The end" } pre { (harmless(&(solution_text(explanation) + closing))) } } }
                    }
                }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    page.into_string() + "\n"
}
