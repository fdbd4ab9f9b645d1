//! Unknowns and state variables. Each of their elements is a slot, which is open or has a known value.

use super::definitions::depends_on_itself;
use super::{Eval, Looping, Stop, Valued, repeated_key};
use crate::circuit::MOST_WINDOWED;
use crate::diagnostic::{Code, Fault, Span, closest, grouped, listing};
use crate::file::In;
use crate::file::document::Variable;
use crate::lang::Expr;
use crate::limits::{self, Halt};
use crate::model::{DomainView, Domains, Fact, Sum};
use crate::value::{Array, Exact, Items, Keys, Open, Value};
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub struct Slot {
    /// The possible values, without repeats.
    pub domain: Rc<Array>,
    pub variable: usize,
    /// The position of its first value in `domain`, for a state variable.
    pub start: u128,
    /// Its position in `domain` as a number in the circuit, and its value as an open one.
    open: Option<(Sum, Value)>,
}

#[derive(Clone)]
enum Declared {
    Untouched,
    Busy,
    Poisoned,
    /// `shape` has the keys, unless the variable is a single slot.
    Done {
        first: usize,
        shape: Option<Rc<Array>>,
    },
}

pub struct Variables {
    declared: Vec<Declared>,
    pub slots: Vec<Slot>,
    /// `None` is open.
    values: Vec<Option<Value>>,
    /// Each variable as a whole, built from its slots when asked for.
    wholes: Vec<Option<Value>>,
    /// Domains by the list that they were made from, and its `place_code`.
    domains: FxHashMap<(Exact<Value>, u64), Rc<Array>>,
}

impl Variables {
    pub fn new(count: usize) -> Self {
        let (slots, values, domains) = Default::default();
        Variables {
            declared: vec![Declared::Untouched; count],
            slots,
            values,
            wholes: vec![None; count],
            domains,
        }
    }

    #[inline]
    pub fn slot_at(&self, variable: usize, key: &Value) -> Option<usize> {
        match &self.declared[variable] {
            Declared::Done { first, shape: Some(shape) } if !key.is_open() && key.weight() < 1 << 20 => {
                Some(first + shape.locate(key)? as usize)
            }
            _ => None,
        }
    }

    /// The slots of a variable, and its keys if it has a `for`.
    pub fn layout(&self, variable: usize) -> (std::ops::Range<usize>, Option<&Rc<Array>>) {
        match &self.declared[variable] {
            Declared::Done { first, shape } => {
                (*first..first + shape.as_ref().map_or(1, |shape| shape.len as usize), shape.as_ref())
            }
            _ => (0..0, None),
        }
    }

    pub fn key_of(&self, slot: usize) -> Option<Value> {
        let (slots, shape) = self.layout(self.slots[slot].variable);
        shape.map(|shape| shape.key((slot - slots.start) as u128))
    }

    pub fn position_sum(&self, slot: usize) -> Option<&Sum> {
        self.slots[slot].open.as_ref().map(|open| &open.0)
    }

    pub fn known_value(&self, slot: usize) -> Option<&Value> {
        self.values[slot].as_ref()
    }
}

impl<'p> Eval<'p> {
    /// Declares every variable. Gives whether all could be.
    pub fn declare_all(&mut self) -> Result<bool, Halt> {
        let mut all = true;
        for at in 0..self.program.variables.len() {
            let declared = self.declare(at);
            all &= self.note(declared)?.is_some();
        }
        Ok(all)
    }

    fn declare(&mut self, at: usize) -> Valued<()> {
        let variable = self.program.variables[at];
        match self.variables.declared[at] {
            Declared::Untouched => self.check_depth()?,
            Declared::Busy => return Err(depends_on_itself(variable.name).into()),
            Declared::Poisoned => return Err(Stop::Poisoned),
            Declared::Done { .. } => return Ok(()),
        }
        self.variables.declared[at] = Declared::Busy;
        let declared = self.within(variable.document, &[], |eval| eval.lay_out(at, variable));
        self.variables.declared[at] = Declared::Poisoned;
        self.variables.declared[at] = self.note(declared)?.ok_or(Stop::Poisoned)?;
        Ok(())
    }

