//! Judges a proposed plan: plays its moves, and says why the first bad one is bad.

use super::answer::{malformed, stray};
use super::claims::{fits, items_of};
use super::inverse::{call, resolved};
use super::{Answer, Findings, Visitor};
use crate::analyze::finish::finish_plan;
use crate::diagnostic::{Span, listing, plural};
use crate::eval::{Eval, Outcome as Effects, Step, Stop, Valued};
use crate::file::document::Entry;
use crate::file::{Binding, PlanWord, Program};
use crate::lang::{Builtin, Expr, Form};
use crate::limits::{Budget, Halt};
use crate::model::Fact;
use crate::solve::interpret::{Interpreter, packing};
use crate::solve::plans::limit;
use crate::solve::replay::Replay;
use crate::solve::{Culprit, Options, Outcome, Shown, Status, Want, solve, stop_on_errors};
use crate::value::{Ratio, Value};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// What a list in the answer says about each move.
#[derive(Clone, Copy)]
enum Script<'p> {
    Says,
    Calls,
    /// The values of an expression in each state, the first included.
    Trace(usize, &'p Expr),
}

fn script<'p>(program: &Program<'p>, name: &str) -> Option<Script<'p>> {
    let Some(shown) = program.show.iter().find(|shown| shown.name == name) else {
        return [("plan", Script::Says), ("moves", Script::Calls)]
            .into_iter()
            .find(|it| it.0 == name)
            .map(|it| it.1);
    };
    let (document, expr) = resolved(program, (shown.document, shown.item));
    match (&expr.form, call(program, (document, expr))) {
        (_, Some((Builtin::Trace, [traced]))) => Some(Script::Trace(document, traced)),
        (Form::Global(word), _) => match program.links[document][*word as usize] {
            Binding::Plan(PlanWord::Plan) => Some(Script::Says),
            Binding::Plan(PlanWord::Moves) => Some(Script::Calls),
            _ => None,
        },
        _ => None,
    }
}

/// The moves that have been made.
pub struct Path {
    pub steps: Vec<Step>,
    /// The packed states, from the first to the present one.
    pub states: IndexSet<Vec<u64>, FxBuildHasher>,
    pub state: Vec<u64>,
    pub cost: Ratio,
}

impl Path {
    pub fn new(start: &[u64]) -> Self {
        let states = IndexSet::from_iter([start.to_vec()]);
        Path { steps: Vec::new(), states, state: start.to_vec(), cost: Ratio::ZERO }
    }
}

/// Why a written move cannot be made.
struct Objection {
    made: usize,
    why: String,
    rule: Option<Culprit>,
}

/// A move that fits what was written, with the state and the total cost after it.
type Candidate = (Step, Vec<u64>, Ratio);

struct Player<'a, 'e, 'p> {
    space: Interpreter<'e, 'p>,
    script: Script<'p>,
    written: &'a [Value],
    path: Path,
    limits: [Option<Ratio>; 2],
    /// The one that came furthest into the plan.
    objection: Option<Objection>,
}

impl<'p> Player<'_, '_, 'p> {
    fn object(&mut self, why: String, rule: Option<Culprit>) {
        let made = self.path.steps.len();
        if self.objection.as_ref().is_none_or(|earlier| earlier.made < made) {
            self.objection = Some(Objection { made, why, rule });
        }
    }

    /// Plays all written moves. Where several moves fit one item, each is tried.
    fn play(&mut self) -> Valued<bool> {
        let mut untried: Vec<(usize, Candidate)> = Vec::new();
        while self.path.steps.len() < self.written.len() {
            let made = self.path.steps.len();
            untried.extend(self.fitting_moves()?.into_iter().rev().map(|option| (made, option)));
            let Some((made, (step, state, cost))) = untried.pop() else { return Ok(false) };
            self.path.steps.truncate(made);
            self.path.states.truncate(made + 1);
            self.path.steps.push(step);
            self.path.states.insert(state.clone());
            (self.path.state, self.path.cost) = (state, cost);
        }
        Ok(true)
    }

