//! The clues that a puzzle does not need to have just one solution.
//!
//! A kind may make more of a clue than the rule that points at it: a shikaku's clues decide which rectangles
//! there are, and in a kropki a missing dot says something too. So the general way is a `trial`, which makes
//! the `edit` in the data and solves again. Only where `locality` proves that deleting a clue does nothing
//! but drop its rules does one solver answer for all those clues, in `switched`.

mod clues;
mod edit;
mod locality;
mod nearby;
mod switched;
mod trial;

use super::posed::{needs_unknowns, pose};
use super::rivals::drop_spare;
use crate::compile::compile;
use crate::diagnostic::{Code, Fault};
use crate::eval::{Stop, Valued};
use crate::file::Loaded;
use crate::limits::Budget;
use crate::solve::{Culprit, Verdict, stop_on_errors, with_puzzle};
use crate::value::Value;
use clues::Clue;
use edit::Edit;
use rustc_hash::FxHashSet;
use switched::SwitchedClues;
use trial::{TrialResult, Trials};

#[derive(Default)]
pub struct Spare {
    /// Unless a limit or a fault came first. Only a puzzle with one solution has anything to spare.
    pub is_unique: Option<bool>,
    pub clue_count: usize,
    /// The clues that can be deleted outright.
    pub clues: Savings,
    /// The clues that must stay, but can have `?` for their number.
    pub numbers: Savings,
}

/// Edits after which the puzzle has the same answer, and no other.
#[derive(Default)]
pub struct Savings {
    /// Each of these can be made if no other is.
    pub each: Vec<Saving>,
    /// These can all be made at once.
    pub together: Vec<Saving>,
}

#[derive(Clone)]
pub struct Saving {
    pub clue: Culprit,
    /// What to write in its place. Without one, it is removed.
    pub replacement: Option<Value>,
}

pub fn spare(loaded: &Loaded, threads: usize, budget: &Budget) -> (Verdict, Spare) {
    let mut spare = Spare::default();
    let verdict = with_puzzle(loaded, &[], budget, |eval, grace, verdict| {
        needs_unknowns(eval, "--spare")?;
        if let Some(objective) = eval.program.objective() {
            let fault =
                Fault::new(Code::BadOption, objective.span, "--spare does not work with an objective");
            return Err(fault.help("write the best value as a rule in its place").into());
        }
        let compiled = compile(eval, false)?;
        stop_on_errors(eval)?;
        let Some(posed) = pose(eval, &compiled, &[], threads, grace, verdict)? else { return Ok(()) };
        let clues = clues::find(eval, &compiled.passes)?;
        let mut switched = SwitchedClues::new(eval, &compiled, &clues, &posed.solution)?;
        if !*spare.is_unique.insert(switched.is_unique(budget)?) {
            return Ok(());
        }
        let each = switched.spare_singly(budget)?;
        let together = switched.spare_together(&each, budget)?;
        let trials = Trials::new(eval, &posed.solution, threads)?;
        spare = by_trials(&trials, &clues, &each, &together)?;
        Ok(())
    });
    (verdict, spare)
}

/// A clue, by its position, with the edit that spares it. A rule of the file itself needs none.
#[derive(Clone)]
struct SpareEdit {
    clue: usize,
    edit: Option<Edit>,
}

/// Adds to what is known of the switchable clues what only trials can tell.
fn by_trials(
    trials: &Trials,
    clues: &[Clue],
    switched_each: &[usize],
    switched_together: &[usize],
) -> Valued<Spare> {
    let switched = |&clue: &usize| SpareEdit { clue, edit: clues[clue].deletions.first().cloned() };
    let mut deletable = Vec::new();
    let mut numbers = Vec::new();
    // A `?` says less than a number. So where it loses the answer, the rule does not know what it means.
    let mut without_unknown_numbers = FxHashSet::default();
    for (at, clue) in clues.iter().enumerate() {
        if switched_each.binary_search(&at).is_ok() {
            continue;
        }
        let mut number = None;
        if let Some(edit) =
            clue.number_edit.as_ref().filter(|_| !without_unknown_numbers.contains(&clue.rule))
        {
            match trials.run([edit])? {
                TrialResult::SameAnswer => number = Some(SpareEdit { clue: at, edit: Some(edit.clone()) }),
                TrialResult::Several => continue,
                TrialResult::Refused | TrialResult::AnswerLost => {
                    _ = without_unknown_numbers.insert(clue.rule)
                }
            }
        }
        match if clue.is_switchable { None } else { deletion(trials, clue)? } {
            Some(edit) => deletable.push(SpareEdit { clue: at, edit: Some(edit) }),
            None => numbers.extend(number),
        }
    }
    let mut first: Vec<SpareEdit> = switched_together.iter().map(switched).collect();
    let mut rest = deletable.clone();
    // The checks of a kind may refuse a mix of edits though they allow each.
    if !trials.accepts(edits(&first))? {
        rest.splice(0..0, std::mem::take(&mut first));
    }
    let deletable_together = together(trials, first, rest)?;
    let numbers_together = together(trials, Vec::new(), numbers.clone())?;
    deletable.extend(switched_each.iter().map(switched));
    let savings = |mut candidates: Vec<SpareEdit>| {
        candidates.sort_by_key(|candidate| candidate.clue);
        let saving = |SpareEdit { clue, edit }: SpareEdit| {
            let place = edit.as_ref().map_or(clues[clue].place, |edit| edit.site.place);
            let location = trials.locate(place);
            let replacement = edit.and_then(|edit| edit.replacement);
            Saving { clue: Culprit { rule: clues[clue].name.clone(), location }, replacement }
        };
        candidates.into_iter().map(saving).collect()
    };
    Ok(Spare {
        is_unique: Some(true),
        clue_count: clues.len(),
        clues: Savings { each: savings(deletable), together: savings(deletable_together) },
        numbers: Savings { each: savings(numbers), together: savings(numbers_together) },
    })
}

fn edits(candidates: &[SpareEdit]) -> impl Iterator<Item = &Edit> {
    candidates.iter().filter_map(|candidate| candidate.edit.as_ref())
}

/// The way to delete a clue that leaves the answer as it is, if there is one.
fn deletion(trials: &Trials, clue: &Clue) -> Valued<Option<Edit>> {
    for edit in &clue.deletions {
        match trials.run([edit])? {
            TrialResult::SameAnswer if !trials.makes_another_clue(edit)? => return Ok(Some(edit.clone())),
            TrialResult::Several if edit.replacement.is_some() => break,
            // The kind may write an empty place in another way, or count on the positions in a list.
            _ => {}
        }
    }
    Ok(None)
}

/// Adds to `made`, which must keep the answer, each of `others` that still keeps it.
fn together(trials: &Trials, mut made: Vec<SpareEdit>, mut others: Vec<SpareEdit>) -> Valued<Vec<SpareEdit>> {
    drop_spare(&mut others, |_, going| {
        let is_same = trials.run(edits(&made).chain(edits(going)))? == TrialResult::SameAnswer;
        if is_same {
            made.extend_from_slice(going);
        }
        Ok::<_, Stop>(is_same)
    })?;
    Ok(made)
}