    fn lay_out(&mut self, at: usize, variable: In<'p, Variable>) -> Valued<Declared> {
        let Variable { loops, loops_span, domain, start } = variable.item;
        self.lint_domain(domain);
        let too_many = || {
            let message = format!(
                "`{}` takes the puzzle past the limit of {} variables",
                variable.name,
                grouped(limits::UNKNOWNS)
            );
            Stop::from(
                Fault::new(Code::SizeLimit, *loops_span, message).help("make the board or the range smaller"),
            )
        };
        if let Some(outer) = loops.first().filter(|outer| outer.filters.is_empty()) {
            let count = self.source(&outer.source)?.len.try_into().unwrap_or(usize::MAX);
            let (passes, is_exact) = self.least_passes(count, loops)?;
            if count > limits::UNKNOWNS || is_exact && passes > limits::UNKNOWNS as u128 {
                return Err(too_many());
            }
        }
        let (mut keys, mut slots) = (Vec::new(), Vec::new());
        let mut shared: Option<Rc<Array>> = None;
        let is_shared = !domain.uses_locals();
        let passes = self.each(loops, Looping::Keyed, Fact::TRUE, &mut |eval, _| {
            if !loops.is_empty() {
                keys.push(eval.loop_key(loops.len()));
                eval.require_known(&keys[keys.len() - 1], "the key of a variable")
                    .map_err(|stop| stop.at(*loops_span))?;
            }
            let values = shared
                .clone()
                .map_or_else(|| eval.domain(domain).map_err(|stop| stop.at(domain.span)), Ok)?;
            shared = Some(values.clone()).filter(|_| is_shared);
            let start = start.as_ref().map_or(Ok(0), |start| eval.start(variable.name, start, &values))?;
            slots.push(Slot { domain: values, variable: at, start, open: None });
            if slots.len() + eval.variables.slots.len() > limits::UNKNOWNS {
                Err(too_many())
            } else {
                Ok(true)
            }
        });
        if let Err(Stop::Undefined) = passes {
            return Err(Fault::new(Code::Undefined, *loops_span, "this loop has no value")
                .help("loop over known values")
                .into());
        }
        passes?;
        let items = vec![Value::None; keys.len()];
        let shape = Array::keyed(keys, items).map_err(|(_, key)| repeated_key(&key).at(*loops_span))?;
        let first = self.variables.slots.len();
        self.variables.slots.extend(slots);
        self.variables.values.resize(self.variables.slots.len(), None);
        Ok(Declared::Done { first, shape: Some(Rc::new(shape)).filter(|_| !loops.is_empty()) })
    }

    fn domain(&mut self, expr: &'p Expr) -> Valued<Rc<Array>> {
        let value = self.known(expr, "`in`")?;
        let array = value.as_array().ok_or_else(|| {
            let fault = value.is_not("a list of the possible values");
            if value.as_str().is_some() {
                fault
            } else {
                fault.help("write a range such as \"1..9\", a list, or the word \"bool\"")
            }
        })?;
        if matches!(array.items, Items::Range { .. } | Items::Cells { .. }) {
            return Ok(array);
        }
        self.make_room(array.weight.into())?;
        let is_plain = array.iter().all(|item| !matches!(item, Value::Bool(..)));
        let key = (Exact(value.clone()), value.place_code());
        if let Some(domain) = self.variables.domains.get(&key) {
            return Ok(domain.clone());
        }
        let mut items: Vec<Value> =
            array.iter().collect::<indexmap::IndexSet<_, rustc_hash::FxBuildHasher>>().into_iter().collect();
        // In rising order, a bound on the number is a bound on its position.
        if items.iter().all(Value::is_number) {
            items.sort_by_key(Value::as_ratio);
        }
        let is_range = is_plain
            && items.len() > 64
            && items
                .windows(2)
                .all(|pair| pair[0].as_whole().is_some_and(|low| Some(low + 1) == pair[1].as_whole()));
        let domain = Rc::new(match items.first().and_then(Value::as_whole).filter(|_| is_range) {
            Some(first) => Array::range(first, first + items.len() as i128 - 1),
            None => Array::stored(Keys::List, items),
        });
        self.variables.domains.insert(key, domain.clone());
        Ok(domain)
    }

    fn start(&mut self, name: &str, expr: &'p Expr, domain: &Array) -> Valued<u128> {
        let value = self.known(expr, "`start`")?;
        value.check_weight().map_err(|fault| fault.at(expr.span))?;
        domain.position(&value).ok_or_else(|| {
            let possible: Vec<Value> = domain.iter().take(100).collect();
            let help = match value
                .as_str()
                .and_then(|text| closest(text, possible.iter().filter_map(Value::as_str)))
            {
                Some(near) => format!("did you mean '{near}'?"),
                None if value.as_array().is_some_and(|all| all.len > 0 && domain.position(&all.item(0)).is_some()) => {
                    "`start` is one element's value; put the list under [given], and write `start = \"list[i]\"`".into()
                }
                None => format!("it can be {}", listing(possible.iter().map(Value::quoted), "or")),
            };
            let fault = Fault::new(
                Code::BadStart,
                expr.span,
                format!("`{name}` cannot start as {}, which is not among its `in`", value.quoted()),
            );
            fault
                .help(if possible.is_empty() { "its `in` is empty".into() } else { help })
                .blame(value.nearest_place())
                .into()
        })
    }

