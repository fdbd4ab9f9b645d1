//! Puzzles whose clues speak of the cells round them, or of those in a line from them.

use super::board::{Board, Cell, STEPS, any_pair, gap, groups, groups_by, moved};
use super::lines::{links, loops};
use super::rooms::sparse_shadings;
use super::shading::{count_in, has_full_square};
use super::{chance, fillings, pick, same_solutions, some_of, subsets};
use fastrand::Rng;
use serde_json::json;

pub fn arrow(step: Cell) -> char {
    ['^', '<', '>', 'v'][STEPS.iter().position(|&other| other == step).unwrap()]
}

/// A number, or now and then `?` in its place.
fn perhaps(random: &mut Rng, number: usize) -> Option<usize> {
    chance(random, 80).then_some(number)
}

fn written(number: Option<usize>) -> String {
    number.map_or("?".into(), |number| number.to_string())
}

fn numbered(board: &Board, clues: &[(Cell, Option<usize>)]) -> String {
    board.clues(&clues.iter().map(|&(cell, number)| (cell, written(number))).collect::<Vec<_>>())
}

fn seen(cell: Cell, open: &[Cell]) -> usize {
    let along = |&step: &Cell| (1..).take_while(|&far| open.contains(&moved(cell, step, far))).count();
    1 + STEPS.iter().map(along).sum::<usize>()
}

#[test]
fn kurodoko() {
    same_solutions("kurodoko", "shaded", |random| {
        let board = Board::random(random, 1..=3, 2..=4);
        let mut all: Vec<Vec<Cell>> =
            sparse_shadings(&board).iter().map(|shaded| board.without(shaded)).collect();
        let planted = pick(random, &all);
        let circles = some_of(random, &board.cells, 25);
        let clues: Vec<_> =
            circles.iter().map(|&cell| (cell, perhaps(random, seen(cell, &planted)))).collect();
        all.retain(|open| open.len() < board.cells.len());
        all.retain(|open| {
            clues
                .iter()
                .all(|&(cell, number)| open.contains(&cell) && number.is_none_or(|it| it == seen(cell, open)))
        });
        (numbered(&board, &clues), all.iter().map(|open| board.ones(&board.without(open))).collect())
    });
}

#[test]
fn nurimisaki() {
    same_solutions("nurimisaki", "shaded", |random| {
        let board = Board::random(random, 2..=3, 2..=4);
        let is_right = |open: &Vec<Cell>| {
            !has_full_square(open) && !has_full_square(&board.without(open)) && groups(open).len() <= 1
        };
        let capes = |open: &[Cell]| -> Vec<Cell> {
            let is_cape = |cell: &Cell| open.iter().filter(|&&other| gap(*cell, other) == 1).count() == 1;
            open.iter().copied().filter(is_cape).collect()
        };
        let mut all: Vec<Vec<Cell>> = subsets(&board.cells).filter(is_right).collect();
        let planted = pick(random, &all);
        let circles = some_of(random, &capes(&planted), 90);
        let clues: Vec<_> =
            circles.iter().map(|&cell| (cell, perhaps(random, seen(cell, &planted)))).collect();
        all.retain(|open| {
            capes(open) == circles
                && clues.iter().all(|&(cell, number)| number.is_none_or(|it| it == seen(cell, open)))
        });
        (numbered(&board, &clues), all.iter().map(|open| board.ones(&board.without(open))).collect())
    });
}

#[test]
fn tapa() {
    same_solutions("tapa", "shaded", |random| {
        let board = Board::random(random, 3..=3, 3..=4);
        let runs = |cell: Cell, shaded: &[Cell]| {
            let ring: Vec<Cell> =
                shaded.iter().copied().filter(|&other| matches!(gap(cell, other), 1 | 2)).collect();
            let mut runs: Vec<usize> = groups(&ring).iter().map(Vec::len).collect();
            runs.resize(runs.len().max(1), 0);
            runs
        };
        let is_wall = |shaded: &Vec<Cell>| !has_full_square(shaded) && groups(shaded).len() == 1;
        let mut all: Vec<Vec<Cell>> = subsets(&board.cells).filter(is_wall).collect();
        let planted = pick(random, &all);
        let mut clues: Vec<(Cell, Vec<Option<usize>>)> = Vec::new();
        for cell in some_of(random, &board.without(&planted), 40) {
            clues.push((cell, runs(cell, &planted).iter().map(|&run| perhaps(random, run)).collect()));
        }
        all.retain(|shaded| {
            clues.iter().all(|(cell, numbers)| {
                let mut left = runs(*cell, shaded);
                let is_as_long = left.len() == numbers.len();
                let mut take =
                    |number: &usize| left.iter().position(|run| run == number).map(|at| left.remove(at));
                !shaded.contains(cell)
                    && is_as_long
                    && numbers.iter().flatten().all(|number| take(number).is_some())
            })
        });
        let texts: Vec<(Cell, String)> = clues
            .iter()
            .map(|(cell, numbers)| (*cell, numbers.iter().copied().map(written).collect()))
            .collect();
        (board.clues(&texts), all.iter().map(|shaded| board.ones(shaded)).collect())
    });
}

