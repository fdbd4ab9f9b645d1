//! The methods that may take part in the race on a model, and how each is set up.

use super::branch::Guidance;
use super::runner::RunnerHandle;
use super::task::ModelTask;
use super::weights::ClauseWeights;
use super::{Enumerator, Goal, Solver, SolverConfig};
use super::{colouring, cover, knapsack, local, neighbourhoods, relax, restarts, shares, symmetries};
use crate::engine::Method;
use crate::engine::linear::LinearBound;
use crate::engine::schedule::{Candidate, Power, Started};
use crate::model::Model;

/// In the order of their turns.
pub fn candidates<'a>() -> [Candidate<ModelTask<'a>>; 12] {
    use Power::{Endless, Fallback, Finite};
    [
        Candidate {
            method: Method::Knapsack,
            power: Finite,
            share: shares::knapsack,
            start: knapsack::start,
        },
        Candidate {
            method: Method::SymmetryBreaking,
            power: Finite,
            share: shares::symmetry,
            start: symmetries::start,
        },
        Candidate {
            method: Method::ColouringAlone,
            power: Finite,
            share: shares::colouring,
            start: colouring::start,
        },
        Candidate {
            method: Method::LinearRelaxation,
            power: Finite,
            share: shares::relaxation,
            start: relax::start,
        },
        Candidate {
            method: Method::LocalSearch,
            power: Endless,
            share: shares::local_search,
            start: local::start,
        },
        Candidate { method: Method::ExactCover, power: Finite, share: shares::cover, start: start_cover },
        Candidate {
            method: Method::Backtracking,
            power: Fallback,
            share: shares::backtracking,
            start: start_backtracking,
        },
        Candidate {
            method: Method::WeighingClauses,
            power: Finite,
            share: shares::weighing,
            start: start_weighing,
        },
        Candidate {
            method: Method::BranchAndBound,
            power: Finite,
            share: shares::branch_and_bound,
            start: start_branch_and_bound,
        },
        Candidate {
            method: Method::ClauseLearning,
            power: Finite,
            share: shares::learning,
            start: start_learning,
        },
        Candidate {
            method: Method::RandomRestarts,
            power: Finite,
            share: shares::restarts,
            start: restarts::start,
        },
        Candidate {
            method: Method::Neighbourhoods,
            power: Endless,
            share: shares::neighbourhoods,
            start: neighbourhoods::start,
        },
    ]
}

/// A fresh enumerator of a method that has listed solutions of this model.
pub fn enumerator(method: Method, model: &Model, config: SolverConfig) -> Box<dyn Enumerator> {
    let special = match method {
        Method::ExactCover => cover::cover(model, config),
        Method::WeighingClauses => weighing(model, config),
        _ => None,
    };
    let learn = method == Method::ClauseLearning;
    special.unwrap_or_else(|| Box::new(Solver::new(model, SolverConfig { learn, ..config })))
}

fn weighing(model: &Model, config: SolverConfig) -> Option<Box<dyn Enumerator>> {
    let weights = ClauseWeights::new(model)?;
    let mut solver = Solver::new(model, config);
    solver.brancher.weights = Some(weights);
    solver.method = Method::WeighingClauses;
    Some(Box::new(solver))
}

fn start_weighing<'a>(task: &mut ModelTask<'a>) -> Started<ModelTask<'a>> {
    Ok(weighing(&task.model, task.solver_config()).map(|search| RunnerHandle::add(search, task)))
}

fn start_cover<'a>(task: &mut ModelTask<'a>) -> Started<ModelTask<'a>> {
    Ok(cover::cover(&task.model, task.solver_config()).map(|search| RunnerHandle::add(search, task)))
}

fn start_backtracking<'a>(task: &mut ModelTask<'a>) -> Started<ModelTask<'a>> {
    let guidance = if matches!(task.goal, Goal::Collect(..=2)) { Guidance::AtFirst } else { Guidance::Never };
    let solver = Solver::new(&task.model, SolverConfig { guidance, ..task.solver_config() });
    Ok(Some(RunnerHandle::add(Box::new(solver), task)))
}

fn start_learning<'a>(task: &mut ModelTask<'a>) -> Started<ModelTask<'a>> {
    Ok(Some(RunnerHandle::add(Box::new(task.learner(0)), task)))
}

/// A search that learns, with the linear relaxation as one more propagator and as its guide.
fn start_branch_and_bound<'a>(task: &mut ModelTask<'a>) -> Started<ModelTask<'a>> {
    let Some(bound) = task
        .model
        .objective
        .filter(|_| task.has_room_for_more())
        .and_then(|_| LinearBound::new(task.model.clone()))
    else {
        return Ok(None);
    };
    let config = SolverConfig { learn: true, guidance: Guidance::Always, ..task.solver_config() };
    let mut solver = Solver::new(&task.model, config);
    solver.network.post_new(&task.model, vec![Box::new(bound)]);
    solver.method = Method::BranchAndBound;
    Ok(Some(RunnerHandle::add(Box::new(solver), task)))
}
