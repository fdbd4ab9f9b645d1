//! Marks an answer against the question that was set: one solution, their number, or a list of all.

use super::answer::{Answer, AnswerText, malformed};
use super::reading::{Chooser, Judged};
use super::search::Visitor;
use super::{Findings, compare_with_best, identity, reject};
use crate::diagnostic::{Faults, Span, grouped, plural, shortened};
use crate::file::{Loaded, Program, SolveKey};
use crate::limits::{Budget, Halt};
use crate::solve::{Options, Shown, Status, Verdict, Want, shown_names, solve, stop_on_errors, with_puzzle};
use crate::value::Value;
use indexmap::IndexMap;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

/// What an answer is taken to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AnswerSort {
    One,
    Count,
    List,
}

/// What is asked of an answer.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Marking {
    /// `None` leaves it to the answer and the puzzle's `want`.
    pub sort: Option<AnswerSort>,
    /// Whether only an answer that is whole and among the best passes.
    pub is_strict: bool,
    pub is_drawn: bool,
}

/// The number of solutions that an answer gives.
struct ClaimedCount {
    count: BigUint,
    is_distinct: bool,
    /// Whether it is only a number, which could be a shown value just as well.
    is_bare: bool,
}

impl ClaimedCount {
    /// As in `92`, `2,057`, `92 solutions`, or all that `solve --count` prints.
    fn in_text(text: &str) -> Option<Self> {
        let mut lines =
            text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("Each has "));
        let line = lines.next().filter(|_| lines.next().is_none())?;
        let line =
            line.strip_prefix("No solution: proved that there are ").unwrap_or(line).trim_end_matches('.');
        let (digits, words) = line.split_once(' ').unwrap_or((line, ""));
        let is_grouped = digits.split(',').skip(1).all(|group| group.len() == 3);
        let is_count = words.is_empty() || words.starts_with("solution") || words.starts_with("plan");
        let count = digits.replace(',', "").parse().ok().filter(|_| is_grouped && is_count)?;
        Some(ClaimedCount {
            count,
            is_distinct: words.ends_with("turns and mirrors"),
            is_bare: words.is_empty(),
        })
    }

    fn in_answer(answer: &Answer, names: &[&str]) -> Option<Self> {
        let AnswerText::Table(entries) = &answer.text else { return ClaimedCount::in_text(&answer.written) };
        let entry = |name: &str| entries.iter().find(|entry| &*entry.name == name);
        // The result of `solve --count --json` has many keys besides.
        let is_alone = entries.len() == 1 || entry("status").and(entry("solutions")).is_some();
        let count = ClaimedCount::in_text(&entry("count").filter(|_| is_alone)?.item.to_string())?.count;
        Some(ClaimedCount {
            count,
            is_distinct: entry("symmetries").is_some(),
            is_bare: names.contains(&"count"),
        })
    }
}

pub fn mark(
    loaded: &Loaded,
    answer: &Answer,
    marking: Marking,
    threads: usize,
    budget: &Budget,
) -> (Verdict, Findings) {
    let (mut verdict, findings) = Marker { loaded, answer, marking, threads, budget }.mark();
    verdict.seconds = budget.elapsed();
    (verdict, findings)
}

struct Marker<'a> {
    loaded: &'a Loaded,
    answer: &'a Answer,
    marking: Marking,
    threads: usize,
    budget: &'a Budget,
}

