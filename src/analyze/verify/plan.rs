//! Judges a proposed plan.

use super::answer::{malformed, stray};
use super::claims::fits;
use super::items::{ItemShape, items_of, piece};
use super::player::{Objection, Path, PlanLimits, Player, Script, broken_rule, script};
use super::printout::{NO_MOVES, numbered};
use super::{AnswerReading, Findings, identity, reject, search};
use crate::analyze::finish::finish_plan;
use crate::diagnostic::{Span, plural};
use crate::eval::{Eval, Valued};
use crate::file::SolveKey;
use crate::file::document::Entry;
use crate::limits::Budget;
use crate::solve::interpret::{Interpreter, packing};
use crate::solve::plans::limit;
use crate::solve::replay::Replay;
use crate::solve::{Culprit, Verdict, shown_values, stop_on_errors};
use crate::value::{Text, Value};
use indexmap::IndexSet;

/// How many ways to make the written moves are looked through for a whole plan, before an unfinished one will do.
const PATHS_AT_ONCE: usize = 1_000;

/// The ways to cut what was written into moves, the likeliest first. `sample` is like one of its items.
fn move_lists(entry: &Entry<Value>, script: Script, sample: Value) -> Valued<Vec<Vec<Value>>> {
    let mut lists = match (&entry.item, script) {
        (Value::Text(text, place), Script::Says) => said_moves(text, *place),
        _ => vec![
            items_of(&entry.name, &entry.item, &ItemShape::of([sample]))
                .map_err(|stop| stop.at(entry.span))?,
        ],
    };
    for moves in &mut lists {
        moves.pop_if(|last| last.as_str() == Some("."));
    }
    lists.dedup();
    Ok(lists)
}

/// A move has a line, which may be numbered. Moves without commas or blanks of their own may share one.
fn said_moves(text: &Text, place: Span) -> Vec<Vec<Value>> {
    let lines: Vec<&str> =
        text.string.lines().map(str::trim).filter(|line| !["", NO_MOVES].contains(line)).collect();
    let unnumbered: Option<Vec<&str>> =
        lines.iter().zip(1..).map(|(line, number)| numbered(line, number)).collect();
    let bare = unnumbered.as_ref().unwrap_or(&lines);
    let inner = match bare[..] {
        [line] => line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).map(|inner| vec![inner]),
        _ => None,
    };
    let cut = |lines: &[&str], is_end: fn(char) -> bool| -> Vec<Value> {
        let parts = lines.iter().flat_map(|line| outside_brackets(line, is_end));
        let parts = parts.map(|part| part.trim_matches([' ', '\t', ',', ';', '"', '\'']));
        parts.filter(|part| !part.is_empty()).map(|part| piece(text, part, place)).collect()
    };
    let mut lists: Vec<Vec<Value>> =
        [bare, &lines].map(|lines| lines.iter().map(|line| piece(text, line, place)).collect()).into();
    for lines in [Some(bare), inner.as_ref()].into_iter().flatten() {
        lists.push(cut(lines, |_| false));
        lists.push(cut(lines, |sign| matches!(sign, ',' | ';' | '\t')));
        lists.push(cut(lines, |sign| matches!(sign, ',' | ';') || sign.is_whitespace()));
    }
    // Text that is there must not be read as no moves.
    lists.retain(|moves| !moves.is_empty() || lines.iter().all(|line| line.replace(' ', "") == "[]"));
    lists
}

fn outside_brackets(line: &str, is_end: fn(char) -> bool) -> Vec<&str> {
    let mut depth = 0;
    let ends_part = |sign: char| {
        depth += i64::from(matches!(sign, '[' | '(')) - i64::from(matches!(sign, ']' | ')'));
        depth == 0 && is_end(sign)
    };
    line.split(ends_part).collect()
}

