//! Items and slices of arrays and texts.

use super::{Operations, characters};

use crate::eval::{Stop, Valued};
use crate::model::Fact;
use crate::value::{Array, Items, Keys, ListUse, Open, Value, Wanted};
use std::rc::Rc;

impl Operations<'_> {
    /// `array[key]`, which is undefined where the key is missing.
    #[inline]
    pub fn lookup(&mut self, array: &Value, key: &Value) -> Valued {
        match (array, key) {
            (&Value::Pair(row, column, place), &Value::Int(at @ 1..=2, _)) => {
                Ok(Value::Int(if at == 1 { row } else { column }.into(), place))
            }
            (Value::Array(items, _), Value::Int(..) | Value::Pair(..) | Value::Text(..)) => {
                items.get(key).map_or_else(|| self.unusual_lookup(array, key), Ok)
            }
            _ => self.unusual_lookup(array, key),
        }
    }

    fn unusual_lookup(&mut self, value: &Value, key: &Value) -> Valued {
        if let Some(result) = self.lift_either(value, key, Self::lookup) {
            return result;
        }
        if let Value::Text(..) = value {
            if let Some(at) = key.as_whole() {
                return self.slice(value, &Array::range(at, at).into());
            }
            let characters = characters(&mut self.work, value)?;
            return self.lookup(&characters, key);
        }
        let array = self.array(value, ListUse::Index)?;
        key.check_weight()?;
        if !key.is_open()
            && let Some(item) = array.get(key)
        {
            return Ok(item);
        }
        match &array.keys {
            Keys::Grid { .. } if key.is_number() => {
                let rows = self.rows(value)?;
                return self.lookup(&rows, key);
            }
            // `a[i, j]` is `a[i][j]` on a list of lists.
            Keys::List if array.len > 0 && !array.item(0).is_number() => {
                if let Some(path) = key.as_list().filter(|path| path.len >= 2) {
                    return path.iter().try_fold(value.clone(), |inner, step| self.lookup(&inner, &step));
                }
            }
            _ => {}
        }
        if key.is_open() { self.open_lookup(&array, key) } else { Err(Stop::Undefined) }
    }

    fn open_lookup(&mut self, array: &Rc<Array>, key: &Value) -> Valued {
        if let Items::Range { first } = array.items {
            let inside = self.member(key, &array.key_list().into())?;
            self.need(inside)?;
            return self.total(&[(key.clone(), 1), (Value::whole(first - 1), 1)]);
        }
        let lists_cheaply =
            matches!(key.as_open(), Some(Open::Number(sum, _)) if self.circuit.is_listable(sum));
        if self.is_indirect(array) && !lists_cheaply {
            return self.indirect_lookup(array, key);
        }
        if (lists_cheaply || array.len > 4_096)
            && let Some(cases) = self.known_cases(key, 4_096)?
        {
            return self.lift(&cases, |_, key| array.get(key).ok_or(Stop::Undefined));
        }
        self.make_room(array.len)?;
        let mut cases = array
            .entries()
            .map(|(other, item)| Ok((self.equal(key, &other)?, item)))
            .collect::<Valued<Vec<_>>>()?;
        cases.retain(|(fact, _)| *fact != Fact::FALSE);
        let found = self.circuit.any(cases.iter().map(|&(fact, _)| fact));
        self.need(found)?;
        // Where the key is missing, any item will do.
        let (first, _) = &mut cases[0];
        *first = self.circuit.or(*first, !found);
        self.merge(cases)
    }

    /// The items or characters at a range of positions.
    pub fn slice(&mut self, value: &Value, range: &Value) -> Valued {
        if let Some(result) = self.lift_either(value, range, Self::slice) {
            return result;
        }
        let positions = self.array(range, ListUse::Other("a slice"))?;
        let skipped = if positions.len == 0 { 0 } else { positions.item(0).as_whole().unwrap_or(0) - 1 };
        let skipped = u128::try_from(skipped).map_err(|_| Stop::Undefined)?;
        if let Value::Text(text, _) = value {
            let boundary = |count: u128| {
                count.try_into().ok().and_then(|count| text.offset_after(count)).ok_or(Stop::Undefined)
            };
            let bytes = boundary(skipped)?..boundary(skipped + positions.len)?;
            self.spend(bytes.len() / 16)?;
            return Ok(Value::Text(Rc::new(text.slice(bytes.clone())), text.span(bytes).or(value.place())));
        }
        let list = value.as_list().ok_or_else(|| value.is_not(Wanted::List("a list or a text")))?;
        if skipped + positions.len > list.len {
            return Err(Stop::Undefined);
        }
        if let Items::Range { first } = list.items {
            let first = first + skipped as i128;
            return Ok(Array::range(first, first + positions.len as i128 - 1).into());
        }
        self.make_room(positions.len)?;
        Ok(Value::list((skipped..skipped + positions.len).map(|at| list.item(at)).collect()))
    }
}
