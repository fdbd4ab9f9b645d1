//! How deep things may nest on the stack that the host has.
//!
//! Calls watch the stack itself. Syntax trees and values are walked and freed by plain recursion, in too
//! many places to watch, so their depth is limited when they are built, and stack is kept free for them.

use crate::limits::{NESTING, VALUE_DEPTH};

/// The most stack that parsing one level of an expression takes. Evaluating it takes a quarter of this.
const BYTES_PER_EXPRESSION_LEVEL: usize = 6 << 10;
/// The most stack that comparing, printing or freeing one level of a value takes.
const BYTES_PER_VALUE_LEVEL: usize = 1 << 10;

#[derive(Clone, Copy, Debug)]
pub struct Depths {
    pub stack_bytes: usize,
    /// Levels of an expression.
    pub expression: usize,
    /// Levels of lists that are nested in, or joined to, one another.
    pub value: u16,
    /// The stack that calls may fill, which leaves room for the deepest expression and the deepest value.
    pub call_bytes: usize,
}

impl Depths {
    pub fn for_stack(stack_bytes: usize) -> Depths {
        let expression = NESTING.min(stack_bytes / BYTES_PER_EXPRESSION_LEVEL);
        let value = usize::from(VALUE_DEPTH).min(stack_bytes / 4 / BYTES_PER_VALUE_LEVEL);
        let kept_free = expression * BYTES_PER_EXPRESSION_LEVEL / 4 + value * BYTES_PER_VALUE_LEVEL;
        Depths { stack_bytes, expression, value: value as u16, call_bytes: stack_bytes - kept_free }
    }
}
