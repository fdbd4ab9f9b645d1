//! The values of loop names and parameters, and the chain of calls that are under way.
//!
//! A frame holds the local names of one entry of a file, or of one call, in the order in which they are
//! bound. `lang::NameScope` has numbered them in the same order, so a name is found by its slot.

use super::varies::VaryingParameters;
use crate::lang::Expr;
use crate::value::Value;
use std::cell::Cell;

/// Where a frame starts on the stack, and the document whose global names it sees.
#[derive(Clone, Copy, Default)]
pub struct LocalFrame {
    base: usize,
    document: usize,
}

/// A call, or the working out of a definition, that has not yet returned.
pub struct ActiveCall<'p> {
    pub arguments: &'p [Expr],
    caller: LocalFrame,
    pub rests_on: Cell<VaryingParameters>,
}

impl ActiveCall<'_> {
    /// The document that the arguments were written in.
    pub fn document(&self) -> usize {
        self.caller.document
    }
}

/// How much was bound at one moment.
#[derive(Clone, Copy)]
pub struct FrameMark {
    locals: usize,
    elements: usize,
}

pub struct Frames<'p> {
    stack: Vec<Value>,
    current: LocalFrame,
    calls: Vec<ActiveCall<'p>>,
    /// The elements that keyed loops stand at; see `Looping::Keyed`.
    elements: Vec<Value>,
    /// For each function, the calls so far within its outermost unfinished call, that one included.
    nested_calls: Vec<u32>,
}

impl<'p> Frames<'p> {
    pub fn new(definitions: usize) -> Self {
        Frames {
            stack: Vec::new(),
            current: LocalFrame::default(),
            calls: Vec::new(),
            elements: Vec::new(),
            nested_calls: vec![0; definitions],
        }
    }

    #[inline]
    pub fn document(&self) -> usize {
        self.current.document
    }

    #[inline]
    pub fn local(&self, slot: u32) -> &Value {
        &self.stack[self.current.base + slot as usize]
    }

    pub fn locals(&self) -> &[Value] {
        &self.stack[self.current.base..]
    }

    /// Starts a frame, and gives the one for `close` to return to.
    #[inline]
    pub fn open(&mut self, document: usize, locals: &[Value]) -> LocalFrame {
        let outer = std::mem::replace(&mut self.current, LocalFrame { base: self.stack.len(), document });
        self.stack.extend_from_slice(locals);
        outer
    }

    #[inline]
    pub fn close(&mut self, outer: LocalFrame) {
        debug_assert!(outer.base <= self.current.base);
        self.stack.truncate(self.current.base);
        self.current = outer;
    }

    /// Gives the next local name its value.
    #[inline]
    pub fn bind(&mut self, value: Value) {
        self.stack.push(value);
    }

    #[inline]
    pub fn bind_all(&mut self, values: impl IntoIterator<Item = Value>) {
        self.stack.extend(values);
    }

    #[inline]
    pub fn mark(&self) -> FrameMark {
        FrameMark { locals: self.stack.len(), elements: self.elements.len() }
    }

    pub fn bound_since(&self, mark: FrameMark) -> &[Value] {
        &self.stack[mark.locals.min(self.stack.len())..]
    }

    /// Forgets the names and the elements that came after `mark`.
    #[inline]
    pub fn unwind(&mut self, mark: FrameMark) {
        self.stack.truncate(mark.locals);
        self.elements.truncate(mark.elements);
    }

    #[inline]
    pub fn push_element(&mut self, element: Value) {
        self.elements.push(element);
    }

    /// The elements that the innermost `count` keyed loops stand at.
    pub fn elements(&self, count: usize) -> &[Value] {
        &self.elements[self.elements.len() - count..]
    }

    /// The key that a `for` of `count` loops gives: its element, or the list of them.
    pub fn loop_key(&self, count: usize) -> Value {
        match self.elements(count) {
            [only] => only.clone(),
            [first, second] => Value::pair(first.clone(), second.clone()),
            all => Value::list(all.to_vec()),
        }
    }

    /// The outermost comes first.
    #[inline]
    pub fn calls(&self) -> &[ActiveCall<'p>] {
        &self.calls
    }

    /// Starts a frame whose parameters are the values that have been bound since `mark`.
    #[inline]
    pub fn enter_call(&mut self, mark: FrameMark, arguments: &'p [Expr], document: usize) {
        debug_assert_eq!(self.stack.len() - mark.locals, arguments.len());
        let caller = std::mem::replace(&mut self.current, LocalFrame { base: mark.locals, document });
        self.calls.push(ActiveCall { arguments, caller, rests_on: Cell::default() });
    }

    /// Returns to the caller's frame. The parameters stay bound until the caller unwinds them.
    #[inline]
    pub fn leave_call(&mut self) -> VaryingParameters {
        let Some(call) = self.calls.pop() else { return VaryingParameters::default() };
        self.current = call.caller;
        call.rests_on.get()
    }

    /// Counts a call of a function, and gives how many came before it within its outermost call.
    #[inline]
    pub fn count_call(&mut self, function: usize) -> u32 {
        self.nested_calls[function] += 1;
        self.nested_calls[function] - 1
    }

    pub fn is_in_call_of(&self, function: usize) -> bool {
        self.nested_calls[function] > 0
    }

    /// To be called when the outermost call of a function has returned.
    #[inline]
    pub fn reset_count(&mut self, function: usize) {
        self.nested_calls[function] = 0;
    }
}
