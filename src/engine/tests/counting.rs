//! The methods that count without listing, against plain enumeration, on models too large for brute force.

use super::draft::ModelDraft;
use super::families;
use super::tape::{self, Tape};
use crate::engine::{CountShard, Engine, Method, Strategy, shard_cubes};
use crate::limits::Budget;
use crate::model::{
    ConstraintKind, Domains, Fact, Graph, IDENTITY, Link, Model, Role, Shape, Sum, Term, Var,
};
use num_bigint::BigUint;
use std::sync::Arc;

/// A model with more solutions is skipped.
const MOST_LISTED: u64 = 20_000;

/// Counts in several ways, and gives all methods that had a part in that.
fn compare(cases: u64, family: impl Fn(&mut ModelDraft)) -> Vec<Method> {
    let make = |tape: &mut Tape| {
        let mut draft = ModelDraft::new(tape);
        family(&mut draft);
        Arc::new(draft.finish())
    };
    let mut methods = Vec::new();
    let mut with_solutions = 0;
    tape::for_all(cases, make, |model| {
        let budget = Budget::new(None, None);
        let Some(listed) = listed(model, &budget) else { return };
        with_solutions += u64::from(listed > BigUint::ZERO);
        for strategy in [Strategy::Forced(Method::Sweep), Strategy::Hurried] {
            let mut engine = Engine::new(&budget, 1);
            engine.learning = strategy;
            assert_eq!(engine.count(model.clone()).solutions, listed, "{strategy:?}");
            let own_shard =
                |index| engine.count_shard(model.clone(), CountShard { index, count: 3 }).solutions;
            assert_eq!((0..3).map(own_shard).sum::<BigUint>(), listed, "{strategy:?} in shards");
            methods.append(&mut engine.stats.methods);
        }
        let in_cubes = |index| {
            let mut engine = Engine::new(&budget, 1);
            engine.learning = Strategy::Forced(Method::Sweep);
            engine.cubes = shard_cubes(model, index, 2, &budget).unwrap();
            engine.count(model.clone()).solutions
        };
        assert_eq!((0..2).map(in_cubes).sum::<BigUint>(), listed, "in cubes");
    });
    assert!(3 * with_solutions >= cases, "only {with_solutions} of {cases} cases had solutions to compare");
    assert!(methods.contains(&Method::Sweep));
    methods
}

fn listed(model: &Arc<Model>, budget: &Budget) -> Option<BigUint> {
    let mut engine = Engine::new(budget, 1);
    engine.learning = Strategy::Forced(Method::Backtracking);
    let mut seen = 0;
    let mut goes_on = |_: &Domains| {
        seen += 1;
        seen < MOST_LISTED
    };
    let (count, _) = engine.enumerate(model.clone(), None, Some(&mut goes_on));
    (count < MOST_LISTED).then(|| count.into())
}

fn add_extra_rules(draft: &mut ModelDraft) {
    for _ in 0..draft.tape.pick(&[0, 0, 1, 2]) {
        families::add_any_rule(draft);
    }
}

/// The cells of a board, and its pairs of neighbours.
fn board(draft: &mut ModelDraft, most_cells: i64) -> (usize, Vec<(u32, u32)>) {
    let width = draft.tape.within(2, 4) as u32;
    let cells = width * draft.tape.within(2, most_cells / i64::from(width)) as u32;
    let mut pairs: Vec<(u32, u32)> = (width..cells).map(|cell| (cell - width, cell)).collect();
    pairs.extend((0..cells).filter(|cell| cell % width > 0).map(|cell| (cell - 1, cell)));
    if draft.tape.one_in(3) {
        pairs.extend((width..cells).filter(|cell| cell % width > 0).map(|cell| (cell - width - 1, cell)));
    }
    (cells as usize, pairs)
}

fn all_differ(draft: &mut ModelDraft, vars: &[Var]) {
    for value in 0..vars[0].size() {
        let is_exact = vars.len() == vars[0].size() as usize;
        draft.model.add_group(&mut vars.iter().map(|var| var.is(value)).collect(), is_exact);
    }
}

#[test]
fn interchangeable_values_and_lines() {
    let methods = compare(30, |draft| {
        let size = draft.tape.within(3, 4) as usize;
        let height = draft.tape.within(2, size as i64) as usize;
        let cells = draft.smalls(height * size, size as u32);
        for line in 0..size {
            all_differ(draft, &cells[line..].iter().copied().step_by(size).collect::<Vec<_>>());
        }
        for row in cells.chunks(size) {
            all_differ(draft, row);
        }
        add_extra_rules(draft);
    });
    assert!(methods.contains(&Method::Symmetry));
}

#[test]
fn permutations_with_forbidden_places() {
    let methods = compare(25, |draft| {
        let size = draft.tape.within(4, 6) as u32;
        let places = draft.smalls(size as usize, size);
        for (place, own) in places.iter().zip(0..) {
            if !draft.tape.one_in(5) {
                draft.clause(&[], &[!place.is(own)]);
            }
        }
        all_differ(draft, &places);
        add_extra_rules(draft);
    });
    assert!(methods.contains(&Method::Symmetry));
}

