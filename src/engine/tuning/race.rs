//! The numbers of the race between the searches for unknowns. Shares are out of `WHOLE_ROUND`, which is 64.

/// A share for when the direct search expects less than `horizon` times the work so far to be left.
pub struct Band {
    pub horizon: f64,
    pub share: u64,
}

pub struct RaceTuning {
    /// Setting up a search costs about this much work for each part of the model. The direct search runs
    /// alone for as long, unless it fails often: a large and easy model then never pays for a second search.
    pub setup_per_part: u64,
    pub failures_alone: u64,
    /// An optional search is only set up if this much memory is free for each part. That is several times what it takes,
    /// so that it does not use up what the search that learns will need.
    pub bytes_per_part: usize,

    /// The direct search's share when one or two solutions are wanted. Learning seldom loses by much where
    /// they are hard to find, and often wins by far.
    pub direct_for_few: [Band; 2],
    /// The same for backtracking by clause weights, whose tree is even, so that its estimate can be trusted.
    pub weighing_for_few: [Band; 2],
    /// The same when many are wanted, where learning has little to learn from.
    pub direct_for_many: [Band; 3],
    /// The same when optimising. The horizons are long, since the estimate says little while the bound moves.
    pub direct_for_best: [Band; 2],
    /// Its share while it finds more solutions than learning does, or has found the best one.
    pub direct_in_lead: u64,
    /// Beyond all bands it keeps this share until `direct_patience`, in case that its estimate is wrong.
    pub direct_on_trial: u64,
    pub direct_patience: u64,
    pub direct_last_resort: u64,

    /// Two direct searches share evenly for this long, and then the one that is behind gets one part in `direct_lag`.
    pub direct_trial: u64,
    pub direct_lag: u64,

    /// Local search and random restarts succeed soon or not at all, so for this long, plus some work for each part of
    /// the model, they get large shares.
    pub burst: u64,
    pub burst_per_part: u64,
    /// After that, local search gets the first share if it has come within `nearly_solved` broken constraints of a
    /// solution, and otherwise the second.
    pub local_search_close: u64,
    pub local_search_far: u64,
    pub nearly_solved: usize,
    pub restarts_in_burst: u64,
    pub restarts_later: u64,
    /// The failures of the shortest random run. Unlucky first choices show early.
    pub restart_failures: u64,

    /// Neighbourhoods get the first share while their last success lies in the later half of the run, and otherwise the
    /// second, since the rest is then likely to be the proof.
    pub neighbourhoods_improving: u64,
    pub neighbourhoods_stalled: u64,
    /// The failures for one neighbourhood. Many small ones do more than a few large ones.
    pub neighbourhood_failures: u64,

    /// Branch and bound gets the first share if its bound closes at least half of the gap that the others leave, and
    /// otherwise the second: its nodes cost a hundred times as much.
    pub branch_and_bound_strong: u64,
    pub branch_and_bound_weak: u64,
    /// Until it has found a solution itself, the gap above its bound counts this many times less.
    pub unrounded_doubt: i64,

    /// The knapsack search gets whole rounds for this many subproblems. If other rules keep spoiling its answers after
    /// that, they are the real problem.
    pub knapsacks_in_full: u64,
    pub knapsack_later: u64,
    /// So many come in its first turn: the whole knapsack, and both sides of one rule that refuses its best packing.
    pub knapsacks_at_once: u64,

    /// Looking for symmetries costs as much as setting up many searches, so it waits for this much work, plus some for
    /// each part of the model.
    pub symmetry_delay: u64,
    pub symmetry_delay_per_part: u64,

    /// Without an objective the relaxation can only refute, which is rare, so it starts late and gets little.
    pub relaxation_delay: u64,
    pub relaxation_setup_per_part: u64,
    pub relaxation_share: u64,

    /// For the greatest of some unknowns, which is narrowed down by one race for each bound: the work of a race's first
    /// turn; how far above the floor the first bound lies, since few colours are the rule; and the widest gap that is
    /// closed from below one step at a time, and not by halving.
    pub probe_work: u64,
    pub first_reach: i128,
    pub longest_climb: i128,

