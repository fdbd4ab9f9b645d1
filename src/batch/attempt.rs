//! A worker's work on one puzzle.

use super::protocol::{Answer, Job, Source, Task};
use super::record::{ANSWER_LENGTH, Record};
use crate::diagnostic::{listing, shortened};
use crate::file::{Loaded, Loader, Origin, Program, fingerprint};
use crate::limits::Budget;
use crate::render::json::JsonSink;
use crate::render::{Style, svg, text};
use crate::solve::{Options, Outcome, Request, Shown, Sink, Status, solve};
use crate::value::Value;
use std::path::PathBuf;

/// How many states of a plan are drawn before its last.
const DRAWN_STATES: usize = 11;
/// Larger pictures would make a report of many puzzles too heavy to open.
const PICTURE_BYTES: usize = 2 << 20;

/// Writes solutions as JSON, and keeps the first if a report will show it.
struct Collector {
    json: JsonSink<Vec<u8>>,
    is_drawn: bool,
    first: Option<Shown>,
}

impl Collector {
    fn new(name: &str, is_drawn: bool) -> Self {
        Collector { json: JsonSink::new(Vec::with_capacity(1 << 10), name), is_drawn, first: None }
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
        self.json.solution(shown)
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
        self.json.plan_move(say)
    }
}

/// Also gives whether a limit or Ctrl-C stopped the work.
pub fn attempt(loader: &mut Loader, task: &Task, job: Job) -> (Answer, bool) {
    let budget = Budget::new(task.time_limit, task.memory_limit);
    let origin = match job.source {
        Source::File => Origin::Path(PathBuf::from(&job.name)),
        Source::OddFile(path) => Origin::Path(path.into()),
        Source::Text(text) => Origin::Text { name: job.name.clone(), text, folder: PathBuf::new() },
    };
    let loaded = loader.load(&origin, &task.settings, &budget);
    if !task.tags.is_empty() {
        return (Answer::HasTag(may_have_tag(&loaded, &task.tags)), budget.halted().is_some());
    }
    let fingerprint = task.wants_fingerprint.then(|| run_fingerprint(&loaded, &task.options));
    let mut sink = Collector::new(&job.name, task.wants_pictures);
    if job.settled.is_some() && job.settled == fingerprint && !loaded.faults.has_errors() {
        let options = Options { check_only: true, ..task.options.clone() };
        let blank = task.wants_pictures.then(|| solve(&loaded, &[], &options, &budget, &mut sink));
        let picture = blank.map(|outcome| sink.picture(&outcome)).unwrap_or_default();
        return (Answer::Unchanged(picture), budget.halted().is_some());
    }
    // Whoever asks for one file to be checked wants to hear why it is no puzzle.
    let may_be_foreign = !(job.is_named && task.options.check_only);
    let mut outcome = if loaded.own().foreign && may_be_foreign {
        Outcome { status: Status::Skipped, reasons: vec!["It is not a puzzle.".into()], ..Outcome::default() }
    } else {
        bare_kind(&loaded).unwrap_or_else(|| solve(&loaded, &[], &task.options, &budget, &mut sink))
    };
    outcome.extra.extend(loaded.own().title.clone().map(|title| ("title".into(), title.into())));
    outcome.extra.extend(fingerprint.map(|fingerprint| ("fingerprint".into(), fingerprint.into())));
    let (picture, answer) = (sink.picture(&outcome), sink.answer());
    let mut record = Record { picture, answer, ..Record::new(sink.json, &mut outcome) };
    if task.wants_words {
        record.add_words(&outcome, task.color);
    }
    (Answer::Done(record), outcome.halt.is_some())
}

/// A file too broken to show its tags is taken, so that its fault is not passed over.
fn may_have_tag(loaded: &Loaded, tags: &[String]) -> bool {
    let mut own_and_inherited = loaded.documents.iter().flat_map(|document| &document.tags);
    own_and_inherited.any(|tag| tags.contains(tag)) || loaded.own().incomplete && loaded.own().tags.is_empty()
}

/// Changes with the files and with the question, but not with the limits or the method of search.
fn run_fingerprint(loaded: &Loaded, options: &Options) -> String {
    fingerprint([loaded.fingerprint(), super::shard::question(options)].iter().map(String::as_bytes))
}

/// The outcome for a kind whose inputs are not given: skipped, unless its text has faults.
fn bare_kind(loaded: &Loaded) -> Option<Outcome> {
    let own = loaded.own();
    if own.inputs.is_empty() {
        return None;
    }
    let mut faults = loaded.faults.clone();
    let program = Program::new(loaded, &[], &mut faults);
    let is_own = |document: usize| document + 1 == loaded.documents.len();
    if !program.missing_inputs().any(|input| is_own(input.document) || own.givens.is_empty()) {
        return None;
    }
    let missing = listing(program.missing_inputs().map(|input| format!("`{}`", input.name)), "and");
    let diagnostics = faults.resolve(&loaded.sources, loaded.fallback());
    let (status, reasons) = match faults.has_errors() {
        true => (Status::Error, Vec::new()),
        false => (Status::Skipped, vec![format!("It is a kind, and needs {missing}.")]),
    };
    Some(Outcome { status, reasons, diagnostics, ..Outcome::default() })
}
