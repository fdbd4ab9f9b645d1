//! A worker's work on one puzzle.

use super::protocol::{Answer, Job, Source, Task};
use super::record::{ANSWER_LENGTH, Record};
use super::skip::skipped;
use crate::diagnostic::shortened;
use crate::file::{Loaded, Loader, Origin, fingerprint};
use crate::import;
use crate::limits::Budget;
use crate::render::json::JsonSink;
use crate::render::{Style, svg, text};
use crate::solve::{Options, Outcome, Request, Shown, Sink, solve};
use crate::value::Value;
use std::path::PathBuf;

/// How many states of a plan are drawn before its last.
const DRAWN_STATES: usize = 11;
/// Larger pictures would make a report of many puzzles too heavy to open.
const PICTURE_BYTES: usize = 2 << 20;

/// Writes solutions as JSON, and keeps the first if a report will show it.
struct Collector {
    json: JsonSink<Vec<u8>>,
    is_written: bool,
    is_drawn: bool,
    first: Option<Shown>,
}

impl Collector {
    fn new(name: &str, task: &Task) -> Self {
        let json = JsonSink::new(Vec::with_capacity(1 << 10), name);
        Collector { json, is_written: task.wants_line, is_drawn: task.wants_pictures, first: None }
    }

    fn picture(&self, outcome: &Outcome) -> String {
        let solved =
            self.first.as_ref().and_then(|first| first.pictures.split_last()).map(|(last, early)| {
                svg::strip(&early.iter().take(DRAWN_STATES).chain([last]).cloned().collect::<Vec<_>>())
            });
        let picture = solved.or_else(|| outcome.blank.as_ref().map(svg::picture));
        picture.filter(|picture| picture.len() <= PICTURE_BYTES).unwrap_or_default()
    }

    fn answer(&self) -> String {
        let Some(first) = &self.first else { return String::new() };
        let undrawn = Shown { entries: first.entries.clone(), ..Shown::default() };
        let lines = text::solution_lines(&undrawn, None, false, Style::default());
        shortened(&lines.join("\n"), ANSWER_LENGTH).to_string()
    }
}

impl Sink for Collector {
    fn begin(&mut self, request: &Request) {
        self.json.begin(request);
    }

    fn solution(&mut self, shown: &Shown) -> bool {
        if self.is_drawn && self.first.is_none() {
            self.first = Some(shown.clone());
        }
        !self.is_written || self.json.solution(shown)
    }

    fn wants_pictures(&self, _: &[(String, Value)]) -> bool {
        self.is_drawn && self.first.is_none()
    }

    fn wants_blank(&self) -> bool {
        self.is_drawn
    }

    fn streams_plans(&self) -> bool {
        true
    }

    fn plan_move(&mut self, say: &str) -> bool {
        !self.is_written || self.json.plan_move(say)
    }
}

/// Also gives whether a limit or Ctrl-C stopped the work.
pub fn attempt(loader: &mut Loader, task: &Task, job: Job) -> (Answer, bool) {
    let budget = Budget::on(std::sync::Arc::new(crate::process::Process), task.time_limit, task.memory_limit);
    let origin = match job.source {
        Source::File => Origin::Path(PathBuf::from(&job.name)),
        Source::OddFile(path) => Origin::Path(path.into()),
        Source::Text(text) => Origin::Text { name: job.name.clone(), text, folder: PathBuf::new() },
        Source::Imported(text) => import::origin(&job.name, text),
    };
    let loaded = loader.load(&origin, &task.settings, &budget);
    if let Some(tags) = &task.survey {
        let is_taken = tags.is_empty() || may_have_tag(&loaded, tags);
        return (Answer::Surveyed(is_taken.then(|| loaded.fingerprint())), budget.halted().is_some());
    }
    let files = (task.is_shard && budget.halted().is_none()).then(|| loaded.fingerprint());
    let fingerprint = task.wants_fingerprint.then(|| run_fingerprint(&loaded, &task.options));
    let mut sink = Collector::new(&job.name, task);
    if job.settled.is_some() && job.settled == fingerprint && !loaded.faults.has_errors() {
        let options = Options { check_only: true, ..task.options.clone() };
        let blank = task.wants_pictures.then(|| solve(&loaded, &[], &options, &budget, &mut sink));
        let picture = blank.map(|outcome| sink.picture(&outcome)).unwrap_or_default();
        return (Answer::Unchanged(picture), budget.halted().is_some());
    }
    // Whoever asks for one file to be checked wants to hear why it is no puzzle.
    let must_be_puzzle = job.is_named && task.options.check_only;
    let mut outcome = skipped(&loaded, must_be_puzzle, &budget)
        .unwrap_or_else(|| solve(&loaded, &[], &task.options, &budget, &mut sink));
    outcome.extra.extend(loaded.own().title.clone().map(|title| ("title".into(), title.into())));
    outcome.extra.extend(fingerprint.map(|fingerprint| ("fingerprint".into(), fingerprint.into())));
    let (picture, answer) = (sink.picture(&outcome), sink.answer());
    let mut record = Record { picture, answer, files, ..Record::new(sink.json, &mut outcome) };
    if task.wants_words {
        record.add_words(&outcome, task.color);
    }
    (Answer::Done(record), outcome.halt.is_some())
}

/// A file too broken to show its tags is taken, so that its fault is not passed over.
fn may_have_tag(loaded: &Loaded, tags: &[String]) -> bool {
    let mut own_and_inherited = loaded.documents.iter().flat_map(|document| &document.tags);
    let own = loaded.own();
    own_and_inherited.any(|tag| tags.contains(tag)) || own.incomplete && own.tags.is_empty() && !own.foreign
}

/// Changes with the files and with the question, but not with the limits or the method of search.
fn run_fingerprint(loaded: &Loaded, options: &Options) -> String {
    fingerprint([loaded.fingerprint(), super::shard::question(options)].iter().map(String::as_bytes))
}
