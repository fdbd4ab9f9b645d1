//! The domains during search, and the trail that undoes changes and remembers their reasons.

use crate::model::{DomainView, Domains, Fact, Var};

pub const NO_ENTRY: u32 = u32::MAX;

/// Why a fact was made to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Decision,
    /// It holds in every solution that is still wanted.
    Given,
    /// This variable has only one value left, and that value excludes others.
    Fixed(Var),
    /// All other facts of the clause fail. `allowed` has the values of the fact that was forced, which may rule
    /// out more than was left to remove.
    Clause {
        clause: u32,
        allowed: u64,
    },
    /// The propagator will explain when asked, helped by its hint.
    Lazy {
        propagator: u32,
        hint: u64,
    },
    /// The propagator left its facts in the arena.
    Stored {
        propagator: u32,
        start: u32,
        len: u32,
    },
}

/// One change of one word.
#[derive(Clone, Copy, Debug)]
pub struct TrailEntry {
    pub var: Var,
    /// The change before it to the same word.
    pub previous: u32,
    pub old: u64,
    pub new: u64,
    pub reason: Reason,
    pub level: u32,
}

impl TrailEntry {
    /// What this change adds: a new bound, or that some values are gone.
    #[inline]
    pub fn fact(&self) -> Fact {
        if self.var.is_wide() {
            Fact::new(self.var, self.new)
        } else {
            self.var.among(!(self.old ^ self.new))
        }
    }

    /// The value that this change leaves a small variable with, if it leaves only one.
    #[inline]
    pub fn fixed_value(&self) -> Option<u32> {
        (!self.var.is_wide() && self.new.is_power_of_two()).then(|| self.new.trailing_zeros())
    }
}

/// Says that a domain would be left empty. `Store::conflict` has the details.
#[derive(Clone, Copy, Debug)]
pub struct Wipeout;

pub type OrConflict<T = ()> = Result<T, Wipeout>;

/// A fact that could not be made to hold, and why it had to.
#[derive(Clone, Copy)]
pub struct Refused {
    pub fact: Fact,
    pub reason: Reason,
}

/// A point to which the store can go back.
#[derive(Clone, Copy, Default)]
pub struct TrailMark {
    pub trail: usize,
    arena: usize,
    cells: usize,
}

struct CellChange {
    cell: u32,
    old: u32,
}

pub struct Store {
    pub domains: Domains,
    pub trail: Vec<TrailEntry>,
    /// The latest entry for each word.
    pub last: Vec<u32>,
    /// How many decisions are in force.
    pub level: u32,
    /// The facts of the `Stored` reasons.
    pub arena: Vec<Fact>,
    /// Of the latest conflict.
    pub conflict: Refused,
    /// Whether reasons will be asked for.
    pub explaining: bool,
    /// A guarded propagator runs with this on while its guard is open: it may fail, but changes nothing.
    pub probing: bool,
    /// The propagator that is running.
    pub running: u32,
    /// Roughly proportional to time, and the same on every run.
    pub work: u64,
    /// State of the propagators that is undone with the domains.
    cells: Vec<u32>,
    cell_trail: Vec<CellChange>,
}

impl DomainView for Store {
    #[inline]
    fn word(&self, var: Var) -> u64 {
        self.domains.word(var)
    }
}

impl Store {
    pub fn new(domains: Domains, explaining: bool) -> Self {
        Store {
            last: vec![NO_ENTRY; domains.words.len()],
            domains,
            trail: Vec::new(),
            level: 0,
            arena: Vec::new(),
            conflict: Refused { fact: Fact::FALSE, reason: Reason::Given },
            explaining,
            probing: false,
            running: 0,
            work: 0,
            cells: Vec::new(),
            cell_trail: Vec::new(),
        }
    }

    /// Makes a fact hold. Gives whether anything changed.
    #[inline]
    pub fn assign(&mut self, fact: Fact, reason: Reason) -> OrConflict<bool> {
        if self.holds(fact) {
            return Ok(false);
        }
        if self.fails(fact) {
            self.conflict = Refused { fact, reason };
            return Err(Wipeout);
        }
        let var = fact.var();
        let old = self.word(var);
        self.change(var, old, if var.is_wide() { fact.bits() } else { old & fact.bits() }, reason);
        Ok(true)
    }

