//! The fixed limits on what a file may ask for, and the time and memory budget of one run.

mod budget;
mod threads;

pub use budget::{Budget, Halt, Progress};

pub const FILE_BYTES: u64 = 64 << 20;
/// Kinds and data files in one puzzle.
pub const FILES: usize = 100;
pub const EXPRESSION_BYTES: usize = 4 << 20;
/// Words, signs and line breaks in one file.
pub const TOML_TOKENS: usize = 4_000_000;
pub const NESTING: usize = 1_000;
pub const CALL_DEPTH: usize = 5_000;
/// The calls of a function that are worked out inside one call of itself.
pub const RECURSIVE_CALLS: u32 = 2_000_000;
pub const VALUE_DEPTH: u16 = 10_000;
/// The largest numerator or denominator.
pub const NUMBER: i128 = 10i128.pow(30);
/// The most items in one loop, or stored in one array.
pub const ITEMS: u64 = 50_000_000;
pub const TEXT_BYTES: usize = 128 << 20;
/// Evaluation steps for one model, one solution or one state.
pub const STEPS: u64 = 2_000_000_000;
/// The values that are tried one by one, where a known value is needed.
pub const CASES: usize = 1 << 16;
pub const UNKNOWNS: usize = 2_000_000;
/// Variables and operands in a compiled model.
pub const MODEL: usize = 40_000_000;
