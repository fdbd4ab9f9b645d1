//! Tells the files in a folder that are not meant to be solved from puzzles that have a fault.

use super::{LoadedPuzzle, Run};
use crate::diagnostic::{Code, listing};
use crate::file::document::Document;
use crate::file::{Loaded, Program};
use crate::limits::Budget;
use crate::solve::{Status, Verdict, with_puzzle};

impl LoadedPuzzle {
    /// The verdict on a file that is not to be solved. A kind that has faults of its own is an error.
    pub(crate) fn skipped(&self, must_be_puzzle: bool, run: &Run) -> Option<Verdict> {
        skipped(&self.loaded, must_be_puzzle, &self.budget(run))
    }
}

fn skipped(loaded: &Loaded, must_be_puzzle: bool, budget: &Budget) -> Option<Verdict> {
    let own = loaded.own();
    let is_add_on =
        own.kinds.is_empty() && own.variables.is_empty() && only_adds(own) && !loaded.faults.has_errors();
    if must_be_puzzle || !own.foreign && !is_add_on {
        return bare_kind(loaded).or_else(|| kind_without_data(loaded, budget));
    }
    let reason = if is_add_on {
        "It has no unknowns, so it can only be added to a kind."
    } else {
        "It is not a puzzle."
    };
    Some(skipped_because(reason))
}

fn skipped_because(reason: &str) -> Verdict {
    Verdict { status: Status::Skipped, reasons: vec![reason.into()], ..Verdict::default() }
}

/// Whether a file has some of a model, and nothing of one particular puzzle.
fn only_adds(own: &Document) -> bool {
    let parts = [own.rules.len(), own.moves.len(), own.variables.len(), own.definitions.len()];
    own.givens.is_empty() && own.expect.is_none() && parts.iter().any(|&count| count > 0)
}

/// A kind whose inputs are not given.
fn bare_kind(loaded: &Loaded) -> Option<Verdict> {
    let own = loaded.own();
    let extends_a_kind = !own.kinds.is_empty() && only_adds(own);
    if own.inputs.is_empty() && !extends_a_kind {
        return None;
    }
    let mut faults = loaded.faults.clone();
    let program = Program::new(loaded, &[], &mut faults);
    let is_own = |document: usize| document + 1 == loaded.documents.len();
    if !program.missing_inputs().any(|input| is_own(input.document) || own.givens.is_empty()) {
        return None;
    }
    let missing = listing(program.missing_inputs().map(|input| format!("`{}`", input.name)), "and");
    let diagnostics = faults.resolve(&loaded.sources, loaded.fallback());
    let (status, reasons) = match faults.has_errors() {
        true => (Status::Error, Vec::new()),
        false => (Status::Skipped, vec![format!("It is a kind, and needs {missing}.")]),
    };
    Some(Verdict { status, reasons, diagnostics, ..Verdict::default() })
}

/// A kind whose inputs are each optional, but whose checks want one of them.
fn kind_without_data(loaded: &Loaded, budget: &Budget) -> Option<Verdict> {
    let own = loaded.own();
    if !only_adds(own) || !own.inputs.iter().any(|input| input.item.optional) || !loaded.settings.is_empty() {
        return None;
    }
    let diagnostics = with_puzzle(loaded, &[], budget, |_, _, _| Ok(())).diagnostics;
    let mut errors = diagnostics.iter().filter(|diagnostic| !diagnostic.is_warning());
    let first = errors.clone().next()?;
    let reason = format!("It is a kind, and {}.", first.message());
    errors.all(|error| error.code() == Code::FailedCheck.name()).then(|| skipped_because(&reason))
}
