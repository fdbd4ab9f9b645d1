//! Which values some variables take in at least one solution of a model.

use super::assume::{Effort, assume};
use crate::engine::{SearchStatus, Solver};
use crate::limits::{Budget, Halt};
use crate::model::{DomainView, Domains, Fact, Var, bits_of};

/// The strongest facts about `vars` that hold in every solution: the values of a small variable, and
/// the bounds of a wide one. What cannot be ruled out with the effort counts as possible.
pub fn candidates(
    solver: &mut Solver,
    vars: &[Var],
    effort: Effort,
    budget: &Budget,
) -> Result<Vec<Fact>, Halt> {
    assume(solver, &[], Effort::Propagation, budget)?;
    let start = solver.domains().clone();
    let mut search = Search { solver, vars, effort, budget, seen: vec![0; vars.len()] };
    let mut facts = Vec::new();
    for (at, &var) in vars.iter().enumerate() {
        if var.is_wide() {
            facts.extend([search.least(var, &start)?, search.least(var.flipped(), &start)?]);
            continue;
        }
        for value in bits_of(start.word(var)) {
            if search.seen[at] >> value & 1 == 0 && search.allows(var.is(value))? {
                search.seen[at] |= 1 << value;
            }
        }
        facts.push(var.among(search.seen[at]));
    }
    Ok(facts)
}

struct Search<'a> {
    solver: &'a mut Solver,
    vars: &'a [Var],
    effort: Effort,
    budget: &'a Budget,
    /// For each small variable, its values in the solutions so far.
    seen: Vec<u64>,
}

impl Search<'_> {
    fn allows(&mut self, fact: Fact) -> Result<bool, Halt> {
        let step = assume(self.solver, &[fact], self.effort, self.budget)?;
        if step == SearchStatus::Solution {
            self.seen
                .iter_mut()
                .zip(self.vars)
                .for_each(|(seen, &var)| *seen |= self.solver.domains().word(var));
        }
        Ok(step != SearchStatus::Exhausted)
    }

    /// The lower bound of a wide variable, found by halving.
    fn least(&mut self, var: Var, start: &Domains) -> Result<Fact, Halt> {
        let (mut low, mut high) = (start.low(var), start.high(var));
        let mut tried = low;
        while low < high {
            if self.allows(var.at_most(tried))? {
                high = tried
            } else {
                low = tried + 1
            }
            tried = low + (high - low) / 2;
        }
        Ok(var.at_least(low))
    }
}
