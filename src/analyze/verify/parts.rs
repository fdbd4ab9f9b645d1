//! Takes apart what was written for an array: a table, a list, a grid, or a text that stands for one.

use super::answer::{is_gap, malformed};
use super::items::{ItemShape, items_of, piece};
use crate::diagnostic::{Faults, plural};
use crate::eval::{Eval, Valued};
use crate::value::{Array, Keys, Value, grid};
use rustc_hash::FxHashMap;

/// A key, and what was written for it.
pub type Keyed = (Value, Value);

/// The written parts of an array. `path` names it in a fault.
pub fn parts_of(eval: &mut Eval, path: &str, array: &Array, written: &Value) -> Valued<Vec<Keyed>> {
    if let Some(table) = written.as_array().filter(|table| table.is_table()) {
        return Ok(with_own_keys(array, table.entries().collect()));
    }
    if let Some(lines) = keyed_lines(array, written) {
        return Ok(with_own_keys(array, lines));
    }
    let has_brackets = written.as_str().is_some_and(|text| text.contains('['));
    let is_block = written.as_str().is_some() && !has_brackets;
    let is_by_cell = array.len > 0 && array.key_list().iter().all(|key| key.as_cell().is_some());
    match array.keys {
        Keys::Grid { height, width } => cells_of(eval, path, GridSize { height, width }, written),
        Keys::List if is_block && array.len > 0 && array.iter().all(|row| row.as_list().is_some()) => {
            let rows = match grid::read(written, &mut Faults::default()).ok().and_then(|grid| grid.as_array())
            {
                Some(grid)
                    if array
                        .item(0)
                        .as_array()
                        .is_some_and(|row| row.len * grid.rows().len() as u128 == grid.len) =>
                {
                    grid.rows()
                }
                _ => items_of(path, written, &ItemShape::of(array.iter()))?,
            };
            in_order(path, array, rows)
        }
        Keys::List => {
            let mut items = items_of(path, written, &ItemShape::of(array.iter()))?;
            // One digit or letter for each item needs no blanks.
            if let (Value::Text(text, place), 1, 2..) = (written, items.len(), array.len)
                && text.string.chars().count() as u128 == array.len
            {
                let signs =
                    text.string.char_indices().map(|(at, sign)| &text.string[at..at + sign.len_utf8()]);
                items = signs.map(|sign| piece(text, sign, *place)).collect();
            }
            in_order(path, array, items)
        }
        Keys::Other(_) if is_by_cell && is_block => {
            let board = grid::read(written, &mut eval.faults)?.as_array();
            let cells = board.iter().flat_map(|board| board.entries());
            Ok(cells.filter(|(cell, _)| array.locate(cell).is_some()).collect())
        }
        Keys::Other(_) => pairs_of(path, array, written),
    }
}

fn in_order(path: &str, array: &Array, items: Vec<Value>) -> Valued<Vec<Keyed>> {
    if let Some(extra) = usize::try_from(array.len).ok().and_then(|len| items.get(len)) {
        let message = format!("{path} has {}, but this has {}", plural(array.len, "item"), items.len());
        return Err(malformed(extra.nearest_place(), message).help("remove what is too much").into());
    }
    Ok(items.into_iter().zip(0..).map(|(item, at)| (array.key(at), item)).collect())
}

/// A list of `[key, value]`, or a text with just one value for each key.
fn pairs_of(path: &str, array: &Array, written: &Value) -> Valued<Vec<Keyed>> {
    let refuse = |odd: &Value| {
        malformed(odd.place(), format!("{path} maps keys to values, and this is {}", odd.described()))
            .help("write a table such as { a = 1 }, a line `a: 1` for each key, or a list of [key, value]")
    };
    if written.as_str().is_some() {
        let items = items_of(path, written, &ItemShape::of(array.iter()))?;
        return if items.len() as u128 == array.len {
            in_order(path, array, items)
        } else {
            Err(refuse(written).into())
        };
    }
    let pair = |item: Value| match item.as_list().filter(|pair| pair.len == 2) {
        Some(pair) => Ok((pair.item(0), pair.item(1))),
        None => Err(refuse(&item).into()),
    };
    written.as_list().ok_or_else(|| refuse(written))?.iter().map(pair).collect()
}

