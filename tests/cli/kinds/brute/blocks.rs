//! Puzzles about the sizes and shapes of groups, and about paths between ends.

use super::board::{Board, Cell, any_pair, gap, groups, groups_by};
use super::{chance, pick, same_solutions, sequences, subsets};
use fastrand::Rng;
use serde_json::json;

/// Every division of the board into regions that are in one piece, as a label from 1 for each cell.
fn divisions(board: &Board) -> Vec<Vec<usize>> {
    let is_in_order = |labels: &[usize]| {
        labels.split_last().is_none_or(|(last, before)| *last <= before.iter().max().unwrap_or(&0) + 1)
    };
    let mut all = sequences(1..=board.cells.len(), board.cells.len(), is_in_order);
    all.retain(|labels| regions(board, labels).iter().all(|region| groups(region).len() == 1));
    all
}

fn regions(board: &Board, labels: &[usize]) -> Vec<Vec<Cell>> {
    groups_by(&board.cells, |a, b| labels[board.index(a)] == labels[board.index(b)])
}

fn size_at(blocks: &[Vec<Cell>], cell: Cell) -> usize {
    blocks.iter().find(|block| block.contains(&cell)).unwrap().len()
}

/// The sizes of some cells' blocks, now and then one too large.
fn size_clues(random: &mut Rng, board: &Board, blocks: &[Vec<Cell>]) -> Vec<(Cell, usize)> {
    let cells: Vec<Cell> = (0..random.usize(..3)).map(|_| pick(random, &board.cells)).collect();
    let clued = board.cells.iter().filter(|cell| cells.contains(cell));
    let clue = |&cell: &Cell| {
        (cell, (size_at(blocks, cell) + usize::from(chance(random, 15))).min(board.cells.len()))
    };
    clued.map(clue).collect()
}

fn fits(clues: &[(Cell, usize)], blocks: &[Vec<Cell>]) -> bool {
    clues.iter().all(|&(cell, size)| size_at(blocks, cell) == size)
}

#[test]
fn fillomino() {
    same_solutions("fillomino", "grid", |random| {
        let board = Board::random(random, 1..=2, 2..=4);
        let mut answers: Vec<Vec<Vec<Cell>>> =
            divisions(&board).iter().map(|it| regions(&board, it)).collect();
        answers.retain(|blocks| {
            let clash = |a, b| {
                let are_apart = !blocks.iter().any(|block| block.contains(&a) && block.contains(&b));
                gap(a, b) == 1 && are_apart && size_at(blocks, a) == size_at(blocks, b)
            };
            !any_pair(&board.cells, clash)
        });
        let planted = pick(random, &answers);
        let clues = size_clues(random, &board, &planted);
        let wanted = answers.iter().filter(|blocks| fits(&clues, blocks));
        (board.clues(&clues), wanted.map(|blocks| board.json(|cell| size_at(blocks, cell))).collect())
    });
}

#[test]
fn choco_banana() {
    let is_rectangle = |group: &Vec<Cell>| {
        let span = |axis: usize| {
            let places = group.iter().map(|cell| cell[axis]);
            places.clone().max().unwrap() - places.min().unwrap() + 1
        };
        span(0) * span(1) == group.len() as i32
    };
    same_solutions("choco-banana", "shaded", |random| {
        let board = Board::random(random, 1..=3, 2..=4);
        let blocks = |shaded: &Vec<Cell>| [groups(shaded), groups(&board.without(shaded))].concat();
        let is_right = |shaded: &Vec<Cell>| {
            groups(shaded).iter().all(is_rectangle)
                && !groups(&board.without(shaded)).iter().any(is_rectangle)
        };
        let answers: Vec<Vec<Cell>> = subsets(&board.cells).filter(is_right).collect();
        let planted = blocks(&pick(random, &answers));
        let clues = size_clues(random, &board, &planted);
        let wanted = answers.iter().filter(|shaded| fits(&clues, &blocks(shaded)));
        (board.clues(&clues), wanted.map(|shaded| board.ones(shaded)).collect())
    });
}

/// Shapes of up to four cells are alike just when the distances between their cells are.
fn distances(block: &[Cell]) -> Vec<i32> {
    let mut all: Vec<i32> = block.iter().flat_map(|&a| block.iter().map(move |&b| gap(a, b))).collect();
    all.sort();
    all
}

#[test]
fn double_choco() {
    let board = Board::new(2, 4);
    let divisions = divisions(&board);
    same_solutions("double-choco", "regions", |random| {
        let mut gray = board.cells.clone();
        random.shuffle(&mut gray);
        gray.truncate(4);
        let halves = |region: &Vec<Cell>| {
            let (dark, light): (Vec<Cell>, Vec<Cell>) = region.iter().partition(|cell| gray.contains(cell));
            [dark, light]
        };
        let is_pair = |[dark, light]: [Vec<Cell>; 2]| {
            groups(&dark).len() == 1 && groups(&light).len() == 1 && distances(&dark) == distances(&light)
        };
        let blocks =
            |labels: &Vec<usize>| regions(&board, labels).iter().flat_map(halves).collect::<Vec<_>>();
        let clues =
            if random.bool() { vec![(pick(random, &board.cells), random.usize(1..=2))] } else { Vec::new() };
        let wanted = divisions.iter().filter(|labels| {
            regions(&board, labels).iter().map(halves).all(is_pair) && fits(&clues, &blocks(labels))
        });
        let colors = board.text("colors", " ", |cell| if gray.contains(&cell) { '#' } else { '.' });
        (
            colors + &board.clues(&clues),
            wanted.map(|labels| board.json(|cell| labels[board.index(cell)])).collect(),
        )
    });
}

/// Adds each way to finish the last of `paths`, and then to join the other ends, the least first.
fn join_ends(board: &Board, ends: &[(Cell, &str)], paths: Vec<Vec<Cell>>, found: &mut Vec<Vec<Vec<Cell>>>) {
    let label = |cell: Cell| ends.iter().find(|end| end.0 == cell).map(|end| end.1);
    let free = board.without(&paths.concat());
    match paths.last().filter(|path| path.len() == 1 || label(path[path.len() - 1]).is_none()) {
        Some(path) => {
            let own = label(path[0]).unwrap();
            let suits =
                |cell: Cell| label(cell).is_none_or(|other| other == own || [own, other].contains(&"?"));
            for next in free.into_iter().filter(|&next| gap(next, path[path.len() - 1]) == 1 && suits(next)) {
                let mut longer = paths.clone();
                longer.last_mut().unwrap().push(next);
                join_ends(board, ends, longer, found);
            }
        }
        None => match free.into_iter().find(|&cell| label(cell).is_some()) {
            Some(start) => join_ends(board, ends, [paths, vec![vec![start]]].concat(), found),
            None => found.push(paths),
        },
    }
}

#[test]
fn numberlink() {
    same_solutions("numberlink", "paths", |random| {
        let board = Board::random(random, 2..=4, 3..=4);
        let mut cells = board.cells.clone();
        random.shuffle(&mut cells);
        let labels = pick(random, &["11", "1122", "1122", "112233", "1111", "1?2?", "11??"]);
        let ends: Vec<(Cell, &str)> = (0..labels.len()).map(|at| (cells[at], &labels[at..=at])).collect();
        let mut found = Vec::new();
        join_ends(&board, &ends, Vec::new(), &mut found);
        (board.clues(&ends), found.iter().map(|paths| json!(paths)).collect())
    });
}
