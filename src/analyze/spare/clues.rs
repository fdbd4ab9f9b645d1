//! What counts as a clue, and the edits that would take each away.

use super::edit::{DataSite, Edit, SiteIndex};
use super::locality::{Access, local_access};
use super::trial::passes_after;
use crate::diagnostic::Span;
use crate::eval::{Eval, Pass, Valued};
use crate::file::Program;
use crate::value::{Value, grid};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

/// The usual ways to write an empty cell.
pub const BLANKS: [&str; 3] = [".", "-", "_"];

pub struct Clue {
    /// The name and the rule of its first pass.
    pub name: String,
    pub rule: usize,
    pub place: Span,
    /// Positions among the compiled passes.
    pub passes: Vec<usize>,
    /// The ways in which it might be deleted, the likeliest first.
    pub deletions: Vec<Edit>,
    /// Writes `?` for its number.
    pub number_edit: Option<Edit>,
    /// Whether deleting it, in the first of those ways, is proved to drop its passes and change nothing else.
    pub is_switchable: bool,
}

/// The passes that point at a mark in the user's data; without any such, the rules of the file itself.
/// Passes with the same mark are one clue, since they go together.
pub fn find(eval: &mut Eval, passes: &[Pass]) -> Valued<Vec<Clue>> {
    let program = eval.program;
    let sources = &program.loaded.sources;
    let mut marked = IndexMap::<Span, Clue>::new();
    let mut own_rules = Vec::new();
    for (at, pass) in passes.iter().enumerate() {
        let (name, place) = eval.name_and_place(pass)?;
        let clue = Clue {
            name,
            rule: pass.rule,
            place,
            passes: Vec::new(),
            deletions: Vec::new(),
            number_edit: None,
            is_switchable: false,
        };
        let is_blank = BLANKS.contains(&sources.text(place).trim_matches(['"', '\'']));
        if place != program.rules[pass.rule].span && sources.is_users(place) && !is_blank {
            marked.entry(place).or_insert(clue).passes.push(at);
        } else if is_own_rule(program, pass.rule) {
            own_rules.push(Clue { passes: vec![at], is_switchable: true, ..clue });
        }
    }
    if marked.is_empty() {
        return Ok(own_rules);
    }
    let index = SiteIndex::new(program);
    let mut by_given = IndexMap::<usize, Vec<(DataSite, Clue)>>::new();
    let mut clues = Vec::new();
    for clue in marked.into_values() {
        match index.locate(clue.place) {
            Some(site) => by_given.entry(site.given).or_default().push((site, clue)),
            None => clues.push(clue),
        }
    }
    for (given, sited) in by_given {
        clues.extend(with_edits(eval, passes, given, sited)?);
    }
    clues.sort_by_key(|clue| clue.passes[0]);
    Ok(clues)
}

/// Deleting a rule that replaces one of a kind would bring that one back.
fn is_own_rule(program: &Program, rule: usize) -> bool {
    let rule = program.rules[rule];
    let mut inherited = program.loaded.documents[..rule.document].iter().flat_map(|document| &document.rules);
    rule.document + 1 == program.loaded.documents.len() && !inherited.any(|other| *other.name == *rule.name)
}

/// The clues of one given, with their edits filled in.
fn with_edits(eval: &Eval, passes: &[Pass], given: usize, sited: Vec<(DataSite, Clue)>) -> Valued<Vec<Clue>> {
    let program = eval.program;
    let blanks = blanks(program, given, &sited.iter().map(|(site, _)| site.place).collect());
    let local = local_access(program, given);
    let mut clues = IndexMap::<DataSite, Clue>::new();
    for (mut site, mut clue) in sited {
        clue.number_edit = number_edit(program, &site);
        if local.as_ref().is_some_and(|local| local.access == Access::Looped) && !site.path.is_empty() {
            site = site.enclosing(program, 1);
            clue.deletions = vec![Edit { site: site.clone(), replacement: None }];
        } else {
            clue.deletions = deletions(program, &site, &blanks);
        }
        let more = std::mem::take(&mut clue.passes);
        clues.entry(site).or_insert(clue).passes.extend(more);
    }
    let Some(local) = local else { return Ok(clues.into_values().collect()) };
    let is_reader = |rule: &usize| local.readers.contains(rule);
    let clue_passes: usize = clues.values().map(|clue| clue.passes.len()).sum();
    let stays_local = |edit: &&Edit| {
        let is_inside = !edit.site.path.is_empty() || edit.site.bytes.is_some();
        is_inside && edit.replacement.is_some() == (local.access == Access::Indexed)
    };
    let edits: Option<Vec<&Edit>> =
        clues.values().map(|clue| clue.deletions.first().filter(stays_local)).collect();
    // Each pass reads one item. So if deleting all clues leaves no such pass, deleting some drops just theirs.
    let is_switchable = match edits {
        Some(edits) if passes.iter().filter(|pass| is_reader(&pass.rule)).count() == clue_passes => {
            passes_after(eval, edits)?.is_some_and(|rules| !rules.iter().any(is_reader))
        }
        _ => false,
    };
    Ok(clues.into_values().map(|clue| Clue { is_switchable, ..clue }).collect())
}

