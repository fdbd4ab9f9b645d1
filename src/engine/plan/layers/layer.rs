//! One layer: states, each with the number of ways to reach it.

use crate::engine::plan::Abort;
use crate::engine::plan::packed::Packed;
use crate::engine::plan::table::{check_test_limit, hash};
use crate::engine::plan::tally::Tally;
use crate::limits::Budget;

/// Entries wait until there are this many, so that the memory of all can be fetched at once.
pub const BATCH: usize = 256;

/// A number of ways, which is 0 by default.
pub trait Ways: Clone + Default + 'static {
    const ONE: Self;

    fn is_zero(&self) -> bool;

    /// Gives false if the sum is too large for this type.
    fn try_add(&mut self, other: &Self) -> bool;

    fn add_to(&self, tally: &mut Tally);
}

impl Ways for u64 {
    const ONE: u64 = 1;

    #[inline]
    fn is_zero(&self) -> bool {
        *self == 0
    }

    #[inline]
    fn try_add(&mut self, other: &u64) -> bool {
        self.checked_add(*other).map(|sum| *self = sum).is_some()
    }

    fn add_to(&self, tally: &mut Tally) {
        tally.add(&Tally::from(*self));
    }
}

impl Ways for Tally {
    const ONE: Tally = Tally::ONE;

    fn is_zero(&self) -> bool {
        Tally::is_zero(self)
    }

    fn try_add(&mut self, other: &Tally) -> bool {
        self.add(other);
        true
    }

    fn add_to(&self, tally: &mut Tally) {
        tally.add(self);
    }
}

#[derive(Clone)]
pub struct LayerEntry<P, W> {
    /// 0 in an empty slot.
    pub ways: W,
    pub state: P,
}

/// A hash table with open addressing.
pub struct Layer<P, W> {
    pub slots: Vec<LayerEntry<P, W>>,
    pub used: usize,
    pub waiting: Vec<LayerEntry<P, W>>,
    pub has_overflowed: bool,
}

impl<P, W> Default for Layer<P, W> {
    fn default() -> Self {
        Layer { slots: Vec::new(), used: 0, waiting: Vec::new(), has_overflowed: false }
    }
}

impl<P: Packed, W: Ways> Layer<P, W> {
    #[inline]
    fn home(&self, state: &P) -> usize {
        ((u128::from(hash(state.as_ref())) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline]
    fn add(&mut self, entry: LayerEntry<P, W>) {
        let mut at = self.home(&entry.state);
        while !self.slots[at].ways.is_zero() && self.slots[at].state != entry.state {
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
        let slot = &mut self.slots[at];
        if slot.ways.is_zero() {
            self.used += 1;
            *slot = entry;
        } else if !slot.ways.try_add(&entry.ways) {
            self.has_overflowed = true;
        }
    }

    /// Takes in the waiting entries. `expected` is a guess at how many states there will be.
    pub fn flush(&mut self, expected: usize, budget: &Budget) -> Result<(), Abort> {
        let needed = self.used + self.waiting.len();
        check_test_limit(|| 2 * needed)?;
        let mut waiting = std::mem::take(&mut self.waiting);
        if let Some(any) = waiting.first().filter(|_| 10 * needed > 7 * self.slots.len()) {
            self.grow((2 * needed).max(2 * expected.min(64 * needed)), &any.state, budget)?;
        }
        let empty = waiting.iter().filter(|entry| self.slots[self.home(&entry.state)].ways.is_zero());
        std::hint::black_box(empty.count());
        for entry in waiting.drain(..) {
            self.add(entry);
        }
        self.waiting = waiting;
        Ok(())
    }

    fn grow(&mut self, size: usize, any: &P, budget: &Budget) -> Result<(), Abort> {
        let on_heap = if size_of_val(any.as_ref()) > size_of::<P>() { size_of_val(any.as_ref()) } else { 0 };
        if !budget.has_room(size * (size_of::<LayerEntry<P, W>>() + on_heap) + budget.memory() / 16) {
            return Err(Abort::Full);
        }
        self.used = 0;
        let empty = LayerEntry { ways: W::default(), state: any.clone() };
        for (at, entry) in std::mem::replace(&mut self.slots, vec![empty; size]).into_iter().enumerate() {
            if at % 65_536 == 65_535 {
                budget.poll()?;
            }
            if !entry.ways.is_zero() {
                self.add(entry);
            }
        }
        Ok(())
    }
}
