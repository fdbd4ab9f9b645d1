//! A JSON result that is read back. Its values stay text until they are asked for, since a list of
//! solutions can be huge.

use super::standing::ResultFacts;
use crate::api::shards::unbroken;
use crate::api::{Status, printable_json};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value as Json;
use serde_json::value::RawValue;

#[derive(Default)]
pub struct Stored<'a> {
    keys: IndexMap<String, &'a RawValue>,
}

impl<'a> Stored<'a> {
    /// Nothing if the text is not one JSON object.
    pub fn parse(text: &'a str) -> Option<Self> {
        serde_json::from_str(text).ok().map(|keys| Stored { keys })
    }

    /// Null if the key is missing.
    pub fn get(&self, key: &str) -> Json {
        self.keys.get(key).and_then(|value| serde_json::from_str(value.get()).ok()).unwrap_or_default()
    }

    /// A text without its quotes, any other value as JSON, and nothing if the key is missing.
    pub fn text(&self, key: &str) -> String {
        match self.get(key) {
            Json::Null => String::new(),
            Json::String(text) => text,
            other => other.to_string(),
        }
    }

    pub fn list(&self, key: &str) -> Vec<Json> {
        serde_json::from_value(self.get(key)).unwrap_or_default()
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &'a str)> {
        self.keys.iter().map(|(key, value)| (key.as_str(), value.get()))
    }

    /// One that cannot be read counts as an error.
    pub fn status(&self) -> Status {
        Status::named(&self.text("status")).unwrap_or(Status::Error)
    }

    pub fn facts(&self) -> ResultFacts {
        ResultFacts {
            status: self.status(),
            is_expected: self.get("expected") == true,
            has_surprises: self.keys.contains_key("surprises"),
            is_unique: self.get("unique").as_bool(),
            matches: self.keys.contains_key("matches").then(|| self.get("matches").as_bool()),
        }
    }

    pub fn first_solution(&self) -> Option<&'a str> {
        let items = self.keys.get("solutions")?.get().strip_prefix('[')?;
        <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(items)).ok().map(RawValue::get)
    }

    /// The result on one line, under the name `file` and without the stamp of its shard.
    pub fn unstamped_line(&self, file: &str) -> String {
        let mut line = format!("{{\"file\":{}", Json::from(file));
        for (key, value) in self.entries().filter(|(key, _)| !["file", "shard"].contains(key)) {
            line += &format!(",{}:", Json::from(key));
            line += &unbroken(value);
        }
        printable_json(line + "}")
    }
}
