//! An explanation as lines to read. `json` has it as data, and `super::walkthrough` as a page.

mod json;
mod table;

pub use json::keys;

use super::text::solution_lines;
use super::{Style, terminal};
use crate::analyze::explain::{Explanation, Figure, Step, StepCases, Technique};
use crate::diagnostic::{harmless, plural};
use crate::solve::Shown;
use unicode_width::UnicodeWidthStr;

const LINE_WIDTH: usize = 100;
/// The most lines that a hint has for the steps before its own, and for its own.
const HINT_EARLIER: usize = 3;
const HINT_DETAILS: usize = 6;

/// A line below a step's sentence.
pub struct DetailLine {
    /// How many suppositions it stands in.
    pub depth: usize,
    pub label: String,
    pub text: String,
    /// Cases, which follow the text.
    pub items: Vec<String>,
}

impl DetailLine {
    fn new(depth: usize, label: &str, text: String) -> Self {
        DetailLine { depth, label: label.into(), text, items: Vec::new() }
    }
}

fn case_line(cases: &StepCases, depth: usize) -> DetailLine {
    let mut items: Vec<String> = cases.shown.iter().map(|case| case.text.clone()).collect();
    if cases.others > 0 {
        items.push(format!(
            "and {}{} more",
            if cases.has_uncounted { "at least " } else { "" },
            cases.others
        ));
    }
    DetailLine { items, ..DetailLine::new(depth, "", format!("{}:", cases.heading)) }
}

fn add_details(step: &Step, depth: usize, lines: &mut Vec<DetailLine>) {
    if step.technique == Technique::Move {
        let changes: Vec<&str> = step.conclusions.iter().map(|change| &*change.text).collect();
        return lines
            .extend((!changes.is_empty()).then(|| DetailLine::new(depth, "now", changes.join("; "))));
    }
    if let [first, others @ ..] = &step.alike[..] {
        add_details(first, depth, lines);
        let supposed: Vec<&str> =
            others.iter().flat_map(|other| &other.supposed).map(|it| &*it.text).collect();
        return lines.extend(
            (!others.is_empty())
                .then(|| DetailLine::new(depth, "likewise", format!("if {}", supposed.join(", or if ")))),
        );
    }
    lines.extend((!step.since.is_empty()).then(|| DetailLine::new(depth, "since", step.since.clone())));
    lines.extend(step.cases.as_ref().map(|cases| case_line(cases, depth)));
    let Some(supposed) = &step.supposed else { return };
    let goes_on = step.known.iter().any(|known| known.is_conditional);
    lines.push(DetailLine::new(
        depth,
        if goes_on { "suppose still" } else { "suppose" },
        supposed.text.clone(),
    ));
    for link in &step.chain {
        if link.conclusions.is_empty() {
            let since = if link.since.is_empty() { String::new() } else { format!(", since {}", link.since) };
            lines.push(DetailLine::new(depth, "but then", link.sentence() + &since));
            continue;
        }
        lines.push(DetailLine::new(depth, "then", link.sentence()));
        if link.supposed.is_some() || link.cases.is_some() {
            add_details(link, depth + 1, lines);
        }
    }
}

/// What there is to say below a step's sentence.
pub fn details(step: &Step) -> Vec<DetailLine> {
    let mut lines = Vec::new();
    add_details(step, 0, &mut lines);
    lines
}

/// A hint names the last few findings that lead up to it, and leaves out the middle of a long supposition.
fn hint_details(hint: &Step) -> Vec<DetailLine> {
    let (own, earlier) = match hint.chain.split_last() {
        Some(steps) if hint.supposed.is_none() => steps,
        _ => (hint, &[][..]),
    };
    let mut lines = details(own);
    if lines.len() > HINT_DETAILS {
        let left_out = HINT_DETAILS - 3..lines.len() - 2;
        let gap = DetailLine::new(0, "", format!("({} on)", plural(left_out.len(), "step")));
        lines.splice(left_out, [gap]);
    }
    let (untold, told) = earlier.split_at(earlier.len().saturating_sub(HINT_EARLIER));
    let note = format!("(after {} that the whole explanation has)", plural(untold.len(), "step"));
    let note = (!untold.is_empty()).then(|| DetailLine::new(0, "", note));
    let told = told.iter().map(|step| DetailLine::new(0, "first see that", step.sentence()));
    note.into_iter().chain(told).chain(lines).collect()
}

