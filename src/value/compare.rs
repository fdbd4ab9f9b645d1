//! Equality, hashing and order of known values.

use super::{Array, Items, Keys, Open, Value};
use crate::diagnostic::{Code, Fault, Faulty};
use rustc_hash::FxBuildHasher;
use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Int(a, _), Value::Int(b, _)) => a == b,
            (Value::Pair(a, b, _), Value::Pair(c, d, _)) => (a, b) == (c, d),
            (Value::Text(a, _), Value::Text(b, _)) => Rc::ptr_eq(a, b) || same_text(&a.string, &b.string),
            _ => rarer_equal(self, other),
        }
    }
}

impl Eq for Value {}

/// Most texts are one character, for which a call of `memcmp` costs more than the comparison.
#[inline]
fn same_text(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().next() == b.bytes().next() && (a.len() == 1 || a == b)
}

fn rarer_equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::None, Value::None) => true,
        (Value::Ratio(a, _), Value::Ratio(b, _)) => a == b,
        (Value::Bool(..) | Value::Int(..), Value::Bool(..) | Value::Int(..)) => a.as_i64() == b.as_i64(),
        (Value::Array(a, _), Value::Array(b, _)) => Rc::ptr_eq(a, b) || arrays_equal(a, b),
        (Value::Pair(..), Value::Array(array, _)) | (Value::Array(array, _), Value::Pair(..)) => {
            let pair = if matches!(a, Value::Pair(..)) { a } else { b };
            array.len == 2 && pair.as_array().is_some_and(|pair| arrays_equal(&pair, array))
        }
        (Value::Open(a), Value::Open(b)) => match (&**a, &**b) {
            (Open::Truth(a), Open::Truth(b)) => a == b,
            (Open::Number(a, over), Open::Number(b, under)) => a == b && over == under,
            _ => Rc::ptr_eq(a, b),
        },
        _ => false,
    }
}

fn arrays_equal(a: &Array, b: &Array) -> bool {
    match (&a.keys, &b.keys) {
        (Keys::List, Keys::List) if a.len != b.len => false,
        (Keys::List, Keys::List) => match (&a.items, &b.items) {
            (Items::Stored(a), Items::Stored(b)) => a == b,
            (Items::Range { first }, Items::Range { first: other }) => a.len == 0 || first == other,
            _ => a.iter().eq(b.iter()),
        },
        (Keys::Grid { height, .. }, Keys::List) => {
            b.len == (*height).into() && a.rows().into_iter().eq(b.iter())
        }
        (Keys::Other(_), Keys::List) if a.len != b.len || a.key(0).as_cell().is_some() => {
            a.in_row_order().is_some_and(|grid| arrays_equal(&grid, b))
        }
        (Keys::List, Keys::Grid { .. } | Keys::Other(_)) => arrays_equal(b, a),
        _ => a.len == b.len && a.entries().all(|(key, item)| b.get(&key) == Some(item)),
    }
}

/// Larger arrays hash by their length alone, so that a range never has to be visited.
const HASHED_WEIGHT: u64 = 1 << 16;

pub(super) fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd1b5_4a32_d192_ed03);
    product as u64 ^ (product >> 64) as u64
}

impl Value {
    /// Equal values have equal codes, however they are stored.
    fn hash_code(&self) -> u64 {
        match self {
            Value::None => 0x6e6f_6e65_6e6f_6e65,
            Value::Bool(truth, _) => u64::from(*truth),
            Value::Int(number, _) => *number as u64,
            Value::Ratio(ratio, _) => FxBuildHasher.hash_one(**ratio),
            Value::Text(text, _) => FxBuildHasher.hash_one(&text.string),
            Value::Pair(a, b, _) => mix(1, *a as u64).wrapping_add(mix(2, *b as u64)),
            Value::Array(array, _) => array.hash_code(),
            Value::Open(open) => match &**open {
                Open::Truth(fact) => FxBuildHasher.hash_one(fact),
                Open::Number(sum, _) => FxBuildHasher.hash_one(sum),
                _ => Rc::as_ptr(open) as u64,
            },
        }
    }
}

