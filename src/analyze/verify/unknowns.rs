//! Judges an answer to a puzzle with unknowns.

use super::claims::{Claim, Claims, fits};
use super::{AnswerReading, Findings, identity};
use crate::analyze::allowance::Allowance;
use crate::analyze::assume::{ProofEffort, Switches, assume, cone, learning_solver, pare_down, solutions};
use crate::analyze::conflict::Conflict;
use crate::compile::{Compiled, Lowering, compile};
use crate::diagnostic::listing;
use crate::engine::{Engine, Enumerator, Goal, SearchStatus};
use crate::eval::{Eval, Stop, Valued};
use crate::limits::Budget;
use crate::model::{DomainView, Domains, Fact, Var};
use crate::picture::Picture;
use crate::solve::find::{accept, each_solution, model};
use crate::solve::optimize::{BestSolution, Optimizer};
use crate::solve::tree::board_of;
use crate::solve::{Culprit, Status, Verdict, shown_values, stop_on_errors};
use rustc_hash::FxHashSet;
use std::time::Duration;

/// The limits on narrowing down which parts of an answer are to blame.
const BLAME_PATIENCE: Duration = Duration::from_secs(2);
const BLAME_WORK: u64 = 3_000_000;
const MOST_PARED: usize = 1_000;

pub fn judge<'p>(
    eval: &mut Eval<'p>,
    grace: &'p Budget,
    reading: &AnswerReading,
    threads: usize,
    verdict: &mut Verdict,
    findings: &mut Findings,
) -> Valued<()> {
    let compiled = compile(eval, true)?;
    stop_on_errors(eval)?;
    verdict.status = Status::Unsolvable;
    if let Some(slot) = compiled.empty_slot {
        Conflict::of_empty_domain(eval, slot).explain(verdict);
        return Ok(());
    }
    let claims = Claims::read(eval, reading)?;
    let facts: Vec<Fact> = claims.facts.iter().map(|claim| claim.fact).collect();
    findings.has_gaps = claims.has_gaps;
    findings.is_blank = claims.has_gaps && facts.is_empty() && claims.searched.is_empty();
    findings.has_strange_item = claims.has_strange_item;
    findings.is_whole = is_whole(eval, reading, &claims, &facts)?;
    if reading.is_drawn {
        findings.picture = draw(eval, &compiled, &facts)?;
    }
    let mut engine = Engine::new(eval.budget, threads);
    let demands = [compiled.demands(), facts.clone()].concat();
    if find_match(eval, &mut engine, &compiled, &claims, &demands)? {
        verdict.status = Status::Solved;
        if findings.is_whole && reading.is_listed {
            findings.solutions.push(identity(&shown_values(eval, |_| true)?));
        }
        if findings.is_whole {
            best_objective(eval, &mut engine, &compiled, &claims, demands, verdict)?;
        }
    } else if !claims.searched.is_empty()
        && !solutions(eval, &mut engine, &compiled.unknowns, &demands, 1)?.is_empty()
    {
        let names = listing(claims.searched.iter().map(|(shown, _)| format!("`{}`", shown.name)), "and");
        verdict.reasons.push(format!("No solution has this {names}."));
        verdict.conflict = Some(Vec::new());
        verdict.conflict_minimal = true;
    } else {
        eval.open_all();
        reject(eval, grace, &compiled, &claims.facts, &facts, verdict, findings)?;
    }
    verdict.stats = engine.stats;
    Ok(())
}

/// The unknowns that the answer fixes by itself. `None` if it contradicts itself.
fn draw(eval: &mut Eval, compiled: &Compiled, facts: &[Fact]) -> Valued<Option<Picture>> {
    let mut solver = learning_solver(
        eval,
        &Lowering { unknowns: &compiled.unknowns, demands: facts, ..Lowering::default() },
    )?;
    if assume(&mut solver, &[], ProofEffort::Propagation, eval.budget)? == SearchStatus::Exhausted {
        return Ok(None);
    }
    board_of(eval, solver.domains(), &compiled.demands())
}

