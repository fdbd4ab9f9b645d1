//! What a move does to the state.

use super::{Eval, Looping, Stop, Valued};
use crate::diagnostic::{Code, Fault, Span};
use crate::file::Binding;
use crate::lang::{Assignment, Form};
use crate::model::{Fact, Sum};
use crate::value::{Exact, Ratio, Value, Wanted};

/// A move with its parameters.
#[derive(Clone, Debug)]
pub struct MoveCall {
    pub action: usize,
    pub parameters: Vec<Value>,
}

/// Parameters that are merely equal, such as two orders of a table, may do different things.
impl PartialEq for MoveCall {
    fn eq(&self, other: &MoveCall) -> bool {
        self.action == other.action && Exact(&self.parameters) == Exact(&other.parameters)
    }
}

impl Eq for MoveCall {}

impl std::hash::Hash for MoveCall {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        (self.action, Exact(&self.parameters)).hash(hasher);
    }
}

/// What a possible move does.
#[derive(Clone, Debug)]
pub struct MoveOutcome {
    /// Slots, each with the position of its new value in its domain.
    pub effects: Vec<(usize, u128)>,
    pub cost: Ratio,
    /// Only within `Eval::with_computed_effects`: positions, and a factor of the cost, that depend on the state.
    pub computed: Vec<(usize, Sum)>,
    pub cost_factor: Option<Sum>,
    /// When the move is not possible: why, and the place that says so.
    pub refusal: (Refusal, Span),
    values: Vec<SlotWrite>,
}

/// What one assignment of a move wants.
#[derive(Clone, Debug)]
struct SlotWrite {
    slot: usize,
    value: Value,
    span: Span,
}

#[derive(Clone, Debug)]
pub enum Refusal {
    Parameters,
    When,
    Undefined,
    Outside(usize, Value),
}

impl Default for MoveOutcome {
    fn default() -> Self {
        MoveOutcome {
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
    pub fn each_parameters(&mut self, action: usize, visit: super::loops::LoopBody<'_, 'p>) -> Valued<bool> {
        let action = self.program.moves[action];
        self.within(action.document, &[], |eval| {
            eval.each(&action.item.loops, Looping::Moves, Fact::TRUE, visit)
        })
    }

    /// Runs `work` with the parameters of `step` bound, and the fact that the move's `for` has them.
    pub fn with_parameters<T>(
        &mut self,
        step: &MoveCall,
        work: impl FnOnce(&mut Self, Fact) -> Valued<T>,
    ) -> Valued<Option<T>> {
        let action = self.program.moves[step.action];
        self.within(action.document, &[], |eval| {
            let mut offered = Fact::TRUE;
            for (clause, parameter) in action.item.loops.iter().zip(&step.parameters) {
                let among = eval.boolean(|eval| {
                    eval.source(&clause.source)
                        .and_then(|source| eval.operations().member(parameter, &source.into()))
                })?;
                offered = eval.circuit.and(offered, among);
                if offered == Fact::FALSE {
                    return Ok(None);
                }
                eval.bind(&clause.pattern, parameter.clone())?;
                for filter in &clause.filters {
                    let kept = match &filter.form {
                        Form::Bind(naming) => eval.name_in_pass(naming, Looping::Moves, offered)?,
                        _ => eval.condition(filter)?,
                    };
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
    pub fn try_move(&mut self, action: usize, outcome: &mut MoveOutcome) -> Valued<Fact> {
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
                if value.is_open() && eval.computes_effects {
                    outcome.cost_factor = Some(eval.operations().computed_cost(&value, allowed)?);
                } else {
                    outcome.cost = eval.cost(&value).map_err(|stop| stop.at(cost.span))?;
                }
            }
            Ok(Fact::TRUE)
        })?;
        Ok(self.circuit.and(allowed, fits))
    }

    fn cost(&mut self, value: &Value) -> Valued<Ratio> {
        self.operations().require_known(value, "a cost")?;
        match value.as_ratio().ok_or_else(|| value.is_not(Wanted::AnyNumber))? {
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
        let binding = match target.form {
            Form::Global(name) => Some(self.binding(name)),
            _ => None,
        };
        let name = || self.program.loaded.sources.text(target.span);
        let variable = match binding {
            Some(Binding::Variable(variable)) => variable,
            Some(Binding::Missing) => return Err(Stop::Poisoned),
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
                let key = self.one_or_list(keys)?;
                self.operations().require_known(&key, "the target of a move")?;
                self.variables.slot_at(variable, &key).ok_or_else(|| {
                    let (_, shape) = self.variables.layout(variable);
                    let shape = shape.cloned().map_or(Value::None, Value::from);
                    self.missing(&shape, &key, target, keys).at(*span)
                })?
            }
        })
    }

    #[inline]
    fn assign(&mut self, assignment: &'p Assignment, values: &mut Vec<SlotWrite>) -> Valued<bool> {
        let Assignment { value: value_expr, span, .. } = assignment;
        let slot = self.target(assignment)?;
        let value = self.eval(value_expr)?;
        if !self.computes_effects {
            self.operations().require_known(&value, "the value that a move sets")?;
        }
        if matches!(value_expr.form, Form::Constant(Value::Text(..)))
            && self.variables.known_value(slot).is_none()
        {
            let domain = self.variables.slots[slot].domain.clone();
            self.lints.watch(value_expr, (0..domain.len.min(10_000)).map(|at| domain.item(at)));
        }
        value.check_weight()?;
        values.push(SlotWrite { slot, value, span: *span });
        Ok(true)
    }

    /// Finds each new value in its domain. Gives false if one is not there.
    #[inline]
    fn place_effects(&mut self, outcome: &mut MoveOutcome) -> Valued<bool> {
        outcome.effects.clear();
        if outcome.values.len() > 1 {
            outcome.values.sort_by_key(|write| write.slot);
            if let Some([first, second]) = outcome
                .values
                .windows(2)
                .find(|pair| pair[0].slot == pair[1].slot && pair[0].value != pair[1].value)
            {
                return Err(self.two_values(first, second));
            }
            outcome.values.dedup_by_key(|write| write.slot);
        }
        for SlotWrite { slot, value, span } in &outcome.values {
            if value.is_open() {
                let domain = self.variables.slots[*slot].domain.clone();
                let (position, fits) = self.operations().position_of(&domain, value)?;
                self.state.definedness.need(fits)?;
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

    /// The fault for a move that sets one slot twice.
    #[cold]
    fn two_values(&mut self, first: &SlotWrite, second: &SlotWrite) -> Stop {
        let both = Value::pair(first.value.clone(), second.value.clone());
        if both.is_open() {
            return self.needs_known(&both, "the value that a move sets");
        }
        let (name, one, other) = (self.slot_name(first.slot), first.value.quoted(), second.value.quoted());
        let fault = Fault::new(
            Code::BadMove,
            second.span,
            format!("this move gives `{name}` two values, {one} and {other}"),
        )
        .help("all assignments happen at once; use `when` to rule out this case");
        if first.span == second.span {
            fault.into()
        } else {
            fault.label("the second").also(first.span, "the first").into()
        }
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
    pub fn say(&mut self, step: &MoveCall) -> Valued {
        let action = self.program.moves[step.action];
        match &action.item.say {
            Some(say) => self.known(say, "`say`"),
            None => Ok(Value::text(self.call_text(step))),
        }
    }

    pub fn call_text(&self, step: &MoveCall) -> String {
        let parameters: Vec<String> = step.parameters.iter().map(Value::to_string).collect();
        format!("{}({})", self.program.moves[step.action].name, parameters.join(", "))
    }
}
