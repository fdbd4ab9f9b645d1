//! One puzzle's result in a batch.

use super::FORMAT;
use super::stored::Stored;
use crate::api::{JsonKeys, Printable, Report, Status, Style, Verdict};
use crate::diagnostic::{Diagnostic, harmless, shortened};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// The longest answer that a report spells out, in characters.
pub const ANSWER_LENGTH: usize = 4_000;

/// How a puzzle counts in the totals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Standing {
    Solved,
    Unsolvable,
    /// Its `[expect]` was not met.
    Unexpected,
    Stopped,
    #[default]
    Error,
    Skipped,
}

impl Standing {
    pub const ALL: [Standing; 6] = [
        Standing::Solved,
        Standing::Unsolvable,
        Standing::Unexpected,
        Standing::Stopped,
        Standing::Error,
        Standing::Skipped,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Standing::Solved => "solved",
            Standing::Unsolvable => "unsolvable",
            Standing::Unexpected => "unexpected",
            Standing::Stopped => "stopped",
            Standing::Error => "error",
            Standing::Skipped => "skipped",
        }
    }

    pub fn new(status: Status, has_surprises: bool) -> Standing {
        match status {
            Status::Error => Standing::Error,
            _ if has_surprises => Standing::Unexpected,
            Status::Solved => Standing::Solved,
            Status::Unsolvable => Standing::Unsolvable,
            Status::Stopped => Standing::Stopped,
            Status::Skipped => Standing::Skipped,
        }
    }
}

/// The keys that a batch adds to a JSON result.
pub fn batch_keys(title: Option<&str>, fingerprint: Option<String>) -> JsonKeys {
    let mut keys = JsonKeys::new();
    keys.extend(title.map(|title| ("title".into(), title.into())));
    keys.extend(fingerprint.map(|fingerprint| ("fingerprint".into(), fingerprint.into())));
    keys.insert("format".into(), FORMAT.into());
    keys
}

/// The texts for people are empty unless the run has a use for them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    pub standing: Standing,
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
    pub fn new(report: &Report, line: String) -> Record {
        let verdict = report.verdict();
        Record {
            standing: Standing::new(verdict.status(), !report.surprises().is_empty()),
            warnings: verdict.warnings().len(),
            micros: verdict.elapsed().as_micros() as u64,
            line,
            ..Record::default()
        }
    }

    pub fn add_words(&mut self, report: &Report, color: bool) {
        let (verdict, style) = (report.verdict(), Style { color, ..Style::default() });
        let error = verdict.diagnostics().iter().find(|diagnostic| !diagnostic.is_warning());
        self.note = one_line(&match self.standing {
            Standing::Error => error.map(Diagnostic::message).unwrap_or_default(),
            Standing::Unexpected => report.surprises().join("; "),
            Standing::Skipped => verdict.reasons().join(" "),
            _ => report.text(style).trim_end().into(),
        });
        self.diagnostics = match self.standing {
            Standing::Skipped => verdict.diagnostics().iter().map(|warning| warning.render(color)).collect(),
            _ => report.remarks(style),
        };
    }

    /// The result of a puzzle that no worker finished.
    pub fn unsolved(name: &str, verdict: Verdict) -> Record {
        let report = Report::unsearched(name, verdict);
        let mut record = Record::new(&report, report.json_with(batch_keys(None, None)));
        record.add_words(&report, false);
        record
    }

    pub fn refused(name: &str, why: Diagnostic) -> Record {
        Record::unsolved(name, Verdict::refused(why))
    }

    /// A result of an earlier run.
    pub fn stored(name: &str, result: &Stored) -> Record {
        let sentences = |key| result.list(key).iter().map(words).collect::<Vec<_>>();
        let fact = |key| Some(format!(", {key} {}", Some(result.text(key)).filter(|it| !it.is_empty())?));
        let standing = result.standing();
        let note = match standing {
            Standing::Unexpected => sentences("surprises").join("; "),
            Standing::Error => sentences("errors").into_iter().next().unwrap_or_default(),
            Standing::Skipped => sentences("reasons").join(" "),
            Standing::Stopped => format!("Stopped ({}).", result.text("stopped_by")),
            Standing::Solved | Standing::Unsolvable => {
                let facts: String = ["count", "unique", "objective"].into_iter().filter_map(fact).collect();
                format!("From an earlier run{facts}.")
            }
        };
        let first = result.first_solution().and_then(Stored::parse).unwrap_or_default();
        let answer: Vec<_> = first.entries().map(|(name, value)| format!("{name}: {value}")).collect();
        let remarks = ["errors", "warnings", "conflict", "reasons", "surprises"].map(|key| result.list(key));
        Record {
            standing,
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
