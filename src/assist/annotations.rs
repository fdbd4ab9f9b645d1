//! Errors, warnings, clashing clues and the verdict, as marks in the file that is being edited.

use super::code::{CodeRole, StringSyntax, is_name_part, scan};
use super::places::{FileRange, Placer, TextRange};
use crate::diagnostic::{Code, Diagnostic, Location, closest, harmless, listing, plural};
use crate::solve::{Culprit, Status, Verdict};
use indexmap::IndexMap;
use serde::Serialize;
use std::ops::Range;

/// How many clashing places are marked, and how many of them each mark points to.
const MOST_CLASHES: usize = 200;
const MOST_RELATED: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
    Info,
}

/// All of its texts are plain.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Annotation {
    pub range: TextRange,
    pub severity: Severity,
    /// That of the diagnostic, or `conflict`, or `verdict`.
    pub code: &'static str,
    pub message: String,
    pub related: Vec<RelatedPlace>,
    pub fix: Option<QuickFix>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RelatedPlace {
    pub place: FileRange,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct QuickFix {
    pub range: TextRange,
    pub text: String,
}

/// The marks for a verdict's errors and warnings, and for its clashing clues and rules.
pub fn annotations(verdict: &Verdict, placer: &mut Placer) -> Vec<Annotation> {
    let mut marks: Vec<_> = verdict.diagnostics.iter().map(|it| of_diagnostic(it, placer)).collect();
    marks.extend(of_conflict(verdict.conflict.as_deref().unwrap_or_default(), placer));
    marks
}

/// The mark that says how a search ended. `sentence` is the verdict in words.
pub fn summary(verdict: &Verdict, sentence: &str, placer: &mut Placer) -> Option<Annotation> {
    // Further lines speak of what the command line has printed.
    let mut lines: Vec<String> = sentence.lines().take(1).map(String::from).collect();
    lines.extend(verdict.reasons.iter().cloned());
    let culprits = verdict.conflict.as_deref().unwrap_or_default();
    if !culprits.is_empty() {
        lines.push(clash_in_words(culprits));
    }
    (!lines.is_empty()).then(|| Annotation {
        range: placer.anchor(),
        severity: if verdict.status == Status::Unsolvable { Severity::Warning } else { Severity::Info },
        code: "verdict",
        message: harmless(&lines.join("\n")).into(),
        related: related_culprits(culprits, placer),
        fix: None,
    })
}

fn of_diagnostic(diagnostic: &Diagnostic, placer: &mut Placer) -> Annotation {
    let mut message = diagnostic.message();
    let mut related = Vec::new();
    let own_range = diagnostic.location().and_then(|at| placer.own_range(at));
    if let (Some(at), None) = (diagnostic.location(), own_range) {
        related.push(RelatedPlace { place: placer.place(at), message: harmless(&message).into() });
        message = format!("in {}, line {}: {message}", at.file.name, at.line());
    }
    for label in diagnostic.other_places() {
        related.push(RelatedPlace { place: placer.place(&label.location), message: label.text.clone() });
    }
    if let Some(help) = diagnostic.help() {
        message += &format!("\n{help}");
    }
    Annotation {
        range: own_range.unwrap_or_else(|| placer.anchor()),
        severity: if diagnostic.is_warning() { Severity::Warning } else { Severity::Error },
        code: diagnostic.code(),
        message: harmless(&message).into(),
        related,
        fix: quick_fix(diagnostic, placer),
    }
}

fn quick_fix(diagnostic: &Diagnostic, placer: &Placer) -> Option<QuickFix> {
    let (meant, at) = (diagnostic.suggestion()?, diagnostic.location()?);
    // These point at just the wrong word, and may suggest one that does not look like it.
    let is_whole = [Code::UnknownKey, Code::UnknownKind, Code::NothingToRemove].map(Code::name);
    let range = misspelt_part(at, meant, is_whole.contains(&diagnostic.code()))?;
    let is_quoted = at.file.text[..range.start].ends_with(['"', '\'']);
    let is_bare_word = meant.chars().all(|it| is_name_part(it) || it == '-');
    let text = match diagnostic.code() == Code::NothingToRemove.name() && !is_quoted && !is_bare_word {
        true => format!("\"{meant}\""),
        false => meant.into(),
    };
    Some(QuickFix { range: placer.own_range(&Location { range, ..at.clone() })?, text })
}

/// The part of a place that `meant` replaces: all that is between its quotes, or one name or text in it.
fn misspelt_part(at: &Location, meant: &str, is_whole: bool) -> Option<Range<usize>> {
    let text = &at.file.text;
    let unquoted = |range: Range<usize>| {
        let written = &text[range.clone()];
        let start = range.end - written.trim_start_matches(['"', '\'', '\\']).len();
        start..start + written.trim_matches(['"', '\'', '\\']).len()
    };
    let whole = unquoted(at.range.clone());
    if is_whole {
        return Some(whole);
    }
    let mut parts = Vec::new();
    for word in scan(text, at.range.clone(), StringSyntax::Expression).words {
        if matches!(word.role, CodeRole::Name | CodeRole::Field) {
            parts.push(word.range);
        } else if word.text.ends_with(['"', '\'']) {
            let length = text[word.range.end..at.range.end].find(word.text).unwrap_or(0);
            parts.push(unquoted(word.range.end..word.range.end + length));
        }
    }
    parts.push(whole);
    let near = parts.into_iter().filter(|part| closest(&text[part.clone()], [meant]).is_some());
    near.min_by_key(|part| strsim::osa_distance(&text[part.clone()], meant))
}

fn clash_in_words(culprits: &[Culprit]) -> String {
    let names = listing(culprits.iter().map(|culprit| format!("\"{}\"", culprit.rule)), "and");
    match culprits.len() {
        1 => format!("This rule cannot hold: {names}."),
        count => format!("These {} cannot all hold: {names}.", plural(count, "rule")),
    }
}

fn related_culprits(culprits: &[Culprit], placer: &mut Placer) -> Vec<RelatedPlace> {
    let mut related = Vec::new();
    for culprit in culprits {
        if let Some(at) = culprit.location.as_ref().filter(|at| !at.file.built_in)
            && related.len() < MOST_RELATED
        {
            related.push(RelatedPlace { place: placer.place(at), message: harmless(&culprit.rule).into() });
        }
    }
    related
}

fn of_conflict(culprits: &[Culprit], placer: &Placer) -> Vec<Annotation> {
    let mut by_place = IndexMap::<(usize, usize), (TextRange, Vec<&str>)>::new();
    for culprit in culprits {
        if let Some(at) = culprit.location.as_ref().filter(|_| by_place.len() < MOST_CLASHES)
            && let Some(range) = placer.own_range(at)
        {
            let (_, names) = by_place.entry((at.range.start, at.range.end)).or_insert((range, Vec::new()));
            names.push(&culprit.rule);
        }
    }
    let mark = |(range, names): (TextRange, Vec<&str>)| {
        let others =
            culprits.iter().map(|culprit| culprit.rule.as_str()).filter(|rule| !names.contains(rule));
        let others = listing(others.map(|rule| format!("\"{rule}\"")), "and");
        let own = listing(names.iter().map(|rule| format!("\"{rule}\"")), "and");
        let message = match others.is_empty() {
            true => format!("{own} cannot hold"),
            false => format!("{own} cannot hold together with {others}"),
        };
        let message = harmless(&message).into();
        Annotation {
            range,
            severity: Severity::Error,
            code: "conflict",
            message,
            related: Vec::new(),
            fix: None,
        }
    };
    by_place.into_values().map(mark).collect()
}
