//! A board for a puzzle that has no `[draw]`.

use crate::diagnostic::{harmless, shortened};
use crate::eval::Eval;
use crate::picture::{BoardSide, Circle, Picture, PictureCell};
use crate::value::{Keys, Value};
use indexmap::IndexSet;

const LONGEST_SIDE: usize = 40;

fn label(text: &str) -> String {
    shortened(&harmless(text).replace(['\n', '\t'], " "), 24)
}

fn empty_board(height: usize, width: usize) -> Picture {
    Picture {
        height,
        width,
        cells: vec![PictureCell::default(); height * width],
        has_lines: true,
        ..Picture::default()
    }
}

/// The first variable if that is a grid. Otherwise a row for each slot and a column for each value, with a
/// dot where they meet. `None` if that would be too large to take in.
pub fn sketch(eval: &Eval) -> Option<Picture> {
    let variables = &eval.variables;
    let public = eval.program.public_variables();
    let (slots, shape) = variables.layout(*public.first()?);
    if let Some(&Keys::Grid { height, width }) = shape.map(|shape| &shape.keys) {
        let is_small = height.max(width) as usize <= LONGEST_SIDE;
        let mut board = is_small.then(|| empty_board(height as usize, width as usize))?;
        for (cell, slot) in board.cells.iter_mut().zip(slots) {
            match variables.known_value(slot) {
                Some(Value::Bool(true, _)) => cell.circle = Some(Circle::Black),
                Some(Value::Bool(false, _)) => cell.text = "·".into(),
                Some(value) => cell.text = label(&value.to_string()),
                None => {}
            }
        }
        return Some(board);
    }
    let slots: Vec<usize> = public
        .iter()
        .map(|&at| variables.layout(at))
        .flat_map(|(slots, _)| slots)
        .take(LONGEST_SIDE + 1)
        .collect();
    let domains = slots.iter().map(|&slot| &variables.slots[slot].domain);
    let mut values: IndexSet<Value> =
        domains.flat_map(|domain| domain.iter().take(LONGEST_SIDE + 1)).collect();
    if !(1..=LONGEST_SIDE).contains(&slots.len().max(values.len())) {
        return None;
    }
    values.sort_by_cached_key(Value::as_ratio);
    let mut board = empty_board(slots.len(), values.len());
    board.margins[BoardSide::Top] = values.iter().map(|value| vec![label(&value.to_string())]).collect();
    board.margins[BoardSide::Left] = slots.iter().map(|&slot| vec![label(&eval.slot_name(slot))]).collect();
    for (row, &slot) in slots.iter().enumerate() {
        if let Some(column) = variables.known_value(slot).and_then(|value| values.get_index_of(value)) {
            board.cells[row * values.len() + column].circle = Some(Circle::Black);
        }
    }
    Some(board)
}
