//! Explains a puzzle of moves: each step is a move, and what it changes.

use super::{Explanation, Relation, Statement, Step, Technique};
use crate::analyze::finish::finish_plan;
use crate::analyze::verify::{AnswerReading, Findings, plan::play};
use crate::eval::{Eval, Valued};
use crate::file::SolveKey;
use crate::limits::Budget;
use crate::picture;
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
    let Some(path) = play(eval, grace, reading, verdict, &mut Findings::default())? else { return Ok(()) };
    let cheapest = eval.program.objective().or(eval.program.setting(SolveKey::Follow)).is_some();
    let Some(rest) = finish_plan(eval, grace, &path, cheapest, 1)? else {
        verdict.status = Status::Unsolvable;
        return Ok(());
    };
    let mut replay = Replay::new(eval);
    for step in &path.steps {
        replay.play(eval, step)?;
    }
    out.board = picture::partial(eval)?;
    let mut before = out.board.clone();
    for step in rest.iter().take(if out.is_hint { 1 } else { usize::MAX }) {
        replay.play(eval, step)?;
        let change = |&(slot, position): &(usize, u128)| Statement {
            subject: eval.slot_name(slot),
            relation: Relation::Is,
            values: vec![eval.variables.slots[slot].domain.item(position)],
            is_conditional: false,
        };
        let conclusions = replay.outcome.effects.iter().map(change).collect();
        let mut board = if out.draws_steps() { picture::partial(eval)? } else { None };
        if let (Some(mut before), Some(board)) = (std::mem::replace(&mut before, board.clone()), &mut board) {
            board.mark_differences(&mut before);
        }
        out.steps.push(Step {
            technique: Technique::Move,
            rules: vec![replay.say.to_string()],
            known: Vec::new(),
            supposed: None,
            chain: Vec::new(),
            conclusions,
            board,
        });
    }
    if !out.is_hint {
        replay.finish(eval);
        out.solution = Some(shown_values(eval, |_| true)?);
    }
    Ok(())
}
