//! Local search, for models that only say which values exclude each other. It gives every variable a value,
//! and then keeps changing the one that ends the most clashes, but not straight back (tabu search, after
//! Hertz and de Werra's TabuCol). It can find a solution, but never shows that there is none.

use super::Goal;
use super::runner::RunnerHandle;
use super::task::ModelTask;
use super::{Enumerator, SearchStatus, Solver, SolverConfig, Stats};
use crate::engine::Method;
use crate::engine::schedule::Started;
use crate::limits::{Budget, Halt};
use crate::model::{ConstraintKind, DomainView, Domains, Fact, Model, Var, bits_of};
use crate::random::Random;
use std::ops::Range;

const MOST_PAIRS: usize = 4_000_000;
const ABSENT: u32 = u32::MAX;

/// One value of one variable.
#[derive(Clone, Copy)]
struct Choice {
    fact: Fact,
    owner: u32,
}

pub struct Repair {
    choices: Vec<Choice>,
    /// For each variable, its choices and the one that it has now.
    ranges: Vec<Range<u32>>,
    current: Vec<u32>,
    /// For each choice: those that it excludes, how many of them are taken, and the step until which it is tabu.
    rivals: Vec<Vec<u32>>,
    clashes: Vec<i32>,
    tabu: Vec<u64>,
    /// The variables in a clash, and the place of each among them.
    troubled: Vec<u32>,
    places: Vec<u32>,
    total: i32,
    fewest: i32,
    random: Random,
    /// Completes and checks an assignment without clashes. If it refuses one, the search gives up.
    judge: Solver,
    has_given_up: bool,
    work: u64,
    steps: u64,
}

fn suits(model: &Model) -> bool {
    let is_one_window = |kind: &ConstraintKind| matches!(kind, ConstraintKind::Channel { wide, .. } if model.domains.count(*wide) < 64);
    let groups = model.at_most_one.iter().chain(model.exactly_one.iter());
    model.constraints.iter().all(|constraint| is_one_window(&constraint.kind))
        && model
            .clauses
            .iter()
            .all(|clause| clause.len() == 2 && clause.iter().all(|fact| !fact.var().is_wide()))
        && model.open_vars().any(|(var, _)| var.size() > 2)
        && groups.map(|group| group.len().pow(2)).sum::<usize>() <= MOST_PAIRS
}

impl Repair {
    pub fn new(model: &Model, budget: &Budget) -> Result<Option<Self>, Halt> {
        if !suits(model) {
            return Ok(None);
        }
        let mut judge =
            Solver::new(model, SolverConfig { ignores_symmetry: true, ..SolverConfig::default() });
        if judge.settle(budget)? == SearchStatus::Exhausted {
            return Ok(None);
        }
        let domains = judge.domains();
        let (mut choices, mut ranges, mut firsts) =
            (Vec::new(), Vec::new(), vec![ABSENT; domains.words.len()]);
        let is_open = |var: &Var| !var.is_wide() && !domains.is_fixed(*var);
        for (var, owner) in model.open_vars().map(|it| it.0).filter(is_open).zip(0..) {
            firsts[var.index()] = choices.len() as u32;
            choices.extend(bits_of(domains.word(var)).map(|value| Choice { fact: var.is(value), owner }));
            ranges.push(firsts[var.index()]..choices.len() as u32);
        }
        let choices_of = |fact: Fact| {
            let (first, word) = (firsts[fact.var().index()], domains.word(fact.var()));
            let values = bits_of(if first == ABSENT { 0 } else { word & fact.bits() });
            values.map(move |value| first + (word & ((1 << value) - 1)).count_ones())
        };
        let groups = model.at_most_one.iter().chain(model.exactly_one.iter());
        let within = groups
            .flat_map(|group| (0..group.len()).flat_map(move |a| (0..a).map(move |b| [group[a], group[b]])));
        let (mut rivals, mut pairs) = (vec![Vec::new(); choices.len()], 0);
        for [x, y] in within.chain(model.clauses.iter().map(|clause| [!clause[0], !clause[1]])) {
            for (a, b) in
                choices_of(x).flat_map(|a| choices_of(y).map(move |b| (a, b))).filter(|_| x.var() != y.var())
            {
                rivals[a as usize].push(b);
                rivals[b as usize].push(a);
                pairs += 1;
            }
            if pairs > MOST_PAIRS {
                return Ok(None);
            }
        }
        for list in &mut rivals {
            list.sort_unstable();
            list.dedup();
        }
        budget.poll()?;
        Ok(Some(Repair {
            current: vec![ABSENT; ranges.len()],
            clashes: vec![0; choices.len()],
            tabu: vec![0; choices.len()],
            troubled: Vec::new(),
            places: vec![ABSENT; ranges.len()],
            total: 0,
            fewest: i32::MAX,
            random: Random::new(1),
            has_given_up: false,
            work: pairs as u64,
            steps: 0,
            choices,
            ranges,
            rivals,
            judge,
        }))
    }

