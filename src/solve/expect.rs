//! Compares a run with the file's `[expect]`.

use super::{Options, Outcome, Shown, Status, Want};
use crate::diagnostic::shortened;
use crate::file::Program;
use crate::value::Value;
use serde_json::Value as Json;

/// Tables are equal in any order, and numbers by their digits.
fn differs(wanted: &Value, got: &Json) -> bool {
    wanted.to_json() != *got
}

pub fn compare(program: &Program, options: &Options, first: Option<&Shown>, outcome: &mut Outcome) {
    let is_same_puzzle = program.loaded.settings.is_empty() && options.shard.is_none() && !options.distinct;
    let Some(expect) = program.loaded.own().expect.as_ref().filter(|_| is_same_puzzle) else { return };
    let (request, complete) = (&outcome.request, outcome.complete);
    let own_want =
        program.plain_setting("want").and_then(Value::as_str).and_then(Want::named).unwrap_or_default();
    let is_own_question =
        request.want == own_want && options.limit.is_none() && !options.any && outcome.halt.is_none();
    let has_same_solutions = request.has_objective == program.objective().is_some();
    let count = outcome
        .count
        .clone()
        .filter(|_| complete)
        .or(outcome.unique.filter(|&unique| unique).map(|_| 1u8.into()))
        .filter(|_| has_same_solutions);
    let unique =
        outcome.unique.filter(|_| has_same_solutions).or(count.as_ref().map(|count| *count == 1u8.into()));
    let is_sorted = program.plain_setting("sort").is_some_and(|sort| sort.as_i64() == Some(1));
    let has_same_first = has_same_solutions
        && outcome.halt.is_none()
        && (!is_sorted || request.want == own_want && options.show.is_none());
    let mut surprises = Vec::new();
    let mut judge = |name: &str, wanted: &Value, got: Option<Json>, advice: &str| match got {
        Some(got) if differs(wanted, &got) => surprises.push(format!(
            "{name} is {}, not {}",
            shortened(&got.to_string(), 200),
            shortened(&wanted.to_json().to_string(), 200)
        )),
        None if is_own_question && outcome.status == Status::Unsolvable => {
            surprises.push(format!("{name} is expected, but there is no solution"))
        }
        None if is_own_question => {
            surprises.push(format!("{name} is expected, but the run does not settle it; {advice}"))
        }
        _ => {}
    };
    for entry in expect {
        let (name, wanted) = (&*entry.name, &entry.item);
        match name {
            "status" => judge(name, wanted, outcome.halt.is_none().then(|| outcome.status.name().into()), ""),
            "count" => {
                let got = count.as_ref().and_then(|count| {
                    if wanted.as_str().is_some() {
                        Some(count.to_string().into())
                    } else {
                        count.to_string().parse().ok().map(Json::Number)
                    }
                });
                judge(name, wanted, got, "add want = \"count\" under [solve]");
            }
            "unique" => judge(name, wanted, unique.map(Json::from), "add want = \"unique\" under [solve]"),
            "objective" => {
                let is_settled =
                    outcome.optimal || outcome.halt.is_none() && program.setting("follow").is_some();
                judge(
                    name,
                    wanted,
                    outcome.objective.as_ref().filter(|_| is_settled).map(|it| it.1.clone()),
                    "the puzzle has no objective",
                );
            }
            _ => {
                for (key, wanted) in wanted.as_array().iter().flat_map(|table| table.entries()) {
                    let entry = first
                        .filter(|_| has_same_first)
                        .and_then(|first| first.entries.iter().find(|entry| Some(&*entry.0) == key.as_str()));
                    let advice = if first.is_some() {
                        "no shown value has that name"
                    } else {
                        "a count shows no solution"
                    };
                    judge(&format!("solution.{key}"), &wanted, entry.map(|entry| entry.1.to_json()), advice);
                }
            }
        }
    }
    outcome.expected = Some(surprises.is_empty() && outcome.halt.is_none());
    outcome.surprises = surprises;
}
