//! What a shard's result says about itself, and how the results of all shards are joined.

use crate::file::Loaded;
use crate::solve::{Options, Outcome};
use serde_json::Value as Json;

/// The `shard` key of a result.
pub fn stamp(_: &Loaded, _: &Options, _: &Outcome, _sort_keys: Vec<Vec<String>>) -> Json {
    Json::Null
}

/// The options that change a result, as opposed to how it is found.
pub fn question(options: &Options) -> String {
    let Options { want, limit, any, show, sort, distinct, .. } = options;
    serde_json::json!([want.map(|want| want.name()), limit, any, show, sort, distinct]).to_string()
}
