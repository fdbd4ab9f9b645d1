//! The numbers of clause learning. Most follow CaDiCaL's, and all are counts of conflicts unless they say otherwise.

pub struct LearningTuning {
    /// The first stretch in each of the two modes. Later ones grow with the square of their number.
    pub mode_conflicts: u64,
    /// The unit of the stable mode's restarts, which are rare so that it can close in on a solution.
    pub stable_conflicts: u64,
    /// The least between two restarts of the focused mode. A restart redoes all propagation, so more would cost.
    pub focused_conflicts: u64,
    /// Between two reductions, at first. A small store of clauses keeps propagation fast.
    pub reduction_conflicts: u64,
    /// Until the saved values are first replaced, which leads away from a region without solutions.
    pub rephasing_conflicts: u64,
    /// Vivification gets one part in this many of the work.
    pub vivifying_divisor: u64,
    /// The costly propagators join after this many, plus one for every so many parts of the model. A large board that is
    /// easy everywhere needs conflicts in step with its size, and is several times slower with them.
    pub stuck_conflicts: u64,
    pub parts_per_conflict: u64,
}

impl LearningTuning {
    pub const USUAL: LearningTuning = LearningTuning {
        mode_conflicts: 2_000,
        stable_conflicts: 256,
        focused_conflicts: 16,
        reduction_conflicts: 1_000,
        rephasing_conflicts: 1_000,
        vivifying_divisor: 10,
        stuck_conflicts: 2_000,
        parts_per_conflict: 15,
    };

    pub const HURRIED: LearningTuning = LearningTuning {
        mode_conflicts: 10,
        stable_conflicts: 3,
        focused_conflicts: 1,
        reduction_conflicts: 4,
        rephasing_conflicts: 6,
        vivifying_divisor: 1,
        stuck_conflicts: 1,
        parts_per_conflict: u64::MAX,
    };
}
