//! The shards of one search: what each says about itself, and how their results are joined.

use super::{JsonKeys, LoadedPuzzle, Printing, Query, Report};
use crate::diagnostic::{Code, Fault, Faults, Faulty};
use crate::file::{Program, fingerprint};
use crate::render::json;
use crate::solve::{Expectation, Options, Request, SearchResult, SolutionCount, Status, Verdict, Want};
use num_bigint::{BigInt, BigUint};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value as Json, json};
use std::cmp::Ordering;
use std::io::{self, Write};
use std::time::Duration;

/// Another release may split the same search in another way.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Names the way in which a search is split. It must change whenever that does, even within one version number:
/// parts that were split in different ways overlap, and would add up to a wrong count.
const SPLITTING: &str = "2";

/// The question, which `merge` has no puzzle file to look up in.
#[derive(Default, Serialize, Deserialize)]
pub struct SearchStamp {
    want: String,
    limit: Option<u64>,
    plans: bool,
    maximizes: bool,
    expect: Option<Expectation>,
    /// Under `sort`, what each solution is ordered by.
    sort_keys: Vec<Vec<String>>,
}

/// The options that change a result, as opposed to how it is found.
pub fn question(options: &Options) -> String {
    let Options { want, limit, any, show, sort, distinct, .. } = options;
    json!([want.map(|want| want.name()), limit, any, show, sort, distinct]).to_string()
}

impl LoadedPuzzle {
    /// For a shard that has been searched: a hash that all shards of its run share, and its stamp.
    pub(crate) fn shard_stamp(
        &self,
        query: &Query,
        printing: &mut Printing<impl Write>,
    ) -> (String, SearchStamp) {
        let (options, sort_keys) = (&query.options, printing.take_sort_keys());
        let Verdict { request, maximizes, .. } = &printing.report().result.verdict;
        // Without its accelerators, the search for plans numbers the moves differently, and so splits differently.
        let method = json!([options.learning, options.tree, options.check_only]).to_string();
        let parts = [&self.fingerprint(), &question(options), &method, VERSION, SPLITTING];
        let stamp = SearchStamp {
            want: request.want.name().into(),
            limit: request.limit,
            plans: request.is_plan,
            maximizes: *maximizes,
            expect: Expectation::new(
                &Program::new(&self.loaded, &[], &mut Faults::default()),
                options,
                request,
            ),
            sort_keys,
        };
        (fingerprint(parts.into_iter().map(str::as_bytes)), stamp)
    }
}

pub fn refusal(message: impl Into<String>, help: impl Into<String>) -> Box<Fault> {
    Fault::unplaced(Code::BadShards, message).help(help)
}

pub fn no_result(name: &str) -> Box<Fault> {
    refusal(
        format!("{name} is not the result of a shard"),
        "merge what `solve --shard I/N --json` prints, or what `batch --shard I/N --out FILE` writes",
    )
}

/// JSON text without its line breaks, which it has only between tokens.
pub fn unbroken(json: &str) -> String {
    json.lines().map(str::trim_start).collect()
}

/// The JSON result of one shard, not yet parsed.
pub struct ShardText<'a> {
    /// The name of its file.
    pub source: &'a str,
    /// As in "shard 2/3 in b.json".
    pub description: String,
    pub text: &'a str,
    pub stamp: Option<SearchStamp>,
}

/// The keys of one part's result that the whole depends on.
#[derive(Deserialize)]
struct ShardResult<'a> {
    file: String,
    #[serde(borrow)]
    solutions: Vec<&'a RawValue>,
    status: String,
    stopped_by: Option<String>,
    count: Option<serde_json::Number>,
    objective: Option<Json>,
    #[serde(default)]
    optimal: bool,
    conflict: Option<Json>,
    conflict_minimal: Option<Json>,
    #[serde(default)]
    reasons: Vec<String>,
    errors: Json,
    warnings: Json,
    stats: ShardEffort,
    #[serde(skip)]
    question: SearchStamp,
    #[serde(skip)]
    found: BigUint,
}

#[derive(Deserialize)]
struct ShardEffort {
    seconds: f64,
    nodes: u64,
    failures: u64,
    propagations: u64,
    methods: Vec<String>,
}

