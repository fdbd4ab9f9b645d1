//! The conflict loop: decide, propagate, and on a conflict either learn a clause or take the other branch.
//!
//! Level 0 holds what is true in every solution that is still wanted, and level 1 the cube. Each later level
//! starts with one decision. What happens after a solution is the business of `listing`.

use super::branch::{Brancher, Guidance};
use super::listing::Listing;
use super::task::News;
use super::{Enumerator, NodeVerdict, SearchStatus, Tree, WORK_BETWEEN_POLLS};
use crate::engine::constraints::{self, Propagator};
use crate::engine::learn::{Analysis, LASTING_GLUE, Restarts, vivify};
use crate::engine::propagate::Network;
use crate::engine::recover::costly_constraints;
use crate::engine::store::{OrConflict, Reason, TrailMark};
use crate::engine::{Method, Stats, Strategy};
use crate::limits::{Budget, Halt};
use crate::model::{DomainView, Domains, Fact, FactLists, Model, Var};

/// The level on which the cube is assumed.
pub(super) const CUBE_LEVEL: u32 = 1;

/// Vivifying cannot pause, so it ends after this much work.
const LONGEST_VIVIFYING: u64 = 10_000_000;

#[derive(Clone, Copy, Default)]
pub struct SolverConfig {
    pub learn: bool,
    /// 0 is the usual order of decisions; any other shuffles it.
    pub seed: u64,
    pub guidance: Guidance,
    /// Whether values are tried at random.
    pub wander: bool,
    pub ignores_symmetry: bool,
    /// Only its tuning matters.
    pub strategy: Strategy,
}

#[derive(Clone, Copy)]
pub(super) struct Level {
    mark: TrailMark,
    pub decision: Fact,
    /// The other branch is done, or there is none.
    pub is_closed: bool,
    /// The share of its parent's space that the decision keeps.
    share: f64,
    /// Where the brancher's search for an open variable starts.
    scanned: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SolverPhase {
    /// It must go back to level 0 and assume the cube.
    Entering,
    Searching,
    AtSolution,
    /// The conflict that ended the cube is still on the trail.
    Refuted,
    Done,
    /// No cube has a solution.
    Impossible,
}

pub struct Solver {
    pub(super) network: Network,
    pub(super) brancher: Brancher,
    pub(super) levels: Vec<Level>,
    /// The highest closed level. Jumping back past it would forget which branches are done.
    pub(super) floor: u32,
    /// Decisions to be taken again after a return to level 0, the next one last.
    replay: Vec<Level>,
    analysis: Analysis,
    /// Only a solver that learns has these.
    restarts: Option<Restarts>,
    /// What a better solution must meet, if the model has an objective.
    pub(super) bound: Option<Fact>,
    cube: Vec<Fact>,
    pub(super) phase: SolverPhase,
    pub(super) listing: Listing,
    /// The work at which clauses were last vivified, and whether that is due again.
    vivified_at: u64,
    is_vivifying_due: bool,
    /// The best clauses that it has learned since they were last taken, if other searches want them.
    pub(super) lessons: Option<FactLists>,
    /// How many of the race's symmetries it breaks, and how many of its shared clauses it has.
    symmetries: usize,
    shared_clauses: usize,
    has_costly_propagators: bool,
    config: SolverConfig,
    pub(super) method: Method,
    stats: Stats,
    pub tree: Option<Tree<Fact>>,
}

impl Solver {
    pub fn new(model: &Model, config: SolverConfig) -> Self {
        Solver {
            network: Network::new(model, config.learn, !config.ignores_symmetry),
            brancher: Brancher::new(model, config),
            levels: Vec::new(),
            floor: 0,
            replay: Vec::new(),
            analysis: Analysis::default(),
            restarts: config
                .learn
                .then(|| Restarts::new(config.seed % 2 == 1, &config.strategy.tuning().learning)),
            bound: model.objective.map(|_| Fact::TRUE),
            cube: Vec::new(),
            phase: SolverPhase::Entering,
            listing: Listing::new(model, config),
            vivified_at: 0,
            is_vivifying_due: false,
            lessons: None,
            symmetries: 0,
            shared_clauses: 0,
            has_costly_propagators: false,
            config,
            method: if config.learn { Method::ClauseLearning } else { Method::Backtracking },
            stats: Stats::default(),
            tree: None,
        }
    }

    pub fn domains(&self) -> &Domains {
        &self.network.store.domains
    }

    /// Whether no cube can have a solution that is still wanted.
    pub(super) fn is_impossible(&self) -> bool {
        self.phase == SolverPhase::Impossible
    }

    pub(super) fn learns(&self) -> bool {
        self.restarts.is_some()
    }

