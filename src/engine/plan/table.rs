//! Gives each state a number, in the order first seen.

use super::Abort;
use crate::limits::Budget;
use crate::model::state::Packing;

/// A table with this many slots no longer fits in the processor's own cache.
const UNCACHED_SLOTS: usize = 1 << 16;

pub struct StateTable {
    width: usize,
    words: Vec<u64>,
    /// Open addressing: the upper half of a hash, and one more than the state's number.
    slots: Vec<u64>,
    /// Used instead when a state is a small number: one more than the state's number.
    direct: Vec<u32>,
    /// What the owner stores beside each state, for judging whether there is room to grow.
    bytes_per_state: usize,
}

#[cfg(test)]
thread_local! {
    /// Lets a test make tables full at a size that plain enumeration can still check.
    pub static MOST_STATES: std::cell::Cell<Option<usize>> = const { std::cell::Cell::new(None) };
}

/// Fails if a test has set a limit on the states in a table, and `states` has reached it.
#[inline]
pub fn check_test_limit(_states: impl Fn() -> usize) -> Result<(), Abort> {
    #[cfg(test)]
    if MOST_STATES.get().is_some_and(|most| _states() >= most) {
        return Err(Abort::Full);
    }
    Ok(())
}

#[inline]
pub fn hash(state: &[u64]) -> u64 {
    state.iter().fold(0, |hash: u64, &word| {
        let product = u128::from(hash ^ word ^ 0x2d35_8dcc_aa6c_78a5) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    })
}

#[inline]
pub fn same(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a == b)
}

impl StateTable {
    /// `extra` words may follow each state in its key.
    pub fn new(packing: &Packing, extra: usize, bytes_per_state: usize) -> Self {
        // Zeroed memory costs nothing until it is touched, and one long field is touched in runs.
        let most_bits = if packing.fields.len() == 1 { 25 } else { 18 };
        let is_direct = packing.width + extra == 1 && packing.last_bits <= most_bits;
        let (slots, direct) = if is_direct {
            (Vec::new(), vec![0; 1 << packing.last_bits])
        } else {
            (vec![0; 1_024], Vec::new())
        };
        StateTable { width: packing.width + extra, words: Vec::new(), slots, direct, bytes_per_state }
    }

    pub fn len(&self) -> usize {
        self.words.len() / self.width
    }

    #[inline]
    pub fn state(&self, id: u32) -> &[u64] {
        &self.words[id as usize * self.width..][..self.width]
    }

    /// The states, unless they are too many to look through.
    pub fn sample(&self) -> (usize, Vec<u64>) {
        (self.len(), if self.words.len() <= 1 << 19 { self.words.clone() } else { Vec::new() })
    }

    /// The state's number, or else the slot where it belongs.
    #[inline]
    fn probe(&self, state: &[u64], hash: u64) -> Result<u32, usize> {
        let mask = self.slots.len() - 1;
        let mut at = (hash >> 32) as usize & mask;
        loop {
            match self.slots[at] {
                0 => return Err(at),
                slot if slot >> 32 == hash >> 32 && same(self.state(slot as u32 - 1), state) => {
                    return Ok(slot as u32 - 1);
                }
                _ => at = (at + 1) & mask,
            }
        }
    }

    /// Touches the slots of several states, so that the waits for their memory overlap.
    #[inline]
    pub fn prefetch(&self, states: &[u64]) {
        if self.slots.len() >= UNCACHED_SLOTS {
            let home = |state: &[u64]| self.slots[(hash(state) >> 32) as usize & (self.slots.len() - 1)];
            std::hint::black_box(states.chunks_exact(self.width).map(home).fold(0, |all, slot| all ^ slot));
        }
    }

    #[inline]
    pub fn find(&self, state: &[u64]) -> Option<u32> {
        if self.slots.is_empty() {
            self.direct[state[0] as usize].checked_sub(1)
        } else {
            self.probe(state, hash(state)).ok()
        }
    }

