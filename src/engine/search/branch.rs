//! Chooses decisions: without learning the variable with the fewest values, and with
//! learning the most active one, at the value that it had last.

use super::SolverConfig;
use crate::engine::learn::Activity;
use crate::engine::propagate::Network;
use crate::engine::store::{Store, TrailEntry};
use crate::model::{ConstraintKind, DomainView, Fact, Model, Role, Var, bits_of};
use crate::random::Random;
use rustc_hash::FxHashMap;

const UNSET: i64 = -1;
/// How many open variables are compared for one decision.
const MOST_SCANNED: usize = 1_024;

pub struct Brancher {
    /// Shown variables first, helpers last.
    vars: Vec<(Var, Role)>,
    helpers: Vec<bool>,
    /// The windows of wide variables, each with its first value.
    windows: FxHashMap<Var, Vec<(Var, i64)>>,
    order: Option<Activity>,
    helpers_last: bool,
    /// For each variable, the value that it had last.
    saved: Vec<i64>,
    /// The values on the longest trail without a conflict, which the stable mode steers toward.
    target: Vec<i64>,
    target_len: usize,
    is_stable: bool,
    guided: bool,
    random: Option<Random>,
}

impl Brancher {
    pub fn new(model: &Model, config: SolverConfig) -> Self {
        let words = model.domains.words.len();
        let mut vars: Vec<(Var, Role)> = model.open_vars().collect();
        let mut random = Random::new(config.seed);
        if config.seed != 0 {
            random.shuffle(&mut vars);
        }
        // Among variables with equally few values, those in the most sums narrow the most others.
        let mut sums = vec![0u32; words];
        for constraint in
            model.constraints.iter().filter(|it| !config.learn && !it.implied && it.guards.is_empty())
        {
            if let ConstraintKind::Between { sum, low, high } = &constraint.kind
                && low == high
                && sum.terms.len() > 3
            {
                sum.vars().for_each(|var| sums[var.index()] += 1);
            }
        }
        vars.sort_by_key(|&(var, role)| (role, std::cmp::Reverse(sums[var.index()])));
        let (mut helpers, mut saved, mut windows) =
            (vec![false; words], vec![UNSET; words], FxHashMap::<_, Vec<_>>::default());
        vars.iter().for_each(|&(var, role)| helpers[var.index()] = role == Role::Helper);
        for constraint in &model.constraints {
            if let ConstraintKind::Channel { wide, window, first } = constraint.kind {
                windows.entry(wide).or_default().push((window, first));
            }
        }
        windows.retain(|&wide, windows| {
            windows.iter().map(|window| u64::from(window.0.size()) - 1).sum::<u64>()
                >= model.domains.count(wide)
        });
        for term in &model.objective_sum.terms {
            let ends = [model.domains.low(term.var), model.domains.high(term.var)];
            saved[term.var.index()] =
                ends.into_iter().min_by_key(|&value| model.tables.weight(term, value)).unwrap_or(UNSET);
        }
        let order = config.learn.then(|| Activity::new(model, vars.iter().map(|it| it.0)));
        Brancher {
            vars,
            helpers,
            windows,
            order,
            helpers_last: false,
            target: vec![UNSET; words],
            saved,
            target_len: 0,
            is_stable: config.seed % 2 == 1,
            guided: config.guided,
            random: config.wander.then_some(random),
        }
    }

    pub fn is_helper(&self, var: Var) -> bool {
        self.helpers[var.owner().index()]
    }

    /// Needed before decisions are flipped, so that each solution comes once.
    pub fn put_helpers_last(&mut self) {
        self.helpers_last = true;
    }

    pub fn pick(&mut self, network: &mut Network, scanned: &mut usize) -> Option<Fact> {
        if self.guided {
            match network.suggestion().filter(|fact| !self.is_helper(fact.var())) {
                Some(fact) => return Some(fact),
                None => self.guided = network.store.level > 1,
            }
        }
        let store = &mut network.store;
        let var = match &mut self.order {
            Some(order) => {
                let is_early = |var: Var| !(self.helpers_last && self.helpers[var.index()]);
                match order.best(store, is_early) {
                    Some((var, Some(value))) => {
                        let wish = self.wish(var);
                        let is_taken = wish == i64::from(value) || wish == UNSET;
                        return Some(if is_taken { var.is(value) } else { !var.is(value) });
                    }
                    Some((var, None)) => var,
                    None => self.vars.iter().map(|it| it.0).find(|&var| !store.is_fixed(var))?,
                }
            }
            None => self.tightest(store, scanned)?,
        };
        Some(self.first_branch(store, var))
    }

