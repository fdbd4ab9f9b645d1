//! Functions on boards, which may have holes, and cells of any lattice.

use super::arrays::size_argument;
use super::grids::{self, cell_argument, step_argument};
use crate::diagnostic::{Code, Fault, Faulty, listing};
use crate::eval::Valued;
use crate::eval::operations::Operations;
use crate::value::{Array, Items, Keys, Lattice, RowColumn, Value, within_limit};
use std::rc::Rc;

/// `Lattice::sides` or `Lattice::around`.
pub type StepsFrom = fn(Lattice, RowColumn) -> &'static [RowColumn];

pub fn cell_list(cells: impl IntoIterator<Item = RowColumn>) -> Value {
    Value::list(cells.into_iter().map(|(row, column)| Value::cell(row, column)).collect())
}

/// Looks only at the first item, since it is called for every cell of a board.
fn is_cell_list(list: &Array) -> bool {
    list.is_list() && list.len > 0 && list.item(0).as_cell().is_some()
}

fn is_cell_map(array: &Array) -> bool {
    matches!(&array.keys, Keys::Other(keys) if is_cell_list(keys))
}

/// Whether a function that has always taken grids is given another sort of board. Among squares, a list of
/// cells is a grid of two columns to it.
pub fn has_holes(lattice: Lattice, board: &Value) -> bool {
    matches!(board, Value::Array(array, _) if is_cell_map(array) || lattice != Lattice::Squares && is_cell_list(array))
}

/// A map from cells as it is, and anything else as a grid.
pub fn values_by_cell(ops: &mut Operations, value: &Value) -> Valued<Rc<Array>> {
    match value {
        Value::Array(array, _) if is_cell_map(array) => Ok(array.clone()),
        _ => ops.as_grid(value).map(|(grid, ..)| grid),
    }
}

/// The positions of each two cells of a grid or a map that share a side: first those within rows.
pub fn side_by_side(ops: &mut Operations, board: &Array) -> Valued<Vec<(u32, u32)>> {
    ops.make_room(board.len)?;
    let (mut across, mut down) = (Vec::new(), Vec::new());
    for (key, at) in board.key_list().iter().zip(0..) {
        let cell = cell_argument(&key)?;
        let (own_row, _) = cell;
        for (row, column) in ops.lattice().neighbors(cell).filter(|&near| near > cell) {
            let pairs = if row == own_row { &mut across } else { &mut down };
            pairs.extend(board.locate(&Value::cell(row, column)).map(|other| (at, other as u32)));
        }
    }
    across.append(&mut down);
    Ok(across)
}

/// The cells of a grid, the keys of a map from cells, or the items of a list of cells.
pub struct BoardCells {
    list: Rc<Array>,
}

impl BoardCells {
    pub fn read(ops: &mut Operations, value: &Value) -> Valued<BoardCells> {
        if let Value::Array(array, _) = value {
            let list = if let Keys::Other(keys) = &array.keys { keys } else { array };
            if is_cell_list(list) {
                ops.require_known(&list.clone().into(), "a list of cells")?;
                return Ok(BoardCells { list: list.clone() });
            }
        }
        let (_, height, width) = ops.as_grid(value)?;
        Ok(BoardCells { list: Rc::new(Array::cells(height as u32, width as u32)) })
    }

    pub fn into_list(self) -> Value {
        self.list.into()
    }

    pub fn has(&self, (row, column): RowColumn) -> bool {
        self.list.position(&Value::cell(row, column)).is_some()
    }

    /// Each cell once, in the order in which they were written.
    pub fn cells(&self, ops: &mut Operations) -> Valued<Vec<RowColumn>> {
        ops.make_room(self.list.len)?;
        let firsts = self.list.iter().zip(0..).filter(|(cell, at)| self.list.position(cell) == Some(*at));
        Ok(firsts.map(|(cell, _)| cell_argument(&cell)).collect::<Faulty<_>>()?)
    }

    /// The height and the width, if the board is a whole rectangle.
    pub fn rectangle(&self) -> Option<(u32, u32)> {
        if let Items::Cells { height, width } = self.list.items { Some((height, width)) } else { None }
    }

    /// The cells from `first` on, up to the edge or a hole.
    fn line_from(&self, ops: &mut Operations, first: RowColumn, step: RowColumn) -> Valued {
        let mut cells = Vec::new();
        let mut cell = first;
        while self.has(cell) {
            ops.make_room(1)?;
            within_limit(cells.len() as u128)?;
            let (row, column) = cell;
            cells.push(Value::cell(row, column));
            cell = ops.lattice().onward(cell_argument(&cells[cells.len() - 1])?, step);
        }
        Ok(Value::list(cells))
    }
}

