//! Open values in puzzles of moves, where an array is too long to get one case for each item. An item is
//! then read from a column of numbers at a position that is computed from the state.

use super::functions::{AROUND, SIDES};
use super::{Eval, Stop, Valued};
use crate::file::Binding;
use crate::lang::{Arithmetic, Builtin, Expr, Form};
use crate::model::{Fact, Sum};
use crate::value::{Array, Items, Keys, Open, Value};
use std::rc::Rc;

/// Up to this many items, or different items, get a case each.
const FEW: usize = 64;
const MOST_ARRAYS: usize = 32;

/// A column of the circuit, and the number that its 0 stands for.
type Column = (usize, i64);

/// How the items of an array are rebuilt from columns.
#[derive(Clone)]
enum Reader {
    Symbols(usize, Vec<Value>),
    Numbers(Column),
    Cells(Column, Column),
}

/// A column over the bounding box of an array's items, which are all cells or all numbers. It has 1 more
/// than each item's position, and 0 elsewhere.
#[derive(Clone, Copy)]
struct Finder {
    column: usize,
    of_cells: bool,
    corners: [(i64, i64); 2],
}

#[derive(Default)]
pub struct Indirect {
    /// Whether the effects and the cost of a move may be left open.
    pub may_compute: bool,
    readers: Vec<(Rc<Array>, Reader)>,
    finders: Vec<(Rc<Array>, Finder)>,
}

fn kept<T: Clone>(list: &[(Rc<Array>, T)], array: &Rc<Array>) -> Option<T> {
    list.iter().find(|entry| Rc::ptr_eq(&entry.0, array)).map(|entry| entry.1.clone())
}

fn integer(value: &Value) -> Option<i64> {
    if let Value::Int(number, _) = value { Some(*number) } else { None }
}

/// The different items, and which of them each item is, if there are few.
fn symbols(items: &[Value]) -> Option<(Vec<u32>, Vec<Value>)> {
    let (mut entries, mut symbols) = (Vec::with_capacity(items.len()), Vec::<Value>::new());
    for item in items {
        let is_same = |symbol: &Value| symbol.is_same(item);
        entries.push(symbols.iter().position(is_same).unwrap_or(symbols.len()) as u32);
        if entries.last() == Some(&(symbols.len() as u32)) {
            (symbols.len() < FEW && item.weight() <= FEW as u64).then_some(())?;
            symbols.push(item.clone());
        }
    }
    Some((entries, symbols))
}

impl<'p> Eval<'p> {
    pub(super) fn is_indirect(&self, array: &Array) -> bool {
        self.program.is_plan && !array.open && array.len > FEW as u128
    }

    fn refusal(&mut self, value: &Value) -> Stop {
        self.needs_known(value, "a look-up this large")
    }

    fn whole_value(&mut self, sum: Sum) -> Valued {
        self.number(sum, Sum::constant(1))
    }

    fn number_column(&mut self, items: &[Value], part: impl Fn(&Value) -> Option<i64>) -> Option<Column> {
        let least = items.iter().try_fold(i64::MAX, |least, item| Some(least.min(part(item)?)))?;
        let entries = items.iter().map(|item| u32::try_from(part(item)?.checked_sub(least)?).ok());
        Some((self.circuit.add_column(entries.collect::<Option<_>>()?), least))
    }

    fn new_reader(&mut self, array: &Array) -> Option<Reader> {
        let Items::Stored(items) = &array.items else { return None };
        if let Some(numbers) = self.number_column(items, integer) {
            return Some(Reader::Numbers(numbers));
        }
        if let Some((entries, symbols)) = symbols(items) {
            return Some(Reader::Symbols(self.circuit.add_column(entries), symbols));
        }
        let rows = self.number_column(items, |item| Some(item.as_cell()?.0))?;
        Some(Reader::Cells(rows, self.number_column(items, |item| Some(item.as_cell()?.1))?))
    }

    /// The item of a known array at an open position from 0.
    pub(super) fn item_at(&mut self, array: &Rc<Array>, position: &Sum) -> Valued {
        if let Items::Cells { width, .. } = array.items {
            let row = self.circuit.quotient(position, &Sum::constant(width.into()))?;
            // Left as a sum, the row cancels out when the cell is turned back into a position.
            let column = self.circuit.combine([(position, 1), (&row, -i128::from(width))])?;
            return Ok(Value::list(vec![self.whole_value(row.plus(1))?, self.whole_value(column.plus(1))?]));
        }
        if kept(&self.indirect.readers, array).is_none() && self.indirect.readers.len() < MOST_ARRAYS {
            self.budget.reserve(8 * array.size()?)?;
            let reader = self.new_reader(array);
            self.indirect.readers.extend(reader.map(|reader| (array.clone(), reader)));
        }
        let number = |eval: &mut Self, (column, least): Column| {
            let entry = eval.circuit.lookup(column, position);
            eval.whole_value(entry.plus(least.into()))
        };
        match kept(&self.indirect.readers, array) {
            Some(Reader::Numbers(column)) => number(self, column),
            Some(Reader::Cells(rows, columns)) => {
                Ok(Value::list(vec![number(self, rows)?, number(self, columns)?]))
            }
            Some(Reader::Symbols(column, symbols)) => {
                let which = self.circuit.lookup(column, position);
                let cases = self.circuit.values(&which, FEW as i128).unwrap_or_default();
                self.merge(cases.into_iter().map(|(fact, at)| (fact, symbols[at as usize].clone())).collect())
            }
            None => Err(self.refusal(&Open::Number(position.clone(), 1).into())),
        }
    }

