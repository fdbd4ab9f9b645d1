//! Walks in a small open patch of a large board, written in many ways, against a walk of every path.

use super::{Case, Dice, compare, joined};
use std::collections::BTreeMap;

type Cell = (i64, i64);

const SIDES: [Cell; 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
const AROUND: [Cell; 8] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

struct Walk {
    /// The cost of entering each open cell.
    open: BTreeMap<Cell, i64>,
    steps: Vec<Cell>,
    goal: Cell,
}

impl Walk {
    fn costs(&self, path: &mut Vec<Cell>, cost: i64, out: &mut Vec<i64>) {
        let at = path[path.len() - 1];
        if at == self.goal {
            return out.push(cost);
        }
        for next in self.steps.iter().map(|step| (at.0 + step.0, at.1 + step.1)) {
            if let Some(price) = self.open.get(&next).filter(|_| !path.contains(&next)) {
                path.push(next);
                self.costs(path, cost + price, out);
                path.pop();
            }
        }
    }
}

fn state_and_loop(dice: &mut Dice, start: Cell, touches: bool) -> (String, String) {
    let (near, steps) = if touches { ("touching", &AROUND[..]) } else { ("neighbors", &SIDES[..]) };
    let source = match dice.below(3) {
        0 => format!("next in {near}(board, at)"),
        1 => format!("next in [at + step for step in {steps:?} ++ {:?}]", &steps[..2]),
        _ => format!("step in {steps:?}, next in [at + step]"),
    };
    let domain = ["cells(board)", "reverse(cells(board))", "[c for c in cells(board) if c[1] + c[2] != 60]"];
    match dice.below(4) {
        3 => (
            format!(
                "[state]\nr = {{ in = \"1..height(board)\", start = {} }}\nc = {{ in = \"1..width(board)\", start = {} }}\n[let]\nat = \"(r, c)\"\n",
                start.0, start.1
            ),
            format!("for = \"{source}\"\nthen = [\"r = next[1]\", \"c = next[2]\"]"),
        ),
        at => (
            format!("[state]\nat = {{ in = \"{}\", start = \"{start:?}\" }}\n[let]\n", domain[at]),
            format!("for = \"{source}\"\nthen = \"at = next\""),
        ),
    }
}

#[test]
fn walks_on_large_boards_agree_with_a_walk_of_every_path() {
    compare(24, |dice| {
        let (height, width) = [(66, 67), (3, 1_400), (70, 62)][dice.below(3)];
        let corner = ([0, height - 3][dice.below(2)], [0, width - 3][dice.below(2)]);
        let (touches, is_priced, minimizes) = (dice.one_in(3), dice.one_in(2), dice.one_in(2));
        let patch = dice
            .sample(9, 7)
            .into_iter()
            .map(|at| (corner.0 + at as i64 / 3 + 1, corner.1 + at as i64 % 3 + 1));
        let patch: Vec<Cell> = patch.collect();
        // Cells at the other edge would be reached by a step that wraps round.
        let traps = (1..=3).map(|row| (corner.0 + row, if corner.1 == 0 { width } else { 1 }));
        let open = patch
            .iter()
            .copied()
            .chain(traps)
            .map(|cell| (cell, if is_priced { dice.within(0, 3) } else { 1 }));
        let walk = Walk {
            open: open.collect(),
            steps: if touches { AROUND.into() } else { SIDES.into() },
            goal: patch[1],
        };
        let mut costs = Vec::new();
        walk.costs(&mut vec![patch[0]], 0, &mut costs);
        let wall = ["#", "9"][dice.below(2)];
        let symbol = |cell| walk.open.get(&cell).map_or(wall.to_string(), i64::to_string);
        let rows = joined((1..=height).map(|r| joined((1..=width).map(|c| symbol((r, c))), "")), "\n");
        let (state, action) = state_and_loop(dice, patch[0], touches);
        let when = [
            "board[next] in 0..3",
            "get(board, next, 9) not in ['#', 9]",
            "next in cells(board) and next not in walls",
        ];
        let text = format!(
            "[given]\ndrawing = '''\n{rows}\n'''\n{state}board = \"grid(drawing)\"\n\
             walls = \"where(board, '#') ++ where(board, 9)\"\n\
             [moves.go]\n{action}\nwhen = \"{}\"\ncost = \"{}\"\n[solve]\nuntil = \"at == {:?}\"\n{}",
            when[dice.below(3)],
            if is_priced { "board[next]" } else { "1" },
            walk.goal,
            if minimizes { "minimize = \"cost\"\n" } else { "" }
        );
        let best = costs.iter().copied().min().filter(|_| minimizes);
        let count = costs.iter().filter(|&&cost| best.is_none_or(|best| cost == best)).count() as u64;
        Some(Case { text, count, objective: best })
    });
}
