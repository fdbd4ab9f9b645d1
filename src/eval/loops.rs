//! Loops and comprehensions.

use super::expressions::repeated_key;

use super::functions::has_holes;
use super::meter::{LoopForecast, too_much_work};
use super::operations::{Cases, ItemOrder, NeedsMark};
use super::{Eval, KnownFor, Stop, Valued};
use crate::diagnostic::{Code, Fault, plural};
use crate::file::Binding;
use crate::lang::{Arithmetic, Builtin, Clause, Expr, Form, Naming, Pattern};
use crate::limits::{self, Halt};
use crate::model::Fact;
use crate::value::{Array, Items, Keys, Lattice, ListUse, Open, Value, within_limit};
use std::rc::Rc;

/// What a loop is for, which decides what it allows and what it keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Looping {
    /// Filters must be known.
    Plain,
    /// Each pass stores an item. Like `Guarded` where cases are tried, and else like `Plain`.
    Stored,
    /// Filters may depend on unknowns; the body is told when its pass counts.
    Guarded,
    /// Like `Plain`, and the elements are kept for `loop_elements`.
    Keyed,
    /// Like `Keyed` with guards, and an undefined source only has no passes.
    Moves,
}

/// The items that a loop visits.
enum LoopSource {
    Whole(Rc<Array>),
    /// Each is there only if its fact holds.
    Offered(Cases),
}

/// Gets the fact under which the pass counts, and says whether to go on.
pub type LoopBody<'b, 'p> = &'b mut dyn FnMut(&mut Eval<'p>, Fact) -> Valued<bool>;

