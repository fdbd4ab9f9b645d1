//! The share of each round that each method gets in the race on a model. The numbers are in `tuning`.
//!
//! A direct search is one that does not learn: backtracking, by either rule, or exact cover. Its nodes are cheap,
//! and it can estimate how much is left. The direct searches get most of the work while that estimate says that
//! one will finish soon, and little otherwise. This is how learning is switched off where it does not pay.

use super::Goal;
use super::cover::is_mostly_cover;
use super::runner::Runner;
use super::task::ModelTask;
use crate::engine::schedule::WHOLE_ROUND;
use crate::engine::tuning::Band;
use crate::engine::{Method, Strategy};

const DIRECT: [Method; 3] = [Method::ExactCover, Method::Backtracking, Method::WeighingClauses];

fn direct_runners<'t>(task: &'t ModelTask) -> impl Iterator<Item = &'t Runner> {
    let is_direct =
        |method| DIRECT.contains(&method) && !(method == Method::Backtracking && is_outdone(task));
    task.runners.iter().filter(move |runner| is_direct(runner.search.method()))
}

/// Whether a direct search that is made for this model has taken the place of plain backtracking. Exact cover of
/// a whole model visits no more nodes, and far faster. Weighing pays for its nodes where few solutions are wanted.
fn is_outdone(task: &ModelTask) -> bool {
    let wants_few = matches!(task.goal, Goal::Collect(..=2) | Goal::Minimize);
    is_all_cover(task) || wants_few && task.runner(Method::WeighingClauses).is_some()
}

fn is_all_cover(task: &ModelTask) -> bool {
    task.runner(Method::ExactCover).is_some_and(|cover| cover.search.is_specialised())
}

/// The direct search that finds solutions fastest, if many are wanted and it has found some; or else the one that
/// expects to finish first.
pub fn leading_direct<'t>(task: &'t ModelTask) -> Option<&'t Runner> {
    let pace = |runner: &Runner| {
        if runner.found.len() > 2 { runner.found.len() as f64 / runner.search.work() as f64 } else { 0.0 }
    };
    direct_runners(task)
        .min_by(|a, b| pace(b).total_cmp(&pace(a)).then(a.remaining().total_cmp(&b.remaining())))
}

/// Whether the first direct search still has the task to itself.
fn is_head_start(task: &ModelTask, spent: u64) -> bool {
    let tuning = task.tuning();
    match task.strategy {
        Strategy::Backtracking => true,
        Strategy::Learning => false,
        _ => {
            let fails_seldom = |direct: &Runner| direct.search.stats().failures <= tuning.failures_alone;
            spent == 0
                || spent < tuning.setup_per_part * task.model.size() as u64
                    && direct_runners(task).all(fails_seldom)
        }
    }
}

/// Whether every method may run by now.
fn is_open_race(task: &ModelTask, spent: u64) -> bool {
    matches!(task.strategy, Strategy::Auto | Strategy::Hurried) && !is_head_start(task, spent)
}

fn is_burst(task: &ModelTask, spent: u64) -> bool {
    spent < task.tuning().burst + task.tuning().burst_per_part * task.model.size() as u64
}

