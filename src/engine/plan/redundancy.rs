//! Finds pairs of moves that IDA* need never make in a row, since something no dearer does the same: two turns
//! of one face, or turns of opposite faces in the second of their two orders (after Burch and Holte).
//!
//! Sequences are ordered by cost, then by length, then by their moves. A pair is dropped only for a sequence
//! before it, so the first of the cheapest plans has no such pair.

use crate::model::state::{GroundMove, GroundPuzzle, Packing, Transfer};
use rustc_hash::FxHashSet;

/// All pairs are tried, so their number must stay modest. Labels must be below it too.
const MOST_MOVES: usize = 128;
const MOST_ENTRIES: usize = 20_000_000;

pub struct Redundancy {
    /// For each label, the set of labels that need not follow it.
    needless_after: Vec<u128>,
}

/// What a sequence of moves does: for each slot, the transfer that sets it.
type Effect = Vec<Transfer>;

/// A move that is possible in every state.
struct Free {
    label: u32,
    cost: u64,
    effect: Effect,
}

fn nothing(packing: &Packing) -> Effect {
    let stay = |slot: usize| {
        let table = (0..packing.fields[slot].size.min(256)).map(|value| Some(value as u8)).collect();
        Transfer { from: slot, to: slot, table }
    };
    (0..packing.fields.len()).map(stay).collect()
}

/// `None` unless the move is possible in every state, and only transfers.
fn effect_of(each: &GroundMove, packing: &Packing) -> Option<Effect> {
    if !each.test.is_trivial() || !each.writes.is_empty() || each.cost_factor.is_some() {
        return None;
    }
    let mut effect = nothing(packing);
    for computed in &each.computed {
        effect[computed.slot] = computed.as_transfer(packing)?;
    }
    Some(effect)
}

fn composed(first: &Effect, second: &Effect) -> Effect {
    let both = |later: &Transfer| {
        let earlier = &first[later.from];
        let table = earlier.table.iter().map(|&between| later.table[usize::from(between?)]).collect();
        Transfer { from: earlier.from, to: later.to, table }
    };
    second.iter().map(both).collect()
}

impl Redundancy {
    pub fn find(puzzle: &GroundPuzzle) -> Option<Self> {
        let packing = &puzzle.packing;
        let entries: u64 = packing.fields.iter().map(|field| field.size.min(256)).sum();
        // A rule may forbid the state in the middle of the other sequence.
        if !puzzle.rules.is_trivial()
            || puzzle.moves.iter().any(|each| each.label as usize >= MOST_MOVES)
            || puzzle.moves.len().pow(2).saturating_mul(entries as usize) > MOST_ENTRIES
        {
            return None;
        }
        let free = |each: &GroundMove| {
            Some(Free { label: each.label, cost: each.cost, effect: effect_of(each, packing)? })
        };
        let moves: Vec<Free> = puzzle.moves.iter().filter_map(free).collect();
        let mut sequences: Vec<Vec<usize>> = vec![Vec::new()];
        sequences.extend((0..moves.len()).map(|only| vec![only]));
        sequences.extend(
            (0..moves.len()).flat_map(|first| (0..moves.len()).map(move |second| vec![first, second])),
        );
        // They are in the order of length and moves already, and the sort is stable.
        sequences.sort_by_key(|sequence| sequence.iter().map(|&at| u128::from(moves[at].cost)).sum::<u128>());
        let mut needless_after = vec![0; MOST_MOVES];
        let mut seen = FxHashSet::default();
        for sequence in sequences {
            let effect =
                sequence.iter().fold(nothing(packing), |effect, &at| composed(&effect, &moves[at].effect));
            if let (false, &[first, second]) = (seen.insert(effect), &sequence[..]) {
                needless_after[moves[first].label as usize] |= 1 << moves[second].label;
            }
        }
        needless_after.iter().any(|&set| set != 0).then_some(Redundancy { needless_after })
    }

    /// The labels that need not follow `label`, as a set of bits.
    #[inline]
    pub fn needless_after(&self, label: u32) -> u128 {
        self.needless_after[label as usize]
    }
}
