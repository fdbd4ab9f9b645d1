//! Reads `[link]`, in which a kind says how puzz.link writes its genre.

use super::document::Entry;
use super::keys::{Codec, Keyword, LinkKey, PartKey};
use super::read::{KeyedFields, Reader, TomlField, fields};
use crate::diagnostic::{Code, Fault, Span};
use crate::lang::{Expr, NameScope, Names};
use std::ops::RangeInclusive;
use std::rc::Rc;
use toml::de::DeTable;

/// What a link says before its parts. These are the first local names of the expressions that read one.
pub const LINK_HEAD: [&str; 4] = ["genre", "flags", "height", "width"];

#[derive(Debug, Default)]
pub struct LinkTable {
    pub span: Span,
    /// The names that links use for it. The first is the one that is written.
    pub genres: Vec<String>,
    /// The letters of the variants that the kind knows.
    pub flags: String,
    /// In the order of the link.
    pub parts: Vec<Entry<LinkPart>>,
    /// Givens, worked out from the head and the parts.
    pub read: Vec<Entry<Expr>>,
    /// Conditions on the head and the parts, each under the message with which it refuses a link.
    pub refuse: Vec<Entry<Expr>>,
    /// The head and the parts, worked out from the givens.
    pub write: Vec<Entry<Expr>>,
    /// For a given that can be spelt in several ways, what a link has to keep of it.
    pub compare: Vec<Entry<Expr>>,
}

/// One stretch of a link. Its expressions see the head and the parts before it.
#[derive(Debug)]
pub struct LinkPart {
    pub codec: Codec,
    pub size: Option<Expr>,
    /// A grid of regions, each of which is one place.
    pub per: Option<Expr>,
    pub tokens: Option<Expr>,
    pub symbols: Option<Expr>,
    /// The digits of base 36 that stand for one empty place, for two, and so on.
    pub gaps: Option<RangeInclusive<u32>>,
    /// The name of a second value: the borders that lie inside one region.
    pub strays: Option<Rc<str>>,
    pub is_optional: bool,
}

impl LinkTable {
    /// The names of the values that the parts hold, in order.
    pub fn part_names(&self) -> impl Iterator<Item = &Rc<str>> {
        self.parts.iter().flat_map(|part| [&part.name].into_iter().chain(&part.item.strays))
    }
}

impl Codec {
    /// The keys that a part with this codec may have.
    fn keys(self) -> &'static [PartKey] {
        use PartKey::{Codec as Name, Gaps, Optional, Per, Size, Strays, Symbols, Tokens};
        match self {
            Codec::Numbers | Codec::Digits | Codec::Arrows | Codec::Tokens => {
                &[Name, Size, Per, Tokens, Gaps, Optional]
            }
            Codec::Packed => &[Name, Size, Per, Symbols, Optional],
            Codec::Regions => &[Name, Strays],
            Codec::Borders => &[Name, Optional],
            Codec::Decimal => &[Name],
        }
    }
}

