//! Splits expression text into tokens.

use super::habits::symbol_habit;
use crate::diagnostic::{Code, Fault, Faulty};
use crate::limits;
use crate::value::{Ratio, Text};
use std::ops::Range;

pub const RESERVED: [&str; 10] = ["if", "else", "or", "and", "not", "in", "for", "true", "false", "none"];

/// Longest first, so that `**` is not read as two `*`.
const SYMBOLS: [&str; 26] = [
    "**", "//", "++", "..", "->", "==", "!=", "<=", ">=", "+", "-", "*", "/", "%", "<", ">", "(", ")", "[",
    "]", "{", "}", ",", ":", ".", "=",
];
const FOREIGN: [&str; 20] = [
    "===", "!==", "<->", "<=>", "...", "..=", "&&", "||", "/\\", "\\/", "<>", "/=", "~=", "=<", "=>", "+=",
    "-=", "*=", ":=", "/*",
];

#[derive(Clone, Debug, PartialEq)]
pub enum TokenKind {
    Number(Ratio),
    Name,
    /// A symbol or a reserved word.
    Symbol,
    Text,
    Template,
    /// A symbol that the language does not have.
    Stray,
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub range: Range<usize>,
}

fn continues_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || unicode_normalization::char::is_combining_mark(c)
}

fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

pub fn is_name(word: &str) -> bool {
    word.starts_with(starts_name) && word.chars().all(continues_name) && !RESERVED.contains(&word)
}

pub fn tokenize(text: &Text, range: Range<usize>) -> Faulty<Vec<Token>> {
    if text.string.len() > limits::EXPRESSION_BYTES {
        let message = format!("this expression is past the limit of {} MB", limits::EXPRESSION_BYTES >> 20);
        let fault = Fault::new(Code::SizeLimit, text.span(range), message);
        return Err(fault.help("put the data under [given], and loop over it"));
    }
    let mut tokens = Vec::new();
    let mut at = range.start;
    while let Some(first) = text.string[at..range.end].chars().next() {
        let rest = &text.string[at..range.end];
        let span = |len: usize| text.span(at..at + len);
        let (kind, len) = if first.is_whitespace() || first == '\u{200b}' {
            (None, first.len_utf8())
        } else if first == '#' {
            (None, rest.find('\n').unwrap_or(rest.len()))
        } else if first.is_ascii_digit() {
            let len = number_length(rest);
            let number = Ratio::parse(&rest[..len].replace('_', "")).unwrap_or(Ok(Ratio::ZERO));
            (Some(TokenKind::Number(number.map_err(|fault| fault.at(span(len)))?)), len)
        } else if rest.strip_prefix('f').unwrap_or(rest).starts_with(['\'', '"']) {
            let prefix = usize::from(first == 'f');
            let len = text_length(&rest[prefix..], first == 'f', 0).ok_or_else(|| {
                let plain = text_length(&rest[prefix..], false, 0).map(|len| &rest[..prefix + len]);
                match plain.and_then(|plain| plain.rfind('{')) {
                    Some(brace) => lone_brace('{').at(text.span(at + brace..at + brace + 1)),
                    None => Fault::new(Code::Syntax, span(prefix + 1), "this text is never closed")
                        .label("opened here")
                        .help(format!("end it with {}", &rest[prefix..=prefix])),
                }
            })?;
            (Some(if first == 'f' { TokenKind::Template } else { TokenKind::Text }), prefix + len)
        } else if starts_name(first) {
            let len = rest.find(|c| !continues_name(c)).unwrap_or(rest.len());
            (Some(if RESERVED.contains(&&rest[..len]) { TokenKind::Symbol } else { TokenKind::Name }), len)
        } else {
            let foreign = FOREIGN.into_iter().find(|symbol| rest.starts_with(symbol));
            match SYMBOLS.into_iter().find(|symbol| rest.starts_with(symbol)) {
                Some(symbol) if foreign.is_none() => (Some(TokenKind::Symbol), symbol.len()),
                _ => (Some(TokenKind::Stray), foreign.map_or(first.len_utf8(), str::len)),
            }
        };
        tokens.extend(kind.map(|kind| Token { kind, range: at..at + len }));
        at += len;
    }
    let end = tokens.last().map_or(range.start, |last| last.range.end);
    tokens.push(Token { kind: TokenKind::End, range: end..end });
    Ok(tokens)
}

pub fn stray(symbol: &str) -> Box<Fault> {
    let message = format!("`{symbol}` has no meaning here");
    match symbol_habit(symbol) {
        Some(help) => Fault::unplaced(Code::ForeignHabit, message).help(help),
        None => {
            Fault::unplaced(Code::Syntax, message).help(format!("remove it, or put it in quotes: '{symbol}'"))
        }
    }
}

pub fn lone_brace(brace: char) -> Box<Fault> {
    Fault::unplaced(Code::Syntax, format!("this `{brace}` has no partner"))
        .help("write `{expression}` to fill in a value, and `{{` or `}}` for a brace itself")
}

fn number_length(text: &str) -> usize {
    let digits = |text: &str| text.find(|c: char| !c.is_ascii_digit() && c != '_').unwrap_or(text.len());
    let whole = digits(text);
    match text[whole..].strip_prefix('.') {
        Some(rest) if rest.starts_with(|c: char| c.is_ascii_digit()) => whole + 1 + digits(rest),
        _ => whole,
    }
}

/// The length of the quoted text at the start of `text`, quotes included.
fn text_length(text: &str, is_template: bool, depth: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut at = 1;
    loop {
        at += match *bytes.get(at)? {
            b'\\' => 2,
            quote if quote == bytes[0] => return Some(at + 1),
            b'{' if is_template && bytes.get(at + 1) == Some(&b'{') => 2,
            b'{' if is_template => braced_length(&text[at..], depth + 1)?,
            _ => 1,
        };
    }
}

/// The length of the `{...}` at the start of `text`, which lies inside `depth` others.
pub fn braced_length(text: &str, depth: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let (mut at, mut open) = (0, 0);
    loop {
        match *bytes.get(at).filter(|_| depth <= 8)? {
            b'{' => open += 1,
            b'}' if open == 1 => return Some(at + 1),
            b'}' => open -= 1,
            b'\'' | b'"' => at += text_length(&text[at..], bytes[at - 1] == b'f', depth)? - 1,
            _ => {}
        }
        at += 1;
    }
}
