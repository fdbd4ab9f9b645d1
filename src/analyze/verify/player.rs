//! Plays written moves, in each way that they can be read, and says why the first bad one is bad.

use super::claims::fits;
use super::inverse::{Scoped, resolved};
use crate::diagnostic::listing;
use crate::eval::{Eval, MoveCall, MoveOutcome, Stop, Valued};
use crate::file::{Binding, PlanWord, Program, SolveKey};
use crate::lang::Builtin;
use crate::model::Fact;
use crate::solve::Culprit;
use crate::solve::interpret::Interpreter;
use crate::value::{Ratio, Value};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// What a list in the answer says about each move.
#[derive(Clone, Copy)]
pub enum Script<'p> {
    Says,
    Calls,
    /// The values of an expression in each state, the first included.
    Trace(Scoped<'p>),
}

pub fn script<'p>(program: &Program<'p>, name: &str) -> Option<Script<'p>> {
    let Some(shown) = program.show.iter().find(|shown| shown.name == name) else {
        return match name {
            "plan" => Some(Script::Says),
            "moves" => Some(Script::Calls),
            _ => None,
        };
    };
    let scoped = resolved(program, Scoped::of(*shown));
    match (scoped.binding(program), scoped.call(program)) {
        (_, Some((Builtin::Trace, [traced]))) => Some(Script::Trace(scoped.inner(traced))),
        (Some(Binding::Plan(PlanWord::Plan)), _) => Some(Script::Says),
        (Some(Binding::Plan(PlanWord::Moves)), _) => Some(Script::Calls),
        _ => None,
    }
}

/// The moves that have been made.
#[derive(Clone)]
pub struct Path {
    pub steps: Vec<MoveCall>,
    /// The packed states, from the first to the present one.
    pub states: IndexSet<Vec<u64>, FxBuildHasher>,
    pub state: Vec<u64>,
    pub cost: Ratio,
}

impl Path {
    pub fn new(start: &[u64]) -> Self {
        let states = IndexSet::from_iter([start.to_vec()]);
        Path { steps: Vec::new(), states, state: start.to_vec(), cost: Ratio::ZERO }
    }
}

/// Why a written move cannot be made.
pub struct Objection {
    pub made: usize,
    pub why: String,
    pub rule: Option<Culprit>,
}

/// A move that fits what was written, with the state and the total cost after it.
struct FittingMove {
    step: MoveCall,
    state: Vec<u64>,
    cost: Ratio,
}

/// `max_moves` and `max_cost`.
#[derive(Clone, Copy)]
pub struct PlanLimits {
    pub moves: Option<Ratio>,
    pub cost: Option<Ratio>,
}

pub struct Player<'a, 'e, 'p> {
    pub space: Interpreter<'e, 'p>,
    script: Script<'p>,
    written: &'a [Value],
    path: Path,
    limits: PlanLimits,
    /// The one that came furthest into the plan.
    pub objection: Option<Objection>,
    /// Other moves that fit, each after the number of moves that come before it.
    untried: Vec<(usize, FittingMove)>,
    has_begun: bool,
}

impl<'a, 'e, 'p> Player<'a, 'e, 'p> {
    pub fn new(
        space: Interpreter<'e, 'p>,
        script: Script<'p>,
        written: &'a [Value],
        limits: PlanLimits,
    ) -> Self {
        let path = Path::new(&space.packing.start);
        Player {
            space,
            script,
            written,
            path,
            limits,
            objection: None,
            untried: Vec::new(),
            has_begun: false,
        }
    }

    pub fn has_choices(&self) -> bool {
        !self.untried.is_empty()
    }

    fn object(&mut self, why: String, rule: Option<Culprit>) {
        let made = self.path.steps.len();
        if self.objection.as_ref().is_none_or(|earlier| earlier.made < made) {
            self.objection = Some(Objection { made, why, rule });
        }
    }

    /// The next way to make all written moves. There are several when different moves are written alike.
    pub fn next_path(&mut self) -> Valued<Option<Path>> {
        if std::mem::replace(&mut self.has_begun, true) && !self.take_untried() {
            return Ok(None);
        }
        while self.path.steps.len() < self.written.len() {
            let made = self.path.steps.len();
            let mut options = self.fitting_moves()?;
            options.sort_by_key(|option| option.cost);
            self.untried.extend(options.into_iter().rev().map(|option| (made, option)));
            if !self.take_untried() {
                return Ok(None);
            }
        }
        Ok(Some(self.path.clone()))
    }

    fn take_untried(&mut self) -> bool {
        let Some((made, FittingMove { step, state, cost })) = self.untried.pop() else { return false };
        self.path.steps.truncate(made);
        self.path.states.truncate(made + 1);
        self.path.steps.push(step);
        self.path.states.insert(state.clone());
        self.path.state = state;
        self.path.cost = cost;
        true
    }

