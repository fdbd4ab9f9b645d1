//! What `--forced` and `--spare` tell a setter, as text and as JSON.

use super::culprits::placed;
use super::json::JsonKeys;
use super::{Style, series, terminal};
use crate::analyze::forced::{Forced, Possible, Unknown};
use crate::analyze::spare::{Saving, Savings, Spare};
use crate::diagnostic::{grouped, harmless, plural};
use crate::value::Value;
use serde_json::json;
use unicode_width::UnicodeWidthStr;

/// A grid of candidates that is wider than this is listed instead.
const WIDEST: usize = 180;

fn slots(forced: &Forced) -> impl Iterator<Item = &(String, Possible)> {
    forced.unknowns.iter().flat_map(|unknown| &unknown.slots)
}

pub fn forced_keys(forced: &Forced) -> JsonKeys {
    let agreed =
        slots(forced).filter_map(|(name, possible)| Some((name.clone(), possible.only()?.to_json())));
    let open =
        slots(forced).filter(|(_, possible)| possible.only().is_none()).map(
            |(name, possible)| match possible {
                Possible::Values(values) => (name.clone(), values.iter().map(Value::to_json).collect()),
                Possible::Between(first, last) => {
                    (name.clone(), json!({"from": first.to_json(), "to": last.to_json()}))
                }
            },
        );
    JsonKeys::from_iter([("forced".into(), agreed.collect()), ("candidates".into(), open.collect())])
}

fn grid_lines(unknown: &Unknown) -> Option<Vec<String>> {
    let text = |possible: &Possible| match possible {
        Possible::Values(values) => match values[..] {
            [Value::Bool(truth, _)] => if truth { "#" } else { "." }.into(),
            [Value::Bool(..), Value::Bool(..)] => "?".into(),
            _ => values.iter().map(Value::to_string).collect::<Vec<_>>().join("/"),
        },
        Possible::Between(first, last) => format!("{first}..{last}"),
    };
    let width = unknown.width?;
    let texts: Vec<String> = unknown.slots.iter().map(|(_, possible)| text(possible)).collect();
    let widest =
        |column| texts.iter().skip(column).step_by(width).map(|text| text.width()).max().unwrap_or(0) + 2;
    let widths: Vec<usize> = (0..width).map(widest).collect();
    let line = |row: &[String]| {
        let cells = row
            .iter()
            .zip(&widths)
            .map(|(text, width)| format!("{text}{}", " ".repeat(width - text.width())));
        format!("  {}", cells.collect::<String>().trim_end())
    };
    let lines = [format!("{}:", unknown.name)].into_iter().chain(texts.chunks(width).map(line));
    (widths.iter().sum::<usize>() <= WIDEST).then(|| lines.collect())
}

pub fn forced_lines(forced: &Forced, style: Style) -> Vec<String> {
    let line = |(name, possible): &(String, Possible)| match (possible, possible.only()) {
        (_, Some(value)) => format!("{name} = {}", value.quoted()),
        (Possible::Values(values), _) => {
            format!("{name} is {}", series(values.iter().map(Value::quoted).collect(), "or"))
        }
        (Possible::Between(first, last), _) => {
            format!("{name} is from {} to {}", first.quoted(), last.quoted())
        }
    };
    let all = slots(forced).count();
    let agreed = slots(forced).filter(|(_, possible)| possible.only().is_some()).count();
    let mut lines = forced.board.as_ref().map_or(Vec::new(), |board| terminal::lines(board, style));
    let is_drawn = !lines.is_empty();
    for unknown in forced.unknowns.iter().filter(|_| agreed < all || !is_drawn) {
        let listed = || {
            unknown
                .slots
                .iter()
                .filter(|(_, possible)| !is_drawn || possible.only().is_none())
                .map(line)
                .collect()
        };
        lines.extend(
            grid_lines(unknown).unwrap_or_else(listed).iter().map(|line| harmless(line).into_owned()),
        );
    }
    lines.push(match all - agreed {
        0 => "Every unknown is forced: there is just one solution.".into(),
        _ => format!("All solutions agree on {} of {}.", grouped(agreed), plural(all, "unknown")),
    });
    lines
}

pub fn spare_keys(spare: &Spare) -> JsonKeys {
    let mut keys = JsonKeys::new();
    if spare.is_unique != Some(true) {
        return keys;
    }
    let lists = [
        ("spare", &spare.clues.each),
        ("spare_together", &spare.clues.together),
        ("spare_numbers", &spare.numbers.each),
        ("spare_numbers_together", &spare.numbers.together),
    ];
    for (key, savings) in lists {
        let mut list = placed("rule", &Vec::from_iter(savings.iter().map(|saving| saving.clue.clone())));
        for (at, saving) in savings.iter().enumerate() {
            if let Some(replacement) = &saving.replacement {
                list[at]["write"] = replacement.to_json();
            }
        }
        keys.insert(key.into(), list);
    }
    keys
}

fn saving_line(saving: &Saving) -> String {
    let place =
        saving.clue.location.as_ref().map(|at| format!(" ({}:{}:{})", at.file.name, at.line(), at.column()));
    // How a cell is emptied goes without saying, unless the kind has a way of its own.
    let unusual = saving.replacement.as_ref().filter(|new| !matches!(new.as_str(), Some("." | "?")));
    let edit = unusual.map(|new| format!(": write {new}"));
    harmless(&format!("- {}{}{}", saving.clue.rule, place.unwrap_or_default(), edit.unwrap_or_default()))
        .into_owned()
}

/// `all` is the heading if they can go at once, and `any` if they cannot.
fn savings_lines(savings: &Savings, all: String, any: String) -> Vec<String> {
    let at_once = savings.together.len();
    let mut lines = vec![if at_once == savings.each.len() { all } else { any }];
    lines.extend(savings.each.iter().map(saving_line));
    if at_once < savings.each.len() {
        lines.push(format!("Not all can go at once. One choice that works is to drop these {at_once}:"));
        lines.extend(savings.together.iter().map(saving_line));
    }
    lines
}

pub fn spare_lines(spare: &Spare) -> Vec<String> {
    if spare.is_unique == Some(false) {
        return vec!["Not unique, so no clue can be spared; --forced shows where one is needed.".into()];
    }
    let clues = plural(spare.clue_count, "clue");
    let mut lines = match spare.clues.each.len() {
        0 if spare.numbers.each.is_empty() => vec![format!("Unique, with {clues} and none to spare.")],
        0 => vec![format!("Unique, with {clues}, none of which can be deleted.")],
        each => savings_lines(
            &spare.clues,
            format!("Unique, and {each} of its {clues} can go:"),
            format!("Unique, and any one of these {each} of its {clues} can go:"),
        ),
    };
    let numbers = spare.numbers.each.len();
    if numbers > 0 {
        lines.extend(savings_lines(
            &spare.numbers,
            format!("Of {}, only the number can go; write ? in its place:", plural(numbers, "clue")),
            format!("Of any one of these {numbers}, only the number can go; write ? in its place:"),
        ));
    }
    lines
}
