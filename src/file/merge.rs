//! Merges a puzzle with its kinds.

use super::GoalNeed;
use super::document::{Definition, Document, Entry, Given, Input, Move, Removable, Rule, Variable};
use super::keys::{Keyword, SolveKey};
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

pub type ByName<'p, T> = IndexMap<&'p str, T, FxBuildHasher>;

type SolveTable<'p> = IndexMap<SolveKey, In<'p, Expr>, FxBuildHasher>;

/// A given, an input, or both.
#[derive(Default)]
pub struct Datum<'p> {
    pub input: Option<In<'p, Input>>,
    pub value: Option<Value>,
    /// Where its name was last given.
    pub span: Span,
    /// Its value could not be read, and that has been reported.
    pub broken: bool,
    pub from_setting: bool,
}

/// A puzzle with its kinds merged in and its names linked, which is what the evaluator runs.
pub struct Program<'p> {
    pub loaded: &'p Loaded,
    pub data: ByName<'p, Datum<'p>>,
    pub definitions: Vec<In<'p, Definition>>,
    pub variables: Vec<In<'p, Variable>>,
    pub checks: Vec<In<'p, Rule>>,
    pub rules: Vec<In<'p, Rule>>,
    pub moves: Vec<In<'p, Move>>,
    solve: SolveTable<'p>,
    pub show: Vec<In<'p, Expr>>,
    pub draw: Vec<In<'p, Expr>>,
    pub words: Vec<In<'p, super::Wording>>,
    pub techniques: Vec<In<'p, Vec<super::NamedTechnique>>>,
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
    let mut entries: ByName<Option<In<T>>> = ByName::default();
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

fn merged_solve<'p>(loaded: &'p Loaded, faults: &mut Faults) -> SolveTable<'p> {
    let mut solve = SolveTable::default();
    for (at, document) in loaded.documents.iter().enumerate() {
        let inherited: Vec<SolveKey> = solve.keys().copied().collect();
        for entry in &document.solve {
            let Some(key) = SolveKey::named(&entry.name) else { continue };
            let replaced = match key {
                SolveKey::Minimize | SolveKey::Maximize => SolveKey::OBJECTIVES,
                // These were made for the old goal.
                SolveKey::Until => &[SolveKey::Estimate, SolveKey::Follow],
                _ => &[key],
            };
            solve.retain(|key, old| old.document == at || !replaced.contains(key));
            match &entry.item {
                Some(item) => _ = solve.insert(key, within(at, entry, item)),
                None if loaded.gaps.is_whole || replaced.iter().any(|key| inherited.contains(key)) => {}
                None => faults.push(nothing_to_remove(
                    &entry.name,
                    entry.span,
                    "[solve] key",
                    inherited.iter().map(|key| key.name()),
                )),
            }
        }
    }
    solve
}

impl<'p> Program<'p> {
    /// `made` replaces givens with values that a generator has worked out.
    pub fn new(loaded: &'p Loaded, made: &'p [(String, Value)], faults: &mut Faults) -> Self {
        Program::needing(loaded, made, GoalNeed::Required, faults)
    }

    pub fn needing(
        loaded: &'p Loaded,
        made: &'p [(String, Value)],
        goal: GoalNeed,
        faults: &mut Faults,
    ) -> Self {
        let mut data: ByName<Datum> = ByName::default();
        for (document, entry) in all(loaded, |document| &document.inputs) {
            data.entry(&entry.name).or_default().input = Some(within(document, entry, &entry.item));
        }
        for (_, entry) in all(loaded, |document| &document.givens) {
            let datum = data.entry(&entry.name).or_default();
            datum.value = if let Given::Value(value) = &entry.item { Some(value.clone()) } else { None };
            datum.span = entry.span;
            datum.broken = datum.value.is_none();
        }
        // Its value or its declaration may have been lost, and then a default or the raw value would mislead.
        for (name, datum) in &mut data {
            if loaded.gaps.names(name) && (datum.value.is_none() || datum.input.is_none()) {
                datum.value = None;
                datum.broken = true;
            }
        }
        for (name, file) in &loaded.settings {
            let datum = data.entry(name).or_default();
            datum.value = setting::read(name, file, datum, faults);
            datum.span = file.span(0..file.text.len());
            datum.broken = datum.value.is_none();
            datum.from_setting = true;
        }
        for (name, value) in made {
            let datum = data.entry(name).or_default();
            datum.value = Some(value.clone());
            datum.broken = false;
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
            words: merged(loaded, "entry of [words]", |document| &document.words, faults),
            techniques: merged(loaded, "technique", |document| &document.techniques, faults),
            is_plan: loaded.documents.iter().any(|document| !document.state_span.is_none()),
            links: Vec::new(),
            varying: Vec::new(),
            calls_functions: Vec::new(),
        };
        program.check_shape(goal, faults);
        program.link(faults);
        program
    }

    /// An entry of `[solve]`.
    pub fn setting(&self, key: SolveKey) -> Option<In<'p, Expr>> {
        self.solve.get(&key).copied()
    }

    /// A `[solve]` key that is plain data.
    pub fn plain_setting(&self, key: SolveKey) -> Option<&'p Value> {
        match &self.setting(key)?.item.form {
            Form::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub fn objective(&self) -> Option<In<'p, Expr>> {
        self.setting(SolveKey::Minimize).or(self.setting(SolveKey::Maximize))
    }

    pub fn maximizes(&self) -> bool {
        self.setting(SolveKey::Minimize).is_none() && self.setting(SolveKey::Maximize).is_some()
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
        public.map(|(at, variable)| (variable.name, at)).collect::<ByName<usize>>().into_values().collect()
    }
}
