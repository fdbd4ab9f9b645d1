//! The methods that may take part in the race on a model, and the share of the work that each gets.
//!
//! A direct search is one that does not learn: backtracking, or exact cover in its place. Its nodes are cheap,
//! and it can estimate how much is left. It gets most of the work while that estimate says that it will finish
//! soon, and little otherwise. This is how learning is switched off where it does not pay.

use super::runner::{Runner, RunnerHandle};
use super::task::ModelTask;
use super::{Enumerator, Goal, Solver, SolverConfig, cover, knapsack, relax, repair};
use crate::engine::schedule::{Candidate, Power, Started, WHOLE_ROUND};
use crate::engine::tuning::Band;
use crate::engine::{Method, Strategy};
use crate::model::Model;

pub fn candidates<'a>() -> Vec<Candidate<ModelTask<'a>>> {
    let candidate = |method, power, share, start| Candidate { method, power, share, start };
    vec![
        candidate(
            Method::Knapsack,
            Power::Finite,
            knapsack_share as fn(&ModelTask<'a>, u64) -> u64,
            knapsack::start as fn(&mut ModelTask<'a>) -> _,
        ),
        candidate(Method::LinearRelaxation, Power::Finite, relaxation_share, relax::start),
        candidate(Method::LocalSearch, Power::Endless, local_search_share, repair::start),
        candidate(Method::ExactCover, Power::Finite, cover_share, start_cover),
        candidate(Method::Backtracking, Power::Fallback, backtracking_share, start_backtracking),
        candidate(Method::ClauseLearning, Power::Finite, learning_share, start_learning),
    ]
}

/// A fresh enumerator of the same method as one that has run on this model.
pub fn enumerator(method: Method, model: &Model, config: SolverConfig) -> Box<dyn Enumerator> {
    if method == Method::ExactCover
        && let Some(search) = cover::cover(model)
    {
        return search;
    }
    Box::new(Solver::new(model, SolverConfig { learn: method == Method::ClauseLearning, ..config }))
}

fn start_cover<'a>(task: &mut ModelTask<'a>) -> Started<ModelTask<'a>> {
    Ok(cover::cover(&task.model).map(|search| RunnerHandle::add(search, task)))
}

fn start_backtracking<'a>(task: &mut ModelTask<'a>) -> Started<ModelTask<'a>> {
    let config = SolverConfig { guided: wants_few(task), ..task.solver_config() };
    Ok(Some(RunnerHandle::add(Box::new(Solver::new(&task.model, config)), task)))
}

fn start_learning<'a>(task: &mut ModelTask<'a>) -> Started<ModelTask<'a>> {
    let config = SolverConfig { learn: true, ..task.solver_config() };
    Ok(Some(RunnerHandle::add(Box::new(Solver::new(&task.model, config)), task)))
}

fn wants_few(task: &ModelTask) -> bool {
    matches!(task.goal, Goal::Collect(..=2))
}

/// Whether the methods other than backtracking and learning may run.
fn is_open_race(task: &ModelTask) -> bool {
    matches!(task.strategy, Strategy::Auto | Strategy::Hurried)
}

pub fn direct_runner<'t>(task: &'t ModelTask) -> Option<&'t Runner> {
    task.runner(Method::ExactCover).or(task.runner(Method::Backtracking))
}

/// Whether the direct search still has the task to itself.
fn is_head_start(task: &ModelTask, spent: u64) -> bool {
    let tuning = task.tuning();
    match task.strategy {
        Strategy::Backtracking => true,
        Strategy::Learning => false,
        _ => {
            let fails_seldom = |direct: &Runner| direct.search.stats().failures <= tuning.failures_alone;
            spent == 0
                || spent < tuning.setup_per_part * task.model.size() as u64
                    && direct_runner(task).is_some_and(fails_seldom)
        }
    }
}

fn direct_share(task: &ModelTask, spent: u64) -> u64 {
    if task.strategy == Strategy::Learning {
        return 0;
    }
    let Some(direct) = direct_runner(task).filter(|_| !is_head_start(task, spent)) else {
        return WHOLE_ROUND;
    };
    let tuning = task.tuning();
    let left = direct.remaining() / spent as f64;
    let (bands, is_in_lead): (&[Band], bool) = match task.goal {
        Goal::Collect(..=2) => (&tuning.direct_for_few, false),
        Goal::Collect(_) => {
            let rival = task.runner(Method::ClauseLearning).map_or(0, |learner| learner.found.len());
            (&tuning.direct_for_many, direct.found.len() > rival.max(2))
        }
        Goal::Minimize => {
            let has_best = task.best.as_ref().is_some_and(|best| best.finder == direct.search.method());
            (
                &tuning.direct_for_best,
                has_best && tuning.direct_for_best.iter().any(|band| left < band.horizon),
            )
        }
    };
    match bands.iter().find(|band| left < band.horizon) {
        _ if is_in_lead => tuning.direct_in_lead,
        Some(band) => band.share,
        None if spent < tuning.direct_patience || task.goal == Goal::Minimize => tuning.direct_on_trial,
        None => tuning.direct_last_resort,
    }
}

fn cover_share(task: &ModelTask, spent: u64) -> u64 {
    if is_open_race(task) { direct_share(task, spent) } else { 0 }
}

fn backtracking_share(task: &ModelTask, spent: u64) -> u64 {
    if task.runner(Method::ExactCover).is_some() { 0 } else { direct_share(task, spent) }
}

fn learning_share(task: &ModelTask, spent: u64) -> u64 {
    let direct = direct_share(task, spent);
    // A direct search that is doing well gets a thread to itself, if learning has another.
    if task.wanted_spares() > 0 && direct >= WHOLE_ROUND / 2 { 0 } else { WHOLE_ROUND - direct }
}

fn knapsack_share(task: &ModelTask, spent: u64) -> u64 {
    if is_open_race(task) && spent > 0 { WHOLE_ROUND } else { 0 }
}

fn relaxation_share(task: &ModelTask, spent: u64) -> u64 {
    let tuning = task.tuning();
    let setup = tuning.relaxation_setup_per_part * task.model.size() as u64;
    match task.goal {
        _ if task.strategy == Strategy::Learning => WHOLE_ROUND,
        _ if is_head_start(task, spent) => 0,
        Goal::Minimize if spent > setup => WHOLE_ROUND,
        Goal::Collect(_) if spent > setup + tuning.relaxation_delay => tuning.relaxation_share,
        _ => 0,
    }
}

fn local_search_share(task: &ModelTask, spent: u64) -> u64 {
    let tuning = task.tuning();
    if !is_open_race(task) || is_head_start(task, spent) {
        0
    } else if spent < tuning.local_search_burst {
        WHOLE_ROUND
    } else {
        tuning.local_search_share
    }
}