/// Whether the answer gives every shown value or every unknown, or enough to fix them without the rules.
fn is_whole(eval: &mut Eval, reading: &AnswerReading, claims: &Claims, facts: &[Fact]) -> Valued<bool> {
    let program = eval.program;
    let gives = |name: &str| reading.entries.iter().any(|entry| &*entry.name == name);
    if !claims.has_gaps && !program.show.is_empty() && program.show.iter().all(|shown| gives(shown.name)) {
        return Ok(true);
    }
    let sums = (0..eval.variables.slots.len()).filter_map(|slot| eval.variables.position_sum(slot));
    let unknowns: Vec<_> =
        sums.flat_map(|sum| sum.vars()).filter(|&var| !eval.circuit.is_helper(var)).collect();
    let mut solver =
        learning_solver(eval, &Lowering { unknowns: &unknowns, demands: facts, ..Lowering::default() })?;
    assume(&mut solver, &[], ProofEffort::Propagation, eval.budget)?;
    let ends: FxHashSet<Var> = claims.tour_ends.iter().flat_map(|&end| cone(&eval.circuit, end)).collect();
    Ok(unknowns.iter().all(|&var| solver.domains().is_fixed(var) || ends.contains(&var)))
}

/// Looks for a solution that agrees with the answer, and leaves it in the evaluator.
fn find_match<'p>(
    eval: &mut Eval<'p>,
    engine: &mut Engine,
    compiled: &Compiled,
    claims: &Claims<'p>,
    demands: &[Fact],
) -> Valued<bool> {
    if claims.searched.is_empty() {
        let found = solutions(eval, engine, &compiled.unknowns, demands, 1)?;
        return found.first().map_or(Ok(false), |solution| accept(eval, solution).map(|()| true));
    }
    let lowering = Lowering { unknowns: &compiled.unknowns, demands, ..Lowering::default() };
    // The likeliest answer is the one that `solve` prints, and a listing may come to that one late.
    let usual = model(eval, &Lowering { break_symmetry: true, ..lowering })?;
    let (found, result) = engine.solve(usual, Goal::Collect(1));
    result?;
    let Some(first) = found.first() else { return Ok(false) };
    if shows_searched(eval, claims, first)? {
        return Ok(true);
    }
    let mut is_found = false;
    each_solution(engine, model(eval, &lowering)?, None, |solution| {
        is_found = shows_searched(eval, claims, solution)?;
        Ok(!is_found)
    })?;
    Ok(is_found)
}

/// Whether a solution has the shown values that only a search can check. If so, it is left in the evaluator.
fn shows_searched<'p>(eval: &mut Eval<'p>, claims: &Claims<'p>, solution: &Domains) -> Valued<bool> {
    eval.set_solution(solution);
    for (shown, written) in &claims.searched {
        let value = eval.known_entry(*shown)?;
        if !fits(eval, &value, written)? {
            return Ok(false);
        }
    }
    accept(eval, solution).map(|()| true)
}

/// An answer may leave helpers open, which then take their best values.
fn best_objective<'p>(
    eval: &mut Eval<'p>,
    engine: &mut Engine,
    compiled: &Compiled,
    claims: &Claims<'p>,
    mut demands: Vec<Fact>,
    verdict: &mut Verdict,
) -> Valued<()> {
    let Some((objective, entry)) = compiled.objective.as_ref().zip(eval.program.objective()) else {
        return Ok(());
    };
    verdict.maximizes = objective.maximize;
    if claims.searched.is_empty() {
        let unknowns = &compiled.unknowns;
        let mut optimizer =
            Optimizer { eval, engine, unknowns, demands, may_break_symmetry: true, best: None, bound: None };
        optimizer.run(objective)?;
        if let Some(BestSolution { value, .. }) = &optimizer.best {
            verdict.set_objective(value);
        }
        return Ok(());
    }
    loop {
        let value = eval.known_entry(entry)?;
        verdict.set_objective(&value);
        let (low, high) =
            if objective.maximize { (&value, &objective.value) } else { (&objective.value, &value) };
        demands.push(eval.less(low, high)?);
        if !find_match(eval, engine, compiled, claims, &demands)? {
            return Ok(());
        }
        demands.pop();
    }
}

