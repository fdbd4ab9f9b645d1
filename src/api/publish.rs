//! Puzzles as a page to play and to print.

use super::{Error, LoadedPuzzle, Query, Run, Status, Verdict, Want, cause_in_words};
use crate::analyze::play::prepare_game;
use crate::diagnostic::{Code, Diagnostic, Fault, Sources};
use crate::render::book::{self, BookEntry};
use std::fmt;

/// Puzzles that become one web page, which needs no other file and no network.
///
/// ```
/// use gordian::{Book, Puzzle, Run};
///
/// let run = Run::new();
/// let mut book = Book::new().title("For the train");
/// book.add(&Puzzle::of_kind("sudoku").set("grid", "1.....3..4.....2").load(&run), &run)?;
/// assert!(book.html().contains("For the train"));
/// # Ok::<(), gordian::Error>(())
/// ```
#[derive(Default)]
pub struct Book {
    title: Option<String>,
    entries: Vec<BookEntry>,
}

/// Why a puzzle cannot be in a book.
pub(crate) struct Rejection {
    pub verdict: Verdict,
    /// Names the puzzle, and says what is wrong with it as a whole.
    pub summary: Diagnostic,
}

impl Book {
    /// A book without puzzles.
    pub fn new() -> Self {
        Book::default()
    }

    /// By default, a book of one puzzle or of one genre is named after that.
    #[must_use]
    pub fn title(self, title: &str) -> Self {
        Book { title: Some(title.into()), ..self }
    }

    /// Adds a puzzle, unless it is broken or does not have exactly one solution. A puzzle of moves needs only
    /// some plan.
    pub fn add(&mut self, puzzle: &LoadedPuzzle, run: &Run) -> Result<(), Error> {
        self.admit(puzzle, run).map(drop).map_err(|rejection| {
            let mut diagnostics = rejection.verdict.diagnostics;
            diagnostics.push(rejection.summary);
            Error::new(diagnostics)
        })
    }

    /// The page. Genres come in the order in which they were added, and their puzzles from easy to hard.
    pub fn html(&self) -> String {
        book::page(self.title.as_deref(), &self.entries)
    }

    /// Like `add`. It gives the verdict, for the sake of its warnings.
    pub(crate) fn admit(&mut self, puzzle: &LoadedPuzzle, run: &Run) -> Result<Verdict, Box<Rejection>> {
        let is_plan = puzzle.loaded.documents.iter().any(|document| !document.state_span.is_none());
        let report = puzzle.solve(&Query::new().want(if is_plan { Want::One } else { Want::Unique }), run);
        let reject = |verdict: Verdict, flaw: &str, help: &str| {
            let why =
                verdict.halt.map_or(flaw.into(), |halt| format!("was stopped by {}", cause_in_words(halt)));
            let fault = Fault::unplaced(Code::CannotPublish, format!("{} {why}", puzzle.name));
            let fault = if help.is_empty() || verdict.halt.is_some() { fault } else { fault.help(help) };
            Box::new(Rejection { verdict, summary: Diagnostic::alone(fault, &Sources::default()) })
        };
        let verdict = report.result.verdict.clone();
        match verdict.status {
            Status::Unsolvable => return Err(reject(verdict, "has no solution", "")),
            Status::Solved if report.is_unique() == Some(false) => {
                let help =
                    "solve it with --unique to see two of them, or with --forced to see what is still open";
                return Err(reject(verdict, "has more than one solution", help));
            }
            Status::Solved if !report.surprises().is_empty() => {
                return Err(reject(verdict, "is not as its [expect] says", &report.surprises().join("; ")));
            }
            Status::Solved => {}
            _ => return Err(reject(verdict, "has errors", "")),
        }
        match prepare_game(&puzzle.loaded, &puzzle.name, &puzzle.budget(run)) {
            (prepared, Some(game)) if prepared.status != Status::Error && prepared.halt.is_none() => {
                self.entries.push(BookEntry::new(game));
                Ok(verdict)
            }
            (failed, _) => Err(reject(failed, "has errors", "")),
        }
    }

    /// Why the puzzle that was added last can only be printed, if that is so.
    pub(crate) fn last_obstacle(&self) -> Option<&str> {
        self.entries.last()?.obstacle()
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Book").field("title", &self.title).field("puzzles", &self.entries.len()).finish()
    }
}
