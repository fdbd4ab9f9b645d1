//! Families of small random puzzles. Each is made to suit some method, and has near misses that do not.

use super::enumeration::{costs_to_goal, successors};
use crate::model::state::{
    Check, Computed, Cut, Family, Field, GroundMove, GroundPuzzle, Number, Packing, Piece, Scaled,
    StateAddend, Test, Total, Write,
};
use crate::random::Random;

fn value(random: &mut Random, field: Field) -> u64 {
    random.below(field.size as usize) as u64
}

fn demand(test: &mut Test, field: Field, value: u64) {
    if test.demands(field).is_none() {
        field.is(value).join(&mut test.bits);
    }
}

/// A puzzle without moves. Now and then unused wide fields follow, so that states have one to four words.
fn blank(random: &mut Random, slots: impl Iterator<Item = (u64, u64)>) -> GroundPuzzle {
    let mut packing = Packing::new(slots);
    for _ in 0..random.below(8).saturating_sub(4) {
        packing.add(1 << 62, 0);
    }
    GroundPuzzle { packing, ..GroundPuzzle::default() }
}

/// Adds a move with a label of its own.
fn push(puzzle: &mut GroundPuzzle, each: GroundMove) {
    puzzle.moves.push(GroundMove { label: puzzle.moves.len() as u32, ..each });
}

/// Gives the costs of moves: all the same, or different, or some of them nothing.
fn tariff(random: &mut Random) -> impl Fn(&mut Random) -> u64 + use<> {
    let (least, choices) = [(1, 1), (1, 1), (2, 1), (1, 3), (0, 3)][random.below(5)];
    move |random| least + random.below(choices) as u64
}

/// Now and then forbids one pair of values of the first `slots` slots, which the start does not have.
fn add_rule(puzzle: &mut GroundPuzzle, slots: usize, random: &mut Random) {
    let mut pair = Test::default();
    for _ in 0..2 {
        let field = puzzle.packing.fields[random.below(slots)];
        demand(&mut pair, field, value(random, field));
    }
    if random.below(3) == 0 && !pair.holds(&puzzle.packing.start) {
        puzzle.rules.require(Check::All(pair), false);
    }
}

/// Makes the goal some or all of the first `slots` slots of a state that a random walk reaches.
fn aim_at_walk(puzzle: &mut GroundPuzzle, slots: usize, moves: usize, random: &mut Random) {
    let mut state = puzzle.packing.start.clone();
    for _ in 0..moves {
        let mut onward = successors(puzzle, &state);
        if !onward.is_empty() {
            (_, state) = onward.swap_remove(random.below(onward.len()));
        }
    }
    let is_whole = random.below(3) > 0;
    for &field in &puzzle.packing.fields[..slots] {
        if is_whole || random.below(4) > 0 {
            demand(&mut puzzle.goal, field, field.get(&state));
        }
    }
}

/// An estimate that is never too high, though it need not be consistent: a weight for each value of one field.
pub fn add_estimate(puzzle: &mut GroundPuzzle, random: &mut Random) {
    let field = puzzle.packing.fields[0];
    let mut weights: Vec<i64> = (0..field.size).map(|_| random.below(12) as i64 - 1).collect();
    for (state, cost) in costs_to_goal(puzzle) {
        let weight = &mut weights[field.get(&state) as usize];
        *weight = cost.map_or(*weight, |cost| (cost as i64).min(*weight));
    }
    puzzle.estimate = Some(Number::mapped(field, weights));
}

/// Any moves at all on a few small fields: cycles, dead ends, computed values and computed costs.
pub fn tangle(random: &mut Random) -> GroundPuzzle {
    let sizes: Vec<u64> = (0..2 + random.below(2)).map(|_| 2 + random.below(3) as u64).collect();
    let mut puzzle = blank(random, sizes.iter().map(|&size| (size, 0)));
    let fields = puzzle.packing.fields[..sizes.len()].to_vec();
    let cost = tariff(random);
    for _ in 0..3 + random.below(9) {
        let mut each = GroundMove { cost: cost(random), ..GroundMove::default() };
        for (slot, &field) in fields.iter().enumerate() {
            match random.below(6) {
                0 | 1 => demand(&mut each.test, field, value(random, field)),
                2 => each.test.require(Check::Among(Number::Field(field), random.word()), true),
                _ => {}
            }
            let source = fields[random.below(fields.len())];
            match random.below(8) {
                0..3 => each.write(&puzzle.packing, slot, value(random, field)),
                3 => {
                    let table = (0..source.size).map(|_| value(random, field) as i64).collect();
                    each.computed.push(Computed { slot, number: Number::mapped(source, table) });
                }
                _ => {}
            }
        }
        each.cost_factor = (random.below(40) == 0).then_some(Number::Field(fields[0]));
        push(&mut puzzle, each);
    }
    add_rule(&mut puzzle, fields.len(), random);
    if random.below(3) == 0 {
        for &field in &fields {
            demand(&mut puzzle.goal, field, value(random, field));
        }
    } else {
        aim_at_walk(&mut puzzle, fields.len(), 12, random);
    }
    puzzle
}