/// A step as it is read.
pub struct Passage<'a> {
    pub title: String,
    pub step: &'a Step,
    pub lines: Vec<DetailLine>,
}

pub fn passages(explanation: &Explanation) -> impl Iterator<Item = Passage<'_>> {
    explanation.steps.iter().zip(1..).map(|(step, number)| match explanation.is_hint {
        true => Passage { title: "Hint".into(), step, lines: hint_details(step) },
        false => Passage { title: format!("Step {number}"), step, lines: details(step) },
    })
}

/// What there is to say after the last step of an explanation that has come to its end.
pub fn closing(explanation: &Explanation) -> String {
    let steps = &explanation.steps;
    let solved = format!("Solved in {}.", plural(steps.len(), "step"));
    let Some(rating) = explanation.rating else {
        return match explanation.is_hint {
            true if steps.is_empty() => "There is nothing left to find.".into(),
            true => String::new(),
            false => solved,
        };
    };
    let choices = match steps.iter().filter(|step| step.technique == Technique::Choice).count() {
        0 => String::new(),
        choices => format!(
            " The puzzle has more than one solution, and this one took {}.",
            plural(choices, "choice")
        ),
    };
    let hardest = steps.iter().enumerate().rev().max_by(|(_, a), (_, b)| a.effort.total_cmp(&b.effort));
    let hardest = hardest.map_or(String::new(), |(at, step)| {
        let name = match (&step.name, step.technique) {
            (Some(name), _) => format!(": {name}"),
            (None, Technique::Supposition) => ": a supposition".into(),
            (None, Technique::Search) => ": a search".into(),
            (None, _) => String::new(),
        };
        format!("; the hardest is step {}{name}", at + 1)
    });
    format!("{solved}{choices}\nGrade: {} (score {:.1}{hardest}).", rating.grade.name(), rating.score)
}

/// Breaks a text between its words. Later lines are set in further than the first.
fn wrapped(text: &str, indent: usize) -> String {
    let mut out = " ".repeat(indent);
    let mut width = indent;
    for (at, word) in harmless(text).split(' ').enumerate() {
        if at > 0 && width + 1 + word.width() > LINE_WIDTH {
            out += &format!("\n{}", " ".repeat(indent + 4));
            width = indent + 4;
        } else if at > 0 {
            out.push(' ');
            width += 1;
        }
        out += word;
        width += word.width();
    }
    out + "\n"
}

pub fn figure_text(figure: &Figure, style: Style) -> String {
    let lines = match figure {
        Figure::Board(board) => terminal::annotated(&board.picture, &board.overlay, style),
        Figure::Table(table) => table::lines(table),
    };
    lines.into_iter().map(|line| line + "\n").collect()
}

pub fn passage_text(passage: &Passage, with_figure: bool, style: Style) -> String {
    let mut text = wrapped(&format!("{}: {}", passage.title, passage.step.sentence()), 0);
    for line in &passage.lines {
        let words = format!("{} {} {}", line.label, line.text, line.items.join(" | "));
        text += &wrapped(words.trim(), 2 * (line.depth + 1));
    }
    text.extend(passage.step.figure.iter().filter(|_| with_figure).map(|figure| figure_text(figure, style)));
    text
}

/// The shown values of the solution, if it has been reached. A board says all that their lists and grids do.
pub fn solution_text(explanation: &Explanation, with_figures: bool) -> String {
    let Some(mut entries) = explanation.solution.clone() else { return String::new() };
    if with_figures
        && matches!(&explanation.ending, Some(Figure::Board(board)) if !board.picture.cells.is_empty())
    {
        entries.retain(|(_, value)| value.as_array().is_none());
    }
    if entries.is_empty() {
        return String::new();
    }
    let lines = solution_lines(&Shown { entries, ..Shown::default() }, None, false, Style::default());
    lines.into_iter().map(|line| line + "\n").collect()
}
