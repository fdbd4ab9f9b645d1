//! Local names, helpers, typed inputs, tried values, shared definitions, and going on after a slip.

mod helpers;
mod lattices;
mod names;
mod recovery;
mod shared;
mod trying;

use crate::support::result;
use serde_json::Value as Json;

/// The value of an expression, below some lines of a file.
fn value_in(head: &str, expression: &str) -> Json {
    let result = result(&format!("{head}\n[show]\nit = \'\'\'{expression} \'\'\'\n"), &[]);
    assert_eq!(result["status"], "solved", "{expression}: {result}");
    result["solutions"][0]["it"].clone()
}

fn value(expression: &str) -> Json {
    value_in("", expression)
}

fn count(text: &str, options: &[&str]) -> u64 {
    let result = result(text, &[&["--count"], options].concat());
    result["count"].as_u64().unwrap_or_else(|| panic!("{text}\n{result}"))
}
