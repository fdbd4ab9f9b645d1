//! Looks for faults that a run would meet only later, or only once others are mended. Each part of the
//! user's files is worked out on its own, with the unknowns or the state left open.

use super::{Eval, Looping, Stop, Valued};
use crate::diagnostic::{Certainty, Code, Fault};
use crate::file::In;
use crate::file::document::{Move, Rule};
use crate::file::keys::SolveKey;
use crate::lang::{Expr, Form};
use crate::limits::Halt;
use crate::model::Fact;

/// This work is optional, so it gives up early.
const STEPS: u64 = 1_000_000;

/// Every run pays for the look at [show].
const STEPS_FOR_SHOWN: u64 = 20_000;

/// Whether a fault that was met with open values would also be met with known ones.
fn is_sure(fault: &Fault) -> bool {
    let is_plain = matches!(
        fault.code,
        Code::NoSuchItem
            | Code::Undefined
            | Code::WrongType
            | Code::NotACondition
            | Code::RaggedGrid
            | Code::RepeatedKey
            | Code::DefinitionCycle
            | Code::BadMove
    );
    is_plain
        && match fault.certainty {
            Certainty::Always => true,
            // With no loop values and no arguments, it fails whenever it is reached.
            Certainty::Guarded => fault.trail.is_empty(),
            Certainty::OneCase => false,
        }
}

impl Eval<'_> {
    pub fn rehearse(&mut self) -> Result<(), Halt> {
        // With bad data, or at a limit, more work would only bring more of the same.
        let is_final = |fault: &Fault| {
            !fault.warning && matches!(fault.code, Code::FailedCheck | Code::SizeLimit | Code::TooDeep)
        };
        if self.faults.iter().any(is_final) {
            return Ok(());
        }
        self.declare_all()?;
        self.open_all();
        self.with_step_limit(STEPS, rehearse_users_parts)
    }
}

fn rehearse_users_parts(eval: &mut Eval) -> Result<(), Halt> {
    let program = eval.program;
    let is_users = |span| program.loaded.sources.is_users(span);
    for &rule in program.rules.iter().filter(|rule| is_users(rule.span)) {
        eval.trying_cases(|eval| rehearse_rule(eval, rule))?;
    }
    for &action in program.moves.iter().filter(|action| is_users(action.span)) {
        rehearse_move(eval, action)?;
    }
    if let Some(until) = program.setting(SolveKey::Until).filter(|until| is_users(until.span)) {
        try_out(eval, until.document, |eval| eval.condition(until.item))?;
    }
    let numbers = [program.setting(SolveKey::Estimate), program.objective()].into_iter().flatten();
    for entry in numbers.chain(program.show.iter().copied()).filter(|entry| is_users(entry.span)) {
        try_out(eval, entry.document, |eval| eval.eval(entry.item))?;
    }
    Ok(())
}

/// Finds a missing key in [show] before the search, which may be long or end with nothing to show.
pub fn rehearse_shown(eval: &mut Eval) {
    let program = eval.program;
    let is_worth_it = |entry: &&In<Expr>| {
        program.loaded.sources.is_users(entry.span) && !matches!(entry.item.form, Form::Global(_))
    };
    if eval.variables.slots.len() as u64 > STEPS_FOR_SHOWN / 10
        || !program.show.iter().any(|entry| is_worth_it(&entry))
    {
        return;
    }
    // An evaluator of its own keeps this work out of the model.
    let mut aside = Eval::new(program, eval.budget);
    aside.memo.copy_givens(&eval.memo);
    aside.meter.allow_steps(STEPS_FOR_SHOWN);
    for entry in program.show.iter().filter(is_worth_it) {
        if let Err(Stop::Fault(fault)) = aside.within(entry.document, &[], |eval| eval.eval(entry.item))
            && (fault.code, fault.certainty) == (Code::NoSuchItem, Certainty::Always)
        {
            eval.faults.push(fault);
        }
    }
}

/// Runs `work`, and notes its fault if a real run would surely meet it.
fn try_out<'p, T>(
    eval: &mut Eval<'p>,
    document: usize,
    work: impl FnOnce(&mut Eval<'p>) -> Valued<T>,
) -> Result<(), Halt> {
    match eval.within(document, &[], |eval| eval.attempt(work)) {
        Err(Stop::Fault(fault)) if is_sure(&fault) => eval.faults.push(fault),
        Err(Stop::Halt(halt)) => return Err(halt),
        _ => {}
    }
    Ok(())
}

fn rehearse_rule<'p>(eval: &mut Eval<'p>, rule: In<'p, Rule>) -> Result<(), Halt> {
    let Rule { title, loops, require, at, .. } = rule.item;
    let is_plan = eval.program.is_plan;
    for require in require {
        try_out(eval, rule.document, |eval| {
            let passes = eval.each(loops, Looping::Guarded, Fact::TRUE, &mut |eval, guard| {
                eval.guarded_condition(require, guard).map(|_| true)
            });
            // The rules of a [find] puzzle are always worked out in this way, so each of their faults counts.
            match passes {
                Err(Stop::Fault(fault)) if !is_plan && fault.code != Code::SizeLimit => {
                    eval.faults.push(fault);
                    Ok(false)
                }
                passes => passes,
            }
        })?;
    }
    for part in [title].into_iter().chain(at) {
        try_out(eval, rule.document, |eval| {
            eval.each(loops, Looping::Guarded, Fact::TRUE, &mut |eval, _| eval.eval(part).map(|_| false))
        })?;
    }
    Ok(())
}

fn rehearse_move<'p>(eval: &mut Eval<'p>, action: In<'p, Move>) -> Result<(), Halt> {
    let Move { loops, when, then, cost, say } = action.item;
    let mut try_part = |part: &dyn Fn(&mut Eval<'p>) -> Valued<bool>| {
        try_out(eval, action.document, |eval| {
            eval.each(loops, Looping::Moves, Fact::TRUE, &mut |eval, _| match when
                .as_ref()
                .map_or(Ok(Fact::TRUE), |when| eval.condition(when))?
            {
                Fact::FALSE => Ok(true),
                Fact::TRUE => eval.attempt(part).map(|_| true),
                _ => eval.attempt(part).map(|_| true).map_err(|stop| stop.only(Certainty::Guarded)),
            })
        })
    };
    for assignment in then {
        for is_target in [true, false] {
            try_part(&|eval| {
                eval.each(&assignment.loops, Looping::Guarded, Fact::TRUE, &mut |eval, _| match is_target {
                    true => eval.target(assignment).map(|_| true),
                    false => eval.eval(&assignment.value).map(|_| true),
                })
            })?;
        }
    }
    for part in cost.iter().chain(say) {
        try_part(&|eval| eval.eval(part).map(|_| true))?;
    }
    Ok(())
}
