//! Rules and entries that are named together with their places.

use crate::diagnostic::{Location, PlacedLabel, grouped};
use crate::solve::Culprit;
use indexmap::IndexMap;
use serde_json::{Value as Json, json};

/// How many names are listed, and how many places underlined.
const MOST_SHOWN: usize = 40;
const MOST_IN_LABEL: usize = 5;

/// Each as an object whose name is under `key`.
pub fn placed(key: &str, culprits: &[Culprit]) -> Json {
    let object = |culprit: &Culprit| {
        let at = culprit.location.as_ref();
        let file = at.map(|at| &at.file.name);
        let line = at.map(Location::line);
        let column = at.map(Location::column);
        json!({key: culprit.rule, "file": file, "line": line, "column": column})
    };
    culprits.iter().map(object).collect()
}

/// At most `most` names, each once.
fn tallied<'a>(names: impl Iterator<Item = &'a str>, most: usize) -> Vec<String> {
    let mut counts = IndexMap::<&str, usize>::new();
    for name in names {
        *counts.entry(name).or_default() += 1;
    }
    let line = |(name, &count): (&&str, &usize)| {
        if count > 1 { format!("{name} ({} times)", grouped(count)) } else { name.to_string() }
    };
    let more = (counts.len() > most)
        .then(|| format!("and {} more", grouped(counts.values().skip(most).sum::<usize>())));
    counts.iter().take(most).map(line).chain(more).collect()
}

/// Each name on a new line.
pub fn bullets(culprits: &[Culprit]) -> String {
    tallied(culprits.iter().map(|it| &*it.rule), MOST_SHOWN)
        .iter()
        .map(|line| format!("\n- {line}"))
        .collect()
}

/// A label for each place in the user's files, with the names that share it.
pub fn labels<'a>(culprits: impl IntoIterator<Item = &'a Culprit>) -> Vec<PlacedLabel> {
    let mut by_place = IndexMap::<_, (&Location, Vec<&str>)>::new();
    for culprit in culprits {
        if let Some(at) = culprit.location.as_ref().filter(|at| !at.file.built_in) {
            let (_, names) = by_place.entry((at.file.base, at.range.clone())).or_insert((at, Vec::new()));
            names.push(&culprit.rule);
        }
    }
    let label = |(at, names): (&Location, Vec<&str>)| {
        let written = at.file.text.get(at.range.clone()).unwrap_or("").trim_matches(['"', '\'']);
        let is_own_name = names.iter().all(|name| *name == written);
        let text = if is_own_name {
            "this rule".into()
        } else {
            tallied(names.into_iter(), MOST_IN_LABEL).join("\n")
        };
        PlacedLabel { location: at.clone(), text }
    };
    by_place.into_values().take(MOST_SHOWN).map(label).collect()
}
