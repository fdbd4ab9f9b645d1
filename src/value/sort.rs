//! The sorts of value, and the faults for a value of the wrong one.

use super::{Keys, Open, Ratio, Value};
use crate::diagnostic::{Code, Fault};

/// What `type(x)` tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    None,
    Bool,
    Number,
    Text,
    List,
    Grid,
    Table,
    Map,
}

impl Sort {
    pub fn name(self) -> &'static str {
        match self {
            Sort::None => "none",
            Sort::Bool => "bool",
            Sort::Number => "number",
            Sort::Text => "text",
            Sort::List => "list",
            Sort::Grid => "grid",
            Sort::Table => "table",
            Sort::Map => "map",
        }
    }

    pub fn is_array(self) -> bool {
        matches!(self, Sort::List | Sort::Grid | Sort::Table | Sort::Map)
    }
}

/// What should have stood in the place of a value, with the phrase for it. The variant decides the advice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted<'a> {
    AnyNumber,
    Number(&'a str),
    Grid(&'a str),
    List(&'a str),
    Other(&'a str),
}

impl<'a> From<&'a str> for Wanted<'a> {
    fn from(phrase: &'a str) -> Self {
        Wanted::Other(phrase)
    }
}

impl<'a> Wanted<'a> {
    fn phrase(self) -> &'a str {
        match self {
            Wanted::AnyNumber => "a number",
            Wanted::Number(phrase) | Wanted::Grid(phrase) | Wanted::List(phrase) | Wanted::Other(phrase) => {
                phrase
            }
        }
    }
}

/// What takes a value as a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListUse {
    Index,
    Loop,
    Membership,
    /// Such as "a slice", or the name of a function.
    Other(&'static str),
}

impl ListUse {
    pub fn phrase(self) -> &'static str {
        match self {
            ListUse::Index => "an index",
            ListUse::Loop => "a loop",
            ListUse::Membership => "`in`",
            ListUse::Other(phrase) => phrase,
        }
    }
}

impl Value {
    /// A choice among values has the sort of the first.
    pub fn sort(&self) -> Sort {
        match self {
            Value::None => Sort::None,
            Value::Bool(..) => Sort::Bool,
            Value::Int(..) | Value::Ratio(..) => Sort::Number,
            Value::Text(..) => Sort::Text,
            Value::Pair(..) => Sort::List,
            Value::Array(array, _) => match array.keys {
                Keys::List => Sort::List,
                Keys::Grid { .. } => Sort::Grid,
                Keys::Other(_) if array.is_table() => Sort::Table,
                Keys::Other(_) => Sort::Map,
            },
            Value::Open(open) => match &**open {
                Open::Truth(_) => Sort::Bool,
                Open::Number(..) | Open::Fraction(..) => Sort::Number,
                Open::Cases(cases) => cases.first().map_or(Sort::None, |(_, value)| value.sort()),
                Open::Range(..) | Open::Runs(_) => Sort::List,
            },
        }
    }

    pub fn type_name(&self) -> &'static str {
        self.sort().name()
    }

    /// The fault for a value that is not what was wanted.
    pub fn is_not<'a>(&self, wanted: impl Into<Wanted<'a>>) -> Box<Fault> {
        self.mismatch(wanted.into())
    }

    #[cold]
    fn mismatch(&self, wanted: Wanted) -> Box<Fault> {
        let (phrase, found) = (wanted.phrase(), self.described());
        let help = self.advice(wanted).unwrap_or_else(|| format!("write {phrase} here"));
        let mut fault = Fault::unplaced(Code::WrongType, format!("expected {phrase}, but found {found}"));
        fault.found = found;
        let is_unsure =
            self.is_open() && !self.is_number() && (self.as_open().is_some() || wanted != Wanted::AnyNumber);
        fault.label(format!("not {phrase}")).help(help).blame(self.place()).unsure_if(is_unsure)
    }

    fn advice(&self, wanted: Wanted) -> Option<String> {
        let Some(text) = self.as_str().map(str::trim) else {
            let help = "pick one item, as in `list[1]`, or total them with `sum(...)`";
            return (wanted == Wanted::AnyNumber && self.as_array().is_some()).then(|| help.into());
        };
        let with_point = text.replace(',', ".");
        let looks_like_expression = !self.place().is_none()
            && !text.contains('\n')
            && ["..", " * ", " + ", " - "].iter().any(|sign| text.contains(sign));
        Some(match wanted {
            Wanted::AnyNumber | Wanted::Number(_) if Ratio::parse(text).is_some() => {
                format!("write the number without quotes: {text}")
            }
            Wanted::AnyNumber | Wanted::Number(_) if Ratio::parse(&with_point).is_some() => {
                format!(
                    "write it without quotes, and with a decimal point in place of the decimal comma: {with_point}"
                )
            }
            Wanted::Grid(_) => "`grid(text)` reads a grid from a text".into(),
            _ if looks_like_expression => {
                "a text under [given] is plain data; to have it worked out, move it under [let]".into()
            }
            Wanted::List(_) => "`chars(text)` and `split(text)` turn a text into a list".into(),
            _ => return None,
        })
    }

    /// The fault for a value that cannot be taken as a list.
    pub fn is_no_list(&self, usage: ListUse) -> Box<Fault> {
        let fault = self.is_not(Wanted::List("a list"));
        match usage {
            _ if !self.is_number() => fault,
            ListUse::Index => fault.help(
                "this is a single value, with no items; an unknown has items when it is declared with `for`",
            ),
            ListUse::Loop | ListUse::Membership => {
                fault.help("write a range as `1..n`, or a list as `[a, b]`")
            }
            ListUse::Other(_) if self.as_fact().is_some() => {
                fault.help("write one condition for each item, as in `count(x == 1 for x in list)`")
            }
            ListUse::Other(_) => fault.help("write a list as `[a, b]`, or a loop as `x[i] for i in 1..n`"),
        }
    }
}