/// Fields that only rise, so that no state comes again. One puzzle in eight has a move that goes back.
pub fn rising(random: &mut Random) -> GroundPuzzle {
    let sizes: Vec<u64> = (0..2 + random.below(2)).map(|_| 2 + random.below(3) as u64).collect();
    let mut puzzle = blank(random, sizes.iter().map(|&size| (size, 0)));
    let cost = tariff(random);
    for (slot, &size) in sizes.iter().enumerate() {
        let field = puzzle.packing.fields[slot];
        for from in 0..size {
            for to in 0..size {
                let is_made =
                    if to > from { to == from + 1 || random.below(2) == 0 } else { random.below(120) == 0 };
                if is_made {
                    let mut each = GroundMove { cost: cost(random), ..GroundMove::default() };
                    demand(&mut each.test, field, from);
                    each.write(&puzzle.packing, slot, to);
                    push(&mut puzzle, each);
                }
            }
        }
    }
    add_rule(&mut puzzle, sizes.len(), random);
    aim_at_walk(&mut puzzle, sizes.len(), 6, random);
    puzzle
}

/// Tiles that slide into a gap, along a ring with chords, some of which go only one way.
pub fn sliding(random: &mut Random) -> GroundPuzzle {
    let places = 5 + random.below(2);
    let mut puzzle = blank(random, (0..places as u64).map(|tile| (places as u64, tile)));
    let fields = puzzle.packing.fields.clone();
    let cost = tariff(random);
    for gap in 0..places {
        for from in (0..places).filter(|&from| from != gap) {
            if !(gap.abs_diff(from) % (places - 2) == 1 || random.below(4) == 0) {
                continue;
            }
            let cost = cost(random).max(1);
            for tile in 1..places as u64 {
                let mut each = GroundMove { cost, ..GroundMove::default() };
                demand(&mut each.test, fields[gap], 0);
                demand(&mut each.test, fields[from], tile);
                each.write(&puzzle.packing, gap, tile);
                each.write(&puzzle.packing, from, 0);
                push(&mut puzzle, each);
            }
        }
    }
    add_rule(&mut puzzle, places, random);
    aim_at_walk(&mut puzzle, places, 20, random);
    puzzle
}

/// Moves that shuffle tokens and turn them, as on a twisty puzzle. Some have a test, copy a token or reset a twist.
pub fn twisty(random: &mut Random) -> GroundPuzzle {
    let places = 3 + random.below(2);
    let twists = 1 + random.below(2) as u64;
    // Tokens may look alike, as stickers of one colour do.
    let colours = (places - random.below(2)) as u64;
    let slots = (0..places as u64).map(|token| (colours, token % colours)).chain(vec![(twists, 0); places]);
    let mut puzzle = blank(random, slots);
    let fields = puzzle.packing.fields.clone();
    let cost = tariff(random);
    for _ in 0..2 + random.below(3) {
        let mut each = GroundMove { cost: cost(random), ..GroundMove::default() };
        let mut sources: Vec<usize> = (0..places).collect();
        let kept = random.below(2);
        random.shuffle(&mut sources[kept..]);
        if random.below(15) == 0 {
            sources[0] = sources[1];
        }
        for (slot, &from) in sources.iter().enumerate().filter(|&(slot, &from)| slot != from) {
            each.computed.push(Computed { slot, number: Number::Field(fields[from]) });
            let turn = random.below(twists as usize) as u64;
            let turned = (0..twists).map(|twist| ((twist + turn) % twists) as i64).collect();
            match random.below(30) {
                0 => each.write(&puzzle.packing, places + slot, 0),
                _ => each.computed.push(Computed {
                    slot: places + slot,
                    number: Number::mapped(fields[places + from], turned),
                }),
            }
        }
        if random.below(10) == 0 {
            each.test.require(Check::Among(Number::Field(fields[0]), random.word() | 1), true);
        }
        push(&mut puzzle, each);
    }
    add_rule(&mut puzzle, 2 * places, random);
    aim_at_walk(&mut puzzle, 2 * places, 15, random);
    if random.below(4) == 0 {
        // Either of two states will do.
        let mut neither = Test::default();
        neither.require(Check::All(std::mem::take(&mut puzzle.goal)), false);
        aim_at_walk(&mut puzzle, 2 * places, 9, random);
        neither.require(Check::All(std::mem::take(&mut puzzle.goal)), false);
        puzzle.goal.require(Check::All(neither), false);
    }
    puzzle
}

