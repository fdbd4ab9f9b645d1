//! The words of an expression as it stands in the file, which need not be finished or right.

use crate::lang::RESERVED;
use std::ops::Range;

/// How the inside of a TOML string is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StringSyntax {
    Data,
    Expression,
    /// The text of a `for` key.
    Loops,
    /// A text with `{expressions}` in it.
    Template,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeRole {
    Name,
    /// A name after a dot.
    Field,
    Open,
    Close,
    /// A reserved word, a symbol, a number, or the quote that opens a text.
    Other,
}

pub struct CodeWord<'t> {
    pub role: CodeRole,
    pub text: &'t str,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Enclosure {
    Bracket,
    Comment,
    /// `quote` is `None` for the TOML string itself.
    Text {
        quote: Option<char>,
        is_template: bool,
    },
}

pub struct ScannedCode<'t> {
    pub words: Vec<CodeWord<'t>>,
    /// Whether a name could follow, as it could not in a text or a comment.
    pub ends_in_code: bool,
}

pub fn is_name_part(character: char) -> bool {
    character.is_alphanumeric()
        || character == '_'
        || unicode_normalization::char::is_combining_mark(character)
}

/// The run of name characters around a cursor.
pub fn name_around(text: &str, cursor: usize) -> Range<usize> {
    let start = text[..cursor].trim_end_matches(is_name_part).len();
    start..text.len() - text[cursor..].trim_start_matches(is_name_part).len()
}

/// `inside` is the inside of a TOML string in `text`, or the start of that.
pub fn scan<'t>(text: &'t str, inside: Range<usize>, syntax: StringSyntax) -> ScannedCode<'t> {
    let mut open = match syntax {
        StringSyntax::Expression | StringSyntax::Loops => Vec::new(),
        _ => vec![Enclosure::Text { quote: None, is_template: syntax == StringSyntax::Template }],
    };
    let has_toml_escapes = text[..inside.start].ends_with('"');
    let mut words: Vec<CodeWord> = Vec::new();
    let mut at = inside.start;
    let mut is_escaped = false;
    while let Some((character, mut length)) = first_character(&text[at..inside.end], has_toml_escapes) {
        let rest = &text[at..inside.end];
        let mut role = None;
        match open.last().copied() {
            Some(Enclosure::Comment) if character == '\n' => _ = open.pop(),
            Some(Enclosure::Comment) => {}
            Some(Enclosure::Text { quote, is_template }) => match character {
                _ if is_escaped => is_escaped = false,
                '\\' => is_escaped = quote.is_some(),
                '{' if rest.starts_with("{{") => length = 2,
                '{' if is_template => {
                    open.push(Enclosure::Bracket);
                    role = Some(CodeRole::Open);
                }
                _ if quote == Some(character) => _ = open.pop(),
                _ => {}
            },
            Some(Enclosure::Bracket) | None => match character {
                _ if character.is_whitespace() => {}
                '#' => open.push(Enclosure::Comment),
                '(' | '[' | '{' => {
                    open.push(Enclosure::Bracket);
                    role = Some(CodeRole::Open);
                }
                ')' | ']' | '}' => role = Some(open.pop().map_or(CodeRole::Other, |_| CodeRole::Close)),
                '\'' | '"' => {
                    let is_template = words.pop_if(|last| last.text == "f" && last.range.end == at).is_some();
                    open.push(Enclosure::Text { quote: Some(character), is_template });
                    role = Some(CodeRole::Other);
                }
                _ => {
                    length = word_length(rest).max(length);
                    role = Some(role_of(&rest[..length], words.last()));
                }
            },
        }
        words.extend(role.map(|role| CodeWord { role, text: &rest[..length], range: at..at + length }));
        at += length;
    }
    ScannedCode { words, ends_in_code: matches!(open.last(), None | Some(Enclosure::Bracket)) }
}

/// The first character as the expression sees it, and its length in the file.
fn first_character(rest: &str, has_toml_escapes: bool) -> Option<(char, usize)> {
    let mut characters = rest.chars();
    Some(match (characters.next()?, characters.next()) {
        ('\\', Some(next @ ('"' | '\\'))) if has_toml_escapes => (next, 2),
        ('\\', Some('n')) if has_toml_escapes => ('\n', 2),
        ('\\', Some(next)) if has_toml_escapes => (' ', 1 + next.len_utf8()),
        (first, _) => (first, first.len_utf8()),
    })
}

/// Of a name, a number, or a symbol whose parts would mislead by themselves.
fn word_length(rest: &str) -> usize {
    let is_pair = ["..", "==", "!=", "<=", ">="].iter().any(|symbol| rest.starts_with(symbol));
    if is_pair { 2 } else { rest.len() - rest.trim_start_matches(is_name_part).len() }
}

fn role_of(word: &str, before: Option<&CodeWord>) -> CodeRole {
    if !word.starts_with(|first: char| first.is_alphabetic() || first == '_') {
        CodeRole::Other
    } else if before.is_some_and(|before| before.text == ".") {
        CodeRole::Field
    } else if RESERVED.contains(&word) {
        CodeRole::Other
    } else {
        CodeRole::Name
    }
}
