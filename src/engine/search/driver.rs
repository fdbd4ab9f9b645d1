//! The depth-first driver for models: decide, propagate, and on a conflict learn or step back.
//!
//! To list solutions it flips the last decision, and never jumps back above a flipped one. A search
//! that learns first blocks a few solutions with clauses instead, which proves uniqueness much faster.

use super::branch::Brancher;
use super::{Enumerator, SearchStatus, Stats, Tree, Verdict};
use crate::engine::Method;
use crate::engine::learn::{Analysis, Restarts};
use crate::engine::propagate::Network;
use crate::engine::store::{Mark, OrConflict, Reason};
use crate::limits::{Budget, Halt};
use crate::model::{DomainView, Domains, Fact, Model, Role, Var};

#[derive(Clone, Copy, Default)]
pub struct SolverConfig {
    pub learn: bool,
    /// 0 is the usual order of decisions; any other shuffles it.
    pub seed: u64,
    /// Whether propagators may suggest decisions, which helps to find a first solution.
    pub guided: bool,
    /// Whether values are tried at random.
    pub wander: bool,
    pub ignores_symmetry: bool,
}

struct Level {
    mark: Mark,
    decision: Fact,
    /// The other branch is done, or there is none.
    closed: bool,
    /// The share of its parent's space that the decision keeps.
    share: f64,
    /// Where the search for an open variable starts.
    scanned: usize,
}

const BLOCKED_SOLUTIONS: usize = 40;

pub struct Solver {
    pub(super) network: Network,
    brancher: Brancher,
    levels: Vec<Level>,
    /// The highest closed level.
    floor: u32,
    analysis: Analysis,
    restarts: Option<Restarts>,
    bound: Option<Fact>,
    cube: Vec<Fact>,
    shown: Vec<Var>,
    phase: Phase,
    blocked: usize,
    stats: Stats,
    pub tree: Option<Tree<Fact>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Entering,
    Searching,
    AtSolution,
    /// The conflict that ended the cube is still on the trail.
    Refuted,
    Done,
    /// No cube has a solution.
    Impossible,
}

impl Solver {
    pub fn new(model: &Model, config: SolverConfig) -> Self {
        Solver {
            network: Network::new(model, config.learn, !config.ignores_symmetry),
            brancher: Brancher::new(model, config),
            levels: Vec::new(),
            floor: 0,
            analysis: Analysis::default(),
            restarts: config.learn.then(|| Restarts::new(config.seed % 2 == 1)),
            bound: model.objective.map(|_| Fact::TRUE),
            cube: Vec::new(),
            shown: model.open_vars().filter(|it| it.1 == Role::Shown).map(|it| it.0).collect(),
            phase: Phase::Entering,
            blocked: 0,
            stats: Stats::default(),
            tree: None,
        }
    }

    pub fn domains(&self) -> &Domains {
        &self.network.store.domains
    }

    fn open_level(&mut self, decision: Fact, closed: bool, share: f64, scanned: usize) {
        self.levels.push(Level { mark: self.network.store.mark(), decision, closed, share, scanned });
        self.network.store.level += 1;
        self.floor = if closed { self.network.store.level } else { self.floor };
    }

    fn decide(&mut self, decision: Fact, closed: bool, scanned: usize) {
        let (store, var) = (&self.network.store, decision.var());
        let share = match var.is_wide() {
            true => (store.high(var) - decision.bound() + 1) as f64 / store.count(var) as f64,
            false => f64::from((store.word(var) & decision.bits()).count_ones()) / store.count(var) as f64,
        };
        self.open_level(decision, closed, share, scanned);
        self.stats.nodes += 1;
        let _ = self.network.store.assign(decision, Reason::Decision);
        if let Some(tree) = &mut self.tree {
            tree.branch(self.levels.len() - 1, Fact::new(var, self.network.store.word(var)));
        }
    }

    fn back_to(&mut self, level: u32) {
        let Some(&Level { mark, .. }) = self.levels.get(level as usize) else { return };
        self.brancher.release(&self.network.store.trail[mark.trail..]);
        self.network.store.undo(mark);
        self.network.head = self.network.head.min(mark.trail);
        self.network.store.level = level;
        self.levels.truncate(level as usize);
        self.floor = self.floor.min(level);
    }

    /// Takes the other branch of the last decision that has one. Gives false if none has.
    fn flip(&mut self) -> bool {
        let Some(at) = self.levels.iter().rposition(|level| !level.closed) else { return false };
        let Level { decision, scanned, .. } = self.levels[at];
        self.back_to(at as u32);
        self.decide(!decision, true, scanned);
        true
    }

