//! A puzzle of moves as a game. Its moves are worked out for all states at once, so its size does not matter.

use super::fields::choice_text;
use super::machine::MachineWriter;
use super::sprites::{Sprite, sprites};
use super::{BookPuzzle, Game};
use crate::analyze::finish::finish_plan;
use crate::analyze::verify::Path;
use crate::compile::ground::{Grounder, Variant, attempt};
use crate::compile::steps::Labels;
use crate::eval::{Eval, Stop, Valued};
use crate::file::SolveKey;
use crate::limits::Budget;
use crate::model::state::{Packing, Test};
use crate::picture::{self, Picture};
use crate::solve::interpret::{Interpreter, packing};
use crate::solve::plans::limit;
use crate::solve::replay::Replay;
use crate::solve::{internal, stop_on_errors};
use crate::value::{Lattice, Ratio, Value};
use indexmap::IndexSet;
use serde::Serialize;
use serde_json::Value as Json;

const MOST_MOVES: usize = 30_000;
const MOST_PLAN_MOVES: usize = 5_000;
/// Of all the pictures of single states together.
const MOST_FRAME_CELLS: usize = 100_000;
const MOST_FRAMES: usize = 800;
const MOST_NAMED_VALUES: u128 = 20_000;

#[derive(Serialize)]
struct GameMove {
    say: String,
    test: Json,
    /// Each is a slot and its new position.
    writes: Vec<(usize, u64)>,
    cost: f64,
}

#[derive(Serialize)]
struct NamedSlot {
    slot: usize,
    name: String,
    values: Vec<String>,
}

/// The picture of one state.
pub struct StateFrame {
    pub state: Vec<u64>,
    pub picture: Picture,
}

/// A state is the position of each slot's value in its domain. It is shown by sprites, frames or names.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MoveGame {
    start: Vec<u64>,
    moves: Vec<GameMove>,
    rules: Json,
    goal: Json,
    /// The answer, as positions in `moves`.
    plan: Vec<usize>,
    is_plan_best: bool,
    most_moves: Option<f64>,
    most_cost: Option<f64>,
    sprites: Vec<Sprite>,
    named: Vec<NamedSlot>,
    /// What the sprites are drawn on.
    #[serde(skip)]
    pub backdrop: Option<Picture>,
    #[serde(skip)]
    pub frames: Vec<StateFrame>,
}

struct GroundRules {
    variants: Vec<Variant>,
    rules: Test,
    goal: Test,
}

fn as_float(ratio: Ratio) -> f64 {
    ratio.num as f64 / ratio.den as f64
}

fn positions(packing: &Packing, state: &[u64]) -> Vec<u64> {
    packing.fields.iter().map(|field| field.get(state)).collect()
}

pub fn prepare<'p>(eval: &mut Eval<'p>, grace: &'p Budget, puzzle: &mut BookPuzzle) -> Valued<()> {
    let packing = &packing(eval)?;
    let is_plan_best = eval.program.objective().is_some();
    let is_prescribed = eval.program.setting(SolveKey::Follow).is_some();
    let steps = finish_plan(eval, grace, &Path::new(&packing.start), is_plan_best || is_prescribed, 1)?;
    let steps = steps.ok_or_else(|| internal("a puzzle has lost its plan"))?;
    stop_on_errors(eval)?;
    puzzle.length = Some(steps.len());
    let mut replay = Replay::new(eval);
    let mut says = Vec::new();
    let mut states = vec![packing.start.clone()];
    for step in steps.iter().take(MOST_PLAN_MOVES) {
        replay.play(eval, step)?;
        says.push(replay.say.clone());
        let mut state = states[states.len() - 1].clone();
        for &(slot, position) in &replay.outcome.effects {
            packing.fields[slot].set(&mut state, position as u64);
        }
        states.push(state);
    }
    if steps.len() > MOST_PLAN_MOVES {
        puzzle.game = Game::Unplayable(format!("its answer has more than {MOST_PLAN_MOVES} moves"));
        return Ok(());
    }
    replay.finish(eval);
    if picture::draws_plan(eval.program) {
        puzzle.solved = picture::solved(eval, usize::MAX)?.pop().map(|solved| solved.picture);
    } else {
        puzzle.answer = vec![("plan".into(), Value::list(says))];
    }
    let ground = attempt(eval, |eval| ground_rules(eval, packing))?;
    let Some((ground, mut game)) = ground.and_then(|it| it.game(packing, &states).map(|game| (it, game)))
    else {
        puzzle.game = Game::Unplayable("its moves have too many cases to be written into a page".into());
        return Ok(());
    };
    game.is_plan_best = is_plan_best;
    game.most_moves = limit(eval, SolveKey::MaxMoves)?.map(as_float);
    game.most_cost = limit(eval, SolveKey::MaxCost)?.map(as_float);
    show_states(eval, packing, &ground, &mut game)?;
    puzzle.game = Game::Moves(Box::new(game));
    Ok(())
}

