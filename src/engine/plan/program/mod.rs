//! Tests and numbers as flat code for a small register machine.
//!
//! Walking the trees of `model::state` costs a call for each node, and works a number out again wherever it
//! is used. Here each number is worked out once, and a test that fails jumps straight out.

mod compiler;

pub use compiler::Compiler;

use crate::model::state::{Computed, Entries, Field, Number, Test};
use std::sync::Arc;

const REGISTERS: usize = 32;

/// Where a jump leads when the whole routine has failed.
const FAIL: u32 = u32::MAX;

/// The number of a register.
type Register = u8;

pub struct Registers([i64; REGISTERS]);

impl Registers {
    #[inline(always)]
    pub fn new() -> Self {
        Registers([0; REGISTERS])
    }

    // The remainder spares a check of the index.
    #[inline(always)]
    fn get(&self, register: Register) -> i64 {
        self.0[usize::from(register) % REGISTERS]
    }

    #[inline(always)]
    fn set(&mut self, register: Register, value: i64) {
        self.0[usize::from(register) % REGISTERS] = value;
    }
}

/// A field, in the room that an instruction has for it.
#[derive(Clone, Copy, PartialEq)]
struct ProgramPlace {
    word: u32,
    shift: u8,
    mask: u64,
}

impl ProgramPlace {
    fn of(field: Field) -> Self {
        ProgramPlace { word: field.word as u32, shift: field.shift as u8, mask: field.mask }
    }

    #[inline(always)]
    fn get(self, state: &[u64]) -> u64 {
        state[self.word as usize] >> self.shift & self.mask
    }

    #[inline(always)]
    fn set(self, state: &mut [u64], value: u64) {
        let word = &mut state[self.word as usize];
        *word = *word & !(self.mask << self.shift) | value << self.shift;
    }
}

/// A test goes on at `otherwise` if it fails. `table` is a position in `MoveProgram::tables`.
#[derive(Clone, Copy, PartialEq)]
enum Op {
    Succeed,
    /// Succeeds with `scale * from + offset` as the result.
    Return {
        from: Register,
        scale: i64,
        offset: i64,
    },
    Jump {
        to: u32,
    },
    Bits {
        word: u32,
        mask: u64,
        value: u64,
        otherwise: u32,
    },
    FieldAmong {
        field: ProgramPlace,
        set: u64,
        otherwise: u32,
    },
    FieldsRelated {
        x: ProgramPlace,
        y: ProgramPlace,
        table: u32,
        otherwise: u32,
    },
    /// `from - least`, as an unsigned number, is at most `span`.
    Within {
        from: Register,
        least: i64,
        span: u64,
        otherwise: u32,
    },
    Among {
        from: Register,
        set: u64,
        otherwise: u32,
    },
    /// The entry at `at + offset` of a long table is in the set.
    EntryAmong {
        at: Register,
        offset: i64,
        entries: u32,
        set: u64,
        otherwise: u32,
    },
    Related {
        x: Register,
        y: Register,
        table: u32,
        otherwise: u32,
    },
    Load {
        to: Register,
        field: ProgramPlace,
    },
    LoadQuotient {
        to: Register,
        field: ProgramPlace,
        divisor: u32,
    },
    LoadRemainder {
        to: Register,
        field: ProgramPlace,
        divisor: u32,
    },
    CountOnes {
        to: Register,
        word: u32,
        mask: u64,
    },
    Affine {
        to: Register,
        from: Register,
        scale: i64,
        offset: i64,
    },
    Linear {
        to: Register,
        x: Register,
        x_scale: i64,
        y: Register,
        y_scale: i64,
    },
    Weigh {
        to: Register,
        from: Register,
        table: u32,
    },
    Entry {
        to: Register,
        at: Register,
        offset: i64,
        entries: u32,
    },
    Product {
        to: Register,
        x: Register,
        y: Register,
    },
    Quotient {
        to: Register,
        x: Register,
        y: Register,
    },
    Maximum {
        to: Register,
        x: Register,
        y: Register,
    },
    /// Walks the tree `MoveProgram::numbers[number]`.
    Evaluate {
        to: Register,
        number: u32,
    },
    /// Sets a field of the next state to `from + offset`.
    Store {
        field: ProgramPlace,
        from: Register,
        offset: i64,
    },
    /// Sets a field of the next state to the entry that a field of this one picks.
    Transfer {
        from: ProgramPlace,
        to: ProgramPlace,
        table: u32,
    },
    /// Walks the trees of `MoveProgram::trees[at]`, for a routine that would need too many registers.
    Walk {
        at: u32,
    },
}

/// What a routine does: it fails unless the test holds, then sets fields of the next state, and gives a result.
#[derive(Clone, Default)]
pub struct Source {
    pub test: Test,
    pub computed: Vec<Computed>,
    /// Without one, the result is 1.
    pub result: Option<Number>,
}

/// The position of a routine's first instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Routine(u32);

