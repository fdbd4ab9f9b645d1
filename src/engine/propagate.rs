//! Draws the consequences of each change: exclusions first, then clauses, then propagators, cheap ones first.

use super::audit::Audit;
use super::constraints::{self, Events, Propagator, Wake};
use super::learn::Clauses;
use super::store::{Conflict, OrConflict, Reason, Store, TrailEntry};
use crate::model::{DomainView, Fact, Model, Var};
use std::collections::VecDeque;

/// Lists packed into one allocation.
struct Packed<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Packed<T> {
    fn new(count: usize, pairs: &[(u32, T)]) -> Self {
        let mut starts = vec![0u32; count + 2];
        pairs.iter().for_each(|pair| starts[pair.0 as usize + 2] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut items: Vec<T> = pairs.iter().map(|pair| pair.1).collect();
        for &(list, item) in pairs {
            items[starts[list as usize + 1] as usize] = item;
            starts[list as usize + 1] += 1;
        }
        Packed { starts, items }
    }

    #[inline]
    fn get(&self, list: usize) -> &[T] {
        &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }
}

#[derive(Clone, Copy)]
struct Subscription {
    propagator: u32,
    tag: u32,
    bits: u64,
}

/// The tag of a subscription that wakes when one of its values goes.
const ANY: u32 = u32::MAX;
/// The tag for the failure of a guard.
const GUARD: u32 = u32::MAX - 1;

struct Posted {
    propagator: Box<dyn Propagator>,
    guards: Vec<Fact>,
    events: Events,
    queued: bool,
    priority: usize,
    idempotent: bool,
}

pub struct Network {
    pub store: Store,
    pub clauses: Clauses,
    /// For each value of each variable, the stretches of `excluded` that taking it rules out.
    exclusions: Packed<(u32, u32)>,
    excluded: Vec<(Var, u32)>,
    first_value: Vec<u32>,
    subscriptions: Packed<Subscription>,
    posted: Vec<Posted>,
    queues: [VecDeque<u32>; 3],
    /// How much of the trail has been propagated.
    pub head: usize,
    pub propagations: u64,
    audit: Option<Box<Audit>>,
}

impl Network {
    pub fn new(model: &Model, explaining: bool, breaks_symmetry: bool) -> Self {
        let mut store = Store::new(model.domains.clone(), explaining);
        let (mut first_value, mut values) = (vec![0; model.domains.words.len()], 0);
        for (var, _) in model.open_vars().filter(|(var, _)| !var.is_wide()) {
            first_value[var.index()] = values;
            values += model.domains.high(var) as u32 + 1;
        }
        let mut clauses = Clauses::new(model, explaining);
        let (mut excluded, mut stretches, mut pairs) = (Vec::new(), Vec::new(), Vec::new());
        let mut units = Vec::new();
        let mut exclude = |facts: &[Fact], units: &mut Vec<Fact>| {
            let live = || facts.iter().filter(|&&fact| !model.domains.fails(fact));
            if let Some(taken) = facts.iter().position(|&fact| model.domains.holds(fact)) {
                return units.extend(
                    facts.iter().enumerate().filter(|other| other.0 != taken).map(|other| !*other.1),
                );
            }
            let member =
                |fact: &Fact| (fact.var(), (fact.bits() & model.domains.word(fact.var())).trailing_zeros());
            let slot = |fact: &Fact| first_value[fact.var().index()] + member(fact).1;
            if live().count() <= 4 {
                pairs.extend(
                    live()
                        .flat_map(|a| live().filter(move |b| a.var() != b.var()).map(move |b| (a, b)))
                        .map(|(a, b)| (slot(a), member(b))),
                );
            } else {
                let start = excluded.len() as u32;
                excluded.extend(live().map(member));
                stretches.extend(live().map(|fact| (slot(fact), (start, excluded.len() as u32))));
            }
        };
        model.at_most_one.iter().chain(model.exactly_one.iter()).for_each(|facts| exclude(facts, &mut units));
        let is_single = |fact: Fact| {
            !fact.var().is_wide() && (fact.bits() & model.domains.word(fact.var())).is_power_of_two()
        };
        let symmetry = model.symmetry.iter().filter(|_| breaks_symmetry);
        for facts in model.clauses.iter().chain(symmetry).chain(model.exactly_one.iter()) {
            match *facts {
                [a, b] if is_single(!a) && is_single(!b) && a.var() != b.var() => {
                    exclude(&[!a, !b], &mut units)
                }
                _ => units.extend(clauses.add_original(facts, &model.domains)),
            }
        }
        let pairs = Packed::new(values as usize, &pairs);
        for slot in (0..values).filter(|&slot| !pairs.get(slot as usize).is_empty()) {
            let start = excluded.len() as u32;
            excluded.extend(pairs.get(slot as usize));
            stretches.push((slot, (start, excluded.len() as u32)));
        }
        let (posted, subscriptions) = Self::post_all(model, &mut store);
        let mut network = Network {
            store,
            clauses,
            exclusions: Packed::new(values as usize, &stretches),
            excluded,
            first_value,
            subscriptions,
            posted,
            queues: Default::default(),
            head: 0,
            propagations: 0,
            audit: explaining.then(|| Audit::new(model)).flatten(),
        };
        (0..network.posted.len() as u32)
            .for_each(|at| wake(&mut network.posted, &mut network.queues, at, GUARD));
        network.clauses.units = units;
        network.clauses.units.extend(model.impossible.then_some(Fact::FALSE));
        network
    }

