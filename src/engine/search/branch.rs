//! Chooses decisions: without learning the variable with the fewest values, and with
//! learning the most active one, at the value that it had last.

use super::SolverConfig;
use super::helpers::helper_groups;
use super::phases::Phases;
use super::weights::ClauseWeights;
use crate::engine::learn::{Activity, Scored};
use crate::engine::propagate::Network;
use crate::engine::recover::is_time_point;
use crate::engine::store::Store;
use crate::model::{ConstraintKind, DomainView, Fact, Model, Role, Var, bits_of};
use crate::random::Random;
use rustc_hash::FxHashMap;

/// How many open variables are compared for one decision.
const MOST_SCANNED: usize = 1_024;
/// Counting up is best for a range shorter than this; halving finds its way through a vast one.
const LONGEST_COUNTED: i64 = 4_096;

/// Whether the propagators' suggestions are followed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Guidance {
    #[default]
    Never,
    /// Until there is none for the first decision. That helps to find a first solution.
    AtFirst,
    /// Whenever there is one, also about helpers, so only for a search that lists nothing.
    Always,
}

#[derive(Clone, Copy)]
struct Decidable {
    var: Var,
    role: Role,
    /// Of a helper, where helpers are decided group by group. Otherwise 0.
    group: u32,
}

pub struct Brancher {
    /// Shown variables first, helpers last.
    vars: Vec<Decidable>,
    /// For each word.
    is_helper: Vec<bool>,
    /// For each word, or empty.
    groups: Vec<u32>,
    /// For the wide variables whose windows show all their values, those windows.
    windows: FxHashMap<Var, Vec<Var>>,
    /// Only with learning.
    activity: Option<Activity>,
    pub weights: Option<ClauseWeights>,
    helpers_last: bool,
    pub phases: Phases,
    guidance: Guidance,
    /// If values are tried at random.
    random: Option<Random>,
}

/// For each word, in how many long equations it is.
fn equation_counts(model: &Model) -> Vec<u32> {
    let mut counts = vec![0; model.domains.words.len()];
    for constraint in model.constraints.iter().filter(|it| !it.implied && it.guards.is_empty()) {
        if let ConstraintKind::Between { sum, low, high } = &constraint.kind
            && low == high
            && sum.terms.len() > 3
        {
            for var in sum.vars() {
                counts[var.index()] += 1;
            }
        }
    }
    counts
}

fn covering_windows(model: &Model) -> FxHashMap<Var, Vec<Var>> {
    let mut windows: FxHashMap<Var, Vec<Var>> = FxHashMap::default();
    for constraint in &model.constraints {
        if let ConstraintKind::Channel { wide, window, .. } = constraint.kind {
            windows.entry(wide).or_default().push(window);
        }
    }
    windows.retain(|&wide, windows| {
        windows.iter().map(|window| u64::from(window.size()) - 1).sum::<u64>() >= model.domains.count(wide)
    });
    windows
}

impl Brancher {
    pub fn new(model: &Model, config: SolverConfig) -> Self {
        // Learning finds the groups by itself, and an objective ties them together.
        let goes_by_groups =
            !config.learn && model.objective.is_none() && !matches!(config.guidance, Guidance::Always);
        let groups = if goes_by_groups { helper_groups(model) } else { Vec::new() };
        let rank = |(var, role): (Var, Role)| Decidable {
            var,
            role,
            group: groups.get(var.index()).copied().unwrap_or(0),
        };
        let mut vars: Vec<Decidable> = model.open_vars().map(rank).collect();
        let mut random = Random::new(config.seed);
        if config.seed != 0 {
            random.shuffle(&mut vars);
        }
        if config.learn {
            vars.sort_by_key(|ranked| ranked.role);
        } else {
            // Among variables with equally few values, those in the most sums narrow the most others.
            let equations = equation_counts(model);
            vars.sort_by_key(|ranked| {
                (ranked.role, ranked.group, std::cmp::Reverse(equations[ranked.var.index()]))
            });
        }
        let mut is_helper = vec![false; model.domains.words.len()];
        for ranked in &vars {
            is_helper[ranked.var.index()] = ranked.role == Role::Helper;
        }
        let activity = config.learn.then(|| {
            // Once the order of tasks is decided their times follow, and guessing a time teaches little.
            let is_time = is_time_point(model);
            Activity::new(model, vars.iter().map(|ranked| ranked.var).filter(|var| !is_time[var.index()]))
        });
        Brancher {
            vars,
            is_helper,
            groups,
            windows: covering_windows(model),
            activity,
            weights: None,
            helpers_last: false,
            phases: Phases::new(model, config.seed % 2 == 1),
            guidance: config.guidance,
            random: config.wander.then_some(random),
        }
    }

    /// The group of a helper, if decisions are sure to be taken group by group. Otherwise 0.
    #[inline]
    pub fn group_of(&self, var: Var) -> u32 {
        self.groups.get(var.owner().index()).copied().filter(|_| self.weights.is_none()).unwrap_or(0)
    }

    pub fn is_helper(&self, var: Var) -> bool {
        self.is_helper[var.owner().index()]
    }

    /// Needed before decisions are flipped, so that each solution comes once.
    pub fn put_helpers_last(&mut self) {
        self.helpers_last = true;
    }

    /// Before a fresh start of a search that wanders: breaks ties between variables in a new way.
    pub fn reshuffle(&mut self) {
        if let Some(random) = &mut self.random {
            random.shuffle(&mut self.vars);
            self.vars.sort_by_key(|ranked| ranked.role);
        }
    }

