//! Puzzles in which a board is cut into pieces.

use super::board::{Board, Cell, any_pair, moved};
use super::{chance, fillings, pick, same_solutions};
use serde_json::json;

/// Every way to take one place from each list so that the places cover `area` cells, each once.
fn covers(places: &[Vec<Vec<Cell>>], area: usize) -> Vec<Vec<Vec<Cell>>> {
    let apart = fillings(places, usize::MAX, |chosen| !any_pair(&chosen.concat(), |a, b| a == b));
    apart.into_iter().filter(|chosen| chosen.concat().len() == area).collect()
}

/// Every set of cells among `floor` that the shape can lie on.
fn places(shape: &[Cell], floor: &[Cell], may_flip: bool) -> Vec<Vec<Cell>> {
    let (mut found, mut shape) = (Vec::new(), shape.to_vec());
    for turn in 1..=if may_flip { 8 } else { 4 } {
        shape = shape
            .iter()
            .map(|&[row, column]| if turn == 5 { [-row, column] } else { [column, -row] })
            .collect();
        shape.sort();
        let at =
            |&first: &Cell| shape.iter().map(|&cell| moved(moved(cell, shape[0], -1), first, 1)).collect();
        found.extend(
            floor.iter().map(at).filter(|place: &Vec<Cell>| place.iter().all(|cell| floor.contains(cell))),
        );
    }
    found.sort();
    found.dedup();
    found
}

#[test]
fn tiling() {
    same_solutions("tiling", "grid", |random| {
        let (board, may_flip) = (Board::random(random, 2..=4, 3..=4), random.bool());
        let count = random.usize(3..=4);
        let mut pieces = board.divided(random, count);
        let hole = if random.bool() { pieces.remove(0) } else { Vec::new() };
        if chance(random, 30) {
            pieces[0].iter_mut().for_each(|cell| cell[1] = board.width + 1 - cell[1]);
        }
        let floor = board.without(&hole);
        let drawing = |name: &str, cells: &[Cell]| {
            board.text(name, "", |cell| if cells.contains(&cell) { '#' } else { '.' })
        };
        let mut givens = format!("flip = {may_flip}\n");
        givens += &if hole.is_empty() {
            format!("board = {:?}\n", [board.height, board.width])
        } else {
            drawing("board", &floor)
        };
        let names = ["P", "Q", "R", "S"];
        givens
            .extend(names.iter().zip(&pieces).map(|(name, piece)| drawing(&format!("pieces.{name}"), piece)));
        let options: Vec<_> = pieces.iter().map(|piece| places(piece, &floor, may_flip)).collect();
        let grid = |chosen: &Vec<Vec<Cell>>| {
            board.json(|cell| {
                chosen.iter().position(|place| place.contains(&cell)).map_or(".", |at| names[at])
            })
        };
        (givens, covers(&options, floor.len()).iter().map(grid).collect())
    });
}

#[test]
fn shikaku() {
    same_solutions("shikaku", "rectangles", |random| {
        let board = Board::random(random, 1..=4, 3..=4);
        let rectangle = |a: Cell, b: Cell| -> Vec<Cell> {
            let is_within = |cell: &Cell| (0..2).all(|axis| (a[axis]..=b[axis]).contains(&cell[axis]));
            board.cells.iter().copied().filter(is_within).collect()
        };
        let corners = board.cells.iter().flat_map(|&a| board.cells.iter().map(move |&b| (a, b)));
        let all: Vec<Vec<Cell>> =
            corners.map(|(a, b)| rectangle(a, b)).filter(|it| (1..=4).contains(&it.len())).collect();
        let (mut clues, mut used) = (Vec::new(), Vec::new());
        while used.len() < board.cells.len() {
            let next = pick(random, &all);
            if next.iter().all(|cell| !used.contains(cell)) && (next.len() > 1 || chance(random, 5)) {
                clues.push((pick(random, &next), next.len()));
                used.extend(next);
            }
        }
        if chance(random, 30) {
            let last = clues.len() - 1;
            (clues[0].1, clues[last].1) = (clues[last].1, clues[0].1);
        }
        let around = |&(cell, area): &(Cell, usize)| {
            all.iter().filter(|it| it.len() == area && it.contains(&cell)).cloned().collect()
        };
        let shown = |mut chosen: Vec<Vec<Cell>>| {
            chosen.sort();
            chosen.iter().map(|cells| json!([cells[0], cells[cells.len() - 1]])).collect()
        };
        let wanted = covers(&clues.iter().map(around).collect::<Vec<_>>(), board.cells.len());
        (board.clues(&clues), wanted.into_iter().map(shown).collect())
    });
}
