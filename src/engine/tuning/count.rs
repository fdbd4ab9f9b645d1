//! The numbers that share out a count between listing and the sweep. Shares are out of `WHOLE_ROUND`.

pub struct CountTuning {
    /// Setting up a sweep costs about this much work, and so much more for each part of the model.
    pub setup: u64,
    pub setup_per_part: u64,
    /// A sweep either beats listing by far or not at all. So it leads until it has used this fraction of what
    /// listing expects to need, which is all that a count loses where listing is the better way.
    pub trial_divisor: f64,
    pub leading_share: u64,
    /// Where listing expects more than `long_listing`, a few seconds, the sweep gets this larger fraction of the rest.
    pub long_listing: f64,
    pub long_divisor: f64,
    /// Where listing can make no forecast, the sweep gets as much work as listing has had beyond this.
    pub blind_listing: u64,
    /// Listing needs at least this much work for each solution. Its own forecast can be far too low, so a sweep
    /// also leads for its fraction of that, by an estimate of the count that may take `forecast_work`.
    pub work_per_solution: f64,
    pub forecast_work: u64,
    /// Afterwards it keeps this share, in case that listing's estimate is wrong.
    pub trailing_share: u64,
    /// A sweep whose states are each reached in at most 2 to the power of this many ways is only backtracking
    /// without propagation. After `work_on_trial` its allowance is divided by `poor_divisor`, and it retires at
    /// `states_at_most`.
    pub poor_leverage: f64,
    pub poor_divisor: f64,
    pub work_on_trial: u64,
    pub states_at_most: u64,
    /// With this leverage it is ahead of any listing, and leads whatever listing expects.
    pub sure_leverage: f64,
    /// The part of the free memory that a sweep may take, and the most bytes.
    pub memory_divisor: usize,
    pub most_memory: usize,
    /// The work that an estimate may take after a limit has stopped the count: some hundredths of a second.
    pub estimate_work: u64,
    /// So many cubes for each shard that they end at about the same time.
    pub cubes_per_shard: usize,
}

impl CountTuning {
    pub const USUAL: CountTuning = CountTuning {
        setup: 1_000_000,
        setup_per_part: 500,
        work_per_solution: 400.0,
        forecast_work: 1_000_000,
        trial_divisor: 32.0,
        leading_share: 60,
        long_listing: 1.5e9,
        long_divisor: 4.0,
        blind_listing: 150_000_000,
        poor_divisor: 100.0,
        trailing_share: 1,
        poor_leverage: 3.0,
        work_on_trial: 1_000_000,
        states_at_most: 10_000_000,
        sure_leverage: 16.0,
        memory_divisor: 2,
        most_memory: usize::MAX,
        estimate_work: 20_000_000,
        cubes_per_shard: 256,
    };

    pub const HURRIED: CountTuning = CountTuning {
        setup: 0,
        setup_per_part: 0,
        forecast_work: 20_000,
        trial_divisor: 0.01,
        work_on_trial: 2_000,
        states_at_most: 400,
        most_memory: 1_000,
        cubes_per_shard: 3,
        ..CountTuning::USUAL
    };
}