/// Pieces on a graph that must keep out of each other's way. Each is a slot with its place, or else its name
/// on a board. Now and then one of them has a dearer move, a missing move, or a place of its own in the goal.
pub fn crowd(random: &mut Random) -> GroundPuzzle {
    let (places, pieces) = (4 + random.below(2), 2 + random.below(2));
    let is_board = random.below(2) == 0;
    let blank_name = pieces as u64;
    let slots: Vec<(u64, u64)> = match is_board {
        true => (0..places as u64).map(|place| (blank_name + 1, place.min(blank_name))).collect(),
        false => (0..pieces as u64).map(|piece| (places as u64, piece)).collect(),
    };
    let mut puzzle = blank(random, slots.iter().copied());
    let fields = puzzle.packing.fields[..slots.len()].to_vec();
    let is_at = |piece: usize, place: usize| match is_board {
        true => Write { slot: place, value: piece as u64 },
        false => Write { slot: piece, value: place as u64 },
    };
    let is_vacant = |place: usize| {
        let mut test = Test::default();
        for Write { slot, value } in (0..pieces).map(|piece| is_at(piece, place)) {
            test.require(Check::Among(Number::Field(fields[slot]), 1 << value), false);
        }
        test
    };
    let (cost, only_rises, odd_one) = (tariff(random), random.below(2) == 0, random.below(8));
    for (from, to) in (0..places).flat_map(|from| (0..places).map(move |to| (from, to))) {
        if from == to || to < from && only_rises || to != from + 1 && random.below(3) > 0 {
            continue;
        }
        let cost = cost(random);
        for piece in (0..pieces).filter(|&piece| odd_one != 0 || (piece, from) != (0, 1)) {
            let cost = cost + u64::from(odd_one == 1 && piece == 0);
            let mut each = GroundMove { cost, test: is_vacant(to), ..GroundMove::default() };
            let (before, after) = (is_at(piece, from), is_at(piece, to));
            demand(&mut each.test, fields[before.slot], before.value);
            each.write(&puzzle.packing, after.slot, after.value);
            if is_board {
                each.write(&puzzle.packing, from, blank_name);
            }
            push(&mut puzzle, each);
        }
    }
    for place in 0..places - pieces {
        puzzle.goal.require(Check::All(is_vacant(place)), true);
    }
    if odd_one == 2 {
        let home = is_at(0, places - 1);
        demand(&mut puzzle.goal, fields[home.slot], home.value);
    }
    add_rule(&mut puzzle, fields.len(), random);
    let piece = |piece: usize| match is_board {
        true => Piece { slots: Vec::new(), name: Some(piece as u64) },
        false => Piece { slots: vec![piece], name: None },
    };
    let holders = (0..places).filter(|_| is_board).collect();
    puzzle
        .families
        .push(Family { pieces: (0..pieces + usize::from(is_board)).map(piece).collect(), holders });
    puzzle
}

fn sum(constant: i64, addends: &[(&Number, i64)]) -> Number {
    let addends = addends.iter().map(|&(number, scale)| StateAddend::scaled(number.clone(), scale)).collect();
    Total { constant, counts: Vec::new(), addends }.into()
}

/// Wide numbers that moves scale, shift and combine. Mostly all of them have the same moves.
pub fn sums(random: &mut Random) -> GroundPuzzle {
    const SIZE: i64 = 70;
    let count = 1 + random.below(3);
    let starts: Vec<u64> = (0..count).map(|_| 1 + random.below(6) as u64).collect();
    let mut puzzle = blank(random, starts.iter().map(|&start| (SIZE as u64, start)));
    let fields = puzzle.packing.fields[..count].to_vec();
    let cost = tariff(random);
    for _ in 0..2 + random.below(2) {
        let (operation, constant, cost) = (random.below(7), 2 + random.below(3) as i64, cost(random));
        for (slot, &field) in fields.iter().enumerate() {
            let scaled = |cut, scale, offset| Number::Scaled(Scaled { field, cut, scale, offset });
            for other in (0..count).filter(|&other| (other == slot) == (operation < 4)) {
                let pair = [Number::Field(field), Number::Field(fields[other])];
                let number = match operation {
                    0 => scaled(Cut::Whole, 1, constant),
                    1 => scaled(Cut::Whole, constant, -1),
                    2 => scaled(Cut::Whole, -1, 2 * constant),
                    3 => scaled(Cut::Quotient(constant as u32), 1, 0),
                    4 => sum(0, &[(&pair[0], 1), (&pair[1], -1)]),
                    5 => Number::Product(Box::new(pair)),
                    _ => Number::Quotient(Box::new(pair)),
                };
                let mut each = GroundMove { cost, ..GroundMove::default() };
                each.test.require(Check::AtMostZero(sum(1, &[(&number, 1)])), false);
                each.test.require(
                    Check::AtMostZero(sum(-(SIZE - 1) / count.pow(2) as i64, &[(&number, 1)])),
                    true,
                );
                each.computed.push(Computed { slot, number });
                if other != slot {
                    each.test.require(Check::Zero(Number::Field(fields[other])), false);
                    each.write(&puzzle.packing, other, 0);
                }
                if random.below(40) > 0 {
                    push(&mut puzzle, each);
                }
            }
        }
    }
    if random.below(2) == 0 {
        aim_at_walk(&mut puzzle, count, 5, random);
    } else {
        let (mut none_has_it, target) = (Test::default(), random.below(8) as i64);
        for &field in &fields {
            none_has_it.require(Check::Zero(sum(-target, &[(&Number::Field(field), 1)])), false);
        }
        puzzle.goal.require(Check::All(none_has_it), false);
    }
    let pieces = (0..count).map(|slot| Piece { slots: vec![slot], name: None }).collect();
    puzzle.families.push(Family { pieces, holders: Vec::new() });
    puzzle
}
