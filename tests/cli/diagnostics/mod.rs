//! The language of puzzle files, and what Gordian says when a file is wrong or has no solution.

mod cases;
mod expressions;
mod limits;
mod mutation;
mod remembering;
mod reports;
mod saving;
mod settings;
mod tables;

use serde_json::Value as Json;

/// The codes of the `errors` or the `warnings` of a result.
fn codes<'a>(result: &'a Json, key: &str) -> Vec<&'a str> {
    result[key].as_array().unwrap().iter().map(|fault| fault["code"].as_str().unwrap()).collect()
}
