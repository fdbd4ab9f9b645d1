//! Solving, checking and drawing a loaded puzzle.

use super::{LoadedPuzzle, Query, Report, Run, Solution, Verdict, Want};
use crate::analyze::impasse;
use crate::limits::Budget;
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
        let mut keeper = Keeper { inner: sink, drawn: usize::from(query.is_drawn), firsts: Vec::new() };
        let mut result = search(&self.loaded, &[], &options, budget, &mut keeper, impasse::diagnose);
        result.found.look_alike =
            matches!(&keeper.firsts[..], [first, second] if first.entries == second.entries);
        let pictures = keeper.firsts.first().filter(|_| query.is_drawn).map(|first| first.pictures.clone());
        let report = Report { pictures: pictures.unwrap_or_default(), ..Report::new(&self.name, result) };
        Searched { report, firsts: keeper.firsts }
    }
}

pub(super) struct Searched {
    pub report: Report,
    /// The first two solutions.
    pub firsts: Vec<Shown>,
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
    /// How many solutions are to be drawn.
    drawn: usize,
    /// The first two solutions.
    firsts: Vec<Shown>,
}

impl Sink for Keeper<'_> {
    fn begin(&mut self, request: &Request) {
        // Two solutions that should have been one are both shown.
        if self.drawn > 0 && request.want == Want::Unique {
            self.drawn = 2;
        }
        self.inner.begin(request);
    }

    fn solution(&mut self, shown: &Shown) -> bool {
        let is_drawn_for_report = self.firsts.len() < self.drawn;
        if self.firsts.len() < 2 {
            let pictures = if is_drawn_for_report { shown.pictures.clone() } else { Vec::new() };
            self.firsts.push(Shown { entries: shown.entries.clone(), pictures, ..Shown::default() });
        }
        if is_drawn_for_report && !self.inner.wants_pictures(&shown.entries) {
            return self.inner.solution(&Shown { pictures: Vec::new(), ..shown.clone() });
        }
        self.inner.solution(shown)
    }

    fn wants_pictures(&self, entries: &[(String, Value)]) -> bool {
        self.firsts.len() < self.drawn || self.inner.wants_pictures(entries)
    }

    fn longest_side(&self) -> usize {
        if self.drawn > 0 { usize::MAX } else { self.inner.longest_side() }
    }

    fn wants_blank(&self) -> bool {
        self.drawn > 0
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
