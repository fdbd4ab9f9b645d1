//! The steps of `explain`, each with what it puts on the player's board.

use super::fields::choice_text;
use super::marks::{MarkGame, MarkWay, WaySort, spot_of};
use super::{BookPuzzle, Game};
use crate::analyze::explain::{Figure, Relation, Step, Technique, explain};
use crate::analyze::verify::Answer;
use crate::diagnostic::{harmless, shortened};
use crate::file::Loaded;
use crate::limits::{Budget, Halt};
use crate::picture::{MarkSite, MarkValue};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

const LONGEST_LINE: usize = 400;
const MOST_LINKS: usize = 4;

#[derive(Serialize)]
pub struct GameHint {
    lines: Vec<String>,
    /// The cells that it rests on, as rows and columns from 1.
    grounds: Vec<(i64, i64)>,
    marks: Vec<HintMark>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
struct HintMark {
    way: usize,
    spot: usize,
    /// 0 if the spot stays empty.
    value: usize,
}

/// Adds the hints, the rating and the names of the rules. A puzzle that cannot be explained goes without them.
pub fn add(loaded: &Loaded, puzzle: &mut BookPuzzle, budget: &Budget) -> Result<(), Halt> {
    let (verdict, explanation) = explain(loaded, &Answer::default(), false, budget);
    verdict.halt.map_or(Ok(()), Err)?;
    puzzle.rating = explanation.rating;
    puzzle.named_rules = explanation.rules.named;
    let Game::Marks(MarkGame { ways, hints }) = &mut puzzle.game else { return Ok(()) };
    let mut told = FxHashSet::default();
    for step in &explanation.steps {
        let mut marks = Vec::new();
        for (at, way) in ways.iter().enumerate() {
            let found = settled(way, step).into_iter().map(|(spot, value)| HintMark { way: at, spot, value });
            // A count may be drawn in part, and a mark is of use only when it is whole.
            marks.extend(found.filter(|mark| way.answer[mark.spot] == mark.value && told.insert(*mark)));
        }
        // What the puzzle has printed is no news.
        if step.technique != Technique::Clue || marks.iter().any(|mark| mark.value > 0) {
            hints.push(GameHint { lines: lines(step), grounds: step.rests_on.clone(), marks });
        }
    }
    Ok(())
}

fn lines(step: &Step) -> Vec<String> {
    let mut lines = vec![step.sentence()];
    let supposition = step.alike.first().unwrap_or(step);
    if let Some(supposed) = &supposition.supposed {
        lines.push(format!("Suppose {}", supposed.text));
        let (first, last) = supposition.chain.split_at(supposition.chain.len().saturating_sub(1));
        lines.extend(first.iter().take(MOST_LINKS).map(|link| format!("Then {}", link.sentence())));
        let gap = if first.len() > MOST_LINKS { "But some steps later" } else { "But then" };
        lines.extend(last.iter().map(|link| format!("{gap} {}", link.sentence())));
    }
    lines.iter().map(|line| harmless(&shortened(line, LONGEST_LINE)).into()).collect()
}

/// The spots that are settled after a step, each with its value.
fn settled(way: &MarkWay, step: &Step) -> Vec<(usize, usize)> {
    if way.sort == WaySort::Field {
        let values = step.conclusions.iter().filter(|it| it.relation == Relation::Is).filter_map(|it| {
            let spot = way.names.iter().position(|name| *name == it.subject)?;
            Some((spot, way.value_of(&choice_text(it.values.first()?))))
        });
        return values.collect();
    }
    let Some(Figure::Board(board)) = &step.figure else { return Vec::new() };
    let mut found: Vec<_> =
        way.read(&board.picture).into_iter().enumerate().filter(|&(_, it)| it > 0).collect();
    let spots: FxHashMap<_, _> = way.spots.iter().zip(0..).collect();
    for mark in &board.overlay.settled {
        let fits = match mark.site {
            MarkSite::Cell(_) => true,
            MarkSite::Link(..) => way.sort == WaySort::Line,
            MarkSite::Border(..) => way.sort == WaySort::Border,
        };
        let value = usize::from(mark.value != MarkValue::Absent);
        found.extend(spots.get(&spot_of(mark.site)).filter(|_| fits).map(|&spot| (spot, value)));
    }
    found
}
