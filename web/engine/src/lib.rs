//! Gordian for the playground: JSON requests in, JSON messages out. `web/src/types.d.ts` has their shapes.

#![deny(unsafe_code)]

mod generate;
#[allow(unsafe_code, reason = "imports and exports are declared with `unsafe`")]
mod page;
mod questions;

use gordian::{Manuscript, Printable, Query, Run, Want};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use std::sync::Arc;
use std::time::Duration;

const FILE_NAME: &str = "puzzle.toml";
const MEMORY_BYTES: usize = 512 << 20;
/// For what runs without being asked for. The rest runs until the page stops it.
const HELP_TIME: Duration = Duration::from_millis(500);
const RENAME_TIME: Duration = Duration::from_secs(5);
const GLANCE_TIME: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Ask {
    Check,
    Complete,
    Hover,
    Definition,
    Rename,
    Import,
    GeneratorOptions,
    /// The short search that follows an edit.
    Glance,
    Solve,
    Count,
    Explain,
    Generate,
    Play,
}

#[derive(Deserialize)]
struct Request {
    ask: Ask,
    text: String,
    #[serde(default)]
    position: Json,
    #[serde(default)]
    name: String,
    #[serde(default)]
    wishes: generate::Wishes,
}

fn answer(request: &[u8]) -> serde_json::Result<Json> {
    let Request { ask, text, position, name, wishes } = serde_json::from_slice(request)?;
    let run = Run::on(Arc::new(page::Page)).memory_limit(MEMORY_BYTES);
    let run = match ask {
        Ask::Check | Ask::Complete | Ask::Hover | Ask::Definition | Ask::GeneratorOptions => {
            run.time_limit(HELP_TIME)
        }
        Ask::Rename => run.time_limit(RENAME_TIME),
        Ask::Glance => run.time_limit(GLANCE_TIME).on_progress(page::tell_progress),
        _ => run.on_progress(page::tell_progress),
    };
    let (manuscript, run) = (Manuscript::new(FILE_NAME, &text), &run);
    Ok(match ask {
        Ask::Complete => json!(manuscript.completions(serde_json::from_value(position)?, run)),
        Ask::Hover => json!(manuscript.hover(serde_json::from_value(position)?, run)),
        Ask::Definition => json!(manuscript.definition(serde_json::from_value(position)?, run)),
        Ask::Rename => match manuscript.rename(serde_json::from_value(position)?, &name, |_| Vec::new(), run)
        {
            Ok(edits) => json!({"edits": edits}),
            Err(reason) => json!({"refusal": reason}),
        },
        Ask::Import => questions::import(&text),
        Ask::GeneratorOptions => json!(Manuscript::generator_options(&manuscript.load(run))),
        Ask::Generate => generate::generate(&text, &wishes, run),
        Ask::Check => {
            let puzzle = manuscript.load(run);
            let report = puzzle.draw(run);
            let annotations = manuscript.annotations(&puzzle, report.verdict(), run);
            json!({"annotations": annotations, "picture": report.svg()})
        }
        Ask::Glance => questions::search(&manuscript, Manuscript::question, run),
        Ask::Solve => questions::search(&manuscript, |_| Query::new(), run),
        Ask::Count => questions::search(&manuscript, |_| Query::new().want(Want::Count), run),
        Ask::Explain => questions::explain(&manuscript, run),
        Ask::Play => questions::play(&manuscript, run),
    })
}
