//! Judges an answer by going through the solutions for one that shows it: the best ones first.

use super::answer::{PrintsAs, malformed};
use super::claims::fits;
use super::printout::Printout;
use super::reading::AnswerReading;
use super::{Findings, identity, reject};
use crate::diagnostic::listing;
use crate::eval::{Eval, Valued};
use crate::file::Loaded;
use crate::limits::{Budget, Halt};
use crate::solve::{Options, Shown, Sink, Status, Verdict, Want, plain_text, solve};
use crate::value::Value;

/// Which solutions to go through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The one that `solve --one` prints.
    Usual,
    Every,
}

/// Hands each solution to a function, which says whether to go on.
pub struct Visitor<F> {
    pub visit: F,
    pub wants_pictures: bool,
}

impl<F: FnMut(&Shown) -> bool> Sink for Visitor<F> {
    fn solution(&mut self, shown: &Shown) -> bool {
        (self.visit)(shown)
    }

    fn wants_pictures(&self, _entries: &[(String, Value)]) -> bool {
        self.wants_pictures
    }

    fn longest_side(&self) -> usize {
        1_000
    }
}

/// Looks for a best solution with one thread, so that a budget that counts work always ends it at the same point.
pub fn solve_once(loaded: &Loaded, budget: &Budget, sink: &mut dyn Sink) -> Verdict {
    let options = Options { want: Some(Want::One), threads: 1, ..Options::default() };
    solve(loaded, &[], &options, budget, sink)
}

pub fn first_solution(loaded: &Loaded, budget: &Budget) -> Option<Shown> {
    let mut first = None;
    let visit = |shown: &Shown| first.replace(shown.clone()).is_none();
    solve_once(loaded, budget, &mut Visitor { visit, wants_pictures: true });
    first
}

/// Whether a text is what is printed for a solution, or for one of its shown values.
pub fn is_print_of(shown: &Shown, printout: &Printout, prints_as: Option<PrintsAs>) -> bool {
    let written = normal(printout.string());
    let values = shown.entries.iter().map(|(name, value)| plain_text(name, value));
    values
        .chain(prints_as.into_iter().flat_map(|prints_as| prints_as(shown)))
        .any(|text| normal(&text) == written)
}

/// The lines without their common margin, and without the marks that point out where two solutions differ.
fn normal(text: &str) -> Vec<String> {
    let text = text.replace("  <- differs", "").replace(['[', ']'], " ");
    let lines = text.lines().map(str::trim_end).filter(|line| !line.is_empty());
    let margin = lines.clone().map(|line| line.bytes().take_while(|&byte| byte == b' ').count()).min();
    lines.map(|line| line[margin.unwrap_or(0)..].to_string()).collect()
}

pub fn judge(
    eval: &mut Eval,
    reading: &AnswerReading,
    prints_as: Option<PrintsAs>,
    threads: usize,
    verdict: &mut Verdict,
    findings: &mut Findings,
) -> Valued<()> {
    let program = eval.program;
    let budget = eval.budget;
    let options = |want, any| Options { want: Some(want), any, threads, ..Options::default() };
    let mut stages = Vec::new();
    if let Some((_, scope)) = reading.printout {
        stages.push(Options { threads: 1, ..options(Want::One, false) });
        // These find other solutions first than a listing does.
        if scope == Scope::Every {
            stages.push(options(Want::Unique, false));
            stages.extend(program.objective().map(|_| options(Want::One, true)));
        }
    }
    if !matches!(reading.printout, Some((_, Scope::Usual))) {
        stages.push(options(Want::All, false));
        stages.extend(program.objective().map(|_| options(Want::All, true)));
    }
    let mut best = None;
    for options in stages {
        let mut is_found = false;
        let visit = |shown: &Shown| {
            if !is_found && shows(eval, shown, reading, prints_as) {
                is_found = true;
                findings.solutions.push(identity(&shown.entries));
            }
            !is_found
        };
        let wants_pictures = reading.printout.is_some();
        let run = solve(program.loaded, &[], &options, budget, &mut Visitor { visit, wants_pictures });
        if is_found {
            findings.is_whole = true;
            findings.better = best.filter(|_| options.any);
            verdict.objective = run.objective;
            return Ok(());
        }
        match (run.status, run.halt) {
            (Status::Error, _) => {
                let why = run.diagnostics.first().map(|first| first.message()).unwrap_or_default();
                let place = reading.entries.first().map_or(program.loaded.fallback(), |entry| entry.span);
                let fault = malformed(place, format!("the puzzle cannot be searched for this: {why}"));
                return Err(fault.help("`gordian solve` shows where the puzzle is at fault").into());
            }
            (_, Some(halt)) if halt != Halt::Cancelled => return Err(halt.into()),
            _ if !options.any => best = run.objective.map(|(text, _)| text),
            _ => {}
        }
    }
    let reason = match reading.printout {
        Some(_) => "No solution is printed like this.".into(),
        None => {
            let names = listing(reading.entries.iter().map(|entry| format!("`{}`", entry.name)), "and");
            format!("No plan has this {names}.")
        }
    };
    reject(verdict, reason, None);
    Ok(())
}

fn shows(eval: &mut Eval, shown: &Shown, reading: &AnswerReading, prints_as: Option<PrintsAs>) -> bool {
    if let Some((printout, _)) = &reading.printout {
        return is_print_of(shown, printout, prints_as);
    }
    reading.entries.iter().all(|entry| {
        let value = shown.entries.iter().find(|(name, _)| **name == *entry.name);
        value.is_some_and(|(_, value)| matches!(fits(eval, value, &entry.item), Ok(true)))
    })
}
