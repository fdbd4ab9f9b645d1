//! Reads all puzzles before any is solved. Workers do that, since a file can be huge or hostile.

use super::pool::{self, Customer};
use super::protocol::{Answer, Task};
use super::walk::Puzzle;
use crate::diagnostic::{Fault, Faulty};
use crate::file::fingerprint;

/// For each puzzle that is taken, the fingerprint of its files, which is empty if they cannot be read.
struct Survey(Vec<Option<String>>);

impl Customer for Survey {
    type Error = Box<Fault>;

    fn answer(&mut self, position: usize, answer: Answer) -> Faulty<()> {
        self.0[position] = match answer {
            Answer::Surveyed(found) => found,
            _ => Some(String::new()),
        };
        Ok(())
    }
}

/// Leaves the puzzles that have one of the tags, or all if there are no tags. Gives a fingerprint of
/// those puzzles with their kinds and data files.
pub fn survey(puzzles: &mut Vec<Puzzle>, tags: &[String], task: &Task, workers: usize) -> Faulty<String> {
    let mut survey = Survey(vec![None; puzzles.len()]);
    pool::work(puzzles, &Task { survey: Some(tags.to_vec()), ..task.clone() }, workers, &mut survey)?;
    let mut found = survey.0.iter();
    puzzles.retain(|_| found.next().is_some_and(Option::is_some));
    Ok(fingerprint(survey.0.iter().flatten().map(String::as_bytes)))
}
