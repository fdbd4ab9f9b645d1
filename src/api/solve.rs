//! Solving, checking and drawing a loaded puzzle.

use super::{LoadedPuzzle, Query, Report, Run, Solution, Verdict};
use crate::analyze::impasse;
use crate::limits::Budget;
use crate::picture::CaptionedPicture;
use crate::solve::{Options, Request, Shown, Sink, search};
use crate::value::Value;

impl LoadedPuzzle {
    /// Looks for every error and warning, without searching. Its status is `Solved` if there is no error.
    pub fn check(&self, run: &Run) -> Verdict {
        self.solve(&Query::new().without_search(), run).result.verdict
    }

    /// Solves the puzzle, and keeps the solutions in the report.
    pub fn solve(&self, query: &Query, run: &Run) -> Report {
        let mut solutions = Vec::new();
        let report = self.stream(query, run, |solution| {
            solutions.push(solution);
            true
        });
        Report { solutions, ..report }
    }

    /// Solves the puzzle, and hands each solution to `visit`, which says whether to go on.
    pub fn stream(&self, query: &Query, run: &Run, visit: impl FnMut(Solution) -> bool) -> Report {
        self.search(query, run, &self.budget(run), &mut Callback(visit)).report
    }

    /// Draws the puzzle without its answer, for [`Report::svg`], and does not solve it.
    pub fn draw(&self, run: &Run) -> Report {
        self.solve(&Query::new().without_search().drawn(), run)
    }

    pub(super) fn search(&self, query: &Query, run: &Run, budget: &Budget, sink: &mut dyn Sink) -> Searched {
        let options = Options { threads: run.thread_count(), ..query.options.clone() };
        let mut keeper = Keeper { inner: sink, is_drawn: query.is_drawn, pictures: None, firsts: Vec::new() };
        let mut result = search(&self.loaded, &[], &options, budget, &mut keeper, impasse::diagnose);
        result.found.look_alike = matches!(&keeper.firsts[..], [first, second] if first == second);
        let report =
            Report { pictures: keeper.pictures.unwrap_or_default(), ..Report::new(&self.name, result) };
        Searched { report, first: keeper.firsts.into_iter().next() }
    }
}

pub(super) struct Searched {
    pub report: Report,
    /// The shown values of the first solution.
    pub first: Option<Vec<(String, Value)>>,
}

struct Callback<F>(F);

impl<F: FnMut(Solution) -> bool> Sink for Callback<F> {
    fn solution(&mut self, shown: &Shown) -> bool {
        let Callback(visit) = self;
        visit(Solution::new(&shown.entries))
    }
}

/// Passes solutions on, and keeps what a report needs of the first ones.
struct Keeper<'a> {
    inner: &'a mut dyn Sink,
    is_drawn: bool,
    pictures: Option<Vec<CaptionedPicture>>,
    /// The shown values of the first two solutions.
    firsts: Vec<Vec<(String, Value)>>,
}

impl Sink for Keeper<'_> {
    fn begin(&mut self, request: &Request) {
        self.inner.begin(request);
    }

    fn solution(&mut self, shown: &Shown) -> bool {
        if self.firsts.len() < 2 {
            self.firsts.push(shown.entries.clone());
        }
        if self.is_drawn && self.pictures.is_none() {
            self.pictures = Some(shown.pictures.clone());
            if !self.inner.wants_pictures(&shown.entries) {
                return self.inner.solution(&Shown { pictures: Vec::new(), ..shown.clone() });
            }
        }
        self.inner.solution(shown)
    }

    fn wants_pictures(&self, entries: &[(String, Value)]) -> bool {
        self.is_drawn && self.pictures.is_none() || self.inner.wants_pictures(entries)
    }

    fn longest_side(&self) -> usize {
        if self.is_drawn { usize::MAX } else { self.inner.longest_side() }
    }

    fn wants_blank(&self) -> bool {
        self.is_drawn
    }

    fn wants_every_entry(&self) -> bool {
        self.inner.wants_every_entry()
    }

    fn streams_plans(&self) -> bool {
        self.inner.streams_plans()
    }

    fn plan_move(&mut self, say: &str) -> bool {
        self.inner.plan_move(say)
    }
}
