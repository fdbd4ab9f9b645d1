//! Moves in a puzzle whose state is one number that each move shifts, such as a cell in a large maze.
//!
//! Testing each move in each state would take most of the search. Here a test is worked out for 64 states at
//! a time, as a word of bits, and a table keeps which moves are possible in each state.

use crate::model::bits_of;
use crate::model::state::{Check, Cut, Entries, Field, GroundPuzzle, Number, Scaled, Test};
use std::sync::OnceLock;

/// The table is filled in pages of this many states, as the search reaches them.
const PAGE: usize = 4_096;
const MOST_STATES: u64 = 1 << 28;

/// For one state: a bit for each move that is possible, and `GOAL`.
pub type StepChoices = u16;
pub const GOAL: StepChoices = 1 << 15;

pub struct Stepping {
    field: Field,
    /// What each move adds to the state.
    pub shifts: Vec<i64>,
    pages: Vec<OnceLock<Box<[StepChoices; PAGE]>>>,
}

/// 64 states in a row. Those past the last one count as the last.
#[derive(Clone, Copy)]
struct StepRun {
    first: u64,
    last: u64,
}

impl StepRun {
    fn state(self, at: u64) -> u64 {
        (self.first + at).min(self.last)
    }

    /// The states among `open` in which the test holds.
    fn passing(self, test: &Test, mut open: u64) -> u64 {
        for bits in &test.bits {
            open = self.each(open, |state| bits.holds(state));
        }
        for condition in &test.conditions {
            if open != 0 {
                let holding = self.holding(&condition.check, open);
                open &= if condition.wanted { holding } else { !holding };
            }
        }
        open
    }

    fn each(self, open: u64, holds: impl Fn(&[u64]) -> bool) -> u64 {
        let holding = bits_of(open).filter(|&at| holds(&[self.state(at as u64)]));
        holding.fold(0, |set, at| set | 1 << at)
    }

    fn holding(self, check: &Check, open: u64) -> u64 {
        match check {
            Check::All(test) => return self.passing(test, open),
            Check::AtMostZero(number) | Check::Zero(number) => {
                let ends = [self.first, self.last].map(|state| number.value(&[state]).signum());
                if ends[0] == ends[1] && number.as_scaled().is_some_and(|scaled| self.is_monotonic(scaled)) {
                    return if check.holds(&[self.first]) { open } else { 0 };
                }
            }
            Check::Among(Number::Lookup(at, entries), set) => {
                if let (Some((_, offset)), Entries::Bytes(bytes)) = (at.as_shift(), &**entries)
                    && let Ok(from) = usize::try_from(self.first as i64 + offset)
                    && let Some(bytes) = bytes.get(from..).and_then(<[u8]>::first_chunk::<64>)
                {
                    return open & gathered(bytes, *set);
                }
            }
            Check::Among(..) | Check::Relation(..) => {}
        }
        self.each(open, |state| check.holds(state))
    }

    fn is_monotonic(self, scaled: Scaled) -> bool {
        match scaled.cut {
            Cut::Whole | Cut::Quotient(_) => true,
            Cut::Remainder(divisor) => self.first / u64::from(divisor) == self.last / u64::from(divisor),
        }
    }
}

/// A bit for each byte, which is on if the byte is in the set.
fn gathered(bytes: &[u8; 64], set: u64) -> u64 {
    let mut bits = 0;
    let (eights, _) = bytes.as_chunks::<8>();
    for (at, eight) in eights.iter().enumerate() {
        let flags = u64::from_le_bytes(eight.map(|byte| (set >> (byte % 64)) as u8 & 1));
        // The product has the low bits of all eight bytes side by side in its top byte.
        bits |= flags.wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * at);
    }
    bits
}

impl Stepping {
    pub fn new(puzzle: &GroundPuzzle) -> Option<Self> {
        let [field] = puzzle.packing.fields[..] else { return None };
        if !(PAGE as u64..=MOST_STATES).contains(&field.size) || puzzle.moves.len() > GOAL.ilog2() as usize {
            return None;
        }
        let mut shifts = Vec::new();
        for each in &puzzle.moves {
            let ([computed], None) = (&each.computed[..], &each.cost_factor) else { return None };
            let (_, shift) = computed.number.as_shift()?;
            shifts.push(shift);
        }
        let pages = (0..(field.size as usize).div_ceil(PAGE)).map(|_| OnceLock::new()).collect();
        Some(Stepping { field, shifts, pages })
    }

    /// `puzzle` must be the one that this was made from.
    #[inline(always)]
    pub fn options(&self, puzzle: &GroundPuzzle, state: u64) -> StepChoices {
        let (page, at) = (state as usize / PAGE, state as usize % PAGE);
        self.pages[page].get_or_init(|| self.page(puzzle, page))[at]
    }

    #[cold]
    fn page(&self, puzzle: &GroundPuzzle, page: usize) -> Box<[StepChoices; PAGE]> {
        let mut options = Box::new([0; PAGE]);
        let firsts = ((page * PAGE) as u64..self.field.size).step_by(64);
        for (first, options) in firsts.zip(options.chunks_exact_mut(64)) {
            let run = StepRun { first, last: (first + 63).min(self.field.size - 1) };
            let tests = puzzle.moves.iter().enumerate().map(|(at, each)| (1 << at, &each.test));
            for (flag, test) in tests.chain([(GOAL, &puzzle.goal)]) {
                let passing = run.passing(test, u64::MAX);
                for (part, sixteen) in options.chunks_exact_mut(16).enumerate() {
                    let bits = (passing >> (16 * part)) as u16;
                    for (at, option) in sixteen.iter_mut().enumerate() {
                        *option |= if bits & 1 << at != 0 { flag } else { 0 };
                    }
                }
            }
        }
        options
    }
}