impl Reader<'_> {
    pub(super) fn link_table(&mut self, owner: TomlField, table: &DeTable, names: &mut Names) -> LinkTable {
        let record = self.record(table, "[link]", LinkKey::ALL);
        let mut link = LinkTable { span: self.key_span(owner), ..LinkTable::default() };
        if let Some(field) = self.required(owner, &record, LinkKey::Genre, "\"nurikabe\"") {
            link.genres = self.strings(field).into_iter().map(|(genre, _)| genre).collect();
            if field.node.get_ref().as_array().is_some_and(|genres| genres.is_empty()) {
                self.bad_link_value(field, "`genre` cannot be empty", "name the genre as its links do");
            }
        }
        link.flags = record.get(LinkKey::Flags).and_then(|field| self.string(field)).unwrap_or("").into();

        let mut locals: Vec<Rc<str>> = LINK_HEAD.map(Rc::from).into();
        let parts = self.required(owner, &record, LinkKey::Parts, "{ grid = { codec = \"numbers\" } }");
        for field in parts.and_then(|parts| self.table(parts)).into_iter().flat_map(fields) {
            let Some(part) = self.link_part(field, &mut NameScope::new(names, &locals)) else {
                locals.push(field.name.into());
                continue;
            };
            for name in [field.name.into()].into_iter().chain(part.strays.clone()) {
                if locals.contains(&name) {
                    self.bad_link_value(field, &format!("the link has `{name}` already"), "rename this part");
                }
                locals.push(name);
            }
            link.parts.push(self.entry(field, part));
        }
        if let Some(write) = record.get(LinkKey::Write).and_then(|field| field.node.get_ref().as_table()) {
            self.refuse_other_keys(write, "[link.write]", &Vec::from_iter(locals.iter().map(|name| &**name)));
        }
        link.read = self.link_entries(&record, LinkKey::Read, &mut NameScope::new(names, &locals));
        link.refuse = self.link_entries(&record, LinkKey::Refuse, &mut NameScope::new(names, &locals));
        link.write = self.link_entries(&record, LinkKey::Write, &mut NameScope::new(names, &[]));
        link.compare = self.link_entries(&record, LinkKey::Compare, &mut NameScope::new(names, &[]));
        link
    }

    fn link_entries(
        &mut self,
        record: &KeyedFields<LinkKey>,
        key: LinkKey,
        scope: &mut NameScope,
    ) -> Vec<Entry<Expr>> {
        let mut entries = Vec::new();
        for field in record.get(key).and_then(|field| self.table(field)).into_iter().flat_map(fields) {
            let expr = self.expression(field, scope);
            entries.push(self.entry(field, expr));
        }
        entries
    }

    fn link_part(&mut self, field: TomlField, scope: &mut NameScope) -> Option<LinkPart> {
        let Some(table) = field.node.get_ref().as_table() else {
            self.wrong(field, "a table, such as { codec = \"numbers\" }");
            return None;
        };
        let named = fields(table).find(|field| field.name == PartKey::Codec.name());
        let codec: Option<Codec> = named.and_then(|field| self.keyword(field));
        let what = codec.map_or("a part of a link".into(), |codec| format!("the codec `{}`", codec.name()));
        let record = self.record(table, &what, codec.map_or(PartKey::ALL, Codec::keys));
        self.required(field, &record, PartKey::Codec, "\"numbers\"");
        match codec {
            Some(Codec::Tokens) => _ = self.required(field, &record, PartKey::Tokens, "{ 1 = \"S\" }")?,
            Some(Codec::Packed) => _ = self.required(field, &record, PartKey::Symbols, "[\".\", \"#\"]")?,
            Some(_) => {}
            None => self.skip(field, false),
        }
        Some(LinkPart {
            codec: codec?,
            size: record.get(PartKey::Size).map(|field| self.expression(field, scope)),
            per: record.get(PartKey::Per).map(|field| self.expression(field, scope)),
            tokens: record.get(PartKey::Tokens).map(|field| self.expression(field, scope)),
            symbols: record.get(PartKey::Symbols).map(|field| self.expression(field, scope)),
            gaps: record.get(PartKey::Gaps).and_then(|field| self.gaps_of_link(field)),
            strays: record.get(PartKey::Strays).and_then(|field| self.string(field)).map(Rc::from),
            is_optional: record.get(PartKey::Optional).is_some_and(|field| self.flag(field)),
        })
    }

    fn gaps_of_link(&mut self, field: TomlField) -> Option<RangeInclusive<u32>> {
        let digit = |byte: u8| char::from(byte).to_digit(36).filter(|_| !byte.is_ascii_uppercase());
        let range = match *self.string(field)?.as_bytes() {
            [first, b'-', last] => digit(first).zip(digit(last)).map(|(first, last)| first..=last),
            _ => None,
        };
        let range = range.filter(|range| !range.is_empty());
        if range.is_none() {
            let help = "write the first and the last of the digits and small letters, as in \"g-z\"";
            self.bad_link_value(field, "`gaps` is a range of characters", help);
        }
        range
    }

    fn bad_link_value(&mut self, field: TomlField, message: &str, help: &str) {
        self.faults.push(Fault::new(Code::BadValue, self.span(field.node), message).help(help));
    }
}
