//! Arrays: lists, grids, tables and maps. Ranges, cells and long joins are not stored item by item.

use super::Value;
use super::exact::add_place_code;
use crate::diagnostic::{Code, Fault, Faulty, Span, grouped};
use crate::limits;
use rustc_hash::FxHashMap;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

#[derive(Clone, Debug)]
pub enum Keys {
    List,
    Grid {
        height: u32,
        width: u32,
    },
    /// A list of the keys.
    Other(Rc<Array>),
}

#[derive(Debug)]
pub enum Items {
    Stored(Vec<Value>),
    Range { first: i128 },
    Cells { height: u32, width: u32 },
    Joined(Rc<Array>, Rc<Array>),
}

#[derive(Debug)]
pub struct Array {
    pub keys: Keys,
    pub items: Items,
    /// Saturates, since a recursive `++` can pass any number.
    pub len: u128,
    /// Whether anything inside depends on an unknown.
    pub open: bool,
    /// How many values a full visit would meet. Sharing can make this far more than is stored.
    pub weight: u64,
    /// See `Value::depth`.
    pub(super) depth: u16,
    /// See `Value::place_code`.
    pub(super) place_code: u64,
    /// 0 until it is first needed.
    pub(super) hash: Cell<u64>,
    /// How often `position` has looked through the items.
    searches: Cell<u8>,
    /// The first position of each item, once there have been enough searches.
    positions: OnceCell<Box<FxHashMap<Value, u32>>>,
}

pub fn too_many(count: u128) -> Box<Fault> {
    let count = if count >= u64::MAX.into() { "countless".into() } else { grouped(count) };
    Fault::unplaced(
        Code::SizeLimit,
        format!("this has {count} items, past the limit of {}", grouped(limits::ITEMS)),
    )
    .label("too large")
    .help("make the range or the board smaller")
}

/// The size of an array that is about to be visited or stored.
pub fn within_limit(count: u128) -> Faulty<usize> {
    if count > limits::ITEMS.into() { Err(too_many(count)) } else { Ok(count as usize) }
}

impl Array {
    fn with(keys: Keys, items: Items, len: u128) -> Self {
        let weight = u64::try_from(len).unwrap_or(u64::MAX);
        let (hash, searches, positions) = Default::default();
        Array { keys, items, len, open: false, weight, depth: 1, place_code: 0, hash, searches, positions }
    }

    pub fn stored(keys: Keys, items: Vec<Value>) -> Self {
        let (mut open, mut inner, mut depth) = (false, 0u64, 0);
        let mut open_depth = 0;
        let mut include = |array: &Array| {
            inner = inner.saturating_add(array.weight);
            depth = depth.max(array.depth);
            array.open
        };
        for item in &items {
            match item {
                Value::Open(_) => {
                    open = true;
                    open_depth = open_depth.max(item.depth());
                }
                Value::Array(array, _) => open |= include(array),
                _ => {}
            }
        }
        let mut place_code = Value::place_code_of_all(&items);
        if let Keys::Other(keys) = &keys {
            include(keys);
            place_code = add_place_code(place_code, items.len(), keys.place_code);
        }
        let len = items.len() as u64;
        let array = Array::with(keys, Items::Stored(items), len.into());
        Array {
            open,
            weight: inner.saturating_add(len),
            depth: depth.max(open_depth).saturating_add(1),
            place_code,
            ..array
        }
    }

    pub fn range(first: i128, last: i128) -> Self {
        Array::with(Keys::List, Items::Range { first }, (last - first + 1).max(0) as u128)
    }

    pub fn cells(height: u32, width: u32) -> Self {
        Array::with(Keys::List, Items::Cells { height, width }, u128::from(height) * u128::from(width))
    }

