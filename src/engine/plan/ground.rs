//! The space of a ground puzzle: moves are tests and masks, and the estimate is updated by difference.

use super::packed::{Packed, with_packed};
use super::rank::Rank;
use super::selector::Selector;
use super::{Abort, Edge, Space, Successors};
use crate::model::state::{Field, GroundMove, GroundPuzzle, Number, Packing, Write};
use std::sync::OnceLock;

/// States of up to this many words have their masks written out in full.
const NARROW: usize = 3;

/// What a move asks of one word, and what it does to it.
#[derive(Clone, Copy, Default)]
struct Masks {
    tested: u64,
    wanted: u64,
    cleared: u64,
    set: u64,
}

/// What a move does to an estimate that is a sum of one table for each field.
#[derive(Clone, Default)]
struct Change {
    constant: i64,
    /// Fields that it sets without demanding a value: their old weight has to be looked up.
    unknown: Vec<usize>,
}

/// All that is left to know of a move that only tests and sets bits.
#[derive(Clone, Copy)]
struct Plain {
    cost: u64,
    change: i64,
    label: u32,
    /// The one field whose old weight has to be looked up, if there is one.
    unknown: Option<u16>,
}

pub struct GroundSpace {
    /// Its moves are in the selector's order.
    puzzle: GroundPuzzle,
    selector: Selector,
    /// For each move and each word of a narrow state.
    masks: Vec<Masks>,
    plain: Vec<Option<Plain>>,
    /// For each field its weights in the estimate. Empty if the estimate is no such sum.
    weights: Vec<Vec<i64>>,
    /// For each move, unless its estimate must be worked out afresh.
    changes: Vec<Option<Change>>,
    rank: OnceLock<Option<Rank>>,
}

fn masks_of(each: &GroundMove, width: usize) -> impl Iterator<Item = Masks> {
    let mut masks = [Masks::default(); NARROW];
    for bits in &each.test.bits {
        masks[bits.word].tested = bits.mask;
        masks[bits.word].wanted = bits.value;
    }
    for bits in &each.effects {
        masks[bits.word].cleared = bits.mask;
        masks[bits.word].set = bits.value;
    }
    masks.into_iter().take(width)
}

/// The weights of each field, if the number is a sum of them.
fn field_weights(number: &Number, fields: &[Field]) -> Option<Vec<Vec<i64>>> {
    let Number::Sum(total) = number else { return None };
    let mut weights: Vec<Vec<i64>> = fields
        .iter()
        .map(|field| Some(vec![0; Some(field.size).filter(|&size| size <= 4_096)? as usize]))
        .collect::<Option<_>>()?;
    for (field, weights) in fields.iter().zip(&mut weights) {
        for count in &total.counts {
            if field.size == 2 && count.word == field.word && count.mask >> field.shift & 1 == 1 {
                weights[1] += count.scale;
            }
        }
    }
    for addend in &total.addends {
        let Number::Field(field) = &addend.number else { return None };
        let own = &mut weights[fields.iter().position(|other| other == field)?];
        for (value, weight) in own.iter_mut().enumerate() {
            *weight += addend.weight(value as i64);
        }
    }
    Some(weights)
}

impl GroundSpace {
    pub fn new(mut puzzle: GroundPuzzle) -> Self {
        let Packing { ref fields, width, .. } = puzzle.packing;
        let selector = Selector::new(&mut puzzle.moves, fields);
        let weights =
            puzzle.estimate.as_ref().and_then(|estimate| field_weights(estimate, fields)).unwrap_or_default();
        let change = |each: &GroundMove| {
            let mut change = Change::default();
            if weights.is_empty() || !each.computed.is_empty() {
                return puzzle.estimate.is_none().then_some(change);
            }
            for &Write { slot, value } in
                each.writes.iter().filter(|write| weights[write.slot].iter().any(|&weight| weight != 0))
            {
                let old = each.test.demands(fields[slot]);
                change.constant +=
                    weights[slot][value as usize] - old.map_or(0, |old| weights[slot][old as usize]);
                change.unknown.extend(old.is_none().then_some(slot));
            }
            Some(change)
        };
        let changes: Vec<Option<Change>> = puzzle.moves.iter().map(change).collect();
        let plain = |(each, change): (&GroundMove, &Option<Change>)| {
            let change = change.as_ref().filter(|change| change.unknown.len() <= 1)?;
            let unknown = change.unknown.first().map(|&slot| u16::try_from(slot)).transpose().ok()?;
            (each.test.conditions.is_empty() && each.is_constant() && puzzle.rules.is_trivial())
                .then_some(Plain { cost: each.cost, change: change.constant, label: each.label, unknown })
        };
        let plain = puzzle.moves.iter().zip(&changes).map(plain).collect();
        let masks =
            puzzle.moves.iter().filter(|_| width <= NARROW).flat_map(|each| masks_of(each, width)).collect();
        GroundSpace { puzzle, selector, masks, plain, weights, changes, rank: OnceLock::new() }
    }

