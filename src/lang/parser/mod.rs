//! A recursive-descent parser, with one function for each level of precedence.

mod advice;
mod naming;
mod recovery;
mod template;

use super::lexer::{Token, TokenKind};
use super::syntax::{Arithmetic, Assignment, Clause, Comparison, Expr, Form, Logic, Loops, Pattern};
use crate::diagnostic::{Code, Fault, Faulty, Span, grouped};

pub use recovery::Parsed;

use crate::value::{Text, Value};
use advice::Expected;
use recovery::Slips;
use std::rc::Rc;
use template::{push_character, template};

/// `most_levels` comes from `Depths::expression`.
pub fn parse_expression(text: &Text, most_levels: usize) -> Parsed<Expr> {
    Parser::whole(text, 0..text.string.len(), Nesting { depth: 0, most_levels }, Parser::whole_item)
}

/// The text of a `for` key.
pub fn parse_loops(text: &Text, most_levels: usize) -> Parsed<Loops> {
    Parser::whole(text, 0..text.string.len(), Nesting { depth: 0, most_levels }, |parser| {
        parser.eat("for");
        parser.loops()
    })
}

pub fn parse_assignment(text: &Text, most_levels: usize) -> Parsed<Assignment> {
    Parser::whole(text, 0..text.string.len(), Nesting { depth: 0, most_levels }, Parser::assignment)
}

/// The name of a rule or a check, or a `say`.
pub fn parse_template(text: &Text, most_levels: usize) -> Parsed<Expr> {
    template(text, 0..text.string.len(), false, Nesting { depth: 0, most_levels })
}

/// How many levels of the tree lie above the place being read, and how many may.
#[derive(Clone, Copy)]
struct Nesting {
    depth: usize,
    most_levels: usize,
}

struct Parser<'a> {
    text: &'a Text,
    tokens: Vec<Token>,
    /// The next token.
    at: usize,
    nesting: Nesting,
    /// Whether `in` ends the value of a `let` here, and so is no operator.
    ends_at_in: bool,
    slips: Slips,
}

