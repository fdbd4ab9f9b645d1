//! Clauses, propagated through two watched facts. A fact about a small variable is watched through
//! one value that supports it; `x != v` is watched through `x` becoming `v`.

use crate::engine::store::{NO_ENTRY, OrConflict, Reason, Store, TrailEntry};
use crate::model::{DomainView, Domains, Fact, Model, Var, bits_of};

#[derive(Clone, Copy)]
struct Watcher {
    /// Another fact of the clause. While it holds, the clause need not be looked at.
    blocker: Fact,
    clause: u32,
}

/// Marks the watcher of a clause of two facts, if its own fact has surely failed whenever its list wakes.
const DIRECT: u32 = 1 << 31;

#[derive(Clone, Copy, Default)]
struct Lists {
    first: u32,
    /// The values that the variable had at the start.
    values: u64,
}

/// Stored in front of each clause's facts, in the room of one.
#[derive(Clone, Copy)]
struct Header {
    len: u32,
    /// On how many levels its facts were when it was learned; 0 for a clause that must stay.
    glue: u16,
    /// Reductions that it may still sit out unused.
    lives: u16,
}

impl Header {
    #[inline]
    fn read(cell: Fact) -> Self {
        Header {
            len: cell.bits() as u32,
            glue: (cell.bits() >> 32) as u16,
            lives: (cell.bits() >> 48) as u16,
        }
    }

    fn cell(self) -> Fact {
        Fact::new(Var::ONE, u64::from(self.len) | u64::from(self.glue) << 32 | u64::from(self.lives) << 48)
    }
}

pub struct Clauses {
    arena: Vec<Fact>,
    lists: Vec<Lists>,
    watchers: Vec<Vec<Watcher>>,
    learned: Vec<u32>,
}

impl Clauses {
    /// Only variables that can come to be in a clause get watch lists.
    pub fn new(model: &Model, learning: bool) -> Self {
        let mut lists = vec![Lists::default(); model.domains.words.len()];
        let mut count = 0;
        let written = model
            .clauses
            .all_facts()
            .iter()
            .chain(model.symmetry.all_facts())
            .chain(model.exactly_one.all_facts())
            .map(|fact| fact.var().owner());
        for var in written.chain(model.open_vars().map(|it| it.0).filter(|_| learning)) {
            if lists[var.index()].values == 0 {
                lists[var.index()] =
                    Lists { first: count, values: if var.is_wide() { 1 } else { model.domains.word(var) } };
                if var.is_wide() {
                    lists[var.flipped().index()] = Lists { first: count + 1, values: 1 };
                }
                count += if var.size() <= 2 { 2 } else { 2 * (model.domains.high(var) as u32 + 1) };
            }
        }
        Clauses { arena: Vec::new(), lists, watchers: vec![Vec::new(); count as usize], learned: Vec::new() }
    }

    #[inline]
    pub fn facts(&self, clause: u32) -> &[Fact] {
        &self.arena[clause as usize + 1..][..Header::read(self.arena[clause as usize]).len as usize]
    }

    /// The list that wakes when `fact` may have failed. `support` has values of it to watch.
    #[inline]
    fn list(&self, fact: Fact, support: u64) -> usize {
        let var = fact.var();
        if var.is_wide() {
            return self.lists[var.flipped().index()].first as usize;
        }
        let Lists { first, values } = self.lists[var.index()];
        let refused = values & !fact.bits();
        match var.size() {
            2 => first as usize + support.trailing_zeros() as usize,
            _ if refused.is_power_of_two() => first as usize + 2 * refused.trailing_zeros() as usize + 1,
            _ => first as usize + 2 * support.trailing_zeros() as usize,
        }
    }

    fn push(&mut self, facts: &[Fact], glue: u16, supports: [u64; 2]) -> u32 {
        let clause = self.arena.len() as u32;
        self.arena.push(Header { len: facts.len() as u32, glue, lives: 1 }.cell());
        self.arena.extend(facts);
        for at in 0..2 {
            let list = self.list(facts[at], supports[at]);
            let (var, bits) = (facts[at].var(), facts[at].bits());
            let values = self.lists[var.index()].values;
            let is_direct = facts.len() == 2
                && !var.is_wide()
                && ((values & bits).is_power_of_two() || (values & !bits).is_power_of_two());
            self.watchers[list].push(Watcher {
                blocker: facts[1 - at],
                clause: clause | if is_direct { DIRECT } else { 0 },
            });
        }
        clause
    }

    /// Adds a clause before any decision. If it comes down to one fact, gives that instead.
    pub fn add_original(&mut self, facts: &[Fact], domains: &Domains) -> Option<Fact> {
        let mut live: Vec<Fact> = Vec::with_capacity(facts.len());
        for &fact in facts.iter().filter(|&&fact| !domains.fails(fact)) {
            match live.last_mut().filter(|last| last.var() == fact.var()) {
                Some(last) => *last = last.or(fact),
                None => live.push(fact),
            }
        }
        if live.len() < 2 {
            return Some(live.pop().unwrap_or(Fact::FALSE));
        }
        if !live.iter().any(|&fact| domains.holds(fact)) {
            self.push(&live, 0, [0, 1].map(|at| live[at].bits() & domains.word(live[at].var())));
        }
        None
    }

