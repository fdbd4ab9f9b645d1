//! Counts a model that does not fall into parts. Listing and a sweep take turns until one of them has the number.

use super::sweep::{Sweep, SweepPlan, TooWide, estimate};
use super::undirected::undirected;
use crate::engine::schedule::{Candidate, Power, Schedule, Search, Started, Task, Turn, WHOLE_ROUND};
use crate::engine::search::Enumeration;
use crate::engine::tuning::CountTuning;
use crate::engine::{Engine, Enumerator, Method, SearchStatus, Solver, SolverConfig, Strategy};
use crate::limits::Halt;
use crate::model::Model;
use num_bigint::BigUint;
use std::sync::Arc;

/// The work of a sweep between two looks at the limits: a fraction of a millisecond.
const WORK_BETWEEN_POLLS: u64 = 50_000;
/// Listing's progress is no basis for an estimate before it has come this far.
const TELLING_PROGRESS: f64 = 0.01;

pub struct CountTask<'e, 'a> {
    engine: &'e mut Engine<'a>,
    model: Arc<Model>,
    listing: Enumeration<'a>,
    listing_work: u64,
    /// The share of its search that listing had done after its last whole turn.
    progress: Option<f64>,
    sweep: Option<Sweep>,
    /// The least that listing will need, by an estimate of the count. It is made when the sweep would first trail.
    least_listing_work: Option<f64>,
    /// What a sweep has counted, if it is gone.
    swept: BigUint,
}

impl Task for CountTask<'_, '_> {
    type Abort = Halt;
}

impl<'e, 'a> CountTask<'e, 'a> {
    /// It counts the solutions in the engine's cubes.
    pub fn new(model: Arc<Model>, engine: &'e mut Engine<'a>) -> Self {
        let listing = Enumeration::new(model.clone(), None, engine);
        CountTask {
            engine,
            model,
            listing,
            listing_work: 0,
            progress: None,
            sweep: None,
            least_listing_work: None,
            swept: BigUint::ZERO,
        }
    }

    pub fn run(&mut self) -> Result<(), Halt> {
        let candidates = [
            Candidate {
                method: Method::Backtracking,
                power: Power::Fallback,
                share: listing_share,
                start: start_listing,
            },
            Candidate { method: Method::Sweep, power: Power::Finite, share: sweep_share, start: start_sweep },
        ];
        let mut schedule = Schedule::new(candidates, self.engine.learning);
        let mut ending = Ok(());
        while ending.is_ok() && !schedule.is_settled() {
            ending = schedule.round(self);
        }
        self.drop_sweep();
        ending
    }

    /// The binary logarithm of an estimate of the count, from how far listing has come.
    pub fn extrapolated(&self) -> Option<f64> {
        let progress =
            self.progress.filter(|&progress| progress >= TELLING_PROGRESS && self.listing.count > 0)?;
        Some((self.listing.count as f64 / progress).log2())
    }

    /// The number of solutions, or after a halt a lower bound.
    pub fn finish(self) -> BigUint {
        let listed = self.listing.count.into();
        self.listing.abandon(self.engine);
        self.swept.max(listed)
    }

    fn tuning(&self) -> &'static CountTuning {
        &self.engine.learning.tuning().count
    }

    fn drop_sweep(&mut self) {
        if let Some(sweep) = self.sweep.take() {
            self.engine.stats.nodes += sweep.states;
            self.swept = sweep.total;
        }
    }

    fn setup_work(&self) -> u64 {
        self.tuning().setup + self.tuning().setup_per_part * self.model.size() as u64
    }

    /// The work for which a sweep may lead, by listing's own forecast.
    fn allowance(&self) -> f64 {
        let tuning = self.tuning();
        let forecast = self.listing_forecast();
        let beyond = (forecast - tuning.long_listing).max(0.0);
        forecast / tuning.trial_divisor + beyond / tuning.long_divisor - self.setup_work() as f64
    }

    fn is_promising(&self, sweep: &Sweep) -> bool {
        let tuning = self.tuning();
        let work = sweep.plan.work as f64;
        let is_poor = sweep.leverage <= tuning.poor_leverage && sweep.plan.work > tuning.work_on_trial;
        sweep.leverage >= tuning.sure_leverage
            || work < self.allowance() / if is_poor { tuning.poor_divisor } else { 1.0 }
            || self.progress.is_none() && sweep.plan.work + tuning.blind_listing < self.listing_work
            || self.least_listing_work.is_some_and(|least| work < least / tuning.trial_divisor)
    }

    /// What listing expects to need in all. Before it can tell, a few times what it has had.
    fn listing_forecast(&self) -> f64 {
        self.listing_work as f64 / self.progress.unwrap_or(0.25).max(1e-30)
    }
}

