//! The one way into Gordian, for the command line and for every other program.
//!
//! A `Puzzle` says where the text is. Loading it gives a `LoadedPuzzle`, which has a method for each
//! question, and each question has a file here with its result. A `Run` holds the limits and the host.
//! What is public has to keep working for ever, so what only the command line needs is `pub(crate)`.

mod advice;
mod against;
mod bundle;
pub(crate) mod collection;
mod explain;
mod export;
mod generate;
pub(crate) mod kinds;
pub(crate) mod manuscript;
#[cfg(feature = "cli")]
mod member;
mod portrait;
mod print;
mod publish;
mod puzzle;
mod query;
mod report;
mod run;
pub(crate) mod shards;
mod skip;
mod solve;
mod tree;
mod verdict;
mod verify;

pub use advice::{Agreement, Candidates, SpareClues};
pub use collection::import;
pub use explain::Walkthrough;
pub use generate::{Generation, NewPuzzle};
pub use print::Layout;
pub use publish::Book;
pub use puzzle::{LoadedPuzzle, Puzzle};
pub use query::Query;
pub use report::{Report, Solution};
pub use run::Run;
pub use verdict::{Error, Printable};
pub use verify::Judgement;

pub use crate::analyze::explain::Grade;
pub use crate::analyze::generate::Symmetry;
pub use crate::import::Imported;
pub use crate::import::links::LinkFormat;
pub use crate::limits::{Halt, Progress};
pub use crate::render::Style;
pub use crate::solve::{Culprit, Status, Verdict, Want};

pub(crate) use crate::analyze::verify::{AnswerSort, Marking};
pub(crate) use crate::engine::{Method, Strategy};
pub(crate) use crate::file::fingerprint;
pub(crate) use crate::render::json::{JsonKeys, escaped as printable_json};
pub(crate) use crate::render::page::PageFrame;
pub(crate) use crate::solve::{Options, Shard};
pub(crate) use against::KeyComparison;
#[cfg(feature = "cli")]
pub(crate) use member::BatchMember;
pub(crate) use portrait::Portrait;
pub(crate) use print::Printing;
pub(crate) use puzzle::KindCache;
pub(crate) use tree::TreeLayout;
pub(crate) use verdict::cause_in_words;
pub(crate) use verify::AnswerMark;
