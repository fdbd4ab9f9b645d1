//! Local search. It gives every variable a value, and keeps changing those in a broken constraint. A constraint
//! that stays broken gains weight until mending it is worth breaking others (Morris's breakout method).
//!
//! It works on the part of a model that is clauses, groups and sums. A solver then checks the values and completes
//! them, and may change some to suit the rest. It can find a solution, but never shows that there is none.

mod landscape;

use super::task::ModelTask;
use super::{Enumerator, SearchStatus, Solver, SolverConfig};
use crate::engine::schedule::{Debt, Search, Started, Turn};
use crate::engine::{Method, Stats};
use crate::limits::Halt;
use crate::model::Var;
use crate::random::Random;
use landscape::Landscape;

/// How many changes are compared in one step.
const MOST_COMPARED: usize = 120;
/// Weights fall back toward their start after this many have been raised, per constraint that has been raised.
const RAISES_BETWEEN_DECAYS: usize = 8;
const STEPS_BETWEEN_POLLS: u64 = 64;
const ABSENT: u32 = u32::MAX;

/// A site takes a value. If it is in a permutation, the site that has that value gets its old one.
#[derive(Clone, Copy)]
struct SiteChange {
    site: u32,
    value: u32,
}

struct LocalSearch {
    landscape: Landscape,
    /// For each site, the position of its value.
    current: Vec<u32>,
    /// For each site, the first step at which it may move sideways again.
    rests_until: Vec<u64>,
    /// For each group of a permutation, the site that is in it.
    holders: Vec<u32>,
    /// The demands that are broken, and the place of each among them.
    broken: Vec<u32>,
    places: Vec<u32>,
    /// The demands whose weight is above their unit, and the number of raises since the last decay.
    raised: Vec<u32>,
    raises: usize,
    sites_to_try: Vec<u32>,
    random: Random,
    /// Set up when there is first something to check.
    checker: Option<Solver>,
    steps: u64,
    work: u64,
    debt: Debt,
}

pub fn start<'a>(task: &mut ModelTask<'a>) -> Started<ModelTask<'a>> {
    if !task.wants_one() || !task.is_whole() || !task.has_room_for_more() {
        return Ok(None);
    }
    // What propagation settles need not be found by trial.
    let mut solver =
        Solver::new(&task.model, SolverConfig { ignores_symmetry: true, ..SolverConfig::default() });
    if solver.settle(task.budget)? == SearchStatus::Exhausted {
        return Ok(None);
    }
    let Some(landscape) = Landscape::new(&task.model, solver.domains()) else { return Ok(None) };
    task.budget.poll()?;
    let mut search = LocalSearch {
        current: vec![ABSENT; landscape.sites.len()],
        rests_until: vec![0; landscape.sites.len()],
        holders: vec![ABSENT; landscape.demands.len()],
        broken: Vec::new(),
        places: vec![ABSENT; landscape.demands.len()],
        raised: Vec::new(),
        raises: 0,
        sites_to_try: Vec::new(),
        random: Random::new(1),
        checker: None,
        steps: 0,
        work: 0,
        debt: Debt::default(),
        landscape,
    };
    search.assign_greedily();
    task.prospects.fewest_broken = search.broken.len();
    Ok(Some(Box::new(search)))
}

impl LocalSearch {
    /// Counts a site's value as taken, with a sign of 1, or as given up. Gives by how much the cost rises.
    #[inline]
    fn shift(&mut self, site: u32, value: u32, sign: i64) -> f64 {
        let Landscape { effects, demands, sites, .. } = &mut self.landscape;
        let effects = effects.get((sites[site as usize].first_choice + value) as usize);
        self.work += 1 + effects.len() as u64;
        let mut rise = 0.0;
        for effect in effects {
            let demand = &mut demands[effect.demand as usize];
            let before = demand.miss();
            demand.total += sign * effect.amount;
            rise += demand.weight * (demand.miss() - before) as f64;
        }
        rise
    }

    fn replace(&mut self, change: SiteChange, old: u32) -> f64 {
        self.shift(change.site, old, -1) + self.shift(change.site, change.value, 1)
    }

    fn review(&mut self, demand: u32) {
        let place = self.places[demand as usize];
        let is_broken = self.landscape.demands[demand as usize].miss() > 0;
        if is_broken && place == ABSENT {
            self.places[demand as usize] = self.broken.len() as u32;
            self.broken.push(demand);
        } else if !is_broken && place != ABSENT {
            self.places[self.broken[self.broken.len() - 1] as usize] = place;
            self.places[self.broken.swap_remove(place as usize) as usize] = ABSENT;
        }
    }