    pub(super) fn indirect_lookup(&mut self, array: &Rc<Array>, key: &Value) -> Valued {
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

    /// How far a whole number lies past `first`, and the fact that it is within `first..=last`.
    fn offset_in(&mut self, value: &Value, first: i128, last: i128) -> Valued<(Sum, Fact)> {
        let whole = if value.is_number() { Some(self.fraction(value)?) } else { None };
        let (sum, _) = whole.filter(|(_, den)| den.known() == Some(1)).ok_or_else(|| self.refusal(value))?;
        let inside = self.circuit.between(&sum, first, last);
        Ok((sum.plus(-first), inside))
    }

    fn position_in_box(&mut self, cell: &Value, [first, last]: [(i64, i64); 2]) -> Valued<(Sum, Fact)> {
        let parts = cell.as_list().filter(|parts| parts.len == 2).ok_or_else(|| self.refusal(cell))?;
        let (row, has_row) = self.offset_in(&parts.item(0), first.0.into(), last.0.into())?;
        let (column, has_column) = self.offset_in(&parts.item(1), first.1.into(), last.1.into())?;
        let position = self.circuit.combine([(&row, i128::from(last.1 - first.1 + 1)), (&column, 1)])?;
        Ok((position, self.circuit.and(has_row, has_column)))
    }

    fn new_finder(&mut self, array: &Array) -> Option<Finder> {
        let of_cells = array.item(0).as_cell().is_some();
        let place = |item: Value| if of_cells { item.as_cell() } else { Some((0, item.as_i64()?)) };
        let widen = |[first, last]: [(i64, i64); 2], item| {
            let (row, column) = place(item)?;
            Some([(first.0.min(row), first.1.min(column)), (last.0.max(row), last.1.max(column))])
        };
        let corners @ [first, last] = array.iter().try_fold([place(array.item(0))?; 2], widen)?;
        let (height, width) =
            (last.0.checked_sub(first.0)?.checked_add(1)?, last.1.checked_sub(first.1)?.checked_add(1)?);
        let area = height.checked_mul(width).filter(|&area| area as u128 <= 16 * array.len + (1 << 20))?;
        self.budget.reserve(4 * area as usize).ok()?;
        let mut entries = vec![0; area as usize];
        for ((row, column), number) in array.iter().filter_map(place).zip(1..) {
            entries[((row - first.0) * width + column - first.1) as usize] = number;
        }
        Some(Finder { column: self.circuit.add_column(entries), of_cells, corners })
    }

    /// The position of an open value in a known list, and the fact that it is there.
    pub(super) fn position_of(&mut self, list: &Rc<Array>, value: &Value) -> Valued<(Sum, Fact)> {
        let cases = match list.items {
            _ if matches!(value.as_open(), Some(Open::Cases(_))) => self.known_cases(value, 4_096)?,
            Items::Range { first } => return self.offset_in(value, first, first + list.len as i128 - 1),
            Items::Cells { height, width } => {
                return self.position_in_box(value, [(1, 1), (height.into(), width.into())]);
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
        let found = self.circuit.any(positions.iter().map(|case| case.0));
        positions.push((!found, Sum::constant(0)));
        Ok((self.circuit.select(positions)?, found))
    }

    fn find_position(&mut self, list: &Rc<Array>, value: &Value) -> Valued<(Sum, Fact)> {
        if kept(&self.indirect.finders, list).is_none() && self.indirect.finders.len() < MOST_ARRAYS {
            list.size()?;
            let finder = self.new_finder(list);
            self.indirect.finders.extend(finder.map(|finder| (list.clone(), finder)));
        }
        let Finder { column, of_cells, corners } =
            kept(&self.indirect.finders, list).ok_or_else(|| self.refusal(value))?;
        let cell = if of_cells { value.clone() } else { Value::pair(Value::int(0), value.clone()) };
        let (place, inside) = self.position_in_box(&cell, corners)?;
        let position = self.circuit.lookup(column, &place).plus(-1);
        let found = self.circuit.at_most_zero(position.clone().negated());
        Ok((position, self.circuit.and(inside, found)))
    }

    /// An open cost, if it is a whole number and not negative wherever `allowed` holds.
    pub(super) fn computed_cost(&mut self, value: &Value, allowed: Fact) -> Valued<Sum> {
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

    /// For `neighbors` or `touching` of an open cell: each cell, with the fact that it is on the board.
    pub(super) fn cells_near_open_cell(&mut self, source: &'p Expr) -> Valued<Option<Vec<(Fact, Value)>>> {
        let Form::Call { callee, arguments, .. } = &source.form else { return Ok(None) };
        let steps = match self.binding(*callee) {
            Binding::Builtin(Builtin::Neighbors) => &SIDES[..],
            Binding::Builtin(Builtin::Touching) => &AROUND[..],
            _ => return Ok(None),
        };
        let (Some(values), Fact::TRUE) = self.attempt(|eval| eval.eval_all(arguments))? else {
            return Ok(None);
        };
        if !values[1].is_open() || values[1].as_list().is_none() {
            return Ok(None);
        }
        let (_, height, width) = self.as_grid(&values[0])?;
        let near = |&(down, right): &(i64, i64)| {
            let cell = self.arithmetic(Arithmetic::Add, &values[1], &Value::cell(down, right))?;
            Ok((self.position_in_box(&cell, [(1, 1), (height as i64, width as i64)])?.1, cell))
        };
        steps.iter().map(near).collect::<Valued<_>>().map(Some)
    }
}