fn reject<'p>(
    eval: &mut Eval<'p>,
    grace: &'p Budget,
    compiled: &Compiled,
    claims: &[Claim],
    facts: &[Fact],
    verdict: &mut Verdict,
    findings: &mut Findings,
) -> Valued<()> {
    let sources = &eval.program.loaded.sources;
    let culprit = |claim: &Claim| Culprit { rule: claim.text.clone(), location: sources.locate(claim.place) };
    let switches = Switches::new(eval, compiled.passes.iter().map(|pass| pass.fact));
    let mut solver = learning_solver(
        eval,
        &Lowering { demands: facts, switched: &switches.pairs, ..Lowering::default() },
    )?;
    if assume(&mut solver, &[], ProofEffort::Propagation, eval.budget)? == SearchStatus::Exhausted {
        let impossible = claims.iter().find(|claim| claim.fact == Fact::FALSE);
        findings.blamed = match impossible {
            Some(impossible) => vec![culprit(impossible)],
            None => blame(eval, &[], facts)?.into_iter().flatten().map(|at| culprit(&claims[at])).collect(),
        };
        let against = impossible.and_then(|claim| claim.against.clone());
        let rule = against.unwrap_or("every unknown has one value that its `in` allows".into());
        let location = findings.blamed.first().and_then(|first| first.location.clone());
        findings.broken = vec![Culprit { rule, location }];
        verdict.conflict = Some(findings.broken.clone());
        verdict.conflict_minimal = true;
        return Ok(());
    }
    let mut broken = Vec::new();
    for (at, pass) in compiled.passes.iter().enumerate() {
        if assume(&mut solver, &[switches.on(at)], ProofEffort::Propagation, eval.budget)?
            == SearchStatus::Exhausted
        {
            broken.push(pass);
        }
    }
    let rules = broken.first().map_or_else(|| compiled.demands(), |pass| vec![pass.fact]);
    let blamed = blame(eval, &rules, facts)?;
    findings.blamed = blamed.iter().flatten().map(|&at| culprit(&claims[at])).collect();
    if blamed.is_some_and(|blamed| blamed.is_empty()) {
        findings.is_hopeless = true;
        Conflict::among_rules(eval, compiled, &[], grace)?.explain(verdict);
        return Ok(());
    }
    let mut conflict;
    if broken.is_empty() {
        conflict = Conflict::among_rules(eval, compiled, facts, grace)?;
        if conflict.rules.len() == 1 {
            findings.broken = conflict.rules.clone();
        }
    } else {
        conflict = Conflict::of_passes(eval, &broken)?;
        findings.broken = conflict.rules.clone();
        conflict.rules.truncate(1);
    }
    conflict.explain(verdict);
    Ok(())
}

/// The positions of a few claims that cannot hold together with `rules`, unless that takes too long to tell.
fn blame(eval: &mut Eval, rules: &[Fact], claims: &[Fact]) -> Valued<Option<Vec<usize>>> {
    let switches = Switches::new(eval, claims.iter().copied());
    let mut allowance = Allowance::of_search(BLAME_PATIENCE, eval.budget);
    let mut solver = learning_solver(
        eval,
        &Lowering { demands: rules, switched: &switches.pairs, ..Lowering::default() },
    )?;
    let mut core_of = |chosen: &[usize]| -> Valued<Option<Vec<usize>>> {
        if allowance.is_spent() {
            return Ok(None);
        }
        let cube: Vec<Fact> = chosen.iter().map(|&at| switches.on(at)).collect();
        let before = solver.work();
        // The verdict stands even if a limit ends this search.
        let status = assume(&mut solver, &cube, ProofEffort::Search(BLAME_WORK), eval.budget);
        allowance.spend(solver.work() - before);
        Ok((status == Ok(SearchStatus::Exhausted)).then(|| switches.among(&solver.core())))
    };
    let Some(mut core) = core_of(&Vec::from_iter(0..claims.len()))? else { return Ok(None) };
    if core.len() <= MOST_PARED {
        pare_down(&mut core, |others| Ok::<_, Stop>(core_of(others)?.is_some()))?;
    }
    Ok(Some(core))
}
