//! An explanation as text and as JSON.

use super::json::JsonKeys;
use super::text::solution_lines;
use super::{Style, series, terminal};
use crate::analyze::explain::{Explanation, Grade, Relation, Statement, Step, Technique};
use crate::diagnostic::{harmless, plural};
use crate::picture::Picture;
use crate::solve::Shown;
use crate::value::Value;
use serde_json::{Value as Json, json};

/// A longer run of clues is shown as one step.
const MOST_CLUES: usize = 4;
const LINE_WIDTH: usize = 100;

fn words(statement: &Statement) -> String {
    let verb = match statement.relation {
        Relation::Is => "=",
        Relation::Among => "is",
        Relation::IsNot => "is not",
        Relation::AtLeast => ">=",
        Relation::AtMost => "<=",
    };
    format!(
        "{} {verb} {}",
        statement.subject,
        series(statement.values.iter().map(Value::quoted).collect(), "or")
    )
}

fn statement_json(statement: &Statement, supposed: Option<&Statement>) -> Json {
    let values = || statement.values.iter().map(Value::to_json).collect();
    let (key, value) = match statement.relation {
        Relation::Is => ("is", statement.values[0].to_json()),
        Relation::Among => ("among", values()),
        Relation::IsNot => ("is_not", values()),
        Relation::AtLeast => ("at_least", statement.values[0].to_json()),
        Relation::AtMost => ("at_most", statement.values[0].to_json()),
    };
    let mut json = json!({"subject": statement.subject, key: value, "text": words(statement)});
    if let Some(supposed) = supposed.filter(|_| statement.is_conditional) {
        json["text"] = format!("if {}, then {}", words(supposed), words(statement)).into();
        json["if"] = statement_json(supposed, None);
    }
    json
}

fn step_json(step: &Step) -> Json {
    let all = |statements: &[Statement]| {
        statements.iter().map(|it| statement_json(it, step.supposed.as_ref())).collect::<Json>()
    };
    let mut json = json!({
        "technique": step.technique.name(),
        "rules": step.rules,
        "known": all(&step.known),
        "conclusions": all(&step.conclusions),
    });
    if let Some(supposed) = &step.supposed {
        json["suppose"] = statement_json(supposed, None);
    }
    if !step.chain.is_empty() {
        json["chain"] = step.chain.iter().map(step_json).collect();
    }
    json
}

/// The steps and the grade, as keys of the JSON result.
pub fn keys(explanation: &Explanation) -> JsonKeys {
    let mut keys = JsonKeys::new();
    keys.insert("steps".into(), explanation.steps.iter().map(step_json).collect());
    keys.extend(explanation.grade.map(|(grade, _)| ("grade".into(), grade.name().into())));
    keys
}

/// What a step finds, or the move that it makes.
pub fn heading(step: &Step) -> String {
    if step.technique == Technique::Move { step.rules.concat() } else { outcome_of(step) }
}

/// A step as it is read: a heading, and lines that each have a depth and a label.
pub struct Passage<'a> {
    pub title: String,
    pub heading: String,
    pub lines: Vec<PassageLine>,
    pub board: Option<&'a Picture>,
}

pub struct PassageLine {
    pub depth: usize,
    pub label: &'static str,
    pub items: Vec<String>,
}

fn outcome_of(step: &Step) -> String {
    match &step.conclusions[..] {
        [] if step.rules.len() == 1 => "this rule breaks".into(),
        [] => "these rules break".into(),
        [.., last] if last.is_conditional => {
            format!("if {}, then {}", step.supposed.as_ref().map_or(String::new(), words), words(last))
        }
        some => some.iter().map(words).collect::<Vec<_>>().join("; "),
    }
}

fn add_lines(step: &Step, depth: usize, lines: &mut Vec<PassageLine>) {
    let mut add = |label, items: Vec<String>| {
        lines.extend((!items.is_empty()).then_some(PassageLine { depth, label, items }))
    };
    if let Some(supposed) = &step.supposed {
        let goes_on = step.known.iter().any(|known| known.is_conditional);
        add(if goes_on { "suppose again" } else { "suppose" }, vec![words(supposed)]);
    } else if step.chain.is_empty() {
        let label = match step.technique {
            Technique::Move => return add("now", step.conclusions.iter().map(words).collect()),
            Technique::Choice => {
                return add("by choice,", vec!["since another solution has another value here".into()]);
            }
            Technique::Cases => "by trying each case of",
            Technique::Search => "by a search with",
            _ => "by",
        };
        add(label, step.rules.iter().map(|rule| format!("\"{rule}\"")).collect());
        add("since", step.known.iter().map(words).collect());
    }
    for (at, inner) in step.chain.iter().enumerate() {
        let label = if at == 0 && step.supposed.is_none() { "first" } else { "then" };
        lines.push(PassageLine { depth, label, items: vec![outcome_of(inner)] });
        add_lines(inner, depth + 1, lines);
    }
}

