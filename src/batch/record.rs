//! One puzzle's result in a batch.

use super::FORMAT;
use super::standing::{Gravity, ResultFacts, Standing};
use super::stored::Stored;
use crate::api::{JsonKeys, Judgement, KeyComparison, Portrait, Printable, Report, Style, Verdict};
use crate::diagnostic::{Diagnostic, harmless, shortened};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// The longest answer or verdict that a report spells out, in characters.
pub const ANSWER_LENGTH: usize = 4_000;
/// The longest verdict in a line of the table, or a cell of a sheet.
const BRIEF_LENGTH: usize = 300;
/// Larger pictures would make a report of many puzzles too heavy to open.
const PICTURE_BYTES: usize = 2 << 20;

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
    pub gravity: Gravity,
    pub warnings: usize,
    pub micros: u64,
    /// The verdict on one line.
    pub note: String,
    pub diagnostics: String,
    pub portrait: Portrait,
    /// In a shard, a hash of the files that were solved.
    pub files: Option<String>,
    /// The JSON result, without a line break.
    #[serde(skip)]
    pub line: String,
}

fn first_error(verdict: &Verdict) -> String {
    let error = verdict.diagnostics().iter().find(|diagnostic| !diagnostic.is_warning());
    error.map(Diagnostic::message).unwrap_or_default()
}

impl Record {
    fn of_verdict(verdict: &Verdict, standing: Standing, is_accepted: bool, line: String) -> Record {
        Record {
            standing,
            gravity: standing.gravity(is_accepted),
            warnings: verdict.warnings().len(),
            micros: verdict.elapsed().as_micros() as u64,
            line,
            ..Record::default()
        }
    }

    pub fn new(report: &Report, comparison: Option<&KeyComparison>, line: String) -> Record {
        let facts = ResultFacts {
            status: report.verdict().status(),
            is_expected: report.is_as_expected(),
            has_surprises: !report.surprises().is_empty(),
            is_unique: report.is_unique(),
            matches: comparison.map(KeyComparison::matches),
        };
        Record::of_verdict(report.verdict(), Standing::of_puzzle(&facts), facts.is_expected, line)
    }

    pub fn of_answer(judgement: &Judgement, line: String, color: bool) -> Record {
        let standing = Standing::of_answer(judgement.mark());
        let note =
            if standing == Standing::Error { first_error(judgement.verdict()) } else { judgement.note() };
        let record = Record {
            note: one_line(&note),
            diagnostics: judgement.remarks(Style { color, ..Style::default() }),
            ..Record::of_verdict(judgement.verdict(), standing, judgement.passes(), line)
        };
        record.portrayed(judgement.portrait())
    }

    #[must_use]
    pub fn portrayed(mut self, Portrait { mut pictures, text }: Portrait) -> Record {
        pictures.retain(|picture| picture.len() <= PICTURE_BYTES);
        self.portrait = Portrait { pictures, text: shortened(&text, ANSWER_LENGTH) };
        self
    }

    pub fn add_words(&mut self, report: &Report, comparison: Option<&KeyComparison>, color: bool) {
        let (verdict, style) = (report.verdict(), Style { color, ..Style::default() });
        let surprises = report.surprises().join("; ");
        self.note = one_line(&match (self.standing, comparison) {
            (Standing::Error, _) => first_error(verdict),
            (Standing::Skipped, _) => verdict.reasons().join(" "),
            (Standing::Unexpected, Some(comparison)) => {
                format!("{} But its [expect] fails: {surprises}", comparison.note())
            }
            (Standing::Unexpected, None) => surprises,
            (_, Some(comparison)) => comparison.note(),
            _ => report.text(style).trim_end().into(),
        });
        self.diagnostics = match self.standing {
            Standing::Skipped => verdict.diagnostics().iter().map(|warning| warning.render(color)).collect(),
            _ => {
                comparison.map(|comparison| comparison.remarks(style)).unwrap_or_default()
                    + &report.remarks(style)
            }
        };
    }

    /// The result of a puzzle that no worker finished.
    pub fn unsolved(name: &str, verdict: Verdict) -> Record {
        let report = Report::unsearched(name, verdict);
        let mut record = Record::new(&report, None, report.json_with(batch_keys(None, None)));
        record.add_words(&report, None, false);
        record
    }

    pub fn refused(name: &str, why: Diagnostic) -> Record {
        Record::unsolved(name, Verdict::refused(why))
    }

    /// A result of an earlier run.
    pub fn stored(name: &str, result: &Stored) -> Record {
        let sentences = |key| result.list(key).iter().map(words).collect::<Vec<_>>();
        let fact = |key| Some(format!(", {key} {}", Some(result.text(key)).filter(|it| !it.is_empty())?));
        let facts = result.facts();
        let standing = Standing::of_puzzle(&facts);
        let witness = result.get("witness");
        let note = match standing {
            Standing::Unexpected => sentences("surprises").join("; "),
            Standing::Error => sentences("errors").into_iter().next().unwrap_or_default(),
            Standing::Skipped => sentences("reasons").join(" "),
            Standing::Stopped if facts.matches.is_some() => sentences("reasons").join(" "),
            Standing::Stopped => format!("Stopped ({}).", result.text("stopped_by")),
            Standing::Differs => words(&witness["reason"]),
            _ => {
                let facts: String = ["count", "unique", "objective"].into_iter().filter_map(fact).collect();
                format!("From an earlier run{facts}.")
            }
        };
        let shown = match standing {
            Standing::Differs => witness["solution"].to_string(),
            _ => result.first_solution().unwrap_or_default().into(),
        };
        let shown = Stored::parse(&shown).unwrap_or_default();
        let answer: Vec<_> = shown.entries().map(|(name, value)| format!("{name}: {value}")).collect();
        let remarks = ["errors", "warnings", "conflict", "reasons", "surprises"].map(|key| result.list(key));
        let record = Record {
            standing,
            gravity: standing.gravity(facts.is_expected),
            warnings: result.list("warnings").len(),
            micros: (result.get("stats")["seconds"].as_f64().unwrap_or(0.0) * 1e6) as u64,
            note: one_line(&note),
            diagnostics: remarks.iter().flatten().map(remark).collect(),
            line: result.unstamped_line(name),
            ..Record::default()
        };
        record.portrayed(Portrait { pictures: Vec::new(), text: answer.join("\n") })
    }

    /// Puts one more key at the end of the JSON result.
    pub fn add_key(&mut self, key: &str, value: &Json) {
        self.line.pop();
        self.line += &format!(",\"{key}\":{value}}}");
    }

    pub fn seconds(&self) -> f64 {
        self.micros as f64 / 1e6
    }

    pub fn brief_note(&self) -> String {
        shortened(&self.note, BRIEF_LENGTH)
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
    harmless(&shortened(&text.replace(['\n', '\t'], " "), ANSWER_LENGTH)).into_owned()
}
