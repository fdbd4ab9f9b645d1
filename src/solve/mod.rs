//! One run: from loaded files to solutions and a verdict.

mod census;
mod distinct;
mod emit;
mod expect;
pub mod find;
pub mod follow;
pub mod interpret;
pub mod optimize;
pub mod plain;
pub mod plans;
pub mod replay;
pub mod tree;
mod verdict;

pub use census::Census;
pub use emit::{Shown, Sink, plain_text, shown_names, shown_values};
pub use expect::Expectation;
pub use tree::LabelledTree;
pub use verdict::{Culprit, PlanBound, SearchResult, SolutionCount, Status, Verdict};

use crate::compile::Compiled;
use crate::diagnostic::{Fault, Faults};
use crate::engine::Strategy;
use crate::engine::plan::Survey;
use crate::eval::{Eval, Pass, Stop, Valued};
use crate::file::{GoalNeed, Loaded, Program, SolveKey};
use crate::limits::{Budget, Halt};
use crate::model::state::Packing;
use crate::value::{Ratio, Value};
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
    pub(crate) fn name(self) -> &'static str {
        match self {
            Want::One => "one",
            Want::All => "all",
            Want::Count => "count",
            Want::Unique => "unique",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Want> {
        [Want::One, Want::All, Want::Count, Want::Unique].into_iter().find(|want| want.name() == name)
    }
}

/// One of several parts of a search or a batch, which run apart from each other.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Shard {
    /// From 0.
    pub index: usize,
    pub count: usize,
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
    /// Take the solutions as they come, even if the file wants them sorted.
    #[serde(default)]
    pub ignores_sort: bool,
    pub threads: usize,
    pub learning: Strategy,
    /// Search as the textbooks do, in place of any strategy.
    #[serde(default)]
    pub plain: bool,
    pub shard: Option<Shard>,
    pub tree: bool,
    /// Count turned and mirrored solutions as one.
    pub distinct: bool,
    /// Count the states at each distance from the start, in place of the puzzle's own question.
    #[serde(default)]
    pub census: bool,
    /// Stop before the search.
    pub check_only: bool,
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
        let text = |key| program.plain_setting(key).and_then(Value::as_str);
        let want = match (options.want, options.limit) {
            _ if options.census => Want::One,
            (None | Some(Want::One), Some(_)) => Want::All,
            (None, None) if options.distinct && text(SolveKey::Want) != Some("all") => Want::Count,
            (want, _) => want.or(text(SolveKey::Want).and_then(Want::named)).unwrap_or_default(),
        };
        Request {
            want,
            limit: options.limit.filter(|_| want != Want::Unique),
            show: options.show.clone().or(text(SolveKey::Show).map(String::from)),
            sort: options.sort
                || !options.ignores_sort
                    && program.plain_setting(SolveKey::Sort).is_some_and(|sort| sort.as_i64() == Some(1)),
            has_objective: program.objective().is_some() && !options.any && !options.census,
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
    Fault::internal(what).into()
}

/// Runs `work` on a puzzle whose data is in order, and gathers faults and limits into the verdict.
/// `work` gets a budget for reporting, which outlasts the run's own.
pub fn with_puzzle(
    loaded: &Loaded,
    made: &[(String, Value)],
    budget: &Budget,
    work: impl for<'p> FnOnce(&mut Eval<'p>, &'p Budget, &mut Verdict) -> Valued<()>,
) -> Verdict {
    with_evaluator(loaded, made, budget, |eval, grace, verdict| {
        if prepare(eval)? { work(eval, grace, verdict) } else { Err(Stop::Poisoned) }
    })
}

/// Like `with_puzzle`, before any given has been read.
pub fn with_evaluator(
    loaded: &Loaded,
    made: &[(String, Value)],
    budget: &Budget,
    work: impl for<'p> FnOnce(&mut Eval<'p>, &'p Budget, &mut Verdict) -> Valued<()>,
) -> Verdict {
    with_program(loaded, made, GoalNeed::Required, budget, work)
}

fn with_program(
    loaded: &Loaded,
    made: &[(String, Value)],
    goal: GoalNeed,
    budget: &Budget,
    work: impl for<'p> FnOnce(&mut Eval<'p>, &'p Budget, &mut Verdict) -> Valued<()>,
) -> Verdict {
    let mut faults = Faults::default();
    faults.extend(&loaded.faults);
    let program = Program::needing(loaded, made, goal, &mut faults);
    let grace = budget.grace();
    let mut eval = Eval::new(&program, budget);
    eval.faults = faults;
    let mut verdict = Verdict::default();
    let result =
        budget.halted().map_or_else(|| work(&mut eval, &grace, &mut verdict), |halt| Err(halt.into()));
    let was_poisoned = matches!(result, Err(Stop::Poisoned | Stop::Undefined));
    verdict.halt = eval.note(result).err().or(verdict.halt);
    if was_poisoned && !eval.faults.has_errors() {
        let _ = eval.note::<()>(Err(internal("the run ended without a reason")));
    }
    if eval.faults.has_errors() {
        // A limit only ends the search for more faults.
        let _ = eval.rehearse();
        verdict.status = Status::Error;
        verdict.complete = false;
    } else if verdict.halt.is_some() {
        verdict.status = Status::Stopped;
        verdict.complete = false;
    }
    verdict.diagnostics = eval.faults.resolve(&loaded.sources, loaded.fallback());
    verdict.seconds = budget.end_preparation();
    // Freeing a huge model item by item would outlast the time limit's margin; the process is about to end.
    if verdict.halt.is_some()
        && verdict.seconds > Duration::from_millis(500)
        && budget.host().exits_after_halt()
    {
        std::mem::forget(eval);
    }
    verdict
}

