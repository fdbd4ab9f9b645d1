//! Says why a puzzle of moves has no plan.

use crate::diagnostic::{plural, shortened};
use crate::engine::plan::Survey;
use crate::eval::{Eval, Looping, Valued};
use crate::file::Binding;
use crate::lang::{Builtin, Expr, Form, Logic};
use crate::model::Fact;
use crate::model::state::Packing;
use crate::solve::interpret::Interpreter;
use crate::value::{Ratio, Value};
use indexmap::IndexMap;
use std::time::Duration;

/// The parts of the goal, each as its expression and loop values, and whether each has ever held.
type Parts =
    IndexMap<(crate::diagnostic::Span, Vec<(std::rc::Rc<str>, Value)>), bool, rustc_hash::FxBuildHasher>;

pub fn reasons(
    eval: &mut Eval,
    packing: &Packing,
    survey: &Survey,
    [max_moves, max_cost]: [Option<Ratio>; 2],
) -> Vec<String> {
    let limits =
        [("max_moves", max_moves, survey.hit_max_moves), ("max_cost", max_cost, survey.hit_max_cost)];
    let cuts: Vec<String> = limits
        .into_iter()
        .filter_map(|(name, most, hit)| most.filter(|_| hit).map(|most| format!("{name} = {most}")))
        .collect();
    let within = if cuts.is_empty() { "" } else { " within the limits" };
    let mut reasons: Vec<String> = survey
        .reached
        .iter()
        .map(|(count, _)| {
            format!("{} can be reached{within}, and the goal holds in none.", plural(count, "state"))
        })
        .collect();
    if !cuts.is_empty() {
        reasons
            .push(format!("The search was cut off by {}; a plan may exist beyond that.", cuts.join(" and ")));
    }
    let states = survey.reached.as_ref().map_or(&[][..], |reached| &reached.1);
    if let Ok(Some(parts)) = goal_parts(eval, packing, states) {
        let never = parts.iter().filter(|part| !part.1).map(|((span, values), _)| {
            let text =
                eval.program.loaded.sources.text(*span).split_whitespace().collect::<Vec<_>>().join(" ");
            let values: Vec<String> =
                values.iter().map(|(name, value)| format!("{name} = {}", value.quoted())).collect();
            format!(
                "Never true: `{}`{}{}",
                shortened(&text, 100),
                if values.is_empty() { "" } else { " with " },
                values.join(", ")
            )
        });
        reasons.extend(never.take(6));
        if parts.len() > 1 && parts.values().all(|&has_held| has_held) {
            reasons.push("Each part of the goal holds in some state, but never all at once.".into());
        }
    }
    reasons
}

/// `None` if the states are too many to look through in a moment.
fn goal_parts(eval: &mut Eval, packing: &Packing, states: &[u64]) -> Valued<Option<Parts>> {
    let Some(until) = eval.program.setting("until").filter(|_| !states.is_empty()) else { return Ok(None) };
    let (patience, mut parts) = (eval.budget.part(Duration::from_secs(1)), Parts::default());
    let mut space = Interpreter::new(eval, packing);
    for state in states.chunks_exact(packing.width) {
        patience.poll()?;
        space.load(state);
        space.eval.within(until.document, &[], |eval| {
            eval.attempt(|eval| note_parts(eval, until.document, until.item, &[], &mut parts))
        })?;
    }
    Ok(Some(parts))
}

/// `names` are those of the loops around `expr`.
fn note_parts<'p>(
    eval: &mut Eval<'p>,
    document: usize,
    expr: &'p Expr,
    names: &[std::rc::Rc<str>],
    parts: &mut Parts,
) -> Valued<()> {
    match &expr.form {
        Form::Logic(Logic::And, each) => {
            // A later part may have no meaning where an earlier one is false.
            each.iter().for_each(|part| drop(note_parts(eval, document, part, names, parts)));
            return Ok(());
        }
        Form::Call { callee, arguments, .. }
            if eval.program.links[document][*callee as usize] == Binding::Builtin(Builtin::All) =>
        {
            if let Form::Loop { key: None, item, loops } = &arguments[0].form {
                let inner = loops.iter().flat_map(|clause| clause.pattern.names()).cloned();
                let names: Vec<_> = names.iter().cloned().chain(inner).collect();
                return eval
                    .each(loops, Looping::Plain, Fact::TRUE, &mut |eval, _| {
                        note_parts(eval, document, item, &names, parts).map(|()| true)
                    })
                    .map(drop);
            }
            if let Some(array) = eval
                .attempt(|eval| eval.eval(&arguments[0]))?
                .0
                .and_then(|value| value.as_array())
                .filter(|_| names.is_empty())
            {
                array.entries().take(1_000).for_each(|(key, item)| {
                    *parts.entry((arguments[0].span, vec![("key".into(), key)])).or_default() |=
                        item.as_i64() == Some(1)
                });
                return Ok(());
            }
        }
        _ => {}
    }
    let holds = eval.condition(expr)? == Fact::TRUE;
    *parts
        .entry((expr.span, names.iter().cloned().zip(eval.locals().iter().cloned()).collect()))
        .or_default() |= holds;
    Ok(())
}
