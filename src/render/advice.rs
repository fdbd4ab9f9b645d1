//! What `--forced` and `--spare` tell a setter, as text and as JSON.

use super::culprits::placed;
use super::{Style, series, terminal};
use crate::analyze::forced::{Forced, Possible, Unknown};
use crate::analyze::spare::Spare;
use crate::diagnostic::{grouped, harmless, plural};
use crate::solve::{Culprit, Outcome};
use crate::value::Value;
use serde_json::json;
use unicode_width::UnicodeWidthStr;

/// A grid of candidates that is wider than this is listed instead.
const WIDEST: usize = 180;

fn slots(forced: &Forced) -> impl Iterator<Item = &(String, Possible)> {
    forced.unknowns.iter().flat_map(|unknown| &unknown.slots)
}

pub fn add_forced(outcome: &mut Outcome, forced: &Forced) {
    let agreed =
        slots(forced).filter_map(|(name, possible)| Some((name.clone(), possible.only()?.to_json())));
    let open = slots(forced).filter(|slot| slot.1.only().is_none()).map(|(name, possible)| match possible {
        Possible::Values(values) => (name.clone(), values.iter().map(Value::to_json).collect()),
        Possible::Between(first, last) => {
            (name.clone(), json!({"from": first.to_json(), "to": last.to_json()}))
        }
    });
    outcome.extra.extend([("forced".into(), agreed.collect()), ("candidates".into(), open.collect())]);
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
    let (width, texts) = (unknown.width?, Vec::from_iter(unknown.slots.iter().map(|slot| text(&slot.1))));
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
    let (all, agreed) = (slots(forced).count(), slots(forced).filter(|slot| slot.1.only().is_some()).count());
    let mut lines = forced.board.as_ref().map_or(Vec::new(), |board| terminal::lines(board, style));
    let is_drawn = !lines.is_empty();
    for unknown in forced.unknowns.iter().filter(|_| agreed < all || !is_drawn) {
        let listed =
            || unknown.slots.iter().filter(|slot| !is_drawn || slot.1.only().is_none()).map(line).collect();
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

pub fn add_spare(outcome: &mut Outcome, spare: &Spare) {
    if outcome.unique == Some(true) {
        outcome.extra.insert("spare".into(), placed("rule", &spare.each));
        outcome.extra.insert("spare_together".into(), placed("rule", &spare.together));
    }
}

pub fn spare_lines(outcome: &Outcome, spare: &Spare) -> Vec<String> {
    let listed = |clues: &[Culprit]| {
        let line = |clue: &Culprit| {
            let place =
                clue.location.as_ref().map(|at| format!(" ({}:{}:{})", at.file.name, at.line(), at.column()));
            harmless(&format!("- {}{}", clue.rule, place.unwrap_or_default())).into_owned()
        };
        clues.iter().map(line).collect()
    };
    let (clues, each, together) = (plural(spare.clues, "clue"), spare.each.len(), spare.together.len());
    match (outcome.unique, each) {
        (Some(false), _) => {
            vec!["Not unique, so no clue can be spared; --forced shows where one is needed.".into()]
        }
        (_, 0) => vec![format!("Unique, with {clues} and none to spare.")],
        _ if each == together => {
            [vec![format!("Unique, and {each} of its {clues} can go:")], listed(&spare.each)].concat()
        }
        _ => [
            vec![format!("Unique, and any one of these {each} of its {clues} can go:")],
            listed(&spare.each),
            vec![format!(
                "Not all can go at once. One choice that leaves none to spare is to drop {together}:"
            )],
            listed(&spare.together),
        ]
        .concat(),
    }
}
