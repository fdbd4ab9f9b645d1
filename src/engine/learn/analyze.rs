//! Traces a conflict back along the trail: to a clause that forces one variable, or to the assumptions.

use crate::engine::propagate::Network;
use crate::engine::store::{NO_ENTRY, Reason, Store, TrailEntry};
use crate::model::{DomainView, Fact, Var};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Resolution {
    #[default]
    Unseen,
    Needed,
    /// It follows from needed entries.
    Implied,
    NotImplied,
}

#[derive(Clone, Copy, Default)]
struct EntryNote {
    state: Resolution,
    /// The values whose removal is needed, or the bound that is.
    wanted: u64,
}

#[derive(Default)]
pub struct Analysis {
    notes: Vec<EntryNote>,
    /// The entries whose notes must be cleared.
    noted: Vec<u32>,
    /// For each word, how many of its entries on the conflict's level are still to be resolved.
    pending: Vec<u32>,
    pending_words: usize,
    facts: Vec<Fact>,
    /// The learned clause: first the fact that it forces, then the one that failed last.
    pub clause: Vec<Fact>,
    pub back_level: u32,
    pub glue: u16,
    /// The entries that took part.
    pub involved: Vec<u32>,
}

/// Calls `visit` with each entry that `fact` holds by, and the part of it that is wanted.
#[inline]
fn each_cause(store: &Store, fact: Fact, mut visit: impl FnMut(u32, &TrailEntry, u64) -> bool) -> bool {
    let (mut at, mut missing) = (store.last[fact.var().index()], !fact.bits() & fact.var().all());
    while at != NO_ENTRY && (missing != 0 || fact.var().is_wide()) {
        let entry = &store.trail[at as usize];
        if fact.var().is_wide() {
            if (entry.old as i64) < fact.bound() {
                return visit(at, entry, fact.bits());
            }
        } else {
            let mut wanted = (entry.old ^ entry.new) & missing;
            if let (Reason::Clause { allowed, .. }, 1..) = (entry.reason, wanted) {
                wanted = missing & !allowed;
            }
            missing ^= wanted;
            if wanted != 0 && !visit(at, entry, wanted) {
                return false;
            }
        }
        at = entry.previous;
    }
    true
}

/// The fact that says that the wanted part of an entry has happened.
#[inline]
fn happened(var: Var, wanted: u64) -> Fact {
    if var.is_wide() { Fact::new(var, wanted) } else { var.among(!wanted) }
}

impl Analysis {
    /// Explains the conflict, and gives the highest level that it depends on.
    pub fn start(&mut self, network: &mut Network) -> u32 {
        self.facts.clear();
        network.explain_conflict(&mut self.facts);
        if let Reason::Clause { clause, .. } = network.store.conflict.reason {
            network.clauses.touch(clause, &network.store);
        }
        let mut level = 0;
        for &fact in &self.facts {
            debug_assert!(network.store.holds(fact), "a conflict rests on {fact:?}, which does not hold");
            each_cause(&network.store, fact, |_, entry, _| {
                level = level.max(entry.level);
                true
            });
        }
        level
    }

    /// Marks the causes of the facts in hand.
    #[inline]
    fn need_facts(&mut self, store: &Store, level: u32) {
        for &fact in &self.facts {
            each_cause(store, fact, |at, entry, wanted| {
                let note = &mut self.notes[at as usize];
                if note.state == Resolution::Unseen {
                    *note = EntryNote { state: Resolution::Needed, wanted };
                    self.noted.push(at);
                    if entry.level == level {
                        self.pending_words += usize::from(self.pending[entry.var.index()] == 0);
                        self.pending[entry.var.index()] += 1;
                    }
                }
                note.wanted = if entry.var.is_wide() {
                    (note.wanted as i64).max(wanted as i64) as u64
                } else {
                    note.wanted | wanted
                };
                true
            });
        }
    }

    fn prepare(&mut self, store: &Store) {
        for at in self.noted.drain(..) {
            self.notes[at as usize] = EntryNote::default();
        }
        self.notes.resize(self.notes.len().max(store.trail.len()), EntryNote::default());
        self.pending.resize(store.last.len(), 0);
    }

    fn explain_entry(network: &mut Network, at: usize, wanted: u64, out: &mut Vec<Fact>) {
        let (entry, start) = (network.store.trail[at], out.len());
        network.explain(happened(entry.var, wanted), entry.reason, at, out);
        network.store.work += 2 + (out.len() - start) as u64;
        debug_assert!(
            out[start..].iter().all(|&fact| network.store.before(at).holds(fact)),
            "{entry:?} rests on a later fact"
        );
    }

