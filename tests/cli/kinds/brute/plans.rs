//! Puzzles of moves. The referees know no estimates, dead squares or parities.

use super::board::{Board, Cell, STEPS, gap, moved};
use super::{chance, pick, same_optimum, some_of, subsets};
use std::collections::BTreeSet;

/// The least cost of reaching a goal. `moves` gives each next state with its cost.
fn cheapest<S: Ord + Clone>(
    start: S,
    moves: impl Fn(&S) -> Vec<(usize, S)>,
    is_goal: impl Fn(&S) -> bool,
) -> Option<usize> {
    let (mut open, mut done) = (BTreeSet::from([(0, start)]), BTreeSet::new());
    while let Some((cost, state)) = open.pop_first() {
        if is_goal(&state) {
            return Some(cost);
        }
        if done.insert(state.clone()) {
            open.extend(moves(&state).into_iter().map(|(price, next)| (cost + price, next)));
        }
    }
    None
}

fn changed(cells: &[Cell], gone: &[Cell], added: &[Cell]) -> Vec<Cell> {
    let kept = cells.iter().filter(|cell| !gone.contains(cell));
    kept.chain(added).copied().collect::<BTreeSet<_>>().into_iter().collect()
}

#[test]
fn maze() {
    same_optimum("maze", |random| {
        let board = Board::random(random, 1..=7, 1..=7);
        let walls = some_of(random, &board.cells, 30);
        let [open, wall] = pick(random, &[['0', '1'], ['0', '7'], ['.', '#']]);
        let between = pick(random, &["", " ", ","]);
        let [start, exit] = [(); 2].map(|()| pick(random, &board.cells));
        let floor = changed(&board.cells, &walls, &[exit]);
        let steps =
            |&at: &Cell| floor.iter().filter(|&&next| gap(at, next) == 1).map(|&next| (1, next)).collect();
        let grid = board.text("grid", between, |cell| if walls.contains(&cell) { wall } else { open });
        (format!("{grid}start = {start:?}\nexit = {exit:?}"), cheapest(start, steps, |&at| at == exit))
    });
}

#[test]
fn tower() {
    same_optimum("tower", |random| {
        let (side, needs_top_ladder) = (random.i32(1..=8), chance(random, 30));
        let board = Board::new(side, side);
        let level = |[row, column]: Cell| row.min(column).min(side + 1 - row.max(column));
        let floor = board.without(&some_of(random, &board.cells[1..], 12));
        let ladders = some_of(random, &floor, 25);
        let moves = |&at: &Cell| {
            let above =
                board.cells.iter().filter(|&&next| level(next) == level(at) + 1 && ladders.contains(&at));
            let beside = board.cells.iter().filter(|&&next| level(next) == level(at) && gap(at, next) == 1);
            let nearest = above.min_by_key(|&&next| gap(at, next));
            beside.chain(nearest).filter(|next| floor.contains(next)).map(|&next| (1, next)).collect()
        };
        let is_goal =
            |&at: &Cell| level(at) == (side + 1) / 2 && (!needs_top_ladder || ladders.contains(&at));
        let grid = board.text("grid", " ", |cell| match (ladders.contains(&cell), floor.contains(&cell)) {
            (true, _) => "L".into(),
            (_, true) => level(cell).to_string(),
            _ => "#".into(),
        });
        (format!("{grid}ladder_on_top = {needs_top_ladder}"), cheapest([1, 1], moves, is_goal))
    });
}

#[test]
fn river_crossing() {
    same_optimum("river-crossing", |random| {
        let (count, capacity) = (random.i32(1..=6), random.usize(1..=3));
        let cargo: Vec<i32> = (1..=count).collect();
        let conflicts: Vec<Cell> =
            some_of(random, &Board::new(count, count).cells, 30).into_iter().filter(|[a, b]| a < b).collect();
        // A state is whether the shepherd is over, and what is on his bank.
        let moves = |(is_over, here): &(bool, Vec<i32>)| {
            let left = subsets(here).filter(|left| here.len() - left.len() <= capacity);
            let safe =
                left.filter(|left| !conflicts.iter().any(|pair| pair.iter().all(|item| left.contains(item))));
            safe.map(|left| {
                (1, (!is_over, cargo.iter().copied().filter(|item| !left.contains(item)).collect()))
            })
            .collect()
        };
        let best = cheapest((false, cargo.clone()), moves, |(is_over, here)| *is_over && *here == cargo);
        (format!("cargo = {cargo:?}\nconflicts = {conflicts:?}\ncapacity = {capacity}"), best)
    });
}