pub fn passages(explanation: &Explanation) -> Vec<Passage<'_>> {
    let steps = &explanation.steps;
    let clues = steps.iter().take_while(|step| step.technique == Technique::Clue).count();
    let skipped = if clues > MOST_CLUES && steps[0].board.is_some() { clues } else { 0 };
    let opening = (skipped > 0).then(|| Passage {
        title: format!("Steps 1 to {clues}"),
        heading: "the clues".into(),
        lines: Vec::new(),
        board: explanation.board.as_ref(),
    });
    let passage = |(step, number): (&'_ Step, usize)| {
        let mut lines = Vec::new();
        add_lines(step, 0, &mut lines);
        let title = if explanation.is_hint { "Hint".into() } else { format!("Step {number}") };
        let heading = heading(step);
        Passage { title, heading, lines, board: steps[number - 1].board.as_ref() }
    };
    opening.into_iter().chain(steps.iter().zip(1..).skip(skipped).map(passage)).collect()
}

/// What there is to say after the last step of an explanation that has come to its end.
pub fn closing(explanation: &Explanation) -> String {
    let count = |technique| explanation.steps.iter().filter(|step| step.technique == technique).count();
    let solved = format!("Solved in {}.", plural(explanation.steps.len(), "step"));
    let Some((grade, first)) = explanation.grade else {
        return match explanation.is_hint {
            true if explanation.steps.is_empty() => "There is nothing left to find.".into(),
            true => String::new(),
            false => solved,
        };
    };
    let why = match (grade, explanation.steps.get(first.saturating_sub(1)).map(|step| step.technique)) {
        (Grade::Easy, _) => "no step needs more than the rules as they stand".into(),
        (_, Some(Technique::Cases)) => format!("step {first} takes the cases of a rule"),
        (_, Some(Technique::Search)) => format!("step {first} takes a search"),
        (Grade::Medium, _) => format!("step {first} takes a short supposition"),
        (Grade::Hard, _) => format!("step {first} takes a long supposition"),
        (Grade::Extreme, _) => format!("step {first} takes one supposition inside another"),
    };
    let choices = match count(Technique::Choice) {
        0 => String::new(),
        choices => format!(
            " The puzzle has more than one solution, and this one took {}.",
            plural(choices, "choice")
        ),
    };
    format!("{solved}{choices}\nGrade: {} ({why}).", grade.name())
}

/// The items after their label, on as many lines as they need.
fn wrapped(line: &PassageLine) -> String {
    let indent = "  ".repeat(line.depth + 1);
    let mut text = format!("{indent}{}", line.label);
    let mut width = text.len();
    for (at, item) in line.items.iter().enumerate() {
        if at > 0 && width + item.len() + 2 > LINE_WIDTH {
            text += &format!("\n{indent}   ");
            width = indent.len() + 3;
        }
        text += &format!(" {item}{}", if at + 1 < line.items.len() { ";" } else { "" });
        width += item.len() + 2;
    }
    text
}

pub fn passage_text(passage: &Passage, with_board: bool, style: Style) -> String {
    let lines = [format!("{}: {}", passage.title, passage.heading)]
        .into_iter()
        .chain(passage.lines.iter().map(wrapped));
    let board =
        passage.board.filter(|_| with_board).map_or(Vec::new(), |board| terminal::lines(board, style));
    lines.map(|line| harmless(&line).into_owned()).chain(board).map(|line| line + "\n").collect()
}

/// The shown values of the solution, if it has been reached.
pub fn solution_text(explanation: &Explanation) -> String {
    let Some(entries) = explanation.solution.clone() else { return String::new() };
    let lines = solution_lines(&Shown { entries, ..Shown::default() }, None, false, Style::default());
    lines.into_iter().map(|line| line + "\n").collect()
}
