//! Loop names, parameters and other local names, and where each can be used.

use super::code::{CodeRole, CodeWord, StringSyntax, scan};
use super::outline::KeyIndex;
use super::{Assistant, reference, touches};
use crate::file::keys::{Keyword, TableKey};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocalSort {
    LoopName,
    Parameter,
    Let,
    /// From a `let` after a loop, which has no `in`.
    LoopLet,
    GeneratorOption,
}

#[derive(Clone, Debug)]
pub struct WrittenLocal {
    pub sort: LocalSort,
    /// Its name, where it gets its value.
    pub range: Range<usize>,
    /// The clause that gives the value.
    pub clause: Range<usize>,
    /// It can be used in `reach`, except in `blind`.
    reach: Range<usize>,
    blind: Range<usize>,
    /// Grows with each bracket or `let` around it. An inner name hides an outer one.
    depth: usize,
}

/// The reach of a name that the whole entry can use.
const WHOLE_ENTRY: Range<usize> = 0..usize::MAX;

/// The names in one entry of a table, such as a rule with its title and its keys.
#[derive(Default)]
pub struct EntryNames {
    locals: Vec<WrittenLocal>,
    /// Every name in its expressions, local or not.
    pub words: Vec<Range<usize>>,
}

impl EntryNames {
    pub fn in_reach(&self, cursor: usize) -> impl Iterator<Item = &WrittenLocal> {
        self.locals.iter().filter(move |it| touches(&it.reach, cursor) && !it.blind.contains(&cursor))
    }

    /// The local name that a word declares or uses.
    pub fn local_of(&self, text: &str, word: &Range<usize>) -> Option<&WrittenLocal> {
        if let Some(declared) = self.locals.iter().find(|local| local.range == *word) {
            return Some(declared);
        }
        // Functions have names of their own.
        if text[word.end..].trim_start_matches(' ').starts_with('(') {
            return None;
        }
        let namesakes = self.in_reach(word.start).filter(|it| text[it.range.clone()] == text[word.clone()]);
        namesakes.max_by_key(|local| (local.depth, local.range.start))
    }

    fn add_outermost(&mut self, sort: LocalSort, range: Range<usize>, clause: Range<usize>) {
        self.words.push(range.clone());
        self.locals.push(WrittenLocal { sort, range, clause, reach: WHOLE_ENTRY, blind: 0..0, depth: 0 });
    }

    fn add_code(&mut self, text: &str, inside: Range<usize>, syntax: StringSyntax) {
        let words = scan(text, inside.clone(), syntax).words;
        let names = words.iter().filter(|word| word.role == CodeRole::Name);
        self.words.extend(names.map(|word| word.range.clone()));
        let mut outermost = Bracketed::new(inside.start, 1);
        if syntax == StringSyntax::Loops {
            outermost.loops_start = Some(inside.start);
            outermost.clause_start = Some(0);
        }
        let (mut current, mut around) = (outermost, Vec::new());
        for (at, word) in words.iter().enumerate() {
            match word.role {
                CodeRole::Open => {
                    let inner = Bracketed::new(word.range.end, current.depth + 2);
                    around.push(std::mem::replace(&mut current, inner));
                }
                CodeRole::Close if let Some(outer) = around.pop() => {
                    self.locals.extend(std::mem::replace(&mut current, outer).close(word.range.start));
                }
                _ => current.take(&words, at),
            }
        }
        while let Some(outer) = around.pop() {
            self.locals.extend(std::mem::replace(&mut current, outer).close(inside.end));
        }
        for mut local in current.close(inside.end) {
            if syntax == StringSyntax::Loops && local.sort != LocalSort::Let {
                local.reach = WHOLE_ENTRY;
                local.depth = 0;
            }
            self.locals.push(local);
        }
    }
}

/// What stands between two brackets, or in a whole string.
struct Bracketed {
    start: usize,
    depth: usize,
    /// The offset of its first `for`.
    loops_start: Option<usize>,
    /// The index of the word with which a loop's pattern may have begun.
    clause_start: Option<usize>,
    locals: Vec<WrittenLocal>,
    /// The sort of the last `let`, as long as more of its names may follow.
    naming: Option<LocalSort>,
    /// How many of `locals` have had their clause ended, and how many any body.
    settled: usize,
    ended: usize,
}

impl Bracketed {
    fn new(start: usize, depth: usize) -> Self {
        Bracketed {
            start,
            depth,
            loops_start: None,
            clause_start: None,
            locals: Vec::new(),
            naming: None,
            settled: 0,
            ended: 0,
        }
    }

