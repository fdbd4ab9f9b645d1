//! Goes on after a fault in an expression, so that one run reports the others too.
//!
//! The parser skips to the next `and`, `or`, `->`, comma or closing bracket. A fault that is met before it has
//! taken another token is an echo, and is not reported. What it has read is kept as `Form::Damaged`.

use super::advice::Expected;
use super::{Nesting, Parser};
use crate::diagnostic::{Code, Fault, Faulty, Span};
use crate::lang::lexer::{TokenKind, tokenize};
use crate::lang::{Assignment, Clause, Expr, Form, Loops, Pattern};
use crate::value::Text;
use std::ops::Range;
use std::rc::Rc;

/// Each skip may read the whole expression again.
const MOST_SLIPS: usize = 20;

/// What joins conditions, here or in other languages.
const CONNECTIVES: [&str; 5] = ["and", "or", "->", "&&", "||"];

/// A tree, unless nothing could be read, and the faults in its text.
pub struct Parsed<T> {
    pub tree: Option<T>,
    pub faults: Vec<Fault>,
}

#[derive(Default)]
pub struct Slips {
    faults: Vec<Fault>,
    /// Echoes included.
    count: usize,
    /// The token at which the parser last went on.
    resumed_at: Option<usize>,
    /// The tokens at which it met a fault.
    tokens: Vec<usize>,
}

impl Slips {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn resume_at(&mut self, token: usize) {
        self.resumed_at = Some(token);
    }

    pub fn add(&mut self, faults: Vec<Fault>) {
        self.count += faults.len();
        self.faults.extend(faults);
    }
}

/// A tree that can be marked as having had faults.
pub trait Damageable: Sized {
    fn damaged(tree: Option<Self>, doubtful: Vec<Rc<str>>, span: Span) -> Option<Self>;
}

fn damaged(rest: Option<Expr>, doubtful: Vec<Rc<str>>, span: Span) -> Expr {
    let rest = Box::new(rest.unwrap_or(Expr { form: Form::Broken, span }));
    Expr { form: Form::Damaged { rest, doubtful }, span }
}

impl Damageable for Expr {
    fn damaged(tree: Option<Self>, doubtful: Vec<Rc<str>>, span: Span) -> Option<Self> {
        Some(damaged(tree, doubtful, span))
    }
}

/// Nothing in a loop is worked out if its first source is not.
impl Damageable for Loops {
    fn damaged(tree: Option<Self>, doubtful: Vec<Rc<str>>, span: Span) -> Option<Self> {
        let source = Rc::new(damaged(None, doubtful, span));
        let first = Clause { pattern: Pattern::Unpack(Vec::new(), span), source, filters: Vec::new() };
        Some([first].into_iter().chain(tree.into_iter().flatten()).collect())
    }
}

impl Damageable for Assignment {
    fn damaged(tree: Option<Self>, doubtful: Vec<Rc<str>>, span: Span) -> Option<Self> {
        let tree = tree?;
        let loops = Loops::damaged(Some(tree.loops), doubtful, span)?;
        Some(Assignment { loops, ..tree })
    }
}

impl<'a> Parser<'a> {
    pub(super) fn whole<T: Damageable>(
        text: &'a Text,
        range: Range<usize>,
        nesting: Nesting,
        parse: impl Fn(&mut Self) -> Faulty<T>,
    ) -> Parsed<T> {
        let span = text.span(range.clone());
        let tokens = match tokenize(text, range) {
            Ok(tokens) => tokens,
            Err(fault) => return Parsed { tree: None, faults: vec![*fault] },
        };
        let mut parser = Parser { text, tokens, at: 0, nesting, ends_at_in: false, slips: Slips::default() };
        let (tree, last_fault) = match parse(&mut parser) {
            Ok(tree) if parser.is_at_end() => (Some(tree), None),
            Ok(tree) => (Some(tree), Some(parser.unexpected(Expected::AfterValue))),
            Err(fault) => (None, Some(fault)),
        };
        if let Some(fault) = last_fault {
            parser.record(fault);
        }
        if parser.slips.faults.is_empty() {
            return Parsed { tree, faults: Vec::new() };
        }
        Parsed { tree: T::damaged(tree, parser.doubtful_names(), span), faults: parser.slips.faults }
    }

    fn is_at_end(&self) -> bool {
        self.tokens[self.at].kind == TokenKind::End
    }

    fn record(&mut self, fault: Box<Fault>) {
        if self.slips.resumed_at != Some(self.at) {
            let fault = if self.slips.count == 0 { self.with_later_habits(fault) } else { fault };
            self.slips.faults.push(*fault);
        }
        self.slips.count += 1;
        self.slips.tokens.push(self.at);
    }

