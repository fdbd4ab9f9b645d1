//! Draws the consequences of each change: exclusions first, then clauses, then propagators, cheap ones first.

use super::audit::{Audit, Provenance};
use super::constraints::{self, Events, Propagator, Wake};
use super::exclusions::{Exclusions, ExclusionsBuilder};
use super::learn::Clauses;
use super::packed_lists::{Listed, PackedLists};
use super::recover::{Differences, implied_propagators};
use super::store::{OrConflict, Reason, Store, TrailEntry, TrailMark, Wipeout};
use crate::model::{DomainView, Fact, Model};
use std::collections::VecDeque;

/// A propagator's wish to hear of changes to one word.
#[derive(Clone, Copy)]
struct Subscription {
    propagator: u32,
    /// `ON_LOSS`, `ON_GUARD`, or the propagator's own tag. With the bit `LOSS` it wakes when a value of `bits` goes,
    /// and without it when the fact of `bits` comes to hold.
    tag: u32,
    bits: u64,
}

const LOSS: u32 = 1 << 31;
/// The tag for a loss that the propagator is not told of.
const ON_LOSS: u32 = u32::MAX;
/// The tag for the failure of a guard.
const ON_GUARD: u32 = LOSS - 1;
/// Stands for the propagator in a stored reason that has its guards in it already.
const NO_PROPAGATOR: u32 = u32::MAX;

/// A propagator in the network.
struct Posted {
    origin: Provenance,
    propagator: Box<dyn Propagator>,
    guards: Vec<Fact>,
    events: Events,
    is_queued: bool,
    priority: usize,
    is_idempotent: bool,
}

/// The propagators, and those of them that are waiting to run.
#[derive(Default)]
struct Agenda {
    posted: Vec<Posted>,
    /// Those that may suggest decisions.
    guides: Vec<usize>,
    /// One for each priority.
    queues: [VecDeque<u32>; 3],
}

impl Agenda {
    #[inline]
    fn wake(&mut self, at: u32, tag: u32) {
        let posted = &mut self.posted[at as usize];
        match tag {
            ON_LOSS => {}
            ON_GUARD => posted.events.afresh = true,
            _ => posted.events.tags.push(tag & !LOSS),
        }
        if !posted.is_queued {
            posted.is_queued = true;
            self.queues[posted.priority].push_back(at);
        }
    }
}

pub struct Network {
    pub store: Store,
    pub clauses: Clauses,
    /// Facts that hold outright, still to be put on the trail at level 0.
    pub units: Vec<Fact>,
    exclusions: Exclusions,
    differences: Option<Differences>,
    /// How many of the model's constraints it has taken in.
    constraints: usize,
    subscriptions: PackedLists<Subscription>,
    agenda: Agenda,
    /// How much of the trail has been propagated.
    head: usize,
    pub propagations: u64,
    audit: Option<Box<Audit>>,
}

impl Network {
    pub fn new(model: &Model, explaining: bool, breaks_symmetry: bool) -> Self {
        let mut clauses = Clauses::new(model, explaining);
        let mut exclusions = ExclusionsBuilder::new(model);
        let mut units = Vec::new();
        for group in model.at_most_one.iter().chain(model.exactly_one.iter()) {
            exclusions.add_group(group, &mut units);
        }
        let symmetry = model.symmetry.iter().filter(|_| breaks_symmetry);
        for facts in model.clauses.iter().chain(symmetry).chain(model.exactly_one.iter()) {
            match *facts {
                [a, b]
                    if exclusions.is_one_value(!a) && exclusions.is_one_value(!b) && a.var() != b.var() =>
                {
                    exclusions.add_group(&[!a, !b], &mut units);
                }
                _ => units.extend(clauses.add(facts, 0, &model.domains)),
            }
        }
        if model.impossible {
            units.push(Fact::FALSE);
        }
        let (differences, others) = Differences::new(model);
        let mut network = Network {
            store: Store::new(model.domains.clone(), explaining),
            clauses,
            units,
            exclusions: exclusions.finish(),
            differences,
            constraints: model.constraints.len(),
            subscriptions: PackedLists::new(0, &[]),
            agenda: Agenda::default(),
            head: 0,
            propagations: 0,
            audit: explaining.then(|| Audit::new(model)).flatten(),
        };
        let mut subscriptions = Vec::new();
        for at in others {
            network.post_constraint(model, at, &mut subscriptions);
        }
        for propagator in implied_propagators(model) {
            network.post(propagator, &[], Provenance::WholeModel, &mut subscriptions);
        }
        network.subscriptions = PackedLists::new(model.domains.words.len(), &subscriptions);
        network
    }

    /// Whether the model has gained constraints that the network lacks.
    pub fn is_behind(&self, model: &Model) -> bool {
        self.constraints < model.constraints.len()
    }

