//! When to restart, to drop clauses and to forget the saved values. The search alternates between a focused mode,
//! which restarts whenever recent clauses are poor, and a stable one, which seldom does (after Biere's CaDiCaL).

use crate::engine::tuning::LearningTuning;

/// The sequence 1, 1, 2, 1, 1, 2, 4, ... of Luby, Sinclair and Zuckerman, by Knuth's pair of counters.
pub struct Luby {
    round: u64,
    pub length: u64,
}

impl Default for Luby {
    fn default() -> Self {
        Luby { round: 1, length: 1 }
    }
}

impl Luby {
    pub fn advance(&mut self) {
        if self.round & self.round.wrapping_neg() == self.length {
            *self = Luby { round: self.round + 1, length: 1 };
        } else {
            self.length *= 2;
        }
    }
}

/// Something that is done at growing intervals of conflicts.
struct Chore {
    next: u64,
    done: u64,
}

impl Chore {
    /// `interval` is given how often it has been done.
    fn is_due(&mut self, conflicts: u64, interval: impl Fn(u64) -> u64) -> bool {
        let is_due = conflicts >= self.next;
        if is_due {
            self.done += 1;
            self.next = conflicts + interval(self.done);
        }
        is_due
    }
}

pub struct Restarts {
    tuning: &'static LearningTuning,
    pub is_stable: bool,
    conflicts: u64,
    since_restart: u64,
    /// Moving averages of the glue of learned clauses.
    recent_glue: f64,
    usual_glue: f64,
    luby: Luby,
    switch: Chore,
    reduction: Chore,
    rephasing: Chore,
}

impl Restarts {
    pub fn new(is_stable: bool, tuning: &'static LearningTuning) -> Self {
        Restarts {
            tuning,
            is_stable,
            conflicts: 0,
            since_restart: 0,
            recent_glue: 0.0,
            usual_glue: 0.0,
            luby: Luby::default(),
            switch: Chore { next: tuning.mode_conflicts, done: 0 },
            reduction: Chore { next: 2 * tuning.reduction_conflicts, done: 0 },
            rephasing: Chore { next: tuning.rephasing_conflicts, done: 0 },
        }
    }

    pub fn record(&mut self, glue: u16) {
        self.conflicts += 1;
        self.since_restart += 1;
        self.recent_glue += (f64::from(glue) - self.recent_glue) / self.conflicts.min(32) as f64;
        self.usual_glue += (f64::from(glue) - self.usual_glue) / self.conflicts.min(8_192) as f64;
    }

    pub fn is_restart_due(&mut self) -> bool {
        let tuning = self.tuning;
        if self.switch.is_due(self.conflicts, |done| tuning.mode_conflicts * (done / 2 + 1).pow(2)) {
            self.is_stable = !self.is_stable;
            self.luby = Luby::default();
        } else if self.is_stable {
            if self.since_restart < tuning.stable_conflicts * self.luby.length {
                return false;
            }
            self.luby.advance();
        } else if self.since_restart < tuning.focused_conflicts || self.recent_glue <= 1.1 * self.usual_glue {
            return false;
        }
        self.since_restart = 0;
        true
    }

    pub fn is_reduction_due(&mut self) -> bool {
        let base = self.tuning.reduction_conflicts;
        self.reduction.is_due(self.conflicts, |done| base + 3 * base * done.isqrt() / 10)
    }

    /// If the saved values are to be replaced: how often that has been done, this time included.
    pub fn rephasing_due(&mut self) -> Option<u64> {
        let base = self.tuning.rephasing_conflicts;
        self.rephasing.is_due(self.conflicts, |done| base * (done + 1)).then_some(self.rephasing.done)
    }
}
