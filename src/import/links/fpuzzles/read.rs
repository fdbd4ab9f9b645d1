//! From a link to a puzzle of the kind `variant-sudoku`.

use super::board::SudokuBoard;
use super::constraints::{
    CONSTRAINTS, ConstraintForm, DIRECTIONS, NEGATIVES, SudokuConstraint, XV, whisper_differences,
};
use super::drawings::{self, CIRCLE, COLOR, TEXT, drawing};
use super::entry::{LinkEntry, Misread, SudokuCell, is_void, items, shown, spelt, whole};
use super::lz::{self, Undecodable};
use super::{JsonTable, KIND};
use crate::diagnostic::{Faulty, grouped, listing, shortened};
use crate::import::foreign::Foreign;
use crate::import::links::WHOLE_LINK_HELP;
use crate::import::links::address::unescaped;
use crate::import::puzzle::{PuzzleWriter, inline};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};

/// The keys that are neither constraints nor drawings. The last three only steer other programs.
const OTHER_KEYS: [&str; 10] = [
    "size",
    "grid",
    "title",
    "author",
    "ruleset",
    "solution",
    "negative",
    "highlightConflicts",
    "disabledlogic",
    "truecandidatesoptions",
];

/// The inputs whose rules speak of boxes or regions that fill the grid.
const OF_REGIONS: [&str; 3] = ["disjoint_groups", "region_sums", "box_indexers"];

pub fn read(file: &Foreign, packed: &str) -> Faulty<PuzzleWriter> {
    let text =
        lz::decompress(unescaped(packed).trim_end_matches(['=', '\\', '.'])).map_err(|why| match why {
            Undecodable::CutOff => {
                let last = packed.char_indices().next_back().map_or(packed, |(at, _)| &packed[at..]);
                file.fault(last, "this link is cut off: it ends before its puzzle does", WHOLE_LINK_HELP)
            }
            Undecodable::Damaged => file.fault(packed, "this link is damaged", WHOLE_LINK_HELP),
            Undecodable::TooLarge => {
                let message =
                    format!("this link unpacks to more than {} characters", grouped(lz::MOST_UNITS));
                file.fault(packed, message, "no sudoku is that large")
            }
        })?;
    let Ok(link @ Json::Object(_)) = serde_json::from_str(&text) else {
        return Err(file.fault(packed, "this link is damaged: it unpacks to no puzzle", WHOLE_LINK_HELP));
    };
    let is_known = |key: &str| {
        OTHER_KEYS.contains(&key)
            || drawings::KEYS.contains(&key)
            || CONSTRAINTS.iter().any(|it| it.key == key)
    };
    let unknown =
        link.as_object().into_iter().flatten().filter(|(key, value)| !is_known(key) && !is_void(value));
    let unknown: Vec<_> = unknown.take(10).map(|(key, _)| format!("`{}`", shortened(key, 40))).collect();
    if !unknown.is_empty() {
        let message = format!("this link has constraints that Gordian lacks: {}", listing(unknown, "and"));
        let help = "remove them in f-puzzles, import the new link, and write them under [rules]";
        return Err(file.fault(packed, message, help));
    }
    puzzle(&link)
        .map_err(|message| file.fault(packed, message, "open the link on its site, and mend it there"))
}

/// The givens besides the grid, as they are gathered.
#[derive(Default)]
struct SudokuGivens {
    size: usize,
    givens: JsonTable,
    /// The inputs that are one list of cells each.
    pools: IndexMap<&'static str, IndexSet<SudokuCell>>,
    drawings: Vec<Json>,
    /// The cells of the extensions, whose drawings say nothing new.
    extended: FxHashSet<SudokuCell>,
}

fn puzzle(link: &Json) -> Misread<PuzzleWriter> {
    let board = SudokuBoard::read(link)?;
    let size = board.size;
    let mut found = SudokuGivens { size, ..SudokuGivens::default() };
    for constraint in CONSTRAINTS {
        found.add_constraint(constraint, &link[constraint.key])?;
    }
    for (input, cells) in found.pools.iter().filter(|(_, cells)| !cells.is_empty()) {
        found.givens.insert(input.to_string(), spelt(&Vec::from_iter(cells.iter().copied())).into());
    }
    for word in items(&link["negative"], "negative")? {
        let Some((_, input)) = NEGATIVES.iter().find(|(name, _)| word == name) else {
            return Err(format!(
                "this link has the negative constraint {}, which Gordian lacks",
                shown(word)
            ));
        };
        found.givens.insert(input.to_string(), true.into());
    }
    for (cell, digits) in &board.candidates {
        found.add("candidates", json!({"cell": cell.to_string(), "digits": digits}));
    }
    for key in drawings::KEYS {
        found.drawings.extend(drawings::read(key, &link[key], &found.extended)?);
    }
    found.drawings.extend(board.colors.iter().map(|(color, cells)| drawing(COLOR, cells, color)));

    let mut puzzle = PuzzleWriter::of_kind(KIND);
    puzzle.credits.set("title", link["title"].as_str().unwrap_or(""));
    puzzle.credits.set("author", link["author"].as_str().unwrap_or(""));
    puzzle.about = link["ruleset"].as_str().unwrap_or("").trim().into();
    if board.has_progress {
        puzzle.note("Digits and marks that a solver had filled in are left out.");
    }
    puzzle.clues("grid", size, &board.clues);
    add_regions(&mut puzzle, &board, &mut found)?;
    for (input, value) in &found.givens {
        puzzle.data(input, value);
    }
    if !found.drawings.is_empty() {
        puzzle.data("drawings", &found.drawings.into());
    }
    add_solution(&mut puzzle, &link["solution"], size);
    Ok(puzzle)
}

