//! Compares files of any shape by the solutions that `solve` gives, and by what `verify` says of them.

use super::{Author, Disagreement, KeyMatch, NamedValues, Witness};
use crate::analyze::allowance::side_budget;
use crate::analyze::verify::{Visitor, judge_values};
use crate::diagnostic::{Code, Fault};
use crate::eval::Valued;
use crate::file::Loaded;
use crate::limits::{Budget, Halt};
use crate::solve::{Options, Shown, Status, Want, solve};
use crate::value::Value;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::time::Duration;

/// For asking `verify` about one solution.
const PATIENCE: Duration = Duration::from_secs(2);
/// Both files are listed up to each of these numbers in turn, so that a long list need not end if the other does.
const LENGTHS: [u64; 4] = [500, 10_000, 200_000, 4_000_000];

/// Some solutions of a file, by their compared values.
pub struct SolutionList {
    pub solutions: IndexSet<NamedValues, FxBuildHasher>,
    is_whole: bool,
    pub objective: Option<Value>,
}

/// Two files, and the shown values that both have.
pub struct FilePair<'a> {
    pub student: &'a Loaded,
    pub key: &'a Loaded,
    pub names: Vec<String>,
    pub threads: usize,
    pub budget: &'a Budget,
}

impl FilePair<'_> {
    fn file_of(&self, author: Author) -> &Loaded {
        if author == Author::Student { self.student } else { self.key }
    }

    /// The compared ones among some shown values.
    pub fn compared(&self, entries: &[(String, Value)]) -> NamedValues {
        let named = self.names.iter().filter_map(|name| entries.iter().find(|(own, _)| own == name));
        named.map(|(name, value)| (name.clone(), value.without_places())).collect()
    }

    fn list(&self, author: Author, options: Options) -> Valued<SolutionList> {
        let mut solutions = IndexSet::default();
        let visit = |shown: &Shown| {
            solutions.insert(self.compared(&shown.entries));
            true
        };
        let options = Options { threads: self.threads, ignores_sort: true, ..options };
        let verdict = solve(
            self.file_of(author),
            &[],
            &options,
            self.budget,
            &mut Visitor { visit, wants_pictures: false },
        );
        if let Some(fault) = verdict.diagnostics.first().filter(|_| verdict.status == Status::Error) {
            return Err(Fault::unplaced(Code::BadValue, fault.message()).into());
        }
        if let Some(halt) = verdict.halt {
            return Err(halt.into());
        }
        Ok(SolutionList {
            solutions,
            is_whole: verdict.complete,
            objective: verdict.objective.map(|(text, _)| Value::text(text)),
        })
    }

    /// One of the best solutions of a file, if it has any.
    pub fn first(&self, author: Author) -> Valued<SolutionList> {
        self.list(author, Options { want: Some(Want::One), ..Options::default() })
    }

    /// A witness, if `verify` finds a solution of one file to be wrong by the other.
    pub fn refutation(&self, author: Author, solution: &NamedValues) -> Result<Option<Witness>, Halt> {
        let other = if author == Author::Student { self.key } else { self.student };
        let verdict = judge_values(other, solution, &side_budget(PATIENCE, self.budget));
        self.budget.poll()?;
        Ok((verdict.status == Status::Unsolvable).then(|| Witness {
            rules: verdict.conflict.unwrap_or_default(),
            notes: verdict.reasons,
            ..Witness::new(Disagreement::OnlyIn(author), solution.clone())
        }))
    }

    /// `None` if the lists agree. With `any` they hold all solutions, and else the best.
    pub fn compare_lists(&self, any: bool) -> Valued<Option<KeyMatch>> {
        for length in LENGTHS {
            let options = Options { want: Some(Want::All), limit: Some(length), any, ..Options::default() };
            let student = self.list(Author::Student, options.clone())?;
            let key = self.list(Author::Key, options)?;
            for (author, own, other) in [(Author::Student, &student, &key), (Author::Key, &key, &student)] {
                let Some(stray) = own.solutions.difference(&other.solutions).next() else { continue };
                let refutation = if any { self.refutation(author, stray)? } else { None };
                let disagreement =
                    if any { Disagreement::OnlyIn(author) } else { Disagreement::OnlyBestIn(author) };
                let bare = other.is_whole.then(|| Witness::new(disagreement, stray.clone()));
                if let Some(witness) = refutation.or(bare) {
                    return Ok(Some(witness.into()));
                }
            }
            if student.is_whole && key.is_whole {
                return Ok(None);
            }
        }
        Ok(Some(KeyMatch::Undecided(
            "the files are too unlike to be compared but by their solutions, which are too many".into(),
        )))
    }
}
