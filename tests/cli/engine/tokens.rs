//! Sliding puzzles on random graphs, large enough for pattern databases, against a search from both ends.

use super::{Dice, joined};
use crate::support::result;
use std::collections::HashMap;

const PLACES: usize = 12;
type State = [u8; PLACES];

fn successors(state: State, edges: &[[usize; 2]]) -> impl Iterator<Item = State> {
    edges.iter().filter(move |edge| state[edge[0]] == 0).map(move |&[gap, from]| {
        let mut next = state;
        next.swap(gap, from);
        next
    })
}

fn distance(ends: [State; 2], edges: &[[usize; 2]]) -> usize {
    let mut seen = ends.map(|end| HashMap::from([(end, 0)]));
    let mut layers = ends.map(|end| vec![end]);
    for moves in 1.. {
        let side = moves % 2;
        let reached =
            std::mem::take(&mut layers[side]).into_iter().flat_map(|state| successors(state, edges));
        layers[side] = reached.filter(|&next| seen[side].insert(next, moves).is_none()).collect();
        if layers[side].iter().any(|state| seen[1 - side].contains_key(state)) {
            return moves;
        }
    }
    unreachable!()
}

#[test]
fn pattern_databases_find_the_fewest_moves() {
    let mut used = 0;
    for seed in 0..4 {
        let mut dice = Dice(seed);
        let chords = (0..7).map(|_| dice.sample(PLACES, 2)).map(|ends| [ends[0], ends[1]]);
        let ring = (0..PLACES).map(|at| [at, (at + 1) % PLACES]);
        let edges: Vec<[usize; 2]> = ring.chain(chords).flat_map(|[a, b]| [[a, b], [b, a]]).collect();
        let goal: State = std::array::from_fn(|at| at as u8);
        let start = (0..120).fold(goal, |state, _| {
            let next: Vec<State> = successors(state, &edges).collect();
            next[dice.below(next.len())]
        });
        let text = format!(
            r#"
            [state]
            tile = {{ for = "k in 0..11", in = "0..11", start = "[{}][k + 1]" }}
            [moves.slide]
            for = "(gap, from) in {edges:?}"
            when = "tile[gap] == 0"
            then = ["tile[gap] = tile[from]", "tile[from] = 0"]
            [solve]
            until = "all(tile[k] == k for k in 0..11)"
            minimize = "cost"
            "#,
            joined(start, ", ")
        );
        // Left alone, the two-way search would finish first.
        let result =
            result(&text, &["--threads", ["1", "2"][seed as usize % 2], "--method", "pattern databases"]);
        assert_eq!(result["objective"], distance([start, goal], &edges), "{text}");
        used += usize::from(result["stats"]["methods"].to_string().contains("pattern databases"));
    }
    assert!(used >= 2);
}
