//! Judges a proposed plan.

use super::answer::{malformed, stray};
use super::claims::{fits, items_of};
use super::player::{Objection, Path, Player, Script, broken_rule, script};
use super::{Answer, Findings, Visitor};
use crate::analyze::finish::finish_plan;
use crate::diagnostic::{Span, listing, plural};
use crate::eval::{Eval, Valued};
use crate::file::document::Entry;
use crate::limits::{Budget, Halt};
use crate::solve::interpret::{Interpreter, packing};
use crate::solve::plans::limit;
use crate::solve::replay::Replay;
use crate::solve::{Culprit, Options, Outcome, Shown, Status, Want, solve, stop_on_errors};
use crate::value::Value;
use indexmap::IndexSet;

/// How many readings of the moves are looked through for a whole plan, before an unfinished one will do.
const READINGS_AT_ONCE: usize = 1_000;

/// The written moves: the items of a list, or the lines of a text.
fn written_moves(entry: &Entry<Value>, script: Script) -> Valued<Vec<Value>> {
    let mut moves = match (&entry.item, script) {
        (Value::Text(text, place), Script::Says) => {
            let lines = text.string.lines().map(str::trim).filter(|line| !line.is_empty());
            lines.map(|line| Value::text(line).placed(text.span(text.range_of(line)).or(*place))).collect()
        }
        _ => items_of(&entry.name, &entry.item).map_err(|stop| stop.at(entry.span))?,
    };
    moves.pop_if(|last| last.as_str() == Some("."));
    Ok(moves)
}

fn reject(outcome: &mut Outcome, reason: String, rule: Option<Culprit>) {
    outcome.status = Status::Unsolvable;
    outcome.reasons.push(reason);
    (outcome.conflict, outcome.conflict_minimal) = (Some(Vec::from_iter(rule)), true);
}

/// Plays the answer's moves, if it lists any. A bad one is reported in the outcome, and gives `None`.
pub fn play<'p>(
    eval: &mut Eval<'p>,
    grace: &'p Budget,
    answer: &Answer,
    outcome: &mut Outcome,
    findings: &mut Findings,
) -> Valued<Option<Path>> {
    let (program, packing) = (eval.program, packing(eval)?);
    let limits = [limit(eval, "max_moves")?, limit(eval, "max_cost")?];
    let listed = answer.entries.iter().find_map(|entry| Some((entry, script(program, &entry.name)?)));
    let (script, moves) = match listed {
        Some((entry, script)) => (script, written_moves(entry, script)?),
        None => (Script::Says, Vec::new()),
    };
    let blame = |text: String, place: Span| {
        vec![Culprit { rule: text, location: program.loaded.sources.locate(place) }]
    };
    eval.set_start();
    if let Some(rule) = broken_rule(eval)? {
        findings.broken = vec![rule.clone()];
        reject(outcome, "The first state already breaks a rule.".into(), Some(rule));
        return Ok(None);
    }
    let mut written = &moves[..];
    if let (Script::Trace(document, traced), [first, rest @ ..]) = (script, written) {
        let value = eval.within(document, &[], |eval| eval.known(traced, "`trace`"))?;
        if !fits(eval, &value, first)? {
            findings.blamed = blame("the start".into(), first.nearest_place());
            reject(outcome, format!("The start is {value}, not {first}."), None);
            return Ok(None);
        }
        written = rest;
    }
    let mut player = Player::new(Interpreter::new(eval, &packing), script, written, limits);
    if let Some(path) = best_reading(&mut player, grace, answer)? {
        return Ok(Some(path));
    }
    if let Some(Objection { made, why, rule }) = player.objection {
        let (number, bad) = (made + 1, &written[made]);
        findings.bad_move = Some(number);
        findings.blamed = blame(format!("move {number}"), bad.nearest_place());
        findings.broken = Vec::from_iter(rule.clone());
        let rule = rule.or_else(|| blame(format!("move {number} is allowed"), bad.nearest_place()).pop());
        reject(outcome, format!("Move {number}, {bad}, is wrong: {why}."), rule);
    }
    Ok(None)
}

/// A reading of the moves that makes the answer right, or else the first.
fn best_reading<'p>(
    player: &mut Player<'_, '_, 'p>,
    grace: &'p Budget,
    answer: &Answer,
) -> Valued<Option<Path>> {
    let first = player.next_reading()?;
    if !player.has_choices() {
        return Ok(first);
    }
    let (mut next, mut unfinished) = (first.clone(), Vec::new());
    while let Some(path) = next {
        player.space.load(&path.state);
        if !player.space.has_reached_goal()? {
            unfinished.push(path);
        } else if misfit(player.space.lend(), answer, &path)?.is_none() {
            return Ok(Some(path));
        }
        next = player.next_reading()?;
        if next.is_none() || unfinished.len() == READINGS_AT_ONCE {
            for path in unfinished.drain(..) {
                if finish_plan(player.space.lend(), grace, &path, false, 1)?.is_some() {
                    return Ok(Some(path));
                }
            }
        }
    }
    Ok(first)
}

