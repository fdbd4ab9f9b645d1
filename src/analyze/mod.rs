//! What takes many runs of the engine: conflicts, verdicts on answers, explanations and new puzzles.

mod assume;
pub mod conflict;
pub mod dead_end;
mod finish;
pub mod verify;
