//! Values that exist only for some values of the unknowns, such as `list[x]` or `1 / x`.
//!
//! Every gate of the circuit has a result whatever its inputs are. So an operation that may have none
//! gives some value anyway, and notes a need: the fact that must hold for that value to count. The nearest
//! condition around it takes the needs, and is false where one of them fails.

use crate::circuit::Circuit;
use crate::eval::{Stop, Valued};
use crate::model::Fact;

#[derive(Default)]
pub struct Definedness {
    needs: Vec<Fact>,
    /// How many conditions on unknowns guard the current expression.
    guards: u32,
}

/// How many needs there were at one moment.
#[derive(Clone, Copy)]
pub struct NeedsMark {
    count: usize,
}

impl Definedness {
    /// Notes that the value being made is defined only where `fact` holds.
    #[inline]
    pub fn need(&mut self, fact: Fact) -> Valued<()> {
        match fact.constant() {
            Some(true) => {}
            Some(false) => return Err(Stop::Undefined),
            None => self.needs.push(fact),
        }
        Ok(())
    }

    #[inline]
    pub fn mark(&self) -> NeedsMark {
        NeedsMark { count: self.needs.len() }
    }

    #[inline]
    pub fn first_since(&self, mark: NeedsMark) -> Option<Fact> {
        self.needs.get(mark.count).copied()
    }

    /// Removes the needs since `mark`, and gives the fact that all of them hold.
    #[inline]
    pub fn take(&mut self, mark: NeedsMark, circuit: &mut Circuit) -> Fact {
        debug_assert!(mark.count <= self.needs.len(), "marks are taken innermost first");
        if self.needs.len() == mark.count { Fact::TRUE } else { circuit.all(self.needs.drain(mark.count..)) }
    }

    /// For the work since `mark`: its value if it has one, and the fact that it is defined.
    #[inline]
    pub fn settle<T>(
        &mut self,
        mark: NeedsMark,
        result: Valued<T>,
        circuit: &mut Circuit,
    ) -> Valued<(Option<T>, Fact)> {
        let defined = self.take(mark, circuit);
        match result {
            Ok(value) => Ok((Some(value), defined)),
            Err(Stop::Undefined) => Ok((None, Fact::FALSE)),
            Err(stop) => Err(stop),
        }
    }

    pub fn is_guarded(&self) -> bool {
        self.guards > 0
    }

    #[inline]
    pub fn enter_guard(&mut self) {
        self.guards += 1;
    }

    #[inline]
    pub fn leave_guard(&mut self) {
        self.guards -= 1;
    }
}
