//! What a move does to the state.

use super::{Eval, Looping, Stop, Valued};
use crate::diagnostic::{Code, Fault, Span};
use crate::file::Binding;
use crate::lang::{Assignment, Form};
use crate::model::{Fact, Sum};
use crate::value::{Exact, Ratio, Value};

/// A move with its parameters.
#[derive(Clone, Debug)]
pub struct Step {
    pub action: usize,
    pub parameters: Vec<Value>,
}

/// Parameters that are merely equal, such as two orders of a table, may do different things.
impl PartialEq for Step {
    fn eq(&self, other: &Step) -> bool {
        self.action == other.action && Exact(&self.parameters) == Exact(&other.parameters)
    }
}

impl Eq for Step {}

impl std::hash::Hash for Step {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        (self.action, Exact(&self.parameters)).hash(hasher);
    }
}

/// What a possible move does.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// Slots, each with the position of its new value in its domain.
    pub effects: Vec<(usize, u128)>,
    pub cost: Ratio,
    /// Only while `Indirect::may_compute`: positions, and a factor of the cost, that depend on the state.
    pub computed: Vec<(usize, Sum)>,
    pub cost_factor: Option<Sum>,
    /// When the move is not possible: why, and the place that says so.
    pub refusal: (Refusal, Span),
    values: Vec<(usize, Value, Span)>,
}

#[derive(Clone, Debug)]
pub enum Refusal {
    Parameters,
    When,
    Undefined,
    Outside(usize, Value),
}

impl Default for Outcome {
    fn default() -> Self {
        Outcome {
            effects: Vec::new(),
            cost: Ratio::ONE,
            computed: Vec::new(),
            cost_factor: None,
            refusal: (Refusal::Parameters, Span::NONE),
            values: Vec::new(),
        }
    }
}

impl<'p> Eval<'p> {
    /// Calls `visit` for each set of parameters of a move, with the fact that its `for` has them.
    pub fn each_parameters(&mut self, action: usize, visit: super::loops::Body<'_, 'p>) -> Valued<bool> {
        let action = self.program.moves[action];
        self.within(action.document, &[], |eval| {
            eval.each(&action.item.loops, Looping::Moves, Fact::TRUE, visit)
        })
    }

    /// Runs `work` with the parameters of `step` bound, and the fact that the move's `for` has them.
    pub fn with_parameters<T>(
        &mut self,
        step: &Step,
        work: impl FnOnce(&mut Self, Fact) -> Valued<T>,
    ) -> Valued<Option<T>> {
        let action = self.program.moves[step.action];
        self.within(action.document, &[], |eval| {
            let mut offered = Fact::TRUE;
            for (clause, parameter) in action.item.loops.iter().zip(&step.parameters) {
                let among = eval.boolean(|eval| {
                    eval.source(&clause.source).and_then(|source| eval.member(parameter, &source.into()))
                })?;
                offered = eval.circuit.and(offered, among);
                if offered == Fact::FALSE {
                    return Ok(None);
                }
                eval.bind(&clause.pattern, parameter.clone())?;
                for filter in &clause.filters {
                    let kept = eval.condition(filter)?;
                    offered = eval.circuit.and(offered, kept);
                    if offered == Fact::FALSE {
                        return Ok(None);
                    }
                }
            }
            work(eval, offered).map(Some)
        })
    }

    /// With the parameters bound: the fact that the move is possible, leaving the rules aside.
    /// Its effects and its cost have to be known.
    #[inline]
    pub fn try_move(&mut self, action: usize, outcome: &mut Outcome) -> Valued<Fact> {
        let action = self.program.moves[action].item;
        let mut allowed = Fact::TRUE;
        if let Some(when) = &action.when {
            allowed = self.condition(when)?;
            if allowed == Fact::FALSE {
                outcome.refusal = (Refusal::When, when.span);
                return Ok(allowed);
            }
        }
        outcome.values.clear();
        let fits = self.boolean(|eval| {
            for assignment in &action.then {
                outcome.refusal = (Refusal::Undefined, assignment.span);
                eval.each(&assignment.loops, Looping::Plain, Fact::TRUE, &mut |eval, _| {
                    eval.assign(assignment, &mut outcome.values)
                })?;
            }
            if !eval.place_effects(outcome)? {
                return Ok(Fact::FALSE);
            }
            outcome.cost = Ratio::ONE;
            if let Some(cost) = &action.cost {
                outcome.refusal = (Refusal::Undefined, cost.span);
                let value = eval.eval(cost)?;
                if value.is_open() && eval.indirect.may_compute {
                    outcome.cost_factor = Some(eval.computed_cost(&value, allowed)?);
                } else {
                    outcome.cost = eval.cost(&value).map_err(|stop| stop.at(cost.span))?;
                }
            }
            Ok(Fact::TRUE)
        })?;
        Ok(self.circuit.and(allowed, fits))
    }

    fn cost(&mut self, value: &Value) -> Valued<Ratio> {
        self.require_known(value, "a cost")?;
        match value.as_ratio().ok_or_else(|| value.is_not("a number"))? {
            cost if cost.num >= 0 => Ok(cost),
            cost => Err(Fault::unplaced(Code::BadMove, format!("this move would cost {cost}"))
                .help("a cost is never negative")
                .blame(value.place())
                .into()),
        }
    }