    fn judge(&mut self, verdict: NodeVerdict) {
        if let Some(tree) = &mut self.tree {
            tree.judge(verdict);
        }
    }

    fn open_level(&mut self, decision: Fact, is_closed: bool, share: f64, scanned: usize) {
        let store = &mut self.network.store;
        self.levels.push(Level { mark: store.mark(), decision, is_closed, share, scanned });
        store.level += 1;
        if is_closed {
            self.floor = store.level;
        }
    }

    /// The decision must be open: it neither holds nor fails.
    fn decide(&mut self, decision: Fact, is_closed: bool, scanned: usize) {
        let store = &self.network.store;
        let var = decision.var();
        debug_assert!(!store.holds(decision) && !store.fails(decision), "{decision:?} is no decision");
        let kept = if var.is_wide() {
            (store.high(var) - decision.bound() + 1) as f64
        } else {
            f64::from((store.word(var) & decision.bits()).count_ones())
        };
        self.open_level(decision, is_closed, kept / store.count(var) as f64, scanned);
        self.stats.nodes += 1;
        let _ = self.network.store.assign(decision, Reason::Decision);
        if let Some(tree) = &mut self.tree {
            tree.branch(self.levels.len() - 1, Fact::new(var, self.network.store.word(var)));
        }
    }

    /// Undoes every level above this one.
    pub(super) fn back_to(&mut self, level: u32) {
        let Some(&Level { mark, .. }) = self.levels.get(level as usize) else { return };
        self.brancher.release(&self.network.store, mark.trail, level);
        self.network.undo(mark, level);
        self.levels.truncate(level as usize);
        self.floor = self.floor.min(level);
    }

    /// Takes the other branch of the last decision that has one. Gives false if none has.
    pub(super) fn flip(&mut self) -> bool {
        let Some(at) = self.levels.iter().rposition(|level| !level.is_closed) else { return false };
        let Level { decision, scanned, .. } = self.levels[at];
        self.back_to(at as u32);
        self.decide(!decision, true, scanned);
        true
    }

    /// Deals with the conflict in the store. Gives false if the cube has no more solutions.
    fn recover(&mut self) -> bool {
        self.stats.failures += 1;
        self.replay.clear();
        if !self.learns() {
            self.judge(NodeVerdict::DeadEnd);
            self.leave_failed_group();
            return self.flip();
        }
        let level = self.analysis.start(&mut self.network);
        if level <= CUBE_LEVEL {
            return false;
        }
        self.brancher
            .phases
            .note_progress(&self.network.store.trail[..self.levels[level as usize - 1].mark.trail]);
        self.back_to(level);
        if level <= self.floor {
            return self.flip();
        }
        self.analysis.learn(&mut self.network);
        if let Some(restarts) = &mut self.restarts {
            restarts.record(self.analysis.glue);
            self.brancher.reward(&self.network.store, &self.analysis.involved, restarts.is_stable);
        }
        self.back_to(self.analysis.back_level.max(self.floor));
        self.network.assert_learned(&self.analysis.clause, self.analysis.glue);
        if let Some(lessons) = self.lessons.as_mut().filter(|_| self.analysis.glue <= LASTING_GLUE) {
            lessons.push(&self.analysis.clause);
        }
        true
    }

    /// Settles level 0, then assumes the cube. Gives false if it had to pause first.
    fn start(&mut self, pause: u64) -> OrConflict<bool> {
        self.back_to(0);
        // A conflict before the cube is assumed holds for every cube.
        self.phase = SolverPhase::Impossible;
        for unit in std::mem::take(&mut self.network.units).into_iter().chain(self.bound) {
            self.network.store.assign(unit, Reason::Given)?;
        }
        if !self.network.propagate(pause)? {
            self.phase = SolverPhase::Entering;
            return Ok(false);
        }
        if std::mem::take(&mut self.is_vivifying_due) {
            let work =
                (self.work() - self.vivified_at) / self.config.strategy.tuning().learning.vivifying_divisor;
            let end = self.work() + work.min(LONGEST_VIVIFYING);
            vivify(&mut self.network, &mut self.analysis, end);
            self.vivified_at = self.work();
            return self.start(pause);
        }
        self.phase = SolverPhase::Searching;
        self.open_level(Fact::TRUE, true, 1.0, 0);
        for &fact in &self.cube {
            self.network.store.assign(fact, Reason::Decision)?;
        }
        Ok(true)
    }

    /// Propagates the cube without deciding anything. `Paused` then means that nothing more follows.
    pub fn settle(&mut self, budget: &Budget) -> Result<SearchStatus, Halt> {
        loop {
            match self.advance(self.work() + WORK_BETWEEN_POLLS) {
                Some(SearchStatus::Paused) => budget.poll()?,
                Some(status) => return Ok(status),
                None => return Ok(SearchStatus::Paused),
            }
        }
    }

