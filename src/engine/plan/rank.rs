//! Proves that a state can never come again, by finding a sum over the fields that every move raises.

use crate::model::bits_of;
use crate::model::state::{Addend, Field, GroundMove, GroundPuzzle, Number, Total, Write};

/// Each field that settles multiplies the number of layers, and two of them already keep the layers small.
const MOST_SETTLING: usize = 2;

pub struct Rank {
    pub measure: Number,
    /// The bits of the first word that belong to fields which change at most once.
    pub settling: u64,
}

/// For each field, a weight for each of its values.
type Weights = Vec<Vec<i64>>;

/// Weighs a value by how many values its field can never change to again.
fn by_irreversibility(puzzle: &GroundPuzzle) -> Weights {
    let fields = &puzzle.packing.fields;
    // For each value of each field, the set of values that can come after it.
    let mut onward: Vec<Vec<u64>> =
        fields.iter().map(|field| (0..field.size).map(|value| 1 << value).collect()).collect();
    for each in &puzzle.moves {
        for &Write { slot, value } in &each.writes {
            for old in bits_of(each.test.allows(fields[slot])) {
                onward[slot][old as usize] |= 1 << value;
            }
        }
    }
    let weigh = |mut sets: Vec<u64>| {
        for via in 0..sets.len() {
            let beyond = sets[via];
            for set in sets.iter_mut().filter(|set| **set >> via & 1 == 1) {
                *set |= beyond;
            }
        }
        sets.iter().map(|set| sets.len() as i64 - i64::from(set.count_ones())).collect()
    };
    onward.into_iter().map(weigh).collect()
}

fn by_value(fields: &[Field], sign: i64) -> Weights {
    fields.iter().map(|field| (0..field.size as i64).map(|value| sign * value).collect()).collect()
}

/// The least by which a move raises the sum of the weights.
fn least_rise(each: &GroundMove, fields: &[Field], weights: &Weights) -> i64 {
    let rise = |&Write { slot, value }: &Write| {
        let before = bits_of(each.test.allows(fields[slot])).map(|old| weights[slot][old as usize]);
        weights[slot][value as usize] - before.max().unwrap_or(0)
    };
    each.writes.iter().map(rise).sum()
}

fn settling_bits(puzzle: &GroundPuzzle) -> u64 {
    let changes_once = |&(slot, &field): &(usize, &Field)| {
        let only_from_start = |each: &GroundMove| {
            each.writes.iter().all(|write| write.slot != slot)
                || each.test.allows(field) == 1 << field.get(&puzzle.packing.start)
        };
        field.word == 0 && field.size > 2 && puzzle.moves.iter().all(only_from_start)
    };
    let settling = puzzle.packing.fields.iter().enumerate().filter(changes_once).take(MOST_SETTLING);
    settling.fold(0, |bits, (_, field)| bits | field.is(0).mask)
}

impl Rank {
    pub fn find(puzzle: &GroundPuzzle) -> Option<Rank> {
        let fields = &puzzle.packing.fields;
        if fields.iter().any(|field| field.size > 64)
            || puzzle.moves.iter().any(|each| !each.computed.is_empty())
        {
            return None;
        }
        let always_rises =
            |weights: &Weights| puzzle.moves.iter().all(|each| least_rise(each, fields, weights) > 0);
        let choices = [by_irreversibility(puzzle), by_value(fields, 1), by_value(fields, -1)];
        let weights = choices.into_iter().find(always_rises)?;
        let mut total = Total::default();
        for (&field, weights) in fields.iter().zip(weights) {
            match weights[..] {
                _ if weights.iter().all(|&weight| weight == weights[0]) => {}
                [off, on] => total.count(field, on - off),
                _ => total.addends.push(Addend { number: Number::Field(field), weights, scale: 1 }),
            }
        }
        Some(Rank { measure: total.into(), settling: settling_bits(puzzle) })
    }
}
