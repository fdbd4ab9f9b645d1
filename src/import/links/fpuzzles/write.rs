//! From the givens of `variant-sudoku` or `sudoku` to a link.

use super::board::{box_of, usual_box};
use super::constraints::{
    CONSTRAINTS, ConstraintForm, DIRECTIONS, NEGATIVES, SudokuConstraint, WHISPERS_KEY, XV,
    whisper_differences,
};
use super::drawings::{self, COLOR, add};
use super::entry::{SudokuCell, is_void};
use super::{JsonTable, LARGEST_ON_FPUZZLES, LARGEST_SIZE, lz};
use crate::import::links::LinkFormat;
use indexmap::IndexSet;
use serde_json::{Value as Json, json};

/// What a link says besides its constraints. Empty parts are left out.
pub struct SudokuWords {
    pub title: String,
    pub author: String,
    pub rules: String,
    /// The rows of the answer.
    pub solution: Json,
}

/// A given that a link cannot carry.
pub struct LostGiven {
    pub given: String,
    pub why: String,
}

fn lost(given: &str, why: impl Into<String>) -> LostGiven {
    LostGiven { given: given.into(), why: why.into() }
}

fn list(value: &Json) -> &[Json] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn name(cell: &Json) -> String {
    SudokuCell::of_given(cell).map_or(String::new(), SudokuCell::name)
}

fn names(cells: &Json) -> Vec<String> {
    list(cells).iter().map(name).collect()
}

/// The givens have passed the checks of their kind. Each is taken out as it is written, so that none is forgotten.
struct SudokuWriter {
    size: usize,
    givens: JsonTable,
    link: JsonTable,
}

/// The compressed puzzle.
pub fn write(givens: &JsonTable, words: &SudokuWords, format: LinkFormat) -> Result<String, LostGiven> {
    let size = givens.get("grid").map_or(0, |grid| list(grid).len());
    let largest = if format == LinkFormat::FPuzzles { LARGEST_ON_FPUZZLES } else { LARGEST_SIZE };
    if !(1..=largest).contains(&size) {
        return Err(lost("grid", format!("this site takes sudokus up to {largest} by {largest}")));
    }
    let mut writer = SudokuWriter { size, givens: givens.clone(), link: JsonTable::new() };
    writer.link.insert("size".into(), size.into());
    for (key, text) in [("title", &words.title), ("author", &words.author), ("ruleset", &words.rules)] {
        if !text.is_empty() {
            writer.link.insert(key.into(), text.as_str().into());
        }
    }
    writer.write_grid();
    if writer.take("diagonals") == true {
        for input in ["rising_diagonal", "falling_diagonal"] {
            writer.givens.insert(input.into(), true.into());
        }
    }
    for constraint in CONSTRAINTS {
        writer.write_constraint(constraint)?;
    }
    for (word, input) in NEGATIVES {
        if writer.take(input) == true {
            add(&mut writer.link, "negative", word.into());
        }
    }
    writer.write_drawings()?;
    let solution: Vec<Json> = list(&words.solution).iter().flat_map(list).cloned().collect();
    if solution.len() == size * size && solution.iter().all(Json::is_u64) {
        writer.link.insert("solution".into(), solution.into());
    }
    match writer.givens.iter().find(|(_, value)| !is_void(value)) {
        Some((given, _)) => Err(lost(given, "f-puzzles has no such constraint")),
        None => Ok(lz::compress(&Json::from(writer.link).to_string())),
    }
}

impl SudokuWriter {
    fn take(&mut self, input: &str) -> Json {
        self.givens.shift_remove(input).unwrap_or_default()
    }

    fn take_list(&mut self, input: &str) -> Vec<Json> {
        list(&self.take(input)).to_vec()
    }

    fn write_grid(&mut self) {
        let size = self.size;
        let (grid, labels, has_boxes) = (self.take("grid"), self.take("regions"), self.take("boxes") == true);
        let chosen_box =
            SudokuCell::of_given(&self.take("box")).map(|it| [it.row as usize, it.column as usize]);
        let mut regions = IndexSet::new();
        let mut cells = Vec::new();
        for index in 0..size * size {
            let clue = grid[index / size][index % size].as_u64().filter(|&digit| digit > 0);
            let mut cell = clue.map_or(json!({}), |digit| json!({"value": digit, "given": true}));
            let region = match &labels[index / size][index % size] {
                Json::Null => has_boxes.then(|| box_of(index, size, chosen_box.unwrap_or(usual_box(size)))),
                label => Some(regions.insert_full(label.to_string()).0 as u64),
            };
            if region != Some(box_of(index, size, usual_box(size))) {
                cell["region"] = region.into();
            }
            cells.push(cell);
        }
        self.link.insert("grid".into(), cells.chunks(size).map(Json::from).collect());
        for record in self.take_list("candidates") {
            if let Some(cell) = self.cell_of_grid(&record["cell"]) {
                cell["givenPencilMarks"] = record["digits"].clone();
            }
        }
    }

    fn cell_of_grid(&mut self, cell: &Json) -> Option<&mut Json> {
        let SudokuCell { row, column } = SudokuCell::of_given(cell)?;
        self.link["grid"].get_mut(usize::try_from(row - 1).ok()?)?.get_mut(usize::try_from(column - 1).ok()?)
    }

