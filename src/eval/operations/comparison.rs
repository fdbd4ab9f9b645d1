//! Equality, order and membership, of known and open values alike.

use super::Operations;
use crate::eval::Valued;
use crate::lang::Arithmetic;
use crate::limits;
use crate::model::{Fact, Sum, Var, bits_of};
use crate::value::{Array, Items, Keys, ListUse, Open, Value, within_limit};

impl Operations<'_> {
    #[inline]
    pub fn equal(&mut self, a: &Value, b: &Value) -> Valued<Fact> {
        match (a, b) {
            (Value::Open(_) | Value::Array(..), _) | (_, Value::Open(_) | Value::Array(..)) => {
                self.equal_compound(a, b)
            }
            _ => Ok(Fact::of(a == b)),
        }
    }

    /// Also notes sums that must differ, among which `compile` looks for an `all_different`.
    #[inline]
    pub fn unequal(&mut self, a: &Value, b: &Value) -> Valued<Fact> {
        let same = self.equal(a, b)?;
        if let (Some(Open::Number(a, 1)), Some(Open::Number(b, 1))) = (a.as_open(), b.as_open())
            && a.terms.len().max(b.terms.len()) > 1
        {
            self.circuit.grow(a.terms.len() + b.terms.len())?;
            self.circuit.compared.push((same, [a.clone(), b.clone()]));
        }
        Ok(!same)
    }

    fn equal_compound(&mut self, a: &Value, b: &Value) -> Valued<Fact> {
        if !a.is_open() && !b.is_open() {
            let is_range = |value: &Value| matches!(value, Value::Array(array, _) if matches!(array.items, Items::Range { .. }));
            if !(is_range(a) && is_range(b)) {
                self.spend(within_limit(a.weight().min(b.weight()).into())?)?;
            }
            return Ok(Fact::of(a == b));
        }
        if let (Some(a), Some(b)) = (a.as_fact(), b.as_fact()) {
            return Ok(self.circuit.iff(a, b));
        }
        if a.is_number() && b.is_number() {
            let difference = self.cross_difference(a, b)?;
            return Ok(self.circuit.is_zero(difference));
        }
        if let (Some((x, left)), Some((y, right))) = (by_value(a), by_value(b))
            && x != y
        {
            let same =
                x.size() == y.size() && left == right && choice_count(a) == left.len() && are_unequal(&left);
            return Ok(if same {
                self.circuit.same(x, y)
            } else {
                self.circuit.relation(x, y, |u, v| left[u as usize] == right[v as usize])
            });
        }
        for (one, other) in [(a, b), (b, a)] {
            if let Some(Open::Cases(cases)) = one.as_open() {
                return self.any_case(cases, |ops, value| ops.equal(value, other));
            }
            if !matches!(one.as_open(), Some(Open::Runs(_)))
                && let Some(cases) = self.alternatives(one)?
            {
                return self.any_case(&cases, |ops, value| ops.equal(value, other));
            }
        }
        for (one, other) in [(a, b), (b, a)] {
            if let Some(Open::Runs(cells)) = one.as_open() {
                let lists = match self.known_cases(other, 1_000)? {
                    Some(lists) => lists,
                    None => self.cases_for(other, "the list that `runs` is compared with")?,
                };
                return self.any_case(&lists, |ops, list| ops.has_runs(cells, list));
            }
        }
        self.equal_arrays(a, b)
    }

    fn has_runs(&mut self, cells: &[Fact], list: &Value) -> Valued<Fact> {
        let list = list.as_list().filter(|list| list.len <= cells.len() as u128);
        let lengths = list.and_then(|list| {
            list.iter().map(|length| u32::try_from(length.as_i64()?).ok()).collect::<Option<Vec<_>>>()
        });
        let Some(lengths) = lengths else { return Ok(Fact::FALSE) };
        self.circuit.grow(cells.len() * lengths.len())?;
        Ok(self.circuit.runs(cells.to_vec(), lengths))
    }

    fn equal_arrays(&mut self, a: &Value, b: &Value) -> Valued<Fact> {
        let (Some(mut left), Some(mut right)) = (a.as_array(), b.as_array()) else { return Ok(Fact::FALSE) };
        if left.is_list() != right.is_list() {
            if let Some(grid) = left.in_row_order() {
                return self.equal_arrays(&grid.into(), b);
            }
            if let Some(grid) = right.in_row_order() {
                return self.equal_arrays(a, &grid.into());
            }
        }
        if matches!(
            (&left.keys, &right.keys),
            (Keys::List, Keys::Grid { .. }) | (Keys::Grid { .. }, Keys::List)
        ) {
            left = a.as_sequence().unwrap_or(left);
            right = b.as_sequence().unwrap_or(right);
        }
        if left.len != right.len {
            return Ok(Fact::FALSE);
        }
        self.spend(left.size()?)?;
        let mut facts = Vec::new();
        for (key, item) in left.entries() {
            match right.get(&key).map_or(Ok(Fact::FALSE), |other| self.equal(&item, &other))? {
                Fact::FALSE => return Ok(Fact::FALSE),
                fact => facts.push(fact),
            }
        }
        Ok(self.circuit.all(facts))
    }

    /// That `test` holds for the case that applies.
    fn any_case(
        &mut self,
        cases: &[(Fact, Value)],
        mut test: impl FnMut(&mut Self, &Value) -> Valued<Fact>,
    ) -> Valued<Fact> {
        self.work.meter.check_stack()?;
        self.spend(cases.len())?;
        let mut facts = Vec::new();
        for (fact, value) in cases {
            let holds = test(self, value)?;
            facts.extend(Some(self.circuit.and(*fact, holds)).filter(|&both| both != Fact::FALSE));
        }
        Ok(self.circuit.any(facts))
    }

    /// A whole number with the sign of `a - b`.
    fn cross_difference(&mut self, a: &Value, b: &Value) -> Valued<Sum> {
        let fractions = [self.fraction(a)?, self.fraction(b)?];
        let [(a_num, a_den), (b_num, b_den)] = &fractions;
        if a_den == b_den {
            return Ok(self.circuit.difference(a_num, b_num)?);
        }
        let (left, right) = (self.circuit.product(a_num, b_den)?, self.circuit.product(b_num, a_den)?);
        Ok(self.circuit.difference(&left, &right)?)
    }

    #[inline]
    pub fn less(&mut self, a: &Value, b: &Value) -> Valued<Fact> {
        match (a, b) {
            (Value::Int(a, _), Value::Int(b, _)) => Ok(Fact::of(a < b)),
            _ if !a.is_open() && !b.is_open() => Ok(Fact::of(a.order(b)?.is_lt())),
            _ => self.less_open(a, b),
        }
    }

    fn less_open(&mut self, a: &Value, b: &Value) -> Valued<Fact> {
        if a.is_number() && b.is_number() {
            let difference = self.cross_difference(a, b)?;
            return Ok(self.circuit.at_most_zero(difference.plus(1)));
        }
        if let Some(result) = self.lift_either(a, b, |ops, a, b| ops.less(a, b).map(Value::truth)) {
            return self.fact(&result?);
        }
        let (Some(left), Some(right)) = (a.as_sequence(), b.as_sequence()) else {
            return Err(a.unordered(b).into());
        };
        self.spend(within_limit(left.len.min(right.len))?)?;
        // For each position that may decide: that the left item is less, and that the two are equal.
        let mut positions = Vec::new();
        for (a, b) in left.iter().zip(right.iter()) {
            let same = self.equal(&a, &b)?;
            if same != Fact::TRUE {
                positions.push((self.less(&a, &b)?, same));
            }
            if same == Fact::FALSE {
                break;
            }
        }
        let mut is_less = Fact::of(left.len < right.len);
        for (less, same) in positions.into_iter().rev() {
            let decided_later = self.circuit.and(same, is_less);
            is_less = self.circuit.or(less, decided_later);
        }
        Ok(is_less)
    }

    /// `item in collection`.
    pub fn member(&mut self, item: &Value, collection: &Value) -> Valued<Fact> {
        if let Some(Open::Range(first, last)) = collection.as_open() {
            return self.in_range(item, first, last);
        }
        if let Some(Open::Runs(_)) = collection.as_open()
            && let Some(cases) = self.alternatives(collection)?
        {
            return self.any_case(&cases, |ops, collection| ops.member(item, collection));
        }
        if let Some(Open::Cases(cases)) = collection.as_open() {
            return self.any_case(cases, |ops, collection| ops.member(item, collection));
        }
        if let (Some(Open::Cases(cases)), false) = (item.as_open(), collection.is_open()) {
            return self.any_case(cases, |ops, item| ops.member(item, collection));
        }
        if let Some(text) = collection.as_str() {
            self.spend(text.len() / 16)?;
            return Ok(Fact::of(item.as_str().is_some_and(|piece| text.contains(piece))));
        }
        let array = self.array(collection, ListUse::Membership)?;
        if matches!(array.items, Items::Joined(..)) {
            self.spend(within_limit(array.search_cost(limits::ITEMS).into())?)?;
        }
        item.check_weight()?;
        if item.is_open() && self.is_indirect(&array) && matches!(array.items, Items::Stored(_)) {
            self.position_of(&array, item).map(|(_, is_there)| is_there)
        } else if item.is_open() || array.open {
            self.open_member(item, &array)
        } else {
            Ok(Fact::of(array.position(item).is_some()))
        }
    }

    fn open_member(&mut self, item: &Value, array: &Array) -> Valued<Fact> {
        let facts = match &array.items {
            Items::Range { first } => {
                return self.in_range(
                    item,
                    &Value::whole(*first),
                    &Value::whole(first + array.len as i128 - 1),
                );
            }
            Items::Joined(left, right) => vec![self.open_member(item, left)?, self.open_member(item, right)?],
            Items::Cells { height, width } => {
                let Some(cell) = item.as_list().filter(|cell| cell.len == 2) else { return Ok(Fact::FALSE) };
                let mut within =
                    |at, most: u32| self.in_range(&cell.item(at), &Value::int(1), &Value::int(most.into()));
                let (row, column) = (within(0, *height)?, within(1, *width)?);
                return Ok(self.circuit.and(row, column));
            }
            Items::Stored(items) => {
                self.spend(items.len())?;
                items.iter().map(|other| self.equal(item, other)).collect::<Valued<_>>()?
            }
        };
        Ok(self.circuit.any(facts))
    }

    fn in_range(&mut self, item: &Value, first: &Value, last: &Value) -> Valued<Fact> {
        if let Some(Open::Cases(cases)) = item.as_open() {
            return self.any_case(cases, |ops, item| ops.in_range(item, first, last));
        }
        if !item.is_number() {
            return Ok(Fact::FALSE);
        }
        let whole = if self.is_whole(item)? {
            Fact::TRUE
        } else {
            let rest = self.arithmetic(Arithmetic::Remainder, item, &Value::int(1))?;
            self.equal(&rest, &Value::int(0))?
        };
        let (below, above) = (self.less(item, first)?, self.less(last, item)?);
        Ok(self.circuit.all([whole, !below, !above]))
    }
}

/// For the values of different cases, of which only arrays and booleans can equal another.
fn are_unequal(values: &[&Value]) -> bool {
    !values.iter().any(|value| matches!(value, Value::Array(..) | Value::Bool(..)))
        || values.iter().collect::<rustc_hash::FxHashSet<_>>().len() == values.len()
}

fn choice_count(value: &Value) -> usize {
    if let Some(Open::Cases(cases)) = value.as_open() { cases.len() } else { 0 }
}

/// For a choice among known values by one small variable: that variable, and the value for each of its own.
fn by_value(value: &Value) -> Option<(Var, Vec<&Value>)> {
    let Some(Open::Cases(cases)) = value.as_open() else { return None };
    let (first_fact, first_value) = &cases[0];
    let var = first_fact.var();
    if var.is_wide() || cases.iter().any(|(fact, value)| fact.var() != var || value.is_open()) {
        return None;
    }
    let mut values = vec![first_value; var.size() as usize];
    for (fact, value) in cases.iter() {
        for at in bits_of(fact.bits()) {
            values[at as usize] = value;
        }
    }
    Some((var, values))
}
