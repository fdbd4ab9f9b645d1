//! A worker's work on one puzzle.

use super::protocol::{BatchTask, Job, JobResult};
use super::record::{ANSWER_LENGTH, Record, batch_keys};
use crate::api::shards::question;
use crate::api::{KindCache, Layout, LoadedPuzzle, Printable, Query, Report, Run, fingerprint};
use crate::diagnostic::shortened;
use crate::process::start_run;

/// How many states of a plan are drawn before its last.
const DRAWN_STATES: usize = 11;
/// Larger pictures would make a report of many puzzles too heavy to open.
const PICTURE_BYTES: usize = 2 << 20;

pub struct JobEnd {
    pub answer: JobResult,
    /// Whether a limit or Ctrl-C stopped the work, which may have left memory behind.
    pub was_stopped: bool,
}

pub fn attempt(kinds: &mut KindCache, task: &BatchTask, job: Job) -> JobEnd {
    let run = start_run(task.time_limit, task.memory_limit).threads(task.threads);
    let puzzle = job.source.into_puzzle(&job.name).set_all(&task.settings);
    let puzzle = puzzle.load_with(kinds, &run).called(&job.name);
    if let Some(tags) = &task.survey {
        let is_taken = tags.is_empty() || puzzle.may_have_tag(tags);
        let answer = JobResult::Surveyed(is_taken.then(|| puzzle.fingerprint()));
        return JobEnd { answer, was_stopped: puzzle.is_cut_short() };
    }
    let fingerprint = task.wants_fingerprint.then(|| run_fingerprint(&puzzle, task));
    if job.settled.is_some() && job.settled == fingerprint && !puzzle.is_unreadable() {
        let blank = task.wants_pictures.then(|| puzzle.solve(&query(task).without_search(), &run));
        let was_stopped = puzzle.is_cut_short() || blank.as_ref().is_some_and(was_stopped);
        return JobEnd {
            answer: JobResult::Unchanged(blank.as_ref().map(picture).unwrap_or_default()),
            was_stopped,
        };
    }
    // Whoever asks for one file to be checked wants to hear why it is no puzzle.
    let must_be_puzzle = job.is_named && task.options.check_only;
    let (report, mut record) = match puzzle.skipped(must_be_puzzle, &run) {
        Some(verdict) => {
            let report = Report::unsearched(&job.name, verdict);
            let record = Record::new(&report, report.json_with(batch_keys(puzzle.title(), fingerprint)));
            (report, record)
        }
        None => solve(&puzzle, task, &run, fingerprint),
    };
    record.files = (task.is_shard && !puzzle.is_cut_short()).then(|| puzzle.fingerprint());
    if task.wants_words {
        record.add_words(&report, task.color);
    }
    JobEnd { answer: JobResult::Done(record), was_stopped: was_stopped(&report) }
}

fn solve(
    puzzle: &LoadedPuzzle,
    task: &BatchTask,
    run: &Run,
    fingerprint: Option<String>,
) -> (Report, Record) {
    if !task.wants_line {
        let report = puzzle.settle(&query(task), run);
        let record = Record::new(&report, String::new());
        return (report, record);
    }
    let mut line = Vec::with_capacity(1 << 10);
    let printing = puzzle.start_printing(&query(task), run, Layout::Json, &mut line);
    let first = if task.wants_pictures { printing.first_solution_text() } else { String::new() };
    // Writing to memory cannot fail.
    let (report, _) = printing.finish(batch_keys(puzzle.title(), fingerprint));
    line.pop();
    let record = Record {
        picture: picture(&report),
        answer: shortened(&first, ANSWER_LENGTH).to_string(),
        ..Record::new(&report, String::from_utf8(line).unwrap_or_default())
    };
    (report, record)
}

fn query(task: &BatchTask) -> Query {
    let query = Query::with_options(task.options.clone());
    if task.wants_pictures { query.drawn() } else { query }
}

fn was_stopped(report: &Report) -> bool {
    report.verdict().halt().is_some()
}

fn picture(report: &Report) -> String {
    report.svg_of_states(DRAWN_STATES).filter(|picture| picture.len() <= PICTURE_BYTES).unwrap_or_default()
}

/// Changes with the files and with the question, but not with the limits or the method of search.
fn run_fingerprint(puzzle: &LoadedPuzzle, task: &BatchTask) -> String {
    fingerprint([puzzle.fingerprint(), question(&task.options)].iter().map(String::as_bytes))
}
