//! The methods of search by name, and how a run chooses among them.

use super::tuning::Tuning;
use serde::{Deserialize, Serialize};

/// Declares each method once, with the name that `--stats` prints for it.
macro_rules! methods {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Method {
            $($variant,)*
        }

        impl Method {
            pub const ALL: &[Method] = &[$(Method::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Method::$variant => $name,)*
                }
            }
        }
    };
}

methods! {
    // For unknowns.
    Backtracking = "backtracking",
    ExactCover = "exact cover",
    ClauseLearning = "clause learning",
    LocalSearch = "local search",
    Knapsack = "dynamic programming",
    LinearRelaxation = "linear relaxation",
    BranchAndBound = "branch and bound",
    WeighingClauses = "backtracking by clause weights",
    RandomRestarts = "random restarts",
    Neighbourhoods = "large-neighbourhood search",
    SymmetryBreaking = "symmetry breaking",
    ColouringAlone = "colouring alone",

    // For counting.
    Sweep = "counting by frontiers",
    Symmetry = "counting by symmetry",
    Elimination = "Gaussian elimination",

    // For moves.
    DepthFirst = "depth-first search",
    BreadthFirst = "breadth-first search",
    CheapestFirst = "cheapest-first search",
    AStar = "A* search",
    TwoWay = "two-way search",
    Interchangeable = "interchangeable pieces",
    IdaStar = "IDA* search",
    PatternDatabases = "pattern databases",
    Layers = "counting by layers",
    GroundMoves = "ground moves",
    Follow = "the plan in `follow`",
}

impl Method {
    /// The method of this name. Case does not matter, and a hyphen may stand for a blank.
    pub fn named(name: &str) -> Option<Method> {
        let plain = |name: &str| name.to_lowercase().replace('-', " ");
        Method::ALL.iter().copied().find(|method| plain(method.name()) == plain(name))
    }
}

/// Which methods a run may use. Stored results spell the first three as `--learning` does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Strategy {
    /// The methods that apply share the work, by how they get on.
    #[default]
    Auto,
    /// Clause learning from the first node, beside the linear relaxation; for plans, IDA* from the first state.
    #[serde(rename = "On")]
    Learning,
    /// Only backtracking, with propagation; for plans, only the depth-first search.
    #[serde(rename = "Off")]
    Backtracking,
    /// This method, for tests and benchmarks. Backtracking does what it cannot.
    Forced(Method),
    /// As `Auto` with tiny thresholds, so that a small test meets every hand-over between methods.
    Hurried,
}

impl Strategy {
    pub fn tuning(self) -> &'static Tuning {
        if self == Strategy::Hurried { &Tuning::HURRIED } else { &Tuning::USUAL }
    }
}

/// The work that a run has done.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    pub nodes: u64,
    pub failures: u64,
    pub propagations: u64,
    /// The methods that gave answers, in the order first used.
    pub methods: Vec<Method>,
}

impl Stats {
    /// Adds the counters, but not the methods: a search that lost has worked, but has given no answer.
    pub fn add(&mut self, other: &Stats) {
        self.nodes += other.nodes;
        self.failures += other.failures;
        self.propagations += other.propagations;
    }

    pub fn used(&mut self, method: Method) {
        if !self.methods.contains(&method) {
            self.methods.push(method);
        }
    }

    pub fn method_names(&self) -> Vec<&'static str> {
        self.methods.iter().map(|method| method.name()).collect()
    }
}
