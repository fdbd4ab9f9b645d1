//! Puzzles whose answer is a set of cells.

use super::board::{Board, Cell, STEPS, any_pair, gap, groups, moved};
use super::{chance, fillings, pick, same_solutions, sequences, some_of, subsets};
use serde_json::json;

pub fn count_in(line: &[Cell], chosen: &[Cell]) -> usize {
    line.iter().filter(|cell| chosen.contains(cell)).count()
}

pub fn has_full_square(cells: &[Cell]) -> bool {
    cells.iter().any(|&cell| count_in(&[[0, 1], [1, 0], [1, 1]].map(|step| moved(cell, step, 1)), cells) == 3)
}

fn touch(cells: &[Cell]) -> bool {
    any_pair(cells, |a, b| gap(a, b) <= 2)
}

#[test]
fn nurikabe() {
    same_solutions("nurikabe", "shaded", |random| {
        let board = Board::random(random, 1..=3, 2..=4);
        let is_sea = |sea: &Vec<Cell>| !has_full_square(sea) && groups(sea).len() <= 1;
        let seas: Vec<Vec<Cell>> = subsets(&board.cells).filter(is_sea).collect();
        let islands = groups(&board.without(&pick(random, &seas)));
        let clues: Vec<(Cell, usize)> = islands
            .iter()
            .map(|island| (pick(random, island), island.len() + usize::from(chance(random, 15))))
            .collect();
        let is_right = |sea: &&Vec<Cell>| {
            let has_its_clue = |island: &Vec<Cell>| {
                clues.iter().filter(|clue| island.contains(&clue.0)).map(|clue| clue.1).eq([island.len()])
            };
            clues.iter().all(|clue| !sea.contains(&clue.0))
                && groups(&board.without(sea)).iter().all(has_its_clue)
        };
        (board.clues(&clues), seas.iter().filter(is_right).map(|sea| board.ones(sea)).collect())
    });
}

#[test]
fn nurikabe_with_one_large_island() {
    same_solutions("nurikabe", "shaded", |random| {
        let board = Board::random(random, 2..=3, 11..=16);
        let clue = pick(random, &board.cells);
        let seas = sequences(board.without(&[clue]), 2, |sea| !any_pair(sea, |a, b| a > b || gap(a, b) != 1));
        let wanted = seas.iter().filter(|sea| groups(&board.without(sea)).len() == 1);
        (board.clues(&[(clue, board.cells.len() - 2)]), wanted.map(|sea| board.ones(sea)).collect())
    });
}

#[test]
fn star_battle() {
    same_solutions("star-battle", "stars", |random| {
        let (side, each) = pick(random, &[(1, 1), (4, 1), (5, 1), (5, 1), (6, 1), (6, 1), (8, 2), (9, 2)]);
        let board = Board::new(side, side);
        let lines = board.lines();
        let in_row =
            |row: &Vec<Cell>| subsets(row).filter(|stars| stars.len() == each && !touch(stars)).collect();
        let rows: Vec<Vec<Vec<Cell>>> = lines[..side as usize].iter().map(in_row).collect();
        let all = fillings(&rows, usize::MAX, |rows| {
            let in_column = |star: &Cell| rows.iter().flatten().filter(|other| other[1] == star[1]).count();
            !touch(&rows[rows.len().saturating_sub(2)..].concat())
                && rows[rows.len() - 1].iter().all(|star| in_column(star) <= each)
        });
        let all: Vec<Vec<Cell>> = all.iter().map(|rows| rows.concat()).collect();
        // Few random regions can hold two stars each, so some puzzles start from the rows.
        let mut regions =
            if each == 1 { board.divided(random, side as usize) } else { lines[..side as usize].to_vec() };
        for _ in 0..each - 1 {
            let cell = regions[0].remove(random.usize(..side as usize));
            regions[1].push(cell);
        }
        let label = |cell| regions.iter().position(|region| region.contains(&cell)).unwrap();
        let wanted = all.iter().filter(|stars| regions.iter().all(|region| count_in(region, stars) == each));
        (
            format!("stars = {each}\n{}", board.text("regions", " ", label)),
            wanted.map(|stars| json!(stars)).collect(),
        )
    });
}

#[test]
fn akari() {
    same_solutions("akari", "lamps", |random| {
        let board = Board::random(random, 1..=3, 2..=4);
        let walls = some_of(random, &board.cells, 25);
        let white = board.without(&walls);
        let sees = |a: Cell, b: Cell| {
            let ray =
                |step| (0..).map(move |far| moved(a, step, far)).take_while(|cell| white.contains(cell));
            STEPS.into_iter().flat_map(ray).any(|cell| cell == b)
        };
        let clues: Vec<(Cell, usize)> =
            some_of(random, &walls, 40).iter().map(|&wall| (wall, random.usize(..3))).collect();
        let is_right = |lamps: &Vec<Cell>| {
            clues.iter().all(|&(wall, clue)| count_in(&STEPS.map(|step| moved(wall, step, 1)), lamps) == clue)
                && !any_pair(lamps, sees)
                && white.iter().all(|&cell| lamps.iter().any(|&lamp| sees(lamp, cell)))
        };
        let numbers = clues.iter().map(|&(wall, clue)| (wall, clue.to_string()));
        let symbols: Vec<_> = numbers.chain(walls.iter().map(|&wall| (wall, "#".into()))).collect();
        (board.clues(&symbols), subsets(&white).filter(is_right).map(|lamps| json!(lamps)).collect())
    });
}

