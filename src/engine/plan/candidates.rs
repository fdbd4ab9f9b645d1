//! Which searches apply to a question, and what share of the work each one gets.
//!
//! A search from the start that stores its states leads at first. As `PlanProgress` shows how it gets on, work passes
//! to the two-way search, and then to those that need little memory.

use super::best_first::BestFirstSearch;
use super::breadth_first::BreadthFirst;
use super::depth_first::{Counter, Finder};
use super::patterns::Tokens;
use super::task::{PlanTask, Stage};
use super::two_way::{self, TwoWay};
use super::{deepening, layers};
use crate::engine::schedule::{Candidate, Power, Started, WHOLE_ROUND};
use crate::engine::{Method, Strategy};

pub type Lineup<'t> = (Vec<Candidate<PlanTask<'t>>>, Strategy);

fn candidate<'t>(
    method: Method,
    power: Power,
    share: fn(&PlanTask<'t>, u64) -> u64,
    start: fn(&mut PlanTask<'t>) -> Started<PlanTask<'t>>,
) -> Candidate<PlanTask<'t>> {
    Candidate { method, share, start, power }
}

/// A forced method that has no part in this task leaves it to the usual shares.
fn lineup<'t>(candidates: Vec<Candidate<PlanTask<'t>>>, task: &PlanTask) -> Lineup<'t> {
    let strategy = match task.question.strategy {
        Strategy::Forced(forced) if candidates.iter().all(|each| each.method != forced) => Strategy::Auto,
        strategy => strategy,
    };
    (candidates, strategy)
}

pub fn for_one_plan<'t>(task: &PlanTask<'t>) -> Lineup<'t> {
    let question = task.question;
    if question.is_plain() || question.strategy == Strategy::Forced(Method::DepthFirst) {
        let only = candidate(Method::DepthFirst, Power::Fallback, |_, _| WHOLE_ROUND, Finder::start);
        return lineup(vec![only], task);
    }
    let mut all = Vec::new();
    let is_forced = |method| question.strategy == Strategy::Forced(method);
    if two_way::suits(task) && (!is_forced(Method::TwoWay) || task.reverse().is_some()) {
        all.push(candidate(Method::TwoWay, Power::Finite, two_way_share, TwoWay::start));
    }
    if !question.weighs_costs() {
        all.push(candidate(Method::BreadthFirst, Power::Finite, breadth_first_share, BreadthFirst::start));
    }
    all.push(candidate(best_first_method(task), Power::Finite, best_first_share, BestFirstSearch::start));
    if !is_forced(Method::PatternDatabases) || task.tokens().is_some() {
        all.push(candidate(
            Method::PatternDatabases,
            Power::Finite,
            patterns_share,
            deepening::with_patterns,
        ));
    }
    let wanders = may_wander(task);
    let power = if wanders { Power::Finite } else { Power::Fallback };
    all.push(candidate(Method::IdaStar, power, deepening_share, deepening::plain));
    if wanders {
        all.push(candidate(Method::DepthFirst, Power::Fallback, depth_first_share, Finder::start));
    }
    lineup(all, task)
}

pub fn for_counting<'t>(task: &PlanTask<'t>) -> Lineup<'t> {
    let mut all = Vec::new();
    if layers::applies(task) {
        all.push(candidate(Method::Layers, Power::Finite, layers_share, layers::start));
    }
    all.push(candidate(Method::DepthFirst, Power::Fallback, counter_share, Counter::start));
    lineup(all, task)
}

fn layers_share(task: &PlanTask, spent: u64) -> u64 {
    // Unless limits or a symmetry are in its way, the depth-first count is as fast where there is no cycle.
    let may_gain = task.question.has_limits() || task.notes.symmetry.is_some();
    match task.notes.progress.layers {
        Stage::Out => 0,
        _ if task.is_acyclic() || task.notes.progress.has_layers => WHOLE_ROUND,
        _ if may_gain && spent > 0 => WHOLE_ROUND / 2,
        _ => 0,
    }
}

fn counter_share(task: &PlanTask, spent: u64) -> u64 {
    match task.notes.progress.layers {
        Stage::Running => (WHOLE_ROUND - layers_share(task, spent)).max(task.tuning.partial_count_share),
        Stage::Waiting | Stage::Out => WHOLE_ROUND,
    }
}

