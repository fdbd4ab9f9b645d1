//! One run: from loaded files to solutions and a verdict.

mod distinct;
mod emit;
mod expect;
pub mod find;
pub mod follow;
pub mod interpret;
pub mod optimize;
mod outcome;
pub mod plans;
pub mod replay;
mod tree;

pub use emit::{Shown, Sink, plain_text, shown_values};
pub use expect::Expectation;
pub use outcome::{Culprit, Outcome, Status};
pub use tree::LabelledTree;

use crate::diagnostic::{Code, Fault, Faults, Span};
use crate::engine::Strategy;
use crate::eval::{Eval, Stop, Valued};
use crate::file::{Loaded, Program};
use crate::limits::{Budget, Halt};
use crate::value::Value;
use emit::Emitter;
use std::time::Duration;

/// The question to answer. With an objective, each speaks of the best solutions only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Want {
    /// Any one solution.
    #[default]
    One,
    /// Every solution.
    All,
    /// The number of solutions.
    Count,
    /// Whether there is exactly one solution.
    Unique,
}

impl Want {
    const NAMES: [(Want, &str); 4] =
        [(Want::One, "one"), (Want::All, "all"), (Want::Count, "count"), (Want::Unique, "unique")];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    pub(crate) fn named(name: &str) -> Option<Want> {
        Self::NAMES.into_iter().find(|pair| pair.1 == name).map(|pair| pair.0)
    }
}

#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Options {
    #[serde(with = "want_by_name")]
    pub want: Option<Want>,
    pub limit: Option<u64>,
    /// Drop the objective.
    pub any: bool,
    pub show: Option<String>,
    pub sort: bool,
    pub threads: usize,
    pub learning: Strategy,
    /// Index from 0, and count.
    pub shard: Option<(usize, usize)>,
    pub tree: bool,
    /// Count turned and mirrored solutions as one.
    pub distinct: bool,
    /// Stop before the search.
    pub check_only: bool,
    /// Do not look for the reason why there is no solution.
    pub no_reasons: bool,
}

mod want_by_name {
    use super::Want;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(want: &Option<Want>, out: S) -> Result<S::Ok, S::Error> {
        want.map(Want::name).serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Want>, D::Error> {
        Ok(Option::<String>::deserialize(from)?.as_deref().and_then(Want::named))
    }
}

/// The options, with what they leave open filled in from the file.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub want: Want,
    pub limit: Option<u64>,
    pub show: Option<String>,
    pub sort: bool,
    pub has_objective: bool,
    pub is_plan: bool,
}

impl Request {
    fn new(program: &Program, options: &Options) -> Self {
        let text = |name| program.plain_setting(name).and_then(Value::as_str);
        let want = match (options.want, options.limit) {
            (None | Some(Want::One), Some(_)) => Want::All,
            (None, None) if options.distinct && text("want") != Some("all") => Want::Count,
            (want, _) => want.or(text("want").and_then(Want::named)).unwrap_or_default(),
        };
        Request {
            want,
            limit: options.limit.filter(|_| want != Want::Unique),
            show: options.show.clone().or(text("show").map(String::from)),
            sort: options.sort || program.plain_setting("sort").is_some_and(|sort| sort.as_i64() == Some(1)),
            has_objective: program.objective().is_some() && !options.any,
            is_plan: program.is_plan,
        }
    }

    /// How many solutions settle the question, if a number of them does.
    fn enough(&self) -> Option<u64> {
        match self.want {
            Want::One => Some(1),
            Want::Unique => Some(2),
            Want::All if self.sort => None,
            Want::All | Want::Count => self.limit,
        }
    }
}

/// Reads the data and declares the variables. Gives whether the rules can be worked out.
pub fn prepare(eval: &mut Eval) -> Valued<bool> {
    Ok(eval.check_data()? && eval.declare_all()?)
}

/// Ends the work quietly if a fault has been noted.
pub fn stop_on_errors(eval: &Eval) -> Valued<()> {
    if eval.faults.has_errors() { Err(Stop::Poisoned) } else { Ok(()) }
}

pub fn internal(what: &str) -> Stop {
    let fault = Fault::new(Code::Internal, Span::NONE, format!("Gordian has gone wrong: {what}"));
    fault.help("this is a bug in Gordian, not in your file; please report it together with the file").into()
}

/// Runs `work` on a puzzle whose data is in order, and gathers faults and limits into the outcome.
/// `work` gets a budget for reporting, which outlasts the run's own.
pub fn with_puzzle(
    loaded: &Loaded,
    made: &[(String, Value)],
    budget: &Budget,
    work: impl for<'p> FnOnce(&mut Eval<'p>, &'p Budget, &mut Outcome) -> Valued<()>,
) -> Outcome {
    with_evaluator(loaded, made, budget, |eval, grace, outcome| {
        if prepare(eval)? { work(eval, grace, outcome) } else { Err(Stop::Poisoned) }
    })
}