    /// Like `run`, for an amount of work and with an eye on the budget.
    pub fn run_for(&mut self, work: u64, budget: &Budget) -> Result<SearchStatus, Halt> {
        let end = self.work().saturating_add(work);
        loop {
            match self.run(end.min(self.work() + WORK_BETWEEN_POLLS)) {
                SearchStatus::Paused if self.work() < end => budget.poll()?,
                status => return Ok(status),
            }
        }
    }

    /// Draws the consequences of all that is decided and of the bound. Gives false if it had to pause.
    #[inline]
    fn propagate(&mut self, pause: u64) -> OrConflict<bool> {
        if self.phase == SolverPhase::Entering && !self.start(pause)? {
            return Ok(false);
        }
        if let Some(bound) = self.bound {
            self.network.store.assign(bound, Reason::Given)?;
        }
        self.network.propagate(pause)
    }

    /// Comes to a point where a decision is needed, and gives `None`, or else says why it stopped.
    #[inline]
    fn advance(&mut self, pause: u64) -> Option<SearchStatus> {
        loop {
            match self.phase {
                SolverPhase::Refuted | SolverPhase::Done | SolverPhase::Impossible => {
                    return Some(SearchStatus::Exhausted);
                }
                SolverPhase::AtSolution => self.leave_solution(),
                SolverPhase::Entering | SolverPhase::Searching => match self.propagate(pause) {
                    Ok(true) if self.network.store.work < pause => return None,
                    Ok(_) => return Some(SearchStatus::Paused),
                    Err(_) if self.phase == SolverPhase::Impossible => self.judge(NodeVerdict::DeadEnd),
                    Err(_) => {
                        self.network.clear_queues();
                        if !self.recover() {
                            self.phase = SolverPhase::Refuted;
                        }
                    }
                },
            }
        }
    }

    /// Drops idle clauses and restarts, when either is due. Gives whether it restarted.
    fn tidy_up(&mut self) -> bool {
        let Some(restarts) = &mut self.restarts else { return false };
        if restarts.is_reduction_due() {
            self.network.clauses.reduce(&mut self.network.store);
            self.is_vivifying_due = true;
        }
        if !restarts.is_restart_due() {
            return false;
        }
        let rephasing = restarts.rephasing_due();
        self.brancher.phases.restart(restarts.is_stable);
        if let Some(times) = rephasing {
            self.back_to(self.floor);
            self.brancher.phases.rephase(times);
        }
        // Facts that were learned outright are best put where they are never undone.
        if self.floor == CUBE_LEVEL && (self.is_vivifying_due || !self.network.units.is_empty()) {
            self.phase = SolverPhase::Entering;
            return true;
        }
        // Decisions that would only be taken again can stay (van der Tak, Ramos and Heule).
        let mut kept = self.floor as usize;
        while self
            .levels
            .get(kept)
            .is_some_and(|level| self.brancher.would_repeat(level.decision, &self.network.store))
        {
            kept += 1;
        }
        self.back_to(kept as u32);
        true
    }

    /// Takes a decision again, unless what has been added since settles it.
    fn take_again(&mut self, level: Level) {
        let store = &self.network.store;
        if store.fails(level.decision) {
            // Nothing is left below it. Its other branch holds by now, and is done already if it was closed.
            self.replay.clear();
            if level.is_closed && !self.flip() {
                self.phase = SolverPhase::Done;
            }
        } else if !store.holds(level.decision) {
            self.decide(level.decision, level.is_closed, 0);
        }
    }

    /// Goes back to level 0, where the network can be changed. The search then finds its way back to where it
    /// was, so that no branch is searched twice. Gives false if the search is over anyway.
    fn suspend(&mut self) -> bool {
        if self.phase == SolverPhase::AtSolution {
            self.leave_solution();
        }
        match self.phase {
            SolverPhase::Searching => {
                self.replay.extend(self.levels[CUBE_LEVEL as usize..].iter().rev());
                self.phase = SolverPhase::Entering;
            }
            SolverPhase::Entering => {}
            SolverPhase::Refuted | SolverPhase::Done | SolverPhase::Impossible | SolverPhase::AtSolution => {
                return false;
            }
        }
        if self.network.store.level > 0 {
            self.network.clear_queues();
        }
        self.back_to(0);
        true
    }

    /// After a cube without solutions: the facts of it that are to blame, or parts of them.
    pub fn core(&mut self) -> Vec<Fact> {
        if self.phase != SolverPhase::Refuted {
            return Vec::new();
        }
        let conflict = self.network.store.conflict;
        let mut core = self.analysis.decisions_behind(&mut self.network);
        if conflict.reason == Reason::Decision {
            core.push(conflict.fact);
        }
        core
    }

