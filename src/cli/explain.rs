//! `gordian explain`.

use super::options::Limits;
use super::output::{Ending, Failure, complain, error_style, output_style, print, save};
use super::watchdog::guarding;
use super::{input, progress, verify};
use crate::analyze::explain::explain;
use crate::analyze::verify::{self as judging, Answer};
use crate::file::Loader;
use crate::render::explanation::{add_keys, closing, passage_text, passages, solution_text};
use crate::render::json::JsonSink;
use crate::render::{verdict, walkthrough};
use crate::solve::{Shown, Sink, Status};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A puzzle file, `-` for standard input, or the name of a built-in kind
    file: PathBuf,
    /// A partial answer to go on from, as `verify` takes it
    answer: Option<PathBuf>,
    /// Show only the next step
    #[arg(long)]
    hint: bool,
    /// Leave out the boards
    #[arg(long)]
    brief: bool,
    /// Write a page to step through, and print only the grade
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Ending {
    let Arguments { file, limits, report, .. } = arguments;
    let is_page = |path: &&PathBuf| {
        path.extension().is_some_and(|it| ["html", "htm"].iter().any(|end| it.eq_ignore_ascii_case(end)))
    };
    if report.as_ref().is_some_and(|path| !is_page(&path)) {
        return Err(Failure::option(
            "the report of `explain` is a web page",
            "name a file that ends in .html",
        ));
    }
    let budget = limits.budget();
    let (loaded, mut answer) = guarding(file, arguments.json, limits, &budget, || match &arguments.answer {
        Some(answer) => verify::load(file, answer, limits, &budget),
        None => Ok((input::load(&mut Loader::default(), file, &limits.settings, &budget), Answer::default())),
    })?;
    answer.is_unfinished = true;
    if arguments.answer.is_some() {
        let (outcome, findings) = judging::verify(&loaded, &answer, limits.thread_count(), &budget);
        if outcome.status != Status::Solved {
            return verify::report(file, arguments.json, outcome, &findings);
        }
    }
    let (mut outcome, explanation) = progress::showing(
        || format!("explaining for {} s (Ctrl-C stops)", budget.elapsed().as_secs()),
        || explain(&loaded, &answer, arguments.hint, &budget),
    );
    let closing =
        if outcome.status == Status::Solved { closing(&explanation) } else { verdict::sentence(&outcome) };
    if let Some(path) = report.as_ref().filter(|_| outcome.status != Status::Error) {
        let title = loaded.own().title.clone().unwrap_or_else(|| file.display().to_string());
        save(path, &walkthrough::page(&title, &explanation, &closing))?;
    }
    if arguments.json {
        add_keys(&mut outcome, &explanation);
        let mut sink = JsonSink::new(progress::stdout(), &file.to_string_lossy());
        explanation
            .solution
            .into_iter()
            .for_each(|entries| _ = sink.solution(&Shown { entries, ..Shown::default() }));
        sink.finish(&outcome)?;
        return Ok(outcome.exit_status(false));
    }
    complain(&verdict::diagnostics(&outcome, error_style().color));
    if report.is_none() {
        for passage in passages(&explanation) {
            let gap = if arguments.hint { "" } else { "\n" };
            print(&(passage_text(&passage, !arguments.brief, output_style()) + gap))?;
        }
        print(&solution_text(&explanation))?;
    }
    closing.lines().try_for_each(|line| print(&format!("{line}\n")).map(drop))?;
    Ok(outcome.exit_status(false))
}