    fn take(&mut self, change: SiteChange) {
        let old = std::mem::replace(&mut self.current[change.site as usize], change.value);
        let first = self.landscape.sites[change.site as usize].first_choice;
        for (value, sign) in [(old, -1), (change.value, 1)].into_iter().filter(|&(value, _)| value != ABSENT)
        {
            self.shift(change.site, value, sign);
            let choice = (first + value) as usize;
            for at in 0..self.landscape.effects.get(choice).len() {
                self.review(self.landscape.effects.get(choice)[at].demand);
            }
            if let Some(group) = self.landscape.swap_groups[choice] {
                let holder = &mut self.holders[group as usize];
                if sign > 0 || *holder == change.site {
                    *holder = if sign > 0 { change.site } else { ABSENT };
                }
            }
        }
        self.rests_until[change.site as usize] = self.steps + 2 + self.random.below(4) as u64;
    }

    /// Gives each site in turn the value that costs least so far, and in a permutation one that is still free.
    fn assign_greedily(&mut self) {
        for site in 0..self.landscape.sites.len() as u32 {
            let count = self.landscape.sites[site as usize].values.len();
            let first = self.landscape.sites[site as usize].first_choice;
            let start = self.random.below(count);
            let mut best = start as u32;
            let mut least = f64::INFINITY;
            for value in (start..count).chain(0..start).map(|value| value as u32) {
                let group = self.landscape.swap_groups[(first + value) as usize];
                if group.is_none_or(|group| self.holders[group as usize] == ABSENT) {
                    let rise = self.price(SiteChange { site, value });
                    if rise < least {
                        least = rise;
                        best = value;
                    }
                }
            }
            self.take(SiteChange { site, value: best });
        }
        for demand in 0..self.landscape.demands.len() as u32 {
            self.review(demand);
        }
    }

    /// The other half of a swap.
    fn partner(&self, change: SiteChange) -> Option<SiteChange> {
        let Landscape { sites, swap_groups, .. } = &self.landscape;
        let own = &sites[change.site as usize];
        let site = self.holders[swap_groups[(own.first_choice + change.value) as usize]? as usize];
        let other = sites.get(site as usize)?;
        let given = own.values[self.current[change.site as usize] as usize];
        Some(SiteChange { site, value: other.values.binary_search(&given).ok()? as u32 })
    }

    /// By how much the cost would rise if a site that counts as having no value took this one.
    #[inline]
    fn price(&mut self, change: SiteChange) -> f64 {
        let Landscape { effects, demands, sites, .. } = &self.landscape;
        let effects = effects.get((sites[change.site as usize].first_choice + change.value) as usize);
        self.work += 1 + effects.len() as u64 / 2;
        let mut rise = 0.0;
        for effect in effects {
            let demand = &demands[effect.demand as usize];
            rise += demand.weight * (demand.miss_at(demand.total + effect.amount) - demand.miss()) as f64;
        }
        rise
    }

    /// The same, with the other half of a swap if there is one.
    fn price_with_partner(&mut self, change: SiteChange) -> f64 {
        let Some(partner) = self.partner(change) else { return self.price(change) };
        let old = self.current[partner.site as usize];
        let rise = self.replace(partner, old) + self.price(change);
        self.replace(SiteChange { value: old, ..partner }, partner.value);
        rise
    }

    /// The sites whose change may mend a demand, in random order. If its total is too high, and some add to that,
    /// only those.
    fn find_sites_to_try(&mut self, demand: u32) {
        let landscape = &self.landscape;
        let members = landscape.members.get(demand as usize);
        self.sites_to_try.clear();
        if landscape.demands[demand as usize].is_overfull_group() {
            let adds = |&&site: &&u32| {
                let choice = landscape.sites[site as usize].first_choice + self.current[site as usize];
                landscape.effects.get(choice as usize).iter().any(|effect| effect.demand == demand)
            };
            self.sites_to_try.extend(members.iter().filter(adds));
        }
        if self.sites_to_try.is_empty() {
            self.sites_to_try.extend(members);
        }
        self.work += members.len() as u64;
        self.random.shuffle(&mut self.sites_to_try);
    }

