//! Shrinks facts that cannot all hold (an unsatisfiable core) until none of them can be spared.

use super::allowance::Allowance;
use super::assume::{ProofEffort, Switches, assume, learning_solver};
use crate::compile::Lowering;
use crate::engine::{Engine, Enumerator, Goal, Race, SearchStatus, Solver};
use crate::eval::{Eval, Stop, Valued};
use crate::model::Fact;
use crate::solve::find::model;
use rustc_hash::FxHashSet;
use std::time::Duration;

/// The verdict is known by now, so looking for its reason must not take long.
const PATIENCE: Duration = Duration::from_secs(2);
/// The work for the first try at each question.
const QUICK: u64 = 300_000;
/// Lowering a model and setting up its searches costs about this much work for each of its parts.
const SETUP_PER_PART: u64 = 30;
/// How many members of a core are left out in turn, in the hope of a smaller one.
const MOST_DETOURS: usize = 24;

pub struct Core {
    /// Positions of facts that cannot all hold.
    pub members: Vec<usize>,
    /// Whether each member is proved to be needed.
    pub is_minimal: bool,
}

/// `facts` must be known not to hold together with `given`. A limit only makes the core larger.
pub fn shrink(eval: &mut Eval, facts: &[Fact], given: &[Fact]) -> Valued<Core> {
    if let Some(alone) = facts.iter().position(|&fact| fact == Fact::FALSE) {
        return Ok(Core { members: vec![alone], is_minimal: true });
    }
    let allowance = Allowance::of_search(PATIENCE, eval.budget);
    let best = Core { members: (0..facts.len()).collect(), is_minimal: false };
    let mut shrinker = Shrinker { eval, facts, given, allowance, best };
    match shrinker.run() {
        Ok(()) | Err(Stop::Halt(_)) => Ok(shrinker.best),
        Err(stop) => Err(stop),
    }
}

/// A solver in which each of the facts can be switched on.
struct Switchboard {
    solver: Solver,
    switches: Switches,
}

/// What a bounded search has found out about some facts.
enum Consistency {
    Satisfiable,
    Unsatisfiable,
    Undecided,
}

struct Shrinker<'s, 'p> {
    eval: &'s mut Eval<'p>,
    facts: &'s [Fact],
    given: &'s [Fact],
    allowance: Allowance,
    /// Its members cannot all hold, at whatever point the work ends.
    best: Core,
}

impl Shrinker<'_, '_> {
    fn run(&mut self) -> Valued<()> {
        let switches = Switches::new(self.eval, self.facts.iter().copied());
        let lowering = Lowering { demands: self.given, switched: &switches.pairs, ..Lowering::default() };
        let mut board = Switchboard { solver: learning_solver(self.eval, &lowering)?, switches };
        self.try_plain_cores(&mut board)?;
        let all = 0..self.facts.len();
        if self.best.members.len() == all.len()
            && let Some(core) = self.core(&mut board, all.clone(), ProofEffort::Search(100 * QUICK))?
        {
            self.best.members = core;
        }
        let mut first = std::mem::take(&mut self.best.members);
        let result = self.minimize(&mut first);
        self.best.members = first;
        self.best.is_minimal = result?;
        // A long time limit is there to reach a minimal core, not to look for ever for a smaller one.
        self.allowance.cap_search(PATIENCE);
        // Leaving out each member in turn leads to other cores, which may be smaller.
        for banned in self.best.members.clone().into_iter().take(MOST_DETOURS) {
            let size = self.best.members.len();
            if size <= 3 || self.allowance.is_spent() {
                break;
            }
            let others = all.clone().filter(|&at| at != banned);
            if let Some(mut other) = self.core(&mut board, others, ProofEffort::Search(3 * QUICK))?
                && other.len() <= 3 * size
                && self.minimize(&mut other)?
                && other.len() < size
            {
                self.best = Core { members: other, is_minimal: true };
            }
        }
        Ok(())
    }

    /// The plainest conflicts are a few clues and one other rule.
    fn try_plain_cores(&mut self, board: &mut Switchboard) -> Valued<()> {
        let (clues, others): (Vec<usize>, Vec<usize>) =
            (0..self.facts.len()).partition(|&at| self.eval.circuit.is_plain(self.facts[at]));
        for other in [None].into_iter().chain(others.into_iter().map(Some)) {
            if let Some(core) =
                self.core(board, clues.iter().copied().chain(other), ProofEffort::Propagation)?
                && core.len() <= self.best.members.len()
            {
                self.best.members = core;
            }
            if board.solver.work() > 20 * QUICK || self.best.members.len() <= 2 {
                break;
            }
        }
        Ok(())
    }

    /// If the chosen facts are refuted with some effort, those of them that it took.
    fn core(
        &mut self,
        board: &mut Switchboard,
        chosen: impl Iterator<Item = usize>,
        effort: ProofEffort,
    ) -> Valued<Option<Vec<usize>>> {
        let cube: Vec<Fact> = chosen.map(|at| board.switches.on(at)).collect();
        let before = board.solver.work();
        let status = assume(&mut board.solver, &cube, effort, self.eval.budget)?;
        self.allowance.spend(board.solver.work() - before);
        Ok((status == SearchStatus::Exhausted).then(|| board.switches.among(&board.solver.core())))
    }

    /// Each question gets a model of its own, so that it has the full strength of the engine.
    fn consistency(&mut self, chosen: impl Iterator<Item = usize>, work: u64) -> Valued<Consistency> {
        let demands: Vec<Fact> = chosen.map(|at| self.facts[at]).chain(self.given.iter().copied()).collect();
        let model =
            model(self.eval, &Lowering { demands: &demands, break_symmetry: true, ..Lowering::default() })?;
        let setup = SETUP_PER_PART * (model.size() + model.domains.words.len() / 8) as u64;
        let mut engine = Engine::new(self.eval.budget, 1);
        let mut race = Race::new(model, Goal::Collect(1), &engine);
        race.run(work.min(self.allowance.left()))?;
        // A race books its first slice whole, though most questions take a small part of it.
        self.allowance.spend(setup + race.spent().saturating_sub(QUICK / 2).max(QUICK / 30));
        Ok(if !race.is_finished() {
            Consistency::Undecided
        } else if race.finish(&mut engine).is_empty() {
            Consistency::Unsatisfiable
        } else {
            Consistency::Satisfiable
        })
    }

    /// Drops what can be spared, in ever smaller stretches, and then with ever more work for each member.
    /// `core` stays unsatisfiable throughout. Gives whether every member is proved needed.
    fn minimize(&mut self, core: &mut Vec<usize>) -> Valued<bool> {
        let mut stretch = core.len().div_ceil(4).max(1);
        let mut work = QUICK;
        let mut needed = FxHashSet::default();
        while !core.iter().all(|member| needed.contains(member)) {
            let mut end = core.len();
            while end > 0 {
                let start = end.saturating_sub(stretch);
                if !needed.contains(&core[start]) {
                    if self.allowance.is_spent() {
                        return Ok(false);
                    }
                    match self.consistency(core[..start].iter().chain(&core[end..]).copied(), work)? {
                        Consistency::Unsatisfiable => drop(core.drain(start..end)),
                        Consistency::Satisfiable if stretch == 1 => drop(needed.insert(core[start])),
                        Consistency::Satisfiable | Consistency::Undecided => {}
                    }
                }
                end = start;
            }
            if stretch > 1 {
                stretch = stretch.div_ceil(4);
            } else {
                work = work.saturating_mul(8);
            }
        }
        Ok(true)
    }
}
