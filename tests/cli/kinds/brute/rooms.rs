//! Puzzles whose board comes divided into rooms.

use super::board::{Board, Cell, any_pair, gap, groups, groups_by, moved};
use super::lines::{links, loops};
use super::shading::{count_in, has_full_square};
use super::{chance, pick, same_solutions, some_of, subsets};
use fastrand::Rng;
use serde_json::json;

struct Rooms {
    board: Board,
    rooms: Vec<Vec<Cell>>,
    /// Borders within a room, the lesser cell first.
    strays: Vec<[Cell; 2]>,
}

impl Rooms {
    fn new(random: &mut Rng, board: Board, count: usize) -> Self {
        let mut rooms = Rooms { rooms: board.divided(random, count), board, strays: Vec::new() };
        let inner: Vec<[Cell; 2]> = rooms.sides().filter(|&[a, b]| !rooms.is_border(a, b)).collect();
        if !inner.is_empty() && chance(random, 30) {
            rooms.strays.push(pick(random, &inner));
        }
        rooms
    }

    fn sides(&self) -> impl Iterator<Item = [Cell; 2]> {
        let pairs = self.board.cells.iter().flat_map(|&a| self.board.cells.iter().map(move |&b| [a, b]));
        pairs.filter(|&[a, b]| a < b && gap(a, b) == 1)
    }

    fn room_of(&self, cell: Cell) -> usize {
        self.rooms.iter().position(|room| room.contains(&cell)).unwrap()
    }

    fn is_border(&self, a: Cell, b: Cell) -> bool {
        self.room_of(a) != self.room_of(b) || self.strays.contains(&[a.min(b), a.max(b)])
    }

    fn text(&self) -> String {
        let regions = self.board.text("regions", " ", |cell| self.room_of(cell));
        format!("{regions}stray_borders = {:?}\n", self.strays)
    }

    /// For some rooms, one of their cells and how many of them are among `chosen`.
    fn numbers(&self, random: &mut Rng, chosen: &[Cell]) -> Vec<(Cell, usize)> {
        let rooms = some_of(random, &self.rooms, 60);
        rooms.iter().map(|room| (pick(random, room), count_in(room, chosen))).collect()
    }

    fn text_with(&self, numbers: &[(Cell, usize)]) -> String {
        self.text() + &self.board.clues(numbers).replacen("grid", "numbers", 1)
    }

    fn keeps(&self, numbers: &[(Cell, usize)], chosen: &[Cell]) -> bool {
        numbers.iter().all(|&(cell, number)| count_in(&self.rooms[self.room_of(cell)], chosen) == number)
    }
}

/// Every set of cells that do not share a side and leave the others in one piece.
pub fn sparse_shadings(board: &Board) -> Vec<Vec<Cell>> {
    let mut all = vec![Vec::new()];
    for &cell in &board.cells {
        let free = all.iter().filter(|shaded: &&Vec<Cell>| shaded.iter().all(|&other| gap(cell, other) > 1));
        let longer: Vec<Vec<Cell>> = free.map(|shaded| [&shaded[..], &[cell]].concat()).collect();
        all.extend(longer);
    }
    all.retain(|shaded| groups(&board.without(shaded)).len() <= 1);
    all
}

#[test]
fn heyawake() {
    same_solutions("heyawake", "shaded", |random| {
        let board = Board::random(random, 1..=3, 4..=5);
        let count = random.usize(1..=4);
        let rooms = Rooms::new(random, board, count);
        let is_symmetric = chance(random, 25);
        let mut all = sparse_shadings(&rooms.board);
        let planted = pick(random, &all);
        let numbers = rooms.numbers(random, &planted);
        all.retain(|shaded| {
            let crosses_twice = |line: &Vec<Cell>| {
                let mut runs = line.split(|cell| shaded.contains(cell));
                runs.any(|run| run.windows(2).filter(|pair| rooms.is_border(pair[0], pair[1])).count() > 1)
            };
            let turns_onto_itself = |room: &Vec<Cell>| {
                let along = |axis: usize| room.iter().map(move |cell| cell[axis]);
                let twice_middle = [0, 1].map(|axis| along(axis).min().unwrap() + along(axis).max().unwrap());
                room.iter().all(|cell| {
                    let opposite = moved(twice_middle, *cell, -1);
                    room.contains(&opposite) && shaded.contains(cell) == shaded.contains(&opposite)
                })
            };
            !shaded.is_empty()
                && rooms.keeps(&numbers, shaded)
                && !rooms.board.lines().iter().any(crosses_twice)
                && (!is_symmetric || rooms.rooms.iter().all(turns_onto_itself))
        });
        let text = format!("{}symmetric = {is_symmetric}", rooms.text_with(&numbers));
        (text, all.iter().map(|shaded| rooms.board.ones(shaded)).collect())
    });
}

