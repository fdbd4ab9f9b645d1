//! Matches a text with the items that `join` has made it of.

use crate::eval::{Eval, Valued};
use crate::model::Fact;
use crate::value::Array;
use std::collections::BTreeMap;

/// An item with more possible values is not gone through.
const MOST_CASES: usize = 4_096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blanks {
    Exact,
    /// They count only where they keep two words or numbers apart, and commas may stand between items.
    Loose,
}

pub struct Match {
    pub fact: Fact,
    pub has_gaps: bool,
}

/// The fact that `text` is the items of `list` with `separator` between them. A `.` stands for any one item.
/// Gives `None` if some item has too many possible values.
pub fn match_joined(
    eval: &mut Eval,
    list: &Array,
    separator: &str,
    text: &str,
    blanks: Blanks,
) -> Valued<Option<Match>> {
    let mut has_gaps = false;
    // For each offset in the text, the fact that the items so far end there.
    let mut ends = BTreeMap::from([(0, Fact::TRUE)]);
    for (at, item) in list.iter().enumerate() {
        let Some(cases) = eval.known_cases(&item, MOST_CASES)? else { return Ok(None) };
        let before = if at == 0 { "" } else { separator };
        let cases: Vec<(Fact, String)> =
            cases.into_iter().map(|(fact, case)| (fact, format!("{before}{case}"))).collect();
        eval.spend(cases.len() * ends.len())?;
        for (start, so_far) in std::mem::take(&mut ends) {
            let end_of = |piece: &str| end_of(text, start, piece, blanks);
            let mut fitting: Vec<(Fact, usize)> =
                cases.iter().filter_map(|(fact, case)| Some((*fact, end_of(case)?))).collect();
            if fitting.is_empty()
                && let Some(end) = end_of(&format!("{before}.")).or_else(|| end_of(&format!("{before}?")))
            {
                fitting.push((Fact::TRUE, end));
                has_gaps = true;
            }
            for (fact, end) in fitting {
                let fact = eval.circuit.and(so_far, fact);
                let reached = ends.entry(end).or_insert(Fact::FALSE);
                *reached = eval.circuit.or(*reached, fact);
            }
        }
    }
    let is_last =
        |end: usize| end == text.len() || blanks == Blanks::Loose && text[end..].chars().all(is_filler);
    let fact = eval.circuit.any(ends.into_iter().filter(|&(end, _)| is_last(end)).map(|(_, fact)| fact));
    Ok(Some(Match { fact, has_gaps }))
}

/// Whether a text is a known one, but for blanks and commas between its words.
pub fn is_typed_as(known: &str, text: &str) -> bool {
    let mut end = Some(0);
    for (at, word) in known.split_whitespace().enumerate() {
        let piece = if at == 0 { word.into() } else { format!(" {word}") };
        end = end.and_then(|start| end_of(text, start, &piece, Blanks::Loose));
    }
    end.is_some_and(|end| text[end..].chars().all(is_filler))
}

fn is_filler(sign: char) -> bool {
    sign.is_whitespace() || sign == ',' || sign == ';'
}

/// Where `piece` ends, if the text has it at `start`.
fn end_of(text: &str, start: usize, piece: &str, blanks: Blanks) -> Option<usize> {
    if blanks == Blanks::Exact {
        return text[start..].starts_with(piece).then(|| start + piece.len());
    }
    let mut end = start;
    let mut before = None;
    for wanted in piece.chars() {
        if !wanted.is_whitespace() {
            let skips =
                |sign: char| sign != wanted && (sign.is_whitespace() || end == start && is_filler(sign));
            let rest = text[end..].trim_start_matches(skips);
            let found = rest.chars().next().filter(|&found| plain_sign(found) == plain_sign(wanted))?;
            let is_apart = end + rest.len() < text.len();
            let is_inside_word = wanted.is_alphanumeric() && text[..end].ends_with(char::is_alphanumeric);
            if is_inside_word && before.is_some_and(|before: char| before.is_whitespace() != is_apart) {
                return None;
            }
            end = text.len() - rest.len() + found.len_utf8();
        }
        before = Some(wanted);
    }
    Some(end)
}

/// Pictures and word processors have signs of their own.
fn plain_sign(sign: char) -> char {
    match sign {
        '−' | '–' => '-',
        '×' => '*',
        '÷' => '/',
        _ => sign,
    }
}
