//! `group_size`, `same_group`, `same_shape`, `divides` and `paths`, on boards of colours and on boards of links.

use super::{Case, Dice, compare, joined};
use std::collections::BTreeSet;

type Cell = (i64, i64);

/// The true links of one candidate.
struct Candidate {
    links: BTreeSet<(Cell, Cell)>,
}

impl Candidate {
    fn near(&self, (r, c): Cell) -> Vec<Cell> {
        let sides = [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)].into_iter();
        sides.filter(|&other| self.links.contains(&((r, c).min(other), (r, c).max(other)))).collect()
    }

    fn group(&self, start: Cell) -> BTreeSet<Cell> {
        let (mut group, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(cell) = pending.pop() {
            if group.insert(cell) {
                pending.extend(self.near(cell));
            }
        }
        group
    }

    /// The least of the group's eight images, each moved to the origin.
    fn shape(&self, start: Cell) -> Vec<Cell> {
        let mut cells: Vec<Cell> = self.group(start).into_iter().collect();
        let mut images = Vec::new();
        for turn in 0..8 {
            cells = cells.iter().map(|&(r, c)| if turn == 4 { (c, r) } else { (c, -r) }).collect();
            cells.sort();
            images.push(cells.iter().map(|(r, c)| (r - cells[0].0, c - cells[0].1)).collect());
        }
        images.into_iter().min().unwrap()
    }

    fn has_paths(&self, ends: &[Cell]) -> bool {
        let mut used = BTreeSet::new();
        for pair in ends.chunks(2) {
            let path = self.group(pair[0]);
            let degree = |cell: &Cell| if pair.contains(cell) { 1 } else { 2 };
            if !path.contains(&pair[1]) || path.iter().any(|cell| self.near(*cell).len() != degree(cell)) {
                return false;
            }
            used.extend(path);
        }
        self.links.iter().all(|(a, _)| used.contains(a))
    }
}

struct Condition {
    text: String,
    holds: Box<dyn Fn(&Candidate) -> bool>,
}

fn condition(text: String, holds: impl Fn(&Candidate) -> bool + 'static) -> Condition {
    Condition { text, holds: Box::new(holds) }
}

fn edges(cells: &[Cell]) -> Vec<(Cell, Cell)> {
    let onward = cells.iter().flat_map(|&(r, c)| [((r, c), (r, c + 1)), ((r, c), (r + 1, c))]);
    onward.filter(|(_, b)| cells.contains(b)).collect()
}

/// About the board `x`, and some of its `cells`.
fn any_condition(dice: &mut Dice, cells: &[Cell], has_links: bool) -> Condition {
    let picked: Vec<Cell> = dice.sample(cells.len(), 6).into_iter().map(|at| cells[at]).collect();
    let (a, b, size) = (picked[0], picked[1], dice.within(1, 6) as usize);
    let all = cells.to_vec();
    match dice.below(if has_links { 11 } else { 8 }) {
        0 | 1 => condition(format!("group_size(x, {a:?}) == {size}"), move |it| it.group(a).len() == size),
        2 => condition(format!("group_size(x, {a:?}) < group_size(x, {b:?})"), move |it| {
            it.group(a).len() < it.group(b).len()
        }),
        3 => condition(format!("same_group(x, {a:?}, {b:?})"), move |it| it.group(a).contains(&b)),
        4 | 5 => condition(format!("same_shape(x, {a:?}, {b:?})"), move |it| it.shape(a) == it.shape(b)),
        6 => condition(format!("count(group_of(x, {a:?})[c] for c in {all:?}) >= {size}"), move |it| {
            it.group(a).iter().filter(|cell| all.contains(cell)).count() >= size
        }),
        7 => condition(format!("all(group_size(x, c) in [2, {size}] for c in {picked:?})"), move |it| {
            picked.iter().all(|&cell| [2, size].contains(&it.group(cell).len()))
        }),
        8 => condition("divides(x)".into(), move |it| {
            edges(&all).iter().all(|&(a, b)| it.links.contains(&(a, b)) == it.group(a).contains(&b))
        }),
        _ => {
            let ends = picked[..2 * dice.within(1, 3) as usize].to_vec();
            let pairs = joined(ends.chunks(2).map(|pair| format!("{pair:?}")), ", ");
            condition(format!("paths(x, [{pairs}])"), move |it| it.has_paths(&ends))
        }
    }
}

