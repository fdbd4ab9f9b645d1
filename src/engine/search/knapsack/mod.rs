//! The knapsack in a model, as a bound and a guide.
//!
//! The longest limit on a sum, together with the objective, is a knapsack, and no solution is better than its best
//! packing. A solver checks that packing against all the other rules. If they accept it, it is the best. If not,
//! the search branches on one of the values to blame, and packs each side again.

mod packing;

use super::task::ModelTask;
use super::{Cube, Enumerator, Goal, SearchStatus, Solver, SolverConfig};
use crate::engine::schedule::{Debt, Search, Started, Turn};
use crate::engine::{Method, Stats};
use crate::limits::Halt;
use crate::model::{ConstraintKind, DomainView, Domains, Fact, IDENTITY, Model, Sum, Var};
use indexmap::IndexMap;
use packing::{Knapsack, KnapsackItem, PackingResult};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Fewer items are as quickly searched by any method.
const FEWEST_ITEMS: usize = 4;
const LARGEST_TOTAL: i128 = 1 << 60;

/// What one step up of a variable adds to the limited sum and to the objective.
#[derive(Clone, Copy, Default)]
struct Slopes {
    weight: i128,
    cost: i128,
}

/// `sum <= 0`, or `== 0`, beside the objective.
struct Limit {
    sum: Sum,
    is_exact: bool,
    slopes: IndexMap<Var, Slopes>,
}

/// The best values of the limit's variables, and their objective.
struct Relaxed {
    values: IndexMap<Var, i64>,
    objective: i64,
}

enum Relaxing {
    Solved(Relaxed),
    Infeasible,
    TooLarge,
}

struct KnapsackSearch {
    limit: Limit,
    solver: Solver,
    /// The cubes that are left, each with a floor for its objective, lowest first.
    open: BinaryHeap<Reverse<(i64, Cube)>>,
    /// The states of all packings.
    states: u64,
    debt: Debt,
}

impl Limit {
    fn longest(model: &Model) -> Option<Limit> {
        let is_plain = |sum: &Sum| sum.terms.iter().all(|term| term.table == IDENTITY);
        let mut longest: Option<(&Sum, i128, i128)> = None;
        for constraint in model.constraints.iter().filter(|it| !it.implied && it.guards.is_empty()) {
            if let ConstraintKind::Between { sum, low, high } = &constraint.kind
                && is_plain(sum)
                && sum.terms.len() > longest.map_or(FEWEST_ITEMS - 1, |(best, ..)| best.terms.len())
            {
                longest = Some((sum, *low, *high));
            }
        }
        let (sum, low, high) = longest.filter(|_| is_plain(&model.objective_sum))?;
        // Of two bounds, the one that the objective pushes against.
        let cost = |var: Var| model.objective_sum.terms.binary_search_by_key(&var, |term| term.var).ok();
        let pull: i128 = sum
            .terms
            .iter()
            .filter_map(|term| {
                Some(-term.scale.signum() * model.objective_sum.terms[cost(term.var)?].scale.signum())
            })
            .sum();
        let (least, most) = model.tables.bounds(sum, &model.domains);
        let is_upper = high < most && (pull > 0 || low <= least);
        let sum = if is_upper { sum.clone().plus(-high) } else { sum.clone().negated().plus(low) };
        let mut slopes: IndexMap<Var, Slopes> = IndexMap::new();
        for term in &sum.terms {
            slopes.entry(term.var).or_default().weight = term.scale;
        }
        for term in &model.objective_sum.terms {
            slopes.entry(term.var).or_default().cost = term.scale;
        }
        let reach = |(&var, slopes): (&Var, &Slopes)| {
            (slopes.weight.abs() + slopes.cost.abs()).saturating_mul(model.domains.high(var).into())
        };
        let total = slopes.iter().map(reach).fold(sum.constant.abs(), i128::saturating_add);
        let is_tied = slopes.values().any(|slopes| slopes.weight != 0 && slopes.cost != 0);
        (is_tied && total < LARGEST_TOTAL).then_some(Limit { sum, is_exact: low == high, slopes })
    }

    /// Each variable starts at its lightest value. Its range is split into items of 1, 2, 4, ... steps.
    fn relax(&self, domains: &Domains, task: &ModelTask, states: &mut u64) -> Result<Relaxing, Halt> {
        let mut values = IndexMap::new();
        let mut items = Vec::new();
        let mut steps_of_item = Vec::new();
        let mut capacity = -self.sum.constant;
        for (&var, slopes) in &self.slopes {
            let direction = if slopes.weight != 0 { slopes.weight.signum() } else { slopes.cost.signum() };
            let start = if direction > 0 { domains.low(var) } else { domains.high(var) };
            values.insert(var, start);
            capacity -= slopes.weight * i128::from(start);
            let mut left = if slopes.weight == 0 { 0 } else { domains.high(var) - domains.low(var) };
            let mut size = 1;
            while left > 0 {
                let steps = size.min(left) * direction as i64;
                let (weight, profit) = (slopes.weight as i64 * steps, -slopes.cost as i64 * steps);
                items.push(KnapsackItem { weight, profit, label: items.len() });
                steps_of_item.push((var, steps));
                left -= steps.abs();
                size *= 2;
            }
        }
        if capacity < 0 {
            return Ok(Relaxing::Infeasible);
        }
        let labels = match Knapsack::new(items, capacity as i64, self.is_exact).pack(task.budget, states)? {
            PackingResult::Best(labels) => labels,
            PackingResult::Impossible => return Ok(Relaxing::Infeasible),
            PackingResult::TooManyStates => return Ok(Relaxing::TooLarge),
        };
        for label in labels {
            let (var, steps) = steps_of_item[label];
            values[&var] += steps;
        }
        let objective = task.model.tables.value(&task.model.objective_sum, |var| values[&var]) as i64;
        Ok(Relaxing::Solved(Relaxed { values, objective }))
    }
}

