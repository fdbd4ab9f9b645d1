//! Lists and counts all solutions.

use super::race::direct_search;
use super::runner::Runner;
use super::split::split;
use super::{Engine, Enumerator, Goal, Race, SearchStatus, Solver, SolverConfig};
use crate::engine::Method;
use crate::limits::{Budget, Halt};
use crate::model::{ConstraintKind, DomainView, Domains, Model, Role, bits_of};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};

/// Gets each solution, and says whether to go on.
pub type Visit<'v> = &'v mut dyn FnMut(&Domains) -> bool;

/// The search that finds this many solutions first goes on to find the rest.
const TRIAL: usize = 32;
const WORTH_THREADS: f64 = 2e6;

/// Runs to the end, adding to `count`. `at_solution` says whether to go on.
fn drain(
    runner: &mut Runner,
    budget: &Budget,
    count: &mut u64,
    mut at_solution: impl FnMut(&dyn Enumerator) -> bool,
) -> Result<(), Halt> {
    loop {
        let (pause, before) = (runner.search.work() + 50_000, *count);
        while runner.search.work() < pause && *count - before < 4_096 {
            match runner.run(pause) {
                SearchStatus::Exhausted => return Ok(()),
                SearchStatus::Paused => break,
                SearchStatus::Solution => {
                    *count += 1;
                    if !at_solution(&*runner.search) {
                        return Ok(());
                    }
                }
            }
        }
        budget.solutions.fetch_add(*count - before, Relaxed);
        runner.poll(budget)?;
    }
}

impl Engine<'_> {
    /// Visits the solutions, or just counts them. `most` says how many will be wanted, if that is known.
    pub fn enumerate(
        &mut self,
        model: Arc<Model>,
        most: Option<u64>,
        mut visit: Option<Visit>,
    ) -> (u64, Result<(), Halt>) {
        let mut count = 0;
        let mut deliver = |solution: &Domains| {
            count += 1;
            visit.as_mut().is_none_or(|visit| visit(solution))
        };
        if self.tree.is_some() {
            let result = self.with_tree(&model, &mut deliver);
            return (count, result);
        }
        let trial = most.map_or(TRIAL, |most| most.min(TRIAL as u64) as usize);
        let mut race = Race::new(model.clone(), Goal::Collect(trial), self);
        let result = race.run(u64::MAX, self);
        let Some(winner) =
            race.winner().filter(|&at| !race.runners[at].is_exhausted && most != Some(trial as u64))
        else {
            race.finish(self).iter().all(deliver);
            return (count, result);
        };
        let mut runner = race.runners.swap_remove(if race.favours_direct() { 0 } else { winner });
        race.runners.iter().for_each(|loser| self.stats.add(&loser.search.stats()));
        drop(race);
        self.stats.used(runner.search.method());
        let learns = runner.search.method() == Method::ClauseLearning;
        if self.threads > 1 && most.is_none() && (learns || runner.remaining() > WORTH_THREADS) {
            self.stats.add(&runner.search.stats());
            return self.enumerate_together(&model, learns, visit);
        }
        let mut result = Ok(());
        if std::mem::take(&mut runner.found).iter().all(deliver) {
            result = drain(&mut runner, self.budget, &mut count, |search| {
                visit.as_mut().is_none_or(|visit| visit(&search.solution()))
            });
        }
        self.stats.add(&runner.search.stats());
        (count, result)
    }

    /// Threads take cubes from one list until none is left.
    fn enumerate_together(
        &mut self,
        model: &Model,
        learns: bool,
        visit: Option<Visit>,
    ) -> (u64, Result<(), Halt>) {
        let cubes: Arc<[_]> = match split(model, &self.cubes, 128 * self.threads, self.budget) {
            Ok(cubes) => cubes.into(),
            Err(halt) => return (0, Err(halt)),
        };
        let (next_cube, budget, learning, lists) =
            (Arc::default(), self.budget, self.learning, visit.is_some());
        let (sender, receiver) =
            mpsc::sync_channel::<Domains>((1_000_000 / model.domains.words.len()).clamp(1, 1_024));
        let work = |sender: mpsc::SyncSender<Domains>| {
            let search = if learns {
                Box::new(Solver::new(model, SolverConfig { learn: true, ..SolverConfig::default() }))
            } else {
                direct_search(model, learning, false)
            };
            let (mut runner, mut count) = (Runner::new(search, cubes.clone(), Arc::clone(&next_cube)), 0);
            let result = drain(&mut runner, budget, &mut count, |search| {
                !lists || sender.send(search.solution()).is_ok()
            });
            (count, result, runner.search.stats())
        };
        std::thread::scope(|scope| {
            let senders = vec![sender; self.threads];
            let workers: Vec<_> = senders.into_iter().map(|sender| scope.spawn(|| work(sender))).collect();
            let (mut delivered, mut counted, mut result) = (0, 0, Ok(()));
            if let Some(visit) = visit
                && !receiver.into_iter().inspect(|_| delivered += 1).all(|solution| visit(&solution))
            {
                budget.halt(Halt::Cancelled);
            }
            for (count, ended, stats) in workers
                .into_iter()
                .map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            {
                (counted, result) = (counted + count, result.and(ended));
                self.stats.add(&stats);
            }
            (if lists { delivered } else { counted }, result)
        })
    }

    /// The number of solutions; after a halt, a lower bound. Independent parts are counted apart and multiplied.
    pub fn count(&mut self, model: Arc<Model>) -> (BigUint, Result<(), Halt>) {
        let (parts, loose) = model.split();
        if model.impossible || self.tree.is_some() || self.cubes != [[]] && parts.len() + loose.len() <= 1 {
            let (count, result) = self.enumerate(model, None, None);
            return (count.into(), result);
        }
        let (cubes, mut total) = (std::mem::replace(&mut self.cubes, vec![Vec::new()]), BigUint::ZERO);
        let result = if cubes == [[]] {
            self.count_parts(&model, (parts, loose), &mut total)
        } else {
            cubes.iter().try_for_each(|cube| {
                let mut narrowed = Model::clone(&model);
                cube.iter().for_each(|&fact| narrowed.restrict(fact));
                narrowed.simplify();
                if narrowed.impossible {
                    Ok(())
                } else {
                    self.count_parts(&narrowed, narrowed.split(), &mut total)
                }
            })
        };
        self.cubes = cubes;
        (total, result)
    }

    fn count_parts(
        &mut self,
        model: &Model,
        (parts, loose): (Vec<crate::model::Component>, Vec<crate::model::Var>),
        total: &mut BigUint,
    ) -> Result<(), Halt> {
        // A part without solutions must not wait behind one with very many, and makes a partial product no bound.
        if parts.len() > 1 {
            let (found, result) = self.solve(Arc::new(model.clone()), Goal::Collect(1));
            if found.is_empty() {
                return result;
            }
        }
        let is_shown = |var: &&crate::model::Var| model.vars.binary_search(&(**var, Role::Shown)).is_ok();
        let mut factors: Vec<BigUint> =
            loose.iter().filter(is_shown).map(|&var| model.domains.count(var).into()).collect();
        let result = parts.iter().try_for_each(|part| {
            let part = model.part(part);
            let (count, result) = match count_sums(&part, self.budget) {
                Some(count) => {
                    self.stats.used(Method::TableOfSums);
                    (count, Ok(()))
                }
                None => Some(self.enumerate(Arc::new(part), None, None))
                    .map_or((BigUint::ZERO, Ok(())), |(count, result)| (count.into(), result)),
            };
            factors.push(if parts.len() > 1 { count.max(1u8.into()) } else { count });
            result.and_then(|()| self.budget.poll())
        });
        // Multiplying in pairs keeps the numbers of like size, which is far faster for millions of factors.
        while factors.len() > 1 {
            factors = factors.chunks(2).map(|pair| pair.iter().product()).collect();
        }
        *total += factors.pop().unwrap_or(1u8.into());
        result
    }
}