#[test]
fn hitori() {
    same_solutions("hitori", "shaded", |random| {
        let board = Board::random(random, 1..=3, 2..=4);
        let numbers: Vec<(Cell, u8)> = board.cells.iter().map(|&cell| (cell, random.u8(1..=5))).collect();
        let number = |cell| numbers[board.index(cell)].1;
        let repeats = |a: Cell, b: Cell| (a[0] == b[0] || a[1] == b[1]) && number(a) == number(b);
        let is_right = |shaded: &Vec<Cell>| {
            !any_pair(shaded, |a, b| gap(a, b) == 1)
                && !any_pair(&board.without(shaded), repeats)
                && groups(&board.without(shaded)).len() <= 1
        };
        (board.clues(&numbers), subsets(&board.cells).filter(is_right).map(|it| board.ones(&it)).collect())
    });
}

#[test]
fn tents() {
    same_solutions("tents", "tents", |random| {
        let board = Board::random(random, 2..=5, 3..=5);
        let trees = some_of(random, &board.cells, 20);
        let beside =
            |&tree: &Cell| board.without(&trees).into_iter().filter(|&cell| gap(cell, tree) == 1).collect();
        let mut all =
            fillings(&trees.iter().map(beside).collect::<Vec<_>>(), usize::MAX, |tents| !touch(tents));
        all.iter_mut().for_each(|tents| tents.sort());
        all.sort();
        all.dedup();
        let counts =
            |tents: &[Cell]| board.lines().iter().map(|line| count_in(line, tents)).collect::<Vec<_>>();
        let clues = counts(random.choice(&all).unwrap_or(&trees));
        let (rows, columns) = clues.split_at(board.height as usize);
        let grid = board.clues(&trees.iter().map(|&tree| (tree, 'T')).collect::<Vec<_>>());
        let wanted = all.iter().filter(|tents| counts(tents) == clues).map(|tents| json!(tents));
        (format!("{grid}rows = {rows:?}\ncolumns = {columns:?}"), wanted.collect())
    });
}

#[test]
fn nonogram() {
    same_solutions("nonogram", "grid", |random| {
        let board = Board::random(random, 1..=3, 1..=4);
        let lines = board.lines();
        let runs = |line: &[Cell], ink: &[Cell]| -> Vec<usize> {
            line.split(|cell| !ink.contains(cell)).map(<[Cell]>::len).filter(|&run| run > 0).collect()
        };
        let planted = some_of(random, &board.cells, 40);
        let mut clues: Vec<Vec<usize>> = lines.iter().map(|line| runs(line, &planted)).collect();
        clues[0].reverse();
        let is_right =
            |ink: &Vec<Cell>| lines.iter().zip(&clues).all(|(line, clue)| runs(line, ink) == *clue);
        let (rows, columns) = clues.split_at(board.height as usize);
        let givens = format!("rows = {rows:?}\ncolumns = {}", format!("{columns:?}").replace("[]", "[0]"));
        (givens, subsets(&board.cells).filter(is_right).map(|ink| board.ones(&ink)).collect())
    });
}

#[test]
fn binairo() {
    same_solutions("binairo", "grid", |random| {
        let board = Board::new(pick(random, &[2, 4]), pick(random, &[2, 4, 4, 6]));
        let must_differ = random.bool();
        let are_right = |lines: &[Vec<u8>]| {
            let is_right = |line: &Vec<u8>| {
                2 * line.iter().sum::<u8>() as usize == line.len()
                    && line.windows(3).all(|three| three != [0; 3] && three != [1; 3])
            };
            lines.iter().all(is_right)
                && !(must_differ && any_pair(&lines.iter().collect::<Vec<_>>(), |a, b| a == b))
        };
        let clues: Vec<(Cell, u8)> =
            some_of(random, &board.cells, 20).iter().map(|&cell| (cell, random.u8(..2))).collect();
        let is_right = |rows: &Vec<Vec<u8>>| {
            let column = |at: usize| rows.iter().map(|row| row[at]).collect();
            clues.iter().all(|&([row, column], digit)| rows[row as usize - 1][column as usize - 1] == digit)
                && are_right(&(0..rows[0].len()).map(column).collect::<Vec<_>>())
        };
        let rows = sequences(0..2, board.width as usize, |_| true);
        let rows = rows.into_iter().filter(|row| are_right(std::slice::from_ref(row)));
        let wanted = sequences(rows, board.height as usize, are_right).into_iter().filter(is_right);
        (
            format!("distinct_lines = {must_differ}\n{}", board.clues(&clues)),
            wanted.map(|it| json!(it)).collect(),
        )
    });
}