#[test]
fn simple_loop() {
    same_solutions("simple-loop", "loop", |random| {
        let board = Board::random(random, 2..=4, 3..=5);
        let mut all = loops(&board);
        let black = if chance(random, 70) {
            board.without(&pick(random, &all))
        } else {
            some_of(random, &board.cells, 10)
        };
        all.retain(|path| board.without(path) == black);
        let text = board.text("grid", "", |cell| if black.contains(&cell) { '#' } else { '.' });
        (text, all.iter().map(|path| json!(path)).collect())
    });
}

#[test]
fn yajilin() {
    same_solutions("yajilin", "loop", |random| {
        let board = Board::random(random, 3..=4, 3..=4);
        let mut all = loops(&board);
        let off_loop = board.without(&pick(random, &all));
        let blocks = some_of(random, &off_loop, 60);
        let shaded = |path: &[Cell]| board.without(&[path, &blocks].concat());
        let along = |cell: Cell, step: Cell, cells: &[Cell]| {
            count_in(&[1, 2, 3].map(|far| moved(cell, step, far)), cells)
        };
        let planted = shaded(&board.without(&off_loop));
        let mut clues = Vec::new();
        for &cell in &blocks {
            let step = pick(random, &STEPS);
            clues.push((cell, step, perhaps(random, along(cell, step, &planted))));
        }
        let is_outside = chance(random, 30);
        all.retain(|path| {
            let shaded = shaded(path);
            let is_inside = |&[row, column]: &Cell| {
                links(path).filter(|[a, b]| a[1] == column && b[1] > column && a[0] < row).count() % 2 == 1
            };
            count_in(&blocks, path) == 0
                && !any_pair(&shaded, |a, b| gap(a, b) == 1)
                && clues
                    .iter()
                    .all(|&(cell, step, number)| number.is_none_or(|it| it == along(cell, step, &shaded)))
                && !(is_outside && shaded.iter().any(is_inside))
        });
        let texts: Vec<_> = clues
            .iter()
            .map(|&(cell, step, number)| (cell, format!("{}{}", written(number), arrow(step))))
            .collect();
        (
            format!("{}shaded_outside = {is_outside}", board.clues(&texts)),
            all.iter().map(|path| json!(path)).collect(),
        )
    });
}

/// Every beam that starts with these cells and ends at a firefly.
fn beams(board: &Board, flies: &[Cell], start: Vec<Cell>) -> Vec<Vec<Cell>> {
    let last = start[start.len() - 1];
    if !board.cells.contains(&last) || start[1..start.len() - 1].contains(&last) {
        return Vec::new();
    }
    if flies.contains(&last) {
        return vec![start];
    }
    let onward =
        STEPS.iter().map(|&step| moved(last, step, 1)).filter(|&next| next != start[start.len() - 2]);
    onward.flat_map(|next| beams(board, flies, [&start[..], &[next]].concat())).collect()
}

#[test]
fn firefly() {
    same_solutions("firefly", "paths", |random| {
        let board = Board::random(random, 3..=3, 3..=4);
        let mut flies = board.cells.clone();
        random.shuffle(&mut flies);
        flies.truncate(random.usize(1..=3));
        flies.sort();
        let turns = |beam: &[Cell]| beam.windows(3).filter(|three| gap(three[0], three[2]) == 2).count();
        let mut texts = Vec::new();
        let mut choices = Vec::new();
        for &fly in &flies {
            let steps: Vec<Cell> =
                STEPS.into_iter().filter(|&step| board.cells.contains(&moved(fly, step, 1))).collect();
            let step = pick(random, &steps);
            let mut own = beams(&board, &flies, vec![fly, moved(fly, step, 1)]);
            let number = (!own.is_empty() && chance(random, 50)).then(|| turns(&pick(random, &own)));
            own.retain(|beam| number.is_none_or(|number| number == turns(beam)));
            texts.push((fly, format!("{}{}", written(number), arrow(step))));
            choices.push(own);
        }
        let sides = |beam: &[Cell]| -> Vec<[Cell; 2]> { links(beam).take(beam.len() - 1).collect() };
        let mut all = fillings(&choices, usize::MAX, |chosen| {
            let inner: Vec<Cell> = chosen.concat().into_iter().filter(|cell| !flies.contains(cell)).collect();
            let drawn: Vec<[Cell; 2]> = chosen.iter().flat_map(|beam| sides(beam)).collect();
            !any_pair(&inner, |a, b| a == b) && !any_pair(&drawn, |a, b| a == b)
        });
        all.retain(|chosen| {
            let are_joined = |a, b| chosen.iter().any(|beam| beam.contains(&a) && beam.contains(&b));
            groups_by(&flies, are_joined).len() == 1
        });
        for chosen in &mut all {
            for beam in chosen.iter_mut().filter(|beam| beam.iter().rev().lt(beam.iter())) {
                beam.reverse();
            }
            chosen.sort();
        }
        (board.clues(&texts), all.iter().map(|chosen| json!(chosen)).collect())
    });
}

