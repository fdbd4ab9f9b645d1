//! `gordian generate`.

use super::options::Limits;
use super::output::{Ending, Failure, complain, error_style, print};
use super::{input, progress};
use crate::analyze::explain::Grade;
use crate::analyze::generate::{Generated, Generator, Symmetry, take_options};
use crate::diagnostic::{Code, Fault, harmless, plural};
use crate::file::Loader;
use crate::host::with_deep_stack;
use crate::limits::{Budget, Halt};
use crate::random::Random;
use crate::render::{puzzle_file::puzzle_file, verdict};
use crate::save::{self, Existing};
use crate::solve::Outcome;
use clap::ValueEnum;
use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

/// How many puzzles a thread may be ahead of the slowest.
const AHEAD: usize = 16;

/// The text of a puzzle, or the outcome of a run that met a fault or a limit.
type Made = Result<Result<String, Failure>, Box<Outcome>>;

#[derive(clap::Args)]
pub struct Arguments {
    /// The name of a built-in kind, or a file that has or inherits a [generate] table
    file: PathBuf,
    /// The same seed gives the same puzzles [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many puzzles to make
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    number: u32,
    /// Write a file for each puzzle into this folder, instead of printing them
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace files that are there already
    #[arg(long, requires = "out")]
    force: bool,
    /// The pattern that the places of the clues make
    #[arg(long, value_enum, default_value_t)]
    symmetry: Symmetry,
    /// easy, medium, hard or extreme, or a range such as easy..medium
    #[arg(long, value_name = "GRADE", value_parser = grades)]
    difficulty: Option<RangeInclusive<Grade>>,
    #[command(flatten)]
    limits: Limits,
}

fn grades(text: &str) -> Result<RangeInclusive<Grade>, String> {
    let (first, last) = text.split_once("..").or(text.split_once('-')).unwrap_or((text, text));
    let named = |name: &str, otherwise| match name.trim() {
        "" => Some(otherwise),
        name => Grade::ALL.into_iter().find(|grade| grade.name().eq_ignore_ascii_case(name)),
    };
    let range =
        named(first, Grade::Easy).zip(named(last, Grade::Extreme)).filter(|(first, last)| first <= last);
    range
        .map(|(first, last)| first..=last)
        .ok_or("write easy, medium, hard or extreme, or a range such as easy..medium".into())
}

/// The path that leads from a folder to a file.
fn path_from(folder: &Path, file: &Path) -> std::io::Result<String> {
    let (folder, file) = (folder.canonicalize()?, file.canonicalize()?);
    let shared = folder.iter().zip(&file).take_while(|(a, b)| a == b).count();
    let up = folder.iter().skip(shared).map(|_| "..".into());
    Ok(up.chain(file.iter().skip(shared).map(|part| part.to_string_lossy())).collect::<Vec<_>>().join("/"))
}

impl Arguments {
    /// What the new puzzles write as their `kind`. A path is counted from their folder, which this makes.
    fn kind(&self) -> Result<String, Failure> {
        let folder = self.out.as_deref().unwrap_or(Path::new("."));
        let kind = std::fs::create_dir_all(folder).and_then(|()| match self.file.is_file() {
            true => path_from(folder, &self.file),
            false => Ok(self.file.display().to_string()),
        });
        kind.map_err(|error| save::unwritable(folder.display(), &error).into())
    }

    fn text(&self, puzzle: &Generated, seed: u64, number: u32) -> Result<String, Failure> {
        let origin = format!("Puzzle {number} of `{}`", self.command(seed));
        puzzle_file(puzzle, &self.kind()?, &origin).map_err(|name| {
            let fault = Fault::unplaced(
                Code::CannotGenerate,
                format!("`{name}` has `none` in it, which TOML cannot hold"),
            );
            fault.help("let its `start` mark a place without a clue with a text such as '.'").into()
        })
    }

    fn path(&self, number: u32) -> Option<PathBuf> {
        let name = self.file.file_stem().unwrap_or_default().to_string_lossy();
        Some(self.out.as_ref()?.join(format!("{name}-{number:04}.toml")))
    }

