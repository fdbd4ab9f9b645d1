//! Makes new puzzles of any kind that has a `[generate]` table.

mod draft;
mod recipe;
mod symmetry;
mod thin;

pub use recipe::{GeneratorOptions, take_options};
pub use symmetry::Symmetry;

use super::assume::learning_solver;
use super::explain::{Grade, grade};
use super::rivals::drop_spare;
use crate::compile::{Compiled, Lowering, compile};
use crate::diagnostic::{Code, Fault};
use crate::engine::SearchStatus;
use crate::eval::{Eval, Stop, Valued};
use crate::file::Loaded;
use crate::limits::Budget;
use crate::model::Domains;
use crate::random::Random;
use crate::solve::find::accept;
use crate::solve::{Status, Verdict, prepare, shown_values, stop_on_errors, with_evaluator};
use crate::value::Value;
use draft::{ClueGroup, Draft, Miss, draft};
use recipe::{Recipe, as_given, cannot, size_of_grid, with_clues};
use std::ops::RangeInclusive;

/// How many tries there are for one puzzle, and how many of them may find that the rules are at fault.
const TRIES: usize = 500;
const FAULTY_TRIES: usize = 20;
/// After this many tries, a puzzle that is too hard gets clues back.
const STRICT_TRIES: usize = 25;

pub struct Generator<'a> {
    pub loaded: &'a Loaded,
    pub options: GeneratorOptions,
    pub symmetry: Symmetry,
    pub grades: Option<RangeInclusive<Grade>>,
    pub budget: &'a Budget,
}

type Givens = Vec<(String, Value)>;

pub struct Generated {
    /// As a file would have them, those from `--set` included.
    pub givens: Givens,
    pub solution: Vec<(String, Value)>,
    pub clues: usize,
    pub grade: Option<Grade>,
    /// Whether it has clues that only keep it from being too hard.
    pub is_eased: bool,
}

/// The error is the verdict of a run that met a fault or a limit.
type Staged<T> = Result<T, Box<Verdict>>;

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

    /// Tries until it has a puzzle. A fault that depends on the luck of one try ends only that try.
    pub fn generate(&self, random: &mut Random) -> Staged<Generated> {
        let mut options = self.options.clone();
        let is_random =
            self.stage(&Vec::new(), |eval| Ok(Recipe::new(eval, &mut options)?.is_random(eval)))?;
        let mut tries = 0;
        let mut faulty_tries = 0;
        loop {
            let result = self.try_once(&mut options, random, tries >= STRICT_TRIES);
            tries += 1;
            match result {
                Ok(Ok(puzzle)) => return Ok(puzzle),
                Ok(Err(miss)) => {
                    faulty_tries += usize::from(miss == Miss::Disagreement);
                    if tries == TRIES
                        || faulty_tries == FAULTY_TRIES
                        || miss == Miss::NoSolution && !is_random
                    {
                        return self.stage(&Vec::new(), |_| Err(self.give_up(miss, tries).into()));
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

    fn try_once(
        &self,
        options: &mut GeneratorOptions,
        random: &mut Random,
        may_ease: bool,
    ) -> Staged<Result<Generated, Miss>> {
        let starts =
            self.stage(&Vec::new(), |eval| Recipe::new(eval, options)?.starts(eval, self.symmetry, random))?;
        let board = starts.iter().find_map(|(_, start)| size_of_grid(start));
        let draft = self.stage(&written(starts.clone()), |eval| {
            ready(eval)?;
            let recipe = Recipe::new(eval, options)?;
            draft(eval, &recipe, self.symmetry, board, random)
        })?;
        match draft {
            Ok(draft) => self.finish(&starts, &draft, may_ease),
            Err(miss) => Ok(Err(miss)),
        }
    }

    fn finish(&self, starts: &Givens, draft: &Draft, may_ease: bool) -> Staged<Result<Generated, Miss>> {
        let mut puzzle = self.check(starts, draft, &draft.needed)?;
        if may_ease && puzzle.as_ref().is_ok_and(|puzzle| self.grades.is_some() && puzzle.grade.is_none()) {
            let is_easy_enough = |kept: &[ClueGroup]| {
                Ok::<_, Box<Verdict>>(self.check(starts, draft, kept)?.is_ok_and(|it| it.grade.is_some()))
            };
            let mut kept = draft.groups.clone();
            if is_easy_enough(&kept)? {
                drop_spare(&mut kept, |kept, _| is_easy_enough(kept))?;
                puzzle =
                    self.check(starts, draft, &kept)?.map(|puzzle| Generated { is_eased: true, ..puzzle });
            }
        }
        let fits = |puzzle: &Generated| {
            self.grades.as_ref().is_none_or(|all| puzzle.grade.is_some_and(|it| all.contains(&it)))
        };
        Ok(puzzle.and_then(|puzzle| if fits(&puzzle) { Ok(puzzle) } else { Err(Miss::Difficulty) }))
    }

    /// Solves the puzzle with some of the clues by its real rules. It gets no grade if it is too hard.
    fn check(&self, starts: &Givens, draft: &Draft, kept: &[ClueGroup]) -> Staged<Result<Generated, Miss>> {
        let mut clues: Vec<usize> = kept.concat();
        clues.sort_unstable();
        let mut givens = match with_clues(self.loaded, starts, clues.iter().map(|&at| &draft.sites[at])) {
            Ok(givens) => written(givens),
            Err(fault) => return self.stage(&Vec::new(), |_| Err(fault.into())),
        };
        self.stage(&givens.clone(), |eval| {
            ready(eval)?;
            let compiled = compile(eval, false)?;
            stop_on_errors(eval)?;
            let Some(solution) = only_solution(eval, &compiled)? else { return Ok(Err(Miss::Disagreement)) };
            let most = self.grades.as_ref().map(|grades| *grades.end());
            let grade = most.map_or(Ok(None), |most| grade(eval, &compiled, solution.clone(), most))?;
            accept(eval, &solution)?;
            let set = eval.program.data.iter().filter(|(_, datum)| datum.from_setting);
            givens.extend(set.filter_map(|(name, datum)| Some((name.to_string(), datum.value.clone()?))));
            let solution = shown_values(eval, |_| true)?;
            Ok(Ok(Generated { givens, solution, clues: clues.len(), grade, is_eased: false }))
        })
    }

    fn give_up(&self, miss: Miss, tries: usize) -> Box<Fault> {
        let (why, help) = match miss {
            Miss::NoSolution if self.symmetry != Symmetry::None => {
                ("no solution has clues with this symmetry", "try another symmetry or size, or none")
            }
            Miss::NoSolution => (
                "the rules have no solution to read clues from",
                "try another size, or check the rules and `require`",
            ),
            Miss::Ambiguous => (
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

fn written(givens: Givens) -> Givens {
    givens.into_iter().map(|(name, value)| (name, as_given(&value))).collect()
}
