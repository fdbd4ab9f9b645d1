//! What a shard's result says about itself, and how the results of all shards are joined.

use crate::file::Loaded;
use crate::solve::{Options, Outcome};
use serde_json::Value as Json;

/// The `shard` key of a result.
pub fn stamp(_: &Loaded, _: &Options, _: &Outcome, _sort_keys: Vec<Vec<String>>) -> Json {
    Json::Null
}
