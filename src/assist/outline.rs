//! Where the keys and strings of a TOML text are. Any text has an outline, however broken it is.

use super::touches;
use std::ops::Range;
use toml_parser::Source;
use toml_parser::lexer::TokenKind as TomlToken;

/// No table of a puzzle file has keys that matter this deep.
const LONGEST_PATH: usize = 16;

/// An index into `TomlOutline::keys`. `None` stands for the top level.
pub type KeyIndex = Option<usize>;

pub struct WrittenKey {
    pub name: String,
    /// With its quotes.
    pub range: Range<usize>,
    pub inside: Range<usize>,
    pub parent: KeyIndex,
}

pub struct WrittenString {
    /// Between the quotes.
    pub inside: Range<usize>,
    pub key: KeyIndex,
}

/// What may be written at a place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TomlSlot {
    Header { parent: KeyIndex },
    Key { parent: KeyIndex },
    Value { key: KeyIndex },
    Nothing,
}

#[derive(Clone, Copy)]
enum TomlBracket {
    Table { key: KeyIndex },
    List { key: KeyIndex },
}

pub struct TomlOutline {
    pub keys: Vec<WrittenKey>,
    pub strings: Vec<WrittenString>,
    /// What may follow the text.
    pub end: TomlSlot,
}

/// The part of a string or a key between its quotes, of which the closing ones may be missing.
fn inside(text: &str, range: Range<usize>) -> Range<usize> {
    let written = &text[range.clone()];
    let Some(quotes) = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quotes| written.starts_with(quotes))
    else {
        return range;
    };
    let rest = &written[quotes.len()..];
    let start = range.start + quotes.len();
    start..start + rest.strip_suffix(quotes).unwrap_or(rest).len()
}

impl TomlOutline {
    pub fn of(text: &str) -> Self {
        let mut reader = OutlineReader {
            text,
            outline: TomlOutline {
                keys: Vec::new(),
                strings: Vec::new(),
                end: TomlSlot::Key { parent: None },
            },
            section: None,
            brackets: Vec::new(),
            last_key: None,
            starts_line: true,
        };
        for token in Source::new(text).lex() {
            reader.take(token.kind(), token.span().start()..token.span().end());
        }
        reader.outline
    }

    /// The names of a key and of those above it, outermost first.
    pub fn path(&self, key: KeyIndex) -> Vec<&str> {
        let upward = std::iter::successors(key, |&at| self.keys[at].parent).take(LONGEST_PATH);
        let mut path: Vec<&str> = upward.map(|at| self.keys[at].name.as_str()).collect();
        path.reverse();
        path
    }

    pub fn key_at(&self, cursor: usize) -> KeyIndex {
        self.keys.iter().position(|key| touches(&key.range, cursor))
    }

    pub fn string_at(&self, cursor: usize) -> Option<&WrittenString> {
        self.strings.iter().find(|string| touches(&string.inside, cursor))
    }

    pub fn keys_in<'a>(&'a self, table: &'a [&str]) -> impl Iterator<Item = &'a WrittenKey> {
        self.keys.iter().filter(move |key| self.path(key.parent) == table)
    }

    pub fn strings_at<'a>(&'a self, path: &'a [&str]) -> impl Iterator<Item = &'a WrittenString> {
        self.strings.iter().filter(move |string| self.path(string.key) == path)
    }
}

struct OutlineReader<'t> {
    text: &'t str,
    outline: TomlOutline,
    /// The key of the last `[header]`.
    section: KeyIndex,
    brackets: Vec<TomlBracket>,
    /// The key that has been read, as long as no value has begun.
    last_key: Option<(usize, TomlSlot)>,
    starts_line: bool,
}

impl OutlineReader<'_> {
    fn take(&mut self, token: TomlToken, range: Range<usize>) {
        use TomlToken::{Atom, BasicString, LiteralString, MlBasicString, MlLiteralString};
        match token {
            TomlToken::Whitespace | TomlToken::Eof => return,
            TomlToken::Newline => return self.end_line(),
            TomlToken::Comment if range.end == self.text.len() => self.outline.end = TomlSlot::Nothing,
            TomlToken::Comment => {}
            Atom | BasicString | LiteralString | MlBasicString | MlLiteralString => self.word(token, range),
            TomlToken::Dot => match self.last_key.take() {
                Some((key, TomlSlot::Header { .. })) => {
                    self.outline.end = TomlSlot::Header { parent: Some(key) }
                }
                Some((key, _)) => self.outline.end = TomlSlot::Key { parent: Some(key) },
                None => {}
            },
            TomlToken::Equals => match self.last_key.take() {
                Some((key, _)) => self.outline.end = TomlSlot::Value { key: Some(key) },
                // No list has this sign, so one was left open.
                None => self.brackets.clear(),
            },
            TomlToken::Comma => {
                self.last_key = None;
                self.outline.end = match self.brackets.last() {
                    Some(&TomlBracket::Table { key }) => TomlSlot::Key { parent: key },
                    Some(&TomlBracket::List { key }) => TomlSlot::Value { key },
                    None => TomlSlot::Nothing,
                }
            }
            TomlToken::LeftSquareBracket => match self.outline.end {
                TomlSlot::Value { key } => self.brackets.push(TomlBracket::List { key }),
                _ if self.starts_line => {
                    self.brackets.clear();
                    self.outline.end = TomlSlot::Header { parent: None };
                }
                _ => {}
            },
            TomlToken::LeftCurlyBracket => {
                if let TomlSlot::Value { key } = self.outline.end {
                    self.brackets.push(TomlBracket::Table { key });
                    self.outline.end = TomlSlot::Key { parent: key };
                }
            }
            TomlToken::RightSquareBracket | TomlToken::RightCurlyBracket => {
                self.brackets.pop();
                self.last_key = None;
                self.outline.end = TomlSlot::Nothing;
            }
        }
        self.starts_line = false;
    }

    fn end_line(&mut self) {
        self.starts_line = true;
        self.last_key = None;
        if self.brackets.is_empty() {
            self.outline.end = TomlSlot::Key { parent: self.section };
        }
    }

    fn word(&mut self, token: TomlToken, range: Range<usize>) {
        // A line that follows a value without a comma starts anew: a bracket was left open.
        if self.starts_line && self.outline.end == TomlSlot::Nothing {
            self.brackets.clear();
            self.outline.end = TomlSlot::Key { parent: self.section };
        }
        let inside = inside(self.text, range.clone());
        match std::mem::replace(&mut self.outline.end, TomlSlot::Nothing) {
            slot @ (TomlSlot::Header { parent } | TomlSlot::Key { parent }) => {
                let key = self.outline.keys.len();
                let name = self.text[inside.clone()].into();
                self.outline.keys.push(WrittenKey { name, range, inside, parent });
                self.last_key = Some((key, slot));
                if matches!(slot, TomlSlot::Header { .. }) {
                    self.section = Some(key);
                }
            }
            TomlSlot::Value { key } if token != TomlToken::Atom => {
                self.outline.strings.push(WrittenString { inside, key });
            }
            TomlSlot::Value { .. } | TomlSlot::Nothing => {}
        }
    }
}