/// Counts a model that is one bound on a sum, by the number of ways to reach each partial sum.
fn count_sums(model: &Model, budget: &Budget) -> Option<BigUint> {
    const MOST_SUMS: usize = 200_000;
    let [constraint] = &model.constraints[..] else { return None };
    let ConstraintKind::Between { sum, low, high } = &constraint.kind else { return None };
    let is_plain = model.vars.iter().all(|&(var, role)| role == Role::Shown && !var.is_wide())
        && sum.vars().all(|var| !var.is_wide());
    if !is_plain
        || !constraint.guards.is_empty()
        || model.clauses.len() + model.at_most_one.len() + model.exactly_one.len() > 0
    {
        return None;
    }
    let (mut least, mut most) = model.tables.bounds(sum, &model.domains);
    let mut ways: FxHashMap<i128, BigUint> = [(0, 1u8.into())].into_iter().collect();
    for term in &sum.terms {
        let bounds = model.tables.term_bounds(term, &model.domains);
        (least, most) = (least - bounds.0, most - bounds.1);
        let mut next: FxHashMap<i128, BigUint> = FxHashMap::default();
        for weight in
            bits_of(model.domains.word(term.var)).map(|value| model.tables.weight(term, value.into()))
        {
            let viable = ways.iter().filter(|(partial, _)| {
                **partial + weight + least <= *high && **partial + weight + most >= *low
            });
            viable.for_each(|(partial, count)| *next.entry(partial + weight).or_default() += count);
            (next.len() <= MOST_SUMS && budget.poll().is_ok()).then_some(())?;
        }
        ways = next;
    }
    Some(
        ways.into_iter()
            .filter(|(partial, _)| (*low..=*high).contains(&(partial + least)))
            .map(|entry| entry.1)
            .sum(),
    )
}
