//! Counts plans where no state can come again. States are visited in an order that every move keeps, each
//! with the number of ways to reach it, and are forgotten as soon as they are expanded.
//!
//! The order is the puzzle's `Rank` if it has one, and else is found by `Levels`. Under a limit that binds,
//! ways with different numbers of moves or different costs are kept in different layers.

mod layer;
mod levels;

use super::depth_first::Memory;
use super::packed::{Packed, Wide, with_packed};
use super::rank::Rank;
use super::shard::PlanShard;
use super::tally::Tally;
use super::task::{PlanTask, Stage, allowance, count_node};
use super::{Abort, Successors};
use crate::engine::Method;
use crate::engine::schedule::{Search, Started, Turn};
use layer::{BATCH, Layer, LayerEntry, Ways};
use levels::{LevelProgress, Levels};
use std::collections::BTreeMap;

/// Whether it could do better than the depth-first count.
pub fn applies(task: &PlanTask) -> bool {
    let question = task.question;
    // The cheapest plans pass few of the states, and the depth-first count knows which.
    !question.is_plain() && (!question.minimize || task.notes.memory == Memory::Path)
}

pub fn start<'t>(task: &mut PlanTask<'t>) -> Started<PlanTask<'t>> {
    let levels = match (!task.is_acyclic()).then(|| Levels::new(task)).transpose() {
        Err(Abort::Full) => {
            task.notes.progress.layers = Stage::Out;
            return Ok(None);
        }
        levels => levels?,
    };
    task.note_start(Method::Layers);
    task.notes.progress.layers = Stage::Running;
    Ok(Some(Box::new(Layers { levels, sweep: None })))
}

struct Layers {
    levels: Option<Levels>,
    /// `None` while the levels are being found.
    sweep: Option<Box<dyn Sweeping>>,
}

impl Layers {
    fn count(&mut self, work: i64, task: &mut PlanTask) -> Result<Turn, Abort> {
        let Some(sweep) = &mut self.sweep else {
            match self
                .levels
                .as_mut()
                .map_or(Ok(LevelProgress::Ordered), |levels| levels.advance(work, task))?
            {
                LevelProgress::Unfinished => {}
                LevelProgress::HasCycle => return Ok(Turn::Retired),
                LevelProgress::Ordered => {
                    let levels = self.levels.as_ref();
                    self.sweep = Some(
                        with_packed!(task.space, P => Box::new(LayerSweep::<P, u64>::new(levels, task)?)),
                    );
                    task.notes.progress.has_layers = true;
                }
            }
            return Ok(Turn::Paused);
        };
        let swept = sweep.advance(work, self.levels.as_ref(), task);
        task.prove_count(sweep.total().total());
        Ok(match swept? {
            Swept::Part => Turn::Paused,
            Swept::All => Turn::Settled,
            Swept::Overflow => {
                self.sweep = None;
                self.sweep = Some(Box::new(LayerSweep::<Wide, Tally>::new(self.levels.as_ref(), task)?));
                Turn::Paused
            }
        })
    }
}

impl Search<PlanTask<'_>> for Layers {
    fn work_for(&mut self, work: u64, task: &mut PlanTask) -> Result<Turn, Abort> {
        match self.count(allowance(work), task) {
            Ok(Turn::Paused) => Ok(Turn::Paused),
            Ok(Turn::Retired) | Err(Abort::Full) => {
                task.notes.progress.layers = Stage::Out;
                Ok(Turn::Retired)
            }
            ending => {
                task.stats.used(Method::Layers);
                ending
            }
        }
    }
}

/// Layers are finished in this order, and every move leads to a later one.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct LayerPlace {
    /// States that differ in a field that has settled never meet, so each such class is finished before the next.
    class: u64,
    rank: i64,
    /// Of the ways here. Each stays 0 unless its limit binds.
    moves: u64,
    cost: u64,
}

/// The limits that some way to a goal may break.
#[derive(Clone, Copy)]
struct Limits {
    max_moves: Option<u64>,
    max_cost: Option<u64>,
}

impl Limits {
    /// The place of a state, as far as the move to it tells; `None` if that breaks a limit.
    #[inline]
    fn step(self, from: LayerPlace, cost: u64) -> Option<LayerPlace> {
        let moves = if self.max_moves.is_some() { from.moves + 1 } else { 0 };
        let cost = if self.max_cost.is_some() { from.cost.saturating_add(cost) } else { 0 };
        (moves <= self.max_moves.unwrap_or(0) && cost <= self.max_cost.unwrap_or(0)).then_some(LayerPlace {
            moves,
            cost,
            ..from
        })
    }
}

/// Completes a place with the rank of a canonical state; `None` if the state is on no plan.
#[inline]
fn ranked(
    place: LayerPlace,
    state: &[u64],
    levels: Option<&Levels>,
    task: &PlanTask,
    rank: Option<&Rank>,
) -> Option<LayerPlace> {
    let Some(rank) = rank else { return Some(LayerPlace { rank: levels?.level(state)?.into(), ..place }) };
    // Exchanging pieces can change a field that has settled.
    let settling = if task.notes.symmetry.is_some() { 0 } else { rank.settling };
    Some(LayerPlace {
        class: (state[0] ^ task.question.start[0]) & settling,
        rank: rank.measure.value(state),
        ..place
    })
}

enum Swept {
    Part,
    All,
    /// A number of ways is too large for its type.
    Overflow,
}

/// A `LayerSweep` for any type of state and of number.
trait Sweeping {
    fn advance(&mut self, work: i64, levels: Option<&Levels>, task: &mut PlanTask) -> Result<Swept, Abort>;

