//! The evaluator. With every unknown given a value it is the plain meaning of the language, which
//! checks each solution. With unknowns left open, the same code builds a circuit for the engine.

mod arithmetic;
mod blame;
mod cases;
mod comparison;
mod data;
mod definitions;
mod forecast;
mod functions;
mod index;
mod indirect;
mod lints;
mod logic;
mod loops;
mod memory;
mod moves;
mod rehearsal;
mod rules;
mod variables;
mod varies;

pub use loops::Looping;
pub use moves::{Outcome, Step};
pub use rules::Pass;

use crate::circuit::Circuit;
use crate::diagnostic::{Certainty, Code, Fault, Faults, Faulty, Span, grouped};
use crate::file::{In, Program};
use crate::lang::{Arithmetic, Expr, Form};
use crate::limits::{self, Budget, Halt};
use crate::model::{Fact, Var};
use crate::value::{Array, Open, Value};
use std::rc::Rc;

/// Why an expression has no value.
#[derive(Debug)]
pub enum Stop {
    Undefined,
    /// It depends on something whose fault has been reported.
    Poisoned,
    Halt(Halt),
    Fault(Box<Fault>),
}

pub type Valued<T = Value> = Result<T, Stop>;

impl From<Box<Fault>> for Stop {
    fn from(fault: Box<Fault>) -> Stop {
        Stop::Fault(fault)
    }
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Stop {
        Stop::Halt(halt)
    }
}

impl Stop {
    #[cold]
    pub fn at(self, span: Span) -> Stop {
        match self {
            Stop::Fault(fault) => Stop::Fault(fault.at(span)),
            other => other,
        }
    }

    /// Notes that a fault may not be met once the values are known.
    #[cold]
    fn only(mut self, certainty: Certainty) -> Stop {
        if let Stop::Fault(fault) = &mut self {
            fault.certainty = fault.certainty.max(certainty);
        }
        self
    }

    /// Adds a loop value or a call to a fault on its way out.
    #[cold]
    fn through(mut self, step: impl FnOnce() -> String) -> Stop {
        if let Stop::Fault(fault) = &mut self {
            // Of a long chain, both ends are kept.
            if fault.trail.len() == 7 {
                fault.trail.splice(3..5, ["...".into()]);
            }
            fault.trail.push(step());
        }
        self
    }
}

/// What `[show]` can ask about the plan that was found.
#[derive(Default)]
pub struct PlanValues {
    pub plan: Value,
    pub moves: Value,
    pub cost: Value,
    pub start: Vec<Value>,
    /// For each move, the slots that it sets.
    pub changes: Vec<Vec<(usize, Value)>>,
}

pub struct Eval<'p> {
    pub program: &'p Program<'p>,
    pub budget: &'p Budget,
    /// Reporting a result goes on after Ctrl-C.
    pub finishing: bool,
    is_unlimited: bool,
    pub circuit: Circuit,
    pub faults: Faults,
    pub variables: variables::Variables,
    pub plan: Option<Rc<PlanValues>>,
    /// The unknown that the last `needs-known` fault was waiting for.
    pub blocked_on: Option<Var>,
    /// Present only while generating.
    pub random: Option<crate::random::Random>,
    /// How often `random` has been called. A call that drew a number is not remembered.
    draws: u64,
    data: Vec<memory::Lazy>,
    memory: memory::Memory,
    check_memory: Option<memory::Memory>,
    /// For each function, the calls so far within its outermost unfinished call, that one included.
    nested_calls: Vec<u32>,
    lints: lints::Lints,
    /// The values of loop names and parameters, with the current frame from `base` on.
    stack: Vec<Value>,
    base: usize,
    document: usize,
    calls: Vec<definitions::Call<'p>>,
    /// The elements that loops with `Looping::Keyed` stand at.
    elements: Vec<Value>,
    /// What must hold for the values made so far to be defined. The nearest condition takes them.
    needs: Vec<Fact>,
    /// How many conditions on unknowns guard the current expression.
    guards: u32,
    views: functions::Views,
    pub indirect: indirect::Indirect,
    steps: u64,
    /// The part of `steps` that went into definitions whose results are kept.
    remembered_steps: u64,
    next_poll: u64,
    step_limit: u64,
    stack_top: usize,
}

fn stack_position() -> usize {
    let marker = 0u8;
    std::hint::black_box(&raw const marker) as usize
}

