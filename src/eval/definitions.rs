//! Global names, the definitions of `[let]`, and calls.

use super::frames::FrameMark;
use super::memo::{Lazy, Recall, Remembered, WORTH_KEEPING};
use super::operations::CaseResults;
use super::varies::VaryingParameters;
use super::{Eval, Stop, Valued, functions, givens};
use crate::diagnostic::{Code, Fault, Faulty, grouped};
use crate::file::{Binding, PlanWord};
use crate::lang::Expr;
use crate::limits;
use crate::model::Fact;
use crate::value::Value;
use smallvec::SmallVec;

type ArgumentValues = SmallVec<[Value; 4]>;

/// What the body of a definition came to.
struct BodyResult {
    result: Lazy,
    rests_on: VaryingParameters,
}

impl<'p> Eval<'p> {
    #[inline]
    pub(super) fn binding(&self, name: u32) -> Binding {
        self.program.links[self.frames.document()][name as usize]
    }

    #[inline]
    pub(super) fn global(&mut self, name: u32) -> Valued {
        match self.binding(name) {
            Binding::Given(at) => givens::given(self, at),
            Binding::Definition(at) => match self.memo.value(at) {
                Lazy::Done { value, defined: Fact::TRUE } => Ok(value.clone()),
                _ => self.definition(at),
            },
            Binding::Variable(at) => self.variable(at),
            Binding::Cell { row, column } => Ok(Value::cell(row.into(), column.into())),
            Binding::Plan(word) => {
                let plan = self.plan.as_ref().ok_or_else(outside_show)?;
                Ok(match word {
                    PlanWord::Plan => plan.plan.clone(),
                    PlanWord::Moves => plan.moves.clone(),
                    PlanWord::Cost => plan.cost.clone(),
                })
            }
            Binding::Builtin(_) | Binding::Move(_) | Binding::Missing => Err(Stop::Poisoned),
        }
    }

    /// The calls of a function that have been worked out in terms of the unknowns, each with its arguments.
    pub fn open_calls(&self, definition: usize) -> impl Iterator<Item = (&[Value], &Value)> {
        self.memo.open_calls(definition)
    }

    /// Takes a result as the value of the current expression.
    fn use_result(&mut self, result: Lazy) -> Valued {
        match result {
            Lazy::Done { value, defined } => {
                self.state.definedness.need(defined)?;
                Ok(value)
            }
            Lazy::Undefined => Err(Stop::Undefined),
            Lazy::Untouched | Lazy::Busy | Lazy::Poisoned => Err(Stop::Poisoned),
        }
    }

    /// The value of a definition that has no parameters.
    fn definition(&mut self, at: usize) -> Valued {
        let name = self.program.definitions[at].name;
        match self.memo.value(at) {
            Lazy::Untouched => {}
            Lazy::Busy => return Err(depends_on_itself(name).into()),
            result => return self.use_result(result.clone()),
        }
        self.memo.set_value(at, Lazy::Busy);
        let start = self.meter.reading();
        let result = self.body(at, &[], self.frames.mark()).map(|body| body.result);
        self.meter.remember_since(start);
        self.memo.set_value(at, result.as_ref().map_or(Lazy::Untouched, Lazy::clone));
        if self.program.varying[at] {
            self.memo.mark_fleeting(at);
        }
        self.use_result(result.map_err(|stop| stop.through(|| format!("in the definition of `{name}`")))?)
    }

    /// To be called before one definition, given or variable is worked out for the sake of another.
    #[inline]
    pub(super) fn check_depth(&self) -> Faulty<()> {
        if self.frames.calls().len() < limits::CALL_DEPTH {
            self.meter.check_stack()
        } else {
            Err(too_deep())
        }
    }

    /// Evaluates a definition whose arguments have been bound since `mark`.
    #[inline]
    fn body(&mut self, at: usize, arguments: &'p [Expr], mark: FrameMark) -> Valued<BodyResult> {
        self.check_depth()?;
        self.spend(1)?;
        let definition = self.program.definitions[at];
        let needs = self.state.definedness.mark();
        self.frames.enter_call(mark, arguments, definition.document);
        let value = self.eval(&definition.item.body);
        let rests_on = self.frames.leave_call();
        let defined = self.state.definedness.take(needs, &mut self.circuit);
        match value {
            Ok(value) => Ok(BodyResult { result: Lazy::Done { value, defined }, rests_on }),
            Err(Stop::Undefined) => Ok(BodyResult { result: Lazy::Undefined, rests_on }),
            Err(stop) => Err(stop),
        }
    }

    /// Like `body`, but refuses a recursion that branches too much, long before it runs out of steps.
    #[inline]
    fn counted_body(&mut self, at: usize, arguments: &'p [Expr], mark: FrameMark) -> Valued<BodyResult> {
        let earlier = self.frames.count_call(at);
        if earlier > limits::RECURSIVE_CALLS {
            return Err(too_many_calls(self.program.definitions[at].name).into());
        }
        let result = self.body(at, arguments, mark);
        if earlier == 0 {
            self.frames.reset_count(at);
        }
        result
    }

    #[inline]
    pub(super) fn call(&mut self, callee: u32, arguments: &'p [Expr]) -> Valued {
        match self.binding(callee) {
            Binding::Builtin(builtin) => functions::call(self, builtin, arguments),
            Binding::Definition(at) => {
                // The arguments' own loops bind names too, so all are worked out before any is bound.
                let mut values = ArgumentValues::new();
                for argument in arguments {
                    values.push(self.eval(argument)?);
                }
                if self.state.tries_cases && values.iter().any(Value::is_open) {
                    return self.call_on_unknowns(at, arguments, &values);
                }
                self.call_with(at, arguments, values)
            }
            Binding::Move(at) => {
                let mut call = self.eval_all(arguments)?;
                call.insert(0, Value::text(self.program.moves[at].name));
                self.meter.check_nesting(Value::list(call))
            }
            _ => Err(Stop::Poisoned),
        }
    }