    /// Gives false if the cube has no more solutions.
    fn recover(&mut self) -> bool {
        self.stats.failures += 1;
        if self.restarts.is_none() {
            self.tree.iter_mut().for_each(|tree| tree.judge(Verdict::DeadEnd));
            return self.flip();
        }
        let level = self.analysis.start(&mut self.network);
        if level > 1 {
            self.brancher.note_progress(&self.network.store, self.levels[level as usize - 1].mark.trail);
        }
        if level <= 1 {
            return false;
        }
        self.back_to(level);
        if level <= self.floor {
            return self.flip();
        }
        self.analysis.learn(&mut self.network);
        let is_stable = self.restarts.as_mut().is_some_and(|restarts| {
            restarts.record(self.analysis.glue);
            restarts.stable
        });
        self.brancher.reward(&self.network.store, &self.analysis.involved, is_stable);
        self.back_to(self.analysis.back_level.max(self.floor));
        let Network { clauses, store, .. } = &mut self.network;
        let reason = match self.analysis.clause[..] {
            [unit] => {
                clauses.units.push(unit);
                Reason::Given
            }
            _ => Reason::Clause(
                clauses.add_learned(&self.analysis.clause, self.analysis.glue, store),
                self.analysis.clause[0].bits(),
            ),
        };
        let _ = store.assign(self.analysis.clause[0], reason);
        true
    }

    /// Settles what holds before any decision, then assumes the cube on level 1.
    fn start(&mut self, pause: u64) -> OrConflict<bool> {
        self.back_to(0);
        self.phase = Phase::Impossible;
        for unit in std::mem::take(&mut self.network.clauses.units).into_iter().chain(self.bound) {
            self.network.store.assign(unit, Reason::Given)?;
        }
        if !self.network.propagate(pause)? {
            self.phase = Phase::Entering;
            return Ok(false);
        }
        self.phase = Phase::Searching;
        self.open_level(Fact::TRUE, true, 1.0, 0);
        self.cube.iter().try_for_each(|&fact| self.network.store.assign(fact, Reason::Decision).map(drop))?;
        Ok(true)
    }

    fn leave_solution(&mut self) {
        self.phase = Phase::Searching;
        let learns = self.restarts.is_some();
        if learns && self.bound.is_some() {
            self.phase = Phase::Entering;
        } else if learns && self.blocked < BLOCKED_SOLUTIONS && self.floor == 1 {
            self.blocked += 1;
            let store = &self.network.store;
            let clause: Vec<Fact> =
                self.shown.iter().flat_map(|&var| store.describe(var)).map(|fact| !fact).collect();
            self.back_to(0);
            let Network { clauses, store, .. } = &mut self.network;
            let unit = clauses.add_original(&clause, &store.domains);
            clauses.units.extend(unit);
            if self.blocked == BLOCKED_SOLUTIONS {
                self.brancher.put_helpers_last();
            }
            self.phase = Phase::Entering;
        } else {
            // Other values of the helpers would give the same solution again.
            let is_helper =
                |level: &Level| self.bound.is_none() && self.brancher.is_helper(level.decision.var());
            self.back_to(self.levels.iter().position(is_helper).unwrap_or(self.levels.len()) as u32);
            if !self.flip() {
                self.phase = Phase::Done;
            }
        }
    }

    /// Propagates the cube without deciding anything. `Paused` then means that nothing more follows.
    pub fn settle(&mut self, budget: &Budget) -> Result<SearchStatus, Halt> {
        loop {
            match self.advance(self.work() + 100_000) {
                Some(SearchStatus::Paused) => budget.poll()?,
                Some(step) => return Ok(step),
                None => return Ok(SearchStatus::Paused),
            }
        }
    }

    /// Like `run`, for an amount of work and with an eye on the budget.
    pub fn run_for(&mut self, work: u64, budget: &Budget) -> Result<SearchStatus, Halt> {
        let end = self.work().saturating_add(work);
        loop {
            match self.run(end.min(self.work() + 100_000)) {
                SearchStatus::Paused if self.work() < end => budget.poll()?,
                step => return Ok(step),
            }
        }
    }