#[derive(Default)]
pub struct MoveProgram {
    code: Vec<Op>,
    tables: Vec<i64>,
    entries: Vec<Arc<Entries>>,
    numbers: Vec<Number>,
    trees: Vec<Source>,
    fields: Vec<Field>,
}

impl MoveProgram {
    /// Runs a routine that sets no field, and needs no other to have run before it.
    #[inline]
    pub fn evaluate(&self, routine: Routine, state: &[u64]) -> Option<i64> {
        self.run_apart(routine, state, &mut Registers::new())
    }

    #[inline(never)]
    pub fn run_apart(&self, routine: Routine, state: &[u64], registers: &mut Registers) -> Option<i64> {
        self.run(routine, state, &mut [], registers)
    }

    #[inline(always)]
    pub fn run(
        &self,
        Routine(first): Routine,
        state: &[u64],
        next: &mut [u64],
        registers: &mut Registers,
    ) -> Option<i64> {
        let mut at = first as usize;
        macro_rules! require {
            ($holds:expr, $otherwise:expr) => {
                if !$holds {
                    at = $otherwise as usize;
                }
            };
        }
        let table = |table: u32, at: i64| self.tables[table as usize + at as usize];
        let entry = |entries: u32, at: i64| self.entries[entries as usize].get(at as usize);
        loop {
            // `FAIL` lies past the end.
            let op = self.code.get(at)?;
            at += 1;
            match *op {
                Op::Succeed => return Some(1),
                Op::Return { from, scale, offset } => return Some(scale * registers.get(from) + offset),
                Op::Jump { to } => at = to as usize,
                Op::Bits { word, mask, value, otherwise } => {
                    require!(state[word as usize] & mask == value, otherwise)
                }
                Op::FieldAmong { field, set, otherwise } => {
                    require!(set >> field.get(state) & 1 == 1, otherwise)
                }
                Op::FieldsRelated { x, y, table: rows, otherwise } => {
                    require!(table(rows, x.get(state) as i64) >> y.get(state) & 1 == 1, otherwise)
                }
                Op::Within { from, least, span, otherwise } => {
                    require!(registers.get(from).wrapping_sub(least) as u64 <= span, otherwise)
                }
                Op::Among { from, set, otherwise } => {
                    require!(set >> registers.get(from) & 1 == 1, otherwise)
                }
                Op::EntryAmong { at: from, offset, entries, set, otherwise } => {
                    require!(set >> entry(entries, registers.get(from) + offset) & 1 == 1, otherwise)
                }
                Op::Related { x, y, table: rows, otherwise } => {
                    require!(table(rows, registers.get(x)) >> registers.get(y) & 1 == 1, otherwise)
                }
                Op::Load { to, field } => registers.set(to, field.get(state) as i64),
                Op::LoadQuotient { to, field, divisor } => {
                    registers.set(to, (field.get(state) as u32 / divisor).into())
                }
                Op::LoadRemainder { to, field, divisor } => {
                    registers.set(to, (field.get(state) as u32 % divisor).into())
                }
                Op::CountOnes { to, word, mask } => {
                    registers.set(to, (state[word as usize] & mask).count_ones().into())
                }
                Op::Affine { to, from, scale, offset } => {
                    registers.set(to, scale * registers.get(from) + offset)
                }
                Op::Linear { to, x, x_scale, y, y_scale } => {
                    registers.set(to, x_scale * registers.get(x) + y_scale * registers.get(y))
                }
                Op::Weigh { to, from, table: weights } => {
                    registers.set(to, table(weights, registers.get(from)))
                }
                Op::Entry { to, at, offset, entries } => {
                    registers.set(to, entry(entries, registers.get(at) + offset).into())
                }
                Op::Product { to, x, y } => registers.set(to, registers.get(x) * registers.get(y)),
                Op::Quotient { to, x, y } => {
                    registers.set(to, registers.get(x).div_euclid(registers.get(y).max(1)))
                }
                Op::Maximum { to, x, y } => registers.set(to, registers.get(x).max(registers.get(y))),
                Op::Evaluate { to, number } => registers.set(to, self.walk_number(number, state)),
                Op::Store { field, from, offset } => field.set(next, (registers.get(from) + offset) as u64),
                Op::Transfer { from, to, table: values } => {
                    to.set(next, table(values, from.get(state) as i64) as u64)
                }
                Op::Walk { at } => return self.walk(&self.trees[at as usize], state, next),
            }
        }
    }

    #[inline(never)]
    fn walk_number(&self, number: u32, state: &[u64]) -> i64 {
        self.numbers[number as usize].value(state)
    }

    #[inline(never)]
    fn walk(&self, source: &Source, state: &[u64], next: &mut [u64]) -> Option<i64> {
        if !source.test.holds(state) {
            return None;
        }
        for computed in &source.computed {
            self.fields[computed.slot].set(next, computed.number.value(state) as u64);
        }
        Some(source.result.as_ref().map_or(1, |result| result.value(state)))
    }
}
