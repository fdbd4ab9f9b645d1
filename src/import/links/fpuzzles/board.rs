//! The `grid` of a link: what each cell holds, and which region it lies in.

use super::LARGEST_SIZE;
use super::entry::{LinkEntry, Misread, SudokuCell, is_void, items, shown, whole};
use indexmap::IndexMap;
use serde_json::Value as Json;

/// What a solver has written into a cell, which is no part of the puzzle.
const PROGRESS: [&str; 4] = ["centerPencilMarks", "cornerPencilMarks", "candidates", "highlight"];

/// The height and the width of a box, which is as near to square as it can be, and no taller than wide.
pub fn usual_box(size: usize) -> [usize; 2] {
    let height = (1..=size.isqrt()).rfind(|&height| size.is_multiple_of(height)).unwrap_or(1);
    [height, size / height]
}

/// The box of a cell, counted from 0.
pub fn box_of(index: usize, size: usize, [height, width]: [usize; 2]) -> u64 {
    (index / size / height * (size / width) + index % size / width) as u64
}

#[derive(Default)]
pub struct SudokuBoard {
    pub size: usize,
    /// Row by row; 0 is an empty cell.
    pub clues: Vec<usize>,
    /// Row by row; a cell may lie in none.
    pub regions: Vec<Option<u64>>,
    /// The digits that the setter allows in a cell.
    pub candidates: Vec<(SudokuCell, Vec<usize>)>,
    /// The cells of each colour.
    pub colors: IndexMap<String, Vec<SudokuCell>>,
    pub has_progress: bool,
}

impl SudokuBoard {
    pub fn read(link: &Json) -> Misread<Self> {
        let rows = items(&link["grid"], "grid")?;
        let size = rows.len();
        if !(1..=LARGEST_SIZE).contains(&size) {
            return Err(format!("this link's grid has {size} rows, and may have from 1 to {LARGEST_SIZE}"));
        } else if !link["size"].is_null() && whole(&link["size"]) != Some(size as u64) {
            return Err(format!(
                "this link's grid has {size} rows, but its size is {}",
                shown(&link["size"])
            ));
        }
        let mut board = SudokuBoard { size, ..SudokuBoard::default() };
        for (row, number) in rows.iter().zip(1..) {
            let cells = LinkEntry::all_in("grid", row)?;
            if cells.len() != size {
                return Err(format!(
                    "row {number} of this link's grid has {} cells, not {size}",
                    cells.len()
                ));
            }
            for cell in cells {
                board.add_cell(cell)?;
            }
        }
        Ok(board)
    }

    fn add_cell(&mut self, entry: LinkEntry) -> Misread<()> {
        entry.may_have(
            &[&["value", "given", "region", "givenPencilMarks", "c", "cArray"], &PROGRESS[..]].concat(),
        )?;
        let (json, size, index) = (entry.json, self.size, self.clues.len());
        let cell = SudokuCell::at(index, size);
        let digit = |value: &Json| {
            let digit = whole(value).map(|digit| digit as usize).filter(|digit| (1..=size).contains(digit));
            digit.ok_or_else(|| {
                format!("{cell} of this link has {}, which is no digit from 1 to {size}", shown(value))
            })
        };
        let is_given = !is_void(&json["given"]);
        // Some programs write 0 into an empty cell. As a given, it is a digit that this kind lacks.
        let has_value = !is_void(&json["value"]) && (is_given || json["value"] != 0);
        self.clues.push(if has_value && is_given { digit(&json["value"])? } else { 0 });
        self.has_progress |= has_value && !is_given || PROGRESS.iter().any(|field| !is_void(&json[field]));
        self.regions.push(match json.get("region") {
            Some(Json::Null) => None,
            Some(region) if *region != -1 => {
                Some(whole(region).ok_or_else(|| entry.unknown_meaning("region"))?)
            }
            _ => Some(box_of(index, size, usual_box(size))),
        });
        let allowed = items(&json["givenPencilMarks"], "givenPencilMarks")?;
        if !allowed.is_empty() {
            self.candidates.push((cell, allowed.iter().map(digit).collect::<Misread<_>>()?));
        }
        if let Some(color) = [&json["c"], &json["cArray"][0]].into_iter().find(|color| !is_void(color)) {
            self.colors.entry(color.as_str().map_or(color.to_string(), String::from)).or_default().push(cell);
        }
        Ok(())
    }

    /// The cells of each region, in the order of their first cells.
    pub fn region_cells(&self) -> Vec<Vec<SudokuCell>> {
        let mut regions: IndexMap<u64, Vec<SudokuCell>> = IndexMap::new();
        for (index, region) in self.regions.iter().enumerate() {
            if let Some(region) = region {
                regions.entry(*region).or_default().push(SudokuCell::at(index, self.size));
            }
        }
        regions.into_values().collect()
    }

    pub fn has_usual_boxes(&self) -> bool {
        let usual = (0..self.regions.len()).map(|index| Some(box_of(index, self.size, usual_box(self.size))));
        usual.eq(self.regions.iter().copied())
    }
}
