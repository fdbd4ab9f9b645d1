//! How many puzzles ended in each way.

use super::record::{Grade, Record};
use crate::diagnostic::{grouped, plural};

#[derive(Clone, Default)]
pub struct Totals {
    counts: [usize; Grade::ALL.len()],
    warnings: usize,
    pub seconds: f64,
}

impl Totals {
    pub fn add(&mut self, record: &Record) {
        self.counts[record.grade as usize] += 1;
        self.warnings += record.warnings;
        self.seconds += record.seconds();
    }

    pub fn of(&self, grade: Grade) -> usize {
        self.counts[grade as usize]
    }

    pub fn all(&self) -> usize {
        self.counts.iter().sum()
    }

    pub fn exit_status(&self) -> u8 {
        let statuses = [(Grade::Error, 2), (Grade::Unexpected, 1), (Grade::Stopped, 3)];
        statuses.into_iter().find(|status| self.of(status.0) > 0).map_or(0, |status| status.1)
    }

    /// As in "5 puzzles: 4 solved, 1 with errors."
    pub fn sentence(&self, is_check: bool) -> String {
        let words = |grade| match grade {
            Grade::Solved if is_check => "without errors",
            Grade::Unexpected => "not as expected",
            Grade::Error => "with errors",
            grade => grade.name(),
        };
        let present = Grade::ALL.into_iter().filter(|&grade| self.of(grade) > 0);
        let mut parts: Vec<_> =
            present.map(|grade| format!("{} {}", grouped(self.of(grade)), words(grade))).collect();
        parts.extend((self.warnings > 0).then(|| plural(self.warnings, "warning")));
        let colon = if parts.is_empty() { "" } else { ": " };
        format!("{}{colon}{}.", plural(self.all(), "puzzle"), parts.join(", "))
    }
}
