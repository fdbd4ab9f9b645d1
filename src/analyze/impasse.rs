//! Says why a search has found no solution.

use super::conflict::Conflict;
use super::dead_end;
use crate::eval::{Eval, Valued};
use crate::limits::Budget;
use crate::solve::{Impasse, Verdict};

/// Puts the rules to blame, or the reasons in words, into the verdict.
pub fn diagnose<'p>(
    eval: &mut Eval<'p>,
    impasse: Impasse,
    grace: &'p Budget,
    verdict: &mut Verdict,
) -> Valued<()> {
    match impasse {
        Impasse::EmptyDomain { slot } => Conflict::of_empty_domain(eval, slot).explain(verdict),
        Impasse::RulesClash(compiled) => {
            eval.open_all();
            Conflict::among_rules(eval, compiled, &[], grace)?.explain(verdict);
        }
        Impasse::StartBreaks(pass) => Conflict::of_passes(eval, &[pass])?.explain(verdict),
        Impasse::GoalOutOfReach { packing, survey, max_moves, max_cost } => {
            verdict.reasons = dead_end::reasons(eval, packing, survey, [max_moves, max_cost]);
        }
    }
    Ok(())
}