/// A text of `key: value`, one a line or between commas.
fn keyed_lines(array: &Array, written: &Value) -> Option<Vec<Keyed>> {
    let Value::Text(text, place) = written else { return None };
    if !matches!(array.keys, Keys::Other(_)) {
        return None;
    }
    let whole = text.string.trim();
    let whole = whole.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(whole);
    let mut entries = Vec::new();
    for line in
        whole.lines().map(|line| line.trim().trim_end_matches([',', ';'])).filter(|line| !line.is_empty())
    {
        let has_several = line.contains(',') && line.split(',').all(|part| part.contains([':', '=']));
        for entry in if has_several { line.split(',').collect() } else { vec![line] } {
            let (key, item) = entry.split_once(": ").or_else(|| entry.split_once([':', '=']))?;
            entries.push((piece(text, key.trim(), *place), piece(text, item.trim(), *place)));
        }
    }
    Some(entries)
}

/// TOML, JSON and plain text have only texts for keys.
fn with_own_keys(array: &Array, entries: Vec<Keyed>) -> Vec<Keyed> {
    let squeezed = |key: &Value| key.to_string().replace(' ', "");
    let by_text: FxHashMap<String, Value> =
        array.key_list().iter().map(|key| (squeezed(&key), key)).collect();
    let own = |key: Value| match by_text.get(&squeezed(&key)) {
        Some(own) if array.locate(&key).is_none() => own.clone().placed(key.place()),
        _ => key,
    };
    entries.into_iter().map(|(key, item)| (own(key), item)).collect()
}

#[derive(Clone, Copy, Default)]
struct GridSize {
    height: u32,
    width: u32,
}

impl GridSize {
    fn of(board: &Value) -> Option<Self> {
        match board.as_array()?.keys {
            Keys::Grid { height, width } => Some(GridSize { height, width }),
            _ => None,
        }
    }

    /// Later rows may be left out.
    fn takes(self, board: &Value) -> bool {
        board.weight() == 0
            || Self::of(board).is_some_and(|size| size.height <= self.height && size.width == self.width)
    }
}

fn cells_of(eval: &mut Eval, path: &str, size: GridSize, written: &Value) -> Valued<Vec<Keyed>> {
    let mut warnings = Faults::default();
    let plain = grid::read(written, &mut warnings);
    let board = match plain {
        Ok(board) if size.takes(&board) && !written.as_str().is_some_and(|text| text.contains("],")) => {
            eval.faults.extend(&warnings);
            board
        }
        _ => match other_layouts(path, size, written).into_iter().find(|board| size.takes(board)) {
            Some(board) => board,
            None => plain.map_err(|mut fault| {
                fault.span = fault.span.or(fault.culprit).or(written.place());
                fault
            })?,
        },
    };
    if !size.takes(&board) {
        let found = GridSize::of(&board).unwrap_or_default();
        let message = format!(
            "{path} is {} by {}, but this grid is {} by {}",
            size.height, size.width, found.height, found.width
        );
        let help = format!(
            "write {} of {}, with . for a gap",
            plural(size.height, "row"),
            plural(size.width, "cell")
        );
        return Err(malformed(written.place(), message).help(help).into());
    }
    Ok(board.as_array().iter().flat_map(|board| board.entries()).collect())
}

/// The grids that a text may be meant as, beyond the usual one.
fn other_layouts(path: &str, size: GridSize, written: &Value) -> Vec<Value> {
    let mut boards = Vec::new();
    let rows = items_of(path, written, &ItemShape::of([Value::cell(1, 1)])).unwrap_or_default();
    let rows: Option<Vec<Vec<Value>>> = rows.iter().map(|row| row.as_list()?.to_vec().ok()).collect();
    // Rows in brackets or with commas at their ends, or all cells in one row.
    if let Some(rows) = rows.filter(|_| written.as_str().is_some()) {
        let width = size.width as usize;
        let cells = rows.concat();
        let is_whole = rows.len() == 1 && cells.len() == size.height as usize * width;
        if is_whole || rows.iter().all(|row| row.len() == width) {
            boards.push(Value::grid(cells.len() / width, width, cells));
        }
    }
    boards.extend(grid::read_square(written, &mut Faults::default()));
    // A spreadsheet saves unused rows and columns too.
    if let Some(board) = grid::read(written, &mut Faults::default()).ok().and_then(|board| board.as_array()) {
        let is_inside = |cell: &Value| {
            cell.as_cell()
                .is_some_and(|(row, column)| row <= size.height.into() && column <= size.width.into())
        };
        if board.entries().all(|(cell, item)| is_inside(&cell) || is_gap(&item)) {
            boards.push(Value::map(board.entries().filter(|(cell, _)| is_inside(cell))));
        }
    }
    boards
}