/// What may stand for an empty place in a given, the likeliest first: what it has where it has no clue.
fn blanks(program: &Program, given: usize, marks: &FxHashSet<Span>) -> Vec<Value> {
    let written = program.data[given].value.clone().unwrap_or_default();
    let mut pending = vec![grid::read(&written, &mut Default::default()).unwrap_or(written)];
    let mut counts = FxHashMap::<Value, usize>::default();
    while let Some(value) = pending.pop() {
        match value.as_array() {
            _ if marks.contains(&value.place()) => {}
            Some(array) => pending.extend(array.iter()),
            None => *counts.entry(value).or_default() += 1,
        }
    }
    let is_usual = |value: &Value| value.as_str().is_some_and(|text| BLANKS.contains(&text));
    let commonest = counts
        .into_iter()
        .filter(|(value, _)| value.to_string().chars().count() <= 2)
        .max_by_key(|(value, count)| (is_usual(value), *count, value.to_string()));
    let mut blanks = Vec::from_iter(commonest.map(|(value, _)| value));
    for usual in [Value::text("."), Value::int(0)] {
        if !blanks.contains(&usual) {
            blanks.push(usual);
        }
    }
    blanks
}

/// A cell is emptied. Something larger, or a part of it, goes with its whole item of a list.
fn deletions(program: &Program, site: &DataSite, blanks: &[Value]) -> Vec<Edit> {
    let emptied = |blank: &Value| Edit { site: site.clone(), replacement: Some(blank.clone()) };
    let outermost_list =
        (0..site.path.len()).find(|&depth| site.ancestor(program, depth).as_list().is_some());
    let depth = outermost_list.map_or(site.path.len(), |depth| depth + 1);
    let removed = Edit { site: site.enclosing(program, depth), replacement: None };
    let written = program.loaded.sources.text(site.place);
    let others = blanks.iter().filter(|blank| blank.to_string() != written).map(emptied);
    match (&site.bytes, site.item(program).as_array()) {
        (Some(_), _) if site.path.is_empty() => others.collect(),
        (None, _) if site.path.is_empty() => vec![removed],
        (None, Some(_)) => vec![removed, emptied(&Value::text("."))],
        _ => others.chain([removed]).collect(),
    }
}

/// A clue's number is the mark itself, or the only number in a table such as a cage.
fn number_edit(program: &Program, site: &DataSite) -> Option<Edit> {
    let item = site.item(program);
    let mut site = site.clone();
    if let Some(table) = item.as_array() {
        let mut numbers = table.iter().enumerate().filter(|(_, field)| field.is_number());
        let (at, number) = numbers.next().filter(|_| table.is_table() && numbers.next().is_none())?;
        site.path.push(at);
        site.place = number.place();
    }
    let number = site.item(program);
    let text = match (number.as_str(), site.bytes.clone()) {
        (Some(text), Some(bytes)) => text[bytes].to_string(),
        (Some(text), None) => text.to_string(),
        (None, _) if number.as_ratio().is_some() => "0".into(),
        (None, _) => return None,
    };
    // A mark may hold several numbers, as a kakuro's does.
    let mut unknown: Vec<char> =
        text.chars().map(|sign| if sign.is_numeric() { '?' } else { sign }).collect();
    unknown.dedup_by(|later, earlier| (*later, *earlier) == ('?', '?'));
    let unknown = String::from_iter(unknown);
    (unknown != text).then(|| Edit { site, replacement: Some(Value::text(unknown)) })
}