    #[inline]
    pub fn variable(&mut self, at: usize) -> Valued {
        if let Some(whole) = &self.variables.wholes[at] {
            return Ok(whole.clone());
        }
        self.declare(at)?;
        let (slots, shape) = self.variables.layout(at);
        let Some(keys) = shape.map(|shape| shape.keys.clone()) else { return self.slot_value(slots.start) };
        self.spend(slots.len())?;
        let mut items = Vec::with_capacity(slots.len());
        for slot in slots {
            items.push(self.slot_value(slot)?);
        }
        Ok(self.variables.wholes[at].insert(Array::stored(keys, items).into()).clone())
    }

    #[inline]
    pub fn slot_value(&mut self, slot: usize) -> Valued {
        match &self.variables.values[slot] {
            Some(value) => Ok(value.clone()),
            None => self.open_value(slot),
        }
    }

    /// The value of a slot as the circuit knows it.
    pub fn open_value(&mut self, slot: usize) -> Valued {
        let Slot { domain, variable, open, .. } = &self.variables.slots[slot];
        if let Some((_, value)) = open {
            return Ok(value.clone());
        }
        let (domain, variable) = (domain.clone(), self.program.variables[*variable]);
        let (position, value) = self
            .open(&domain, variable.name.starts_with('_'))
            .map_err(|stop| stop.at(variable.item.domain.span))?;
        self.variables.slots[slot].open = Some((position, value.clone()));
        Ok(value)
    }

    fn open(&mut self, domain: &Rc<Array>, helper: bool) -> Valued<(Sum, Value)> {
        self.spend(1)?;
        let last = domain.len as i128 - 1;
        if last < 0 {
            // The puzzle has no solution, and its rules cannot be worked out.
            return Err(Stop::Poisoned);
        }
        let position = self.circuit.number(0, last, helper);
        if position.terms.len() > 1 {
            let in_range = self.circuit.at_most_zero(position.clone().plus(-last));
            self.circuit.axioms.push(in_range);
        }
        if let Items::Range { first } = domain.items {
            return Ok((position.clone(), self.number(position.plus(first), Sum::constant(1))?));
        }
        let Some(var) = position.vars().next() else { return Ok((position, domain.item(0))) };
        if self.program.is_plan && last > MOST_WINDOWED {
            return self.item_at(domain, &position).map(|value| (position, value));
        }
        if matches!((last, domain.item(0), domain.item(1)), (1, Value::Bool(false, _), Value::Bool(true, _)))
        {
            return Ok((position, Open::Truth(var.is(1)).into()));
        }
        self.circuit.grow(8 * domain.size()?)?;
        self.make_room(8 * domain.len)?;
        let cases =
            domain.iter().zip(0..).map(|(value, at)| (self.circuit.has_value(var, at), value)).collect();
        Ok((position, self.merge(cases)?))
    }

    /// Gives a slot a known value, or with `None` leaves it open again.
    #[inline]
    pub fn set_slot(&mut self, slot: usize, value: Option<Value>) {
        self.variables.values[slot] = value;
        self.variables.wholes[self.variables.slots[slot].variable] = None;
        self.memory.forget_fleeting();
    }

    #[inline]
    pub fn set_position(&mut self, slot: usize, position: u128) {
        self.set_slot(slot, Some(self.variables.slots[slot].domain.item(position)));
    }

    /// Forgets the definitions that depend on the variables or the plan.
    pub fn forget_definitions(&mut self) {
        self.memory.forget_fleeting();
    }

    pub fn open_all(&mut self) {
        (0..self.variables.slots.len()).for_each(|slot| self.set_slot(slot, None));
    }

    pub fn set_start(&mut self) {
        (0..self.variables.slots.len())
            .for_each(|slot| self.set_position(slot, self.variables.slots[slot].start));
    }

    /// Gives every slot its value in a solution of the model.
    pub fn set_solution(&mut self, solution: &Domains) {
        self.allow_steps(limits::STEPS);
        for slot in 0..self.variables.slots.len() {
            let position = self
                .variables
                .position_sum(slot)
                .map_or(0, |sum| self.circuit.tables.value(sum, |var| solution.low(var)));
            self.set_position(slot, position as u128);
        }
    }

    /// Such as `digit[2, 3]` or `house.red`.
    pub fn slot_name(&self, slot: usize) -> String {
        let name = self.program.variables[self.variables.slots[slot].variable].name;
        match self.variables.key_of(slot) {
            None => name.into(),
            Some(key) if key.as_str().is_some_and(crate::lang::is_name) => format!("{name}.{key}"),
            Some(key) if key.as_list().is_some_and(|list| list.len > 1) => format!("{name}{}", key.quoted()),
            Some(key) => format!("{name}[{}]", key.quoted()),
        }
    }

    pub fn slot_span(&self, slot: usize) -> Span {
        self.program.variables[self.variables.slots[slot].variable].span
    }
}
