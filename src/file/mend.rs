//! Makes valid TOML of a file that has slips, so that the rest of it can be checked too.
//!
//! The statement with the first error is overwritten with blanks, which keeps every place, and the file is
//! parsed again. So no error is reported that only follows from an earlier one.

use super::document::Gaps;
use super::keys::{Keyword, TableKey};
use super::read::names_files;
use super::slips::{self, SlipReporter, start_of};
use crate::diagnostic::{Faults, SourceFile};
use crate::limits::Budget;
use std::ops::Range;
use toml::de::DeTable;
use toml_parser::lexer::TokenKind;

/// Each round parses the whole file.
const MOST_ROUNDS: usize = 100;
const BYTES_IN_ALL_ROUNDS: usize = 8 << 20;

pub struct MendedToml {
    pub text: String,
    /// The entries that have lost a part, each as its table and its name. What is left of one would mislead.
    pub maimed: Vec<[String; 2]>,
}

/// Reports the slips, and notes what they have cost in `gaps`. Gives nothing if they are too many.
pub fn mend(
    file: &SourceFile,
    mut errors: Vec<toml::de::Error>,
    budget: &Budget,
    faults: &mut Faults,
    gaps: &mut Gaps,
) -> Option<MendedToml> {
    let mut reporter = SlipReporter::default();
    if file.text.contains('\0') || file.text.len() > BYTES_IN_ALL_ROUNDS {
        reporter.report(file, errors, faults);
        return None;
    }
    let mut file = file.with_text(file.text.clone());
    let mut maimed = Vec::new();
    for _ in 0..MOST_ROUNDS.min(BYTES_IN_ALL_ROUNDS / file.text.len().max(1)) {
        let first = errors.iter().min_by_key(|error| start_of(error))?;
        let (statement, last_start) = (FaultyStatement::around(&file, first), start_of(first));
        errors.retain(|error| start_of(error) < statement.bytes.end.max(last_start + 1));
        reporter.report(&file, errors, faults);
        let lost = &file.text[statement.bytes.clone()];
        if lost.trim_matches([' ', '\n']).is_empty() || faults.is_full() || budget.poll().is_err() {
            return None;
        }
        statement.note_loss(&file.text, gaps);
        maimed.extend(statement.entry(&file.text));
        let blanks: String = lost.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
        let mut text = file.text.clone();
        text.replace_range(statement.bytes, &blanks);
        file = file.with_text(text);
        (_, errors) = DeTable::parse_recoverable(&file.text);
        if errors.is_empty() {
            return Some(MendedToml { text: file.text, maimed });
        }
    }
    None
}

/// The whole lines that have to go.
struct FaultyStatement {
    bytes: Range<usize>,
    /// The line of the heading that they stand under.
    heading: Option<Range<usize>>,
    /// Whether a heading is among them.
    has_heading: bool,
}

/// Whether a line looks like `[name]`, and not like a row of a list.
fn is_heading(line: &str) -> bool {
    let name = line.trim_start().strip_prefix('[').map(|rest| rest.trim_start_matches(['[', ' ']));
    let is_table = |name: &str| {
        let word = name.split(|sign: char| !sign.is_alphanumeric()).next().unwrap_or(name);
        TableKey::named(word).is_some() || word.starts_with(char::is_alphabetic) && !name.contains(',')
    };
    name.is_some_and(is_table)
}

/// What stands before the `=` of a line that looks like `key = value`.
fn key_of(line: &str) -> Option<&str> {
    let is_in_key = |kind: TokenKind| {
        matches!(kind, TokenKind::Atom | TokenKind::Dot | TokenKind::Whitespace) || kind.encoding().is_some()
    };
    let equals = toml_parser::Source::new(line).lex().find(|token| !is_in_key(token.kind()))?;
    let (key, rest) = line.split_at(equals.span().start());
    let is_comparison = rest.starts_with("==") || key.ends_with(['<', '>', '!']);
    (equals.kind() == TokenKind::Equals && !is_comparison).then_some(key)
}

/// The parts of the one dotted key or heading in `text`.
fn key_parts(text: &str) -> Vec<String> {
    let Ok(table) = DeTable::parse(text) else { return Vec::new() };
    let mut parts = Vec::new();
    let mut table = Some(table.get_ref());
    while let Some((key, value)) = table.and_then(|table| table.iter().next()) {
        parts.push(key.get_ref().to_string());
        table = value.get_ref().as_table();
    }
    parts
}

impl FaultyStatement {
    fn around(file: &SourceFile, error: &toml::de::Error) -> FaultyStatement {
        let text = &*file.text;
        let unfinished = slips::unfinished_from(file, error);
        let at = unfinished.unwrap_or(start_of(error)).min(text.trim_end().len().saturating_sub(1));
        let line_end = |at: usize| file.line(file.line_of(at)).map_or(text.len(), |line| line.end);
        let (mut start, mut end, mut heading, mut open) = (0, None, None, 0usize);
        for token in toml_parser::Source::new(text).lex() {
            match token.kind() {
                TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => open += 1,
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => open = open.saturating_sub(1),
                TokenKind::Newline | TokenKind::Eof if open == 0 => {
                    if token.span().start() >= at {
                        end = Some(token.span().start());
                        break;
                    }
                    if text[start..token.span().start()].trim_start().starts_with('[') {
                        heading = Some(start..token.span().start());
                    }
                    start = token.span().end();
                }
                _ => {}
            }
        }
        let is_own_heading = is_heading(&text[start..line_end(start)]);
        let closed_at = end.filter(|_| unfinished.is_none() && !is_own_heading);
        let mut end = closed_at.unwrap_or(line_end(at));
        // Behind a value of several lines or without an end, the lines up to the next statement belong to it.
        let has_loose_end = closed_at.is_none() || end > line_end(start);
        // Without their heading, the lines up to the next one would fall into the wrong table.
        let has_heading = text[start..end].lines().any(is_heading);
        while let Some(next) = file.line(file.line_of(end) + 1).filter(|_| has_loose_end || has_heading) {
            let line = &text[next.clone()];
            if is_heading(line) || !has_heading && key_of(line).is_some() {
                break;
            }
            end = next.end;
        }
        FaultyStatement { bytes: start..end, heading, has_heading }
    }

    fn key<'t>(&self, text: &'t str) -> Option<&'t str> {
        key_of(text[self.bytes.clone()].lines().next()?)
    }

    fn note_loss(&self, text: &str, gaps: &mut Gaps) {
        let lost = &text[self.bytes.clone()];
        let key = self.key(text).filter(|_| !self.has_heading);
        gaps.add(key.unwrap_or(lost), true);
        gaps.add(lost, false);
        // A text that ran on may have swallowed whole entries.
        for key in lost.lines().filter_map(key_of) {
            gaps.add(key, true);
        }
        let mut words = key.unwrap_or(lost).split(|sign: char| !sign.is_alphanumeric());
        gaps.is_whole |= words.any(|word| {
            self.heading.is_none() && names_files(word) || self.has_heading && word == TableKey::State.name()
        });
    }

    /// The table and the name of the entry that it is, or is a part of.
    fn entry(&self, text: &str) -> Option<[String; 2]> {
        let key = self.key(text);
        let heading = self.heading.clone().filter(|_| key.is_some() || !self.has_heading);
        let mut parts = heading.map_or(Vec::new(), |heading| key_parts(&text[heading]));
        parts.extend(key.map_or(Vec::new(), |key| key_parts(&format!("{key}= 0"))));
        parts.truncate(2);
        parts.try_into().ok()
    }
}
