//! The searches for unknowns, and how they are raced, split between threads, and made to list solutions.

mod branch;
mod candidates;
mod colouring;
mod cover;
mod enumerate;
mod guess;
mod helpers;
mod knapsack;
mod listing;
mod local;
mod neighbourhoods;
mod phases;
mod race;
mod relax;
mod restarts;
mod runner;
mod shares;
mod solver;
mod split;
mod symmetries;
mod task;
mod trace;
mod tree;
mod weights;

pub use enumerate::Enumeration;
pub use race::Race;
pub use solver::{Solver, SolverConfig};
pub use split::shard_cubes;
pub use task::{Goal, ObjectiveBounds};
pub use tree::{NodeVerdict, Tree};

use super::{Method, Stats, Strategy};
use crate::limits::Budget;
use crate::model::{Domains, Fact, FactLists, Var};
use task::News;

/// The work between two looks at the limits: a fraction of a millisecond.
const WORK_BETWEEN_POLLS: u64 = 50_000;

/// A part of the search space: the solutions in which all of these hold.
pub type Cube = Vec<Fact>;

/// Gets each solution, and says whether to go on.
pub type SolutionVisitor<'v> = &'v mut dyn FnMut(&Domains) -> bool;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchStatus {
    Solution,
    Exhausted,
    Paused,
}

/// A search that goes through every solution of a cube, each once. A `Runner` makes a `Search` of it.
pub trait Enumerator: Send {
    /// Starts on a cube, leaving whatever it was doing.
    fn enter(&mut self, cube: &[Fact]);

    /// Goes on until the next solution, the end of the cube, or until `work` reaches `pause`.
    fn run(&mut self, pause: u64) -> SearchStatus;

    /// Only after `run` has given `Solution`.
    fn solution(&self) -> Domains;

    fn work(&self) -> u64;

    /// A guess at the share of the cube that is done.
    fn progress(&self) -> f64;

    /// From now on, only solutions in which this holds are wanted.
    fn tighten(&mut self, _bound: Fact) {}

    /// Takes in what the other searches have found out. It may ignore any of that.
    fn catch_up(&mut self, _news: &News) {}

    /// Adds the clauses that it has learned and that are worth passing on.
    fn share_lessons(&mut self, _pool: &mut FactLists) {}

    /// It has proved that no solution that is still wanted has a lower objective than this.
    fn floor(&self, _objective: Var) -> Option<i64> {
        None
    }

    /// Whether the whole model has the shape that this search is made for.
    fn is_specialised(&self) -> bool {
        false
    }

    fn stats(&self) -> Stats;

    fn method(&self) -> Method;
}

/// What all searches of one run share.
pub struct Engine<'a> {
    pub budget: &'a Budget,
    pub threads: usize,
    pub learning: Strategy,
    /// The part of the search that this run covers.
    pub cubes: Vec<Cube>,
    pub stats: Stats,
    /// If there is one, only backtracking runs, and records its nodes here.
    pub tree: Option<Tree<Fact>>,
}

impl<'a> Engine<'a> {
    pub fn new(budget: &'a Budget, threads: usize) -> Self {
        Engine {
            budget,
            threads,
            learning: Strategy::Auto,
            cubes: vec![Vec::new()],
            stats: Stats::default(),
            tree: None,
        }
    }
}