impl<'p> Eval<'p> {
    pub fn new(program: &'p Program<'p>, budget: &'p Budget) -> Self {
        Eval {
            program,
            budget,
            finishing: false,
            is_unlimited: false,
            circuit: Circuit::default(),
            faults: Faults::default(),
            variables: variables::Variables::new(program.variables.len()),
            plan: None,
            blocked_on: None,
            random: None,
            data: vec![memory::Lazy::Untouched; program.data.len()],
            draws: 0,
            memory: memory::Memory::new(program),
            check_memory: None,
            nested_calls: vec![0; program.definitions.len()],
            lints: lints::Lints::default(),
            stack: Vec::new(),
            base: 0,
            document: 0,
            calls: Vec::new(),
            elements: Vec::new(),
            needs: Vec::new(),
            guards: 0,
            views: functions::Views::default(),
            indirect: indirect::Indirect::default(),
            steps: 0,
            remembered_steps: 0,
            next_poll: 2_000,
            step_limit: limits::STEPS,
            stack_top: stack_position(),
        }
    }

    /// Counts work, and looks at the limits now and then.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Valued<()> {
        self.steps += steps as u64;
        if self.steps < self.next_poll { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&mut self) -> Valued<()> {
        self.next_poll = self.steps + 2_000;
        match (self.is_unlimited, self.finishing) {
            (true, _) => {}
            (_, true) => self.budget.poll_limits()?,
            _ => self.budget.poll()?,
        }
        self.circuit.grow(0)?;
        if self.steps > self.step_limit { Err(too_much_work().into()) } else { Ok(()) }
    }