/// Like `with_puzzle`, before any given has been read.
pub fn with_evaluator(
    loaded: &Loaded,
    made: &[(String, Value)],
    budget: &Budget,
    work: impl for<'p> FnOnce(&mut Eval<'p>, &'p Budget, &mut Outcome) -> Valued<()>,
) -> Outcome {
    let mut faults = Faults::default();
    faults.extend(&loaded.faults);
    let program = Program::new(loaded, made, &mut faults);
    let grace = budget.grace();
    let mut eval = Eval::new(&program, budget);
    eval.faults = faults;
    let mut outcome = Outcome::default();
    let result =
        budget.halted().map_or_else(|| work(&mut eval, &grace, &mut outcome), |halt| Err(halt.into()));
    let was_poisoned = matches!(result, Err(Stop::Poisoned | Stop::Undefined));
    outcome.halt = eval.note(result).err().or(outcome.halt);
    if was_poisoned && !eval.faults.has_errors() {
        let _ = eval.note::<()>(Err(internal("the run ended without a reason")));
    }
    if eval.faults.has_errors() {
        // A limit only ends the search for more faults.
        let _ = eval.rehearse();
        (outcome.status, outcome.complete) = (Status::Error, false);
    } else if outcome.halt.is_some() {
        (outcome.status, outcome.complete) = (Status::Stopped, false);
    }
    outcome.diagnostics = eval.faults.resolve(&loaded.sources, loaded.fallback());
    outcome.seconds = budget.end_preparation();
    // Freeing a huge model item by item would outlast the time limit's margin; the process is about to end.
    if outcome.halt.is_some()
        && outcome.seconds > Duration::from_millis(500)
        && budget.host().exits_after_halt()
    {
        std::mem::forget(eval);
    }
    outcome
}

pub fn solve(
    loaded: &Loaded,
    made: &[(String, Value)],
    options: &Options,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> Outcome {
    with_puzzle(loaded, made, budget, |eval, grace, outcome| {
        let request = Request::new(eval.program, options);
        outcome.request = request.clone();
        let mut emitter = Emitter::new(eval, request, sink);
        let mut run = Run { eval, grace, options, emitter: &mut emitter, outcome };
        let result = match (run.eval.program.is_plan, run.eval.program.setting("follow")) {
            (false, _) => run.find(),
            (true, None) => run.plans(),
            (true, Some(follow)) => run.follow(follow),
        };
        if options.check_only {
            return result.and_then(|()| Ok(run.eval.rehearse()?));
        }
        let (mut result, mut halt) = (result, None);
        if let Err(Stop::Halt(why)) = result {
            (result, halt) = (Ok(()), Some(why));
        }
        run.outcome.halt = halt;
        result?;
        run.conclude();
        Ok(())
    })
}

/// What the parts of one run share.
struct Run<'r, 'p, 's> {
    eval: &'r mut Eval<'p>,
    grace: &'p Budget,
    options: &'r Options,
    emitter: &'r mut Emitter<'s>,
    outcome: &'r mut Outcome,
}

impl Run<'_, '_, '_> {
    fn request(&self) -> &Request {
        &self.emitter.request
    }

    /// After a limit or Ctrl-C, lets what was found be checked and shown all the same.
    fn switch_to_grace(&mut self) {
        if self.eval.budget.halted().is_some() {
            (self.eval.budget, self.eval.finishing) = (self.grace, true);
        }
    }

    /// Turns the number of solutions found into the verdict.
    fn conclude(&mut self) {
        self.emitter.flush();
        let (request, outcome) = (&self.emitter.request, &mut *self.outcome);
        if self.emitter.is_unwanted {
            outcome.halt = Some(Halt::Cancelled);
        }
        let mut found = outcome.count.take().unwrap_or(self.emitter.seen.into());
        let limit = request.limit.map(Into::into).filter(|limit| found >= *limit);
        outcome.complete = outcome.halt.is_none() && limit.is_none();
        found = limit.unwrap_or(found);
        let is_none = found == 0u8.into();
        outcome.status = if is_none { Status::Unsolvable } else { Status::Solved };
        outcome.unique = (request.want == Want::Unique && outcome.complete).then(|| found == 1u8.into());
        outcome.count = Some(found)
            .filter(|_| matches!(request.want, Want::All | Want::Count) || is_none && outcome.complete);
        expect::compare(self.eval.program, self.options, self.emitter.first.as_ref(), outcome);
    }
}
