//! Solves models and plans. `schedule` shares the work between the methods; `search/` has those for unknowns,
//! with their propagators in `constraints/` and clause learning in `learn/`; `plan/` has those for moves.

mod audit;
mod constraints;
mod count;
mod exclusions;
mod learn;
mod linear;
mod method;
mod packed_lists;
pub mod plan;
mod propagate;
mod recover;
mod schedule;
mod search;
mod store;
mod symmetry;
#[cfg(test)]
mod tests;
mod tuning;

pub use count::CountShard;
pub use method::{Method, Stats, Strategy};
pub use search::{
    Engine, Enumerator, Goal, NodeVerdict, ObjectiveBounds, Race, SearchStatus, Solver, SolverConfig, Tree,
    shard_cubes,
};