/// The share of all direct searches together.
fn direct(task: &ModelTask, spent: u64) -> u64 {
    if task.strategy == Strategy::Learning {
        return 0;
    }
    let Some(direct) = leading_direct(task).filter(|_| !is_head_start(task, spent)) else {
        return WHOLE_ROUND;
    };
    let tuning = task.tuning();
    let left = direct.remaining() / spent as f64;
    let (bands, is_in_lead): (&[Band], bool) = match task.goal {
        Goal::Collect(..=2) if direct.search.method() == Method::WeighingClauses => {
            (&tuning.weighing_for_few, false)
        }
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

/// One direct search's part of that.
fn among_direct(method: Method, task: &ModelTask, spent: u64) -> u64 {
    let share = direct(task, spent);
    let count = direct_runners(task).count() as u64;
    if count > 0 && is_head_start(task, spent) {
        return if task.runner(method).is_some() { share } else { 0 };
    }
    if spent < task.tuning().direct_trial {
        return share.div_ceil(count.max(1));
    }
    let is_leader = leading_direct(task).is_none_or(|leader| leader.search.method() == method);
    if is_leader { share } else { share.div_ceil(task.tuning().direct_lag) }
}

/// Exact cover goes first if little of the model lies outside it.
pub fn cover(task: &ModelTask, spent: u64) -> u64 {
    let goes_first = spent == 0 && task.strategy != Strategy::Backtracking && is_mostly_cover(&task.model);
    let has_started = task.runner(Method::ExactCover).is_some();
    if goes_first || has_started || is_open_race(task, spent) {
        among_direct(Method::ExactCover, task, spent)
    } else {
        0
    }
}

pub fn backtracking(task: &ModelTask, spent: u64) -> u64 {
    if is_outdone(task) { 0 } else { among_direct(Method::Backtracking, task, spent) }
}

pub fn weighing(task: &ModelTask, spent: u64) -> u64 {
    if is_open_race(task, spent) && !is_all_cover(task) {
        among_direct(Method::WeighingClauses, task, spent)
    } else {
        0
    }
}

pub fn learning(task: &ModelTask, spent: u64) -> u64 {
    let direct = direct(task, spent);
    // A direct search that is doing well gets a thread to itself, if learning has another.
    if task.wanted_spares() > 0 && direct >= WHOLE_ROUND / 2 { 0 } else { WHOLE_ROUND - direct }
}

pub fn knapsack(task: &ModelTask, spent: u64) -> u64 {
    match task.goal {
        Goal::Minimize if is_open_race(task, spent) => {
            match task.prospects.knapsacks < task.tuning().knapsacks_in_full {
                true => WHOLE_ROUND,
                false => task.tuning().knapsack_later,
            }
        }
        _ => 0,
    }
}

pub fn symmetry(task: &ModelTask, spent: u64) -> u64 {
    let delay =
        task.tuning().symmetry_delay + task.tuning().symmetry_delay_per_part * task.model.size() as u64;
    if is_open_race(task, spent) && spent >= delay { WHOLE_ROUND } else { 0 }
}

/// Two rounds' worth, since the other methods together take about as much.
pub fn colouring(task: &ModelTask, spent: u64) -> u64 {
    if task.model.colouring.is_some() && is_open_race(task, spent) { 2 * WHOLE_ROUND } else { 0 }
}

pub fn relaxation(task: &ModelTask, spent: u64) -> u64 {
    let tuning = task.tuning();
    let delay = tuning.relaxation_delay + tuning.relaxation_setup_per_part * task.model.size() as u64;
    match task.strategy {
        Strategy::Learning => WHOLE_ROUND,
        _ if is_open_race(task, spent) && spent > delay => tuning.relaxation_share,
        _ => 0,
    }
}

pub fn branch_and_bound(task: &ModelTask, spent: u64) -> u64 {
    if task.goal != Goal::Minimize || !is_open_race(task, spent) {
        return 0;
    }
    let own = task.runner(Method::BranchAndBound).filter(|_| !is_burst(task, spent));
    let (Some(own), Some(best)) = (own, &task.best) else { return WHOLE_ROUND / 2 };
    let others = task.runners.iter().filter(|runner| runner.search.method() != Method::BranchAndBound);
    let rival = others.map(|runner| runner.floor).max().unwrap_or(0);
    let tuning = task.tuning();
    // Until its own dives have found a solution, the best may be far from the truth, and then says little of the bound.
    let doubt = if task.prospects.has_rounded { 1 } else { tuning.unrounded_doubt };
    if own.floor - rival > (best.value - own.floor) / doubt {
        tuning.branch_and_bound_strong
    } else {
        tuning.branch_and_bound_weak
    }
}

pub fn local_search(task: &ModelTask, spent: u64) -> u64 {
    let tuning = task.tuning();
    if !is_open_race(task, spent) || task.best.is_some() {
        0
    } else if is_burst(task, spent) {
        WHOLE_ROUND
    } else if task.prospects.fewest_broken <= tuning.nearly_solved {
        tuning.local_search_close
    } else {
        tuning.local_search_far
    }
}

pub fn restarts(task: &ModelTask, spent: u64) -> u64 {
    if !is_open_race(task, spent) {
        0
    } else if is_burst(task, spent) {
        task.tuning().restarts_in_burst
    } else {
        task.tuning().restarts_later
    }
}

pub fn neighbourhoods(task: &ModelTask, spent: u64) -> u64 {
    if !is_open_race(task, spent) || task.best.is_none() {
        0
    } else if is_burst(task, spent) || 2 * task.prospects.neighbourhood_success >= spent {
        task.tuning().neighbourhoods_improving
    } else {
        task.tuning().neighbourhoods_stalled
    }
}