    /// On level 0: posts the model's new constraints, and some further propagators. Learned clauses stay.
    pub fn post_new(&mut self, model: &Model, further: Vec<Box<dyn Propagator>>) {
        debug_assert_eq!(self.store.level, 0);
        let mut subscriptions = self.subscriptions.unpacked();
        for at in self.constraints..model.constraints.len() {
            self.post_constraint(model, at, &mut subscriptions);
        }
        self.constraints = model.constraints.len();
        for propagator in further {
            self.post(propagator, &[], Provenance::Search, &mut subscriptions);
        }
        self.subscriptions = PackedLists::new(model.domains.words.len(), &subscriptions);
    }

    fn post_constraint(&mut self, model: &Model, at: usize, subscriptions: &mut Vec<Listed<Subscription>>) {
        let constraint = &model.constraints[at];
        let propagator = constraints::build(&constraint.kind, model, &mut self.store);
        self.post(propagator, &constraint.guards, Provenance::Constraint(at), subscriptions);
    }

    fn post(
        &mut self,
        propagator: Box<dyn Propagator>,
        guards: &[Fact],
        origin: Provenance,
        subscriptions: &mut Vec<Listed<Subscription>>,
    ) {
        let at = self.agenda.posted.len() as u32;
        let on_guards = guards.iter().map(|&guard| Wake::When(!guard, ON_GUARD));
        for wake in propagator.wakes().into_iter().chain(on_guards) {
            let (fact, tag) = match wake {
                Wake::Loses(fact) => (fact, ON_LOSS),
                Wake::When(fact, tag) => (fact, tag),
                Wake::Changes(word, tag) => (Fact::new(word, u64::MAX), tag | LOSS),
            };
            let item = Subscription { propagator: at, tag, bits: fact.bits() };
            subscriptions.push(Listed { list: fact.var().index() as u32, item });
        }
        if guards.is_empty() && propagator.is_guide() {
            self.agenda.guides.push(at as usize);
        }
        self.agenda.posted.push(Posted {
            origin,
            priority: propagator.priority(),
            is_idempotent: propagator.is_idempotent(),
            propagator,
            guards: guards.to_vec(),
            events: Events::default(),
            is_queued: false,
        });
        self.agenda.wake(at, ON_GUARD);
    }

    /// On level 0, and only in a network that explains. A clause of glue 0 stays for good.
    pub fn add_clause(&mut self, facts: &[Fact], glue: u16) {
        debug_assert!(self.store.level == 0 && self.store.explaining);
        self.units.extend(self.clauses.add(facts, glue, &self.store.domains));
    }

    /// Adds a clause whose first fact is open and whose others fail, and makes the first hold.
    pub fn assert_learned(&mut self, facts: &[Fact], glue: u16) {
        let reason = if let [unit] = *facts {
            self.units.push(unit);
            Reason::Given
        } else {
            Reason::Clause {
                clause: self.clauses.add_learned(facts, glue, &self.store),
                allowed: facts[0].bits(),
            }
        };
        let changed = self.store.assign(facts[0], reason);
        debug_assert!(matches!(changed, Ok(true)), "a learned clause must force something");
    }

    /// Goes back to a mark that was taken on `level`, with nothing left to propagate.
    #[inline]
    pub fn undo(&mut self, mark: TrailMark, level: u32) {
        self.store.undo(mark);
        self.store.level = level;
        self.head = self.head.min(mark.trail);
    }

    /// Runs until nothing more follows, and gives true, or until the work counter reaches `pause`.
    pub fn propagate(&mut self, pause: u64) -> OrConflict<bool> {
        let result = self.reach_fixpoint(pause);
        if result.is_err() {
            self.clear_queues();
        }
        result
    }

    pub fn clear_queues(&mut self) {
        for queue in &mut self.agenda.queues {
            for at in queue.drain(..) {
                let posted = &mut self.agenda.posted[at as usize];
                posted.is_queued = false;
                posted.events.clear();
            }
        }
    }

    #[inline]
    fn reach_fixpoint(&mut self, pause: u64) -> OrConflict<bool> {
        if let Some(differences) = &mut self.differences {
            differences.start(&mut self.store)?;
        }
        loop {
            while let Some(&entry) = self.store.trail.get(self.head) {
                self.head += 1;
                self.propagations += 1;
                self.store.work += 4;
                self.exclusions.propagate(&mut self.store, &entry)?;
                self.clauses.propagate(&mut self.store, &entry)?;
                self.notify(&entry);
                if let Some(differences) = &self.differences {
                    differences.propagate(&mut self.store, &entry)?;
                    if self.store.work >= pause {
                        break;
                    }
                }
            }
            if self.store.level == 0 {
                self.store.forget_history(std::mem::take(&mut self.head));
            }
            if self.store.work >= pause {
                return Ok(
                    self.head == self.store.trail.len() && self.agenda.queues.iter().all(VecDeque::is_empty)
                );
            }
            match self.agenda.queues.iter_mut().find_map(VecDeque::pop_front) {
                Some(at) => self.run(at)?,
                None => return Ok(true),
            }
        }
    }