    fn step(&mut self) {
        self.steps += 1;
        let demand = self.broken[self.random.below(self.broken.len())];
        self.find_sites_to_try(demand);
        let each = (MOST_COMPARED / self.sites_to_try.len().max(1)).max(8);
        let mut best = None;
        let mut least = f64::INFINITY;
        for at in 0..self.sites_to_try.len().min(MOST_COMPARED / 2) {
            let site = self.sites_to_try[at];
            let count = self.landscape.sites[site as usize].values.len();
            let start = self.random.below(count);
            let leaving = self.shift(site, self.current[site as usize], -1);
            for tried in 0..count.min(each) {
                let value =
                    if count <= each { (start + tried) % count } else { self.random.below(count) } as u32;
                if value == self.current[site as usize] {
                    continue;
                }
                let change = SiteChange { site, value };
                let rise = leaving + self.price_with_partner(change);
                if rise < least && (rise < -1e-9 || self.rests_until[site as usize] <= self.steps) {
                    least = rise;
                    best = Some(change);
                }
            }
            self.shift(site, self.current[site as usize], 1);
        }
        if least > -1e-9 {
            self.raise(demand);
        }
        if let Some(change) = best.filter(|_| least < 1e-9) {
            for half in [Some(change), self.partner(change)].into_iter().flatten() {
                self.take(half);
            }
        }
    }

    fn raise(&mut self, at: u32) {
        let demands = &mut self.landscape.demands;
        let demand = &mut demands[at as usize];
        if demand.weight <= demand.unit {
            self.raised.push(at);
        }
        demand.weight += demand.unit;
        self.raises += 1;
        if self.raises >= RAISES_BETWEEN_DECAYS + self.raised.len() {
            self.raises = 0;
            self.raised.retain(|&at| {
                let demand = &mut demands[at as usize];
                demand.weight = (demand.weight - demand.unit).max(demand.unit);
                demand.weight > demand.unit
            });
        }
    }

    /// With nothing broken: lets a solver start from these values, and unsettles them in case that it fails.
    fn check(&mut self, task: &mut ModelTask) -> Result<Turn, Halt> {
        let sites = self.landscape.sites.iter().zip(&self.current);
        let values: Vec<(Var, i64)> =
            sites.map(|(site, &at)| (site.var, site.values[at as usize].into())).collect();
        let config = SolverConfig { learn: true, ignores_symmetry: true, ..task.solver_config() };
        let checker = self.checker.get_or_insert_with(|| Solver::new(&task.model, config));
        let before = checker.work();
        let allowed = 1_000 + 100 * task.model.size() as u64;
        let exactly = |&(var, value): &(Var, i64)| var.fixed_at(value);
        checker.reenter(&values.iter().flat_map(exactly).collect::<Vec<_>>());
        let mut status = checker.run_for(allowed, task.budget)?;
        if status != SearchStatus::Solution {
            checker.prefer(&values);
            status = checker.run_for(allowed, task.budget)?;
        }
        self.work += checker.work() - before;
        if status == SearchStatus::Solution {
            let turn = task.accept(checker.solution(), Method::LocalSearch);
            return Ok(if turn == Turn::Settled { turn } else { Turn::Retired });
        }
        for _ in 0..=self.current.len() / 20 {
            let site = self.random.below(self.current.len());
            let value = self.random.below(self.landscape.sites[site].values.len()) as u32;
            let change = SiteChange { site: site as u32, value };
            for half in [Some(change), self.partner(change)].into_iter().flatten() {
                self.take(half);
            }
        }
        Ok(Turn::Paused)
    }
}

impl Search<ModelTask<'_>> for LocalSearch {
    fn work_for(&mut self, work: u64, task: &mut ModelTask) -> Result<Turn, Halt> {
        let Some(work) = self.debt.repay(work) else { return Ok(Turn::Paused) };
        let before = self.work;
        while self.work - before < work {
            self.work += 8;
            if self.broken.is_empty() {
                match self.check(task)? {
                    Turn::Paused => task.budget.poll()?,
                    turn => return Ok(turn),
                }
                continue;
            }
            self.step();
            task.prospects.fewest_broken = task.prospects.fewest_broken.min(self.broken.len());
            if self.steps.is_multiple_of(STEPS_BETWEEN_POLLS) {
                task.budget.poll()?;
            }
        }
        self.debt.charge(self.work - before, work);
        Ok(Turn::Paused)
    }

    fn stats(&self) -> Stats {
        Stats { nodes: self.steps, ..Stats::default() }
    }
}
