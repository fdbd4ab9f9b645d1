//! Functions that rearrange arrays.

use crate::diagnostic::{Code, Fault};
use crate::eval::{Eval, Valued};
use crate::lang::Builtin;
use crate::model::Fact;
use crate::value::{Array, Value};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

pub(super) fn size_argument(value: &Value, least: i64) -> Valued<usize> {
    let size =
        value.as_whole().filter(|&size| size >= least.into()).map(|size| size.min(u32::MAX.into()) as usize);
    Ok(size.ok_or_else(|| value.is_not(&format!("a whole number from {least}")))?)
}

impl Eval<'_> {
    pub(super) fn array_function(&mut self, builtin: Builtin, values: &[Value]) -> Valued {
        let first = &values[0];
        if let (Builtin::Len, Value::Text(text, _)) = (builtin, first) {
            return Ok(text.char_count().into());
        }
        match (builtin, first.as_str()) {
            (Builtin::Type, _) => return Ok(Value::text(first.type_name())),
            (Builtin::Get, _) => return self.get(first, &values[1], &values[2]),
            (Builtin::Reverse, Some(text)) => {
                return self
                    .spend(text.len() / 16)
                    .map(|()| Value::text(text.chars().rev().collect::<String>()));
            }
            (Builtin::Len, None) if matches!(first, Value::Pair(..)) => return Ok(Value::int(2)),
            _ => {}
        }
        let array = self.array(first, builtin.name())?;
        match builtin {
            Builtin::Len => {
                return Ok(Value::whole(crate::value::number::bounded(array.len.try_into().ok())?));
            }
            Builtin::Keys => return Ok(array.key_list().into()),
            Builtin::Sorted | Builtin::Unique | Builtin::Where => {
                self.spend(crate::value::within_limit(array.weight.into())?)?
            }
            _ => _ = self.make_room(array.len)?,
        }
        Ok(Value::list(match builtin {
            Builtin::Reverse => array.to_vec()?.into_iter().rev().collect(),
            Builtin::Zip => self.zip(&array, &values[1])?,
            Builtin::Flatten => self.flatten(&array)?,
            Builtin::Pairs => self.subsets(&array, 2)?,
            Builtin::Subsets => self.subsets(&array, size_argument(&values[1], 0)?)?,
            Builtin::Windows => {
                let size = size_argument(&values[1], 1)?;
                self.make_room((array.len + 1).saturating_sub(size as u128) * (size as u128 + 6))?;
                array.to_vec()?.windows(size).map(|window| Value::list(window.to_vec())).collect()
            }
            Builtin::Sorted => self.sorted(&array)?,
            Builtin::Unique => self.unique(&array)?,
            Builtin::Where => {
                let mut keys = Vec::new();
                array.each_item(|at, item| keys.extend((*item == values[1]).then(|| array.key(at))));
                keys
            }
            _ => return self.group(&array),
        }))
    }

    fn get(&mut self, array: &Value, key: &Value, default: &Value) -> Valued {
        match self.attempt(|eval| eval.lookup(array, key))? {
            (Some(item), Fact::TRUE) => Ok(item),
            (Some(item), found) => self.merge(vec![(found, item), (!found, default.clone())]),
            (None, _) => Ok(default.clone()),
        }
    }

    fn zip(&mut self, left: &Array, right: &Value) -> Valued<Vec<Value>> {
        let other = self.array(right, "`zip`")?;
        if left.len != other.len {
            let fault = Fault::unplaced(
                Code::WrongType,
                format!("`zip` needs equal lengths, but these are {} and {}", left.len, other.len),
            );
            return Err(fault.help("make the two lists equally long").blame(right.place()).into());
        }
        self.make_room(left.len * 4)?;
        Ok(left.iter().zip(other.iter()).map(|(a, b)| Value::pair(a, b)).collect())
    }

    fn flatten(&mut self, array: &Array) -> Valued<Vec<Value>> {
        let mut items = Vec::new();
        for item in array.iter() {
            if matches!(item.type_name(), "number" | "bool" | "text" | "none") {
                items.push(item);
            } else {
                let inner = self.array(&item, "`flatten`")?;
                crate::value::within_limit(inner.len.saturating_add(items.len() as u128))?;
                self.make_room(inner.len)?;
                items.extend(inner.iter());
            }
        }
        Ok(items)
    }

    fn subsets(&mut self, array: &Array, size: usize) -> Valued<Vec<Value>> {
        let items = array.to_vec()?;
        let Some(spare) = items.len().checked_sub(size) else { return Ok(Vec::new()) };
        let count = (0..size.min(spare) as u128)
            .try_fold(1u128, |count, at| Some(count.checked_mul(array.len - at)? / (at + 1)));
        let count = crate::value::within_limit(count.unwrap_or(u128::MAX))?;
        let are_small =
            size == 2 && items.iter().all(|item| matches!(item, Value::Int(_, place) if place.is_none()));
        self.make_room(count as u128 * if are_small { 1 } else { size as u128 + 8 })?;
        let (mut chosen, mut subsets): (Vec<usize>, _) = ((0..size).collect(), Vec::with_capacity(count));
        loop {
            self.spend(1)?;
            subsets.push(match chosen[..] {
                [a, b] => Value::pair(items[a].clone(), items[b].clone()),
                _ => Value::list(chosen.iter().map(|&at| items[at].clone()).collect()),
            });
            let Some(last) = (0..size).rfind(|&at| chosen[at] < at + spare) else { return Ok(subsets) };
            let next = chosen[last] + 1;
            chosen[last..].iter_mut().zip(next..).for_each(|(place, at)| *place = at);
        }
    }

    /// A merge sort, since comparing can fail and must look at the limits.
    fn sorted(&mut self, array: &Array) -> Valued<Vec<Value>> {
        self.make_room(2 * array.len)?;
        let (mut items, mut width) = (array.to_vec()?, 1);
        while width < items.len() {
            let mut merged = Vec::with_capacity(items.len());
            for pair in items.chunks(2 * width) {
                let (mut left, mut right) = pair.split_at(width.min(pair.len()));
                while let (Some(a), Some(b)) = (left.first(), right.first()) {
                    self.spend(1)?;
                    let side = if b.order(a)?.is_lt() { &mut right } else { &mut left };
                    merged.extend(side.split_off_first().cloned());
                }
                merged.extend(left.iter().chain(right).cloned());
            }
            (items, width) = (merged, 2 * width);
        }
        Ok(items)
    }

    fn unique(&mut self, array: &Array) -> Valued<Vec<Value>> {
        let mut seen: IndexSet<Value, FxBuildHasher> = IndexSet::default();
        let mut result = Ok(());
        array.each_item(|_, item| {
            // A board has few symbols, and comparing with them is faster than hashing.
            if result.is_ok() && !seen.iter().take(4).any(|other| other == item) {
                seen.insert(item.clone());
                result = self.spend(4);
            }
        });
        result?;
        Ok(seen.into_iter().collect())
    }

    fn group(&mut self, pairs: &Array) -> Valued {
        let mut groups: IndexMap<Value, Vec<Value>, FxBuildHasher> = IndexMap::default();
        for pair in pairs.iter() {
            self.spend(1)?;
            let pair = pair
                .as_list()
                .filter(|list| list.len == 2)
                .ok_or_else(|| pair.is_not("a pair of a key and a value"))?;
            self.require_known(&pair.item(0), "a key")?;
            pair.item(0).check_weight()?;
            groups.entry(pair.item(0)).or_default().push(pair.item(1));
        }
        Ok(Value::map(groups.into_iter().map(|(key, items)| (key, Value::list(items)))))
    }
}
