//! Makes edits in the givens, and solves the puzzle again from the start.

use super::clues::BLANKS;
use super::edit::{Edit, edited};
use crate::analyze::assume::solutions;
use crate::compile::{Compiled, compile};
use crate::diagnostic::{Faults, Location, Span};
use crate::engine::Engine;
use crate::eval::{Eval, Stop, Valued};
use crate::file::Program;
use crate::file::document::Given;
use crate::model::Domains;
use crate::solve::find::accept;
use crate::solve::{prepare, shown_values, stop_on_errors};
use crate::value::Value;
use indexmap::IndexMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TrialResult {
    /// The edited file has an error.
    Refused,
    /// It has no solution, or just one that is not the answer.
    AnswerLost,
    Several,
    SameAnswer,
}

/// A solution in two forms. An edit may change how the unknowns are numbered, or clues that are shown
/// beside the answer, so solutions are the same if either form is.
struct SolutionValues {
    shown: Vec<(String, Value)>,
    unknowns: Vec<Value>,
}

impl SolutionValues {
    fn read(eval: &mut Eval, solution: &Domains) -> Valued<Self> {
        accept(eval, solution)?;
        let unknowns = eval.program.public_variables().into_iter().map(|at| eval.variable(at));
        Ok(SolutionValues {
            unknowns: unknowns.collect::<Valued<_>>()?,
            shown: shown_values(eval, |_| true)?,
        })
    }
}

pub struct Trials<'e, 'p> {
    original: &'e Eval<'p>,
    answer: SolutionValues,
    threads: usize,
}

impl<'e, 'p> Trials<'e, 'p> {
    pub fn new(eval: &'e mut Eval<'p>, solution: &Domains, threads: usize) -> Valued<Self> {
        Ok(Trials { answer: SolutionValues::read(eval, solution)?, original: eval, threads })
    }

    pub fn locate(&self, place: Span) -> Option<Location> {
        self.original.program.loaded.sources.locate(place)
    }

    pub fn run<'a>(&self, edits: impl IntoIterator<Item = &'a Edit>) -> Valued<TrialResult> {
        let result = with_edited(self.original, edits, |eval, compiled| {
            if compiled.empty_slot.is_some() {
                return Ok(TrialResult::AnswerLost);
            }
            let mut engine = Engine::new(eval.budget, self.threads);
            let found = solutions(eval, &mut engine, &compiled.unknowns, &compiled.demands(), 2)?;
            let [only] = &found[..] else {
                return Ok(if found.is_empty() { TrialResult::AnswerLost } else { TrialResult::Several });
            };
            let values = SolutionValues::read(eval, only)?;
            let is_same = values.shown == self.answer.shown || values.unknowns == self.answer.unknowns;
            Ok(if is_same { TrialResult::SameAnswer } else { TrialResult::AnswerLost })
        })?;
        Ok(result.unwrap_or(TrialResult::Refused))
    }

    /// Whether the edited file has no error.
    pub fn accepts<'a>(&self, edits: impl IntoIterator<Item = &'a Edit>) -> Valued<bool> {
        Ok(passes_after(self.original, edits)?.is_some())
    }

    /// Whether what was only guessed to be an empty place, such as a 0, is a clue in this kind.
    pub fn makes_another_clue(&self, edit: &Edit) -> Valued<bool> {
        if edit.replacement.as_ref().is_none_or(|new| new.as_str().is_some_and(|text| BLANKS.contains(&text)))
        {
            return Ok(false);
        }
        let is_pointed_at = with_edited(self.original, [edit], |eval, compiled| {
            for pass in &compiled.passes {
                let (_, place) = eval.name_and_place(pass)?;
                if place.start() == edit.site.place.start() {
                    return Ok(true);
                }
            }
            Ok(false)
        })?;
        Ok(is_pointed_at.unwrap_or(true))
    }
}

/// The rule of each pass that the edited puzzle has, unless it has an error.
pub fn passes_after<'a>(
    original: &Eval,
    edits: impl IntoIterator<Item = &'a Edit>,
) -> Valued<Option<Vec<usize>>> {
    with_edited(original, edits, |_, compiled| Ok(compiled.passes.iter().map(|pass| pass.rule).collect()))
}

/// Runs `work` on the edited puzzle. Gives `None` if that has an error.
fn with_edited<'a, T>(
    original: &Eval,
    edits: impl IntoIterator<Item = &'a Edit>,
    work: impl FnOnce(&mut Eval, &Compiled) -> Valued<T>,
) -> Valued<Option<T>> {
    original.budget.poll()?;
    let mut by_given = IndexMap::<usize, Vec<&Edit>>::new();
    for edit in edits {
        by_given.entry(edit.site.given).or_default().push(edit);
    }
    let mut program = Program::new(original.program.loaded, &[], &mut Faults::default());
    for (given, edits) in by_given {
        let written = program.data[given].value.clone().unwrap_or_default();
        program.data[given].value = edited(&written, 0, &edits).or_else(|| hidden_value(&program, given));
    }
    let mut eval = Eval::new(&program, original.budget);
    let result = prepare(&mut eval).and_then(|is_usable| {
        if !is_usable {
            return Err(Stop::Poisoned);
        }
        let compiled = compile(&mut eval, false)?;
        stop_on_errors(&eval)?;
        work(&mut eval, &compiled)
    });
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Stop::Halt(halt)) => Err(halt.into()),
        Err(_) => Ok(None),
    }
}

/// The value from an earlier file that a given takes when it is removed.
fn hidden_value(program: &Program, given: usize) -> Option<Value> {
    let (&name, datum) = program.data.get_index(given)?;
    let mut entries = program.loaded.documents.iter().flat_map(|document| &document.givens);
    match &entries.rfind(|entry| &*entry.name == name && entry.span != datum.span)?.item {
        Given::Value(value) => Some(value.clone()),
        _ => None,
    }
}
