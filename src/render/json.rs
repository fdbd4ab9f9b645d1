//! The JSON result. Solutions are written as they come, and the verdict after them.

use crate::solve::{Census, PlanBound, Request, Shown, Sink, SolutionCount, Status, Verdict};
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

/// Keys of a JSON result, in their order.
pub type JsonKeys = Map<String, Json>;

/// The keys that the results of all questions share, but for `file` and `solutions`.
pub fn verdict(verdict: &Verdict, found: &SolutionCount) -> JsonKeys {
    let diagnostics = |warning| {
        verdict.diagnostics.iter().filter(|it| it.is_warning() == warning).map(|it| it.json()).collect()
    };
    let is_sound = verdict.status != Status::Error;
    let count = found.count.as_ref().filter(|_| is_sound);
    let objective = verdict.objective.as_ref().filter(|_| is_sound);
    let listed = |items: &[String]| (!items.is_empty()).then(|| json!(items));
    let stats = json!({
        "seconds": verdict.seconds.as_micros() as f64 / 1e6,
        "nodes": verdict.stats.nodes,
        "failures": verdict.stats.failures,
        "propagations": verdict.stats.propagations,
        "methods": verdict.stats.method_names(),
    });
    let (fewest_moves, least_cost) = match &found.plan_bound {
        Some(PlanBound::Moves(moves)) => (Some(json!(moves)), None),
        Some(PlanBound::Cost(_, cost)) => (None, Some(cost.clone())),
        None => (None, None),
    };
    let keys = [
        ("status", Some(verdict.status.name().into())),
        ("complete", Some(verdict.complete.into())),
        ("stopped_by", verdict.halt.map(|halt| halt.name().into())),
        ("count", count.and_then(|count| count.to_string().parse().ok()).map(Json::Number)),
        ("count_estimate", found.count_estimate().and_then(|about| about.parse().ok()).map(Json::Number)),
        ("fewest_moves", fewest_moves),
        ("least_cost", least_cost),
        ("census", found.census.as_ref().filter(|_| is_sound).map(census)),
        ("unique", found.unique.map(Json::from)),
        ("objective", objective.map(|(_, json)| json.clone())),
        ("optimal", objective.map(|_| verdict.optimal.into())),
        ("bound", verdict.bound.as_ref().map(|(_, json)| json.clone())),
        ("conflict", verdict.conflict.as_ref().map(|culprits| super::culprits::placed("rule", culprits))),
        ("conflict_minimal", verdict.conflict.as_ref().map(|_| verdict.conflict_minimal.into())),
        ("reasons", listed(&verdict.reasons)),
        ("expected", found.expected.map(Json::from)),
        ("surprises", listed(&found.surprises)),
        ("errors", Some(diagnostics(false))),
        ("warnings", Some(diagnostics(true))),
        ("stats", Some(stats)),
        ("symmetries", found.symmetries.map(Json::from)),
    ];
    keys.into_iter().filter_map(|(key, value)| Some((key.to_string(), value?))).collect()
}

fn census(census: &Census) -> Json {
    let mut keys = json!({ "states": census.states(), "distances": census.distances });
    if !census.farthest.is_empty() {
        keys["farthest"] =
            census.farthest.iter().map(|value| (value.name.clone(), value.json.clone())).collect();
    }
    keys
}

/// A whole result, from solutions that are JSON already. `keys` is not empty.
pub fn result<'a>(file: &str, solutions: impl IntoIterator<Item = &'a str>, keys: JsonKeys) -> String {
    let solutions = Vec::from_iter(solutions).join(",");
    format!("{{\"file\":{},\"solutions\":[{solutions}],{}", line(&file.into()), &line(&keys.into())[1..])
}

pub struct JsonSink<W> {
    out: W,
    /// What goes before the next solution, and before the next streamed move.
    separator: &'static str,
    is_in_plan: bool,
    failure: Option<io::Error>,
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
        for part in parts {
            if self.failure.is_none() {
                self.failure = self.out.write_all(part.as_bytes()).err();
            }
        }
        self.failure.is_none()
    }

    pub fn finish(mut self, keys: JsonKeys) -> io::Result<W> {
        let close = if self.is_in_plan { "]}]," } else { "]," };
        self.write(&[close, &line(&keys.into())[1..], "\n"]);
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
        let text = solution_line(shown);
        let separator = std::mem::replace(&mut self.separator, ",");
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
