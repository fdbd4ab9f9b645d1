//! Counts the evaluator's steps and watches its stack, against their limits.
//!
//! A step is about one operator, one pass of a loop, or one item of an array.

use super::Valued;
use crate::circuit::model_too_large;
use crate::diagnostic::{Code, Fault, Faulty, grouped};
use crate::lang::Depths;
use crate::limits::{self, Budget};
use crate::value::{Array, Value, within_limit};

/// A look at the clock costs about as much as ten steps.
const STEPS_BETWEEN_POLLS: u64 = 2_000;

/// What may cut the work short.
#[derive(Clone, Copy)]
pub enum Heeding {
    Everything,
    /// Not Ctrl-C.
    TimeAndMemory,
    /// Only the limits on what a file may ask for.
    FixedLimits,
}

pub struct Meter {
    steps: u64,
    /// The part of `steps` that went into definitions whose results are kept.
    remembered_steps: u64,
    next_poll: u64,
    step_limit: u64,
    heeding: Heeding,
    /// The address below which evaluation must not go. Stacks grow downwards.
    stack_floor: usize,
    depths: Depths,
}

/// The meter at one moment.
#[derive(Clone, Copy)]
pub struct MeterReading {
    steps: u64,
    remembered_steps: u64,
}

#[inline(always)]
fn stack_position() -> usize {
    let marker = 0u8;
    &raw const marker as usize
}

impl Meter {
    pub fn new(budget: &Budget) -> Self {
        let depths = Depths::for_stack(budget.stack_bytes());
        Meter {
            steps: 0,
            remembered_steps: 0,
            next_poll: STEPS_BETWEEN_POLLS,
            step_limit: limits::STEPS,
            heeding: Heeding::Everything,
            stack_floor: stack_position().saturating_sub(depths.evaluation_bytes),
            depths,
        }
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Gives whether it is time to `poll`.
    #[inline]
    pub fn count(&mut self, steps: usize) -> bool {
        self.steps += steps as u64;
        self.steps >= self.next_poll
    }

    #[cold]
    pub fn poll(&mut self, budget: &Budget) -> Valued<()> {
        self.next_poll = self.steps + STEPS_BETWEEN_POLLS;
        match self.heeding {
            Heeding::Everything => budget.poll()?,
            Heeding::TimeAndMemory => budget.poll_limits()?,
            Heeding::FixedLimits => {}
        }
        if self.steps > self.step_limit { Err(too_much_work().into()) } else { Ok(()) }
    }

    /// Lets the work from here on take this many steps.
    #[inline]
    pub fn allow_steps(&mut self, steps: u64) {
        self.step_limit = self.steps + steps;
    }

    /// Gives what was heeded before.
    pub fn heed(&mut self, heeding: Heeding) -> Heeding {
        std::mem::replace(&mut self.heeding, heeding)
    }

    #[inline]
    pub fn reading(&self) -> MeterReading {
        MeterReading { steps: self.steps, remembered_steps: self.remembered_steps }
    }

    #[inline]
    pub fn steps_since(&self, start: MeterReading) -> u64 {
        self.steps - start.steps
    }

    /// Notes that the work since `start` will not have to be done again.
    pub fn remember_since(&mut self, start: MeterReading) {
        self.remembered_steps = start.remembered_steps + self.steps_since(start);
    }

    /// To be called by every recursion that the depth of a value does not bound.
    #[inline]
    pub fn check_stack(&self) -> Faulty<()> {
        if stack_position() > self.stack_floor { Ok(()) } else { Err(out_of_stack(self.depths.stack_bytes)) }
    }

    /// For a recursion that evaluates nothing, and so can use half of what `check_stack` keeps free.
    pub fn has_spare_stack(&self) -> bool {
        stack_position() + (self.depths.stack_bytes - self.depths.evaluation_bytes) / 2 > self.stack_floor
    }

    /// Whether it is only the size of the stack that keeps an array from being as deep as it is.
    pub fn lacks_stack_for(&self, array: &Array) -> bool {
        self.depths.value < limits::VALUE_DEPTH && array.is_deeper_than(self.depths.value)
    }

    /// Refuses a value that is nested too deeply to visit or to free. Whatever adds a level must call this.
    #[inline]
    pub fn check_nesting(&self, value: Value) -> Valued {
        if let Value::Array(array, _) = &value {
            array.check_depth(self.depths.value)?;
        }
        Ok(value)
    }
}

/// The meter with the budget that it polls. This is all that a function on known values needs.
pub struct Metered<'e> {
    pub meter: &'e mut Meter,
    pub budget: &'e Budget,
}

impl Metered<'_> {
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Valued<()> {
        if self.meter.count(steps) { self.meter.poll(self.budget) } else { Ok(()) }
    }

    /// Makes room for an array that is about to be built, and gives its length.
    pub fn make_room(&mut self, items: u128) -> Valued<usize> {
        let items = within_limit(items)?;
        self.budget.reserve(items * size_of::<Value>())?;
        self.spend(items)?;
        Ok(items)
    }
}

/// Foresees that a loop will pass a limit, so that it is refused at once and not after minutes. It notes
/// the work and the size of the model whenever the number of passes made has doubled.
#[derive(Default)]
pub struct LoopForecast {
    steps: u64,
    model_size: usize,
    was_hopeless: bool,
}

impl LoopForecast {
    /// A puzzle must never be refused by mistake. So work that is remembered does not count, the margin
    /// is wide, and one costly stretch proves nothing.
    #[inline]
    pub fn check(&mut self, meter: &Meter, model_size: usize, done: usize, count: usize) -> Faulty<()> {
        let steps = meter.steps - meter.remembered_steps;
        let spent = steps.saturating_sub(self.steps);
        let grown = model_size.saturating_sub(self.model_size) as u64;
        self.steps = steps;
        self.model_size = model_size;
        let in_all = |part: u64| part.saturating_mul((2 * count / done) as u64);
        let is_too_large = grown > 300_000 && in_all(grown) > 4 * limits::MODEL as u64;
        let is_too_slow = spent > 1_000_000 && in_all(spent) > 10 * limits::STEPS;
        let is_hopeless = done > 2 && (is_too_large || is_too_slow);
        if std::mem::replace(&mut self.was_hopeless, is_hopeless) && is_hopeless {
            return Err(if is_too_large { model_too_large() } else { too_much_work() });
        }
        Ok(())
    }
}

pub fn too_much_work() -> Box<Fault> {
    let message = format!("working this out takes more than the limit of {} steps", grouped(limits::STEPS));
    Fault::unplaced(Code::SizeLimit, message)
        .help("make the loops shorter, or give a part that repeats a name in [let]")
}

#[cold]
fn out_of_stack(bytes: usize) -> Box<Fault> {
    let message = format!("the calls go too deep here for a stack of {} KB", grouped(bytes >> 10));
    Fault::unplaced(Code::TooDeep, message).help(
        "a function that calls itself needs an end that known values decide; if it has one, use a loop, or split the work in halves",
    )
}
