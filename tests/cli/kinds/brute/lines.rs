//! Puzzles whose answer is drawn with lines.

use super::board::{Board, Cell, any_pair, gap, groups_by, moved};
use super::{pick, same_solutions, sequences, some_of};
use serde_json::json;

/// Every loop through the cells of a board, from its least cell toward the lesser neighbour.
pub fn loops(board: &Board) -> Vec<Vec<Cell>> {
    let (mut found, mut paths) = (Vec::new(), board.cells.iter().map(|&cell| vec![cell]).collect::<Vec<_>>());
    while let Some(path) = paths.pop() {
        let (first, last) = (path[0], path[path.len() - 1]);
        let onward =
            board.cells.iter().filter(|&&next| next > first && gap(last, next) == 1 && !path.contains(&next));
        paths.extend(onward.map(|&next| [&path[..], &[next]].concat()));
        if path.len() > 2 && gap(first, last) == 1 && path[1] < last {
            found.push(path);
        }
    }
    found
}

pub fn links(path: &[Cell]) -> impl Iterator<Item = [Cell; 2]> {
    path.iter().zip(path.iter().cycle().skip(1)).map(|(&a, &b)| [a.min(b), a.max(b)])
}

#[test]
fn slitherlink() {
    same_solutions("slitherlink", "inside", |random| {
        let board = Board::random(random, 1..=3, 1..=3);
        let all = loops(&Board::new(board.height + 1, board.width + 1));
        let sides = |path: &[Cell], cell: Cell| {
            let is_corner = |end: &Cell| (0..2).all(|axis| (0..2).contains(&(end[axis] - cell[axis])));
            links(path).filter(|link| link.iter().all(is_corner)).count()
        };
        let planted = pick(random, &all);
        let mut clues: Vec<_> =
            some_of(random, &board.cells, 40).iter().map(|&cell| (cell, sides(&planted, cell))).collect();
        clues.iter_mut().take(random.usize(..2)).for_each(|clue| clue.1 = random.usize(..4));
        // A ray from a cell to the left crosses the loop an odd number of times if the cell is inside.
        let inside = |path: &Vec<Cell>| {
            board.json(|[row, column]| {
                links(path).filter(|[a, b]| a[0] == row && b[0] > row && a[1] <= column).count() % 2
            })
        };
        let wanted = all.iter().filter(|path| clues.iter().all(|&(cell, clue)| sides(path, cell) == clue));
        (board.clues(&clues), wanted.map(inside).collect())
    });
}

fn pearl(path: &[Cell], cell: Cell) -> Option<char> {
    let at = path.iter().position(|&own| own == cell)? + path.len();
    let turns = |at: usize| gap(path[(at - 1) % path.len()], path[(at + 1) % path.len()]) == 2;
    match (turns(at), turns(at - 1) || turns(at + 1)) {
        (false, true) => Some('W'),
        (true, false) => Some('B'),
        _ => None,
    }
}

#[test]
fn masyu() {
    same_solutions("masyu", "loop", |random| {
        let board = Board::random(random, 2..=4, 3..=4);
        let all = loops(&board);
        let planted = pick(random, &all);
        let allowed: Vec<_> =
            planted.iter().filter_map(|&cell| Some((cell, pearl(&planted, cell)?))).collect();
        let mut pearls = some_of(random, &allowed, 50);
        let stray = (pick(random, &board.cells), pick(random, &['W', 'B']));
        pearls.extend(Some(stray).filter(|_| random.bool() && pearls.iter().all(|own| own.0 != stray.0)));
        let wanted =
            all.iter().filter(|path| pearls.iter().all(|&(cell, color)| pearl(path, cell) == Some(color)));
        (board.clues(&pearls), wanted.map(|path| json!(path)).collect())
    });
}

#[test]
fn hashi() {
    same_solutions("hashi", "bridges", |random| {
        let board = Board::random(random, 3..=3, 3..=4);
        let islands: Vec<Cell> = some_of(random, &board.cells, 60).into_iter().take(7).collect();
        let water = |[a, b]: [Cell; 2]| -> Vec<Cell> {
            let step = [(b[0] - a[0]).signum(), (b[1] - a[1]).signum()];
            (1..).map(|far| moved(a, step, far)).take_while(|&cell| cell != b).collect()
        };
        let pairs = islands.iter().flat_map(|&a| islands.iter().map(move |&b| [a, b]));
        let spans: Vec<[Cell; 2]> = pairs
            .filter(|[a, b]| a < b && (a[0] == b[0] || a[1] == b[1]))
            .filter(|&span| water(span).iter().all(|cell| !islands.contains(cell)))
            .collect();
        let built = |counts: &[usize]| -> Vec<(Cell, Cell, usize)> {
            spans.iter().zip(counts).filter(|it| *it.1 > 0).map(|(&[a, b], &count)| (a, b, count)).collect()
        };
        let ends = |counts: &[usize], island: Cell| -> usize {
            spans.iter().zip(counts).filter(|it| it.0.contains(&island)).map(|it| it.1).sum()
        };
        let planted: Vec<usize> = spans.iter().map(|_| pick(random, &[0, 1, 1, 1, 2])).collect();
        let clues: Vec<(Cell, usize)> =
            islands.iter().map(|&island| (island, ends(&planted, island).max(1))).collect();
        let is_right = |counts: &Vec<usize>| {
            let bridges = built(counts);
            let crossed: Vec<Cell> = bridges.iter().flat_map(|&(a, b, _)| water([a, b])).collect();
            clues.iter().all(|&(island, clue)| ends(counts, island) == clue)
                && !any_pair(&crossed, |a, b| a == b)
                && groups_by(&islands, |a, b| bridges.iter().any(|it| (it.0, it.1) == (a, b))).len() <= 1
        };
        let all = sequences(0..3, spans.len(), |counts| {
            clues.iter().all(|&(island, clue)| ends(counts, island) <= clue)
        });
        (board.clues(&clues), all.into_iter().filter(is_right).map(|counts| json!(built(&counts))).collect())
    });
}