/// A cell's two diagonals cut it into quarters, each of which lies along the side that one of `STEPS` crosses.
/// A white area is a rectangle if it fills its bounding box, upright or tilted.
fn leaves_rectangles(white: &[Cell], triangles: &[char]) -> bool {
    let is_dark = |triangle: char, side: usize| ["◤◥", "◤◣", "◥◢", "◣◢"][side].contains(triangle);
    // The middle of a cell is at four times its place, and a quarter is one step from there.
    let mut quarters = Vec::new();
    for (&cell, &triangle) in white.iter().zip(triangles) {
        let light = (0..4).filter(|&side| !is_dark(triangle, side));
        quarters.extend(light.map(|side| moved(STEPS[side], cell, 4)));
    }
    let middle = |quarter: Cell| quarter.map(|part| (part + 1) / 4 * 4);
    let are_joined = |a, b| gap(a, b) == if middle(a) == middle(b) { 2 } else { 4 };
    groups_by(&quarters, are_joined).iter().all(|area| {
        let mut corners = Vec::new();
        for &quarter in area {
            let [down, right] = moved(quarter, middle(quarter), -1);
            let on_side = moved(quarter, [down, right], 1);
            corners.extend([
                middle(quarter),
                moved(on_side, [right, down], 2),
                moved(on_side, [right, down], -2),
            ]);
        }
        let span = |[down, right]: Cell| {
            let values = corners.iter().map(|corner| down * corner[0] + right * corner[1]);
            values.clone().max().unwrap() - values.min().unwrap()
        };
        let size = 4 * area.len() as i32;
        span([1, 0]) * span([0, 1]) == size || span([1, 1]) * span([1, -1]) == 2 * size
    })
}

#[test]
fn shakashaka() {
    same_solutions("shakashaka", "triangles", |random| {
        let board = Board::random(random, 2..=3, 3..=3);
        let mut black = board.cells.clone();
        random.shuffle(&mut black);
        black.truncate(random.usize(..=2));
        let white = board.without(&black);
        // A slanting side that meets the rim or a black cell must not leave a white corner of 45 degrees there.
        let may_stand = |cell: Cell, triangle: char| {
            let light = |side: &usize| !["◤◥", "◤◣", "◥◢", "◣◢"][*side].contains(triangle);
            triangle == '.' || (0..4).filter(light).all(|side| white.contains(&moved(cell, STEPS[side], 1)))
        };
        let choices: Vec<Vec<char>> =
            white.iter().map(|&cell| ".◤◥◣◢".chars().filter(|&it| may_stand(cell, it)).collect()).collect();
        let clues: Vec<(Cell, Option<usize>)> =
            black.iter().map(|&cell| (cell, chance(random, 40).then(|| random.usize(..3)))).collect();
        let mut all = fillings(&choices, usize::MAX, |_| true);
        let at = |triangles: &[char], cell: Cell| {
            white.iter().position(|&it| it == cell).map_or('.', |at| triangles[at])
        };
        all.retain(|triangles| {
            let beside =
                |cell| STEPS.iter().filter(|&&step| at(triangles, moved(cell, step, 1)) != '.').count();
            clues.iter().all(|&(cell, number)| number.is_none_or(|it| it == beside(cell)))
                && triangles.iter().any(|&triangle| triangle != '.')
                && leaves_rectangles(&white, triangles)
        });
        (
            numbered(&board, &clues),
            all.iter().map(|triangles| board.json(|cell| at(triangles, cell))).collect(),
        )
    });
}
