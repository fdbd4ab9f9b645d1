//! Names, definitions and calls. Each definition is worked out once for the same arguments.

use super::memory::{Lazy, Recall, Remembered, WORTH_KEEPING};
use super::varies::VaryingParameters;
use super::{Eval, Stop, Valued, stack_position};
use crate::diagnostic::{Code, Fault, grouped};
use crate::file::{Binding, PlanWord};
use crate::lang::Expr;
use crate::limits;
use crate::model::Fact;
use crate::value::Value;
use std::cell::Cell;

pub struct Call<'p> {
    pub arguments: &'p [Expr],
    /// The document that the arguments were written in.
    pub caller: usize,
    pub rests_on: Cell<VaryingParameters>,
}

/// What the body of a definition came to.
struct Worked {
    result: Lazy,
    rests_on: VaryingParameters,
}

impl<'p> Eval<'p> {
    #[inline]
    pub(super) fn binding(&self, name: u32) -> Binding {
        self.program.links[self.document][name as usize]
    }

    #[inline]
    pub(super) fn global(&mut self, name: u32) -> Valued {
        match self.binding(name) {
            Binding::Given(at) => self.given(at),
            Binding::Definition(at) => match self.memory.value(at) {
                Lazy::Done { value, defined: Fact::TRUE } => Ok(value.clone()),
                _ => self.definition(at),
            },
            Binding::Variable(at) => self.variable(at),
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
        self.memory.open_calls(definition)
    }

    /// Runs `work` with a memory that compiling and searching never touch, so that a wrong entry in theirs
    /// cannot vouch for the answer that it led to.
    pub fn checking<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut other = self.check_memory.take().unwrap_or_else(|| self.memory.without_calls(self.program));
        // Only the memory in use hears of changes to the variables.
        self.memory.forget_fleeting();
        std::mem::swap(&mut self.memory, &mut other);
        let result = work(self);
        self.memory.forget_fleeting();
        std::mem::swap(&mut self.memory, &mut other);
        self.check_memory = Some(other);
        result
    }

    fn recall(&mut self, result: Lazy) -> Valued {
        match result {
            Lazy::Done { value, defined } => {
                self.need(defined)?;
                Ok(value)
            }
            Lazy::Undefined => Err(Stop::Undefined),
            _ => Err(Stop::Poisoned),
        }
    }

    fn definition(&mut self, at: usize) -> Valued {
        match self.memory.value(at) {
            Lazy::Untouched => {}
            Lazy::Busy => return Err(depends_on_itself(self.program.definitions[at].name).into()),
            result => return self.recall(result.clone()),
        }
        self.memory.set_value(at, Lazy::Busy);
        let (before, remembered) = (self.steps, self.remembered_steps);
        let result = self.body(at, &[], self.stack.len()).map(|worked| worked.result);
        self.remembered_steps = remembered + (self.steps - before);
        self.memory.set_value(at, result.as_ref().map_or(Lazy::Untouched, Lazy::clone));
        if self.program.varying[at] {
            self.memory.mark_fleeting(at);
        }
        self.recall(result.map_err(|stop| {
            stop.through(|| format!("in the definition of `{}`", self.program.definitions[at].name))
        })?)
    }

    pub(super) fn check_depth(&self) -> Valued<()> {
        if self.calls.len() < limits::CALL_DEPTH
            && self.stack_top.abs_diff(stack_position()) < limits::STACK_IN_USE
        {
            return Ok(());
        }
        Err(Fault::unplaced(Code::TooDeep, format!("the calls go too deep here; the limit is {}", grouped(limits::CALL_DEPTH)))
            .help("a function that calls itself needs an end that known values decide, as in `0 if k == 0 else f(k - 1)`")
            .into())
    }

