//! Reads the top level of a file, and the sorts of value that its tables share.

use super::document::{Document, Entry, Gaps, Removable};
use super::tree::{self, Node};
use crate::diagnostic::{Code, Fault, Faults, Faulty, SourceFile, Span, closest, listing};
use crate::lang::{self, Expr, Form, Loops, Scope};
use crate::limits::{self, Budget};
use crate::value::Text;
use std::sync::Arc;
use toml::de::{DeTable, DeValue};

/// The most memory that one byte of an expression takes while it is parsed.
const PARSED_BYTES: usize = 100;
const ABOUT: [&str; 8] = ["format", "kind", "title", "about", "author", "source", "license", "tags"];
const TABLES: [&str; 14] = [
    "given", "inputs", "checks", "let", "find", "state", "moves", "rules", "solve", "show", "draw",
    "generate", "expect", "files",
];
pub const SOLVE_KEYS: [&str; 12] = [
    "want",
    "minimize",
    "maximize",
    "sort",
    "show",
    "until",
    "max_moves",
    "max_cost",
    "estimate",
    "follow",
    "distinct",
    "labels",
];

pub fn read_document(file: &Arc<SourceFile>, budget: &Budget) -> Document {
    let mut document = Document { file: Some(file.clone()), ..Document::default() };
    let mut reader = Reader { file, budget, faults: Faults::default(), gaps: Gaps::default() };
    match tree::parse(file, budget, &mut reader.faults) {
        Some(table) => reader.top_level(&table, &mut document),
        None => reader.gaps.is_whole = true,
    }
    Document { faults: reader.faults, incomplete: !reader.gaps.is_empty(), gaps: reader.gaps, ..document }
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
pub struct Field<'a, 'i> {
    pub name: &'a str,
    pub key: &'a toml::Spanned<toml::de::DeString<'i>>,
    pub node: &'a Node<'i>,
}

pub fn fields<'a, 'i>(table: &'a DeTable<'i>) -> impl Iterator<Item = Field<'a, 'i>> {
    table.iter().map(|(key, node)| Field { name: key.get_ref(), key, node })
}

/// The fields of a table whose keys are fixed.
pub struct Record<'a, 'i>(Vec<Field<'a, 'i>>);

impl<'a, 'i> Record<'a, 'i> {
    /// Whether `table`, which it was read from, has no other keys.
    pub fn covers(&self, table: &DeTable) -> bool {
        self.0.len() == table.len()
    }

    pub fn get(&self, name: &str) -> Option<Field<'a, 'i>> {
        self.0.iter().find(|field| field.name == name).copied()
    }
}

pub struct Reader<'f> {
    pub file: &'f SourceFile,
    budget: &'f Budget,
    pub faults: Faults,
    pub gaps: Gaps,
}

