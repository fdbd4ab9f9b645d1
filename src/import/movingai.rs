//! Maps of the Moving AI path-finding benchmarks, as mazes.

use super::floor::Floor;
use super::foreign::{Foreign, characters, keyword};
use super::format::Format;
use super::puzzle::Collection;
use crate::diagnostic::{Faulty, plural};

pub const FORMAT: Format = Format {
    name: "movingai",
    extensions: &[],
    shape: "write `type octile`, `height H`, `width W` and `map`, and then H rows of W cells",
    recognizes,
    read,
};

const LONGEST_SIDE: usize = 100_000;

fn recognizes(file: &Foreign) -> bool {
    let mut lines = file.data_lines();
    match lines.next().map(keyword) {
        // Scenarios are told, so that the reader can point to their map.
        Some(("version", _)) => lines.next().is_some_and(|line| line.contains(".map")),
        first => first == Some(("type", "octile")),
    }
}

fn read(file: &Foreign, puzzles: &mut Collection) -> Faulty<()> {
    let mut lines = file.data_lines();
    let (mut height, mut width) = (None, None);
    for line in lines.by_ref().take_while(|line| *line != "map") {
        match keyword(line) {
            ("type", _) => {}
            ("height", value) => height = Some(file.number(value, "the height", 1..=LONGEST_SIDE)?),
            ("width", value) => width = Some(file.number(value, "the width", 1..=LONGEST_SIDE)?),
            ("version", _) => {
                return Err(file.fault(
                    line,
                    "this is a list of scenarios, not a map",
                    "import its .map file",
                ));
            }
            _ => return Err(file.unexpected(line, "a line of the header", FORMAT.shape)),
        }
    }
    let sizeless = || file.fault(file.start(), "the header lacks the height or the width", FORMAT.shape);
    let (height, width) = height.zip(width).ok_or_else(sizeless)?;
    let mut floor = Floor::new(file, height, width)?;
    for (row, cells) in floor.is_open.chunks_mut(width).enumerate() {
        let cut = || format!("the file ends after {} of {height}", plural(row, "row"));
        let line = lines.next().ok_or_else(|| file.fault(file.end(), cut(), FORMAT.shape))?;
        if line.chars().count() != width {
            let message = format!("this row has {}, not {width}", plural(line.chars().count(), "cell"));
            return Err(file.fault(line, message, FORMAT.shape));
        }
        for (is_open, mark) in cells.iter_mut().zip(characters(line)) {
            *is_open = match mark {
                "." | "G" | "S" => true,
                "@" | "O" | "T" | "W" => false,
                _ => {
                    return Err(file.unexpected(
                        mark,
                        "a cell",
                        "`.`, G and S are open; `@`, O, T and W block",
                    ));
                }
            };
        }
    }
    if let Some(extra) = lines.next() {
        let message = format!("the map goes on after its {}", plural(height, "row"));
        return Err(file.fault(extra, message, "check the height in the header"));
    }
    let closed = || file.fault(file.start(), "this map has no open cell", "write `.` for open ground");
    let mut puzzle = floor.puzzle(floor.far_ends().ok_or_else(closed)?);
    puzzle.note("The map names no ends: these are the first and the last cell of its largest open area.");
    puzzle.note("Steps are four-way, so lengths differ from those of the eight-way scenarios.");
    puzzles.add(puzzle)
}
