//! `gordian generate`.

use super::options::RunArguments;
use super::output::{CommandError, Exit, complain, error_style, exit_status, print};
use super::progress;
use crate::api::{Generation, Grade, NewPuzzle, Symmetry, cause_in_words};
use crate::diagnostic::{Code, Fault, harmless, plural};
use crate::host::lexical;
use crate::save::{self, Existing};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

#[derive(clap::Args)]
pub struct GenerateArguments {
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
    #[arg(long, default_value = "none", value_parser = symmetries())]
    symmetry: Symmetry,
    /// easy, medium, hard or extreme, or a range such as easy..medium
    #[arg(long, value_name = "GRADE", value_parser = grades)]
    difficulty: Option<RangeInclusive<Grade>>,
    #[command(flatten)]
    limits: RunArguments,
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

fn symmetries() -> impl TypedValueParser<Value = Symmetry> {
    let all: [(Symmetry, &str, &[&str]); 7] = [
        (Symmetry::None, "Any places", &[]),
        (Symmetry::HalfTurn, "The same after half a turn", &["rotate180", "180", "rotate", "rotational"]),
        (Symmetry::QuarterTurn, "The same after a quarter turn", &["rotate90", "90"]),
        (Symmetry::Mirror, "Left and right are alike", &[]),
        (Symmetry::Flip, "Top and bottom are alike", &[]),
        (Symmetry::Diagonal, "Alike on both sides of the falling diagonal", &[]),
        (Symmetry::Full, "All of these", &[]),
    ];
    let values =
        all.map(|(symmetry, help, aliases)| PossibleValue::new(symmetry.name()).help(help).aliases(aliases));
    PossibleValuesParser::new(values).map(move |name| {
        let found =
            all.iter().find(|(symmetry, _, aliases)| symmetry.name() == name || aliases.contains(&&*name));
        found.map_or(Symmetry::None, |&(symmetry, ..)| symmetry)
    })
}

/// The path that leads to a file from a folder, which need not be there yet.
fn path_from(folder: &Path, file: &Path) -> io::Result<String> {
    let (folder, file) = (std::path::absolute(folder)?, file.canonicalize()?);
    let real = |known: &Path| Some(known.canonicalize().ok()?.join(folder.strip_prefix(known).ok()?));
    let folder = lexical(&folder.ancestors().find_map(real).ok_or(io::ErrorKind::NotFound)?);
    let shared = folder.iter().zip(&file).take_while(|(a, b)| a == b).count();
    let up = folder.iter().skip(shared).map(|_| "..".into());
    Ok(up.chain(file.iter().skip(shared).map(|part| part.to_string_lossy())).collect::<Vec<_>>().join("/"))
}

impl GenerateArguments {
    fn generation(&self) -> Result<Generation, CommandError> {
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000_000);
        let mut generation = Generation::with_seed(seed).count(self.number).symmetry(self.symmetry);
        if let Some(grades) = &self.difficulty {
            generation = generation.grades(grades.clone());
        }
        // A kind of the user's own is named by its path from the new puzzles.
        if self.file.is_file() {
            let folder = self.out.as_deref().unwrap_or(Path::new("."));
            let kind =
                path_from(folder, &self.file).map_err(|error| save::unwritable(folder.display(), &error))?;
            generation = generation.kind(&kind);
        }
        Ok(generation)
    }

    fn path(&self, number: u32) -> Option<PathBuf> {
        let name = self.file.file_stem().unwrap_or_default().to_string_lossy();
        Some(self.out.as_ref()?.join(format!("{name}-{number:04}.toml")))
    }

    fn check(&self) -> Result<(), CommandError> {
        let mut paths = (1..=self.number).map_while(|number| self.path(number));
        if let Some(taken) = paths.find(|path| !self.force && path.symlink_metadata().is_ok()) {
            let message = format!("{} is there already, so nothing was written", taken.display());
            let help = "add --force to replace it, or name another folder";
            return Err(Fault::unplaced(Code::UnwritableFile, message).help(help).into());
        }
        let is_named = self.file.extension().is_some_and(|it| it == "toml") || !self.file.is_file();
        if !is_named || self.file == Path::new("-") {
            let help = "name a built-in kind, or a file that ends in .toml";
            return Err(CommandError::option("the new puzzles need a kind that they can name", help));
        }
        Ok(())
    }

    /// Prints or writes one puzzle.
    fn deliver(&self, puzzle: &NewPuzzle) -> Exit {
        let Some((folder, path)) = self.out.as_ref().zip(self.path(puzzle.number)) else {
            return print(&format!("{}{}", if puzzle.number > 1 { "\n" } else { "" }, puzzle.text));
        };
        std::fs::create_dir_all(folder).map_err(|error| save::unwritable(folder.display(), &error))?;
        save::create(&path, &puzzle.text, if self.force { Existing::Replaced } else { Existing::Kept })?;
        Ok(0)
    }
}

pub fn run(arguments: &GenerateArguments) -> Exit {
    arguments.check()?;
    let (generation, run) = (arguments.generation()?, arguments.limits.start_run());
    let (made, mut delivery) = (AtomicU32::new(0), Ok(0));
    let line = || {
        let (number, seconds) = (made.load(Relaxed) + 1, run.progress().elapsed.as_secs());
        format!("making puzzle {number} of {}, {seconds} s so far (Ctrl-C stops)", arguments.number)
    };
    let verdict = progress::showing(line, || {
        arguments.limits.puzzle(&arguments.file).load(&run).generate(&generation, &run, |puzzle| {
            delivery = arguments.deliver(&puzzle);
            made.store(puzzle.number, Relaxed);
            delivery.is_ok()
        })
    });
    delivery?;
    complain(&verdict.remarks(error_style()));
    let made = plural(made.into_inner(), "puzzle");
    let place = if arguments.number == 1 { arguments.path(1) } else { arguments.out.clone() };
    if let Some(halt) = verdict.halt() {
        complain(&format!("Stopped by {}, after {made}.\n", cause_in_words(halt)));
    } else if let Some(place) = place.filter(|_| verdict.is_complete()) {
        complain(&harmless(&format!("Wrote {made} to {}\n", place.display())));
    }
    Ok(exit_status(&verdict, !verdict.is_complete()))
}
