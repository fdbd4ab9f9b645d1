//! Puzzles that are filled with digits.

use super::board::{Board, Cell, any_pair, gap, moved};
use super::{chance, ends_anew, fillings, pick, same_solutions, sequences, some_of};
use fastrand::Rng;
use serde_json::{Value as Json, json};

/// Up to `most` Latin squares that keep the clues, and in which the cells that `must_differ` do.
fn squares(
    board: &Board,
    clues: &[(Cell, i32)],
    must_differ: impl Fn(Cell, Cell) -> bool,
    most: usize,
) -> Vec<Vec<i32>> {
    let choices = |cell: &Cell| match clues.iter().find(|clue| clue.0 == *cell) {
        Some(clue) => vec![clue.1],
        None => (1..=board.width).collect(),
    };
    fillings(&board.cells.iter().map(choices).collect::<Vec<_>>(), most, |digits| {
        let (a, digit) = (board.cells[digits.len() - 1], digits[digits.len() - 1]);
        let clashes = |b: Cell| a != b && (a[0] == b[0] || a[1] == b[1] || must_differ(a, b));
        let known = board.cells.iter().copied().zip(digits.iter().copied()).chain(clues.iter().copied());
        known.filter(|other| other.1 == digit).all(|other| !clashes(other.0))
    })
}

fn latin_squares(random: &mut Rng) -> (Board, Vec<Vec<i32>>, Vec<i32>) {
    let side = pick(random, &[1, 2, 3, 4, 4, 4, 4, 4]);
    let board = Board::new(side, side);
    let all = squares(&board, &[], |_, _| false, usize::MAX);
    let planted = pick(random, &all);
    (board, all, planted)
}

fn digits_at(board: &Board, digits: &[i32], cells: &[Cell]) -> Vec<i32> {
    cells.iter().map(|&cell| digits[board.index(cell)]).collect()
}

fn revealed(random: &mut Rng, board: &Board, digits: &[i32], percent: u32) -> Vec<(Cell, i32)> {
    some_of(random, &board.cells, percent).into_iter().map(|cell| (cell, digits[board.index(cell)])).collect()
}

fn keeps(board: &Board, digits: &[i32], clues: &[(Cell, i32)]) -> bool {
    clues.iter().all(|&(cell, digit)| digits[board.index(cell)] == digit)
}

fn grids(board: &Board, all: &[Vec<i32>], is_right: impl Fn(&[i32]) -> bool) -> Vec<Json> {
    let right = all.iter().filter(|digits| is_right(digits));
    right.map(|digits| board.json(|cell| digits[board.index(cell)])).collect()
}

/// Short lines of touching cells, of which `suits` accepts the digits.
fn lines(random: &mut Rng, board: &Board, digits: &[i32], suits: fn(&[i32]) -> bool) -> Vec<Vec<Cell>> {
    let most = random.usize(..3);
    let mut wander = || {
        let mut line = vec![pick(random, &board.cells)];
        for _ in 0..random.usize(1..=3) {
            let onward =
                board.without(&line).into_iter().filter(|&next| gap(next, line[line.len() - 1]) <= 2);
            line.extend(random.choice(onward.collect::<Vec<_>>()));
        }
        line
    };
    (0..60).map(|_| wander()).filter(|line| suits(&digits_at(board, digits, line))).take(most).collect()
}

