//! Values that depend on unknowns. They are called open, and all others known.

use super::Value;
use crate::model::{Fact, Sum, Var};

#[derive(Debug)]
pub enum Open {
    Truth(Fact),
    /// A sum over a known positive denominator.
    Number(Sum, i128),
    /// A sum over a sum that is always positive.
    Fraction(Sum, Sum),
    Cases(CaseList),
    /// The first and the last number, of which one at least is open.
    Range(Value, Value),
    /// The lengths of the stretches of true facts.
    Runs(Vec<Fact>),
}

/// One of several values, each beside the fact that it is the one. Exactly one of the facts holds,
/// no two of the values are the same, and none is itself such a choice.
#[derive(Debug)]
pub struct CaseList {
    cases: Vec<(Fact, Value)>,
    /// That of the deepest value.
    pub(super) depth: u16,
}

impl CaseList {
    pub fn new(cases: Vec<(Fact, Value)>) -> Self {
        debug_assert!(cases.iter().all(|(_, value)| !matches!(value.as_open(), Some(Open::Cases(_)))));
        let depth = cases.iter().map(|(_, value)| value.depth()).max().unwrap_or(0);
        CaseList { cases, depth }
    }
}

impl std::ops::Deref for CaseList {
    type Target = [(Fact, Value)];

    fn deref(&self) -> &Self::Target {
        &self.cases
    }
}

impl Value {
    /// One of the variables that an open value depends on.
    pub fn first_var(&self) -> Option<Var> {
        match self {
            Value::Array(array, _) if array.open => array.iter().find(Value::is_open)?.first_var(),
            Value::Open(open) => match &**open {
                Open::Truth(fact) => Some(fact.var()),
                Open::Number(sum, _) | Open::Fraction(_, sum) => sum.vars().next(),
                Open::Cases(cases) => cases.first().map(|(fact, _)| fact.var()),
                Open::Range(first, last) => first.first_var().or_else(|| last.first_var()),
                Open::Runs(facts) => facts.iter().map(|fact| fact.var()).find(|&var| var != Var::ONE),
            },
            _ => None,
        }
    }
}