    /// `new` must be narrower than `old`, which is the word now, and must leave a value.
    #[inline]
    pub fn change(&mut self, var: Var, old: u64, new: u64, reason: Reason) {
        debug_assert!(old == self.word(var) && new != old && (var.is_wide() || new != 0 && new & !old == 0));
        let previous = std::mem::replace(&mut self.last[var.index()], self.trail.len() as u32);
        self.trail.push(TrailEntry { var, previous, old, new, reason, level: self.level });
        self.domains.words[var.index()] = new;
    }

    /// For propagators: makes a fact hold, to be explained later with `hint`.
    #[inline]
    pub fn set(&mut self, fact: Fact, hint: u64) -> OrConflict<bool> {
        if self.probing && !self.fails(fact) {
            return Ok(false);
        }
        self.assign(fact, Reason::Lazy { propagator: self.running, hint })
    }

    /// For propagators: reports a conflict, to be explained later with `hint`.
    pub fn fail(&mut self, hint: u64) -> OrConflict {
        self.set(Fact::FALSE, hint).map(drop)
    }

    /// For propagators: makes a fact hold because of facts that do, which `because` lists if they are wanted.
    #[inline]
    pub fn imply(&mut self, fact: Fact, because: impl FnOnce(&Domains, &mut Vec<Fact>)) -> OrConflict<bool> {
        if self.holds(fact) || self.probing && !self.fails(fact) {
            return Ok(false);
        }
        let start = self.arena.len();
        if self.explaining {
            because(&self.domains, &mut self.arena);
        }
        let len = (self.arena.len() - start) as u32;
        self.assign(fact, Reason::Stored { propagator: self.running, start: start as u32, len })
    }

    /// Like `imply`, for several facts that have the same reason. Only for a propagator without guards.
    pub fn imply_all(&mut self, facts: &[Fact], because: impl FnOnce(&mut Vec<Fact>)) -> OrConflict {
        debug_assert!(!self.probing);
        let start = self.arena.len();
        if self.explaining && !facts.is_empty() {
            because(&mut self.arena);
        }
        let len = (self.arena.len() - start) as u32;
        self.work += u64::from(len);
        for &fact in facts {
            self.assign(fact, Reason::Stored { propagator: self.running, start: start as u32, len })?;
        }
        Ok(())
    }

    /// Gives the index of the first new cell.
    pub fn add_cells(&mut self, values: impl IntoIterator<Item = u32>) -> usize {
        let first = self.cells.len();
        self.cells.extend(values);
        first
    }

    #[inline]
    pub fn cell(&self, at: usize) -> u32 {
        self.cells[at]
    }

    #[inline]
    pub fn set_cell(&mut self, at: usize, value: u32) {
        let old = std::mem::replace(&mut self.cells[at], value);
        if old != value {
            self.cell_trail.push(CellChange { cell: at as u32, old });
        }
    }

    pub fn mark(&self) -> TrailMark {
        TrailMark { trail: self.trail.len(), arena: self.arena.len(), cells: self.cell_trail.len() }
    }

    #[inline]
    pub fn undo(&mut self, mark: TrailMark) {
        for entry in self.trail[mark.trail..].iter().rev() {
            self.domains.words[entry.var.index()] = entry.old;
            self.last[entry.var.index()] = entry.previous;
        }
        self.trail.truncate(mark.trail);
        self.arena.truncate(mark.arena);
        for change in self.cell_trail.drain(mark.cells..).rev() {
            self.cells[change.cell as usize] = change.old;
        }
    }

    /// What holds before any decision needs no reason, and is never undone. Only the entries from `propagated` on
    /// stay on the trail, for their consequences to be drawn.
    pub fn forget_history(&mut self, propagated: usize) {
        debug_assert_eq!(self.level, 0);
        for entry in &self.trail {
            self.last[entry.var.index()] = NO_ENTRY;
        }
        self.trail.drain(..propagated);
        self.arena.clear();
        self.cell_trail.clear();
    }

    pub fn before(&self, position: usize) -> Past<'_> {
        Past { store: self, position: position as u32 }
    }
}

/// The domains as they were just before an entry of the trail.
pub struct Past<'s> {
    pub store: &'s Store,
    position: u32,
}

impl DomainView for Past<'_> {
    #[inline]
    fn word(&self, var: Var) -> u64 {
        let mut word = self.store.word(var);
        let mut at = self.store.last[var.index()];
        while at != NO_ENTRY && at >= self.position {
            let entry = &self.store.trail[at as usize];
            word = entry.old;
            at = entry.previous;
        }
        word
    }
}
