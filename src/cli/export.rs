//! `gordian export`.

use super::options::setting;
use super::output::{Exit, complain, error_style, print};
use crate::api::{LinkFormat, Puzzle};
use crate::process::start_run;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct ExportArguments {
    /// A puzzle file, a link, or `-` for standard input
    file: PathBuf,
    /// The site that the link is for
    #[arg(long, value_name = "SITE", value_enum, ignore_case = true)]
    to: LinkSite,
    /// Replace a given, as in `--set stars=2`
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    settings: Vec<(String, String)>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LinkSite {
    /// puzz.link, for pencil puzzles and plain sudokus
    #[value(alias = "puzz.link")]
    Puzzlink,
    /// f-puzzles, for sudokus and their variants
    #[value(alias = "f-puzzles")]
    Fpuzzles,
    /// The same, at an address that opens in SudokuPad
    Sudokupad,
}

pub fn run(arguments: &ExportArguments) -> Exit {
    let format = match arguments.to {
        LinkSite::Puzzlink => LinkFormat::Puzzlink,
        LinkSite::Fpuzzles => LinkFormat::FPuzzles,
        LinkSite::Sudokupad => LinkFormat::SudokuPad,
    };
    let run = start_run(None, None);
    let puzzle = Puzzle::from_argument(&arguments.file).set_all(&arguments.settings).load(&run);
    match puzzle.export(format, &run) {
        Ok(link) => print(&(link + "\n")),
        Err(error) => {
            for diagnostic in error.diagnostics() {
                complain(&diagnostic.render(error_style().color));
            }
            Ok(2)
        }
    }
}
