use crate::support::{files_in, gordian};
use serde_json::Value as Json;

fn has_type(value: &Json, name: &Json) -> bool {
    match name.as_str().unwrap() {
        "object" => value.is_object(),
        "array" => value.is_array(),
        "string" => value.is_string(),
        "boolean" => value.is_boolean(),
        "integer" => value.is_i64(),
        _ => value.is_number(),
    }
}

/// Knows just the keywords that the schema uses, and fails on any other.
fn is_valid(schema: &Json, value: &Json) -> bool {
    let Some(keywords) = schema.as_object() else { return schema != false };
    let (entries, items) =
        (|| value.as_object().into_iter().flatten(), || value.as_array().into_iter().flatten());
    keywords.iter().all(|(keyword, argument)| {
        let mut list = argument.as_array().map_or(std::slice::from_ref(argument), Vec::as_slice).iter();
        match keyword.as_str() {
            "$schema" | "title" | "description" | "default" | "then" => true,
            "type" => list.any(|name| has_type(value, name)),
            "const" | "enum" => list.any(|allowed| allowed == value),
            "anyOf" => list.any(|part| is_valid(part, value)),
            "allOf" => list.all(|part| is_valid(part, value)),
            "if" => !is_valid(argument, value) || is_valid(&schema["then"], value),
            "required" => !value.is_object() || list.all(|key| value.get(key.as_str().unwrap()).is_some()),
            "items" => items().all(|item| is_valid(argument, item)),
            "contains" => items().any(|item| is_valid(argument, item)),
            "properties" => entries().all(|(key, item)| is_valid(&argument[key], item)),
            "additionalProperties" => {
                entries().all(|(key, item)| !schema["properties"][key].is_null() || is_valid(argument, item))
            }
            _ => panic!("unknown keyword {keyword}"),
        }
    })
}

fn as_json(text: &str) -> Json {
    serde_json::to_value(text.parse::<toml::Table>().unwrap()).unwrap()
}

#[test]
fn the_schema_takes_every_example_and_refuses_slips() {
    let schema = gordian(&["schema"]).json();
    for path in files_in("puzzles", "toml") {
        assert!(is_valid(&schema, &as_json(&std::fs::read_to_string(&path).unwrap())), "{path:?}");
    }
    for slip in [
        "titel = 'x'",
        "solve.want = 'some'",
        "find.x.for = 'k in 1..3'",
        "kind = ['queens']\ngiven.n = 'eight'",
    ] {
        assert!(!is_valid(&schema, &as_json(slip)), "{slip}");
    }
}
