//! Every method against brute force, on seeded random models. A failing model is shrunk before it is shown.
//!
//! Each model is asked every question with each method forced, and with `Strategy::Hurried`, under which even
//! small models meet the hand-overs between methods. Each test then asserts that what it is about really ran.
//!
//! A new method of `Method::ALL` for unknowns is forced once it is in `METHODS`. If no family of `families` has
//! the structure that it looks for, add one, and a test here that expects the method to have run.
//!
//! `GORDIAN_ROUNDS=100 cargo test --lib engine::tests` runs a hundred times as many; `GORDIAN_SEED` picks others.

mod brute;
mod counting;
mod draft;
mod families;
mod structures;
mod tape;

use super::{CountShard, Engine, Goal, Method, Strategy, shard_cubes};
use crate::limits::Budget;
use crate::model::{DomainView, Domains, Model, Role};
use brute::ShownValues;
use draft::ModelDraft;
use std::collections::BTreeMap;
use std::sync::Arc;
use tape::Tape;

const METHODS: &[Method] = &[
    Method::Backtracking,
    Method::ExactCover,
    Method::ClauseLearning,
    Method::LocalSearch,
    Method::Knapsack,
    Method::LinearRelaxation,
    Method::BranchAndBound,
    Method::WeighingClauses,
    Method::RandomRestarts,
    Method::Neighbourhoods,
    Method::SymmetryBreaking,
];
/// These are asked only to count.
const COUNTING_METHODS: &[Method] = &[Method::Sweep, Method::Elimination];

/// A model that takes brute force more nodes is skipped.
const MOST_NODES: u64 = 12_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Query {
    /// One solution, or two.
    Few,
    All,
    Count,
    Best,
}

#[derive(Debug)]
struct ModelCase {
    model: Arc<Model>,
    few: usize,
    threads: usize,
    shards: usize,
    /// Whether a count makes its own cubes, as it does where there is no objective.
    splits_itself: bool,
}

/// What one run of the engine did.
#[derive(Debug)]
struct Sighting {
    strategy: Strategy,
    query: Query,
    threads: usize,
    methods: Vec<Method>,
    solutions: usize,
}

#[derive(Default)]
struct Sightings {
    runs: Vec<Sighting>,
}

impl Sightings {
    #[track_caller]
    fn expect(&self, what: &str, test: impl Fn(&Sighting) -> bool) {
        assert!(self.runs.iter().any(test), "no case had {what}");
    }

    /// The method must have answered both when it was forced and when it had to win its turn.
    #[track_caller]
    fn expect_method(&self, method: Method, query: Query) {
        for strategy in [Strategy::Forced(method), Strategy::Hurried] {
            self.expect(&format!("{method:?} on {query:?} under {strategy:?}"), |run| {
                run.strategy == strategy && run.query == query && run.methods.contains(&method)
            });
        }
    }
}

/// Puts one query to each shard, and holds what they say together to the truth. Gives the methods that answered.
fn ask(
    case: &ModelCase,
    strategy: Strategy,
    query: Query,
    truth: &BTreeMap<ShownValues, i64>,
) -> Vec<Method> {
    let model = &case.model;
    let budget = Budget::new(None, None);
    let mut engine = Engine::new(&budget, case.threads);
    engine.learning = strategy;
    let mut found: Vec<Domains> = Vec::new();
    let mut count = num_bigint::BigUint::ZERO;
    for shard in 0..case.shards {
        let splits_itself = case.shards > 1 && case.splits_itself && query == Query::Count;
        if case.shards > 1 && !splits_itself {
            engine.cubes = shard_cubes(model, shard, case.shards, &budget).unwrap();
        }
        let ending = match query {
            Query::Few | Query::Best => {
                let goal = if query == Query::Few { Goal::Collect(case.few) } else { Goal::Minimize };
                let (solutions, ending) = engine.solve(model.clone(), goal);
                assert!(solutions.len() <= case.few);
                found.extend(solutions);
                ending
            }
            Query::All => {
                let mut keep = |solution: &Domains| {
                    found.push(solution.clone());
                    true
                };
                let (_, ending) = engine.enumerate(model.clone(), None, Some(&mut keep));
                ending
            }
            Query::Count => {
                let counted = match splits_itself {
                    true => {
                        engine.count_shard(model.clone(), CountShard { index: shard, count: case.shards })
                    }
                    false => engine.count(model.clone()),
                };
                count += counted.solutions;
                counted.ending
            }
        };
        ending.unwrap();
    }
    let context = format!("{query:?} under {strategy:?}");
    for solution in &mut found {
        // Callers work out the objective from the other variables, so a method need not give it a value.
        if let Some(objective) = model.objective {
            let cost = model.tables.value(&model.objective_sum, |var| solution.low(var));
            solution.fix(objective, cost as i64);
        }
        assert!(brute::is_solution(model, solution), "{context}: {solution:?} is no solution");
    }
    let mut shown: Vec<ShownValues> =
        found.iter().map(|solution| brute::shown_values(model, solution)).collect();
    shown.sort_unstable();
    assert!(shown.windows(2).all(|pair| pair[0] != pair[1]), "{context}: a solution came twice");
    match query {
        Query::Few => assert_eq!(shown.len().min(case.few), truth.len().min(case.few), "{context}"),
        Query::All => assert_eq!(shown.len(), truth.len(), "{context}"),
        Query::Count => assert_eq!(count, truth.len().into(), "{context}"),
        Query::Best => {
            let best = found.iter().filter_map(|solution| Some(solution.low(model.objective?))).min();
            assert_eq!(best, truth.values().copied().min(), "{context}");
        }
    }
    engine.stats.methods
}

