//! Unknowns and state variables. Each of their elements is a slot, which is open or has a known value.

use super::meter::Metered;
use super::operations::Operations;
use super::{Eval, Stop, Valued, declare};
use crate::circuit::MOST_WINDOWED;
use crate::diagnostic::Span;
use crate::model::{DomainView, Domains, Sum};
use crate::value::{Array, Exact, Items, Keys, Open, Value};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone)]
pub struct Slot {
    /// The possible values, without repeats.
    pub domain: Rc<Array>,
    pub variable: usize,
    /// The position of its first value in `domain`, for a state variable.
    pub start: u128,
    opened: Option<OpenSlot>,
}

impl Slot {
    pub(super) fn new(domain: Rc<Array>, variable: usize, start: u128) -> Self {
        Slot { domain, variable, start, opened: None }
    }
}

/// A slot as the circuit knows it.
#[derive(Clone)]
struct OpenSlot {
    /// The position of its value in its domain.
    position: Sum,
    value: Value,
}

/// How far the declaration of a variable has come.
#[derive(Clone)]
pub(super) enum Declared {
    Untouched,
    Busy,
    Poisoned,
    /// `shape` has the keys, unless the variable is a single slot.
    Done {
        first: usize,
        shape: Option<Rc<Array>>,
    },
}

#[derive(Clone)]
pub struct Variables {
    declared: Vec<Declared>,
    /// The slots of one variable stand together, in the order of its keys.
    pub slots: Vec<Slot>,
    /// For each slot. `None` is open.
    values: Vec<Option<Value>>,
    /// Each variable as a whole, built from its slots when asked for.
    wholes: Vec<Option<Value>>,
    /// Domains by the list that they were made from, and its `place_code`.
    domains: FxHashMap<(Exact<Value>, u64), Rc<Array>>,
}

impl Variables {
    pub(super) fn new(count: usize) -> Self {
        Variables {
            declared: vec![Declared::Untouched; count],
            slots: Vec::new(),
            values: Vec::new(),
            wholes: vec![None; count],
            domains: FxHashMap::default(),
        }
    }

    /// Whether no slot has a value or is in the circuit.
    pub(super) fn are_untouched(&self) -> bool {
        self.values.iter().all(Option::is_none) && self.slots.iter().all(|slot| slot.opened.is_none())
    }

    pub(super) fn declared(&self, variable: usize) -> &Declared {
        &self.declared[variable]
    }

    pub(super) fn set_declared(&mut self, variable: usize, declared: Declared) {
        self.declared[variable] = declared;
    }

    /// Adds open slots, and gives the number of the first.
    pub(super) fn add_slots(&mut self, slots: Vec<Slot>) -> usize {
        let first = self.slots.len();
        self.slots.extend(slots);
        self.values.resize(self.slots.len(), None);
        first
    }

