//! Large-neighbourhood search (after Shaw): it frees some variables of the best solution, keeps the rest, and looks
//! briefly for a better one. Each way of choosing them adapts its size, so that about half of its searches end.

use super::task::ModelTask;
use super::{Enumerator, Goal, SearchStatus, Solver, SolverConfig};
use crate::engine::packed_lists::{Listed, PackedLists};
use crate::engine::recover::is_time_point;
use crate::engine::schedule::{Debt, Search, Started, Turn};
use crate::engine::{Method, Stats};
use crate::limits::Halt;
use crate::model::{DomainView, Domains, Fact, Model, Role, Var, bits_of};
use crate::random::Random;

/// The work between two looks at the number of failures.
const STRETCH: u64 = 5_000;
/// How much a neighbourhood grows when it was searched to the end, or shrinks when not.
const GROWTH: f64 = 1.08;

#[derive(Clone, Copy)]
enum Selection {
    Scattered,
    /// Variables that were declared one after another, such as the rows of a board or the tasks of a job.
    Consecutive,
    /// Those with the nearest values: one stretch of a schedule, or the contents of a few bins.
    SimilarValues,
    /// A variable, those that stand in the way of its cheap values, and so on.
    InTheWay,
}

const SELECTIONS: [Selection; 4] =
    [Selection::Scattered, Selection::Consecutive, Selection::SimilarValues, Selection::InTheWay];

/// A guard, such as "this task comes before that one", and the time points that it orders.
struct Ordering {
    guard: Var,
    times: Vec<Var>,
}

struct Neighbourhoods {
    solver: Solver,
    /// The variables that are kept or freed.
    vars: Vec<Var>,
    /// Time points are never kept, or nothing could move up. The orderings between them are.
    is_time: Vec<bool>,
    orderings: Vec<Ordering>,
    /// For each word, the members of the model that read it.
    members: PackedLists<u32>,
    /// For each of those members, the variables that it reads.
    scopes: Vec<Vec<Var>>,
    /// For each word of a small variable in the objective, its values, cheapest first.
    cheap_values: Vec<Vec<u32>>,
    /// For each selection, how many variables it frees.
    sizes: [f64; SELECTIONS.len()],
    tries: usize,
    random: Random,
    debt: Debt,
}

pub fn start<'a>(task: &mut ModelTask<'a>) -> Started<ModelTask<'a>> {
    if task.goal != Goal::Minimize || !task.is_whole() || !task.has_room_for_more() {
        return Ok(None);
    }
    let model = &*task.model;
    let config = SolverConfig { learn: true, ignores_symmetry: true, ..task.solver_config() };
    let vars: Vec<Var> =
        model.open_vars().filter(|&(_, role)| role == Role::Shown).map(|(var, _)| var).collect();
    if vars.is_empty() {
        return Ok(None);
    }
    let is_time = is_time_point(model);
    let scopes: Vec<Vec<Var>> = model.members().map(|member| model.scope(member)).collect();
    let mut listed = Vec::new();
    for (scope, item) in scopes.iter().zip(0..) {
        listed.extend(scope.iter().map(|var| Listed { list: var.index() as u32, item }));
    }
    Ok(Some(Box::new(Neighbourhoods {
        solver: Solver::new(model, config),
        orderings: orderings(model, &is_time),
        is_time,
        members: PackedLists::new(model.domains.words.len(), &listed),
        scopes,
        cheap_values: cheap_values(model),
        sizes: [(vars.len() as f64 / 5.0).clamp(2.0, 12.0); SELECTIONS.len()],
        vars,
        tries: 0,
        random: Random::new(3),
        debt: Debt::default(),
    })))
}

fn orderings(model: &Model, is_time: &[bool]) -> Vec<Ordering> {
    let mut orderings = Vec::new();
    for constraint in &model.constraints {
        if let [guard] = constraint.guards[..] {
            let times = constraint.kind.scope();
            if !guard.var().is_wide() && times.iter().all(|var| is_time[var.index()]) {
                orderings.push(Ordering { guard: guard.var(), times });
            }
        }
    }
    orderings
}

fn cheap_values(model: &Model) -> Vec<Vec<u32>> {
    let mut cheap = vec![Vec::new(); model.domains.words.len()];
    for term in model.objective_sum.terms.iter().filter(|term| !term.var.is_wide()) {
        let values = &mut cheap[term.var.index()];
        values.extend(bits_of(model.domains.word(term.var)));
        values.sort_by_key(|&value| model.tables.weight(term, value.into()));
    }
    cheap
}