    /// After `start`, with the conflict's level the current one: resolves until one word of that level is left.
    pub fn learn(&mut self, network: &mut Network) {
        let level = network.store.level;
        self.prepare(&network.store);
        self.need_facts(&network.store, level);
        let mut at = network.store.trail.len();
        while self.pending_words > 1 {
            at -= 1;
            if self.notes[at].state == Resolution::Needed {
                let TrailEntry { var, reason, .. } = network.store.trail[at];
                self.notes[at].state = Resolution::NotImplied;
                self.pending[var.index()] -= 1;
                self.pending_words -= usize::from(self.pending[var.index()] == 0);
                if let Reason::Clause { clause, .. } = reason {
                    network.clauses.touch(clause, &network.store);
                }
                self.facts.clear();
                Self::explain_entry(network, at, self.notes[at].wanted, &mut self.facts);
                self.need_facts(&network.store, level);
            }
        }
        self.involved.clone_from(&self.noted);
        let mut kept: Vec<u32> = self
            .noted
            .iter()
            .copied()
            .filter(|&at| self.notes[at as usize].state == Resolution::Needed)
            .collect();
        let levels =
            kept.iter().fold(0u64, |levels, &at| levels | 1 << (network.store.trail[at as usize].level % 64));
        kept.retain(|&at| {
            network.store.trail[at as usize].level == level
                || !self.follows(network, at, self.notes[at as usize].wanted, levels, 0)
        });
        self.write_clause(&network.store, &mut kept);
    }

    /// Whether an entry follows from the other needed ones, so that the clause can do without it.
    fn follows(&mut self, network: &mut Network, at: u32, wanted: u64, levels: u64, depth: u32) -> bool {
        if network.store.trail[at as usize].reason == Reason::Decision || depth > 24 {
            return false;
        }
        let start = self.facts.len();
        Self::explain_entry(network, at as usize, wanted, &mut self.facts);
        let mut follows = true;
        let mut unsettled = smallvec::SmallVec::<[u32; 8]>::new();
        for &fact in &self.facts[start..] {
            follows = each_cause(&network.store, fact, |cause, entry, wanted| {
                let note = self.notes[cause as usize];
                match note.state {
                    Resolution::Needed if entry.var.is_wide() => wanted as i64 <= note.wanted as i64,
                    Resolution::Needed => wanted & !note.wanted == 0,
                    Resolution::Unseen if levels >> (entry.level % 64) & 1 == 1 => {
                        unsettled.push(cause);
                        true
                    }
                    state => state == Resolution::Implied,
                }
            });
            if !follows {
                break;
            }
        }
        self.facts.truncate(start);
        follows
            && unsettled.into_iter().all(|cause| {
                if self.notes[cause as usize].state == Resolution::Unseen {
                    let entry = network.store.trail[cause as usize];
                    let whole = if entry.var.is_wide() { entry.new } else { entry.old ^ entry.new };
                    let implied = self.follows(network, cause, whole, levels, depth + 1);
                    self.notes[cause as usize].state =
                        if implied { Resolution::Implied } else { Resolution::NotImplied };
                    self.noted.push(cause);
                }
                self.notes[cause as usize].state == Resolution::Implied
            })
    }

    fn write_clause(&mut self, store: &Store, entries: &mut [u32]) {
        entries.sort_unstable_by(|a, b| b.cmp(a));
        self.clause.clear();
        self.back_level = 0;
        self.glue = 0;
        self.pending_words = 0;
        self.pending[store.trail[entries[0] as usize].var.index()] = 0;
        let mut last_level = 0;
        for &at in entries.iter() {
            let entry = &store.trail[at as usize];
            let fact = !happened(entry.var, self.notes[at as usize].wanted);
            // `pending` is all zeros now, and serves as the place of each word in the clause.
            match self.pending[entry.var.index()] as usize {
                0 => {
                    self.clause.push(fact);
                    self.pending[entry.var.index()] = self.clause.len() as u32;
                    self.back_level = if self.clause.len() == 2 { entry.level } else { self.back_level };
                    self.glue = self.glue.saturating_add(u16::from(
                        std::mem::replace(&mut last_level, entry.level) != entry.level,
                    ));
                }
                place => self.clause[place - 1] = self.clause[place - 1].or(fact),
            }
        }
        for &at in entries.iter() {
            self.pending[store.trail[at as usize].var.index()] = 0;
        }
    }

    /// After `start`: the decisions and assumptions that the conflict rests on.
    pub fn decisions_behind(&mut self, network: &mut Network) -> Vec<Fact> {
        self.prepare(&network.store);
        self.need_facts(&network.store, u32::MAX);
        let mut decisions = Vec::new();
        for at in (0..=self.noted.iter().copied().max().unwrap_or(0) as usize).rev() {
            if let Some(&EntryNote { state: Resolution::Needed, wanted }) = self.notes.get(at) {
                let entry = network.store.trail[at];
                decisions.extend((entry.reason == Reason::Decision).then(|| happened(entry.var, wanted)));
                self.facts.clear();
                Self::explain_entry(network, at, wanted, &mut self.facts);
                self.need_facts(&network.store, u32::MAX);
            }
        }
        decisions
    }
}
