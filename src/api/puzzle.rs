//! Where a puzzle is, and the puzzle once it has been read.

use super::{Error, Query, Report, Run, Solution, Want, collection};
use crate::diagnostic::Diagnostic;
use crate::file::{Loaded, Loader, Origin};
use crate::host::with_deep_stack;
use crate::import::links;
use crate::limits::{Budget, Halt};
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Debug)]
enum Whereabouts {
    Known(Origin),
    /// What the FILE argument of a command says, which only a look at the files can settle.
    Argument(PathBuf),
    Link {
        name: String,
        link: String,
    },
}

/// Where a puzzle is, and which givens to replace. Nothing is read until it is loaded.
///
/// [`Puzzle::load`] gives a puzzle that can be asked any question. [`Puzzle::solve`], [`Puzzle::stream`] and
/// [`Puzzle::check`] are short cuts that load it from the operating system and ask just one.
#[derive(Clone, Debug)]
pub struct Puzzle {
    whereabouts: Whereabouts,
    pub(super) settings: Vec<(String, String)>,
    query: Query,
    time_limit: Option<Duration>,
    threads: usize,
}

/// The kinds that have been read, so that many puzzles can share them.
#[derive(Default)]
pub struct KindCache(Loader);

impl Puzzle {
    fn at(whereabouts: Whereabouts) -> Self {
        Puzzle { whereabouts, settings: Vec::new(), query: Query::new(), time_limit: None, threads: 1 }
    }

    pub(super) fn from_origin(origin: Origin) -> Self {
        Puzzle::at(Whereabouts::Known(origin))
    }

    /// The puzzle in a TOML file.
    pub fn from_path(path: impl Into<PathBuf>) -> Self {
        Puzzle::from_origin(Origin::Path(path.into()))
    }

    /// The puzzle in a text. Kinds and data files that it names are looked for in the current folder.
    pub fn from_text(text: impl Into<String>) -> Self {
        Puzzle::from_origin(Origin::Text { name: "puzzle".into(), text: text.into(), folder: PathBuf::new() })
    }

    /// The puzzle in a link of puzz.link, f-puzzles or SudokuPad. It is decoded offline.
    pub fn from_link(link: impl Into<String>) -> Self {
        let link = link.into();
        Puzzle::from_named_link(link.clone(), link)
    }

    /// `name` is what results call it.
    pub(super) fn from_named_link(name: String, link: String) -> Self {
        Puzzle::at(Whereabouts::Link { name, link })
    }

    /// A built-in kind, whose inputs are then given with [`Puzzle::set`].
    pub fn of_kind(name: &str) -> Self {
        Puzzle::from_origin(Origin::kind(name))
    }

    /// A puzzle file, another tool's file, a link, `-` for standard input, or the name of a built-in kind.
    pub(crate) fn from_argument(argument: impl Into<PathBuf>) -> Self {
        Puzzle::at(Whereabouts::Argument(argument.into()))
    }

    /// Replaces a given, as `--set NAME=VALUE` does.
    #[must_use]
    pub fn set(mut self, name: &str, value: impl fmt::Display) -> Self {
        self.settings.push((name.into(), value.to_string()));
        self
    }

    #[must_use]
    pub(crate) fn set_all(mut self, settings: &[(String, String)]) -> Self {
        self.settings.extend_from_slice(settings);
        self
    }

    /// Reads the puzzle with its kinds and data files. What is wrong with them comes with the result of
    /// each question; [`LoadedPuzzle::check`] asks for nothing else.
    pub fn load(&self, run: &Run) -> LoadedPuzzle {
        self.load_with(&mut KindCache::default(), run)
    }

