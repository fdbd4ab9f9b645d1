//! Local names. `let` is no reserved word: it starts a naming only where no value called `let` could stand.

use super::Parser;
use super::advice::Expected;
use crate::diagnostic::{Code, Fault, Faulty};
use crate::lang::lexer::TokenKind;
use crate::lang::{Expr, Form, Naming};
use std::rc::Rc;

impl Parser<'_> {
    pub(super) fn sees_let(&mut self) -> bool {
        self.sees("let")
            && (self.tokens[self.at + 1].kind == TokenKind::Name || self.sees_pattern_between("let", "="))
    }

    /// Takes a `let` that goes on with a loop, and any comma before it.
    pub(super) fn eat_let_of_loop(&mut self) -> bool {
        let at = self.at;
        self.eat(",");
        let is_let = self.sees_let();
        self.at = if is_let { self.at + 1 } else { at };
        is_let
    }

    /// Which of `words` comes first from the token at `start` on, within the same brackets.
    fn first_of(&self, words: &[&str], start: usize) -> Option<&str> {
        let mut open = 0usize;
        for at in start..self.tokens.len() {
            match self.word(at) {
                "(" | "[" | "{" => open += 1,
                ")" | "]" | "}" => open = open.checked_sub(1)?,
                word if open == 0 && words.contains(&word) => return Some(word),
                _ => {}
            }
        }
        None
    }

    pub(super) fn ending_at_in(
        &mut self,
        ends_at_in: bool,
        parse: fn(&mut Self) -> Faulty<Expr>,
    ) -> Faulty<Expr> {
        let before = std::mem::replace(&mut self.ends_at_in, ends_at_in);
        let parsed = parse(self);
        self.ends_at_in = before;
        parsed
    }

    fn naming(&mut self, value: fn(&mut Self) -> Faulty<Expr>) -> Faulty<Naming> {
        // A name refers to the value before it, so a run of them is as deep as a nest.
        self.descend()?;
        let pattern = self.pattern().map_err(|fault| fault.help("write `let name = value`"))?;
        if !self.eat("=") {
            let help =
                if self.sees("(") { "a function is defined under [let]" } else { "write `let name = value`" };
            return Err(self.unexpected(Expected::Symbol("=")).help(help));
        }
        Ok(Naming { pattern, value: Rc::new(value(self)?) })
    }

    /// `let a = e, b = f in body`. The body reaches as far as it can.
    pub(super) fn let_expression(&mut self) -> Faulty<Expr> {
        let (start, depth) = (self.at, self.nesting.depth);
        self.at += 1;
        let mut namings = Vec::new();
        while namings.is_empty() || self.eat(",") {
            namings.push(self.naming(|parser| parser.ending_at_in(true, Self::expression))?);
        }
        if !self.eat("in") {
            let help = "write `let a = 1, b = 2 in a + b`";
            return Err(match self.tokens[self.at].kind {
                TokenKind::End => {
                    Fault::new(Code::Syntax, self.since(start), "this `let` has no `in`").help(help)
                }
                _ => self.unexpected(Expected::Symbol("in")).help(help),
            });
        }
        let body = self.expression()?;
        self.nesting.depth = depth;
        Ok(self.node(start, Form::Let(namings, Box::new(body))))
    }

    /// What follows the `let` of a loop.
    pub(super) fn loop_namings(&mut self, filters: &mut Vec<Expr>) -> Faulty<()> {
        loop {
            let start = self.at;
            let naming = self.naming(Self::value_in_loop)?;
            filters.push(self.node(start, Form::Bind(Box::new(naming))));
            if !(self.sees_pattern_between(",", "=") && self.eat(",")) {
                return Ok(());
            }
        }
    }

    /// An `if` after it is a filter, unless it has an `else`.
    fn value_in_loop(&mut self) -> Faulty<Expr> {
        let start = self.at;
        let then = self.implication()?;
        if !self.sees("if") || self.first_of(&["else", "if", ",", "for"], self.at + 1) != Some("else") {
            return Ok(then);
        }
        self.at += 1;
        let condition = self.implication()?;
        self.expect("else")?;
        let otherwise = self.nested(Self::value_in_loop)?;
        Ok(self.node(start, Form::If(Box::new([condition, then, otherwise]))))
    }
}
