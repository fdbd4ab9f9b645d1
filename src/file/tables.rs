//! Reads each table of a puzzle file.

use super::document::{Definition, Document, Entry, Given, Move, Removable, Rule, Variable};
use super::keys::{
    DRAW_KEYS, ExpectKey, Key, Keyword, MoveKey, RuleKey, SolveKey, TableKey, Takes, VariableKey,
};
use super::read::{Reader, TomlField, fields};
use crate::diagnostic::{Code, Fault, Span};
use crate::lang::{self, Expr, Form, NameScope, Names};
use crate::value::Value;
use std::rc::Rc;
use toml::de::DeTable;

impl Reader<'_> {
    pub fn section(&mut self, key: TableKey, owner: TomlField, table: &DeTable, document: &mut Document) {
        let names = &mut document.names;
        match key {
            TableKey::Given => document.givens = self.named(table, |reader, field| Some(reader.given(field))),
            TableKey::Inputs => {
                document.inputs = self.named(table, |reader, field| reader.input(field, names))
            }
            TableKey::Let => {
                document.definitions =
                    fields(table).filter_map(|field| self.definition(field, names)).collect()
            }
            TableKey::Find | TableKey::State => {
                let is_state = key == TableKey::State;
                *if is_state { &mut document.state_span } else { &mut document.find_span } =
                    self.key_span(owner);
                document
                    .variables
                    .extend(self.named(table, |reader, field| Some(reader.variable(field, is_state, names))));
            }
            TableKey::Checks => {
                document.checks = self.removable(table, |reader, field| reader.rule(field, true, names))
            }
            TableKey::Rules => {
                document.rules = self.removable(table, |reader, field| reader.rule(field, false, names))
            }
            TableKey::Moves => {
                document.moves = self.removable(table, |reader, field| reader.a_move(field, names))
            }
            TableKey::Solve => document.solve = self.solve(table, names),
            TableKey::Words => document.words = self.words(table, names),
            TableKey::Techniques => self.techniques(table, document),
            TableKey::Show => document.show = self.shown(table, names),
            TableKey::Draw => {
                self.refuse_other_keys(table, "[draw]", &DRAW_KEYS);
                document.draw = self.shown(table, names);
                // Here alone `false` is a value, and removes nothing.
                for entry in document.draw.iter_mut().filter(|entry| &*entry.name == "lines") {
                    entry.item.get_or_insert(Expr::constant(Value::bool(false), entry.span));
                }
            }
            TableKey::Generate => document.generate = self.generate(table, names),
            TableKey::Play => document.play = self.play(table, names),
            TableKey::Link => document.link = Some(self.link_table(owner, table, names)),
            TableKey::Expect => document.expect = Some(self.expect(table)),
            TableKey::Files => {
                document.packed = fields(table)
                    .filter_map(|field| Some((field.name.into(), self.string(field)?.into())))
                    .collect()
            }
        }
    }

    pub fn check_name(&mut self, name: &str, span: Span) {
        if !lang::is_name(name) {
            let help = match lang::RESERVED.contains(&name) {
                true => "it is a reserved word; choose another name",
                false => "a name has letters, digits and `_`, and does not start with a digit",
            };
            self.faults
                .push(Fault::new(Code::BadValue, span, format!("`{name}` cannot be a name")).help(help));
        }
    }

    pub(super) fn named<T>(
        &mut self,
        table: &DeTable,
        mut read: impl FnMut(&mut Self, TomlField) -> Option<T>,
    ) -> Vec<Entry<T>> {
        let entry = |field: TomlField| {
            self.check_name(field.name, self.key_span(field));
            read(self, field).map(|item| self.entry(field, item))
        };
        fields(table).filter_map(entry).collect()
    }

    fn given(&mut self, field: TomlField) -> Given {
        if let Some(table) = field.node.get_ref().as_table().filter(|table| table.len() == 1)
            && let Some(file) = fields(table).find(|field| field.name == "file")
            && let Some(path) = file.node.get_ref().as_str()
        {
            return Given::File(path.into(), self.span(file.node));
        }
        self.data(field.node).map_or(Given::Broken, Given::Value)
    }

    fn definition(&mut self, field: TomlField, names: &mut Names) -> Option<Entry<Definition>> {
        let span = self.key_span(field);
        let (name, parameters) =
            match field.name.trim().strip_suffix(')').and_then(|rest| rest.split_once('(')) {
                Some((name, list)) => {
                    let parameters = list.split(',').map(str::trim).filter(|_| !list.trim().is_empty());
                    (name.trim(), Some(parameters.map(Rc::from).collect::<Vec<Rc<str>>>()))
                }
                None => (field.name, None),
            };
        self.check_name(name, span);
        let list = parameters.as_deref().unwrap_or(&[]);
        let mut seen = rustc_hash::FxHashSet::default();
        for parameter in list {
            self.check_name(parameter, span);
            if !seen.insert(parameter) {
                let fault =
                    Fault::new(Code::DuplicateName, span, format!("two parameters are called `{parameter}`"));
                self.faults.push(fault.help("rename one of them"));
            }
        }
        let body = self.expression(field, &mut NameScope::new(names, list));
        Some(Entry { name: name.into(), span, item: Definition { parameters, body } })
    }

    fn domain(&mut self, field: TomlField, scope: &mut NameScope) -> Expr {
        match field.node.get_ref().as_str().map(str::trim) {
            Some("bool") => Expr::constant(
                Value::list(vec![Value::bool(false), Value::bool(true)]),
                self.span(field.node),
            ),
            _ => self.expression(field, scope),
        }
    }

    fn variable(&mut self, field: TomlField, is_state: bool, names: &mut Names) -> Variable {
        let scope = &mut NameScope::new(names, &[]);
        let broken = || Expr { form: Form::Broken, span: Span::NONE };
        let mut variable = Variable {
            loops: Vec::new(),
            loops_span: Span::NONE,
            domain: broken(),
            start: is_state.then(broken),
        };
        let Some(table) = field.node.get_ref().as_table() else {
            if is_state {
                let fault = Fault::new(
                    Code::MissingKey,
                    self.key_span(field),
                    format!("`{}` needs the key `start`", field.name),
                );
                self.faults.push(fault.help("write a state variable as { in = \"0..9\", start = 0 }"));
                self.skip(field, false);
                return variable;
            }
            variable.domain = self.domain(field, scope);
            return variable;
        };
        let record = match is_state {
            true => self.record(table, "a state variable", VariableKey::ALL),
            false => self.record(table, "an unknown", VariableKey::OF_UNKNOWN),
        };
        let Some(loops) = self.loops(&record, VariableKey::For, scope) else { return variable };
        variable.loops = loops;
        variable.loops_span = record.get(VariableKey::For).map_or(Span::NONE, |field| self.span(field.node));
        if let Some(domain) = self.required(field, &record, VariableKey::In, "\"1..9\"") {
            variable.domain = self.domain(domain, scope);
        }
        if is_state && let Some(start) = self.required(field, &record, VariableKey::Start, "0") {
            variable.start = Some(self.expression(start, scope));
        }
        // The stray key may be a misspelt `for`, which would change its shape.
        if !record.covers(table) {
            variable.domain = broken();
        }
        variable
    }

    pub fn expressions(&mut self, field: TomlField, scope: &mut NameScope) -> Vec<Expr> {
        Self::each(field).into_iter().map(|item| self.expression(item, scope)).collect()
    }

    fn rule(&mut self, field: TomlField, is_check: bool, names: &mut Names) -> Option<Rule> {
        let scope = &mut NameScope::new(names, &[]);
        let title = lang::parse_template(&self.key_text(field), self.most_levels());
        let title = self.reported(title, self.key_span(field));
        let Some(table) = field.node.get_ref().as_table() else {
            let (title, require) = (Self::resolved(title, scope), self.expressions(field, scope));
            return Some(Rule { title, loops: Vec::new(), require, at: None, help: None, warning: false });
        };
        let record = match is_check {
            true => self.record(table, "a check", RuleKey::ALL),
            false => self.record(table, "a rule", RuleKey::OF_RULE),
        };
        let loops = self.loops(&record, RuleKey::For, scope)?;
        let require = self.required(field, &record, RuleKey::Require, "\"x > 0\"")?;
        Some(Rule {
            title: Self::resolved(title, scope),
            loops,
            require: self.expressions(require, scope),
            at: record.get(RuleKey::At).map(|at| self.expression(at, scope)),
            help: record.get(RuleKey::Help).map(|help| self.template(help, scope)),
            warning: record.get(RuleKey::Level).and_then(|level| self.choice(level, RuleKey::Level))
                == Some(RuleKey::WARNING),
        })
    }

    fn a_move(&mut self, field: TomlField, names: &mut Names) -> Option<Move> {
        let Some(table) = field.node.get_ref().as_table() else {
            self.wrong(
                field,
                "each move as a table of its own, such as [moves.step], with `when` and `then` below",
            );
            return None;
        };
        let scope = &mut NameScope::new(names, &[]);
        let record = self.record(table, "a move", MoveKey::ALL);
        let loops = self.loops(&record, MoveKey::For, scope)?;
        let then =
            self.required(field, &record, MoveKey::Then, "\"x = x + 1\"").map_or(Vec::new(), Self::each);
        let mut then: Vec<_> =
            then.into_iter().filter_map(|item| self.parsed(item, lang::parse_assignment)).collect();
        for assignment in &mut then {
            scope.resolve_assignment(assignment);
        }
        Some(Move {
            loops,
            then,
            when: record.get(MoveKey::When).map(|when| self.expression(when, scope)),
            cost: record.get(MoveKey::Cost).map(|cost| self.expression(cost, scope)),
            say: record.get(MoveKey::Say).map(|say| self.template(say, scope)),
        })
    }

    fn solve(&mut self, table: &DeTable, names: &mut Names) -> Removable<Expr> {
        let mut entries: Removable<Expr> = Vec::new();
        let mut objectives = Vec::new();
        for (key, field) in self.record(table, "[solve]", SolveKey::ALL).fields {
            let span = self.span(field.node);
            let text = |text: &str| Expr::constant(Value::text(text), span);
            let item = match key {
                SolveKey::Want => self.choice(field, key).map(|word| Some(text(word))),
                SolveKey::Sort => Some(Some(Expr::constant(Value::bool(self.flag(field)), span))),
                _ if field.node.get_ref().as_bool() == Some(false) && key != SolveKey::Until => Some(None),
                SolveKey::Show => self.string(field).map(|name| Some(text(name))),
                _ => Some(Some(self.expression(field, &mut NameScope::new(names, &[])))),
            };
            // A faulty value makes no entry; `false` makes one that has no item.
            let Some(item) = item else { continue };
            if item.is_some() && SolveKey::OBJECTIVES.contains(&key) {
                objectives.push(self.key_span(field));
            }
            entries.push(self.entry(field, item));
        }
        if let Some(&second) = objectives.get(1) {
            let fault = Fault::new(Code::BadValue, second, "a puzzle has one objective, not two");
            self.faults
                .push(fault.help("to weigh one before the other, write a list: minimize = \"[a, -b]\""));
        }
        entries
    }

    fn shown(&mut self, table: &DeTable, names: &mut Names) -> Removable<Expr> {
        let scope = &mut NameScope::new(names, &[]);
        scope.shown = true;
        self.removable(table, |reader, field| Some(reader.expression(field, scope)))
    }

    fn expect(&mut self, table: &DeTable) -> Vec<Entry<Value>> {
        let mut entries = Vec::new();
        for (key, field) in self.record(table, "[expect]", ExpectKey::ALL).fields {
            let is_count = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
            let valid = match key.takes() {
                Takes::OneOf(_) => self.choice(field, key).is_some(),
                Takes::Boolean => self.flag(field) || field.node.get_ref().is_bool(),
                Takes::Table => self.table(field).is_some(),
                Takes::Count
                    if !field.node.get_ref().is_integer()
                        && !field.node.get_ref().as_str().is_some_and(is_count) =>
                {
                    self.wrong(field, "a whole number, or its digits in quotes if it is very large");
                    false
                }
                _ => true,
            };
            if valid && let Some(value) = self.data(field.node) {
                entries.push(self.entry(field, value));
            }
        }
        entries
    }
}