fn ground_rules(eval: &mut Eval, packing: &Packing) -> Valued<GroundRules> {
    let program = eval.program;
    let until = program.setting(SolveKey::Until).ok_or(Stop::Poisoned)?;
    let mut grounder = Grounder::new(eval, packing)?;
    grounder.with_say = true;
    let goal = grounder.eval.within(until.document, &[], |eval| eval.condition(until.item))?;
    let mut ground =
        GroundRules { variants: Vec::new(), rules: grounder.rules()?, goal: grounder.test(goal)? };
    for action in 0..program.moves.len() {
        grounder.action(action, &mut Labels::default(), &mut ground.variants)?;
    }
    Ok(ground)
}

impl GroundRules {
    /// The state after a move, if that is possible.
    fn after(&self, variant: &Variant, state: &[u64]) -> Option<Vec<u64>> {
        let mut next = variant.ground.test.holds(state).then(|| state.to_vec())?;
        for bits in &variant.ground.effects {
            bits.apply(&mut next);
        }
        self.rules.holds(&next).then_some(next)
    }

    /// `states` are those of the answer.
    fn game(&self, packing: &Packing, states: &[Vec<u64>]) -> Option<MoveGame> {
        if self.variants.len() > MOST_MOVES || !self.variants.iter().all(|it| it.ground.is_constant()) {
            return None;
        }
        let writer = MachineWriter { packing };
        let mut moves = Vec::new();
        for Variant { ground, cost, say } in &self.variants {
            let writes = ground.writes.iter().map(|write| (write.slot, write.value)).collect();
            let say = choice_text(say.as_ref()?);
            moves.push(GameMove { say, test: writer.test(&ground.test)?, writes, cost: as_float(*cost) });
        }
        let cheapest_between = |pair: &[Vec<u64>]| {
            let leads_there =
                |&at: &usize| self.after(&self.variants[at], &pair[0]).as_ref() == Some(&pair[1]);
            (0..moves.len()).filter(leads_there).min_by_key(|&at| self.variants[at].cost)
        };
        Some(MoveGame {
            start: positions(packing, &packing.start),
            plan: states.windows(2).map(cheapest_between).collect::<Option<_>>()?,
            moves,
            rules: writer.test(&self.rules)?,
            goal: writer.test(&self.goal)?,
            is_plan_best: false,
            most_moves: None,
            most_cost: None,
            sprites: Vec::new(),
            named: Vec::new(),
            backdrop: None,
            frames: Vec::new(),
        })
    }

    /// All the states that can be reached, unless there are more than `most`.
    fn reachable(&self, start: &[u64], most: usize) -> Option<IndexSet<Vec<u64>>> {
        let mut states = IndexSet::from([start.to_vec()]);
        let mut done = 0;
        while let Some(state) = states.get_index(done).cloned() {
            if !self.goal.holds(&state) {
                states.extend(self.variants.iter().filter_map(|variant| self.after(variant, &state)));
            }
            if states.len() > most {
                return None;
            }
            done += 1;
        }
        Some(states)
    }
}

/// Takes the first that works: sprites, a picture of each state, or the state's values by name.
fn show_states(eval: &mut Eval, packing: &Packing, ground: &GroundRules, game: &mut MoveGame) -> Valued<()> {
    eval.set_start();
    if let Some(backdrop) = picture::backdrop(eval)? {
        let paint = |eval: &mut Eval| {
            sprites(&mut Grounder::new(eval, packing)?, &MachineWriter { packing }, &backdrop)
        };
        let painted = attempt(eval, paint)?.filter(|_| backdrop.lattice == Lattice::Squares);
        let most = (MOST_FRAME_CELLS / backdrop.cells.len().max(1)).min(MOST_FRAMES);
        if let Some(sprites) = painted {
            game.sprites = sprites;
            game.backdrop = Some(backdrop);
        } else if let Some(states) = ground.reachable(&packing.start, most) {
            let mut space = Interpreter::new(eval, packing);
            for state in states {
                space.load(&state);
                let frame = |picture| StateFrame { state: positions(packing, &state), picture };
                game.frames.extend(picture::blank(space.eval)?.map(frame));
            }
        }
    }
    let slots = &eval.variables.slots;
    let values: u128 = slots.iter().map(|slot| slot.domain.len).sum();
    if game.sprites.is_empty() && game.frames.is_empty() && values <= MOST_NAMED_VALUES {
        for slot in eval.program.public_variables().into_iter().flat_map(|at| eval.variables.layout(at).0) {
            let values = slots[slot].domain.iter().map(|value| choice_text(&value)).collect();
            game.named.push(NamedSlot { slot, name: eval.slot_name(slot), values });
        }
    }
    Ok(())
}
