//! The classic problems that choose values, and the knapsack.

use super::board::{Board, any_pair, gap};
use super::{chance, ends_anew, fillings, pick, same_optimum, same_solutions, sequences, some_of, subsets};
use serde_json::json;

#[test]
fn queens() {
    same_solutions("queens", "columns", |random| {
        let n = random.i32(1..=7);
        let fixed = some_of(random, &Board::new(n, n).cells, 3);
        let all = sequences(1..=n, n as usize, |columns| {
            let queens: Vec<(i32, i32)> = (1..).zip(columns.iter().copied()).collect();
            !any_pair(&queens, |a, b| a.1 == b.1 || (a.1 - b.1).abs() == b.0 - a.0)
        });
        let wanted =
            all.iter().filter(|columns| fixed.iter().all(|cell| columns[cell[0] as usize - 1] == cell[1]));
        (format!("n = {n}\nfixed = {fixed:?}"), wanted.map(|columns| json!(columns)).collect())
    });
}

#[test]
fn permutations() {
    same_solutions("permutations", "word", |random| {
        let items: Vec<char> =
            (0..random.usize(..6)).map(|_| pick(random, &['a', 'b', 'c', 'X', '7', 'é'])).collect();
        let (even_sum, first) = (chance(random, 70), random.usize(..2));
        let word = |order: &Vec<usize>| order.iter().map(|&at| items[at]).collect::<String>();
        let mut words: Vec<String> =
            sequences(0..items.len(), items.len(), ends_anew).iter().map(word).collect();
        words.retain(|word| {
            !even_sum || word.chars().skip(1 - first).step_by(2).map(u32::from).sum::<u32>() % 2 == 0
        });
        words.sort();
        words.dedup();
        let givens = format!(
            "items = '{}'\neven_sum = {even_sum}\nfirst_position = {first}",
            String::from_iter(items)
        );
        (givens, words.iter().map(|word| json!(word)).collect())
    });
}

#[test]
fn arithmetic() {
    same_solutions("arithmetic", "expression", |random| {
        let (n, result, is_exact) = (random.usize(1..=6), random.i64(-3..=6), random.bool());
        let apply = |(above, below): (i64, i64), (sign, number): (&char, i64)| match sign {
            '+' => (above + number * below, below),
            '-' => (above - number * below, below),
            '*' => (above * number, below),
            _ if is_exact => (above, below * number),
            _ => (above / number, below),
        };
        let is_right = |signs: &&Vec<char>| {
            let (above, below) = signs.iter().zip(1..).fold((0, 1), apply);
            above == result * below
        };
        let text = |signs: &Vec<char>| {
            json!(signs.iter().zip(1..).map(|(sign, k)| format!("{sign}{k}")).collect::<Vec<_>>().join(" "))
        };
        let all = sequences("+-*/".chars(), n, |signs| "+-".contains(signs[0]));
        let division = if is_exact { "exact" } else { "truncate" };
        (
            format!("n = {n}\nresult = {result}\ndivision = '{division}'"),
            all.iter().filter(is_right).map(text).collect(),
        )
    });
}

#[test]
fn locked_domino() {
    same_solutions("locked-domino", "line", |random| {
        let (highest, players) =
            pick(random, &[(0, 0..2), (1, 0..2), (2, 0..4), (2, 0..4), (3, 0..3), (4, 7..9)]);
        let (players, tiles) = (random.usize(players), (highest + 1) * (highest + 2) / 2);
        let mut wanted = Vec::new();
        let mut lines: Vec<Vec<[usize; 2]>> =
            (0..=highest).flat_map(|a| (0..=highest).map(move |b| vec![[a, b]])).collect();
        while let Some(line) = lines.pop() {
            let (end, is_played) =
                (line[line.len() - 1][1], |a, b| line.contains(&[a, b]) || line.contains(&[b, a]));
            let onward: Vec<usize> = (0..=highest).filter(|&next| !is_played(end, next)).collect();
            if line.len() + players <= tiles {
                wanted.extend((line[0][0] == end && onward.is_empty()).then(|| json!(line)));
                lines.extend(onward.iter().map(|&next| [&line[..], &[[end, next]]].concat()));
            }
        }
        (format!("highest = {highest}\nplayers = {players}"), wanted)
    });
}

#[test]
fn knights_tour() {
    same_solutions("knights-tour", "path", |random| {
        let (rows, columns) = pick(random, &[(1, 1), (2, 3), (3, 3), (3, 4), (4, 3), (4, 3), (3, 7), (4, 5)]);
        let (board, is_closed) = (Board::new(rows, columns), chance(random, 15));
        let start = pick(random, &board.cells);
        let choices = [vec![vec![start]], vec![board.cells.clone(); board.cells.len() - 1]].concat();
        let all = fillings(&choices, usize::MAX, |path| {
            !matches!(*path, [.., a, b] if gap(a, b) != 5) && ends_anew(path)
        });
        let wanted = all.iter().filter(|path| !is_closed || gap(start, path[path.len() - 1]) == 5);
        let square = format!("{}{}", char::from(b'A' + start[1] as u8 - 1), rows + 1 - start[0]);
        let givens = format!("rows = {rows}\ncolumns = {columns}\nclosed = {is_closed}\nstart = '{square}'");
        (givens, wanted.map(|path| json!(path)).collect())
    });
}

#[test]
fn map_coloring() {
    same_optimum("map-coloring", |random| {
        let (count, most) = (random.i32(1..=7), random.usize(2..=5));
        let matrix = Board::new(count, count);
        let borders = some_of(random, &matrix.cells, 35);
        let is_proper = |colors: &[usize]| {
            let color = |country: i32| colors.get(country as usize - 1);
            borders.iter().all(|&[a, b]| a == b || color(a).is_none() || color(a) != color(b))
        };
        let suffice = |&colors: &usize| {
            !fillings(&vec![(0..colors).collect(); count as usize], 1, is_proper).is_empty()
        };
        (format!("adjacency = {}\nmax_colors = {most}", matrix.ones(&borders)), (1..=most).find(suffice))
    });
}

#[test]
fn cables() {
    same_optimum("cables", |random| {
        let tenths: Vec<u32> = (0..random.usize(..12)).map(|_| random.u32(1..40)).collect();
        let welds =
            subsets(&tenths).filter(|pieces| pieces.iter().sum::<u32>() == 63).map(|pieces| pieces.len() - 1);
        let lengths: Vec<f64> = tenths.iter().map(|&length| f64::from(length) / 10.0).collect();
        (format!("lengths = {lengths:?}\ntarget = 6.3"), welds.min())
    });
}

#[test]
fn knapsack() {
    same_optimum("knapsack", |random| {
        let items: Vec<(usize, usize)> =
            (0..random.usize(..11)).map(|_| (random.usize(..20), random.usize(..20))).collect();
        let capacity = random.usize(..50);
        let fitting =
            subsets(&items).filter(|packed| packed.iter().map(|item| item.0).sum::<usize>() <= capacity);
        let best = fitting.map(|packed| packed.iter().map(|item| item.1).sum()).max();
        let (weights, values): (Vec<_>, Vec<_>) = items.into_iter().unzip();
        (format!("weights = {weights:?}\nvalues = {values:?}\ncapacity = {capacity}"), best)
    });
}
