//! Lists, plurals and the names of cells.

use super::vocabulary::GridCell;
use crate::diagnostic::shortened;
use crate::value::Value;

/// Names of unknowns that say how a cell is, and not what it has, besides those that end in "ed".
const ADJECTIVES: [&str; 16] = [
    "active", "alive", "black", "blank", "chosen", "dark", "empty", "full", "inside", "light", "lit", "off",
    "on", "open", "outside", "white",
];
/// After one of these a 1 counts something, whereas in "row 1 has" it does not.
const BEFORE_COUNTS: [&str; 20] = [
    "are", "at", "counts", "its", "contains", "covers", "exactly", "for", "has", "have", "holds", "is",
    "just", "least", "most", "needs", "passes", "sees", "touches", "with",
];
/// Words that end in "s" and are no plurals.
const NOT_PLURALS: [&str; 8] = ["as", "does", "has", "is", "its", "plus", "this", "was"];
/// Words at which a search for the counted noun ends.
const AFTER_NOUNS: [&str; 12] =
    ["and", "at", "beside", "in", "of", "on", "or", "that", "the", "to", "which", "with"];

pub fn cell_name((row, column): GridCell) -> String {
    format!("r{row}c{column}")
}

/// `a, b and c`, however long.
pub fn series(mut items: Vec<String>, word: &str) -> String {
    let comma = if items.iter().any(|item| item.contains(" and ")) { "," } else { "" };
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{}{comma} {word} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// The names of some cells, with each stretch of three or more as its two ends.
pub fn stretches(cells: &[GridCell]) -> Vec<String> {
    let mut names = Vec::new();
    let mut rest = cells;
    while let Some(&(row, column)) = rest.first() {
        let along = |(down, right): GridCell| {
            let line =
                (0..).map(|far: i64| (row.saturating_add(far * down), column.saturating_add(far * right)));
            rest.iter().zip(line).take_while(|(cell, expected)| *cell == expected).count()
        };
        let length = Some(along((0, 1)).max(along((1, 0)))).filter(|&length| length >= 3).unwrap_or(1);
        names.push(match length {
            1 => cell_name(rest[0]),
            _ => format!("{} to {}", cell_name(rest[0]), cell_name(rest[length - 1])),
        });
        rest = &rest[length..];
    }
    names
}

/// Likewise for numbers.
pub fn ranges(numbers: &[i64]) -> Vec<String> {
    let names = |run: &[i64]| match run {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        _ => run.iter().map(i64::to_string).collect(),
    };
    numbers.chunk_by(|a, b| a.checked_add(1) == Some(*b)).flat_map(names).collect()
}

/// A value without brackets or quotes. With `has_cells`, a pair of numbers is a cell or a point between cells.
pub fn value_words(value: &Value, has_cells: bool) -> String {
    let Some(list) = value.as_list().filter(|list| (1..=30).contains(&list.len)) else {
        return if value.as_array().is_some() { value.quoted() } else { shortened(&value.to_string(), 200) };
    };
    let numbers: Option<Vec<_>> = list.iter().map(|item| item.as_ratio()).collect();
    match numbers.as_deref() {
        Some([row, column]) if has_cells => {
            format!("r{}c{}", row.num as f64 / row.den as f64, column.num as f64 / column.den as f64)
        }
        _ => series(list.iter().map(|item| value_words(&item, has_cells)).collect(), "and"),
    }
}

/// Such as "2, 3 or 5", and "from 2 to 7".
pub fn alternatives(values: &[Value], has_cells: bool) -> String {
    let numbers: Option<Vec<i64>> = values.iter().map(Value::as_i64).collect();
    match numbers.as_deref() {
        Some(all @ [first, _, _, _, .., last])
            if all.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(1)) =>
        {
            format!("from {first} to {last}")
        }
        _ => series(values.iter().map(|value| value_words(value, has_cells)).collect(), "or"),
    }
}

