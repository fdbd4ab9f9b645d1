//! Objectives that look up costs by unknowns with more than 64 values.

use super::{Case, compare};

#[test]
fn costs_by_wide_unknowns() {
    compare(12, |dice| {
        let size = [65, 70, 126, 140][dice.below(4)];
        let spread = [3, 40, 900][dice.below(3)];
        let mut table = || (0..size).map(|_| dice.within(-spread, spread)).collect::<Vec<i64>>();
        let (first, second) = (table(), table());
        let (gap, factor) = (dice.within(0, 60) as usize, dice.within(-2, 3));
        let pairs = (0..size).flat_map(|a| (0..size).map(move |b| (a, b)));
        let allowed = pairs.filter(|&(a, b)| a >= b + gap && a != b);
        let costs: Vec<i64> = allowed.map(|(a, b)| first[a] + factor * second[b] + second[a]).collect();
        let (aim, best) = if dice.one_in(2) {
            ("minimize", costs.iter().min()?)
        } else {
            ("maximize", costs.iter().max()?)
        };
        let text = format!(
            "[given]\nfirst = {first:?}\nsecond = {second:?}\n[find]\na = \"1..{size}\"\nb = \"1..{size}\"\n\
             [rules]\napart = \"a >= b + {gap} and a != b\"\n\
             [solve]\n{aim} = \"first[a] + {factor} * second[b] + second[a]\"\n"
        );
        Some(Case {
            text,
            count: costs.iter().filter(|&cost| cost == best).count() as u64,
            objective: Some(*best),
        })
    });
}
