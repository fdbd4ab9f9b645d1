//! Puzzles whose answer divides the board.

use super::board::{Board, Cell, STEPS, groups, moved};
use super::sight::arrow;
use super::{chance, pick, same_solutions, some_of, subsets};
use serde_json::Value as Json;

/// Every way to cover the cells with some of the pieces, which come in the order of their first cells.
fn covers(cells: &[Cell], pieces: &[Vec<Cell>]) -> Vec<Vec<Vec<Cell>>> {
    let Some(first) = cells.first() else { return vec![Vec::new()] };
    let mut found = Vec::new();
    for piece in
        pieces.iter().filter(|piece| piece.contains(first) && piece.iter().all(|cell| cells.contains(cell)))
    {
        let rest: Vec<Cell> = cells.iter().copied().filter(|cell| !piece.contains(cell)).collect();
        found.extend(covers(&rest, pieces).into_iter().map(|others| [vec![piece.clone()], others].concat()));
    }
    found
}

fn labels(board: &Board, cover: &[Vec<Cell>]) -> Json {
    board.json(|cell| cover.iter().position(|piece| piece.contains(&cell)).unwrap() + 1)
}

#[test]
fn sashigane() {
    same_solutions("sashigane", "regions", |random| {
        let board = Board::random(random, 2..=4, 3..=4);
        // The cells of an L go from one end to the other.
        let mut shapes: Vec<Vec<Cell>> = Vec::new();
        for &end in &board.cells {
            for &other in board.cells.iter().filter(|other| other[0] != end[0] && other[1] != end[1]) {
                let mut shape = vec![end];
                for axis in 0..2 {
                    while shape[shape.len() - 1][axis] != other[axis] {
                        let mut next = shape[shape.len() - 1];
                        next[axis] += (other[axis] - end[axis]).signum();
                        shape.push(next);
                    }
                }
                shapes.push(shape);
            }
        }
        let marks = |shape: &[Cell], cell: Cell| -> Vec<String> {
            let steps: Vec<Cell> =
                STEPS.into_iter().filter(|&step| shape.contains(&moved(cell, step, 1))).collect();
            match steps[..] {
                [step] => vec![arrow(step).into()],
                [one, other] if moved(one, other, 1) != [0, 0] => vec!["?".into(), shape.len().to_string()],
                _ => vec!["*".into()],
            }
        };
        let mut clues: Vec<(Cell, String)> = Vec::new();
        for cell in some_of(random, &board.cells, 15) {
            let holders: Vec<&Vec<Cell>> = shapes.iter().filter(|shape| shape.contains(&cell)).collect();
            let holder = pick(random, &holders);
            let choices = marks(holder, cell);
            clues.push((cell, pick(random, &choices)));
        }
        shapes.retain(|shape| {
            clues.iter().all(|(cell, mark)| {
                !shape.contains(cell) || mark == "*" || marks(shape, *cell).contains(mark)
            })
        });
        (
            board.clues(&clues),
            covers(&board.cells, &shapes).iter().map(|cover| labels(&board, cover)).collect(),
        )
    });
}

#[test]
fn galaxies() {
    same_solutions("galaxies", "regions", |random| {
        let board = Board::random(random, 2..=3, 3..=4);
        let holes = if chance(random, 30) { vec![pick(random, &board.cells)] } else { Vec::new() };
        let cells = board.without(&holes);
        // A dot is kept as twice its place.
        let dot = |piece: &[Cell]| moved(piece[0], piece[piece.len() - 1], 1);
        let is_galaxy = |piece: &Vec<Cell>| {
            !piece.is_empty()
                && piece.iter().all(|&cell| piece.contains(&moved(dot(piece), cell, -1)))
                && cells.iter().chain(&holes).all(|&cell| {
                    let is_under_dot = moved(dot(piece), cell, -2).iter().all(|part| part.abs() <= 1);
                    !is_under_dot || piece.contains(&cell)
                })
                && groups(piece).len() == 1
        };
        let mut pieces: Vec<Vec<Cell>> = subsets(&cells).filter(is_galaxy).collect();
        let mut left = cells.clone();
        let mut dots = Vec::new();
        while !left.is_empty() {
            let free: Vec<&Vec<Cell>> =
                pieces.iter().filter(|piece| piece.iter().all(|cell| left.contains(cell))).collect();
            let piece = pick(random, &free);
            left.retain(|cell| !piece.contains(cell));
            dots.push(dot(piece));
        }
        if chance(random, 20) {
            dots.pop();
        }
        pieces.retain(|piece| dots.contains(&dot(piece)));
        let mut wanted = Vec::new();
        for mut cover in covers(&cells, &pieces).into_iter().filter(|cover| cover.len() == dots.len()) {
            cover.extend(holes.iter().map(|&hole| vec![hole]));
            cover.sort();
            wanted.push(labels(&board, &cover));
        }
        let mut white: Vec<[f64; 2]> = dots.iter().map(|dot| dot.map(|part| f64::from(part) / 2.0)).collect();
        let black = white.split_off(white.len() / 2);
        let size = [board.height, board.width];
        (format!("size = {size:?}\nwhite = {white:?}\nblack = {black:?}\nholes = {holes:?}"), wanted)
    });
}