    /// Two lists, one after the other.
    pub fn joined(left: Rc<Array>, right: Rc<Array>) -> Rc<Self> {
        let len = left.len.saturating_add(right.len);
        if left.len == 0 || right.len == 0 {
            return if left.len == 0 { right } else { left };
        }
        if len <= 64 {
            return Rc::new(Array::stored(Keys::List, left.iter().chain(right.iter()).collect()));
        }
        let (open, weight) = (left.open || right.open, left.weight.saturating_add(right.weight));
        let depth = left.depth.max(right.depth).saturating_add(1);
        let place_code = add_place_code(left.place_code, left.len as usize, right.place_code);
        Rc::new(Array {
            open,
            weight,
            depth,
            place_code,
            ..Array::with(Keys::List, Items::Joined(left, right), len)
        })
    }

    /// An array whose keys decide what it is. On a repeated key, gives its second position and the key.
    pub fn keyed(keys: Vec<Value>, items: Vec<Value>) -> Result<Self, (usize, Value)> {
        if keys.iter().zip(1..).all(|(key, at)| key.as_i64() == Some(at)) {
            return Ok(Array::stored(Keys::List, items));
        }
        if let Some((height @ 1.., width @ 1..)) = keys.last().and_then(Value::as_cell)
            && height.checked_mul(width) == Some(keys.len() as i64)
            && keys.iter().zip(0..).all(|(key, at)| key.as_cell() == Some((at / width + 1, at % width + 1)))
        {
            return Ok(Array::stored(Keys::Grid { height: height as u32, width: width as u32 }, items));
        }
        let keys = Array::stored(Keys::List, keys);
        match keys.iter().enumerate().find(|(at, key)| keys.position(key) != Some(*at as u128)) {
            Some(repeat) => Err(repeat),
            None => Ok(Array::stored(Keys::Other(Rc::new(keys)), items)),
        }
    }

    pub fn is_deeper_than(&self, levels: u16) -> bool {
        self.depth > levels
    }