fn add_regions(puzzle: &mut PuzzleWriter, board: &SudokuBoard, found: &mut SudokuGivens) -> Misread<()> {
    let regions = board.region_cells();
    if regions.len() == board.size && regions.iter().all(|region| region.len() == board.size) {
        if !board.has_usual_boxes() {
            puzzle.grid("regions", board.size, board.regions.iter().flatten().map(|region| region + 1));
        }
        return Ok(());
    }
    if let Some(input) = OF_REGIONS.iter().find(|input| found.givens.contains_key(**input)) {
        return Err(format!(
            "this link has `{input}`, but no regions of {} cells that fill the grid",
            board.size
        ));
    }
    puzzle.value("boxes", false);
    for region in regions {
        found.add("extra_regions", spelt(&region).into());
    }
    Ok(())
}

/// The answer that the setter has stored becomes `[expect]`, if it is a whole one.
fn add_solution(puzzle: &mut PuzzleWriter, solution: &Json, size: usize) {
    let digits: Vec<Option<u64>> = match solution {
        Json::Array(digits) => digits.iter().map(whole).collect(),
        Json::String(text) if text.contains(',') => {
            text.split(',').map(|it| it.trim().parse().ok()).collect()
        }
        Json::String(text) => text.chars().map(|c| c.to_digit(10).map(u64::from)).collect(),
        _ => Vec::new(),
    };
    if digits.len() == size * size
        && digits.iter().all(|it| it.is_some_and(|it| (1..=size as u64).contains(&it)))
    {
        puzzle.table("expect");
        puzzle.tall_list("solution.grid", digits.chunks(size).map(|row| inline(row.iter().flatten())));
    } else if !is_void(solution) {
        puzzle.note("The link's stored answer is not a whole grid of digits, and is left out.");
    }
}

impl SudokuGivens {
    fn add(&mut self, input: &str, item: Json) {
        drawings::add(&mut self.givens, input, item);
    }

    fn pool(&mut self, input: &'static str, cells: &[SudokuCell]) {
        self.pools.entry(input).or_default().extend(cells);
    }

    /// A clue whose number the setter has left open says nothing, and becomes a drawing.
    fn add_open_clue(&mut self, cells: &[SudokuCell]) {
        self.drawings.push(drawing(TEXT, cells, "?"));
    }

    fn add_constraint(&mut self, constraint: &SudokuConstraint, value: &Json) -> Misread<()> {
        if constraint.form == ConstraintForm::Switch {
            if *value == true {
                self.givens.insert(constraint.input.into(), true.into());
            } else if !is_void(value) {
                return Err(format!(
                    "this link has {} where `{}` needs true or false",
                    shown(value),
                    constraint.key
                ));
            }
            return Ok(());
        }
        for entry in LinkEntry::all_in(constraint.key, value)? {
            entry.may_have(constraint.form.fields())?;
            let cells = entry.cells()?.into_iter().chain(entry.lines()?.concat()).chain(entry.cell().ok());
            let cells: Vec<_> = cells.collect();
            let near_board = 0..=self.size as i64 + 1;
            if let Some(far) =
                cells.iter().find(|it| !near_board.contains(&it.row) || !near_board.contains(&it.column))
            {
                return Err(format!("a `{}` of this link lies at {far}, which is off the board", entry.key));
            }
            self.extended.extend(cells.iter().filter(|_| constraint.extension.is_some()));
            self.add_entry(constraint, entry)?;
        }
        Ok(())
    }

