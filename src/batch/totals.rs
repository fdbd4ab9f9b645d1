//! How many puzzles ended in each way.

use super::record::{Record, Standing};
use crate::diagnostic::{grouped, plural};

#[derive(Clone, Default)]
pub struct Totals {
    counts: [usize; Standing::ALL.len()],
    warnings: usize,
    pub seconds: f64,
}

impl Totals {
    pub fn add(&mut self, record: &Record) {
        self.counts[record.standing as usize] += 1;
        self.warnings += record.warnings;
        self.seconds += record.seconds();
    }

    pub fn of(&self, standing: Standing) -> usize {
        self.counts[standing as usize]
    }

    pub fn all(&self) -> usize {
        self.counts.iter().sum()
    }

    pub fn exit_status(&self) -> u8 {
        let statuses = [(Standing::Error, 2), (Standing::Unexpected, 1), (Standing::Stopped, 3)];
        statuses.into_iter().find(|&(standing, _)| self.of(standing) > 0).map_or(0, |(_, status)| status)
    }

    /// As in "5 puzzles: 4 solved, 1 with errors."
    pub fn sentence(&self, is_check: bool) -> String {
        let words = |standing| match standing {
            Standing::Solved if is_check => "without errors",
            Standing::Unexpected => "not as expected",
            Standing::Error => "with errors",
            standing => standing.name(),
        };
        let present = Standing::ALL.into_iter().filter(|&standing| self.of(standing) > 0);
        let mut parts: Vec<_> =
            present.map(|standing| format!("{} {}", grouped(self.of(standing)), words(standing))).collect();
        parts.extend((self.warnings > 0).then(|| plural(self.warnings, "warning")));
        let colon = if parts.is_empty() { "" } else { ": " };
        format!("{}{colon}{}.", plural(self.all(), "puzzle"), parts.join(", "))
    }
}