    fn fitting_moves(&mut self) -> Valued<Vec<Candidate>> {
        let (script, written) = (self.script, &self.written[self.path.steps.len()]);
        self.space.load(&self.path.state);
        if self.space.eval.program.setting("follow").is_none() && self.space.has_reached_goal()? {
            self.object("the goal has been reached already, which ends the plan".into(), None);
            return Ok(Vec::new());
        }
        let (mut possible, mut offered, mut refusal) = (Vec::new(), IndexSet::<String>::new(), None);
        let wanted = squeezed(&written.to_string());
        for action in 0..self.space.eval.program.moves.len() {
            let count = self.space.eval.program.moves[action].item.loops.len();
            self.space.eval.each_parameters(action, &mut |eval, _| {
                let (step, mut effects) =
                    (Step { action, parameters: eval.loop_elements(count).to_vec() }, Effects::default());
                let is_possible = eval.try_move(action, &mut effects)? == Fact::TRUE;
                let label = match script {
                    Script::Says => match eval.say(&step) {
                        Err(Stop::Fault(_)) if !is_possible => return Ok(true),
                        say => say?.to_string(),
                    },
                    Script::Calls => {
                        let name = Value::text(eval.program.moves[action].name);
                        Value::list([name].into_iter().chain(step.parameters.clone()).collect()).to_string()
                    }
                    Script::Trace(..) => String::new(),
                };
                let is_meant = matches!(script, Script::Trace(..)) || squeezed(&label) == wanted;
                match (is_meant, is_possible) {
                    (true, true) => possible.push((step, effects)),
                    (true, false) if !label.is_empty() => refusal = refusal.take().or(Some(effects.refusal)),
                    (false, true) if offered.len() <= 20 => _ = offered.insert(label),
                    _ => {}
                }
                Ok(true)
            })?;
        }
        let mut options = Vec::new();
        for (step, effects) in possible {
            let mut state = self.path.state.clone();
            effects
                .effects
                .iter()
                .for_each(|&(slot, at)| self.space.packing.fields[slot].set(&mut state, at as u64));
            self.space.load(&state);
            if let Script::Trace(document, traced) = script {
                let value = self.space.eval.within(document, &[], |eval| eval.known(traced, "`trace`"))?;
                if !fits(self.space.eval, &value, written)? {
                    offered.insert(value.to_string());
                    continue;
                }
            }
            let cost = self.path.cost.plus(effects.cost)?;
            if self.may_enter(&state, cost)? {
                options.push((step, state, cost));
            }
        }
        if options.is_empty() {
            let why = match refusal {
                Some(refusal) => {
                    format!("it is not possible, since {}", self.space.eval.explain_refusal(&refusal))
                }
                None if offered.is_empty() => "no move is possible there".into(),
                None => format!("there is no such move there, only {}", listing(&offered, "or")),
            };
            self.object(why, None);
        }
        Ok(options)
    }

    /// The evaluator has `state` loaded.
    fn may_enter(&mut self, state: &[u64], cost: Ratio) -> Valued<bool> {
        let (eval, [max_moves, max_cost]) = (&mut *self.space.eval, self.limits);
        let earlier =
            self.path.states.get_index_of(state).filter(|_| eval.program.setting("follow").is_none());
        let (why, rule) = if let Some(rule) = broken_rule(eval)? {
            (format!("it breaks the rule \"{}\"", rule.rule), Some(rule))
        } else if let Some(earlier) = earlier {
            let when = if earlier == 0 {
                "the first state".into()
            } else {
                format!("the state after move {earlier}")
            };
            (format!("it returns to {when}, and a plan visits no state twice"), None)
        } else if let Some(most) =
            max_moves.filter(|&most| Ratio::whole(self.path.steps.len() as i128 + 1) > most)
        {
            (format!("it goes past max_moves = {most}"), None)
        } else if let Some(most) = max_cost.filter(|&most| cost > most) {
            (format!("it takes the cost to {cost}, past max_cost = {most}"), None)
        } else {
            return Ok(true);
        };
        self.object(why, rule);
        Ok(false)
    }
}

/// Blanks in a move's text are not worth a rejection.
fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace(", ", ",")
}

fn broken_rule(eval: &mut Eval) -> Valued<Option<Culprit>> {
    let Some(pass) = eval.broken_rule()? else { return Ok(None) };
    let (rule, span) = eval.name_and_place(&pass)?;
    Ok(Some(Culprit { rule, location: eval.program.loaded.sources.locate(span) }))
}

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
pub fn play(
    eval: &mut Eval,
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
    let (space, path) = (Interpreter::new(eval, &packing), Path::new(&packing.start));
    let mut player = Player { space, script, written, path, limits, objection: None };
    if player.play()? {
        return Ok(Some(player.path));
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
    let Some(path) = play(eval, answer, outcome, findings)? else { return Ok(()) };
    let mut others = answer.entries.iter().enumerate().filter(|it| it.0 != listed).map(|it| it.1);
    let made = plural(path.steps.len(), "move");
    let Some(rest) = finish_plan(eval, grace, &path, false, threads)? else {
        let location = program.loaded.sources.locate(answer.entries[listed].span);
        let rule = Culprit { rule: "the plan reaches the goal".into(), location };
        reject(
            outcome,
            format!("Every move is possible, but after these {made} the goal is out of reach."),
            Some(rule),
        );
        return Ok(());
    };
    if !rest.is_empty() {
        return others.next().filter(|_| !answer.is_unfinished).map_or(Ok(()), |entry| {
            let message =
                format!("`{}` cannot be judged, since the plan stops short of the goal", entry.name);
            eval.faults
                .push(malformed(entry.span, message).help("finish the plan, or leave this out").warning());
            Ok(())
        });
    }
    findings.is_whole = true;
    let mut replay = Replay::new(eval);
    path.steps.iter().try_for_each(|step| replay.play(eval, step).map(drop))?;
    replay.finish(eval);
    for entry in others {
        let value = match (program.show.iter().find(|shown| shown.name == &*entry.name), eval.plan.clone()) {
            (Some(&shown), _) => eval.known_entry(shown)?,
            (_, Some(plan)) => if &*entry.name == "plan" { &plan.plan } else { &plan.moves }.clone(),
            _ => continue,
        };
        if !fits(eval, &value, &entry.item)? {
            let location = program.loaded.sources.locate(entry.span);
            findings.blamed = vec![Culprit { rule: entry.name.to_string(), location }];
            reject(
                outcome,
                format!("The moves are right, but they give {} = {}.", entry.name, value.quoted()),
                None,
            );
            return Ok(());
        }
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
