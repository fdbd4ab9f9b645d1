//! The evaluator. With every unknown given a value it is the plain meaning of the language, which
//! checks each solution. With unknowns left open, the same code builds a circuit for the engine.
//!
//! `Eval` walks the syntax of a puzzle, and has a part for each other job:
//!
//! | part | job |
//! |---|---|
//! | `Operations` | arithmetic, comparison and look-up on values, known or open; it sees no syntax |
//! | `functions` | the built-in functions, as free functions on values |
//! | `Variables` | the unknowns or the state, and the values that they have now |
//! | `Frames` | the values of loop names and parameters, and the chain of calls |
//! | `Memo` | what givens, definitions and calls have been worked out to be |
//! | `Meter` | the steps taken and the stack used, against their limits |
//! | `Lints` | written values that no unknown has been able to match |

mod blame;
mod conditions;
mod declare;
mod definitions;
mod expressions;
mod frames;
mod functions;
mod givens;
mod index;
mod lints;
mod loops;
mod memo;
mod meter;
mod moves;
mod operations;
mod rehearsal;
mod rules;
mod snapshot;
mod stop;
mod typed_inputs;
mod variables;
mod varies;

pub use loops::Looping;
pub use moves::{MoveCall, MoveOutcome};
pub use rules::Pass;
pub use snapshot::Snapshot;
pub use stop::{KnownFor, Stop, Valued};

use crate::circuit::Circuit;
use crate::diagnostic::Faults;
use crate::file::Program;
use crate::limits::{self, Budget, Halt};
use crate::model::{Fact, Sum, Var};
use crate::random::Random;
use crate::value::{Array, Value};
use frames::Frames;
use functions::Dice;
use lints::Lints;
use memo::Memo;
use meter::{Heeding, Meter, Metered};
use operations::{Cases, OperationState, Operations};
use std::rc::Rc;
use variables::Variables;

/// What `[show]` can ask about the plan that was found.
#[derive(Default)]
pub struct PlanValues {
    pub plan: Value,
    pub moves: Value,
    pub cost: Value,
    pub start: Vec<Value>,
    /// For each move, the slots that it sets.
    pub changes: Vec<Vec<(usize, Value)>>,
}

pub struct Eval<'p> {
    pub program: &'p Program<'p>,
    pub budget: &'p Budget,
    pub circuit: Circuit,
    pub faults: Faults,
    pub variables: Variables,
    frames: Frames<'p>,
    memo: Memo,
    meter: Meter,
    lints: Lints,
    state: OperationState,
    dice: Dice,
    plan: Option<Rc<PlanValues>>,
    /// Whether the effects and the cost of a move may be left open; see `with_computed_effects`.
    computes_effects: bool,
}

impl<'p> Eval<'p> {
    pub fn new(program: &'p Program<'p>, budget: &'p Budget) -> Self {
        Eval {
            program,
            budget,
            circuit: Circuit::default(),
            faults: Faults::default(),
            variables: Variables::new(program.variables.len()),
            frames: Frames::new(program.definitions.len()),
            memo: Memo::new(program),
            meter: Meter::new(budget),
            lints: Lints::default(),
            state: OperationState::new(program.is_plan, program.loaded.lattice()),
            dice: Dice::default(),
            plan: None,
            computes_effects: false,
        }
    }

    /// Lends the parts that work on values.
    #[inline(always)]
    fn operations(&mut self) -> Operations<'_> {
        let work = Metered { meter: &mut self.meter, budget: self.budget };
        Operations::new(&mut self.circuit, work, &mut self.faults, &mut self.state)
    }

    /// Notes a fault and goes on; only a limit ends the run.
    pub fn note<T>(&mut self, result: Valued<T>) -> Result<Option<T>, Halt> {
        match result {
            Ok(value) => return Ok(Some(value)),
            Err(Stop::Halt(halt)) => return Err(halt),
            Err(Stop::Fault(fault)) => self.faults.push(blame::size_on_givens(self.program, fault)),
            Err(Stop::Undefined | Stop::Poisoned) => {}
        }
        Ok(None)
    }

    /// The plan that `[show]` sees.
    pub fn plan(&self) -> Option<Rc<PlanValues>> {
        self.plan.clone()
    }

    pub fn set_plan(&mut self, plan: PlanValues) {
        self.plan = Some(Rc::new(plan));
        self.memo.forget_fleeting();
    }
}

