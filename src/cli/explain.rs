//! `gordian explain`.

use super::options::RunArguments;
use super::output::{
    CommandError, Exit, complain, error_style, exit_status, extension, output_style, present, print, save,
};
use super::watchdog::guarding;
use super::{progress, verify};
use crate::api::{Printable, Status};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct ExplainArguments {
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
    limits: RunArguments,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &ExplainArguments) -> Exit {
    let ExplainArguments { file, answer, limits, report, json, .. } = arguments;
    if report.as_ref().is_some_and(|path| !matches!(extension(path).as_deref(), Some("html" | "htm"))) {
        return Err(CommandError::option(
            "the report of `explain` is a web page",
            "name a file that ends in .html",
        ));
    }
    if let Some(answer) = answer {
        verify::check_one_is_a_file(file, answer)?;
    }
    let run = limits.start_run();
    let load = || limits.puzzle(file).load(&run).with_answer_file(answer.as_deref(), &run);
    let answered = guarding(file, *json, limits, &run, load);
    let line = || format!("explaining for {} s (Ctrl-C stops)", run.progress().elapsed.as_secs());
    let walkthrough = progress::showing(line, || answered.explain(arguments.hint, &run));
    if let Some(judgement) = walkthrough.mistake() {
        return present(judgement, *json);
    }
    let verdict = walkthrough.verdict();
    if let Some(path) = report.as_ref().filter(|_| verdict.status() != Status::Error) {
        save(path, &walkthrough.html())?;
    }
    if *json {
        return present(&walkthrough, true);
    }
    complain(&walkthrough.remarks(error_style()));
    if report.is_some() {
        print(&walkthrough.closing_text())?;
    } else {
        for piece in walkthrough.pieces(!arguments.brief, output_style()) {
            print(&piece)?;
        }
    }
    Ok(exit_status(verdict, verdict.status() == Status::Unsolvable))
}