    /// Runs work that only the fixed limits may cut short, such as checking a solution that is already found.
    pub fn without_limits<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was = std::mem::replace(&mut self.is_unlimited, true);
        let result = work(self);
        self.is_unlimited = was;
        result
    }

    /// Lets the work from here on take this many steps.
    pub fn allow_steps(&mut self, steps: u64) {
        self.step_limit = self.steps + steps;
    }

    /// Makes room for an array that is about to be built.
    fn make_room(&mut self, items: u128) -> Valued<usize> {
        let items = crate::value::within_limit(items)?;
        self.budget.reserve(items * size_of::<Value>())?;
        self.spend(items)?;
        Ok(items)
    }

    /// Runs `work` in a new frame that sees the names of `document`.
    #[inline]
    pub fn within<T>(&mut self, document: usize, locals: &[Value], work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.base, self.document);
        (self.base, self.document) = (self.stack.len(), document);
        self.stack.extend_from_slice(locals);
        let result = work(self);
        self.stack.truncate(self.base);
        (self.base, self.document) = outer;
        result
    }

    /// The value of an expression that has to be known and defined.
    pub fn known(&mut self, expr: &'p Expr, what: &str) -> Valued {
        let mark = self.needs.len();
        let value = self.eval(expr);
        let need = self.take_needs(mark);
        match value {
            Ok(value) if value.is_open() || need != Fact::TRUE => {
                let open = if value.is_open() { value } else { Value::truth(need) };
                Err(self.needs_known(&open, what).at(expr.span))
            }
            Err(Stop::Undefined) => Err(Fault::new(Code::Undefined, expr.span, format!("{what} has no value"))
                .label("undefined")
                .help("it reads a missing key, divides by zero, or takes `min` or `max` of nothing; guard that with `if` or `get`")
                .into()),
            other => other,
        }
    }

    pub fn known_entry(&mut self, entry: In<'p, Expr>) -> Valued {
        self.within(entry.document, &[], |eval| eval.known(entry.item, &format!("`{}`", entry.name)))
    }

    /// Notes a fault and goes on; only a limit ends the run.
    pub fn note<T>(&mut self, result: Valued<T>) -> Result<Option<T>, Halt> {
        match result {
            Ok(value) => return Ok(Some(value)),
            Err(Stop::Halt(halt)) => return Err(halt),
            Err(Stop::Fault(fault)) => self.faults.push(self.blame_size(fault)),
            Err(Stop::Undefined | Stop::Poisoned) => {}
        }
        Ok(None)
    }

    #[inline]
    pub fn eval(&mut self, expr: &'p Expr) -> Valued {
        match &expr.form {
            Form::Constant(value) => Ok(value.clone()),
            Form::Local(slot, _) => Ok(self.stack[self.base + *slot as usize].clone()),
            _ => self.compound(expr).map_err(|stop| self.place_fault(stop, expr)),
        }
    }

    fn compound(&mut self, expr: &'p Expr) -> Valued {
        self.steps += 1;
        match &expr.form {
            Form::Constant(_) | Form::Local(..) => self.eval(expr),
            Form::Broken | Form::Name(_) => Err(Stop::Poisoned),
            Form::Global(name) => self.global(*name),
            Form::Call { callee, arguments, .. } => {
                let mark = self.needs.len();
                let result = self.call(*callee, arguments);
                self.false_if_undefined(result, mark, |eval| Ok(eval.calls_condition(*callee)))
            }
            Form::List(items) => match &items[..] {
                [first, second] => {
                    let pair = Value::pair(self.eval(first)?, self.eval(second)?);
                    Ok(checked(pair)?)
                }
                _ => Ok(checked(Value::list(self.eval_all(items)?))?),
            },
            Form::Table(entries) => self.table(entries),
            Form::Template(parts) => Ok(Value::text(self.template(parts)?)),
            Form::Negate(inner) => {
                let value = self.eval(inner)?;
                self.arithmetic(Arithmetic::Multiply, &Value::int(-1), &value)
            }
            Form::Not(_) | Form::Compare(..) | Form::Logic(..) => self.condition(expr).map(Value::truth),
            Form::Arithmetic(operator, parts) => self.binary(*operator, parts),
            Form::Terms(first, rest) => self.terms(first, rest),
            Form::Range(ends) => {
                let (first, last) = self.range_ends(ends)?;
                self.range(&first, &last)
            }
            Form::Join(parts) => {
                let first = self.eval(&parts[0])?;
                parts[1..]
                    .iter()
                    .try_fold(first, |left, part| self.eval(part).and_then(|right| self.join(&left, &right)))
            }
            Form::If(parts) => self.choose(parts),
            Form::Index(array, keys) => {
                let mark = self.needs.len();
                let result = self.index(array, keys);
                self.false_if_undefined(result, mark, |eval| eval.looks_up_boolean(array, keys))
            }
            Form::Loop { key, item, loops } => self.comprehension(key.as_deref(), item, loops),
        }
    }

    fn eval_all(&mut self, exprs: &'p [Expr]) -> Valued<Vec<Value>> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.eval(expr)?);
        }
        Ok(values)
    }

    fn template(&mut self, parts: &'p [Expr]) -> Valued<String> {
        let mut text = String::new();
        for part in parts {
            let value = self.eval(part)?;
            self.require_known(&value, "building a text").map_err(|stop| stop.at(part.span))?;
            value.append_to(&mut text)?;
        }
        self.spend(text.len() / 16)?;
        Ok(text)
    }

    fn table(&mut self, entries: &'p [(Expr, Expr)]) -> Valued {
        let (mut keys, mut items) = (Vec::new(), Vec::new());
        for (key, item) in entries {
            keys.push(self.key(key)?);
            items.push(self.eval(item)?);
        }
        let array =
            Array::keyed(keys, items).map_err(|(at, key)| repeated_key(&key).at(entries[at].0.span))?;
        Ok(checked(array.into())?)
    }

    fn key(&mut self, expr: &'p Expr) -> Valued {
        let key = self.eval(expr)?;
        self.require_known(&key, "a key").map_err(|stop| stop.at(expr.span))?;
        key.check_weight()?;
        Ok(key)
    }

    /// An end that varies may be a fraction, and is then rounded into the range.
    #[inline]
    fn range_ends(&mut self, ends: &'p [Expr; 2]) -> Valued<(Value, Value)> {
        let (first, last) = (self.eval(&ends[0])?, self.eval(&ends[1])?);
        if let (Value::Int(..), Value::Int(..)) = (&first, &last) {
            return Ok((first, last));
        }
        Ok((self.rounded(first, &ends[0], -1)?, self.rounded(last, &ends[1], 1)?))
    }

    /// Rounds down if `sign` is 1, and up if it is -1.
    fn rounded(&mut self, end: Value, expr: &Expr, sign: i64) -> Valued {
        if !end.is_number() || self.fraction(&end)?.1.known() == Some(1) || !self.varies(expr) {
            return Ok(end);
        }
        let floor = self.arithmetic(Arithmetic::FloorDivide, &end, &Value::int(sign))?;
        self.arithmetic(Arithmetic::Multiply, &floor, &Value::int(sign))
    }

    fn range(&mut self, first: &Value, last: &Value) -> Valued {
        for end in [first, last] {
            if end.as_whole().is_none() && !(end.is_open() && end.is_number()) {
                let fault = end.is_not("a whole number");
                let is_letter = end
                    .as_str()
                    .is_some_and(|text| text.chars().count() == 1 && text.starts_with(char::is_alphabetic));
                return Err(if is_letter {
                    fault.help("for letters, write `chars('abcde')`")
                } else {
                    fault
                }
                .into());
            }
        }
        Ok(match first.as_whole().zip(last.as_whole()) {
            Some((first, last)) => Array::range(first, last).into(),
            None => Open::Range(first.clone(), last.clone()).into(),
        })
    }

    fn join(&mut self, left: &Value, right: &Value) -> Valued {
        if let (Some(left), Some(right)) = (left.as_list(), right.as_list()) {
            return Ok(checked(Array::joined(left, right).into())?);
        }
        if let (Some(left), Some(right)) = (left.as_str(), right.as_str()) {
            if left.len() + right.len() > limits::TEXT_BYTES {
                return Err(crate::value::text_too_long().into());
            }
            self.make_room((left.len() + right.len()) as u128 / 16)?;
            return Ok(Value::text([left, right].concat()));
        }
        if let Some(text) =
            [left, right].into_iter().find(|side| side.is_open() && side.type_name() == "text")
        {
            return Err(self.needs_known(text, "building a text"));
        }
        self.lift_either(left, right, Self::join).unwrap_or_else(|| {
            let message = format!("`++` cannot join {} and {}", left.described(), right.described());
            Err(Fault::unplaced(Code::WrongType, message)
                .help("it joins two lists or two texts; write `[item]` for a list of one")
                .unsure_if(left.is_open() || right.is_open())
                .into())
        })
    }

    #[inline]
    fn require_known(&mut self, value: &Value, what: &str) -> Valued<()> {
        if value.is_open() { Err(self.needs_known(value, what)) } else { Ok(()) }
    }

    #[cold]
    pub fn needs_known(&mut self, value: &Value, what: &str) -> Stop {
        self.blocked_on = first_var(value).map(|var| self.circuit.root_of(var));
        Fault::unplaced(
            Code::NeedsKnown,
            format!("{what} needs a known value, but this depends on an unknown"),
        )
        .label("not known before solving")
        .help(match what {
            "an exponent" => "list the powers and pick one, as in `[x ** k for k in 1..9][y]`",
            "this filter" => "a filter on unknowns works directly inside `sum`, `count`, `all` or `any`, as in `count(x > 2 for x in xs)`",
            "the length of the list in a loop" => "loop over all that is possible and filter it, as in `all(... for i in 1..9 if i <= x)`",
            "`in`" | "`start`" | "the key of a variable" => "use known values here, and say the rest in a rule",
            _ => "it works on givens, and in [show]; in a rule, compare the unknowns themselves",
        })
        .into()
    }
}

