//! Random puzzles in the shapes that the compiler recognises and the engine has special methods for.

use super::unknowns::{
    Condition, Number, Puzzle, all_different, compared, constant, count, not, or, reach, term, texts, values,
    weighted,
};
use super::{Dice, compare, joined};

fn pick<T: Clone>(dice: &mut Dice, from: &[T], least: i64, most: i64) -> Vec<T> {
    let size = dice.within(least, most) as usize;
    dice.sample(from.len(), size).into_iter().map(|at| from[at].clone()).collect()
}

fn differ(puzzle: &mut Puzzle, dice: &mut Dice, terms: Vec<Number>) {
    let pairs = (0..terms.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let unequal: Vec<Condition> =
        pairs.map(|(a, b)| compared(terms[a].clone(), "!=", terms[b].clone())).collect();
    if dice.one_in(3) {
        puzzle.rules.extend(unequal);
    } else {
        puzzle.shortcuts.extend(unequal);
        puzzle.rules.push(all_different(terms));
    }
}

fn add_objective(puzzle: &mut Puzzle, dice: &mut Dice, terms: &[Number]) {
    let all = terms.to_vec();
    puzzle.objective = match dice.below(8) {
        0 => Some(weighted(all, terms.iter().map(|_| dice.within(-4, 9)).collect())),
        1 => Some(term(format!("max([{}])", texts(terms)), reach(terms), move |at| {
            values(&all, at)?.into_iter().max()
        })),
        2 => Some(terms[terms.len() - 1].clone()),
        _ => None,
    };
}

fn as_numbers(booleans: &[Condition]) -> Vec<Number> {
    booleans.iter().map(|it| count(vec![it.clone()])).collect()
}

#[test]
fn permutations_with_offsets_differences_and_sums() {
    compare(70, |dice| {
        let (mut puzzle, size) = (Puzzle::default(), dice.within(4, 8));
        let high = size + [0, 0, 0, 1, 3][dice.below(5)];
        let xs: Vec<Number> = (0..size).map(|_| puzzle.range(1, high)).collect();
        differ(&mut puzzle, dice, xs.clone());
        for _ in 0..dice.within(1, 4) {
            let (step, gap) = (dice.within(-2, 2), dice.within(1, 2) as usize);
            match dice.below(5) {
                0 => {
                    let shifted = xs
                        .iter()
                        .zip(0..)
                        .map(|(x, at)| weighted(vec![x.clone(), constant(at)], vec![1, step]));
                    differ(&mut puzzle, dice, shifted.collect())
                }
                1 => {
                    let rises = xs
                        .windows(gap + 1)
                        .map(|run| weighted(vec![run[gap].clone(), run[0].clone()], vec![1, -1]));
                    differ(&mut puzzle, dice, rises.collect())
                }
                2 => {
                    let (a, b) = (xs[0].clone(), xs[dice.within(1, size - 1) as usize].clone());
                    puzzle.rules.push(compared(a, "<", b))
                }
                _ => {
                    let terms = pick(dice, &xs, 2, 5);
                    let total = terms.len() as i64 * (high + 1) / 2 + step;
                    let weights = terms.iter().map(|_| if dice.one_in(12) { 2 } else { 1 }).collect();
                    puzzle.require(dice, compared(weighted(terms, weights), "==", constant(total)))
                }
            }
        }
        add_objective(&mut puzzle, dice, &xs);
        puzzle.case(dice)
    });
}

#[test]
fn rulers_over_wide_ranges() {
    compare(15, |dice| {
        let (mut puzzle, size, high) = (Puzzle::default(), dice.within(3, 4) as usize, dice.within(62, 72));
        let marks: Vec<Number> = (0..size).map(|_| puzzle.range(0, high)).collect();
        puzzle.rules.push(compared(marks[0].clone(), "==", constant(dice.within(0, 50))));
        let gap = |a: usize, b: usize| weighted(vec![marks[b].clone(), marks[a].clone()], vec![1, -1]);
        puzzle.rules.extend((1..size).map(|at| compared(gap(at - 1, at), ">=", constant(dice.within(1, 9)))));
        let gaps = (0..size).flat_map(|b| (0..b).map(move |a| (a, b))).map(|(a, b)| gap(a, b));
        differ(&mut puzzle, dice, gaps.collect());
        add_objective(&mut puzzle, dice, &marks);
        puzzle.case(dice)
    });
}

#[test]
fn colourings_with_interchangeable_values() {
    compare(60, |dice| {
        let (mut puzzle, colors) = (Puzzle::default(), dice.within(2, 5));
        let xs: Vec<Number> = (0..dice.within(4, 11)).map(|_| puzzle.range(1, colors)).collect();
        for _ in 0..dice.within(3, 3 * xs.len() as i64) {
            let size = if dice.one_in(6) { 3 } else { 2 };
            let clique = pick(dice, &xs, size, size);
            differ(&mut puzzle, dice, clique);
        }
        if dice.one_in(3) {
            let sign = ["==", "!=", "<="][dice.below(3)];
            puzzle.rules.push(compared(xs[dice.below(xs.len())].clone(), sign, constant(2)));
        }
        add_objective(&mut puzzle, dice, &xs);
        puzzle.case(dice)
    });
}

/// Too large for brute force, but built round a colouring, so there must be one.
#[test]
fn local_search_finds_planted_colourings() {
    for seed in 0..3 {
        let mut dice = Dice(seed);
        let pairs = (1..=200).flat_map(|a| (1..a).map(move |b| [a, b]));
        let borders: Vec<_> = pairs.filter(|[a, b]| a % 8 != b % 8 && dice.one_in(3)).collect();
        let text = format!("kind = \"map-coloring\"\n[given]\nborders = {borders:?}\nmax_colors = 8\n");
        let result = crate::support::result(&text, &["--any", "--threads", "1"]);
        assert_eq!(result["stats"]["methods"], serde_json::json!(["local search"]));
        let color = |country: i32| &result["solutions"][0]["colors"][country.to_string()];
        assert!(borders.iter().all(|&[a, b]| color(a).is_number() && color(a) != color(b)));
    }
}

#[test]
fn covers_counts_and_clauses() {
    compare(70, |dice| {
        let mut puzzle = Puzzle::default();
        let xs: Vec<Condition> = (0..dice.within(8, 22)).map(|_| puzzle.boolean()).collect();
        let sorts = [2, 2, 4, 6][dice.below(4)];
        for _ in 0..dice.within(3, xs.len() as i64) {
            let group = pick(dice, &xs, 2, 7);
            let rules = match dice.below(sorts) {
                0 => vec![compared(count(group), "==", constant(1))],
                1 => vec![compared(count(group), "<=", constant(1))],
                2 | 3 => (0..3)
                    .map(|_| {
                        pick(dice, &xs, 3, 3)
                            .into_iter()
                            .map(|it| if dice.one_in(2) { not(it) } else { it })
                            .reduce(or)
                            .unwrap()
                    })
                    .collect(),
                _ => vec![compared(count(group), ["==", "<=", ">="][dice.below(3)], constant(2))],
            };
            puzzle.rules.extend(rules);
        }
        add_objective(&mut puzzle, dice, &as_numbers(&xs));
        puzzle.case(dice)
    });
}

#[test]
fn knapsacks_and_subset_sums() {
    compare(40, |dice| {
        let mut puzzle = Puzzle::default();
        let xs = as_numbers(&(0..dice.within(6, 13)).map(|_| puzzle.boolean()).collect::<Vec<_>>());
        for _ in 0..[1, 1, 1, 2][dice.below(4)] {
            let weights: Vec<i64> = xs.iter().map(|_| dice.within(-3, 30)).collect();
            let capacity = constant(weights.iter().sum::<i64>() * dice.within(2, 7) / 10);
            puzzle.rules.push(compared(
                weighted(xs.clone(), weights),
                ["==", "<=", ">="][dice.below(3)],
                capacity,
            ));
        }
        let most = [1, 40][dice.below(2)];
        puzzle.objective = (!dice.one_in(4))
            .then(|| weighted(xs.clone(), xs.iter().map(|_| dice.within(most / -9, most)).collect()));
        puzzle.case(dice)
    });
}

fn truths(terms: &[Condition], at: &[i64]) -> Vec<bool> {
    terms.iter().map(|term| (term.meaning)(at)).collect()
}

#[test]
fn runs_along_rows_and_columns() {
    compare(40, |dice| {
        let (mut puzzle, height, width) =
            (Puzzle::default(), dice.within(1, 4) as usize, dice.within(3, 7) as usize);
        let cells: Vec<Condition> = (0..height * width).map(|_| puzzle.boolean()).collect();
        let picture: Vec<i64> = cells.iter().map(|_| dice.within(0, 1)).collect();
        let runs = |line: &[Condition], at: &[i64]| -> Vec<usize> {
            truths(line, at).split(|&on| !on).map(<[bool]>::len).filter(|&len| len > 0).collect()
        };
        let columns = (0..width).map(|column| cells.iter().skip(column).step_by(width).cloned().collect());
        for line in cells.chunks(width).map(<[Condition]>::to_vec).chain(columns) {
            let clue = runs(&line, &picture);
            if !dice.one_in(4) {
                let text = format!("(runs([{}]) == {clue:?})", texts(&line));
                puzzle.require(dice, term(text, reach(&line), move |at| runs(&line, at) == clue));
            }
        }
        puzzle.case(dice)
    });
}

fn is_one_group(nodes: &[bool], links: &[(usize, usize)]) -> bool {
    let mut reached: Vec<usize> = (0..nodes.len()).filter(|&node| nodes[node]).take(1).collect();
    let mut done = 0;
    while let Some(&node) = reached.get(done) {
        for other in
            links.iter().filter(|link| link.0 == node || link.1 == node).map(|link| link.0 + link.1 - node)
        {
            if nodes[other] && !reached.contains(&other) {
                reached.push(other);
            }
        }
        done += 1;
    }
    reached.len() == nodes.iter().filter(|&&on| on).count()
}

fn grid_links(height: usize, width: usize) -> Vec<(usize, usize)> {
    let across = (1..height * width).filter(|at| at % width != 0).map(|at| (at - 1, at));
    let mut links: Vec<_> = across.chain((width..height * width).map(|at| (at - width, at))).collect();
    links.sort_by_key(|link| link.1);
    links
}

/// Unknowns for a few of many places, so that the graph is large and brute force still ends.
fn mostly_known(puzzle: &mut Puzzle, dice: &mut Dice, size: usize, open: usize) -> Vec<Condition> {
    let open = dice.sample(size, open);
    let mut place = |at| match !dice.one_in(5) {
        _ if open.contains(&at) => puzzle.boolean(),
        on => term(on.to_string(), 0, move |_| on),
    };
    (0..size).map(&mut place).collect()
}

fn add_counts(puzzle: &mut Puzzle, dice: &mut Dice, among: &[Condition]) {
    for _ in 0..dice.within(0, 5) {
        let sign = ["==", "<=", ">="][dice.below(3)];
        puzzle.rules.push(compared(count(pick(dice, among, 3, 5)), sign, constant(2)));
    }
    add_objective(puzzle, dice, &as_numbers(among));
}

#[test]
fn connected_cells_and_graphs() {
    compare(50, |dice| {
        let (mut puzzle, height, width) =
            (Puzzle::default(), dice.within(2, 8) as usize, dice.within(2, 8) as usize);
        let (links, has_links) = (grid_links(height, width), dice.one_in(2));
        let nodes = mostly_known(&mut puzzle, dice, height * width, if has_links { 5 } else { 12 });
        let joins = if has_links { mostly_known(&mut puzzle, dice, links.len(), 7) } else { Vec::new() };
        let text = if has_links {
            let pairs =
                links.iter().zip(&joins).map(|((a, b), on)| format!("({}, {}): {}", a + 1, b + 1, on.text));
            format!("connected([{}], {{{}}})", texts(&nodes), joined(pairs, ", "))
        } else {
            format!(
                "connected([{}])",
                joined(nodes.chunks(width).map(|row| format!("[{}]", texts(row))), ", ")
            )
        };
        let all = [nodes.clone(), joins.clone()].concat();
        let rule = term(text, reach(&all), move |at| {
            let on = truths(&joins, at);
            let live: Vec<_> =
                links.iter().zip(0..).filter(|it| !has_links || on[it.1]).map(|it| *it.0).collect();
            is_one_group(&truths(&nodes, at), &live)
        });
        puzzle.require(dice, rule);
        let open: Vec<Condition> = all.into_iter().filter(|it| it.reach > 0).collect();
        add_counts(&mut puzzle, dice, &open);
        puzzle.case(dice)
    });
}

#[test]
fn single_loops() {
    compare(40, |dice| {
        let (mut puzzle, height, width) =
            (Puzzle::default(), dice.within(2, 5) as usize, dice.within(2, 5) as usize);
        let mut links = grid_links(height, width);
        links.extend((height > 2 && dice.one_in(2)).then_some((0, height * width - 1)));
        let joins: Vec<Condition> = links.iter().map(|_| puzzle.boolean()).collect();
        let round = |node: usize| -> Vec<Condition> {
            links
                .iter()
                .zip(&joins)
                .filter(|(link, _)| link.0 == node || link.1 == node)
                .map(|it| it.1.clone())
                .collect()
        };
        let degrees: Vec<Number> = (0..height * width).map(|node| count(round(node))).collect();
        let is_even = |degree: &Number| {
            or(compared(degree.clone(), "==", constant(0)), compared(degree.clone(), "==", constant(2)))
        };
        let evens: Vec<Condition> = degrees.iter().map(is_even).collect();
        let pairs = links.iter().zip(&joins).map(|((a, b), on)| format!("({a}, {b}): {}", on.text));
        let (text, own, local) = (format!("loop({{{}}})", joined(pairs, ", ")), joins.clone(), evens.clone());
        let rule = term(text, reach(&joins), move |at| {
            let live: Vec<_> = links.iter().zip(truths(&own, at)).filter(|it| it.1).map(|it| *it.0).collect();
            let nodes: Vec<bool> = degrees.iter().map(|degree| (degree.meaning)(at) != Some(0)).collect();
            !live.is_empty() && !truths(&local, at).contains(&false) && is_one_group(&nodes, &live)
        });
        if joins.len() < 14 {
            puzzle.require(dice, rule);
        } else {
            puzzle.rules.push(rule);
            puzzle.shortcuts = evens;
        }
        add_counts(&mut puzzle, dice, &joins);
        puzzle.case(dice)
    });
}

#[test]
fn circuits() {
    compare(40, |dice| {
        let (mut puzzle, size) = (Puzzle::default(), dice.within(2, 10) as usize);
        let mut onward = |_| {
            let choices = dice.within(2, 4) as usize;
            let mut targets: Vec<i64> =
                dice.sample(size, choices).into_iter().map(|at| at as i64 + 1).collect();
            targets.sort_unstable();
            puzzle.number(targets, false)
        };
        let next: Vec<Number> = (0..size).map(&mut onward).collect();
        let rule = term(format!("circuit([{}])", texts(&next)), size, move |at| {
            std::iter::successors(Some(at[0]), |&node| Some(at[node as usize - 1]))
                .take(size)
                .position(|node| node == 1)
                == Some(size - 1)
        });
        if size < 8 {
            puzzle.require(dice, rule);
        } else {
            puzzle.rules.push(rule);
            puzzle.shortcuts.extend((2..size).map(|end| all_different(next[..end].to_vec())));
        }
        add_objective(&mut puzzle, dice, &next);
        puzzle.case(dice)
    });
}

/// One bound of a sum can leave a variable only values that its other bound rules out.
#[test]
fn a_sum_explains_a_conflict_in_a_domain_with_holes() {
    let text = r#"
        [find]
        x = { for = "k in 0..6", in = "1..7" }
        tie = "bool"
        [rules]
        a = "all_different(x)"
        b = "x[5] + x[6] + x[0] + x[4] + x[3] == 18"
        c = "x[0] < x[5]"
        d = "count([x[5] + x[3] + x[2] + x[0] == 18]) == count([tie])"
        [solve]
        maximize = "max(x)"
    "#;
    assert_eq!(
        crate::support::result(text, &["--count", "--learning", "on", "--threads", "1"])["count"],
        240
    );
}

#[test]
fn all_different_holds_on_vast_numbers() {
    let text = r#"
        [find]
        x = { for = "k in 1..3", in = "0..10 ** 6" }
        [rules]
        small = "sum(x) <= 4"
        apart = "all_different(10 ** 20 + each for each in x)"
    "#;
    assert_eq!(crate::support::result(text, &["--count"])["count"], 12);
}