    fn add_entry(&mut self, constraint: &SudokuConstraint, entry: LinkEntry) -> Misread<()> {
        let (input, cells) = (constraint.input, entry.cells()?);
        match constraint.form {
            ConstraintForm::Switch => {}
            ConstraintForm::SingleCells => self.pool(input, &[entry.cell()?]),
            ConstraintForm::PooledCells => self.pool(input, &cells),
            ConstraintForm::Areas | ConstraintForm::Cages | ConstraintForm::Clones if cells.is_empty() => {}
            ConstraintForm::Areas => self.add(input, spelt(&cells).into()),
            ConstraintForm::Lines => {
                for line in entry.lines()? {
                    self.add(input, spelt(&line).into());
                }
            }
            ConstraintForm::Whispers => self.add_whispers(input, entry)?,
            ConstraintForm::Outside { field } => match entry.number()? {
                Some(number) => self.add(input, json!({"at": entry.cell()?.to_string(), field: number})),
                None => self.add_open_clue(&[entry.cell()?]),
            },
            ConstraintForm::Dots { .. } if entry.json["value"] == "?" => {
                return Err(entry.unknown_meaning("value"));
            }
            ConstraintForm::Dots { usual, others } => match entry.number()?.filter(|&value| value != usual) {
                Some(value) => self.add(others, json!({"cells": spelt(&cells), "value": value})),
                None => self.add(input, spelt(&cells).into()),
            },
            ConstraintForm::Xv if is_void(&entry.json["value"]) => self.add_open_clue(&cells),
            ConstraintForm::Xv => {
                let written = entry.json["value"].as_str().unwrap_or("");
                let letter = XV.iter().find(|(letter, _)| letter.eq_ignore_ascii_case(written));
                let (_, input) = letter.ok_or_else(|| entry.unknown_meaning("value"))?;
                self.add(input, spelt(&cells).into());
            }
            // Programs write the sum 0 for one that is not given.
            ConstraintForm::Cages => match entry.number()?.filter(|&sum| sum > 0) {
                Some(sum) => self.add(input, json!({"sum": sum, "cells": spelt(&cells)})),
                None => self.add(input, json!({"cells": spelt(&cells)})),
            },
            ConstraintForm::Arrows => self.add_arrows(input, entry)?,
            ConstraintForm::LittleKillers => {
                let direction = DIRECTIONS.iter().find(|(name, _)| entry.json["direction"] == *name);
                let (_, step) = direction.ok_or_else(|| entry.unknown_meaning("direction"))?;
                match entry.number()?.filter(|&sum| sum > 0) {
                    Some(sum) => {
                        self.add(input, json!({"at": entry.cell()?.to_string(), "step": step, "sum": sum}))
                    }
                    None => self.add_open_clue(&[entry.cell()?]),
                }
            }
            ConstraintForm::Clones => {
                let copy = entry.cells_in(&entry.json["cloneCells"])?;
                self.add(input, json!({"cells": spelt(&cells), "copy": spelt(&copy)}));
            }
            ConstraintForm::Quadruples => {
                let digits: Option<Vec<u64>> =
                    items(&entry.json["values"], entry.key)?.iter().map(whole).collect();
                let digits = digits.ok_or_else(|| entry.unknown_meaning("values"))?;
                self.add(input, json!({"cells": spelt(&cells), "digits": digits}));
            }
        }
        Ok(())
    }

    fn add_whispers(&mut self, others: &str, entry: LinkEntry) -> Misread<()> {
        let named = whisper_differences(self.size);
        let difference = entry.number()?;
        let input = named.iter().find(|(_, least)| difference.is_none_or(|it| it == *least));
        for line in entry.lines()? {
            match input {
                Some((input, _)) => self.add(input, spelt(&line).into()),
                None => self.add(others, json!({"cells": spelt(&line), "difference": difference})),
            }
        }
        Ok(())
    }

    /// Each line starts in the circle or the pill, and has a sum of its own.
    fn add_arrows(&mut self, input: &str, entry: LinkEntry) -> Misread<()> {
        let pill = entry.cells()?;
        if pill.len() > self.size {
            return Err(format!("an `arrow` of this link has a pill of {} cells", pill.len()));
        }
        let mut lines = entry.lines()?;
        lines.retain(|line| line.len() > 1);
        if lines.is_empty() {
            self.drawings.push(drawing(CIRCLE, &pill, ""));
        }
        for line in lines {
            if !pill.contains(&line[0]) {
                return Err(format!("an `arrow` of this link starts at {}, outside its circle", line[0]));
            } else if pill.len() == 1 {
                self.add(input, spelt(&line).into());
            } else {
                self.add("pill_arrows", json!({"pill": spelt(&pill), "cells": spelt(&line)}));
            }
        }
        Ok(())
    }
}

impl ConstraintForm {
    /// Those that an entry may have.
    fn fields(self) -> &'static [&'static str] {
        use ConstraintForm::*;
        match self {
            Switch => &[],
            SingleCells => &["cell"],
            PooledCells | Areas => &["cells"],
            Lines => &["lines"],
            Whispers => &["lines", "value"],
            Outside { .. } => &["cell", "cells", "value"],
            Dots { .. } | Xv | Cages => &["cells", "value"],
            Arrows => &["cells", "lines"],
            LittleKillers => &["cell", "cells", "direction", "value"],
            Clones => &["cells", "cloneCells"],
            Quadruples => &["cells", "values"],
        }
    }
}