fn first_var(value: &Value) -> Option<Var> {
    match value {
        Value::Array(array, _) if array.open => {
            array.iter().find(Value::is_open).as_ref().and_then(first_var)
        }
        Value::Open(open) => match &**open {
            Open::Truth(fact) => Some(fact.var()),
            Open::Number(sum, _) => sum.vars().next(),
            Open::Fraction(_, sum) => sum.vars().next(),
            Open::Cases(cases) => cases.first().map(|case| case.0.var()),
            Open::Range(first, last) => first_var(first).or_else(|| first_var(last)),
            Open::Runs(facts) => facts.iter().map(|fact| fact.var()).find(|&var| var != Var::ONE),
        },
        _ => None,
    }
}

/// Refuses an array that is nested too deeply to visit or to free.
#[inline]
fn checked(value: Value) -> Faulty<Value> {
    if let Value::Array(array, _) = &value {
        array.check_depth()?;
    }
    Ok(value)
}

fn repeated_key(key: &Value) -> Box<Fault> {
    Fault::unplaced(Code::RepeatedKey, format!("the key {} comes twice", key.quoted()))
        .help("each key may come once; loop over `unique(...)` to drop repeats")
        .blame(key.place())
}

fn too_much_work() -> Box<Fault> {
    Fault::unplaced(
        Code::SizeLimit,
        format!("working this out takes more than the limit of {} steps", grouped(limits::STEPS)),
    )
    .help("make the loops shorter, or give a part that repeats a name in [let]")
}
