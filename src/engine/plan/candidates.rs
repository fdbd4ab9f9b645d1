//! Which searches apply to a question, and what share of the work each one gets.
//!
//! One search that stores its states leads at first. As `Notes` show how it gets on, work passes to those
//! that need little memory.

use super::best_first::BestFirstSearch;
use super::breadth_first::BreadthFirst;
use super::depth_first::{Counter, Finder};
use super::task::Task;
use super::{deepening, layers};
use crate::engine::schedule::{Candidate, Power, Started, WHOLE_ROUND};
use crate::engine::{Method, Strategy};

type Lineup<'t> = (Vec<Candidate<Task<'t>>>, Strategy);

fn candidate<'t>(
    method: Method,
    power: Power,
    share: fn(&Task<'t>, u64) -> u64,
    start: fn(&mut Task<'t>) -> Started<Task<'t>>,
) -> Candidate<Task<'t>> {
    Candidate { method, share, start, power }
}

/// A forced method that has no part in this task leaves it to the usual shares.
fn lineup<'t>(candidates: Vec<Candidate<Task<'t>>>, task: &Task) -> Lineup<'t> {
    let strategy = match task.question.strategy {
        Strategy::Forced(forced) if candidates.iter().all(|each| each.method != forced) => Strategy::Auto,
        strategy => strategy,
    };
    (candidates, strategy)
}

pub fn for_one_plan<'t>(task: &Task<'t>) -> Lineup<'t> {
    let question = task.question;
    if question.is_plain() || question.strategy == Strategy::Forced(Method::DepthFirst) {
        let only = candidate(Method::DepthFirst, Power::Fallback, |_, _| WHOLE_ROUND, Finder::start);
        return lineup(vec![only], task);
    }
    let mut all = Vec::new();
    if !question.weighs_costs() {
        all.push(candidate(Method::BreadthFirst, Power::Finite, breadth_first_share, BreadthFirst::start));
    }
    all.push(candidate(best_first_method(task), Power::Finite, best_first_share, BestFirstSearch::start));
    if question.strategy != Strategy::Forced(Method::PatternDatabases) || task.tokens().is_some() {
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

pub fn for_counting<'t>(task: &Task<'t>) -> Lineup<'t> {
    let mut all = Vec::new();
    if layers::applies(task) {
        all.push(candidate(Method::Layers, Power::Finite, |_, _| WHOLE_ROUND, layers::start));
    }
    // The scheduler gives it the whole round when nothing else is at work.
    let share = |task: &Task, _| task.tuning.partial_count_share * u64::from(layers::is_at_work(task));
    all.push(candidate(Method::DepthFirst, Power::Fallback, share, Counter::start));
    lineup(all, task)
}

pub fn best_first_method(task: &Task) -> Method {
    if task.question.has_estimate { Method::AStar } else { Method::CheapestFirst }
}

/// Whether any plan will do and nothing points the way, so that the depth-first search is as good as any.
pub fn may_wander(task: &Task) -> bool {
    task.question.wants_any() && !task.question.has_estimate
}

/// Whether IDA* is to be used from the first state.
fn is_eager(task: &Task) -> bool {
    task.question.strategy == Strategy::Learning
}

fn needs_best_first(task: &Task) -> bool {
    task.question.has_estimate || task.question.weighs_costs()
}

fn breadth_first_share(task: &Task, spent: u64) -> u64 {
    // Where no state can come again, no plan can wander.
    let is_needless = needs_best_first(task) || may_wander(task) && task.is_acyclic();
    if is_needless { 0 } else { storing_share(task, spent) }
}

fn best_first_share(task: &Task, spent: u64) -> u64 {
    if needs_best_first(task) { storing_share(task, spent) } else { 0 }
}

fn storing_share(task: &Task, spent: u64) -> u64 {
    match patterns_share(task, spent).max(deepening_share(task, spent)) {
        0 => WHOLE_ROUND,
        _ if is_eager(task) => 1,
        _ => task.tuning.guard_share,
    }
}

/// Whether the search that stores states has had its chance to finish alone.
fn is_time_to_deepen(task: &Task) -> bool {
    let notes = &task.notes;
    let is_large = is_eager(task) || notes.stored >= task.tuning.deepen_after && !notes.saw_free_move;
    !may_wander(task) && (notes.has_stopped_storing || is_large && !task.question.wants_any())
}

fn patterns_share(task: &Task, _: u64) -> u64 {
    let applies = is_time_to_deepen(task) && !task.notes.patterns_failed && task.tokens().is_some();
    if applies { WHOLE_ROUND } else { 0 }
}

fn deepening_share(task: &Task, spent: u64) -> u64 {
    let is_promising = task.question.has_estimate && task.notes.is_tree_like;
    let is_wanted = is_eager(task) || is_promising || task.notes.has_stopped_storing;
    if is_wanted && is_time_to_deepen(task) && patterns_share(task, spent) == 0 { WHOLE_ROUND } else { 0 }
}

fn depth_first_share(task: &Task, _: u64) -> u64 {
    if task.notes.has_stopped_storing || task.is_acyclic() { WHOLE_ROUND } else { 0 }
}
