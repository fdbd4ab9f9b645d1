//! Holds every search for plans to plain enumeration, on seeded random state models.
//!
//! `GORDIAN_ROUNDS=50 GORDIAN_SEED=7 cargo test engine::plan` tries more and other models.

mod enumeration;
mod formulas;
mod models;

use super::{Abort, GroundSpace, Planner, Question, Space};
use crate::engine::{Method, Strategy};
use crate::limits::Budget;
use crate::model::state::GroundPuzzle;
use crate::random::Random;
use enumeration::{Plain, Plan};
use num_bigint::BigUint;
use std::collections::HashSet;

#[derive(Clone, Debug)]
struct Case {
    puzzle: GroundPuzzle,
    question: Question,
    /// If not, the searches get the puzzle as a space about which they know nothing.
    is_ground: bool,
    shards: usize,
    /// The number of states at which tables pretend that the memory is full.
    most_states: Option<usize>,
}

/// What the searches did on one case.
#[derive(Default)]
struct Trace {
    /// For each run, the methods that had a turn, in the order of their first one.
    started: Vec<Vec<Method>>,
    /// The methods that gave an answer.
    answered: Vec<Method>,
}

macro_rules! ensure {
    ($holds:expr, $($message:tt)*) => {
        if !$holds {
            return Err(format!($($message)*));
        }
    };
}

fn check(case: &Case) -> Result<Trace, String> {
    let ground = GroundSpace::new(case.puzzle.clone());
    let question = Question {
        start: case.puzzle.packing.start.clone(),
        step_cost: ground.step_cost(),
        has_estimate: case.puzzle.estimate.is_some(),
        ..case.question.clone()
    };
    match case.is_ground {
        true => check_space(case, question, &ground),
        false => check_space(case, question, Plain(&case.puzzle)),
    }
}

fn check_space(case: &Case, question: Question, space: impl Space + Copy) -> Result<Trace, String> {
    let mut trace = Trace::default();
    let Some(wanted) = enumeration::plans(&case.puzzle, &question) else { return Ok(trace) };
    if case.most_states.is_some() && wanted.is_empty() && !question.has_limits() {
        // Without a table, only a limit ends a search that goes round in circles.
        return Ok(trace);
    }
    let budget = Budget::new(None, None);
    let mut listed = Vec::new();
    let mut counted = BigUint::ZERO;
    super::table::MOST_STATES.set(case.most_states);
    for shard in 0..case.shards {
        for counts in [true, false] {
            let shard = (case.shards > 1).then_some((shard, case.shards));
            let mut planner = Planner::new(space, Question { shard, ..question.clone() }, &budget);
            match planner.find() {
                Err(Abort::Full) if case.most_states.is_some() => return Ok(trace),
                result => result.map_err(|abort| format!("{abort:?} in the search for one plan"))?,
            }
            trace.started.push(std::mem::take(&mut planner.notes.started));
            let found = planner.survey.plan.clone().map(|labels| Plan { labels, cost: planner.survey.cost });
            ensure!(found.is_some() != wanted.is_empty(), "found {found:?} of {wanted:?}");
            if let Some((reached, _)) =
                planner.survey.reached.as_ref().filter(|_| !planner.question.has_limits())
            {
                let all = enumeration::distances(&case.puzzle).len();
                ensure!(*reached == all, "reached {reached} states of {all}");
            }
            if let Some(found) = found {
                ensure!(wanted.contains(&found), "{found:?} is not among {wanted:?}");
                let proved = planner.survey.least_cost;
                ensure!(wanted.iter().all(|plan| plan.cost >= proved), "the bound {proved} is too high");
                let proved = planner.survey.fewest_moves as usize;
                ensure!(wanted.iter().all(|plan| plan.labels.len() >= proved), "{proved} moves are too many");
                let walked = match counts {
                    true => planner.count(),
                    false => planner.list(|_, labels| {
                        listed.push(labels.to_vec());
                        true
                    }),
                };
                match walked {
                    // Not even the path fits.
                    Err(Abort::Full) if case.most_states.is_some() => return Ok(trace),
                    result => result.map_err(|abort| format!("{abort:?} in the walk over all plans"))?,
                }
                counted += &planner.count;
            }
            trace.started.push(planner.notes.started);
            trace.answered.append(&mut planner.stats.methods);
        }
    }
    ensure!(counted == wanted.len().into(), "counted {counted} of {}", wanted.len());
    listed.sort();
    ensure!(listed.iter().eq(wanted.iter().map(|plan| &plan.labels)), "listed {listed:?} of {wanted:?}");
    Ok(trace)
}

/// The cases that are one step simpler.
fn simpler(case: &Case) -> Vec<Case> {
    let changes: [fn(&mut Case) -> bool; 7] = [
        |case| std::mem::replace(&mut case.shards, 1) > 1,
        |case| std::mem::replace(&mut case.question.threads, 1) > 1,
        |case| case.most_states.take().is_some(),
        |case| case.question.max_moves.take().is_some(),
        |case| case.question.max_cost.take().is_some(),
        |case| case.puzzle.estimate.take().is_some(),
        |case| !std::mem::take(&mut case.puzzle.rules).is_trivial(),
    ];
    let mut all = Vec::new();
    for change in changes {
        let mut changed = case.clone();
        if change(&mut changed) {
            all.push(changed);
        }
    }
    for at in 0..case.puzzle.moves.len() {
        let mut changed = case.clone();
        changed.puzzle.moves.remove(at);
        all.push(changed);
    }
    all
}

