//! `gordian batch`, `gordian check`, and `gordian verify` of several answers.

use super::options::{self, QuestionArguments, RunArguments};
use super::output::{CommandError, Exit, complain, error_style, output_style};
use super::{one_line, progress};
use crate::api::{LoadedPuzzle, Marking, Options, Shard};
use crate::batch::protocol::{BatchPurpose, BatchTask, Referee};
use crate::batch::record::Record;
use crate::batch::report::Reports;
use crate::batch::run::{Audience, Batch};
use crate::batch::shard::BatchShare;
use crate::batch::standing::Standing;
use crate::batch::store::ResultStore;
use crate::batch::survey::survey;
use crate::batch::table::ResultTable;
use crate::batch::walk::{self, FileListing};
use crate::diagnostic::{grouped, harmless, plural};
use crate::host::lexical;
use crate::process::is_interrupted;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

/// How many files that were passed over are named below the table.
const MOST_NAMED: usize = 20;

#[derive(clap::Args)]
pub struct CheckArguments {
    #[command(flatten)]
    common: PuzzleSetArguments,
    /// Print each fault as FILE:LINE:COLUMN: message, on standard output
    #[arg(long, conflicts_with = "json")]
    one_line: bool,
}

#[derive(clap::Args)]
struct PuzzleSetArguments {
    /// Puzzle files, collections, and folders to look for them in
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Take only puzzles with this tag; if repeated, with any of them
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Print one line of JSON for each puzzle, in path order
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: RunArguments,
}

#[derive(clap::Args, Default)]
struct KeepingArguments {
    /// Take only part I of N of the puzzles; `gordian merge` joins the results
    #[arg(long, value_name = "I/N", value_parser = options::shard)]
    shard: Option<Shard>,
    /// Write each puzzle's JSON line to this file as it ends
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Skip the puzzles that are settled in the --out file and unchanged
    #[arg(long, requires = "out")]
    resume: bool,
    /// Write a report: .html, .csv, .xml (JUnit) or .jsonl; may be repeated
    #[arg(long = "report", value_name = "FILE")]
    reports: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub struct BatchArguments {
    #[command(flatten)]
    common: PuzzleSetArguments,
    #[command(flatten)]
    question: QuestionArguments,
    #[command(flatten)]
    keeping: KeepingArguments,
    /// Compare what each puzzle means with this one: the same solutions, and the same optimum
    #[arg(long, value_name = "KEY", conflicts_with = "any")]
    against: Option<PathBuf>,
}

pub fn run(arguments: &BatchArguments) -> Exit {
    let referee = match &arguments.against {
        None => Referee::Itself,
        Some(path) if path == Path::new("-") => {
            return Err(CommandError::option(
                "a batch cannot read its key from standard input",
                "save it in a file",
            ));
        }
        Some(path) => match refuse_faulty(path, &arguments.common.limits) {
            Ok(key) => Referee::Key { path: path.into(), fingerprint: key.fingerprint() },
            Err(status) => return Ok(status),
        },
    };
    go_through(&arguments.common, arguments.question.options(), referee, &arguments.keeping, false)
}

pub fn check(arguments: &CheckArguments) -> Exit {
    let options = Options { check_only: true, ..Options::default() };
    go_through(&arguments.common, options, Referee::Itself, &KeepingArguments::default(), arguments.one_line)
}

pub fn mark_answers(
    puzzle: &Path,
    answers: &[PathBuf],
    marking: Marking,
    limits: &RunArguments,
    json: bool,
    reports: &[PathBuf],
) -> Exit {
    let arguments =
        PuzzleSetArguments { paths: answers.to_vec(), tags: Vec::new(), json, limits: limits.clone() };
    let keeping = KeepingArguments { reports: reports.to_vec(), ..KeepingArguments::default() };
    go_through(
        &arguments,
        Options::default(),
        Referee::Puzzle { path: puzzle.into(), marking },
        &keeping,
        false,
    )
}

/// Loads a file that others are to be held to. If it has an error, prints that and gives the exit status.
pub fn refuse_faulty(path: &Path, limits: &RunArguments) -> Result<LoadedPuzzle, u8> {
    let run = limits.start_run();
    let puzzle = limits.puzzle(path).load(&run);
    let Some(verdict) = puzzle.fault_as_key(&run) else { return Ok(puzzle) };
    complain(&verdict.remarks(error_style()));
    Err(2)
}

pub fn worker() -> Exit {
    Ok(crate::batch::worker::serve().map(|()| 0)?)
}

struct BatchPrinter {
    out: BufWriter<progress::Stdout>,
    is_json: bool,
    is_check: bool,
    is_one_line: bool,
    table: ResultTable,
    reports: Reports,
}

impl BatchPrinter {
    fn remark(&mut self, text: &str) {
        // Any write to standard output, even of nothing, takes the progress line off the screen.
        let _ = self.out.get_mut().write(&[]);
        complain(text);
    }
}

impl Audience for BatchPrinter {
    type Error = CommandError;