#[test]
fn sudoku_and_its_variants() {
    same_solutions("sudoku", "grid", |random| {
        let [tall, wide] = pick(random, &[[2, 2], [2, 2], [1, 5], [2, 3], [3, 2]]);
        let (side, is_jigsaw) = (tall * wide, tall < 3 && wide != 3 && chance(random, 50));
        let board = Board::new(side, side);
        let area = |[row, column]: Cell| match is_jigsaw {
            true => (row + column / 3) % side,
            false => (row - 1) / tall * side + (column - 1) / wide,
        };
        let [diagonals, anti_knight, anti_king] = [(); 3].map(|()| chance(random, 25));
        let must_differ = |a: Cell, b: Cell| {
            let share_a_diagonal =
                a[0] == a[1] && b[0] == b[1] || [a, b].iter().all(|c| c[0] + c[1] == side + 1);
            area(a) == area(b)
                || diagonals && share_a_diagonal
                || anti_knight && gap(a, b) == 5
                || anti_king && gap(a, b) == 2
        };
        let mut givens =
            format!("diagonals = {diagonals}\nanti_knight = {anti_knight}\nanti_king = {anti_king}\n");
        givens +=
            &if is_jigsaw { board.text("regions", " ", area) } else { format!("box = [{tall}, {wide}]\n") };
        let first_row: Vec<_> = (1..=side).map(|column| ([1, column], column)).collect();
        let Some(planted) = random.choice(squares(&board, &first_row, must_differ, 20)) else {
            return (givens + &board.clues(&first_row), Vec::new());
        };

        let is_cage: fn(&[i32]) -> bool = |digits| !any_pair(digits, |a, b| a == b);
        let is_thermo: fn(&[i32]) -> bool = |digits| !any_pair(digits, |a, b| a >= b);
        let is_arrow: fn(&[i32]) -> bool = |digits| digits[0] == digits[1..].iter().sum::<i32>();
        let [cages, thermos, arrows] =
            [is_cage, is_thermo, is_arrow].map(|suits| lines(random, &board, &planted, suits));
        let total = |digits: &[i32], cage: &[Cell]| digits_at(&board, digits, cage).iter().sum::<i32>();
        let written =
            cages.iter().map(|cage| format!("{{ sum = {}, cells = {cage:?} }}", total(&planted, cage)));
        let written = written.collect::<Vec<_>>().join(", ");
        givens += &format!("cages = [{written}]\nthermos = {thermos:?}\narrows = {arrows:?}\n");
        let clues = revealed(random, &board, &planted, if side == 4 { 5 } else { 30 });
        let wanted = grids(&board, &squares(&board, &clues, must_differ, usize::MAX), |digits| {
            let all = |lines: &[Vec<Cell>], suits: fn(&[i32]) -> bool| {
                lines.iter().all(|line| suits(&digits_at(&board, digits, line)))
            };
            cages.iter().all(|cage| total(digits, cage) == total(&planted, cage))
                && all(&cages, is_cage)
                && all(&thermos, is_thermo)
                && all(&arrows, is_arrow)
        });
        (givens + &board.clues(&clues), wanted)
    });
}

/// The value of a kenken cage, if it has a whole one.
fn cage_value(op: char, digits: &[i32]) -> Option<i32> {
    let (most, sum, product) = (*digits.iter().max()?, digits.iter().sum(), digits.iter().product());
    match op {
        '+' => Some(sum),
        '*' => Some(product),
        '-' => Some(most - (sum - most)).filter(|&rest| rest >= 0),
        _ => (most % (product / most) == 0).then(|| most / (product / most)),
    }
}

#[test]
fn kenken() {
    same_solutions("kenken", "grid", |random| {
        let (board, all, planted) = latin_squares(random);
        let value = |op, digits: &[i32], cage: &[Cell]| cage_value(op, &digits_at(&board, digits, cage));
        let areas = board.divided(random, board.cells.len().div_ceil(3));
        let with_op = |cage: Vec<Cell>| {
            let op = pick(random, &['+', '*', '-', '-', '/', '/']);
            let op = if value(op, &planted, &cage).is_some() { op } else { '+' };
            (op, value(op, &planted, &cage).unwrap(), cage)
        };
        let cages: Vec<_> = areas.into_iter().map(with_op).collect();
        let written = cages
            .iter()
            .map(|(op, value, cells)| format!("{{ op = '{op}', value = {value}, cells = {cells:?} }},"));
        let is_right =
            |digits: &[i32]| cages.iter().all(|(op, wanted, cage)| value(*op, digits, cage) == Some(*wanted));
        (
            format!("n = {}\ncages = [{}]", board.width, written.collect::<String>()),
            grids(&board, &all, is_right),
        )
    });
}

#[test]
fn futoshiki() {
    same_solutions("futoshiki", "grid", |random| {
        let (board, all, planted) = latin_squares(random);
        let sides = sequences(board.cells.clone(), 2, |pair| pair.len() < 2 || gap(pair[0], pair[1]) == 1);
        let (less, clues) = (some_of(random, &sides, 8), revealed(random, &board, &planted, 10));
        let is_right = |digits: &[i32]| {
            keeps(&board, digits, &clues)
                && less.iter().all(|pair| digits_at(&board, digits, pair).is_sorted())
        };
        (format!("less = {less:?}\n{}", board.clues(&clues)), grids(&board, &all, is_right))
    });
}

#[test]
fn skyscrapers() {
    same_solutions("skyscrapers", "grid", |random| {
        let (board, all, planted) = latin_squares(random);
        let backward = board.lines().into_iter().map(|line| line.into_iter().rev().collect());
        let views: Vec<Vec<Cell>> = board.lines().into_iter().chain(backward).collect();
        let seen = |digits: &[i32], view: &[Cell]| {
            let heights = digits_at(&board, digits, view);
            (0..heights.len()).filter(|&at| heights[..at].iter().all(|&nearer| nearer < heights[at])).count()
        };
        let counts: Vec<usize> =
            views.iter().map(|view| if chance(random, 25) { seen(&planted, view) } else { 0 }).collect();
        let sides = ["left", "top", "right", "bottom"].iter().zip(counts.chunks(board.width as usize));
        let givens: String = sides.map(|(side, counts)| format!("{side} = {counts:?}\n")).collect();
        let clues = revealed(random, &board, &planted, 5);
        let is_right = |digits: &[i32]| {
            keeps(&board, digits, &clues)
                && views.iter().zip(&counts).all(|(view, &count)| count == 0 || seen(digits, view) == count)
        };
        (givens + &board.clues(&clues), grids(&board, &all, is_right))
    });
}

