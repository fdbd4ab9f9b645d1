//! How one result counts in a batch.

use crate::api::{AnswerMark, Status};
use serde::{Deserialize, Serialize};

/// What the table calls a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Standing {
    Solved,
    Matches,
    Right,
    NotUnique,
    Unsolvable,
    Partial,
    Blank,
    NotBest,
    /// Its `[expect]` was not met.
    Unexpected,
    Differs,
    Wrong,
    Stopped,
    #[default]
    Error,
    Skipped,
}

/// What a result means for the run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gravity {
    Fine,
    /// It leaves the exit status alone, but is hardly what was meant.
    Doubtful,
    Failure,
    Stopped,
    #[default]
    Error,
    Skipped,
}

/// The parts of a result that decide its standing.
pub struct ResultFacts {
    pub status: Status,
    pub is_expected: bool,
    pub has_surprises: bool,
    pub is_unique: Option<bool>,
    /// `Some(None)` for a comparison with a key that was not settled.
    pub matches: Option<Option<bool>>,
}

impl Standing {
    pub const ALL: [Standing; 14] = [
        Standing::Solved,
        Standing::Matches,
        Standing::Right,
        Standing::NotUnique,
        Standing::Unsolvable,
        Standing::Partial,
        Standing::Blank,
        Standing::NotBest,
        Standing::Unexpected,
        Standing::Differs,
        Standing::Wrong,
        Standing::Stopped,
        Standing::Error,
        Standing::Skipped,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Standing::Solved => "solved",
            Standing::Matches => "matches",
            Standing::Right => "right",
            Standing::NotUnique => "not unique",
            Standing::Unsolvable => "unsolvable",
            Standing::Partial => "partial",
            Standing::Blank => "blank",
            Standing::NotBest => "not best",
            Standing::Unexpected => "unexpected",
            Standing::Differs => "differs",
            Standing::Wrong => "wrong",
            Standing::Stopped => "stopped",
            Standing::Error => "error",
            Standing::Skipped => "skipped",
        }
    }

    pub fn of_puzzle(facts: &ResultFacts) -> Standing {
        match (facts.status, facts.matches) {
            (Status::Error, _) => Standing::Error,
            (Status::Skipped, _) => Standing::Skipped,
            (_, Some(Some(false))) => Standing::Differs,
            _ if facts.has_surprises => Standing::Unexpected,
            (_, Some(Some(true))) => Standing::Matches,
            (Status::Stopped, _) | (_, Some(None)) => Standing::Stopped,
            (Status::Unsolvable, _) => Standing::Unsolvable,
            _ if facts.is_unique == Some(false) => Standing::NotUnique,
            _ => Standing::Solved,
        }
    }

    pub fn of_answer(mark: AnswerMark) -> Standing {
        match mark {
            AnswerMark::Right => Standing::Right,
            AnswerMark::Partial => Standing::Partial,
            AnswerMark::Blank => Standing::Blank,
            AnswerMark::NotBest => Standing::NotBest,
            AnswerMark::Wrong => Standing::Wrong,
            AnswerMark::Stopped => Standing::Stopped,
            AnswerMark::Error => Standing::Error,
        }
    }

    /// `is_accepted` says that a puzzle's `[expect]` foresaw this, or that an answer passes all the same.
    pub fn gravity(self, is_accepted: bool) -> Gravity {
        match self {
            Standing::Solved | Standing::Matches | Standing::Right => Gravity::Fine,
            Standing::Unsolvable if is_accepted => Gravity::Fine,
            Standing::NotUnique | Standing::Unsolvable => Gravity::Doubtful,
            Standing::Partial | Standing::Blank | Standing::NotBest if is_accepted => Gravity::Doubtful,
            Standing::Partial | Standing::Blank | Standing::NotBest => Gravity::Failure,
            Standing::Unexpected | Standing::Differs | Standing::Wrong => Gravity::Failure,
            Standing::Stopped => Gravity::Stopped,
            Standing::Error => Gravity::Error,
            Standing::Skipped => Gravity::Skipped,
        }
    }
}

impl Gravity {
    pub const COUNT: usize = 6;

    pub fn name(self) -> &'static str {
        match self {
            Gravity::Fine => "fine",
            Gravity::Doubtful => "doubtful",
            Gravity::Failure => "failure",
            Gravity::Stopped => "stopped",
            Gravity::Error => "error",
            Gravity::Skipped => "skipped",
        }
    }
}