/// Plays the answer's moves, if it lists any. A bad one is reported in the verdict, and gives `None`.
pub fn play<'p>(
    eval: &mut Eval<'p>,
    grace: &'p Budget,
    reading: &AnswerReading,
    verdict: &mut Verdict,
    findings: &mut Findings,
) -> Valued<Option<Path>> {
    let program = eval.program;
    let packing = packing(eval)?;
    let limits =
        PlanLimits { moves: limit(eval, SolveKey::MaxMoves)?, cost: limit(eval, SolveKey::MaxCost)? };
    let blame = |text: String, place: Span| {
        vec![Culprit { rule: text, location: program.loaded.sources.locate(place) }]
    };
    eval.set_start();
    if let Some(rule) = broken_rule(eval)? {
        findings.broken = vec![rule.clone()];
        reject(verdict, "The first state already breaks a rule.".into(), Some(rule));
        return Ok(None);
    }
    let listed = reading.entries.iter().find_map(|entry| Some((entry, script(program, &entry.name)?)));
    let script = listed.map_or(Script::Says, |(_, script)| script);
    let start = match script {
        Script::Trace(traced) => {
            eval.within(traced.document, &[], |eval| eval.known(traced.expr, "`trace`"))?
        }
        Script::Says | Script::Calls => Value::list(vec![Value::None]),
    };
    let mut lists = match listed {
        Some((entry, _)) => move_lists(entry, script, start.clone())?,
        None => vec![Vec::new()],
    };
    // A trace is cut in just one way, and its first item is no move.
    if let (Script::Trace(_), Some(first)) = (script, lists[0].first()) {
        if !fits(eval, &start, first)? {
            findings.has_strange_item = first.sort() != start.as_written().sort();
            findings.blamed = blame("the start".into(), first.nearest_place());
            reject(verdict, format!("The start is {start}, not {first}."), None);
            return Ok(None);
        }
        lists[0].remove(0);
    }
    let mut furthest: Option<(Objection, &Value)> = None;
    for written in &lists {
        let mut player = Player::new(Interpreter::new(eval, &packing), script, written, limits);
        if let Some(path) = best_path(&mut player, grace, reading)? {
            return Ok(Some(path));
        }
        let is_further = |new: &Objection| furthest.as_ref().is_none_or(|(old, _)| old.made < new.made);
        if let Some(objection) = player.objection.filter(is_further) {
            let bad = &written[objection.made];
            furthest = Some((objection, bad));
        }
    }
    if let Some((Objection { made, why, rule }, bad)) = furthest {
        let number = made + 1;
        findings.bad_move = Some(number);
        findings.blamed = blame(format!("move {number}"), bad.nearest_place());
        findings.broken = Vec::from_iter(rule.clone());
        let rule = rule.or_else(|| blame(format!("move {number} is allowed"), bad.nearest_place()).pop());
        reject(verdict, format!("Move {number}, {bad}, is wrong: {why}."), rule);
    }
    Ok(None)
}

