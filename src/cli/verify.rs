//! `gordian verify`.

use super::batch::{mark_answers, refuse_faulty};
use super::options::RunArguments;
use super::output::{CommandError, Exit, exit_status, present};
use super::progress;
use super::watchdog::guarding;
use crate::api::{AnswerSort, Marking, Printable};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct VerifyArguments {
    /// A puzzle file, `-` for standard input, or the name of a built-in kind
    file: PathBuf,
    /// A TOML or JSON table of unknowns or shown values, a bare grid or plan, or `-`; a `.` is not filled in yet.
    /// Several answers, or a folder of them, give a table
    #[arg(required = true, value_name = "ANSWER")]
    answers: Vec<PathBuf>,
    /// Fail an answer that is blank, partial or not the best
    #[arg(long)]
    whole: bool,
    /// The answer is one solution, whatever the puzzle asks for
    #[arg(long, group = "sort")]
    one: bool,
    /// The answer is a list of all solutions; implies --whole
    #[arg(long, group = "sort")]
    all: bool,
    /// The answer is the number of solutions; implies --whole
    #[arg(long, group = "sort")]
    count: bool,
    #[command(flatten)]
    limits: RunArguments,
    /// Print the result as JSON, one line for each answer
    #[arg(long)]
    json: bool,
    /// Write a report: .html, .csv, .xml (JUnit) or .jsonl; may be repeated
    #[arg(long = "report", value_name = "FILE")]
    reports: Vec<PathBuf>,
}

pub fn check_one_is_a_file(file: &Path, answer: &Path) -> Result<(), CommandError> {
    if file == Path::new("-") && answer == file {
        let help = "save one of the two in a file";
        return Err(CommandError::option(
            "the puzzle and the answer cannot both come from standard input",
            help,
        ));
    }
    Ok(())
}

impl VerifyArguments {
    fn marking(&self) -> Marking {
        let sorts =
            [(self.one, AnswerSort::One), (self.all, AnswerSort::List), (self.count, AnswerSort::Count)];
        Marking {
            sort: sorts.into_iter().find_map(|(is_asked, sort)| is_asked.then_some(sort)),
            is_strict: self.whole || self.all || self.count,
            is_drawn: false,
        }
    }
}

pub fn run(arguments: &VerifyArguments) -> Exit {
    let VerifyArguments { file, answers, limits, json, reports, .. } = arguments;
    match &answers[..] {
        [answer] if reports.is_empty() && !answer.is_dir() => judge_one(arguments, answer),
        _ if answers.iter().chain([file]).any(|path| path == Path::new("-")) => Err(CommandError::option(
            "a table of answers cannot be made from standard input",
            "save the puzzle and each answer in a file",
        )),
        _ => match refuse_faulty(file, limits) {
            Ok(_) => mark_answers(file, answers, arguments.marking(), limits, *json, reports),
            Err(status) => Ok(status),
        },
    }
}

fn judge_one(arguments: &VerifyArguments, answer: &Path) -> Exit {
    let VerifyArguments { file, limits, json, .. } = arguments;
    check_one_is_a_file(file, answer)?;
    let run = limits.start_run();
    let load = || limits.puzzle(file).load(&run).with_answer_file(Some(answer), &run);
    let answered = guarding(file, *json, limits, &run, load);
    let judgement = progress::searching(&run, || answered.mark(arguments.marking(), &run));
    present(&judgement, *json)?;
    Ok(exit_status(judgement.verdict(), !judgement.passes()))
}