    fn fitting_moves(&mut self) -> Valued<Vec<FittingMove>> {
        let script = self.script;
        let written = &self.written[self.path.steps.len()];
        self.space.load(&self.path.state);
        if self.space.eval.program.setting(SolveKey::Follow).is_none() && self.space.has_reached_goal()? {
            self.object("the goal has been reached already, which ends the plan".into(), None);
            return Ok(Vec::new());
        }
        let mut possible = Vec::new();
        let mut offered = IndexSet::<String>::new();
        let mut refusal = None;
        let wanted = squeezed(&written.to_string());
        for action in 0..self.space.eval.program.moves.len() {
            let count = self.space.eval.program.moves[action].item.loops.len();
            self.space.eval.each_parameters(action, &mut |eval, _| {
                let step = MoveCall { action, parameters: eval.loop_elements(count).to_vec() };
                let mut effects = MoveOutcome::default();
                let is_possible = eval.try_move(action, &mut effects)? == Fact::TRUE;
                let label = match script {
                    Script::Says => match eval.say(&step) {
                        Err(Stop::Fault(_)) if !is_possible => return Ok(true),
                        say => say?.to_string(),
                    },
                    Script::Calls => {
                        let name = Value::text(eval.program.moves[action].name);
                        Value::list([name].into_iter().chain(step.parameters.clone()).collect()).to_string()
                    }
                    Script::Trace(..) => String::new(),
                };
                let is_meant = matches!(script, Script::Trace(..)) || squeezed(&label) == wanted;
                match (is_meant, is_possible) {
                    (true, true) => possible.push((step, effects)),
                    (true, false) if !label.is_empty() => refusal = refusal.take().or(Some(effects.refusal)),
                    (false, true) if offered.len() <= 20 => _ = offered.insert(label),
                    _ => {}
                }
                Ok(true)
            })?;
        }
        let mut options = Vec::new();
        for (step, effects) in possible {
            let mut state = self.path.state.clone();
            for &(slot, at) in &effects.effects {
                self.space.packing.fields[slot].set(&mut state, at as u64);
            }
            self.space.load(&state);
            if let Script::Trace(traced) = script {
                let value = self
                    .space
                    .eval
                    .within(traced.document, &[], |eval| eval.known(traced.expr, "`trace`"))?;
                if !fits(self.space.eval, &value, written)? {
                    offered.insert(value.to_string());
                    continue;
                }
            }
            let cost = self.path.cost.plus(effects.cost)?;
            if self.may_enter(&state, cost)? {
                options.push(FittingMove { step, state, cost });
            }
        }
        if options.is_empty() {
            let why = match refusal {
                Some(refusal) => {
                    format!("it is not possible, since {}", self.space.eval.explain_refusal(&refusal))
                }
                None if offered.is_empty() => "no move is possible there".into(),
                None => format!("there is no such move there, only {}", listing(&offered, "or")),
            };
            self.object(why, None);
        }
        Ok(options)
    }

    /// The evaluator has `state` loaded.
    fn may_enter(&mut self, state: &[u64], cost: Ratio) -> Valued<bool> {
        let eval = &mut *self.space.eval;
        let PlanLimits { moves: max_moves, cost: max_cost } = self.limits;
        let earlier =
            self.path.states.get_index_of(state).filter(|_| eval.program.setting(SolveKey::Follow).is_none());
        let (why, rule) = if let Some(rule) = broken_rule(eval)? {
            (format!("it breaks the rule \"{}\"", rule.rule), Some(rule))
        } else if let Some(earlier) = earlier {
            let when = if earlier == 0 {
                "the first state".into()
            } else {
                format!("the state after move {earlier}")
            };
            (format!("it returns to {when}, and a plan visits no state twice"), None)
        } else if let Some(most) =
            max_moves.filter(|&most| Ratio::whole(self.path.steps.len() as i128 + 1) > most)
        {
            (format!("it goes past max_moves = {most}"), None)
        } else if let Some(most) = max_cost.filter(|&most| cost > most) {
            (format!("it takes the cost to {cost}, past max_cost = {most}"), None)
        } else {
            return Ok(true);
        };
        self.object(why, rule);
        Ok(false)
    }
}

/// Blanks in a move's text count only between words.
fn squeezed(text: &str) -> String {
    let mut squeezed = String::new();
    for word in text.split_whitespace() {
        if squeezed.ends_with(char::is_alphanumeric) && word.starts_with(char::is_alphanumeric) {
            squeezed.push(' ');
        }
        squeezed += word;
    }
    squeezed
}

pub fn broken_rule(eval: &mut Eval) -> Valued<Option<Culprit>> {
    let Some(pass) = eval.broken_rule()? else { return Ok(None) };
    let (rule, span) = eval.name_and_place(&pass)?;
    Ok(Some(Culprit { rule, location: eval.program.loaded.sources.locate(span) }))
}
