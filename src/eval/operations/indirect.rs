//! Open values in puzzles of moves, where an array is too long to get one case for each item. An item is
//! then read from a column of numbers at a position that is computed from the state.

use super::{Cases, Operations};
use crate::eval::{Stop, Valued};
use crate::lang::Arithmetic;
use crate::model::{Fact, Sum};
use crate::value::{Array, BySharedText, Items, Keys, Open, Value};
use std::rc::Rc;

/// Up to this many items, or different items, get a case each.
const FEW: usize = 64;
const MOST_ARRAYS: usize = 32;

#[derive(Clone, Copy)]
struct NumberColumn {
    /// A column of the circuit.
    column: usize,
    /// The number that its 0 stands for.
    least: i64,
}

/// A rectangle of cells, with its edges.
#[derive(Clone, Copy)]
struct CellBox {
    top: i64,
    left: i64,
    bottom: i64,
    right: i64,
}

impl CellBox {
    fn board(height: i64, width: i64) -> Self {
        CellBox { top: 1, left: 1, bottom: height, right: width }
    }

    fn include(&mut self, (row, column): (i64, i64)) {
        self.top = self.top.min(row);
        self.bottom = self.bottom.max(row);
        self.left = self.left.min(column);
        self.right = self.right.max(column);
    }
}

/// How the items of an array are rebuilt from columns.
#[derive(Clone)]
enum ItemReader {
    Symbols(usize, Vec<Value>),
    Numbers(NumberColumn),
    Cells(NumberColumn, NumberColumn),
}

/// A column over the bounding box of an array's items, which are all cells or all numbers. It has 1 more
/// than each item's position, and 0 elsewhere.
#[derive(Clone, Copy)]
struct PositionFinder {
    column: usize,
    of_cells: bool,
    bounds: CellBox,
}

#[derive(Default)]
pub struct IndirectTables {
    readers: Vec<(Rc<Array>, ItemReader)>,
    finders: Vec<(Rc<Array>, PositionFinder)>,
}

fn kept<T: Clone>(list: &[(Rc<Array>, T)], array: &Rc<Array>) -> Option<T> {
    list.iter().find(|(other, _)| Rc::ptr_eq(other, array)).map(|(_, kept)| kept.clone())
}

fn integer(value: &Value) -> Option<i64> {
    if let Value::Int(number, _) = value { Some(*number) } else { None }
}

/// The different items, and which of them each item is, if there are few.
fn symbols(items: &[Value]) -> Option<(Vec<u32>, Vec<Value>)> {
    let (mut entries, mut symbols) = (Vec::with_capacity(items.len()), Vec::<Value>::new());
    let mut numbered = BySharedText::default();
    for item in items {
        let number = || symbols.iter().position(|symbol| symbol.is_same(item)).unwrap_or(symbols.len());
        let number = numbered.answer(item, number);
        entries.push(number as u32);
        if number == symbols.len() {
            (symbols.len() < FEW && item.weight() <= FEW as u64).then_some(())?;
            symbols.push(item.clone());
        }
    }
    Some((entries, symbols))
}

