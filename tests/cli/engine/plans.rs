//! Random puzzles of moves, with cycles, free moves, limits and estimates, against a walk of every plan.

use super::{Case, Dice, compare, joined};
use std::collections::HashMap;

#[derive(Clone)]
enum Change {
    Set(i64),
    Add(i64),
    Copy(usize),
}

/// A variable, whether it must equal or differ from a value, and the value.
type Demand = (usize, bool, i64);

#[derive(Clone)]
struct Move {
    when: Vec<Demand>,
    then: Vec<(usize, Change)>,
    cost: i64,
}

#[derive(Default)]
struct Game {
    highest: Vec<i64>,
    start: Vec<i64>,
    moves: Vec<Move>,
    goal: Vec<Demand>,
    /// No state may meet all of these.
    forbidden: Vec<Demand>,
    max_moves: Option<i64>,
    max_cost: Option<i64>,
    minimizes: bool,
}

fn hold(demands: &[Demand], state: &[i64]) -> bool {
    demands.iter().all(|&(at, equal, value)| (state[at] == value) == equal)
}

fn written(demands: &[Demand]) -> String {
    let each = demands
        .iter()
        .map(|&(at, equal, value)| format!("v[{}] {} {value}", at + 1, if equal { "==" } else { "!=" }));
    joined(each.chain(["true".into()]), " and ")
}

impl Game {
    fn allows(&self, state: &[i64]) -> bool {
        state.iter().zip(&self.highest).all(|(value, high)| (0..=*high).contains(value))
            && (self.forbidden.is_empty() || !hold(&self.forbidden, state))
    }

    fn successors(&self, state: &[i64]) -> Vec<(Vec<i64>, i64)> {
        let make = |each: &Move| {
            let mut next = state.to_vec();
            for (at, change) in &each.then {
                next[*at] = match *change {
                    Change::Set(value) => value,
                    Change::Add(step) => state[*at] + step,
                    Change::Copy(from) => state[from],
                };
            }
            (next, each.cost)
        };
        self.moves
            .iter()
            .filter(|each| hold(&each.when, state))
            .map(make)
            .filter(|it| self.allows(&it.0))
            .collect()
    }

    fn walk(&self, path: &mut Vec<Vec<i64>>, cost: i64, fuel: &mut u32, costs: &mut Vec<i64>) -> Option<()> {
        *fuel = fuel.checked_sub(1)?;
        let state = path[path.len() - 1].clone();
        if self.max_moves.is_some_and(|most| path.len() as i64 > most + 1)
            || self.max_cost.is_some_and(|most| cost > most)
        {
            return Some(());
        }
        if hold(&self.goal, &state) {
            costs.push(cost);
            return Some(());
        }
        for (next, price) in self.successors(&state) {
            if !path.contains(&next) {
                path.push(next);
                self.walk(path, cost + price, fuel, costs)?;
                path.pop();
            }
        }
        Some(())
    }

    /// A lower bound that depends on the first variable alone, and is seldom consistent.
    fn estimate(&self, dice: &mut Dice) -> Vec<i64> {
        let mut states = vec![Vec::new()];
        for &high in &self.highest {
            states = states
                .iter()
                .flat_map(|state| (0..=high).map(move |value| [&state[..], &[value]].concat()))
                .collect();
        }
        let mut left: HashMap<&Vec<i64>, i64> =
            states.iter().map(|state| (state, if hold(&self.goal, state) { 0 } else { 50 })).collect();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for state in &states {
                let best =
                    self.successors(state).iter().map(|(next, cost)| left[next] + cost).min().unwrap_or(50);
                has_changed |= best < left[state];
                left.insert(state, best.min(left[state]));
            }
        }
        let least =
            |value| states.iter().filter(|state| state[0] == value).map(|state| left[state]).min().unwrap();
        (0..=self.highest[0]).map(|value| (least(value) - dice.within(0, 1)).max(0)).collect()
    }

    fn case(mut self, dice: &mut Dice) -> Option<Case> {
        self.minimizes = dice.one_in(2);
        self.max_moves = dice.one_in(3).then(|| dice.within(0, 8));
        self.max_cost = dice.one_in(4).then(|| dice.within(0, 10));
        let mut costs = Vec::new();
        if self.allows(&self.start) {
            self.walk(&mut vec![self.start.clone()], 0, &mut 20_000, &mut costs)?;
        }
        if (costs.is_empty() || hold(&self.goal, &self.start)) && !dice.one_in(8) {
            return None;
        }
        let best = costs.iter().copied().min().filter(|_| self.minimizes);
        // With wide ranges, and a rule in their place, the effects of moves are computed and not listed.
        let (highest, start) = (format!("{:?}[k]", self.highest), &self.start);
        let range = ["100", "900000", &highest, &highest, &highest][dice.below(5)];
        let mut text = format!(
            "[state]\nv = {{ for = \"k in 1..{}\", in = \"0..{range}\", start = \"{start:?}[k]\" }}\n",
            start.len()
        );
        for (each, number) in self.moves.iter().zip(0..) {
            let then = each.then.iter().map(|(at, change)| match change {
                Change::Set(value) => format!("\"v[{}] = {value}\"", at + 1),
                Change::Add(step) => format!("\"v[{0}] = v[{0}] + ({step})\"", at + 1),
                Change::Copy(from) => format!("\"v[{}] = v[{}]\"", at + 1, from + 1),
            });
            let (when, then) = (written(&each.when), joined(then, ", "));
            text += &format!("[moves.m{number}]\nwhen = \"{when}\"\nthen = [{then}]\ncost = {}\n", each.cost);
        }
        text += "[rules]\n";
        if range != highest {
            text += &format!("small = \"all(v[k] <= {highest} for k in keys(v))\"\n");
        }
        if !self.forbidden.is_empty() {
            text += &format!("safe = \"not ({})\"\n", written(&self.forbidden));
        }
        text += &format!("[solve]\nuntil = \"{}\"\n", written(&self.goal));
        let estimate = (dice.one_in(3) && self.start.len() <= 4)
            .then(|| format!("\"{:?}[v[1] + 1]\"", self.estimate(dice)));
        for (key, value) in [
            ("minimize", self.minimizes.then(|| "\"cost\"".to_string())),
            ("max_moves", self.max_moves.map(|most| most.to_string())),
            ("max_cost", self.max_cost.map(|most| most.to_string())),
            ("estimate", estimate),
        ] {
            text.extend(value.map(|value| format!("{key} = {value}\n")));
        }
        let count = costs.iter().filter(|&&cost| best.is_none_or(|best| cost == best)).count() as u64;
        Some(Case { text, count, objective: best })
    }
}

