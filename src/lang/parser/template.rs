//! Texts in which `{expressions}` are filled in, and the escapes of all texts.

use super::{Nesting, Parser};
use crate::diagnostic::{Faulty, Span};
use crate::lang::lexer::{braced_length, lone_brace};
use crate::lang::{Expr, Form};
use crate::value::{Text, Value};
use std::ops::Range;

pub(super) fn template(text: &Text, range: Range<usize>, escapes: bool, nesting: Nesting) -> Faulty<Expr> {
    let mut parts = Vec::new();
    let mut literal = String::new();
    let flush = |literal: &mut String, parts: &mut Vec<Expr>| {
        if !literal.is_empty() {
            parts.push(Expr::constant(Value::text(std::mem::take(literal)), Span::NONE));
        }
    };
    let mut at = range.start;
    while let Some(first) = text.string[at..range.end].chars().next() {
        let rest = &text.string[at..range.end];
        let unmatched = || lone_brace(first).at(text.span(at..at + 1));
        at += match first {
            '{' | '}' if rest[1..].starts_with(first) => {
                literal.push(first);
                2
            }
            '{' => {
                let len = braced_length(rest, 0).ok_or_else(unmatched)?;
                flush(&mut literal, &mut parts);
                parts.push(Parser::whole(
                    text,
                    at + 1..at + len - 1,
                    Nesting { depth: nesting.depth + 1, ..nesting },
                    Parser::item,
                )?);
                len
            }
            '}' => return Err(unmatched()),
            _ => push_character(rest, escapes, &mut literal),
        };
    }
    flush(&mut literal, &mut parts);
    Ok(Expr { form: Form::Template(parts), span: text.span(range) })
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
