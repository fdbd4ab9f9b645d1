//! Functions on grids. A rectangular list of lists counts as one.

use super::arrays::size_argument;
use crate::diagnostic::{Code, Fault};
use crate::eval::{Eval, Valued};
use crate::lang::Builtin;
use crate::value::{Array, Keys, Value, grid};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

/// The last results of turning an array into a grid, its rows and its columns, which loops ask for again and again.
#[derive(Default)]
pub struct Views([Option<(Rc<Array>, Value)>; 3]);

pub(in crate::eval) const SIDES: [(i64, i64); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
pub(in crate::eval) const AROUND: [(i64, i64); 8] =
    [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

fn cell_argument(value: &Value) -> Valued<(i64, i64)> {
    let cell = value.as_cell().filter(|cell| cell.0.unsigned_abs().max(cell.1.unsigned_abs()) < 1 << 60);
    Ok(cell.ok_or_else(|| value.is_not("a cell such as [2, 3]"))?)
}

impl Eval<'_> {
    fn view(&mut self, sort: usize, of: &Rc<Array>, make: impl FnOnce(&mut Self) -> Valued) -> Valued {
        if let Some((_, view)) = self.views.0[sort].as_ref().filter(|view| Rc::ptr_eq(&view.0, of)) {
            return Ok(view.clone());
        }
        self.make_room(of.weight.into())?;
        let view = make(self)?;
        self.views.0[sort] = Some((of.clone(), view.clone()));
        Ok(view)
    }

    /// The grid, its height and its width.
    #[inline]
    pub fn as_grid(&mut self, value: &Value) -> Valued<(Rc<Array>, usize, usize)> {
        match value {
            Value::Array(array, _) => match array.keys {
                Keys::Grid { height, width } => Ok((array.clone(), height as usize, width as usize)),
                Keys::List if array.len == 0 => Ok((array.clone(), 0, 0)),
                Keys::List if array.item(0).as_list().is_some() => {
                    let grid = self.view(0, array, |eval| Ok(grid::read(value, &mut eval.faults)?))?;
                    if grid.weight() == 0 {
                        Ok((Rc::new(Array::cells(0, 0)), array.size()?, 0))
                    } else {
                        self.as_grid(&grid)
                    }
                }
                _ => Err(value
                    .is_not("a grid")
                    .help("a grid has every cell of a rectangle as a key, row by row from [1, 1]")
                    .into()),
            },
            _ => Err(value.is_not("a grid").into()),
        }
    }

    pub(in crate::eval) fn rows(&mut self, value: &Value) -> Valued {
        let (grid, ..) = self.as_grid(value)?;
        if value.as_list().is_some() {
            Ok(value.clone())
        } else {
            self.view(1, &grid, |_| Ok(Value::list(grid.rows())))
        }
    }

    #[inline]
    pub(super) fn grid_function(&mut self, builtin: Builtin, values: &[Value]) -> Valued {
        match (builtin, values) {
            (Builtin::Cells, [height, width]) => return cells(height, width),
            (Builtin::Stretches, [cells, step]) => return self.stretches(cells, step),
            (Builtin::Rows, [grid]) => return self.rows(grid),
            _ => {}
        }
        let (grid, height, width) = self.as_grid(&values[0])?;
        let item = |row: usize, column: usize| grid.item((row * width + column) as u128);
        Ok(match builtin {
            Builtin::Cells => Array::cells(height as u32, width as u32).into(),
            Builtin::Height => height.into(),
            Builtin::Width => width.into(),
            Builtin::Columns => {
                let column = |column| Value::list((0..height).map(|row| item(row, column)).collect());
                self.view(2, &grid, |_| Ok(Value::list((0..width).map(column).collect())))?
            }
            Builtin::Blocks => {
                let (tall, wide) = (size_argument(&values[1], 1)?, size_argument(&values[2], 1)?);
                if height % tall != 0 || width % wide != 0 {
                    let fault = Fault::unplaced(
                        Code::WrongType,
                        format!("blocks of {tall} by {wide} do not fill a grid of {height} by {width}"),
                    );
                    return Err(fault
                        .help("the block's sides must divide the grid's")
                        .blame(values[1].place())
                        .into());
                }
                self.make_room(grid.len)?;
                let block = |(top, left): (usize, usize)| {
                    Value::list((0..tall * wide).map(|at| item(top + at / wide, left + at % wide)).collect())
                };
                let corners = (0..height)
                    .step_by(tall)
                    .flat_map(|top| (0..width).step_by(wide).map(move |left| (top, left)));
                Value::list(corners.map(block).collect())
            }
            Builtin::Regions => {
                self.make_room(grid.weight.into())?;
                let mut regions: IndexMap<Value, Vec<Value>, FxBuildHasher> = IndexMap::default();
                grid.entries().for_each(|(cell, label)| regions.entry(label).or_default().push(cell));
                Value::list(regions.into_values().map(Value::list).collect())
            }
            _ => {
                let (row, column) = cell_argument(&values[1])?;
                let steps = if builtin == Builtin::Neighbors { &SIDES[..] } else { &AROUND[..] };
                let mut near = Vec::with_capacity(steps.len());
                let all = steps.iter().map(|step| (row + step.0, column + step.1));
                near.extend(
                    all.filter(|cell| {
                        (1..=height as i64).contains(&cell.0) && (1..=width as i64).contains(&cell.1)
                    })
                    .map(|(r, c)| Value::cell(r, c)),
                );
                Value::list(near)
            }
        })
    }

    /// The longest lines of the given cells in which each is one `step` from the last.
    fn stretches(&mut self, cells: &Value, step: &Value) -> Valued {
        let (cells, (down, right)) = (self.array(cells, "`stretches`")?, cell_argument(step)?);
        if (down, right) == (0, 0) {
            return Err(step.is_not("a step that moves, such as (0, 1)").into());
        }
        self.make_room(4 * cells.len)?;
        let cells = cells
            .iter()
            .map(|cell| cell_argument(&cell))
            .collect::<Valued<indexmap::IndexSet<_, FxBuildHasher>>>()?;
        let firsts = cells.iter().filter(|cell| !cells.contains(&(cell.0 - down, cell.1 - right)));
        let stretch = |&first: &(i64, i64)| {
            let line = std::iter::successors(Some(first), |cell| {
                Some((cell.0 + down, cell.1 + right)).filter(|next| cells.contains(next))
            });
            Value::list(line.map(|(row, column)| Value::cell(row, column)).collect())
        };
        Ok(Value::list(firsts.map(stretch).collect()))
    }
}

fn cells(height: &Value, width: &Value) -> Valued {
    let side = |value: &Value| -> Valued<u32> {
        let side = value.as_whole().ok_or_else(|| value.is_not("a whole number"))?.max(0);
        Ok(if side > i32::MAX.into() {
            crate::value::within_limit(side as u128)? as u32
        } else {
            side as u32
        })
    };
    Ok(Array::cells(side(height)?, side(width)?).into())
}
