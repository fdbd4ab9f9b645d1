//! Merges a puzzle with its kinds.

use super::document::{Definition, Document, Entry, Given, Input, Move, Removable, Rule, Variable};
use super::link::Binding;
use super::{Loaded, setting};
use crate::diagnostic::{Code, Fault, Faults, Span, closest, listing};
use crate::lang::{Expr, Form};
use crate::value::Value;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// An entry, with the document whose names it uses.
#[derive(Debug)]
pub struct In<'p, T> {
    pub document: usize,
    pub name: &'p str,
    pub span: Span,
    pub item: &'p T,
}

impl<T> Clone for In<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for In<'_, T> {}

pub type Table<'p, T> = IndexMap<&'p str, T, FxBuildHasher>;

/// A given, an input, or both.
#[derive(Default)]
pub struct Datum<'p> {
    pub input: Option<In<'p, Input>>,
    pub value: Option<Value>,
    /// Where its name was last given.
    pub span: Span,
    pub broken: bool,
    pub from_setting: bool,
}

pub struct Program<'p> {
    pub loaded: &'p Loaded,
    pub data: Table<'p, Datum<'p>>,
    pub definitions: Vec<In<'p, Definition>>,
    pub variables: Vec<In<'p, Variable>>,
    pub checks: Vec<In<'p, Rule>>,
    pub rules: Vec<In<'p, Rule>>,
    pub moves: Vec<In<'p, Move>>,
    pub solve: Table<'p, In<'p, Expr>>,
    pub show: Vec<In<'p, Expr>>,
    pub draw: Vec<In<'p, Expr>>,
    pub is_plan: bool,
    /// For each document, what each of its names stands for.
    pub links: Vec<Vec<Binding>>,
    /// For each definition, whether it mentions an unknown or the state.
    pub varying: Vec<bool>,
    /// For each definition, whether it calls a function of `[let]`, itself or through other definitions.
    pub calls_functions: Vec<bool>,
}

fn within<'p, T, U>(document: usize, entry: &'p Entry<T>, item: &'p U) -> In<'p, U> {
    In { document, name: &entry.name, span: entry.span, item }
}

fn all<'p, T>(
    loaded: &'p Loaded,
    table: fn(&Document) -> &Vec<Entry<T>>,
) -> impl Iterator<Item = (usize, &'p Entry<T>)>
where
    T: 'p,
{
    loaded
        .documents
        .iter()
        .enumerate()
        .flat_map(move |(at, document)| table(document).iter().map(move |entry| (at, entry)))
}

fn nothing_to_remove<'a>(
    name: &str,
    span: Span,
    what: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Box<Fault> {
    let fault = Fault::new(
        Code::NothingToRemove,
        span,
        format!("there is no inherited {what} called \"{name}\" to remove"),
    );
    let starts_alike = names.clone().find(|other| {
        other.split('{').next().is_some_and(|start| start.len() > 3 && name.starts_with(start))
    });
    fault.help(match closest(name, names.clone()).or(starts_alike) {
        Some(other) => format!("did you mean \"{other}\"? Write the name as the kind does, braces included"),
        None if names.clone().next().is_none() => {
            "`name = false` switches off something that a kind has".into()
        }
        None => format!("the kind has {}", listing(names.map(|name| format!("\"{name}\"")), "and")),
    })
}

fn merged<'p, T: 'p>(
    loaded: &'p Loaded,
    what: &str,
    table: fn(&Document) -> &Removable<T>,
    faults: &mut Faults,
) -> Vec<In<'p, T>> {
    let mut entries: Table<Option<In<T>>> = Table::default();
    for (document, entry) in all(loaded, table) {
        let item = entry.item.as_ref().map(|item| within(document, entry, item));
        let is_known = entries.contains_key(&*entry.name) || loaded.gaps.may_use(&entry.name);
        if item.is_none() && !is_known && !faults.is_full() {
            faults.push(nothing_to_remove(&entry.name, entry.span, what, entries.keys().copied()));
        }
        entries.insert(&entry.name, item);
    }
    entries.into_values().flatten().collect()
}

