//! Derives an estimate from the moves themselves: pattern databases (Culberson and Schaeffer).
//!
//! A *token* is something that moves carry from slot to slot. A pattern database is a table with the least cost
//! of bringing a few tokens home while all else is ignored, the rules included, which is a lower bound on the
//! true cost. The places of the tokens are added to the state, so that finding an entry takes no search.

mod sliding;
mod turning;

use super::Abort;
use crate::limits::Budget;
use crate::model::state::{Entries, GroundPuzzle};
use sliding::Sliding;
use std::collections::BTreeMap;
use std::sync::Arc;
use turning::Turning;

/// Each table costs a look into memory at every node.
const MOST_TABLES: usize = 12;

pub enum Tokens {
    /// Each move carries at most one token, so the entries of several tables add up.
    Sliding(Sliding),
    /// A move carries many tokens and may turn them, so only the greatest entry counts.
    Turning(Turning),
}

impl Tokens {
    /// `goals` gives the goal states, if they are few.
    pub fn find<'a>(
        puzzle: &GroundPuzzle,
        start: &[u64],
        goals: impl FnOnce() -> Option<&'a [Vec<u64>]>,
    ) -> Option<Self> {
        const MOST_SLOTS: usize = 200;
        const MOST_COST: u64 = 1 << 10;
        if puzzle.packing.fields.len() > MOST_SLOTS
            || puzzle.moves.iter().any(|each| each.cost_factor.is_some() || each.cost >= MOST_COST)
        {
            return None;
        }
        let sliding = Sliding::find(puzzle, start).map(Tokens::Sliding);
        sliding.or_else(|| Turning::find(puzzle, start, goals).map(Tokens::Turning))
    }

    /// The entries of all tables together, if each has an index of `index_bits`.
    pub fn entries(&self, index_bits: u32) -> u64 {
        match self {
            Tokens::Sliding(tokens) => tokens.entries(index_bits),
            Tokens::Turning(tokens) => tokens.entries(index_bits),
        }
    }

    /// The work of building those tables, roughly.
    pub fn work(&self, index_bits: u32, puzzle: &GroundPuzzle) -> u64 {
        let work_per_entry = match self {
            Tokens::Sliding(_) => 48,
            Tokens::Turning(_) => 2 * puzzle.moves.len() as u64,
        };
        self.entries(index_bits) * work_per_entry
    }

    /// The same puzzle from `start`, with the places of the tokens in its state and the tables as its estimate.
    pub fn estimated(
        &self,
        puzzle: &GroundPuzzle,
        start: &[u64],
        index_bits: u32,
        budget: &Budget,
    ) -> Result<GroundPuzzle, Abort> {
        // While a table is built, an entry takes two bytes, some bits for the blank, and room in the queue.
        if !budget.has_room((self.entries(index_bits) as usize + (12 << index_bits)) + budget.memory() / 16) {
            return Err(Abort::Full);
        }
        let mut longer = puzzle.clone();
        longer.packing.start = start.to_vec();
        longer.estimate = Some(match self {
            Tokens::Sliding(tokens) => tokens.add_to(&mut longer, index_bits, budget)?,
            Tokens::Turning(tokens) => tokens.add_to(&mut longer, index_bits, budget)?,
        });
        Ok(longer)
    }
}

/// The entry of what the search backward has not reached.
const UNREACHED: u16 = u16::MAX;

/// The queue of the cheapest-first search that fills a table, backward from the goals.
#[derive(Default)]
struct Queue {
    by_cost: BTreeMap<u16, Vec<u32>>,
    /// What has come at the cost of the latest item, which is nearly always that of the next one too.
    latest: Vec<u32>,
    latest_cost: u16,
}

impl Queue {
    #[inline]
    fn push(&mut self, item: usize, cost: u16) {
        if cost != self.latest_cost {
            self.file_latest();
            self.latest_cost = cost;
        }
        self.latest.push(item as u32);
    }

    fn file_latest(&mut self) {
        if !self.latest.is_empty() {
            self.by_cost.entry(self.latest_cost).or_default().append(&mut self.latest);
        }
    }

    /// Gives `visit` each item with its cost, the cheapest first. It may push more.
    fn drain(mut self, budget: &Budget, mut visit: impl FnMut(&mut Queue, usize, u16)) -> Result<(), Abort> {
        self.file_latest();
        while let Some((cost, items)) = self.by_cost.pop_first() {
            for chunk in items.chunks(4_096) {
                budget.poll()?;
                for &item in chunk {
                    visit(&mut self, item as usize, cost);
                }
            }
            self.file_latest();
        }
        Ok(())
    }
}

fn finished(costs: Vec<u16>) -> Arc<Entries> {
    // A vast estimate for a lost state would let the search wander among such states.
    let most = costs.iter().copied().filter(|&cost| cost != UNREACHED).max().unwrap_or(0);
    let costs = costs.into_iter().map(|cost| cost.min(most));
    Arc::new(match u8::try_from(most) {
        Ok(_) => Entries::Bytes(costs.map(|cost| cost as u8).collect()),
        Err(_) => Entries::Words(costs.map(u32::from).collect()),
    })
}
