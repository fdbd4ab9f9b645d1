//! The values of the language. One that was written in a file carries its place.

mod array;
mod cell_name;
mod compare;
mod display;
mod exact;
pub mod grid;
mod lattice;
pub mod number;
mod open;
mod shared;
mod sort;
mod text;

pub use array::{Array, Items, Keys, within_limit};
pub use cell_name::{leading_cell, named_cell};
pub use display::text_too_long;
pub use exact::Exact;
pub use lattice::{Lattice, RowColumn, points_up};
pub use number::Ratio;
pub use open::{CaseList, Open};
pub use shared::BySharedText;
pub use sort::{ListUse, Sort, Wanted};
pub use text::Text;

use crate::diagnostic::{Faulty, Span};
use crate::model::Fact;
use std::rc::Rc;

/// Sixteen bytes, so that a board of ten million cells fits easily.
#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    None,
    Bool(bool, Span),
    Int(i64, Span),
    /// Any number that is not an `Int`.
    Ratio(Rc<Ratio>, Span),
    Text(Rc<Text>, Span),
    /// A list of two small whole numbers, which is what a cell is, without an allocation.
    Pair(i32, i32, Span),
    Array(Rc<Array>, Span),
    Open(Rc<Open>),
}

impl Value {
    #[inline]
    pub fn bool(truth: bool) -> Value {
        Value::Bool(truth, Span::NONE)
    }

    #[inline]
    pub fn int(number: i64) -> Value {
        Value::Int(number, Span::NONE)
    }

    #[inline]
    pub fn whole(number: i128) -> Value {
        i64::try_from(number)
            .map_or_else(|_| Value::Ratio(Rc::new(Ratio::whole(number)), Span::NONE), Value::int)
    }

    pub fn text(string: impl Into<Box<str>>) -> Value {
        Value::Text(Rc::new(Text::new(string)), Span::NONE)
    }

    #[inline]
    pub fn cell(row: i64, column: i64) -> Value {
        match (i32::try_from(row), i32::try_from(column)) {
            (Ok(row), Ok(column)) => Value::Pair(row, column, Span::NONE),
            _ => Value::list(vec![Value::int(row), Value::int(column)]),
        }
    }

    pub fn list(items: Vec<Value>) -> Value {
        Array::stored(Keys::List, items).into()
    }

    /// A list, or a `Pair` when that loses nothing.
    #[inline]
    pub fn pair(first: Value, second: Value) -> Value {
        match (&first, &second) {
            (&Value::Int(a, here), &Value::Int(b, there)) if here.is_none() && there.is_none() => {
                Value::cell(a, b)
            }
            _ => Value::list(vec![first, second]),
        }
    }

    pub fn grid(height: usize, width: usize, items: Vec<Value>) -> Value {
        let keys = Keys::Grid { height: height as u32, width: width as u32 };
        Array::stored(if items.is_empty() { Keys::List } else { keys }, items).into()
    }

    /// An array whose keys are known to differ.
    pub fn map(entries: impl IntoIterator<Item = (Value, Value)>) -> Value {
        let (keys, items) = entries.into_iter().unzip();
        Array::keyed(keys, items).map_or(Value::None, Value::from)
    }

    #[inline]
    pub fn truth(fact: Fact) -> Value {
        fact.constant().map_or_else(|| Open::Truth(fact).into(), Value::bool)
    }

    pub fn place(&self) -> Span {
        match self {
            Value::Bool(_, place)
            | Value::Int(_, place)
            | Value::Ratio(_, place)
            | Value::Text(_, place)
            | Value::Pair(_, _, place)
            | Value::Array(_, place) => *place,
            Value::None | Value::Open(_) => Span::NONE,
        }
    }

    /// Its own place, or the stretch from its first item to its last.
    pub fn nearest_place(&self) -> Span {
        match self {
            Value::Array(array, place) if place.is_none() && (1..1 << 20).contains(&array.len) => {
                let (first, last) = (array.item(0).place(), array.item(array.len - 1).place());
                if first.start() <= last.start() { first.to(last) } else { first }
            }
            _ => self.place(),
        }
    }

