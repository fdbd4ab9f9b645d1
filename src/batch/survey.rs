//! Reads all puzzles before any is solved. Workers do that, since a file can be huge or hostile.

use super::pool::{self, Customer};
use super::protocol::{BatchTask, JobResult};
use super::walk::ListedPuzzle;
use crate::diagnostic::{Fault, Faulty};

#[derive(Default)]
pub struct BatchSurvey {
    /// For each puzzle, a hash of it with its kinds and data files. It is empty if they cannot be read.
    pub fingerprints: Vec<String>,
    /// In microseconds since 1970.
    pub began: u64,
}

struct Surveyor {
    /// The fingerprint of each puzzle that is taken.
    found: Vec<Option<String>>,
}

impl Customer for Surveyor {
    type Error = Box<Fault>;

    fn answer(&mut self, position: usize, answer: JobResult) -> Faulty<()> {
        self.found[position] = match answer {
            JobResult::Surveyed(found) => found,
            _ => Some(String::new()),
        };
        Ok(())
    }
}

/// Leaves the puzzles that have one of the tags, or all if there are no tags.
pub fn survey(
    puzzles: &mut Vec<ListedPuzzle>,
    tags: &[String],
    task: &BatchTask,
    workers: usize,
) -> Faulty<BatchSurvey> {
    let began = super::shard::micros_since_1970();
    let mut surveyor = Surveyor { found: vec![None; puzzles.len()] };
    pool::work(puzzles, &BatchTask { survey: Some(tags.to_vec()), ..task.clone() }, workers, &mut surveyor)?;
    let mut found = surveyor.found.iter();
    puzzles.retain(|_| found.next().is_some_and(Option::is_some));
    Ok(BatchSurvey { fingerprints: surveyor.found.into_iter().flatten().collect(), began })
}