    /// Comes to a point where a decision is needed, and gives `None`, or to the end of a step.
    #[inline]
    fn advance(&mut self, pause: u64) -> Option<SearchStatus> {
        loop {
            let settled = match self.phase {
                Phase::Refuted | Phase::Done | Phase::Impossible => return Some(SearchStatus::Exhausted),
                Phase::AtSolution => {
                    self.leave_solution();
                    continue;
                }
                Phase::Entering => self.start(pause),
                Phase::Searching => Ok(true),
            };
            let settled = settled.and_then(|ready| {
                self.bound.map_or(Ok(false), |bound| self.network.store.assign(bound, Reason::Given))?;
                if ready { self.network.propagate(pause) } else { Ok(false) }
            });
            match settled {
                Ok(true) if self.network.store.work < pause => return None,
                Ok(_) => return Some(SearchStatus::Paused),
                Err(_) if self.phase == Phase::Impossible => {
                    self.tree.iter_mut().for_each(|tree| tree.judge(Verdict::DeadEnd))
                }
                Err(_) => {
                    self.network.clear_queues();
                    if !self.recover() {
                        self.phase = Phase::Refuted;
                    }
                }
            }
        }
    }

    /// After a cube without solutions: the facts of it that are to blame, or parts of them.
    pub fn core(&mut self) -> Vec<Fact> {
        if self.phase != Phase::Refuted {
            return Vec::new();
        }
        let (refused, reason) = self.network.store.conflict;
        let mut core = self.analysis.decisions_behind(&mut self.network);
        core.extend((reason == Reason::Decision).then_some(refused));
        core
    }

    /// After `settle`: what has followed from the cube, in order.
    pub fn consequences(&self) -> impl Iterator<Item = Fact> + '_ {
        let drawn = self.network.store.trail.iter().filter(|entry| entry.reason != Reason::Decision);
        drawn.map(|entry| {
            Fact::new(
                entry.var,
                if entry.var.is_wide() { entry.new } else { entry.var.all() & !(entry.old ^ entry.new) },
            )
        })
    }

    /// Leaves the cube, and makes the next search try these values first.
    pub fn prefer(&mut self, values: &[(Var, i64)]) {
        self.reenter(&[]);
        // Undoing a decision saves its value, so that has to come first.
        self.back_to(0);
        for &(var, value) in values {
            self.brancher.prefer(var, value);
        }
    }

    /// Forgets the last solution instead of ruling it out, so that the next cube may find it again.
    pub fn reenter(&mut self, cube: &[Fact]) {
        if self.phase == Phase::AtSolution {
            self.phase = Phase::Searching;
        }
        self.enter(cube);
    }
}

impl Enumerator for Solver {
    fn enter(&mut self, cube: &[Fact]) {
        cube.clone_into(&mut self.cube);
        if self.phase != Phase::Impossible {
            if self.network.store.level > 0 {
                self.network.clear_queues();
            }
            self.phase = Phase::Entering;
        }
    }

    fn run(&mut self, pause: u64) -> SearchStatus {
        loop {
            if let Some(step) = self.advance(pause) {
                return step;
            }
            if let Some(restarts) = &mut self.restarts {
                if restarts.is_reduction_due() {
                    self.network.clauses.reduce(&mut self.network.store);
                }
                if restarts.is_restart_due() {
                    self.brancher.restart(restarts.stable);
                    // Facts that were learned outright are best put where they are never undone.
                    if self.floor == 1 && !self.network.clauses.units.is_empty() {
                        self.phase = Phase::Entering
                    } else {
                        self.back_to(self.floor)
                    }
                    continue;
                }
            }
            let mut scanned = self.levels.last().map_or(0, |level| level.scanned);
            let Some(decision) = self.brancher.pick(&mut self.network, &mut scanned) else {
                self.phase = Phase::AtSolution;
                self.brancher.note_solution(&self.network.store);
                self.tree.iter_mut().for_each(|tree| tree.judge(Verdict::Solution));
                return SearchStatus::Solution;
            };
            self.decide(decision, false, scanned);
        }
    }

    fn solution(&self) -> Domains {
        self.domains().clone()
    }

    fn work(&self) -> u64 {
        self.network.store.work
    }

    fn progress(&self) -> f64 {
        let (mut done, mut size) = (0.0, 1.0);
        for level in &self.levels {
            done += if level.closed { size * (1.0 - level.share) } else { 0.0 };
            size *= level.share;
        }
        done
    }

    fn tighten(&mut self, bound: Fact) {
        self.bound = Some(bound);
    }

    fn stats(&self) -> Stats {
        Stats { propagations: self.network.propagations, ..self.stats.clone() }
    }

    fn method(&self) -> Method {
        if self.restarts.is_some() { Method::ClauseLearning } else { Method::Backtracking }
    }
}