/// The entries of the answer besides its list of moves.
fn others<'a>(eval: &Eval, answer: &'a Answer) -> Vec<&'a Entry<Value>> {
    let listed = answer.entries.iter().position(|entry| script(eval.program, &entry.name).is_some());
    answer.entries.iter().enumerate().filter(|it| Some(it.0) != listed).map(|it| it.1).collect()
}

/// An entry of the answer that a whole plan does not bear out, and the value that the plan gives it.
fn misfit<'a>(eval: &mut Eval, answer: &'a Answer, path: &Path) -> Valued<Option<(&'a Entry<Value>, Value)>> {
    let (program, mut replay) = (eval.program, Replay::new(eval));
    path.steps.iter().try_for_each(|step| replay.play(eval, step).map(drop))?;
    replay.finish(eval);
    for entry in others(eval, answer) {
        let value = match (program.show.iter().find(|shown| shown.name == &*entry.name), eval.plan.clone()) {
            (Some(&shown), _) => eval.known_entry(shown)?,
            (_, Some(plan)) => if &*entry.name == "plan" { &plan.plan } else { &plan.moves }.clone(),
            _ => continue,
        };
        if !fits(eval, &value, &entry.item)? {
            return Ok(Some((entry, value)));
        }
    }
    Ok(None)
}

pub fn judge<'p>(
    eval: &mut Eval<'p>,
    grace: &'p Budget,
    answer: &Answer,
    threads: usize,
    outcome: &mut Outcome,
    findings: &mut Findings,
) -> Valued<()> {
    let program = eval.program;
    let mut names: IndexSet<&str> = program.show.iter().map(|shown| shown.name).collect();
    names.extend(["plan", "moves"]);
    for entry in answer.entries.iter().filter(|entry| !names.contains(&*entry.name)) {
        eval.faults.push(stray(entry, &Vec::from_iter(names.iter().copied())));
    }
    stop_on_errors(eval)?;
    let Some(listed) = answer.entries.iter().position(|entry| script(program, &entry.name).is_some()) else {
        return search(eval, answer, threads, outcome, findings);
    };
    let Some(path) = play(eval, grace, answer, outcome, findings)? else { return Ok(()) };
    let made = plural(path.steps.len(), "move");
    let Some(rest) = finish_plan(eval, grace, &path, false, threads)? else {
        let location = program.loaded.sources.locate(answer.entries[listed].span);
        let rule = Culprit { rule: "the plan reaches the goal".into(), location };
        reject(
            outcome,
            format!("Every move is possible, but after {made} the goal is out of reach."),
            Some(rule),
        );
        return Ok(());
    };
    if !rest.is_empty() {
        return others(eval, answer).first().filter(|_| !answer.is_unfinished).map_or(Ok(()), |entry| {
            let message =
                format!("`{}` cannot be judged, since the plan stops short of the goal", entry.name);
            eval.faults
                .push(malformed(entry.span, message).help("finish the plan, or leave this out").warning());
            Ok(())
        });
    }
    findings.is_whole = true;
    if let Some((entry, value)) = misfit(eval, answer, &path)? {
        let location = program.loaded.sources.locate(entry.span);
        findings.blamed = vec![Culprit { rule: entry.name.to_string(), location }];
        reject(
            outcome,
            format!("The moves are right, but they give {} = {}.", entry.name, value.quoted()),
            None,
        );
        return Ok(());
    }
    if program.objective().or(program.setting("follow")).is_some() {
        outcome.set_objective(&path.cost.into());
    }
    Ok(())
}

/// Without a list of moves, goes through the plans for one that shows the answer: the best ones first.
fn search(
    eval: &mut Eval,
    answer: &Answer,
    threads: usize,
    outcome: &mut Outcome,
    findings: &mut Findings,
) -> Valued<()> {
    let (loaded, budget) = (eval.program.loaded, eval.budget);
    for any in [false, true].into_iter().take(1 + usize::from(eval.program.objective().is_some())) {
        let mut agrees = |shown: &Shown| {
            answer.entries.iter().all(|entry| {
                let value = shown.entries.iter().find(|shown| shown.0 == *entry.name);
                value.is_some_and(|(_, value)| matches!(fits(eval, value, &entry.item), Ok(true)))
            })
        };
        let options = Options { want: Some(Want::All), any, threads, no_reasons: true, ..Options::default() };
        let run = solve(loaded, &[], &options, budget, &mut Visitor(|shown: &Shown| !agrees(shown)));
        match (run.status, run.halt) {
            (Status::Error, _) => {
                let why = run.diagnostics.first().map(|first| first.message()).unwrap_or_default();
                let fault = malformed(
                    answer.entries[0].span,
                    format!("the puzzle cannot be searched for this: {why}"),
                );
                return Err(fault.help("`gordian solve` shows where the puzzle is at fault").into());
            }
            (_, Some(Halt::Cancelled)) => {
                (findings.is_whole, outcome.objective) = (true, run.objective);
                return Ok(());
            }
            (_, Some(halt)) => return Err(halt.into()),
            _ => findings.better = run.objective.map(|best| best.0),
        }
    }
    let names = listing(answer.entries.iter().map(|entry| format!("`{}`", entry.name)), "and");
    reject(outcome, format!("No plan has this {names}."), None);
    Ok(())
}
