//! A puzzle with unknowns and one of its solutions: where the tools for setters start.

use super::assume::solutions;
use super::conflict::Conflict;
use crate::compile::Compiled;
use crate::diagnostic::{Code, Fault};
use crate::engine::Engine;
use crate::eval::{Eval, Valued};
use crate::limits::Budget;
use crate::model::{DomainView, Domains, Fact, Var};
use crate::solve::optimize::{BestSolution, Optimizer};
use crate::solve::{Status, Verdict};

pub struct Posed {
    /// What holds beyond the rules, because only the best solutions count.
    pub best: Vec<Fact>,
    pub solution: Domains,
}

/// Finds a best solution in which `given` holds. If there is none, the verdict says why.
pub fn pose<'p>(
    eval: &mut Eval<'p>,
    compiled: &Compiled,
    given: &[Fact],
    threads: usize,
    grace: &'p Budget,
    verdict: &mut Verdict,
) -> Valued<Option<Posed>> {
    verdict.status = Status::Unsolvable;
    verdict.complete = true;
    if let Some(slot) = compiled.empty_slot {
        Conflict::of_empty_domain(eval, slot).explain(verdict);
        return Ok(None);
    }
    let mut engine = Engine::new(eval.budget, threads);
    let unknowns = &compiled.unknowns[..];
    let mut demands = [given, &compiled.demands()].concat();
    let solution = match &compiled.objective {
        None => solutions(eval, &mut engine, unknowns, &demands, 1)?.pop(),
        Some(objective) => {
            let engine = &mut engine;
            let mut optimizer = Optimizer {
                eval,
                engine,
                unknowns,
                demands,
                may_break_symmetry: true,
                best: None,
                bound: None,
            };
            optimizer.run(objective)?;
            demands = optimizer.demands;
            optimizer.best.map(|BestSolution { solution, value }| {
                verdict.set_objective(&value);
                verdict.optimal = true;
                verdict.maximizes = objective.maximize;
                solution
            })
        }
    };
    verdict.stats = engine.stats;
    eval.open_all();
    let Some(solution) = solution else {
        Conflict::among_rules(eval, compiled, given, grace)?.explain(verdict);
        return Ok(None);
    };
    verdict.status = Status::Solved;
    // The optimizer only adds to the end of the demands.
    debug_assert!(demands.starts_with(given));
    Ok(Some(Posed { best: demands.split_off(given.len() + compiled.passes.len()), solution }))
}

/// The fact that some unknown other than a helper is not as in a solution.
pub fn differs(eval: &mut Eval, unknowns: &[Var], solution: &Domains) -> Fact {
    let shown = unknowns.iter().filter(|&&var| !eval.circuit.is_helper(var));
    let same: Vec<Fact> = shown.flat_map(|&var| solution.describe(var)).collect();
    !eval.circuit.all(same)
}

/// The variable that holds the position of a slot's value. A slot with one possible value has none.
pub fn slot_var(eval: &Eval, slot: usize) -> Valued<Option<Var>> {
    let mut vars = eval.variables.position_sum(slot).into_iter().flat_map(|sum| sum.vars());
    match (vars.next(), vars.next()) {
        (var, None) => Ok(var),
        _ => {
            let message = format!("{} has too many possible values to go through", eval.slot_name(slot));
            let fault = Fault::new(Code::SizeLimit, eval.slot_span(slot), message);
            Err(fault.help("give it a range of at most 2 ** 61 values").into())
        }
    }
}

/// Refuses a puzzle of moves.
pub fn needs_unknowns(eval: &Eval, tool: &str) -> Valued<()> {
    if !eval.program.is_plan {
        return Ok(());
    }
    let message = format!("{tool} works on puzzles with [find], and this is a puzzle of moves");
    let fault = Fault::new(Code::BadOption, eval.program.loaded.fallback(), message);
    Err(fault.help("`--unique` tells whether it has just one plan").into())
}
