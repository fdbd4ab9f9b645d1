//! `gordian verify`.

use super::options::RunArguments;
use super::output::{CommandError, Exit, present};
use super::progress;
use super::watchdog::guarding;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct VerifyArguments {
    /// A puzzle file, `-` for standard input, or the name of a built-in kind
    file: PathBuf,
    /// A TOML or JSON table of unknowns or shown values, a bare grid or plan, or `-`; a `.` is not filled in yet
    answer: PathBuf,
    #[command(flatten)]
    limits: RunArguments,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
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

pub fn run(arguments: &VerifyArguments) -> Exit {
    let VerifyArguments { file, answer, limits, json } = arguments;
    check_one_is_a_file(file, answer)?;
    let run = limits.start_run();
    let load = || limits.puzzle(file).load(&run).with_answer_file(Some(answer), &run);
    let answered = guarding(file, *json, limits, &run, load);
    present(&progress::searching(&run, || answered.verify(&run)), *json)
}