fn merged_solve<'p>(loaded: &'p Loaded, faults: &mut Faults) -> Table<'p, In<'p, Expr>> {
    let mut solve: Table<In<Expr>> = Table::default();
    for (at, document) in loaded.documents.iter().enumerate() {
        let inherited: Vec<&str> = solve.keys().copied().collect();
        for entry in &document.solve {
            let replaced: &[&str] = match &*entry.name {
                "minimize" | "maximize" => &["minimize", "maximize"],
                "until" => &["estimate", "follow"],
                name => &[name],
            };
            solve.retain(|name, old| old.document == at || !replaced.contains(name));
            match &entry.item {
                Some(item) => _ = solve.insert(&entry.name, within(at, entry, item)),
                None if loaded.gaps.is_whole || replaced.iter().any(|name| inherited.contains(name)) => {}
                None => faults.push(nothing_to_remove(
                    &entry.name,
                    entry.span,
                    "[solve] key",
                    inherited.iter().copied(),
                )),
            }
        }
    }
    solve
}

impl Input {
    pub fn accepts(&self, value: &Value) -> bool {
        let accepts = |&name: &&str| match (name, value.type_name()) {
            ("int", "number") => value.as_whole().is_some(),
            ("grid", "text" | "list") => true,
            ("table", "list") => value.weight() == 0,
            (name, actual) => name == actual,
        };
        self.types.is_empty() || self.types.iter().any(accepts)
    }
}

impl<'p> Program<'p> {
    /// `made` replaces givens with values that a generator has worked out.
    pub fn new(loaded: &'p Loaded, made: &'p [(String, Value)], faults: &mut Faults) -> Self {
        let mut data: Table<Datum> = Table::default();
        for (document, entry) in all(loaded, |document| &document.inputs) {
            data.entry(&entry.name).or_default().input = Some(within(document, entry, &entry.item));
        }
        for (_, entry) in all(loaded, |document| &document.givens) {
            let datum = data.entry(&entry.name).or_default();
            datum.value = if let Given::Value(value) = &entry.item { Some(value.clone()) } else { None };
            (datum.span, datum.broken) = (entry.span, datum.value.is_none());
        }
        for (name, file) in &loaded.settings {
            let datum = data.entry(name).or_default();
            datum.value = setting::read(name, file, datum, faults);
            (datum.span, datum.broken, datum.from_setting) =
                (file.span(0..file.text.len()), datum.value.is_none(), true);
        }
        for (name, value) in made {
            let datum = data.entry(name).or_default();
            (datum.value, datum.broken) = (Some(value.clone()), false);
        }
        let mut program = Program {
            loaded,
            data,
            definitions: all(loaded, |document| &document.definitions)
                .map(|(at, entry)| within(at, entry, &entry.item))
                .collect(),
            variables: all(loaded, |document| &document.variables)
                .map(|(at, entry)| within(at, entry, &entry.item))
                .collect(),
            checks: merged(loaded, "check", |document| &document.checks, faults),
            rules: merged(loaded, "rule", |document| &document.rules, faults),
            moves: merged(loaded, "move", |document| &document.moves, faults),
            solve: merged_solve(loaded, faults),
            show: merged(loaded, "shown value", |document| &document.show, faults),
            draw: merged(loaded, "part of the picture", |document| &document.draw, faults),
            is_plan: loaded.documents.iter().any(|document| !document.state_span.is_none()),
            links: Vec::new(),
            varying: Vec::new(),
            calls_functions: Vec::new(),
        };
        program.check_shape(faults);
        program.link(faults);
        program
    }

