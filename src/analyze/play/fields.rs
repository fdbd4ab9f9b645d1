//! Playing a puzzle whose picture, if it has one, does not take the answer.

use super::marks::{MOST_CHOICES, MarkGame, MarkWay, PlayedLayers, WaySort};
use crate::diagnostic::{harmless, shortened};
use crate::eval::{Eval, Valued};
use crate::picture::{DrawLayer, Fill, Picture, PictureCell, cell_text};
use crate::value::{Keys, Value};
use indexmap::IndexSet;

const MOST_FIELDS: usize = 200;
const MOST_CELLS: usize = 2_500;

pub fn choice_text(value: &Value) -> String {
    harmless(&shortened(&value.to_string(), 80)).into()
}

/// A field for each unknown, with its values to choose from. The evaluator has the solution.
pub fn game(eval: &Eval) -> Result<MarkGame, String> {
    let mut ways = Vec::new();
    let mut count = 0;
    for variable in eval.program.public_variables() {
        let (slots, _) = eval.variables.layout(variable);
        count += slots.len();
        if count > MOST_FIELDS {
            return Err(format!(
                "no layer of [draw] takes its answer, and it has more than {MOST_FIELDS} unknowns"
            ));
        }
        let mut choices = IndexSet::new();
        for slot in slots.clone() {
            let domain = &eval.variables.slots[slot].domain;
            choices.extend(domain.iter().take(MOST_CHOICES + 1).map(|value| choice_text(&value)));
            if choices.len() > MOST_CHOICES {
                let name = eval.program.variables[variable].name;
                return Err(format!("`{name}` has more than {MOST_CHOICES} values to choose from"));
            }
        }
        let mut way = MarkWay {
            sort: WaySort::Field,
            spots: Vec::new(),
            names: slots.clone().map(|slot| eval.slot_name(slot)).collect(),
            choices: choices.into_iter().collect(),
            answer: Vec::new(),
        };
        let value = |slot| eval.variables.known_value(slot).map_or(0, |it| way.value_of(&choice_text(it)));
        way.answer = slots.map(value).collect();
        ways.push(way);
    }
    if count == 0 {
        Err("it has no unknown to fill in".into())
    } else {
        Ok(MarkGame { ways, hints: Vec::new() })
    }
}

/// For a puzzle without `[draw]` whose one unknown is a grid, and whose one given, if any, is a like grid: that
/// board without and with the solution, which the evaluator has.
pub fn plain_board(eval: &mut Eval, played: &mut PlayedLayers) -> Valued<Option<[Picture; 2]>> {
    let [variable] = eval.program.public_variables()[..] else { return Ok(None) };
    let (slots, Some(shape)) = eval.variables.layout(variable) else { return Ok(None) };
    let Keys::Grid { height, width } = shape.keys else { return Ok(None) };
    let domain = eval.variables.slots[slots.start].domain.clone();
    if slots.len() > MOST_CELLS || domain.len > MOST_CHOICES as u128 {
        return Ok(None);
    }
    let cells = vec![PictureCell::default(); slots.len()];
    let mut blank = Picture {
        height: height as usize,
        width: width as usize,
        cells,
        has_lines: true,
        ..Picture::default()
    };
    match &super::wording::givens(eval)?[..] {
        [] => {}
        [(_, given)] => {
            let is_like = |keys: &Keys| matches!(*keys, Keys::Grid { height: h, width: w } if (h, w) == (height, width));
            let Some(clues) = given.as_array().filter(|it| is_like(&it.keys)) else { return Ok(None) };
            for (cell, clue) in blank.cells.iter_mut().zip(clues.iter()) {
                cell.text = cell_text(&clue);
                cell.is_clue = true;
            }
        }
        _ => return Ok(None),
    }
    let is_shaded = domain.iter().all(|value| matches!(value, Value::Bool(..)));
    let mut solved = blank.clone();
    for (cell, slot) in solved.cells.iter_mut().zip(slots) {
        let value = eval.variables.known_value(slot).cloned().unwrap_or_default();
        if is_shaded {
            cell.fill = if value.as_i64() == Some(1) { Fill::Shade } else { Fill::Plain };
        } else if cell.text.is_empty() {
            *cell = PictureCell { text: cell_text(&value), ..PictureCell::default() };
        } else if cell.text != cell_text(&value) {
            // The clue is something other than the cell's value, and there is no room for both.
            return Ok(None);
        }
    }
    played.layers = vec![if is_shaded { DrawLayer::Shade } else { DrawLayer::Values }];
    if played.texts.is_empty() {
        played.texts = domain.iter().map(|value| cell_text(&value)).filter(|text| !text.is_empty()).collect();
    }
    Ok(Some([blank, solved]))
}
