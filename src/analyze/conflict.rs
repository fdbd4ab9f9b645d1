//! Finds a small set of rules that cannot all hold, none of which can be spared.

use crate::compile::{Compiled, Lowering};
use crate::diagnostic::listing;
use crate::engine::{Engine, Enumerator, Goal, Race, SearchStatus, Solver, SolverConfig};
use crate::eval::{Eval, Pass, Stop, Valued};
use crate::limits::{Budget, Halt};
use crate::model::Fact;
use crate::solve::find::model;
use crate::solve::{Culprit, Outcome};
use std::time::Duration;

/// The verdict is known by now, so looking for its reason must not take long.
const PATIENCE: Duration = Duration::from_secs(2);
/// The work for the first try at each question.
const QUICK: u64 = 300_000;

pub fn name_culprits(eval: &mut Eval, passes: &[&Pass], outcome: &mut Outcome) -> Valued<()> {
    let culprit = |pass: &&Pass| {
        eval.name_and_place(pass)
            .map(|(rule, span)| Culprit { rule, location: eval.program.loaded.sources.locate(span) })
    };
    outcome.conflict = Some(passes.iter().map(culprit).collect::<Valued<_>>()?);
    outcome.conflict_minimal = true;
    outcome
        .reasons
        .extend(passes.chunk_by(|a, b| a.rule == b.rule).filter_map(|passes| loop_values(eval, passes)));
    Ok(())
}

/// Tells apart the passes of one rule, if its name does not.
fn loop_values(eval: &Eval, passes: &[&Pass]) -> Option<String> {
    let rule = eval.program.rules[passes[0].rule];
    if passes[0].locals.is_empty()
        || rule.name.contains('{')
        || !eval.program.loaded.sources.is_users(rule.span)
    {
        return None;
    }
    let values = |pass: &&Pass| {
        let names = rule.item.loops.iter().flat_map(|clause| clause.pattern.names());
        let values: Vec<String> =
            names.zip(&pass.locals).map(|(name, value)| format!("{name} = {}", value.quoted())).collect();
        if let [only] = &values[..] { only.clone() } else { format!("({})", values.join(", ")) }
    };
    Some(format!("The rule \"{}\" takes part with {}.", rule.name, listing(passes.iter().map(values), "and")))
}

pub fn report_empty(eval: &Eval, slot: usize, outcome: &mut Outcome) -> Valued<()> {
    let (rule, location) = (
        format!("{} has a possible value", eval.slot_name(slot)),
        eval.program.loaded.sources.locate(eval.slot_span(slot)),
    );
    outcome.reasons.push(format!("The `in` of {} is empty.", eval.slot_name(slot)));
    (outcome.conflict, outcome.conflict_minimal) = (Some(vec![Culprit { rule, location }]), true);
    Ok(())
}

/// The passes of `compiled` cannot all hold together with `given`. Puts the ones to blame in the outcome.
pub fn report<'p>(
    eval: &mut Eval<'p>,
    compiled: &Compiled,
    given: &[Fact],
    grace: &'p Budget,
    outcome: &mut Outcome,
) -> Valued<()> {
    let facts = compiled.demands();
    let patience = eval.budget.part(PATIENCE);
    let mut search = Shrinker {
        eval,
        facts: &facts,
        given,
        budget: &patience,
        best: (0..facts.len()).collect(),
        is_minimal: false,
    };
    match search.run() {
        Ok(()) | Err(Stop::Halt(_)) => {}
        Err(stop) => return Err(stop),
    }
    let Shrinker { best, is_minimal, .. } = search;
    (eval.budget, eval.finishing) = (grace, true);
    name_culprits(eval, &best.iter().filter_map(|&at| compiled.passes.get(at)).collect::<Vec<_>>(), outcome)?;
    if let Some(objective) = eval.program.objective().filter(|_| best.contains(&compiled.passes.len())) {
        let location = eval.program.loaded.sources.locate(objective.item.span);
        outcome
            .conflict
            .get_or_insert_default()
            .push(Culprit { rule: "the objective has a value".into(), location });
    }
    outcome.conflict_minimal = is_minimal;
    Ok(())
}

/// A solver in which each of some facts can be switched on and off.
pub struct Switchboard {
    pub solver: Solver,
    pub switches: Vec<Fact>,
}

impl Switchboard {
    pub fn new(eval: &mut Eval, lowering: &Lowering, facts: &[Fact]) -> Valued<Self> {
        let switches: Vec<Fact> = facts.iter().map(|_| eval.circuit.small(2, false).is(1)).collect();
        let switched: Vec<(Fact, Fact)> = switches.iter().copied().zip(facts.iter().copied()).collect();
        let model = model(eval, &Lowering { switched: &switched, ..*lowering })?;
        Ok(Switchboard {
            solver: Solver::new(&model, SolverConfig { learn: true, ..SolverConfig::default() }),
            switches,
        })
    }

