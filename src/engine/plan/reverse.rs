//! Runs moves backward.
//!
//! A move forgets the old values of the slots that it sets. Each is known from its test, or can be worked
//! out from a new value, or else is guessed. That gives backward moves, which propose every state that the
//! move may have come from; the move itself then confirms each proposal.

use super::mutex::{Mutexes, Sets};
use super::packed::Wide;
use super::symmetry::StateSymmetry;
use super::table::same;
use super::{GroundSpace, Space, Successors, goals};
use crate::model::bits_of;
use crate::model::state::{
    Check, Computed, Cut, Field, GroundMove, GroundPuzzle, Number, Packing, Scaled, StateAddend, Total,
    Transfer,
};

/// The proposals for one move, and for all.
const MOST_GUESSES: usize = 64;
const MOST_MOVES: usize = 200_000;

/// Products of values and scales stay below this.
const MOST_MAGNITUDE: i128 = 1 << 61;

pub struct Reverse {
    /// The label of a backward move is the position of its forward one.
    proposals: GroundSpace,
    pub goals: Vec<Vec<u64>>,
}

/// `None` if the values of a slot are too many to try.
fn guesses(field: Field, set: u64) -> Option<Vec<Number>> {
    (field.size <= 64).then(|| bits_of(set).map(|value| Number::Constant(value as i64)).collect())
}

/// The old value of the source, unless two that the move allows have the same image.
fn undone_transfer(transfer: &Transfer, allowed: u64, packing: &Packing) -> Option<Number> {
    let target = packing.fields[transfer.to];
    let mut olds = vec![None; target.size as usize];
    for (old, new) in transfer.table.iter().enumerate() {
        if let Some(new) = new.filter(|_| transfer.table.len() > 64 || allowed >> old & 1 == 1)
            && olds[usize::from(new)].replace(old as i64).is_some()
        {
            return None;
        }
    }
    Some(Number::mapped(target, olds.into_iter().map(|old| old.unwrap_or(0)).collect()))
}

/// The values that a field may have had, if `target` is now `scaled` of it.
fn undone_scaling(scaled: Scaled, target: Field) -> Option<Vec<Number>> {
    let divisor = match scaled.cut {
        Cut::Whole => 1,
        Cut::Quotient(divisor) if divisor as usize <= MOST_GUESSES => i64::from(divisor),
        _ => return None,
    };
    if scaled.scale == 0 || (i128::from(target.size) + i128::from(scaled.offset).abs()) * 64 >= MOST_MAGNITUDE
    {
        return None;
    }
    let sign = scaled.scale.signum();
    let shifted =
        Number::Scaled(Scaled { field: target, cut: Cut::Whole, scale: sign, offset: -sign * scaled.offset });
    let part = Number::Quotient(Box::new([shifted, Number::Constant(scaled.scale.abs())]));
    let with_remainder = |constant| {
        Total { constant, counts: Vec::new(), addends: vec![StateAddend::scaled(part.clone(), divisor)] }
            .into()
    };
    Some((0..divisor).map(with_remainder).collect())
}

/// The values that a slot which a move sets may have had before it, as numbers on the state after it.
fn old_values(
    slot: usize,
    each: &GroundMove,
    before: Option<&Sets>,
    packing: &Packing,
) -> Option<Vec<Number>> {
    let field = packing.fields[slot];
    if let Some(value) = each.test.demands(field) {
        return Some(vec![Number::Constant(i64::try_from(value).ok()?)]);
    }
    let allowed = match before {
        _ if field.size > 64 => u64::MAX,
        Some(sets) => sets[slot],
        None => each.test.allows(field),
    };
    for computed in each.computed.iter().filter(|computed| packing.slots_read(&computed.number)[..] == [slot])
    {
        let undone = match (computed.as_transfer(packing), computed.number.as_scaled()) {
            (Some(transfer), _) => undone_transfer(&transfer, allowed, packing).map(|old| vec![old]),
            (None, Some(scaled)) => undone_scaling(scaled, packing.fields[computed.slot]),
            (None, None) => None,
        };
        if undone.is_some() {
            return undone;
        }
    }
    guesses(field, allowed)
}

