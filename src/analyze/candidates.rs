//! Which values some variables take in at least one solution of a model.
//!
//! A solution shows one value of every variable, and costs work for every variable. So each search is
//! steered toward values that no solution has shown yet, and a few solutions settle most of a large model.

use super::assume::{ProofEffort, assume};
use crate::engine::{SearchStatus, Solver};
use crate::limits::{Budget, Halt};
use crate::model::{DomainView, Domains, Fact, Var, bits_of};

/// The strongest facts about `vars` that hold in every solution: the values of a small variable, and
/// the bounds of a wide one. What cannot be ruled out with the effort counts as possible.
pub fn candidates(
    solver: &mut Solver,
    vars: &[Var],
    effort: ProofEffort,
    budget: &Budget,
) -> Result<Vec<Fact>, Halt> {
    assume(solver, &[], ProofEffort::Propagation, budget)?;
    let start = solver.domains().clone();
    let mut prober = Prober { solver, vars, effort, budget, start, seen: vec![Seen::NOTHING; vars.len()] };
    let mut facts = Vec::new();
    for (at, &var) in vars.iter().enumerate() {
        if var.is_wide() {
            facts.push(prober.lower_bound(at, var)?);
            facts.push(prober.lower_bound(at, var.flipped())?);
            continue;
        }
        for value in bits_of(prober.start.word(var)) {
            if prober.seen[at].values >> value & 1 == 0 && prober.allows(var.is(value))? {
                prober.seen[at].values |= 1 << value;
            }
        }
        facts.push(var.among(prober.seen[at].values));
    }
    Ok(facts)
}

/// What the solutions so far have shown of one variable.
#[derive(Clone, Copy)]
struct Seen {
    /// Of a small variable, as a bit mask.
    values: u64,
    /// The least value of a wide variable, and the least of its flipped twin.
    least: i64,
    least_flipped: i64,
}

impl Seen {
    const NOTHING: Seen = Seen { values: 0, least: i64::MAX, least_flipped: i64::MAX };
}

struct Prober<'a> {
    solver: &'a mut Solver,
    vars: &'a [Var],
    effort: ProofEffort,
    budget: &'a Budget,
    /// The domains before any assumption.
    start: Domains,
    seen: Vec<Seen>,
}

impl Prober<'_> {
    fn allows(&mut self, fact: Fact) -> Result<bool, Halt> {
        let status = assume(self.solver, &[fact], self.effort, self.budget)?;
        if status == SearchStatus::Solution {
            self.note_solution();
        }
        Ok(status != SearchStatus::Exhausted)
    }

    fn note_solution(&mut self) {
        let solution = self.solver.domains();
        let mut unseen = Vec::new();
        for (seen, &var) in self.seen.iter_mut().zip(self.vars) {
            if var.is_wide() {
                seen.least = seen.least.min(solution.low(var));
                seen.least_flipped = seen.least_flipped.min(solution.low(var.flipped()));
                let low = self.start.low(var);
                unseen.push((var, if seen.least > low { low } else { self.start.high(var) }));
            } else {
                seen.values |= solution.word(var);
                unseen.extend(bits_of(self.start.word(var) & !seen.values).next().map(|it| (var, it.into())));
            }
        }
        self.solver.prefer(&unseen);
    }

    /// The lower bound of `side`, which is the wide variable at a position or its flipped twin. Found by halving.
    fn lower_bound(&mut self, at: usize, side: Var) -> Result<Fact, Halt> {
        let seen = if side == self.vars[at] { self.seen[at].least } else { self.seen[at].least_flipped };
        let mut low = self.start.low(side);
        let mut high = self.start.high(side).min(seen);
        let mut tried = low;
        while low < high {
            if self.allows(side.at_most(tried))? {
                high = tried
            } else {
                low = tried + 1
            }
            tried = low + (high - low) / 2;
        }
        Ok(side.at_least(low))
    }
}