fn shrunk(mut case: Case) -> Case {
    while let Some(smaller) = simpler(&case).into_iter().find(|smaller| check(smaller).is_err()) {
        case = smaller;
    }
    case
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect("a number"))
}

/// What happened in any of the cases of one test.
#[derive(Debug, Default)]
struct Coverage {
    answered: HashSet<Method>,
    /// The second method started after the first, in the same search.
    handovers: HashSet<(Method, Method)>,
}

impl Coverage {
    #[track_caller]
    fn assert_answered(&self, methods: &[Method]) {
        for method in methods {
            assert!(self.answered.contains(method), "{method:?} gave no answer: {self:?}");
        }
    }

    #[track_caller]
    fn assert_handed_over(&self, from: Method, to: Method) {
        assert!(self.handovers.contains(&(from, to)), "{from:?} never handed over to {to:?}: {self:?}");
        self.assert_answered(&[to]);
    }
}

type Family = fn(&mut Random) -> GroundPuzzle;

/// Checks `cases` random questions about puzzles of one family, with the changes that `adjust` makes.
fn run(family: Family, strategy: Strategy, cases: u64, adjust: impl Fn(&mut Case)) -> Coverage {
    let mut coverage = Coverage::default();
    let first = setting("GORDIAN_SEED", 0) << 32;
    for seed in first..first + cases * setting("GORDIAN_ROUNDS", 1) {
        let random = &mut Random::new(seed);
        let mut puzzle = family(random);
        if random.below(4) == 0 {
            models::add_estimate(&mut puzzle, random);
        }
        let question = Question {
            minimize: random.below(2) == 0,
            max_moves: (random.below(3) == 0).then(|| random.below(9) as u64),
            max_cost: (random.below(5) == 0).then(|| random.below(12) as u64),
            strategy,
            threads: if random.below(8) == 0 { 3 } else { 1 },
            ..Question::default()
        };
        let shards = if random.below(6) == 0 { 3 } else { 1 };
        let mut case = Case { puzzle, question, is_ground: random.below(5) > 0, shards, most_states: None };
        adjust(&mut case);
        let Ok(Trace { started, answered }) = check(&case) else {
            let case = shrunk(case);
            panic!("seed {seed}: {}\n{case:?}", check(&case).err().unwrap_or_default());
        };
        coverage.answered.extend(answered);
        for methods in started {
            for (at, &later) in methods.iter().enumerate() {
                coverage.handovers.extend(methods[..at].iter().map(|&earlier| (earlier, later)));
            }
        }
    }
    coverage
}

fn cheapest(case: &mut Case) {
    case.question.minimize = true;
}

#[test]
fn each_method_alone_agrees_with_enumeration() {
    for method in
        [Method::DepthFirst, Method::BreadthFirst, Method::CheapestFirst, Method::AStar, Method::IdaStar]
    {
        run(models::tangle, Strategy::Forced(method), 300, |_| {}).assert_answered(&[method]);
    }
    run(models::rising, Strategy::Forced(Method::Layers), 300, |_| {}).assert_answered(&[Method::Layers]);
    let patterns = Method::PatternDatabases;
    run(models::sliding, Strategy::Forced(patterns), 30, cheapest).assert_answered(&[patterns]);
}

#[test]
fn each_strategy_agrees_with_enumeration() {
    for strategy in [Strategy::Auto, Strategy::Learning, Strategy::Backtracking] {
        run(models::tangle, strategy, 300, |_| {});
        run(models::rising, strategy, 100, |_| {});
    }
}

#[test]
fn searches_hand_over_as_they_grow() {
    let tangles = run(models::tangle, Strategy::Hurried, 1_500, |_| {});
    tangles.assert_handed_over(Method::BreadthFirst, Method::DepthFirst);
    tangles.assert_handed_over(Method::AStar, Method::IdaStar);
    let slides = run(models::sliding, Strategy::Hurried, 60, cheapest);
    slides.assert_handed_over(Method::BreadthFirst, Method::PatternDatabases);
    slides.assert_handed_over(Method::AStar, Method::PatternDatabases);
    run(models::rising, Strategy::Hurried, 500, |_| {})
        .assert_handed_over(Method::Layers, Method::DepthFirst);
}

#[test]
fn searches_hand_over_when_the_memory_is_full() {
    let cramp = |case: &mut Case| case.most_states = Some(8);
    let tangles = run(models::tangle, Strategy::Auto, 1_000, cramp);
    for storing in [Method::BreadthFirst, Method::CheapestFirst, Method::AStar] {
        tangles.assert_handed_over(storing, Method::IdaStar);
    }
    tangles.assert_handed_over(Method::BreadthFirst, Method::DepthFirst);
    run(models::rising, Strategy::Auto, 500, cramp).assert_handed_over(Method::Layers, Method::DepthFirst);
}

