//! Counts plans where no state can come again. States are visited in the order of their rank, each
//! with the number of ways to reach it, and forgotten as soon as they are expanded.

use super::packed::{Packed, with_packed};
use super::rank::Rank;
use super::table::{check_test_limit, hash};
use super::task::{Task, allowance};
use super::{Abort, GroundSpace, Successors};
use crate::engine::Method;
use crate::engine::schedule::{Search, Started, Turn};
use crate::limits::Budget;
use std::collections::BTreeMap;

/// Entries wait until there are this many, so that the memory of all can be fetched at once.
const BATCH: usize = 256;

#[derive(Clone)]
struct Entry<P> {
    /// The number of ways to reach the state; 0 in an empty slot.
    ways: u64,
    state: P,
}

/// The states of one rank, by open addressing.
struct Layer<P> {
    slots: Vec<Entry<P>>,
    used: usize,
    waiting: Vec<Entry<P>>,
}

impl<P> Default for Layer<P> {
    fn default() -> Self {
        Layer { slots: Vec::new(), used: 0, waiting: Vec::new() }
    }
}

impl<P: Packed> Layer<P> {
    #[inline]
    fn home(&self, state: &P) -> usize {
        ((u128::from(hash(state.as_ref())) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline]
    fn add(&mut self, Entry { ways, state }: Entry<P>) -> Result<(), Abort> {
        let mut at = self.home(&state);
        while self.slots[at].ways != 0 && self.slots[at].state != state {
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
        self.used += usize::from(self.slots[at].ways == 0);
        self.slots[at] = Entry { ways: self.slots[at].ways.checked_add(ways).ok_or(Abort::Full)?, state };
        Ok(())
    }

    /// Takes in the waiting entries. `expected` is a guess at how many states there will be.
    fn flush(&mut self, expected: usize, budget: &Budget) -> Result<(), Abort> {
        let needed = self.used + self.waiting.len();
        check_test_limit(|| 2 * needed)?;
        let mut waiting = std::mem::take(&mut self.waiting);
        if let Some(any) = waiting.first().filter(|_| 10 * needed > 7 * self.slots.len()) {
            self.grow((2 * needed).max(2 * expected.min(64 * needed)), &any.state, budget)?;
        }
        let touch = |touched, entry: &Entry<P>| touched ^ self.slots[self.home(&entry.state)].ways;
        std::hint::black_box(waiting.iter().fold(0, touch));
        for entry in waiting.drain(..) {
            self.add(entry)?;
        }
        self.waiting = waiting;
        Ok(())
    }

    fn grow(&mut self, size: usize, any: &P, budget: &Budget) -> Result<(), Abort> {
        let on_heap = if size_of_val(any.as_ref()) > size_of::<P>() { size_of_val(any.as_ref()) } else { 0 };
        if !budget.has_room(size * (size_of::<Entry<P>>() + on_heap) + budget.memory() / 16) {
            return Err(Abort::Full);
        }
        self.used = 0;
        let old = std::mem::replace(&mut self.slots, vec![Entry { ways: 0, state: any.clone() }; size]);
        for (at, entry) in old.into_iter().enumerate() {
            if at % 65_536 == 65_535 {
                budget.poll()?;
            }
            if entry.ways != 0 {
                self.add(entry)?;
            }
        }
        Ok(())
    }
}

/// Layers are finished in this order, and every move leads to a later one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    /// States that differ in a field that has settled never meet, so each such class is finished before the next.
    class: u64,
    rank: i64,
}

impl Place {
    #[inline]
    fn of(state: &[u64], start: &[u64], rank: &Rank) -> Place {
        Place { class: (state[0] ^ start[0]) & rank.settling, rank: rank.measure.value(state) }
    }
}

struct Sweep<P> {
    current: Layer<P>,
    /// How many slots of the current layer have been expanded.
    done: usize,
    later: BTreeMap<Place, Layer<P>>,
    total: u128,
}

pub fn applies(task: &Task) -> bool {
    let question = task.question;
    !question.is_plain() && !question.has_limits() && question.shard.is_none() && task.is_acyclic()
}

pub fn is_at_work(task: &Task) -> bool {
    task.notes.is_counting_by_layers
}

pub fn start<'t>(task: &mut Task<'t>) -> Started<Task<'t>> {
    task.notes.is_counting_by_layers = true;
    task.note_start(Method::Layers);
    Ok(Some(with_packed!(task.space, P => Box::new(Sweep::<P>::new(&task.question.start)))))
}

impl<P: Packed> Sweep<P> {
    fn new(start: &[u64]) -> Self {
        let current =
            Layer { slots: vec![Entry { ways: 1, state: P::of(start) }], used: 1, waiting: Vec::new() };
        Sweep { current, done: 0, later: BTreeMap::new(), total: 0 }
    }

    fn sweep(&mut self, mut work: i64, task: &mut Task) -> Result<Turn, Abort> {
        let edge_work = task.edge_work();
        let mut space: &GroundSpace = task.space.ground().ok_or(Abort::Full)?;
        let rank = space.rank().ok_or(Abort::Full)?;
        let mut scratch = Successors::default();
        let mut reached = Vec::new();
        while work > 0 {
            if self.done == self.current.slots.len() {
                let Some((_, layer)) = self.later.pop_first() else { return Ok(Turn::Settled) };
                self.current = layer;
                self.done = 0;
                self.current.flush(0, task.budget)?;
            }
            let batch = self.done..self.current.slots.len().min(self.done + BATCH);
            self.done = batch.end;
            for Entry { ways, state } in self.current.slots[batch].iter().filter(|slot| slot.ways != 0) {
                super::task::count_node(&mut task.stats.nodes, task.budget)?;
                if space.puzzle().goal.holds(state.as_ref()) {
                    self.total += u128::from(*ways);
                    continue;
                }
                state.each_successor(&mut space, 0, &mut scratch, |state, _| {
                    let place = Place::of(state.as_ref(), &task.question.start, rank);
                    reached.push((place, Entry { ways: *ways, state }));
                })?;
            }
            work -= edge_work * (1 + reached.len() as i64);
            for alike in reached.chunk_by(|(a, _), (b, _)| a == b) {
                let (place, _) = alike[0];
                let later = self.later.entry(place).or_default();
                later.waiting.extend(alike.iter().map(|(_, entry)| entry.clone()));
                if later.waiting.len() >= BATCH {
                    later.flush(self.current.used, task.budget)?;
                }
            }
            reached.clear();
        }
        Ok(Turn::Paused)
    }
}

impl<P: Packed> Search<Task<'_>> for Sweep<P> {
    fn work_for(&mut self, work: u64, task: &mut Task) -> Result<Turn, Abort> {
        let turn = self.sweep(allowance(work), task);
        task.prove_count(self.total.into());
        if turn == Err(Abort::Full) {
            task.notes.is_counting_by_layers = false;
            return Ok(Turn::Retired);
        }
        if turn != Ok(Turn::Paused) {
            task.stats.used(Method::Layers);
        }
        turn
    }
}
