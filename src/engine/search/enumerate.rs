//! Goes through all solutions. A short race shows which method finds them fastest, and that one lists the
//! rest, on all threads if there is enough to do.

use super::candidates::enumerator;
use super::runner::{Runner, run_beside};
use super::split::split;
use super::{Cube, Engine, Goal, Race, SearchStatus, SolutionVisitor, SolverConfig, WORK_BETWEEN_POLLS};
use crate::engine::Method;
use crate::limits::{Budget, Halt};
use crate::model::{Domains, Model};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The solutions that a thread holds back for the visitor take at most this many words, and are at most so many.
const BUFFERED_WORDS: usize = 1_000_000;
const MOST_BUFFERED: usize = 4_096;
/// Solutions can come with hardly any work between them, so the limits are also looked at after so many.
const SOLUTIONS_BETWEEN_POLLS: u64 = 4_096;

/// A runner that lists, with the number of its solutions that have not been passed on.
struct Lister {
    runner: Runner,
    fresh: u64,
}

enum EnumerationStage<'a> {
    Trial(Box<Race<'a>>),
    /// One lister for each thread.
    Listing(Vec<Lister>),
    Over,
}

/// An enumeration that can be paused and taken up again.
pub struct Enumeration<'a> {
    model: Arc<Model>,
    /// How many solutions will be wanted, if that is known.
    most: Option<u64>,
    trial_solutions: usize,
    stage: EnumerationStage<'a>,
    /// The solutions so far. They are all different, so after a halt this is a lower bound.
    pub count: u64,
}

impl Lister {
    /// Lists until `work` is done, `stop` is set, the cubes end, or it holds `room` solutions. Without `room` it
    /// only counts.
    fn work_for(
        &mut self,
        work: u64,
        room: Option<usize>,
        budget: &Budget,
        stop: &AtomicBool,
    ) -> Result<(), Halt> {
        let runner = &mut self.runner;
        let end = runner.search.work().saturating_add(work);
        let has_room = |runner: &Runner| room.is_none_or(|room| runner.found.len() < room);
        while runner.search.work() < end && !runner.is_exhausted && has_room(runner) && !stop.load(Relaxed) {
            let pause = end.min(runner.search.work() + WORK_BETWEEN_POLLS);
            let mut found = 0;
            while found < SOLUTIONS_BETWEEN_POLLS
                && has_room(runner)
                && runner.run(pause) == SearchStatus::Solution
            {
                found += 1;
                if room.is_some() {
                    runner.found.push(runner.search.solution());
                }
            }
            self.fresh += found;
            budget.solutions.fetch_add(found, Relaxed);
            if !runner.is_exhausted {
                runner.poll(budget)?;
            }
        }
        Ok(())
    }
}

impl<'a> Enumeration<'a> {
    pub fn new(model: Arc<Model>, most: Option<u64>, engine: &Engine<'a>) -> Self {
        let usual = engine.learning.tuning().race.trial_solutions;
        let trial_solutions = most.map_or(usual, |most| most.min(usual as u64) as usize);
        let race = Race::new(model.clone(), Goal::Collect(trial_solutions), engine);
        Enumeration { model, most, trial_solutions, stage: EnumerationStage::Trial(Box::new(race)), count: 0 }
    }

    pub fn is_over(&self) -> bool {
        matches!(self.stage, EnumerationStage::Over)
    }

    /// A guess at the share of the search that is done, once it has come as far as listing. A search that
    /// learns cannot tell.
    pub fn progress(&self) -> Option<f64> {
        match &self.stage {
            EnumerationStage::Trial(_) => None,
            EnumerationStage::Listing(listers) => listers
                .first()
                .filter(|lister| lister.runner.search.method() != Method::ClauseLearning)
                .map(|lister| lister.runner.progress()),
            EnumerationStage::Over => Some(1.0),
        }
    }

    /// Works for about `work` units. Without a visitor it only counts. After a halt it is over.
    pub fn work_for(
        &mut self,
        work: u64,
        engine: &mut Engine<'a>,
        visit: &mut Option<SolutionVisitor>,
    ) -> Result<(), Halt> {
        match std::mem::replace(&mut self.stage, EnumerationStage::Over) {
            EnumerationStage::Trial(race) => self.try_out(race, work, engine, visit),
            EnumerationStage::Listing(listers) => self.list(listers, work, engine, visit),
            EnumerationStage::Over => Ok(()),
        }
    }

    /// Adds the work done to the engine's statistics, if the enumeration is dropped before it is over.
    pub fn abandon(self, engine: &mut Engine) {
        let mut idle = Engine::new(engine.budget, 1);
        match self.stage {
            EnumerationStage::Trial(race) => drop(race.finish(&mut idle)),
            EnumerationStage::Listing(listers) => Self::report(&listers, &mut idle),
            EnumerationStage::Over => {}
        }
        engine.stats.add(&idle.stats);
    }

    fn report(listers: &[Lister], engine: &mut Engine) {
        for lister in listers {
            engine.stats.add(&lister.runner.search.stats());
        }
    }