/// Compares every method with brute force on models of one family.
fn compare(cases: u64, family: impl Fn(&mut ModelDraft)) -> Sightings {
    let make = |tape: &mut Tape| {
        let few = tape.pick(&[1, 2]);
        let threads = tape.pick(&[1, 1, 1, 3]);
        let shards = tape.pick(&[1, 1, 1, 2]);
        let splits_itself = tape.one_in(2);
        let mut draft = ModelDraft::new(tape);
        family(&mut draft);
        ModelCase { model: Arc::new(draft.finish()), few, threads, shards, splits_itself }
    };
    let mut sightings = Sightings::default();
    let mut compared = 0;
    tape::for_all(cases, make, |case| {
        let Some(truth) = brute::solutions(&case.model, MOST_NODES) else { return };
        compared += 1;
        let queries: &[Query] = if case.model.objective.is_some() {
            &[Query::Best]
        } else {
            &[Query::Few, Query::All, Query::Count]
        };
        let methods = METHODS.iter().chain(COUNTING_METHODS);
        for strategy in methods.copied().map(Strategy::Forced).chain([Strategy::Hurried]) {
            let only_counts =
                matches!(strategy, Strategy::Forced(method) if COUNTING_METHODS.contains(&method));
            for &query in queries.iter().filter(|&&query| query == Query::Count || !only_counts) {
                let methods = ask(case, strategy, query, &truth);
                sightings.runs.push(Sighting {
                    strategy,
                    query,
                    threads: case.threads,
                    methods,
                    solutions: truth.len(),
                });
            }
        }
    });
    assert!(2 * compared >= cases, "brute force managed only {compared} of {cases} cases");
    sightings
}

#[test]
fn every_kind_of_constraint() {
    let sightings = compare(120, families::mixed);
    sightings.expect_method(Method::Backtracking, Query::Few);
    sightings.expect_method(Method::ClauseLearning, Query::Few);
    sightings.expect_method(Method::Sweep, Query::Count);
    sightings.expect("a model without solutions", |run| run.solutions == 0);
    // Past the trial one search lists the rest, and one that learns goes from blocking to flipping.
    let trial = Strategy::Hurried.tuning().race.trial_solutions;
    for method in [Method::Backtracking, Method::ClauseLearning] {
        for threads in [1, 3] {
            sightings.expect(&format!("a listing handed to {method:?} on {threads} threads"), |run| {
                (run.strategy, run.query, run.threads) == (Strategy::Hurried, Query::All, threads)
                    && run.solutions > trial
                    && run.methods.contains(&method)
            });
        }
    }
}

#[test]
fn objectives_under_every_kind_of_constraint() {
    let sightings = compare(120, |draft| {
        families::mixed(draft);
        let scope = draft.tape.sample(&draft.vars(), 1, 4);
        let cost = draft.sum(&scope);
        draft.minimize(cost);
    });
    sightings.expect_method(Method::Backtracking, Query::Best);
    sightings.expect_method(Method::ClauseLearning, Query::Best);
    sightings.expect("a better solution from a neighbourhood in the race", |run| {
        run.strategy == Strategy::Hurried && run.methods.contains(&Method::Neighbourhoods)
    });
}

