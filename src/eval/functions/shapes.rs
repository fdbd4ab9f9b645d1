//! The ways to turn a shape, and to put it on a board.

use super::boards::{BoardCells, cell_list};
use super::grids::{self, cell_argument};
use crate::diagnostic::{Code, Fault, Faulty};
use crate::eval::Valued;
use crate::eval::operations::Operations;
use crate::value::{Keys, Lattice, RowColumn, Value};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// In reading order, without repeats.
type ShapeCells = Vec<RowColumn>;

/// Blanks in a drawing are gaps, unless they stand between all the cells.
fn is_spaced(text: &str) -> bool {
    text.contains(',') || text.split_whitespace().all(|word| word.chars().count() == 1)
}

fn is_gap(cell: &Value) -> bool {
    matches!(cell, Value::None)
        || cell.as_i64() == Some(0)
        || matches!(cell.as_str(), Some("." | "-" | "_" | " " | "0"))
}

/// Reads a list of cells, or a drawing.
fn read_shape(ops: &mut Operations, shape: &Value) -> Valued<ShapeCells> {
    ops.make_room(shape.weight().into())?;
    let items = shape.as_list().map_or(Ok(vec![shape.clone()]), |list| list.to_vec())?;
    let texts: Option<Vec<&str>> = items.iter().map(Value::as_str).collect();
    let drawing = match (texts, shape.as_array()) {
        _ if items.iter().all(|item| item.as_cell().is_some()) => None,
        (Some(_), _) if ops.lattice() != Lattice::Squares => Some(grids::read_board(ops, shape)?),
        (Some(rows), _) if !rows.iter().copied().all(is_spaced) => {
            Some(grids::read_drawing(ops, shape, &Value::text("."))?)
        }
        (None, Some(map)) if matches!(map.keys, Keys::Other(_)) => Some(shape.clone()),
        (Some(_), _) | (_, Some(_)) => Some(grids::read(ops, shape)?),
        (None, None) => return Err(shape.is_not("a list of cells or a drawing").into()),
    };
    let items = match drawing.and_then(|drawing| drawing.as_array()) {
        Some(drawing) => drawing.entries().filter(|(_, sign)| !is_gap(sign)).map(|(cell, _)| cell).collect(),
        None => items,
    };
    // Turning adds rows to columns, which must not overflow.
    let near_cell = |item: &Value| match cell_argument(item)? {
        (row, column) if row.abs().max(column.abs()) < 1 << 40 => Ok((row, column)),
        _ => Err(item.is_not("a cell such as [2, 3]")),
    };
    let mut cells: ShapeCells = items.iter().map(near_cell).collect::<Faulty<_>>()?;
    cells.sort_unstable();
    cells.dedup();
    if cells.is_empty() {
        let fault = Fault::unplaced(Code::WrongType, "this shape has no cell");
        let help = "write a list of cells, or a drawing such as '##.\\n.##'";
        return Err(fault.help(help).blame(shape.place()).into());
    }
    Ok(cells)
}

fn all_orientations(ops: &mut Operations, shape: &Value, flips: Option<&Value>) -> Valued<Vec<ShapeCells>> {
    let flips = match flips {
        None => true,
        Some(&Value::Bool(flips, _)) => flips,
        Some(other) => return Err(other.is_not("true or false, for whether it may be turned over").into()),
    };
    let shape = read_shape(ops, shape)?;
    ops.make_room(16 * shape.len() as u128)?;
    let lattice = ops.lattice();
    let mut orientations: IndexSet<ShapeCells, FxBuildHasher> = IndexSet::default();
    for motion in 0..lattice.turns() * if flips { 2 } else { 1 } {
        let mut cells: ShapeCells = shape.iter().map(|&cell| lattice.moved(cell, motion)).collect();
        lattice.slide_to_origin(&mut cells);
        cells.sort_unstable();
        orientations.insert(cells);
    }
    Ok(orientations.into_iter().collect())
}

pub fn orientations(ops: &mut Operations, shape: &Value, flips: Option<&Value>) -> Valued {
    let orientations = all_orientations(ops, shape, flips)?;
    Ok(Value::list(orientations.into_iter().map(cell_list).collect()))
}

pub fn placements(ops: &mut Operations, board: &Value, shape: &Value, flips: Option<&Value>) -> Valued {
    let board = BoardCells::read(ops, board)?;
    let anchors = board.cells(ops)?;
    let mut placements = Vec::new();
    for cells in all_orientations(ops, shape, flips)? {
        let (first_row, first_column) = cells[0];
        for &(row, column) in &anchors {
            ops.spend(cells.len())?;
            let moved =
                cells.iter().map(|&(down, right)| (row + down - first_row, column + right - first_column));
            let is_same_way_up = ops.lattice().keeps_cells((row - first_row, column - first_column));
            if is_same_way_up && moved.clone().all(|cell| board.has(cell)) {
                ops.make_room(cells.len() as u128 + 8)?;
                crate::value::within_limit((placements.len() * cells.len()) as u128)?;
                placements.push(cell_list(moved));
            }
        }
    }
    Ok(Value::list(placements))
}