pub struct Joined<'a> {
    solutions: Vec<&'a RawValue>,
    pub report: Report,
    shared_keys: JsonKeys,
}

impl<'a> ShardResult<'a> {
    fn finished(piece: ShardText<'a>) -> Faulty<Self> {
        let (shard, damaged) = (piece.description, || no_result(piece.source));
        let part: ShardResult = serde_json::from_str(piece.text).map_err(|_| damaged())?;
        if let Some(error) = part.errors[0]["message"].as_str() {
            return Err(refusal(
                format!("{shard} failed: {error}"),
                "mend the puzzle, and run every shard again",
            ));
        }
        if !Status::named(&part.status).is_some_and(Status::is_settled) {
            let cause = part.stopped_by.map_or(String::new(), |cause| format!(" ({cause})"));
            let help = "run it again with higher limits, or split the whole search into more shards";
            return Err(refusal(format!("{shard} is unfinished: it was stopped{cause}"), help));
        }
        let found = match &part.count {
            Some(count) => count.to_string().parse().map_err(|_| damaged())?,
            None => part.solutions.len().into(),
        };
        let question = piece.stamp.ok_or_else(damaged)?;
        let has_all_keys = [0, part.solutions.len()].contains(&question.sort_keys.len());
        has_all_keys.then_some(ShardResult { question, found, ..part }).ok_or_else(damaged)
    }
}

/// A number in any of its JSON forms, as a numerator and a positive denominator.
fn fraction(value: &Json) -> Option<(BigInt, BigInt)> {
    match value {
        Json::Bool(truth) => Some((u8::from(*truth).into(), 1.into())),
        Json::Number(number) => {
            let (whole, decimals) = number.as_str().split_once('.').unwrap_or((number.as_str(), ""));
            Some(([whole, decimals].concat().parse().ok()?, BigInt::from(10).pow(decimals.len() as u32)))
        }
        _ => {
            let (above, below) = value.as_str()?.split_once('/')?;
            Some((above.parse().ok()?, below.parse::<BigUint>().ok()?.into()))
        }
    }
}

/// The order of objectives: numbers exactly, lists item by item, and texts by code point.
fn order(one: &Json, other: &Json) -> Ordering {
    if let Some((one, other)) = one.as_array().zip(other.as_array()) {
        let difference = one.iter().zip(other).map(|(a, b)| order(a, b)).find(|order| order.is_ne());
        return difference.unwrap_or(one.len().cmp(&other.len()));
    }
    match fraction(one).zip(fraction(other)) {
        Some(((a, b), (c, d))) => (a * d).cmp(&(c * b)),
        None => one.as_str().cmp(&other.as_str()),
    }
}

/// The parts that have solutions. Each proves only its own best, so those that another beats are left out.
fn winners<'p, 'a>(parts: &'p [ShardResult<'a>]) -> Vec<&'p ShardResult<'a>> {
    let mut solved: Vec<_> = parts.iter().filter(|part| part.found != BigUint::ZERO).collect();
    let objectives = solved.iter().filter_map(|part| part.objective.as_ref());
    let best = match solved.first().is_some_and(|part| part.question.maximizes) {
        true => objectives.max_by(|a, b| order(a, b)),
        false => objectives.min_by(|a, b| order(a, b)),
    };
    solved
        .retain(|part| part.objective.as_ref().zip(best).is_none_or(|(own, best)| order(own, best).is_eq()));
    solved
}

fn solutions<'a>(winners: &[&ShardResult<'a>], most: usize) -> Vec<&'a RawValue> {
    let mut keyed = Vec::new();
    for part in winners {
        let key = |at: usize| part.question.sort_keys.get(at);
        keyed.extend(part.solutions.iter().enumerate().map(|(at, &solution)| (key(at), solution)));
    }
    keyed.sort_by_key(|(key, _)| *key);
    keyed.into_iter().take(most).map(|(_, solution)| solution).collect()
}