    pub fn placed(mut self, span: Span) -> Value {
        match &mut self {
            Value::Bool(_, place)
            | Value::Int(_, place)
            | Value::Ratio(_, place)
            | Value::Text(_, place)
            | Value::Pair(_, _, place)
            | Value::Array(_, place) => *place = span,
            Value::None | Value::Open(_) => {}
        }
        self
    }

    /// Whether it, or anything inside it, depends on an unknown.
    #[inline]
    pub fn is_open(&self) -> bool {
        match self {
            Value::Open(_) => true,
            Value::Array(array, _) => array.open,
            _ => false,
        }
    }

    /// Whether it is a number or a boolean, known or not.
    pub fn is_number(&self) -> bool {
        match self {
            Value::Bool(..) | Value::Int(..) | Value::Ratio(..) => true,
            Value::Open(open) => matches!(**open, Open::Truth(_) | Open::Number(..) | Open::Fraction(..)),
            _ => false,
        }
    }

    #[inline]
    pub fn as_i64(&self) -> Option<i64> {
        match *self {
            Value::Int(number, _) => Some(number),
            Value::Bool(truth, _) => Some(truth.into()),
            _ => None,
        }
    }

    #[inline]
    pub fn as_whole(&self) -> Option<i128> {
        match self {
            Value::Ratio(ratio, _) => (ratio.den == 1).then_some(ratio.num),
            _ => self.as_i64().map(i128::from),
        }
    }

    pub fn as_ratio(&self) -> Option<Ratio> {
        match self {
            Value::Ratio(ratio, _) => Some(**ratio),
            _ => self.as_whole().map(Ratio::whole),
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Value::Text(text, _) => Some(&text.string),
            _ => None,
        }
    }

    #[inline]
    pub fn as_cell(&self) -> Option<(i64, i64)> {
        match self {
            Value::Pair(row, column, _) => Some(((*row).into(), (*column).into())),
            Value::Array(array, _) if array.len == 2 && array.is_list() => {
                array.item(0).as_i64().zip(array.item(1).as_i64())
            }
            _ => None,
        }
    }

    pub fn as_array(&self) -> Option<Rc<Array>> {
        match self {
            Value::Array(array, _) => Some(array.clone()),
            &Value::Pair(row, column, place) => {
                let items = vec![Value::Int(row.into(), place), Value::Int(column.into(), place)];
                Some(Rc::new(Array::stored(Keys::List, items)))
            }
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<Rc<Array>> {
        self.as_array().filter(|array| array.is_list())
    }

    /// The fact that a boolean value stands for.
    #[inline]
    pub fn as_fact(&self) -> Option<Fact> {
        match self {
            Value::Bool(truth, _) => Some(Fact::of(*truth)),
            Value::Open(open) => match **open {
                Open::Truth(fact) => Some(fact),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn as_open(&self) -> Option<&Open> {
        match self {
            Value::Open(open) => Some(open),
            _ => None,
        }
    }

    pub fn weight(&self) -> u64 {
        match self {
            Value::Array(array, _) => array.weight,
            _ => 1,
        }
    }

    /// Refuses a value that is too large to visit whole.
    pub fn check_weight(&self) -> Faulty<()> {
        within_limit(self.weight().into()).map(drop)
    }

    /// How many arrays are nested or joined in it, which is how deep a visit or a drop recurses.
    #[inline]
    fn depth(&self) -> u16 {
        match self {
            Value::Array(array, _) => array.depth,
            Value::Open(open) => match &**open {
                Open::Cases(cases) => cases.depth,
                _ => 0,
            },
            _ => 0,
        }
    }
}

impl From<Ratio> for Value {
    fn from(ratio: Ratio) -> Value {
        if ratio.den == 1 { Value::whole(ratio.num) } else { Value::Ratio(Rc::new(ratio), Span::NONE) }
    }
}

impl From<Array> for Value {
    fn from(array: Array) -> Value {
        Rc::new(array).into()
    }
}

impl From<Rc<Array>> for Value {
    fn from(array: Rc<Array>) -> Value {
        Value::Array(array, Span::NONE)
    }
}

impl From<Open> for Value {
    fn from(open: Open) -> Value {
        Value::Open(Rc::new(open))
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Value {
        Value::int(count as i64)
    }
}