/// A rule that follows from the others must lose no solution. It is there only for large rooms with many shaded cells.
#[test]
fn crowded_rooms_keep_their_solutions() {
    let count = |kind: &str, givens: &str, rules: &str| {
        let answer = crate::support::result(&(super::puzzle(kind, givens) + rules), &["--count"]);
        answer["count"].as_u64().unwrap_or_else(|| panic!("{answer}"))
    };
    let corners = "the room at {clue} has corners enough for {numbers[clue]} shaded cells";
    let fours = "the lines of four in the region at {clue} leave room for {numbers[clue]} shaded cells";
    for (kind, rule, [height, width], first, numbers) in [
        ("heyawake", corners, [4, 4], [1, 1], 5..=7),
        ("heyawake", corners, [4, 5], [1, 2], 5..=7),
        ("heyawake", corners, [6, 6], [2, 2], 7..=8),
        ("heyawake", corners, [2, 9], [1, 1], 5..=7),
        ("aqre", fours, [4, 5], [1, 1], 15..=16),
    ] {
        let board = Board::new(height, width);
        let is_in_room = |[row, column]: Cell| {
            (first[0]..=height + 1 - first[0]).contains(&row)
                && column >= first[1]
                && column <= width + 1 - first[0]
        };
        let mut total = 0;
        for number in numbers {
            let givens = board.text("regions", " ", is_in_room)
                + &board.clues(&[(first, number)]).replacen("grid", "numbers", 1);
            let found = count(kind, &givens, "");
            assert_eq!(found, count(kind, &givens, &format!("[rules]\n'{rule}' = false")), "{givens}");
            total += found;
        }
        assert!(total > 0, "{kind} of {height} by {width}");
    }
}

#[test]
fn aqre() {
    same_solutions("aqre", "shaded", |random| {
        let (height, width) = pick(random, &[(1, 6), (2, 5), (3, 4), (4, 2)]);
        let rooms = Rooms::new(random, Board::new(height, width), 3);
        let lines = rooms.board.lines();
        let is_right = |shaded: &Vec<Cell>| {
            let mut fours = lines.iter().flat_map(|line| line.windows(4));
            fours.all(|four| (1..=3).contains(&count_in(four, shaded))) && groups(shaded).len() <= 1
        };
        let mut all: Vec<Vec<Cell>> = subsets(&rooms.board.cells).filter(is_right).collect();
        let planted = pick(random, &all);
        let numbers = rooms.numbers(random, &planted);
        let borders_divide = chance(random, 30);
        all.retain(|shaded| {
            let is_divided = |[a, b]: [Cell; 2]| !rooms.is_border(a, b) || count_in(&[a, b], shaded) == 1;
            rooms.keeps(&numbers, shaded) && (!borders_divide || rooms.sides().all(is_divided))
        });
        let text = format!("{}borders_divide = {borders_divide}", rooms.text_with(&numbers));
        (text, all.iter().map(|shaded| rooms.board.ones(shaded)).collect())
    });
}

