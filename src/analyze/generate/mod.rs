//! Makes new puzzles of any kind that has a `[generate]` table.
//!
//! A try draws a `sketch`, which is a random solution, and reads clues off it by the `recipe`. Where the clues are
//! formulas of the unknowns, `draft` thins them out with one solver. Otherwise `trial` solves one candidate after
//! another. The `survey` decides which it is.

mod division;
mod doubt;
mod draft;
mod givens;
mod orbits;
mod recipe;
mod setup;
mod sketch;
mod survey;
mod symmetry;
mod thin;
mod trial;

pub use setup::{GeneratorOptions, take_options};
pub use survey::KindSurvey;
pub use symmetry::Symmetry;

use super::assume::learning_solver;
use super::explain::{Grade, Rating, grade};
use super::rivals::drop_spare;
use crate::compile::{Compiled, Lowering, compile};
use crate::diagnostic::{Code, Fault, Span};
use crate::engine::SearchStatus;
use crate::eval::{Eval, Stop, Valued};
use crate::file::Loaded;
use crate::limits::Budget;
use crate::model::{Domains, Fact};
use crate::random::Random;
use crate::solve::find::accept;
use crate::solve::{Status, Verdict, prepare, shown_values, stop_on_errors, with_evaluator};
use crate::value::Value;
use draft::{ClueGroup, Draft, Miss, draft, shows};
use givens::{Givens, StartingGiven, written};
use recipe::{Luck, Recipe};
use setup::Setup;
use sketch::Sketch;
use std::ops::RangeInclusive;
use survey::Blindness;
use trial::{Climber, TrialStop};

/// How many tries there are for one puzzle, and how many of them may find that the rules are at fault.
const TRIES: usize = 500;
const FAULTY_TRIES: usize = 20;
/// After this many puzzles of the wrong grade, one that is too hard gets clues back.
const STRICT_TRIES: usize = 25;

pub struct Generator<'a> {
    pub loaded: &'a Loaded,
    pub options: GeneratorOptions,
    pub symmetry: Symmetry,
    pub grades: Option<RangeInclusive<Grade>>,
    /// Whether the clues that the files have already stay.
    pub keeps_own: bool,
    pub budget: &'a Budget,
}

pub struct Generated {
    /// As a file would have them, those from `--set` included.
    pub givens: Givens,
    pub solution: Vec<(String, Value)>,
    /// How many clues and regions the generator has added.
    pub clues: usize,
    pub has_own_clues: bool,
    pub rating: Option<Rating>,
    /// Whether it has clues that only keep it from being too hard.
    pub is_eased: bool,
}

/// The error is the verdict of a run that met a fault or a limit.
type Staged<T> = Result<T, Box<Verdict>>;

fn cannot(place: Span, message: impl Into<String>) -> Box<Fault> {
    Fault::new(Code::CannotGenerate, place, message)
}

