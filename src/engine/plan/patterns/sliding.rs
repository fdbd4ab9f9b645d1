//! Tokens that move one at a time, as sliding tiles do: disjoint pattern databases, after Korf and Felner.
//!
//! Here a token is a value that stands in just one slot, that the goal wants in a slot, and that moves only
//! carry from slot to slot. No move carries two tokens, so the entries of several tables add up.
//!
//! If every token moves by trading places with one blank, a table also follows the blank, which moves for free
//! but cannot pass the table's own tokens. Each entry is the least over the blank's places.

use super::{MOST_TABLES, Queue, UNREACHED, finished};
use crate::engine::plan::Abort;
use crate::engine::plan::mutex::Mutexes;
use crate::limits::Budget;
use crate::model::bits_of;
use crate::model::state::{Entries, Field, GroundMove, GroundPuzzle, Number, StateAddend, Total, Write};
use std::sync::Arc;

/// With fewer, the puzzle is small or is not about them.
const FEWEST_TOKENS: usize = 4;

/// One move's carrying of a token. A *place* is a position in the list of the slots that hold tokens.
#[derive(Clone, Copy)]
struct Carry {
    /// The position of the move.
    by: usize,
    from: usize,
    to: usize,
}

struct SlidingToken {
    start: usize,
    home: usize,
    carries: Vec<Carry>,
}

pub struct Sliding {
    places: usize,
    tokens: Vec<SlidingToken>,
    blank: Option<Blank>,
}

struct Blank {
    home: usize,
    /// For each place, the set of places from which the blank can step there.
    sources: Vec<u64>,
}

impl Blank {
    /// `None` unless every move of each of `tokens` takes `blank` the other way.
    fn new(blank: &SlidingToken, tokens: &[SlidingToken], places: usize) -> Option<Blank> {
        let is_traded = |carry: &Carry| {
            let at = blank.carries.binary_search_by_key(&carry.by, |own| own.by);
            at.is_ok_and(|at| blank.carries[at].from == carry.to && blank.carries[at].to == carry.from)
        };
        let mut sources = vec![0; places];
        for carry in &blank.carries {
            sources[carry.to] |= 1 << carry.from;
        }
        let is_blank = tokens.iter().flat_map(|token| &token.carries).all(is_traded);
        is_blank.then_some(Blank { home: blank.home, sources })
    }