    pub(crate) fn load_with(&self, KindCache(loader): &mut KindCache, run: &Run) -> LoadedPuzzle {
        let budget = run.budget();
        let origin = match &self.whereabouts {
            Whereabouts::Known(origin) => Ok(origin.clone()),
            Whereabouts::Argument(argument) => collection::origin_of_argument(budget.host(), argument),
            Whereabouts::Link { link, .. } => collection::origin_of_link(links::alone(link)),
        };
        let loaded = match origin {
            Ok(origin) => loader.load(&origin, &self.settings, &budget),
            Err(failed) => *failed,
        };
        let name = match &self.whereabouts {
            Whereabouts::Known(origin) => origin.name(),
            Whereabouts::Argument(argument) => argument.display().to_string(),
            Whereabouts::Link { name, .. } => name.clone(),
        };
        LoadedPuzzle { name, loaded, halt: budget.halted(), source: self.clone() }
    }

    /// For the short cuts: replaces the question that the file asks.
    #[must_use]
    pub fn want(mut self, want: Want) -> Self {
        self.query = self.query.want(want);
        self
    }

    /// For the short cuts: stops after this long, reading and compiling included.
    #[must_use]
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }

    /// For the short cuts: uses this many threads. The default is one.
    #[must_use]
    pub fn threads(mut self, count: usize) -> Self {
        self.threads = count;
        self
    }

    fn ask_once<T: Send>(&self, ask: impl FnOnce(&LoadedPuzzle, &Run) -> T + Send) -> T {
        let mut run = Run::new().threads(self.threads);
        if let Some(limit) = self.time_limit {
            run = run.time_limit(limit);
        }
        with_deep_stack(|| ask(&self.load(&run), &run))
    }

    /// Every error and warning, without searching.
    pub fn check(&self) -> Vec<Diagnostic> {
        self.ask_once(|puzzle, run| puzzle.solve(&self.query.clone().without_search(), run))
            .into_diagnostics()
    }

    /// Solves the puzzle, and keeps the solutions in the report.
    pub fn solve(&self) -> Result<Report, Error> {
        self.ask_once(|puzzle, run| puzzle.solve(&self.query, run)).unless_faulty()
    }

    /// Solves the puzzle, and hands each solution to `visit`, which says whether to go on.
    pub fn stream(&self, visit: impl FnMut(Solution) -> bool + Send) -> Result<Report, Error> {
        self.ask_once(|puzzle, run| puzzle.stream(&self.query, run, visit)).unless_faulty()
    }
}

/// A puzzle that has been read, and can be asked any number of questions.
///
/// It works on the stack of the thread that loaded it, and stays on that thread. See [`with_deep_stack`] for
/// puzzles that need more than an ordinary stack.
#[derive(Clone)]
pub struct LoadedPuzzle {
    /// What results call it.
    pub(super) name: String,
    pub(super) loaded: Loaded,
    /// Why the reading was cut short. What is missing then must not pass for an easier puzzle.
    pub(super) halt: Option<Halt>,
    /// From this, other threads load their own copies.
    pub(super) source: Puzzle,
}

impl LoadedPuzzle {
    /// The `title` of its own file.
    pub fn title(&self) -> Option<&str> {
        self.loaded.own().title.as_deref()
    }

    /// Changes when the puzzle, one of its kinds or data files, or a setting does.
    pub(crate) fn fingerprint(&self) -> String {
        self.loaded.fingerprint()
    }

    /// Whether a limit or Ctrl-C cut the reading short.
    pub(crate) fn is_cut_short(&self) -> bool {
        self.halt.is_some()
    }

    /// Whether reading alone has found an error.
    pub(crate) fn is_unreadable(&self) -> bool {
        self.loaded.faults.has_errors()
    }

    /// A file too broken to show its tags may have any, so that its fault is not passed over.
    pub(crate) fn may_have_tag(&self, tags: &[String]) -> bool {
        let mut own_and_inherited = self.loaded.documents.iter().flat_map(|document| &document.tags);
        let own = self.loaded.own();
        own_and_inherited.any(|tag| tags.contains(tag))
            || own.incomplete && own.tags.is_empty() && !own.foreign
    }

    /// The budget for one question.
    pub(super) fn budget(&self, run: &Run) -> Budget {
        let budget = run.budget();
        if let Some(why) = self.halt {
            budget.halt(why);
        }
        budget
    }
}

impl fmt::Debug for LoadedPuzzle {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("LoadedPuzzle").field("name", &self.name).finish_non_exhaustive()
    }
}
