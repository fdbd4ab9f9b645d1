//! Loops and comprehensions.

use super::forecast::Pace;
use super::{Eval, Stop, Valued, checked, repeated_key, too_much_work};
use crate::diagnostic::{Code, Fault, plural};
use crate::lang::{Clause, Expr, Form, Pattern};
use crate::limits;
use crate::model::Fact;
use crate::value::{Array, Items, Keys, Value, within_limit};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Looping {
    /// Filters must be known.
    Plain,
    /// Like `Plain`, and each pass stores an item.
    Stored,
    /// Filters may depend on unknowns; the body is told when its pass counts.
    Guarded,
    /// Like `Plain`, and the elements are kept for `loop_elements`.
    Keyed,
    /// Like `Keyed` with guards, and an undefined source only has no passes.
    Moves,
}

/// Gets the fact under which the pass counts, and says whether to go on.
pub type Body<'b, 'p> = &'b mut dyn FnMut(&mut Eval<'p>, Fact) -> Valued<bool>;

impl<'p> Eval<'p> {
    /// Runs `body` for each pass of `loops`, with their names bound. Gives false if it stopped early.
    pub fn each(
        &mut self,
        loops: &'p [Clause],
        how: Looping,
        guard: Fact,
        body: Body<'_, 'p>,
    ) -> Valued<bool> {
        let Some((clause, inner)) = loops.split_first() else { return body(self, guard) };
        if self.indirect.may_compute
            && matches!(how, Looping::Guarded | Looping::Moves)
            && let Some(cells) = self.cells_near_open_cell(&clause.source)?
        {
            return self.each_offered(loops, cells, how, guard, body);
        }
        let source = match self.source(&clause.source) {
            Err(Stop::Undefined) if how == Looping::Moves => return Ok(true),
            source => source?,
        };
        let count = source.size().map_err(|fault| fault.at(clause.source.span))?;
        if count >= 16 && !inner.is_empty() {
            let (passes, is_exact) = self.least_passes(count, loops)?;
            if passes > limits::STEPS.into() {
                return Err(too_much_work().at(clause.source.span).into());
            } else if is_exact && how == Looping::Stored {
                within_limit(passes)?;
            }
        }
        let (slots, elements, mut pace) = (self.stack.len(), self.elements.len(), Pace::default());
        let mut lazy = source.iter();
        for done in 0..count {
            let element = match &source.items {
                Items::Stored(items) => items[done].clone(),
                _ => lazy.next().unwrap_or_default(),
            };
            self.steps += 1;
            if self.steps >= self.next_poll {
                self.poll().map_err(|stop| stop.at(clause.source.span))?;
            }
            if done >= 2 && done.is_power_of_two() {
                pace.check(self, done, count).map_err(|fault| fault.at(clause.source.span))?;
            }
            if matches!(how, Looping::Keyed | Looping::Moves) {
                self.elements.push(element.clone());
            }
            let result = self
                .bind(&clause.pattern, element)
                .and_then(|()| self.filtered(clause, inner, how, guard, body));
            let result = result.map_err(|stop| self.in_pass(stop, clause, slots));
            self.stack.truncate(slots);
            self.elements.truncate(elements);
            if !result? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Like `each`, where each element of the first loop is there only if its fact holds.
    fn each_offered(
        &mut self,
        loops: &'p [Clause],
        offers: Vec<(Fact, Value)>,
        how: Looping,
        guard: Fact,
        body: Body<'_, 'p>,
    ) -> Valued<bool> {
        let (slots, elements) = (self.stack.len(), self.elements.len());
        for (offered, element) in offers {
            let guard = self.circuit.and(guard, offered);
            self.elements.extend((how == Looping::Moves).then(|| element.clone()));
            let result = self.under(offered, |eval| {
                eval.bind(&loops[0].pattern, element)?;
                eval.filtered(&loops[0], &loops[1..], how, guard, body)
            });
            self.stack.truncate(slots);
            self.elements.truncate(elements);
            if result? == Some(false) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline]
    fn filtered(
        &mut self,
        clause: &'p Clause,
        inner: &'p [Clause],
        how: Looping,
        guard: Fact,
        body: Body<'_, 'p>,
    ) -> Valued<bool> {
        let mut kept = Fact::TRUE;
        for filter in &clause.filters {
            let fact = self.guarded_condition(filter, kept)?;
            if fact.constant().is_none() && matches!(how, Looping::Plain | Looping::Stored | Looping::Keyed) {
                return Err(self.needs_known(&Value::truth(fact), "this filter").at(filter.span));
            }
            kept = self.circuit.and(kept, fact);
            if kept == Fact::FALSE {
                return Ok(true);
            }
        }
        if kept == Fact::TRUE {
            return if inner.is_empty() { body(self, guard) } else { self.each(inner, how, guard, body) };
        }
        let guard = self.circuit.and(guard, kept);
        Ok(self.under(kept, |eval| eval.each(inner, how, guard, body))?.unwrap_or(true))
    }

    #[cold]
    fn in_pass(&self, stop: Stop, clause: &Clause, slots: usize) -> Stop {
        let Stop::Fault(fault) = stop else { return stop };
        let bound = &self.stack[slots.min(self.stack.len())..];
        let names = clause.pattern.names();
        let values: Vec<String> =
            names.iter().zip(bound).map(|(name, value)| format!("{name} = {}", value.quoted())).collect();
        let mut fault = fault.blame(bound.first().map(Value::nearest_place).unwrap_or_default());
        match fault.trail.last_mut().filter(|last| last.starts_with("with ") && last.len() < 200) {
            _ if values.is_empty() => {}
            Some(last) => last.insert_str(5, &(values.join(", ") + ", ")),
            None => return Stop::Fault(fault).through(|| format!("with {}", values.join(", "))),
        }
        Stop::Fault(fault)
    }

    /// The items that a loop visits.
    #[inline]
    pub(super) fn source(&mut self, expr: &'p Expr) -> Valued<Rc<Array>> {
        let mark = self.needs.len();
        match self.eval(expr)? {
            Value::Array(array, _) if mark == self.needs.len() || !self.program.is_plan => Ok(array),
            value => self.unusual_source(&value, mark).map_err(|stop| stop.at(expr.span)),
        }
    }

    fn unusual_source(&mut self, value: &Value, mark: usize) -> Valued<Rc<Array>> {
        // Grounding a move would otherwise lose track of when its source is defined.
        if self.program.is_plan
            && let Some(&need) = self.needs.get(mark)
        {
            return Err(self.needs_known(&Value::truth(need), "a loop"));
        }
        self.array(value, "a loop")
    }

    /// The value as an array with known keys. A choice among arrays of one shape is an array of choices.
    pub(super) fn array(&mut self, value: &Value, what: &str) -> Valued<Rc<Array>> {
        if let Some(array) = value.as_array() {
            return Ok(array);
        }
        if value.is_number() || !value.is_open() {
            return Err(value.is_no_list(what).into());
        }
        let cases = self.alternatives(value)?.unwrap_or_default();
        let arrays: Option<Vec<_>> = cases.iter().map(|case| case.1.as_array()).collect();
        let same_keys = |arrays: &Vec<Rc<Array>>| {
            arrays.windows(2).all(|pair| Value::from(pair[0].key_list()) == pair[1].key_list().into())
        };
        let Some(arrays) = arrays.filter(|arrays| !arrays.is_empty() && same_keys(arrays)) else {
            return Err(self.needs_known(value, &format!("the length of the list in {what}")));
        };
        self.make_room(arrays[0].len * arrays.len() as u128)?;
        let column = |at| {
            self.merge(cases.iter().zip(&arrays).map(|(case, array)| (case.0, array.item(at))).collect())
        };
        let items = (0..arrays[0].len).map(column).collect::<Valued<_>>()?;
        Ok(Rc::new(Array::stored(arrays[0].keys.clone(), items)))
    }

    #[inline]
    pub(super) fn bind(&mut self, pattern: &Pattern, element: Value) -> Valued<()> {
        match (pattern, element) {
            (Pattern::Name(_), element) => self.stack.push(element),
            (Pattern::Unpack(parts, _), Value::Pair(row, column, place))
                if matches!(parts[..], [Pattern::Name(_), Pattern::Name(_)]) =>
            {
                self.stack.extend([Value::Int(row.into(), place), Value::Int(column.into(), place)]);
            }
            (Pattern::Unpack(parts, span), element) => {
                self.unpack(parts, &element).map_err(|stop| stop.at(*span))?
            }
        }
        Ok(())
    }

    fn unpack(&mut self, parts: &[Pattern], element: &Value) -> Valued<()> {
        let array = if element.is_open() && !element.is_number() {
            Some(self.array(element, "a pattern")?)
        } else {
            element.as_array()
        };
        let Some(array) = array.filter(|array| array.len == parts.len() as u128) else {
            let message =
                format!("{} cannot be unpacked into {}", element.described(), plural(parts.len(), "name"));
            let help = format!("each item of the loop must be a list of {}", parts.len());
            return Err(Fault::unplaced(Code::WrongType, message).help(help).blame(element.place()).into());
        };
        parts.iter().zip(array.iter()).try_for_each(|(part, item)| self.bind(part, item))
    }

    /// The elements that the innermost `count` keyed loops stand at.
    pub fn loop_elements(&self, count: usize) -> &[Value] {
        &self.elements[self.elements.len() - count..]
    }

    /// The key that a `for` gives: its element, or the list of them.
    pub fn loop_key(&self, count: usize) -> Value {
        match self.loop_elements(count) {
            [only] => only.clone(),
            [first, second] => Value::pair(first.clone(), second.clone()),
            all => Value::list(all.to_vec()),
        }
    }

    /// The values of the current frame's names.
    pub fn locals(&self) -> &[Value] {
        &self.stack[self.base..]
    }

    /// Like `eval`; with `is_loose`, a list keeps only the items that its filter is sure to keep.
    pub fn eval_loosely(&mut self, expr: &'p Expr, is_loose: bool) -> Valued {
        let (Form::Loop { key: None, item, loops }, true) = (&expr.form, is_loose) else {
            return self.eval(expr);
        };
        let mut items = Vec::new();
        self.each(loops, Looping::Guarded, Fact::TRUE, &mut |eval, guard| {
            if guard == Fact::TRUE {
                items.push(eval.eval(item)?);
            }
            Ok(true)
        })?;
        Ok(Value::list(items))
    }

    pub(super) fn comprehension(
        &mut self,
        key: Option<&'p Expr>,
        item: &'p Expr,
        loops: &'p [Clause],
    ) -> Valued {
        let (mut keys, mut items) = (Vec::new(), Vec::new());
        self.each(loops, Looping::Stored, Fact::TRUE, &mut |eval, _| {
            if let Some(key) = key {
                keys.push(eval.key(key)?);
            }
            items.push(eval.eval(item)?);
            within_limit(items.len() as u128)?;
            Ok(true)
        })?;
        let array = match key {
            Some(expr) => Array::keyed(keys, items).map_err(|(_, key)| repeated_key(&key).at(expr.span))?,
            None => Array::stored(Keys::List, items),
        };
        Ok(checked(array.into())?)
    }
}