    /// Evaluates a definition whose arguments stand on the stack from `base` on.
    #[inline]
    fn body(&mut self, at: usize, arguments: &'p [Expr], base: usize) -> Valued<Worked> {
        self.check_depth()?;
        self.spend(1)?;
        let definition = self.program.definitions[at];
        let (outer, mark) = (self.base, self.needs.len());
        self.calls.push(Call { arguments, caller: self.document, rests_on: Cell::default() });
        (self.base, self.document) = (base, definition.document);
        let value = self.eval(&definition.item.body);
        let rests_on = self.calls.last().map(|call| call.rests_on.get()).unwrap_or_default();
        (self.base, self.document) = (outer, self.calls.pop().map_or(0, |call| call.caller));
        let need = self.take_needs(mark);
        match value {
            Ok(value) => Ok(Worked { result: Lazy::Done { value, defined: need }, rests_on }),
            Err(Stop::Undefined) => Ok(Worked { result: Lazy::Undefined, rests_on }),
            Err(stop) => Err(stop),
        }
    }

    /// Like `body`, but refuses a recursion that branches too much, long before it runs out of steps.
    #[inline]
    fn counted_body(&mut self, at: usize, arguments: &'p [Expr], base: usize) -> Valued<Worked> {
        let earlier = self.nested_calls[at];
        if earlier > limits::RECURSIVE_CALLS {
            return Err(too_many_calls(self.program.definitions[at].name).into());
        }
        self.nested_calls[at] += 1;
        let result = self.body(at, arguments, base);
        if earlier == 0 {
            self.nested_calls[at] = 0;
        }
        result
    }

    #[inline]
    pub(super) fn call(&mut self, callee: u32, arguments: &'p [Expr]) -> Valued {
        match self.binding(callee) {
            Binding::Builtin(builtin) => self.builtin(builtin, arguments),
            Binding::Definition(at) => {
                let base = self.stack.len();
                let result = self.function(at, arguments, base);
                self.stack.truncate(base);
                self.recall(result?)
            }
            Binding::Move(at) => {
                let mut call = self.eval_all(arguments)?;
                call.insert(0, Value::text(self.program.moves[at].name));
                Ok(super::checked(Value::list(call))?)
            }
            _ => Err(Stop::Poisoned),
        }
    }

    fn function(&mut self, at: usize, arguments: &'p [Expr], base: usize) -> Valued<Lazy> {
        // The arguments' own loops use the slots above `base`, so all are worked out before any is pushed.
        let mut values = smallvec::SmallVec::<[Value; 4]>::new();
        for argument in arguments {
            values.push(self.eval(argument)?);
        }
        let is_comparable = values.iter().all(|value| value.weight() <= limits::ITEMS);
        match if is_comparable { self.memory.recall(at, &values) } else { Recall::WorkOut } {
            Recall::Use { result, rests_on } if self.all_vary(rests_on, arguments) => return Ok(result),
            Recall::Use { .. } | Recall::WorkOut => {}
            Recall::WorkOutWithoutPlaces => {
                for value in values.iter_mut().filter(|value| value.place_code() != 0) {
                    self.make_room(value.weight().into())?;
                    *value = value.without_places();
                }
            }
        }
        self.stack.extend(values);
        let (before, remembered, draws) = (self.steps, self.remembered_steps, self.draws);
        let Worked { result, rests_on } = self.counted_body(at, arguments, base).map_err(|stop| {
            let values: Vec<String> =
                self.stack[base..].iter().take(arguments.len()).map(Value::quoted).collect();
            stop.through(|| {
                format!("in the call {}({})", self.program.definitions[at].name, values.join(", "))
            })
        })?;
        let steps = self.steps - before;
        let builds_circuit = matches!(&result, Lazy::Done { value, .. } if value.is_open());
        if is_comparable && draws == self.draws && (steps >= WORTH_KEEPING || builds_circuit) {
            self.remembered_steps = remembered + steps;
            let values = &self.stack[base..];
            let place_code = Value::place_code_of_all(values);
            self.memory.keep(at, values, Remembered { result: result.clone(), rests_on, place_code, steps });
            if self.program.varying[at] {
                self.memory.mark_fleeting(at);
            }
        }
        Ok(result)
    }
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