    /// Records a fault, or hands it back if there is no going on.
    pub(super) fn note(&mut self, fault: Box<Fault>) -> Faulty<()> {
        if fault.code == Code::TooDeep || self.slips.count >= MOST_SLIPS {
            return Err(fault);
        }
        self.record(fault);
        Ok(())
    }

    /// Moves on to one of `stops`, or to the closing bracket, within the brackets of the token at `start`.
    fn skip(&mut self, start: usize, stops: impl Fn(&str) -> bool) {
        let mut open = 0usize;
        let end = self.tokens.len() - 1;
        let is_stop = |&at: &usize| {
            let word = self.word(at);
            let is_closer = matches!(word, ")" | "]" | "}");
            let is_stop = at >= self.at && open == 0 && (is_closer || stops(word));
            open = (open + usize::from(matches!(word, "(" | "[" | "{"))).saturating_sub(is_closer.into());
            is_stop
        };
        self.at = (start..end).find(is_stop).unwrap_or(end);
        self.slips.resume_at(self.at);
    }

    /// Runs `parse`. After a fault, it skips to one of `stops` and gives `Form::Broken`.
    fn or_broken(&mut self, parse: fn(&mut Self) -> Faulty<Expr>, stops: fn(&str) -> bool) -> Faulty<Expr> {
        let (start, depth, ends_at_in) = (self.at, self.nesting.depth, self.ends_at_in);
        parse(self).or_else(|fault| {
            let span = fault.span;
            self.note(fault)?;
            self.nesting.depth = depth;
            self.ends_at_in = ends_at_in;
            self.skip(start, stops);
            Ok(Expr { form: Form::Broken, span })
        })
    }

    /// What stands between two connectives.
    pub(super) fn operand(&mut self) -> Faulty<Expr> {
        // A loop that is written before its value has commas of its own.
        if self.sees("for") {
            return self.or_broken(Self::negation, |word| CONNECTIVES.contains(&word));
        }
        self.or_broken(Self::negation, |word| CONNECTIVES.contains(&word) || word == "," || word == "for")
    }

    /// An item, and whatever else stands before the next comma or the closing bracket.
    pub(super) fn item_in_brackets(
        &mut self,
        opener: usize,
        closer: &str,
        items: &mut Vec<Expr>,
    ) -> Faulty<()> {
        loop {
            items.push(self.or_broken(Self::item, |_| false)?);
            if self.is_at_end() || matches!(self.word(self.at), "," | ")" | "]" | "}") {
                return Ok(());
            }
            if let Err(fault) = self.close(opener, closer) {
                self.note(fault)?;
            }
            self.skip(self.at, |word| CONNECTIVES.contains(&word) || word == ",");
            if !self.eat_connective() {
                return Ok(());
            }
        }
    }

    fn eat_connective(&mut self) -> bool {
        CONNECTIVES.into_iter().any(|word| self.eat(word))
    }

    /// An item that should fill the text. After a slip, the list of all that can be read.
    pub(super) fn whole_item(&mut self) -> Faulty<Expr> {
        let mut parts = vec![self.or_broken(Self::item, |_| false)?];
        while !self.is_at_end() {
            self.note(self.unexpected(Expected::AfterValue))?;
            while !self.is_at_end() && !CONNECTIVES.contains(&self.word(self.at)) {
                self.at += 1;
                self.skip(self.at - 1, |word| CONNECTIVES.contains(&word));
            }
            if self.eat_connective() {
                parts.push(self.or_broken(Self::item, |_| false)?);
            }
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { self.node(0, Form::List(parts)) })
    }

    /// The names beside a fault, and those that stand where a loop or a `let` would bind them.
    fn doubtful_names(&self) -> Vec<Rc<str>> {
        let mut doubtful: Vec<usize> =
            self.slips.tokens.iter().flat_map(|&at| [at.saturating_sub(1), at]).collect();
        let mut is_in_pattern = false;
        for at in (0..self.tokens.len()).rev() {
            let is_name = self.tokens[at].kind == TokenKind::Name;
            let follows_binder = at > 0 && matches!(self.word(at - 1), "for" | "let" | "lambda");
            if is_name && (is_in_pattern || follows_binder) {
                doubtful.push(at);
            }
            is_in_pattern = match self.word(at) {
                "in" | "=" => true,
                "," | ")" | "]" => is_in_pattern,
                _ => is_in_pattern && is_name,
            };
        }
        doubtful.retain(|&at| self.tokens[at].kind == TokenKind::Name);
        doubtful.into_iter().map(|at| self.word(at).into()).collect()
    }
}
