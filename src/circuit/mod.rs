//! The circuit that evaluation builds over the unknowns: every gate is a total function of earlier
//! variables, and equal gates are shared. `compile` lowers it to a model, or to tests on a state.

mod arithmetic;
mod compare;
mod detach;
mod gate;
mod groups;
mod logic;
mod sums;
mod windows;

pub use gate::{Gate, GroupQuestion};

use crate::diagnostic::{Code, Fault, Faulty, grouped};
use crate::limits;
use crate::model::state::Entries;
use crate::model::{Domains, Fact, IDENTITY, Sum, Tables, Term, Var};
use indexmap::{IndexMap, map::Entry};
use rustc_hash::{FxBuildHasher, FxHashMap};

use std::sync::Arc;

/// The values of a wide variable that one window holds; its last bit means "none of these".
pub const WINDOW: i64 = 63;
/// Wide variables up to this many values can have holes.
pub const MOST_WINDOWED: i128 = 4_096;

#[derive(Clone, Copy, Default)]
struct VarOrigin {
    /// One more than the index of its gate; 0 for a variable that the search chooses.
    gate: u32,
    /// Whether it depends on a helper unknown, so that solutions which differ only in it are one.
    helper: bool,
}

/// A table of numbers for `Gate::Lookup`.
#[derive(Clone)]
struct LongTable {
    entries: Arc<Entries>,
    largest: u32,
}

#[derive(Clone)]
pub struct Circuit {
    pub domains: Domains,
    pub tables: Tables,
    /// Facts that hold whatever the rules say.
    pub axioms: Vec<Fact>,
    /// Sums of several terms that a rule compares with `!=`, after the fact that they are equal.
    pub compared: Vec<(Fact, [Sum; 2])>,
    /// For each word of `domains`.
    origins: Vec<VarOrigin>,
    /// Each gate with its result, after all the gates that it reads.
    gates: IndexMap<Gate, Sum, FxBuildHasher>,
    table_ids: FxHashMap<Arc<[i128]>, u32>,
    /// The largest magnitude in each table.
    magnitudes: Vec<i128>,
    columns: Vec<LongTable>,
    size: usize,
}

impl Default for Circuit {
    fn default() -> Self {
        let (domains, tables, axioms, gates, table_ids) = Default::default();
        Circuit {
            domains,
            tables,
            axioms,
            origins: vec![VarOrigin::default()],
            gates,
            table_ids,
            magnitudes: vec![63],
            compared: Vec::new(),
            columns: Vec::new(),
            size: 0,
        }
    }
}

pub fn model_too_large() -> Box<Fault> {
    Fault::unplaced(
        Code::SizeLimit,
        format!("the model is past the limit of {} parts", grouped(limits::MODEL)),
    )
    .help("make the puzzle smaller, or use `all_different` and `count` in place of many small rules")
}

impl Circuit {
    pub fn size(&self) -> usize {
        self.size
    }

    /// Counts parts that are about to be made.
    pub fn grow(&mut self, parts: usize) -> Faulty<()> {
        self.size = self.size.saturating_add(parts);
        if self.size > limits::MODEL || self.origins.len() > Var::MOST / 2 {
            Err(model_too_large())
        } else {
            Ok(())
        }
    }

    fn register(&mut self, var: Var, helper: bool) -> Var {
        self.size += 1;
        self.origins.resize(self.domains.words.len(), VarOrigin { gate: 0, helper });
        var
    }

    pub fn small(&mut self, size: u32, helper: bool) -> Var {
        let var = self.domains.add_small(size);
        self.register(var, helper)
    }

    pub fn wide(&mut self, high: i64, helper: bool) -> Var {
        let var = self.domains.add_wide(high);
        self.register(var, helper)
    }

    /// A new number that can take every value from `low` to `high`. One too large for a variable is
    /// made of two, and can then go somewhat past `high`.
    pub fn number(&mut self, low: i128, high: i128, helper: bool) -> Sum {
        const DIGIT: i128 = 1 << 60;
        match high - low {
            ..=0 => Sum::constant(low),
            width @ ..64 => Sum::of(self.small(width as u32 + 1, helper), IDENTITY, low),
            width if width <= 2 * DIGIT => Sum::of(self.wide(width as i64, helper), IDENTITY, low),
            width => {
                let base = 1 << (128 - width.leading_zeros()).div_ceil(2);
                let digits = [(width / base, base), (base - 1, 1)];
                let term = |(high, scale): (i128, i128)| Term {
                    var: self.wide(high as i64, helper),
                    table: IDENTITY,
                    scale,
                };
                Sum { terms: digits.into_iter().map(term).collect(), constant: low }
            }
        }
    }

    /// The gate that defines a variable, and what the gate equals.
    pub fn gate_of(&self, var: Var) -> Option<(&Gate, &Sum)> {
        self.gates.get_index((self.origins[var.index()].gate as usize).checked_sub(1)?)
    }

    /// Whether a fact only narrows single unknowns, as a clue does.
    pub fn is_plain(&self, fact: Fact) -> bool {
        let is_direct =
            |fact: &Fact| matches!(self.gate_of(fact.var()), None | Some((Gate::Window { .. }, _)));
        is_direct(&fact)
            || fact.bits() == 2
                && matches!(self.gate_of(fact.var()), Some((Gate::And(parts), _)) if parts.iter().all(is_direct))
    }

    pub fn is_helper(&self, var: Var) -> bool {
        self.origins[var.index()].helper
    }

    /// The gate's result, which `make` creates when the gate is new.
    fn share(&mut self, gate: Gate, make: impl FnOnce(&mut Self, bool) -> Sum) -> Sum {
        let at = match self.gates.entry(gate) {
            Entry::Occupied(entry) => return entry.get().clone(),
            Entry::Vacant(entry) => entry.insert_entry(Sum::default()).index(),
        };
        let mut helper = false;
        self.gates.keys()[at].each_input(|var| {
            helper |= self.origins[var.index()].helper;
            self.size += 1;
        });
        let (result, id) = (make(self, helper), at as u32 + 1);
        self.gates[at] = result.clone();
        for var in result.vars() {
            let words = var.index()..=var.index() + usize::from(var.is_wide());
            for origin in &mut self.origins[words] {
                origin.gate = id;
            }
        }
        result
    }

    fn small_gate(&mut self, gate: Gate, size: u32) -> Var {
        self.share(gate, |circuit, helper| Sum::of(circuit.small(size, helper), IDENTITY, 0)).terms[0].var
    }

    fn number_gate(&mut self, gate: Gate, (low, high): (i128, i128)) -> Sum {
        self.share(gate, |circuit, helper| circuit.number(low, high, helper))
    }

    /// The fact that a boolean gate is true.
    pub fn test(&mut self, gate: Gate) -> Fact {
        self.small_gate(gate, 2).is(1)
    }

    /// A variable that the search chooses and on which `var` depends, the earliest made.
    pub fn root_of(&self, mut var: Var) -> Var {
        while let Some((gate, _)) = self.gate_of(var) {
            gate.each_input(|input| var = if input == Var::ONE { var } else { var.min(input) });
        }
        var.owner()
    }
}
