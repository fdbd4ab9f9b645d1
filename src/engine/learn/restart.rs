//! When to restart and when to drop clauses. The search alternates between a focused mode, which
//! restarts whenever recent clauses are poor, and a stable one, which seldom does (after Biere's CaDiCaL).

pub struct Restarts {
    pub is_stable: bool,
    conflicts: u64,
    since_restart: u64,
    recent_glue: f64,
    usual_glue: f64,
    next_switch: u64,
    switches: u64,
    /// Knuth's pair of counters for the Luby sequence.
    luby: (u64, u64),
    next_reduction: u64,
    reductions: u64,
}

impl Restarts {
    pub fn new(is_stable: bool) -> Self {
        Restarts {
            is_stable,
            conflicts: 0,
            since_restart: 0,
            recent_glue: 0.0,
            usual_glue: 0.0,
            next_switch: 2_000,
            switches: 0,
            luby: (1, 1),
            next_reduction: 2_000,
            reductions: 0,
        }
    }

    pub fn record(&mut self, glue: u16) {
        self.conflicts += 1;
        self.since_restart += 1;
        self.recent_glue += (f64::from(glue) - self.recent_glue) / self.conflicts.min(32) as f64;
        self.usual_glue += (f64::from(glue) - self.usual_glue) / self.conflicts.min(8_192) as f64;
    }

    pub fn is_restart_due(&mut self) -> bool {
        if self.conflicts >= self.next_switch {
            self.switches += 1;
            self.next_switch = self.conflicts + 2_000 * (self.switches / 2 + 1).pow(2);
            (self.is_stable, self.luby) = (!self.is_stable, (1, 1));
        } else if self.is_stable && self.since_restart >= 256 * self.luby.1 {
            let (round, length) = self.luby;
            self.luby =
                if round & round.wrapping_neg() == length { (round + 1, 1) } else { (round, 2 * length) };
        } else if self.is_stable || self.since_restart < 16 || self.recent_glue <= 1.1 * self.usual_glue {
            return false;
        }
        self.since_restart = 0;
        true
    }

    pub fn is_reduction_due(&mut self) -> bool {
        let due = self.conflicts >= self.next_reduction;
        if due {
            self.reductions += 1;
            self.next_reduction = self.conflicts + 1_000 + 300 * self.reductions.isqrt();
        }
        due
    }
}