    fn review(&mut self, owner: u32) {
        let (place, is_troubled) =
            (self.places[owner as usize], self.clashes[self.current[owner as usize] as usize] > 0);
        if is_troubled && place == ABSENT {
            self.places[owner as usize] = self.troubled.len() as u32;
            self.troubled.push(owner);
        } else if !is_troubled && place != ABSENT {
            self.places[self.troubled[self.troubled.len() - 1] as usize] = place;
            self.places[self.troubled.swap_remove(place as usize) as usize] = ABSENT;
        }
    }

    /// Counts a choice as taken, with 1, or as given up, with -1.
    fn count(&mut self, choice: u32, change: i32) {
        self.total += change * self.clashes[choice as usize];
        self.work += self.rivals[choice as usize].len() as u64 / 2;
        for at in 0..self.rivals[choice as usize].len() {
            let rival = self.rivals[choice as usize][at];
            self.clashes[rival as usize] += change;
            let owner = self.choices[rival as usize].owner;
            if self.current[owner as usize] == rival {
                self.review(owner);
            }
        }
    }

    fn take(&mut self, choice: u32) {
        let owner = self.choices[choice as usize].owner;
        let old = std::mem::replace(&mut self.current[owner as usize], choice);
        if old != ABSENT {
            self.count(old, -1);
            self.tabu[old as usize] =
                self.steps + (self.random.below(10) + 3 * self.troubled.len() / 5) as u64 + 1;
        }
        self.count(choice, 1);
        self.review(owner);
    }

    fn best_change(&mut self) -> Option<u32> {
        let (mut best, mut least, mut ties) = (None, i32::MAX, 0);
        for &owner in &self.troubled {
            let (current, range) = (self.current[owner as usize], self.ranges[owner as usize].clone());
            let without = self.total - self.clashes[current as usize];
            self.work += 1 + range.len() as u64 / 2;
            for choice in range {
                let total = without + self.clashes[choice as usize];
                if total <= least
                    && choice != current
                    && (self.tabu[choice as usize] < self.steps || total < self.fewest)
                {
                    (least, ties) = (total, if total < least { 1 } else { ties + 1 });
                    best = if self.random.below(ties) == 0 { Some(choice) } else { best };
                }
            }
        }
        best
    }
}

impl Enumerator for Repair {
    fn enter(&mut self, _: &[Fact]) {
        for range in self.ranges.clone() {
            range
                .min_by_key(|&choice| self.clashes[choice as usize])
                .into_iter()
                .for_each(|choice| self.take(choice));
        }
    }

    fn run(&mut self, pause: u64) -> SearchStatus {
        while self.work < pause && !self.has_given_up {
            if self.total == 0 {
                let cube: Vec<Fact> =
                    self.current.iter().map(|&choice| self.choices[choice as usize].fact).collect();
                self.judge.enter(&cube);
                self.has_given_up = true;
                if self.judge.run(u64::MAX) == SearchStatus::Solution {
                    return SearchStatus::Solution;
                }
            }
            (self.steps, self.work, self.fewest) =
                (self.steps + 1, self.work + 8, self.fewest.min(self.total));
            self.best_change().into_iter().for_each(|choice| self.take(choice));
        }
        self.work = self.work.max(pause);
        SearchStatus::Paused
    }

    fn solution(&self) -> Domains {
        self.judge.solution()
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn progress(&self) -> f64 {
        0.0
    }

    fn stats(&self) -> Stats {
        Stats { nodes: self.steps, ..Stats::default() }
    }

    fn method(&self) -> Method {
        Method::LocalSearch
    }
}

pub fn start<'a>(task: &mut ModelTask<'a>) -> Started<ModelTask<'a>> {
    if task.goal != Goal::Collect(1) || !task.is_whole() {
        return Ok(None);
    }
    Ok(Repair::new(&task.model, task.budget)?.map(|search| RunnerHandle::add(Box::new(search), task)))
}
