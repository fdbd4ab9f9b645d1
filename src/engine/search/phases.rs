//! Which value to try first: the one that a variable had last (phase saving, after Pipatsrisawat and Darwiche), or
//! in the stable mode the one that it had on the longest trail without a conflict (Biere's target phases).

use crate::engine::store::TrailEntry;
use crate::model::{DomainView, Model, Var};

const UNSET: i64 = -1;

/// Each list has a value for each word.
pub struct Phases {
    /// The value that is best for the objective.
    initial: Vec<i64>,
    saved: Vec<i64>,
    target: Vec<i64>,
    /// The length of the trail that `target` comes from.
    target_len: usize,
    /// Once there is a solution, that is the target for good.
    has_solution: bool,
    is_stable: bool,
}

impl Phases {
    pub fn new(model: &Model, is_stable: bool) -> Self {
        let unset = vec![UNSET; model.domains.words.len()];
        let mut initial = unset.clone();
        for term in &model.objective_sum.terms {
            let ends = [model.domains.low(term.var), model.domains.high(term.var)];
            initial[term.var.index()] =
                ends.into_iter().min_by_key(|&value| model.tables.weight(term, value)).unwrap_or(UNSET);
        }
        Phases {
            saved: initial.clone(),
            initial,
            target: unset,
            target_len: 0,
            has_solution: false,
            is_stable,
        }
    }

    pub fn initial(&self, var: Var) -> Option<i64> {
        Some(self.initial[var.index()]).filter(|&value| value != UNSET)
    }

    pub fn wish(&self, var: Var) -> Option<i64> {
        let target = if self.is_stable { self.target[var.index()] } else { UNSET };
        [target, self.saved[var.index()]].into_iter().find(|&value| value != UNSET)
    }

    pub fn prefer(&mut self, var: Var, value: i64) {
        for values in [&mut self.initial, &mut self.saved, &mut self.target] {
            values[var.index()] = value;
        }
    }

    #[inline]
    pub fn save(&mut self, entry: &TrailEntry) {
        if let Some(value) = entry.fixed_value() {
            self.saved[entry.var.index()] = value.into();
        }
    }

    /// These entries, from the start of the trail on, have no conflict.
    pub fn note_progress(&mut self, entries: &[TrailEntry]) {
        if self.is_stable && !self.has_solution && entries.len() > self.target_len {
            self.target_len = entries.len();
            for entry in entries {
                if let Some(value) = entry.fixed_value() {
                    self.target[entry.var.index()] = value.into();
                }
            }
        }
    }

    pub fn aim_at(&mut self, vars: impl Iterator<Item = Var>, solution: &impl DomainView) {
        for var in vars {
            self.target[var.index()] = solution.low(var);
        }
        self.has_solution = true;
    }

    pub fn restart(&mut self, is_stable: bool) {
        self.is_stable = is_stable;
        self.target_len = 0;
    }

    /// Replaces the saved values: in turn by the target's and by the initial ones.
    pub fn rephase(&mut self, times: u64) {
        if times % 2 == 1 || self.has_solution {
            for (saved, &target) in
                self.saved.iter_mut().zip(&self.target).filter(|&(_, &target)| target != UNSET)
            {
                *saved = target;
            }
        } else {
            self.saved.clone_from(&self.initial);
            self.target.fill(UNSET);
        }
    }
}