pub fn start<'a>(task: &mut ModelTask<'a>) -> Started<ModelTask<'a>> {
    let Some(limit) = Limit::longest(&task.model).filter(|_| task.goal == Goal::Minimize) else {
        return Ok(None);
    };
    Ok(Some(Box::new(KnapsackSearch {
        limit,
        solver: Solver::new(
            &task.model,
            SolverConfig { learn: true, ignores_symmetry: true, ..task.solver_config() },
        ),
        open: task.cubes.iter().map(|cube| Reverse((0, cube.clone()))).collect(),
        states: 0,
        debt: Debt::default(),
    })))
}

impl KnapsackSearch {
    fn work(&self) -> u64 {
        self.solver.work() + 3 * self.states
    }

    /// Settles a cube or splits it. Gives false if it can do neither.
    fn explore(&mut self, cube: Cube, task: &mut ModelTask) -> Result<bool, Halt> {
        task.prospects.knapsacks += 1;
        if let Some(bound) = task.bound() {
            self.solver.tighten(bound);
        }
        self.solver.reenter(&cube);
        if self.solver.settle(task.budget)? == SearchStatus::Exhausted {
            return Ok(true);
        }
        let domains = self.solver.domains().clone();
        self.states += 100 + 40 * self.limit.slopes.len() as u64;
        let relaxed = match self.limit.relax(&domains, task, &mut self.states)? {
            Relaxing::Solved(relaxed) => relaxed,
            Relaxing::Infeasible => return Ok(true),
            Relaxing::TooLarge => return Ok(false),
        };
        if task.best.as_ref().is_some_and(|best| best.value <= relaxed.objective) {
            return Ok(true);
        }
        let packing = relaxed.values.iter().flat_map(|(var, &value)| var.fixed_at(value));
        self.solver.reenter(&cube.iter().copied().chain(packing).collect::<Vec<_>>());
        match self.solver.run_for(100_000 + 1_000 * task.model.size() as u64, task.budget)? {
            SearchStatus::Solution => task.offer(self.solver.solution(), Method::Knapsack),
            SearchStatus::Paused => return Ok(false),
            SearchStatus::Exhausted => return Ok(self.branch(cube, &domains, &relaxed)),
        }
        Ok(true)
    }

    /// After the solver has refused a packing: splits the cube so that neither side can give it again for long.
    fn branch(&mut self, cube: Cube, domains: &Domains, relaxed: &Relaxed) -> bool {
        let is_open = |fact: &Fact| !domains.holds(*fact) && !domains.fails(*fact);
        // A value in a hole of its variable is refused by itself, and is parted from the values on one side.
        let in_hole = relaxed
            .values
            .iter()
            .find(|(var, value)| !var.is_wide() && domains.fails(var.is(**value as u32)));
        let blamed = match in_hole {
            Some((var, &value)) => Some(var.among(u64::MAX << value)),
            None => self.solver.core().into_iter().find(is_open),
        };
        let Some(fact) = blamed.filter(is_open) else { return false };
        for side in [fact, !fact] {
            self.open.push(Reverse((relaxed.objective, [&cube[..], &[side]].concat())));
        }
        true
    }
}

impl Search<ModelTask<'_>> for KnapsackSearch {
    fn work_for(&mut self, work: u64, task: &mut ModelTask) -> Result<Turn, Halt> {
        let Some(work) = self.debt.repay(work) else { return Ok(Turn::Paused) };
        let before = self.work();
        loop {
            let lowest = self.open.peek().map(|Reverse((floor, _))| *floor);
            let Some(floor) =
                lowest.filter(|&floor| task.best.as_ref().is_none_or(|best| floor < best.value))
            else {
                return Ok(task.settle(Vec::new(), Method::Knapsack));
            };
            task.floor = task.floor.max(floor);
            if self.work() - before >= work && task.prospects.knapsacks >= task.tuning().knapsacks_at_once {
                self.debt.charge(self.work() - before, work);
                return Ok(Turn::Paused);
            }
            task.budget.poll()?;
            if let Some(Reverse((_, cube))) = self.open.pop()
                && !self.explore(cube, task)?
            {
                return Ok(Turn::Retired);
            }
        }
    }

    fn stats(&self) -> Stats {
        let mut stats = self.solver.stats();
        stats.nodes += self.states;
        stats
    }
}
