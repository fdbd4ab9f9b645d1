//! Optimises a sum of booleans under one bound on another, by dynamic programming.
//!
//! It starts from the greedy solution and lets ever more items round the break change, keeping only the
//! states that no other beats and that a linear bound does not rule out (after Pisinger's minknap).

use super::Stats;
use super::task::ModelTask;
use crate::engine::Method;
use crate::engine::schedule::{Search, Started, Turn};
use crate::limits::{Budget, Halt};
use crate::model::{ConstraintKind, DomainView, Domains, IDENTITY, Model, Var};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
struct Item {
    weight: i64,
    profit: i64,
    var: Var,
    /// The value of the variable that packs it.
    packed: u32,
}

#[derive(Clone, Copy)]
struct State {
    weight: i64,
    profit: i64,
    /// Which of the latest 64 items it has changed, and the record of those before.
    changes: u64,
    earlier: u32,
}

struct Knapsack {
    items: Vec<Item>,
    capacity: i64,
    /// Whether the capacity must be met exactly.
    is_exact: bool,
}

const MOST_STATES: usize = 4_000_000;

fn recognise(model: &Model) -> Option<Knapsack> {
    let objective = model.objective?;
    let mut limits = model.constraints.iter().filter(|constraint| !constraint.implied);
    let (Some(limit), None) = (limits.next(), limits.next()) else { return None };
    let ConstraintKind::Between { sum, low, high } = &limit.kind else { return None };
    let are_booleans = model.open_vars().all(|(var, _)| var == objective || var.size() == 2)
        && sum.terms.iter().chain(&model.objective_sum.terms).all(|term| term.table == IDENTITY);
    if !are_booleans
        || !limit.guards.is_empty()
        || model.clauses.len() + model.at_most_one.len() + model.exactly_one.len() > 0
    {
        return None;
    }
    let (least, most) = model.tables.bounds(sum, &model.domains);
    let (sign, capacity) = match (*low <= least, *high >= most) {
        (true, _) => (1, high - least),
        (_, true) => (-1, most - low),
        _ => Some((1, high - least)).filter(|_| low == high)?,
    };
    let costs: FxHashMap<Var, i128> =
        model.objective_sum.terms.iter().map(|term| (term.var, term.scale)).collect();
    let total = costs.values().map(|cost| cost.abs()).sum::<i128>();
    let item = |term: &crate::model::Term| {
        let direction = (sign * term.scale).signum();
        let profit = -direction * costs.get(&term.var).copied().unwrap_or(0);
        Item {
            weight: term.scale.abs() as i64,
            profit: profit as i64,
            var: term.var,
            packed: u32::from(direction > 0),
        }
    };
    (total.max(most - least) < 1 << 60).then(|| Knapsack {
        items: sum.terms.iter().map(item).collect(),
        capacity: capacity as i64,
        is_exact: low == high,
    })
}

/// `None` if the model is not a knapsack or needs too many states; else its best solution, if it has one.
fn solve(model: &Model, budget: &Budget, stats: &mut Stats) -> Result<Option<Option<Domains>>, Halt> {
    let Some(mut knapsack) = recognise(model) else { return Ok(None) };
    let mut solution = model.domains.clone();
    for (var, _) in model.open_vars().filter(|it| !it.0.is_wide()) {
        solution.words[var.index()] = 1;
    }
    for term in
        model.objective_sum.terms.iter().filter(|term| term.scale < 0 && !model.domains.is_fixed(term.var))
    {
        solution.words[term.var.index()] = 2;
    }
    knapsack.items.iter().for_each(|item| solution.words[item.var.index()] = 2 >> item.packed);
    knapsack.items.retain(|item| item.weight <= knapsack.capacity && (knapsack.is_exact || item.profit > 0));
    knapsack.items.sort_by(|a, b| {
        (i128::from(b.profit) * i128::from(a.weight)).cmp(&(i128::from(a.profit) * i128::from(b.weight)))
    });
    let Some(packed) = knapsack.pack(budget, stats)? else { return Ok(None) };
    stats.used(Method::Knapsack);
    Ok(Some(packed.map(|packed| {
        knapsack
            .items
            .iter()
            .zip(packed)
            .filter(|it| it.1)
            .for_each(|(item, _)| solution.words[item.var.index()] = 1 << item.packed);
        solution
    })))
}

impl Knapsack {
    /// An upper bound from the relaxation that also knows how many items fit at most (Martello and Toth).
    fn ceiling(&self) -> i64 {
        let mut weights: Vec<i64> = self.items.iter().map(|item| item.weight).collect();
        weights.sort_unstable();
        let mut room = self.capacity;
        let fits = |weight: &&i64| {
            room -= *weight;
            room >= 0
        };
        let most_items = weights.iter().take_while(fits).count();
        let bound = |toll: i64| {
            let mut items: Vec<(i128, i128)> = self
                .items
                .iter()
                .filter(|item| item.profit > toll)
                .map(|item| ((item.profit - toll).into(), item.weight.into()))
                .collect();
            items.sort_unstable_by(|a, b| (b.0 * a.1).cmp(&(a.0 * b.1)));
            let (mut room, mut total) = (i128::from(self.capacity), i128::from(toll) * most_items as i128);
            for (profit, weight) in items {
                total += profit * weight.min(room) / weight;
                room -= weight.min(room);
            }
            total
        };
        let (mut low, mut high) = (0, self.items.iter().map(|item| item.profit).max().unwrap_or(0).max(0));
        while low < high {
            let middle = low + (high - low) / 2;
            if bound(middle + 1) < bound(middle) { low = middle + 1 } else { high = middle }
        }
        bound(low).min(i64::MAX.into()) as i64
    }

