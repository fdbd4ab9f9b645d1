//! Maps of the Moving AI path-finding benchmarks, as mazes.

use super::floor::Floor;
use super::foreign::{Foreign, characters, keyword};
use super::format::Format;
use super::puzzle::{Collection, PuzzleWriter, quoted};
use crate::diagnostic::{Faulty, plural};

pub const FORMAT: Format = Format {
    name: "movingai",
    extensions: &[],
    shape: "write `type octile`, `height H`, `width W` and `map`, and then H rows of W cells",
    recognizes,
    read,
};

const LONGEST_SIDE: usize = 100_000;

/// What the format's `.`, `G`, `S`, `W`, `T`, `@` and `O` stand for.
#[derive(Clone, Copy, PartialEq)]
enum Terrain {
    Ground,
    /// Entered from ground or swamp.
    Swamp,
    /// Entered only from water.
    Water,
    /// Trees, and what is out of bounds.
    Blocked,
}

impl Terrain {
    fn of(mark: &str) -> Option<Self> {
        match mark {
            "." | "G" => Some(Terrain::Ground),
            "S" => Some(Terrain::Swamp),
            "W" => Some(Terrain::Water),
            "@" | "O" | "T" => Some(Terrain::Blocked),
            _ => None,
        }
    }

    fn mark(self) -> char {
        match self {
            Terrain::Ground => '.',
            Terrain::Swamp => 'S',
            Terrain::Water => 'W',
            Terrain::Blocked => '#',
        }
    }
}

/// When a step is allowed, by the marks of `Terrain::mark`. Naming a terrain that the map lacks would cause a warning.
fn step_condition(terrain: &[Terrain]) -> String {
    let mut condition = String::from("land[next] == land[at]");
    if terrain.contains(&Terrain::Ground) {
        condition += " or land[next] == '.'";
        if terrain.contains(&Terrain::Swamp) {
            condition += " or land[next] == 'S' and land[at] == '.'";
        }
    }
    condition
}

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
    let mut height = None;
    let mut width = None;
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
    let mut terrain = Vec::new();
    for row in 0..height {
        let cut = || format!("the file ends after {} of {height}", plural(row, "row"));
        let line = lines.next().ok_or_else(|| file.fault(file.end(), cut(), FORMAT.shape))?;
        if line.chars().count() != width {
            let message = format!("this row has {}, not {width}", plural(line.chars().count(), "cell"));
            return Err(file.fault(line, message, FORMAT.shape));
        }
        for mark in characters(line) {
            let help = "`.` and G are ground, S is swamp and W water; `@`, O and T block";
            terrain.push(Terrain::of(mark).ok_or_else(|| file.unexpected(mark, "a cell", help))?);
        }
    }
    if let Some(extra) = lines.next() {
        let message = format!("the map goes on after its {}", plural(height, "row"));
        return Err(file.fault(extra, message, "check the height in the header"));
    }
    let mut far_ends_of = |sorts: &[Terrain]| {
        floor.is_open = terrain.iter().map(|cell| sorts.contains(cell)).collect();
        floor.far_ends()
    };
    let on_land = far_ends_of(&[Terrain::Ground, Terrain::Swamp]);
    let ends =
        on_land.filter(|[start, exit]| start != exit).or_else(|| far_ends_of(&[Terrain::Water])).or(on_land);
    let closed = || file.fault(file.start(), "this map has no open cell", "write `.` for open ground");
    floor.is_open = terrain.iter().map(|&cell| cell != Terrain::Blocked).collect();
    let mut puzzle = floor.puzzle(ends.ok_or_else(closed)?);
    puzzle.note("The map names no ends: these are the first and the last cell of its largest open area.");
    puzzle.note("Steps are four-way, so lengths differ from those of the eight-way scenarios.");
    if terrain.contains(&Terrain::Water) {
        add_water(&mut puzzle, &terrain, width);
    }
    // The kind opens both ends, wherever `--set` puts them.
    if terrain.contains(&Terrain::Blocked) {
        puzzle.table("rules");
        for end in ["start", "exit"] {
            let condition = format!("grid[{end}] != '#'");
            puzzle.value(&quoted(&format!("the {end} is not on a blocked cell")), quoted(&condition));
        }
    }
    puzzles.add(puzzle)
}

fn add_water(puzzle: &mut PuzzleWriter, terrain: &[Terrain], width: usize) {
    puzzle.note("In `terrain`, water (W) is entered only from water, and swamp (S) not from water.");
    puzzle.drawing(
        "terrain",
        terrain.chunks(width).map(|row| row.iter().map(|cell| cell.mark()).collect::<String>()),
    );
    puzzle.table("let");
    puzzle.value("land", quoted("char_grid(terrain, '#')"));
    puzzle.table("moves.step");
    puzzle.value("for", quoted("next in neighbors(grid, at)"));
    puzzle.value("when", quoted(&step_condition(terrain)));
    puzzle.value("then", quoted("at = next"));
    puzzle.value("say", quoted("go to {next}"));
    puzzle.table("draw");
    puzzle.value("tint", quoted("{cell: 'blue' for cell in where(land, 'W')}"));
}
