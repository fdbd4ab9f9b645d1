//! `gordian import`.

use super::output::{CommandError, Exit, complain, print};
use crate::api::Imported;
use crate::api::collection::{FORMATS, read_collection, read_links_of_kind};
use crate::diagnostic::{Code, Fault, harmless, plural};
use crate::process;
use crate::save::{self, Existing};
use clap::builder::PossibleValuesParser;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct ImportArguments {
    /// The file to read, a link, or `-` for standard input
    file: PathBuf,
    /// Its format, when it cannot be detected
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = PossibleValuesParser::new(FORMATS))]
    from: Option<String>,
    /// Read links by the [link] table of this kind, which may be a .toml file of your own
    #[arg(long, value_name = "KIND", conflicts_with = "from")]
    kind: Option<String>,
    /// Write a file for each puzzle into this folder, instead of printing the one puzzle
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace files that are there already
    #[arg(long, requires = "out")]
    force: bool,
}

pub fn run(arguments: &ImportArguments) -> Exit {
    let puzzles = match &arguments.kind {
        Some(kind) => read_links_of_kind(&arguments.file, kind, &process::start_run(None, None))?,
        None => read_collection(&process::Process, &arguments.file, arguments.from.as_deref())?,
    };
    match (&arguments.out, &puzzles[..]) {
        (Some(folder), _) => write_all(folder, &puzzles, arguments.force),
        (None, [puzzle]) => print(&puzzle.text),
        (None, _) => Err(CommandError::option(
            format!("{} holds {}", arguments.file.display(), plural(puzzles.len(), "puzzle")),
            "add `--out DIR` to write a file for each",
        )),
    }
}

fn write_all(folder: &Path, puzzles: &[Imported], force: bool) -> Exit {
    let paths: Vec<_> = puzzles.iter().map(|puzzle| folder.join(format!("{}.toml", puzzle.name))).collect();
    let is_in_the_way = |path: &&PathBuf| path.symlink_metadata().is_ok_and(|facts| !force || facts.is_dir());
    if let Some(taken) = paths.iter().find(is_in_the_way) {
        let message = format!("{} is there already, so nothing was written", taken.display());
        let help =
            if force { "move that folder away" } else { "add --force to replace it, or name another folder" };
        return Err(Fault::unplaced(Code::UnwritableFile, message).help(help).into());
    }
    fs::create_dir_all(folder).map_err(|error| save::unwritable(folder.display(), &error))?;
    for (path, puzzle) in paths.iter().zip(puzzles) {
        if process::is_interrupted() {
            return Ok(process::INTERRUPTED_STATUS);
        }
        save::create(path, &puzzle.text, if force { Existing::Replaced } else { Existing::Kept })?;
    }
    let place = if let [path] = &paths[..] { path } else { folder };
    complain(&harmless(&format!("Wrote {} to {}\n", plural(puzzles.len(), "puzzle"), place.display())));
    Ok(0)
}