impl<'p> Eval<'p> {
    /// Runs `body` for each pass of `loops`, with their names bound. Gives false if it stopped early.
    pub fn each(
        &mut self,
        loops: &'p [Clause],
        how: Looping,
        guard: Fact,
        body: LoopBody<'_, 'p>,
    ) -> Valued<bool> {
        let Some((clause, inner)) = loops.split_first() else { return body(self, guard) };
        self.meter.check_stack()?;
        if self.computes_effects
            && matches!(how, Looping::Guarded | Looping::Moves)
            && let Some(cells) = self.cells_near_open_cell(&clause.source)?
        {
            return self.each_offered(loops, cells, how, guard, body);
        }
        let source = match self.loop_source(&clause.source, how) {
            Err(Stop::Undefined) if how == Looping::Moves => return Ok(true),
            Err(stop) => return Err(stop),
            Ok(LoopSource::Offered(offers)) => return self.each_offered(loops, offers, how, guard, body),
            Ok(LoopSource::Whole(source)) => source,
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
        let mark = self.frames.mark();
        let mut forecast = LoopForecast::default();
        let mut lazy = source.iter();
        for done in 0..count {
            let element = match &source.items {
                Items::Stored(items) => items[done].clone(),
                _ => lazy.next().unwrap_or_default(),
            };
            self.spend(1).map_err(|stop| stop.at(clause.source.span))?;
            if done >= 2 && done.is_power_of_two() {
                forecast
                    .check(&self.meter, self.circuit.size(), done, count)
                    .map_err(|fault| fault.at(clause.source.span))?;
            }
            if matches!(how, Looping::Keyed | Looping::Moves) {
                self.frames.push_element(element.clone());
            }
            let result = self
                .bind(&clause.pattern, element)
                .and_then(|()| self.filtered(clause, inner, how, guard, body));
            let result = result.map_err(|stop| in_pass(stop, clause, self.frames.bound_since(mark)));
            self.frames.unwind(mark);
            if !result? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// How many passes `loops` surely make when the first has `count` items, and whether these are
    /// exactly the passes that count.
    pub(super) fn least_passes(&mut self, count: usize, loops: &'p [Clause]) -> Result<(u128, bool), Halt> {
        let mut passes = count as u128;
        for pair in loops.windows(2) {
            if passes == 0 || !pair[0].filters.is_empty() || pair[1].source.uses_locals() {
                return Ok((passes, false));
            }
            match self.attempt(|eval| eval.source(&pair[1].source)) {
                Ok((Some(source), _)) => passes = passes.saturating_mul(source.len),
                Err(Stop::Halt(halt)) => return Err(halt),
                // The loop itself reports any fault.
                _ => return Ok((passes, false)),
            }
        }
        Ok((passes, loops.last().is_none_or(|last| last.filters.is_empty())))
    }

    /// For `neighbors` or `touching` of an open cell: each cell, with the fact that it is on the board.
    fn cells_near_open_cell(&mut self, source: &'p Expr) -> Valued<Option<Cases>> {
        let Form::Call { callee, arguments, .. } = &source.form else { return Ok(None) };
        let lattice = self.operations().lattice();
        let steps = match self.binding(*callee) {
            // The steps from a triangle depend on the cell.
            _ if lattice == Lattice::Triangles => return Ok(None),
            Binding::Builtin(Builtin::Neighbors) => lattice.sides((1, 1)),
            Binding::Builtin(Builtin::Touching) => lattice.around((1, 1)),
            _ => return Ok(None),
        };
        let (Some(values), Fact::TRUE) = self.attempt(|eval| eval.eval_all(arguments))? else {
            return Ok(None);
        };
        if !values[1].is_open() || values[1].as_list().is_none() || has_holes(lattice, &values[0]) {
            return Ok(None);
        }
        self.operations().cells_near(&values[0], &values[1], steps).map(Some)
    }

    /// Like `each`, where each element of the first loop is there only if its fact holds.
    fn each_offered(
        &mut self,
        loops: &'p [Clause],
        offers: Cases,
        how: Looping,
        guard: Fact,
        body: LoopBody<'_, 'p>,
    ) -> Valued<bool> {
        let mark = self.frames.mark();
        for (offered, element) in offers {
            let guard = self.circuit.and(guard, offered);
            if guard == Fact::FALSE && self.state.tries_cases {
                continue;
            }
            self.spend(1)?;
            if how == Looping::Moves {
                self.frames.push_element(element.clone());
            }
            let result = self.under(offered, |eval| {
                eval.bind(&loops[0].pattern, element)?;
                eval.filtered(&loops[0], &loops[1..], how, guard, body)
            });
            let result = result.map_err(|stop| in_pass(stop, &loops[0], self.frames.bound_since(mark)));
            self.frames.unwind(mark);
            if result? == Some(false) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Goes on with a pass whose names are bound, if the filters of its loop keep it.
    #[inline]
    fn filtered(
        &mut self,
        clause: &'p Clause,
        inner: &'p [Clause],
        how: Looping,
        guard: Fact,
        body: LoopBody<'_, 'p>,
    ) -> Valued<bool> {
        let mut kept = Fact::TRUE;
        for filter in &clause.filters {
            let fact = match &filter.form {
                Form::Bind(naming) => self.name_in_pass(naming, how, kept)?,
                _ => self.guarded_condition(filter, kept)?,
            };
            if fact.constant().is_none() && !self.takes_guards(how) {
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

    /// Binds the names of a loop's `let`, where the filters before it keep the pass if `kept` holds.
    /// Gives the fact that the pass goes on.
    pub(super) fn name_in_pass(&mut self, naming: &'p Naming, how: Looping, kept: Fact) -> Valued<Fact> {
        let bind = |eval: &mut Self| {
            let value = eval.eval(&naming.value)?;
            eval.bind(&naming.pattern, value)
        };
        if how == Looping::Moves {
            self.boolean(|eval| bind(eval).map(|()| Fact::TRUE))
        } else if kept == Fact::TRUE {
            bind(self).map(|()| Fact::TRUE)
        } else {
            Ok(Fact::of(self.under(kept, bind)?.is_some()))
        }
    }

    fn takes_guards(&self, how: Looping) -> bool {
        match how {
            Looping::Guarded | Looping::Moves => true,
            Looping::Stored => self.state.tries_cases,
            Looping::Plain | Looping::Keyed => false,
        }
    }

    #[inline]
    fn loop_source(&mut self, expr: &'p Expr, how: Looping) -> Valued<LoopSource> {
        if !(self.state.tries_cases && self.takes_guards(how)) {
            return self.source(expr).map(LoopSource::Whole);
        }
        match self.eval(expr)? {
            Value::Array(array, _) => Ok(LoopSource::Whole(array)),
            value => self.open_source(&value, how).map_err(|stop| stop.at(expr.span)),
        }
    }

    /// A list whose length is the same in all cases has open items, and any other is offered item by item.
    fn open_source(&mut self, value: &Value, how: Looping) -> Valued<LoopSource> {
        let mut ops = self.operations();
        let may_be_fixed = match value.as_open() {
            Some(Open::Range(first, last)) => !ops.arithmetic(Arithmetic::Subtract, last, first)?.is_open(),
            _ => true,
        };
        match may_be_fixed.then(|| ops.array(value, ListUse::Loop)) {
            Some(Ok(array)) => return Ok(LoopSource::Whole(array)),
            Some(Err(stop)) if !stop.wants_known() => return Err(stop),
            Some(Err(_)) | None => {}
        }
        let order = if how == Looping::Stored { ItemOrder::Kept } else { ItemOrder::Any };
        ops.offered_items(value, order).map(LoopSource::Offered)
    }

    /// The items of a loop whose length must be known.
    #[inline]
    pub(super) fn source(&mut self, expr: &'p Expr) -> Valued<Rc<Array>> {
        let mark = self.state.definedness.mark();
        match self.eval(expr)? {
            Value::Array(array, _)
                if self.state.definedness.first_since(mark).is_none() || !self.program.is_plan =>
            {
                Ok(array)
            }
            value => self.unusual_source(&value, mark).map_err(|stop| stop.at(expr.span)),
        }
    }

    fn unusual_source(&mut self, value: &Value, mark: NeedsMark) -> Valued<Rc<Array>> {
        // Grounding a move would otherwise lose track of when its source is defined.
        if self.program.is_plan
            && let Some(need) = self.state.definedness.first_since(mark)
        {
            return Err(self.needs_known(&Value::truth(need), "a loop"));
        }
        self.operations().array(value, ListUse::Loop)
    }

    #[inline]
    pub(super) fn bind(&mut self, pattern: &Pattern, element: Value) -> Valued<()> {
        match (pattern, element) {
            (Pattern::Name(_), element) => self.frames.bind(element),
            (Pattern::Unpack(parts, _), Value::Pair(row, column, place))
                if matches!(parts[..], [Pattern::Name(_), Pattern::Name(_)]) =>
            {
                self.frames.bind_all([Value::Int(row.into(), place), Value::Int(column.into(), place)]);
            }
            (Pattern::Unpack(parts, span), element) => {
                self.unpack(parts, &element).map_err(|stop| stop.at(*span))?
            }
        }
        Ok(())
    }

    fn unpack(&mut self, parts: &[Pattern], element: &Value) -> Valued<()> {
        let array = if element.is_open() && !element.is_number() {
            Some(self.operations().array(element, ListUse::Other("a pattern"))?)
        } else {
            element.as_array()
        };
        let Some(array) = array.filter(|array| array.len == parts.len() as u128) else {
            let message =
                format!("{} cannot be unpacked into {}", element.described(), plural(parts.len(), "name"));
            let help = format!("each value that these names take must be a list of {}", parts.len());
            return Err(Fault::unplaced(Code::WrongType, message).help(help).blame(element.place()).into());
        };
        for (part, item) in parts.iter().zip(array.iter()) {
            self.bind(part, item)?;
        }
        Ok(())
    }

    /// The elements that the innermost `count` keyed loops stand at.
    pub fn loop_elements(&self, count: usize) -> &[Value] {
        self.frames.elements(count)
    }

    /// The key that a `for` gives: its element, or the list of them.
    pub fn loop_key(&self, count: usize) -> Value {
        self.frames.loop_key(count)
    }

    /// The values of the current frame's names.
    pub fn locals(&self) -> &[Value] {
        self.frames.locals()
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
        // It stays empty while every item is sure to be there.
        let mut guards = Vec::new();
        self.each(loops, Looping::Stored, Fact::TRUE, &mut |eval, guard| {
            let key = key.map(|key| eval.key(key)).transpose()?;
            items.push(eval.eval(item)?);
            keys.extend(key);
            if guard != Fact::TRUE {
                guards.resize(items.len() - 1, Fact::TRUE);
                guards.push(guard);
            }
            within_limit(items.len() as u128)?;
            Ok(true)
        })?;
        if !guards.is_empty() {
            guards.resize(items.len(), Fact::TRUE);
            return match key {
                Some(expr) => self.kept_entries(&guards, &keys, &items).map_err(|stop| stop.at(expr.span)),
                None => self.operations().kept_items(&Vec::from_iter(guards.into_iter().zip(items))),
            };
        }
        let array = match key {
            Some(expr) => Array::keyed(keys, items).map_err(|(_, key)| repeated_key(&key).at(expr.span))?,
            None => Array::stored(Keys::List, items),
        };
        self.meter.check_nesting(array.into())
    }

    /// The map of the entries whose guards hold.
    fn kept_entries(&mut self, guards: &[Fact], keys: &[Value], items: &[Value]) -> Valued {
        let selections = self.operations().selections(guards, limits::CASES)?;
        let selections = selections.ok_or_else(|| KnownFor::from("the set of keys").too_many_cases())?;
        let mut cases = Vec::new();
        for (fact, chosen) in selections {
            self.operations().make_room(2 * chosen.len() as u128)?;
            let among = |values: &[Value]| chosen.iter().map(|&at| values[at].clone()).collect();
            let map = Array::keyed(among(keys), among(items)).map_err(|(_, key)| repeated_key(&key))?;
            cases.push((fact, self.meter.check_nesting(map.into())?));
        }
        self.operations().merge(cases)
    }
}

/// Adds the values of a loop's names to a fault in one of its passes.
#[cold]
fn in_pass(stop: Stop, clause: &Clause, bound: &[Value]) -> Stop {
    let Stop::Fault(fault) = stop else { return stop };

    let names = clause.names();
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
