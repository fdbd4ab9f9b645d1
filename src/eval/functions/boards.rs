//! Functions on boards, which may have holes.

use super::grids::{self, cell_argument, step_argument};
use crate::diagnostic::Faulty;
use crate::eval::Valued;
use crate::eval::operations::Operations;
use crate::value::{Array, Items, Keys, Value};
use std::rc::Rc;

/// The cells of a grid, the keys of a map from cells, or the items of a list of cells.
pub struct BoardCells {
    list: Rc<Array>,
}

impl BoardCells {
    /// Looks only at the first cell, since it is called for every cell of a board.
    pub fn read(ops: &mut Operations, value: &Value) -> Valued<BoardCells> {
        let starts_with_cell = |list: &Array| list.len > 0 && list.item(0).as_cell().is_some();
        if let Value::Array(array, _) = value {
            let list = if let Keys::Other(keys) = &array.keys { keys } else { array };
            if list.is_list() && starts_with_cell(list) {
                ops.require_known(&list.clone().into(), "a list of cells")?;
                return Ok(BoardCells { list: list.clone() });
            }
        }
        let (_, height, width) = ops.as_grid(value)?;
        Ok(BoardCells { list: Rc::new(Array::cells(height as u32, width as u32)) })
    }

    pub fn has(&self, (row, column): (i64, i64)) -> bool {
        self.list.position(&Value::cell(row, column)).is_some()
    }

    /// Each cell once, in the order in which they were written.
    pub fn cells(&self, ops: &mut Operations) -> Valued<Vec<(i64, i64)>> {
        ops.make_room(self.list.len)?;
        let firsts = self.list.iter().zip(0..).filter(|(cell, at)| self.list.position(cell) == Some(*at));
        Ok(firsts.map(|(cell, _)| cell_argument(&cell)).collect::<Faulty<_>>()?)
    }

    /// The height and the width, if the board is a whole rectangle.
    pub fn rectangle(&self) -> Option<(u32, u32)> {
        if let Items::Cells { height, width } = self.list.items { Some((height, width)) } else { None }
    }
}

/// The pairs of cells that share a side, the lesser cell first.
pub fn edges(ops: &mut Operations, board: &Value) -> Valued {
    let board = BoardCells::read(ops, board)?;
    ops.make_room(board.list.len.saturating_mul(16))?;
    let mut edges = Vec::new();
    for (row, column) in board.cells(ops)? {
        for (down, right) in [(0, 1), (1, 0)] {
            if board.has((row + down, column + right)) {
                edges.push(Value::pair(Value::cell(row, column), Value::cell(row + down, column + right)));
            }
        }
    }
    Ok(Value::list(edges))
}

pub fn edges_of_rectangle(ops: &mut Operations, height: &Value, width: &Value) -> Valued {
    edges(ops, &grids::rectangle(height, width)?)
}

/// The cells from the one after `cell` to the last before the edge or a hole.
pub fn ray(ops: &mut Operations, board: &Value, cell: &Value, step: &Value) -> Valued {
    let board = BoardCells::read(ops, board)?;
    let (mut row, mut column) = cell_argument(cell)?;
    let (down, right) = step_argument(step)?;
    let mut cells = Vec::new();
    while let Some(next) =
        row.checked_add(down).zip(column.checked_add(right)).filter(|&next| board.has(next))
    {
        ops.make_room(1)?;
        crate::value::within_limit(cells.len() as u128)?;
        (row, column) = next;
        cells.push(Value::cell(row, column));
    }
    Ok(Value::list(cells))
}
