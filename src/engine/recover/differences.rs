//! Constraints of the form `x + gap <= y` on wide variables, each with at most one guard. Schedules have
//! thousands of them, so they are edges between bounds and not propagators: a bound that moves looks only at
//! the edges that leave it.
//!
//! Both words of a wide variable only grow, so every edge says "this word is at least that word plus a gap".

use crate::engine::packed_lists::{Listed, PackedLists};
use crate::engine::store::{OrConflict, Past, Reason, Store, TrailEntry};
use crate::model::{Constraint, ConstraintKind, DomainView, Fact, Model, Var, ceil_div};
use smallvec::SmallVec;

/// Bounds can chase each other round a cycle, a step at a time and without a pause, so ranges must be short.
const LONGEST_RANGE: u64 = 100_000;

/// `source + gap <= target`, unless the guard holds. Either may be the flipped word of its variable.
#[derive(Clone, Copy)]
pub(super) struct Difference {
    pub source: Var,
    pub target: Var,
    pub gap: i64,
    pub guard: Fact,
}

impl Difference {
    /// The same, said of the opposite bounds.
    pub fn mirrored(self) -> Difference {
        Difference { source: self.target.flipped(), target: self.source.flipped(), ..self }
    }
}

/// What a constraint says, if it is nothing but differences.
pub(super) fn differences_of(constraint: &Constraint, model: &Model) -> Option<SmallVec<[Difference; 2]>> {
    let ConstraintKind::Between { sum, low, high } = &constraint.kind else { return None };
    let [x, y] = sum.terms[..] else { return None };
    let guard = match constraint.guards[..] {
        [] => Fact::FALSE,
        [guard] if !guard.var().is_wide() => guard,
        _ => return None,
    };
    let is_short = |var: Var| var.is_wide() && model.domains.count(var) <= LONGEST_RANGE;
    if x.scale.abs() != y.scale.abs() || !is_short(x.var) || !is_short(y.var) {
        return None;
    }
    let (least, most) = model.tables.bounds(sum, &model.domains);
    let mut differences = SmallVec::new();
    for (sign, limit, can_break) in [(1, *high, *high < most), (-1, *low, *low > least)] {
        if can_break {
            let word = |var: Var, scale: i128| if sign * scale > 0 { var } else { var.flipped() };
            let gap = i64::try_from(ceil_div(sign * (sum.constant - limit), x.scale.abs())).ok()?;
            let difference =
                Difference { source: word(x.var, x.scale), target: word(y.var, -y.scale), gap, guard };
            differences.push(Some(difference).filter(|_| gap.abs() < 1 << 62)?);
        }
    }
    Some(differences)
}

/// Marks the wide variables that are put in order by guarded differences, as the start times of tasks are.
pub fn is_time_point(model: &Model) -> Vec<bool> {
    let mut is_time = vec![false; model.domains.words.len()];
    for constraint in model.constraints.iter().filter(|constraint| !constraint.guards.is_empty()) {
        for difference in differences_of(constraint, model).into_iter().flatten() {
            is_time[difference.source.owner().index()] = true;
            is_time[difference.target.owner().index()] = true;
        }
    }
    is_time
}

pub struct Differences {
    edges: Vec<Difference>,
    /// For each word: if it is wide the edges that leave it, and otherwise those that it guards.
    watching: PackedLists<u32>,
    /// Whether all edges have been looked at once.
    is_started: bool,
}

impl Differences {
    /// Stands for the propagator in the reasons that this gives. Their hint is the edge.
    pub const PROPAGATOR: u32 = u32::MAX - 1;

    /// Takes over the constraints that are differences, and gives the numbers of the others.
    pub fn new(model: &Model) -> (Option<Self>, Vec<usize>) {
        let mut edges = Vec::new();
        let mut others = Vec::new();
        for (at, constraint) in model.constraints.iter().enumerate() {
            match differences_of(constraint, model) {
                Some(own) => edges.extend(own.into_iter().flat_map(|edge| [edge, edge.mirrored()])),
                None => others.push(at),
            }
        }
        if edges.is_empty() {
            return (None, others);
        }
        let mut listed = Vec::new();
        for (edge, item) in edges.iter().zip(0..) {
            for var in [edge.source, edge.guard.var()] {
                listed.push(Listed { list: var.index() as u32, item });
            }
        }
        let watching = PackedLists::new(model.domains.words.len(), &listed);
        (Some(Differences { edges, watching, is_started: false }), others)
    }

    /// Before the first propagation, on level 0.
    #[inline]
    pub fn start(&mut self, store: &mut Store) -> OrConflict {
        if !std::mem::replace(&mut self.is_started, true) {
            for edge in 0..self.edges.len() as u32 {
                self.enforce(store, edge)?;
            }
        }
        Ok(())
    }

    #[inline]
    pub fn propagate(&self, store: &mut Store, entry: &TrailEntry) -> OrConflict {
        // A later entry has moved this bound further, and will look at the same edges.
        if entry.var.is_wide() && store.word(entry.var) != entry.new {
            return Ok(());
        }
        let edges = self.watching.get(entry.var.index());
        store.work += edges.len() as u64;
        for &edge in edges {
            self.enforce(store, edge)?;
        }
        Ok(())
    }

    #[inline]
    fn enforce(&self, store: &mut Store, edge: u32) -> OrConflict {
        let Difference { source, target, gap, guard } = self.edges[edge as usize];
        let pushed = target.at_least(store.low(source) + gap);
        let reason = Reason::Lazy { propagator: Self::PROPAGATOR, hint: edge.into() };
        if store.fails(guard) {
            store.assign(pushed, reason)?;
        } else if store.fails(pushed) {
            store.assign(guard, reason)?;
        }
        Ok(())
    }

    pub fn explain(&self, past: &Past, goal: Fact, edge: u64, out: &mut Vec<Fact>) {
        let Difference { source, target, gap, guard } = self.edges[edge as usize];
        if goal.var() == target {
            out.extend([source.at_least(goal.bound() - gap), !guard]);
        } else {
            let low = past.low(source);
            out.extend([source.at_least(low), !target.at_least(low + gap)]);
        }
    }
}
