//! The clues that a puzzle does not need to have just one solution.

use super::assume::Switches;
use super::posed::{needs_unknowns, pose};
use super::rivals::{Rivals, drop_spare};
use crate::compile::{Lowering, compile};
use crate::diagnostic::{Code, Fault};
use crate::eval::{Eval, Pass, Valued};
use crate::file::Loaded;
use crate::limits::Budget;
use crate::model::Fact;
use crate::solve::{Culprit, Outcome, stop_on_errors, with_puzzle};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Spare {
    pub clues: usize,
    /// Each of these can go if all the others stay.
    pub each: Vec<Culprit>,
    /// These can all go, and then no other can.
    pub together: Vec<Culprit>,
}

type Clue = (Fact, Culprit);

/// The passes that point at a mark in the user's data; without any such, the rules of the file itself.
/// Passes with the same mark are one clue, since they go together. Also gives the facts of the other passes.
fn clues(eval: &mut Eval, passes: &[Pass]) -> Valued<(Vec<Clue>, Vec<Fact>)> {
    let (program, sources) = (eval.program, &eval.program.loaded.sources);
    let places = passes.iter().map(|pass| eval.name_and_place(pass)).collect::<Valued<Vec<_>>>()?;
    let is_marked = |at: usize| {
        let (rule, place) = (program.rules[passes[at].rule], places[at].1);
        place != rule.span && sources.is_users(place) && !matches!(sources.text(place), "." | "-" | "_")
    };
    let has_marks = (0..passes.len()).any(is_marked);
    let is_own = |at: usize| program.rules[passes[at].rule].document + 1 == program.loaded.documents.len();
    let (mut clues, mut others, mut by_mark) = (Vec::<Clue>::new(), Vec::new(), FxHashMap::default());
    for (at, pass) in passes.iter().enumerate() {
        if is_marked(at)
            && let Some(clue) = by_mark.get(&places[at].1).map(|&clue: &usize| &mut clues[clue])
        {
            clue.0 = eval.circuit.and(clue.0, pass.fact);
        } else if is_marked(at) || !has_marks && is_own(at) {
            by_mark.insert(places[at].1, clues.len());
            clues.push((
                pass.fact,
                Culprit { rule: places[at].0.clone(), location: sources.locate(places[at].1) },
            ));
        } else {
            others.push(pass.fact);
        }
    }
    Ok((clues, others))
}

pub fn spare(loaded: &Loaded, threads: usize, budget: &Budget) -> (Outcome, Spare) {
    let mut spare = Spare::default();
    let outcome = with_puzzle(loaded, &[], budget, |eval, grace, outcome| {
        needs_unknowns(eval, "--spare")?;
        if let Some(objective) = eval.program.objective() {
            let fault =
                Fault::new(Code::BadOption, objective.span, "--spare does not work with an objective");
            return Err(fault.help("write the best value as a rule in its place").into());
        }
        let compiled = compile(eval, false)?;
        stop_on_errors(eval)?;
        let Some(posed) = pose(eval, &compiled, &[], threads, grace, outcome)? else { return Ok(()) };
        let (clues, demands) = clues(eval, &compiled.passes)?;
        let switched = Switches::new(eval, clues.iter().map(|clue| clue.0)).pairs;
        let lowering = Lowering {
            unknowns: &compiled.unknowns,
            demands: &demands,
            switched: &switched,
            ..Lowering::default()
        };
        let mut rivals = Rivals::new(eval, &lowering, &posed.solution)?;
        let mut is_unique = |has: &dyn Fn(usize) -> bool| {
            let cube: Vec<Fact> =
                (0..clues.len()).map(|at| if has(at) { switched[at].0 } else { !switched[at].0 }).collect();
            rivals.find(&cube, budget).map(|rival| rival.is_none())
        };
        if !*outcome.unique.insert(is_unique(&|_| true)?) {
            return Ok(());
        }
        let mut each = Vec::new();
        for clue in 0..clues.len() {
            each.extend(is_unique(&|at| at != clue)?.then_some(clue));
        }
        let mut kept = each.clone();
        drop_spare(&mut kept, |kept, _| {
            is_unique(&|at| each.binary_search(&at).is_err() || kept.binary_search(&at).is_ok())
        })?;
        let named = |at: &usize| clues[*at].1.clone();
        let together = each.iter().filter(|at| kept.binary_search(at).is_err()).map(named).collect();
        spare = Spare { clues: clues.len(), each: each.iter().map(named).collect(), together };
        Ok(())
    });
    (outcome, spare)
}
