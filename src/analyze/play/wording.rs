//! What a book says about a puzzle and its genre.

use crate::eval::{Eval, Valued};
use crate::file::document::Document;
use crate::value::Value;

/// Puzzles whose genres are equal share a chapter.
#[derive(Clone, PartialEq, Eq)]
pub struct BookGenre {
    pub title: String,
    pub rules: String,
}

/// Whether a file makes rules, and does not only give data to those of others.
fn has_rules(document: &Document) -> bool {
    !(document.rules.is_empty() && document.variables.is_empty() && document.moves.is_empty())
}

fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.strip_suffix(".toml").unwrap_or(name)
}

/// The genre of the kinds, and what the puzzle says besides. A puzzle without a kind is a genre of its own.
///
/// The `rules` of `[draw]` replace the `about` of the files up to theirs. They may depend on the data, so they
/// count as the puzzle's.
pub fn genre_and_notes(eval: &mut Eval, name: &str) -> Valued<(BookGenre, Vec<String>)> {
    let loaded = eval.program.loaded;
    let all = &loaded.documents[..];
    let kinds = if all.len() > 1 { &all[..all.len() - 1] } else { all };
    let title = kinds.iter().rev().filter(|it| has_rules(it)).find_map(|it| it.title.clone());
    let file = loaded.own().kinds.last().map_or(name, |(kind, _)| kind);
    let drawn = eval.program.draw.iter().find(|entry| entry.name == "rules").copied();
    let telling = kinds.iter().skip(drawn.map_or(0, |entry| entry.document + 1)).filter(|it| has_rules(it));
    let rules = Vec::from_iter(telling.filter_map(|document| document.about.as_deref())).join("\n");
    let mut own =
        drawn.map(|entry| eval.known_entry(entry)).transpose()?.map_or(String::new(), |it| it.to_string());
    if all.len() > 1 {
        own = format!("{own}\n{}", loaded.own().about.as_deref().unwrap_or(""));
    }
    let notes = own.lines().map(str::trim).filter(|line| !rules.contains(line)).map(String::from).collect();
    Ok((BookGenre { title: title.unwrap_or_else(|| stem(file).into()), rules }, notes))
}

/// The data that the files give, as the kind reads it.
pub fn givens(eval: &mut Eval) -> Valued<Vec<(String, Value)>> {
    let mut givens = Vec::new();
    for (at, (name, _)) in eval.program.data.iter().enumerate().filter(|(_, (_, it))| it.value.is_some()) {
        givens.push((name.to_string(), eval.given(at)?));
    }
    Ok(givens)
}