    fn take(&mut self, name: &str, record: &Record) -> Result<(), CommandError> {
        self.reports.add(name, record)?;
        if self.is_json {
            return Ok(writeln!(self.out, "{}", record.line)?);
        }
        if self.is_one_line {
            return Ok(write!(self.out, "{}", one_line::faults(name, record))?);
        }
        // In a batch the table has the verdict, and only faults need more words.
        if !record.diagnostics.is_empty() && (self.is_check || record.standing == Standing::Error) {
            self.remark(&format!("{}\n", record.diagnostics));
        }
        match record.standing {
            _ if !self.is_check => self.table.add(name, record),
            Standing::Skipped | Standing::Stopped => {
                writeln!(self.out, "{}: {}. {}", harmless(name), record.standing.name(), record.note)?
            }
            _ => {}
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<(), CommandError> {
        Ok(self.out.flush()?)
    }
}

/// The same for all ways to spell one file.
fn place(path: &Path) -> PathBuf {
    lexical(&path.canonicalize().or(std::path::absolute(path)).unwrap_or_default())
}

fn passed_over_lines(names: &[String]) -> String {
    let mut text = format!("Passed over {}, not taken for a puzzle:\n", plural(names.len(), "file"));
    for name in names.iter().take(MOST_NAMED) {
        text += &format!("  {}\n", harmless(name).replace(['\n', '\t'], " "));
    }
    if names.len() > MOST_NAMED {
        text += &format!("  and {} more\n", grouped(names.len() - MOST_NAMED));
    }
    text
}

impl KeepingArguments {
    fn paths(&self) -> Vec<&PathBuf> {
        self.out.iter().chain(&self.reports).collect()
    }

    fn check_distinct(&self, inputs: &[&Path]) -> Result<(), CommandError> {
        let paths = self.paths();
        let places: Vec<_> = paths.iter().map(|path| place(path)).collect();
        if let Some(input) = inputs.iter().find(|input| !places.is_empty() && places.contains(&place(input)))
        {
            let message = format!("{} is one of the puzzles, and would be written over", input.display());
            return Err(CommandError::option(message, "give --out and each --report a file of its own"));
        }
        match (0..paths.len()).find(|&at| places[..at].contains(&places[at])) {
            Some(at) => Err(CommandError::option(
                format!("{} would be written twice", paths[at].display()),
                "give --out and each --report a file of its own",
            )),
            None => Ok(()),
        }
    }
}

fn go_through(
    arguments: &PuzzleSetArguments,
    options: Options,
    referee: Referee,
    keeping: &KeepingArguments,
    is_one_line: bool,
) -> Exit {
    let (start, limits, is_check) = (Instant::now(), &arguments.limits, options.check_only);
    let mut task = BatchTask { options, referee, ..BatchTask::default() };
    let purpose = task.purpose();
    let referee = match &task.referee {
        Referee::Itself => None,
        Referee::Key { path, .. } | Referee::Puzzle { path, .. } => Some(Path::new(path)),
    };
    keeping.check_distinct(&Vec::from_iter(arguments.paths.iter().map(PathBuf::as_path).chain(referee)))?;
    let own_files: Vec<PathBuf> =
        keeping.paths().into_iter().map(PathBuf::as_path).chain(referee).map(place).collect();
    let is_own_file = |path: &Path| !own_files.is_empty() && own_files.contains(&place(path));
    let reports = Reports::begin(keeping.reports.iter().map(PathBuf::as_path), purpose)?;
    let mut store = keeping.out.as_deref().map(ResultStore::open).transpose()?;
    task = BatchTask {
        threads: 1,
        settings: limits.settings.clone(),
        time_limit: limits.time_limit,
        memory_limit: limits.memory_limit,
        survey: None,
        is_shard: keeping.shard.is_some(),
        wants_fingerprint: store.is_some(),
        wants_line: arguments.json || is_one_line || store.is_some() || !reports.is_empty(),
        wants_words: !arguments.json || !reports.is_empty(),
        wants_pictures: reports.wants_pictures(),
        color: error_style().color,
        ..task
    };
    let workers = limits.thread_count();
    let FileListing { members: mut puzzles, passed_over } = match purpose {
        BatchPurpose::Marking => walk::answers(&arguments.paths, is_own_file),
        _ => walk::puzzles(&arguments.paths),
    };
    let passed_over = passed_over.iter().filter(|path| !is_check && !is_own_file(path));
    let passed_over: Vec<String> = passed_over.map(|path| walk::spelt(path)).collect();
    let survey = match keeping.shard.is_some() || !arguments.tags.is_empty() {
        true => survey(&mut puzzles, &arguments.tags, &task, workers)?,
        false => Default::default(),
    };
    if puzzles.is_empty() && !is_interrupted() {
        complain(if purpose == BatchPurpose::Marking {
            "No answers were found.\n"
        } else if arguments.tags.is_empty() {
            "No puzzles were found. Name a file to hear why it is not taken for one.\n"
        } else {
            "No puzzle has that tag.\n"
        });
    }
    let part = keeping.shard.map(|shard| BatchShare::take(&mut puzzles, survey, shard, &task));
    let (ended, total) = (AtomicUsize::new(0), puzzles.len());
    // With fewer puzzles than threads, each puzzle gets several.
    task.threads = (workers / total.max(1)).max(1);
    let batch =
        Batch { puzzles: &puzzles, task: &task, workers, part, resumes: keeping.resume, ended: &ended };
    let mut printer = BatchPrinter {
        out: progress::stdout(),
        is_json: arguments.json,
        is_check,
        is_one_line,
        table: ResultTable::default(),
        reports,
    };
    let line = || {
        let (ended, seconds) = (grouped(ended.load(Relaxed)), start.elapsed().as_secs());
        format!("{ended} of {} in {seconds} s (Ctrl-C stops)", plural(total, purpose.noun()))
    };
    let totals = progress::showing(line, || batch.run(store.as_mut(), &mut printer))?;

    let is_interrupted = is_interrupted();
    let mut summary = totals.sentence(purpose);
    if is_interrupted {
        summary += &format!(" Interrupted, with {} not done.", grouped(total - totals.all()));
    }
    let others = store.as_ref().map_or(0, |store| store.count().saturating_sub(total));
    if let Some(path) = keeping.out.as_ref().filter(|_| others > 0 && !is_interrupted) {
        let others = plural(others, "other puzzle");
        complain(&harmless(&format!("{} still has the earlier results of {others}.\n", path.display())));
    }
    let kept = store.map_or(Ok(()), ResultStore::finish).and(printer.reports.finish(
        &totals,
        &summary,
        &passed_over,
    ));
    if arguments.json && !passed_over.is_empty() {
        complain(&passed_over_lines(&passed_over));
    }
    let mut print = || {
        if !arguments.json && !is_one_line {
            printer.table.write(&mut printer.out, purpose.noun(), output_style().color)?;
            if !passed_over.is_empty() {
                writeln!(printer.out, "{}", passed_over_lines(&passed_over))?;
            }
            writeln!(printer.out, "{summary}")?;
        }
        printer.out.flush()
    };
    let printed = print();
    kept?;
    printed?;
    Ok(if is_interrupted { crate::process::INTERRUPTED_STATUS } else { totals.exit_status() })
}