    /// After `settle`: what has followed from the cube, in order.
    pub fn consequences(&self) -> impl Iterator<Item = Fact> + '_ {
        let drawn = self.network.store.trail.iter().filter(|entry| entry.reason != Reason::Decision);
        drawn.map(|entry| entry.fact())
    }

    /// Leaves the cube, and makes the next search try these values first.
    pub fn prefer(&mut self, values: &[(Var, i64)]) {
        self.reenter(&[]);
        // Undoing a decision saves its value, so that has to come first.
        self.back_to(0);
        for &(var, value) in values {
            self.brancher.phases.prefer(var, value);
        }
    }

    /// Forgets the last solution instead of ruling it out, so that the next cube may find it again.
    pub fn reenter(&mut self, cube: &[Fact]) {
        if self.phase == SolverPhase::AtSolution {
            self.phase = SolverPhase::Searching;
        }
        self.enter(cube);
    }
}

impl Enumerator for Solver {
    fn enter(&mut self, cube: &[Fact]) {
        cube.clone_into(&mut self.cube);
        self.replay.clear();
        if self.phase != SolverPhase::Impossible {
            if self.network.store.level > 0 {
                self.network.clear_queues();
            }
            self.phase = SolverPhase::Entering;
        }
    }

    fn run(&mut self, pause: u64) -> SearchStatus {
        loop {
            if let Some(status) = self.advance(pause) {
                return status;
            }
            if let Some(level) = self.replay.pop() {
                self.take_again(level);
                continue;
            }
            if self.tidy_up() {
                continue;
            }
            let mut scanned = self.levels.last().map_or(0, |level| level.scanned);
            let Some(decision) = self.brancher.pick(&mut self.network, &mut scanned) else {
                self.phase = SolverPhase::AtSolution;
                self.brancher.note_solution(&self.network.store);
                self.judge(NodeVerdict::Solution);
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
        let mut done = 0.0;
        let mut size = 1.0;
        for level in &self.levels {
            if level.is_closed {
                done += size * (1.0 - level.share);
            }
            size *= level.share;
        }
        done
    }

    fn tighten(&mut self, bound: Fact) {
        if self.bound != Some(bound) {
            self.bound = Some(bound);
            self.network.units.push(bound);
        }
    }

    fn catch_up(&mut self, news: &News) {
        let tuning = &self.config.strategy.tuning().learning;
        let patience = tuning.stuck_conflicts + news.model.size() as u64 / tuning.parts_per_conflict;
        if self.learns() && !self.has_costly_propagators && self.stats.failures >= patience {
            let costly = costly_constraints(news.model);
            self.has_costly_propagators = costly.is_empty() || self.suspend();
            if !costly.is_empty() && self.has_costly_propagators {
                let built = costly
                    .iter()
                    .map(|kind| constraints::build(kind, news.model, &mut self.network.store))
                    .collect();
                self.network.post_new(news.model, built);
            }
        }
        let symmetries = if self.config.ignores_symmetry { &[] } else { &news.symmetries[self.symmetries..] };
        let has_constraints = self.network.is_behind(news.model) || !symmetries.is_empty();
        let has_clauses = self.lessons.is_some() && self.shared_clauses < news.clauses.len();
        if (has_constraints || has_clauses) && self.suspend() {
            if has_constraints {
                self.symmetries += symmetries.len();
                let breakers = symmetries.iter().map(|it| Box::new(it.clone()) as Box<dyn Propagator>);
                self.network.post_new(news.model, breakers.collect());
            }
            if has_clauses {
                for at in self.shared_clauses..news.clauses.len() {
                    self.network.add_clause(news.clauses.get(at), LASTING_GLUE + 1);
                }
                self.shared_clauses = news.clauses.len();
            }
        }
        if let Some(best) = news.best {
            self.brancher.note_solution(best);
        }
    }

    fn share_lessons(&mut self, pool: &mut FactLists) {
        let Some(lessons) = &mut self.lessons else { return };
        let is_up_to_date = self.shared_clauses == pool.len();
        for clause in std::mem::take(lessons).iter() {
            pool.push(clause);
        }
        if is_up_to_date {
            self.shared_clauses = pool.len();
        }
    }

    fn floor(&self, objective: Var) -> Option<i64> {
        Some(self.network.store.before(0).low(objective))
    }

    fn stats(&self) -> Stats {
        Stats { propagations: self.network.propagations, ..self.stats.clone() }
    }

    fn method(&self) -> Method {
        self.method
    }
}
