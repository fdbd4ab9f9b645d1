//! Says why a puzzle of moves has no plan.

use super::allowance::Allowance;
use crate::diagnostic::{Span, listing, plural, shortened};
use crate::engine::plan::Survey;
use crate::eval::{Eval, Looping, MoveOutcome, Valued};
use crate::file::{Binding, SolveKey};
use crate::lang::{Builtin, Expr, Form, Logic};
use crate::model::Fact;
use crate::model::state::Packing;
use crate::solve::interpret::Interpreter;
use crate::value::{Ratio, Value};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use std::rc::Rc;
use std::time::Duration;

/// The verdict is known by now, so each look through the states must be brief.
const PATIENCE: Duration = Duration::from_millis(700);
/// How many parts of the goal, values or rules are named.
const MOST_NAMED: usize = 6;
/// How many states are searched for rules that forbid a move.
const STATES_FOR_RULES: usize = 2_000;

/// `survey` is that of a search which has ended without a plan.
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
    let mut reasons = Vec::new();
    reasons.extend(survey.reached.as_ref().map(|(count, _)| {
        format!("{} can be reached{within}, and the goal holds in none.", plural(count, "state"))
    }));
    if eval.program.moves.is_empty() {
        reasons.push("The puzzle has no moves; add one as a table such as [moves.step].".into());
    }
    if !cuts.is_empty() {
        reasons
            .push(format!("The search was cut off by {}; a plan may exist beyond that.", cuts.join(" and ")));
    }
    if let Some((_, states)) = survey.reached.as_ref().filter(|(_, states)| !states.is_empty()) {
        let mut space = Interpreter::new(eval, packing);
        reasons.extend(unmet_parts(&mut space, states).unwrap_or_default());
        reasons.extend(obstacles(&mut space, states).unwrap_or_default());
    }
    reasons
}

/// Bounds one look through the states. What it finds holds only if it has seen them all.
struct Patience {
    allowance: Allowance,
    /// The evaluator's steps that have been paid for.
    paid: u64,
}

impl Patience {
    fn new(eval: &Eval) -> Self {
        Patience { allowance: Allowance::of_steps(PATIENCE, eval.budget), paid: eval.steps_taken() }
    }

    /// Pays for the work so far and for loading one more state.
    fn lasts(&mut self, eval: &Eval) -> Valued<bool> {
        eval.budget.poll()?;
        self.allowance.spend(eval.steps_taken() - self.paid + eval.variables.slots.len() as u64);
        self.paid = eval.steps_taken();
        Ok(!self.allowance.is_spent())
    }
}

/// The moves that are never possible, and the rules that forbid others.
fn obstacles(space: &mut Interpreter, states: &[u64]) -> Valued<Vec<String>> {
    let program = space.eval.program;
    let packing = space.packing;
    let mut patience = Patience::new(space.eval);
    let mut is_idle: Vec<bool> =
        program.moves.iter().map(|action| program.loaded.sources.is_users(action.span)).collect();
    let mut rules = IndexSet::<String>::new();
    let mut effects = MoveOutcome::default();
    for (at, state) in states.chunks_exact(packing.width).enumerate() {
        let seeks_rules = !program.rules.is_empty() && at < STATES_FOR_RULES && rules.len() <= MOST_NAMED;
        if !seeks_rules && !is_idle.contains(&true) {
            break;
        }
        if !patience.lasts(space.eval)? {
            return Ok(Vec::new());
        }
        space.load(state);
        let mut successors = Vec::new();
        for (action, is_idle) in
            is_idle.iter_mut().enumerate().filter(|(_, is_idle)| seeks_rules || **is_idle)
        {
            space.eval.each_parameters(action, &mut |eval, _| {
                if eval.try_move(action, &mut effects)? == Fact::TRUE {
                    let mut next = state.to_vec();
                    for &(slot, value) in &effects.effects {
                        packing.fields[slot].set(&mut next, value as u64);
                    }
                    successors.push(next);
                    *is_idle = false;
                }
                Ok(true)
            })?;
        }
        for next in successors.iter().filter(|_| seeks_rules) {
            if !patience.lasts(space.eval)? {
                return Ok(Vec::new());
            }
            space.load(next);
            if let Some(pass) = space.eval.broken_rule()? {
                let (name, _) = space.eval.name_and_place(&pass)?;
                rules.insert(format!("\"{name}\""));
            }
        }
    }
    let idle = program.moves.iter().zip(is_idle).filter(|(_, is_idle)| *is_idle).take(MOST_NAMED);
    let mut reasons: Vec<String> =
        idle.map(|(action, _)| format!("The move `{}` is never possible.", action.name)).collect();
    if !rules.is_empty() {
        reasons.push(format!("Some moves would break the rule {}.", listing(rules, "or")));
    }
    Ok(reasons)
}

/// The values that one side of a comparison has taken.
#[derive(Default)]
struct ComparedSide {
    span: Span,
    /// At most one more than is named.
    values: IndexSet<Value, FxBuildHasher>,
    extremes: Option<(Ratio, Ratio)>,
}

impl ComparedSide {
    fn note(&mut self, span: Span, value: Value) {
        self.span = span;
        if let Some(number) = value.as_ratio() {
            let (least, most) = self.extremes.unwrap_or((number, number));
            self.extremes = Some((least.min(number), most.max(number)));
        }
        if self.values.len() <= MOST_NAMED && value.weight() < 20 {
            self.values.insert(value);
        }
    }