    /// The possible values that a known array offers. Slots with the same `in` share them.
    pub(super) fn domain_of(&mut self, array: Rc<Array>, work: &mut Metered) -> Valued<Rc<Array>> {
        if matches!(array.items, Items::Range { .. } | Items::Cells { .. }) {
            return Ok(array);
        }
        work.make_room(array.weight.into())?;
        let value = Value::from(array.clone());
        let place_code = value.place_code();
        Ok(self
            .domains
            .entry((Exact(value), place_code))
            .or_insert_with(|| Rc::new(tidy_domain(&array)))
            .clone())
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
    pub fn layout(&self, variable: usize) -> (Range<usize>, Option<&Rc<Array>>) {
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

    /// The position of a slot's value in its domain, once the slot is in the circuit.
    pub fn position_sum(&self, slot: usize) -> Option<&Sum> {
        self.slots[slot].opened.as_ref().map(|opened| &opened.position)
    }

    pub fn known_value(&self, slot: usize) -> Option<&Value> {
        self.values[slot].as_ref()
    }

    #[inline]
    fn set(&mut self, slot: usize, value: Option<Value>) {
        self.values[slot] = value;
        self.wholes[self.slots[slot].variable] = None;
    }
}

/// The items without repeats; numbers in rising order, and many in a row as a range.
fn tidy_domain(array: &Array) -> Array {
    let mut items: Vec<Value> = array.iter().collect::<IndexSet<_, FxBuildHasher>>().into_iter().collect();
    // In rising order, a bound on the number is a bound on its position.
    if items.iter().all(Value::is_number) {
        items.sort_by_key(Value::as_ratio);
    }
    let follows = |pair: &[Value]| pair[0].as_whole().is_some_and(|low| Some(low + 1) == pair[1].as_whole());
    let is_range = items.len() > 64
        && !items.iter().any(|item| matches!(item, Value::Bool(..)))
        && items.windows(2).all(follows);
    match items.first().and_then(Value::as_whole).filter(|_| is_range) {
        Some(first) => Array::range(first, first + items.len() as i128 - 1),
        None => Array::stored(Keys::List, items),
    }
}

/// Adds a choice among the items of `domain` to the circuit.
fn open_slot(ops: &mut Operations, domain: &Rc<Array>, is_helper: bool) -> Valued<OpenSlot> {
    ops.spend(1)?;
    let last = domain.len as i128 - 1;
    if last < 0 {
        // The puzzle has no solution, and its rules cannot be worked out.
        return Err(Stop::Poisoned);
    }
    let position = ops.circuit.number(0, last, is_helper);
    if position.terms.len() > 1 {
        let in_range = ops.circuit.at_most_zero(position.clone().plus(-last));
        ops.circuit.axioms.push(in_range);
    }
    let is_boolean = || {
        last == 1 && matches!((domain.item(0), domain.item(1)), (Value::Bool(false, _), Value::Bool(true, _)))
    };
    let value = match (&domain.items, position.vars().next()) {
        (Items::Range { first }, _) => ops.whole_number(position.clone().plus(*first))?,
        (_, None) => domain.item(0),
        _ if ops.is_plan() && last > MOST_WINDOWED => ops.item_at(domain, &position)?,
        (_, Some(var)) if is_boolean() => Open::Truth(var.is(1)).into(),
        (_, Some(var)) => {
            ops.circuit.grow(8 * domain.size()?)?;
            ops.make_room(8 * domain.len)?;
            let cases =
                domain.iter().zip(0..).map(|(value, at)| (ops.circuit.has_value(var, at), value)).collect();
            ops.merge(cases)?
        }
    };
    Ok(OpenSlot { position, value })
}

impl Eval<'_> {
    /// A variable as a whole: an array of its slots, or the value of its only one.
    #[inline]
    pub fn variable(&mut self, at: usize) -> Valued {
        if let Some(whole) = &self.variables.wholes[at] {
            return Ok(whole.clone());
        }
        declare::declare(self, at)?;
        let (slots, shape) = self.variables.layout(at);
        let Some(keys) = shape.map(|shape| shape.keys.clone()) else { return self.slot_value(slots.start) };
        self.spend(slots.len())?;
        let mut items = Vec::with_capacity(slots.len());
        for slot in slots {
            items.push(self.slot_value(slot)?);
        }
        let whole = self.meter.check_nesting(Array::stored(keys, items).into())?;
        Ok(self.variables.wholes[at].insert(whole).clone())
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
        let Slot { domain, variable, opened, .. } = &self.variables.slots[slot];
        if let Some(opened) = opened {
            return Ok(opened.value.clone());
        }
        let (domain, variable) = (domain.clone(), self.program.variables[*variable]);
        let opened = open_slot(&mut self.operations(), &domain, variable.name.starts_with('_'))
            .map_err(|stop| stop.at(variable.item.domain.span))?;
        Ok(self.variables.slots[slot].opened.insert(opened).value.clone())
    }

    /// Gives a slot a known value, or with `None` leaves it open again.
    #[inline]
    pub fn set_slot(&mut self, slot: usize, value: Option<Value>) {
        self.variables.set(slot, value);
        self.memo.forget_fleeting();
    }

    #[inline]
    pub fn set_position(&mut self, slot: usize, position: u128) {
        self.set_slot(slot, Some(self.variables.slots[slot].domain.item(position)));
    }

    pub fn open_all(&mut self) {
        for slot in 0..self.variables.slots.len() {
            self.set_slot(slot, None);
        }
    }

    pub fn set_start(&mut self) {
        for slot in 0..self.variables.slots.len() {
            self.set_position(slot, self.variables.slots[slot].start);
        }
    }

    /// Gives every slot its value in a solution of the model.
    pub fn set_solution(&mut self, solution: &Domains) {
        self.renew_steps();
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