    /// Wakes the propagators that want to hear of a change.
    #[inline]
    fn notify(&mut self, entry: &TrailEntry) {
        for &Subscription { propagator, tag, bits } in self.subscriptions.get(entry.var.index()) {
            let fires = match (tag & LOSS != 0, entry.var.is_wide()) {
                (true, true) => true,
                (true, false) => entry.old & !entry.new & bits != 0,
                (false, true) => (entry.old as i64) < bits as i64 && bits as i64 <= entry.new as i64,
                (false, false) => entry.new & !bits == 0 && entry.old & !bits != 0,
            };
            if !fires {
                continue;
            }
            let is_own = matches!(entry.reason, Reason::Lazy { propagator: by, .. } if by == propagator);
            if !(is_own && self.agenda.posted[propagator as usize].is_idempotent) {
                self.agenda.wake(propagator, tag);
            }
        }
    }

    /// With all guards failed, a propagator narrows domains. With one open, it only probes for a conflict.
    #[inline]
    fn run(&mut self, at: u32) -> OrConflict {
        let posted = &mut self.agenda.posted[at as usize];
        let store = &mut self.store;
        posted.is_queued = false;
        store.work += 4;
        let mut unfailed = posted.guards.iter().copied().filter(|&guard| !store.fails(guard));
        let last_guard = unfailed.next();
        let mut result = Ok(());
        if unfailed.next().is_none() && last_guard.is_none_or(|guard| !store.holds(guard)) {
            store.running = at;
            store.probing = last_guard.is_some();
            posted.events.afresh |= store.probing;
            result = posted.propagator.propagate(store, &posted.events);
            store.probing = false;
        }
        posted.events.clear();
        match (result, last_guard) {
            (Err(Wipeout), Some(guard)) => self.force_guard(guard),
            _ => result,
        }
    }

    /// A constraint cannot hold, so its last open guard must.
    fn force_guard(&mut self, guard: Fact) -> OrConflict {
        let mut because = Vec::new();
        if self.store.explaining {
            self.explain_conflict(&mut because);
            because.retain(|&fact| fact != !guard);
        }
        let start = self.store.arena.len() as u32;
        self.store.arena.extend(&because);
        let reason = Reason::Stored { propagator: NO_PROPAGATOR, start, len: because.len() as u32 };
        self.store.assign(guard, reason).map(drop)
    }

    /// Adds facts that held before `position` on the trail, and that make `goal` hold for this reason.
    pub fn explain(&mut self, goal: Fact, reason: Reason, position: usize, out: &mut Vec<Fact>) {
        let first = out.len();
        let by = match reason {
            Reason::Decision | Reason::Given => return,
            Reason::Fixed(var) => return out.push(Fact::new(var, self.store.word(var))),
            Reason::Clause { clause, .. } => {
                let others = self.clauses.facts(clause).iter().filter(|fact| fact.var() != goal.var());
                return out.extend(others.map(|&fact| !fact));
            }
            Reason::Lazy { propagator: Differences::PROPAGATOR, hint } => {
                if let Some(differences) = &self.differences {
                    differences.explain(&self.store.before(position), goal, hint, out);
                }
                return self.audit(Provenance::WholeModel, goal, &out[first..]);
            }
            Reason::Lazy { propagator: by, hint } => {
                let propagator = &mut self.agenda.posted[by as usize].propagator;
                self.store.work += propagator.work_to_explain();
                propagator.explain(&self.store.before(position), goal, hint, out);
                by
            }
            Reason::Stored { propagator, start, len } => {
                out.extend(&self.store.arena[start as usize..][..len as usize]);
                propagator
            }
        };
        if let Some(posted) = self.agenda.posted.get(by as usize) {
            out.extend(posted.guards.iter().map(|&guard| !guard));
            self.audit(posted.origin, goal, &out[first..]);
        }
    }

    #[inline]
    fn audit(&mut self, origin: Provenance, goal: Fact, because: &[Fact]) {
        if let Some(audit) = &mut self.audit {
            audit.check(origin, goal, because);
        }
    }

    /// Adds facts that hold, and that cannot all hold in a solution.
    pub fn explain_conflict(&mut self, out: &mut Vec<Fact>) {
        let conflict = self.store.conflict;
        self.explain(conflict.fact, conflict.reason, self.store.trail.len(), out);
        out.push(!conflict.fact);
    }

    /// A decision that a propagator thinks good.
    pub fn suggestion(&mut self) -> Option<Fact> {
        let mut newest_first = self.agenda.guides.iter().rev();
        newest_first.find_map(|&at| self.agenda.posted[at].propagator.suggest(&mut self.store))
    }
}
