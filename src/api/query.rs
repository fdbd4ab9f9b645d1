//! What to ask of a search.

use crate::solve::{Options, Want};

/// What a search is to find. By default, what the puzzle's own `[solve]` table asks for.
#[derive(Clone, Debug, Default)]
pub struct Query {
    pub(super) options: Options,
    pub(super) is_drawn: bool,
}

impl Query {
    /// The puzzle's own question.
    pub fn new() -> Self {
        Query::default()
    }

    pub(crate) fn with_options(options: Options) -> Self {
        Query { options, is_drawn: false }
    }

    /// Replaces the question that the file asks.
    #[must_use]
    pub fn want(mut self, want: Want) -> Self {
        self.options.want = Some(want);
        self
    }

    /// Lists or counts at most this many solutions, and at least one, as `--limit` does.
    #[must_use]
    pub fn limit(mut self, most: u64) -> Self {
        self.options.limit = Some(most.max(1));
        self
    }

    /// Drops the objective, so that any solution will do.
    #[must_use]
    pub fn any(mut self) -> Self {
        self.options.any = true;
        self
    }

    /// Puts the solutions in the order of their text.
    #[must_use]
    pub fn sorted(mut self) -> Self {
        self.options.sort = true;
        self
    }

    /// Counts turned and mirrored solutions as one.
    #[must_use]
    pub fn distinct(mut self) -> Self {
        self.options.distinct = true;
        self
    }

    /// Counts the states of a puzzle of moves at each distance from the start, as `--census` does, for
    /// [`Report::census`](super::Report::census). The one solution is a shortest way to a farthest state.
    #[must_use]
    pub fn census(mut self) -> Self {
        self.options.census = true;
        self
    }

    /// Also draws the first solution, or the bare puzzle if there is none, for [`Report::svg`](super::Report::svg).
    #[must_use]
    pub fn drawn(mut self) -> Self {
        self.is_drawn = true;
        self
    }

    #[must_use]
    pub(crate) fn without_search(mut self) -> Self {
        self.options.check_only = true;
        self
    }
}
