//! What a report of many puzzles shows of one result: its boards, with what is wrong marked on them.

use super::{LoadedPuzzle, Printable, Report, Status, Style, Want};
use crate::picture::{CaptionedPicture, Picture, Place};
use crate::render::svg;
use crate::render::text::{mark_differences, solution_lines};
use crate::solve::Shown;
use crate::value::Value;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

/// How many states of a plan are drawn before its last.
const DRAWN_STATES: usize = 10;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Portrait {
    /// SVG documents. There are two for a puzzle that is not unique.
    pub pictures: Vec<String>,
    pub text: String,
}

fn strip(states: &[CaptionedPicture]) -> Option<String> {
    (!states.is_empty()).then(|| svg::page(&svg::abridged(states, DRAWN_STATES), false))
}

fn as_text(shown: &Shown, rival: Option<&Shown>) -> String {
    let bare = |shown: &Shown| Shown { entries: shown.entries.clone(), ..Shown::default() };
    solution_lines(&bare(shown), rival, false, Style::default()).join("\n")
}

impl LoadedPuzzle {
    /// `firsts` are the first two solutions of the search that `report` is about.
    pub(crate) fn portrait(&self, report: &Report, firsts: &[Shown]) -> Portrait {
        let verdict = report.verdict();
        match firsts {
            [first, second] if report.is_unique() == Some(false) => {
                let mut boards = [first.pictures.clone(), second.pictures.clone()];
                let [one, other] = &mut boards;
                mark_differences(one, other);
                let text = [as_text(first, Some(second)), as_text(second, Some(first))];
                Portrait {
                    pictures: boards.iter().filter_map(|states| strip(states)).collect(),
                    text: format!("Solution 1:\n{}\n\nSolution 2:\n{}", text[0], text[1]),
                }
            }
            [first, ..] => {
                let mut states = first.pictures.clone();
                if let [only] = &mut states[..]
                    && !report.surprises().is_empty()
                {
                    self.mark_unexpected(first, &mut only.picture);
                }
                Portrait { pictures: Vec::from_iter(strip(&states)), text: as_text(first, None) }
            }
            // An empty board would pass for the answer to a count.
            [] if verdict.request.want == Want::Count && verdict.status != Status::Unsolvable => {
                Portrait::default()
            }
            [] => {
                let mut blank = report.result.blank.clone();
                if let Some(board) = &mut blank {
                    for &place in &verdict.clash {
                        board.mark(place);
                    }
                }
                Portrait { pictures: blank.iter().map(svg::picture).collect(), text: String::new() }
            }
        }
    }

    fn mark_unexpected(&self, found: &Shown, board: &mut Picture) {
        let expected = self.loaded.own().expect.iter().flatten().find(|entry| &*entry.name == "solution");
        let Some(expected) = expected.and_then(|entry| entry.item.as_array()) else { return };
        for (name, value) in &found.entries {
            if let Some(expected) = expected.get(&Value::text(&**name)) {
                for place in differing_cells(value, &expected, board).unwrap_or_default() {
                    board.mark(place);
                }
            }
        }
    }
}

/// `None` unless the values are a grid of the board, a list of its cells, or a column for each of its rows.
fn differing_cells(found: &Value, expected: &Value, board: &Picture) -> Option<Vec<Place>> {
    let found = found.as_sequence()?.to_vec().ok()?;
    let expected = expected.as_sequence()?.to_vec().ok()?;
    let flat = |rows: &[Value]| -> Vec<Value> {
        let cells = |row: &Value| row.as_list().map_or(vec![row.clone()], |row| row.iter().collect());
        rows.iter().flat_map(cells).collect()
    };
    let found_cells = flat(&found);
    let expected_cells = flat(&expected);
    if found_cells.len() == board.cells.len() && expected_cells.len() == found_cells.len() {
        let differing = (0..board.cells.len()).filter(|&at| found_cells[at] != expected_cells[at]);
        return Some(differing.map(|at| board.place_of(at)).collect());
    }
    let as_places = |items: &[Value]| -> Option<Vec<Place>> {
        let in_row = |item: &Value, row| Some((row, item.as_i64().filter(|_| items.len() == board.height)?));
        let cells = items.iter().zip(1..).map(|(item, row)| item.as_cell().or(in_row(item, row)));
        cells.map(|cell| Place::of_cell(cell?)).collect()
    };
    let found = FxHashSet::from_iter(as_places(&found)?);
    let expected = FxHashSet::from_iter(as_places(&expected)?);
    Some(found.symmetric_difference(&expected).copied().collect())
}
