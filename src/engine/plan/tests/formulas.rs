//! Holds the flat code, the list of goal states and the table of steps to the trees that they are made from.

use super::setting;
use crate::engine::plan::goals;
use crate::engine::plan::program::{Compiler, Registers, Source};
use crate::engine::plan::stepping::{GOAL, Stepping};
use crate::model::state::{
    Branch, Check, Computed, Cut, Entries, Field, GroundMove, GroundPuzzle, Monomial, Number, Packing,
    Scaled, StateAddend, Test, Total,
};
use crate::random::Random;

struct Maker {
    random: Random,
    packing: Packing,
    /// Numbers that may be used again, so that the compiler meets some that it knows.
    made: Vec<Number>,
}

impl Maker {
    fn new(seed: u64) -> Self {
        let packing = Packing::new([2, 2, 3, 5, 70].into_iter().map(|size| (size, 0)));
        Maker { random: Random::new(seed), packing, made: Vec::new() }
    }

    fn small(&mut self) -> i64 {
        self.random.below(9) as i64 - 4
    }

    /// One of the first `among` fields.
    fn field(&mut self, among: usize) -> Field {
        self.packing.fields[self.random.below(among)]
    }

    fn several<T>(&mut self, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let most = if self.random.below(8) == 0 { 7 } else { 3 };
        (0..self.random.below(most + 1)).map(|_| make(self)).collect()
    }

    /// A number from 0 to 4.
    fn digit(&mut self, depth: usize) -> Number {
        match self.random.below(3) {
            0 => Number::Field(self.field(4)),
            1 => Number::Truth(Box::new(self.test(depth))),
            _ => {
                let entries = (0..9).map(|_| self.random.below(5) as u32).collect();
                Number::Lookup(Box::new(self.number(depth)), Entries::new(entries))
            }
        }
    }

    fn number(&mut self, depth: usize) -> Number {
        let inner = depth.saturating_sub(1);
        let number = match self.random.below(if depth == 0 { 3 } else { 13 }) {
            0 => Number::Constant(self.small()),
            1 => Number::Field(self.field(5)),
            2 => {
                let cut = [Cut::Whole, Cut::Quotient(3), Cut::Remainder(4)][self.random.below(3)];
                Number::Scaled(Scaled {
                    field: self.field(5),
                    cut,
                    scale: self.small(),
                    offset: self.small(),
                })
            }
            3 if !self.made.is_empty() => return self.made[self.random.below(self.made.len())].clone(),
            3..6 => {
                let mut total = Total { constant: self.small(), ..Total::default() };
                total.addends = self.several(|maker| match maker.random.below(3) {
                    0 => StateAddend {
                        number: maker.digit(inner),
                        weights: (0..5).map(|_| maker.small()).collect(),
                        scale: 1,
                    },
                    _ => StateAddend::scaled(maker.number(inner), maker.small()),
                });
                for slot in 0..self.random.below(3) {
                    total.count(self.packing.fields[slot], self.small());
                }
                total.into()
            }
            6 => {
                let table = (0..25).map(|_| self.random.below(9) as u8).collect();
                Number::Table(Box::new([self.digit(inner), self.digit(inner)]), 5, table)
            }
            7 => Number::Select(
                self.several(|maker| Branch { test: maker.test(inner), number: maker.number(inner) }),
            ),
            8 => Number::Maximum(self.several(|maker| maker.number(inner))),
            9 => Number::Product(Box::new([self.number(inner), self.number(0)])),
            10 => Number::Quotient(Box::new([self.number(inner), self.number(inner)])),
            11 => Number::Clamped(vec![Monomial {
                scale: self.small().into(),
                factors: vec![self.number(inner)],
            }]),
            _ => self.digit(inner),
        };
        if depth <= 1 {
            self.made.push(number.clone());
        }
        number
    }

    fn test(&mut self, depth: usize) -> Test {
        let mut test = Test::default();
        if self.random.below(4) == 0 {
            self.field(4).is(1).join(&mut test.bits);
        }
        let inner = depth.saturating_sub(1);
        for _ in 0..self.random.below(3) {
            let check = match self.random.below(if depth == 0 { 3 } else { 6 }) {
                0 => Check::Zero(self.number(inner)),
                1 => Check::AtMostZero(self.number(inner)),
                2 => {
                    // Two bounds on one number, which the compiler joins.
                    let number = self.number(inner);
                    let addends = vec![StateAddend::scaled(number.clone(), [1, -1][self.random.below(2)])];
                    test.require(Check::AtMostZero(number), self.random.below(2) == 0);
                    Check::AtMostZero(Total { constant: self.small(), counts: Vec::new(), addends }.into())
                }
                3 => Check::All(self.test(inner)),
                4 => Check::Among(self.digit(inner), self.random.word()),
                _ => Check::Relation(
                    self.digit(inner),
                    self.digit(inner),
                    (0..5).map(|_| self.random.word()).collect(),
                ),
            };
            test.require(check, self.random.below(2) == 0);
        }
        test
    }
}

