//! The propagators, one a file. A propagator narrows domains by one constraint, and explains why when asked.
//!
//! Limits are looked at only between runs, so one run must take about as long as reading its constraint.
//! One that has more to do stops early, and is woken again by its own changes.

mod addend;
mod apart;
mod channel;
mod circuit;
mod connected;
mod cycle;
mod exclusive;
mod extremes;
mod groups;
mod linear;
mod not_graph;
mod parity;
mod product;
mod table;
mod tally;
mod ternary;
mod view;

use super::store::{OrConflict, Past, Store};
use crate::model::{ConstraintKind, DomainView, Fact, Model, Shape, Var};
use view::View;

/// A run that has changed something stops once it has spent this many steps on reasons.
const LONGEST_EXPLAINING: usize = 1 << 20;

/// When a propagator wants to run.
pub enum Wake {
    /// When the variable loses one of these values, or for a wide one when this word grows.
    Loses(Fact),
    /// When the fact comes to hold; the propagator is told the tag.
    When(Fact, u32),
    /// On any change to one word of a variable; the propagator is told the tag.
    Changes(Var, u32),
}

/// What has happened since a propagator last ran.
#[derive(Default)]
pub struct Events {
    /// Of the `Wake::When` facts that have come to hold, and the `Wake::Changes` words that have changed.
    pub tags: Vec<u32>,
    /// Some events may have been missed, so everything must be looked at.
    pub afresh: bool,
}

impl Events {
    /// The tags to look at, for a propagator whose tags are all the numbers below `count`.
    #[inline]
    fn tags_among(&self, count: usize) -> impl Iterator<Item = u32> {
        let missed = if self.afresh { count as u32 } else { 0 };
        (0..missed).chain(self.tags.iter().copied())
    }

    #[inline]
    pub fn clear(&mut self) {
        self.tags.clear();
        self.afresh = false;
    }
}

/// Must fail, at the latest, when all its variables are fixed and break its constraint.
pub trait Propagator: Send {
    fn wakes(&self) -> Vec<Wake>;

    fn propagate(&mut self, store: &mut Store, events: &Events) -> OrConflict;

    /// Adds facts of the past that make `goal` hold. Needed only by those that call `Store::set`.
    fn explain(&mut self, _past: &Past, _goal: Fact, _hint: u64, _out: &mut Vec<Fact>) {}

    /// The work of `explain`, where that is far more than the length of its answer.
    fn work_to_explain(&self) -> u64 {
        0
    }

    /// 0 runs first, 2 last.
    fn priority(&self) -> usize {
        1
    }

    /// Whether its own changes never give it more to do.
    fn is_idempotent(&self) -> bool {
        false
    }

    /// Whether it has suggestions at all.
    fn is_guide(&self) -> bool {
        false
    }

    /// A decision that is likely to lead to a solution.
    fn suggest(&mut self, _store: &mut Store) -> Option<Fact> {
        None
    }
}

/// The fastest propagator that applies to a constraint.
pub fn build(kind: &ConstraintKind, model: &Model, store: &mut Store) -> Box<dyn Propagator> {
    let view = |sum| View::new(sum, model);
    match kind {
        ConstraintKind::Between { sum, low, high } => match ternary::Ternary::new(sum, *low, *high) {
            Some(ternary) => Box::new(ternary),
            None => match tally::RunningTotal::new(sum, *low, *high, model, store) {
                Some(tally) => Box::new(tally),
                None => linear::between(sum, *low, *high, model),
            },
        },
        ConstraintKind::NonZero(sum) => Box::new(linear::NonZero { sum: view(sum) }),
        ConstraintKind::Table { x, y, out, table } => {
            Box::new(table::BinaryFunction { vars: [*x, *y, *out], table: table.clone() })
        }
        ConstraintKind::Product(sums) => {
            let [left, right, result] = sums.each_ref().map(view);
            Box::new(product::Product { left, right, result })
        }
        ConstraintKind::Maximum { result, parts } => {
            Box::new(extremes::Maximum { result: view(result), parts: parts.iter().map(view).collect() })
        }
        ConstraintKind::Hull { result, cases } => Box::new(extremes::Hull {
            result: view(result),
            cases: cases.iter().map(|(fact, sum)| (*fact, view(sum))).collect(),
        }),
        ConstraintKind::Channel { wide, window, first } => {
            Box::new(channel::Channel { wide: *wide, window: *window, first: *first })
        }
        ConstraintKind::Parity(system) => Box::new(parity::GaussJordan::new(system)),
        ConstraintKind::Exclusive(lists) => Box::new(exclusive::Exclusive::new(lists)),
        ConstraintKind::Apart(sums) => Box::new(apart::Apart::new(sums, model)),
        ConstraintKind::Graph(graph) => match graph.shape {
            Shape::Connected => Box::new(connected::Connected::new(graph, store)),
            Shape::Loop => Box::new(cycle::Cycle::new(graph, store)),
            Shape::Circuit => Box::new(circuit::Tour::new(graph, store)),
            Shape::Paths(_) => unreachable!("paths are lowered to a loop"),
        },
        ConstraintKind::Groups(grouping) => Box::new(groups::Groups::new(grouping, model, store)),
        ConstraintKind::NotGraph(graph) => Box::new(not_graph::NotGraph { graph: graph.clone() }),
    }
}

/// Wakes on any change to any of the variables.
pub fn any_change(vars: impl IntoIterator<Item = Var>) -> Vec<Wake> {
    let words = vars.into_iter().flat_map(Var::words);
    words.map(|word| Wake::Loses(Fact::new(word, u64::MAX))).collect()
}

/// The explanation that is always sound: all that was known of the other variables.
fn describe_others(vars: impl IntoIterator<Item = Var>, past: &Past, goal: Fact, out: &mut Vec<Fact>) {
    for var in vars.into_iter().filter(|&var| var != goal.var()) {
        out.extend(past.describe(var));
    }
}

/// Marks that can all be cleared at once.
struct Stamps {
    marks: Vec<u64>,
    now: u64,
}

impl Stamps {
    fn new(count: usize) -> Self {
        Stamps { marks: vec![0; count], now: 1 }
    }

    fn clear(&mut self) {
        self.now += 1;
    }

    #[inline]
    fn has(&self, at: u32) -> bool {
        self.marks[at as usize] == self.now
    }

    /// Gives whether it is new.
    #[inline]
    fn add(&mut self, at: u32) -> bool {
        std::mem::replace(&mut self.marks[at as usize], self.now) != self.now
    }
}
