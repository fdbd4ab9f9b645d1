//! Checks the open files after each change, searches them after a pause, and publishes the marks.

use super::files::{OpenFile, OpenFiles};
use super::{ServerOptions, protocol, wire};
use crate::api::manuscript::{Annotation, Manuscript};
use crate::api::{Printable, Progress, Report, Run, Status};
use crate::diagnostic::grouped;
use crate::host::Host;
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A check that takes longer shows what it has found so far, and is done again after the pause.
const QUICK_CHECK_TIME: Duration = Duration::from_millis(80);
const PAUSE: Duration = Duration::from_millis(300);
/// A search that ends sooner is not announced.
const SILENT_TIME: Duration = Duration::from_millis(300);
const MEMORY_BYTES: usize = 1 << 30;
/// What a run may add, even if the allocator has kept the memory of earlier ones.
const LEAST_FREE_BYTES: usize = 64 << 20;

/// The next thing to do for a file. Earlier ones go first, for all files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ReviewStage {
    QuickCheck,
    Check,
    Search,
    Done,
}

#[derive(Clone)]
struct Review {
    file: Arc<OpenFile>,
    /// Of the file together with its kinds and data files.
    fingerprint: String,
    next: ReviewStage,
    annotations: Vec<Annotation>,
    /// The value of `ReviewAgenda::changes` when the fingerprint was last found to hold.
    seen_changes: u64,
}

struct ReviewAgenda {
    /// Counts the changes to any file.
    changes: u64,
    last_change: Instant,
    /// By address.
    reviews: BTreeMap<String, Review>,
    running: Option<RunningReview>,
    is_stopped: bool,
}

struct RunningReview {
    run: Arc<Run>,
    /// By this the editor cancels it.
    token: String,
}

pub struct Reviewer {
    files: Arc<OpenFiles>,
    options: ServerOptions,
    shows_progress: AtomicBool,
    agenda: Mutex<ReviewAgenda>,
    woken: Condvar,
}

impl Reviewer {
    pub fn new(files: Arc<OpenFiles>, options: ServerOptions) -> Self {
        let agenda = ReviewAgenda {
            changes: 0,
            last_change: Instant::now(),
            reviews: BTreeMap::new(),
            running: None,
            is_stopped: false,
        };
        Reviewer {
            files,
            options,
            shows_progress: false.into(),
            agenda: agenda.into(),
            woken: Condvar::new(),
        }
    }

    fn agenda(&self) -> MutexGuard<'_, ReviewAgenda> {
        self.agenda.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn show_progress(&self, is_shown: bool) {
        self.shows_progress.store(is_shown, Relaxed);
    }

    /// Calls off what is being done, and takes back the marks of files that were closed.
    pub fn note_change(&self) {
        let mut agenda = self.agenda();
        agenda.changes += 1;
        agenda.last_change = Instant::now();
        if let Some(running) = &agenda.running {
            running.run.call_off();
        }
        for (uri, _) in agenda.reviews.extract_if(.., |uri, _| self.files.get(uri).is_none()) {
            wire::notify("textDocument/publishDiagnostics", &json!({"uri": uri, "diagnostics": []}));
        }
        self.woken.notify_one();
    }

    pub fn stop(&self) {
        self.agenda().is_stopped = true;
        self.note_change();
    }

    pub fn cancel_search(&self, token: &Json) {
        if let Some(running) = self.agenda().running.as_ref().filter(|running| *token == running.token) {
            running.run.cancel();
        }
    }

    /// The marks of a file, unless it has changed since.
    pub fn annotations(&self, uri: &str) -> Vec<Annotation> {
        let is_current = |review: &&Review| self.files.get(uri).is_some_and(|it| it.text == review.file.text);
        self.agenda().reviews.get(uri).filter(is_current).map_or(Vec::new(), |it| it.annotations.clone())
    }

    pub fn work(&self) {
        for number in 1.. {
            let token = format!("gordian-{number}");
            let Some(job) = self.await_job(&token) else { return };
            let review = self.review(&job);
            job.announcer.end();
            let mut agenda = self.agenda();
            agenda.running = None;
            // After a change, the run was called off, and what it found says nothing.
            if agenda.changes == job.changes {
                let older = agenda.reviews.insert(review.file.uri.clone(), review.clone());
                if older.is_none_or(|older| !review.is_as(&older)) {
                    self.publish(&review);
                }
            }
        }
    }

    fn await_job(&self, token: &str) -> Option<ReviewJob> {
        let mut agenda = self.agenda();
        while !agenda.is_stopped {
            let stage_of = |file: &OpenFile| match agenda.reviews.get(&file.uri) {
                Some(review) if review.seen_changes == agenda.changes => review.next,
                _ => ReviewStage::QuickCheck,
            };
            let first =
                self.files.all().into_iter().map(|file| (stage_of(&file), file)).min_by_key(|(it, _)| *it);
            let pause_left = PAUSE.saturating_sub(agenda.last_change.elapsed());
            agenda = match first {
                None | Some((ReviewStage::Done, _)) => {
                    self.woken.wait(agenda).unwrap_or_else(PoisonError::into_inner)
                }
                Some((stage, file)) if stage == ReviewStage::QuickCheck || pause_left.is_zero() => {
                    let announcer = Arc::new(Announcer { token: token.into(), has_begun: false.into() });
                    let run = Arc::new(self.run_for(stage, &announcer));
                    agenda.running = Some(RunningReview { run: run.clone(), token: token.into() });
                    let last = agenda.reviews.get(&file.uri).cloned();
                    return Some(ReviewJob { file, stage, last, changes: agenda.changes, run, announcer });
                }
                Some(_) => {
                    let (agenda, _) =
                        self.woken.wait_timeout(agenda, pause_left).unwrap_or_else(PoisonError::into_inner);
                    agenda
                }
            };
        }
        None
    }

