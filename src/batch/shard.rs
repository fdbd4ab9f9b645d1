//! What a shard's result says about itself, under the key `shard`, so that `merge` can join it to the others.

use super::FORMAT;
use super::protocol::Task;
use super::walk::{Puzzle, undotted};
use crate::diagnostic::Faults;
use crate::file::{Loaded, Program, fingerprint};
use crate::solve::{Expectation, Options, Outcome};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use std::path::Path;

/// Another release may split the same search in another way.
const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
pub struct Stamp {
    pub format: u64,
    /// From 1.
    pub index: usize,
    pub count: usize,
    /// The same for all shards of one run.
    pub run: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<SearchStamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch: Option<BatchStamp>,
}

/// The question, which `merge` has no puzzle file to look up in.
#[derive(Default, Serialize, Deserialize)]
pub struct SearchStamp {
    pub want: String,
    pub limit: Option<u64>,
    pub plans: bool,
    pub maximizes: bool,
    pub expect: Option<Expectation>,
    /// Under `sort`, what each solution is ordered by.
    pub sort_keys: Vec<Vec<String>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct BatchStamp {
    /// Its place among the puzzles of all shards, from 1.
    pub puzzle: usize,
    pub puzzles: usize,
}

/// The options that change a result, as opposed to how it is found.
pub fn question(options: &Options) -> String {
    let Options { want, limit, any, show, sort, distinct, .. } = options;
    json!([want.map(|want| want.name()), limit, any, show, sort, distinct]).to_string()
}

/// The stamp of a part of one search.
pub fn stamp(loaded: &Loaded, options: &Options, outcome: &Outcome, sort_keys: Vec<Vec<String>>) -> Json {
    let ((index, count), request) = (options.shard.unwrap_or((0, 1)), &outcome.request);
    // Without its accelerators, the search for plans numbers the moves differently, and so splits differently.
    let method = json!([options.learning, options.tree, options.check_only]).to_string();
    let parts = [&loaded.fingerprint(), &question(options), &method, VERSION];
    let search = SearchStamp {
        want: request.want.name().into(),
        limit: request.limit,
        plans: request.is_plan,
        maximizes: outcome.maximizes,
        expect: Expectation::new(&Program::new(loaded, &[], &mut Faults::default()), options, request),
        sort_keys,
    };
    let run = fingerprint(parts.into_iter().map(str::as_bytes));
    json!(Stamp { format: FORMAT, index: index + 1, count, run, search: Some(search), batch: None })
}

/// A shard of a batch. Puzzles are dealt out in turn, so that a folder of hard ones is spread evenly.
pub struct Part {
    index: usize,
    count: usize,
    total: usize,
    run: String,
}

impl Part {
    /// Leaves only this part's puzzles. `contents` is the fingerprint of the files of all parts.
    pub fn take(
        puzzles: &mut Vec<Puzzle>,
        contents: &str,
        (index, count): (usize, usize),
        task: &Task,
    ) -> Part {
        let question = format!("{} {}", question(&task.options), json!(task.settings));
        let names =
            puzzles.iter().map(|puzzle| undotted(Path::new(&puzzle.name)).as_os_str().as_encoded_bytes());
        let run = fingerprint(names.chain([contents, &question, VERSION].map(str::as_bytes)));
        let total = puzzles.len();
        *puzzles = std::mem::take(puzzles).into_iter().skip(index).step_by(count).collect();
        Part { index, count, total, run }
    }

    pub fn stamp(&self, position: usize) -> Json {
        let Part { index, count, total, run } = self;
        let batch = Some(BatchStamp { puzzle: position * count + index + 1, puzzles: *total });
        json!(Stamp {
            format: FORMAT,
            index: index + 1,
            count: *count,
            run: run.clone(),
            search: None,
            batch
        })
    }
}