#[test]
fn kakuro() {
    same_solutions("kakuro", "grid", |random| {
        let board = Board::random(random, 2..=4, 3..=4);
        let inner: Vec<Cell> = board.cells.iter().copied().filter(|cell| cell[0].min(cell[1]) > 1).collect();
        let white: Vec<Cell> = some_of(random, &inner, 80).into_iter().take(7).collect();
        let place = |cell: Cell| white.iter().position(|&own| own == cell);
        let run = |clue: Cell, step: Cell| (1..).map_while(|far| place(moved(clue, step, far))).collect();
        let runs_from = |clue: Cell| -> [Vec<usize>; 2] { [run(clue, [1, 0]), run(clue, [0, 1])] };
        let runs: Vec<Vec<usize>> = board.without(&white).into_iter().flat_map(runs_from).collect();
        let so_far = |digits: &[i32], run: &[usize]| -> Vec<i32> {
            run.iter().filter_map(|&at| digits.get(at).copied()).collect()
        };
        let total = |digits: &[i32], run: &[usize]| so_far(digits, run).iter().sum::<i32>();
        // The planted digits may repeat, which leaves some puzzles without a solution.
        let planted: Vec<i32> = white.iter().map(|_| random.i32(1..=9)).collect();
        let all = sequences(1..=9, white.len(), |digits| {
            runs.iter().filter(|run| run.contains(&(digits.len() - 1))).all(|run| {
                let is_open = so_far(digits, run).len() < run.len();
                ends_anew(&so_far(digits, run)) && (is_open || total(digits, run) == total(&planted, run))
            })
        });
        let symbol = |cell: Cell| {
            let written = |run: Vec<usize>| {
                if run.is_empty() { String::new() } else { total(&planted, &run).to_string() }
            };
            match runs_from(cell).map(written).join("\\") {
                _ if white.contains(&cell) => ".".into(),
                clue => {
                    if clue == "\\" {
                        "#".into()
                    } else {
                        clue
                    }
                }
            }
        };
        let grid = |digits: &Vec<i32>| board.json(|cell| place(cell).map_or(0, |at| digits[at]));
        (board.text("grid", " ", symbol), all.iter().map(grid).collect())
    });
}

#[test]
fn cryptarithm() {
    same_solutions("cryptarithm", "digits", |random| {
        let base = pick(random, &[3, 5, 7, 10, 12]);
        let alphabet = &['A', 'B', 'C', 'D'][..random.usize(3..=4)];
        let mut word = |most| (0..random.usize(1..=most)).map(|_| pick(random, alphabet)).collect::<String>();
        let words = [word(2), word(2), word(1), word(2)];
        let (signs, value): (_, fn([i64; 4]) -> i64) = match random.u8(..4) {
            0 => (["+", "+", "="], |[a, b, c, d]| a + b + c - d),
            1 => (["-", "*", "="], |[a, b, c, d]| a - b * c - d),
            2 => (["*", "=", "+"], |[a, b, c, d]| a * b - c - d),
            _ => (["=", "-", "+"], |[a, b, c, d]| a - (b - c + d)),
        };
        let equation: String = words
            .iter()
            .zip(signs.iter().chain([&""]))
            .map(|(word, sign)| format!("{word} {sign} "))
            .collect();
        let mut letters: Vec<char> = Vec::new();
        for letter in words.concat().chars() {
            letters.extend((!letters.contains(&letter)).then_some(letter));
        }
        let is_right = |digits: &Vec<i64>| {
            let digit = |letter| digits[letters.iter().position(|&own| own == letter).unwrap()];
            let number = |word: &String| word.chars().fold(0, |number, letter| number * base + digit(letter));
            words.iter().all(|word| word.len() == 1 || word.chars().next().map(digit) != Some(0))
                && value(words.each_ref().map(number)) == 0
        };
        let table = |digits: Vec<i64>| {
            letters.iter().zip(digits).map(|(letter, digit)| (letter.to_string(), json!(digit))).collect()
        };
        let wanted = sequences(0..base, letters.len(), ends_anew).into_iter().filter(is_right).map(table);
        (format!("equation = '{equation}'\nbase = {base}"), wanted.collect())
    });
}
