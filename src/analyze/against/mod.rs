//! Whether two files mean the same: a student's model and the teacher's key.
//!
//! They do if the same shown values keep all the rules of each, the optimum is the same, and so are the best
//! solutions. `Same` is said only once that is proved, and `Differs` only of a solution that has been put to both.
//!
//! | module | job |
//! |---|---|
//! | `formula` | takes a shown value apart into what it reads and what it does with that |
//! | `spelling` | spells out lists and texts, for values that have different formulas |
//! | `party`, `unknowns` | two puzzles with unknowns: each is searched for a solution that the other lacks |
//! | `cover`, `channel` | rule out at once all solutions that the other file can be seen to have |
//! | `implied` | proves the rules of one file from those of the other, one at a time |
//! | `plans`, `states` | two puzzles of moves: their states are walked in step |
//! | `listing` | goes through the solutions, where nothing quicker applies |

mod channel;
mod cover;
mod formula;
mod implied;
mod listing;
mod party;
mod plans;
mod spelling;
mod states;
mod unknowns;

use crate::eval::{Stop, Valued};
use crate::file::Loaded;
use crate::limits::{Budget, Halt};
use crate::picture::Picture;
use crate::solve::{Culprit, Status, stop_on_errors, with_puzzle};
use crate::value::Value;

/// Shown values with their names.
pub type NamedValues = Vec<(String, Value)>;

/// One of the two files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    Student,
    Key,
}

#[derive(Debug)]
pub enum KeyMatch {
    /// With the shown values of the key that the student lacks, and that follow from the others.
    Same {
        implied: Vec<String>,
    },
    Differs(Box<Witness>),
    Stopped(Halt),
    /// With the reason.
    Undecided(String),
    /// The student's file has an error.
    Faulty,
}

#[derive(Debug)]
pub enum Disagreement {
    /// The solution keeps the rules of this file, and not those of the other.
    OnlyIn(Author),
    /// The solution is among the best of this file, and not of the other.
    OnlyBestIn(Author),
    /// `None` for a file without an objective. The solution is one of the student's best.
    Optimum { student: Option<Value>, key: Option<Value> },
    /// The student does not show these values of the key.
    Missing(Vec<String>),
}

/// What shows that two files differ.
#[derive(Debug)]
pub struct Witness {
    pub disagreement: Disagreement,
    pub solution: NamedValues,
    /// Rules of the file that lacks the solution, which it cannot keep together. Mostly there is just one.
    pub rules: Vec<Culprit>,
    /// Sentences for what the names of the rules do not say.
    pub notes: Vec<String>,
    pub picture: Option<Picture>,
}

impl Witness {
    fn new(disagreement: Disagreement, solution: NamedValues) -> Self {
        Witness { disagreement, solution, rules: Vec::new(), notes: Vec::new(), picture: None }
    }
}

impl From<Witness> for KeyMatch {
    fn from(witness: Witness) -> Self {
        KeyMatch::Differs(Box::new(witness))
    }
}

pub fn compare(student: &Loaded, key: &Loaded, threads: usize, budget: &Budget) -> KeyMatch {
    let mut outcome = None;
    let mut key_verdict = None;
    // The two evaluators have different sources, so no fault of the comparison is left to either.
    let verdict = with_puzzle(student, &[], budget, |student, student_grace, _| {
        stop_on_errors(student)?;
        key_verdict = Some(with_puzzle(key, &[], budget, |key, key_grace, _| {
            stop_on_errors(key)?;
            outcome = Some(match student.program.is_plan || key.program.is_plan {
                true => plans::compare(student, key, threads),
                false => unknowns::compare(student, student_grace, key, key_grace, threads),
            });
            Ok(())
        }));
        Ok(())
    });
    let key_fault = key_verdict.as_ref().filter(|verdict| verdict.status == Status::Error);
    match (outcome, key_fault.and_then(|verdict| verdict.diagnostics.first())) {
        _ if verdict.status == Status::Error => KeyMatch::Faulty,
        (_, Some(fault)) => KeyMatch::Undecided(format!("the key has an error: {}", fault.message())),
        (Some(outcome), _) => settled(outcome),
        (None, _) => KeyMatch::Stopped(budget.halted().unwrap_or(Halt::Time)),
    }
}

fn settled(outcome: Valued<KeyMatch>) -> KeyMatch {
    match outcome {
        Ok(found) => found,
        Err(Stop::Halt(halt)) => KeyMatch::Stopped(halt),
        Err(Stop::Fault(fault)) => KeyMatch::Undecided(fault.message.clone()),
        Err(Stop::Poisoned | Stop::Undefined) => {
            KeyMatch::Undecided("a shown value cannot be worked out".into())
        }
    }
}
