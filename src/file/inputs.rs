//! Reads the entries of `[inputs]`, and the fields of their records.

use super::document::{CellListRules, Input};
use super::keys::{InputKey, InputType, Keyword};
use super::read::{KeyedFields, Reader, TomlField};
use crate::diagnostic::{Code, Fault, listing};
use crate::lang::{NameScope, Names};
use std::rc::Rc;

/// The types that a key says something about, if not all.
fn types_for(key: InputKey) -> Option<&'static [InputType]> {
    use InputType::{Cell, CellLists, Cells, Records};
    match key {
        InputKey::On => Some(&[Cell, Cells, CellLists, Records]),
        InputKey::Joined | InputKey::Repeats | InputKey::Least | InputKey::Most => Some(&[Cells, CellLists]),
        InputKey::Fields => Some(&[Records]),
        _ => None,
    }
}

impl Reader<'_> {
    pub(super) fn input(&mut self, field: TomlField, names: &mut Names) -> Option<Input> {
        self.declaration(field, &[], names)
    }

    fn record_field(&mut self, field: TomlField, names: &mut Names) -> Option<Input> {
        if field.node.get_ref().is_table() {
            return self.declaration(field, &[field.name.into()], names);
        }
        Some(Input { types: self.types(field), ..Input::default() })
    }

    fn types(&mut self, field: TomlField) -> Vec<InputType> {
        let types: Vec<_> = Self::each(field).into_iter().filter_map(|field| self.keyword(field)).collect();
        if types.contains(&InputType::Any) { Vec::new() } else { types }
    }

    /// `checked` has the parameters of its `check`.
    fn declaration(&mut self, field: TomlField, checked: &[Rc<str>], names: &mut Names) -> Option<Input> {
        let Some(table) = field.node.get_ref().as_table() else {
            self.wrong(field, "a table, such as { type = \"int\", about = \"the size\", default = 8 }");
            return None;
        };
        let record = self.record(table, "an input", InputKey::ALL);
        let types = record.get(InputKey::Type).map_or(Vec::new(), |field| self.types(field));
        // A misspelt type has its own report.
        if !types.is_empty() || record.get(InputKey::Type).is_none() {
            self.refuse_idle_keys(&record, &types);
        }
        if types.contains(&InputType::Records) {
            self.required(field, &record, InputKey::Fields, "{ sum = \"int\", cells = \"cells\" }");
        }
        let fields = record.get(InputKey::Fields).and_then(|field| self.table(field));
        let fields = fields.map(|table| self.named(table, |reader, field| reader.record_field(field, names)));
        let mut expression = |key: InputKey, parameters: &[Rc<str>]| {
            record.get(key).map(|field| self.expression(field, &mut NameScope::new(names, parameters)))
        };
        Some(Input {
            types,
            read: expression(InputKey::Read, &[field.name.into()]),
            check: expression(InputKey::Check, checked),
            on: expression(InputKey::On, &[]),
            about: record.get(InputKey::About).and_then(|field| self.string(field)).unwrap_or("").into(),
            default: record.get(InputKey::Default).and_then(|field| self.data(field.node)),
            optional: record.get(InputKey::Optional).is_some_and(|field| self.flag(field)),
            lists: CellListRules {
                joined: record.get(InputKey::Joined).and_then(|field| self.keyword(field)),
                repeats: record.get(InputKey::Repeats).is_some_and(|field| self.flag(field)),
                least: record.get(InputKey::Least).and_then(|field| self.cell_count(field)),
                most: record.get(InputKey::Most).and_then(|field| self.cell_count(field)),
            },
            fields: fields.unwrap_or_default(),
        })
    }

    fn cell_count(&mut self, field: TomlField) -> Option<usize> {
        let count = self.data(field.node)?.as_whole().and_then(|count| count.try_into().ok());
        if count.is_none() {
            self.wrong(field, "a whole number from 0");
        }
        count
    }

    /// A key that would check nothing must not seem to.
    fn refuse_idle_keys(&mut self, record: &KeyedFields<InputKey>, types: &[InputType]) {
        for &(key, field) in &record.fields {
            let Some(fitting) = types_for(key).filter(|fitting| !fitting.iter().any(|it| types.contains(it)))
            else {
                continue;
            };
            let fitting = listing(fitting.iter().map(|it| format!("\"{}\"", it.name())), "or");
            let message = format!("`{}` means nothing for an input of this type", key.name());
            let fault = Fault::new(Code::BadValue, self.key_span(field), message);
            self.faults.push(fault.help(format!("it goes with type = {fitting}")));
        }
    }
}