fn sweep_share(task: &CountTask, _spent: u64) -> u64 {
    let tuning = task.tuning();
    let is_allowed = match task.engine.learning {
        Strategy::Auto | Strategy::Hurried | Strategy::Learning => true,
        // No search for a single rule is worth watching.
        Strategy::Backtracking => task.model.members().count() == 1,
        Strategy::Forced(_) => false,
    };
    if !is_allowed || task.listing_work == 0 {
        return 0;
    }
    match &task.sweep {
        None if task.allowance() > 0.0 && task.listing_work > task.setup_work() / 4 => tuning.leading_share,
        None => 0,
        Some(sweep) if task.is_promising(sweep) => tuning.leading_share,
        Some(_) => tuning.trailing_share,
    }
}

fn listing_share(task: &CountTask, spent: u64) -> u64 {
    if task.sweep.is_some() { WHOLE_ROUND - sweep_share(task, spent) } else { WHOLE_ROUND }
}

struct ListingTurns;

fn start_listing<'e, 'a>(_: &mut CountTask<'e, 'a>) -> Started<CountTask<'e, 'a>> {
    Ok(Some(Box::new(ListingTurns)))
}

impl Search<CountTask<'_, '_>> for ListingTurns {
    fn work_for(&mut self, work: u64, task: &mut CountTask) -> Result<Turn, Halt> {
        task.listing.work_for(work, task.engine, &mut None)?;
        task.listing_work += work;
        task.progress = task.listing.progress();
        Ok(if task.listing.is_over() { Turn::Settled } else { Turn::Paused })
    }
}

struct SweepTurns;

fn start_sweep<'e, 'a>(task: &mut CountTask<'e, 'a>) -> Started<CountTask<'e, 'a>> {
    let budget = task.engine.budget;
    let mut model = settled(&task.model, task.engine)?;
    if task.engine.cubes == [[]]
        && let Some(plainer) = undirected(&model)
    {
        model = plainer;
    }
    let plan = SweepPlan::new(&model, &task.engine.cubes);
    budget.poll()?;
    let tuning = task.tuning();
    let free = budget.memory().saturating_sub(budget.host().memory_in_use());
    task.sweep = plan.map(|plan| Sweep::new(plan, tuning.most_memory.min(free / tuning.memory_divisor)));
    Ok(task.sweep.is_some().then(|| Box::new(SweepTurns) as _))
}

impl Search<CountTask<'_, '_>> for SweepTurns {
    fn work_for(&mut self, work: u64, task: &mut CountTask) -> Result<Turn, Halt> {
        let tuning = task.tuning();
        let needs_forecast = task.least_listing_work.is_none()
            && task.sweep.as_ref().is_some_and(|sweep| !task.is_promising(sweep));
        let Some(sweep) = &mut task.sweep else { return Ok(Turn::Retired) };
        if needs_forecast {
            let solutions = estimate(&mut sweep.plan, tuning.forecast_work).map_or(0.0, f64::exp2);
            task.least_listing_work = Some(solutions * tuning.work_per_solution);
        }
        let end = sweep.plan.work.saturating_add(work);
        while sweep.plan.work < end {
            let states = sweep.states;
            let is_done = sweep.run(end.min(sweep.plan.work + WORK_BETWEEN_POLLS));
            let is_hopeless = sweep.leverage <= tuning.poor_leverage
                && sweep.states > tuning.states_at_most
                && task.engine.learning != Strategy::Forced(Method::Sweep);
            match is_done {
                Ok(true) => {
                    task.engine.stats.used(Method::Sweep);
                    if sweep.plan.has_used_symmetry {
                        task.engine.stats.used(Method::Symmetry);
                    }
                    return Ok(Turn::Settled);
                }
                Ok(false) if !is_hopeless => {}
                Ok(false) | Err(TooWide) => {
                    task.drop_sweep();
                    return Ok(Turn::Retired);
                }
            }
            task.engine.budget.nodes.fetch_add(sweep.states - states, std::sync::atomic::Ordering::Relaxed);
            task.engine.budget.poll()?;
        }
        Ok(Turn::Paused)
    }
}

/// The model with all that follows from it without a decision. A sweep does not propagate.
pub fn settled(model: &Model, engine: &Engine) -> Result<Model, Halt> {
    let mut solver = Solver::new(model, SolverConfig::default());
    solver.enter(&[]);
    let mut settled = model.clone();
    if solver.settle(engine.budget)? == SearchStatus::Exhausted {
        settled.impossible = true;
    } else {
        let words = settled.domains.words.len();
        settled.domains.words.copy_from_slice(&solver.domains().words[..words]);
        settled.simplify();
    }
    Ok(settled)
}

/// The binary logarithm of an estimate of the number of solutions, for about this much work.
pub fn sampled_estimate(model: &Model, work: u64, tuning: &CountTuning) -> Option<f64> {
    if tuning.setup_per_part * model.size() as u64 > work {
        return None;
    }
    let plainer = undirected(model);
    estimate(&mut SweepPlan::new(plainer.as_ref().unwrap_or(model), &[Vec::new()])?, work)
}
