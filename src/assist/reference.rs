//! What is known of the fixed keys and the built-in functions. It comes from the schema and from the manual,
//! so that there is no further list to keep in step.

use super::code::StringSyntax;
use super::outline::TomlOutline;
use crate::file::keys::{HeadKey, InputKey, Keyword, MoveKey, TableKey};
use crate::file::kinds;
use crate::lang::Builtin;
use crate::render::schema;
use serde_json::{Value as Json, json};
use std::sync::LazyLock;

const FUNCTIONS_PAGE: &str = include_str!("../../docs/functions.md");
const PICTURES_PAGE: &str = include_str!("../../docs/pictures.md");

/// The schema of what stands at a path of keys. It is `null` if nothing is known.
fn schema_at(path: &[&str]) -> &'static Json {
    static ROOT: LazyLock<Json> = LazyLock::new(|| json!({"properties": schema::top_level()}));
    let mut node = &*ROOT;
    for &name in path {
        node = node["properties"].get(name).unwrap_or(&node["additionalProperties"]);
    }
    node
}

/// The fixed keys of a table.
pub fn keys_in(table: &[&str]) -> impl Iterator<Item = &'static str> + use<> {
    schema_at(table)["properties"].as_object().into_iter().flat_map(|keys| keys.keys().map(String::as_str))
}

fn has_type(path: &[&str], name: &str) -> bool {
    let types = &schema_at(path)["type"];
    types == name || types.as_array().is_some_and(|types| types.iter().any(|it| it == name))
}

pub fn takes_table(path: &[&str]) -> bool {
    has_type(path, "object")
}

pub fn takes_boolean(path: &[&str]) -> bool {
    has_type(path, "boolean")
}

/// The words of which a key takes one.
pub fn choices(path: &[&str]) -> Vec<&'static str> {
    let mut pending = vec![schema_at(path)];
    let mut words = Vec::new();
    while let Some(node) = pending.pop() {
        words.extend(node["enum"].as_array().into_iter().flatten().filter_map(Json::as_str));
        pending.extend(node["anyOf"].as_array().into_iter().flatten());
    }
    words
}

/// What a fixed key is for.
pub fn about_key(path: &[&str]) -> Option<String> {
    let (&name, table) = path.split_last()?;
    let node = schema_at(table)["properties"].get(name)?;
    if let Some(about) = node["description"].as_str() {
        return Some(about.into());
    }
    if table == [TableKey::Draw.name()] {
        let row = rows(PICTURES_PAGE).find(|row| row.cells[0].contains(&format!("`{name}`")))?;
        return Some(format!("Draws {}. It takes: {}.", row.cells.get(2)?, row.cells[1]));
    }
    let choices = choices(path);
    (!choices.is_empty()).then(|| format!("One of: {}", choices.join(", ")))
}

pub fn syntax_of_value(path: &[&str]) -> StringSyntax {
    use TableKey::{Expect, Files, Given, Inputs};
    let [table, .., last] = *path else { return StringSyntax::Data };
    let is_plain_input = last != InputKey::Check.name() && last != InputKey::Read.name();
    match TableKey::named(table) {
        None | Some(Given | Expect | Files) => StringSyntax::Data,
        Some(Inputs) if is_plain_input => StringSyntax::Data,
        _ if !choices(path).is_empty() => StringSyntax::Data,
        _ if last == MoveKey::For.name() && path.len() > 2 => StringSyntax::Loops,
        _ if last == MoveKey::Then.name() => StringSyntax::Expression,
        _ if has_type(path, "string") => StringSyntax::Template,
        _ => StringSyntax::Expression,
    }
}

pub fn syntax_of_key(path: &[&str]) -> StringSyntax {
    match *path {
        [table, _] if matches!(TableKey::named(table), Some(TableKey::Rules | TableKey::Checks)) => {
            StringSyntax::Template
        }
        _ => StringSyntax::Data,
    }
}

/// A row of one of the manual's tables, which has at least two cells.
struct ManualRow {
    cells: Vec<&'static str>,
    /// The heading of the second column, such as "gives".
    verb: &'static str,
}

fn rows(page: &'static str) -> impl Iterator<Item = ManualRow> {
    let mut verb = "";
    page.lines().filter_map(move |line| {
        let cells: Vec<_> = line.strip_prefix("| ")?.strip_suffix(" |")?.split(" | ").collect();
        if !cells[0].starts_with('`') {
            verb = cells.get(1)?;
            return None;
        }
        (cells.len() >= 2).then_some(ManualRow { cells, verb })
    })
}

/// What the manual says of a function, with its example.
pub fn about_function(builtin: Builtin) -> String {
    let call = format!("`{}(", builtin.name());
    let mut lines = Vec::new();
    for ManualRow { cells, verb } in rows(FUNCTIONS_PAGE).filter(|row| row.cells[0].contains(&call)) {
        let meaning = cells[1].strip_prefix("*known*: ");
        let note = if meaning.is_some() { " It needs known values." } else { "" };
        lines.push(format!("{}: {verb} {}.{note}", cells[0], meaning.unwrap_or(cells[1])));
        lines.extend(cells.get(2).map(|example| format!("For example, {example}.")));
    }
    lines.join("\n")
}

pub fn title_of_kind(name: &str) -> Option<String> {
    let (_, text) = kinds::find(name)?;
    let head = text.split("\n[").next()?;
    let title = TomlOutline::of(head).strings_at(&[HeadKey::Title.name()]).next()?.inside.clone();
    Some(head[title].into())
}