#[test]
fn the_two_way_search_agrees_with_enumeration() {
    let two_way = Method::TwoWay;
    for (family, cases) in
        [(models::tangle as Family, 600), (models::sliding, 20), (models::twisty, 150), (models::sums, 150)]
    {
        run(family, Strategy::Forced(two_way), cases, |_| {}).assert_answered(&[two_way]);
    }
}

#[test]
fn searches_hand_over_to_the_two_way_search_and_from_it() {
    let twists = run(models::twisty, Strategy::Hurried, 300, |_| {});
    for one_way in [Method::BreadthFirst, Method::CheapestFirst, Method::AStar] {
        twists.assert_handed_over(one_way, Method::TwoWay);
    }
    twists.assert_handed_over(Method::TwoWay, Method::PatternDatabases);
    twists.assert_handed_over(Method::TwoWay, Method::DepthFirst);
    twists.assert_handed_over(Method::PatternDatabases, Method::PatternDatabases);
    let cramp = |case: &mut Case| case.most_states = Some(12);
    run(models::twisty, Strategy::Hurried, 150, cramp)
        .assert_handed_over(Method::TwoWay, Method::PatternDatabases);
}

#[test]
fn tables_of_turning_tokens_agree_with_enumeration() {
    // Without a plan, IDA* has to try every path.
    let bound = |case: &mut Case| case.question.max_moves = case.question.max_moves.or(Some(8));
    for method in [Method::PatternDatabases, Method::IdaStar] {
        run(models::twisty, Strategy::Forced(method), 200, bound).assert_answered(&[method]);
    }
}

#[test]
fn interchangeable_pieces_change_no_answer() {
    let merging = Method::Interchangeable;
    for family in [models::crowd, models::sums] {
        run(family, Strategy::Forced(merging), 250, |_| {}).assert_answered(&[merging]);
    }
    let crowds = run(models::crowd, Strategy::Hurried, 500, |_| {});
    crowds.assert_handed_over(Method::BreadthFirst, merging);
    for method in [Method::BreadthFirst, Method::AStar, Method::TwoWay, Method::DepthFirst, Method::Layers] {
        crowds.assert_handed_over(merging, method);
    }
    run(models::crowd, Strategy::Hurried, 150, |case| case.most_states = Some(10));
}

#[test]
fn layers_count_under_limits_in_shards_and_without_a_rank() {
    let layers = Method::Layers;
    for (family, cases) in [(models::rising as Family, 100), (models::sums, 100), (models::tangle, 300)] {
        let limited = |case: &mut Case| {
            case.question.minimize = false;
            case.question.max_moves = case.question.max_moves.or(Some(4));
        };
        run(family, Strategy::Forced(layers), cases, limited).assert_answered(&[layers]);
    }
    let sharded = |case: &mut Case| {
        case.shards = 2;
        case.is_ground = false;
    };
    run(models::rising, Strategy::Forced(layers), 100, sharded).assert_answered(&[layers]);
}

#[test]
fn a_census_agrees_with_enumeration() {
    let budget = Budget::new(None, None);
    for (seed, family) in
        (0..200).zip([models::tangle, models::twisty, models::crowd, models::sums].iter().cycle())
    {
        let puzzle = GroundPuzzle { goal: Default::default(), ..family(&mut Random::new(seed)) };
        let distances = enumeration::distances(&puzzle);
        let ground = GroundSpace::new(puzzle.clone());
        let question = Question { start: puzzle.packing.start.clone(), ..Question::default() };
        let mut planner = Planner::new(&ground, question, &budget);
        planner.take_census().unwrap();
        let farthest = *distances.values().max().unwrap();
        let at = |moves| distances.values().filter(|&&distance| distance == moves).count() as u64;
        assert_eq!(planner.survey.layers, (0..=farthest).map(at).collect::<Vec<_>>(), "seed {seed}");
        let mut state = puzzle.packing.start.clone();
        for label in planner.survey.plan.unwrap() {
            let onward = enumeration::successors(&puzzle, &state);
            (_, state) = onward.into_iter().find(|(edge, _)| edge.label == label).unwrap();
        }
        assert_eq!(distances[&state], farthest, "seed {seed}");
    }
}

#[test]
fn an_estimate_comes_near_the_count() {
    let budget = Budget::new(None, None);
    let mut estimates = 0;
    for seed in 0..10 {
        let puzzle = models::rising(&mut Random::new(seed));
        let ground = GroundSpace::new(puzzle.clone());
        let question = Question {
            start: puzzle.packing.start.clone(),
            strategy: Strategy::Hurried,
            ..Question::default()
        };
        let count = enumeration::plans(&puzzle, &question).map_or(0, |plans| plans.len());
        if let Some(log) = Planner::new(&ground, question, &budget).estimate_count().filter(|_| count > 0) {
            assert!((log - (count as f64).ln()).abs() < 0.7, "seed {seed}: {} for {count}", log.exp());
            estimates += 1;
        }
    }
    assert!(estimates >= 5);
}
