//! The numbers that choose between the searches for plans. Shares are out of `WHOLE_ROUND`.

pub struct PlanTuning {
    /// The work before interchangeable pieces are looked for. Looking takes about as long.
    pub symmetry_after: u64,
    /// The two-way search starts when this many states wait to be expanded. A narrower front, as in a maze,
    /// grows too slowly for half the distance to save much.
    pub two_way_frontier: usize,
    /// The most goal states from which it starts. Many more take longer to list than they are likely to save.
    pub most_goals: usize,
    /// What it gets beside A*. It cannot use the estimate, and wins only where that is weak.
    pub beside_estimate_share: u64,
    /// The work that may go into listing the reachable states after a short cut has shown that there is no
    /// plan. It is enough for as many states as the reasons can look through.
    pub survey_work: u64,

    /// Depth-first plans wander, so where any plan will do, this many states are first searched for a short one.
    pub short_look: usize,
    /// The same for the two-way search, which sees twice as far, and then goes on beside the depth-first one.
    pub two_way_look: usize,

    /// The states that A* stores before IDA* is tried beside it. Fewer take no longer than its first passes.
    pub deepen_after: usize,
    /// The same without an estimate, where pattern databases must first pay for themselves.
    pub blind_deepen_after: usize,
    /// The same for tokens that turn. Their tables are weaker, and the two-way search is faster up to here.
    pub turning_after: usize,
    /// A* gives way to IDA* if at most one edge in this many leads to a known state: remembering states then
    /// costs more than it saves.
    pub tree_like: usize,
    /// What a search that stores its states keeps while IDA* leads. It guards against puzzles with few states
    /// and long plans, on which IDA* takes exponential time.
    pub guard_share: u64,
    /// The bits of an index into a pattern database, for tables that take milliseconds, tenths of a second and
    /// seconds to build.
    pub pattern_bits: &'static [u32],
    /// Larger tables are built when the search has done one part in this many of the work that they will take.
    /// With 1, tables that turn out to be needless at most double the time.
    pub pattern_haste: u64,
    /// IDA* uses more threads after a pass of this many nodes, which takes far longer than starting them.
    pub threads_after: u64,
    /// The subtrees of a pass for each thread. Their sizes differ widely, and many of them even that out.
    pub subtrees_per_thread: u64,

    /// What the depth-first count keeps beside counting by layers, which finds no plan until its last layers.
    /// It gives a run that is stopped some plans to report.
    pub partial_count_share: u64,
    /// The work for estimating a count that was stopped. It comes after the time limit, so it is kept to some
    /// tens of milliseconds.
    pub sampling_work: i64,
    /// An estimate needs walks that together weigh this many times as much as the heaviest of them.
    pub fewest_samples: f64,
}

impl PlanTuning {
    pub const USUAL: PlanTuning = PlanTuning {
        symmetry_after: 1_000_000,
        two_way_frontier: 4_000,
        most_goals: 4_096,
        beside_estimate_share: 16,
        survey_work: 60_000_000,
        short_look: 200_000,
        two_way_look: 4_000_000,
        deepen_after: 20_000,
        blind_deepen_after: 400_000,
        turning_after: 4_000_000,
        tree_like: 8,
        guard_share: 6,
        pattern_bits: &[16, 20, 24],
        pattern_haste: 1,
        threads_after: 50_000,
        subtrees_per_thread: 512,
        partial_count_share: 1,
        sampling_work: 10_000_000,
        fewest_samples: 3.0,
    };

    pub const HURRIED: PlanTuning = PlanTuning {
        symmetry_after: 100,
        two_way_frontier: 3,
        most_goals: 16,
        beside_estimate_share: 32,
        survey_work: 1_000,
        short_look: 10,
        two_way_look: 12,
        deepen_after: 4,
        blind_deepen_after: 6,
        turning_after: 8,
        tree_like: 2,
        guard_share: 16,
        pattern_bits: &[6, 9, 12],
        pattern_haste: 64,
        threads_after: 8,
        subtrees_per_thread: 2,
        partial_count_share: 16,
        sampling_work: 1_000_000,
        fewest_samples: 3.0,
    };
}