impl Neighbourhoods {
    /// Marks the words of the variables to free.
    fn select(&mut self, selection: Selection, size: usize, best: &Domains) -> Vec<bool> {
        let mut is_free = vec![false; best.words.len()];
        let mut order = self.vars.clone();
        let seed = self.random.below(order.len());
        match selection {
            Selection::Scattered => self.random.shuffle(&mut order),
            Selection::Consecutive => order.rotate_left(seed),
            Selection::SimilarValues => {
                let middle = best.low(order[seed]);
                self.random.shuffle(&mut order);
                order.sort_by_key(|&var| (best.low(var) - middle).abs());
            }
            Selection::InTheWay => order = self.in_the_way(size, best),
        }
        for var in order.into_iter().take(size) {
            is_free[var.index()] = true;
        }
        is_free
    }

    fn in_the_way(&mut self, size: usize, best: &Domains) -> Vec<Var> {
        let mut chosen = vec![self.vars[self.random.below(self.vars.len())]];
        // It may pass through derived variables, which do not count.
        let mut reached = chosen.clone();
        let mut is_reached = vec![false; best.words.len()];
        is_reached[chosen[0].index()] = true;
        for _ in 0..20 * size {
            let from = reached[self.random.below(reached.len())];
            let Some(next) = self.obstacle(from, best).filter(|next| !is_reached[next.index()]) else {
                continue;
            };
            is_reached[next.index()] = true;
            reached.push(next);
            if self.vars.binary_search(&next).is_ok() {
                chosen.push(next);
            }
            if chosen.len() >= size {
                break;
            }
        }
        chosen
    }

    /// A variable that shares a constraint with `var`: if there is one, it has a value that `var` would like.
    fn obstacle(&mut self, var: Var, best: &Domains) -> Option<Var> {
        let members = self.members.get(var.index());
        let scope = &self.scopes[*members.get(self.random.below(members.len()))? as usize];
        let cheap = &self.cheap_values[var.index()];
        let reach = 1 + self.random.below(cheap.len().min(12));
        let wanted = cheap.get(self.random.below(reach)).map(|&value| i64::from(value));
        let start = self.random.below(scope.len());
        let mut others = scope[start..].iter().chain(&scope[..start]).copied();
        self.solver.network.store.work += 2 + scope.len() as u64 / 4;
        others.find(|&other| other != var && Some(best.low(other)) == wanted).or(scope.get(start).copied())
    }

    fn cube(&self, is_free: &[bool], best: &Domains) -> Vec<Fact> {
        let kept = self.vars.iter().filter(|var| !is_free[var.index()] && !self.is_time[var.index()]);
        let mut cube: Vec<Fact> = kept.flat_map(|&var| best.describe(var)).collect();
        for ordering in &self.orderings {
            if !ordering.times.iter().any(|time| is_free[time.index()]) {
                cube.extend(best.describe(ordering.guard));
            }
        }
        cube
    }

    /// Searches one neighbourhood of the best solution.
    fn try_one(&mut self, task: &mut ModelTask) -> Result<Turn, Halt> {
        let (Some(best), Some(bound)) = (&task.best, task.bound()) else { return Ok(Turn::Paused) };
        let at = self.tries % SELECTIONS.len();
        self.tries += 1;
        let is_free = self.select(SELECTIONS[at], self.sizes[at] as usize, &best.solution);
        let cube = self.cube(&is_free, &best.solution);
        self.solver.network.store.work += 20 + is_free.len() as u64 + 4 * self.vars.len() as u64;
        self.solver.tighten(bound);
        self.solver.reenter(&cube);
        let cutoff = self.solver.stats().failures + task.tuning().neighbourhood_failures;
        let mut status = SearchStatus::Paused;
        while status == SearchStatus::Paused && self.solver.stats().failures < cutoff {
            status = self.solver.run_for(STRETCH, task.budget)?;
            task.budget.poll()?;
        }
        let size = &mut self.sizes[at];
        match status {
            SearchStatus::Solution => {
                task.prospects.neighbourhood_success = task.spent;
                task.stats.used(Method::Neighbourhoods);
                return Ok(task.accept(self.solver.solution(), Method::Neighbourhoods));
            }
            SearchStatus::Exhausted if self.solver.is_impossible() || cube.is_empty() => {
                return Ok(task.settle(Vec::new(), Method::Neighbourhoods));
            }
            SearchStatus::Exhausted => *size = (*size * GROWTH).min(self.vars.len() as f64),
            SearchStatus::Paused => *size = (*size / GROWTH).max(1.0),
        }
        Ok(Turn::Paused)
    }
}

impl Search<ModelTask<'_>> for Neighbourhoods {
    fn work_for(&mut self, work: u64, task: &mut ModelTask) -> Result<Turn, Halt> {
        let Some(work) = self.debt.repay(work) else { return Ok(Turn::Paused) };
        let before = self.solver.work();
        while task.best.is_some() && self.solver.work() - before < work {
            if self.try_one(task)? == Turn::Settled {
                return Ok(Turn::Settled);
            }
        }
        self.debt.charge(self.solver.work() - before, work);
        Ok(Turn::Paused)
    }

    fn stats(&self) -> Stats {
        self.solver.stats()
    }
}
