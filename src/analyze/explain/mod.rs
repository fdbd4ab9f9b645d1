//! Solves a puzzle in steps that a person can follow.
//!
//! The `reasoner` finds out all it can with the simplest technique, and `steps` picks out the part of
//! that which settles something. The idea of steps with few rules and facts comes from Bogaerts, Gamba
//! and Guns, "A framework for step-wise explaining how to solve constraint satisfaction problems".

mod deduction;
mod plan;
mod reasoner;
mod rulebook;
mod steps;
mod suppose;
mod teller;
mod terms;
mod trail;
mod wording;

pub use deduction::{Grade, Technique};
pub use terms::{Relation, Statement};

use super::posed::pose;
use super::verify::{Answer, AnswerReading, Claims, Visitor, reading_of};
use crate::compile::{Compiled, compile};
use crate::eval::{Eval, Valued};
use crate::file::Loaded;
use crate::limits::Budget;
use crate::model::{DomainView, Domains, Fact, Var};
use crate::picture::Picture;
use crate::solve::find::accept;
use crate::solve::{
    Options, Shown, Status, Verdict, internal, search, shown_values, stop_on_errors, with_puzzle,
};
use crate::value::Value;
use deduction::Deduction;
use reasoner::Reasoner;
use rulebook::Rulebook;
use teller::Teller;
use terms::Terms;
use wording::Writer;

pub struct Step {
    pub technique: Technique,
    pub rules: Vec<String>,
    pub known: Vec<Statement>,
    pub supposed: Option<Statement>,
    /// The smaller steps that it is made of.
    pub chain: Vec<Step>,
    /// Empty when a rule breaks.
    pub conclusions: Vec<Statement>,
    pub board: Option<Picture>,
}

#[derive(Default)]
pub struct Explanation {
    pub is_hint: bool,
    /// The board before the first step.
    pub board: Option<Picture>,
    pub steps: Vec<Step>,
    /// With the number of the first step that is that hard.
    pub grade: Option<(Grade, usize)>,
    pub solution: Option<Vec<(String, Value)>>,
}

impl Explanation {
    /// A large board is drawn for a hint, but not for each of the thousands of steps that it takes.
    fn draws_steps(&self) -> bool {
        self.board.as_ref().is_some_and(|board| self.is_hint || board.cells.len() <= 1_000)
    }
}

/// Goes on from `answer`, which must be right so far.
pub fn explain(loaded: &Loaded, answer: &Answer, is_hint: bool, budget: &Budget) -> (Verdict, Explanation) {
    let mut explanation = Explanation { is_hint, ..Explanation::default() };
    let reading = reading_of(loaded, answer, budget);
    let verdict = with_puzzle(loaded, &[], budget, |eval, grace, verdict| {
        let explain = if eval.program.is_plan { plan::explain } else { explain_unknowns };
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

fn explain_unknowns<'p>(
    eval: &mut Eval<'p>,
    grace: &'p Budget,
    reading: &AnswerReading,
    verdict: &mut Verdict,
    out: &mut Explanation,
) -> Valued<()> {
    let compiled = compile(eval, true)?;
    stop_on_errors(eval)?;
    let terms = Terms::new(eval)?;
    let claims: Vec<Fact> = Claims::read(eval, reading)?.facts.iter().map(|claim| claim.fact).collect();
    // One thread, so that a puzzle with several solutions is always explained by the same one.
    let Some(posed) = pose(eval, &compiled, &claims, 1, grace, verdict)? else { return Ok(()) };
    let rules: Vec<Fact> = compiled.passes.iter().map(|pass| pass.fact).chain(posed.best).collect();
    let (rulebook, start) = Rulebook::new(eval, &terms, &compiled.unknowns, &rules, &claims)?;
    let objective = verdict.objective.as_ref().map_or("", |(text, _)| text);
    let mut writer = Writer {
        terms: &terms,
        passes: &compiled.passes,
        objective: format!("the objective is {objective}, the best that can be reached"),
        known: start.clone(),
        board: None,
    };
    writer.fill_in(eval, compiled.unknowns.iter().copied());
    let mut teller =
        Teller::new(Reasoner::new(eval, (rulebook, start), &compiled.unknowns, posed.solution.clone()));
    let clues = teller.clues()?;
    if out.is_hint {
        return hint(teller, &clues, writer, out);
    }
    writer.begin(teller.reasoner.eval, out)?;
    let mut steps = Some(clues);
    let mut hardest = Grade::Easy;
    let mut first_that_hard = 1;
    while let Some(some) = steps {
        for step in some {
            writer.write(teller.reasoner.eval, &step, out)?;
            if step.grade() > hardest {
                hardest = step.grade();
                first_that_hard = out.steps.len();
            }
        }
        steps = teller.next_steps()?;
    }
    let is_reached =
        |&var: &Var| writer.known.is_fixed(var) && writer.known.low(var) == posed.solution.low(var);
    if !teller.reasoner.targets.iter().all(is_reached) {
        return Err(internal("the explanation does not end at the solution"));
    }
    accept(eval, &posed.solution)?;
    out.grade = Some((hardest, first_that_hard));
    out.solution = Some(shown_values(eval, |_| true)?);
    Ok(())
}

fn hint(mut teller: Teller, clues: &[Deduction], mut writer: Writer, out: &mut Explanation) -> Valued<()> {
    let Reasoner { eval, targets, solution, .. } = &mut teller.reasoner;
    // A value that stands in the puzzle already is no hint.
    for clue in clues.iter().filter(|clue| matches!(clue.conclusions[..], [fact] if fact.single().is_some()))
    {
        if writer
            .passes
            .get(clue.rules[0])
            .is_some_and(|pass| eval.program.rules[pass.rule].item.at.is_some())
        {
            writer.learn(eval, clue);
        }
    }
    writer.begin(eval, out)?;
    // Nor is a cell that stays empty, as long as there is something to put on the board.
    let is_empty = |var: &Var| {
        let value = |slot: usize| eval.variables.slots[slot].domain.item(solution.low(*var) as u128);
        matches!(writer.terms.slot(*var).map(value), Some(Value::Bool(false, _)))
    };
    let (empty, filled): (Vec<Var>, Vec<Var>) =
        targets.iter().copied().filter(|&var| !writer.known.is_fixed(var)).partition(is_empty);
    let step = teller.hint(&writer.known, if filled.is_empty() { &empty } else { &filled })?;
    step.map_or(Ok(()), |step| writer.write(teller.reasoner.eval, &step, out))
}

/// The grade that `explain` gives a puzzle with one solution, unless it is harder than `most`.
/// To be called straight after compiling.
pub fn grade(eval: &mut Eval, compiled: &Compiled, solution: Domains, most: Grade) -> Valued<Option<Grade>> {
    let terms = Terms::new(eval)?;
    let rulebook = Rulebook::new(eval, &terms, &compiled.unknowns, &compiled.demands(), &[])?;
    let mut teller = Teller::new(Reasoner::new(eval, rulebook, &compiled.unknowns, solution));
    teller.reasoner.most = most;
    teller.reasoner.is_unique = true;
    teller.clues()?;
    let mut hardest = Grade::Easy;
    while let Some(steps) = teller.next_steps()? {
        hardest = steps.iter().map(Deduction::grade).fold(hardest, Grade::max);
    }
    Ok(teller.reasoner.is_done().then_some(hardest))
}