    fn post_all(model: &Model, store: &mut Store) -> (Vec<Posted>, Packed<Subscription>) {
        let (mut posted, mut subscriptions) = (Vec::new(), Vec::new());
        for (constraint, at) in model.constraints.iter().zip(0..) {
            let propagator = constraints::build(&constraint.kind, model, store);
            let guards = constraint.guards.iter().map(|&guard| Wake::When(!guard, GUARD));
            for wake in propagator.wakes().into_iter().chain(guards) {
                let (fact, tag) = match wake {
                    Wake::Loses(fact) => (fact, ANY),
                    Wake::When(fact, tag) => (fact, tag),
                };
                subscriptions.push((
                    fact.var().index() as u32,
                    Subscription { propagator: at, tag, bits: fact.bits() },
                ));
            }
            let (priority, idempotent) = (propagator.priority(), propagator.is_idempotent());
            posted.push(Posted {
                propagator,
                guards: constraint.guards.clone(),
                events: Events::default(),
                queued: false,
                priority,
                idempotent,
            });
        }
        (posted, Packed::new(model.domains.words.len(), &subscriptions))
    }

    /// Runs until nothing more follows, and gives true, or until the work counter reaches `pause`.
    pub fn propagate(&mut self, pause: u64) -> OrConflict<bool> {
        let result = self.settle(pause);
        if result.is_err() {
            self.clear_queues();
        }
        result
    }

    pub fn clear_queues(&mut self) {
        for at in self.queues.iter_mut().flat_map(|queue| queue.drain(..)) {
            let posted = &mut self.posted[at as usize];
            posted.queued = false;
            posted.events.clear();
        }
    }

    #[inline]
    fn settle(&mut self, pause: u64) -> OrConflict<bool> {
        loop {
            while let Some(&entry) = self.store.trail.get(self.head) {
                self.head += 1;
                self.propagations += 1;
                self.store.work += 4;
                self.exclude(&entry)?;
                self.clauses.propagate(&mut self.store, &entry)?;
                self.notify(&entry);
            }
            if self.store.level == 0 {
                self.store.forget_history();
                self.head = 0;
            }
            if self.store.work >= pause {
                return Ok(self.queues.iter().all(VecDeque::is_empty));
            }
            match self.queues.iter_mut().find_map(VecDeque::pop_front) {
                Some(at) => self.run(at)?,
                None => return Ok(true),
            }
        }
    }

