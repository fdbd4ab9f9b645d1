//! The one scheduler. No method is the best for every puzzle, and nothing tells beforehand which will be,
//! so those that apply take turns on one task until one of them settles it.
//!
//! To add a search, implement [`Search`], and list a [`Candidate`] for it beside the task that it works on.

use super::method::{Method, Stats, Strategy};

/// The share of a method that has a whole round to itself.
pub const WHOLE_ROUND: u64 = 64;

/// A question, together with what the searches have found and proved about it so far.
pub trait Task: Sized {
    /// What ends all searches at once, such as a limit.
    type Abort;

    /// Runs the turns of one round. A task can use this to keep further threads busy meanwhile.
    fn host_round(
        &mut self,
        turns: impl FnOnce(&mut Self) -> Result<Turn, Self::Abort>,
    ) -> Result<Turn, Self::Abort> {
        turns(self)
    }
}

/// How a search's turn ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// It can go on.
    Paused,
    /// The task has its whole answer.
    Settled,
    /// It has nothing more to give, and its memory can be freed.
    Retired,
}

/// A search that can be paused and taken up again.
pub trait Search<T: Task> {
    /// Works for about `work` units, and records in the task what it has found and proved.
    fn work_for(&mut self, work: u64, task: &mut T) -> Result<Turn, T::Abort>;

    /// The work that it has done and has not recorded in the task.
    fn stats(&self) -> Stats {
        Stats::default()
    }
}

/// For a search whose steps can be longer than its turn: the work that it has done beyond its turns.
#[derive(Default)]
pub struct Debt {
    owed: u64,
}

impl Debt {
    /// What is left of a turn once the debt is paid, if anything is.
    pub fn repay(&mut self, work: u64) -> Option<u64> {
        let paid = self.owed.min(work);
        self.owed -= paid;
        (paid < work).then_some(work - paid)
    }

    pub fn charge(&mut self, done: u64, allowed: u64) {
        self.owed += done.saturating_sub(allowed);
    }
}

/// A search that has been set up, or `None` if its method does not apply.
pub type Started<T> = Result<Option<Box<dyn Search<T>>>, <T as Task>::Abort>;

/// A method that may apply to a task.
pub struct Candidate<T: Task> {
    pub method: Method,
    /// Its part of the next round, out of `WHOLE_ROUND`, given the work spent so far. It is not set up until this
    /// is more than 0, and its share is asked for anew before each turn.
    pub share: fn(&T, u64) -> u64,
    pub start: fn(&mut T) -> Started<T>,
    pub power: Power,
}

/// What a method can be relied on for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Power {
    /// It applies to every task and never retires, so it finishes what the others cannot.
    Fallback,
    /// It settles the task or retires, sooner or later.
    Finite,
    /// It may go on for ever, as local search does where there is no solution.
    Endless,
}

enum EntrantStage<T: Task> {
    Waiting,
    Running(Box<dyn Search<T>>),
    Out,
}

struct Entrant<T: Task> {
    candidate: Candidate<T>,
    stage: EntrantStage<T>,
}

pub struct Schedule<T: Task> {
    entrants: Vec<Entrant<T>>,
    strategy: Strategy,
    spent: u64,
    is_settled: bool,
    /// Of the searches that have retired.
    retired: Stats,
}

impl<T: Task> Schedule<T> {
    /// The candidates take their turns in the order given. One of them must be the fallback.
    pub fn new(candidates: impl IntoIterator<Item = Candidate<T>>, strategy: Strategy) -> Self {
        let entrants: Vec<Entrant<T>> = candidates
            .into_iter()
            .map(|candidate| Entrant { candidate, stage: EntrantStage::Waiting })
            .collect();
        debug_assert!(entrants.iter().any(|entrant| entrant.candidate.power == Power::Fallback));
        Schedule { entrants, strategy, spent: 0, is_settled: false, retired: Stats::default() }
    }

    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    /// The work of all rounds so far.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// The work of all searches, those that have retired included.
    pub fn stats(&self) -> Stats {
        let mut stats = self.retired.clone();
        for entrant in &self.entrants {
            if let EntrantStage::Running(search) = &entrant.stage {
                stats.add(&search.stats());
            }
        }
        stats
    }

    /// Runs rounds until the task is settled or `spent` reaches `limit`.
    pub fn run(&mut self, task: &mut T, limit: u64) -> Result<(), T::Abort> {
        while !self.is_settled && self.spent < limit {
            self.round(task)?;
        }
        Ok(())
    }

    pub fn round(&mut self, task: &mut T) -> Result<(), T::Abort> {
        let rounds = &self.strategy.tuning().rounds;
        let work = (self.spent / rounds.divisor).clamp(rounds.shortest, rounds.longest);
        let ending = task.host_round(|task| self.give_turns(work, task));
        self.spent += work;
        self.is_settled = ending? == Turn::Settled;
        Ok(())
    }

    fn give_turns(&mut self, work: u64, task: &mut T) -> Result<Turn, T::Abort> {
        let mut has_worked = false;
        for at in 0..self.entrants.len() {
            let share = self.share(at, task);
            if share > 0 {
                match self.give_turn(at, (work * share).div_ceil(WHOLE_ROUND), task)? {
                    Turn::Settled => return Ok(Turn::Settled),
                    Turn::Paused => has_worked = true,
                    Turn::Retired => {}
                }
            }
        }
        // Whatever the shares are, every round makes progress.
        let fallback = self.entrants.iter().position(|entrant| entrant.candidate.power == Power::Fallback);
        match fallback {
            Some(at) if !has_worked => self.give_turn(at, work, task),
            _ => Ok(Turn::Paused),
        }
    }

    fn share(&self, at: usize, task: &T) -> u64 {
        let Entrant { candidate, stage } = &self.entrants[at];
        if matches!(stage, EntrantStage::Out) {
            return 0;
        }
        let Strategy::Forced(forced) = self.strategy else { return (candidate.share)(task, self.spent) };
        if candidate.method == forced {
            return WHOLE_ROUND;
        }
        let is_stuck_for_ever = |entrant: &Entrant<T>| {
            entrant.candidate.power == Power::Endless && matches!(entrant.stage, EntrantStage::Running(_))
        };
        u64::from(candidate.power == Power::Fallback && self.entrants.iter().any(is_stuck_for_ever))
    }

    fn give_turn(&mut self, at: usize, work: u64, task: &mut T) -> Result<Turn, T::Abort> {
        let entrant = &mut self.entrants[at];
        if matches!(entrant.stage, EntrantStage::Waiting) {
            entrant.stage = (entrant.candidate.start)(task)?.map_or(EntrantStage::Out, EntrantStage::Running);
        }
        let EntrantStage::Running(search) = &mut entrant.stage else { return Ok(Turn::Retired) };
        let turn = search.work_for(work, task)?;
        if turn == Turn::Retired {
            debug_assert!(entrant.candidate.power != Power::Fallback, "the fallback must not retire");
            self.retired.add(&search.stats());
            entrant.stage = EntrantStage::Out;
        }
        Ok(turn)
    }
}