impl Marker<'_> {
    fn mark(&self) -> (Verdict, Findings) {
        let Marking { sort, is_strict, is_drawn } = self.marking;
        let program = Program::new(self.loaded, &[], &mut Faults::default());
        let want = program.plain_setting(SolveKey::Want).and_then(Value::as_str).and_then(Want::named);
        let mut names = shown_names(&program);
        names.extend(program.variables.iter().map(|variable| variable.name));
        let claimed = ClaimedCount::in_answer(self.answer, &names)
            .filter(|_| matches!(sort, None | Some(AnswerSort::Count)));
        match &claimed {
            Some(claimed) if !claimed.is_bare || sort.is_some() => return self.judge_count(claimed),
            None if sort == Some(AnswerSort::Count) => return self.refuse_as_count(),
            _ => {}
        }
        let may_be_list = sort == Some(AnswerSort::List) || sort.is_none() && is_strict;
        let chooser = || {
            Chooser::new(self.loaded, self.answer, self.threads, self.budget).keeping(may_be_list, is_drawn)
        };
        let mut judged = chooser().choose();
        let is_list = may_be_list
            && (sort.is_some() || judged.findings.right_answers.is_some() || want == Some(Want::All));
        if is_list && program.setting(SolveKey::Labels).is_some() {
            judged = chooser().with_exact_labels().choose();
        }
        let Judged { mut verdict, mut findings, .. } = judged;
        let is_solution = verdict.status == Status::Solved && findings.is_whole;
        if let Some(claimed) = claimed.filter(|_| want == Some(Want::Count) && !is_solution) {
            return self.judge_count(&claimed);
        }
        if is_list && is_solution {
            self.judge_list(&mut verdict, &mut findings);
        } else {
            compare_with_best(self.loaded, is_strict, self.budget, &mut verdict, &mut findings);
        }
        (verdict, findings)
    }

    fn refuse_as_count(&self) -> (Verdict, Findings) {
        let verdict = with_puzzle(self.loaded, &[], self.budget, |eval, _, _| {
            stop_on_errors(eval)?;
            let fault = malformed(self.answer.start.unwrap_or(Span::NONE), "the answer is not a count");
            Err(fault.help("write just the number, or `count = 92`").into())
        });
        (verdict, Findings::default())
    }

    fn judge_count(&self, claimed: &ClaimedCount) -> (Verdict, Findings) {
        let options = Options {
            want: Some(Want::Count),
            distinct: claimed.is_distinct,
            threads: self.threads,
            ..Options::default()
        };
        let mut sink = Visitor { visit: |_: &Shown| true, wants_pictures: false };
        let result =
            crate::solve::search(self.loaded, &[], &options, self.budget, &mut sink, |_, _, _, _| Ok(()));
        let mut verdict = Verdict { objective: None, ..result.verdict };
        let mut findings = Findings::default();
        let Some(count) = result.found.count.filter(|_| verdict.status.is_settled()) else {
            return (verdict, findings);
        };
        verdict.status = Status::Solved;
        findings.is_whole = true;
        if count == claimed.count {
            findings.summary = Some(format!("The count is right: {count}."));
        } else {
            reject(&mut verdict, format!("The count is {count}, not {}.", claimed.count), None);
        }
        (verdict, findings)
    }

    /// Each solution of the answer is right. The search ends at the first solution that the answer lacks.
    fn judge_list(&self, verdict: &mut Verdict, findings: &mut Findings) {
        let mut tallies = IndexMap::<&str, ListTally>::new();
        for solution in &findings.solutions {
            tallies.entry(solution).or_default().listed += 1;
        }
        let mut missing = None;
        let visit = |shown: &Shown| {
            let solution = identity(&shown.entries);
            match tallies.get_mut(&*solution) {
                Some(tally) => tally.found += 1,
                None => missing = Some(solution),
            }
            missing.is_none()
        };
        let options = Options { want: Some(Want::All), ignores_sort: true, threads: 1, ..Options::default() };
        let listing =
            solve(self.loaded, &[], &options, self.budget, &mut Visitor { visit, wants_pictures: false });
        let brief = |solution: &str| shortened(&solution.replace('\n', " / "), 200);
        let noun = if verdict.request.is_plan { "plan" } else { "solution" };
        let surplus = tallies.iter().find(|(_, tally)| tally.listed > tally.found);
        verdict.objective = None;
        if let Some(missing) = missing {
            findings.is_whole = false;
            let right = plural(tallies.len(), &format!("right {noun}"));
            findings.summary = Some(format!("The list has {right}, but lacks this one: {}", brief(&missing)));
        } else if listing.status == Status::Error || listing.halt.is_some_and(|halt| halt != Halt::Cancelled)
        {
            *verdict = Verdict { objective: None, ..listing };
        } else if let Some((solution, tally)) = surplus {
            let fault = if tally.found == 0 { "is not among the best" } else { "is listed too often" };
            reject(verdict, format!("This {noun} {fault}: {}", brief(solution)), None);
        } else {
            findings.summary =
                Some(format!("The list is right, and has all {} of the {noun}s.", grouped(tallies.len())));
        }
    }
}

/// How often a solution is in the answer and in the puzzle. Solutions may differ only in what is not shown.
#[derive(Default)]
struct ListTally {
    listed: usize,
    found: usize,
}