#[test]
fn pawn_jumping() {
    same_optimum("pawn-jumping", |random| {
        let (board, capture, most) =
            (Board::random(random, 3..=5, 4..=5), random.bool(), random.usize(3..14));
        let start = pick(random, &board.cells);
        let pawns = some_of(random, &board.without(&[start]), 20);
        let whites = some_of(random, &pawns, 70);
        let moves = |(at, waiting, made): &(Cell, Vec<Cell>, usize)| {
            let is_gone = |cell: Cell| capture && whites.contains(&cell) && !waiting.contains(&cell);
            let is_empty =
                |cell: Cell| board.cells.contains(&cell) && (!pawns.contains(&cell) || is_gone(cell));
            let go = |step: Cell| match [1, 2].map(|far| moved(*at, step, far)) {
                [next, _] if is_empty(next) => Some((1, (next, waiting.clone(), made + 1))),
                [over, next] if whites.contains(&over) && is_empty(next) => {
                    Some((2, (next, changed(waiting, &[over], &[]), made + 1)))
                }
                _ => None,
            };
            STEPS.into_iter().filter(|_| *made < most).filter_map(go).collect()
        };
        let symbol = |cell| {
            if whites.contains(&cell) {
                'W'
            } else if pawns.contains(&cell) {
                'B'
            } else {
                '.'
            }
        };
        let givens = format!(
            "{}start = {start:?}\nmax_moves = {most}\ncapture = {capture}",
            board.text("board", " ", symbol)
        );
        (givens, cheapest((start, whites.clone(), 0), moves, |state| state.1.is_empty()))
    });
}

#[test]
fn sliding_tiles() {
    same_optimum("sliding-tiles", |random| {
        let (height, width) = pick(random, &[(1, 3), (2, 2), (2, 3), (3, 2)]);
        let board = Board::new(height, width);
        let [start, goal] = [(); 2].map(|()| {
            let mut tiles: Vec<usize> = (0..board.cells.len()).collect();
            random.shuffle(&mut tiles);
            tiles
        });
        let moves = |tiles: &Vec<usize>| {
            let hole = tiles.iter().position(|&tile| tile == 0).unwrap();
            let slide = |from: usize| {
                let mut next = tiles.clone();
                next.swap(from, hole);
                (1, next)
            };
            (0..tiles.len())
                .filter(|&from| gap(board.cells[from], board.cells[hole]) == 1)
                .map(slide)
                .collect()
        };
        let text = |name, tiles: &[usize]| board.text(name, " ", |cell| tiles[board.index(cell)]);
        (text("grid", &start) + &text("goal", &goal), cheapest(start, moves, |tiles| *tiles == goal))
    });
}

#[test]
fn rush_hour() {
    same_optimum("rush-hour", |random| {
        let board = Board::random(random, 4..=5, 5..=5);
        let mut cars = vec![vec![[2, 1], [2, 2]]];
        let floor = board.without(&some_of(random, &board.without(&cars[0]), 4));
        let is_free = |cars: &[Vec<Cell>], cell: &Cell| floor.contains(cell) && !cars.concat().contains(cell);
        for _ in 0..14 {
            let (first, way) = (pick(random, &floor), pick(random, &[[0, 1], [1, 0], [1, 0]]));
            let car: Vec<Cell> = (0..pick(random, &[2, 2, 3])).map(|far| moved(first, way, far)).collect();
            cars.extend(car.iter().all(|cell| is_free(&cars, cell)).then_some(car));
        }
        let moves = |cars: &Vec<Vec<Cell>>| {
            let mut found = Vec::new();
            for (at, way) in (0..cars.len()).flat_map(|at| [(at, -1), (at, 1)]) {
                let (mut next, step) = (cars.clone(), moved(cars[at][1], cars[at][0], -1));
                loop {
                    let car: Vec<Cell> = next[at].drain(..).map(|cell| moved(cell, step, way)).collect();
                    if !car.iter().all(|cell| is_free(&next, cell)) {
                        break;
                    }
                    next[at] = car;
                    found.push((1, next.clone()));
                }
            }
            found
        };
        let grid = board.text("grid", "", |cell| match cars.iter().position(|car| car.contains(&cell)) {
            Some(at) => char::from(b'A' + at as u8),
            None => {
                if floor.contains(&cell) {
                    'o'
                } else {
                    'x'
                }
            }
        });
        (grid, cheapest(cars.clone(), moves, |cars| cars[0][1][1] == board.width))
    });
}

