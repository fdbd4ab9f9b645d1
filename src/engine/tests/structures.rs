//! Sorts of random models with a structure that the engine has to recover, or that one method is made for.

use super::draft::ModelDraft;
use super::families::add_any_rule;
use crate::model::{ConstraintKind, DomainView, Fact, Graph, IDENTITY, Link, Role, Shape, Sum, Term, Var};

fn linear(terms: &[(Var, i128)]) -> Sum {
    let mut terms: Vec<Term> =
        terms.iter().map(|&(var, scale)| Term { var, table: IDENTITY, scale }).collect();
    terms.sort_by_key(|term| term.var);
    Sum { terms: terms.into(), constant: 0 }
}

fn sometimes_minimize(draft: &mut ModelDraft, vars: &[Var]) {
    if draft.tape.one_in(2) {
        let cost = draft.sum(vars);
        draft.minimize(cost);
    }
}

/// Tasks on one machine, with a variable for the order of each two.
pub fn schedule(draft: &mut ModelDraft) {
    let durations: Vec<i128> = (0..draft.tape.within(3, 4)).map(|_| draft.tape.within(1, 3).into()).collect();
    let horizon = durations.iter().sum::<i128>() as i64 - draft.tape.within(0, 2);
    let starts: Vec<Var> = durations.iter().map(|_| draft.wide(horizon, Role::Shown)).collect();
    for second in 0..starts.len() {
        for first in 0..second {
            let order = draft.small(2, Role::Derived);
            for (before, after, guard) in [(first, second, order.is(0)), (second, first, order.is(1))] {
                let sum = linear(&[(starts[after], 1), (starts[before], -1)]);
                draft.post(&[guard], ConstraintKind::Between { sum, low: durations[before], high: 99 });
            }
        }
    }
    for fact in draft.facts(&starts, 0, 3) {
        draft.model.restrict(fact);
    }
    sometimes_minimize(draft, &starts);
}

/// A number of which some multiples leave given or unknown remainders.
pub fn remainders(draft: &mut ModelDraft) {
    let number = draft.wide(70, Role::Shown);
    for _ in 0..draft.tape.within(1, 2) {
        let scale: i128 = draft.tape.pick(&[1, 1, 2, -3]);
        let modulus = i128::from(draft.tape.within(9, 15));
        let quotient = draft.wide(8, Role::Helper);
        let mut terms = vec![(number, scale), (quotient, -scale.signum() * modulus)];
        if draft.tape.one_in(2) {
            terms.push((draft.small(3, Role::Shown), -1));
        }
        let total = draft.tape.within(-4, 4).into();
        draft.post(&[], ConstraintKind::Between { sum: linear(&terms), low: total, high: total });
    }
    sometimes_minimize(draft, &[number]);
}

/// Rules that are the same all round a ring of variables, and often for all values. A last rule may spoil that.
pub fn ring(draft: &mut ModelDraft) {
    let size = draft.tape.within(2, 3) as u32;
    let count = draft.tape.within(5, if size == 2 { 11 } else { 7 }) as usize;
    let vars = draft.smalls(count, size);
    let places: Vec<usize> = (0..count).collect();
    for _ in 0..draft.tape.within(1, 4) {
        let offsets = draft.tape.sample(&places, 2, 4);
        let shifts: Vec<u32> = offsets.iter().map(|_| draft.tape.pick(&[0, 0, 0, 1])).collect();
        let is_count = draft.tape.one_in(5);
        for start in 0..count {
            for value in 0..size {
                let fact = |(offset, shift): (&usize, &u32)| {
                    vars[(start + offset) % count].is((value + shift) % size)
                };
                let facts: Vec<Fact> = offsets.iter().zip(&shifts).map(fact).collect();
                if is_count {
                    draft.count_between(&[], &facts, 0, 2);
                } else {
                    draft.clause(&[], &facts.iter().map(|&fact| !fact).collect::<Vec<_>>());
                }
            }
        }
    }
    if draft.tape.one_in(4) {
        add_any_rule(draft);
    }
    if draft.tape.one_in(3) {
        draft.minimize(linear(&vars.iter().map(|&var| (var, 1)).collect::<Vec<_>>()));
    }
}

/// The shortest tour of a few cities, which lie in two clusters so that subtours are tempting.
pub fn tour(draft: &mut ModelDraft) {
    let count = draft.tape.within(4, 6) as u32;
    let next = draft.smalls(count as usize, count);
    let mut links = Vec::new();
    let mut length = Sum::default();
    for (&var, from) in next.iter().zip(0..) {
        draft.model.restrict(!var.is(from));
        links.extend((0..count).filter(|&to| to != from).map(|to| Link { from, to, fact: var.is(to) }));
        let distance = |to: u32| i128::from(draft.tape.within(1, 9)) + 20 * i128::from(from % 2 != to % 2);
        let distances = (0..count).map(distance).collect();
        length.terms.push(Term { var, table: draft.model.tables.add(distances), scale: 1 });
    }
    draft.graph(&[], Graph::new(Shape::Circuit, vec![Fact::TRUE; count as usize], links));
    if draft.tape.one_in(2) {
        let facts = draft.facts(&next, 2, 3);
        draft.clause(&[], &facts);
    }
    draft.minimize(length);
}

/// A knapsack of which several of an item may be taken, beside other rules.
pub fn bounded_knapsack(draft: &mut ModelDraft) {
    let mut items = draft.smalls(3, 3);
    items.extend([draft.small(2, Role::Shown), draft.wide(5, Role::Shown)]);
    let weighted = |draft: &mut ModelDraft| {
        let terms: Vec<(Var, i128)> = items
            .iter()
            .map(|&var| (var, draft.tape.pick(&[1, 1, -1]) * i128::from(draft.tape.within(1, 20))))
            .collect();
        linear(&terms)
    };
    let sum = weighted(draft);
    let high = draft.planted_value(&sum);
    let low = high - draft.tape.pick(&[500, 0, 6]);
    draft.post(&[], ConstraintKind::Between { sum, low, high });
    for _ in 0..draft.tape.within(0, 3) {
        let facts = draft.facts(&items, 1, 2);
        draft.clause(&[], &facts);
    }
    let cost = weighted(draft);
    if !draft.model.domains.is_fixed(items[0]) && draft.tape.one_in(3) {
        add_any_rule(draft);
    }
    draft.minimize(cost);
}
