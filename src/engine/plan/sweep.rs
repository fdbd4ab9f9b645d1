//! Counts plans where no state can come again. States are visited in the order of their rank, each
//! with the number of ways to reach it, and forgotten as soon as they are expanded.

use super::packed::{Packed, for_width};
use super::table::hash;
use super::{Abort, Planner, Space, Successors, tick};
use crate::engine::Method;
use crate::limits::Budget;
use std::collections::BTreeMap;

/// A state, after the number of ways to reach it.
type Entry<P> = (u64, P);

/// Entries wait until there are this many, so that the memory of all can be fetched at once.
const BATCH: usize = 256;

/// The states of one rank, by open addressing. An empty slot has no way to reach it.
struct Layer<P> {
    slots: Vec<Entry<P>>,
    used: usize,
    waiting: Vec<Entry<P>>,
}

impl<P: Packed> Layer<P> {
    fn new(waiting: Vec<Entry<P>>) -> Self {
        Layer { slots: Vec::new(), used: 0, waiting }
    }

    #[inline]
    fn home(&self, state: &P) -> usize {
        ((u128::from(hash(state.as_ref())) * self.slots.len() as u128) >> 64) as usize
    }

    /// Gives `None` if a count overflows.
    #[inline]
    fn add(&mut self, (ways, state): Entry<P>) -> Option<()> {
        let mut at = self.home(&state);
        while self.slots[at].0 != 0 && self.slots[at].1 != state {
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
        self.used += usize::from(self.slots[at].0 == 0);
        self.slots[at] = (self.slots[at].0.checked_add(ways)?, state);
        Some(())
    }

    /// Takes in the waiting entries. `expected` is a guess at how many states there will be.
    fn flush(&mut self, expected: usize, budget: &Budget) -> Result<(), Abort> {
        let (needed, mut waiting) = (self.used + self.waiting.len(), std::mem::take(&mut self.waiting));
        if let Some((_, any)) = waiting.first().filter(|_| 10 * needed > 7 * self.slots.len()) {
            let size = (2 * needed).max(2 * expected.min(64 * needed));
            let spilled = if any.as_ref().len() > 8 { 8 * any.as_ref().len() } else { 0 };
            if !budget.has_room(size * (size_of::<Entry<P>>() + spilled) + budget.memory() / 16) {
                return Err(Abort::Full);
            }
            self.used = 0;
            for (entry, at) in
                std::mem::replace(&mut self.slots, vec![(0, any.clone()); size]).into_iter().zip(1..)
            {
                if at % 65_536 == 0 {
                    budget.poll()?;
                }
                if entry.0 != 0 {
                    self.add(entry).ok_or(Abort::Full)?;
                }
            }
        }
        std::hint::black_box(
            waiting.iter().fold(0, |touched, entry| touched ^ self.slots[self.home(&entry.1)].0),
        );
        waiting.drain(..).try_for_each(|entry| self.add(entry)).ok_or(Abort::Full)?;
        self.waiting = waiting;
        Ok(())
    }
}

impl<S: Space> Planner<'_, S> {
    /// Gives false if the counts or the layers grow too large for this method.
    pub(super) fn sweep(&mut self) -> Result<bool, Abort> {
        let mut total = 0u128;
        let result = for_width!(self.question.start.len(), self.sweep_into(&mut total));
        self.count = total.into();
        if result == Err(Abort::Full) {
            return Ok(false);
        }
        self.stats.used(Method::Layers);
        result.map(|()| true)
    }

    fn sweep_into<P: Packed>(&mut self, total: &mut u128) -> Result<(), Abort> {
        let (mut space, rank) =
            self.space.ground().and_then(|ground| Some((ground, ground.rank()?))).ok_or(Abort::Full)?;
        let start = &self.question.start;
        // States that differ in a field that has settled never meet, so each such class is finished before the next.
        let key = |state: &[u64]| ((state[0] ^ start[0]) & rank.settling, rank.measure.value(state));
        let mut layers = BTreeMap::from([(key(start), Layer::new(vec![(1, P::of(start))]))]);
        let (mut scratch, mut reached) = (Successors::default(), Vec::new());
        while let Some((_, mut layer)) = layers.pop_first() {
            layer.flush(0, self.budget)?;
            for slots in layer.slots.chunks(BATCH) {
                for (ways, state) in slots.iter().filter(|slot| slot.0 != 0) {
                    tick(&mut self.stats, self.budget)?;
                    if space.is_goal(state.as_ref())? {
                        *total += u128::from(*ways);
                    } else {
                        state.each_successor(&mut space, 0, &mut scratch, |next, _| {
                            reached.push((key(next.as_ref()), (*ways, next)));
                        })?;
                    }
                }
                for alike in reached.chunk_by(|a, b| a.0 == b.0) {
                    let later = layers.entry(alike[0].0).or_insert_with(|| Layer::new(Vec::new()));
                    later.waiting.extend(alike.iter().map(|reached| reached.1.clone()));
                    if later.waiting.len() >= BATCH {
                        later.flush(layer.used, self.budget)?;
                    }
                }
                reached.clear();
            }
        }
        Ok(())
    }
}