    fn describe(&self, eval: &Eval) -> Option<String> {
        let mut values: Vec<&Value> = self.values.iter().collect();
        values.sort_by_key(|value| (value.as_ratio(), value.as_cell()));
        let written = written(eval, self.span);
        let values = values.into_iter().map(Value::quoted);
        match (self.values.len(), self.extremes) {
            (0, _) => None,
            (1, _) => Some(format!("`{written}` is always {}", listing(values, "or"))),
            (..=MOST_NAMED, _) => Some(format!("`{written}` is only ever {}", listing(values, "or"))),
            (_, extremes) => {
                extremes.map(|(least, most)| format!("`{written}` stays between {least} and {most}"))
            }
        }
    }
}

#[derive(Default)]
struct GoalPart {
    has_held: bool,
    sides: [ComparedSide; 2],
}

/// The parts of the goal, each by its place and its loop values.
type GoalParts = IndexMap<(Span, Vec<(Rc<str>, Value)>), GoalPart, FxBuildHasher>;

fn written(eval: &Eval, span: Span) -> String {
    let words: Vec<&str> = eval.program.loaded.sources.text(span).split_whitespace().collect();
    shortened(&words.join(" "), 100)
}

fn unmet_parts(space: &mut Interpreter, states: &[u64]) -> Valued<Vec<String>> {
    let Some(until) = space.eval.program.setting(SolveKey::Until) else { return Ok(Vec::new()) };
    let program = space.eval.program;
    let (document, goal) = match until.item.form {
        Form::Global(name) => match program.links[until.document][name as usize] {
            Binding::Definition(at) => (program.definitions[at].document, &program.definitions[at].item.body),
            _ => (until.document, until.item),
        },
        _ => (until.document, until.item),
    };
    let mut patience = Patience::new(space.eval);
    let mut parts = GoalParts::default();
    for state in states.chunks_exact(space.packing.width) {
        if !patience.lasts(space.eval)? {
            return Ok(Vec::new());
        }
        space.load(state);
        space.eval.within(document, &[], |eval| {
            eval.attempt(|eval| note_parts(eval, document, goal, &[], &mut parts))
        })?;
    }
    let never = parts.iter().filter(|(_, part)| !part.has_held).map(|((span, values), part)| {
        let values: Vec<String> =
            values.iter().map(|(name, value)| format!("{name} = {}", value.quoted())).collect();
        let with = if values.is_empty() { String::new() } else { format!(" with {}", values.join(", ")) };
        let sides: Vec<String> = part.sides.iter().filter_map(|side| side.describe(space.eval)).collect();
        let sides = if sides.is_empty() { String::new() } else { format!(" ({})", sides.join("; ")) };
        format!("Never true: `{}`{with}{sides}.", written(space.eval, *span))
    });
    let mut reasons: Vec<String> = never.take(MOST_NAMED).collect();
    if parts.len() > 1 && reasons.is_empty() {
        reasons.push("Each part of the goal holds in some state, but never all at once.".into());
    }
    Ok(reasons)
}

/// `names` are those of the loops around `expr`.
fn note_parts<'p>(
    eval: &mut Eval<'p>,
    document: usize,
    expr: &'p Expr,
    names: &[Rc<str>],
    parts: &mut GoalParts,
) -> Valued<()> {
    let program = eval.program;
    let binding = |name: u32| program.links[document][name as usize];
    match &expr.form {
        Form::Logic(Logic::And, each) => {
            // A later part may have no meaning where an earlier one is false.
            for part in each {
                drop(note_parts(eval, document, part, names, parts));
            }
            return Ok(());
        }
        Form::If(branches) if !eval.varies(&branches[0]) => {
            let branch = if eval.condition(&branches[0])? == Fact::TRUE { 1 } else { 2 };
            return note_parts(eval, document, &branches[branch], names, parts);
        }
        Form::Call { callee, arguments, .. } if binding(*callee) == Binding::Builtin(Builtin::All) => {
            if let Form::Loop { key: None, item, loops } = &arguments[0].form {
                let inner = loops.iter().flat_map(|clause| clause.pattern.names()).cloned();
                let names: Vec<_> = names.iter().cloned().chain(inner).collect();
                let mut pass =
                    |eval: &mut Eval<'p>, _| note_parts(eval, document, item, &names, parts).map(|()| true);
                return eval.each(loops, Looping::Plain, Fact::TRUE, &mut pass).map(drop);
            }
            let (value, _) = eval.attempt(|eval| eval.eval(&arguments[0]))?;
            let array = value.and_then(|value| value.as_array());
            if let Some(array) = array.filter(|_| names.is_empty()) {
                for (key, item) in array.entries().take(1_000) {
                    let part = parts.entry((arguments[0].span, vec![("key".into(), key)])).or_default();
                    part.has_held |= item.as_i64() == Some(1);
                }
                return Ok(());
            }
        }
        _ => {}
    }
    let values = names.iter().cloned().zip(eval.locals().iter().cloned()).collect();
    let holds = eval.condition(expr)? == Fact::TRUE;
    let part = parts.entry((expr.span, values)).or_default();
    part.has_held |= holds;
    if let Form::Compare(first, rest) = &expr.form
        && let ([(_, second)], false) = (&rest[..], part.has_held)
    {
        for (side, expr) in part.sides.iter_mut().zip([first, second]) {
            if !matches!(expr.form, Form::Constant(_) | Form::Local(..) | Form::List(_))
                && let (Some(value), _) = eval.attempt(|eval| eval.eval(expr))?
            {
                side.note(expr.span, value);
            }
        }
    }
    Ok(())
}