    /// The command that makes the same puzzles.
    fn command(&self, seed: u64) -> String {
        let mut text = format!("gordian generate {} --seed {seed}", self.file.display());
        self.limits.settings.iter().for_each(|(name, value)| text += &format!(" --set {name}={value}"));
        if let Some(name) = self.symmetry.to_possible_value().filter(|_| self.symmetry != Symmetry::None) {
            text += &format!(" --symmetry {}", name.get_name());
        }
        match self.difficulty.as_ref().map(|range| (range.start().name(), range.end().name())) {
            Some((first, last)) if first == last => format!("{text} --difficulty {first}"),
            Some((first, last)) => format!("{text} --difficulty {first}..{last}"),
            None => text,
        }
    }
}

pub fn run(arguments: &Arguments) -> Ending {
    let mut paths = (1..=arguments.number).map_while(|number| arguments.path(number));
    if let Some(taken) = paths.find(|path| !arguments.force && path.symlink_metadata().is_ok()) {
        let message = format!("{} is there already, so nothing was written", taken.display());
        let help = "add --force to replace it, or name another folder";
        return Err(Fault::unplaced(Code::UnwritableFile, message).help(help).into());
    }
    let is_named = arguments.file.extension().is_some_and(|it| it == "toml") || !arguments.file.is_file();
    if !is_named || arguments.file == Path::new("-") {
        let help = "name a built-in kind, or a file that ends in .toml";
        return Err(Failure::option("the new puzzles need a kind that they can name", help));
    }
    let budget = arguments.limits.budget();
    let seed = arguments.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000_000);
    let threads = arguments.limits.thread_count().min(arguments.number as usize) as u32;
    let status = std::thread::scope(|scope| {
        let spawn = |first| {
            let ((sender, receiver), budget) = (mpsc::sync_channel(AHEAD), &budget);
            let numbers = (first..=arguments.number).step_by(threads as usize);
            scope.spawn(move || with_deep_stack(|| make(arguments, seed, numbers, budget, sender)));
            receiver
        };
        let status = deliver(arguments, &Vec::from_iter((1..=threads).map(spawn)), &budget);
        budget.halt(Halt::Cancelled);
        status
    })?;
    let place = if arguments.number == 1 { arguments.path(1) } else { arguments.out.clone() };
    if let Some(place) = place.filter(|_| status == 0) {
        complain(&harmless(&format!(
            "Wrote {} to {}\n",
            plural(arguments.number, "puzzle"),
            place.display()
        )));
    }
    Ok(status)
}

/// Each puzzle has a seed of its own, so it does not matter which thread makes it.
fn make(
    arguments: &Arguments,
    seed: u64,
    numbers: impl Iterator<Item = u32>,
    budget: &Budget,
    sender: mpsc::SyncSender<Made>,
) {
    let mut loaded = input::load(&mut Loader::default(), &arguments.file, &arguments.limits.settings, budget);
    let options = take_options(&mut loaded);
    let (symmetry, grades) = (arguments.symmetry, arguments.difficulty.clone());
    let generator = Generator { loaded: &loaded, options, symmetry, grades, budget };
    for number in numbers {
        let mut random =
            Random::new(Random::new(seed).word() ^ Random::new(number.into()).word().rotate_left(32));
        let made = generator.generate(&mut random).map(|puzzle| arguments.text(&puzzle, seed, number));
        let is_last = made.is_err();
        if sender.send(made).is_err() || is_last {
            break;
        }
    }
}

/// Takes the puzzles from the threads in turn, and prints or writes them.
fn deliver(arguments: &Arguments, threads: &[mpsc::Receiver<Made>], budget: &Budget) -> Ending {
    for (number, thread) in (1..=arguments.number).zip(threads.iter().cycle()) {
        let line = || {
            format!(
                "making puzzle {number} of {}, {} s so far (Ctrl-C stops)",
                arguments.number,
                budget.elapsed().as_secs()
            )
        };
        let text = match progress::showing(line, || thread.recv()).map_err(std::io::Error::other)? {
            Ok(text) => text?,
            Err(outcome) => {
                complain(&verdict::diagnostics(&outcome, error_style().color));
                if let Some(halt) = outcome.halt {
                    complain(&format!(
                        "Stopped by {}, after {}.\n",
                        verdict::cause(halt),
                        plural(number - 1, "puzzle")
                    ));
                }
                return Ok(outcome.exit_status(false));
            }
        };
        match arguments.path(number) {
            Some(path) => {
                save::create(&path, &text, if arguments.force { Existing::Replaced } else { Existing::Kept })?
            }
            None => _ = print(&format!("{}{text}", if number > 1 { "\n" } else { "" }))?,
        }
    }
    Ok(0)
}
