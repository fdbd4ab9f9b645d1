//! How many puzzles ended in each way.

use super::protocol::BatchPurpose;
use super::record::Record;
use super::standing::{Gravity, Standing};
use crate::diagnostic::{grouped, plural};

#[derive(Clone, Default)]
pub struct Totals {
    standings: [usize; Standing::ALL.len()],
    gravities: [usize; Gravity::COUNT],
    warnings: usize,
    pub seconds: f64,
}

impl Totals {
    pub fn add(&mut self, record: &Record) {
        self.standings[record.standing as usize] += 1;
        self.gravities[record.gravity as usize] += 1;
        self.warnings += record.warnings;
        self.seconds += record.seconds();
    }

    pub fn of(&self, gravity: Gravity) -> usize {
        self.gravities[gravity as usize]
    }

    pub fn all(&self) -> usize {
        self.standings.iter().sum()
    }

    pub fn exit_status(&self) -> u8 {
        let statuses = [(Gravity::Error, 2), (Gravity::Failure, 1), (Gravity::Stopped, 3)];
        statuses.into_iter().find(|&(gravity, _)| self.of(gravity) > 0).map_or(0, |(_, status)| status)
    }

    /// As in "5 puzzles: 4 solved, 1 with errors."
    pub fn sentence(&self, purpose: BatchPurpose) -> String {
        let mut parts = Vec::new();
        for standing in Standing::ALL {
            let count = self.standings[standing as usize];
            let words = match standing {
                Standing::Solved if purpose == BatchPurpose::Checking => "without errors",
                Standing::Matches if count != 1 => "match",
                Standing::Differs if count != 1 => "differ",
                Standing::Unexpected => "not as expected",
                Standing::Error => "with errors",
                standing => standing.name(),
            };
            parts.extend((count > 0).then(|| format!("{} {words}", grouped(count))));
        }
        parts.extend((self.warnings > 0).then(|| plural(self.warnings, "warning")));
        let colon = if parts.is_empty() { "" } else { ": " };
        format!("{}{colon}{}.", plural(self.all(), purpose.noun()), parts.join(", "))
    }
}