/// A way to make the written moves that makes the answer right, or else the first.
fn best_path<'p>(
    player: &mut Player<'_, '_, 'p>,
    grace: &'p Budget,
    reading: &AnswerReading,
) -> Valued<Option<Path>> {
    let first = player.next_path()?;
    if !player.has_choices() {
        return Ok(first);
    }
    let mut next = first.clone();
    let mut unfinished = Vec::new();
    while let Some(path) = next {
        player.space.load(&path.state);
        if !player.space.has_reached_goal()? {
            unfinished.push(path);
        } else if misfit(player.space.lend(), reading, &path)?.is_none() {
            return Ok(Some(path));
        }
        next = player.next_path()?;
        if next.is_none() || unfinished.len() == PATHS_AT_ONCE {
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
fn others<'a>(eval: &Eval, reading: &'a AnswerReading) -> Vec<&'a Entry<Value>> {
    let listed = reading.entries.iter().position(|entry| script(eval.program, &entry.name).is_some());
    reading.entries.iter().enumerate().filter(|&(at, _)| Some(at) != listed).map(|(_, entry)| entry).collect()
}

/// An entry of the answer that a whole plan does not bear out, and the value that the plan gives it.
fn misfit<'a>(
    eval: &mut Eval,
    reading: &'a AnswerReading,
    path: &Path,
) -> Valued<Option<(&'a Entry<Value>, Value)>> {
    let program = eval.program;
    let mut replay = Replay::new(eval);
    for step in &path.steps {
        replay.play(eval, step)?;
    }
    replay.finish(eval);
    for entry in others(eval, reading) {
        let value = match (program.show.iter().find(|shown| shown.name == &*entry.name), eval.plan()) {
            (Some(&shown), _) => eval.known_entry(shown)?,
            (_, Some(plan)) => if &*entry.name == "plan" { &plan.plan } else { &plan.moves }.clone(),
            _ => continue,
        };
        let lists = match script(program, &entry.name) {
            Some(Script::Says) if entry.item.as_str().is_some() => {
                move_lists(entry, Script::Says, Value::None)?
            }
            _ => Vec::new(),
        };
        let mut is_fitting = false;
        for written in lists.into_iter().map(Value::list).chain([entry.item.clone()]) {
            is_fitting = is_fitting || fits(eval, &value, &written)?;
        }
        if !is_fitting {
            return Ok(Some((entry, value)));
        }
    }
    Ok(None)
}

pub fn judge<'p>(
    eval: &mut Eval<'p>,
    grace: &'p Budget,
    reading: &AnswerReading,
    threads: usize,
    verdict: &mut Verdict,
    findings: &mut Findings,
) -> Valued<()> {
    let program = eval.program;
    let mut names: IndexSet<&str> = program.show.iter().map(|shown| shown.name).collect();
    names.extend(["plan", "moves"]);
    for entry in reading.entries.iter().filter(|entry| !names.contains(&*entry.name)) {
        eval.faults.push(stray(entry, &Vec::from_iter(names.iter().copied())));
    }
    stop_on_errors(eval)?;
    let Some(listed) = reading.entries.iter().position(|entry| script(program, &entry.name).is_some()) else {
        return search::judge(eval, reading, None, threads, verdict, findings);
    };
    let Some(path) = play(eval, grace, reading, verdict, findings)? else { return Ok(()) };
    let made = plural(path.steps.len(), "move");
    let Some(rest) = finish_plan(eval, grace, &path, false, threads)? else {
        let location = program.loaded.sources.locate(reading.entries[listed].span);
        let rule = Culprit { rule: "the plan reaches the goal".into(), location };
        reject(
            verdict,
            format!("Every move is possible, but after {made} the goal is out of reach."),
            Some(rule),
        );
        return Ok(());
    };
    if !rest.is_empty() {
        findings.has_gaps = true;
        findings.is_blank = path.steps.is_empty();
        return others(eval, reading).first().filter(|_| !reading.is_unfinished).map_or(Ok(()), |entry| {
            let message =
                format!("`{}` cannot be judged, since the plan stops short of the goal", entry.name);
            eval.faults
                .push(malformed(entry.span, message).help("finish the plan, or leave this out").warning());
            Ok(())
        });
    }
    findings.is_whole = true;
    if let Some((entry, value)) = misfit(eval, reading, &path)? {
        let location = program.loaded.sources.locate(entry.span);
        findings.blamed = vec![Culprit { rule: entry.name.to_string(), location }];
        reject(
            verdict,
            format!("The moves are right, but they give {} = {}.", entry.name, value.quoted()),
            None,
        );
        return Ok(());
    }
    if reading.is_listed {
        findings.solutions.push(identity(&shown_values(eval, |_| true)?));
    }
    if program.objective().or(program.setting(SolveKey::Follow)).is_some() {
        verdict.set_objective(&path.cost.into());
    }
    Ok(())
}
