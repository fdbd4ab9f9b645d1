//! Clauses, propagated through two watched facts. A fact about a small variable is watched through
//! one value that supports it; `x != v` is watched through `x` becoming `v`.
//!
//! Invariant: the first two facts of a clause are the watched ones. If one of them fails, then some fact of the
//! clause holds, and has held since that level or an earlier one.

use crate::engine::store::{NO_ENTRY, OrConflict, Reason, Store, TrailEntry};
use crate::model::{DomainView, Domains, Fact, Model, Var, bits_of};

/// A learned clause with at most this much glue is never dropped, and is worth passing to other threads.
pub const LASTING_GLUE: u16 = 2;
/// One with at most this much may sit out two reductions unused, and is worth vivifying.
const USEFUL_GLUE: u16 = 6;
/// The glue of a clause that a shorter one has replaced.
const REPLACED: u16 = u16::MAX;

#[derive(Clone, Copy)]
struct Watcher {
    /// Another fact of the clause. While it holds, the clause need not be looked at.
    blocker: Fact,
    clause: u32,
}

/// Marks the watcher of a clause of two facts, if its own fact has surely failed whenever its list wakes.
const DIRECT: u32 = 1 << 31;

/// The watch lists of one word.
#[derive(Clone, Copy, Default)]
struct WatchLists {
    first: u32,
    /// The values that the variable had at the start. 0 if it has no lists.
    values: u64,
}

/// Stored in front of each clause's facts, in the room of one.
#[derive(Clone, Copy)]
struct Header {
    len: u32,
    /// On how few levels its facts have been seen to fail; 0 for a clause that must stay.
    glue: u16,
    /// Reductions that it may still sit out unused.
    lives: u8,
    is_vivified: bool,
    /// Where among the unwatched facts the last search for a new watch ended (after Gent).
    cursor: u32,
}

impl Header {
    #[inline]
    fn read(cell: Fact) -> Self {
        let bits = cell.bits();
        Header {
            len: bits as u32,
            glue: (bits >> 32) as u16,
            lives: (bits >> 48) as u8,
            is_vivified: bits >> 56 == 1,
            cursor: cell.var().index() as u32,
        }
    }

    #[inline]
    fn cell(self) -> Fact {
        let bits = u64::from(self.len)
            | u64::from(self.glue) << 32
            | u64::from(self.lives) << 48
            | u64::from(self.is_vivified) << 56;
        Fact::new(Var::small(self.cursor as usize, 2), bits)
    }
}

pub struct Clauses {
    /// Each clause is known by the place of its header here.
    arena: Vec<Fact>,
    lists: Vec<WatchLists>,
    watchers: Vec<Vec<Watcher>>,
    /// The clauses that may be dropped, oldest first.
    learned: Vec<u32>,
    /// For counting levels: the last count that has met each.
    level_stamps: Vec<u64>,
    stamp: u64,
}

impl Clauses {
    /// Only variables that can come to be in a clause get watch lists.
    pub fn new(model: &Model, learning: bool) -> Self {
        let mut lists = vec![WatchLists::default(); model.domains.words.len()];
        let mut count = 0;
        let written = [&model.clauses, &model.symmetry, &model.exactly_one].map(|lists| lists.all_facts());
        let written = written.into_iter().flatten().map(|fact| fact.var().owner());
        for var in written.chain(model.open_vars().map(|(var, _)| var).filter(|_| learning)) {
            if lists[var.index()].values != 0 {
                continue;
            }
            if var.is_wide() {
                lists[var.index()] = WatchLists { first: count, values: 1 };
                lists[var.flipped().index()] = WatchLists { first: count + 1, values: 1 };
            } else {
                lists[var.index()] = WatchLists { first: count, values: model.domains.word(var) };
            }
            count += if var.size() <= 2 { 2 } else { 2 * (model.domains.high(var) as u32 + 1) };
        }
        Clauses {
            arena: Vec::new(),
            lists,
            watchers: vec![Vec::new(); count as usize],
            learned: Vec::new(),
            level_stamps: Vec::new(),
            stamp: 0,
        }
    }

    #[inline]
    fn header(&self, clause: u32) -> Header {
        Header::read(self.arena[clause as usize])
    }

    #[inline]
    pub fn facts(&self, clause: u32) -> &[Fact] {
        &self.arena[clause as usize + 1..][..self.header(clause).len as usize]
    }

    /// The list that wakes when `fact` may have failed. `support` has values of it to watch.
    #[inline]
    fn list(&self, fact: Fact, support: u64) -> usize {
        let var = fact.var();
        if var.is_wide() {
            return self.lists[var.flipped().index()].first as usize;
        }
        let WatchLists { first, values } = self.lists[var.index()];
        let refused = values & !fact.bits();
        match var.size() {
            2 => first as usize + support.trailing_zeros() as usize,
            _ if refused.is_power_of_two() => first as usize + 2 * refused.trailing_zeros() as usize + 1,
            _ => first as usize + 2 * support.trailing_zeros() as usize,
        }
    }

