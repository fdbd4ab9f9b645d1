//! The depth-first driver, and the ways in which searches are raced, split and counted.

mod branch;
mod count;
mod cover;
mod driver;
mod knapsack;
mod race;
mod relax;
mod repair;
mod runner;
mod split;
mod tree;

pub use driver::{Solver, SolverConfig};
pub use race::{Goal, Race};
pub use split::shard_cubes;
pub use tree::{Tree, TreeNode, Verdict};

use super::{Method, Stats, Strategy};
use crate::limits::Budget;
use crate::model::{Domains, Fact};

/// A part of the search space: the solutions in which all of these hold.
pub type Cube = Vec<Fact>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchStatus {
    Solution,
    Exhausted,
    Paused,
}

/// A search that can be paused and taken up again.
pub trait Enumerator: Send {
    /// Starts on a cube, leaving whatever it was doing.
    fn enter(&mut self, cube: &[Fact]);

    /// Goes on until the next solution, the end of the cube, or until `work` reaches `pause`.
    fn run(&mut self, pause: u64) -> SearchStatus;

    fn solution(&self) -> Domains;

    fn work(&self) -> u64;

    /// A guess at the share of the cube that is done.
    fn progress(&self) -> f64;

    /// From now on, only solutions in which this holds are wanted.
    fn tighten(&mut self, _bound: Fact) {}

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
