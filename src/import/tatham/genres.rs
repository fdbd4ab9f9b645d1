//! How each genre writes its clues.

use super::super::puzzle::{PuzzleWriter, cell, inline};
use super::super::sliding;
use super::id::{GameId, GapThenClue, RECOPY, leading_digits, letter_count};
use crate::diagnostic::Faulty;

pub struct Genre {
    pub name: &'static str,
    pub kind: &'static str,
    /// Whether the genre's own program writes such parameters.
    pub suits: fn(&GameId) -> bool,
    pub read: fn(&GameId, &mut PuzzleWriter) -> Faulty<()>,
}

pub const GENRES: [Genre; 14] = [
    Genre { name: "solo", kind: "sudoku", suits: has_boxes, read: solo },
    Genre { name: "keen", kind: "kenken", suits: is_square, read: keen },
    Genre {
        name: "unequal",
        kind: "futoshiki",
        suits: |id| is_square(id) || id.options == "a",
        read: unequal,
    },
    Genre { name: "towers", kind: "skyscrapers", suits: is_square, read: towers },
    Genre { name: "pattern", kind: "nonogram", suits: is_plain, read: pattern },
    Genre { name: "loopy", kind: "slitherlink", suits: |id| id.options.starts_with('t'), read: loopy },
    Genre { name: "pearl", kind: "masyu", suits: is_plain, read: pearl },
    Genre { name: "lightup", kind: "akari", suits: is_plain, read: lightup },
    Genre { name: "singles", kind: "hitori", suits: is_plain, read: singles },
    Genre { name: "bridges", kind: "hashi", suits: |id| id.options.contains('m'), read: bridges },
    Genre { name: "rect", kind: "shikaku", suits: is_plain, read: rect },
    Genre { name: "tents", kind: "tents", suits: is_plain, read: tents },
    Genre { name: "unruly", kind: "binairo", suits: |id| is_plain(id) || id.options == "u", read: unruly },
    Genre { name: "fifteen", kind: "sliding-tiles", suits: is_plain, read: fifteen },
];

fn is_plain(id: &GameId) -> bool {
    id.has_two_sizes && id.options.is_empty()
}

fn is_square(id: &GameId) -> bool {
    !id.has_two_sizes && id.options.is_empty()
}

fn has_boxes(id: &GameId) -> bool {
    (id.has_two_sizes || id.options.contains('j')) && id.options.chars().all(|option| "jxk".contains(option))
}

fn cells_of(region: &[usize], side: usize) -> String {
    inline(region.iter().map(|&at| cell(at, side)))
}

fn solo(id: &GameId, puzzle: &mut PuzzleWriter) -> Faulty<()> {
    let is_jigsaw = id.options.contains('j');
    let is_killer = id.options.contains('k');
    let side = if is_jigsaw && !id.has_two_sizes { id.width } else { id.area() };
    if !(4..=25).contains(&side) {
        return Err(id.unsupported("a sudoku that is not from 4 to 25 cells wide"));
    }
    let parts =
        id.split(id.description, ',', 1 + usize::from(is_jigsaw) + 2 * usize::from(is_killer), "part")?;
    puzzle.clues("grid", side, &id.numbers(parts[0], side * side, side)?);
    if is_jigsaw {
        let mut labels = vec!['.'; side * side];
        for (region, label) in id.regions(parts[1], side)?.iter().zip('A'..='Z') {
            id.check_count(parts[1], region.len(), side, "region cell")?;
            for &at in region {
                labels[at] = label;
            }
        }
        puzzle.grid("regions", side, labels);
    } else {
        // Solo counts boxes across and then down, which are a box's height and its width.
        puzzle.value("box", inline([id.width, id.height]));
    }
    if id.options.contains('x') {
        puzzle.value("diagonals", true);
    }
    if let [_, .., walls, clues] = parts[..]
        && is_killer
    {
        let sums = id.numbers(clues, side * side, side * side)?;
        let cage = |cage: &Vec<usize>| match cage
            .iter()
            .map(|&at| sums[at])
            .filter(|&sum| sum > 0)
            .collect::<Vec<_>>()[..]
        {
            [sum] => Ok(format!("{{ sum = {sum}, cells = {} }}", cells_of(cage, side))),
            _ => Err(id.file.fault(clues, "these sums do not match the cages", RECOPY)),
        };
        puzzle.tall_list("cages", id.regions(walls, side)?.iter().map(cage).collect::<Faulty<Vec<_>>>()?);
    }
    Ok(())
}