    /// A search on a further thread holds up the first while it is set up, so it waits until that is a small
    /// part of the whole.
    pub threads_delay: u64,
    pub threads_delay_per_part: u64,
    /// More searches than this on one question only repeat each other.
    pub most_threads: usize,

    /// The search that first finds this many solutions goes on to list the rest.
    pub trial_solutions: usize,
    /// But the direct search does so if it expects less than this many times the trial's work to be left,
    /// because each solution costs it far less than it costs a search that learns.
    pub listing_horizon: f64,
    /// A listing is split between threads when more than this much work is left, some milliseconds.
    pub listing_worth_threads: f64,
    /// So many cubes for each thread that they end at about the same time.
    pub cubes_per_thread: usize,
    /// A search that learns blocks this many solutions with clauses, which proves uniqueness fastest, and then
    /// flips decisions, which takes no memory for each solution.
    pub blocked_solutions: usize,
}

impl RaceTuning {
    pub const USUAL: RaceTuning = RaceTuning {
        setup_per_part: 30,
        failures_alone: 200,
        bytes_per_part: 600,
        direct_for_few: [Band { horizon: 0.5, share: 48 }, Band { horizon: 4.0, share: 16 }],
        weighing_for_few: [Band { horizon: 16.0, share: 58 }, Band { horizon: 100.0, share: 32 }],
        direct_for_many: [
            Band { horizon: 2.0, share: 56 },
            Band { horizon: 8.0, share: 32 },
            Band { horizon: 64.0, share: 16 },
        ],
        direct_for_best: [Band { horizon: 8.0, share: 52 }, Band { horizon: 1_000.0, share: 32 }],
        direct_in_lead: 58,
        direct_on_trial: 8,
        direct_patience: 4_000_000,
        direct_last_resort: 4,
        direct_trial: 3_000_000,
        direct_lag: 16,
        burst: 2_000_000,
        burst_per_part: 60,
        local_search_close: 10,
        local_search_far: 1,
        nearly_solved: 10,
        restarts_in_burst: 16,
        restarts_later: 1,
        restart_failures: 50,
        neighbourhoods_improving: 32,
        neighbourhoods_stalled: 3,
        neighbourhood_failures: 100,
        branch_and_bound_strong: 256,
        branch_and_bound_weak: 3,
        unrounded_doubt: 8,
        knapsacks_in_full: 12,
        knapsack_later: 2,
        knapsacks_at_once: 3,
        symmetry_delay: 1_000_000,
        symmetry_delay_per_part: 300,
        relaxation_delay: 2_000_000,
        relaxation_setup_per_part: 100,
        relaxation_share: 5,
        threads_delay: 2_000_000,
        threads_delay_per_part: 150,
        most_threads: 4,
        probe_work: 1_000_000,
        first_reach: 15,
        longest_climb: 8,
        trial_solutions: 32,
        listing_horizon: 200.0,
        listing_worth_threads: 2e6,
        cubes_per_thread: 128,
        blocked_solutions: 40,
    };

    pub const HURRIED: RaceTuning = RaceTuning {
        setup_per_part: 0,
        failures_alone: 0,
        direct_patience: 2_000,
        direct_trial: 1_000,
        burst: 1_000,
        burst_per_part: 0,
        restart_failures: 1,
        neighbourhood_failures: 3,
        knapsacks_in_full: 2,
        knapsacks_at_once: 1,
        unrounded_doubt: 1,
        symmetry_delay: 100,
        symmetry_delay_per_part: 0,
        relaxation_delay: 100,
        relaxation_setup_per_part: 0,
        relaxation_share: 640,
        probe_work: 400,
        first_reach: 2,
        threads_delay: 200,
        threads_delay_per_part: 0,
        trial_solutions: 3,
        listing_horizon: 1.0,
        listing_worth_threads: 100.0,
        cubes_per_thread: 4,
        blocked_solutions: 2,
        ..RaceTuning::USUAL
    };
}
