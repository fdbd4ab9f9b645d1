//! Compares a run with the file's `[expect]`.

use super::{Options, Request, Shown, SolutionCount, Status, Verdict, Want};
use crate::diagnostic::shortened;
use crate::file::{Program, SolveKey};
use crate::value::Value;
use num_bigint::BigUint;
use serde_json::{Map, Value as Json};

/// `[expect]`, and how much of it a run's question can settle. A shard carries this to `merge`.
#[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Expectation {
    values: Map<String, Json>,
    /// The run asks what the file asks, so it has to settle every value.
    own_question: bool,
    /// The objective has not been dropped.
    same_solutions: bool,
    /// The order of the solutions is the file's.
    same_order: bool,
    /// The plan is given, so its cost is settled without being the least.
    follows: bool,
}

pub fn compare(
    program: &Program,
    options: &Options,
    first: Option<&Shown>,
    verdict: &Verdict,
    found: &mut SolutionCount,
) {
    let expectation = Expectation::new(program, options, &verdict.request);
    if let Some(expectation) = expectation.filter(|_| options.shard.is_none()) {
        let first = first.filter(|_| expectation.values.contains_key("solution"));
        let entry = |(name, value): &(String, Value)| (name.clone(), value.to_json());
        expectation.judge(first.map(|first| first.entries.iter().map(entry).collect()), verdict, found);
    }
}

/// A count beyond 64 bits is written as text.
fn as_count(value: &Json) -> Option<BigUint> {
    value.as_str().map_or_else(|| value.to_string().parse(), str::parse).ok()
}

impl Expectation {
    /// Nothing if the file expects nothing, or if the options make it another puzzle.
    pub fn new(program: &Program, options: &Options, request: &Request) -> Option<Self> {
        let is_same_puzzle = program.loaded.settings.is_empty() && !options.distinct;
        let expect = program.loaded.own().expect.as_ref().filter(|_| is_same_puzzle)?;
        let own_want = program
            .plain_setting(SolveKey::Want)
            .and_then(Value::as_str)
            .and_then(Want::named)
            .unwrap_or_default();
        let is_sorted = program.plain_setting(SolveKey::Sort).is_some_and(|sort| sort.as_i64() == Some(1));
        Some(Expectation {
            values: expect.iter().map(|entry| (entry.name.to_string(), entry.item.to_json())).collect(),
            own_question: request.want == own_want && options.limit.is_none() && !options.any,
            same_solutions: request.has_objective == program.objective().is_some(),
            same_order: !is_sorted || request.want == own_want && options.show.is_none(),
            follows: program.setting(SolveKey::Follow).is_some(),
        })
    }

    /// How many solutions a run has shown there to be, whether or not it counted all.
    fn least_count(&self, verdict: &Verdict, found: &SolutionCount) -> BigUint {
        match (&found.count, found.unique) {
            _ if verdict.status != Status::Solved => BigUint::ZERO,
            (Some(count), _) if self.same_solutions => count.clone(),
            (_, Some(false)) if self.same_solutions => 2u8.into(),
            _ => 1u8.into(),
        }
    }

    /// `first` is the first solution. Tables are equal in any order, and numbers by their digits.
    pub fn judge(&self, first: Option<Json>, verdict: &Verdict, found: &mut SolutionCount) {
        let has_ended = verdict.halt.is_none();
        let is_unsolvable = has_ended && verdict.status == Status::Unsolvable;
        let count = found
            .count
            .clone()
            .filter(|_| verdict.complete)
            .or(found.unique.filter(|&unique| unique).map(|_| 1u8.into()))
            .filter(|_| self.same_solutions || is_unsolvable);
        let least = self.least_count(verdict, found);
        let unique = found
            .unique
            .filter(|_| self.same_solutions)
            .or(count.as_ref().map(|count| *count == 1u8.into()))
            .or((least > 1u8.into()).then_some(false));
        let (mut surprises, mut shortfall) = (Vec::new(), None);
        let mut judge = |name: &str, wanted: &Json, got: Option<Json>, advice: &str| match got {
            Some(got) if got != *wanted => surprises.push(format!(
                "{name} is {}, not {}",
                shortened(&got.to_string(), 200),
                shortened(&wanted.to_string(), 200)
            )),
            None if is_unsolvable => surprises.push(format!("{name} is expected, but there is no solution")),
            None if self.own_question && has_ended => {
                surprises.push(format!("{name} is expected, but the run does not settle it; {advice}"))
            }
            _ => {}
        };
        for (name, wanted) in &self.values {
            match &**name {
                "status" => judge(name, wanted, has_ended.then(|| verdict.status.name().into()), ""),
                "count" if count.is_none() && as_count(wanted).is_some_and(|wanted| wanted < least) => {
                    shortfall = Some(format!("count is at least {least}, not {wanted}"));
                }
                "count" => {
                    let got = count.as_ref().and_then(|count| match wanted {
                        Json::String(_) => Some(count.to_string().into()),
                        _ => count.to_string().parse().ok().map(Json::Number),
                    });
                    judge(name, wanted, got, "add want = \"count\" under [solve]");
                }
                "unique" => {
                    judge(name, wanted, unique.map(Json::from), "add want = \"unique\" under [solve]")
                }
                "objective" => {
                    let is_settled = verdict.optimal || has_ended && self.follows;
                    let got = verdict.objective.as_ref().filter(|_| is_settled).map(|(_, json)| json.clone());
                    judge(name, wanted, got, "the puzzle has no objective");
                }
                _ => {
                    let comparable =
                        first.as_ref().filter(|_| self.same_solutions && self.same_order && has_ended);
                    let advice = match first {
                        Some(_) => "no shown value has that name",
                        None => "a count shows no solution",
                    };
                    for (key, wanted) in wanted.as_object().into_iter().flatten() {
                        let got = comparable.and_then(|first| first.get(key)).cloned();
                        judge(&format!("solution.{key}"), wanted, got, advice);
                    }
                }
            }
        }
        surprises.extend(shortfall);
        found.expected = Some(surprises.is_empty() && has_ended);
        found.surprises = surprises;
    }
}
