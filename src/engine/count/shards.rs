//! Splits a count into cubes along the order of its sweep. A shard's sweep then starts from some of the states of
//! an early layer and goes on as the whole one would, so it is never much slower than that. Listing does not mind
//! which variables the cubes are about.

use super::race::settled;
use super::sweep::{MOST_CHOICES, SweepPlan};
use crate::engine::search::Cube;
use crate::engine::{Engine, Enumerator, SearchStatus, Solver, SolverConfig, shard_cubes};
use crate::limits::Halt;
use crate::model::{DomainView, Domains, Fact, Model, Role, Var, bits_of};
use crate::random::Random;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

const MOST_CUBES: usize = 1 << 20;
const LONGEST_CUBE: usize = 200;
const WORK_PER_CUBE: u64 = 20_000;

/// One of several runs that share a count. The index starts at 0.
#[derive(Clone, Copy)]
pub struct CountShard {
    pub index: usize,
    pub count: usize,
}

struct Splitter<'m> {
    model: &'m Model,
    /// The shown variables, in the order of the sweep.
    order: Vec<Var>,
    /// For each boolean, the group of exactly one shown boolean that has it and ends soonest.
    groups: FxHashMap<Var, &'m [Fact]>,
}

impl<'m> Splitter<'m> {
    fn new(model: &'m Model, order: Vec<Var>) -> Self {
        let positions: FxHashMap<Var, usize> = order.iter().copied().zip(0..).collect();
        let is_shown_boolean = |fact: &Fact| fact.var().size() == 2 && positions.contains_key(&fact.var());
        let mut exact: Vec<&[Fact]> =
            model.exactly_one.iter().filter(|facts| facts.iter().all(is_shown_boolean)).collect();
        exact.sort_by_cached_key(|facts| facts.iter().map(|fact| positions[&fact.var()]).max());
        let mut groups = FxHashMap::default();
        for facts in exact {
            for fact in facts {
                groups.entry(fact.var()).or_insert(facts);
            }
        }
        Splitter { model, order, groups }
    }

    /// Facts of which exactly one holds in every solution. A variable that a sweep would write in digits is split
    /// only if `must`, since cubes about it have to be swept one by one.
    fn branches(&self, domains: &Domains, must: bool) -> Option<Vec<Fact>> {
        let var = self.order.iter().copied().find(|&var| !domains.is_fixed(var))?;
        if var.is_wide() {
            let lower = var.at_most(domains.low(var) + (domains.high(var) - domains.low(var)) / 2);
            return (must || self.model.domains.count(var) <= MOST_CHOICES).then(|| vec![lower, !lower]);
        }
        // Splitting on one boolean of a group would leave nearly everything in one half.
        Some(match self.groups.get(&var) {
            Some(facts) => facts.iter().copied().filter(|&fact| !domains.fails(fact)).collect(),
            None => bits_of(domains.word(var)).map(|value| var.is(value)).collect(),
        })
    }
}

/// The cubes of one shard. They depend on nothing but the model and the shard.
pub fn cubes_of(model: &Model, shard: CountShard, engine: &Engine) -> Result<Vec<Cube>, Halt> {
    let model = &settled(model, engine)?;
    let Some(plan) = SweepPlan::new(model, &[]) else {
        return shard_cubes(model, shard.index, shard.count, engine.budget);
    };
    let shown = plan.order.into_iter().filter(|&(_, role)| role == Role::Shown);
    let splitter = Splitter::new(model, shown.map(|(var, _)| var).collect());
    let wanted = shard.count.saturating_mul(engine.learning.tuning().count.cubes_per_shard).min(MOST_CUBES);
    let mut solver = Solver::new(model, SolverConfig::default());
    let mut open = VecDeque::from([Cube::new()]);
    let mut cubes = Vec::new();
    while open.len() + cubes.len() < wanted && solver.work() < WORK_PER_CUBE * wanted as u64 {
        let are_too_few = open.len() + cubes.len() < shard.count;
        let Some(cube) = open.pop_front() else { break };
        engine.budget.poll()?;
        solver.enter(&cube);
        if solver.settle(engine.budget)? != SearchStatus::Exhausted {
            match splitter.branches(solver.domains(), are_too_few).filter(|_| cube.len() < LONGEST_CUBE) {
                Some(facts) => open.extend(facts.into_iter().map(|fact| [&cube[..], &[fact]].concat())),
                None => cubes.push(cube),
            }
        }
    }
    cubes.extend(open);
    Random::new(0).shuffle(&mut cubes);
    Ok(cubes.into_iter().skip(shard.index).step_by(shard.count).collect())
}