impl Generator<'_> {
    /// Runs `work` on the puzzle with some givens replaced.
    fn stage<T>(&self, givens: &Givens, work: impl for<'p> FnOnce(&mut Eval<'p>) -> Valued<T>) -> Staged<T> {
        let mut result = None;
        let verdict = with_evaluator(self.loaded, givens, self.budget, |eval, _, _| {
            stop_on_errors(eval)?;
            work(eval).map(|value| result = Some(value))
        });
        result.filter(|_| verdict.status == Status::Solved).ok_or_else(|| Box::new(verdict))
    }

    fn refuse<T>(&self, fault: Box<Fault>) -> Staged<T> {
        self.stage(&Vec::new(), |_| Err(fault.into()))
    }

    /// Tries until it has a puzzle. A fault that depends on the luck of one try ends only that try.
    pub fn generate(&self, survey: &KindSurvey, random: &mut Random) -> Staged<Generated> {
        let mut survey = survey.clone();
        let (mut tries, mut faulty_tries, mut wrong_grades) = (0, 0, 0);
        loop {
            let result = self.try_once(&survey, random, wrong_grades >= STRICT_TRIES);
            tries += 1;
            match result {
                Ok(Ok(puzzle)) => return Ok(puzzle),
                Ok(Err(miss)) => {
                    // The rules make something else of a clue than its formula, so only they can be asked.
                    survey.has_formulas &= miss != Miss::Disagreement;
                    wrong_grades += usize::from(miss == Miss::Difficulty);
                    faulty_tries +=
                        usize::from(matches!(miss, Miss::Disagreement | Miss::Stuck | Miss::Lopsided));
                    if tries == TRIES
                        || faulty_tries == FAULTY_TRIES
                        || miss == Miss::NoSolution && !survey.starts_at_random
                    {
                        return self.refuse(self.give_up(&survey, miss, tries));
                    }
                }
                Err(verdict) => {
                    let is_hopeless =
                        has_error(&verdict, Code::Internal) || has_error(&verdict, Code::SizeLimit);
                    // A kind's checks may well refuse most of what is drawn at random.
                    faulty_tries += usize::from(!has_error(&verdict, Code::FailedCheck));
                    if verdict.status != Status::Error
                        || is_hopeless
                        || tries == TRIES
                        || faulty_tries == FAULTY_TRIES
                    {
                        return Err(verdict);
                    }
                }
            }
        }
    }

    /// The givens before they get clues, and the same as a file has them.
    fn start(&self, setup: &Setup, random: &mut Random) -> Staged<(Vec<StartingGiven>, Givens)> {
        self.stage(&Vec::new(), |eval| {
            let starts = Recipe::new(eval, setup).starts(eval, self.symmetry, random)?;
            let givens = written(&starts, [].iter())?;
            Ok((starts, givens))
        })
    }

    fn try_once(
        &self,
        survey: &KindSurvey,
        random: &mut Random,
        may_ease: bool,
    ) -> Staged<Result<Generated, Miss>> {
        let (starts, givens) = self.start(&survey.setup, random)?;
        let draft = self.stage(&givens, |eval| {
            ready(eval)?;
            let recipe = &Recipe::new(eval, &survey.setup);
            let Some(sketch) = Sketch::new(eval, &survey.lifted_rules)? else {
                return Ok(Ok(Err(Miss::NoSolution)));
            };
            if survey.has_formulas {
                return draft(
                    eval,
                    recipe,
                    sketch,
                    survey.shared_model.clone(),
                    &starts,
                    self.symmetry,
                    random,
                )
                .map(Ok);
            }
            let mut climber = Climber { generator: self, eval, recipe, random };
            match climber.draft(sketch, &starts) {
                Ok(draft) => Ok(Ok(draft)),
                Err(TrialStop::InCandidate(verdict)) => Ok(Err(verdict)),
                Err(TrialStop::InSketch(stop)) => Err(stop),
            }
        })??;
        match draft {
            Ok(draft) => self.finish(&survey.setup, &draft, may_ease),
            Err(miss) => Ok(Err(miss)),
        }
    }

    fn finish(&self, setup: &Setup, draft: &Draft, may_ease: bool) -> Staged<Result<Generated, Miss>> {
        let mut puzzle = self.check(setup, draft, &draft.needed)?;
        if may_ease && puzzle.as_ref().is_ok_and(|puzzle| self.grades.is_some() && puzzle.rating.is_none()) {
            let is_easy_enough = |kept: &[ClueGroup]| {
                Ok::<_, Box<Verdict>>(self.check(setup, draft, kept)?.is_ok_and(|it| it.rating.is_some()))
            };
            let mut kept = draft.groups.clone();
            if is_easy_enough(&kept)? {
                drop_spare(&mut kept, |kept, _| is_easy_enough(kept))?;
                puzzle =
                    self.check(setup, draft, &kept)?.map(|puzzle| Generated { is_eased: true, ..puzzle });
            }
        }
        let fits = |puzzle: &Generated| {
            self.grades.as_ref().is_none_or(|all| puzzle.rating.is_some_and(|it| all.contains(&it.grade)))
        };
        Ok(puzzle.and_then(|puzzle| if fits(&puzzle) { Ok(puzzle) } else { Err(Miss::Difficulty) }))
    }

    /// Holds the puzzle with some of the clues to its real rules. It gets no grade if it is too hard.
    fn check(&self, setup: &Setup, draft: &Draft, groups: &[ClueGroup]) -> Staged<Result<Generated, Miss>> {
        let mut clues: Vec<usize> = [&draft.kept[..], &groups.concat()].concat();
        clues.retain(|&at| !draft.is_own(at));
        clues.sort_unstable();
        let mut givens = written(&draft.starts, clues.iter().map(|&at| &draft.sites[at]))
            .or_else(|fault| self.refuse(fault))?;
        self.stage(&givens.clone(), |eval| {
            ready(eval)?;
            let compiled = compile(eval, false)?;
            stop_on_errors(eval)?;
            let mut rating = None;
            if self.grades.is_some() || !is_proved(eval, setup, draft, &clues, &compiled)? {
                let Some(solution) = only_solution(eval, &compiled)? else {
                    return Ok(Err(Miss::Disagreement));
                };
                if let Some(grades) = &self.grades {
                    rating = grade(eval, &compiled, solution.clone(), *grades.end())?;
                }
                accept(eval, &solution)?;
            } else if !draft.solution.restore(eval) || eval.checking(Eval::broken_rule)?.is_some() {
                return Ok(Err(Miss::Disagreement));
            }
            for (name, datum) in eval.program.data.iter().filter(|(_, datum)| datum.from_setting) {
                if givens.iter().all(|(made, _)| made != name) {
                    givens.extend(datum.value.clone().map(|value| (name.to_string(), value)));
                }
            }
            let regions: usize = draft.starts.iter().map(|start| start.regions.len()).sum();
            Ok(Ok(Generated {
                givens,
                solution: shown_values(eval, |_| true)?,
                clues: if draft.sites.is_empty() { regions } else { clues.len() },
                has_own_clues: !setup.own.is_empty(),
                rating,
                is_eased: false,
            }))
        })
    }

    fn give_up(&self, survey: &KindSurvey, miss: Miss, tries: usize) -> Box<Fault> {
        let (why, help) = match miss {
            Miss::NoSolution if !survey.setup.own.is_empty() && self.symmetry == Symmetry::None => (
                "no solution has your own clues",
                "solve the file to see which of them clash, check `require`, or add --fresh to start without them",
            ),
            Miss::NoSolution if self.symmetry != Symmetry::None => {
                ("no solution has clues with this symmetry", "try another symmetry or size, or none")
            }
            Miss::NoSolution => (
                "the rules have no solution to read clues from",
                "try another size, or check the rules and `require`",
            ),
            Miss::Lopsided => {
                ("the clues that were needed did not have this symmetry", "try another symmetry, or none")
            }
            Miss::Ambiguous | Miss::Stuck => (
                "even with every clue, the puzzles had more than one solution",
                "the clues say too little; try another size, or add another sort of clue",
            ),
            Miss::Disagreement => (
                "the rules did not lead back to the solution that the clues were read from",
                "each `clue` in [generate] must say just what the rules make of that clue, and a place without a clue must say nothing",
            ),
            Miss::Difficulty => {
                ("no puzzle had the difficulty that was asked for", "widen the range, or try another size")
            }
        };
        let message = if tries > 1 { format!("in {tries} tries, {why}") } else { why.into() };
        cannot(self.loaded.fallback(), message).help(help)
    }
}

