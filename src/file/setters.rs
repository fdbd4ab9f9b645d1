//! Reads the tables that only the tools for setters use: `[generate]` and `[play]`.

use super::document::{Clues, DivisionKeys, Generate, PlaySettings};
use super::keys::{ClueKey, DRAW_KEYS, Keyword, PlayKey};
use super::read::{KeyedFields, Reader, TomlField, fields};
use crate::diagnostic::{Code, Fault};
use crate::lang::{Expr, NameScope, Names};
use std::rc::Rc;
use toml::de::{DeTable, DeValue};

impl Reader<'_> {
    pub fn generate(&mut self, table: &DeTable, names: &mut Names) -> Generate {
        let mut generate = Generate::default();
        let mut options: Vec<Rc<str>> = Vec::new();
        for field in fields(table).filter(|field| field.name != "require" && !field.node.get_ref().is_table())
        {
            self.check_name(field.name, self.key_span(field));
            let default = self.expression(field, &mut NameScope::new(names, &options));
            generate.options.push(self.entry(field, default));
            options.push(field.name.into());
        }
        for field in fields(table) {
            if field.name == "require" {
                generate.require = self.expressions(field, &mut NameScope::new(names, &options));
            } else if let DeValue::Table(table) = field.node.get_ref()
                && let Some(clues) = self.clues(field, table, names, &options)
            {
                generate.givens.push(self.entry(field, clues));
            }
        }
        generate
    }

    fn optional(
        &mut self,
        record: &KeyedFields<ClueKey>,
        key: ClueKey,
        scope: &mut NameScope,
    ) -> Option<Expr> {
        record.get(key).map(|field| self.expression(field, scope))
    }

    fn clues(
        &mut self,
        owner: TomlField,
        table: &DeTable,
        names: &mut Names,
        options: &[Rc<str>],
    ) -> Option<Clues> {
        let record = &self.record(table, "a generated given", ClueKey::ALL);
        let start = self.required(owner, record, ClueKey::Start, "\"{c: '.' for c in cells(5, 5)}\"")?;
        let mut scope = NameScope::new(names, options);
        let start = self.expression(start, &mut scope);
        let when = self.optional(record, ClueKey::When, &mut scope);
        let [cells, sizes, count] = [ClueKey::Divide, ClueKey::Sizes, ClueKey::Count]
            .map(|key| self.optional(record, key, &mut scope));
        self.refuse_mixed_keys(record);
        let region = cells.as_ref().map(|_| Rc::from("region"));
        let scope = &mut NameScope::new(names, &[options, region.as_slice()].concat());
        let allow = self.optional(record, ClueKey::Allow, scope);
        let [has_rectangles, is_kept] =
            [ClueKey::Rectangles, ClueKey::Keep].map(|key| record.get(key).is_some_and(|it| self.flag(it)));
        let division = cells.map(|cells| DivisionKeys { cells, sizes, count, has_rectangles, allow });
        let loops = self.loops(record, ClueKey::For, scope)?;
        let [clue, place] = [ClueKey::Clue, ClueKey::At].map(|key| self.optional(record, key, scope));
        Some(Clues { start, loops, clue, place, when, is_kept, division })
    }

    fn refuse_mixed_keys(&mut self, record: &KeyedFields<ClueKey>) {
        let divides = record.get(ClueKey::Divide).is_some();
        for &(key, field) in &record.fields {
            let (problem, help) = match key {
                ClueKey::For if divides => {
                    ("does not go with `divide`", "each `region` is a place for a clue")
                }
                ClueKey::Count if record.get(ClueKey::Rectangles).is_some() => {
                    ("does not go with `rectangles`", "give their `sizes` instead")
                }
                _ if !divides && ClueKey::OF_DIVISION.contains(&key) => {
                    ("needs `divide`", "add the cells to divide, as in divide = \"cells(size, size)\"")
                }
                _ => continue,
            };
            let message = format!("`{}` {problem}", field.name);
            self.faults.push(Fault::new(Code::BadValue, self.key_span(field), message).help(help));
        }
    }

    pub fn play(&mut self, table: &DeTable, names: &mut Names) -> PlaySettings {
        let record = self.record(table, "[play]", PlayKey::ALL);
        let layers = record.get(PlayKey::Layers).map(|field| self.strings(field));
        for (name, span) in layers.iter().flatten().filter(|(name, _)| !DRAW_KEYS.contains(&&**name)) {
            let fault = Fault::new(Code::BadValue, *span, format!("`{name}` is not a key of [draw]"));
            self.faults.push(fault.suggest(name, DRAW_KEYS, "name the layers that show the answer"));
        }
        let choices =
            record.get(PlayKey::Choices).map(|it| self.expression(it, &mut NameScope::new(names, &[])));
        PlaySettings { layers, choices }
    }
}