fn seeds(count: u64) -> std::ops::Range<u64> {
    let first = setting("GORDIAN_SEED", 0) << 32;
    first..first + count * setting("GORDIAN_ROUNDS", 1)
}

#[test]
fn code_agrees_with_the_trees() {
    for seed in seeds(400) {
        let mut maker = Maker::new(seed);
        let mut sources: Vec<Source> = (0..4usize)
            .map(|depth| Source {
                test: maker.test(depth),
                computed: vec![Computed { slot: 3, number: maker.digit(depth) }],
                result: Some(maker.number(depth + 1)),
            })
            .collect();
        // This one needs more registers than there are.
        let nest = |inner, at: i64| Number::Quotient(Box::new([inner, Number::Constant(-at)]));
        sources[0].result = Some((0..20).fold(maker.number(0), nest));
        let packing = &maker.packing;
        let mut compiler = Compiler::new(packing);
        let prelude = compiler.share(&sources.iter().collect::<Vec<_>>());
        let routines: Vec<_> = sources.iter().map(|source| compiler.routine(source)).collect();
        let program = compiler.finish();
        for _ in 0..50 {
            let mut state = [0];
            for field in &packing.fields {
                field.set(&mut state, maker.random.below(field.size as usize) as u64);
            }
            let mut registers = Registers::new();
            if let Some(prelude) = prelude {
                program.run_apart(prelude, &state, &mut registers);
            }
            for (source, &routine) in sources.iter().zip(&routines) {
                let mut next = state;
                let result = program.run(routine, &state, &mut next, &mut registers);
                let got = result.map(|result| (result, packing.fields[3].get(&next) as i64));
                let values = source
                    .result
                    .as_ref()
                    .map(|result| (result.value(&state), source.computed[0].number.value(&state)));
                assert_eq!(got, values.filter(|_| source.test.holds(&state)), "seed {seed}");
            }
        }
    }
}

#[test]
fn the_listed_goals_are_all_that_pass() {
    for seed in seeds(40) {
        let mut maker = Maker::new(seed);
        let (goal, rules, packing) = (maker.test(3), maker.test(1), maker.packing);
        let mut changing_all = GroundMove::default();
        for slot in 0..packing.fields.len() {
            changing_all.write(&packing, slot, 0);
        }
        let mut wanted = Vec::new();
        packing.each_choice(&packing.fields, |state| {
            wanted.extend((goal.holds(state) && rules.holds(state)).then(|| state.to_vec()));
        });
        let puzzle =
            GroundPuzzle { packing, moves: vec![changing_all], goal, rules, ..GroundPuzzle::default() };
        assert_eq!(goals::list(&puzzle, &[0], None, None, usize::MAX), Some(wanted), "seed {seed}");
    }
}

#[test]
fn the_table_of_steps_agrees_with_the_trees() {
    const SIZE: u64 = 4_200;
    for seed in seeds(20) {
        let random = &mut Random::new(seed);
        let packing = Packing::new([(SIZE, 0)].into_iter());
        let field = packing.fields[0];
        let scaled = |cut, scale, offset| Number::Scaled(Scaled { field, cut, scale, offset });
        let walls = Entries::new((0..SIZE).map(|_| random.below(3) as u32).collect());
        let test = |random: &mut Random, shift: i64| {
            let mut parts = [Test::default(), Test::default()];
            for at in 0..4 {
                let width = 1 + random.below(150) as u32;
                let cut = [Cut::Whole, Cut::Quotient(width), Cut::Remainder(width)][random.below(3)];
                let sign = [1, -1][random.below(2)];
                let number = scaled(cut, sign, -sign * random.below(100) as i64);
                let wall = Number::Lookup(Box::new(scaled(Cut::Whole, 1, shift)), walls.clone());
                let checks = [Check::Zero(number.clone()), Check::AtMostZero(number), Check::Among(wall, 5)];
                parts[at % 2].require(checks[random.below(3)].clone(), random.below(2) == 0);
            }
            let [mut all, not_all] = parts;
            all.require(Check::All(not_all), false);
            all
        };
        let step = |shift: i64| GroundMove {
            test: test(random, shift),
            computed: vec![Computed { slot: 0, number: scaled(Cut::Whole, 1, shift) }],
            ..GroundMove::default()
        };
        let moves = [-70, -1, 1, 70].map(step).to_vec();
        let puzzle = GroundPuzzle { packing, moves, goal: test(random, 0), ..GroundPuzzle::default() };
        let stepping = Stepping::new(&puzzle).expect("every move is a shift");
        for state in 0..SIZE {
            let moves =
                puzzle.moves.iter().enumerate().map(|(at, each)| u16::from(each.test.holds(&[state])) << at);
            let wanted = moves.sum::<u16>() + GOAL * u16::from(puzzle.goal.holds(&[state]));
            assert_eq!(stepping.options(&puzzle, state), wanted, "seed {seed}, state {state}");
        }
    }
}
