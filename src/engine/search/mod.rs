//! The searches for unknowns, and how they are raced, split between threads, and made to list solutions.

mod branch;
mod candidates;
mod cover;
mod enumerate;
mod knapsack;
mod listing;
mod race;
mod relax;
mod repair;
mod runner;
mod solver;
mod split;
mod task;
mod trace;
mod tree;

pub use enumerate::Enumeration;
pub use race::Race;
pub use solver::{Solver, SolverConfig};
pub use split::shard_cubes;
pub use task::Goal;
pub use tree::{Tree, TreeNode, Verdict};

use super::{Method, Stats, Strategy};
use crate::limits::Budget;
use crate::model::{Domains, Fact, Model};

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

    /// Takes in the constraints that its model has gained. They follow from the others, so it may ignore them.
    fn catch_up(&mut self, _model: &Model) {}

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