    /// The state's number, and whether it is new.
    #[inline]
    pub fn insert(&mut self, state: &[u64], budget: &Budget) -> Result<(u32, bool), Abort> {
        check_test_limit(|| self.len())?;
        if self.slots.is_empty() {
            let entry = &mut self.direct[state[0] as usize];
            let is_new = *entry == 0;
            if is_new {
                self.words.push(state[0]);
                *entry = self.words.len() as u32;
            }
            return Ok((*entry - 1, is_new));
        }
        if 8 * self.words.len() >= 5 * self.slots.len() * self.width {
            self.grow(budget)?;
        }
        let hash = hash(state);
        Ok(match self.probe(state, hash) {
            Ok(id) => (id, false),
            Err(at) => {
                self.words.extend_from_slice(state);
                self.slots[at] = hash >> 32 << 32 | self.len() as u64;
                (self.len() as u32 - 1, true)
            }
        })
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<(), Abort> {
        let size = 2 * self.slots.len();
        if size as u64 > 1 << 32
            || !budget.has_room(
                8 * size + self.len() * (8 * self.width + self.bytes_per_state) + budget.memory() / 16,
            )
        {
            return Err(Abort::Full);
        }
        let old = std::mem::replace(&mut self.slots, vec![0; size]);
        for chunk in old.chunks(1 << 18) {
            budget.poll()?;
            for &slot in chunk.iter().filter(|&&slot| slot != 0) {
                let mut at = (slot >> 32) as usize & (size - 1);
                while self.slots[at] != 0 {
                    at = (at + 1) & (size - 1);
                }
                self.slots[at] = slot;
            }
        }
        Ok(())
    }
}

/// A state of up to this many bits has a bit of its own in `Visited`.
const MOST_DIRECT_BITS: u32 = 26;

/// Numbers the states in the order first seen, for a search that never asks for the number of a known one.
/// Small states then need only a bit each to be recognised, which stays in the processor's cache.
pub struct Visited {
    /// With `bits`, it is only a list.
    table: StateTable,
    bits: Vec<u64>,
}

impl Visited {
    pub fn new(packing: &Packing, bytes_per_state: usize) -> Self {
        if packing.width > 1 || packing.last_bits > MOST_DIRECT_BITS {
            return Visited { table: StateTable::new(packing, 0, bytes_per_state), bits: Vec::new() };
        }
        let table = StateTable {
            width: 1,
            words: Vec::new(),
            slots: Vec::new(),
            direct: Vec::new(),
            bytes_per_state,
        };
        Visited { table, bits: vec![0; (1usize << packing.last_bits).div_ceil(64)] }
    }

    #[inline]
    pub fn state(&self, id: u32) -> &[u64] {
        self.table.state(id)
    }

    pub fn sample(&self) -> (usize, Vec<u64>) {
        self.table.sample()
    }

    #[inline]
    pub fn prefetch(&self, states: &[u64]) {
        self.table.prefetch(states);
    }

    #[inline(always)]
    pub fn contains(&self, state: &[u64]) -> bool {
        match self.bits.is_empty() {
            true => self.table.find(state).is_some(),
            false => self.bits[state[0] as usize / 64] >> (state[0] % 64) & 1 == 1,
        }
    }

    /// The state's number, if it is new.
    #[inline(always)]
    pub fn add(&mut self, state: &[u64], budget: &Budget) -> Result<Option<u32>, Abort> {
        if self.bits.is_empty() {
            return self.table.insert(state, budget).map(|(id, is_new)| is_new.then_some(id));
        }
        if self.contains(state) {
            return Ok(None);
        }
        let words = &mut self.table.words;
        check_test_limit(|| words.len())?;
        let more = words.len() * (size_of::<u64>() + self.table.bytes_per_state);
        if words.len() == words.capacity() && more > 1 << 20 && !budget.has_room(more + budget.memory() / 16)
        {
            return Err(Abort::Full);
        }
        self.bits[state[0] as usize / 64] |= 1 << (state[0] % 64);
        words.push(state[0]);
        Ok(Some(words.len() as u32 - 1))
    }
}