fn keen(id: &GameId, puzzle: &mut PuzzleWriter) -> Faulty<()> {
    if id.width > 32 {
        return Err(id.unsupported("a grid of this size"));
    }
    let parts = id.split(id.description, ',', 2, "part")?;
    let mut cages = Vec::new();
    let mut rest = parts[1];
    for cage in id.regions(parts[0], id.width)? {
        let op = match rest.chars().next() {
            Some('a') => '+',
            Some('s') => '-',
            Some('m') => '*',
            Some('d') => '/',
            _ => return Err(id.stray(rest)),
        };
        let (digits, after) = leading_digits(&rest[1..]);
        let value = id.file.number(digits, "the value of a cage", 0..=u32::MAX as usize)?;
        cages.push(format!("{{ op = \"{op}\", value = {value}, cells = {} }}", cells_of(&cage, id.width)));
        rest = after;
    }
    id.check_count(parts[1], cages.len() + rest.len(), cages.len(), "clue")?;
    puzzle.value("n", id.width);
    puzzle.tall_list("cages", cages);
    Ok(())
}

fn unequal(id: &GameId, puzzle: &mut PuzzleWriter) -> Faulty<()> {
    if id.options.starts_with('a') {
        return Err(id.unsupported("the Adjacent mode of Unequal"));
    }
    let side = id.width;
    let mut digits = Vec::new();
    let mut less = Vec::new();
    let text = id.description.strip_suffix(',').unwrap_or(id.description);
    for (at, entry) in id.split(text, ',', side * side, "cell")?.into_iter().enumerate() {
        let (digit, signs) = leading_digits(entry);
        digits.push(id.file.number(digit, "a digit", 0..=side)?);
        // Each sign points at a smaller neighbour.
        for (place, sign) in signs.char_indices() {
            let smaller = match sign {
                'U' if at >= side && place < 4 => at - side,
                'D' if at + side < side * side && place < 4 => at + side,
                'L' if at % side > 0 && place < 4 => at - 1,
                'R' if at % side + 1 < side && place < 4 => at + 1,
                _ => return Err(id.stray(&signs[place..])),
            };
            less.push(cells_of(&[smaller, at], side));
        }
    }
    puzzle.clues("grid", side, &digits);
    puzzle.list("less", less);
    Ok(())
}

fn towers(id: &GameId, puzzle: &mut PuzzleWriter) -> Faulty<()> {
    let side = id.width;
    let (edges, grid) = id.description.split_once(',').unwrap_or((id.description, ""));
    let clues = id.split(edges, '/', 4 * side, "clue")?;
    for (name, clues) in ["top", "bottom", "left", "right"].into_iter().zip(clues.chunks(side)) {
        let clue =
            |clue: &&str| if clue.is_empty() { Ok(0) } else { id.file.number(clue, "a clue", 1..=side) };
        puzzle.list(name, clues.iter().map(clue).collect::<Faulty<Vec<_>>>()?);
    }
    if !grid.is_empty() {
        puzzle.clues("grid", side, &id.numbers(grid, side * side, side)?);
    }
    Ok(())
}

fn pattern(id: &GameId, puzzle: &mut PuzzleWriter) -> Faulty<()> {
    if id.description.contains(',') {
        return Err(id.unsupported("a pattern with squares filled in"));
    }
    let clues = id.split(id.description, '/', id.width + id.height, "clue")?;
    let (columns, rows) = clues.split_at(id.width);
    for (name, clues, length) in [("rows", rows, id.width), ("columns", columns, id.height)] {
        let runs = |clue: &&str| {
            let runs =
                clue.split_terminator('.').map(|run| id.file.number(run, "the length of a run", 0..=length));
            runs.collect::<Faulty<Vec<_>>>().map(inline)
        };
        puzzle.tall_list(name, clues.iter().map(runs).collect::<Faulty<Vec<_>>>()?);
    }
    Ok(())
}

