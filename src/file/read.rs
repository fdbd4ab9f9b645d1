//! Reads the top level of a file, and the sorts of value that its tables share.

use super::document::{Document, Entry, Gaps, Removable};
use super::keys::{HeadKey, Key, Keyword, SolveKey, TableKey, Takes};
use super::mend::mend;
use super::tree::{self, TomlNode};
use crate::diagnostic::{Code, Fault, Faults, SourceFile, Span, closest, listing};
use crate::lang::{self, Depths, Expr, Form, Loops, NameScope, Parsed};
use crate::limits::{self, Budget};
use crate::value::Text;
use std::sync::Arc;
use toml::de::{DeTable, DeValue};

/// The most memory that one byte of an expression takes while it is parsed.
const PARSED_BYTES: usize = 100;

pub fn read_document(file: &Arc<SourceFile>, budget: &Budget) -> Document {
    let mut document = Document { file: Some(file.clone()), ..Document::default() };
    let mut reader = Reader { file, budget, faults: Faults::default(), gaps: Gaps::default() };
    match tree::parse_with_errors(file, budget, &mut reader.faults) {
        Some(Ok(table)) => {
            document.foreign = is_foreign(&table);
            reader.top_level(&table, &mut document);
            reader.demand_question(&table, &document);
        }
        Some(Err(errors)) => reader.rest_after_slips(errors, &mut document),
        None => reader.gaps.is_whole = true,
    }
    Document { faults: reader.faults, incomplete: !reader.gaps.is_empty(), gaps: reader.gaps, ..document }
}

/// Whether a file is some other program's: it has no key that makes a puzzle, and one that no puzzle has.
fn is_foreign(table: &DeTable) -> bool {
    use TableKey::*;
    let makes_puzzle = |name: &str| {
        matches!(TableKey::named(name), Some(Given | Inputs | Find | State | Moves | Expect | Solve | Let))
            || name == HeadKey::Kind.name()
            || closest(name, [HeadKey::Kind.name(), Given.name(), Find.name()]).is_some()
    };
    let is_known = |name: &str| HeadKey::named(name).is_some() || TableKey::named(name).is_some();
    !fields(table).any(|field| makes_puzzle(field.name))
        && (table.is_empty() || fields(table).any(|field| !is_known(field.name)))
}

/// Whether a key brings in other files, which may define any name.
pub fn names_files(key: &str) -> bool {
    matches!(HeadKey::named(key), Some(HeadKey::Kind | HeadKey::Use))
}

/// For a key that other notations have: the key that does its job, and what to write.
fn key_habit(name: &str) -> Option<(&'static str, &'static str)> {
    Some(match name {
        "min" | "max" | "from" | "to" | "domain" | "range" | "values" => {
            ("in", "give the possible values as `in = \"1..9\"`")
        }
        "size" | "length" | "shape" | "count" => ("in", "for many at once, write `for = \"i in 1..9\"`"),
        "initial" | "init" | "value" => ("start", "did you mean `start`?"),
        "if" | "condition" | "pre" | "require" => ("when", "did you mean `when`?"),
        "do" | "effect" | "effects" | "set" => ("then", "did you mean `then`?"),
        "when" => ("require", "write require = \"condition -> consequence\""),
        "goal" | "end" => ("until", "did you mean `until`?"),
        "limit" => ("want", "to stop after some solutions, run with --limit N"),
        _ => return None,
    })
}

/// A key with its value.
#[derive(Clone, Copy)]
pub struct TomlField<'a, 'i> {
    pub name: &'a str,
    pub key: &'a toml::Spanned<toml::de::DeString<'i>>,
    pub node: &'a TomlNode<'i>,
}

pub fn fields<'a, 'i>(table: &'a DeTable<'i>) -> impl Iterator<Item = TomlField<'a, 'i>> {
    table.iter().map(|(key, node)| TomlField { name: key.get_ref(), key, node })
}

/// The fields of a table whose keys are fixed, in the order of the file.
pub struct KeyedFields<'a, 'i, K> {
    pub fields: Vec<(K, TomlField<'a, 'i>)>,
}

impl<'a, 'i, K: Key> KeyedFields<'a, 'i, K> {
    /// Whether `table`, which it was read from, has no other keys.
    pub fn covers(&self, table: &DeTable) -> bool {
        self.fields.len() == table.len()
    }