    /// Gives whether more solutions are wanted.
    fn deliver(&mut self, solutions: Vec<Domains>, visit: &mut Option<SolutionVisitor>) -> bool {
        for solution in solutions {
            self.count += 1;
            if visit.as_mut().is_some_and(|visit| !visit(&solution)) {
                return false;
            }
        }
        true
    }

    fn try_out(
        &mut self,
        mut race: Box<Race<'a>>,
        work: u64,
        engine: &mut Engine<'a>,
        visit: &mut Option<SolutionVisitor>,
    ) -> Result<(), Halt> {
        let result = race.run(race.spent().saturating_add(work));
        if result.is_ok() && !race.is_finished() {
            self.stage = EnumerationStage::Trial(race);
            return Ok(());
        }
        let wants_more = result.is_ok() && self.most != Some(self.trial_solutions as u64);
        let Some(mut runner) = wants_more.then(|| race.take_lister(&mut engine.stats)).flatten() else {
            self.deliver(race.finish(engine), visit);
            return result;
        };
        drop(race);
        let method = runner.search.method();
        engine.stats.used(method);
        // A search that learns cannot tell how much is left.
        let is_long = method == Method::ClauseLearning
            || runner.remaining() > engine.learning.tuning().race.listing_worth_threads;
        if engine.threads > 1 && self.most.is_none() && is_long {
            engine.stats.add(&runner.search.stats());
            self.stage = EnumerationStage::Listing(self.listers_for_threads(method, engine)?);
        } else if self.deliver(std::mem::take(&mut runner.found), visit) {
            self.stage = EnumerationStage::Listing(vec![Lister { runner, fresh: 0 }]);
        } else {
            engine.stats.add(&runner.search.stats());
        }
        Ok(())
    }

    /// Fresh searches, which take small cubes from one list until none is left.
    fn listers_for_threads(&self, method: Method, engine: &Engine) -> Result<Vec<Lister>, Halt> {
        let wanted = engine.learning.tuning().race.cubes_per_thread * engine.threads;
        let cubes: Arc<[Cube]> = split(&self.model, &engine.cubes, wanted, engine.budget)?.into();
        let config = SolverConfig { strategy: engine.learning, ..SolverConfig::default() };
        let next_cube = Arc::default();
        let mut listers = Vec::new();
        for _ in 0..engine.threads.min(cubes.len()) {
            engine.budget.poll()?;
            let mut runner = Runner::new(enumerator(method, &self.model, config), cubes.clone());
            runner.next_cube = Arc::clone(&next_cube);
            listers.push(Lister { runner, fresh: 0 });
        }
        Ok(listers)
    }

    fn list(
        &mut self,
        mut listers: Vec<Lister>,
        work: u64,
        engine: &mut Engine,
        visit: &mut Option<SolutionVisitor>,
    ) -> Result<(), Halt> {
        let budget = engine.budget;
        // Alone, a lister hands over each solution at once, so that it never works for one that is not wanted.
        let most_buffered = if listers.len() > 1 { MOST_BUFFERED } else { 1 };
        let room = visit
            .is_some()
            .then(|| (BUFFERED_WORDS / self.model.domains.words.len()).clamp(1, most_buffered));
        let result = match &mut listers[..] {
            [] => Ok(()),
            [only] => only.work_for(work, room, budget, &AtomicBool::new(false)),
            [first, others @ ..] => run_beside(
                others,
                budget,
                |lister, stop| lister.work_for(u64::MAX, room, budget, stop),
                |stop| first.work_for(work, room, budget, stop),
            )
            .and_then(|()| budget.halted().map_or(Ok(()), Err)),
        };
        let mut is_wanted = true;
        for lister in &mut listers {
            let fresh = std::mem::take(&mut lister.fresh);
            if room.is_none() {
                self.count += fresh;
            }
            is_wanted = is_wanted && self.deliver(std::mem::take(&mut lister.runner.found), visit);
        }
        let is_over = result.is_err() || !is_wanted;
        let ended: Vec<Lister> =
            listers.extract_if(.., |lister| is_over || lister.runner.is_exhausted).collect();
        Self::report(&ended, engine);
        if !listers.is_empty() {
            self.stage = EnumerationStage::Listing(listers);
        }
        if is_wanted { result } else { Ok(()) }
    }
}

impl Engine<'_> {
    /// Visits the solutions, or just counts them. `most` says how many will be wanted, if that is known.
    pub fn enumerate(
        &mut self,
        model: Arc<Model>,
        most: Option<u64>,
        mut visit: Option<SolutionVisitor>,
    ) -> (u64, Result<(), Halt>) {
        if self.tree.is_some() {
            let mut count = 0;
            let result = self.with_tree(&model, &mut |solution| {
                count += 1;
                visit.as_mut().is_none_or(|visit| visit(solution))
            });
            return (count, result);
        }
        let mut enumeration = Enumeration::new(model, most, self);
        let mut result = Ok(());
        while !enumeration.is_over() {
            result = enumeration.work_for(self.learning.tuning().rounds.longest, self, &mut visit);
        }
        (enumeration.count, result)
    }
}
