//! Searches for plans.
//!
//! A puzzle comes in as a [`Space`]: its states, packed into words, and the moves between them. A [`Planner`]
//! answers a [`Question`] about it by letting the searches in `candidates` take turns on one `PlanTask`.
//! The depth-first search can answer every question; the others are faster where they apply.

mod best_first;
mod breadth_first;
mod candidates;
mod deepening;
mod depth_first;
mod goals;
mod ground;
mod layers;
mod mutex;
mod packed;
mod patterns;
mod planner;
mod program;
mod rank;
mod redundancy;
mod reverse;
mod sampling;
mod selector;
mod shard;
mod space;
mod stepping;
mod symmetry;
mod table;
mod tally;
mod task;
#[cfg(test)]
mod tests;
mod two_way;

pub use ground::GroundSpace;
pub use planner::{Planner, Question, Survey, TreeStep};
pub use space::{Abort, Edge, Space, Successors};