pub fn best_first_method(task: &PlanTask) -> Method {
    if task.question.has_estimate { Method::AStar } else { Method::CheapestFirst }
}

/// Whether any plan will do and nothing points the way, so that the depth-first search is as good as any.
pub fn may_wander(task: &PlanTask) -> bool {
    task.question.wants_any() && !task.question.has_estimate
}

/// Whether IDA* is to be used from the first state.
fn is_eager(task: &PlanTask) -> bool {
    task.question.strategy == Strategy::Learning
}

pub fn needs_best_first(task: &PlanTask) -> bool {
    task.question.has_estimate || task.question.weighs_costs()
}

fn breadth_first_share(task: &PlanTask, spent: u64) -> u64 {
    // Where no state can come again, no plan can wander.
    let is_needless = needs_best_first(task) || may_wander(task) && task.is_acyclic();
    if is_needless { 0 } else { storing_share(task, spent) }
}

fn best_first_share(task: &PlanTask, spent: u64) -> u64 {
    if needs_best_first(task) { storing_share(task, spent) } else { 0 }
}

/// The two-way search does all that a search from the start does, except for following an estimate.
pub fn has_two_way_taken_over(task: &PlanTask) -> bool {
    task.notes.progress.two_way == Stage::Running && !task.question.has_estimate
}

fn two_way_share(task: &PlanTask, spent: u64) -> u64 {
    let progress = &task.notes.progress;
    let is_due = progress.frontier >= task.tuning.two_way_frontier && progress.one_way == Stage::Running;
    match progress.two_way {
        Stage::Waiting if !is_due || is_eager(task) => 0,
        // An estimate that pattern databases can improve on, or that keeps paths apart, is the better guide.
        _ if task.question.has_estimate && deepening_share(task, spent) + patterns_share(task, spent) > 0 => {
            task.tuning.guard_share * u64::from(progress.two_way == Stage::Running)
        }
        _ if task.question.has_estimate => task.tuning.beside_estimate_share,
        _ => storing_share(task, spent),
    }
}

fn storing_share(task: &PlanTask, spent: u64) -> u64 {
    let is_turning = || matches!(task.tokens(), Some(Tokens::Turning(_)));
    match (patterns_share(task, spent), deepening_share(task, spent)) {
        (0, 0) => WHOLE_ROUND,
        _ if is_eager(task) => 1,
        // Tables that do not add up are weak, so it is open which search will win.
        (1.., _) if is_turning() => WHOLE_ROUND,
        _ => task.tuning.guard_share,
    }
}

/// Whether the searches that store states have had their chance to finish alone, with `enough` states.
fn is_time_to_deepen(task: &PlanTask, enough: usize) -> bool {
    let progress = &task.notes.progress;
    let is_large = is_eager(task) || progress.stored >= enough && !task.notes.saw_free_move;
    !may_wander(task) && (progress.has_stopped_storing() || is_large && !task.question.wants_any())
}

fn patterns_share(task: &PlanTask, _: u64) -> u64 {
    let tuning = task.tuning;
    let enough = if task.question.has_estimate { tuning.deepen_after } else { tuning.blind_deepen_after };
    if task.notes.progress.patterns == Stage::Out || !is_time_to_deepen(task, enough) {
        return 0;
    }
    match task.tokens() {
        Some(Tokens::Turning(_))
            if !task.question.has_estimate && !is_time_to_deepen(task, tuning.turning_after) =>
        {
            0
        }
        Some(_) => WHOLE_ROUND,
        None => 0,
    }
}

fn deepening_share(task: &PlanTask, spent: u64) -> u64 {
    let progress = &task.notes.progress;
    let is_promising = task.question.has_estimate && progress.is_tree_like;
    let is_wanted = is_eager(task) || is_promising || progress.has_stopped_storing();
    let is_due = is_wanted && is_time_to_deepen(task, task.tuning.deepen_after);
    if is_due && patterns_share(task, spent) == 0 { WHOLE_ROUND } else { 0 }
}

fn depth_first_share(task: &PlanTask, _: u64) -> u64 {
    let progress = &task.notes.progress;
    let is_late = progress.has_stopped_storing() || progress.stored >= task.tuning.two_way_look;
    if is_late || task.is_acyclic() { WHOLE_ROUND } else { 0 }
}
