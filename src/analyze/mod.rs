//! What takes many runs of the engine: conflicts, verdicts on answers, explanations and new puzzles.

mod allowance;
mod assume;
mod candidates;
pub mod conflict;
pub mod dead_end;
pub mod explain;
mod finish;
pub mod forced;
pub mod generate;
pub mod impasse;
mod posed;
mod rivals;
mod shrink;
pub mod spare;
pub mod verify;