impl Reader<'_> {
    fn top_level(&mut self, table: &DeTable, document: &mut Document) {
        let is_puzzle_key = |name: &str| {
            ["kind", "given", "inputs", "find", "state", "moves", "expect", "solve", "let"].contains(&name)
        };
        let is_near = |name: &str| {
            ABOUT.contains(&name)
                || TABLES.contains(&name)
                || closest(name, ["kind", "given", "find"]).is_some()
        };
        document.foreign = !fields(table).any(|field| is_puzzle_key(field.name))
            && (table.is_empty() || fields(table).any(|field| !is_near(field.name)))
            && !fields(table).any(|field| closest(field.name, ["kind", "given", "find"]).is_some());
        if let Some(field) = fields(table).find(|field| field.name == "format")
            && !self.knows_format(field)
        {
            return self.gaps.is_whole = true;
        }
        for field in fields(table) {
            match field.name {
                "format" => {}
                "kind" => document.kinds = self.strings(field),
                "title" => document.title = self.string(field).map(String::from),
                "about" => document.about = self.string(field).map(String::from),
                "author" | "source" | "license" => _ = self.strings(field),
                "tags" => document.tags = self.strings(field).into_iter().map(|tag| tag.0).collect(),
                name if TABLES.contains(&name) => {
                    if let Some(table) = self.table(field) {
                        self.section(field, table, document);
                    }
                }
                _ => self.stray_top_key(field),
            }
        }
        let asks_nothing = fields(table)
            .all(|field| field.name != "kind" && ABOUT.contains(&field.name) || field.name == "given");
        if asks_nothing && !document.givens.iter().any(|given| &*given.name == "kind") {
            let start = self.file.text.chars().next().map_or(0, char::len_utf8);
            let fault = Fault::new(Code::PuzzleShape, self.file.span(0..start), "this file has nothing to solve")
                .help("name a kind, as in kind = \"sudoku\", or add a [find] or a [state] table; `gordian new KIND` prints a starter");
            // Givens alone may be meant for other files to build on.
            self.faults.push(if document.givens.is_empty() { fault } else { fault.warning() });
        }
    }

    fn knows_format(&mut self, field: Field) -> bool {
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

    fn stray_top_key(&mut self, field: Field) {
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
            "constraints" | "conditions" => Some("rules"),
            "variables" | "vars" | "unknowns" => Some("find"),
            "data" | "params" | "parameters" | "clues" => Some("given"),
            "definitions" | "functions" | "define" => Some("let"),
            "actions" => Some("moves"),
            "goal" | "objective" | "options" => Some("solve"),
            "output" | "answer" => Some("show"),
            "type" | "puzzle" => Some("kind"),
            "description" => Some("about"),
            _ => None,
        };
        let synonym = synonym.filter(|synonym| TABLES.contains(synonym) == is_table);
        let known =
            if is_table { closest(name, TABLES) } else { closest(name, ABOUT).filter(|_| name.len() > 3) };
        let help = match known.or(synonym) {
            Some(known) if is_table => format!("did you mean [{known}]?"),
            _ if SOLVE_KEYS.contains(&name) => "it belongs under [solve]".into(),
            Some(known) if field.node.get_ref().is_str() => format!("did you mean `{known}`?"),
            Some(known) => format!("did you mean `{known}`? Data goes under a line that says [given]"),
            None if is_table => format!("the tables are {}", listing(TABLES, "and")),
            None => "data goes under a line that says [given]".into(),
        };
        self.gaps.is_whole |= known.or(synonym) == Some("kind");
        self.skip(field, true);
        self.faults.push(fault.help(help));
    }

    /// Notes that a field is left unread.
    pub fn skip(&mut self, field: Field, may_define: bool) {
        self.gaps.add(field.name, may_define);
        match field.node.get_ref() {
            DeValue::String(text) => self.gaps.add(text, may_define),
            DeValue::Array(_) => Self::each(field).into_iter().for_each(|item| self.skip(item, may_define)),
            DeValue::Table(table) => fields(table).for_each(|inner| self.skip(inner, may_define)),
            _ => {}
        }
    }

    pub fn span(&self, node: &Node) -> Span {
        self.file.span(node.span())
    }

    pub fn key_span(&self, field: Field) -> Span {
        self.file.span(field.key.span())
    }

    pub fn key_text(&self, field: Field) -> Text {
        tree::text(self.file, field.key.span(), field.name)
    }

    pub fn entry<T>(&self, field: Field, item: T) -> Entry<T> {
        Entry { name: field.name.into(), span: self.key_span(field), item }
    }

    pub fn wrong(&mut self, field: Field, wanted: &str) {
        let found = match field.node.get_ref().type_str() {
            "string" => "a text",
            "integer" | "float" => "a number",
            "array" => "a list",
            "table" => "a table",
            "boolean" => "true or false",
            _ => "a date",
        };
        let fault =
            Fault::new(Code::BadValue, self.span(field.node), format!("`{}` cannot be {found}", field.name));
        self.gaps.is_whole |= field.name == "kind";
        self.skip(field, true);
        self.faults.push(fault.help(format!("write {wanted}")));
    }

    pub fn table<'a, 'i>(&mut self, field: Field<'a, 'i>) -> Option<&'a DeTable<'i>> {
        let table = field.node.get_ref().as_table();
        if table.is_none() {
            self.wrong(field, &format!("a table: a line [{}], with its keys on the lines below", field.name));
        }
        table
    }

    pub fn record<'a, 'i>(&mut self, table: &'a DeTable<'i>, what: &str, keys: &[&str]) -> Record<'a, 'i> {
        for field in fields(table).filter(|field| !keys.contains(&field.name)) {
            self.skip(field, true);
            let fault = Fault::new(
                Code::UnknownKey,
                self.key_span(field),
                format!("`{}` is not a key of {what}", field.name),
            );
            let otherwise = if ABOUT.contains(&field.name) {
                "it belongs at the top of the file, above the first [table]".into()
            } else if SOLVE_KEYS.contains(&field.name) {
                "it belongs under [solve]".into()
            } else if self.file.text[..field.key.span().start].ends_with('.') {
                "a dot starts an inner key; put a name that has a dot in quotes".into()
            } else {
                format!("its keys are {}", listing(keys.iter().map(|key| format!("`{key}`")), "and"))
            };
            self.faults.push(match key_habit(field.name).filter(|habit| keys.contains(&habit.0)) {
                Some((_, help)) => fault.help(help),
                None => fault.suggest(field.name, keys.iter().copied(), otherwise),
            });
        }
        Record(fields(table).filter(|field| keys.contains(&field.name)).collect())
    }

    /// The field, or a fault unless a misspelt key may have been meant for it.
    pub fn required<'a, 'i>(
        &mut self,
        owner: Field,
        record: &Record<'a, 'i>,
        name: &str,
        example: &str,
    ) -> Option<Field<'a, 'i>> {
        let misspelt = owner.node.get_ref().as_table().is_some_and(|table| !record.covers(table));
        if record.get(name).is_none() {
            self.skip(owner, false);
        }
        if record.get(name).is_none() && !misspelt {
            let fault = Fault::new(
                Code::MissingKey,
                self.key_span(owner),
                format!("`{}` needs the key `{name}`", owner.name),
            );
            self.faults.push(fault.help(format!("add it, as in `{name} = {example}`")));
        }
        record.get(name)
    }

    pub fn string<'a>(&mut self, field: Field<'a, '_>) -> Option<&'a str> {
        let string = field.node.get_ref().as_str();
        if string.is_none() {
            self.wrong(field, "a text in quotes");
        }
        string
    }

    /// The field itself, or each item if it is a list.
    pub fn each<'a, 'i>(field: Field<'a, 'i>) -> Vec<Field<'a, 'i>> {
        match field.node.get_ref() {
            DeValue::Array(items) => items.iter().map(|node| Field { node, ..field }).collect(),
            _ => vec![field],
        }
    }

    pub fn strings(&mut self, field: Field) -> Vec<(String, Span)> {
        Self::each(field)
            .into_iter()
            .filter_map(|item| Some((self.string(item)?.into(), self.span(item.node))))
            .collect()
    }

    pub fn choice(&mut self, field: Field, choices: &[&'static str]) -> Option<&'static str> {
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

    pub fn flag(&mut self, field: Field) -> bool {
        field.node.get_ref().as_bool().unwrap_or_else(|| {
            self.wrong(field, "true or false, without quotes");
            false
        })
    }

    pub fn data(&mut self, node: &Node) -> Option<crate::value::Value> {
        let value = tree::data(self.file, node, &mut self.faults);
        self.faults.keep(value)
    }

    /// Parses the string of a field.
    pub fn parsed<T>(&mut self, field: Field, parse: fn(&Text) -> Faulty<T>) -> Option<T> {
        let string = self.string(field)?;
        let room = self.budget.reserve(string.len().min(limits::EXPRESSION_BYTES) * PARSED_BYTES);
        if room.and_then(|()| self.budget.poll()).is_err() {
            self.gaps.is_whole = true;
            return None;
        }
        let text = tree::text(self.file, field.node.span(), string);
        let parsed = parse(&text).map_err(|fault| fault.at(self.span(field.node)));
        if parsed.is_err() {
            self.skip(field, false);
        }
        self.faults.keep(parsed)
    }

    pub fn resolved(expr: Option<Expr>, scope: &mut Scope) -> Expr {
        let mut expr = expr.unwrap_or(Expr { form: Form::Broken, span: Span::NONE });
        scope.resolve(&mut expr);
        expr
    }

    /// A string is an expression, and any other value stands for itself.
    pub fn expression(&mut self, field: Field, scope: &mut Scope) -> Expr {
        let expr = match field.node.get_ref() {
            DeValue::String(_) => self.parsed(field, lang::parse_expression),
            _ => self.data(field.node).map(|value| Expr::constant(value, self.span(field.node))),
        };
        expr.iter().for_each(|expr| lang::lint(expr, &mut self.faults));
        Self::resolved(expr, scope)
    }

    pub fn template(&mut self, field: Field, scope: &mut Scope) -> Expr {
        Self::resolved(self.parsed(field, lang::parse_template), scope)
    }

    /// The `for` of a record, whose names stay in `scope`. `None` if it is faulty.
    pub fn loops(&mut self, record: &Record, scope: &mut Scope) -> Option<Loops> {
        let Some(field) = record.get("for") else { return Some(Vec::new()) };
        if !field.node.get_ref().is_str() {
            self.wrong(field, "a loop in quotes, such as \"i in 1..9\"");
        }
        let Some(mut loops) =
            field.node.get_ref().is_str().then(|| self.parsed(field, lang::parse_loops)).flatten()
        else {
            record.0.iter().for_each(|&field| self.skip(field, false));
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
        mut read: impl FnMut(&mut Self, Field) -> Option<T>,
    ) -> Removable<T> {
        let entry = |field: Field| {
            let item =
                if field.node.get_ref().as_bool() == Some(false) { None } else { Some(read(self, field)?) };
            Some(self.entry(field, item))
        };
        fields(table).filter_map(entry).collect()
    }
}
