//! `gordian solve --forced` and `--spare`.

use super::output::{Ending, complain, error_style, output_style, print};
use super::progress;
use super::solve::Arguments;
use crate::analyze::{forced::forced, spare::spare};
use crate::file::Loaded;
use crate::limits::Budget;
use crate::render::json::JsonSink;
use crate::render::{advice, verdict};
use crate::solve::{Options, Outcome, Status};

pub fn show_forced(arguments: &Arguments, options: &Options, loaded: &Loaded, budget: &Budget) -> Ending {
    let work = || forced(loaded, !options.any, options.threads, budget);
    let (mut outcome, forced) = progress::showing(|| progress::search_line(budget), work);
    if outcome.status == Status::Solved {
        advice::add_forced(&mut outcome, &forced);
    }
    report(arguments, &outcome, || advice::forced_lines(&forced, output_style()))
}

pub fn show_spare(arguments: &Arguments, options: &Options, loaded: &Loaded, budget: &Budget) -> Ending {
    let work = || spare(loaded, options.threads, budget);
    let (mut outcome, spare) = progress::showing(|| progress::search_line(budget), work);
    outcome.unique = spare.is_unique;
    if outcome.status == Status::Solved {
        advice::add_spare(&mut outcome, &spare);
    }
    report(arguments, &outcome, || advice::spare_lines(&spare))
}

fn report(arguments: &Arguments, outcome: &Outcome, lines: impl FnOnce() -> Vec<String>) -> Ending {
    if arguments.json {
        JsonSink::new(progress::stdout(), &arguments.file.to_string_lossy()).finish(outcome)?;
    } else {
        complain(&verdict::diagnostics(outcome, error_style().color));
        let lines = match outcome.status {
            Status::Solved => lines(),
            _ => verdict::sentence(outcome).lines().map(String::from).collect(),
        };
        print(&lines.into_iter().map(|line| line + "\n").collect::<String>())?;
    }
    Ok(outcome.exit_status(false))
}
