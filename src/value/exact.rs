//! Sameness, as opposed to equality.
//!
//! The language's `==` calls `true` and `1` equal, ignores the order of a table, and takes a grid for the
//! list of its rows. An expression can still tell such values apart, so a table that lets one value stand
//! in for another must be keyed by `Exact`, and not by `Value`.

use super::compare::mix;
use super::{Array, Items, Keys, Value};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// A value, or a list of them, as a key that equals only what no expression can tell from it.
/// Where the values were written does not count; `Value::place_code` tells that.
#[derive(Clone, Debug)]
pub struct Exact<T>(pub T);

impl AsRef<[Value]> for Value {
    fn as_ref(&self) -> &[Value] {
        std::slice::from_ref(self)
    }
}

impl<T: AsRef<[Value]>, U: AsRef<[Value]>> PartialEq<Exact<U>> for Exact<T> {
    #[inline]
    fn eq(&self, Exact(other): &Exact<U>) -> bool {
        let Exact(own) = self;
        all_same(own.as_ref(), other.as_ref())
    }
}

impl<T: AsRef<[Value]>> Eq for Exact<T> {}

impl<T: AsRef<[Value]>> Hash for Exact<T> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Exact(values) = self;
        for value in values.as_ref() {
            value.hash(hasher);
            // Otherwise all orders of one table would collide.
            if let Value::Array(array, _) = value
                && let Keys::Other(keys) = &array.keys
            {
                hasher.write_u64(keys.hash_code());
            }
        }
    }
}

#[inline]
fn all_same(left: &[Value], right: &[Value]) -> bool {
    left.len() == right.len() && left.iter().zip(right).all(|(a, b)| a.is_same(b))
}

fn same_arrays(left: &Array, right: &Array) -> bool {
    if std::ptr::eq(left, right) {
        return true;
    }
    let same_keys = match (&left.keys, &right.keys) {
        (Keys::List, Keys::List) => true,
        (Keys::Grid { width, .. }, Keys::Grid { width: other, .. }) => width == other,
        (Keys::Other(keys), Keys::Other(other)) => same_arrays(keys, other),
        _ => false,
    };
    if !same_keys || left.len != right.len {
        return false;
    }
    match (&left.items, &right.items) {
        (Items::Stored(items), Items::Stored(other)) => all_same(items, other),
        (Items::Range { first }, Items::Range { first: other }) => left.len == 0 || first == other,
        _ => left.iter().zip(right.iter()).all(|(a, b)| a.is_same(&b)),
    }
}

/// Adds the `place_code` of the item at a position to that of a whole, which stays 0 while all are 0.
#[inline]
pub(super) fn add_place_code(whole: u64, position: usize, code: u64) -> u64 {
    if code == 0 { whole } else { mix(whole.wrapping_add(position as u64), code) | 1 }
}

impl Value {
    /// Whether no expression can tell the two apart.
    #[inline]
    pub fn is_same(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Bool(a, _), Value::Bool(b, _)) => a == b,
            (Value::Bool(..), _) | (_, Value::Bool(..)) => false,
            (Value::Array(..), _) | (_, Value::Array(..)) => self.is_same_array(other),
            _ => self == other,
        }
    }

    fn is_same_array(&self, other: &Value) -> bool {
        match (self.as_array(), other.as_array()) {
            (Some(left), Some(right)) => same_arrays(&left, &right),
            _ => false,
        }
    }

    /// A hash of where the value and each of its parts were written; 0 if all were computed.
    #[inline]
    pub fn place_code(&self) -> u64 {
        let own = u64::from(self.place().start());
        match self {
            Value::Array(array, _) => add_place_code(own, 0, array.place_code),
            _ => own,
        }
    }

    /// The `place_code` of several values together.
    #[inline]
    pub fn place_code_of_all(values: &[Value]) -> u64 {
        let mut code = 0;
        for (position, value) in values.iter().enumerate() {
            code = add_place_code(code, position, value.place_code());
        }
        code
    }

    /// The same value, as if it had been computed and not written.
    pub fn without_places(&self) -> Value {
        match self {
            _ if self.place_code() == 0 => self.clone(),
            Value::Text(text, _) => Value::text(&*text.string),
            Value::Array(array, _) => without_places(array).into(),
            _ => self.clone().placed(crate::diagnostic::Span::NONE),
        }
    }
}

fn without_places(array: &Rc<Array>) -> Rc<Array> {
    if array.place_code == 0 {
        return array.clone();
    }
    let keys = match &array.keys {
        Keys::Other(keys) => Keys::Other(without_places(keys)),
        keys => keys.clone(),
    };
    Rc::new(Array::stored(keys, array.iter().map(|item| item.without_places()).collect()))
}
