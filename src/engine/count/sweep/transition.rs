//! What one step does to the key of a state, for each of its choices. This is the inner loop of a sweep.

use super::graphs::{GraphEvent, GraphFields};
use super::key::KeyField;
use super::rules::SweepEffect;
use crate::model::{Constraint, Domains, Tables, Var};

/// The bits of one word of a key that a choice tests, keeps and sets.
#[derive(Clone, Copy)]
pub struct WordMasks {
    pub tested: u64,
    pub wanted: u64,
    pub kept: u64,
    pub set: u64,
}

impl Default for WordMasks {
    fn default() -> Self {
        WordMasks { tested: 0, wanted: 0, kept: u64::MAX, set: 0 }
    }
}

/// Sets all bits of `to` if any bit of `from` was set.
#[derive(Clone, Copy)]
pub struct SweepCarry {
    pub from: KeyField,
    pub to: KeyField,
}

#[derive(Clone, Default)]
pub struct Outlet {
    /// Some rule forbids this choice whatever the state is.
    pub is_barred: bool,
    /// One for each word of the new key.
    pub masks: Vec<WordMasks>,
    pub carries: Vec<SweepCarry>,
    /// The ruled-out choices of later steps to which this choice may add. One of each must be left.
    pub narrowed: Vec<KeyField>,
    /// One for each of the step's sums.
    pub effects: Vec<SweepEffect>,
}

/// The field of a sum has one of these, or `PARTIAL` plus what the sum so far is above its base.
pub const MET: u64 = 0;
pub const BROKEN: u64 = 1;
pub const PARTIAL: u64 = 2;

/// One more term of a rule with `Demand::Total`.
pub struct SumUpdate {
    pub field: KeyField,
    pub is_first: bool,
    /// The least sum so far that does not settle the rule, before this step and after it.
    pub base_before: i64,
    pub base_after: i64,
    /// The most that the later terms can add.
    pub rest: i64,
    pub low: i64,
    pub high: i64,
    pub negated: bool,
    pub can_be_excused_later: bool,
}

impl SumUpdate {
    #[inline]
    fn apply(&self, effect: SweepEffect, key: &mut [u64]) -> bool {
        let before = if self.is_first { PARTIAL } else { self.field.get(key) };
        let after = if effect.excuses {
            MET
        } else if before < PARTIAL {
            before
        } else {
            let sum = (before - PARTIAL) as i64 + self.base_before + effect.weight;
            let is_outside = sum > self.high || sum + self.rest < self.low;
            let is_inside = sum >= self.low && sum + self.rest <= self.high;
            match is_outside || is_inside {
                true if is_inside == self.negated => BROKEN,
                true => MET,
                false => PARTIAL + (sum - self.base_after) as u64,
            }
        };
        if after == BROKEN && !self.can_be_excused_later {
            return false;
        }
        self.field.set(key, after);
        true
    }
}

/// No state may have `code` in `field` together with one of the bits of `tails`.
pub struct SpentQuota {
    pub field: KeyField,
    pub code: u64,
    pub tails: Vec<u64>,
}

/// A number that depends on the choice of this step, or on that of an earlier one, which the key remembers.
pub struct Recollection {
    pub earlier: Option<KeyField>,
    pub values: Vec<i64>,
}

impl Recollection {
    #[inline]
    fn value(&self, key: &[u64], choice: usize) -> i64 {
        self.values[self.earlier.map_or(choice, |field| field.get(key) as usize)]
    }
}

pub struct GraphUpdate {
    pub fields: GraphFields,
    pub events: Vec<(GraphEvent, Option<Recollection>)>,
    pub is_last: bool,
}

pub struct CheckUpdate {
    pub constraint: Constraint,
    pub inputs: Vec<(Var, Recollection)>,
}

/// Two fields that a symmetry exchanges.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FieldPair {
    pub major: KeyField,
    pub minor: KeyField,
}

/// What checks need: the model's tables, and room for the values of its variables.
pub struct CheckRoom {
    pub tables: Tables,
    pub values: Domains,
}

#[derive(Default)]
pub struct Transition {
    pub is_helper: bool,
    /// The length of a key after this step. That before it is no greater.
    pub words: usize,
    pub outlets: Vec<Outlet>,
    pub sums: Vec<SumUpdate>,
    pub spent_quota: Option<SpentQuota>,
    pub graphs: Vec<GraphUpdate>,
    pub checks: Vec<CheckUpdate>,
    /// The symmetries of what is left after this step, each with its pairs from the most significant down.
    pub exchanges: Vec<Vec<FieldPair>>,
    /// About what it costs to make one new state, in the scheduler's units.
    pub work: u64,
}

impl Transition {
    /// Whether the masks allow a choice. Most choices end here. `old` must be padded to the new length.
    #[inline]
    pub fn admits(&self, choice: usize, old: &[u64]) -> bool {
        let outlet = &self.outlets[choice];
        !outlet.is_barred
            && outlet.masks.iter().zip(old).all(|(masks, word)| word & masks.tested == masks.wanted)
    }

    /// Writes the key after an admitted choice to `new`. Gives false if the choice breaks a rule.
    #[inline]
    pub fn apply(&self, choice: usize, old: &[u64], new: &mut [u64], room: &mut CheckRoom) -> bool {
        let outlet = &self.outlets[choice];
        for ((new, old), masks) in new.iter_mut().zip(old).zip(&outlet.masks) {
            *new = old & masks.kept | masks.set;
        }
        for (sum, &effect) in self.sums.iter().zip(&outlet.effects) {
            if !sum.apply(effect, new) {
                return false;
            }
        }
        for SweepCarry { from, to } in &outlet.carries {
            new[to.word as usize] |= if old[from.word as usize] & from.mask != 0 { to.mask } else { 0 };
        }
        if outlet.narrowed.iter().any(|field| new[field.word as usize] & field.mask == field.mask) {
            return false;
        }
        if let Some(SpentQuota { field, code, tails }) = &self.spent_quota
            && field.get(new) == *code
            && new.iter().zip(tails).any(|(word, tails)| word & tails != 0)
        {
            return false;
        }
        for graph in &self.graphs {
            for (event, condition) in &graph.events {
                let happens = condition.as_ref().is_none_or(|condition| condition.value(old, choice) == 1);
                if happens && !graph.fields.apply(*event, new) {
                    return false;
                }
            }
            if graph.is_last {
                graph.fields.is_closed.set(new, 0);
            }
        }
        self.checks.iter().all(|check| {
            for (var, recall) in &check.inputs {
                room.values.fix(*var, recall.value(old, choice));
            }
            check.constraint.holds(&room.tables, &room.values)
        })
    }

    /// Applies symmetries for as long as one moves a greater value to a more significant field, so that states which are alike mostly get the
    /// same key. For interchangeable lines or values that sorts them. Gives whether it changed the key.
    #[inline]
    pub fn normalise(&self, key: &mut [u64]) -> bool {
        let mut has_changed = false;
        // Going round the list, this many symmetries in a row have done nothing.
        let mut idle = 0;
        for pairs in self.exchanges.iter().cycle() {
            let differing = pairs.iter().position(|pair| pair.major.get(key) != pair.minor.get(key));
            if let Some(first) = differing.filter(|&at| pairs[at].major.get(key) < pairs[at].minor.get(key)) {
                for FieldPair { major, minor } in &pairs[first..] {
                    let (a, b) = (major.get(key), minor.get(key));
                    major.set(key, b);
                    minor.set(key, a);
                }
                has_changed = true;
                idle = 0;
            }
            idle += 1;
            if idle == self.exchanges.len() {
                break;
            }
        }
        has_changed
    }
}
