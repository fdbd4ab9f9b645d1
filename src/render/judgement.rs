//! The verdict on a proposed answer, in words and as JSON.

use super::culprits::{bullets, labels, placed};
use super::json::JsonKeys;
use super::text::solution_lines;
use super::{Style, verdict};
use crate::analyze::verify::Findings;
use crate::diagnostic::{Snippet, harmless, listing, plural, render};
use crate::solve::{Culprit, Shown, SolutionCount, Status, Verdict};

/// The texts that `solve` may print for a solution: with or without its picture, alone or in a list.
pub fn printed_forms(shown: &Shown) -> Vec<String> {
    let plain = Shown { entries: shown.entries.clone(), ..Shown::default() };
    let mut forms = Vec::new();
    for (shown, ascii) in [(shown, false), (shown, true), (&plain, false)] {
        for is_listed in [false, true] {
            forms.push(solution_lines(shown, None, is_listed, Style { color: false, ascii }).join("\n"));
        }
    }
    forms
}

/// The findings as keys of the JSON result.
pub fn keys(verdict: &Verdict, findings: &Findings) -> JsonKeys {
    let mut keys = JsonKeys::new();
    keys.extend(findings.read_as.clone().map(|name| ("read_as".into(), name.into())));
    keys.extend(findings.right_answers.map(|count| ("right_answers".into(), count.into())));
    match verdict.status {
        Status::Solved => {
            keys.insert("whole".into(), findings.is_whole.into());
            keys.extend(findings.better.as_ref().map(|_| ("optimal".into(), false.into())));
        }
        Status::Unsolvable => {
            keys.insert("broken".into(), placed("rule", &findings.broken));
            keys.insert("blamed".into(), placed("entry", &findings.blamed));
            keys.extend(findings.bad_move.map(|number| ("bad_move".into(), number.into())));
        }
        _ => {}
    }
    keys
}

pub fn sentence(verdict: &Verdict, findings: &Findings, is_strict: bool) -> String {
    if let Some(summary) = &findings.summary {
        return harmless(summary).into_owned();
    }
    let noun = if verdict.request.is_plan { "plan" } else { "answer" };
    let measure = if verdict.request.is_plan { "cost" } else { "objective" };
    let text = match (verdict.status, &verdict.objective, &findings.better) {
        (Status::Unsolvable, ..) if findings.is_hopeless => {
            "No answer is right: the puzzle has no solution.".into()
        }
        (Status::Unsolvable, ..) => format!("The {noun} is wrong."),
        (Status::Solved, ..) if is_strict && findings.is_blank => format!("The {noun} is blank."),
        (Status::Solved, ..) if is_strict && !findings.is_whole => {
            format!("The {noun} is right so far, but not whole.")
        }
        (Status::Solved, ..) if !findings.is_whole => format!("Right so far: the {noun} can be completed."),
        (Status::Solved, None, None) => format!("The {noun} is right."),
        (Status::Solved, None, Some(best)) => {
            format!("The {noun} keeps every rule, but is not the best: {measure} {best} is possible.")
        }
        (Status::Solved, Some((own, _)), Some(best)) => {
            format!(
                "The {noun} keeps every rule, but is not the best: its {measure} is {own}, and {best} is possible."
            )
        }
        (Status::Solved, Some(_), None) if !findings.has_objective => format!("The {noun} is right."),
        (Status::Solved, Some((own, _)), None) => {
            let proof = if verdict.optimal { "proved" } else { "not proved" };
            format!("The {noun} is right, with {measure} {own}, {proof} the best.")
        }
        _ => verdict::sentence(verdict, &SolutionCount::default()),
    };
    let mut lines = Vec::from_iter(findings.read_as.as_ref().map(|name| format!("Read as `{name}`.")));
    lines.extend(findings.right_answers.map(|right| match verdict.status {
        Status::Solved if findings.are_all_right => format!("All {right} are right. Of the first:"),
        _ => format!("There are several, and this is about number {}:", right + 1),
    }));
    lines.push(text);
    harmless(&lines.join("\n")).into_owned()
}

/// Why an answer is wrong, on one line. Empty for any other.
pub fn reason(verdict: &Verdict, findings: &Findings) -> String {
    let names = |rules: &[Culprit]| listing(rules.iter().map(|rule| format!("\"{}\"", rule.rule)), "and");
    match (&verdict.reasons[..], &findings.broken[..]) {
        _ if verdict.status != Status::Unsolvable || findings.is_hopeless => String::new(),
        ([], []) => {
            format!("It cannot keep {} together.", names(verdict.conflict.as_deref().unwrap_or_default()))
        }
        ([], broken) => format!("It breaks {}.", names(broken)),
        (reasons, _) => reasons.join(" "),
    }
}

/// Errors, warnings, and why the answer is wrong.
pub fn diagnostics(verdict: &Verdict, findings: &Findings, color: bool) -> String {
    if verdict.status != Status::Unsolvable || findings.is_hopeless {
        return verdict::diagnostics(verdict, &[], color);
    }
    let mut parts: Vec<String> =
        verdict.diagnostics.iter().map(|diagnostic| diagnostic.render(color)).collect();
    let broken = &findings.broken;
    let clashing = verdict.conflict.as_deref().unwrap_or_default();
    let message = match &verdict.reasons[..] {
        [] if broken.is_empty() => format!(
            "the answer breaks no rule by itself, but it cannot keep these {} together:{}",
            plural(clashing.len(), "rule"),
            bullets(clashing)
        ),
        [] => format!("the answer breaks {}:{}", plural(broken.len(), "rule"), bullets(broken)),
        reasons => reasons.join("\n"),
    };
    let entries = listing(findings.blamed.iter().map(|entry| &entry.rule), "and");
    let help = match (findings.blamed.len(), broken.first()) {
        _ if !verdict.reasons.is_empty() => None,
        (0, _) => None,
        (1, _) => Some(format!("this cannot be right: {entries}")),
        (_, Some(first)) if broken.len() > 1 => Some(format!("\"{}\" is broken by {entries}", first.rule)),
        _ => Some(format!("these cannot all be right: {entries}")),
    };
    let labels = labels(findings.blamed.iter().chain(broken.iter().take(3)));
    parts.push(render(&Snippet { code: Some("wrong".into()), warning: false, message, help, labels }, color));
    parts.join("\n")
}
