//! Solves folders of puzzles.

pub mod shard;
