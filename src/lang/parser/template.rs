//! Texts in which `{expressions}` are filled in, and the escapes of all texts.

use super::{Nesting, Parsed, Parser};
use crate::diagnostic::{Faults, Span};
use crate::lang::lexer::{braced_length, lone_brace};
use crate::lang::{Expr, Form};
use crate::value::{Text, Value};
use std::ops::Range;

pub(super) fn template(text: &Text, range: Range<usize>, escapes: bool, nesting: Nesting) -> Parsed<Expr> {
    let (mut parts, mut faults) = (Vec::new(), Vec::new());
    let mut literal = String::new();
    let flush = |literal: &mut String, parts: &mut Vec<Expr>| {
        if !literal.is_empty() {
            parts.push(Expr::constant(Value::text(std::mem::take(literal)), Span::NONE));
        }
    };
    let mut at = range.start;
    while let Some(first) = text.string[at..range.end].chars().next() {
        let rest = &text.string[at..range.end];
        let braced = if first == '{' && !rest.starts_with("{{") { braced_length(rest, 0) } else { None };
        at += match (first, braced) {
            _ if faults.len() >= Faults::MOST => break,
            (_, Some(len)) => {
                flush(&mut literal, &mut parts);
                let nesting = Nesting { depth: nesting.depth + 1, ..nesting };
                let parsed = Parser::whole(text, at + 1..at + len - 1, nesting, Parser::whole_item);
                parts.push(parsed.tree.unwrap_or(Expr { form: Form::Broken, span: Span::NONE }));
                faults.extend(parsed.faults);
                len
            }
            ('{' | '}', _) if rest[1..].starts_with(first) => {
                literal.push(first);
                2
            }
            // After a lone brace, there is no telling text from expression.
            ('{' | '}', _) => {
                faults.push(*lone_brace(first).at(text.span(at..at + 1)));
                parts.push(Expr { form: Form::Broken, span: Span::NONE });
                break;
            }
            _ => push_character(rest, escapes, &mut literal),
        };
    }
    flush(&mut literal, &mut parts);
    Parsed { tree: Some(Expr { form: Form::Template(parts), span: text.span(range) }), faults }
}

/// Copies the first character or escape of `rest`, and gives its length. Unknown escapes stay as they are.
pub fn push_character(rest: &str, escapes: bool, out: &mut String) -> usize {
    let mut characters = rest.chars();
    let (character, len) = match (characters.next().unwrap_or(' '), characters.next()) {
        ('\\', Some('n')) if escapes => ('\n', 2),
        ('\\', Some('t')) if escapes => ('\t', 2),
        ('\\', Some(next @ ('\\' | '\'' | '"'))) if escapes => (next, 2),
        (first, _) => (first, first.len_utf8()),
    };
    out.push(character);
    len
}