#[test]
fn sokoban() {
    same_optimum("sokoban", |random| {
        let (board, counts_steps) = (Board::random(random, 6..=7, 6..=7), random.bool());
        let depth =
            |[row, column]: Cell| row.min(column).min(board.height + 1 - row).min(board.width + 1 - column);
        let room: Vec<Cell> = board.cells.iter().copied().filter(|&cell| depth(cell) > 1).collect();
        let mut floor = some_of(random, &room, 90);
        random.shuffle(&mut floor);
        let (count, start) = (random.usize(1..=3), floor[0]);
        let boxes: Vec<Cell> =
            floor[1..].iter().copied().filter(|&cell| depth(cell) > 2).take(count).collect();
        random.shuffle(&mut floor);
        let goals = &floor[..boxes.len() + usize::from(chance(random, 20))];
        let moves = |(at, boxes): &(Cell, Vec<Cell>)| {
            let is_free = |cell: Cell| floor.contains(&cell) && !boxes.contains(&cell);
            let go = |step: Cell| match [1, 2].map(|far| moved(*at, step, far)) {
                [next, _] if is_free(next) => Some((usize::from(counts_steps), (next, boxes.clone()))),
                [next, beyond] if boxes.contains(&next) && is_free(beyond) => {
                    Some((1, (next, changed(boxes, &[next], &[beyond]))))
                }
                _ => None,
            };
            STEPS.into_iter().filter_map(go).collect()
        };
        let level = board.text("level", "", |cell| {
            let symbols = if goals.contains(&cell) { ['+', '*', '.', '#'] } else { ['@', '$', ' ', '#'] };
            symbols[[cell == start, boxes.contains(&cell), floor.contains(&cell)]
                .iter()
                .take_while(|it| !**it)
                .count()]
        });
        let best = cheapest((start, boxes), moves, |state| state.1.iter().all(|cell| goals.contains(cell)));
        (format!("{level}fewest = '{}'", if counts_steps { "steps" } else { "pushes" }), best)
    });
}

#[test]
fn peg_solitaire() {
    same_optimum("peg-solitaire", |random| {
        let board = Board::random(random, 3..=4, 4..=4);
        let holes = some_of(random, &board.cells, 95);
        let jumps = |pegs: &[Cell], wanted: [bool; 3]| -> Vec<[Cell; 3]> {
            let lines =
                holes.iter().flat_map(|&from| STEPS.map(|step| [0, 1, 2].map(|far| moved(from, step, far))));
            let fits = |line: &[Cell; 3]| {
                line.iter().all(|cell| holes.contains(cell))
                    && line.map(|cell| pegs.contains(&cell)) == wanted
            };
            lines.filter(fits).collect()
        };
        // Jumps that are played backward make a position that can be won, though perhaps not at `finish`.
        let mut pegs = vec![pick(random, &holes)];
        let finish = pick(random, &[None, Some(pegs[0]), Some(holes[0])]);
        for _ in 0..random.usize(..8) {
            if let Some([from, over, to]) = random.choice(jumps(&pegs, [false, false, true])) {
                pegs = changed(&pegs, &[to], &[from, over]);
            }
        }
        let moves = |pegs: &Vec<Cell>| {
            jumps(pegs, [true, true, false])
                .iter()
                .map(|line| (1, changed(pegs, &line[..2], &line[2..])))
                .collect()
        };
        let symbol = |cell| {
            if pegs.contains(&cell) {
                'o'
            } else if holes.contains(&cell) {
                '.'
            } else {
                '#'
            }
        };
        let givens = board.text("board", "", symbol)
            + &finish.map_or(String::new(), |cell| format!("finish = {cell:?}"));
        let best = cheapest(pegs, moves, |pegs| pegs.len() == 1 && finish.is_none_or(|cell| pegs[0] == cell));
        (givens + "\n[solve]\nminimize = 'cost'", best)
    });
}