impl Array {
    /// A sum over the entries, since their order does not matter to equality.
    pub(super) fn hash_code(&self) -> u64 {
        if self.hash.get() == 0 {
            let entry = |(key, item): (Value, Value)| mix(key.hash_code(), item.hash_code());
            self.hash.set(match self.keys {
                _ if self.weight > HASHED_WEIGHT => self.len as u64,
                Keys::Grid { .. } => Array::stored(Keys::List, self.rows()).hash_code(),
                _ => self.in_row_order().map_or_else(
                    || self.entries().map(entry).fold(0, u64::wrapping_add),
                    |grid| grid.hash_code(),
                ),
            });
        }
        self.hash.get()
    }

    /// The grid that a map equals when its keys are the cells of a rectangle in another order.
    pub fn in_row_order(&self) -> Option<Array> {
        let Keys::Other(keys) = &self.keys else { return None };
        let (height, width) =
            keys.iter().try_fold((0, 0), |most, key| key.as_cell().map(|cell| cell.max(most)))?;
        let (height, width) = (u32::try_from(height).ok()?, u32::try_from(width).ok()?);
        let cells = Some(Array::cells(height, width)).filter(|cells| cells.len == self.len)?;
        let items = cells.iter().map(|cell| self.get(&cell)).collect::<Option<_>>()?;
        Some(Array::stored(Keys::Grid { height, width }, items))
    }

    /// The rows of a grid, as lists.
    pub fn rows(&self) -> Vec<Value> {
        match (&self.keys, &self.items) {
            (Keys::Grid { width, .. }, Items::Stored(items)) => {
                items.chunks(*width as usize).map(|row| Value::list(row.to_vec())).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Hash for Value {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.hash_code());
    }
}

impl Value {
    /// The items by which this value is ordered: those of a list, or the rows of a grid.
    pub fn as_sequence(&self) -> Option<Rc<Array>> {
        let array = self.as_array()?;
        match array.keys {
            Keys::List => Some(array),
            Keys::Grid { .. } => Some(Rc::new(Array::stored(Keys::List, array.rows()))),
            Keys::Other(_) => None,
        }
    }

    pub fn order(&self, other: &Value) -> Faulty<Ordering> {
        match (self, other) {
            (Value::Int(a, _), Value::Int(b, _)) => return Ok(a.cmp(b)),
            (Value::Pair(a, b, _), Value::Pair(c, d, _)) => return Ok((a, b).cmp(&(c, d))),
            (Value::Text(a, _), Value::Text(b, _)) => return Ok(a.string.cmp(&b.string)),
            _ => {}
        }
        if let (Some(a), Some(b)) = (self.as_ratio(), other.as_ratio()) {
            return Ok(a.cmp(&b));
        }
        let (Some(a), Some(b)) = (self.as_sequence(), other.as_sequence()) else {
            return Err(self.unordered(other));
        };
        super::within_limit(a.weight.min(b.weight).into())?;
        for (a, b) in a.iter().zip(b.iter()).filter(|(a, b)| a != b) {
            let order = a.order(&b)?;
            if order.is_ne() {
                return Ok(order);
            }
        }
        Ok(a.len.cmp(&b.len))
    }

    pub fn unordered(&self, other: &Value) -> Box<Fault> {
        let (odd, rest) = if self.is_number() { (other, self) } else { (self, other) };
        let help = match odd.as_array() {
            Some(_) if rest.is_number() => {
                "compare its items, as in `all(x > 0 for x in list)`, or a total such as `sum(list)`"
            }
            _ => "compare a number with a number, a text with a text, or a list with a list",
        };
        let message = format!("{} and {} have no order", odd.described(), rest.described());
        Fault::unplaced(Code::WrongType, message)
            .help(help)
            .blame(odd.place())
            .unsure_if([self, other].iter().any(|side| side.as_open().is_some() && !side.is_number()))
    }
}
