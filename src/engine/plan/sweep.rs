//! Counts plans where no state can come again. States are visited in the order of their rank, each
//! with the number of ways to reach it, and forgotten as soon as they are expanded.

use super::table::{hash, same};
use super::{Abort, Planner, Space, Successors, tick};
use crate::limits::Budget;
use std::collections::BTreeMap;

/// The states of one rank, by open addressing. Each slot is a count, 0 if empty, and then a state.
struct Layer {
    slots: Vec<u64>,
    stride: usize,
    used: usize,
    /// Entries wait here, so that the memory of many can be fetched at once.
    waiting: Vec<u64>,
}

impl Layer {
    fn new(stride: usize) -> Self {
        Layer { slots: vec![0; 16 * stride], stride, used: 0, waiting: Vec::new() }
    }

    #[inline]
    fn home(&self, state: &[u64], capacity: usize) -> usize {
        ((u128::from(hash(state)) * capacity as u128) >> 64) as usize * self.stride
    }

    /// Gives `None` if a count overflows.
    fn add_all(&mut self, entries: &[u64]) -> Option<()> {
        let (stride, capacity) = (self.stride, self.slots.len() / self.stride);
        std::hint::black_box(
            entries
                .chunks_exact(stride)
                .fold(0, |touched, entry| touched ^ self.slots[self.home(&entry[1..], capacity)]),
        );
        for entry in entries.chunks_exact(stride).filter(|entry| entry[0] != 0) {
            let mut at = self.home(&entry[1..], capacity);
            while self.slots[at] != 0 && !same(&self.slots[at + 1..at + stride], &entry[1..]) {
                at = if at + stride == self.slots.len() { 0 } else { at + stride };
            }
            let slot = &mut self.slots[at..at + stride];
            self.used += usize::from(slot[0] == 0);
            slot[0] = slot[0].checked_add(entry[0])?;
            slot[1..].iter_mut().zip(&entry[1..]).for_each(|(word, new)| *word = *new);
        }
        Some(())
    }

    /// Takes in the waiting entries. `expected` is a guess at how many states there will be.
    fn flush(&mut self, expected: usize, budget: &Budget) -> Result<(), Abort> {
        let needed = self.used + self.waiting.len() / self.stride;
        if 10 * needed * self.stride > 7 * self.slots.len() {
            let size = (3 * needed).max(2 * expected.min(64 * needed)) * self.stride;
            if !budget.has_room(8 * size + budget.memory() / 16) {
                return Err(Abort::Full);
            }
            let old = std::mem::replace(&mut self.slots, vec![0; size]);
            self.used = 0;
            for chunk in old.chunks(4_096 * self.stride) {
                budget.poll()?;
                self.add_all(chunk).ok_or(Abort::Full)?;
            }
        }
        let mut waiting = std::mem::take(&mut self.waiting);
        self.add_all(&waiting).ok_or(Abort::Full)?;
        waiting.clear();
        self.waiting = waiting;
        Ok(())
    }
}

impl<S: Space> Planner<'_, S> {
    /// Gives false if the counts or the layers grow too large for this method.
    pub(super) fn sweep(&mut self) -> Result<bool, Abort> {
        let mut total = 0u128;
        let result = self.sweep_into(&mut total);
        self.count = total.into();
        if result == Err(Abort::Full) {
            return Ok(false);
        }
        self.stats.used("counting by layers");
        result.map(|()| true)
    }

    fn sweep_into(&mut self, total: &mut u128) -> Result<(), Abort> {
        let (mut space, rank) =
            self.space.ground().and_then(|ground| Some((ground, ground.rank()?))).ok_or(Abort::Full)?;
        let (start, width) = (&self.question.start, self.question.start.len());
        // States that differ in a field that has settled never meet, so each such class is finished before the next.
        let key = |state: &[u64]| ((state[0] ^ start[0]) & rank.settling, rank.measure.value(state));
        let mut layers = BTreeMap::from([(
            key(start),
            Layer { waiting: [&[1], &start[..]].concat(), ..Layer::new(width + 1) },
        )]);
        let mut successors = Successors::default();
        while let Some((_, mut layer)) = layers.pop_first() {
            layer.flush(0, self.budget)?;
            for slot in layer.slots.chunks_exact(width + 1).filter(|slot| slot[0] != 0) {
                tick(&mut self.stats, self.budget)?;
                if space.is_goal(&slot[1..])? {
                    *total += u128::from(slot[0]);
                    continue;
                }
                successors.truncate(0, width);
                space.expand(&slot[1..], 0, &mut successors)?;
                for next in successors.words.chunks_exact(width) {
                    let later = layers.entry(key(next)).or_insert_with(|| Layer::new(width + 1));
                    later.waiting.push(slot[0]);
                    next.iter().for_each(|&word| later.waiting.push(word));
                    if later.waiting.len() >= 1_024 {
                        later.flush(layer.used, self.budget)?;
                    }
                }
            }
        }
        Ok(())
    }
}
