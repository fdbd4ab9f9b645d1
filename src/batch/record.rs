//! One puzzle's result in a batch.

use super::FORMAT;
use crate::diagnostic::{Diagnostic, harmless, shortened};
use crate::render::json::{self, JsonSink};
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

    fn new(status: &str, has_surprises: bool) -> Grade {
        match Grade::ALL.into_iter().find(|grade| grade.name() == status).unwrap_or_default() {
            Grade::Error => Grade::Error,
            _ if has_surprises => Grade::Unexpected,
            grade => grade,
        }
    }

    pub fn of_stored(result: &Json) -> Grade {
        Grade::new(result["status"].as_str().unwrap_or(""), result.get("surprises").is_some())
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
    pub fn stored(result: &Json) -> Record {
        let texts = |key: &str| -> Vec<&str> {
            let items = result[key].as_array().into_iter().flatten();
            items.filter_map(|item| item.as_str().or(item["message"].as_str())).collect()
        };
        let facts = ["count", "unique", "objective"]
            .into_iter()
            .filter_map(|key| Some(format!(", {key} {}", result.get(key)?)))
            .collect::<String>();
        let grade = Grade::of_stored(result);
        let note = match grade {
            Grade::Unexpected => texts("surprises").join("; "),
            _ => format!("From an earlier run{facts}."),
        };
        let entries = result["solutions"][0].as_object().into_iter().flatten();
        let answer: Vec<String> = entries.map(|(name, value)| format!("{name}: {value}")).collect();
        let remarks = ["warnings", "reasons", "surprises"].into_iter().flat_map(texts);
        Record {
            grade,
            warnings: texts("warnings").len(),
            micros: (result["stats"]["seconds"].as_f64().unwrap_or(0.0) * 1e6) as u64,
            note: one_line(&note),
            diagnostics: remarks.map(|remark| harmless(remark).into_owned() + "\n").collect(),
            answer: shortened(&answer.join("\n"), ANSWER_LENGTH).to_string(),
            picture: String::new(),
            line: json::line(result),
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

fn one_line(text: &str) -> String {
    harmless(&shortened(&text.replace(['\n', '\t'], " "), 300)).into_owned()
}
