//! Tasks of which each comes before or after each other share a resource, such as a machine. Pair by pair nothing
//! sees that they cannot all fit into a stretch of time. This does, and when a task fits neither before nor among
//! the tasks of a stretch, it starts it after them (edge finding, after Carlier and Pinson, and Nuijten).

use super::differences::{Difference, differences_of};
use crate::engine::constraints::{Events, Propagator, Wake, any_change};
use crate::engine::store::{OrConflict, Store};
use crate::model::{DomainView, Fact, Model, Var};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// Two tasks are dealt with by their own pair of differences.
const FEWEST_TASKS: usize = 3;
/// A run takes the square of this.
const MOST_TASKS: usize = 200;

#[derive(Clone, Copy)]
struct TimedTask {
    start: Var,
    duration: i64,
}

/// A task as one direction of time sees it: `word + offset` is its start.
#[derive(Clone, Copy)]
struct TimeSpan {
    word: Var,
    offset: i64,
    duration: i64,
    earliest_start: i64,
    latest_end: i64,
}

impl TimeSpan {
    fn starts_from(&self, time: i64) -> Fact {
        self.word.at_least(time - self.offset)
    }

    fn ends_by(&self, time: i64) -> Fact {
        self.word.at_most(time - self.offset - self.duration)
    }
}

pub struct Resource {
    tasks: Vec<TimedTask>,
    /// Latest to start first.
    spans: Vec<TimeSpan>,
}

/// For each variable, those that it must come before or after, with the gap if it comes before.
type RivalTasks = IndexMap<Var, IndexMap<Var, i64, FxBuildHasher>, FxBuildHasher>;

fn rivals(model: &Model) -> RivalTasks {
    let mut by_guard: FxHashMap<Fact, Vec<Difference>> = FxHashMap::default();
    let mut all = Vec::new();
    for constraint in model.constraints.iter().filter(|constraint| !constraint.guards.is_empty()) {
        for edge in differences_of(constraint, model).into_iter().flatten() {
            let edge = if edge.source == edge.source.owner() { edge } else { edge.mirrored() };
            if edge.gap > 0 && edge.target == edge.target.owner() && edge.source == edge.source.owner() {
                by_guard.entry(edge.guard).or_default().push(edge);
                all.push(edge);
            }
        }
    }
    let mut rivals = RivalTasks::default();
    for edge in all {
        let opposites = by_guard.get(&!edge.guard).into_iter().flatten().take(MOST_TASKS);
        if opposites.into_iter().any(|other| other.source == edge.target && other.target == edge.source) {
            let gap = rivals.entry(edge.source).or_default().entry(edge.target).or_insert(edge.gap);
            *gap = edge.gap.min(*gap);
        }
    }
    rivals
}

pub fn resources(model: &Model) -> Vec<Resource> {
    let rivals = rivals(model);
    let gap = |first: Var, second: Var| rivals.get(&first)?.get(&second).copied();
    let mut covered = FxHashSet::default();
    let mut resources = Vec::new();
    for (&first, near) in &rivals {
        for &second in near.keys().filter(|&&second| gap(second, first).is_some()) {
            if covered.contains(&(first, second)) {
                continue;
            }
            let mut clique = vec![first, second];
            for &other in near.keys() {
                let is_rival = |&member: &Var| gap(member, other).and(gap(other, member)).is_some();
                if clique.len() < MOST_TASKS && clique.iter().all(is_rival) {
                    clique.push(other);
                }
            }
            let mut tasks = Vec::new();
            for &start in &clique {
                covered.extend(clique.iter().map(|&other| (start, other)));
                let duration = clique.iter().filter_map(|&other| gap(start, other)).min().unwrap_or(0);
                tasks.push(TimedTask { start, duration: duration.min(1 << 40) });
            }
            if tasks.len() >= FEWEST_TASKS {
                resources.push(Resource { tasks, spans: Vec::new() });
            }
            // A dense graph has very many cliques, and the first ones do most of the good.
            if resources.len() > rivals.len() {
                return resources;
            }
        }
    }
    resources
}

impl Resource {
    /// Says that the first `count` spans that end by `end` all lie between `start` and `loose_end`.
    fn enclose(&self, count: usize, [start, end, loose_end]: [i64; 3], out: &mut Vec<Fact>) {
        for span in self.spans[..count].iter().filter(|span| span.latest_end <= end) {
            out.extend([span.starts_from(start), span.ends_by(loose_end)]);
        }
    }

    /// Looks at the sets of tasks that must end by `end`.
    fn find_edges(&self, store: &mut Store, end: i64) -> OrConflict {
        // Of those seen so far: their total duration, the earliest that they can all be over, and the longest task
        // that need not end in time.
        let mut total = 0;
        let mut completion = i64::MIN;
        let mut outsider: Option<&TimeSpan> = None;
        for (at, span) in self.spans.iter().enumerate() {
            let start = span.earliest_start;
            if span.latest_end <= end {
                total += span.duration;
                completion = completion.max(start + total);
                if start + total > end {
                    let stretch = [start, end, start + total - 1];
                    return store.imply(Fact::FALSE, |_, out| self.enclose(at + 1, stretch, out)).map(drop);
                }
            } else if start < end && outsider.is_none_or(|longest| span.duration > longest.duration) {
                outsider = Some(span);
            }
            let Some(last) = outsider.filter(|last| total > 0 && start + total + last.duration > end) else {
                continue;
            };
            if last.earliest_start < completion {
                store.imply(last.starts_from(completion), |_, out| {
                    out.push(last.starts_from(start));
                    self.enclose(at + 1, [start, end, start + total + last.duration - 1], out);
                    self.explain_completion(completion, end, out);
                })?;
            }
        }
        Ok(())
    }

    /// Says that the tasks that end by `end` cannot all be over before `completion`.
    fn explain_completion(&self, completion: i64, end: i64, out: &mut Vec<Fact>) {
        let inside = || self.spans.iter().filter(|span| span.latest_end <= end);
        let mut total = 0;
        for (at, span) in inside().enumerate() {
            total += span.duration;
            if span.earliest_start + total >= completion {
                return out.extend(inside().take(at + 1).map(|other| other.starts_from(span.earliest_start)));
            }
        }
    }
}

impl Propagator for Resource {
    fn wakes(&self) -> Vec<Wake> {
        any_change(self.tasks.iter().map(|task| task.start))
    }

    fn propagate(&mut self, store: &mut Store, _: &Events) -> OrConflict {
        store.work += (self.tasks.len() * (8 + self.tasks.len())) as u64;
        for is_backward in [false, true] {
            self.spans.clear();
            for &TimedTask { start, duration } in &self.tasks {
                let word = if is_backward { start.flipped() } else { start };
                let offset = if is_backward { -duration } else { 0 };
                let earliest_start = store.low(word) + offset;
                let latest_end = store.high(word) + offset + duration;
                self.spans.push(TimeSpan { word, offset, duration, earliest_start, latest_end });
            }
            self.spans.sort_unstable_by_key(|span| std::cmp::Reverse(span.earliest_start));
            for span in &self.spans {
                self.find_edges(store, span.latest_end)?;
            }
        }
        Ok(())
    }

    fn priority(&self) -> usize {
        2
    }
}