impl Operations<'_> {
    pub fn is_indirect(&self, array: &Array) -> bool {
        self.is_plan() && !array.open && array.len > FEW as u128
    }

    fn refusal(&mut self, value: &Value) -> Stop {
        self.needs_known(value, "a look-up this large".into())
    }

    fn number_column(
        &mut self,
        items: &[Value],
        part: impl Fn(&Value) -> Option<i64>,
    ) -> Option<NumberColumn> {
        let least = items.iter().try_fold(i64::MAX, |least, item| Some(least.min(part(item)?)))?;
        let entries = items.iter().map(|item| u32::try_from(part(item)?.checked_sub(least)?).ok());
        Some(NumberColumn { column: self.circuit.add_column(entries.collect::<Option<_>>()?), least })
    }

    fn new_reader(&mut self, array: &Array) -> Option<ItemReader> {
        let Items::Stored(items) = &array.items else { return None };
        if let Some(numbers) = self.number_column(items, integer) {
            return Some(ItemReader::Numbers(numbers));
        }
        if let Some((entries, symbols)) = symbols(items) {
            return Some(ItemReader::Symbols(self.circuit.add_column(entries), symbols));
        }
        let rows = self.number_column(items, |item| item.as_cell().map(|(row, _)| row))?;
        Some(ItemReader::Cells(
            rows,
            self.number_column(items, |item| item.as_cell().map(|(_, column)| column))?,
        ))
    }

    /// The item of a known array at an open position from 0.
    pub fn item_at(&mut self, array: &Rc<Array>, position: &Sum) -> Valued {
        if let Items::Cells { width, .. } = array.items {
            let row = self.circuit.quotient(position, &Sum::constant(width.into()))?;
            // Left as a sum, the row cancels out when the cell is turned back into a position.
            let column = self.circuit.combine([(position, 1), (&row, -i128::from(width))])?;
            return Ok(Value::list(vec![
                self.whole_number(row.plus(1))?,
                self.whole_number(column.plus(1))?,
            ]));
        }
        if kept(&self.state.tables.readers, array).is_none() && self.state.tables.readers.len() < MOST_ARRAYS
        {
            self.work.budget.reserve(8 * array.size()?)?;
            let reader = self.new_reader(array);
            self.state.tables.readers.extend(reader.map(|reader| (array.clone(), reader)));
        }
        let number = |ops: &mut Self, NumberColumn { column, least }| {
            let entry = ops.circuit.lookup(column, position);
            ops.whole_number(entry.plus(least.into()))
        };
        match kept(&self.state.tables.readers, array) {
            Some(ItemReader::Numbers(column)) => number(self, column),
            Some(ItemReader::Cells(rows, columns)) => {
                Ok(Value::list(vec![number(self, rows)?, number(self, columns)?]))
            }
            Some(ItemReader::Symbols(column, symbols)) => {
                let which = self.circuit.lookup(column, position);
                let cases = self.circuit.values(&which, FEW as i128).unwrap_or_default();
                self.merge(cases.into_iter().map(|(fact, at)| (fact, symbols[at as usize].clone())).collect())
            }
            None => Err(self.refusal(&Open::Number(position.clone(), 1).into())),
        }
    }

    pub fn indirect_lookup(&mut self, array: &Rc<Array>, key: &Value) -> Valued {
        let keys = if let Keys::Other(keys) = &array.keys { keys.clone() } else { array.key_list() };
        let (position, found) = self.position_of(&keys, key)?;
        self.need(found)?;
        match position.known() {
            Some(at) => u128::try_from(at)
                .ok()
                .filter(|&at| at < array.len)
                .map(|at| array.item(at))
                .ok_or(Stop::Undefined),
            None => self.item_at(array, &position),
        }
    }

    /// How far a number lies past `first`, and the fact that it is a whole one within `first..=last`.
    fn offset_in(&mut self, value: &Value, first: i128, last: i128) -> Valued<(Sum, Fact)> {
        if !value.is_number() {
            return Err(self.refusal(value));
        }
        let (num, den) = self.fraction(value)?;
        let whole = self.circuit.quotient(&num, &den)?;
        let mut inside = self.circuit.between(&whole, first, last);
        if den.known() != Some(1) {
            let multiple = self.circuit.product(&whole, &den)?;
            let rest = self.circuit.difference(&num, &multiple)?;
            let is_whole = self.circuit.is_zero(rest);
            inside = self.circuit.and(inside, is_whole);
        }
        Ok((whole.plus(-first), inside))
    }

    /// The position of an open cell among those of a box, row by row, and the fact that it is inside.
    fn position_in_box(&mut self, cell: &Value, bounds: CellBox) -> Valued<(Sum, Fact)> {
        let parts = cell.as_list().filter(|parts| parts.len == 2).ok_or_else(|| self.refusal(cell))?;
        let (row, has_row) = self.offset_in(&parts.item(0), bounds.top.into(), bounds.bottom.into())?;
        let (column, has_column) = self.offset_in(&parts.item(1), bounds.left.into(), bounds.right.into())?;
        let position =
            self.circuit.combine([(&row, i128::from(bounds.right - bounds.left + 1)), (&column, 1)])?;
        Ok((position, self.circuit.and(has_row, has_column)))
    }

    fn new_finder(&mut self, array: &Array) -> Option<PositionFinder> {
        let of_cells = array.item(0).as_cell().is_some();
        // Numbers are taken as the cells of row 0.
        let cell_of = |item: Value| if of_cells { item.as_cell() } else { Some((0, item.as_i64()?)) };
        let (top, left) = cell_of(array.item(0))?;
        let mut bounds = CellBox { top, left, bottom: top, right: left };
        for item in array.iter() {
            bounds.include(cell_of(item)?);
        }
        let height = bounds.bottom.checked_sub(bounds.top)?.checked_add(1)?;
        let width = bounds.right.checked_sub(bounds.left)?.checked_add(1)?;
        let area = height.checked_mul(width).filter(|&area| area as u128 <= 16 * array.len + (1 << 20))?;
        self.work.budget.reserve(4 * area as usize).ok()?;
        let mut entries = vec![0; area as usize];
        for ((row, column), number) in array.iter().filter_map(cell_of).zip(1..) {
            entries[((row - bounds.top) * width + column - bounds.left) as usize] = number;
        }
        Some(PositionFinder { column: self.circuit.add_column(entries), of_cells, bounds })
    }

    /// The position of an open value in a known list, and the fact that it is there.
    pub fn position_of(&mut self, list: &Rc<Array>, value: &Value) -> Valued<(Sum, Fact)> {
        let cases = match list.items {
            _ if matches!(value.as_open(), Some(Open::Cases(_))) => self.known_cases(value, 4_096)?,
            Items::Range { first } => return self.offset_in(value, first, first + list.len as i128 - 1),
            Items::Cells { height, width } => {
                return self.position_in_box(value, CellBox::board(height.into(), width.into()));
            }
            _ if list.len <= FEW as u128 => {
                Some(list.iter().map(|item| Ok((self.equal(value, &item)?, item))).collect::<Valued<_>>()?)
            }
            _ => return self.find_position(list, value),
        };
        let cases = cases.ok_or_else(|| self.refusal(value))?;
        let position =
            |(fact, item): &(Fact, Value)| Some((*fact, Sum::constant(list.position(item)? as i128)));
        let mut positions: Vec<(Fact, Sum)> = cases.iter().filter_map(position).collect();
        let found = self.circuit.any(positions.iter().map(|&(fact, _)| fact));
        positions.push((!found, Sum::constant(0)));
        Ok((self.circuit.select(positions)?, found))
    }

    fn find_position(&mut self, list: &Rc<Array>, value: &Value) -> Valued<(Sum, Fact)> {
        if kept(&self.state.tables.finders, list).is_none() && self.state.tables.finders.len() < MOST_ARRAYS {
            list.size()?;
            let finder = self.new_finder(list);
            self.state.tables.finders.extend(finder.map(|finder| (list.clone(), finder)));
        }
        let PositionFinder { column, of_cells, bounds } =
            kept(&self.state.tables.finders, list).ok_or_else(|| self.refusal(value))?;
        let cell = if of_cells { value.clone() } else { Value::pair(Value::int(0), value.clone()) };
        let (place, inside) = self.position_in_box(&cell, bounds)?;
        let position = self.circuit.lookup(column, &place).plus(-1);
        let found = self.circuit.at_most_zero(position.clone().negated());
        Ok((position, self.circuit.and(inside, found)))
    }

    /// An open cost, if it is a whole number and not negative wherever `allowed` holds.
    pub fn computed_cost(&mut self, value: &Value, allowed: Fact) -> Valued<Sum> {
        let mut cases = self.alternatives(value)?.unwrap_or_else(|| vec![(Fact::TRUE, value.clone())]);
        for (fact, cost) in &mut cases {
            if self.circuit.and(allowed, *fact) == Fact::FALSE {
                *cost = Value::int(0);
            }
        }
        let cost = self.merge(cases)?;
        let (cost, is_fit) = self.offset_in(&cost, 0, u32::MAX.into())?;
        if self.circuit.and(allowed, !is_fit) == Fact::FALSE { Ok(cost) } else { Err(self.refusal(value)) }
    }

    /// The cells that are one of `steps` away from an open cell, each with the fact that it is on the grid.
    pub fn cells_near(&mut self, grid: &Value, cell: &Value, steps: &[(i64, i64)]) -> Valued<Cases> {
        let (_, height, width) = self.as_grid(grid)?;
        let mut cells = Vec::new();
        for &(down, right) in steps {
            let near = self.arithmetic(Arithmetic::Add, cell, &Value::cell(down, right))?;
            let (_, is_inside) = self.position_in_box(&near, CellBox::board(height as i64, width as i64))?;
            cells.push((is_inside, near));
        }
        Ok(cells)
    }
}
