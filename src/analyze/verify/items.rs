//! Reads a list from a text, as Gordian prints it or as a person types it.

use super::answer::malformed;
use crate::diagnostic::Span;
use crate::eval::Valued;
use crate::value::{Open, Ratio, Text, Value};
use std::collections::BTreeSet;

const DEEPEST: usize = 32;
/// How many values are looked at to learn what the items are like.
const MOST_SAMPLES: usize = 10_000;

/// What the items of a list are like. It decides whether `[1, 2]` is one cell or two numbers, and whether
/// `New York` is one item or two.
#[derive(Default)]
pub struct ItemShape {
    /// 0 for numbers and texts, 1 for lists of those, and so on.
    depth: usize,
    /// The texts that could not be told apart as single words.
    phrases: BTreeSet<String>,
}

impl ItemShape {
    pub fn of(samples: impl IntoIterator<Item = Value>) -> Self {
        let mut shape = ItemShape::default();
        let mut pending: Vec<(Value, usize)> =
            samples.into_iter().take(MOST_SAMPLES).map(|item| (item, 0)).collect();
        for _ in 0..4 * MOST_SAMPLES {
            let Some((value, depth)) = pending.pop() else { break };
            shape.depth = shape.depth.max(depth);
            if let Some(Open::Cases(cases)) = value.as_open() {
                pending.extend(cases.iter().take(100).map(|(_, case)| (case.clone(), depth)));
            } else if let Some(array) = value.as_array() {
                pending.extend(array.iter().take(100).map(|item| (item, depth + 1)));
            } else if let Some(text) =
                value.as_str().filter(|text| text.contains(ends_word) || is_arrow(text))
            {
                shape.phrases.extend((!text.trim().is_empty()).then(|| text.to_string()));
            }
        }
        shape
    }

    /// The longest phrase that `rest` starts with.
    fn phrase_at(&self, rest: &str) -> Option<&str> {
        let is_there = |phrase: &&String| {
            rest.strip_prefix(phrase.as_str())
                .is_some_and(|after| after.is_empty() || after.starts_with(ends_word))
        };
        self.phrases.iter().rev().find(is_there).map(String::as_str)
    }
}

fn is_separator(sign: char) -> bool {
    sign.is_whitespace() || matches!(sign, ',' | ';' | '\u{feff}' | '\u{200b}')
}

fn ends_word(sign: char) -> bool {
    is_separator(sign) || matches!(sign, '[' | ']' | '(' | ')')
}

fn is_arrow(word: &str) -> bool {
    matches!(word, "->" | "→")
}

/// A whole number, a decimal or a fraction.
pub fn number_in(text: &str) -> Option<Value> {
    let text = text.replace('−', "-");
    let number = |text| Ratio::parse(text)?.ok();
    match text.split_once('/') {
        Some((over, under)) => {
            number(over)?.times(number(under).filter(|under| under.num != 0)?.inverse()).ok().map(Value::from)
        }
        None => number(&text).map(Value::from),
    }
}

/// A slice of a text as a text of its own, which keeps its place.
pub fn piece(text: &Text, part: &str, fallback: Span) -> Value {
    let range = text.range_of(part);
    Value::Text(text.slice(range.clone()).into(), text.span(range).or(fallback))
}

/// The items of a written list. `path` names it in a fault.
pub fn items_of(path: &str, written: &Value, shape: &ItemShape) -> Valued<Vec<Value>> {
    let Value::Text(text, place) = written else {
        let refuse = || {
            malformed(written.place(), format!("{path} is a list, not {}", written.described()))
                .help("write its items between square brackets")
        };
        return Ok(written.as_list().ok_or_else(refuse)?.to_vec()?);
    };
    let reader = ListReader { text, fallback: *place, shape };
    if shape.depth > 0 && !text.string.contains(['[', '(']) {
        return reader.groups();
    }
    let items = reader.items(&text.string)?;
    match &items[..] {
        [only] if depth(only) > shape.depth || only.weight() == 0 => {
            Ok(only.as_list().map_or(items.clone(), |list| list.iter().collect()))
        }
        _ => Ok(items),
    }
}