    /// `most` comes from `Depths::value`.
    pub fn check_depth(&self, most: u16) -> Faulty<()> {
        if !self.is_deeper_than(most) {
            return Ok(());
        }
        let message = format!("lists are nested or joined more than {} deep", grouped(most));
        Err(Fault::unplaced(Code::TooDeep, message).help("build the list with one loop, or with `flatten`"))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.keys, Keys::List)
    }

    pub fn is_table(&self) -> bool {
        matches!(&self.keys, Keys::Other(keys) if keys.iter().all(|key| key.as_str().is_some()))
    }

    /// The length, for a visit of every item.
    pub fn size(&self) -> Faulty<usize> {
        within_limit(self.len)
    }

    /// The item at a position from 0, which must be less than the length.
    #[inline]
    pub fn item(&self, at: u128) -> Value {
        match &self.items {
            Items::Stored(items) => items[at as usize].clone(),
            _ => self.computed_item(at),
        }
    }

    fn computed_item(&self, mut at: u128) -> Value {
        let mut array = self;
        loop {
            match &array.items {
                Items::Stored(items) => return items[at as usize].clone(),
                Items::Range { first } => return Value::whole(first + at as i128),
                Items::Cells { width, .. } => return cell_at(at as u64, *width),
                Items::Joined(left, _) if at < left.len => array = left,
                Items::Joined(left, right) => {
                    at -= left.len;
                    array = right;
                }
            }
        }
    }

    pub fn key(&self, at: u128) -> Value {
        match &self.keys {
            Keys::List => Value::whole(at as i128 + 1),
            Keys::Grid { width, .. } => cell_at(at as u64, *width),
            Keys::Other(keys) => keys.item(at),
        }
    }

    pub fn key_list(&self) -> Rc<Array> {
        match &self.keys {
            Keys::List => Rc::new(Array::range(1, self.len.min(limits::NUMBER as u128) as i128)),
            Keys::Grid { height, width } => Rc::new(Array::cells(*height, *width)),
            Keys::Other(keys) => keys.clone(),
        }
    }

    /// The position of a known key.
    #[inline]
    pub fn locate(&self, key: &Value) -> Option<u128> {
        match &self.keys {
            Keys::List => offset_in(key.as_whole()?, 1, self.len),
            Keys::Grid { height, width } => cell_position(key, *height, *width),
            Keys::Other(keys) => keys.position(key),
        }
    }

    #[inline]
    pub fn get(&self, key: &Value) -> Option<Value> {
        self.locate(key).map(|at| self.item(at))
    }

    /// The first position of a known value among known items.
    pub fn position(&self, value: &Value) -> Option<u128> {
        match &self.items {
            Items::Range { first } => offset_in(value.as_whole()?, *first, self.len),
            Items::Cells { height, width } => cell_position(value, *height, *width),
            Items::Joined(left, right) => {
                left.position(value).or_else(|| Some(right.position(value)?.saturating_add(left.len)))
            }
            // An index pays only for an array that is searched again and again.
            Items::Stored(items) if items.len() <= 8 || self.searches.get() < 3 => {
                self.searches.set(self.searches.get().saturating_add(1));
                items.iter().position(|item| item == value).map(|at| at as u128)
            }
            Items::Stored(items) => {
                let index = || Box::new(items.iter().cloned().zip(0..items.len() as u32).rev().collect());
                self.positions.get_or_init(index).get(value).map(|&at| at.into())
            }
        }
    }

    /// How many stored items and lazy stretches a search may have to visit.
    pub fn search_cost(&self, most: u64) -> u64 {
        let (mut cost, mut pending) = (0, vec![self]);
        while let Some(array) = pending.pop().filter(|_| cost <= most) {
            cost += 1;
            if let Items::Joined(left, right) = &array.items {
                pending.extend([&**left, &**right]);
            }
        }
        cost
    }

    pub fn iter(&self) -> ArrayIter<'_> {
        ArrayIter { array: self, at: 0, later: Vec::new() }
    }

    /// Lends each item with its position, which is faster than `iter` for a long stored array.
    #[inline]
    pub fn each_item(&self, mut visit: impl FnMut(u128, &Value)) {
        match &self.items {
            Items::Stored(items) => {
                for (item, at) in items.iter().zip(0..) {
                    visit(at, item);
                }
            }
            _ => {
                for (item, at) in self.iter().zip(0..) {
                    visit(at, &item);
                }
            }
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (Value, Value)> + '_ {
        self.iter().zip(0..).map(|(item, at)| (self.key(at), item))
    }

    pub fn to_vec(&self) -> Faulty<Vec<Value>> {
        let mut items = Vec::with_capacity(self.size()?);
        items.extend(self.iter());
        Ok(items)
    }
}

#[inline]
fn offset_in(number: i128, first: i128, len: u128) -> Option<u128> {
    u128::try_from(number - first).ok().filter(|&at| at < len)
}

#[inline]
fn cell_at(at: u64, width: u32) -> Value {
    let width = u64::from(width);
    Value::Pair((at / width + 1) as i32, (at % width + 1) as i32, Span::NONE)
}

#[inline]
fn cell_position(cell: &Value, height: u32, width: u32) -> Option<u128> {
    let (row, column) = cell.as_cell()?;
    let inside = (1..=height.into()).contains(&row) && (1..=width.into()).contains(&column);
    inside.then(|| ((row - 1) * i64::from(width) + column - 1) as u128)
}

/// Visits the items in order, in memory that grows only with the depth of joins.
pub struct ArrayIter<'a> {
    array: &'a Array,
    at: u128,
    later: Vec<&'a Array>,
}

impl Iterator for ArrayIter<'_> {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        loop {
            if let Items::Joined(left, right) = &self.array.items {
                self.later.push(right);
                self.array = left;
            } else if self.at < self.array.len {
                self.at += 1;
                return Some(self.array.item(self.at - 1));
            } else {
                self.array = self.later.pop()?;
                self.at = 0;
            }
        }
    }
}
