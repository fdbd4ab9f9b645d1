//! A copy of what compiling has built so far, from which another puzzle of the same kind can go on.

use super::Eval;
use super::lints::Lints;
use super::memo::{Lazy, SavedRecords};
use super::variables::Variables;
use crate::circuit::Circuit;
use crate::value::Value;

/// The parts of the evaluator that working out a rule on open unknowns changes, and that later work can see.
pub struct Snapshot {
    circuit: Circuit,
    variables: Variables,
    lints: Lints,
    definitions: SavedRecords,
    steps: u64,
}

impl Eval<'_> {
    /// Whether the data is in order, and nothing has yet been made of any unknown.
    pub fn is_unbuilt(&self) -> bool {
        !self.program.is_plan
            && !self.faults.has_errors()
            && !self.memo.is_checking()
            && self.circuit.size() == 0
            && self.lints.is_empty()
            && self.variables.are_untouched()
    }

    /// The givens as the rules see them, if all have been read.
    pub fn givens(&self) -> Option<Vec<Value>> {
        let value = |at| match self.memo.given(at) {
            Lazy::Done { value, .. } => Some(value.clone()),
            _ => None,
        };
        (0..self.program.data.len()).map(value).collect()
    }

    /// The work since the evaluator was unbuilt, which took `steps` and can have used only `definitions`.
    pub fn snapshot(&self, definitions: &[usize], steps: u64) -> Snapshot {
        Snapshot {
            circuit: self.circuit.clone(),
            variables: self.variables.clone(),
            lints: self.lints.clone(),
            definitions: self.memo.save(definitions),
            steps,
        }
    }

    /// Stands in for doing the snapshot's work again. The caller vouches that it would come out the same.
    pub fn resume(&mut self, snapshot: &Snapshot) {
        debug_assert!(self.is_unbuilt());
        self.circuit = snapshot.circuit.clone();
        self.variables = snapshot.variables.clone();
        self.lints = snapshot.lints.clone();
        self.memo.restore(&snapshot.definitions);
        // The limit on steps must not depend on which puzzle came before.
        self.meter.count(snapshot.steps as usize);
    }
}