    pub fn get(&self, key: K) -> Option<TomlField<'a, 'i>> {
        self.fields.iter().find(|(other, _)| *other == key).map(|&(_, field)| field)
    }
}

pub struct Reader<'f> {
    pub file: &'f SourceFile,
    budget: &'f Budget,
    pub faults: Faults,
    pub gaps: Gaps,
}

impl Reader<'_> {
    /// Reports the TOML errors, and reads all that they leave whole.
    fn rest_after_slips(&mut self, errors: Vec<toml::de::Error>, document: &mut Document) {
        let mended = mend(self.file, errors, self.budget, &mut self.faults, &mut self.gaps);
        let table = mended.as_ref().and_then(|mended| DeTable::parse(&mended.text).ok());
        let table = table.map(toml::Spanned::into_inner).filter(|table| !is_foreign(table));
        let Some((mended, mut table)) = mended.as_ref().zip(table) else { return self.gaps.is_whole = true };
        for [owner, name] in &mended.maimed {
            if let Some(DeValue::Table(entries)) = table.get_mut(owner.as_str()).map(toml::Spanned::get_mut) {
                self.gaps.add(name, true);
                if let Some(field) = fields(entries).find(|field| field.name == name) {
                    self.skip(field, false);
                }
                entries.remove(name.as_str());
            }
        }
        self.top_level(&table, document);
    }

    fn top_level(&mut self, table: &DeTable, document: &mut Document) {
        if let Some(field) = fields(table).find(|field| field.name == HeadKey::Format.name())
            && !self.knows_format(field)
        {
            return self.gaps.is_whole = true;
        }
        // Techniques speak of rules, so they are read last.
        let mut in_order: Vec<TomlField> = fields(table).collect();
        in_order.sort_by_key(|field| field.name == TableKey::Techniques.name());
        for field in in_order {
            let is_table = TableKey::named(field.name)
                .is_some_and(|key| !matches!(key, TableKey::Let | TableKey::Files));
            if is_table || matches!(HeadKey::named(field.name), Some(HeadKey::Kind | HeadKey::Cells)) {
                document.beyond_definitions = document.beyond_definitions.or(self.key_span(field));
            }
            match (HeadKey::named(field.name), TableKey::named(field.name)) {
                (Some(HeadKey::Format), _) => {}
                (Some(HeadKey::Kind), _) => document.kinds = self.strings(field),
                (Some(HeadKey::Use), _) => document.uses = self.strings(field),
                (Some(HeadKey::Cells), _) => document.lattice = self.keyword(field),
                (Some(HeadKey::Title), _) => document.title = self.string(field).map(String::from),
                (Some(HeadKey::About), _) => document.about = self.string(field).map(String::from),
                (Some(HeadKey::Author), _) => {
                    document.authors = self.strings(field).into_iter().map(|(name, _)| name).collect()
                }
                (Some(HeadKey::Source | HeadKey::License), _) => _ = self.strings(field),
                (Some(HeadKey::Grade), _) => _ = self.choice(field, HeadKey::Grade),
                (Some(HeadKey::Score), _)
                    if field.node.get_ref().is_integer() || field.node.get_ref().is_float() => {}
                (Some(HeadKey::Score), _) => self.wrong(field, "a number"),
                (Some(HeadKey::Tags), _) => {
                    document.tags = self.strings(field).into_iter().map(|(tag, _)| tag).collect()
                }
                (None, Some(key)) => {
                    if let Some(table) = self.table(field) {
                        self.section(key, field, table, document);
                    }
                }
                (None, None) => self.stray_top_key(field),
            }
        }
    }

    fn demand_question(&mut self, table: &DeTable, document: &Document) {
        let asks_nothing = !self.gaps.is_whole
            && fields(table).all(|field| {
                HeadKey::named(field.name).is_some_and(|key| key != HeadKey::Kind)
                    || field.name == TableKey::Given.name()
            });
        if asks_nothing && !document.givens.iter().any(|given| &*given.name == HeadKey::Kind.name()) {
            let start = self.file.text.chars().next().map_or(0, char::len_utf8);
            let fault = Fault::new(Code::PuzzleShape, self.file.span(0..start), "this file has nothing to solve")
                .help("name a kind, as in kind = \"sudoku\", or add a [find] or a [state] table; `gordian new KIND` prints a starter");
            // Givens alone may be meant for other files to build on.
            self.faults.push(if document.givens.is_empty() { fault } else { fault.warning() });
        }
    }

    fn knows_format(&mut self, field: TomlField) -> bool {
        match self.data(field.node).and_then(|value| value.as_whole()) {
            Some(1) => return true,
            Some(later @ 2..) => {
                let message =
                    format!("this file is in format {later}, and this version of Gordian reads format 1");
                self.faults.push(
                    Fault::new(Code::LaterFormat, self.span(field.node), message)
                        .help("install a newer Gordian"),
                );
            }
            _ => self.wrong(field, "the number 1"),
        }
        false
    }

    fn stray_top_key(&mut self, field: TomlField) {
        let (name, is_table) = (field.name, field.node.get_ref().is_table());
        let fault = Fault::new(
            Code::UnknownKey,
            self.key_span(field),
            match is_table {
                true => format!("there is no table called [{name}]"),
                false => format!("`{name}` is not a key of the top level"),
            },
        );
        let synonym = match &*name.to_lowercase() {
            "constraints" | "conditions" => Some(TableKey::Rules.name()),
            "variables" | "vars" | "unknowns" => Some(TableKey::Find.name()),
            "data" | "params" | "parameters" | "clues" => Some(TableKey::Given.name()),
            "definitions" | "functions" | "define" => Some(TableKey::Let.name()),
            "actions" => Some(TableKey::Moves.name()),
            "goal" | "objective" | "options" => Some(TableKey::Solve.name()),
            "output" | "answer" => Some(TableKey::Show.name()),
            "type" | "puzzle" => Some(HeadKey::Kind.name()),
            "import" | "include" | "uses" => Some(HeadKey::Use.name()),
            "description" => Some(HeadKey::About.name()),
            _ => None,
        };
        let synonym = synonym.filter(|synonym| TableKey::named(synonym).is_some() == is_table);
        let known = if is_table {
            closest(name, TableKey::names())
        } else {
            closest(name, HeadKey::names()).filter(|_| name.len() > 3)
        };
        let help = match known.or(synonym) {
            Some(known) if is_table => format!("did you mean [{known}]?"),
            _ if SolveKey::named(name).is_some() => "it belongs under [solve]".into(),
            Some(known) if field.node.get_ref().is_str() => format!("did you mean `{known}`?"),
            Some(known) => format!("did you mean `{known}`? Data goes under a line that says [given]"),
            None if is_table => format!("the tables are {}", listing(TableKey::names(), "and")),
            None => "data goes under a line that says [given]".into(),
        };
        self.gaps.is_whole |= known.or(synonym).is_some_and(names_files);
        self.skip(field, true);
        self.faults.push(fault.help(help));
    }

    /// Notes that a field is left unread.
    pub fn skip(&mut self, field: TomlField, may_define: bool) {
        self.gaps.add(field.name, may_define);
        match field.node.get_ref() {
            DeValue::String(text) => self.gaps.add(text, may_define),
            DeValue::Array(_) => {
                for item in Self::each(field) {
                    self.skip(item, may_define);
                }
            }
            DeValue::Table(table) => {
                for inner in fields(table) {
                    self.skip(inner, may_define);
                }
            }
            _ => {}
        }
    }

    pub fn span(&self, node: &TomlNode) -> Span {
        self.file.span(node.span())
    }

    pub fn key_span(&self, field: TomlField) -> Span {
        self.file.span(field.key.span())
    }

    pub fn key_text(&self, field: TomlField) -> Text {
        tree::text(self.file, field.key.span(), field.name)
    }

    pub fn entry<T>(&self, field: TomlField, item: T) -> Entry<T> {
        Entry { name: field.name.into(), span: self.key_span(field), item }
    }

    pub fn wrong(&mut self, field: TomlField, wanted: &str) {
        let found = match field.node.get_ref() {
            DeValue::String(_) => "a text",
            DeValue::Integer(_) | DeValue::Float(_) => "a number",
            DeValue::Array(_) => "a list",
            DeValue::Table(_) => "a table",
            DeValue::Boolean(_) => "true or false",
            DeValue::Datetime(_) => "a date",
        };
        let fault =
            Fault::new(Code::BadValue, self.span(field.node), format!("`{}` cannot be {found}", field.name));
        self.gaps.is_whole |= names_files(field.name);
        self.skip(field, true);
        self.faults.push(fault.help(format!("write {wanted}")));
    }

    pub fn table<'a, 'i>(&mut self, field: TomlField<'a, 'i>) -> Option<&'a DeTable<'i>> {
        let table = field.node.get_ref().as_table();
        if table.is_none() {
            self.wrong(field, &format!("a table: a line [{}], with its keys on the lines below", field.name));
        }
        table
    }

    /// The fields of a table that may have only `keys`. `what` names the table in messages.
    pub fn record<'a, 'i, K: Key>(
        &mut self,
        table: &'a DeTable<'i>,
        what: &str,
        keys: &[K],
    ) -> KeyedFields<'a, 'i, K> {
        let keyed =
            |field: TomlField<'a, 'i>| Some((*keys.iter().find(|key| key.name() == field.name)?, field));
        let record = KeyedFields { fields: fields(table).filter_map(keyed).collect() };
        if !record.covers(table) {
            self.refuse_other_keys(table, what, &Vec::from_iter(keys.iter().map(|key| key.name())));
        }
        record
    }

    pub fn refuse_other_keys(&mut self, table: &DeTable, what: &str, keys: &[&str]) {
        for field in fields(table).filter(|field| !keys.contains(&field.name)) {
            self.skip(field, true);
            let fault = Fault::new(
                Code::UnknownKey,
                self.key_span(field),
                format!("`{}` is not a key of {what}", field.name),
            );
            let otherwise = if HeadKey::named(field.name).is_some() {
                "it belongs at the top of the file, above the first [table]".into()
            } else if SolveKey::named(field.name).is_some() {
                "it belongs under [solve]".into()
            } else if self.file.text[..field.key.span().start].ends_with('.') {
                "a dot starts an inner key; put a name that has a dot in quotes".into()
            } else {
                format!("its keys are {}", listing(keys.iter().map(|key| format!("`{key}`")), "and"))
            };
            self.faults.push(match key_habit(field.name).filter(|(meant, _)| keys.contains(meant)) {
                Some((_, help)) => fault.help(help),
                None => fault.suggest(field.name, keys.iter().copied(), otherwise),
            });
        }
    }

    /// The field, or a fault unless a misspelt key may have been meant for it.
    pub fn required<'a, 'i, K: Key>(
        &mut self,
        owner: TomlField,
        record: &KeyedFields<'a, 'i, K>,
        key: K,
        example: &str,
    ) -> Option<TomlField<'a, 'i>> {
        let name = key.name();
        let misspelt = owner.node.get_ref().as_table().is_some_and(|table| !record.covers(table));
        if record.get(key).is_none() {
            self.skip(owner, false);
        }
        if record.get(key).is_none() && !misspelt {
            let fault = Fault::new(
                Code::MissingKey,
                self.key_span(owner),
                format!("`{}` needs the key `{name}`", owner.name),
            );
            self.faults.push(fault.help(format!("add it, as in `{name} = {example}`")));
        }
        record.get(key)
    }

    pub fn string<'a>(&mut self, field: TomlField<'a, '_>) -> Option<&'a str> {
        let string = field.node.get_ref().as_str();
        if string.is_none() {
            self.wrong(field, "a text in quotes");
        }
        string
    }

    /// The field itself, or each item if it is a list.
    pub fn each<'a, 'i>(field: TomlField<'a, 'i>) -> Vec<TomlField<'a, 'i>> {
        match field.node.get_ref() {
            DeValue::Array(items) => items.iter().map(|node| TomlField { node, ..field }).collect(),
            _ => vec![field],
        }
    }

    pub fn strings(&mut self, field: TomlField) -> Vec<(String, Span)> {
        Self::each(field)
            .into_iter()
            .filter_map(|item| Some((self.string(item)?.into(), self.span(item.node))))
            .collect()
    }

    /// The word after a key that takes one of several.
    pub fn choice(&mut self, field: TomlField, key: impl Key) -> Option<&'static str> {
        let Takes::OneOf(choices) = key.takes() else { return None };
        self.one_of(field, choices)
    }

    pub fn keyword<K: Keyword>(&mut self, field: TomlField) -> Option<K> {
        K::named(self.one_of(field, &Vec::from_iter(K::names()))?)
    }

    fn one_of(&mut self, field: TomlField, choices: &[&'static str]) -> Option<&'static str> {
        let all = || listing(choices.iter().map(|choice| format!("\"{choice}\"")), "or");
        let Some(word) = field.node.get_ref().as_str() else {
            self.wrong(field, &all());
            return None;
        };
        let found = choices.iter().copied().find(|choice| *choice == word);
        if found.is_none() {
            let fault = Fault::new(
                Code::BadValue,
                self.span(field.node),
                format!("`{}` cannot be \"{word}\"", field.name),
            );
            self.faults.push(match closest(word, choices.iter().copied()) {
                Some(near) => fault.help(format!("did you mean \"{near}\"?")),
                None => fault.help(format!("write {}", all())),
            });
        }
        found
    }

    pub fn flag(&mut self, field: TomlField) -> bool {
        field.node.get_ref().as_bool().unwrap_or_else(|| {
            self.wrong(field, "true or false, without quotes");
            false
        })
    }

    pub fn data(&mut self, node: &TomlNode) -> Option<crate::value::Value> {
        let value = tree::data(self.file, node, &mut self.faults);
        self.faults.keep(value)
    }

    /// How deep an expression may nest.
    pub fn most_levels(&self) -> usize {
        Depths::for_stack(self.budget.stack_bytes()).expression
    }

    /// Parses the string of a field.
    pub fn parsed<T>(&mut self, field: TomlField, parse: fn(&Text, usize) -> Parsed<T>) -> Option<T> {
        let string = self.string(field)?;
        let room = self.budget.reserve(string.len().min(limits::EXPRESSION_BYTES) * PARSED_BYTES);
        if room.and_then(|()| self.budget.poll()).is_err() {
            self.gaps.is_whole = true;
            return None;
        }
        let text = tree::text(self.file, field.node.span(), string);
        let parsed = parse(&text, self.most_levels());
        if !parsed.faults.is_empty() {
            self.skip(field, false);
        }
        self.reported(parsed, self.span(field.node))
    }

    /// The tree, once its faults are noted. One that has no place of its own gets `span`.
    pub fn reported<T>(&mut self, parsed: Parsed<T>, span: Span) -> Option<T> {
        for fault in parsed.faults {
            self.faults.push(Box::new(fault).at(span));
        }
        parsed.tree
    }

    pub fn resolved(expr: Option<Expr>, scope: &mut NameScope) -> Expr {
        let mut expr = expr.unwrap_or(Expr { form: Form::Broken, span: Span::NONE });
        scope.resolve(&mut expr);
        expr
    }

    /// A string is an expression, and any other value stands for itself.
    pub fn expression(&mut self, field: TomlField, scope: &mut NameScope) -> Expr {
        let expr = match field.node.get_ref() {
            DeValue::String(_) => self.parsed(field, lang::parse_expression),
            _ => self.data(field.node).map(|value| Expr::constant(value, self.span(field.node))),
        };
        if let Some(expr) = &expr {
            lang::lint(expr, &mut self.faults);
        }
        Self::resolved(expr, scope)
    }

    pub fn template(&mut self, field: TomlField, scope: &mut NameScope) -> Expr {
        Self::resolved(self.parsed(field, lang::parse_template), scope)
    }

    /// The `for` of a record, whose names stay in `scope`. `None` if it is faulty.
    pub fn loops<K: Key>(&mut self, record: &KeyedFields<K>, key: K, scope: &mut NameScope) -> Option<Loops> {
        let Some(field) = record.get(key) else { return Some(Vec::new()) };
        if !field.node.get_ref().is_str() {
            self.wrong(field, "a loop in quotes, such as \"i in 1..9\"");
        }
        let Some(mut loops) =
            field.node.get_ref().is_str().then(|| self.parsed(field, lang::parse_loops)).flatten()
        else {
            for &(_, field) in &record.fields {
                self.skip(field, false);
            }
            return None;
        };
        lang::lint_loops(&loops, &mut self.faults);
        scope.enter(&mut loops);
        Some(loops)
    }

    /// Reads each entry of a table with `read`, except those that say `false`.
    pub fn removable<T>(
        &mut self,
        table: &DeTable,
        mut read: impl FnMut(&mut Self, TomlField) -> Option<T>,
    ) -> Removable<T> {
        let entry = |field: TomlField| {
            let item =
                if field.node.get_ref().as_bool() == Some(false) { None } else { Some(read(self, field)?) };
            Some(self.entry(field, item))
        };
        fields(table).filter_map(entry).collect()
    }
}