/// An entry as the file would write it.
pub fn code(name: &str, key: &Value, is_call: bool) -> String {
    let parts = key.as_list().filter(|list| list.len > 1 && !(is_call && key.as_cell().is_some()));
    let written = match parts {
        Some(list) => Vec::from_iter(list.iter().map(|item| item.quoted())).join(", "),
        None => key.quoted(),
    };
    match key {
        Value::None => name.into(),
        _ if is_call => format!("{name}({written})"),
        _ => format!("{name}[{written}]"),
    }
}

pub fn spaced(name: &str) -> String {
    name.replace('_', " ").trim().into()
}

/// An entry of an unknown for which the kind has no words: "the digit at r1c2", "the house of milk", "the 3rd x".
pub fn plain_name(name: &str, key: &Value, has_cells: bool) -> String {
    let name = spaced(name);
    match (key, key.as_i64()) {
        (Value::None, _) => name,
        (_, Some(number @ 1..)) => format!("the {} {name}", ordinal(number)),
        _ if has_cells && key.as_cell().is_some() => format!("the {name} at {}", value_words(key, true)),
        _ => format!("the {name} of {}", value_words(key, has_cells)),
    }
}

fn ordinal(number: i64) -> String {
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}

pub fn is_adjective(word: &str) -> bool {
    word.len() > 3 && word.ends_with("ed") || ADJECTIVES.contains(&word)
}

pub fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}

pub fn plural_of(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if ["s", "x", "ch", "sh"].iter().any(|ending| noun.ends_with(ending)) => format!("{noun}es"),
        _ => format!("{noun}s"),
    }
}

fn singular_of(word: &str) -> Option<String> {
    if NOT_PLURALS.contains(&word) || word.ends_with("ss") || word.ends_with("'s") {
        return None;
    }
    if let Some(stem) = word.strip_suffix("ies").filter(|stem| stem.len() > 1) {
        return Some(format!("{stem}y"));
    }
    let is_hissed = ["sses", "xes", "ches", "shes"].iter().any(|ending| word.ends_with(ending));
    word.strip_suffix(if is_hissed { "es" } else { "s" }).map(String::from)
}

/// Mends "has 1 bridges" and "has 1 shaded cells", which a name such as "has {count} bridges" comes to.
pub fn agreeing(text: &str) -> String {
    let mut words: Vec<String> = text.split(' ').map(String::from).collect();
    for one in 1..words.len() {
        if words[one] != "1" || !BEFORE_COUNTS.contains(&&*words[one - 1]) {
            continue;
        }
        for word in words.iter_mut().skip(one + 1).take(2) {
            let bare = word.trim_end_matches([',', '.', ';', ':', '"']);
            if let Some(singular) = singular_of(bare) {
                *word = singular + &word[bare.len()..];
                break;
            }
            if AFTER_NOUNS.contains(&bare) || NOT_PLURALS.contains(&bare) || bare.len() < word.len() {
                break;
            }
        }
    }
    words.join(" ")
}

/// Takes one side of each `[singular|plural]`.
pub fn inflected(text: &str, is_plural: bool) -> String {
    let mut out = String::new();
    let mut rest = text;
    while let Some((before, inside)) = rest.split_once('[') {
        out += before;
        let choice = inside.split_once(']').filter(|(sides, _)| !sides.contains('['));
        match choice.and_then(|(sides, after)| Some((sides.split_once('|')?, after))) {
            Some(((singular, plural), after)) => {
                out += if is_plural { plural } else { singular };
                rest = after;
            }
            None => {
                out.push('[');
                rest = inside;
            }
        }
    }
    out + rest
}

/// What a rule is about: "row 5" of "row 5 has no repeats".
pub fn unit_of(rule: &str) -> String {
    let verb = [" has ", " have ", " is ", " are ", " makes ", " holds "]
        .iter()
        .filter_map(|it| rule.find(it))
        .min();
    match verb {
        Some(end) => rule[..end].into(),
        None if rule.starts_with("the ") && !rule.contains(" differ") => rule.into(),
        None => format!("\"{rule}\""),
    }
}