    /// An open fact to decide, or `None` if every variable is fixed. All of `vars` before `scanned` are fixed.
    pub fn pick(&mut self, network: &mut Network, scanned: &mut usize) -> Option<Fact> {
        if let Some(fact) = self.suggestion(network) {
            return Some(fact);
        }
        let store = &mut network.store;
        if let Some(fact) = self.weights.as_mut().and_then(|weights| weights.pick(store)) {
            let cheapest = self.phases.initial(fact.var()).map(|value| fact.var().is(value as u32));
            return Some(cheapest.filter(|&cheapest| !store.fails(cheapest)).unwrap_or(fact));
        }
        let Some(activity) = &mut self.activity else {
            let var = self.tightest(store, scanned)?;
            return Some(self.first_branch(store, var, self.phases.wish(var)));
        };
        match activity.best(store, |var| !(self.helpers_last && self.is_helper[var.index()])) {
            Some(Scored { var, value: Some(value) }) => {
                let is_taken = self.phases.wish(var).is_none_or(|wish| wish == i64::from(value));
                Some(if is_taken { var.is(value) } else { !var.is(value) })
            }
            Some(Scored { var, value: None }) => Some(self.first_branch(store, var, self.phases.wish(var))),
            None => {
                *scanned += self.vars[*scanned..].iter().position(|ranked| !store.is_fixed(ranked.var))?;
                let var = self.vars[*scanned].var;
                Some(self.first_branch(store, var, self.phases.initial(var)))
            }
        }
    }

    fn suggestion(&mut self, network: &mut Network) -> Option<Fact> {
        match self.guidance {
            Guidance::Never => None,
            Guidance::Always => network.suggestion(),
            Guidance::AtFirst => {
                let fact = network.suggestion().filter(|fact| !self.is_helper(fact.var()));
                if fact.is_none() && network.store.level <= 1 {
                    self.guidance = Guidance::Never;
                }
                fact
            }
        }
    }

    /// How many values a wide variable has left, without the holes that its windows know of.
    fn wide_size(&self, store: &Store, var: Var) -> u64 {
        let Some(windows) = self.windows.get(&var) else { return store.count(var) };
        windows.iter().map(|&window| u64::from((store.word(window) & window.all() >> 1).count_ones())).sum()
    }

    /// The open variable with the fewest values, among those of the first role and group that has one.
    fn tightest(&self, store: &mut Store, scanned: &mut usize) -> Option<Var> {
        *scanned += self.vars[*scanned..].iter().position(|ranked| !store.is_fixed(ranked.var))?;
        let Decidable { var: mut best, role, group } = self.vars[*scanned];
        let mut fewest = u64::MAX;
        let mut seen = 0;
        let alike =
            self.vars[*scanned..].iter().take_while(|ranked| ranked.role == role && ranked.group == group);
        for &Decidable { var, .. } in alike.filter(|ranked| !store.is_fixed(ranked.var)).take(MOST_SCANNED) {
            let size =
                if var.is_wide() { self.wide_size(store, var) } else { store.word(var).count_ones().into() };
            if size < fewest {
                best = var;
                fewest = size;
            }
            seen += 1;
            if size <= 2 {
                break;
            }
        }
        store.work += seen / 2;
        Some(best)
    }

    fn first_branch(&mut self, store: &Store, var: Var, wish: Option<i64>) -> Fact {
        let low = store.low(var);
        let high = store.high(var);
        let mut wish = wish.filter(|&wish| var.is_wide() || !store.fails(var.is(wish as u32)));
        if let (None, Some(random)) = (wish, &mut self.random) {
            let place = random.below(store.count(var) as usize);
            wish = match var.is_wide() {
                true => Some(low + place as i64),
                false => bits_of(store.word(var)).nth(place).map(i64::from),
            };
        }
        match wish.unwrap_or(low) {
            wish if !var.is_wide() => var.is(wish as u32),
            wish if wish > low => var.at_least(wish.min(high)),
            _ if high - low < LONGEST_COUNTED => var.at_most(low),
            _ => var.at_most(low + (high - low) / 2),
        }
    }

    /// Called before the trail is undone from `start` on, back to `level`.
    #[inline]
    pub fn release(&mut self, store: &Store, start: usize, level: u32) {
        if let Some(weights) = &mut self.weights {
            weights.back_to(level);
        }
        let Some(activity) = &mut self.activity else { return };
        for entry in &store.trail[start..] {
            activity.release(entry);
            self.phases.save(entry);
        }
    }

    /// Bumps the entries that took part in a conflict. The stable mode has the longer memory.
    pub fn reward(&mut self, store: &Store, entries: &[u32], is_stable: bool) {
        let Some(activity) = &mut self.activity else { return };
        let decay = if is_stable { 0.98 } else { 0.95 };
        activity.reward(entries.iter().map(|&at| &store.trail[at as usize]), decay);
    }

    /// Whether a restart would take this decision again before any other, so that it may as well stay.
    pub fn would_repeat(&mut self, decision: Fact, store: &Store) -> bool {
        self.activity.as_mut().is_some_and(|activity| activity.outranks_open(decision, store))
    }

    /// Better solutions tend to lie near the last one.
    pub fn note_solution(&mut self, solution: &impl DomainView) {
        if self.activity.is_some() && !self.helpers_last {
            self.phases.aim_at(self.vars.iter().map(|ranked| ranked.var), solution);
        }
    }
}