    /// Adds a clause whose first fact is open and whose others fail, the second on the highest level.
    pub fn add_learned(&mut self, facts: &[Fact], glue: u16, store: &Store) -> u32 {
        // The second is watched through the values that it lost last, which come back first.
        let (second, mut at) = (facts[1], store.last[facts[1].var().index()]);
        let mut lost = 0;
        while !second.var().is_wide() && lost == 0 && at != NO_ENTRY {
            let entry = &store.trail[at as usize];
            (lost, at) = (entry.old & second.bits(), entry.previous);
        }
        let clause = self.push(facts, glue, [facts[0].bits() & store.word(facts[0].var()), lost]);
        self.learned.extend((glue > 0).then_some(clause));
        clause
    }

    #[inline]
    pub fn propagate(&mut self, store: &mut Store, entry: &TrailEntry) -> OrConflict {
        let Lists { first, values } = self.lists[entry.var.index()];
        let first = first as usize;
        match entry.var.size() {
            _ if values == 0 => Ok(()),
            0 => self.visit(store, first, entry.var.flipped()),
            2 => self.visit(store, first + (entry.old ^ entry.new).trailing_zeros() as usize, entry.var),
            _ => {
                for value in bits_of(entry.old ^ entry.new) {
                    if !self.watchers[first + 2 * value as usize].is_empty() {
                        self.visit(store, first + 2 * value as usize, entry.var)?;
                    }
                }
                if entry.new.is_power_of_two() {
                    self.visit(store, first + 2 * entry.new.trailing_zeros() as usize + 1, entry.var)
                } else {
                    Ok(())
                }
            }
        }
    }

    /// Looks at the clauses of one list, each of which watches a fact about `var`.
    fn visit(&mut self, store: &mut Store, list: usize, var: Var) -> OrConflict {
        let mut watchers = std::mem::take(&mut self.watchers[list]);
        let (mut next, mut result) = (watchers.len(), Ok(()));
        store.work += watchers.len() as u64;
        // From the back, so that a watcher can leave by giving its place to the last one.
        while let Some(at) = watchers[..next].iter().rposition(|watcher| !store.holds(watcher.blocker)) {
            next = at;
            let Watcher { blocker: mut forced, clause } = watchers[at];
            if clause & DIRECT == 0 {
                let start = clause as usize + 1;
                let len = Header::read(self.arena[start - 1]).len as usize;
                let [first, second, rest @ ..] = &mut self.arena[start..start + len] else { continue };
                let mut own;
                (forced, own) = if first.var() == var { (*second, *first) } else { (*first, *second) };
                watchers[at].blocker = forced;
                store.work += 2;
                if store.holds(forced) {
                    continue;
                }
                if store.fails(own) {
                    store.work += 2;
                    if let Some(live) = rest.iter_mut().find(|fact| !store.fails(**fact)) {
                        if store.holds(*live) {
                            watchers[at].blocker = *live;
                            continue;
                        }
                        own = std::mem::replace(live, own);
                        (*first, *second) = (forced, own);
                    }
                }
                if !store.fails(own) {
                    let target = self.list(own, own.bits() & store.word(own.var()));
                    if target != list {
                        self.watchers[target].push(watchers.swap_remove(at));
                    }
                    continue;
                }
            }
            if let Err(conflict) =
                store.assign(forced, Reason::Clause { clause: clause & !DIRECT, allowed: forced.bits() })
            {
                result = Err(conflict);
                break;
            }
        }
        self.watchers[list] = watchers;
        result
    }

    /// Notes that a clause helped to explain a conflict.
    #[inline]
    pub fn touch(&mut self, clause: u32) {
        let header = Header::read(self.arena[clause as usize]);
        self.arena[clause as usize] = Header { lives: if header.glue <= 6 { 2 } else { 1 }, ..header }.cell();
    }

    /// Drops most of the clauses that have not been used lately, those with the most glue first
    /// (after Audemard and Simon's Glucose).
    pub fn reduce(&mut self, store: &mut Store) {
        let reasons = store.trail.iter().filter_map(|entry| {
            if let Reason::Clause { clause, .. } = entry.reason { Some(clause) } else { None }
        });
        let locked: rustc_hash::FxHashSet<u32> = reasons.collect();
        let mut idle = Vec::new();
        for &clause in &self.learned {
            let header = Header::read(self.arena[clause as usize]);
            self.arena[clause as usize] = Header { lives: header.lives.saturating_sub(1), ..header }.cell();
            idle.extend((header.lives == 0 && header.glue > 2 && !locked.contains(&clause)).then_some((
                header.glue,
                header.len,
                clause,
            )));
        }
        idle.sort_unstable();
        let dropped: rustc_hash::FxHashSet<u32> = idle[idle.len() / 4..].iter().map(|idle| idle.2).collect();
        let Some(&first) = self.learned.first() else { return };
        let mut moved = rustc_hash::FxHashMap::default();
        let (mut from, mut to) = (first as usize, first as usize);
        while from < self.arena.len() {
            let size = Header::read(self.arena[from]).len as usize + 1;
            if !dropped.contains(&(from as u32)) {
                moved.insert(from as u32, to as u32);
                self.arena.copy_within(from..from + size, to);
                to += size;
            }
            from += size;
        }
        self.arena.truncate(to);
        let forward = |clause: &mut u32| {
            *clause & !DIRECT < first
                || moved.get(&(*clause & !DIRECT)).map(|&new| *clause = new | *clause & DIRECT).is_some()
        };
        self.learned.retain_mut(forward);
        self.watchers.iter_mut().for_each(|list| list.retain_mut(|watcher| forward(&mut watcher.clause)));
        for entry in &mut store.trail {
            if let Reason::Clause { clause, .. } = &mut entry.reason {
                forward(clause);
            }
        }
    }
}