    #[inline]
    fn call_with(&mut self, at: usize, arguments: &'p [Expr], values: ArgumentValues) -> Valued {
        let mark = self.frames.mark();
        let result = self.function(at, arguments, values, mark);
        self.frames.unwind(mark);
        self.use_result(result?)
    }

    /// A body that needs known values is worked out for each value of the arguments, if they are few. That is
    /// far cheaper than trying cases at every step inside it, unless it reads other unknowns too.
    #[inline(never)]
    fn call_on_unknowns(&mut self, at: usize, arguments: &'p [Expr], values: &[Value]) -> Valued {
        let is_outermost = !self.frames.is_in_call_of(at);
        let reads_unknowns = self.program.varying[at];
        let stop = match self
            .with_tried_cases(reads_unknowns, |eval| eval.call_with(at, arguments, values.into()))
        {
            Ok(value) => return Ok(value),
            Err(stop) => stop,
        };
        // A recursion that an unknown has to end runs into one of these.
        let is_endless =
            matches!(&stop, Stop::Fault(fault) if matches!(fault.code, Code::TooDeep | Code::NumberTooLarge));
        if !(stop.wants_known() || is_endless && is_outermost) {
            return Err(stop);
        }
        let Some(cases) = self.operations().cases_to_try(&Value::list(values.to_vec()))? else {
            return if reads_unknowns || is_endless {
                Err(stop)
            } else {
                self.call_with(at, arguments, values.into())
            };
        };
        let mut results = CaseResults::default();
        for (fact, values) in cases {
            let values = values.as_array().iter().flat_map(|list| list.iter()).collect();
            let outcome = self.attempt(|eval| eval.call_with(at, arguments, values));
            results.add(&mut self.operations(), fact, outcome)?;
        }
        results.merged(&mut self.operations())
    }

    /// Calls a function of `[let]`, or recalls the result. It may leave the arguments bound.
    fn function(
        &mut self,
        at: usize,
        arguments: &'p [Expr],
        mut values: ArgumentValues,
        mark: FrameMark,
    ) -> Valued<Lazy> {
        let is_comparable = values.iter().all(|value| value.weight() <= limits::ITEMS);
        match if is_comparable { self.memo.recall(at, &values) } else { Recall::WorkOut } {
            Recall::Use { result, rests_on } if self.all_vary(rests_on, arguments) => return Ok(result),
            Recall::Use { .. } | Recall::WorkOut => {}
            Recall::WorkOutWithoutPlaces => self.drop_places(&mut values)?,
        }
        self.frames.bind_all(values);
        let (start, draws) = (self.meter.reading(), self.dice.draws());
        let BodyResult { result, rests_on } = self.counted_body(at, arguments, mark).map_err(|stop| {
            stop.through(|| call_phrase(self.program.definitions[at].name, self.frames.bound_since(mark)))
        })?;
        let steps = self.meter.steps_since(start);
        let builds_circuit = matches!(&result, Lazy::Done { value, .. } if value.is_open());
        if is_comparable && draws == self.dice.draws() && (steps >= WORTH_KEEPING || builds_circuit) {
            self.meter.remember_since(start);
            let values = self.frames.bound_since(mark);
            let place_code = Value::place_code_of_all(values);
            self.memo.keep(at, values, Remembered { result: result.clone(), rests_on, place_code, steps });
            if self.program.varying[at] {
                self.memo.mark_fleeting(at);
            }
        }
        Ok(result)
    }

    #[cold]
    fn drop_places(&mut self, values: &mut [Value]) -> Valued<()> {
        for value in values.iter_mut().filter(|value| value.place_code() != 0) {
            self.operations().make_room(value.weight().into())?;
            *value = value.without_places();
        }
        Ok(())
    }
}

#[cold]
fn call_phrase(name: &str, arguments: &[Value]) -> String {
    let arguments: Vec<String> = arguments.iter().map(Value::quoted).collect();
    format!("in the call {name}({})", arguments.join(", "))
}

#[cold]
fn too_deep() -> Box<Fault> {
    let message = format!("the calls go too deep here; the limit is {}", grouped(limits::CALL_DEPTH));
    Fault::unplaced(Code::TooDeep, message).help(
        "a function that calls itself needs an end that known values decide, as in `0 if k == 0 else f(k - 1)`",
    )
}

fn too_many_calls(name: &str) -> Box<Fault> {
    let message =
        format!("`{name}` calls itself more than the limit of {} times", grouped(limits::RECURSIVE_CALLS));
    Fault::unplaced(Code::SizeLimit, message).help(
        "calls with the same arguments count once, so let more of them agree; or leave the search to [find]",
    )
}

pub(super) fn depends_on_itself(name: &str) -> Box<Fault> {
    Fault::unplaced(Code::DefinitionCycle, format!("`{name}` is defined in terms of itself"))
        .label("this closes the circle")
        .help("give one name in the circle a value that does not need the others")
}

pub(super) fn outside_show() -> Box<Fault> {
    Fault::unplaced(Code::PuzzleShape, "this speaks of a finished plan, and there is none here")
        .help("`plan`, `moves`, `cost` and `trace` work in [show] and [draw] of a puzzle with [state]")
}
