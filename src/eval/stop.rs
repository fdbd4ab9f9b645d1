//! The ways in which an expression can fail to have a value.

use crate::diagnostic::{Certainty, Code, Fault, Span};
use crate::limits::Halt;
use crate::value::Value;

/// Why an expression has no value.
#[derive(Debug)]
pub enum Stop {
    /// It reads a missing key or the like, where an unknown or the state decides that.
    Undefined,
    /// It depends on something whose fault has been reported.
    Poisoned,
    /// The run has met a limit, or was called off.
    Halt(Halt),
    Fault(Box<Fault>),
}

pub type Valued<T = Value> = Result<T, Stop>;

impl From<Box<Fault>> for Stop {
    fn from(fault: Box<Fault>) -> Stop {
        Stop::Fault(fault)
    }
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Stop {
        Stop::Halt(halt)
    }
}

impl Stop {
    #[cold]
    pub fn at(self, span: Span) -> Stop {
        match self {
            Stop::Fault(fault) => Stop::Fault(fault.at(span)),
            other => other,
        }
    }

    /// Notes that a fault may not be met once the values are known.
    #[cold]
    pub(super) fn only(mut self, certainty: Certainty) -> Stop {
        if let Stop::Fault(fault) = &mut self {
            fault.certainty = fault.certainty.max(certainty);
        }
        self
    }

    /// Adds a loop value or a call to a fault on its way out.
    #[cold]
    pub(super) fn through(mut self, step: impl FnOnce() -> String) -> Stop {
        if let Stop::Fault(fault) = &mut self {
            // Of a long chain, both ends are kept.
            if fault.trail.len() == 7 {
                fault.trail.splice(3..5, ["...".into()]);
            }
            fault.trail.push(step());
        }
        self
    }
}

/// What a value has to be known for, and the advice if it is not.
#[derive(Clone, Copy)]
pub struct KnownFor<'a> {
    /// Such as "a key".
    pub what: &'a str,
    help: &'static str,
}

impl<'a> From<&'a str> for KnownFor<'a> {
    fn from(what: &'a str) -> Self {
        KnownFor {
            what,
            help: "it works on givens, and in [show]; in a rule, compare the unknowns themselves",
        }
    }
}

impl<'a> KnownFor<'a> {
    pub const EXPONENT: Self = KnownFor {
        what: "an exponent",
        help: "list the powers and pick one, as in `[x ** k for k in 1..9][y]`",
    };
    pub const FILTER: Self = KnownFor {
        what: "this filter",
        help: "a filter on unknowns works directly inside `sum`, `count`, `all` or `any`, as in `count(x > 2 for x in xs)`",
    };
    pub const LOOP_LENGTH: Self = KnownFor {
        what: "the length of the list in a loop",
        help: "loop over all that is possible and filter it, as in `all(... for i in 1..9 if i <= x)`",
    };

    /// A part of the declaration of a variable.
    pub fn declaration(what: &'a str) -> Self {
        KnownFor { what, help: "use known values here, and say the rest in a rule" }
    }

    pub(super) fn needs_known(self) -> Box<Fault> {
        let message = format!("{} needs a known value, but this depends on an unknown", self.what);
        Fault::unplaced(Code::NeedsKnown, message).label("not known before solving").help(self.help)
    }
}
