//! A JSON Schema of the puzzle file, from which TOML editors complete and describe keys.

use crate::file::document::{Entry, Input};
use crate::file::keys::{
    ClueKey, ExpectKey, HeadKey, InputKey, InputType, Key, Keyword, LinkKey, MoveKey, PartKey, PlayKey,
    RuleKey, SolveKey, TableKey, Takes, TechniqueKey, VariableKey, WordsKey,
};
use crate::file::{DRAW_KEYS, Loader, Origin, kinds};
use crate::limits::Budget;
use serde_json::{Map, Value as Json, json};

fn about(text: &str) -> Json {
    json!({"description": text})
}

/// What may stand after a key.
fn value_of(key: impl Key) -> Json {
    let one_or_list = |one: Json| json!([one, {"type": "array", "items": one}]);
    let mut schema = match key.takes() {
        Takes::Anything => json!({}),
        Takes::Text => json!({"type": ["string"]}),
        Takes::Texts => json!({"type": ["string", "array"]}),
        Takes::Boolean => json!({"type": ["boolean"]}),
        Takes::Number => json!({"type": ["number"]}),
        Takes::Table => json!({"type": ["object"]}),
        Takes::Count => json!({"type": ["integer", "string"]}),
        Takes::OneOf(words) => json!({"enum": words}),
        Takes::InputTypes => {
            json!({"anyOf": one_or_list(json!({"enum": Vec::from_iter(InputType::names())}))})
        }
        Takes::Kinds => {
            json!({"anyOf": one_or_list(json!({"anyOf": [{"enum": kinds::names()}, {"type": "string"}]}))})
        }
        Takes::FormatNumber => json!({"const": 1}),
    };
    if !key.about().is_empty() {
        schema["description"] = key.about().into();
    }
    schema
}

fn properties(keys: &[impl Key]) -> Json {
    keys.iter().map(|&key| (key.name(), value_of(key))).collect()
}

/// An entry with fixed keys. Like every schema for a table here, it says nothing of a value that is no table.
fn record<K: Key>(keys: &[K], required: &[K]) -> Json {
    let required: Vec<&str> = required.iter().map(|key| key.name()).collect();
    json!({"properties": properties(keys), "additionalProperties": false, "required": required})
}

fn table(key: TableKey) -> Json {
    let of_names =
        |each: Json| json!({"type": "object", "description": key.about(), "additionalProperties": each});
    let of_keys = |keys: Json| json!({"type": "object", "description": key.about(), "properties": keys, "additionalProperties": false});
    match key {
        TableKey::Given | TableKey::Let | TableKey::Show => of_names(json!({})),
        TableKey::Words => of_names(record(WordsKey::ALL, &[])),
        TableKey::Techniques => of_names(record(TechniqueKey::ALL, &[])),
        TableKey::Inputs => of_names(record(InputKey::ALL, &[])),
        TableKey::Checks => of_names(record(RuleKey::ALL, &[RuleKey::Require])),
        TableKey::Rules => of_names(record(RuleKey::OF_RULE, &[RuleKey::Require])),
        TableKey::Find => of_names(record(VariableKey::OF_UNKNOWN, &[VariableKey::In])),
        TableKey::State => of_names(record(VariableKey::ALL, &[VariableKey::In, VariableKey::Start])),
        TableKey::Moves => of_names(record(MoveKey::ALL, &[MoveKey::Then])),
        TableKey::Generate => of_names(record(ClueKey::ALL, &[ClueKey::Start])),
        TableKey::Files => of_names(json!({"type": "string"})),
        TableKey::Solve => of_keys(properties(SolveKey::ALL)),
        TableKey::Play => of_keys(properties(PlayKey::ALL)),
        TableKey::Link => {
            let mut keys = properties(LinkKey::ALL);
            keys[LinkKey::Parts.name()]["additionalProperties"] = record(PartKey::ALL, &[PartKey::Codec]);
            of_keys(keys)
        }
        TableKey::Expect => of_keys(properties(ExpectKey::ALL)),
        TableKey::Draw => of_keys(DRAW_KEYS.iter().map(|&key| (key, json!({}))).collect()),
    }
}

fn input(entry: &Entry<Input>) -> (String, Json) {
    let mut schema = about(&entry.item.about);
    let json_types = |sort: &InputType| match sort {
        InputType::Int => &["integer"][..],
        InputType::Number => &["number"],
        InputType::Bool => &["boolean"],
        InputType::List | InputType::CellLists | InputType::Records => &["array"],
        InputType::Cell | InputType::Cells => &["string", "array"],
        InputType::Table => &["object", "array"],
        // A table here is { file = "..." }.
        InputType::Text => &["string", "object"],
        InputType::Grid | InputType::Any => &["string", "array", "object"],
    };
    let types: indexmap::IndexSet<&str> = entry.item.types.iter().flat_map(json_types).copied().collect();
    if !types.is_empty() {
        schema["type"] = types.into_iter().collect();
    }
    if let Some(default) = &entry.item.default {
        schema["default"] = default.to_json();
    }
    (entry.name.to_string(), schema)
}

/// The inputs of a built-in kind, for files that name it.
fn kind(name: &str, budget: &Budget) -> Json {
    let loaded = Loader::default().load(&Origin::kind(name), &[], budget);
    let inputs: Map<_, _> =
        loaded.documents.iter().flat_map(|document| &document.inputs).map(input).collect();
    let names_it = json!({"anyOf": [{"const": name}, {"type": "array", "contains": {"const": name}}]});
    json!({
        "if": {"required": ["kind"], "properties": {"kind": names_it}},
        "then": {"properties": {"given": {"properties": inputs}}},
    })
}

/// The schema of each key of the top level, whatever the kind.
pub fn top_level() -> Json {
    let mut keys = properties(HeadKey::ALL);
    for &key in TableKey::ALL {
        keys[key.name()] = table(key);
    }
    keys
}

pub fn schema(budget: &Budget) -> Json {
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A Gordian puzzle",
        "type": "object",
        "properties": top_level(),
        "additionalProperties": false,
        "allOf": kinds::names().into_iter().map(|name| kind(name, budget)).collect::<Json>(),
    })
}
