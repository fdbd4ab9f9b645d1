//! Says what is wrong where the parser cannot go on, and what to write there.

use super::Parser;
use crate::diagnostic::{Code, Fault, shortened};
use crate::lang::Builtin;
use crate::lang::habits::name_habit;
use crate::lang::lexer::{TokenKind, stray};

/// What the parser could have gone on with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expected<'a> {
    AfterValue,
    Symbol(&'a str),
    /// A comma, or this closing bracket.
    CommaOr(&'a str),
    /// Such as "a name".
    Other(&'a str),
}

impl std::fmt::Display for Expected<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Expected::AfterValue => out.write_str("an operator or the end of the expression"),
            Expected::Symbol(symbol) => write!(out, "`{symbol}`"),
            Expected::CommaOr(closer) => write!(out, "`,` or `{closer}`"),
            Expected::Other(phrase) => out.write_str(phrase),
        }
    }
}

impl Parser<'_> {
    /// Someone who writes `&&` or `=` once has probably done so again, perhaps in a part that is skipped.
    pub(super) fn with_later_habits(&self, mut fault: Box<Fault>) -> Box<Fault> {
        let is_habit = |&at: &usize| match self.word(at) {
            "=" => fault.code == Code::ForeignHabit && self.word(self.at) != "!" && self.word(at - 1) != "=",
            word => ["&&", "||", "!", "<>", "===", "!==", "^", "≠", "≤", "≥"].contains(&word),
        };
        let later = (self.at + 1..self.tokens.len()).filter(is_habit).take(10);
        fault.further =
            later.map(|at| *stray(self.word(at)).at(self.text.span(self.tokens[at].range.clone()))).collect();
        fault
    }

    pub(super) fn unexpected(&self, wanted: Expected) -> Box<Fault> {
        let (kind, word) = (&self.tokens[self.at].kind, self.word(self.at));
        let before = self.at.checked_sub(1).map_or("", |at| self.word(at));
        if word == "=" && ["<", ">", "="].contains(&before) {
            let span = self.text.span(self.tokens[self.at - 1].range.start..self.tokens[self.at].range.end);
            return Fault::new(Code::Syntax, span, "a blank has split this operator")
                .help(format!("write `{before}=`"));
        }
        if word == "=" && wanted != Expected::Symbol("in") || *kind == TokenKind::Stray {
            return stray(word).at(self.span());
        }
        // `NOT x` has been taken for a name with something after it.
        let habits = [self.at]
            .into_iter()
            .chain(self.at.checked_sub(1).filter(|_| ["NOT", "Not", "lambda"].contains(&before)));
        if let Some((at, help)) = habits.filter_map(|at| Some((at, name_habit(self.word(at))?))).next() {
            let span = self.text.span(self.tokens[at].range.clone());
            return Fault::new(Code::ForeignHabit, span, format!("`{}` has no meaning here", self.word(at)))
                .help(help);
        }
        let (span, message, help) = match kind {
            TokenKind::End if self.at == 0 => {
                (self.span(), "this expression is empty".into(), "write one between the quotes".into())
            }
            TokenKind::End if before == ".." => (
                self.since(self.at - 1),
                "this range has no end".into(),
                "write the greatest value too, as in `0..1000`; it may be generous".into(),
            ),
            TokenKind::End if wanted == Expected::Symbol("in") && self.at == 1 => (
                self.since(0),
                "this loop has no name for its items".into(),
                format!("write `item in {}`", shortened(before, 40)),
            ),
            TokenKind::End => (
                self.since(self.at - 1),
                format!("the expression ends after `{}`", shortened(before, 40)),
                format!("add {wanted} after it"),
            ),
            _ => (
                self.span(),
                format!("expected {wanted}, but found `{}`", shortened(word, 40)),
                self.advice(wanted, before),
            ),
        };
        Fault::new(Code::Syntax, span, message).help(help)
    }

    fn advice(&self, wanted: Expected, before: &str) -> String {
        let (token, word) = (&self.tokens[self.at], self.word(self.at));
        let touches_number = self.at.checked_sub(1).map(|at| &self.tokens[at]).is_some_and(|last| {
            matches!(last.kind, TokenKind::Number(_)) && last.range.end == token.range.start
        });
        let is_exponent =
            word.strip_prefix(['e', 'E']).is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_digit()));
        match (&token.kind, word) {
            (TokenKind::Name, _) if touches_number && is_exponent => "write a power of ten as `10 ** 3`",
            (TokenKind::Name, _) | (_, "(") if touches_number => "write `*` to multiply, as in `2 * x`",
            (_, "(") if before == ")" => {
                "write `*` to multiply; a loop is written `all(condition for i in 1..9)`"
            }
            (_, ")" | "]" | "}") if wanted == Expected::AfterValue => {
                "remove it, or add the bracket that opens it"
            }
            (_, ")" | "]" | "}") if matches!(wanted, Expected::CommaOr(_)) => {
                "close each bracket with its own sort"
            }
            (_, ",") if wanted == Expected::AfterValue => {
                "put a list in `[ ]`, join conditions with `and`, and write decimals with a point"
            }
            (_, "if") => "write `a if condition else b`, or `condition -> consequence`",
            (_, "for") => "the loop comes after its value, as in `all(x[i] > 0 for i in 1..9)`",
            (_, "not") if ["==", "!="].contains(&before) => "put it in brackets, as in `a == (not b)`",
            (_, "not") => "write `!=`, `not in`, or `not` before the whole condition",
            (_, ":") => "write a range or a slice with two dots, as in `a[2..4]`",
            (_, ".") => "a number starts with a digit, as in `0.5`",
            (_, "=") => "write a loop as `i in 1..9`",
            (TokenKind::Symbol, _) => return format!("write {wanted} before it"),
            _ if self.at >= 2 && self.word(self.at - 2) == "//" => "`//` divides; a comment starts with `#`",
            _ if Builtin::named(before).is_some() => {
                return format!("put the argument in brackets: `{before}(...)`");
            }
            (TokenKind::Number(_), _) if before.starts_with(|c: char| c.is_ascii_digit()) => {
                "put an operator or a comma between two numbers; a grid is data, and goes under [given]"
            }
            _ => "put an operator such as `and` or a comma between two values, and a text in single quotes",
        }
        .into()
    }
}