/// Counting work.
impl<'p> Eval<'p> {
    /// Counts work, and looks at the limits now and then.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Valued<()> {
        self.operations().spend(steps)
    }

    pub fn steps_taken(&self) -> u64 {
        self.meter.steps()
    }

    /// Starts on another solution or state, each of which may take `limits::STEPS`.
    #[inline]
    pub fn renew_steps(&mut self) {
        self.meter.allow_steps(limits::STEPS);
    }

    /// From now on only what was found is reported: under `grace`, and in spite of Ctrl-C.
    pub fn switch_to_grace(&mut self, grace: &'p Budget) {
        self.budget = grace;
        self.meter.heed(Heeding::TimeAndMemory);
    }
}

/// Each of these changes how the evaluator works while it runs `work`, and for no longer.
impl<'p> Eval<'p> {
    /// For optional work, which fails with a `size-limit` fault after this many steps.
    pub fn with_step_limit<T>(&mut self, steps: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        self.meter.allow_steps(steps);
        let result = work(self);
        self.renew_steps();
        result
    }

    /// For work that only the fixed limits may cut short, such as checking a solution that is already found.
    pub fn without_limits<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.meter.heed(Heeding::FixedLimits);
        let result = work(self);
        self.meter.heed(before);
        result
    }

    /// For the check of an answer. It has a memory that compiling and searching never touch, so that a wrong
    /// entry in theirs cannot vouch for the answer that it led to.
    pub fn checking<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.memo.is_checking() {
            return work(self);
        }
        self.memo.switch(self.program);
        let result = work(self);
        self.memo.switch(self.program);
        result
    }

    /// For rules and objectives, which must be worked out on unknowns whatever it takes: where a known value is
    /// needed, each possible one is tried. Elsewhere the caller has a better way, as a puzzle of moves has.
    pub fn trying_cases<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.with_tried_cases(!self.program.is_plan, work)
    }

    #[inline]
    fn with_tried_cases<T>(&mut self, tries_cases: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.state.tries_cases, tries_cases);
        let result = work(self);
        self.state.tries_cases = before;
        result
    }

    /// For `[generate]`, where alone `random` works.
    pub fn with_random<T>(&mut self, random: Random, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.dice.swap(Some(random));
        let result = work(self);
        self.dice.swap(before);
        result
    }

    /// Lets moves leave their effects and costs open, to be computed from the state during the search.
    /// `owner` is whatever holds the evaluator.
    pub fn with_computed_effects<Owner: AsMut<Self>, T>(
        owner: &mut Owner,
        work: impl FnOnce(&mut Owner) -> T,
    ) -> T {
        let switch = |eval: &mut Self, computes_effects: bool| {
            eval.memo.forget_fleeting();
            std::mem::replace(&mut eval.computes_effects, computes_effects)
        };
        let before = switch(owner.as_mut(), true);
        let result = work(owner);
        switch(owner.as_mut(), before);
        result
    }

    pub fn computes_effects(&self) -> bool {
        self.computes_effects
    }
}

/// The `Operations` that other folders use.
impl Eval<'_> {
    pub fn equal(&mut self, a: &Value, b: &Value) -> Valued<Fact> {
        self.operations().equal(a, b)
    }

    pub fn less(&mut self, a: &Value, b: &Value) -> Valued<Fact> {
        self.operations().less(a, b)
    }

    pub fn fraction(&mut self, value: &Value) -> Valued<(Sum, Sum)> {
        self.operations().fraction(value)
    }

    pub fn known_cases(&mut self, value: &Value, most: usize) -> Valued<Option<Cases>> {
        self.operations().known_cases(value, most)
    }

    /// A map from cells as it is, and anything else as a grid.
    pub fn values_by_cell(&mut self, value: &Value) -> Valued<Rc<Array>> {
        functions::values_by_cell(&mut self.operations(), value)
    }

    pub fn needs_known<'a>(&mut self, value: &Value, purpose: impl Into<KnownFor<'a>>) -> Stop {
        self.operations().needs_known(value, purpose.into())
    }

    /// The unknown that the last `needs-known` fault was waiting for.
    pub fn blocked_on(&self) -> Option<Var> {
        self.state.blocked_on()
    }
}