#[test]
fn lits() {
    same_solutions("lits", "shaded", |random| {
        let board = Board::random(random, 3..=4, 4..=4);
        let rooms = Rooms::new(random, board, 2);
        let pieces = |room: &Vec<Cell>| -> Vec<Vec<Cell>> {
            let are_joined = |a, b| gap(a, b) == 1 && !rooms.is_border(a, b);
            subsets(room)
                .filter(|piece| piece.len() == 4 && groups_by(piece, are_joined).len() == 1)
                .collect()
        };
        // The distances between the cells of a tetromino tell which one it is.
        let shape = |piece: &[Cell]| {
            let mut gaps: Vec<i32> =
                piece.iter().flat_map(|&a| piece.iter().map(move |&b| gap(a, b))).collect();
            gaps.sort();
            gaps
        };
        let others = pieces(&rooms.rooms[1]);
        let mut wanted = Vec::new();
        for one in pieces(&rooms.rooms[0]) {
            for other in &others {
                let shaded = [&one[..], other].concat();
                if shape(&one) != shape(other) && groups(&shaded).len() == 1 && !has_full_square(&shaded) {
                    wanted.push(rooms.board.ones(&shaded));
                }
            }
        }
        (rooms.text(), wanted)
    });
}

#[test]
fn norinori() {
    same_solutions("norinori", "shaded", |random| {
        let board = Board::random(random, 2..=3, 3..=4);
        let count = random.usize(1..=3);
        let rooms = Rooms::new(random, board, count);
        let wanted = subsets(&rooms.board.cells).filter(|shaded| {
            rooms.rooms.iter().all(|room| count_in(room, shaded) == 2)
                && groups(shaded).iter().all(|group| group.len() == 2)
        });
        (rooms.text(), wanted.map(|shaded| rooms.board.ones(&shaded)).collect())
    });
}

#[test]
fn nurimaze() {
    same_solutions("nurimaze", "shaded", |random| {
        let board = Board::random(random, 3..=3, 3..=4);
        let count = board.cells.len() - random.usize(..4);
        let rooms = Rooms::new(random, board, count);
        let board = &rooms.board;
        let mut cells = board.cells.clone();
        random.shuffle(&mut cells);
        let marks: Vec<(Cell, char)> =
            cells.iter().copied().zip(pick(random, &["SG", "SGO", "SGT", "SGOT"]).chars()).collect();
        let is_right = |open: &Vec<Cell>| {
            let is_tree = || {
                groups(open).len() == 1
                    && rooms.sides().filter(|side| count_in(side, open) == 2).count() == open.len() - 1
            };
            // In a tree, the way passes just the cells without which its ends fall apart.
            let is_on_way = |cell: Cell| {
                let rest: Vec<Cell> = open.iter().copied().filter(|&other| other != cell).collect();
                groups(&rest).iter().all(|group| count_in(&cells[..2], group) < 2)
            };
            rooms.rooms.iter().all(|tile| count_in(tile, open).is_multiple_of(tile.len()))
                && marks.iter().all(|(cell, _)| open.contains(cell))
                && !has_full_square(open)
                && !has_full_square(&board.without(open))
                && is_tree()
                && marks.iter().all(|&(cell, mark)| is_on_way(cell) == (mark != 'T'))
        };
        let wanted = subsets(&board.cells).filter(is_right).map(|open| board.ones(&board.without(&open)));
        (rooms.text() + &board.clues(&marks), wanted.collect())
    });
}

#[test]
fn country_road() {
    same_solutions("country-road", "loop", |random| {
        let board = Board::random(random, 2..=4, 3..=4);
        let count = random.usize(1..=4);
        let rooms = Rooms::new(random, board, count);
        let visits_all = chance(random, 70);
        let mut all = loops(&rooms.board);
        let planted = pick(random, &all);
        let mut numbers = rooms.numbers(random, &planted);
        numbers.retain(|&(_, number)| number > 0);
        all.retain(|path| {
            let is_visited_once = |room: &Vec<Cell>| {
                let gates = links(path).filter(|&[a, b]| rooms.is_border(a, b));
                gates.map(|gate| count_in(&gate, room)).sum::<usize>() <= 2
                    && (!visits_all || count_in(room, path) > 0)
            };
            rooms.keeps(&numbers, path)
                && rooms.rooms.iter().all(is_visited_once)
                && !any_pair(&rooms.board.without(path), |a, b| gap(a, b) == 1 && rooms.is_border(a, b))
        });
        (
            format!("{}visit_all = {visits_all}", rooms.text_with(&numbers)),
            all.iter().map(|path| json!(path)).collect(),
        )
    });
}
