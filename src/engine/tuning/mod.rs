//! The numbers that share out work between the methods, each with its reason.
//!
//! Work is counted, not timed, so that one thread does the same on every run and every machine. One unit is
//! about the cost of looking at one clause: a few nanoseconds. No number here can change an answer.

mod count;
mod learning;
mod plans;
mod race;

pub use count::CountTuning;
pub use learning::LearningTuning;
pub use plans::PlanTuning;
pub use race::{Band, RaceTuning};

pub struct Tuning {
    pub rounds: RoundTuning,
    pub race: RaceTuning,
    pub count: CountTuning,
    pub plans: PlanTuning,
    pub learning: LearningTuning,
}

/// The rounds in which the scheduler gives each method its turn.
pub struct RoundTuning {
    /// About a millisecond: most puzzles end within it, before a second method has been set up.
    pub shortest: u64,
    /// Long enough that switching costs nothing, and short enough that news spreads between the methods.
    pub longest: u64,
    /// A round is this fraction of the work so far, so a method that is about to finish never waits long.
    pub divisor: u64,
}

impl Tuning {
    pub const USUAL: Tuning = Tuning {
        rounds: RoundTuning { shortest: 150_000, longest: 10_000_000, divisor: 4 },
        race: RaceTuning::USUAL,
        count: CountTuning::USUAL,
        plans: PlanTuning::USUAL,
        learning: LearningTuning::USUAL,
    };

    pub const HURRIED: Tuning = Tuning {
        rounds: RoundTuning { shortest: 64, longest: 20_000, divisor: 4 },
        race: RaceTuning::HURRIED,
        count: CountTuning::HURRIED,
        plans: PlanTuning::HURRIED,
        learning: LearningTuning::HURRIED,
    };
}