    fn take(&mut self, words: &[CodeWord], at: usize) {
        let word = &words[at];
        let (here, is_in_let) = (word.range.start, self.naming == Some(LocalSort::Let));
        match word.text {
            _ if word.role == CodeRole::Field => {}
            "," if is_in_let => self.end_clause(here),
            "for" | "," | ":" => {
                self.end_clause(here);
                self.end_bodies(here);
                if word.text == "for" {
                    self.loops_start.get_or_insert(here);
                }
                self.clause_start = self.loops_start.map(|_| at + 1);
            }
            "if" if !is_in_let => self.end_clause(here),
            "in" if is_in_let => {
                self.end_clause(here);
                self.naming = None;
            }
            "in" => {
                if let (Some(first), Some(loops_start)) = (self.clause_start.take(), self.loops_start) {
                    self.declare(LocalSort::LoopName, &words[first..at], loops_start);
                }
            }
            "let"
                if words.get(at + 1).is_some_and(|next| next.role == CodeRole::Name || next.text == "(") =>
            {
                let starts_value = at > 0 && ["if", "else", "in", "="].contains(&words[at - 1].text);
                let is_of_loop = self.loops_start.is_some() && !starts_value;
                if is_of_loop {
                    self.end_clause(here);
                }
                self.naming = Some(if is_of_loop { LocalSort::LoopLet } else { LocalSort::Let });
            }
            "=" if let Some(sort) = self.naming => {
                let blind_from = self.loops_start.filter(|_| !is_in_let).unwrap_or(self.start);
                self.declare(sort, &words[pattern_start(&words[..at])..at], blind_from);
            }
            _ => {}
        }
    }

    /// The names cannot be used from `blind_from` to the end of their clause.
    fn declare(&mut self, sort: LocalSort, pattern: &[CodeWord], blind_from: usize) {
        let Some(first) = pattern.first().filter(|_| pattern_start(pattern) == 0) else { return };
        for name in pattern.iter().filter(|word| word.role == CodeRole::Name) {
            self.locals.push(WrittenLocal {
                sort,
                range: name.range.clone(),
                clause: first.range.start..first.range.start,
                reach: self.start..usize::MAX,
                blind: blind_from..blind_from,
                depth: self.depth + usize::from(sort == LocalSort::Let),
            });
        }
    }

    fn end_clause(&mut self, end: usize) {
        for local in &mut self.locals[self.settled..] {
            local.clause.end = end;
            local.blind.end = end;
        }
        self.settled = self.locals.len();
    }

    /// The body of a `let` ends with the item that it stands in.
    fn end_bodies(&mut self, end: usize) {
        for local in self.locals[self.ended..].iter_mut().filter(|local| local.sort == LocalSort::Let) {
            local.reach.end = end;
        }
        self.ended = self.locals.len();
    }

    fn close(mut self, end: usize) -> Vec<WrittenLocal> {
        self.end_clause(end);
        for local in &mut self.locals {
            local.reach.end = local.reach.end.min(end);
            // A cursor at the very end is still in the last clause.
            local.blind.end += usize::from(local.blind.end == end);
        }
        self.locals
    }
}

/// Where the name, or the names in brackets, that `words` end with begin. `words.len()` if there are none.
fn pattern_start(words: &[CodeWord]) -> usize {
    let mut depth = 0;
    for (at, word) in words.iter().enumerate().rev().take(1_000) {
        match word.role {
            CodeRole::Close => depth += 1,
            CodeRole::Open if depth > 0 => depth -= 1,
            CodeRole::Name => {}
            _ if word.text == "," && depth > 0 => {}
            _ => break,
        }
        if depth == 0 {
            return at;
        }
    }
    words.len()
}

impl Assistant<'_> {
    /// The string or the key at the cursor, and how it is read.
    pub(super) fn code_at(&self, cursor: usize) -> Option<(KeyIndex, Range<usize>, StringSyntax)> {
        if let Some(string) = self.outline.string_at(cursor) {
            let syntax = reference::syntax_of_value(&self.outline.path(string.key));
            return Some((string.key, string.inside.clone(), syntax));
        }
        let key = self.outline.key_at(cursor)?;
        let syntax = reference::syntax_of_key(&self.outline.path(Some(key)));
        let inside = &self.outline.keys[key].inside;
        touches(inside, cursor).then(|| (Some(key), inside.clone(), syntax))
    }

    pub(super) fn names_around(&self, cursor: usize) -> EntryNames {
        let mut names = EntryNames::default();
        let Some((key, ..)) = self.code_at(cursor) else { return names };
        let path = self.outline.path(key);
        let [table, name, ..] = path[..] else { return names };
        let is_in_entry = |path: &[&str]| path.starts_with(&[table, name]);
        let table = TableKey::named(table);
        for (at, key) in self.outline.keys.iter().enumerate() {
            let key_path = self.outline.path(Some(at));
            if key_path.len() != 2 || key_path[0] != path[0] {
                continue;
            }
            if table == Some(TableKey::Generate) && self.is_generator_option(&key.name) {
                names.add_outermost(LocalSort::GeneratorOption, key.inside.clone(), key.inside.clone());
            } else if table == Some(TableKey::Let) && is_in_entry(&key_path) {
                let words = scan(self.text, key.inside.clone(), StringSyntax::Expression).words;
                for parameter in words.into_iter().skip(1).filter(|word| word.role == CodeRole::Name) {
                    names.add_outermost(LocalSort::Parameter, parameter.range, key.inside.clone());
                }
            } else if is_in_entry(&key_path) {
                names.add_code(self.text, key.inside.clone(), reference::syntax_of_key(&key_path));
            }
        }
        for string in &self.outline.strings {
            let string_path = self.outline.path(string.key);
            if is_in_entry(&string_path) {
                names.add_code(self.text, string.inside.clone(), reference::syntax_of_value(&string_path));
            }
        }
        names
    }

    fn is_generator_option(&self, name: &str) -> bool {
        let documents = self.program.loaded.documents.iter();
        documents.flat_map(|document| &document.generate.options).any(|option| &*option.name == name)
    }
}