    pub(super) fn puzzle(&self) -> &GroundPuzzle {
        &self.puzzle
    }

    /// Whether a move may cost nothing.
    pub fn has_free_moves(&self) -> bool {
        self.puzzle.moves.iter().any(|each| each.cost == 0 || each.cost_factor.is_some())
    }

    /// What every move costs, if all cost the same, and not nothing.
    pub fn step_cost(&self) -> Option<u64> {
        let cost = self.puzzle.moves.first().map_or(1, |first| first.cost);
        (!self.has_free_moves() && self.puzzle.moves.iter().all(|each| each.cost == cost)).then_some(cost)
    }

    /// A measure that every move raises, if one can be found.
    pub(super) fn rank(&self) -> Option<&Rank> {
        self.rank.get_or_init(|| Rank::find(&self.puzzle)).as_ref()
    }

    #[inline]
    fn weight(&self, slot: usize, state: &[u64]) -> i64 {
        self.weights[slot][self.puzzle.packing.fields[slot].get(state) as usize]
    }

    /// Does what the masks of a move leave undone, and gives its edge if it is possible after all.
    #[inline]
    fn complete(&self, at: usize, state: &[u64], estimate: i64, next: &mut [u64]) -> Option<Edge> {
        let GroundPuzzle { packing, moves, rules, .. } = &self.puzzle;
        let each = &moves[at];
        each.test.conditions_hold(state).then_some(())?;
        for computed in &each.computed {
            packing.fields[computed.slot].set(next, computed.number.value(state) as u64);
        }
        rules.holds(next).then_some(())?;
        let old_weight = |&slot: &usize| self.weight(slot, state);
        let estimate = match &self.changes[at] {
            Some(change) => estimate + change.constant - change.unknown.iter().map(old_weight).sum::<i64>(),
            None => self.puzzle.estimate.as_ref().map_or(0, |estimate| estimate.value(next)),
        };
        let factor = each.cost_factor.as_ref().map_or(1, |factor| factor.value(state) as u64);
        Some(Edge { label: each.label, cost: each.cost.saturating_mul(factor), estimate })
    }

    #[inline]
    pub(super) fn each_narrow_successor<const WIDTH: usize>(
        &self,
        state: &[u64; WIDTH],
        estimate: i64,
        mut visit: impl FnMut([u64; WIDTH], Edge),
    ) {
        self.selector.each_candidate(state, &mut |at| {
            let masks = &self.masks[at * WIDTH..][..WIDTH];
            if (0..WIDTH).fold(0, |wrong, word| wrong | state[word] & masks[word].tested ^ masks[word].wanted)
                != 0
            {
                return;
            }
            let mut next = std::array::from_fn(|word| state[word] & !masks[word].cleared | masks[word].set);
            let edge = match self.plain[at] {
                Some(Plain { cost, change, label, unknown }) => {
                    let old = unknown.map_or(0, |slot| self.weight(slot.into(), state));
                    Some(Edge { label, cost, estimate: estimate + change - old })
                }
                None => self.complete(at, state, estimate, &mut next),
            };
            if let Some(edge) = edge {
                visit(next, edge);
            }
        });
    }

    #[inline]
    fn expand_as<P: Packed>(&self, state: &[u64], estimate: i64, out: &mut Successors) -> Result<(), Abort> {
        if state.len() <= NARROW {
            return P::of(state).each_successor(
                &mut &*self,
                estimate,
                &mut Successors::default(),
                |next, edge| {
                    out.words.extend_from_slice(next.as_ref());
                    out.edges.push(edge);
                },
            );
        }
        self.selector.each_candidate(state, &mut |at| {
            let (each, start) = (&self.puzzle.moves[at], out.words.len());
            if each.test.bits.iter().all(|bits| bits.holds(state)) {
                out.words.extend_from_slice(state);
                for effect in &each.effects {
                    effect.apply(&mut out.words[start..]);
                }
                match self.complete(at, state, estimate, &mut out.words[start..]) {
                    Some(edge) => out.edges.push(edge),
                    None => out.words.truncate(start),
                }
            }
        });
        Ok(())
    }
}

impl Space for &GroundSpace {
    fn packing(&self) -> &Packing {
        &self.puzzle.packing
    }

    #[inline]
    fn expand(&mut self, state: &[u64], estimate: i64, out: &mut Successors) -> Result<(), Abort> {
        with_packed!(self, P => self.expand_as::<P>(state, estimate, out))
    }

    #[inline]
    fn is_goal(&mut self, state: &[u64]) -> Result<bool, Abort> {
        Ok(self.puzzle.goal.holds(state))
    }

    fn estimate(&mut self, state: &[u64]) -> Result<i64, Abort> {
        Ok(self.puzzle.estimate.as_ref().map_or(0, |estimate| estimate.value(state)))
    }

    fn ground(&self) -> Option<&GroundSpace> {
        Some(self)
    }
}