    /// The slot that an assignment sets.
    #[inline]
    pub(super) fn target(&mut self, assignment: &'p Assignment) -> Valued<usize> {
        let Assignment { target, keys, span, .. } = assignment;
        let refuse = |message: String, help: &str| {
            Stop::from(Fault::new(Code::BadMove, target.span, message).help(help))
        };
        let variable = match target.form {
            Form::Global(name) => self.binding(name),
            _ => Binding::Given(0),
        };
        let name = || self.program.loaded.sources.text(target.span);
        let variable = match variable {
            Binding::Variable(variable) => variable,
            Binding::Missing => return Err(Stop::Poisoned),
            _ => {
                return Err(refuse(
                    format!("`{}` is not a state variable", name()),
                    "a move can only change what [state] declares",
                ));
            }
        };
        let (slots, shape) = self.variables.layout(variable);
        Ok(match (shape.is_some(), keys.is_empty()) {
            _ if slots.is_empty() && shape.is_none() => return Err(Stop::Poisoned),
            (false, true) => slots.start,
            (false, false) => {
                return Err(refuse(
                    format!("`{}` is one value, which has no parts to set", name()),
                    "give it a whole new value",
                ));
            }
            (true, true) => {
                return Err(refuse(
                    format!("`{}` has many elements", name()),
                    "set each one, as in `x[i] = 0 for i in keys(x)`",
                ));
            }
            (true, false) => {
                let key = self.subscript(keys)?;
                self.require_known(&key, "the target of a move")?;
                self.variables.slot_at(variable, &key).ok_or_else(|| {
                    let shape = self.variables.layout(variable).1.cloned().map_or(Value::None, Value::from);
                    self.missing(&shape, &key, target, keys).at(*span)
                })?
            }
        })
    }

    #[inline]
    fn assign(&mut self, assignment: &'p Assignment, values: &mut Vec<(usize, Value, Span)>) -> Valued<bool> {
        let Assignment { value: value_expr, span, .. } = assignment;
        let slot = self.target(assignment)?;
        let value = self.eval(value_expr)?;
        if !self.indirect.may_compute {
            self.require_known(&value, "the value that a move sets")?;
        }
        if matches!(value_expr.form, Form::Constant(Value::Text(..)))
            && self.variables.known_value(slot).is_none()
        {
            let domain = self.variables.slots[slot].domain.clone();
            self.watch_candidate(value_expr, (0..domain.len.min(10_000)).map(|at| domain.item(at)));
        }
        value.check_weight()?;
        values.push((slot, value, *span));
        Ok(true)
    }

    /// Finds each new value in its domain. Gives false if one is not there.
    #[inline]
    fn place_effects(&mut self, outcome: &mut Outcome) -> Valued<bool> {
        outcome.effects.clear();
        if outcome.values.len() > 1 {
            outcome.values.sort_by_key(|value| value.0);
            if let Some([(slot, first, here), (_, second, there)]) =
                outcome.values.windows(2).find(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1)
            {
                self.require_known(
                    &Value::pair(first.clone(), second.clone()),
                    "the value that a move sets",
                )?;
                let message = format!(
                    "this move gives `{}` two values, {} and {}",
                    self.slot_name(*slot),
                    first.quoted(),
                    second.quoted()
                );
                let fault = Fault::new(Code::BadMove, *there, message)
                    .help("all assignments happen at once; use `when` to rule out this case");
                return Err(if here == there {
                    fault
                } else {
                    fault.label("the second").also(*here, "the first")
                }
                .into());
            }
            outcome.values.dedup_by_key(|value| value.0);
        }
        for (slot, value, span) in &outcome.values {
            if value.is_open() {
                let (position, fits) =
                    self.position_of(&self.variables.slots[*slot].domain.clone(), value)?;
                self.need(fits)?;
                outcome.computed.push((*slot, position));
                continue;
            }
            let Some(position) = self.variables.slots[*slot].domain.position(value) else {
                outcome.refusal = (Refusal::Outside(*slot, value.clone()), *span);
                return Ok(false);
            };
            outcome.effects.push((*slot, position));
        }
        Ok(true)
    }

    pub fn explain_refusal(&self, (refusal, span): &(Refusal, Span)) -> String {
        let written =
            self.program.loaded.sources.text(*span).split_whitespace().collect::<Vec<_>>().join(" ");
        match refusal {
            Refusal::Parameters => "its `for` does not offer these values".into(),
            Refusal::When => format!("`{written}` is false"),
            Refusal::Undefined => format!("`{written}` has no value"),
            Refusal::Outside(slot, value) => {
                format!("`{}` cannot be {}", self.slot_name(*slot), value.quoted())
            }
        }
    }

    /// With the parameters bound: the text for a move.
    pub fn say(&mut self, step: &Step) -> Valued {
        let action = self.program.moves[step.action];
        match &action.item.say {
            Some(say) => self.known(say, "`say`"),
            None => Ok(Value::text(self.call_text(step))),
        }
    }

    pub fn call_text(&self, step: &Step) -> String {
        let parameters: Vec<String> = step.parameters.iter().map(Value::to_string).collect();
        format!("{}({})", self.program.moves[step.action].name, parameters.join(", "))
    }
}