    fn write_constraint(&mut self, constraint: &SudokuConstraint) -> Result<(), LostGiven> {
        let SudokuConstraint { key, input, form, extension } = *constraint;
        let given = self.take(input);
        let items = list(&given);
        let mut entries = Vec::new();
        match form {
            ConstraintForm::Switch => self.link.extend((given == true).then(|| (key.into(), true.into()))),
            ConstraintForm::SingleCells => {
                entries.extend(items.iter().map(|cell| json!({"cell": name(cell)})))
            }
            ConstraintForm::PooledCells if items.is_empty() => {}
            ConstraintForm::PooledCells => {
                entries.push(json!({"cells": names(&given)}));
                if let Some(extension) = extension {
                    extension.draw_area(&mut self.link, &names(&given));
                }
            }
            ConstraintForm::Areas => entries.extend(items.iter().map(|area| json!({"cells": names(area)}))),
            ConstraintForm::Lines | ConstraintForm::Whispers => self.write_lines(constraint, items),
            ConstraintForm::Outside { field } => {
                for clue in items {
                    let (cell, number) = (name(&clue["at"]), clue[field].to_string());
                    if let Some(extension) = extension {
                        extension.draw_clue(&mut self.link, &cell, &number);
                    }
                    entries.push(json!({"cell": cell, "value": number}));
                }
            }
            ConstraintForm::Dots { others, .. } => {
                entries.extend(items.iter().map(|pair| json!({"cells": names(pair)})));
                for dot in self.take_list(others) {
                    entries.push(json!({"cells": names(&dot["cells"]), "value": dot["value"].to_string()}));
                }
            }
            ConstraintForm::Xv => {
                self.givens.insert(input.into(), given.clone());
                for (letter, input) in XV {
                    entries.extend(
                        self.take_list(input).iter().map(|it| json!({"cells": names(it), "value": letter})),
                    );
                }
            }
            ConstraintForm::Cages => {
                for cage in items {
                    let mut entry = json!({"cells": names(&cage["cells"])});
                    if cage["sum"].as_u64().is_some_and(|sum| sum > 0) {
                        entry["value"] = cage["sum"].to_string().into();
                    } else if !cage["sum"].is_null() && cage["sum"] != "?" {
                        return Err(lost(
                            input,
                            format!("a cage of f-puzzles cannot have the sum {}", cage["sum"]),
                        ));
                    }
                    entries.push(entry);
                }
            }
            ConstraintForm::Arrows => {
                entries.extend(
                    items.iter().map(|line| json!({"lines": [names(line)], "cells": [name(&line[0])]})),
                );
                for arrow in self.take_list("pill_arrows") {
                    entries.push(json!({"lines": [names(&arrow["cells"])], "cells": names(&arrow["pill"])}));
                }
            }
            ConstraintForm::LittleKillers => {
                entries.extend(items.iter().filter_map(|it| self.little_killer(it)))
            }
            ConstraintForm::Clones => {
                let clone =
                    |it: &Json| json!({"cells": names(&it["cells"]), "cloneCells": names(&it["copy"])});
                entries.extend(items.iter().map(clone));
            }
            ConstraintForm::Quadruples => {
                entries.extend(
                    items.iter().map(|it| json!({"cells": names(&it["cells"]), "values": it["digits"]})),
                );
            }
        }
        for entry in entries {
            add(&mut self.link, key, entry);
        }
        Ok(())
    }

    fn write_lines(&mut self, constraint: &SudokuConstraint, items: &[Json]) {
        let named = whisper_differences(self.size).into_iter().find(|(input, _)| *input == constraint.input);
        for item in items {
            let line = names(item.get("cells").unwrap_or(item));
            if let Some(extension) = constraint.extension {
                extension.draw_line(&mut self.link, &line);
            }
            // Solvers know all whispers under one key, with their difference.
            match named.map(|(_, least)| least).or(item["difference"].as_u64()) {
                Some(least) => {
                    add(&mut self.link, WHISPERS_KEY, json!({"lines": [line], "value": least.to_string()}))
                }
                None => add(&mut self.link, constraint.key, json!({"lines": [line]})),
            }
        }
    }

    fn little_killer(&self, clue: &Json) -> Option<Json> {
        let at = SudokuCell::of_given(&clue["at"])?;
        let (direction, [down, right]) =
            DIRECTIONS.into_iter().find(|(_, step)| clue["step"] == json!(step))?;
        let on_board = 1..=self.size as i64;
        let cells = (1..).map(|far| SudokuCell { row: at.row + far * down, column: at.column + far * right });
        let cells = cells.take_while(|cell| on_board.contains(&cell.row) && on_board.contains(&cell.column));
        let cells: Vec<String> = cells.map(SudokuCell::name).collect();
        Some(
            json!({"cell": at.name(), "cells": cells, "direction": direction, "value": clue["sum"].to_string()}),
        )
    }

    fn write_drawings(&mut self) -> Result<(), LostGiven> {
        for drawing in self.take_list("drawings") {
            let field = |name: &str| drawing[name].as_str().unwrap_or("");
            if field("sort") != COLOR {
                drawings::write(
                    &mut self.link,
                    field("sort"),
                    names(&drawing["cells"]),
                    field("text"),
                    field("style"),
                )
                .map_err(|why| lost("drawings", why))?;
                continue;
            }
            for cell in list(&drawing["cells"]) {
                self.cell_of_grid(cell)
                    .ok_or_else(|| lost("drawings", "only cells of the grid have colours"))?["c"] =
                    field("text").into();
            }
        }
        Ok(())
    }
}