#[test]
fn graphs_of_every_shape() {
    compare(90, families::graphs).expect_method(Method::ClauseLearning, Query::All);
}

#[test]
fn exact_covers() {
    compare(40, families::exact_cover).expect_method(Method::ExactCover, Query::All);
}

#[test]
fn colorings() {
    compare(40, families::coloring).expect_method(Method::LocalSearch, Query::Few);
}

#[test]
fn knapsacks() {
    let sightings = compare(50, |draft| families::knapsack(draft, 5, 10));
    sightings.expect_method(Method::Knapsack, Query::Best);
    sightings.expect("a bound from the relaxation", |run| run.methods.contains(&Method::LinearRelaxation));
}

/// A search that brute force can follow ends before the relaxation does, so here backtracking is the judge.
#[test]
fn a_cut_reaches_a_search_that_is_under_way() {
    let make = |tape: &mut Tape| {
        let mut draft = ModelDraft::new(tape);
        families::knapsack(&mut draft, 20, 22);
        Arc::new(draft.finish())
    };
    let mut hand_overs = 0;
    tape::for_all(8, make, |model| {
        let budget = Budget::new(None, None);
        let [plain, hurried] = [Strategy::Forced(Method::Backtracking), Strategy::Hurried].map(|strategy| {
            let mut engine = Engine::new(&budget, 1);
            engine.learning = strategy;
            let (best, _) = engine.solve(model.clone(), Goal::Minimize);
            let methods = &engine.stats.methods;
            hand_overs += usize::from(methods.contains(&Method::LinearRelaxation) && methods.len() > 1);
            model.tables.value(&model.objective_sum, |var| best[0].low(var))
        });
        assert_eq!(hurried, plain);
    });
    assert!(hand_overs > 0);
}

#[test]
fn matrices_with_line_sums() {
    compare(30, families::line_sums).expect("a refutation by the relaxation", |run| {
        run.solutions == 0 && run.methods.contains(&Method::LinearRelaxation)
    });
}

#[test]
fn rules_on_remainders() {
    compare(50, families::remainders).expect_method(Method::Elimination, Query::Count);
}

#[test]
fn helpers_in_groups() {
    compare(40, families::helper_groups).expect_method(Method::Backtracking, Query::All);
}

#[test]
fn exact_covers_beside_other_rules() {
    let sightings = compare(60, |draft| {
        families::exact_cover(draft);
        draft.small(3, Role::Shown);
        draft.small(2, Role::Helper);
        families::add_any_rule(draft);
        if draft.tape.one_in(4) {
            let cost = draft.sum(&draft.vars()[..5]);
            draft.minimize(cost);
        }
    });
    sightings.expect_method(Method::ExactCover, Query::All);
}

#[test]
fn symmetric_rings() {
    let sightings = compare(100, structures::ring);
    sightings.expect_method(Method::SymmetryBreaking, Query::Few);
    sightings.expect_method(Method::SymmetryBreaking, Query::Best);
    sightings.expect_method(Method::WeighingClauses, Query::Best);
    sightings.expect("a listing by clause weights", |run| {
        run.query == Query::All && run.methods.contains(&Method::WeighingClauses)
    });
    for method in [Method::WeighingClauses, Method::RandomRestarts] {
        sightings.expect(&format!("a first solution by {method:?}"), |run| {
            run.query == Query::Few && run.methods.contains(&method)
        });
    }
}

#[test]
fn tours() {
    let sightings = compare(40, structures::tour);
    sightings.expect_method(Method::BranchAndBound, Query::Best);
    sightings
        .expect("a better tour from a neighbourhood", |run| run.methods.contains(&Method::Neighbourhoods));
}

#[test]
fn knapsacks_with_several_of_an_item() {
    compare(80, structures::bounded_knapsack).expect_method(Method::Knapsack, Query::Best);
}

#[test]
fn schedules() {
    compare(40, structures::schedule).expect_method(Method::ClauseLearning, Query::Best);
}

#[test]
fn remainders() {
    compare(40, structures::remainders).expect_method(Method::ClauseLearning, Query::All);
}
