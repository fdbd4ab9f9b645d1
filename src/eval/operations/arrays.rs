//! Ranges and joins, and values taken as arrays or as grids.

use super::Operations;
use crate::diagnostic::{Code, Fault};
use crate::eval::{KnownFor, Valued};
use crate::limits;
use crate::value::{Array, Keys, ListUse, Open, Sort, Value, Wanted, grid};
use std::rc::Rc;

/// A chain of `++` that is too deep for a small stack is copied into one list, if it has at most so many items.
const MOST_COPIED: u128 = 1 << 20;

/// The ways of seeing a rectangular array.
#[derive(Clone, Copy)]
enum GridView {
    Grid,
    Rows,
    Columns,
}

/// The last array that was seen in each way, with the result. Loops ask for the same again and again.
#[derive(Default)]
pub struct GridViews {
    last: [Option<(Rc<Array>, Value)>; 3],
}

impl Operations<'_> {
    pub fn range(&mut self, first: &Value, last: &Value) -> Valued {
        for end in [first, last] {
            if end.as_whole().is_none() && !(end.is_open() && end.is_number()) {
                let fault = end.is_not(Wanted::Number("a whole number"));
                let is_letter = end
                    .as_str()
                    .is_some_and(|text| text.chars().count() == 1 && text.starts_with(char::is_alphabetic));
                return Err(if is_letter {
                    fault.help("for letters, write `chars('abcde')`")
                } else {
                    fault
                }
                .into());
            }
        }
        Ok(match first.as_whole().zip(last.as_whole()) {
            Some((first, last)) => Array::range(first, last).into(),
            None => Open::Range(first.clone(), last.clone()).into(),
        })
    }

    pub fn join(&mut self, left: &Value, right: &Value) -> Valued {
        if let (Some(left), Some(right)) = (left.as_list(), right.as_list()) {
            let mut whole = Array::joined(left, right);
            if self.work.meter.lacks_stack_for(&whole) && whole.len <= MOST_COPIED {
                self.make_room(whole.len)?;
                whole = Rc::new(Array::stored(Keys::List, whole.to_vec()?));
            }
            return self.work.meter.check_nesting(whole.into());
        }
        if let (Some(left), Some(right)) = (left.as_str(), right.as_str()) {
            if left.len() + right.len() > limits::TEXT_BYTES {
                return Err(crate::value::text_too_long().into());
            }
            self.make_room((left.len() + right.len()) as u128 / 16)?;
            return Ok(Value::text([left, right].concat()));
        }
        if let Some(text) = [left, right].into_iter().find(|side| side.is_open() && side.sort() == Sort::Text)
        {
            let count =
                |side: &Value| if let Some(Open::Cases(cases)) = side.as_open() { cases.len() } else { 1 };
            if !self.tries_cases() {
                return Err(self.needs_known(text, "building a text".into()));
            } else if count(left).saturating_mul(count(right)) > limits::CASES {
                return Err(KnownFor::from("this text").too_many_cases().into());
            }
        }
        self.lift_either(left, right, Self::join).unwrap_or_else(|| {
            let message = format!("`++` cannot join {} and {}", left.described(), right.described());
            Err(Fault::unplaced(Code::WrongType, message)
                .help("it joins two lists or two texts; write `[item]` for a list of one")
                .unsure_if(left.is_open() || right.is_open())
                .into())
        })
    }

    /// The value as an array with known keys. A choice among arrays of one shape is an array of choices.
    pub fn array(&mut self, value: &Value, usage: ListUse) -> Valued<Rc<Array>> {
        if let Some(array) = value.as_array() {
            return Ok(array);
        }
        if value.is_number() || !value.is_open() {
            return Err(value.is_no_list(usage).into());
        }
        let cases = self.alternatives(value)?.unwrap_or_default();
        let arrays: Option<Vec<_>> = cases.iter().map(|(_, value)| value.as_array()).collect();
        let same_keys = |arrays: &Vec<Rc<Array>>| {
            arrays.windows(2).all(|pair| Value::from(pair[0].key_list()) == pair[1].key_list().into())
        };
        let Some(arrays) = arrays.filter(|arrays| !arrays.is_empty() && same_keys(arrays)) else {
            let what = format!("the length of the list in {}", usage.phrase());
            return Err(self.needs_known(value, what.as_str().into()));
        };
        self.make_room(arrays[0].len * arrays.len() as u128)?;
        let column = |at| {
            self.merge(cases.iter().zip(&arrays).map(|((fact, _), array)| (*fact, array.item(at))).collect())
        };
        let items = (0..arrays[0].len).map(column).collect::<Valued<_>>()?;
        Ok(Rc::new(Array::stored(arrays[0].keys.clone(), items)))
    }

    fn view(&mut self, view: GridView, of: &Rc<Array>, make: impl FnOnce(&mut Self) -> Valued) -> Valued {
        if let Some((array, seen)) = &self.state.views.last[view as usize]
            && Rc::ptr_eq(array, of)
        {
            return Ok(seen.clone());
        }
        self.make_room(of.weight.into())?;
        let seen = make(self)?;
        self.state.views.last[view as usize] = Some((of.clone(), seen.clone()));
        Ok(seen)
    }

    /// The grid, its height and its width.
    #[inline]
    pub fn as_grid(&mut self, value: &Value) -> Valued<(Rc<Array>, usize, usize)> {
        match value {
            Value::Array(array, _) => match array.keys {
                Keys::Grid { height, width } => Ok((array.clone(), height as usize, width as usize)),
                Keys::List if array.len == 0 => Ok((array.clone(), 0, 0)),
                Keys::List if array.item(0).as_list().is_some() => {
                    let grid =
                        self.view(GridView::Grid, array, |ops| Ok(grid::read(value, ops.warnings)?))?;
                    if grid.weight() == 0 {
                        Ok((Rc::new(Array::cells(0, 0)), array.size()?, 0))
                    } else {
                        self.as_grid(&grid)
                    }
                }
                _ => Err(value
                    .is_not(Wanted::Grid("a grid"))
                    .help("a grid has every cell of a rectangle as a key, row by row from [1, 1]")
                    .into()),
            },
            _ => Err(value.is_not(Wanted::Grid("a grid")).into()),
        }
    }

    pub fn rows(&mut self, value: &Value) -> Valued {
        let (grid, ..) = self.as_grid(value)?;
        if value.as_list().is_some() {
            Ok(value.clone())
        } else {
            self.view(GridView::Rows, &grid, |_| Ok(Value::list(grid.rows())))
        }
    }

    pub fn columns(&mut self, value: &Value) -> Valued {
        let (grid, height, width) = self.as_grid(value)?;
        let column =
            |column| Value::list((0..height).map(|row| grid.item((row * width + column) as u128)).collect());
        self.view(GridView::Columns, &grid, |_| Ok(Value::list((0..width).map(column).collect())))
    }
}
