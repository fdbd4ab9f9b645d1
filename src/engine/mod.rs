//! Solves models and plans. `search/` is the driver, `constraints/` the propagators, `learn/` the
//! clause learning, and `plan/` the search of states.

mod audit;
mod constraints;
mod learn;
pub mod plan;
mod propagate;
mod search;
mod store;

pub use search::{
    Config, Engine, Goal, Learning, Race, Search, Solver, Stats, Step, Tree, TreeNode, Verdict, shard_cubes,
};
