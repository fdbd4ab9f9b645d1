//! What could be typed at the cursor.

use super::code::{CodeRole, StringSyntax, is_name_part, name_around, scan};
use super::describe::NameDescription;
use super::outline::{KeyIndex, TomlOutline, TomlSlot};
use super::places::{EditorText, TextRange};
use super::{Assistant, reference};
use crate::file::keys::{HeadKey, InputType, Keyword, SolveKey, TableKey};
use crate::file::{Binding, PlanWord};
use crate::lang::{self, Builtin, RESERVED};
use rustc_hash::FxHashSet;
use serde::Serialize;
use std::ops::Range;
use std::path::Path;

const MOST_ITEMS: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CompletionSort {
    Key,
    Kind,
    /// A word of which a key takes one.
    Choice,
    /// A given, a definition or a local name.
    Known,
    Unknown,
    Function,
    Reserved,
}

/// All of it is plain text.
#[derive(Clone, Debug, Serialize)]
pub struct Completion {
    pub label: String,
    pub insert: String,
    pub sort: CompletionSort,
    pub detail: String,
    pub about: String,
}

/// All that fits the place, the likeliest first. The editor filters them by what has been typed.
#[derive(Clone, Debug, Serialize)]
pub struct Completions {
    /// What a completion replaces.
    pub range: TextRange,
    pub items: Vec<Completion>,
}

struct Offering {
    range: Range<usize>,
    items: Vec<Completion>,
}

impl Completion {
    fn new(label: &str, sort: CompletionSort) -> Self {
        Completion {
            label: label.into(),
            insert: label.into(),
            sort,
            detail: String::new(),
            about: String::new(),
        }
    }

    fn described(self, description: Option<NameDescription>) -> Self {
        match description {
            Some(NameDescription { code, text }) => Completion { detail: code, about: text, ..self },
            None => self,
        }
    }
}

/// The text with blanks for the line at the cursor, and for the others of a string there. What is left can
/// often be read when the whole cannot.
pub fn without_lines_at(text: &str, cursor: usize) -> String {
    let outline = TomlOutline::of(text);
    let middle = outline.string_at(cursor).map_or(cursor..cursor, |string| string.inside.clone());
    let start = text[..middle.start].rfind('\n').map_or(0, |at| at + 1);
    let end = text[middle.end..].find('\n').map_or(text.len(), |at| middle.end + at);
    [&text[..start], &" ".repeat(end - start), &text[end..]].concat()
}

