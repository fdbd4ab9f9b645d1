//! Solves a puzzle in steps that a person can follow.
//!
//! | stage | files | job |
//! |---|---|---|
//! | preparing | `vocabulary`, `parts`, `houses`, `rulebook` | what to speak of, and the rules as a person applies them |
//! | reasoning | `reasoner`, `singles`, `cases`, `subsets`, `suppose` | one deduction after another, onto the `trail` |
//! | choosing | `distil`, `score` | the deductions that are needed, and how hard they are |
//! | telling | `writer`, `speech`, `reasons`, `case_lists`, `drawing`, `table` | each as a `Step`, in words and with a figure |
//!
//! The idea of steps with few rules and facts comes from Bogaerts, Gamba and Guns, "A framework for step-wise
//! explaining how to solve constraint satisfaction problems".

mod audit;
mod case_lists;
mod cases;
mod deduction;
mod distil;
mod drawing;
mod english;
mod houses;
mod names;
mod parts;
mod plan;
mod reasoner;
mod reasons;
mod rulebook;
mod score;
mod sheet;
mod singles;
mod speech;
mod step;
mod subsets;
mod suppose;
mod table;
mod trail;
mod unknowns;
mod vocabulary;
mod writer;

pub use score::{Grade, Rating};
pub use step::{Explanation, Figure, Relation, Statement, Step, StepCases, Technique};
pub use table::{LogicEntry, LogicTable};

use super::verify::{Answer, Visitor, reading_of};
use crate::compile::Compiled;
use crate::eval::{Eval, Valued};
use crate::file::Loaded;
use crate::limits::Budget;
use crate::model::Domains;
use crate::solve::{Options, Shown, Status, Verdict, search, with_puzzle};
use reasoner::Reasoner;
use rulebook::Rulebook;
use vocabulary::Vocabulary;

/// Goes on from `answer`, which must be right so far.
pub fn explain(loaded: &Loaded, answer: &Answer, is_hint: bool, budget: &Budget) -> (Verdict, Explanation) {
    let mut explanation = Explanation { is_hint, ..Explanation::default() };
    let reading = reading_of(loaded, answer, budget);
    let verdict = with_puzzle(loaded, &[], budget, |eval, grace, verdict| {
        let explain = if eval.program.is_plan { plan::explain } else { unknowns::explain };
        explain(eval, grace, &reading, verdict, &mut explanation)
    });
    if verdict.request.is_plan && verdict.status == Status::Unsolvable && verdict.reasons.is_empty() {
        // A search from the start keeps track of why the goal is out of reach.
        let options = Options { threads: 1, ..Options::default() };
        let mut sink = Visitor { visit: |_: &Shown| true, wants_pictures: false };
        let result = search(loaded, &[], &options, budget, &mut sink, super::impasse::diagnose);
        return (result.verdict, explanation);
    }
    (verdict, explanation)
}

/// The grade and the score that `explain` gives a puzzle with one solution, unless it is harder than `most`.
/// To be called straight after compiling. It makes no words and no pictures.
pub fn grade(eval: &mut Eval, compiled: &Compiled, solution: Domains, most: Grade) -> Valued<Option<Rating>> {
    let rules = compiled.demands();
    let vocabulary = Vocabulary::new(eval, &rules, false)?;
    let rulebook = Rulebook::new(eval, &vocabulary, &rules, &[])?;
    let mut reasoner = Reasoner::new(eval, &vocabulary, rulebook);
    reasoner.aim_at(&compiled.unknowns, &solution)?;
    reasoner.is_unique = true;
    reasoner.ceiling = most.ceiling();
    reasoner.begin(&[])?;
    if !reasoner.finish()? {
        return Ok(None);
    }
    let rating = Rating::of(reasoner.all_steps()?.iter().map(|step| step.effort));
    Ok((rating.grade <= most).then_some(rating))
}
