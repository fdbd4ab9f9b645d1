//! Proves that a state can never come again, by finding a sum over the fields that every move raises.

use crate::model::bits_of;
use crate::model::state::{Bits, Check, Field, GroundMove, GroundPuzzle, Number, Total};

pub struct Rank {
    pub measure: Number,
    /// The bits of the first word that belong to fields which change at most once.
    pub settling: u64,
}

/// The values that a field of at most 64 may have before a move.
fn before(each: &GroundMove, field: Field) -> u64 {
    let among = each.test.others.iter().filter_map(|check| match check {
        (Check::Among(Number::Field(other), bits), true) if *other == field => Some(*bits),
        _ => None,
    });
    among
        .chain(each.test.demands(field).map(|value| 1 << value))
        .fold(u64::MAX >> (64 - field.size), |all, bits| all & bits)
}

/// For each value of each field, how many values it can never change to again.
fn irreversibility(puzzle: &GroundPuzzle) -> Vec<Vec<i64>> {
    let fields = &puzzle.packing.fields;
    let mut reach: Vec<Vec<u64>> =
        fields.iter().map(|field| (0..field.size).map(|value| 1 << value).collect()).collect();
    for (each, &(slot, value)) in
        puzzle.moves.iter().flat_map(|each| each.writes.iter().map(move |write| (each, write)))
    {
        bits_of(before(each, fields[slot])).for_each(|old| reach[slot][old as usize] |= 1 << value);
    }
    let close = |mut reach: Vec<u64>| {
        for via in 0..reach.len() {
            let onward = reach[via];
            reach.iter_mut().filter(|own| **own >> via & 1 == 1).for_each(|own| *own |= onward);
        }
        reach.iter().map(|own| reach.len() as i64 - i64::from(own.count_ones())).collect()
    };
    reach.into_iter().map(close).collect()
}

impl Rank {
    pub fn find(puzzle: &GroundPuzzle) -> Option<Rank> {
        let fields = &puzzle.packing.fields;
        if fields.iter().any(|field| field.size > 64)
            || puzzle.moves.iter().any(|each| !each.computed.is_empty())
        {
            return None;
        }
        let by_value = |sign: i64| {
            fields.iter().map(|field| (0..field.size as i64).map(|value| sign * value).collect()).collect()
        };
        let always_rises = |weights: &Vec<Vec<i64>>| {
            puzzle.moves.iter().all(|each| {
                let most_before = |slot: usize| {
                    bits_of(before(each, fields[slot]))
                        .map(|old| weights[slot][old as usize])
                        .max()
                        .unwrap_or(0)
                };
                each.writes
                    .iter()
                    .map(|&(slot, value)| weights[slot][value as usize] - most_before(slot))
                    .sum::<i64>()
                    > 0
            })
        };
        let weights = [irreversibility(puzzle), by_value(1), by_value(-1)].into_iter().find(always_rises)?;
        let mut total = Total::default();
        for (&field, weights) in fields
            .iter()
            .zip(weights)
            .filter(|(_, weights)| weights.iter().any(|&weight| weight != weights[0]))
        {
            let step = weights[1] - weights[0];
            match total.counts.iter_mut().find(|count| (count.0.word, count.1) == (field.word, step)) {
                _ if field.size > 2 => total.terms.push((Number::Field(field), weights, 1)),
                Some((Bits { mask, .. }, _)) => *mask |= field.is(1).mask,
                None => total.counts.push((field.is(1), step)),
            }
        }
        let changes_once = |&(slot, field): &(usize, &Field)| {
            let start = field.get(&puzzle.packing.start);
            let from_start = |each: &GroundMove| {
                each.writes.iter().all(|write| write.0 != slot) || before(each, *field) == 1 << start
            };
            field.word == 0 && field.size > 2 && puzzle.moves.iter().all(from_start)
        };
        let settling = fields
            .iter()
            .enumerate()
            .filter(changes_once)
            .take(2)
            .fold(0, |bits, (_, field)| bits | field.is(0).mask);
        Some(Rank { measure: Number::Sum(Box::new(total)), settling })
    }
}