#[test]
fn matrices_and_colorings() {
    assert!(compare(25, families::line_sums).contains(&Method::Symmetry));
    assert!(compare(25, families::coloring).contains(&Method::Symmetry));
}

/// The same clauses round every pair of neighbours, so that clauses share their tails and symmetries move those.
#[test]
fn clauses_on_a_board() {
    compare(30, |draft| {
        let (count, pairs) = board(draft, 12);
        let cells = draft.smalls(count, 2);
        let (first, second) = (draft.tape.below(2) as u32, draft.tape.below(2) as u32);
        let is_dominating = draft.tape.one_in(2);
        for (cell, own) in cells.iter().zip(0..) {
            let near = pairs
                .iter()
                .filter(|&&(a, b)| a == own || b == own)
                .map(|&(a, b)| cells[(a + b - own) as usize]);
            if is_dominating {
                draft.clause(&[cell.is(first)], &near.map(|other| other.is(second)).collect::<Vec<_>>());
                continue;
            }
            for other in near {
                draft.clause(&[], &[cell.is(first), other.is(second)]);
            }
        }
        if draft.tape.one_in(2) {
            let most = draft.tape.within(2, 6).into();
            let fewest = draft.tape.pick(&[0, most]);
            draft.count_between(
                &[],
                &cells.iter().map(|cell| cell.is(second)).collect::<Vec<_>>(),
                fewest,
                most,
            );
        }
        add_extra_rules(draft);
    });
}

#[test]
fn regions_and_loops_on_a_board() {
    compare(40, |draft| {
        let shape = draft.tape.pick(&[Shape::Connected, Shape::Loop]);
        let (count, pairs) = board(draft, 12);
        let mut element = |is_open: bool| match draft.tape.one_in(8) {
            false if is_open => draft.small(2, Role::Shown).is(1),
            _ => Fact::TRUE,
        };
        let nodes = (0..count).map(|_| element(shape == Shape::Connected)).collect();
        let links =
            pairs.iter().map(|&(from, to)| Link { from, to, fact: element(shape == Shape::Loop) }).collect();
        draft.graph(&[], Graph { shape, nodes, links });
        if draft.vars().len() >= 3 {
            add_extra_rules(draft);
        }
    });
}

/// Circuits on a board, and paths through it, which are circuits with a link from every cell to the first.
#[test]
fn circuits_and_paths_on_a_board() {
    compare(40, |draft| {
        let (count, pairs) = board(draft, 12);
        let mut arcs: Vec<(u32, u32)> = pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).collect();
        if draft.tape.one_in(2) {
            arcs.extend((1..count as u32).map(|cell| (cell, 0)));
            arcs.sort_unstable();
            arcs.dedup();
        }
        let links = families::successor_links(draft, count as u32, arcs);
        draft.graph(&[], Graph { shape: Shape::Circuit, nodes: vec![Fact::TRUE; count], links });
        if draft.vars().len() >= 3 && draft.tape.one_in(3) {
            add_extra_rules(draft);
        }
    });
}

#[test]
fn sums_of_wide_variables() {
    compare(30, |draft| {
        let total = draft.tape.within(20, 70);
        let mut sum = Sum::default();
        for _ in 0..draft.tape.within(3, 4) {
            let coin = draft.tape.within(1, 6);
            let var = draft.wide(total / coin, Role::Shown);
            let fewest = draft.tape.pick(&[0, 0, 2]);
            draft.clause(&[], &[var.at_least(fewest)]);
            sum.terms.push(Term { var, table: IDENTITY, scale: coin.into() });
        }
        let low = total - draft.tape.pick(&[0, 0, 3]);
        draft.post(&[], ConstraintKind::Between { sum, low: low.into(), high: total.into() });
        add_extra_rules(draft);
    });
}

#[test]
fn an_estimate_comes_near_the_count() {
    let mut model = Model::default();
    let mut sum = Sum::default();
    for scale in 1..=60 {
        let var = model.domains.add_small(2);
        model.vars.push((var, Role::Shown));
        sum.terms.push(Term { var, table: IDENTITY, scale });
    }
    let kind = ConstraintKind::Between { sum, low: 0, high: 700 };
    model.constraints.push(crate::model::Constraint { guards: Vec::new(), kind, implied: false });
    let model = Arc::new(model);
    let exact = Engine::new(&Budget::new(None, None), 1).count(model.clone());
    let stopped = Engine::new(&Budget::new(None, None).part(3), 1).count(model);
    assert!(exact.ending.is_ok() && exact.estimate.is_none());
    assert!(stopped.ending.is_err() && stopped.solutions < exact.solutions);
    let ratio = stopped.estimate.unwrap().exp2() / exact.solutions.to_string().parse::<f64>().unwrap();
    assert!((0.8..1.25).contains(&ratio), "{ratio}");
}
