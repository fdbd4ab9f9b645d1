//! Functions on grids. A rectangular list of lists counts as one.

use super::arrays::{known_array, size_argument};
use super::boards::{BoardCells, has_holes, values_by_cell};
use crate::diagnostic::{Code, Fault, Faulty};
use crate::eval::meter::Metered;
use crate::eval::operations::Operations;
use crate::eval::{Stop, Valued};
use crate::value::{Array, Value, Wanted, grid, within_limit};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

/// A row and a column that are small enough to add to.
pub fn cell_argument(value: &Value) -> Faulty<(i64, i64)> {
    let cell =
        value.as_cell().filter(|(row, column)| row.unsigned_abs().max(column.unsigned_abs()) < 1 << 60);
    cell.ok_or_else(|| value.is_not("a cell such as [2, 3]"))
}

/// A step from one cell to another.
pub fn step_argument(value: &Value) -> Faulty<(i64, i64)> {
    let step = cell_argument(value)?;
    if step == (0, 0) { Err(value.is_not("a step that moves, such as (0, 1)")) } else { Ok(step) }
}

/// `cells(height, width)`.
pub fn rectangle(height: &Value, width: &Value) -> Valued {
    let side = |value: &Value| -> Faulty<u32> {
        let side = value.as_whole().ok_or_else(|| value.is_not(Wanted::Number("a whole number")))?.max(0);
        Ok(if side > i32::MAX.into() { within_limit(side as u128)? as u32 } else { side as u32 })
    };
    Ok(Array::cells(side(height)?, side(width)?).into())
}

pub fn cells(ops: &mut Operations, grid: &Value) -> Valued {
    if has_holes(ops.lattice(), grid) {
        return Ok(BoardCells::read(ops, grid)?.into_list());
    }
    let (_, height, width) = ops.as_grid(grid)?;
    Ok(Array::cells(height as u32, width as u32).into())
}

pub fn blocks(ops: &mut Operations, grid: &Value, block_height: &Value, block_width: &Value) -> Valued {
    let (grid, height, width) = ops.as_grid(grid)?;
    let (tall, wide) = (size_argument(block_height, 1)?, size_argument(block_width, 1)?);
    if height % tall != 0 || width % wide != 0 {
        let message = format!("blocks of {tall} by {wide} do not fill a grid of {height} by {width}");
        let fault = Fault::unplaced(Code::WrongType, message);
        return Err(fault
            .help("the block's sides must divide the grid's")
            .blame(block_height.place())
            .into());
    }
    ops.make_room(grid.len)?;
    let mut blocks = Vec::new();
    for top in (0..height).step_by(tall) {
        for left in (0..width).step_by(wide) {
            let item = |at: usize| grid.item(((top + at / wide) * width + left + at % wide) as u128);
            blocks.push(Value::list((0..tall * wide).map(item).collect()));
        }
    }
    Ok(Value::list(blocks))
}

pub fn regions(ops: &mut Operations, grid: &Value) -> Valued {
    let grid = values_by_cell(ops, grid)?;
    ops.make_room(grid.weight.into())?;
    let mut regions: IndexMap<Value, Vec<Value>, FxBuildHasher> = IndexMap::default();
    for (cell, label) in grid.entries() {
        regions.entry(label).or_default().push(cell);
    }
    Ok(Value::list(regions.into_values().map(Value::list).collect()))
}

/// The longest lines of the given cells in which each is one `step` from the last.
pub fn stretches(work: &mut Metered, cells: &Value, step: &Value) -> Valued {
    let cells = known_array(cells, "`stretches`")?;
    let (down, right) = step_argument(step)?;
    work.make_room(4 * cells.len)?;
    let cells: IndexSet<_, FxBuildHasher> =
        cells.iter().map(|cell| cell_argument(&cell)).collect::<Faulty<_>>()?;
    let next =
        |&(row, column): &(i64, i64)| Some((row + down, column + right)).filter(|next| cells.contains(next));
    let mut stretches = Vec::new();
    for &(row, column) in &cells {
        if !cells.contains(&(row - down, column - right)) {
            let line = std::iter::successors(Some((row, column)), next);
            stretches.push(Value::list(line.map(|(row, column)| Value::cell(row, column)).collect()));
        }
    }
    Ok(Value::list(stretches))
}

/// A cell and its separator mostly take two bytes or more.
fn make_room_for_cells(ops: &mut Operations, text: &Value) -> Valued<()> {
    ops.make_room(text.as_str().map_or(0, str::len) as u128 / 2).map(drop)
}

/// `grid(text)`.
pub fn read(ops: &mut Operations, text: &Value) -> Valued {
    make_room_for_cells(ops, text)?;
    Ok(grid::read(text, ops.warnings)?)
}

/// `square_grid(text)`.
pub fn read_square(ops: &mut Operations, text: &Value) -> Valued {
    make_room_for_cells(ops, text)?;
    Ok(grid::read_square(text, ops.warnings)?)
}

/// `char_grid(text, pad)`.
pub fn read_drawing(ops: &mut Operations, text: &Value, pad: &Value) -> Valued {
    make_room_for_cells(ops, text)?;
    grid::read_drawing::<Stop>(text, pad, ops.work.budget, ops.warnings)
}

/// `board(text)`.
pub fn read_board(ops: &mut Operations, text: &Value) -> Valued {
    ops.make_room(8 * text.as_str().map_or(0, str::len) as u128)?;
    Ok(grid::read_board(text, ops.lattice())?)
}
