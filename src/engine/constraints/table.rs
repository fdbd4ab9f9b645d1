//! Any function of two small variables, given as a table.

use super::{Events, Propagator, Wake, any_change, describe_others};
use crate::engine::store::{OrConflict, Past, Store};
use crate::model::{DomainView, Fact, Var, bits_of};

pub struct BinaryFunction {
    /// The two arguments and the result.
    pub vars: [Var; 3],
    pub table: Vec<u8>,
}

impl Propagator for BinaryFunction {
    fn wakes(&self) -> Vec<Wake> {
        any_change(self.vars)
    }

    fn propagate(&mut self, store: &mut Store, _: &Events) -> OrConflict {
        let [xs, ys, results] = self.vars.map(|var| store.word(var));
        let (mut kept_x, mut kept_y, mut kept_results) = (0u64, 0u64, 0u64);
        for x in bits_of(xs) {
            let row = &self.table[(x * self.vars[1].size()) as usize..];
            for y in bits_of(ys) {
                let allowed = results >> row[y as usize] & 1;
                kept_x |= allowed << x;
                kept_y |= allowed << y;
                kept_results |= allowed << row[y as usize];
            }
        }
        store.work += u64::from(xs.count_ones() * ys.count_ones() / 2);
        for (var, kept) in self.vars.into_iter().zip([kept_x, kept_y, kept_results]) {
            store.set(var.among(kept | !store.word(var)), 0)?;
        }
        Ok(())
    }

    fn explain(&mut self, past: &Past, goal: Fact, _: u64, out: &mut Vec<Fact>) {
        describe_others(self.vars, past, goal, out);
    }

    fn is_idempotent(&self) -> bool {
        true
    }
}