impl<'a> Parser<'a> {
    fn word(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| &self.text.string[token.range.clone()])
    }

    fn span(&self) -> Span {
        self.text.span(self.tokens[self.at].range.clone())
    }

    /// From the token at `start` to the last one taken.
    fn since(&self, start: usize) -> Span {
        self.text.span(self.tokens[start].range.start..self.tokens[self.at - 1].range.end)
    }

    fn node(&self, start: usize, form: Form) -> Expr {
        Expr { form, span: self.since(start) }
    }

    fn sees(&self, symbol: &str) -> bool {
        self.word(self.at) == symbol
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let seen = self.sees(symbol);
        self.at += usize::from(seen);
        seen
    }

    fn expect(&mut self, symbol: &str) -> Faulty<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.unexpected(Expected::Symbol(symbol))) }
    }

    fn close(&mut self, opener: usize, closer: &str) -> Faulty<()> {
        if self.eat(closer) {
            return Ok(());
        }
        let opened = self.text.span(self.tokens[opener].range.clone());
        if self.tokens[self.at].kind == TokenKind::End {
            let fault =
                Fault::new(Code::Syntax, opened, format!("this `{}` is never closed", self.word(opener)));
            return Err(fault.label("opened here").help(format!("add the missing `{closer}`")));
        }
        Err(self.unexpected(Expected::CommaOr(closer)).also(opened, "opened here"))
    }

    /// Counts one more level of the tree.
    fn descend(&mut self) -> Faulty<()> {
        self.nesting.depth += 1;
        if self.nesting.depth <= self.nesting.most_levels {
            return Ok(());
        }
        let message = format!(
            "this expression is nested too deeply; the limit is {} levels",
            grouped(self.nesting.most_levels)
        );
        Err(Fault::new(Code::TooDeep, self.span(), message).help("give parts of it names in [let]"))
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Faulty<Expr>) -> Faulty<Expr> {
        let depth = self.nesting.depth;
        self.descend()?;
        let parsed = parse(self);
        self.nesting.depth = depth;
        parsed
    }

    /// An expression, or a loop without brackets.
    fn item(&mut self) -> Faulty<Expr> {
        let start = self.at;
        let item = self.expression()?;
        if !self.eat("for") {
            return Ok(item);
        }
        let loops = self.loops()?;
        Ok(self.node(start, Form::Loop { key: None, item: Box::new(item), loops }))
    }

    fn expression(&mut self) -> Faulty<Expr> {
        self.nested(|parser| {
            let start = parser.at;
            let then = parser.implication()?;
            if !parser.eat("if") {
                return Ok(then);
            }
            let condition = parser.implication()?;
            if !parser.eat("else") {
                return Err(parser
                    .unexpected(Expected::Symbol("else"))
                    .help("write `a if condition else b`, or `condition -> consequence`; a loop's filter goes after its `for`"));
            }
            let otherwise = parser.expression()?;
            Ok(parser.node(start, Form::If(Box::new([condition, then, otherwise]))))
        })
    }

    fn implication(&mut self) -> Faulty<Expr> {
        let start = self.at;
        let left = self.several("or", |parts| Form::Logic(Logic::Or, parts), Self::conjunction)?;
        if !self.eat("->") {
            return Ok(left);
        }
        let right = self.nested(Self::implication)?;
        Ok(self.node(start, Form::Logic(Logic::Implies, vec![left, right])))
    }

    /// Operands with `symbol` between them, or only one.
    fn several(
        &mut self,
        symbol: &str,
        form: fn(Vec<Expr>) -> Form,
        operand: fn(&mut Self) -> Faulty<Expr>,
    ) -> Faulty<Expr> {
        let start = self.at;
        let first = operand(self)?;
        if !self.sees(symbol) {
            return Ok(first);
        }
        let mut parts = vec![first];
        while self.eat(symbol) {
            parts.push(operand(self)?);
        }
        Ok(self.node(start, form(parts)))
    }

    fn conjunction(&mut self) -> Faulty<Expr> {
        self.several("and", |parts| Form::Logic(Logic::And, parts), Self::operand)
    }

    fn negation(&mut self) -> Faulty<Expr> {
        let start = self.at;
        if !self.eat("not") {
            return self.comparison();
        }
        let inner = self.nested(Self::negation)?;
        Ok(self.node(start, Form::Not(Box::new(inner))))
    }

    fn comparison(&mut self) -> Faulty<Expr> {
        let start = self.at;
        let first = self.several("++", Form::Join, Self::range)?;
        let mut rest = Vec::new();
        loop {
            let comparison = match self.word(self.at) {
                "==" => Comparison::Equal,
                "!=" => Comparison::Unequal,
                "<" => Comparison::Less,
                "<=" => Comparison::AtMost,
                ">" => Comparison::Greater,
                ">=" => Comparison::AtLeast,
                "in" if !self.ends_at_in => Comparison::In,
                "not" if self.word(self.at + 1) == "in" => Comparison::NotIn,
                _ if rest.is_empty() => return Ok(first),
                _ => return Ok(self.node(start, Form::Compare(Box::new(first), rest))),
            };
            self.at += 1 + usize::from(comparison == Comparison::NotIn);
            rest.push((comparison, self.several("++", Form::Join, Self::range)?));
        }
    }

    fn range(&mut self) -> Faulty<Expr> {
        let start = self.at;
        let first = self.terms()?;
        if !self.eat("..") {
            return Ok(first);
        }
        let last = self.terms()?;
        Ok(self.node(start, Form::Range(Box::new([first, last]))))
    }

    fn terms(&mut self) -> Faulty<Expr> {
        let start = self.at;
        let first = self.factors()?;
        let mut rest = Vec::new();
        while self.sees("+") || self.sees("-") {
            let operator = if self.sees("+") { Arithmetic::Add } else { Arithmetic::Subtract };
            self.at += 1;
            rest.push((operator, self.factors()?));
        }
        Ok(if rest.is_empty() { first } else { self.node(start, Form::Terms(Box::new(first), rest)) })
    }

    fn factors(&mut self) -> Faulty<Expr> {
        let (start, depth) = (self.at, self.nesting.depth);
        let mut left = self.signed()?;
        loop {
            let operator = match self.word(self.at) {
                "*" => Arithmetic::Multiply,
                "/" => Arithmetic::Divide,
                "//" => Arithmetic::FloorDivide,
                "%" => Arithmetic::Remainder,
                _ => break,
            };
            self.descend()?;
            self.at += 1;
            let right = self.signed()?;
            left = self.node(start, Form::Arithmetic(operator, Box::new([left, right])));
        }
        self.nesting.depth = depth;
        Ok(left)
    }

    fn signed(&mut self) -> Faulty<Expr> {
        let start = self.at;
        if self.eat("-") {
            let inner = self.nested(Self::signed)?;
            return Ok(match inner.form {
                Form::Constant(Value::Int(number, _)) => {
                    self.node(start, Form::Constant(Value::whole(-i128::from(number))))
                }
                _ => self.node(start, Form::Negate(Box::new(inner))),
            });
        }
        let base = self.postfix()?;
        if !self.eat("**") {
            return Ok(base);
        }
        let exponent = self.nested(Self::signed)?;
        Ok(self.node(start, Form::Arithmetic(Arithmetic::Power, Box::new([base, exponent]))))
    }

    fn postfix(&mut self) -> Faulty<Expr> {
        let (start, depth) = (self.at, self.nesting.depth);
        let mut value = self.atom()?;
        while let Some(keys) = self.subscript()? {
            self.descend()?;
            value = self.node(start, Form::Index(Box::new(value), keys));
        }
        self.nesting.depth = depth;
        Ok(value)
    }

    /// `[keys]` or `.name`.
    fn subscript(&mut self) -> Faulty<Option<Vec<Expr>>> {
        if self.sees("[") {
            if self.word(self.at + 1) == "]" {
                self.at += 1;
                return Err(self.unexpected(Expected::Other("a key")));
            }
            return self.items("]").map(Some);
        }
        if !self.eat(".") {
            return Ok(None);
        }
        let (name, span) = (self.word(self.at), self.span());
        if !name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            || self.tokens[self.at].kind == TokenKind::Template
        {
            return Err(self.unexpected(Expected::Other("a name")));
        }
        self.at += 1;
        if self.sees("(") {
            let fault = Fault::new(Code::ForeignHabit, span, "values have no methods");
            return Err(fault.help(format!("call a function instead, as in `{name}(value)`")));
        }
        Ok(Some(vec![Expr::constant(Value::text(name), span)]))
    }

    /// What stands between the bracket ahead and `closer`.
    fn items(&mut self, closer: &str) -> Faulty<Vec<Expr>> {
        let opener = self.at;
        self.at += 1;
        let ends_at_in = std::mem::take(&mut self.ends_at_in);
        let mut items = Vec::new();
        while !self.sees(closer) && self.tokens[self.at].kind != TokenKind::End {
            self.item_in_brackets(opener, closer, &mut items)?;
            if !self.eat(",") {
                break;
            }
        }
        self.ends_at_in = ends_at_in;
        if let Err(fault) = self.close(opener, closer) {
            self.note(fault)?;
            // A bracket of another sort closes it too.
            self.at += usize::from(self.tokens[self.at].kind != TokenKind::End);
            self.slips.resume_at(self.at);
        }
        Ok(items)
    }

    fn atom(&mut self) -> Faulty<Expr> {
        let start = self.at;
        let (Token { kind, range }, word) = (self.tokens[start].clone(), self.word(start));
        if self.sees_let() {
            return self.let_expression();
        }
        let form = match (kind, word) {
            (TokenKind::Symbol, "(" | "[") => return self.bracketed(),
            (TokenKind::Symbol, "{") => return self.ending_at_in(false, Self::braced),
            (TokenKind::Name, _) if self.word(start + 1) == "(" => {
                self.at += 1;
                let slips = self.slips.count();
                let arguments = self.items(")")?;
                // After a slip, the number of arguments proves nothing.
                if self.slips.count() > slips {
                    return Ok(self.node(start, Form::List(arguments)));
                }
                return Ok(self.node(start, Form::Call { name: word.into(), callee: 0, arguments }));
            }
            (TokenKind::Name, _) => Form::Name(word.into()),
            (TokenKind::Number(number), _) => Form::Constant(number.into()),
            (TokenKind::Symbol, "true" | "false") => Form::Constant(Value::bool(word == "true")),
            (TokenKind::Symbol, "none") => Form::Constant(Value::None),
            (TokenKind::Template, _) => {
                let parsed = template(self.text, range.start + 2..range.end - 1, true, self.nesting);
                self.slips.add(parsed.faults);
                parsed.tree.map_or(Form::Broken, |tree| tree.form)
            }
            (TokenKind::Text, _) => {
                let (mut rest, mut text) = (&word[1..word.len() - 1], String::new());
                while !rest.is_empty() {
                    rest = &rest[push_character(rest, true, &mut text)..];
                }
                Form::Constant(Value::text(text))
            }
            _ => return Err(self.unexpected(Expected::Other("a value"))),
        };
        self.at += 1;
        Ok(self.node(start, form))
    }

    fn bracketed(&mut self) -> Faulty<Expr> {
        let start = self.at;
        let round = self.sees("(");
        let mut items = self.items(if round { ")" } else { "]" })?;
        let alone = items.len() == 1 && self.word(self.at - 2) != ",";
        // `[e for ...]` is the loop's list, but `[[e for ...]]` is a list of that.
        let bare_loop = alone
            && matches!(items[0].form, Form::Loop { key: None, .. })
            && !self.is_one_bracket(start + 1, self.at - 2);
        let form = if alone && (round || bare_loop) { items.remove(0).form } else { Form::List(items) };
        Ok(self.node(start, form))
    }

    /// Whether the bracket at `first` is the one that `last` closes.
    fn is_one_bracket(&self, first: usize, last: usize) -> bool {
        let mut open = 0;
        (first..=last).all(|at| {
            open += i32::from(matches!(self.word(at), "(" | "[" | "{"))
                - i32::from(matches!(self.word(at), ")" | "]" | "}"));
            (open == 0) == (at == last)
        })
    }

    fn braced(&mut self) -> Faulty<Expr> {
        let start = self.at;
        self.at += 1;
        let mut entries = Vec::new();
        while !self.sees("}") && self.tokens[self.at].kind != TokenKind::End {
            let key = self.expression()?;
            if !self.eat(":") {
                return Err(self
                    .unexpected(Expected::Symbol(":"))
                    .help("write a table as `{'a': 1}`, and a list as `[1, 2]`"));
            }
            let item = self.expression()?;
            if entries.is_empty() && self.eat("for") {
                let loops = self.loops()?;
                self.close(start, "}")?;
                return Ok(
                    self.node(start, Form::Loop { key: Some(Box::new(key)), item: Box::new(item), loops })
                );
            }
            entries.push((key, item));
            if !self.eat(",") {
                break;
            }
        }
        self.close(start, "}")?;
        Ok(self.node(start, Form::Table(entries)))
    }

    fn loops(&mut self) -> Faulty<Loops> {
        let depth = self.nesting.depth;
        let mut loops = Vec::new();
        loop {
            self.descend()?;
            if self.sees_let() {
                let fault = Fault::new(Code::Syntax, self.span(), "a `let` cannot start a loop");
                return Err(fault.help("put it after one, without `for`: `for c in cells(g) let v = g[c]`"));
            }
            let pattern = self.pattern()?;
            if self.sees(",") {
                return Err(self
                    .unexpected(Expected::Symbol("in"))
                    .help("to unpack, put the names in brackets: `(r, c) in cells(g)`"));
            }
            self.expect("in")?;
            let slips = self.slips.count();
            let source = Rc::new(self.implication()?);
            if let Form::Logic(Logic::And, parts) = &source.form
                && self.slips.count() == slips
            {
                let fault = Fault::new(Code::Syntax, parts[1].span, "`and` does not continue a loop");
                return Err(fault.help("put a comma before another loop, and `if` before a condition"));
            }
            let mut filters = Vec::new();
            loop {
                if self.eat("if") {
                    filters.push(self.implication()?);
                } else if self.eat_let_of_loop() {
                    self.loop_namings(&mut filters)?;
                } else {
                    break;
                }
            }
            loops.push(Clause { pattern, source, filters });
            if !(self.eat("for") || self.sees_pattern_between(",", "in") && self.eat(",")) {
                self.nesting.depth = depth;
                return Ok(loops);
            }
        }
    }

    /// Whether `opener`, a pattern and `symbol` come next. It takes nothing.
    fn sees_pattern_between(&mut self, opener: &str, symbol: &str) -> bool {
        let (at, depth) = (self.at, self.nesting.depth);
        let starts = self.eat(opener) && self.pattern().is_ok() && self.sees(symbol);
        self.at = at;
        self.nesting.depth = depth;
        starts
    }

    fn pattern(&mut self) -> Faulty<Pattern> {
        let start = self.at;
        if self.tokens[start].kind == TokenKind::Name {
            self.at += 1;
            return Ok(Pattern::Name(self.word(start).into()));
        }
        if !self.eat("(") && !self.eat("[") {
            return Err(self
                .unexpected(Expected::Other("a name for the loop"))
                .help("write a loop as `i in 1..9`"));
        }
        self.descend()?;
        let mut parts = vec![self.pattern()?];
        while self.eat(",") && !self.sees(")") {
            parts.push(self.pattern()?);
        }
        self.nesting.depth -= 1;
        let alone = parts.len() == 1 && self.word(start) == "(" && self.word(self.at - 1) != ",";
        self.close(start, if self.word(start) == "(" { ")" } else { "]" })?;
        Ok(if alone { parts.remove(0) } else { Pattern::Unpack(parts, self.since(start)) })
    }

    fn assignment(&mut self) -> Faulty<Assignment> {
        let usage = "write an assignment as `name = value` or `name[key] = value`";
        if self.tokens[0].kind != TokenKind::Name {
            return Err(self.unexpected(Expected::Other("the name of a state variable")).help(usage));
        }
        self.at += 1;
        let target = self.node(0, Form::Name(self.word(0).into()));
        let mut keys = Vec::new();
        while let Some(more) = self.subscript()? {
            keys.extend(more);
        }
        if !self.eat("=") {
            let fault = self.unexpected(Expected::Symbol("="));
            return Err(if fault.code == Code::ForeignHabit { fault } else { fault.help(usage) });
        }
        let value = self.expression()?;
        let loops = if self.eat("for") { self.loops()? } else { Vec::new() };
        if self.sees(",")
            || self.sees(";")
            || self.sees("=") && self.tokens.iter().zip(0..self.at).any(|(_, at)| self.word(at) == "and")
        {
            let fault = Fault::new(Code::Syntax, self.span(), "one text holds one assignment");
            return Err(fault.help("write several as a list: then = [\"a = 1\", \"b = 2\"]"));
        }
        Ok(Assignment { target, keys, value, loops, span: self.since(0) })
    }
}