fn depth(value: &Value) -> usize {
    value.as_array().map_or(0, |array| 1 + array.iter().map(|item| depth(&item)).max().unwrap_or(0))
}

struct ListReader<'a> {
    text: &'a Text,
    /// The place of the whole text, for the parts of one that has no finer origin.
    fallback: Span,
    shape: &'a ItemShape,
}

impl ListReader<'_> {
    fn place(&self, part: &str) -> Span {
        self.text.span(self.text.range_of(part)).or(self.fallback)
    }

    /// Lists without brackets: one a line, or as in `1 2; 3 4`, `1,2 3,4` and `1 2, 3 4`.
    fn groups(&self) -> Valued<Vec<Value>> {
        let whole = self.text.string.trim_matches(is_separator);
        let is_tight = whole.contains(',') && !whole.contains(", ");
        let parts: Vec<&str> = match () {
            _ if whole.contains('\n') => whole.lines().collect(),
            _ if whole.contains(';') => whole.split(';').collect(),
            _ if is_tight => whole.split_whitespace().collect(),
            _ if whole.split(',').any(|part| part.trim().contains(' ')) => whole.split(',').collect(),
            _ => vec![whole],
        };
        let mut groups = Vec::new();
        for part in parts {
            let mut items = self.items(part)?;
            match &items[..] {
                [] => {}
                [gap] if super::answer::is_gap(gap) => groups.append(&mut items),
                _ => groups.push(Value::list(items).placed(self.place(part.trim()))),
            }
        }
        Ok(groups)
    }

    /// Words, and lists in brackets, between blanks or commas.
    fn items(&self, part: &str) -> Valued<Vec<Value>> {
        struct OpenList {
            bracket: Span,
            outer_items: Vec<Value>,
        }
        let unmatched =
            |place: Span| malformed(place, "this bracket has no partner").help("add one, or remove this");
        let mut open = Vec::<OpenList>::new();
        let mut items = Vec::new();
        let mut rest = part;
        loop {
            let next = rest.trim_start_matches(is_separator);
            let between = &rest[..rest.len() - next.len()];
            let Some(sign) = next.chars().next() else { break };
            if !between.contains('\n') && !matches!(sign, ']' | ')') {
                // An empty field is a gap, or the items after it would move up.
                let commas = between.matches([',', ';']).count();
                let gaps = commas.saturating_sub(usize::from(!items.is_empty()));
                items.extend(std::iter::repeat_n(Value::text(".").placed(self.place(between)), gaps));
            }
            let phrase = self.shape.phrase_at(next);
            let quoted = matches!(sign, '"' | '\'').then(|| next[1..].find(sign)).flatten();
            let length = match (phrase, quoted) {
                (Some(phrase), _) => phrase.len(),
                (_, Some(inner)) => inner + 2,
                _ => next.find(ends_word).unwrap_or(next.len()).max(sign.len_utf8()),
            };
            let word = &next[..length];
            let place = self.place(word);
            rest = &next[length..];
            match word {
                _ if phrase.is_some() => items.push(Value::text(word).placed(place)),
                "[" | "(" if open.len() == DEEPEST => {
                    return Err(malformed(place, "these lists are nested too deeply")
                        .help("remove some brackets")
                        .into());
                }
                "[" | "(" => open.push(OpenList { bracket: place, outer_items: std::mem::take(&mut items) }),
                "]" | ")" => {
                    let list = open.pop().ok_or_else(|| unmatched(place))?;
                    let inner = std::mem::replace(&mut items, list.outer_items);
                    items.push(Value::list(inner).placed(list.bracket.to(place)));
                }
                _ if is_arrow(word) => {}
                _ => {
                    let word = if quoted.is_some() { &word[1..length - 1] } else { word };
                    items.push(number_in(word).unwrap_or_else(|| Value::text(word)).placed(place));
                }
            }
        }
        open.last().map_or(Ok(items), |list| Err(unmatched(list.bracket).into()))
    }
}
