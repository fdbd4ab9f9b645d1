//! `gordian verify`.

use super::options::Limits;
use super::output::{Ending, Failure, complain, error_style, print};
use super::watchdog::guarding;
use super::{input, progress};
use crate::analyze::verify::{Answer, Findings, verify};
use crate::diagnostic::Span;
use crate::file::{Loaded, Loader, encoding, unreadable};
use crate::limits::Budget;
use crate::render::json::JsonSink;
use crate::render::judgement;
use crate::solve::Outcome;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// A puzzle file, `-` for standard input, or the name of a built-in kind
    file: PathBuf,
    /// A TOML or JSON table of unknowns or shown values, a bare grid or plan, or `-`; a `.` is not filled in yet
    answer: PathBuf,
    #[command(flatten)]
    limits: Limits,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// A puzzle with an answer to it. Faults of either are in the puzzle.
pub fn load(
    file: &Path,
    answer: &Path,
    limits: &Limits,
    budget: &Budget,
) -> Result<(Loaded, Answer), Failure> {
    if file == Path::new("-") && answer == file {
        let help = "save one of the two in a file";
        return Err(Failure::option("the puzzle and the answer cannot both come from standard input", help));
    }
    let mut loaded = input::load(&mut Loader::default(), file, &limits.settings, budget);
    let name = answer.to_string_lossy();
    let answer = match encoding::read_any(budget.host(), answer) {
        Ok(decoded) => Answer::read(&mut loaded, &name, decoded.text, judgement::printed_forms, budget),
        Err(why) => {
            return Ok((
                Loaded::failed(unreadable(why, &name, Span::NONE), loaded.sources),
                Answer::default(),
            ));
        }
    };
    Ok((loaded, answer))
}

pub fn run(arguments: &Arguments) -> Ending {
    let budget = arguments.limits.budget();
    let (loaded, answer) = guarding(&arguments.file, arguments.json, &arguments.limits, &budget, || {
        load(&arguments.file, &arguments.answer, &arguments.limits, &budget)
    })?;
    let (outcome, findings) = progress::showing(
        || progress::search_line(&budget),
        || verify(&loaded, &answer, arguments.limits.thread_count(), &budget),
    );
    report(&arguments.file, arguments.json, outcome, &findings)
}

pub fn report(file: &Path, json: bool, mut outcome: Outcome, findings: &Findings) -> Ending {
    if json {
        judgement::add_keys(&mut outcome, findings);
        JsonSink::new(progress::stdout(), &file.to_string_lossy()).finish(&outcome)?;
    } else {
        complain(&judgement::diagnostics(&outcome, findings, error_style().color));
        judgement::sentence(&outcome, findings)
            .lines()
            .try_for_each(|line| print(&format!("{line}\n")).map(drop))?;
    }
    Ok(outcome.exit_status(false))
}
