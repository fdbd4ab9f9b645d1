//! The picture of a puzzle of moves as a list of things, each with the test for the states in which it is drawn.

use super::machine::MachineWriter;
use super::marks::circle_name;
use crate::compile::ground::Grounder;
use crate::eval::{Eval, Looping, Stop, Valued};
use crate::file::{Binding, In};
use crate::lang::{Expr, Form};
use crate::model::Fact;
use crate::picture::{self, DrawLayer, Numbering, Picture, cell_text};
use crate::value::Value;
use serde::Serialize;
use serde_json::Value as Json;

const MOST_SPRITES: usize = 20_000;
/// Says that the layers have no such form. It is never reported.
const UNFIT: Stop = Stop::Poisoned;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum SpriteLayer {
    /// A state variable that holds a cell, in a picture that does not show it.
    Walker,
    Clue,
    Circle,
    Text,
    Piece,
    Color,
    Tint,
    Shade,
    Wall,
}

#[derive(Serialize)]
pub struct Sprite {
    layer: SpriteLayer,
    /// A row and a column from 0.
    cell: [i64; 2],
    look: String,
    test: Json,
}

/// An item of a layer, which is there if a fact holds. Its cell and its value may be open.
struct LayerItem {
    guard: Fact,
    cell: Value,
    value: Value,
}

/// The state must be open.
pub fn sprites(grounder: &mut Grounder, writer: &MachineWriter, board: &Picture) -> Valued<Vec<Sprite>> {
    let program = grounder.eval.program;
    let mut painter = SpritePainter { grounder, writer, board, sprites: Vec::new() };
    for &entry in program.draw.iter().filter(|&&entry| picture::shows_state(program, entry)) {
        let layer = DrawLayer::named(entry.name).ok_or(UNFIT)?;
        let mut labels = Numbering::default();
        for item in items(painter.grounder.eval, entry)? {
            painter.add(&item, |value| look(layer, value, &mut labels))?;
        }
    }
    let has_layers = !painter.sprites.is_empty();
    for slot in (0..painter.grounder.eval.variables.slots.len()).filter(|_| !has_layers) {
        let eval = &mut *painter.grounder.eval;
        if eval.variables.slots[slot].domain.item(0).as_cell().is_some() {
            let item = LayerItem { guard: Fact::TRUE, cell: eval.open_value(slot)?, value: Value::None };
            painter.add(&item, |_| Ok(Some((SpriteLayer::Walker, slot.to_string()))))?;
        }
    }
    Ok(painter.sprites)
}

fn look(layer: DrawLayer, value: &Value, labels: &mut Numbering) -> Valued<Option<(SpriteLayer, String)>> {
    let is_shown = !cell_text(value).is_empty();
    let is_picked = picture::is_set(value);
    let (sprite_layer, is_drawn, look) = match layer {
        DrawLayer::Values => (SpriteLayer::Text, is_shown, cell_text(value)),
        DrawLayer::Clues => (SpriteLayer::Clue, is_shown, cell_text(value)),
        DrawLayer::Pieces => (SpriteLayer::Piece, is_shown, labels.number(value).to_string()),
        DrawLayer::Colors => (SpriteLayer::Color, is_shown, labels.color(value).to_string()),
        DrawLayer::Tint => (SpriteLayer::Tint, is_shown, labels.color(value).to_string()),
        DrawLayer::Circles(circle) => (SpriteLayer::Circle, is_picked, circle_name(circle).into()),
        DrawLayer::Shade => (SpriteLayer::Shade, is_picked, String::new()),
        DrawLayer::Walls => (SpriteLayer::Wall, is_picked, String::new()),
        _ => return Err(UNFIT),
    };
    Ok(is_drawn.then_some((sprite_layer, look)))
}

/// A layer is taken apart here, so that its keys and filters may depend on the state, as those of a map may not.
fn items<'p>(eval: &mut Eval<'p>, entry: In<'p, Expr>) -> Valued<Vec<LayerItem>> {
    let (mut document, mut expr) = (entry.document, entry.item);
    if let Form::Global(name) = expr.form
        && let Binding::Definition(at) = eval.program.links[document][name as usize]
    {
        document = eval.program.definitions[at].document;
        expr = &eval.program.definitions[at].item.body;
    }
    let mut items = Vec::new();
    let mut add = |guard, key: Option<Value>, item: Value| {
        let (cell, value) = key.map_or((item.clone(), Value::bool(true)), |key| (key, item));
        items.push(LayerItem { guard, cell, value });
    };
    let mut work = |eval: &mut Eval<'p>| {
        if let Form::Table(entries) = &expr.form {
            for (key, item) in entries {
                add(Fact::TRUE, Some(eval.eval(key)?), eval.eval(item)?);
            }
            return Ok(true);
        }
        let Form::Loop { key, item, loops } = &expr.form else {
            let array =
                eval.eval(expr)?.as_array().filter(|it| it.len <= MOST_SPRITES as u128).ok_or(UNFIT)?;
            for (key, item) in array.entries() {
                add(Fact::TRUE, Some(key).filter(|_| !array.is_list()), item);
            }
            return Ok(true);
        };
        eval.each(loops, Looping::Guarded, Fact::TRUE, &mut |eval, guard| {
            add(guard, key.as_ref().map(|key| eval.eval(key)).transpose()?, eval.eval(item)?);
            Ok(true)
        })
    };
    let (finished, _) = eval.within(document, &[], |eval| eval.attempt(&mut work))?;
    finished.map(|_| items).ok_or(UNFIT)
}

struct SpritePainter<'a, 'e, 'p> {
    grounder: &'a mut Grounder<'e, 'p>,
    writer: &'a MachineWriter<'a>,
    board: &'a Picture,
    sprites: Vec<Sprite>,
}

impl SpritePainter<'_, '_, '_> {
    fn add(
        &mut self,
        item: &LayerItem,
        mut look: impl FnMut(&Value) -> Valued<Option<(SpriteLayer, String)>>,
    ) -> Valued<()> {
        let cells = self.grounder.eval.known_cases(&item.cell, MOST_SPRITES)?.ok_or(UNFIT)?;
        for (has_value, value) in self.grounder.eval.known_cases(&item.value, MOST_SPRITES)?.ok_or(UNFIT)? {
            let Some((layer, look)) = look(&value)? else { continue };
            for (is_there, cell) in &cells {
                let (row, column) = cell.as_cell().ok_or(UNFIT)?;
                let fact = self.grounder.eval.circuit.all([item.guard, has_value, *is_there]);
                let is_on_board = (1..=self.board.height as i64).contains(&row)
                    && (1..=self.board.width as i64).contains(&column);
                if fact != Fact::FALSE && is_on_board {
                    let test = self.writer.test(&self.grounder.test(fact)?).ok_or(UNFIT)?;
                    self.sprites.push(Sprite {
                        layer,
                        cell: [row - 1, column - 1],
                        look: look.clone(),
                        test,
                    });
                }
                if self.sprites.len() > MOST_SPRITES {
                    return Err(UNFIT);
                }
            }
        }
        Ok(())
    }
}