    /// The places from which it can get to `place` without passing any that is `taken`.
    #[inline]
    fn region(&self, place: usize, taken: u64) -> u64 {
        let (mut region, mut edge) = (0, 1 << place);
        while edge != 0 {
            region |= edge;
            edge =
                bits_of(edge).fold(0, |more, place| more | self.sources[place as usize]) & !taken & !region;
        }
        region
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// The slots of one size that get at most one value, such as a blank, which no other had. The others point at places.
fn holders(puzzle: &GroundPuzzle, size: u64) -> Vec<usize> {
    let fields = &puzzle.packing.fields;
    let alike: Vec<usize> = (0..fields.len()).filter(|&slot| fields[slot].size == size).collect();
    let mut invented = vec![0u64; fields.len()];
    for each in &puzzle.moves {
        let seen =
            alike.iter().filter_map(|&slot| each.test.demands(fields[slot])).fold(0, |all, it| all | 1 << it);
        for &Write { slot, value } in each.writes.iter().filter(|write| fields[write.slot].size == size) {
            invented[slot] |= 1 << value & !seen;
        }
        for computed in &each.computed {
            invented[computed.slot] = u64::MAX;
        }
    }
    alike.into_iter().filter(|&slot| invented[slot].count_ones() <= 1).collect()
}

fn token(puzzle: &GroundPuzzle, start: &[u64], slots: &[usize], value: u64) -> Option<SlidingToken> {
    let field = |place: usize| puzzle.packing.fields[slots[place]];
    let places = || 0..slots.len();
    let start = only(places().filter(|&place| field(place).get(start) == value))?;
    let home = only(places().filter(|&place| puzzle.goal.demands(field(place)) == Some(value)))?;
    let mut carries = Vec::new();
    for (by, each) in puzzle.moves.iter().enumerate() {
        let writes = each.writes.iter().filter(|write| write.value == value);
        let targets: Vec<usize> = writes.filter_map(|write| slots.binary_search(&write.slot).ok()).collect();
        if !targets.is_empty() {
            let from = only(places().filter(|&place| each.test.demands(field(place)) == Some(value)))?;
            each.writes.iter().find(|write| write.slot == slots[from])?;
            carries.push(Carry { by, from, to: only(targets.into_iter())? });
        }
    }
    Some(SlidingToken { start, home, carries })
}

/// The puzzle with each move demanding the old values that it is sure to overwrite. A move that is never
/// possible keeps its position, and does nothing.
fn spelled_out(puzzle: &GroundPuzzle, start: &[u64]) -> Option<GroundPuzzle> {
    let mutexes = Mutexes::find(puzzle, start)?;
    let mut spelled = puzzle.clone();
    for each in &mut spelled.moves {
        let Some(before) = mutexes.within(&each.test) else {
            *each = GroundMove::default();
            continue;
        };
        for write in each.writes.iter().filter(|write| before[write.slot].count_ones() == 1) {
            let old = before[write.slot].trailing_zeros().into();
            puzzle.packing.fields[write.slot].is(old).join(&mut each.test.bits);
        }
    }
    Some(spelled)
}

/// A way into a place, for one token.
#[derive(Clone, Copy, PartialEq)]
struct Arrival {
    from: usize,
    cost: u16,
}

impl Sliding {
    pub fn find(puzzle: &GroundPuzzle, start: &[u64]) -> Option<Self> {
        let plain = Self::as_written(puzzle, start)?;
        if plain.blank.is_some() {
            return Some(plain);
        }
        // A move may know where the blank is from another slot, which points at it.
        let with_blank = spelled_out(puzzle, start).and_then(|puzzle| Self::as_written(&puzzle, start));
        with_blank
            .filter(|other| other.blank.is_some() && other.tokens.len() >= plain.tokens.len())
            .or(Some(plain))
    }

    fn as_written(puzzle: &GroundPuzzle, start: &[u64]) -> Option<Self> {
        let fields = &puzzle.packing.fields;
        let sizes = fields.iter().map(|field| field.size).filter(|size| (4..=64).contains(size));
        let size = sizes.max_by_key(|&size| fields.iter().filter(|field| field.size == size).count())?;
        let slots = holders(puzzle, size);
        let mut all: Vec<SlidingToken> =
            (0..size).filter_map(|value| token(puzzle, start, &slots, value)).collect();
        // The blank is carried by every move, so it comes last and is set aside.
        all.sort_by_key(|token| token.carries.len());
        let mut is_taken = vec![false; puzzle.moves.len()];
        let (tokens, others): (Vec<SlidingToken>, Vec<SlidingToken>) = all.into_iter().partition(|token| {
            let is_alone = token.carries.iter().all(|carry| !is_taken[carry.by]);
            for carry in &token.carries {
                is_taken[carry.by] |= is_alone;
            }
            is_alone
        });
        if tokens.len() < FEWEST_TOKENS || slots.len() > 64 {
            return None;
        }
        let blank = others.last().and_then(|blank| Blank::new(blank, &tokens, slots.len()));
        Some(Sliding { places: slots.len(), tokens, blank })
    }

    /// The bits of one place.
    fn bits(&self) -> u32 {
        (self.places - 1).ilog2() + 1
    }

    pub fn entries(&self, index_bits: u32) -> u64 {
        self.groups(index_bits).iter().map(|group| 1 << (self.bits() as usize * group.len())).sum()
    }

    /// Tokens whose homes lie close together get in each other's way, so they share a table.
    fn groups(&self, index_bits: u32) -> Vec<Vec<&SlidingToken>> {
        let touches = |token: &SlidingToken, other: &SlidingToken| {
            token.carries.iter().any(|carry| carry.from == other.home && carry.to == token.home)
        };
        let mut left: Vec<&SlidingToken> = self.tokens.iter().collect();
        left.sort_by_key(|token| token.home);
        let mut groups = Vec::new();
        while !left.is_empty() && groups.len() < MOST_TABLES {
            let mut group: Vec<&SlidingToken> = Vec::new();
            while !left.is_empty() && (group.len() as u32) < (index_bits / self.bits()).max(1) {
                let ties = |&at: &usize| {
                    let among = |others: &[&SlidingToken]| {
                        others.iter().filter(|other| touches(left[at], other)).count()
                    };
                    // Staying beside the first keeps the group round, and corners are taken before they are cut off.
                    (among(&group), among(&group[..group.len().min(1)]), std::cmp::Reverse(among(&left)))
                };
                let best = (0..left.len()).rev().max_by_key(ties).unwrap_or(0);
                group.push(left.remove(best));
            }
            groups.push(group);
        }
        groups
    }

    /// An index has the place of each token of the group, the first in its lowest bits.
    fn index(&self, group: &[&SlidingToken], place: impl Fn(&SlidingToken) -> usize) -> usize {
        group.iter().rev().fold(0, |index, token| index << self.bits() | place(token))
    }

    fn table(
        &self,
        group: &[&SlidingToken],
        puzzle: &GroundPuzzle,
        budget: &Budget,
    ) -> Result<Arc<Entries>, Abort> {
        let bits = self.bits() as usize;
        let mut arrivals = vec![vec![Vec::new(); self.places]; group.len()];
        for (token, arrivals) in group.iter().zip(&mut arrivals) {
            for carry in &token.carries {
                let arrival = Arrival { from: carry.from, cost: puzzle.moves[carry.by].cost as u16 };
                if !arrivals[carry.to].contains(&arrival) {
                    arrivals[carry.to].push(arrival);
                }
            }
        }
        let mut costs = vec![UNREACHED; 1 << (bits * group.len())];
        // An item of the search is an index with the place of the blank below it. It has one bit here.
        let mut is_done = vec![0u64; (costs.len() << bits).div_ceil(64)];
        let mut queue = Queue::default();
        let blank_home = self.blank.as_ref().map_or(0, |blank| blank.home);
        queue.push(self.index(group, |token| token.home) << bits | blank_home, 0);
        let place_mask = (1 << bits) - 1;
        queue.drain(budget, |queue, item, cost| {
            if is_done[item / 64] >> (item % 64) & 1 == 1 {
                return;
            }
            let index = item >> bits;
            let place = |member: usize| index >> (bits * member) & place_mask;
            let taken = (0..group.len()).fold(0u64, |taken, member| taken | 1 << place(member));
            let open = self.blank.as_ref().map_or(!taken, |blank| blank.region(item & place_mask, taken));
            let done = if self.blank.is_some() { open } else { u64::MAX >> (63 - place_mask) };
            is_done[item / 64] |= done << ((index << bits) % 64);
            costs[index] = cost.min(costs[index]);
            for (member, arrivals) in arrivals.iter().enumerate() {
                for arrival in arrivals[place(member)].iter().filter(|arrival| open >> arrival.from & 1 == 1)
                {
                    let before =
                        (index ^ (arrival.from ^ place(member)) << (bits * member)) << bits | place(member);
                    if is_done[before / 64] >> (before % 64) & 1 == 0 {
                        queue.push(before, cost.saturating_add(arrival.cost));
                    }
                }
            }
        })?;
        Ok(finished(costs))
    }

    /// Adds the index of each table to the state, and gives the estimate.
    pub fn add_to(
        &self,
        puzzle: &mut GroundPuzzle,
        index_bits: u32,
        budget: &Budget,
    ) -> Result<Number, Abort> {
        let bits = self.bits();
        let mut total = Total::default();
        for group in self.groups(index_bits) {
            let start = self.index(&group, |token| token.start);
            let index = puzzle.packing.add(1 << (bits * group.len() as u32), start as u64);
            for (token, member) in group.iter().zip(0..) {
                // A move sets only this part of the index, so it is in its masks but not among its writes.
                let place = Field { shift: index.shift + bits * member, mask: (1 << bits) - 1, ..index };
                for carry in &token.carries {
                    place.is(carry.to as u64).join(&mut puzzle.moves[carry.by].effects);
                }
            }
            let table = self.table(&group, puzzle, budget)?;
            total.addends.push(StateAddend::scaled(Number::Lookup(Box::new(Number::Field(index)), table), 1));
        }
        Ok(total.into())
    }
}
