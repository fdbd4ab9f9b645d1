//! The operations of the language on values, with no syntax in sight.
//!
//! Each takes known and open values alike. On known ones it gives the plain result; on open ones it adds
//! gates to the circuit, and gives an open value that stands for the result.

mod arithmetic;
mod arrays;
mod cases;
mod comparison;
mod definedness;
mod groups;
mod indirect;
mod links;
mod lookup;
mod pieces;
mod trying;

pub use cases::{CaseResults, Cases};
pub use definedness::NeedsMark;
pub use groups::{Grouped, GroupsOf};
pub use pieces::{characters, pieces};
pub use trying::ItemOrder;

use super::meter::Metered;
use super::{KnownFor, Stop, Valued};
use crate::circuit::Circuit;
use crate::diagnostic::{Code, Fault, Faults};
use crate::model::{Fact, Var};
use crate::value::{Lattice, Sort, Value};
use arrays::GridViews;
use definedness::Definedness;
use groups::RecentGraphs;
use indirect::IndirectTables;
use links::LinkIndexes;

/// What lasts from one operation to the next.
pub struct OperationState {
    pub definedness: Definedness,
    is_plan: bool,
    lattice: Lattice,
    /// Whether what needs a known value may try each value that an unknown can take.
    pub tries_cases: bool,
    views: GridViews,
    graphs: RecentGraphs,
    tables: IndirectTables,
    links: LinkIndexes,
    blocked_on: Option<Var>,
}

impl OperationState {
    pub fn new(is_plan: bool, lattice: Lattice) -> Self {
        OperationState {
            definedness: Definedness::default(),
            is_plan,
            lattice,
            tries_cases: false,
            views: GridViews::default(),
            graphs: RecentGraphs::default(),
            tables: IndirectTables::default(),
            links: LinkIndexes::default(),
            blocked_on: None,
        }
    }

    pub fn blocked_on(&self) -> Option<Var> {
        self.blocked_on
    }
}

/// The parts of the evaluator that an operation needs, lent for as long as it runs.
pub struct Operations<'e> {
    pub circuit: &'e mut Circuit,
    pub work: Metered<'e>,
    /// Reading a grid may warn.
    pub warnings: &'e mut Faults,
    state: &'e mut OperationState,
}

impl<'e> Operations<'e> {
    #[inline(always)]
    pub fn new(
        circuit: &'e mut Circuit,
        work: Metered<'e>,
        warnings: &'e mut Faults,
        state: &'e mut OperationState,
    ) -> Self {
        Operations { circuit, work, warnings, state }
    }

    pub fn lattice(&self) -> Lattice {
        self.state.lattice
    }

    pub fn is_plan(&self) -> bool {
        self.state.is_plan
    }

    /// Like `Metered::spend`, and also looks at the size of the circuit.
    #[inline(always)]
    pub fn spend(&mut self, steps: usize) -> Valued<()> {
        if self.work.meter.count(steps) {
            self.work.meter.poll(self.work.budget)?;
            self.circuit.grow(0)?;
        }
        Ok(())
    }

    #[inline]
    pub fn make_room(&mut self, items: u128) -> Valued<usize> {
        self.work.make_room(items)
    }

    #[inline]
    pub fn need(&mut self, fact: Fact) -> Valued<()> {
        self.state.definedness.need(fact)
    }

    /// The result of `work` if it has one, and the fact that it is defined.
    #[inline]
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Valued<T>) -> Valued<(Option<T>, Fact)> {
        let mark = self.state.definedness.mark();
        let result = work(self);
        self.state.definedness.settle(mark, result, self.circuit)
    }

    #[inline(always)]
    pub fn require_known<'a>(&mut self, value: &Value, purpose: impl Into<KnownFor<'a>>) -> Valued<()> {
        if value.is_open() { Err(self.needs_known(value, purpose.into())) } else { Ok(()) }
    }

    #[cold]
    pub fn needs_known(&mut self, value: &Value, purpose: KnownFor) -> Stop {
        self.state.blocked_on = value.first_var().map(|var| self.circuit.root_of(var));
        purpose.needs_known().into()
    }

    /// The fact that a value stands for, which must be a boolean.
    #[inline(always)]
    pub fn fact(&mut self, value: &Value) -> Valued<Fact> {
        value.as_fact().map_or_else(|| self.unusual_fact(value), Ok)
    }

    fn unusual_fact(&mut self, value: &Value) -> Valued<Fact> {
        if let Some(cases) = self.alternatives(value)?
            && cases.iter().any(|(_, value)| value.as_fact().is_some())
        {
            let value = self.lift(&cases, |ops, value| ops.fact(value).map(Value::truth))?;
            return self.fact(&value);
        }
        let help = match value.sort() {
            Sort::Number => "compare it with something, as in `x > 0` or `x == 1`",
            sort if sort.is_array() => "put it inside `all(...)` or `any(...)`",
            _ => "write something that is true or false, such as a comparison",
        };
        let message = format!("expected a condition, but found {}", value.described());
        let fault = Fault::unplaced(Code::NotACondition, message);
        Err(fault.label("neither true nor false").help(help).blame(value.place()).into())
    }
}