fn loopy(id: &GameId, puzzle: &mut PuzzleWriter) -> Faulty<()> {
    if id.option('t').is_some_and(|tiling| tiling != "0") {
        return Err(id.unsupported("Loopy on a grid other than squares"));
    }
    puzzle.grid("grid", id.width, id.marks("01234")?);
    Ok(())
}

fn pearl(id: &GameId, puzzle: &mut PuzzleWriter) -> Faulty<()> {
    puzzle.grid("grid", id.width, id.marks("BW")?);
    Ok(())
}

fn lightup(id: &GameId, puzzle: &mut PuzzleWriter) -> Faulty<()> {
    puzzle.grid(
        "grid",
        id.width,
        id.marks("B01234")?.into_iter().map(|mark| if mark == 'B' { '#' } else { mark }),
    );
    Ok(())
}

fn singles(id: &GameId, puzzle: &mut PuzzleWriter) -> Faulty<()> {
    let text = id.description;
    id.check_count(text, text.chars().count(), id.area(), "cell")?;
    let number = |(at, mark): (usize, char)| {
        let number =
            mark.to_digit(36).map(|number| number as usize + if mark.is_ascii_uppercase() { 26 } else { 0 });
        number
            .filter(|number| (1..=id.width.max(id.height)).contains(number))
            .ok_or_else(|| id.stray(&text[at..]))
    };
    puzzle.grid("grid", id.width, text.char_indices().map(number).collect::<Faulty<Vec<_>>>()?);
    Ok(())
}

fn bridges(id: &GameId, puzzle: &mut PuzzleWriter) -> Faulty<()> {
    if id.option('m').is_some_and(|most| most != "2") {
        return Err(id.unsupported("Bridges with a limit other than two bridges between islands"));
    }
    if id.options.contains('L') {
        return Err(id.unsupported("Bridges without loops"));
    }
    puzzle.grid("grid", id.width, id.marks("12345678")?);
    Ok(())
}

fn rect(id: &GameId, puzzle: &mut PuzzleWriter) -> Faulty<()> {
    let areas = id.numbers(id.description, id.area(), id.area())?;
    if areas.iter().sum::<usize>() != id.area() {
        return Err(id.fault("these rectangles do not add up to the grid", RECOPY));
    }
    puzzle.clues("grid", id.width, &areas);
    Ok(())
}

fn tents(id: &GameId, puzzle: &mut PuzzleWriter) -> Faulty<()> {
    let parts = id.split(id.description, ',', 1 + id.width + id.height, "part")?;
    let meaning = |mark| match mark {
        '_' => Some(GapThenClue { gap: 0, clue: Some('T') }),
        'a'..='y' => Some(GapThenClue { gap: letter_count(mark), clue: Some('T') }),
        'z' => Some(GapThenClue { gap: 25, clue: None }),
        _ => None,
    };
    puzzle.grid("grid", id.width, id.gaps(parts[0], meaning)?);
    let (columns, rows) = parts[1..].split_at(id.width);
    for (name, counts, length) in [("rows", rows, id.width), ("columns", columns, id.height)] {
        let counts = counts.iter().map(|count| id.file.number(count, "a number of tents", 0..=length));
        puzzle.list(name, counts.collect::<Faulty<Vec<_>>>()?);
    }
    Ok(())
}

fn unruly(id: &GameId, puzzle: &mut PuzzleWriter) -> Faulty<()> {
    if id.width % 2 == 1 || id.height % 2 == 1 {
        return Err(id.unsupported("Unruly with a side of odd length"));
    }
    let meaning = |mark| match mark {
        'a'..='y' => Some(GapThenClue { gap: letter_count(mark) - 1, clue: Some('0') }),
        'A'..='Y' => Some(GapThenClue { gap: letter_count(mark) - 1, clue: Some('1') }),
        'z' | 'Z' => Some(GapThenClue { gap: 25, clue: None }),
        _ => None,
    };
    puzzle.grid("grid", id.width, id.gaps(id.description, meaning)?);
    puzzle.value("distinct_lines", id.options.starts_with('u'));
    Ok(())
}

fn fifteen(id: &GameId, puzzle: &mut PuzzleWriter) -> Faulty<()> {
    puzzle.grid(
        "grid",
        id.width,
        sliding::tiles(id.file, &id.split(id.description, ',', id.area(), "tile")?)?,
    );
    Ok(())
}