    /// The plans so far.
    fn total(&self) -> &Tally;
}

struct LayerSweep<P, W> {
    limits: Limits,
    place: LayerPlace,
    current: Layer<P, W>,
    /// How many slots of the current layer have been expanded.
    done: usize,
    later: BTreeMap<LayerPlace, Layer<P, W>>,
    total: Tally,
}

impl<P: Packed, W: Ways> LayerSweep<P, W> {
    fn new(levels: Option<&Levels>, task: &mut PlanTask) -> Result<Self, Abort> {
        let question = task.question;
        let limits = Limits {
            max_moves: question.max_moves.filter(|&most| levels.is_none_or(|levels| levels.longest() > most)),
            max_cost: question.max_cost.filter(|&most| levels.is_none_or(|levels| levels.dearest() > most)),
        };
        let mut sweep = LayerSweep {
            limits,
            place: LayerPlace::default(),
            current: Layer::default(),
            done: 0,
            later: BTreeMap::new(),
            total: Tally::default(),
        };
        let shard = PlanShard::new(task)?;
        sweep.begin(&question.start, LayerPlace::default(), &mut Vec::new(), shard, levels, task)?;
        Ok(sweep)
    }

    /// Enters the beginnings of plans that go on from `state` and belong to the shard.
    fn begin(
        &mut self,
        state: &[u64],
        place: LayerPlace,
        labels: &mut Vec<u32>,
        shard: Option<PlanShard>,
        levels: Option<&Levels>,
        task: &mut PlanTask,
    ) -> Result<(), Abort> {
        let canonical = task.canonical(state);
        let rank = task.space.ground().and_then(|ground| ground.rank());
        let Some(place) = ranked(place, &canonical, levels, task, rank) else { return Ok(()) };
        if shard.is_none_or(|shard| labels.len() == shard.depth) || task.space.is_goal(state)? {
            if shard.is_none_or(|shard| shard.owns(labels)) {
                self.later
                    .entry(place)
                    .or_default()
                    .waiting
                    .push(LayerEntry { ways: W::ONE, state: P::of(&canonical) });
            }
            return Ok(());
        }
        task.count_node()?;
        let mut successors = Successors::default();
        task.space.expand(state, 0, &mut successors)?;
        for (edge, next) in successors.iter(state.len()).filter(|(_, next)| *next != state) {
            if let Some(place) = self.limits.step(place, edge.cost) {
                labels.push(edge.label);
                self.begin(next, place, labels, shard, levels, task)?;
                labels.pop();
            }
        }
        Ok(())
    }

    /// Expands the next slots of the current layer. Their successors are not ranked yet.
    #[inline]
    fn expand_batch(
        &mut self,
        task: &mut PlanTask,
        reached: &mut Vec<(LayerPlace, LayerEntry<P, W>)>,
    ) -> Result<(), Abort> {
        let batch = self.done..self.current.slots.len().min(self.done + BATCH);
        self.done = batch.end;
        let mut scratch = Successors::default();
        for LayerEntry { ways, state } in self.current.slots[batch].iter().filter(|slot| !slot.ways.is_zero())
        {
            count_node(&mut task.stats.nodes, task.budget)?;
            if task.space.is_goal(state.as_ref())? {
                ways.add_to(&mut self.total);
                continue;
            }
            state.each_successor(task.space, 0, &mut scratch, |next, edge| {
                if let Some(place) = self.limits.step(self.place, edge.cost).filter(|_| next != *state) {
                    reached.push((place, LayerEntry { ways: ways.clone(), state: next }));
                }
            })?;
        }
        Ok(())
    }
}

impl<P: Packed, W: Ways> Sweeping for LayerSweep<P, W> {
    fn advance(
        &mut self,
        mut work: i64,
        levels: Option<&Levels>,
        task: &mut PlanTask,
    ) -> Result<Swept, Abort> {
        let edge_work = task.edge_work();
        let mut reached = Vec::new();
        while work > 0 {
            if self.done == self.current.slots.len() {
                let Some((place, layer)) = self.later.pop_first() else { return Ok(Swept::All) };
                self.place = place;
                self.current = layer;
                self.done = 0;
                self.current.flush(0, task.budget)?;
                if self.current.has_overflowed {
                    return Ok(Swept::Overflow);
                }
            }
            self.expand_batch(task, &mut reached)?;
            work -= edge_work * (1 + reached.len() as i64);
            let rank = task.space.ground().and_then(|ground| ground.rank());
            // Most successors in a row go to the same layer, so it is looked up only when that changes.
            let mut latest: Option<(LayerPlace, &mut Layer<P, W>)> = None;
            for (place, mut entry) in reached.drain(..) {
                task.make_canonical(entry.state.as_mut());
                let Some(place) = ranked(place, entry.state.as_ref(), levels, task, rank) else { continue };
                let layer = match latest {
                    Some((known, layer)) if known == place => layer,
                    _ => self.later.entry(place).or_default(),
                };
                layer.waiting.push(entry);
                if layer.waiting.len() >= BATCH {
                    // Where limits split the states up, the size of one layer says little about the next.
                    let is_split = self.limits.max_moves.or(self.limits.max_cost).is_some();
                    layer.flush(if is_split { 0 } else { self.current.used }, task.budget)?;
                }
                latest = Some((place, layer));
            }
        }
        Ok(Swept::Part)
    }

    fn total(&self) -> &Tally {
        &self.total
    }
}