    /// `None` if there are too many states; else which items to pack, if the capacity can be met.
    fn pack(&self, budget: &Budget, stats: &mut Stats) -> Result<Option<Option<Vec<bool>>>, Halt> {
        let Knapsack { items, capacity, is_exact } = self;
        let mut start = State { weight: 0, profit: 0, changes: 0, earlier: u32::MAX };
        let mut greedy = 0;
        while let Some(item) = items.get(greedy).filter(|item| start.weight + item.weight <= *capacity) {
            (start.weight, start.profit) = (start.weight + item.weight, start.profit + item.profit);
            greedy += 1;
        }
        let (mut states, mut next, mut records) = (vec![start], Vec::new(), Vec::new());
        // Items before `left` are still packed in every state, and those from `right` on in none.
        let (mut left, mut right, mut removable, mut order) = (greedy, greedy, start.weight, Vec::new());
        let (mut best, ceiling): (Option<(State, usize)>, _) = (None, self.ceiling());
        loop {
            for state in states
                .iter()
                .filter(|state| state.weight == *capacity || !is_exact && state.weight < *capacity)
            {
                best = best.filter(|best| best.0.profit >= state.profit).or(Some((*state, order.len())));
            }
            states.retain(|state| {
                let room = i128::from(capacity - state.weight);
                let filler = if room >= 0 {
                    items.get(right)
                } else {
                    items[..left].last().filter(|_| -room <= removable.into())
                };
                let Some(filler) = filler.or(items[..left].last().filter(|_| room == 0)) else {
                    return false;
                };
                best.is_none_or(|best| {
                    i128::from(state.profit - best.0.profit - 1) * i128::from(filler.weight)
                        + room * i128::from(filler.profit)
                        >= 0
                })
            });
            if states.is_empty()
                || best.is_some_and(|best| best.0.profit >= ceiling)
                || left == 0 && right == items.len()
            {
                break;
            }
            budget.poll()?;
            if states.len() > MOST_STATES || !budget.has_room(3 * states.len() * size_of::<State>()) {
                return Ok(None);
            }
            if order.len() % 64 == 0 && !order.is_empty() {
                for state in &mut states {
                    records.push((std::mem::take(&mut state.changes), state.earlier));
                    state.earlier = records.len() as u32 - 1;
                }
            }
            let adds = left == 0 || right < items.len() && order.len() % 2 == 0;
            let (at, sign) = if adds { (right, 1) } else { (left - 1, -1) };
            (left, right, removable) =
                if adds { (left, right + 1, removable) } else { (at, right, removable - items[at].weight) };
            self.merge(
                &states,
                (sign * items[at].weight, sign * items[at].profit, 1 << (order.len() % 64)),
                &mut next,
            );
            order.push(at);
            stats.nodes += next.len() as u64;
            std::mem::swap(&mut states, &mut next);
        }
        Ok(Some(best.map(|(state, changed)| {
            let mut packed: Vec<bool> = (0..items.len()).map(|at| at < greedy).collect();
            let mut record = (state.changes, state.earlier);
            for chunk in order[..changed].chunks(64).rev() {
                chunk.iter().enumerate().for_each(|(bit, &at)| packed[at] ^= record.0 >> bit & 1 == 1);
                record = records.get(record.1 as usize).copied().unwrap_or(record);
            }
            packed
        })))
    }

    /// The states with and without a change, by rising weight, less those that another beats.
    fn merge(&self, states: &[State], (weight, profit, bit): (i64, i64, u64), out: &mut Vec<State>) {
        out.clear();
        let changed = states.iter().map(|state| State {
            weight: state.weight + weight,
            profit: state.profit + profit,
            changes: state.changes | bit,
            ..*state
        });
        let (mut kept, mut changed) = (states.iter().copied().peekable(), changed.peekable());
        while let Some(state) = match (kept.peek(), changed.peek()) {
            (Some(a), Some(b)) if (b.weight, -b.profit) < (a.weight, -a.profit) => changed.next(),
            _ => kept.next().or_else(|| changed.next()),
        } {
            if out.last().is_none_or(|last: &State| {
                if self.is_exact { last.weight < state.weight } else { last.profit < state.profit }
            }) {
                out.push(state);
            }
        }
    }
}

struct KnapsackSearch;

pub fn start<'a>(task: &mut ModelTask<'a>) -> Started<ModelTask<'a>> {
    Ok((task.is_whole() && recognise(&task.model).is_some()).then(|| Box::new(KnapsackSearch) as _))
}

impl Search<ModelTask<'_>> for KnapsackSearch {
    fn work_for(&mut self, _: u64, task: &mut ModelTask) -> Result<Turn, Halt> {
        let Some(best) = solve(&task.model, task.budget, &mut task.stats)? else { return Ok(Turn::Retired) };
        task.best = None;
        task.answer = Some(best.into_iter().collect());
        Ok(Turn::Settled)
    }
}
