//! Names a small set of rules that cannot all hold, none of which can be spared.

use super::shrink::shrink;
use crate::compile::Compiled;
use crate::diagnostic::listing;
use crate::eval::{Eval, Pass, Valued};
use crate::limits::Budget;
use crate::model::Fact;
use crate::solve::{Culprit, Outcome};

/// Puts these passes in the outcome, as a conflict from which none can be spared.
pub fn name_culprits(eval: &mut Eval, passes: &[&Pass], outcome: &mut Outcome) -> Valued<()> {
    let culprit = |pass: &&Pass| {
        eval.name_and_place(pass)
            .map(|(rule, span)| Culprit { rule, location: eval.program.loaded.sources.locate(span) })
    };
    outcome.conflict = Some(passes.iter().map(culprit).collect::<Valued<_>>()?);
    outcome.conflict_minimal = true;
    outcome
        .reasons
        .extend(passes.chunk_by(|a, b| a.rule == b.rule).filter_map(|passes| loop_values(eval, passes)));
    Ok(())
}

/// Tells apart the passes of one rule, if its name does not.
fn loop_values(eval: &Eval, passes: &[&Pass]) -> Option<String> {
    let rule = eval.program.rules[passes[0].rule];
    if passes[0].locals.is_empty()
        || rule.name.contains('{')
        || !eval.program.loaded.sources.is_users(rule.span)
    {
        return None;
    }
    let values = |pass: &&Pass| {
        let names = rule.item.loops.iter().flat_map(|clause| clause.pattern.names());
        let values: Vec<String> =
            names.zip(&pass.locals).map(|(name, value)| format!("{name} = {}", value.quoted())).collect();
        if let [only] = &values[..] { only.clone() } else { format!("({})", values.join(", ")) }
    };
    Some(format!("The rule \"{}\" takes part with {}.", rule.name, listing(passes.iter().map(values), "and")))
}

pub fn report_empty(eval: &Eval, slot: usize, outcome: &mut Outcome) -> Valued<()> {
    let rule = format!("{} has a possible value", eval.slot_name(slot));
    let location = eval.program.loaded.sources.locate(eval.slot_span(slot));
    outcome.reasons.push(format!("The `in` of {} is empty.", eval.slot_name(slot)));
    outcome.conflict = Some(vec![Culprit { rule, location }]);
    outcome.conflict_minimal = true;
    Ok(())
}

/// The passes of `compiled` cannot all hold together with `given`. Puts the ones to blame in the outcome.
pub fn report<'p>(
    eval: &mut Eval<'p>,
    compiled: &Compiled,
    given: &[Fact],
    grace: &'p Budget,
    outcome: &mut Outcome,
) -> Valued<()> {
    let core = shrink(eval, &compiled.demands(), given)?;
    eval.switch_to_grace(grace);
    name_culprits(
        eval,
        &core.members.iter().filter_map(|&at| compiled.passes.get(at)).collect::<Vec<_>>(),
        outcome,
    )?;
    if let Some(objective) =
        eval.program.objective().filter(|_| core.members.contains(&compiled.passes.len()))
    {
        let location = eval.program.loaded.sources.locate(objective.item.span);
        outcome
            .conflict
            .get_or_insert_default()
            .push(Culprit { rule: "the objective has a value".into(), location });
    }
    outcome.conflict_minimal = core.is_minimal;
    Ok(())
}
