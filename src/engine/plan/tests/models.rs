//! Families of small random puzzles. Each is made to suit some method, and has near misses that do not.

use super::enumeration::{costs_to_goal, successors};
use crate::model::state::{
    Addend, Check, Computed, Field, GroundMove, GroundPuzzle, Number, Packing, Test, Total,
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

/// A function of one field, as a table.
fn mapped(field: Field, weights: Vec<i64>) -> Number {
    Total { addends: vec![Addend { number: Number::Field(field), weights, scale: 1 }], ..Total::default() }
        .into()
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
    puzzle.estimate = Some(mapped(field, weights));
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
                    each.computed.push(Computed { slot, number: mapped(source, table) });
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
