//! How deep things may nest on the stack that the host has.
//!
//! Evaluation watches the stack itself. Syntax trees and values are walked and freed by plain recursion, in
//! too many places to watch, so their depth is limited when they are built, and stack is kept free for them.

use crate::limits::{NESTING, VALUE_DEPTH};

/// Parsing one level of an expression takes about 5 KB in an unoptimised build.
const STACK_PER_EXPRESSION_LEVEL: usize = 8 << 10;
/// Twice `BYTES_TO_VISIT_A_LEVEL` at its largest, so that at least half of the stack is left for evaluation.
const STACK_PER_VALUE_LEVEL: usize = 6 << 10;
/// The most stack that comparing, hashing, printing or freeing one level of a value takes.
const BYTES_TO_VISIT_A_LEVEL: usize = if cfg!(debug_assertions) { 3 << 10 } else { 1 << 10 };

#[derive(Clone, Copy, Debug)]
pub struct Depths {
    pub stack_bytes: usize,
    /// Levels of an expression.
    pub expression: usize,
    /// Levels of lists that are nested in, or joined to, one another.
    pub value: u16,
    /// The stack that evaluation may fill, which leaves room for a visit of the deepest value.
    pub evaluation_bytes: usize,
}

impl Depths {
    pub fn for_stack(stack_bytes: usize) -> Depths {
        let value = usize::from(VALUE_DEPTH).min(stack_bytes / STACK_PER_VALUE_LEVEL);
        Depths {
            stack_bytes,
            expression: NESTING.min(stack_bytes / STACK_PER_EXPRESSION_LEVEL),
            value: value as u16,
            evaluation_bytes: stack_bytes - value * BYTES_TO_VISIT_A_LEVEL,
        }
    }
}