/// Whether the draft's proof of uniqueness holds for the real rules, so that it need not be made again. It does
/// if they demand all that the proof rested on: the same rules, and the very formula of each clue.
fn is_proved(
    eval: &mut Eval,
    setup: &Setup,
    draft: &Draft,
    clues: &[usize],
    compiled: &Compiled,
) -> Valued<bool> {
    let recipe = Recipe::new(eval, setup);
    let blindness = Blindness::new(eval, &recipe, &draft.starts);
    if !draft.proved_with.as_ref().is_some_and(|rules| blindness.covers(eval, &recipe, rules)) {
        return Ok(false);
    }
    let demands = compiled.demands();
    let open_sites = recipe.sites(eval, &Luck::default())?;
    debug_assert_eq!(open_sites.len(), draft.sites.len());
    for &at in clues {
        let fact = shows(eval, &open_sites[at], &draft.sites[at].clue)?;
        if fact != Fact::TRUE && !demands.contains(&fact) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// One learning search does this sooner than the engine's race of methods, which takes long to set up.
fn only_solution(eval: &mut Eval, compiled: &Compiled) -> Valued<Option<Domains>> {
    let unknowns = &compiled.unknowns;
    let demands = &compiled.demands();
    let mut solver = learning_solver(eval, &Lowering { unknowns, demands, ..Lowering::default() })?;
    if compiled.empty_slot.is_some() || solver.run_for(u64::MAX, eval.budget)? != SearchStatus::Solution {
        return Ok(None);
    }
    let solution = solver.domains().clone();
    Ok((solver.run_for(u64::MAX, eval.budget)? == SearchStatus::Exhausted).then_some(solution))
}

fn has_error(verdict: &Verdict, code: Code) -> bool {
    verdict.diagnostics.iter().any(|diagnostic| !diagnostic.is_warning() && diagnostic.code() == code.name())
}

fn ready(eval: &mut Eval) -> Valued<()> {
    if prepare(eval)? { Ok(()) } else { Err(Stop::Poisoned) }
}
