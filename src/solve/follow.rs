//! Plays a plan that the file gives, handing on each move as it is made.
//!
//! Each different call is ground once, so a long plan costs a few mask tests a move. A call that cannot
//! be ground, or whose test fails, goes to the evaluator, which also words any refusal.

use super::interpret::Interpreter;
use super::plans::limit;
use super::replay::{Played, Replay};
use super::tree::label_followed;
use super::{Solving, Want, emit::shown_names, stop_on_errors};
use crate::compile::ground::{self, Grounder, Variant};
use crate::diagnostic::{Code, Fault, Span, grouped, plural};
use crate::engine::Method;
use crate::eval::{Eval, MoveCall, Stop, Valued};
use crate::file::{Binding, In, PlanWord, SolveKey};
use crate::lang::{Builtin, Expr, Form};
use crate::limits::Halt;
use crate::model::state::{Packing, Test};
use crate::value::{Array, Exact, Ratio, Value, Wanted};
use rustc_hash::FxHashMap;
use std::rc::Rc;

const MOST_REMEMBERED: usize = 20_000;

struct Call {
    step: MoveCall,
    variants: Vec<Variant>,
}

/// The calls met so far, by value and by address. The second keeps its lists alive, so no address is reused.
#[derive(Default)]
struct Calls {
    by_value: FxHashMap<Exact<Value>, usize>,
    by_address: FxHashMap<*const Array, (usize, Value)>,
    list: Vec<Call>,
    /// `None` if the rules cannot be ground.
    rules: Option<Test>,
    failures: usize,
}

impl Calls {
    #[inline]
    fn find(&mut self, space: &mut Interpreter, call: &Value, span: Span) -> Valued<usize> {
        let address = if let Value::Array(array, _) = call { Rc::as_ptr(array) } else { std::ptr::null() };
        if let Some(&(known, _)) = self.by_address.get(&address) {
            return Ok(known);
        }
        if self.by_address.len() >= MOST_REMEMBERED {
            *self = Calls {
                rules: self.rules.take(),
                failures: self.failures + usize::from(self.list.len() >= MOST_REMEMBERED / 2) * 100,
                ..Calls::default()
            };
        }
        let step = read_call(space.eval, call)
            .ok_or_else(|| call.is_not("a move, written as a call such as `shift('A', 'B')`").at(span))?;
        call.check_weight()?;
        let at = *self.by_value.entry(Exact(call.clone())).or_insert(self.list.len());
        if at == self.list.len() {
            let variants =
                if self.rules.is_some() && self.failures < 100 { ground_step(space, &step)? } else { None };
            self.failures += usize::from(variants.is_none());
            self.list.push(Call { step, variants: variants.unwrap_or_default() });
        }
        self.by_address.insert(address, (at, call.clone()));
        Ok(at)
    }
}

pub fn read_call(eval: &Eval, call: &Value) -> Option<MoveCall> {
    let list = call.as_list().filter(|list| (1..1_000).contains(&list.len))?;
    let is_it = |each: &In<_>| Some(each.name) == list.item(0).as_str();
    let action = eval
        .program
        .moves
        .iter()
        .position(is_it)
        .filter(|&at| eval.program.moves[at].item.loops.len() as u128 + 1 == list.len)?;
    Some(MoveCall { action, parameters: list.iter().skip(1).collect() })
}

fn ground_step(space: &mut Interpreter, step: &MoveCall) -> Result<Option<Vec<Variant>>, Halt> {
    space.forget_state();
    ground::attempt(space.eval, |eval| {
        let (mut grounder, mut variants) = (Grounder::new(eval, space.packing)?, Vec::new());
        grounder.tries = 200;
        grounder.with_say = true;
        grounder.step(step, 0, &mut variants).map(|()| variants)
    })
}

impl<'p> Solving<'_, 'p, '_> {
    pub(super) fn follow(&mut self, entry: In<'p, Expr>) -> Valued<()> {
        let limits = [limit(self.eval, SolveKey::MaxMoves)?, limit(self.eval, SolveKey::MaxCost)?];
        self.eval.open_all();
        let list = self.eval.known_entry(entry).and_then(|list| {
            Ok(list
                .as_list()
                .ok_or_else(|| list.is_not(Wanted::List("a list of moves")).at(entry.item.span))?)
        });
        let list = self.eval.note(list)?;
        let (packing, list) = (self.first_state()?, list.ok_or(Stop::Poisoned)?);
        stop_on_errors(self.eval)?;
        let Some(packing) = packing.filter(|_| !self.options.check_only) else { return Ok(()) };
        self.verdict.compile_time = self.eval.budget.end_preparation();
        if self.options.tree {
            *self.tree = Some(label_followed(&mut Interpreter::new(self.eval, &packing), &list)?);
        }
        let (streams, records) = self.plan_needs(list.len);
        let mut replay = Replay::new(self.eval);
        replay.records = records;
        if records {
            self.eval.budget.reserve(list.size().map_err(|fault| fault.at(entry.item.span))? * 300)?;
        }
        let made = self.play_all(&packing, &list, &mut replay, streams, entry.item.span)?;
        let fail = |message: String| {
            Stop::from(
                Fault::new(Code::BadFollow, entry.item.span, message)
                    .help("`follow` must be a whole plan from the start to the goal"),
            )
        };
        if !Interpreter::new(self.eval, &packing).has_reached_goal()? {
            return Err(fail(format!(
                "after the {} of this plan, `until` is false",
                plural(made as usize, "move")
            )));
        }
        for (name, most, used) in
            [("max_moves", limits[0], Ratio::whole(made.into())), ("max_cost", limits[1], replay.cost)]
        {
            most.filter(|&most| used > most).map_or(Ok(()), |most| {
                Err(fail(format!("this plan needs {used}, but `{name}` is {most}")))
            })?;
        }
        self.verdict.set_objective(&replay.cost.into());
        self.verdict.stats.nodes = made;
        self.verdict.stats.used(Method::Follow);
        replay.finish(self.eval);
        let is_other_shard = self.options.shard.is_some_and(|shard| shard.index > 0);
        if is_other_shard { Ok(()) } else { self.emitter.emit(self.eval, streams).map(drop) }
    }

