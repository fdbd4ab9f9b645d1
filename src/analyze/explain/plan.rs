//! Explains a puzzle of moves: each step is a move, and what it changes.

use super::english::{plain_name, value_words};
use super::names::descriptions;
use super::step::{AnnotatedBoard, Explanation, Figure, Relation, Statement, Step, Technique};
use super::vocabulary::cells_in;
use crate::analyze::finish::finish_plan;
use crate::analyze::verify::{AnswerReading, Findings, plan::play};
use crate::eval::{Eval, Valued};
use crate::file::SolveKey;
use crate::limits::Budget;
use crate::picture::{self, MarkSite, Overlay, Picture, Place};
use crate::solve::replay::Replay;
use crate::solve::{Status, Verdict, shown_values};

pub fn explain<'p>(
    eval: &mut Eval<'p>,
    grace: &'p Budget,
    reading: &AnswerReading,
    verdict: &mut Verdict,
    out: &mut Explanation,
) -> Valued<()> {
    verdict.complete = true;
    verdict.request.is_plan = true;
    out.rules.paragraphs = descriptions(eval);
    let Some(path) = play(eval, grace, reading, verdict, &mut Findings::default())? else { return Ok(()) };
    let cheapest = eval.program.objective().or(eval.program.setting(SolveKey::Follow)).is_some();
    let rest = finish_plan(eval, grace, &path, cheapest, 1)?;
    let mut replay = Replay::new(eval);
    for step in &path.steps {
        replay.play(eval, step)?;
    }
    let mut before = board_now(eval, &replay)?;
    out.opening = before.clone().map(figure);
    let Some(rest) = rest else {
        verdict.status = Status::Unsolvable;
        return Ok(());
    };
    for step in rest.iter().take(if out.is_hint { 1 } else { usize::MAX }) {
        replay.play(eval, step)?;
        let has_cells = out.opening.is_some();
        let changes = replay.outcome.effects.iter().map(|&(slot, _)| statement(eval, slot, has_cells));
        let conclusions = changes.collect();
        let now = if out.draws_steps() { board_now(eval, &replay)? } else { None };
        let mut shown = now.clone();
        if let Some((before, shown)) = before.as_ref().zip(shown.as_mut()) {
            shown.overlay.found = differences(&before.picture, &shown.picture);
        }
        before = now;
        out.steps.push(Step {
            technique: Technique::Move,
            rules: vec![replay.say.to_string()],
            finding: replay.say.to_string(),
            conclusions,
            figure: shown.map(figure),
            ..Step::default()
        });
    }
    if !out.is_hint {
        out.ending = board_now(eval, &replay)?.map(figure);
        replay.finish(eval);
        out.solution = Some(shown_values(eval, |_| true)?);
    }
    Ok(())
}

fn figure(board: AnnotatedBoard) -> Figure {
    Figure::Board(Box::new(board))
}

/// The value that a slot has now.
fn statement(eval: &Eval, slot: usize, has_cells: bool) -> Statement {
    let name = eval.program.variables[eval.variables.slots[slot].variable].name;
    let key = eval.variables.key_of(slot).unwrap_or_default();
    let value = eval.variables.known_value(slot).cloned().unwrap_or_default();
    let text = match (name, value_words(&value, has_cells)) {
        ("at", place) => format!("at {place}"),
        (_, words) => format!("{} is {words}", plain_name(name, &key, has_cells)),
    };
    Statement {
        subject: eval.slot_name(slot),
        relation: Relation::Is,
        text,
        cells: if has_cells { [cells_in(&key), cells_in(&value)].concat() } else { Vec::new() },
        values: vec![value],
        is_conditional: false,
    }
}

/// A picture that draws the whole plan is given the plan so far, and a walker where that has got to.
fn board_now(eval: &mut Eval, replay: &Replay) -> Valued<Option<AnnotatedBoard>> {
    let draws_plan = picture::draws_plan(eval.program);
    if draws_plan {
        replay.clone().finish(eval);
    }
    let Some(picture) = picture::partial(eval)? else { return Ok(None) };
    let mut overlay = Overlay::default();
    for slot in (0..eval.variables.slots.len()).filter(|_| draws_plan) {
        let cell = eval.variables.known_value(slot).and_then(|value| value.as_cell());
        if let Some((row @ 1.., column @ 1..)) = cell.filter(|_| eval.variables.key_of(slot).is_none()) {
            let place = Place::new(row as usize - 1, column as usize - 1);
            overlay.walkers.extend(picture.cell(place).map(|_| place));
        }
    }
    Ok(Some(AnnotatedBoard { picture, overlay }))
}

fn differences(before: &Picture, after: &Picture) -> Vec<MarkSite> {
    let mut after = after.clone();
    after.mark_differences(&mut before.clone());
    after.places().filter(|(_, cell)| cell.is_marked).map(|(place, _)| MarkSite::Cell(place)).collect()
}
