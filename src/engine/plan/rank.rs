//! Proves that a state can never come again, by finding a sum over the fields that every move raises.

use crate::model::bits_of;
use crate::model::state::{Field, GroundMove, GroundPuzzle, Number, Packing, StateAddend, Total};

/// Each field that settles multiplies the number of layers, and two of them already keep the layers small.
const MOST_SETTLING: usize = 2;

/// A field with up to this many values gets a weight for each. A wider one counts by its value.
const SMALL: u64 = 64;
/// A sum of many such fields still fits in a number.
const WIDEST: u64 = 1 << 40;

pub struct Rank {
    pub measure: Number,
    /// The bits of the first word that belong to fields which change at most once.
    pub settling: u64,
    /// The most that the measure can be, and the least by which a move raises it.
    highest: i64,
    least_rise: i64,
}

/// What a move may do to one slot.
struct Change {
    slot: usize,
    /// Each old value that it allows, with the new one. For a wide slot, one pair that stands for all.
    steps: Vec<(i64, i64)>,
}

/// `None` if a new value depends on more than the old one.
fn changes(each: &GroundMove, packing: &Packing) -> Option<Vec<Change>> {
    let mut all = Vec::new();
    for write in &each.writes {
        let field = packing.fields[write.slot];
        let steps = match field.size {
            ..=SMALL => {
                bits_of(each.test.allows(field)).map(|old| (old as i64, write.value as i64)).collect()
            }
            _ => vec![(each.test.demands(field)? as i64, write.value as i64)],
        };
        all.push(Change { slot: write.slot, steps });
    }
    for computed in &each.computed {
        let field = packing.fields[computed.slot];
        let steps = if field.size <= SMALL {
            let transfer = computed.as_transfer(packing).filter(|transfer| transfer.from == transfer.to)?;
            let step = |old| Some((old as i64, transfer.table[old as usize]?.into()));
            bits_of(each.test.allows(field)).filter_map(step).collect()
        } else {
            let (_, offset) = computed.number.as_shift().filter(|&(source, _)| source == field)?;
            vec![(0, offset)]
        };
        all.push(Change { slot: computed.slot, steps });
    }
    Some(all)
}

/// Weighs a value of a small field by how many values the field can never change to again.
fn by_irreversibility(moves: &[Vec<Change>], fields: &[Field], sign: i64) -> Vec<StateAddend> {
    // For each value of each field, the set of values that can come after it.
    let own_value =
        |field: &Field| (0..field.size).take_while(|_| field.size <= SMALL).map(|value| 1 << value).collect();
    let mut onward: Vec<Vec<u64>> = fields.iter().map(own_value).collect();
    for Change { slot, steps } in moves.iter().flatten().filter(|change| fields[change.slot].size <= SMALL) {
        for &(old, new) in steps {
            onward[*slot][old as usize] |= 1 << new;
        }
    }
    let weigh = |(mut sets, &field): (Vec<u64>, &Field)| {
        for via in 0..sets.len() {
            let beyond = sets[via];
            for set in sets.iter_mut().filter(|set| **set >> via & 1 == 1) {
                *set |= beyond;
            }
        }
        let weights = sets.iter().map(|set| sets.len() as i64 - i64::from(set.count_ones())).collect();
        StateAddend { number: Number::Field(field), weights, scale: sign }
    };
    onward.into_iter().zip(fields).map(weigh).collect()
}

fn by_value(fields: &[Field], sign: i64) -> Vec<StateAddend> {
    fields.iter().map(|&field| StateAddend::scaled(Number::Field(field), sign)).collect()
}

/// The least by which any move raises the sum of the addends, of which there is one for each slot.
fn least_rise(moves: &[Vec<Change>], addends: &[StateAddend]) -> i64 {
    let rise = |Change { slot, steps }: &Change| {
        steps.iter().map(|&(old, new)| addends[*slot].weight(new) - addends[*slot].weight(old)).min()
    };
    // A move that allows no value at all is never made.
    moves.iter().filter_map(|changes| changes.iter().map(rise).sum::<Option<i64>>()).min().unwrap_or(1)
}

fn settling_bits(moves: &[Vec<Change>], packing: &Packing) -> u64 {
    let changes_once = |&(slot, &field): &(usize, &Field)| {
        let start = field.get(&packing.start) as i64;
        let mut own = moves.iter().flatten().filter(|change| change.slot == slot);
        field.word == 0
            && (3..=SMALL).contains(&field.size)
            && own.all(|change| change.steps.iter().all(|&(old, _)| old == start))
    };
    let settling = packing.fields.iter().enumerate().filter(changes_once).take(MOST_SETTLING);
    settling.fold(0, |bits, (_, field)| bits | field.is(0).mask)
}

impl Rank {
    pub fn find(puzzle: &GroundPuzzle) -> Option<Rank> {
        let packing = &puzzle.packing;
        let fields = &packing.fields;
        let moves: Vec<Vec<Change>> =
            puzzle.moves.iter().map(|each| changes(each, packing)).collect::<Option<_>>()?;
        let mut is_changed = vec![false; fields.len()];
        for change in moves.iter().flatten() {
            is_changed[change.slot] = true;
            (fields[change.slot].size <= WIDEST).then_some(())?;
        }
        let choices = [1, -1].into_iter().map(|sign| by_irreversibility(&moves, fields, sign));
        let mut choices = choices.chain([1, -1].into_iter().map(|sign| by_value(fields, sign)));
        let addends = choices.find(|addends| least_rise(&moves, addends) > 0)?;
        let least_rise = least_rise(&moves, &addends);
        let mut total = Total::default();
        let mut highest = 0;
        for ((addend, &field), _) in
            addends.into_iter().zip(fields).zip(is_changed).filter(|(_, is_changed)| *is_changed)
        {
            let (first, last) = (addend.weight(0), addend.weight(field.size as i64 - 1));
            if field.size == 2 && first != last {
                total.count(field, last - first);
                highest += (last - first).max(0);
            } else if addend.weights.iter().any(|&weight| weight != first) || first != last {
                highest += addend.weights.iter().copied().fold(first.max(last), i64::max);
                total.addends.push(addend);
            }
        }
        Some(Rank { measure: total.into(), settling: settling_bits(&moves, packing), highest, least_rise })
    }

    /// No plan from `start` has more moves.
    pub fn most_moves(&self, start: &[u64]) -> u64 {
        ((self.highest - self.measure.value(start)) / self.least_rise) as u64
    }
}