    pub fn setting(&self, name: &str) -> Option<In<'p, Expr>> {
        self.solve.get(name).copied()
    }

    /// A `[solve]` key that is plain data.
    pub fn plain_setting(&self, name: &str) -> Option<&'p Value> {
        match &self.setting(name)?.item.form {
            Form::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub fn objective(&self) -> Option<In<'p, Expr>> {
        self.setting("minimize").or(self.setting("maximize"))
    }

    /// The inputs that have no value, no default and are not optional.
    pub fn missing_inputs(&self) -> impl Iterator<Item = In<'p, Input>> {
        let missing = self.data.values().filter(|datum| datum.value.is_none() && !datum.broken);
        missing
            .filter_map(|datum| datum.input)
            .filter(|input| input.item.default.is_none() && !input.item.optional)
    }

    /// The unknowns or state variables that the last file can name, less the helpers.
    pub fn public_variables(&self) -> Vec<usize> {
        let public =
            self.variables.iter().enumerate().filter(|(_, variable)| !variable.name.starts_with('_'));
        public.map(|(at, variable)| (variable.name, at)).collect::<Table<usize>>().into_values().collect()
    }

    /// The name that an entry consists of, with or without brackets around it.
    fn bare_name(&self, entry: In<Expr>) -> Option<&'p str> {
        let Form::Global(index) = entry.item.form else { return None };
        let ((name, _), _) = self.loaded.documents[entry.document].names.get_index(index as usize)?;
        Some(name)
    }

    fn check_shape(&self, faults: &mut Faults) {
        let last = |span: fn(&Document) -> Span| {
            self.loaded.documents.iter().map(|document| span(document)).rfind(|span| !span.is_none())
        };
        let (find, state) = (last(|document| document.find_span), last(|document| document.state_span));
        let shape = |span, message: &str, help: &str| Fault::new(Code::PuzzleShape, span, message).help(help);
        if let (Some(find), Some(state)) = (find, state) {
            let (first, second) =
                if self.loaded.sources.is_users(find) { (state, find) } else { (find, state) };
            let help = "use [find] for unknowns to fill in, or [state] for a position that moves change";
            return faults.push(
                shape(second, "a puzzle has [find] or [state], never both", help)
                    .also(first, "the other one"),
            );
        }
        if self.loaded.incomplete {
            return;
        }
        if let Some(layer) = self.draw.first()
            && !self.draw.iter().any(|layer| matches!(layer.name, "board" | "nodes"))
        {
            let fault =
                Fault::new(Code::MissingKey, layer.span, "[draw] needs a `board` for this to be drawn on");
            faults.push(fault.help("add `board = \"[height, width]\"`, or name a grid; a graph has `nodes`"));
        }
        if let [own] = &self.loaded.documents[..]
            && let Some(given) = own.givens.first()
            && (own.expect.is_some() || !own.solve.is_empty())
            && find.or(state).is_none()
            && own.rules.is_empty()
            && own.show.is_empty()
        {
            let help =
                "name its kind above the first table, as in kind = \"sudoku\"; `gordian kinds` lists them";
            return faults.push(shape(given.span, "this file has data and a question, but no puzzle", help));
        }
        let Some(state) = state else {
            let keys = ["until", "max_moves", "max_cost", "estimate", "follow"]
                .into_iter()
                .filter_map(|key| self.setting(key));
            for (name, span) in keys
                .map(|key| (key.name, key.span))
                .chain(self.moves.iter().map(|each| (each.name, each.span)))
            {
                let message = format!("`{name}` belongs to a puzzle of moves, and this one has no [state]");
                faults.push(shape(span, &message, "add a [state] table, or remove this"));
            }
            return;
        };
        if self.setting("until").is_none() {
            let fault = Fault::new(Code::MissingKey, state, "a puzzle with [state] needs a goal");
            faults.push(fault.help("add `until = \"...\"` under [solve]"));
        }
        if let Some(objective) = self.objective()
            && (objective.name == "maximize" || self.bare_name(objective) != Some("cost"))
        {
            let help = "write minimize = \"cost\", and give the moves a `cost` if it is not 1";
            faults.push(shape(
                objective.item.span,
                "a puzzle of moves can only minimize the cost of its plan",
                help,
            ));
        }
    }
}
