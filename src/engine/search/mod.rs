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

pub use driver::{Config, Solver};
pub use race::{Goal, Race};
pub use split::shard_cubes;
pub use tree::{Tree, TreeNode, Verdict};

use crate::limits::Budget;
use crate::model::{Domains, Fact};

/// A part of the search space: the solutions in which all of these hold.
pub type Cube = Vec<Fact>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Solution,
    Exhausted,
    Paused,
}

#[derive(Clone, Debug, Default)]
pub struct Stats {
    pub nodes: u64,
    pub failures: u64,
    pub propagations: u64,
    /// The methods that gave answers, in the order first used.
    pub methods: Vec<&'static str>,
}

impl Stats {
    pub fn add(&mut self, other: &Stats) {
        self.nodes += other.nodes;
        self.failures += other.failures;
        self.propagations += other.propagations;
    }

    pub fn used(&mut self, method: &'static str) {
        if !self.methods.contains(&method) {
            self.methods.push(method);
        }
    }
}

/// A search that can be paused and taken up again.
pub trait Search: Send {
    /// Starts on a cube, leaving whatever it was doing.
    fn enter(&mut self, cube: &[Fact]);

    /// Goes on until the next solution, the end of the cube, or until `work` reaches `pause`.
    fn run(&mut self, pause: u64) -> Step;

    fn solution(&self) -> Domains;

    fn work(&self) -> u64;

    /// A guess at the share of the cube that is done.
    fn progress(&self) -> f64;

    /// From now on, only solutions in which this holds are wanted.
    fn tighten(&mut self, _bound: Fact) {}

    fn stats(&self) -> Stats;

    fn method(&self) -> &'static str;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Learning {
    /// Searches with and without it share the time, by how they get on.
    #[default]
    Auto,
    /// Learning from the first node, after the linear relaxation; for plans, IDA* from the first state.
    On,
    /// Only the plain driver, with no accelerator either.
    Off,
}

/// What all searches of one run share.
pub struct Engine<'a> {
    pub budget: &'a Budget,
    pub threads: usize,
    pub learning: Learning,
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
            learning: Learning::Auto,
            cubes: vec![Vec::new()],
            stats: Stats::default(),
            tree: None,
        }
    }
}