/// The keys that are handed on as the parts wrote them. Reasons for a "no" hold only if all parts give them.
fn shared_keys(parts: &[ShardResult], is_unsolvable: bool) -> JsonKeys {
    let (first, efforts) = (&parts[0], || parts.iter().map(|part| &part.stats));
    let total = |measure: fn(&ShardEffort) -> u64| efforts().map(measure).fold(0, u64::saturating_add);
    let methods: indexmap::IndexSet<_> = efforts().flat_map(|effort| &effort.methods).collect();
    let seconds = Duration::try_from_secs_f64(efforts().map(|effort| effort.seconds).sum());
    let stats = serde_json::json!({
        "seconds": seconds.unwrap_or_default().as_micros() as f64 / 1e6,
        "nodes": total(|effort| effort.nodes),
        "failures": total(|effort| effort.failures),
        "propagations": total(|effort| effort.propagations),
        "methods": Vec::from_iter(methods),
    });
    let are_alike =
        parts.iter().all(|part| (&part.conflict, &part.reasons) == (&first.conflict, &first.reasons));
    let reasons = Some(first.reasons.clone().into()).filter(|_| !first.reasons.is_empty());
    let why_not = [
        ("conflict", first.conflict.clone()),
        ("conflict_minimal", first.conflict_minimal.clone()),
        ("reasons", reasons),
    ];
    let keys = why_not.into_iter().filter(|_| is_unsolvable && are_alike);
    let keys = keys.chain([("warnings", Some(first.warnings.clone())), ("stats", Some(stats))]);
    keys.filter_map(|(key, value)| Some((key.into(), value?))).collect()
}

/// `pieces` are all parts of one search, in order.
pub fn join(pieces: Vec<ShardText>) -> Faulty<Joined> {
    let source = pieces[0].source;
    let parts = pieces.into_iter().map(ShardResult::finished).collect::<Faulty<Vec<_>>>()?;
    let (question, winners) = (&parts[0].question, winners(&parts));
    let want = Want::named(&question.want).ok_or_else(|| no_result(source))?;
    let found: BigUint = winners.iter().map(|part| &part.found).sum();
    let reached_limit = question.limit.map(BigUint::from).filter(|limit| found >= *limit);
    let objective = winners.first().and_then(|part| part.objective.clone());
    let in_words = |value: &Json| value.as_str().map_or_else(|| value.to_string(), String::from);
    let verdict = Verdict {
        status: if winners.is_empty() { Status::Unsolvable } else { Status::Solved },
        request: Request { want, is_plan: question.plans, ..Request::default() },
        complete: reached_limit.is_none(),
        objective: objective.map(|value| (in_words(&value), value)),
        optimal: winners.first().is_some_and(|part| part.optimal),
        maximizes: winners.first().is_some_and(|part| part.question.maximizes),
        ..Verdict::default()
    };
    let is_counted = matches!(want, Want::All | Want::Count) || winners.is_empty();
    let mut found = SolutionCount {
        unique: (want == Want::Unique).then(|| found == 1u8.into()),
        count: is_counted.then(|| reached_limit.unwrap_or(found)),
        ..SolutionCount::default()
    };
    let most = match want {
        Want::One => 1,
        Want::Unique => 2,
        _ => question.limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX),
    };
    let solutions = solutions(&winners, most);
    if let Some(expectation) = &question.expect {
        let first = solutions.first().and_then(|first| serde_json::from_str(first.get()).ok());
        expectation.judge(first, &verdict, &mut found);
    }
    let report = Report::new(&parts[0].file, SearchResult { found, ..verdict.into() });
    Ok(Joined { solutions, report, shared_keys: shared_keys(&parts, winners.is_empty()) })
}

impl Joined<'_> {
    /// One line, as `solve --json` prints it.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        write!(out, "{{\"file\":{},\"solutions\":[", json::line(&self.report.name.clone().into()))?;
        for (at, solution) in self.solutions.iter().enumerate() {
            out.write_all(if at > 0 { b"," } else { b"" })?;
            out.write_all(json::escaped(unbroken(solution.get())).as_bytes())?;
        }
        let mut keys = self.report.keys();
        keys.extend(self.shared_keys.clone());
        writeln!(out, "],{}", &json::line(&keys.into())[1..])
    }
}
