//! What takes many runs of the engine: conflicts, verdicts on answers, explanations and new puzzles.

pub mod conflict;
pub mod dead_end;