    fn push(&mut self, facts: &[Fact], glue: u16, supports: [u64; 2]) -> u32 {
        let clause = self.arena.len() as u32;
        self.arena
            .push(Header { len: facts.len() as u32, glue, lives: 1, is_vivified: false, cursor: 0 }.cell());
        self.arena.extend(facts);
        for at in 0..2 {
            let fact = facts[at];
            let values = self.lists[fact.var().index()].values;
            let is_direct = facts.len() == 2
                && !fact.var().is_wide()
                && ((values & fact.bits()).is_power_of_two() || (values & !fact.bits()).is_power_of_two());
            let list = self.list(fact, supports[at]);
            let clause = if is_direct { clause | DIRECT } else { clause };
            self.watchers[list].push(Watcher { blocker: facts[1 - at], clause });
        }
        if glue > 0 {
            self.learned.push(clause);
        }
        clause
    }

    /// Adds a clause on level 0. If it comes down to one fact, gives that instead. Facts about one word must be
    /// next to each other.
    pub fn add(&mut self, facts: &[Fact], glue: u16, domains: &Domains) -> Option<Fact> {
        let mut live = smallvec::SmallVec::<[Fact; 16]>::new();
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
            self.push(&live, glue, [live[0], live[1]].map(|fact| fact.bits() & domains.word(fact.var())));
        }
        None
    }

    /// Adds a clause whose first fact is open and whose others fail, the second on the highest level.
    pub fn add_learned(&mut self, facts: &[Fact], glue: u16, store: &Store) -> u32 {
        // The second is watched through the values that it lost last, which come back first.
        let second = facts[1];
        let mut at = store.last[second.var().index()];
        let mut lost = 0;
        while !second.var().is_wide() && lost == 0 && at != NO_ENTRY {
            let entry = &store.trail[at as usize];
            lost = entry.old & second.bits();
            at = entry.previous;
        }
        self.push(facts, glue, [facts[0].bits() & store.word(facts[0].var()), lost])
    }

    #[inline]
    pub fn propagate(&mut self, store: &mut Store, entry: &TrailEntry) -> OrConflict {
        let WatchLists { first, values } = self.lists[entry.var.index()];
        let first = first as usize;
        match entry.var.size() {
            _ if values == 0 => Ok(()),
            0 => self.visit(store, first, entry.var.flipped()),
            2 => self.visit(store, first + (entry.old ^ entry.new).trailing_zeros() as usize, entry.var),
            _ => {
                for value in bits_of(entry.old ^ entry.new) {
                    self.visit(store, first + 2 * value as usize, entry.var)?;
                }
                match entry.fixed_value() {
                    Some(value) => self.visit(store, first + 2 * value as usize + 1, entry.var),
                    None => Ok(()),
                }
            }
        }
    }

    /// Looks at the clauses of one list, each of which watches a fact about `var`.
    #[inline]
    fn visit(&mut self, store: &mut Store, list: usize, var: Var) -> OrConflict {
        if self.watchers[list].is_empty() {
            return Ok(());
        }
        let mut watchers = std::mem::take(&mut self.watchers[list]);
        let result = self.visit_watchers(store, &mut watchers, list, var);
        self.watchers[list] = watchers;
        result
    }

    fn visit_watchers(
        &mut self,
        store: &mut Store,
        watchers: &mut Vec<Watcher>,
        list: usize,
        var: Var,
    ) -> OrConflict {
        store.work += watchers.len() as u64;
        // From the back, so that a watcher can leave by giving its place to the last one.
        let mut next = watchers.len();
        while let Some(at) = watchers[..next].iter().rposition(|watcher| !store.holds(watcher.blocker)) {
            next = at;
            let Watcher { blocker: mut other, clause } = watchers[at];
            if clause & DIRECT == 0 {
                let header = self.header(clause);
                let cells = &mut self.arena[clause as usize..][..=header.len as usize];
                let [header_cell, first, second, rest @ ..] = cells else { continue };
                let is_first = first.var() == var;
                let mut own = if is_first { *first } else { *second };
                other = if is_first { *second } else { *first };
                watchers[at].blocker = other;
                store.work += 2;
                if store.holds(other) {
                    continue;
                }
                if store.fails(own) {
                    store.work += 2;
                    if let Some(cursor) = first_unfailed(rest, header.cursor as usize, store) {
                        *header_cell = Header { cursor: cursor as u32, ..header }.cell();
                        if store.holds(rest[cursor]) {
                            watchers[at].blocker = rest[cursor];
                            continue;
                        }
                        own = std::mem::replace(&mut rest[cursor], own);
                        *first = other;
                        *second = own;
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
            store.assign(other, Reason::Clause { clause: clause & !DIRECT, allowed: other.bits() })?;
        }
        Ok(())
    }

    /// Notes that a clause helped to explain a conflict, and lowers its glue if its facts now lie on fewer levels.
    #[inline]
    pub fn touch(&mut self, clause: u32, store: &Store) {
        let mut header = self.header(clause);
        if header.glue <= LASTING_GLUE || header.glue == REPLACED {
            return;
        }
        self.stamp += 1;
        self.level_stamps.resize(self.level_stamps.len().max(store.level as usize + 1), 0);
        let mut levels = 0;
        for fact in &self.arena[clause as usize + 1..][..header.len as usize] {
            // The latest change of the word stands in for the one that made the fact fail.
            if let Some(entry) = store.trail.get(store.last[(!*fact).var().index()] as usize) {
                let stamp = &mut self.level_stamps[entry.level as usize];
                levels += u16::from(*stamp != self.stamp);
                *stamp = self.stamp;
                if levels >= header.glue {
                    break;
                }
            }
        }
        header.glue = levels.max(LASTING_GLUE + 1);
        header.lives = if header.glue <= USEFUL_GLUE { 2 } else { 1 };
        self.arena[clause as usize] = header.cell();
    }

    /// The good clauses that have not been vivified, newest first.
    pub fn to_vivify(&self) -> Vec<u32> {
        let is_due = |header: Header| header.glue <= USEFUL_GLUE && header.len > 2 && !header.is_vivified;
        self.learned.iter().rev().copied().filter(|&clause| is_due(self.header(clause))).collect()
    }

    /// On level 0: notes that a clause has been vivified, and replaces it if that found a shorter one. Gives a fact
    /// that holds outright, if it comes down to one.
    pub fn finish_vivifying(
        &mut self,
        clause: u32,
        shorter: Option<&[Fact]>,
        domains: &Domains,
    ) -> Option<Fact> {
        let header = Header { is_vivified: true, ..self.header(clause) };
        let Some(shorter) = shorter else {
            self.arena[clause as usize] = header.cell();
            return None;
        };
        self.arena[clause as usize] = Header { glue: REPLACED, lives: 0, ..header }.cell();
        let added = self.arena.len();
        let unit = self.add(shorter, header.glue.min(shorter.len() as u16).max(1), domains);
        if let Some(cell) = self.arena.get_mut(added) {
            *cell = Header { is_vivified: true, lives: header.lives, ..Header::read(*cell) }.cell();
        }
        unit
    }

    /// Drops most of the clauses that have not been used lately, those with the most glue first
    /// (after Audemard and Simon's Glucose).
    pub fn reduce(&mut self, store: &mut Store) {
        let mut locked = rustc_hash::FxHashSet::default();
        for entry in &store.trail {
            if let Reason::Clause { clause, .. } = entry.reason {
                locked.insert(clause);
            }
        }
        let mut idle = Vec::new();
        for &clause in &self.learned {
            let header = self.header(clause);
            self.arena[clause as usize] = Header { lives: header.lives.saturating_sub(1), ..header }.cell();
            if header.lives == 0 && header.glue > LASTING_GLUE && !locked.contains(&clause) {
                idle.push(clause);
            }
        }
        idle.sort_by_cached_key(|&clause| (self.header(clause).glue, self.header(clause).len));
        let mut dropped = idle.split_off(idle.len() / 4);
        dropped.sort_unstable();
        self.collect_garbage(&dropped, store);
    }

    /// Closes the gaps that these clauses leave, and mends whatever refers to those that move.
    fn collect_garbage(&mut self, dropped: &[u32], store: &mut Store) {
        let Some(&first) = dropped.first() else { return };
        let mut dropped = dropped.iter().peekable();
        let mut moved = rustc_hash::FxHashMap::default();
        let mut from = first as usize;
        let mut to = from;
        while from < self.arena.len() {
            let size = Header::read(self.arena[from]).len as usize + 1;
            if dropped.next_if_eq(&&(from as u32)).is_none() {
                moved.insert(from as u32, to as u32);
                self.arena.copy_within(from..from + size, to);
                to += size;
            }
            from += size;
        }
        self.arena.truncate(to);
        // Gives whether the clause is still there.
        let forward = |clause: &mut u32| {
            let place = *clause & !DIRECT;
            place < first || moved.get(&place).map(|&new| *clause = new | *clause & DIRECT).is_some()
        };
        self.learned.retain_mut(forward);
        for list in &mut self.watchers {
            list.retain_mut(|watcher| forward(&mut watcher.clause));
        }
        for entry in &mut store.trail {
            if let Reason::Clause { clause, .. } = &mut entry.reason {
                let is_kept = forward(clause);
                debug_assert!(is_kept, "a clause that is a reason must stay");
            }
        }
    }
}

/// The first fact from `start` on, going round, that does not fail.
#[inline]
fn first_unfailed(facts: &[Fact], start: usize, store: &Store) -> Option<usize> {
    let is_live = |fact: &Fact| !store.fails(*fact);
    let (before, after) = facts.split_at(start);
    after.iter().position(is_live).map(|at| start + at).or_else(|| before.iter().position(is_live))
}
