//! Finds pairs of values that no reachable state has together, such as a tile in the cell where the gap is.
//! Planners call these mutexes, and the method h² (Haslum and Geffner).
//!
//! A search backward from the goal needs them: without them it would fill up with impossible states.

use crate::model::bits_of;
use crate::model::state::{Check, Condition, GroundMove, GroundPuzzle, Number, Packing, Test, Transfer};

/// Only a slot with up to this many values is followed. All bits of a wider one's set stay on.
const SMALL: u64 = 64;
const MOST_PAIR_SETS: usize = 1 << 20;
/// The sets that may be looked at: about a tenth of a second.
const FUEL: i64 = 15_000_000;

/// For each slot, a set of values as bits.
pub type Sets = Vec<u64>;

pub fn all_values(packing: &Packing) -> Sets {
    packing.fields.iter().map(|field| u64::MAX >> (64 - field.size.min(SMALL))).collect()
}

pub struct Mutexes<'a> {
    packing: &'a Packing,
    /// The values that each slot may have.
    reached: Sets,
    /// For each small slot and each of its values, the values that the slots may have beside it.
    beside: Vec<Vec<Sets>>,
    has_grown: bool,
}

impl<'a> Mutexes<'a> {
    /// `None` if it would take too long.
    pub fn find(puzzle: &'a GroundPuzzle, start: &[u64]) -> Option<Self> {
        let fields = &puzzle.packing.fields;
        let followed = |size: u64| if size <= SMALL { size as usize } else { 0 };
        if fields.iter().map(|field| followed(field.size)).sum::<usize>() * fields.len() > MOST_PAIR_SETS {
            return None;
        }
        let nothing: Sets =
            fields.iter().map(|field| if field.size <= SMALL { 0 } else { u64::MAX }).collect();
        let beside = fields.iter().map(|field| vec![nothing.clone(); followed(field.size)]).collect();
        let mut mutexes = Mutexes { packing: &puzzle.packing, reached: nothing, beside, has_grown: false };
        let first: Sets = fields.iter().map(|field| 1 << (field.get(start) % 64)).collect();
        for slot in 0..fields.len() {
            mutexes.add(slot, first[slot], &first);
        }
        let transfers: Vec<_> = puzzle.moves.iter().map(|each| each.transfers(&puzzle.packing)).collect();
        let mut fuel = FUEL;
        while std::mem::take(&mut mutexes.has_grown) {
            for (each, transfers) in puzzle.moves.iter().zip(&transfers) {
                fuel -= mutexes.apply(each, transfers) as i64;
                if fuel < 0 {
                    return None;
                }
            }
        }
        Some(mutexes)
    }

    fn is_small(&self, slot: usize) -> bool {
        !self.beside[slot].is_empty()
    }

    /// The values that the slots may have while `slot` has `value`.
    pub fn beside(&self, slot: usize, value: u64) -> Option<&Sets> {
        self.beside[slot].get(value as usize)
    }

    /// Notes that each of `values` of a slot may occur together with each of `others`.
    fn add(&mut self, slot: usize, values: u64, others: &Sets) {
        if !self.is_small(slot) {
            return;
        }
        for value in bits_of(values).map(|value| value as usize) {
            self.reached[slot] |= 1 << value;
            for (other, &set) in others.iter().enumerate() {
                let set = if other == slot { 1 << value } else { set };
                for new in bits_of(set & !self.beside[slot][value][other]) {
                    self.beside[slot][value][other] |= 1 << new;
                    self.beside[other][new as usize][slot] |= 1 << value;
                    self.has_grown = true;
                }
            }
        }
    }

    /// The values that the slots may have in a reachable state that passes `test`; `None` if there is none.
    pub fn within(&self, test: &Test) -> Option<Sets> {
        let mut sets = self.reached.clone();
        for (set, &field) in
            sets.iter_mut().zip(&self.packing.fields).filter(|(_, field)| field.size <= SMALL)
        {
            *set &= test.allows(field);
        }
        self.narrow(sets, test)
    }

    /// Draws the consequences of each slot that has only one value left.
    fn narrow(&self, mut sets: Sets, test: &Test) -> Option<Sets> {
        let mut is_done = vec![false; sets.len()];
        while let Some(slot) = (0..sets.len()).find(|&slot| !is_done[slot] && sets[slot].count_ones() <= 1) {
            is_done[slot] = true;
            let value = bits_of(sets[slot]).next()? as usize;
            for (set, beside) in sets.iter_mut().zip(&self.beside[slot][value]) {
                *set &= beside;
            }
            for Condition { check, wanted } in &test.conditions {
                let (Check::Relation(x @ Number::Field(_), y @ Number::Field(_), rows), true) =
                    (check, wanted)
                else {
                    continue;
                };
                let own = Number::Field(self.packing.fields[slot]);
                let (other, allowed) = match (*x == own, *y == own) {
                    (true, false) => (y, rows[value]),
                    (false, true) => (x, rows.iter().rev().fold(0, |set, row| set << 1 | row >> value & 1)),
                    _ => continue,
                };
                if let [other] = self.packing.slots_read(other)[..] {
                    sets[other] &= allowed;
                }
            }
        }
        (!sets.contains(&0)).then_some(sets)
    }

    /// The values after a move, given those before it.
    fn image(&self, before: &Sets, each: &GroundMove, transfers: &[Transfer]) -> Sets {
        let mut after = before.clone();
        for computed in each.computed.iter().filter(|computed| self.is_small(computed.slot)) {
            after[computed.slot] = u64::MAX >> (64 - self.packing.fields[computed.slot].size);
        }
        for Transfer { from, to, table } in transfers {
            if self.is_small(*from) && self.is_small(*to) {
                let values = bits_of(before[*from]).filter_map(|old| table[old as usize]);
                after[*to] = values.fold(0, |set, value| set | 1 << value);
            }
        }
        for write in each.writes.iter().filter(|write| self.is_small(write.slot)) {
            after[write.slot] = 1 << write.value;
        }
        after
    }

    /// Adds the pairs that a move may bring about. Gives the work that this took.
    fn apply(&mut self, each: &GroundMove, transfers: &[Transfer]) -> usize {
        let step = self.reached.len() * (4 + each.test.conditions.len());
        let Some(before) = self.within(&each.test) else { return step };
        let after = self.image(&before, each, transfers);
        let mut work = step;
        for slot in each.targets() {
            let transfer =
                transfers.iter().find(|transfer| transfer.to == slot && self.is_small(transfer.from));
            let Some(transfer) = transfer.filter(|_| self.is_small(slot)) else {
                self.add(slot, after[slot], &after);
                continue;
            };
            for old in bits_of(before[transfer.from]) {
                let mut sets = before.clone();
                sets[transfer.from] = 1 << old;
                if let Some(sets) = self.narrow(sets, &each.test) {
                    let after = self.image(&sets, each, transfers);
                    self.add(slot, after[slot], &after);
                }
                work += step + transfers.len() * transfer.table.len();
            }
        }
        work
    }
}
