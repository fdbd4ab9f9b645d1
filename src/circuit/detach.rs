//! Lets an explanation reason about a gate's result as if it were an unknown.

use super::{Circuit, Gate};
use crate::model::{Fact, IDENTITY, Sum, Var};

impl Circuit {
    /// A small variable whose value is the position of the one true fact.
    pub fn position_among(&mut self, facts: Vec<Fact>) -> Var {
        let size = facts.len() as u32;
        self.small_gate(Gate::Pick(facts), size)
    }

    /// Frees a small variable from its gate, whose result becomes a new variable. Gives the fact that the two
    /// are equal: with that demanded, every other fact means what it did. `None` if there is no such gate.
    pub fn detach(&mut self, var: Var) -> Option<Fact> {
        let (_, result) = self.gate_of(var)?;
        if var.is_wide() || result.terms.len() != 1 {
            return None;
        }
        let mut result: Sum = result.clone();
        let origin = self.origins[var.index()];
        let twin = self.small(var.size(), origin.helper);
        debug_assert_eq!(result.terms[0].table, IDENTITY);
        result.terms[0].var = twin;
        self.gates[origin.gate as usize - 1] = result;
        self.origins[twin.index()] = origin;
        self.origins[var.index()].gate = 0;
        Some(self.same(var, twin))
    }
}