    /// The positions of the switches among some facts.
    pub fn among(&self, facts: &[Fact]) -> Vec<usize> {
        let mut found: Vec<usize> =
            facts.iter().filter_map(|fact| self.switches.binary_search(fact).ok()).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// If the chosen facts are refuted within some work, those of them that it took.
    fn core(
        &mut self,
        chosen: impl Iterator<Item = usize>,
        work: u64,
        budget: &Budget,
    ) -> Result<Option<Vec<usize>>, Halt> {
        self.solver.reenter(&chosen.map(|at| self.switches[at]).collect::<Vec<_>>());
        let step = if work == 0 { self.solver.settle(budget)? } else { self.solver.run_for(work, budget)? };
        budget.poll()?;
        Ok((step == SearchStatus::Exhausted).then(|| self.solver.core()).map(|core| self.among(&core)))
    }
}

struct Shrinker<'s, 'p> {
    eval: &'s mut Eval<'p>,
    facts: &'s [Fact],
    given: &'s [Fact],
    budget: &'s Budget,
    /// Positions of facts that cannot all hold.
    best: Vec<usize>,
    is_minimal: bool,
}

impl Shrinker<'_, '_> {
    fn run(&mut self) -> Valued<()> {
        if let Some(alone) = self.facts.iter().position(|&fact| fact == Fact::FALSE) {
            (self.best, self.is_minimal) = (vec![alone], true);
            return Ok(());
        }
        let mut board = Switchboard::new(
            self.eval,
            &Lowering { demands: self.given, ..Lowering::default() },
            self.facts,
        )?;
        let all = 0..self.facts.len();
        // The plainest conflicts are a few clues and one other rule.
        let (clues, others): (Vec<usize>, Vec<usize>) =
            all.clone().partition(|&at| self.eval.circuit.is_plain(self.facts[at]));
        for other in [None].into_iter().chain(others.into_iter().map(Some)) {
            if let Some(core) = board
                .core(clues.iter().copied().chain(other), 0, self.budget)?
                .filter(|core| core.len() <= self.best.len())
            {
                self.best = core;
            }
            if board.solver.work() > 20 * QUICK || self.best.len() <= 2 {
                break;
            }
        }
        if self.best.len() == self.facts.len() {
            self.best = board.core(all.clone(), 100 * QUICK, self.budget)?.unwrap_or(all.clone().collect());
        }
        let mut first = self.best.clone();
        let result = self.shrink(&mut first);
        self.best = first;
        self.is_minimal = result?;
        // Leaving out each member in turn leads to other conflicts, which may be smaller.
        for banned in self.best.clone().into_iter().take(24) {
            if self.best.len() > 3
                && let Some(mut other) =
                    board.core(all.clone().filter(|&at| at != banned), 3 * QUICK, self.budget)?
                && other.len() <= 3 * self.best.len()
                && self.shrink(&mut other)?
                && other.len() < self.best.len()
            {
                (self.best, self.is_minimal) = (other, true);
            }
        }
        Ok(())
    }

    /// Whether some facts cannot all hold, if that can be told within some work. Each question gets a
    /// model of its own, so that it has the full strength of the engine.
    fn clash(&mut self, chosen: impl Iterator<Item = usize>, work: u64) -> Valued<Option<bool>> {
        self.budget.poll()?;
        let demands: Vec<Fact> = chosen.map(|at| self.facts[at]).chain(self.given.iter().copied()).collect();
        let model =
            model(self.eval, &Lowering { demands: &demands, break_symmetry: true, ..Lowering::default() })?;
        let mut engine = Engine::new(self.budget, 1);
        let mut race = Race::new(model, Goal::Collect(1), &engine);
        race.run(work, &engine)?;
        Ok(race.is_finished().then(|| race.finish(&mut engine).is_empty()))
    }

    /// Drops what can be spared, in ever smaller stretches. Gives whether every member is proved needed.
    fn shrink(&mut self, core: &mut Vec<usize>) -> Valued<bool> {
        let (mut stretch, mut work, mut needed) =
            (core.len().div_ceil(4).max(1), QUICK, rustc_hash::FxHashSet::default());
        loop {
            let mut end = core.len();
            while end > 0 {
                let start = end.saturating_sub(stretch);
                if !(stretch == 1 && needed.contains(&core[start])) {
                    match self.clash(core[..start].iter().chain(&core[end..]).copied(), work)? {
                        Some(true) => drop(core.drain(start..end)),
                        Some(false) if stretch == 1 => drop(needed.insert(core[start])),
                        _ => {}
                    }
                }
                end = start;
            }
            if stretch == 1 && (core.iter().all(|at| needed.contains(at)) || work > 1_000 * QUICK) {
                return Ok(core.iter().all(|at| needed.contains(at)));
            }
            (stretch, work) = if stretch > 1 { (stretch.div_ceil(4), work) } else { (1, 8 * work) };
        }
    }
}
