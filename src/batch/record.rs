//! One puzzle's result in a batch.

use super::FORMAT;
use super::stored::Stored;
use crate::diagnostic::{Diagnostic, harmless, shortened};
use crate::render::json::JsonSink;
use crate::render::verdict;
use crate::solve::{Outcome, Status};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// The longest answer that a report spells out, in characters.
pub const ANSWER_LENGTH: usize = 4_000;

/// How a puzzle counts in the totals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grade {
    Solved,
    Unsolvable,
    /// Its `[expect]` was not met.
    Unexpected,
    Stopped,
    #[default]
    Error,
    Skipped,
}

impl Grade {
    pub const ALL: [Grade; 6] =
        [Grade::Solved, Grade::Unsolvable, Grade::Unexpected, Grade::Stopped, Grade::Error, Grade::Skipped];

    pub fn name(self) -> &'static str {
        ["solved", "unsolvable", "unexpected", "stopped", "error", "skipped"][self as usize]
    }

    pub fn new(status: &str, has_surprises: bool) -> Grade {
        match Grade::ALL.into_iter().find(|grade| grade.name() == status).unwrap_or_default() {
            Grade::Error => Grade::Error,
            _ if has_surprises => Grade::Unexpected,
            grade => grade,
        }
    }
}

/// The texts for people are empty unless the run has a use for them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    pub grade: Grade,
    pub warnings: usize,
    pub micros: u64,
    /// The verdict on one line.
    pub note: String,
    pub diagnostics: String,
    /// The first solution.
    pub answer: String,
    /// An SVG document.
    pub picture: String,
    /// In a shard, a hash of the files that were solved.
    pub files: Option<String>,
    /// The JSON result, without a line break.
    #[serde(skip)]
    pub line: String,
}

impl Record {
    /// Ends the JSON result that `sink` has begun.
    pub fn new(sink: JsonSink<Vec<u8>>, outcome: &mut Outcome) -> Record {
        outcome.extra.insert("format".into(), FORMAT.into());
        let mut line =
            sink.finish(outcome).ok().and_then(|line| String::from_utf8(line).ok()).unwrap_or_default();
        line.pop();
        Record {
            grade: Grade::new(outcome.status.name(), !outcome.surprises.is_empty()),
            warnings: outcome.diagnostics.iter().filter(|diagnostic| diagnostic.is_warning()).count(),
            micros: outcome.seconds.as_micros() as u64,
            line,
            ..Record::default()
        }
    }

    pub fn add_words(&mut self, outcome: &Outcome, color: bool) {
        let error = outcome.diagnostics.iter().find(|diagnostic| !diagnostic.is_warning());
        self.note = one_line(&match self.grade {
            Grade::Error => error.map(Diagnostic::message).unwrap_or_default(),
            Grade::Unexpected => outcome.surprises.join("; "),
            Grade::Skipped => outcome.reasons.join(" "),
            _ => verdict::sentence(outcome),
        });
        self.diagnostics = match self.grade {
            Grade::Skipped => outcome.diagnostics.iter().map(|warning| warning.render(color)).collect(),
            _ => verdict::diagnostics(outcome, color),
        };
    }

    /// The result of a puzzle that no worker finished.
    pub fn unsolved(name: &str, mut outcome: Outcome) -> Record {
        let mut record = Record::new(JsonSink::new(Vec::new(), name), &mut outcome);
        record.add_words(&outcome, false);
        record
    }

    pub fn refused(name: &str, why: Diagnostic) -> Record {
        Record::unsolved(
            name,
            Outcome { status: Status::Error, diagnostics: vec![why], ..Outcome::default() },
        )
    }

    /// A result of an earlier run.
    pub fn stored(name: &str, result: &Stored) -> Record {
        let sentences = |key| result.list(key).iter().map(words).collect::<Vec<_>>();
        let fact = |key| Some(format!(", {key} {}", Some(result.text(key)).filter(|it| !it.is_empty())?));
        let grade = result.grade();
        let note = match grade {
            Grade::Unexpected => sentences("surprises").join("; "),
            Grade::Error => sentences("errors").into_iter().next().unwrap_or_default(),
            Grade::Skipped => sentences("reasons").join(" "),
            Grade::Stopped => format!("Stopped ({}).", result.text("stopped_by")),
            Grade::Solved | Grade::Unsolvable => {
                let facts: String = ["count", "unique", "objective"].into_iter().filter_map(fact).collect();
                format!("From an earlier run{facts}.")
            }
        };
        let first = result.first_solution().and_then(Stored::parse).unwrap_or_default();
        let answer: Vec<_> = first.entries().map(|(name, value)| format!("{name}: {value}")).collect();
        let remarks = ["errors", "warnings", "conflict", "reasons", "surprises"].map(|key| result.list(key));
        Record {
            grade,
            warnings: result.list("warnings").len(),
            micros: (result.get("stats")["seconds"].as_f64().unwrap_or(0.0) * 1e6) as u64,
            note: one_line(&note),
            diagnostics: remarks.iter().flatten().map(remark).collect(),
            answer: shortened(&answer.join("\n"), ANSWER_LENGTH).to_string(),
            picture: String::new(),
            files: None,
            line: result.unstamped_line(name),
        }
    }

    /// Puts one more key at the end of the JSON result.
    pub fn add_key(&mut self, key: &str, value: &Json) {
        self.line.pop();
        self.line += &format!(",\"{key}\":{value}}}");
    }

    pub fn seconds(&self) -> f64 {
        self.micros as f64 / 1e6
    }
}

/// What a stored sentence, diagnostic or rule of a conflict says.
fn words(item: &Json) -> String {
    let rule = item["rule"].as_str().map(|rule| format!("in conflict: {rule}"));
    rule.unwrap_or_else(|| item["message"].as_str().or(item.as_str()).unwrap_or_default().into())
}

/// A line with those words, after their place if they have one.
fn remark(item: &Json) -> String {
    let place = item["file"].as_str().map(|file| format!("{file}:{}:{}: ", item["line"], item["column"]));
    harmless(&format!("{}{}\n", place.unwrap_or_default(), words(item))).into_owned()
}

fn one_line(text: &str) -> String {
    harmless(&shortened(&text.replace(['\n', '\t'], " "), 300)).into_owned()
}