/// Where a search that found no solution came to its end.
pub enum Impasse<'a> {
    /// An unknown has no possible value.
    EmptyDomain {
        slot: usize,
    },
    RulesClash(&'a Compiled),
    /// The first state of a plan breaks this rule.
    StartBreaks(&'a Pass),
    GoalOutOfReach {
        packing: &'a Packing,
        survey: &'a Survey,
        max_moves: Option<Ratio>,
        max_cost: Option<Ratio>,
    },
}

/// Works out the reasons for an impasse. That takes further searches, so it is the job of a higher layer.
pub type Diagnosis = for<'p> fn(&mut Eval<'p>, Impasse, &'p Budget, &mut Verdict) -> Valued<()>;

/// Like `search`, for callers that need only the verdict, and no reasons for a "no".
pub fn solve(
    loaded: &Loaded,
    made: &[(String, Value)],
    options: &Options,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> Verdict {
    search(loaded, made, options, budget, sink, |_, _, _, _| Ok(())).verdict
}

/// Hands the solutions to `sink`. If there are none, `diagnosis` gets to say why.
pub fn search(
    loaded: &Loaded,
    made: &[(String, Value)],
    options: &Options,
    budget: &Budget,
    sink: &mut dyn Sink,
    diagnosis: Diagnosis,
) -> SearchResult {
    let (mut found, mut tree, mut blank) = Default::default();
    let goal = if options.census { GoalNeed::Optional } else { GoalNeed::Required };
    let verdict = with_program(loaded, made, goal, budget, |eval, grace, verdict| {
        if !prepare(eval)? {
            return Err(Stop::Poisoned);
        }
        let request = Request::new(eval.program, options);
        verdict.request = request.clone();
        let emitter = &mut Emitter::new(eval, request, sink);
        let (found, tree, blank) = (&mut found, &mut tree, &mut blank);
        Solving { eval, grace, options, emitter, diagnosis, verdict, found, tree, blank }.run()
    });
    SearchResult { verdict, found, tree, blank }
}

/// What the parts of one search share.
struct Solving<'r, 'p, 's> {
    eval: &'r mut Eval<'p>,
    grace: &'p Budget,
    options: &'r Options,
    emitter: &'r mut Emitter<'s>,
    diagnosis: Diagnosis,
    verdict: &'r mut Verdict,
    found: &'r mut SolutionCount,
    tree: &'r mut Option<LabelledTree>,
    blank: &'r mut Option<crate::picture::Picture>,
}

impl Solving<'_, '_, '_> {
    fn run(&mut self) -> Valued<()> {
        let result = match (self.eval.program.is_plan, self.eval.program.setting(SolveKey::Follow)) {
            _ if self.options.census => self.census(),
            (false, _) => self.find(),
            (true, None) => self.plans(),
            (true, Some(follow)) => self.follow(follow),
        };
        match result {
            Ok(()) if self.options.check_only => return Ok(self.eval.rehearse()?),
            Ok(()) => {}
            Err(Stop::Halt(why)) if !self.options.check_only => self.verdict.halt = Some(why),
            Err(stop) => return Err(stop),
        }
        self.conclude();
        Ok(())
    }

    fn request(&self) -> &Request {
        &self.emitter.request
    }

    fn diagnose(&mut self, impasse: Impasse) -> Valued<()> {
        (self.diagnosis)(self.eval, impasse, self.grace, self.verdict)
    }

    /// After a limit or Ctrl-C, lets what was found be checked and shown all the same.
    fn switch_to_grace(&mut self) {
        if self.eval.budget.halted().is_some() {
            self.eval.switch_to_grace(self.grace);
        }
    }

    /// Turns the number of solutions found into the verdict.
    fn conclude(&mut self) {
        self.emitter.flush();
        let (request, verdict, found) = (&self.emitter.request, &mut *self.verdict, &mut *self.found);
        if self.emitter.is_unwanted {
            verdict.halt = Some(Halt::Cancelled);
        }
        let seen = found.count.take().unwrap_or(self.emitter.seen.into());
        let reached_limit = request.limit.map(Into::into).filter(|limit| seen >= *limit);
        verdict.complete = verdict.halt.is_none() && reached_limit.is_none();
        let count = reached_limit.unwrap_or(seen);
        let is_none = count == 0u8.into();
        verdict.status = if is_none { Status::Unsolvable } else { Status::Solved };
        found.unique = (request.want == Want::Unique && verdict.complete).then(|| count == 1u8.into());
        let is_counted = matches!(request.want, Want::All | Want::Count) || is_none && verdict.complete;
        found.count = is_counted.then_some(count);
        if !self.options.census {
            expect::compare(self.eval.program, self.options, self.emitter.first.as_ref(), verdict, found);
        }
    }
}
