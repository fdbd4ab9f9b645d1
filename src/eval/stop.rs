//! The ways in which an expression can fail to have a value.

use crate::diagnostic::{Certainty, Code, Fault, Span, grouped};
use crate::limits::{self, Halt};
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

    /// Whether it is the fault that a known value is needed.
    pub(super) fn wants_known(&self) -> bool {
        matches!(self, Stop::Fault(fault) if fault.code == Code::NeedsKnown)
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
            help: "use known values here; unknowns belong in rules, in the objective and in [show]",
        }
    }
}

impl<'a> KnownFor<'a> {
    /// A part of the declaration of a variable.
    pub fn declaration(what: &'a str) -> Self {
        KnownFor { what, help: "use known values here, and say the rest in a rule" }
    }

    pub(super) fn too_many_cases(self) -> Box<Fault> {
        let message = format!(
            "{} depends on unknowns with too many values to try each; the limit is {}",
            self.what,
            grouped(limits::CASES)
        );
        let help = "give the unknowns fewer values, let it depend on fewer of them, or compare them directly";
        Fault::unplaced(Code::NeedsKnown, message).label("too many cases").help(help)
    }

    pub(super) fn needs_known(self) -> Box<Fault> {
        let message = format!("{} needs a known value, but this depends on an unknown", self.what);
        Fault::unplaced(Code::NeedsKnown, message).label("not known before solving").help(self.help)
    }
}
