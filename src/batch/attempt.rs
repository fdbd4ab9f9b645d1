//! A worker's work on one puzzle, or on one answer.

use super::protocol::{BatchTask, Job, JobResult, Referee};
use super::record::{Record, batch_keys};
use crate::api::{
    KeyComparison, KindCache, Layout, LoadedPuzzle, Marking, Portrait, Printable, Puzzle, Query, Report, Run,
    fingerprint,
};
use crate::process::start_run;
use serde_json::Value as Json;
use std::ffi::OsStr;

pub struct JobEnd {
    pub answer: JobResult,
    /// Whether a limit or Ctrl-C stopped the work, which may have left memory behind.
    pub was_stopped: bool,
}

pub fn attempt(kinds: &mut KindCache, task: &BatchTask, job: Job) -> JobEnd {
    let run = start_run(task.time_limit, task.memory_limit).threads(task.threads);
    let load_referee = |path: &OsStr| Puzzle::from_argument(path).set_all(&task.settings).load(&run);
    if let Referee::Puzzle { path, marking } = &task.referee {
        return mark_answer(&load_referee(path), *marking, task, &job, &run);
    }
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
        let portrait = blank.map(|blank| puzzle.portrait(&blank, &[])).unwrap_or_default();
        return JobEnd { answer: JobResult::Unchanged(portrait.pictures), was_stopped };
    }
    // Whoever asks for one file to be checked wants to hear why it is no puzzle.
    let must_be_puzzle = job.is_named && task.options.check_only;
    let mut end = match (puzzle.skipped(must_be_puzzle, &run), &task.referee) {
        (Some(verdict), _) => {
            let report = Report::unsearched(&job.name, verdict);
            let line = report.json_with(batch_keys(puzzle.title(), fingerprint));
            conclude(task, &report, None, line, Portrait::default())
        }
        (None, Referee::Key { path, .. }) => {
            solve(&puzzle, Some(puzzle.compare_with(&load_referee(path), &run)), task, &run, fingerprint)
        }
        (None, _) => solve(&puzzle, None, task, &run, fingerprint),
    };
    if let JobResult::Done(record) = &mut end.answer {
        record.files = (task.is_shard && !puzzle.is_cut_short()).then(|| puzzle.fingerprint());
    }
    end
}

fn solve(
    puzzle: &LoadedPuzzle,
    comparison: Option<KeyComparison>,
    task: &BatchTask,
    run: &Run,
    fingerprint: Option<String>,
) -> JobEnd {
    let query = if comparison.is_some() { query(task).beside_comparison() } else { query(task) };
    if !task.wants_line {
        let report = puzzle.settle(&query, run);
        let comparison = comparison.map(|comparison| comparison.given(&report));
        return conclude(task, &report, comparison.as_ref(), String::new(), Portrait::default());
    }
    let mut line = Vec::with_capacity(1 << 10);
    let printing = puzzle.start_printing(&query, run, Layout::Json, &mut line);
    let comparison = comparison.map(|comparison| comparison.given(printing.report()));
    let mut portrait = Portrait::default();
    if task.wants_pictures {
        portrait = comparison
            .as_ref()
            .and_then(KeyComparison::portrait)
            .unwrap_or_else(|| printing.portrait(puzzle));
    }
    let mut keys = comparison.as_ref().map(KeyComparison::keys).unwrap_or_default();
    keys.extend(batch_keys(puzzle.title(), fingerprint));
    // Writing to memory cannot fail.
    let (report, _) = printing.finish(keys);
    line.pop();
    conclude(task, &report, comparison.as_ref(), String::from_utf8(line).unwrap_or_default(), portrait)
}

fn conclude(
    task: &BatchTask,
    report: &Report,
    comparison: Option<&KeyComparison>,
    line: String,
    portrait: Portrait,
) -> JobEnd {
    let mut record = Record::new(report, comparison, line).portrayed(portrait);
    if task.wants_words {
        record.add_words(report, comparison, task.color);
    }
    let is_unsettled = comparison.is_some_and(|comparison| comparison.matches().is_none());
    JobEnd { answer: JobResult::Done(record), was_stopped: was_stopped(report) || is_unsettled }
}

fn mark_answer(puzzle: &LoadedPuzzle, marking: Marking, task: &BatchTask, job: &Job, run: &Run) -> JobEnd {
    let marking = Marking { is_drawn: task.wants_pictures, ..marking };
    let judgement = puzzle.with_answer_file(Some(&job.source.path(&job.name)), run).mark(marking, run);
    let mut keys = batch_keys(None, None);
    keys.insert("puzzle".into(), Json::from(puzzle.name()));
    let record = Record::of_answer(&judgement, judgement.json_as(&job.name, keys), task.color);
    JobEnd { answer: JobResult::Done(record), was_stopped: judgement.verdict().halt().is_some() }
}

fn query(task: &BatchTask) -> Query {
    let query = Query::with_options(task.options.clone());
    if task.wants_pictures { query.drawn() } else { query }
}

fn was_stopped(report: &Report) -> bool {
    report.verdict().halt().is_some()
}

/// Changes with the files and with the question, but not with the limits or the method of search.
fn run_fingerprint(puzzle: &LoadedPuzzle, task: &BatchTask) -> String {
    fingerprint([puzzle.fingerprint(), task.question()].iter().map(String::as_bytes))
}