/// `neighbors` and `touching`.
pub fn near(ops: &mut Operations, board: &Value, cell: &Value, steps: StepsFrom) -> Valued {
    let lattice = ops.lattice();
    let around = |(row, column): RowColumn| {
        steps(lattice, (row, column)).iter().map(move |(down, right)| (row + down, column + right))
    };
    if has_holes(lattice, board) {
        let board = BoardCells::read(ops, board)?;
        return Ok(cell_list(around(cell_argument(cell)?).filter(|&near| board.has(near))));
    }
    let (_, height, width) = ops.as_grid(board)?;
    let (row, column) = cell_argument(cell)?;
    if width == 2 && column > 2 && board.as_list().is_some_and(|list| list.position(cell).is_some()) {
        let message = "`neighbors` and `touching` take a list of cells for a grid of two columns";
        let fault = Fault::new(Code::WrongType, board.place(), message);
        ops.warnings.push(fault.help("give them a map instead, as in `{c: true for c in list}`").warning());
    }
    let is_inside = |&(row, column): &RowColumn| {
        (1..=height as i64).contains(&row) && (1..=width as i64).contains(&column)
    };
    let mut near = Vec::with_capacity(steps(lattice, (row, column)).len());
    near.extend(around((row, column)).filter(is_inside).map(|(row, column)| Value::cell(row, column)));
    Ok(Value::list(near))
}

/// The pairs of cells that share a side, the lesser cell first.
pub fn edges(ops: &mut Operations, board: &Value) -> Valued {
    let board = BoardCells::read(ops, board)?;
    ops.make_room(board.list.len.saturating_mul(16))?;
    let mut edges = Vec::new();
    for cell in board.cells(ops)? {
        let later = ops.lattice().neighbors(cell).filter(|&near| near > cell && board.has(near));
        edges.extend(later.map(|near| cell_list([cell, near])));
    }
    Ok(Value::list(edges))
}

pub fn edges_of_rectangle(ops: &mut Operations, height: &Value, width: &Value) -> Valued {
    edges(ops, &grids::rectangle(height, width)?)
}

/// Among triangles, only a strip is a line.
fn direction_argument(lattice: Lattice, value: &Value) -> Faulty<RowColumn> {
    let step = step_argument(value)?;
    if lattice != Lattice::Triangles || lattice.directions().any(|direction| direction == step) {
        return Ok(step);
    }
    let directions = listing(lattice.directions().map(|(down, right)| format!("({down}, {right})")), "or");
    Err(value.is_not("the direction of a strip of triangles").help(format!("write {directions}")))
}

/// The cells from the one after `cell` to the last before the edge or a hole.
pub fn ray(ops: &mut Operations, board: &Value, cell: &Value, step: &Value) -> Valued {
    let board = BoardCells::read(ops, board)?;
    let step = direction_argument(ops.lattice(), step)?;
    let first = ops.lattice().onward(cell_argument(cell)?, step);
    board.line_from(ops, first, step)
}

/// The longest lines of cells in one direction, or along each axis.
pub fn lines(ops: &mut Operations, board: &Value, step: Option<&Value>) -> Valued {
    let lattice = ops.lattice();
    let board = BoardCells::read(ops, board)?;
    let step = step.map(|step| direction_argument(lattice, step)).transpose()?;
    let cells = board.cells(ops)?;
    let mut lines = Vec::new();
    for (down, right) in step.map_or(lattice.axes().to_vec(), |step| vec![step]) {
        for &first in cells.iter().filter(|&&cell| !board.has(lattice.onward(cell, (-down, -right)))) {
            lines.push(board.line_from(ops, first, (down, right))?);
        }
    }
    Ok(Value::list(lines))
}

/// The side of a regular board, which squares do not make.
fn regular_side(ops: &mut Operations, side: &Value, function: &str) -> Valued<i64> {
    if ops.lattice() == Lattice::Squares {
        let fault = Fault::unplaced(Code::PuzzleShape, format!("squares do not make a {function}"));
        return Err(fault
            .help("write cells = \"hexagons\" or cells = \"triangles\" above the first table")
            .into());
    }
    let side = size_argument(side, 1)?;
    ops.make_room(6 * (side as u128).pow(2))?;
    Ok(side as i64)
}

/// The cells of rows 1 to `height`, each of which has the `columns` for it.
fn board_of_rows(height: i64, columns: impl Fn(i64) -> std::ops::RangeInclusive<i64>) -> Value {
    cell_list((1..=height).flat_map(|row| columns(row).map(move |column| (row, column))))
}

pub fn hexagon(ops: &mut Operations, side: &Value) -> Valued {
    let side = regular_side(ops, side, "hexagon")?;
    if ops.lattice() == Lattice::Hexagons {
        let last = 2 * side - 1;
        return Ok(board_of_rows(last, |row| (side + 1 - row).max(1)..=(3 * side - 1 - row).min(last)));
    }
    // The first cell must point up.
    let shift = 1 - side % 2;
    Ok(board_of_rows(2 * side, |row| {
        let indent = (side - row).max(row - side - 1);
        shift + indent + 1..=shift + 4 * side - 1 - indent
    }))
}

/// With its tip at the top.
pub fn triangle(ops: &mut Operations, side: &Value) -> Valued {
    let side = regular_side(ops, side, "triangle")?;
    if ops.lattice() == Lattice::Hexagons {
        return Ok(board_of_rows(side, |row| side + 1 - row..=side));
    }
    let tip = side | 1;
    Ok(board_of_rows(side, |row| tip + 1 - row..=tip - 1 + row))
}
