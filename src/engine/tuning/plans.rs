//! The numbers that choose between the searches for plans. Shares are out of `WHOLE_ROUND`.

pub struct PlanTuning {
    /// Depth-first plans wander, so where any plan will do, this many states are first searched for a short one.
    pub short_look: usize,
    /// The states that are stored before IDA* is tried beside them. Fewer take no longer than its first passes.
    pub deepen_after: usize,
    /// A* gives way to IDA* if at most one edge in this many leads to a known state: remembering states then
    /// costs more than it saves.
    pub tree_like: usize,
    /// What a search that stores its states keeps while IDA* leads. It guards against puzzles with few states
    /// and long plans, on which IDA* takes exponential time.
    pub guard_share: u64,
    /// The bits of an index into one pattern database. Larger tables take longer to build than most searches.
    pub pattern_bits: u32,
    /// IDA* uses more threads after a pass of this many nodes, which takes far longer than starting them.
    pub threads_after: u64,
    /// The subtrees of a pass for each thread. Their sizes differ widely, and many of them even that out.
    pub subtrees_per_thread: u64,
    /// What the depth-first count keeps beside counting by layers, which finds no plan until its last layers.
    /// It gives a run that is stopped some plans to report.
    pub partial_count_share: u64,
}

impl PlanTuning {
    pub const USUAL: PlanTuning = PlanTuning {
        short_look: 200_000,
        deepen_after: 60_000,
        tree_like: 8,
        guard_share: 6,
        pattern_bits: 20,
        threads_after: 50_000,
        subtrees_per_thread: 512,
        partial_count_share: 1,
    };

    pub const HURRIED: PlanTuning = PlanTuning {
        short_look: 6,
        deepen_after: 4,
        tree_like: 2,
        guard_share: 16,
        pattern_bits: 8,
        threads_after: 8,
        subtrees_per_thread: 2,
        partial_count_share: 16,
    };
}
