//! Derives an estimate from the moves themselves: disjoint pattern databases, after Korf and Felner.
//!
//! A token is a value that stands in just one field, that the goal wants in a field, and that moves only
//! carry from field to field. A table has the least cost of bringing a few tokens home while all else is
//! ignored. No move carries two tokens, so the entries of several tables add up to a lower bound.

use super::Abort;
use crate::limits::{Budget, Halt};
use crate::model::state::{Addend, Entries, Field, GroundPuzzle, Number, Total, Write};
use std::collections::VecDeque;

const MOST_TABLES: usize = 12;

/// One move's carrying of a token, between places among the fields of its size.
#[derive(Clone, Copy)]
struct Carry {
    by: usize,
    from: usize,
    to: usize,
}

struct Token {
    start: usize,
    home: usize,
    carries: Vec<Carry>,
}

pub struct Tokens {
    places: usize,
    tokens: Vec<Token>,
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
    }
    alike.into_iter().filter(|&slot| invented[slot].count_ones() <= 1).collect()
}

fn token(puzzle: &GroundPuzzle, slots: &[usize], value: u64) -> Option<Token> {
    let field = |place: usize| puzzle.packing.fields[slots[place]];
    let places = || 0..slots.len();
    let start = only(places().filter(|&place| field(place).get(&puzzle.packing.start) == value))?;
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
    Some(Token { start, home, carries })
}

impl Tokens {
    pub fn find(puzzle: &GroundPuzzle, start: &[u64]) -> Option<Self> {
        if start != puzzle.packing.start {
            return None;
        }
        let fields = &puzzle.packing.fields;
        if fields.len() > 200 || puzzle.moves.iter().any(|each| !each.is_constant() || each.cost >= 1 << 10) {
            return None;
        }
        let size = fields.iter().map(|field| field.size).filter(|size| (4..=64).contains(size));
        let size = size.max_by_key(|&size| fields.iter().filter(|field| field.size == size).count())?;
        let slots = holders(puzzle, size);
        let mut all: Vec<Token> = (0..size).filter_map(|value| token(puzzle, &slots, value)).collect();
        all.sort_by_key(|token| token.carries.len());
        let mut is_taken = vec![false; puzzle.moves.len()];
        all.retain(|token| {
            let is_alone = token.carries.iter().all(|carry| !is_taken[carry.by]);
            token.carries.iter().for_each(|carry| is_taken[carry.by] |= is_alone);
            is_alone
        });
        (all.len() >= 4 && slots.len() <= 64).then_some(Tokens { places: slots.len(), tokens: all })
    }

    fn bits(&self) -> u32 {
        (self.places - 1).ilog2() + 1
    }

    /// Tokens whose homes lie close together get in each other's way, so they share a table.
    fn groups(&self, index_bits: u32) -> Vec<Vec<&Token>> {
        let mut left: Vec<&Token> = self.tokens.iter().collect();
        left.sort_by_key(|token| token.home);
        let mut groups = Vec::new();
        while !left.is_empty() && groups.len() < MOST_TABLES {
            let mut group: Vec<&Token> = Vec::new();
            while !left.is_empty() && (group.len() as u32) < index_bits / self.bits() {
                let touches = |token: &Token, other: &Token| {
                    token.carries.iter().any(|carry| (carry.from, carry.to) == (other.home, token.home))
                };
                let ties = |&at: &usize| {
                    let among = |others: &[&Token]| {
                        others.iter().filter(|other| touches(left[at], other)).count() as i64
                    };
                    (among(&group), -among(&left))
                };
                let best = (0..left.len()).rev().max_by_key(ties).unwrap_or(0);
                group.push(left.remove(best));
            }
            groups.push(group);
        }
        groups
    }

    /// Searches backward from the tokens' homes.
    fn table(&self, group: &[&Token], puzzle: &GroundPuzzle, budget: &Budget) -> Result<Vec<u32>, Halt> {
        let bits = self.bits() as usize;
        let mut arrivals = vec![vec![Vec::new(); self.places]; group.len()];
        for (token, arrivals) in group.iter().zip(&mut arrivals) {
            for carry in &token.carries {
                arrivals[carry.to].push((carry.from, puzzle.moves[carry.by].cost as u32));
            }
        }
        let home = group.iter().rev().fold(0, |index, token| index << bits | token.home);
        let (mut costs, mut queue) = (vec![u32::MAX; 1 << (bits * group.len())], VecDeque::from([home]));
        costs[home] = 0;
        for done in 1u64.. {
            let Some(index) = queue.pop_front() else { break };
            if done.is_multiple_of(4_096) {
                budget.poll()?;
            }
            let place = |member: usize| index >> (bits * member) & ((1 << bits) - 1);
            let taken = (0..group.len()).fold(0u64, |taken, member| taken | 1 << place(member));
            for (member, arrivals) in arrivals.iter().enumerate() {
                for &(from, cost) in arrivals[place(member)].iter().filter(|way| taken >> way.0 & 1 == 0) {
                    let before = index ^ (from ^ place(member)) << (bits * member);
                    if costs[index] + cost < costs[before] {
                        costs[before] = costs[index] + cost;
                        queue.push_back(before);
                    }
                }
            }
        }
        // A vast estimate for a lost state would let the search wander among such states.
        let most = costs.iter().copied().filter(|&cost| cost != u32::MAX).max().unwrap_or(0);
        costs.iter_mut().for_each(|cost| *cost = most.min(*cost));
        Ok(costs)
    }

    /// The same puzzle with the place of each token added to its state, and the tables as its estimate.
    pub fn estimated(
        &self,
        puzzle: &GroundPuzzle,
        index_bits: u32,
        budget: &Budget,
    ) -> Result<GroundPuzzle, Abort> {
        if !budget.has_room((MOST_TABLES * size_of::<u32>()) << index_bits) {
            return Err(Abort::Full);
        }
        let (mut longer, mut total, bits) = (puzzle.clone(), Total::default(), self.bits());
        for group in self.groups(index_bits) {
            let start = group.iter().rev().fold(0, |index, token| index << bits | token.start as u64);
            let index = longer.packing.add(1 << (bits * group.len() as u32), start);
            for (token, member) in group.iter().zip(0..) {
                let place = Field { shift: index.shift + bits * member, mask: (1 << bits) - 1, ..index };
                token
                    .carries
                    .iter()
                    .for_each(|carry| place.is(carry.to as u64).join(&mut longer.moves[carry.by].effects));
            }
            let table = Entries::new(self.table(&group, puzzle, budget)?);
            total.addends.push(Addend::scaled(Number::Lookup(Box::new(Number::Field(index)), table), 1));
        }
        Ok(GroundPuzzle { estimate: Some(total.into()), ..longer })
    }
}
