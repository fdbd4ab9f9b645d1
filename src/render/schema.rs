//! A JSON Schema of the puzzle file, from which TOML editors complete and describe keys.

use crate::file::document::{Entry, Input};
use crate::file::{DRAW_KEYS, Loader, Origin, SOLVE_KEYS, kinds};
use crate::limits::Budget;
use serde_json::{Map, Value as Json, json};

fn about(text: &str) -> Json {
    json!({"description": text})
}

fn typed(types: &[&str], text: &str) -> Json {
    json!({"type": types, "description": text})
}

/// A table with fixed keys. Like every schema for a table here, it says nothing of a value that is no table.
fn record(keys: Json, required: &[&str]) -> Json {
    json!({"properties": keys, "additionalProperties": false, "required": required})
}

/// A table whose keys are the user's names.
fn table(text: &str, each: Json) -> Json {
    json!({"type": "object", "description": text, "additionalProperties": each})
}

fn section(text: &str, keys: Json) -> Json {
    json!({"type": "object", "description": text, "properties": keys, "additionalProperties": false})
}

fn solve_key(name: &str) -> Json {
    match name {
        "want" => json!({"enum": ["one", "all", "count", "unique"], "description": "The question to answer"}),
        "sort" => typed(&["boolean"], "Put the solutions in the order of their text"),
        "show" => about("The one shown value to print"),
        "minimize" => about("An expression to make as small as can be; with [state], \"cost\""),
        "maximize" => about("An expression to make as large as can be"),
        "until" => about("The goal of a puzzle of moves"),
        "max_moves" => about("The most moves in a plan"),
        "max_cost" => about("The greatest cost of a plan"),
        "estimate" => about("A lower bound on the cost still to pay"),
        "follow" => about("The plan itself, as a list of moves"),
        "distinct" => about("A grid that shows the whole solution, which --distinct turns and mirrors"),
        _ => json!({}),
    }
}

fn tables() -> Json {
    let each = || typed(&["string"], "Loops, such as \"r in 1..9, c in 1..9\"");
    let (require, at) = (about("A condition, or a list of them"), about("The given value to point at"));
    let values = about("The possible values: a range such as \"1..9\", a list, or \"bool\"");
    let types = json!({"enum": ["int", "number", "bool", "text", "list", "table", "grid", "any"]});
    let input = json!({
        "type": {"anyOf": [types, {"type": "array", "items": types}]},
        "about": typed(&["string"], "What the input is"),
        "default": about("Its value when it is not given"),
        "optional": typed(&["boolean"], "Whether it is `none` when it is not given"),
        "check": about("A condition that it must meet"),
        "read": about("An expression that turns the given value into what the kind sees"),
    });
    let check = json!({
        "for": each(), "require": require, "at": at,
        "level": {"enum": ["error", "warning"]},
        "help": typed(&["string"], "What to write instead"),
    });
    let a_move = json!({
        "for": each(),
        "when": about("When the move is possible"),
        "then": typed(&["string", "array"], "An assignment such as \"x = x + 1\", or a list of them"),
        "cost": about("What the move costs; 1 by default"),
        "say": typed(&["string"], "How the move is written; {expressions} are filled in"),
    });
    let clues = json!({
        "start": about("The given without any clue"),
        "for": each(),
        "clue": about("The clue that a solution gives here, or none"),
        "at": about("The cell that the clue stands at, for --symmetry"),
    });
    let expect = json!({
        "status": {"enum": ["solved", "unsolvable", "stopped", "error"]},
        "count": typed(&["integer", "string"], "The number of solutions"),
        "objective": about("The best value"),
        "unique": typed(&["boolean"], "Whether there is exactly one solution"),
        "solution": typed(&["object"], "Shown values of the first solution"),
    });
    let state = json!({"for": each(), "in": values, "start": about("The first value")});
    json!({
        "given": table("The data; { file = \"name.txt\" } is the text of a file", json!({})),
        "inputs": table("What a kind needs", record(input, &[])),
        "checks": table("Tests of the data, by their messages", record(check, &["require"])),
        "let": table("Definitions, such as size = \"n * n\" or \"apart(a, b)\" = \"abs(a - b)\"", json!({})),
        "find": table("The unknowns", record(json!({"for": each(), "in": values}), &["in"])),
        "state": table("The variables that moves change", record(state, &["in", "start"])),
        "moves": table("The moves, by name", record(a_move, &["then"])),
        "rules": table("Conditions, by name; false removes a kind's rule", record(json!({"for": each(), "require": require, "at": at}), &["require"])),
        "solve": section("What to look for", SOLVE_KEYS.iter().map(|&key| (key, solve_key(key))).collect()),
        "show": table("The answer, as named expressions", json!({})),
        "draw": section("How to picture the puzzle", DRAW_KEYS.iter().map(|&key| (key, json!({}))).collect()),
        "generate": table("Options of `gordian generate`, and the givens that it makes", record(clues, &["start"])),
        "expect": section("What a run should give", expect),
        "files": table("Kinds and data files that `gordian bundle` has folded in", json!({"type": "string"})),
    })
}

fn input(entry: &Entry<Input>) -> (String, Json) {
    let mut schema = about(&entry.item.about);
    let json_types = |name: &&str| match *name {
        "int" => &["integer"][..],
        "number" => &["number"],
        "bool" => &["boolean"],
        "list" => &["array"],
        "table" => &["object", "array"],
        // A table here is { file = "..." }.
        "text" => &["string", "object"],
        _ => &["string", "array", "object"],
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
fn kind(name: &str) -> Json {
    let loaded = Loader::default().load(&Origin::kind(name), &[], &Budget::new(None, None));
    let inputs: Map<_, _> =
        loaded.documents.iter().flat_map(|document| &document.inputs).map(input).collect();
    let names_it = json!({"anyOf": [{"const": name}, {"type": "array", "contains": {"const": name}}]});
    json!({
        "if": {"required": ["kind"], "properties": {"kind": names_it}},
        "then": {"properties": {"given": {"properties": inputs}}},
    })
}

pub fn schema() -> Json {
    let name = json!({"anyOf": [{"enum": kinds::names()}, {"type": "string"}]});
    let credit = |text| typed(&["string", "array"], text);
    let mut keys = json!({
        "format": {"const": 1, "description": "The version of the file format"},
        "kind": {
            "description": "A built-in kind, the path of a .toml file, or a list of these",
            "anyOf": [name, {"type": "array", "items": name}],
        },
        "title": typed(&["string"], "The name of the puzzle"),
        "about": typed(&["string"], "What the puzzle is"),
        "author": credit("Who made it"),
        "source": credit("Where it comes from"),
        "license": credit("How it may be used"),
        "tags": credit("Words to find it by"),
    });
    tables().as_object().into_iter().flatten().for_each(|(name, schema)| keys[name] = schema.clone());
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A Gordian puzzle",
        "type": "object",
        "properties": keys,
        "additionalProperties": false,
        "allOf": kinds::names().into_iter().map(kind).collect::<Json>(),
    })
}