    fn run_for(&self, stage: ReviewStage, announcer: &Arc<Announcer>) -> Run {
        let memory = MEMORY_BYTES.max(self.files.memory_in_use() + LEAST_FREE_BYTES);
        let run = Run::on(self.files.clone()).memory_limit(memory.min(self.files.default_memory_limit()));
        if stage == ReviewStage::QuickCheck {
            return run.time_limit(QUICK_CHECK_TIME);
        }
        let run = run.time_limit(self.options.time_limit);
        if !self.shows_progress.load(Relaxed) {
            return run;
        }
        let announcer = announcer.clone();
        run.on_progress(move |progress| announcer.report(progress))
    }

    fn review(&self, job: &ReviewJob) -> Review {
        let (manuscript, run) = (job.file.manuscript(), &*job.run);
        let puzzle = manuscript.load(run);
        let mut review = Review {
            file: job.file.clone(),
            fingerprint: puzzle.fingerprint(),
            next: ReviewStage::Done,
            annotations: Vec::new(),
            seen_changes: job.changes,
        };
        let last = job
            .last
            .as_ref()
            .filter(|it| it.fingerprint == review.fingerprint && it.file.text == job.file.text);
        match (job.stage, last) {
            (ReviewStage::QuickCheck, Some(last)) => {
                review.next = last.next;
                review.annotations.clone_from(&last.annotations);
            }
            (ReviewStage::Search, Some(checked)) => {
                let report = puzzle.settle(&Manuscript::question(&puzzle), run);
                review.annotations = manuscript.annotations(&puzzle, report.verdict(), run);
                // A check looks for some faults that a search passes by.
                let is_new = |it: &&Annotation| {
                    review.annotations.iter().all(|other| (other.range, other.code) != (it.range, it.code))
                };
                let earlier: Vec<_> = checked.annotations.iter().filter(is_new).cloned().collect();
                review.annotations.extend(earlier);
                review.annotations.extend(manuscript.summary(&puzzle, &report, run));
            }
            (stage, _) => {
                let skipped = puzzle.skipped(false, run).filter(|_| !puzzle.is_cut_short());
                let verdict = skipped.unwrap_or_else(|| puzzle.check(run));
                review.annotations = manuscript.annotations(&puzzle, &verdict, run);
                if verdict.halt().is_some() && stage == ReviewStage::QuickCheck {
                    review.next = ReviewStage::Check;
                } else if verdict.status() == Status::Solved && self.options.searches {
                    review.next = ReviewStage::Search;
                } else if verdict.status() == Status::Stopped {
                    review.annotations.extend(manuscript.summary(
                        &puzzle,
                        &Report::unsearched("", verdict),
                        run,
                    ));
                }
            }
        }
        review
    }

    fn publish(&self, review: &Review) {
        let diagnostics =
            Json::from_iter(review.annotations.iter().map(|it| protocol::diagnostic(it, &self.files)));
        let mut parameters = json!({"uri": review.file.uri, "diagnostics": diagnostics});
        if let Some(version) = review.file.version {
            parameters["version"] = version.into();
        }
        wire::notify("textDocument/publishDiagnostics", &parameters);
    }
}

impl Review {
    /// Whether the editor has been told all that this one says.
    fn is_as(&self, older: &Review) -> bool {
        Arc::ptr_eq(&self.file, &older.file) && self.annotations == older.annotations
    }
}

struct ReviewJob {
    file: Arc<OpenFile>,
    stage: ReviewStage,
    last: Option<Review>,
    /// `ReviewAgenda::changes` when it began.
    changes: u64,
    run: Arc<Run>,
    announcer: Arc<Announcer>,
}

/// Shows a long search in the editor, which can then cancel it.
struct Announcer {
    token: String,
    has_begun: AtomicBool,
}

impl Announcer {
    fn report(&self, progress: Progress) {
        if progress.elapsed < SILENT_TIME {
            return;
        }
        if self.has_begun.swap(true, Relaxed) {
            self.send(json!({"kind": "report", "message": format!("{} nodes", grouped(progress.nodes))}));
        } else {
            wire::request(&self.token, "window/workDoneProgress/create", &json!({"token": self.token}));
            self.send(json!({"kind": "begin", "title": "Solving", "cancellable": true}));
        }
    }

    fn end(&self) {
        if self.has_begun.load(Relaxed) {
            self.send(json!({"kind": "end"}));
        }
    }

    fn send(&self, value: Json) {
        wire::notify("$/progress", &json!({"token": self.token, "value": value}));
    }
}