/// The backward moves of one move.
fn undone(
    each: &GroundMove,
    label: u32,
    before: Option<&Sets>,
    packing: &Packing,
) -> Option<Vec<GroundMove>> {
    let mut common = GroundMove { label, ..GroundMove::default() };
    common.test.bits = each.effects.clone();
    for slot in packing.slots_read(&each.test.bits) {
        let field = packing.fields[slot];
        if each.targets().all(|target| target != slot) {
            field.is(each.test.demands(field)?).join(&mut common.test.bits);
        }
    }
    let mut all = vec![common];
    for slot in each.targets() {
        let olds = old_values(slot, each, before, packing)?;
        if all.len() * olds.len() > MOST_GUESSES {
            return None;
        }
        let with = |mut backward: GroundMove, old: &Number| {
            match old {
                Number::Constant(value) => backward.write(packing, slot, *value as u64),
                _ => set_computed(&mut backward, Computed { slot, number: old.clone() }, packing),
            }
            backward
        };
        all = all.iter().flat_map(|backward| olds.iter().map(|old| with(backward.clone(), old))).collect();
    }
    Some(all)
}

/// Adds an effect, and tests that its value is in range unless it always is.
fn set_computed(backward: &mut GroundMove, computed: Computed, packing: &Packing) {
    if computed.as_transfer(packing).is_none_or(|transfer| transfer.table.contains(&None)) {
        let most = (packing.fields[computed.slot].size - 1).min(MOST_MAGNITUDE as u64) as i64;
        for (constant, scale) in [(0, -1), (-most, 1)] {
            let addends = vec![StateAddend::scaled(computed.number.clone(), scale)];
            backward
                .test
                .require(Check::AtMostZero(Total { constant, counts: Vec::new(), addends }.into()), true);
        }
    }
    backward.computed.push(computed);
}

/// The backward moves of all moves; `None` if one of them forgets too much.
fn all_undone(puzzle: &GroundPuzzle, mutexes: Option<&Mutexes>) -> Option<Vec<GroundMove>> {
    let mut moves = Vec::new();
    for (each, label) in puzzle.moves.iter().zip(0..) {
        let before = match mutexes.map(|mutexes| mutexes.within(&each.test)) {
            Some(None) => continue,
            before => before.flatten(),
        };
        moves.extend(undone(each, label, before.as_ref(), &puzzle.packing)?);
        if moves.len() > MOST_MOVES {
            return None;
        }
    }
    Some(moves)
}

impl Reverse {
    /// `None` unless the goal has at most about `most_goals` states and all moves can be undone. It may leave out
    /// states that cannot be reached from `start`, with the pieces of `symmetry` in any order.
    pub fn find(
        space: &GroundSpace,
        start: &[u64],
        symmetry: Option<&StateSymmetry>,
        most_goals: usize,
    ) -> Option<Self> {
        let puzzle = space.puzzle();
        if puzzle.packing.fields.iter().any(|field| i128::from(field.size) > MOST_MAGNITUDE * 2) {
            return None;
        }
        let mut moves = all_undone(puzzle, None);
        let mut goals = moves.as_ref().and_then(|_| goals::list(puzzle, start, None, symmetry, most_goals));
        let is_exact = goals.as_ref().is_some_and(|goals| goals.len() == 1)
            && moves.as_ref().is_some_and(|moves| moves.len() <= puzzle.moves.len());
        // What cannot be reached from the start may be reached from the start with its pieces exchanged.
        if !is_exact
            && symmetry.is_none()
            && let Some(mutexes) = Mutexes::find(puzzle, start)
        {
            moves = Some(all_undone(puzzle, Some(&mutexes))?);
            goals = goals::list(puzzle, start, Some(&mutexes), None, most_goals);
        }
        let backward = GroundPuzzle {
            goal: Default::default(),
            estimate: None,
            families: Vec::new(),
            moves: moves?,
            packing: puzzle.packing.clone(),
            rules: puzzle.rules.clone(),
        };
        Some(Reverse { goals: goals?, proposals: GroundSpace::new(backward) })
    }

    /// Replaces `out` by the states from which a move of `forward` leads to `state`, with the edges of those moves.
    pub fn predecessors(&self, forward: &GroundSpace, state: &[u64], out: &mut Successors) {
        out.clear();
        let _ = (&self.proposals).expand(state, 0, out);
        let mut reached = Wide::from_slice(state);
        out.retain(state.len(), |edge, proposal| {
            reached.copy_from_slice(proposal);
            let made = forward.try_move(edge.label as usize, proposal, &mut reached);
            made.filter(|_| same(&reached, state)).map(|made| *edge = made).is_some()
        });
    }
}