    /// Whether the moves can go straight to the sink, and whether they have to be kept as well.
    fn plan_needs(&self, moves: u128) -> (bool, bool) {
        let (program, emitter) = (self.eval.program, &self.emitter);
        let is_bare_plan = |entry: &In<Expr>| {
            entry.name == "plan"
                && matches!(entry.item.form, Form::Global(name) if program.links[entry.document][name as usize] == Binding::Plan(PlanWord::Plan))
        };
        let needs_moves = |binding| {
            matches!(
                binding,
                Binding::Plan(PlanWord::Plan | PlanWord::Moves) | Binding::Builtin(Builtin::Trace)
            )
        };
        let is_shown = emitter.request.want != Want::Count;
        let is_expected =
            program.loaded.own().expect.iter().flatten().any(|entry| &*entry.name == "solution");
        let has_bare_plan = shown_names(program).contains(&"plan")
            && program.show.iter().all(|entry| entry.name != "plan" || is_bare_plan(entry));
        // A short plan is not worth streaming, and can then be drawn.
        let streams = is_shown
            && has_bare_plan
            && emitter.shows("plan")
            && emitter.sink.streams_plans()
            && !is_expected
            && moves > 1_000
            && self.options.shard.is_none();
        let mut others =
            program.show.iter().filter(|entry| emitter.shows(entry.name) && !is_bare_plan(entry));
        (
            streams,
            is_shown
                && (!streams && has_bare_plan && emitter.shows("plan")
                    || moves <= 1_000
                    || others.any(|entry| program.reaches(entry.document, entry.item, needs_moves))),
        )
    }

    /// Leaves the evaluator in the last state, and gives the number of moves.
    fn play_all(
        &mut self,
        packing: &Packing,
        list: &Array,
        replay: &mut Replay,
        streams: bool,
        span: Span,
    ) -> Valued<u64> {
        let rules = if replay.records {
            None
        } else {
            ground::attempt(self.eval, |eval| Grounder::new(eval, packing)?.rules())?
        };
        let (mut calls, mut state, mut made) =
            (Calls { rules, ..Calls::default() }, packing.start.clone(), 0u64);
        let (mut space, mut before, mut whole_cost) =
            (Interpreter::new(self.eval, packing), state.clone(), 0i128);
        for call in list.iter() {
            made += 1;
            space.eval.spend(1)?;
            let at = calls.find(&mut space, &call, span)?;
            let Call { step, variants } = &calls.list[at];
            let mut say = None;
            if let Some(variant) = variants.iter().find(|variant| {
                variant.cost.den == 1 && variant.cost.num < 1 << 40 && variant.ground.test.holds(&state)
            }) {
                // A state is a word or two, for which a loop is quicker than a call of `memcpy`.
                for (old, word) in before.iter_mut().zip(&state) {
                    *old = *word;
                }
                for effect in &variant.ground.effects {
                    effect.apply(&mut state);
                }
                if calls.rules.as_ref().is_some_and(|rules| rules.holds(&state)) {
                    say = variant.say.as_ref();
                    whole_cost += variant.cost.num;
                } else {
                    state.clone_from(&before);
                }
            }
            if say.is_none() {
                play_slowly(&mut space, replay, step, &mut state).map_err(|stop| stop.at(span))?.map_or(
                    Ok(()),
                    |why| {
                        let fault = Fault::new(
                            Code::BadFollow,
                            span,
                            format!(
                                "move {} of this plan, {}, {why}",
                                grouped(made),
                                space.eval.call_text(step)
                            ),
                        );
                        Err(fault.help("`follow` must give moves that can be made, in their order"))
                    },
                )?;
            }
            if streams && !self.emitter.sink.plan_move(say.unwrap_or(&replay.say).as_str().unwrap_or("")) {
                return Err(Halt::Cancelled.into());
            }
        }
        replay.cost = replay.cost.plus(Ratio::whole(whole_cost))?;
        space.load(&state);
        Ok(made)
    }
}

/// Gives what is wrong with the move, if something is.
fn play_slowly(
    space: &mut Interpreter,
    replay: &mut Replay,
    step: &MoveCall,
    state: &mut [u64],
) -> Valued<Option<String>> {
    space.load(state);
    Ok(match replay.play(space.eval, step)? {
        Played::Refused(why) => Some(format!("is not possible: {why}")),
        Played::Broke(pass) => {
            let (rule, _) = space.eval.name_and_place(&pass)?;
            Some(format!("breaks the rule \"{rule}\""))
        }
        Played::Made => {
            for &(slot, position) in &replay.outcome.effects {
                space.packing.fields[slot].set(state, position as u64);
            }
            space.load(state);
            None
        }
    })
}
