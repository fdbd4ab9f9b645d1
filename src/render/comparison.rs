//! How a file compares with a key, in words and as JSON.

use super::culprits::{labels, placed};
use super::json::JsonKeys;
use super::text::solution_lines;
use super::{Style, verdict};
use crate::analyze::against::{Author, Disagreement, KeyMatch, Witness};
use crate::diagnostic::{Snippet, harmless, listing, render, shortened};
use crate::picture::CaptionedPicture;
use crate::solve::{Shown, Status};
use crate::value::Value;
use serde_json::{Value as Json, json};

fn quoted_names(names: &[String]) -> String {
    listing(names.iter().map(|name| format!("`{name}`")), "and")
}

/// What the witness breaks, as the end of a sentence.
fn breach(witness: &Witness, whose: &str) -> String {
    let names = listing(witness.rules.iter().map(|rule| format!("\"{}\"", rule.rule)), "and");
    match witness.rules.len() {
        0 => String::new(),
        1 => format!(", by {whose} rule {names}"),
        _ => format!(", by {whose} rules {names} together"),
    }
}

fn reason(witness: &Witness) -> String {
    let sentence = match &witness.disagreement {
        Disagreement::OnlyIn(Author::Student) => {
            format!("It allows a solution that the key forbids{}.", breach(witness, "the key's"))
        }
        Disagreement::OnlyIn(Author::Key) => {
            format!("It forbids a solution of the key{}.", breach(witness, "its own"))
        }
        Disagreement::OnlyBestIn(Author::Student) => {
            "One of its best solutions is not among the key's best.".into()
        }
        Disagreement::OnlyBestIn(Author::Key) => {
            "One of the key's best solutions is not among its best.".into()
        }
        Disagreement::Optimum { student: Some(own), key: Some(key) } => {
            format!("Its optimum is {own}, and the key's is {key}.")
        }
        Disagreement::Optimum { key: Some(key), .. } => {
            format!("It has no objective, and the key's optimum is {key}.")
        }
        Disagreement::Optimum { .. } => "It has an objective, and the key has none.".into(),
        Disagreement::Missing(names) => format!("It does not show {}, as the key does.", quoted_names(names)),
    };
    harmless(&[&[sentence][..], &witness.notes].concat().join(" ")).into_owned()
}

/// The verdict on one line. That on a file with an error is left to its diagnostics.
pub fn sentence(outcome: &KeyMatch) -> String {
    match outcome {
        KeyMatch::Same { implied } if implied.is_empty() => "It matches the key, and that is proved.".into(),
        KeyMatch::Same { implied } => {
            let names = harmless(&quoted_names(implied)).into_owned();
            format!(
                "It matches the key, and that is proved. It does not show {names}, but has what fixes that."
            )
        }
        KeyMatch::Differs(witness) => reason(witness),
        KeyMatch::Stopped(halt) => {
            format!("Stopped by {}, before the comparison with the key was settled.", verdict::cause(*halt))
        }
        KeyMatch::Undecided(why) => format!("It cannot be compared with the key: {}.", harmless(why)),
        KeyMatch::Faulty => String::new(),
    }
}

/// The witness's values, and with `is_drawn` its board.
pub fn witness_text(witness: &Witness, is_drawn: bool, style: Style) -> String {
    let picture = witness.picture.clone().filter(|_| is_drawn);
    let pictures =
        picture.map(|picture| CaptionedPicture { caption: String::new(), picture }).into_iter().collect();
    solution_lines(
        &Shown { entries: witness.solution.clone(), pictures, is_streamed: false },
        None,
        false,
        style,
    )
    .join("\n")
}

/// Its first value, for a table.
pub fn witness_in_brief(witness: &Witness) -> Option<String> {
    let (name, value) = witness.solution.first()?;
    Some(harmless(&format!("{name} = {}", shortened(&value.quoted(), 120))).into_owned())
}

/// Where the rules that the witness breaks are written, if that is in a file of the user's.
pub fn diagnostics(witness: &Witness, color: bool) -> String {
    let labels = labels(&witness.rules);
    if labels.is_empty() {
        return String::new();
    }
    render(
        &Snippet {
            code: Some("differs".into()),
            warning: false,
            message: reason(witness),
            help: None,
            labels,
        },
        color,
    )
}

fn witness_json(witness: &Witness) -> Json {
    let kind = match witness.disagreement {
        Disagreement::OnlyIn(Author::Student) => "allowed",
        Disagreement::OnlyIn(Author::Key) => "forbidden",
        Disagreement::OnlyBestIn(Author::Student) => "best",
        Disagreement::OnlyBestIn(Author::Key) => "not-best",
        Disagreement::Optimum { .. } => "optimum",
        Disagreement::Missing(_) => "missing",
    };
    let mut keys = json!({ "kind": kind, "reason": reason(witness) });
    if !witness.solution.is_empty() {
        keys["solution"] =
            witness.solution.iter().map(|(name, value)| (name.clone(), value.to_json())).collect();
    }
    if let Some(first) = witness.rules.first() {
        keys["rule"] = first.rule.clone().into();
        keys["rules"] = placed("rule", &witness.rules);
    }
    match &witness.disagreement {
        Disagreement::Optimum { student, key } => {
            keys["objective"] = student.as_ref().map(Value::to_json).into();
            keys["key_objective"] = key.as_ref().map(Value::to_json).into();
        }
        Disagreement::Missing(names) => keys["missing"] = names.clone().into(),
        _ => {}
    }
    keys
}

/// The keys that a comparison adds to the JSON result, or changes in it.
pub fn keys(outcome: &KeyMatch) -> JsonKeys {
    let mut keys = JsonKeys::new();
    let mut add = |key: &str, value: Json| drop(keys.insert(key.into(), value));
    match outcome {
        KeyMatch::Same { .. } => add("matches", true.into()),
        KeyMatch::Differs(witness) => {
            add("matches", false.into());
            add("witness", witness_json(witness));
        }
        KeyMatch::Faulty => {
            add("matches", false.into());
            add("witness", json!({ "kind": "error", "reason": "It has an error." }));
        }
        KeyMatch::Stopped(_) | KeyMatch::Undecided(_) => {
            add("status", Status::Stopped.name().into());
            add("complete", false.into());
            add("matches", Json::Null);
            add("reasons", json!([sentence(outcome)]));
        }
    }
    if let KeyMatch::Stopped(halt) = outcome {
        add("stopped_by", halt.name().into());
    }
    keys
}