fn costs(dice: &mut Dice) -> (i64, i64) {
    [(1, 1), (1, 1), (2, 2), (0, 1), (0, 3), (1, 4)][dice.below(6)]
}

#[test]
fn random_moves_agree_with_a_walk_of_every_plan() {
    compare(200, |dice| {
        let highest: Vec<i64> = (0..dice.within(1, 4)).map(|_| dice.within(1, 4)).collect();
        let demands = |dice: &mut Dice, least: i64, most: i64| -> Vec<Demand> {
            let size = dice.within(least, most) as usize;
            dice.sample(highest.len(), size)
                .into_iter()
                .map(|at| (at, !dice.one_in(4), dice.within(0, highest[at])))
                .collect()
        };
        let ((cheapest, dearest), only_rises) = (costs(dice), dice.one_in(4));
        let mut game = Game {
            start: highest.iter().map(|&high| dice.within(0, high) * i64::from(!only_rises)).collect(),
            ..Game::default()
        };
        for _ in 0..dice.within(2, 9) {
            let size = dice.within(1, 2) as usize;
            let change = |at: usize| match dice.below(4) {
                _ if only_rises => (at, Change::Add(dice.within(1, 2))),
                0 => (at, Change::Copy(dice.below(highest.len()))),
                1 => (at, Change::Set(dice.within(0, highest[at]))),
                _ => (at, Change::Add([-1, 1, 1, 2][dice.below(4)])),
            };
            let then = Dice(size as u64 + game.moves.len() as u64)
                .sample(highest.len(), size)
                .into_iter()
                .map(change)
                .collect();
            game.moves.push(Move { when: demands(dice, 0, 2), then, cost: dice.within(cheapest, dearest) });
        }
        (game.goal, game.forbidden) =
            (demands(dice, 1, 4), if dice.one_in(3) { demands(dice, 2, 2) } else { Vec::new() });
        Game { highest, ..game }.case(dice)
    });
}

/// Tokens on a random graph: a token moves into the gap, or two tokens swap.
#[test]
fn random_token_games_agree_with_a_walk_of_every_plan() {
    compare(60, |dice| {
        let (size, (cheapest, dearest), has_gap) = (dice.within(3, 6) as usize, costs(dice), !dice.one_in(4));
        let tokens: Vec<i64> =
            (0..size as i64).map(|at| if at > 1 && dice.one_in(4) { at - 1 } else { at }).collect();
        let start = dice.sample(size, size).into_iter().map(|at| tokens[at]).collect();
        let mut game = Game { highest: vec![size as i64 - 1; size], start, ..Game::default() };
        let chords: Vec<Vec<usize>> = (0..dice.within(1, 2)).map(|_| dice.sample(size, 2)).collect();
        for (a, b) in (1..size).map(|at| (at - 1, at)).chain(chords.iter().map(|ends| (ends[0], ends[1]))) {
            for (a, b) in [(a, b), (b, a)].into_iter().take(if has_gap && !dice.one_in(8) { 2 } else { 1 }) {
                let when = if has_gap { vec![(a, true, 0)] } else { Vec::new() };
                let then = vec![(a, Change::Copy(b)), (b, Change::Copy(a))];
                game.moves.push(Move { when, then, cost: dice.within(cheapest, dearest) });
            }
        }
        game.goal =
            tokens.iter().enumerate().skip(dice.below(3)).map(|(at, &token)| (at, true, token)).collect();
        game.case(dice)
    });
}

#[test]
fn a_search_that_outgrows_its_memory_goes_on_depth_first() {
    // There are over two million states, each of nine words.
    let text = r#"
        [state]
        code = { for = "k in 1..9", in = "0..10 ** 12", start = 0 }
        typed = { in = "0..9", start = 0 }
        [moves.type]
        for = "key in 1..5"
        then = ["code[typed + 1] = key", "typed = typed + 1"]
        [solve]
        until = "sum(code) == 45"
        minimize = "cost"
    "#;
    let result = crate::support::result(text, &["--memory-limit", "60M", "--threads", "1"]);
    assert_eq!((&result["objective"], &result["optimal"]), (&9.into(), &true.into()), "{result}");
    assert!(result["stats"]["methods"].to_string().contains("IDA*"));
}