    #[inline]
    fn exclude(&mut self, entry: &TrailEntry) -> OrConflict {
        if entry.var.is_wide() || !entry.new.is_power_of_two() {
            return Ok(());
        }
        let slot = self.first_value[entry.var.index()] + entry.new.trailing_zeros();
        for &(start, end) in self.exclusions.get(slot as usize) {
            self.store.work += u64::from(end - start) / 2;
            for &(var, value) in &self.excluded[start as usize..end as usize] {
                let (word, bit) = (self.store.word(var), 1 << value);
                if word & bit != 0 && var != entry.var {
                    if word == bit {
                        self.store.conflict = (!var.is(value), Reason::Fixed(entry.var));
                        return Err(Conflict);
                    }
                    self.store.change(var, word, word ^ bit, Reason::Fixed(entry.var));
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn notify(&mut self, entry: &TrailEntry) {
        for subscription in self.subscriptions.get(entry.var.index()) {
            let bits = subscription.bits;
            let fires = match (subscription.tag, entry.var.is_wide()) {
                (ANY, wide) => wide || entry.old & !entry.new & bits != 0,
                (_, false) => entry.new & !bits == 0 && entry.old & !bits != 0,
                (_, true) => (entry.old as i64) < bits as i64 && bits as i64 <= entry.new as i64,
            };
            let is_own = matches!(entry.reason, Reason::Lazy(by, _) if by == subscription.propagator && self.posted[by as usize].idempotent);
            if fires && !is_own {
                wake(&mut self.posted, &mut self.queues, subscription.propagator, subscription.tag);
            }
        }
    }

    #[inline]
    fn run(&mut self, at: u32) -> OrConflict {
        let (posted, store) = (&mut self.posted[at as usize], &mut self.store);
        posted.queued = false;
        store.work += 4;
        let mut open = posted.guards.iter().copied().filter(|&guard| !store.fails(guard));
        let (guard, second) = (open.next(), open.next());
        let mut result = Ok(());
        if second.is_none() && guard.is_none_or(|guard| !store.holds(guard)) {
            (store.running, store.probing) = (at, guard.is_some());
            posted.events.afresh |= store.probing;
            result = posted.propagator.propagate(store, &posted.events);
            store.probing = false;
        }
        posted.events.clear();
        let (Err(Conflict), Some(guard)) = (result, guard) else { return result };
        // The constraint cannot hold, so its last open guard must.
        let mut because = Vec::new();
        if self.store.explaining {
            self.explain_conflict(&mut because);
            because.retain(|&fact| fact != !guard);
        }
        let start = self.store.arena.len() as u32;
        self.store.arena.extend(&because);
        self.store
            .assign(guard, Reason::Stored { propagator: ANY, start, len: because.len() as u32 })
            .map(drop)
    }

    /// Facts that held before `position` on the trail, and that make `goal` hold for this reason.
    pub fn explain(&mut self, goal: Fact, reason: Reason, position: usize, out: &mut Vec<Fact>) {
        let start = out.len();
        let by = match reason {
            Reason::Decision | Reason::Given => return,
            Reason::Fixed(var) => return out.push(Fact::new(var, self.store.word(var))),
            Reason::Clause(clause, _) => {
                return out.extend(
                    self.clauses
                        .facts(clause)
                        .iter()
                        .filter(|fact| fact.var() != goal.var())
                        .map(|&fact| !fact),
                );
            }
            Reason::Lazy(by, hint) => {
                self.store.work += self.posted[by as usize].propagator.work_to_explain();
                self.posted[by as usize].propagator.explain(&self.store.before(position), goal, hint, out);
                by
            }
            Reason::Stored { propagator, start, len } => {
                out.extend(&self.store.arena[start as usize..][..len as usize]);
                propagator
            }
        };
        out.extend(
            self.posted.get(by as usize).into_iter().flat_map(|posted| &posted.guards).map(|&guard| !guard),
        );
        if let Some(audit) = &mut self.audit {
            audit.check(by as usize, goal, &out[start..]);
        }
    }

    /// Facts that hold, and that cannot all hold in a solution.
    pub fn explain_conflict(&mut self, out: &mut Vec<Fact>) {
        let (fact, reason) = self.store.conflict;
        self.explain(fact, reason, self.store.trail.len(), out);
        out.push(!fact);
    }

    /// A decision that a propagator thinks good.
    pub fn suggestion(&mut self) -> Option<Fact> {
        let store = &mut self.store;
        self.posted
            .iter_mut()
            .filter(|posted| posted.guards.is_empty())
            .find_map(|posted| posted.propagator.suggest(store))
    }
}

#[inline]
fn wake(posted: &mut [Posted], queues: &mut [VecDeque<u32>; 3], at: u32, tag: u32) {
    let posted = &mut posted[at as usize];
    match tag {
        ANY => {}
        GUARD => posted.events.afresh = true,
        _ => posted.events.tags.push(tag),
    }
    if !std::mem::replace(&mut posted.queued, true) {
        queues[posted.priority].push_back(at);
    }
}
