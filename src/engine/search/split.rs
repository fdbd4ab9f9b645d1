//! Splits a search into cubes, the same way every time, for threads and for shards.

use super::{Cube, Enumerator, SearchStatus, Solver, SolverConfig};
use crate::limits::{Budget, Halt};
use crate::model::{DomainView, Domains, Fact, Model, Role, Var, bits_of};
use std::collections::VecDeque;

/// Facts of which exactly one holds in every solution, and as few as can be found.
fn branches(model: &Model, shown: &[Var], domains: &Domains) -> Option<Vec<Fact>> {
    let var =
        shown.iter().copied().filter(|&var| !domains.is_fixed(var)).min_by_key(|&var| domains.count(var))?;
    if var.is_wide() {
        let lower = var.at_most(domains.low(var) + (domains.high(var) - domains.low(var)) / 2);
        return Some(vec![lower, !lower]);
    }
    // Splitting on one boolean of a group would leave nearly everything in the second half.
    let live =
        |facts: &'_ [Fact]| facts.iter().copied().filter(|&fact| !domains.fails(fact)).collect::<Vec<_>>();
    let is_shown = |fact: &Fact| fact.var().size() == 2 && shown.binary_search(&fact.var()).is_ok();
    let groups = model.exactly_one.iter().take(2_000).filter(|_| var.size() == 2).map(live);
    let group = groups.filter(|facts| facts.len() > 1 && facts.iter().all(is_shown)).min_by_key(Vec::len);
    Some(group.unwrap_or_else(|| bits_of(domains.word(var)).map(|value| var.is(value)).collect()))
}

/// Refines cubes, level by level, until there are about `wanted`. They stay disjoint and lose no solution.
pub fn split(model: &Model, cubes: &[Cube], wanted: usize, budget: &Budget) -> Result<Vec<Cube>, Halt> {
    let mut solver = Solver::new(model, SolverConfig::default());
    let shown: Vec<Var> =
        model.open_vars().filter(|&(_, role)| role == Role::Shown).map(|(var, _)| var).collect();
    let mut open: VecDeque<Cube> = cubes.iter().cloned().collect();
    // Those that cannot be split further.
    let mut whole = Vec::new();
    let most_work = 20_000 * wanted as u64;
    while open.len() + whole.len() < wanted && solver.work() < most_work {
        let Some(cube) = open.pop_front() else { break };
        budget.poll()?;
        solver.enter(&cube);
        if solver.settle(budget)? != SearchStatus::Exhausted {
            match branches(model, &shown, solver.domains()).filter(|_| cube.len() < 200) {
                Some(facts) => open.extend(facts.into_iter().map(|fact| [&cube[..], &[fact]].concat())),
                None => whole.push(cube),
            }
        }
    }
    Ok(whole.into_iter().chain(open).collect())
}

/// The cubes of shard `index` (from 0) of `count`. Dealing out many small cubes evens out their sizes.
pub fn shard_cubes(model: &Model, index: usize, count: usize, budget: &Budget) -> Result<Vec<Cube>, Halt> {
    let mut cubes = split(model, &[Vec::new()], count.saturating_mul(256).min(1 << 20), budget)?;
    crate::random::Random::new(0).shuffle(&mut cubes);
    Ok(cubes.into_iter().skip(index).step_by(count).collect())
}
