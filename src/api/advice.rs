//! Advice for a setter: what all solutions agree on, and which clues can go.

use super::verdict::{lines, sealed};
use super::{Culprit, JsonKeys, LoadedPuzzle, Printable, Run, Status, Style, Verdict};
use crate::analyze::forced::{Forced, Possible, forced};
use crate::analyze::spare::{Spare, spare};
use crate::render::{advice, json};
use crate::solve::SolutionCount;
use std::fmt;

impl LoadedPuzzle {
    /// Finds the values that each unknown has in some solution. With an objective, only the best ones count.
    pub fn forced(&self, run: &Run) -> Agreement {
        self.forced_among(true, run)
    }

    pub(crate) fn forced_among(&self, only_the_best: bool, run: &Run) -> Agreement {
        let (verdict, forced) = forced(&self.loaded, only_the_best, run.thread_count(), &self.budget(run));
        Agreement { name: self.name.clone(), verdict, forced }
    }

    /// Finds the clues that the puzzle does not need to have just one solution.
    pub fn spare(&self, run: &Run) -> SpareClues {
        let (verdict, spare) = spare(&self.loaded, run.thread_count(), &self.budget(run));
        SpareClues { name: self.name.clone(), verdict, spare }
    }
}

/// The values, as text, that one unknown has in some solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Candidates {
    /// Each of them. If there is just one, all solutions agree on it.
    Values(Vec<String>),
    /// The first and the last of a range that is too long to go through.
    Between(String, String),
}

/// What all solutions agree on. It stays on the thread that made it.
pub struct Agreement {
    name: String,
    verdict: Verdict,
    forced: Forced,
}

impl Agreement {
    /// Each unknown by its name, such as `x[2]`. There are none unless the status is `Solved`.
    pub fn unknowns(&self) -> impl Iterator<Item = (&str, Candidates)> {
        let unknowns = self.forced.unknowns.iter().filter(|_| self.verdict.status == Status::Solved);
        unknowns.flat_map(|unknown| &unknown.slots).map(|(name, possible)| {
            let candidates = match possible {
                Possible::Values(values) => {
                    Candidates::Values(values.iter().map(ToString::to_string).collect())
                }
                Possible::Between(first, last) => Candidates::Between(first.to_string(), last.to_string()),
            };
            (name.as_str(), candidates)
        })
    }
}

/// The advice if there is any, and else the verdict.
fn text(verdict: &Verdict, advice: impl FnOnce() -> Vec<String>) -> String {
    match verdict.status {
        Status::Solved => advice().into_iter().map(|line| line + "\n").collect(),
        _ => lines(&verdict.sentence()),
    }
}

impl sealed::Sealed for Agreement {}

impl Printable for Agreement {
    fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    fn text(&self, style: Style) -> String {
        text(&self.verdict, || advice::forced_lines(&self.forced, style))
    }

    fn json(&self) -> String {
        let is_solved = self.verdict.status == Status::Solved;
        self.verdict.json_with(
            &self.name,
            [],
            if is_solved { advice::forced_keys(&self.forced) } else { JsonKeys::new() },
        )
    }
}

impl fmt::Debug for Agreement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Agreement").field("verdict", &self.verdict).finish_non_exhaustive()
    }
}

/// The clues that a puzzle can do without. It stays on the thread that made it.
pub struct SpareClues {
    name: String,
    verdict: Verdict,
    spare: Spare,
}

impl SpareClues {
    /// Whether the puzzle has just one solution. Only then is there anything to spare.
    pub fn is_unique(&self) -> Option<bool> {
        self.spare.is_unique
    }

    /// The clues of which any one can be deleted.
    pub fn each(&self) -> impl Iterator<Item = &Culprit> {
        self.spare.clues.each.iter().map(|saving| &saving.clue)
    }

    /// One choice of those that can all be deleted at once.
    pub fn together(&self) -> impl Iterator<Item = &Culprit> {
        self.spare.clues.together.iter().map(|saving| &saving.clue)
    }

    /// The clues that must stay, but of which any one can have `?` for its number.
    pub fn numbers(&self) -> impl Iterator<Item = &Culprit> {
        self.spare.numbers.each.iter().map(|saving| &saving.clue)
    }
}

impl sealed::Sealed for SpareClues {}

impl Printable for SpareClues {
    fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    fn text(&self, _: Style) -> String {
        text(&self.verdict, || advice::spare_lines(&self.spare))
    }

    fn json(&self) -> String {
        let mut keys =
            json::verdict(&self.verdict, &SolutionCount { unique: self.is_unique(), ..Default::default() });
        if self.verdict.status == Status::Solved {
            keys.extend(advice::spare_keys(&self.spare));
        }
        json::result(&self.name, [], keys)
    }
}

impl fmt::Debug for SpareClues {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("SpareClues").field("verdict", &self.verdict).finish_non_exhaustive()
    }
}