fn any_rule(dice: &mut Dice, cells: &[Cell], has_links: bool) -> Condition {
    let Condition { text, holds } = any_condition(dice, cells, has_links);
    match dice.below(6) {
        0 => condition(format!("not ({text})"), move |it| !holds(it)),
        1 => {
            let other = any_condition(dice, cells, has_links);
            condition(format!("({text}) == ({})", other.text), move |it| holds(it) == (other.holds)(it))
        }
        _ => Condition { text, holds },
    }
}

fn rectangle(height: i64, width: i64) -> Vec<Cell> {
    (1..=height).flat_map(|r| (1..=width).map(move |c| (r, c))).collect()
}

fn case(
    dice: &mut Dice,
    head: String,
    cells: &[Cell],
    has_links: bool,
    candidates: &[Candidate],
) -> Option<Case> {
    let rules: Vec<Condition> = (0..dice.within(1, 4)).map(|_| any_rule(dice, cells, has_links)).collect();
    let count = candidates.iter().filter(|it| rules.iter().all(|rule| (rule.holds)(it))).count() as u64;
    let lines = rules.iter().enumerate().map(|(at, rule)| format!("r{at} = \"{}\"", rule.text));
    // A guess must change no count, whether it is right or wrong.
    let guess = any_condition(dice, cells, has_links).text;
    let text = format!("{head}\n[rules]\n{}\n[solve]\nguess = \"{guess}\"\n", joined(lines, "\n"));
    (count > 0 || dice.one_in(4)).then_some(Case { text, count, objective: None })
}

#[test]
fn groups_of_equal_cells() {
    compare(30, |dice| {
        let (height, width, colours) = [(3, 3, 2u32), (2, 5, 2), (2, 3, 3)][dice.below(3)];
        let open = rectangle(height, width);
        // With a margin of known cells, a size has too many values for a small variable.
        let (height, width) = if dice.one_in(3) { (9, 8) } else { (height, width) };
        let board = edges(&rectangle(height, width));
        let candidates = (0..colours.pow(open.len() as u32)).map(|code| {
            let colour = |cell: Cell| match open.iter().position(|&other| other == cell) {
                Some(at) => code / colours.pow(at as u32) % colours,
                None => (cell.0 + cell.1 / 2) as u32 % 3,
            };
            Candidate { links: board.iter().copied().filter(|&(a, b)| colour(a) == colour(b)).collect() }
        });
        let head = format!(
            "[let]\nx = \"{{c: get(y, c, (c[1] + c[2] // 2) % 3) for c in cells({height}, {width})}}\"\n\
             [find]\ny = {{ for = \"c in {open:?}\", in = \"0..{}\" }}",
            colours - 1
        );
        case(dice, head, &open, false, &candidates.collect::<Vec<_>>())
    });
}

#[test]
fn groups_of_linked_cells() {
    compare(30, |dice| {
        let (height, width) = [(3, 3), (2, 4), (2, 4)][dice.below(3)];
        let cells = rectangle(height, width);
        let board = edges(&cells);
        let candidates = (0..1u32 << board.len()).map(|code| Candidate {
            links: (0..board.len()).filter(|at| code >> at & 1 == 1).map(|at| board[at]).collect(),
        });
        let head = format!("[find]\nx = {{ for = \"(a, b) in edges({height}, {width})\", in = \"bool\" }}");
        case(dice, head, &cells, true, &candidates.collect::<Vec<_>>())
    });
}