impl Assistant<'_> {
    pub fn completions(&self, cursor: usize, text: &EditorText) -> Option<Completions> {
        let Offering { range, mut items } =
            self.offer_in_code(cursor).or_else(|| self.offer_in_toml(cursor))?;
        let mut seen = FxHashSet::default();
        items.retain(|item| seen.insert((item.label.clone(), item.sort == CompletionSort::Function)));
        items.truncate(MOST_ITEMS);
        Some(Completions { range: text.range(&range), items })
    }

    fn offer_in_code(&self, cursor: usize) -> Option<Offering> {
        let (key, inside, syntax) = self.code_at(cursor).filter(|(.., it)| *it != StringSyntax::Data)?;
        let range = name_around(self.text, cursor);
        let range = range.start.max(inside.start)..range.end;
        let before = scan(self.text, inside.start..range.start, syntax);
        if !before.ends_in_code || self.text[range.clone()].starts_with(|first: char| first.is_ascii_digit())
        {
            return None;
        }
        let items = match &before.words[..] {
            [.., owner, dot] if dot.text == "." && owner.role == CodeRole::Name => self.fields_of(owner.text),
            [.., last] if last.text == "." || last.text == "for" => Vec::new(),
            _ => self.names_at(cursor, &self.outline.path(key)),
        };
        Some(Offering { range, items })
    }

    fn fields_of(&self, name: &str) -> Vec<Completion> {
        let table = self.visible_named(name).and_then(|binding| self.value_of(binding)?.as_array());
        let keys = table.iter().flat_map(|table| table.entries().take(MOST_ITEMS)).map(|(key, _)| key);
        let field = |name: &str| lang::is_name(name).then(|| Completion::new(name, CompletionSort::Key));
        keys.filter_map(|key| field(key.as_str()?)).collect()
    }

    fn names_at(&self, cursor: usize, path: &[&str]) -> Vec<Completion> {
        let mut items = Vec::new();
        for local in self.names_around(cursor).in_reach(cursor).take(MOST_ITEMS) {
            let item = Completion::new(&self.text[local.range.clone()], CompletionSort::Known);
            items.push(Completion { about: local.sort.phrase().into(), ..item });
        }
        let calls_moves = path == [TableKey::Solve.name(), SolveKey::Follow.name()];
        for binding in self.declared().rev().filter(|&binding| self.is_visible(binding)).take(MOST_ITEMS) {
            let sort = match binding {
                Binding::Move(_) if !calls_moves => continue,
                Binding::Move(_) => CompletionSort::Function,
                Binding::Definition(at) if self.program.definitions[at].item.parameters.is_some() => {
                    CompletionSort::Function
                }
                Binding::Variable(_) => CompletionSort::Unknown,
                _ => CompletionSort::Known,
            };
            let item = self.name_of(binding).map(|name| Completion::new(name, sort));
            items.extend(item.map(|item| item.described(self.describe(binding))));
        }
        let table = path.first().and_then(|name| TableKey::named(name));
        if self.program.is_plan && matches!(table, Some(TableKey::Show | TableKey::Draw | TableKey::Solve)) {
            for word in [PlanWord::Plan, PlanWord::Moves, PlanWord::Cost] {
                let description = self.describe(Binding::Plan(word));
                let item = description.as_ref().map(|it| Completion::new(&it.code, CompletionSort::Known));
                items.extend(item.map(|item| item.described(description)));
            }
        }
        for &name in Builtin::NAMES {
            let description =
                Builtin::named(name).and_then(|builtin| self.describe(Binding::Builtin(builtin)));
            items.push(Completion::new(name, CompletionSort::Function).described(description));
        }
        items.extend(RESERVED.iter().map(|word| Completion::new(word, CompletionSort::Reserved)));
        items
    }

    fn offer_in_toml(&self, cursor: usize) -> Option<Offering> {
        if let Some(string) = self.outline.string_at(cursor) {
            let items = self.choices(&self.outline.path(string.key));
            let is_one_line = !self.text[string.inside.clone()].contains('\n');
            return is_one_line.then(|| Offering { range: string.inside.clone(), items });
        }
        let own_key = self.outline.key_at(cursor);
        let range = match own_key {
            Some(key) => self.outline.keys[key].range.clone(),
            None => name_around(self.text, cursor),
        };
        let before = TomlOutline::of(&self.text[..range.start]);
        let rest = self.text[range.end..].trim_start_matches([' ', '\t']);
        let items = match before.end {
            TomlSlot::Nothing => return None,
            TomlSlot::Value { key } => self.values(&before.path(key)),
            TomlSlot::Key { parent } => {
                let ending = if rest.starts_with(['=', '.']) { "" } else { " = " };
                self.keys(&before.path(parent), false, own_key, ending)
            }
            TomlSlot::Header { parent } => {
                let ending = if rest.starts_with([']', '.']) { "" } else { "]" };
                self.keys(&before.path(parent), true, own_key, ending)
            }
        };
        let is_one_line = !self.text[range.clone()].contains('\n');
        is_one_line.then_some(Offering { range, items })
    }

    /// The words that may stand in a string.
    fn choices(&self, path: &[&str]) -> Vec<Completion> {
        let is_kind = path == [HeadKey::Kind.name()];
        let mut items = Vec::new();
        for word in reference::choices(path) {
            let item =
                Completion::new(word, if is_kind { CompletionSort::Kind } else { CompletionSort::Choice });
            let title = is_kind.then(|| reference::title_of_kind(word)).flatten();
            items.push(Completion { detail: title.unwrap_or_default(), ..item });
        }
        let own = Path::new(&self.file.name);
        if let Some(folder) = own.parent().filter(|_| is_kind || path == [HeadKey::Use.name()]) {
            let mut names = self.budget.host().names_in(folder, MOST_ITEMS);
            names.retain(|name| name.ends_with(".toml") && !own.ends_with(name));
            names.sort_unstable();
            items.extend(names.iter().map(|name| Completion::new(name, CompletionSort::Kind)));
        }
        items
    }

    /// What may follow an `=`.
    fn values(&self, path: &[&str]) -> Vec<Completion> {
        let mut items = self.choices(path);
        for item in &mut items {
            item.insert = format!("\"{}\"", item.label);
        }
        let input = match *path {
            [table, name] if table == TableKey::Given.name() => {
                self.program.data.get(name).and_then(|it| it.input)
            }
            _ => None,
        };
        if reference::takes_boolean(path) || input.is_some_and(|it| it.item.types.contains(&InputType::Bool))
        {
            items.extend(["true", "false"].map(|word| Completion::new(word, CompletionSort::Reserved)));
        }
        items
    }

    /// The keys that a table does not have yet, each followed by `ending`.
    fn keys(&self, table: &[&str], is_header: bool, own_key: KeyIndex, ending: &str) -> Vec<Completion> {
        let mut items = Vec::new();
        for name in reference::keys_in(table) {
            let path = [table, &[name]].concat();
            let is_table = reference::takes_table(&path);
            if is_table == is_header || is_table && !table.is_empty() {
                let about = reference::about_key(&path).unwrap_or_default();
                items.push(Completion { about, ..Completion::new(name, CompletionSort::Key) });
            }
        }
        if let [name] = *table {
            items.extend(TableKey::named(name).map_or(Vec::new(), |table| self.inherited_keys(table)));
        }
        if !is_header {
            let own_start = own_key.map(|key| self.outline.keys[key].range.start);
            let others = self.outline.keys_in(table).filter(|key| Some(key.range.start) != own_start);
            let taken: FxHashSet<&str> = others.map(|key| key.name.as_str()).collect();
            items.retain(|item| !taken.contains(item.label.as_str()));
        }
        for item in &mut items {
            if !item.label.chars().all(|it| it.is_ascii() && is_name_part(it) || it == '-') {
                item.label = serde_json::Value::from(&*item.label).to_string();
            }
            item.insert = [&item.label, ending].concat();
        }
        items
    }

    /// The inputs of the kinds, or their entries that this file can replace.
    fn inherited_keys(&self, table: TableKey) -> Vec<Completion> {
        let program = self.program;
        let entries: Vec<(usize, &str)> = match table {
            TableKey::Given => {
                let inputs = program.data.iter().enumerate().filter(|(_, (_, datum))| datum.input.is_some());
                let item = |(at, (name, _)): (usize, (&&str, _))| {
                    Completion::new(name, CompletionSort::Key).described(self.describe(Binding::Given(at)))
                };
                return inputs.map(item).collect();
            }
            TableKey::Rules => program.rules.iter().map(|it| (it.document, it.name)).collect(),
            TableKey::Checks => program.checks.iter().map(|it| (it.document, it.name)).collect(),
            TableKey::Moves => program.moves.iter().map(|it| (it.document, it.name)).collect(),
            TableKey::Show => program.show.iter().map(|it| (it.document, it.name)).collect(),
            _ => Vec::new(),
        };
        let inherited = entries.into_iter().filter(|&(document, _)| document != self.own_document());
        let about = "The kind has this. Replace it, or switch it off with `false`.";
        let item =
            |(_, name)| Completion { about: about.into(), ..Completion::new(name, CompletionSort::Key) };
        inherited.map(item).collect()
    }
}
