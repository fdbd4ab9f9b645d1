//! Names, definitions and calls. Each definition is worked out once for the same arguments.

use super::{Eval, Stop, Valued, stack_position};
use crate::diagnostic::{Code, Fault, grouped};
use crate::file::{Binding, PlanWord};
use crate::lang::Expr;
use crate::limits;
use crate::model::Fact;
use crate::value::Value;
use rustc_hash::FxHashMap;

#[derive(Clone, Debug)]
pub enum Lazy {
    Untouched,
    Busy,
    /// The value, and what must hold for it to be defined.
    Done(Value, Fact),
    Undefined,
    Poisoned,
}

pub struct Call<'p> {
    pub arguments: &'p [Expr],
    /// The document that the arguments were written in.
    pub caller: usize,
}

type Results = FxHashMap<Box<[Value]>, Lazy>;

pub struct Memo {
    values: Vec<Lazy>,
    calls: Vec<Results>,
    /// The definitions whose results hold only for the current values of the variables.
    fleeting: Vec<usize>,
    is_fleeting: Vec<bool>,
    /// For each function, the calls so far within its outermost unfinished call, that one included.
    nested_calls: Vec<u32>,
}

/// A call that took fewer steps is cheaper to repeat than to remember.
const WORTH_KEEPING: u64 = 24;
const MOST_KEPT: usize = 1 << 20;

impl Memo {
    pub fn new(count: usize) -> Self {
        Memo {
            values: vec![Lazy::Untouched; count],
            calls: vec![Results::default(); count],
            fleeting: Vec::new(),
            is_fleeting: vec![false; count],
            nested_calls: vec![0; count],
        }
    }

    #[inline]
    pub fn forget_fleeting(&mut self) {
        while let Some(at) = self.fleeting.pop() {
            (self.values[at], self.is_fleeting[at]) = (Lazy::Untouched, false);
            // Clearing costs as much as the capacity, which compiling may have made large.
            if self.calls[at].capacity() > 256 {
                self.calls[at] = Results::default()
            } else {
                self.calls[at].clear()
            }
        }
    }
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
            Binding::Definition(at) => match &self.memo.values[at] {
                Lazy::Done(value, Fact::TRUE) => Ok(value.clone()),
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
        self.memo.calls[definition].iter().filter_map(|(arguments, result)| match result {
            Lazy::Done(value, Fact::TRUE) if value.is_open() => Some((&**arguments, value)),
            _ => None,
        })
    }

    fn recall(&mut self, result: Lazy) -> Valued {
        match result {
            Lazy::Done(value, need) => {
                self.need(need)?;
                Ok(value)
            }
            Lazy::Undefined => Err(Stop::Undefined),
            _ => Err(Stop::Poisoned),
        }
    }

    fn definition(&mut self, at: usize) -> Valued {
        match &self.memo.values[at] {
            Lazy::Untouched => {}
            Lazy::Busy => return Err(depends_on_itself(self.program.definitions[at].name).into()),
            result => return self.recall(result.clone()),
        }
        self.memo.values[at] = Lazy::Busy;
        let (before, remembered) = (self.steps, self.remembered_steps);
        let result = self.body(at, &[], self.stack.len());
        self.remembered_steps = remembered + (self.steps - before);
        self.memo.values[at] = result.as_ref().map_or(Lazy::Untouched, Lazy::clone);
        if self.program.varying[at] {
            self.mark_fleeting(at);
        }
        self.recall(result.map_err(|stop| {
            stop.through(|| format!("in the definition of `{}`", self.program.definitions[at].name))
        })?)
    }

    fn mark_fleeting(&mut self, at: usize) {
        if !std::mem::replace(&mut self.memo.is_fleeting[at], true) {
            self.memo.fleeting.push(at);
        }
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
    fn body(&mut self, at: usize, arguments: &'p [Expr], base: usize) -> Valued<Lazy> {
        self.check_depth()?;
        self.spend(1)?;
        let definition = self.program.definitions[at];
        let (outer, mark) = (self.base, self.needs.len());
        self.calls.push(Call { arguments, caller: self.document });
        (self.base, self.document) = (base, definition.document);
        let value = self.eval(&definition.item.body);
        (self.base, self.document) = (outer, self.calls.pop().map_or(0, |call| call.caller));
        let need = self.take_needs(mark);
        match value {
            Ok(value) => Ok(Lazy::Done(value, need)),
            Err(Stop::Undefined) => Ok(Lazy::Undefined),
            Err(stop) => Err(stop),
        }
    }

    /// Like `body`, but refuses a recursion that branches too much, long before it runs out of steps.
    #[inline]
    fn counted_body(&mut self, at: usize, arguments: &'p [Expr], base: usize) -> Valued<Lazy> {
        let earlier = self.memo.nested_calls[at];
        if earlier > limits::RECURSIVE_CALLS {
            return Err(too_many_calls(self.program.definitions[at].name).into());
        }
        self.memo.nested_calls[at] += 1;
        let result = self.body(at, arguments, base);
        if earlier == 0 {
            self.memo.nested_calls[at] = 0;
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
        let comparable = values.iter().all(|value| value.weight() <= limits::ITEMS);
        if comparable && let Some(result) = self.memo.calls[at].get(&values[..]) {
            return Ok(result.clone());
        }
        self.stack.extend(values);
        let (before, remembered) = (self.steps, self.remembered_steps);
        let result = self.counted_body(at, arguments, base).map_err(|stop| {
            let values: Vec<String> =
                self.stack[base..].iter().take(arguments.len()).map(Value::quoted).collect();
            stop.through(|| {
                format!("in the call {}({})", self.program.definitions[at].name, values.join(", "))
            })
        })?;
        let builds_circuit = matches!(&result, Lazy::Done(value, _) if value.is_open());
        if comparable && (self.steps - before >= WORTH_KEEPING || builds_circuit) {
            self.remembered_steps = remembered + (self.steps - before);
            if self.memo.calls[at].len() >= MOST_KEPT {
                self.memo.calls[at].clear();
            }
            self.memo.calls[at].insert(self.stack[base..].into(), result.clone());
            if self.program.varying[at] {
                self.mark_fleeting(at);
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
