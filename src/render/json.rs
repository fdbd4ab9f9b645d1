//! The JSON result. Solutions are written as they come, and the verdict after them.

use crate::solve::{Outcome, Request, Shown, Sink, Status};
use indexmap::IndexMap;
use serde_json::{Map, Value as Json, json};
use std::io::{self, Write};

/// JSON on one line, with the control characters that `serde_json` lets through escaped as well.
pub fn line(value: &Json) -> String {
    escaped(value.to_string())
}

/// JSON text with those characters escaped. They can stand only inside its strings.
pub fn escaped(text: String) -> String {
    let steers = |c: char| ('\u{7f}'..='\u{9f}').contains(&c);
    if !text.contains(steers) {
        return text;
    }
    text.chars().map(|c| if steers(c) { format!("\\u{:04x}", c as u32) } else { c.into() }).collect()
}

pub fn solution(shown: &Shown) -> Json {
    shown.entries.iter().map(|(name, value)| (name.clone(), value.to_json())).collect()
}

/// Like `line(&solution(shown))`, without a tree that is many times the size of the text.
fn solution_line(shown: &Shown) -> String {
    let entries: IndexMap<_, _> = shown.entries.iter().map(|(name, value)| (name, value)).collect();
    escaped(serde_json::to_string(&entries).unwrap_or_default())
}

/// Every key of the result but `file` and `solutions`.
pub fn verdict(outcome: &Outcome) -> Map<String, Json> {
    let diagnostics = |warning| {
        outcome.diagnostics.iter().filter(|it| it.is_warning() == warning).map(|it| it.json()).collect()
    };
    let (stats, is_sound) = (&outcome.stats, outcome.status != Status::Error);
    let listed = |items: &[String]| (!items.is_empty()).then(|| json!(items));
    let keys = [
        ("status", Some(outcome.status.name().into())),
        ("complete", Some(outcome.complete.into())),
        ("stopped_by", outcome.halt.map(|halt| halt.name().into())),
        (
            "count",
            outcome
                .count
                .as_ref()
                .filter(|_| is_sound)
                .and_then(|count| count.to_string().parse().ok())
                .map(Json::Number),
        ),
        ("unique", outcome.unique.map(Json::from)),
        ("objective", outcome.objective.as_ref().filter(|_| is_sound).map(|objective| objective.1.clone())),
        ("optimal", outcome.objective.as_ref().filter(|_| is_sound).map(|_| outcome.optimal.into())),
        ("conflict", outcome.conflict.as_ref().map(|culprits| super::culprits::placed("rule", culprits))),
        ("conflict_minimal", outcome.conflict.as_ref().map(|_| outcome.conflict_minimal.into())),
        ("reasons", listed(&outcome.reasons)),
        ("expected", outcome.expected.map(Json::from)),
        ("surprises", listed(&outcome.surprises)),
        ("errors", Some(diagnostics(false))),
        ("warnings", Some(diagnostics(true))),
        (
            "stats",
            Some(json!({
                "seconds": outcome.seconds.as_micros() as f64 / 1e6,
                "nodes": stats.nodes,
                "failures": stats.failures,
                "propagations": stats.propagations,
                "methods": stats.method_names(),
            })),
        ),
    ];
    keys.into_iter()
        .filter_map(|(key, value)| Some((key.to_string(), value?)))
        .chain(outcome.extra.clone())
        .collect()
}

pub struct JsonSink<W> {
    out: W,
    /// What goes before the next solution, and before the next streamed move.
    separator: &'static str,
    is_in_plan: bool,
    pub failure: Option<io::Error>,
    sorted_by: Option<Option<String>>,
    /// If the solutions are sorted, the key of each, which `merge` needs. Kept only when this is `Some`.
    pub sort_keys: Option<Vec<Vec<String>>>,
}

impl<W: Write> JsonSink<W> {
    pub fn new(mut out: W, file: &str) -> Self {
        let failure = write!(out, "{{\"file\":{},\"solutions\":[", line(&file.into())).err();
        JsonSink { out, separator: "", is_in_plan: false, failure, sorted_by: None, sort_keys: None }
    }

    fn write(&mut self, parts: &[&str]) -> bool {
        if self.failure.is_none() {
            self.failure = parts.iter().try_for_each(|part| self.out.write_all(part.as_bytes())).err();
        }
        self.failure.is_none()
    }

    pub fn finish(mut self, outcome: &Outcome) -> io::Result<W> {
        let close = if self.is_in_plan { "]}]," } else { "]," };
        self.write(&[close, &line(&verdict(outcome).into())[1..], "\n"]);
        self.failure.map_or_else(|| self.out.flush(), Err).map(|()| self.out)
    }
}

impl<W: Write> Sink for JsonSink<W> {
    fn begin(&mut self, request: &Request) {
        self.sorted_by = request.sort.then(|| request.show.clone());
    }

    fn solution(&mut self, shown: &Shown) -> bool {
        if let (Some(keys), Some(show)) = (&mut self.sort_keys, &self.sorted_by) {
            keys.push([shown.sort_key(show.as_deref()), shown.sort_key(None)].concat());
        }
        let (text, separator) = (solution_line(shown), std::mem::replace(&mut self.separator, ","));
        match std::mem::take(&mut self.is_in_plan) {
            true => self.write(&[if shown.entries.is_empty() { "]" } else { "]," }, &text[1..]]),
            false => self.write(&[separator, &text]),
        }
    }

    fn streams_plans(&self) -> bool {
        true
    }

    fn plan_move(&mut self, say: &str) -> bool {
        let opening = if std::mem::replace(&mut self.is_in_plan, true) { "," } else { "{\"plan\":[" };
        self.write(&[opening, &line(&say.into())])
    }
}