    #[inline]
    fn size(&self, store: &Store, var: Var) -> u64 {
        match self.windows.get(&var).filter(|_| var.is_wide()) {
            Some(windows) => windows
                .iter()
                .map(|&(window, _)| u64::from((store.word(window) & window.all() >> 1).count_ones()))
                .sum(),
            None => store.count(var),
        }
    }

    fn tightest(&self, store: &mut Store, scanned: &mut usize) -> Option<Var> {
        *scanned += self.vars[*scanned..].iter().position(|it| !store.is_fixed(it.0))?;
        let (first, role) = self.vars[*scanned];
        let (mut best, mut fewest, mut seen) = (first, u64::MAX, 0);
        for &(var, _) in self.vars[*scanned..]
            .iter()
            .take_while(|it| it.1 == role)
            .filter(|it| !store.is_fixed(it.0))
            .take(MOST_SCANNED)
        {
            let size =
                if var.is_wide() { self.size(store, var) } else { store.word(var).count_ones().into() };
            (best, fewest) = if size < fewest { (var, size) } else { (best, fewest) };
            seen += 1;
            if size <= 2 {
                break;
            }
        }
        store.work += seen / 2;
        Some(best)
    }

    fn wish(&self, var: Var) -> i64 {
        let target = Some(self.target[var.index()]).filter(|&value| self.is_stable && value != UNSET);
        target.unwrap_or(self.saved[var.index()])
    }

    fn first_branch(&mut self, store: &Store, var: Var) -> Fact {
        let (low, high) = (store.low(var), store.high(var));
        let mut wish = self.wish(var);
        if let Some(random) = self
            .random
            .as_mut()
            .filter(|_| wish == UNSET || !var.is_wide() && store.word(var) >> wish & 1 == 0)
        {
            let place = random.below(store.count(var) as usize);
            wish = if var.is_wide() {
                low + place as i64
            } else {
                bits_of(store.word(var)).nth(place).map_or(low, i64::from)
            };
        }
        if !var.is_wide() {
            return var.is(if wish != UNSET && store.word(var) >> wish & 1 == 1 { wish } else { low } as u32);
        }
        match wish {
            _ if wish >= high => var.at_least(high),
            _ if wish > low => var.at_least(wish),
            // Counting up is best for a short range; halving finds its way through a vast one.
            _ if high - low < 4_096 => var.at_most(low),
            _ => var.at_most(low + (high - low) / 2),
        }
    }

    /// Called with the entries that are about to be undone.
    #[inline]
    pub fn release(&mut self, entries: &[TrailEntry]) {
        let Some(order) = &mut self.order else { return };
        for entry in entries {
            order.release(entry);
            if !entry.var.is_wide() && entry.new.is_power_of_two() {
                self.saved[entry.var.index()] = entry.new.trailing_zeros().into();
            }
        }
    }

    pub fn reward(&mut self, store: &Store, entries: &[u32], is_stable: bool) {
        let Some(order) = &mut self.order else { return };
        let decay = if is_stable { 0.98 } else { 0.95 };
        order.reward(entries.iter().map(|&at| &store.trail[at as usize]), decay);
    }

    /// The first `len` entries of the trail have no conflict.
    pub fn note_progress(&mut self, store: &Store, len: usize) {
        if self.is_stable && len > self.target_len {
            self.target_len = len;
            for entry in
                store.trail[..len].iter().filter(|entry| !entry.var.is_wide() && entry.new.is_power_of_two())
            {
                self.target[entry.var.index()] = entry.new.trailing_zeros().into();
            }
        }
    }

    pub fn prefer(&mut self, var: Var, value: i64) {
        self.saved[var.index()] = value;
        self.target[var.index()] = value;
    }

    /// Better solutions tend to lie near the last one.
    pub fn note_solution(&mut self, store: &Store) {
        if self.order.is_some() && !self.helpers_last {
            self.vars.iter().for_each(|&(var, _)| self.target[var.index()] = store.low(var));
            self.target_len = usize::MAX;
        }
    }

    pub fn restart(&mut self, is_stable: bool) {
        self.is_stable = is_stable;
        self.target_len = if self.target_len == usize::MAX { usize::MAX } else { 0 };
    }
}
