//! The space of a ground puzzle. Moves are found through a tree that switches on the fields they demand.

use super::rank::Rank;
use super::{Abort, Edge, Space, Successors};
use crate::model::state::{Field, GroundMove, GroundPuzzle, Number, Packing};
use std::ops::Range;
use std::sync::OnceLock;

/// The moves to try for a state: those of `moves`, and those that each switch leads to.
#[derive(Default)]
struct Selector {
    moves: Range<usize>,
    switches: Vec<(Field, Vec<Selector>)>,
}

/// What a move does to an estimate that is a sum of one table for each field.
#[derive(Clone, Default)]
struct Change {
    constant: i64,
    /// Fields that it sets without demanding a value: their old weight has to be looked up.
    unknown: Vec<usize>,
}

pub struct GroundSpace {
    /// Its moves are in the order of the selector's leaves.
    puzzle: GroundPuzzle,
    selector: Selector,
    /// For each field its weights in the estimate, and for each move its change. Empty if the estimate is no such sum.
    weights: Vec<Vec<i64>>,
    changes: Vec<Change>,
    rank: OnceLock<Option<Rank>>,
}

fn arrange(mut moves: Vec<GroundMove>, fields: &[Field], out: &mut Vec<GroundMove>) -> Selector {
    let mut switches = Vec::new();
    let mut fields = fields.to_vec();
    while moves.len() > 4 {
        let demanding =
            |field: &Field| moves.iter().filter(|each| each.test.demands(*field).is_some()).count();
        let counts: Vec<usize> = fields.iter().map(demanding).collect();
        let Some(best) = (0..fields.len()).rev().max_by_key(|&at| counts[at]).filter(|&at| counts[at] >= 4)
        else {
            break;
        };
        let field = fields[best];
        fields = (0..fields.len()).filter(|&at| at != best && counts[at] >= 4).map(|at| fields[at]).collect();
        let mut cases = vec![Vec::new(); field.size as usize];
        for each in std::mem::take(&mut moves) {
            each.test.demands(field).map_or(&mut moves, |value| &mut cases[value as usize]).push(each);
        }
        switches.push((field, cases.into_iter().map(|case| arrange(case, &fields, out)).collect()));
    }
    let start = out.len();
    out.extend(moves);
    Selector { moves: start..out.len(), switches }
}

/// The weights of each field, if the number is a sum of them.
fn field_weights(number: &Number, fields: &[Field]) -> Option<Vec<Vec<i64>>> {
    let Number::Sum(total) = number else { return None };
    let mut weights: Vec<Vec<i64>> = fields
        .iter()
        .map(|field| Some(vec![0; Some(field.size).filter(|&size| size <= 4_096)? as usize]))
        .collect::<Option<_>>()?;
    for (field, weights) in fields.iter().zip(&mut weights) {
        let counted = total.counts.iter().filter(|(bits, _)| {
            field.size == 2 && bits.word == field.word && bits.mask >> field.shift & 1 == 1
        });
        counted.for_each(|(_, scale)| weights[1] += scale);
    }
    for (number, table, scale) in &total.terms {
        let Number::Field(field) = number else { return None };
        let own = &mut weights[fields.iter().position(|other| other == field)?];
        own.iter_mut()
            .enumerate()
            .for_each(|(value, weight)| *weight += table.get(value).copied().unwrap_or(scale * value as i64));
    }
    Some(weights)
}

impl GroundSpace {
    pub fn new(mut puzzle: GroundPuzzle) -> Self {
        let fields = &puzzle.packing.fields;
        let switchable: Vec<Field> =
            fields.iter().copied().filter(|field| (3..=4_096).contains(&field.size)).take(256).collect();
        let selector = arrange(std::mem::take(&mut puzzle.moves), &switchable, &mut puzzle.moves);
        let weights =
            puzzle.estimate.as_ref().and_then(|estimate| field_weights(estimate, fields)).unwrap_or_default();
        let change = |each: &GroundMove| {
            let mut change = Change::default();
            for &(slot, value) in
                each.writes.iter().filter(|write| weights[write.0].iter().any(|&weight| weight != 0))
            {
                let old = each.test.demands(fields[slot]);
                change.constant +=
                    weights[slot][value as usize] - old.map_or(0, |old| weights[slot][old as usize]);
                change.unknown.extend(old.is_none().then_some(slot));
            }
            change
        };
        let changes = if weights.is_empty() { Vec::new() } else { puzzle.moves.iter().map(change).collect() };
        GroundSpace { puzzle, selector, weights, changes, rank: OnceLock::new() }
    }

    pub fn has_free_moves(&self) -> bool {
        self.puzzle.moves.iter().any(|each| each.cost == 0)
    }

    pub fn is_uniform(&self) -> bool {
        !self.has_free_moves() && self.puzzle.moves.windows(2).all(|pair| pair[0].cost == pair[1].cost)
    }

    /// A measure that every move raises, if one can be found.
    pub(super) fn rank(&self) -> Option<&Rank> {
        self.rank.get_or_init(|| Rank::find(&self.puzzle)).as_ref()
    }

    fn select(&self, selector: &Selector, state: &[u64], estimate: i64, out: &mut Successors) {
        for (field, cases) in &selector.switches {
            let case = &cases[field.get(state) as usize];
            if case.switches.is_empty() {
                self.try_moves(case, state, estimate, out)
            } else {
                self.select(case, state, estimate, out)
            }
        }
        self.try_moves(selector, state, estimate, out);
    }

    #[inline]
    fn try_moves(&self, selector: &Selector, state: &[u64], estimate: i64, out: &mut Successors) {
        for at in selector.moves.clone() {
            let each = &self.puzzle.moves[at];
            if !each.test.holds(state) {
                continue;
            }
            let start = out.words.len();
            state.iter().for_each(|&word| out.words.push(word));
            let next = &mut out.words[start..];
            each.effects.iter().for_each(|effect| effect.apply(next));
            if !self.puzzle.rules.holds(next) {
                out.words.truncate(start);
                continue;
            }
            let old_weight =
                |&slot: &usize| self.weights[slot][self.puzzle.packing.fields[slot].get(state) as usize];
            let estimate = match self.changes.get(at) {
                Some(change) => {
                    estimate + change.constant - change.unknown.iter().map(old_weight).sum::<i64>()
                }
                None => self.puzzle.estimate.as_ref().map_or(0, |estimate| estimate.value(next)),
            };
            out.edges.push(Edge { label: each.label, cost: each.cost, estimate });
        }
    }
}

impl Space for &GroundSpace {
    fn packing(&self) -> &Packing {
        &self.puzzle.packing
    }

    #[inline]
    fn expand(&mut self, state: &[u64], estimate: i64, out: &mut Successors) -> Result<(), Abort> {
        self.select(&self.selector, state, estimate, out);
        Ok(())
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
