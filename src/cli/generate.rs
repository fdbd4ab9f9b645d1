//! `gordian generate`.

use super::options::RunArguments;
use super::output::{CommandError, Exit, complain, error_style, exit_status, print};
use super::progress;
use crate::api::{Generation, Grade, Symmetry, cause_in_words};
use crate::diagnostic::{harmless, plural};
use crate::host::lexical;
use crate::save::{self, Existing};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, RandomState};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::{fs, io};

/// A larger file in the `--out` folder is no generated puzzle, and is not read.
const LARGEST_COMPARED: u64 = 1 << 20;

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
    /// Number the files from 1 and replace those that are there, instead of going on after them
    #[arg(long, requires = "out")]
    force: bool,
    /// The pattern that the places of the clues make
    #[arg(long, default_value = "none", value_parser = symmetries())]
    symmetry: Symmetry,
    /// easy, medium, hard or extreme, or a range such as easy..medium
    #[arg(long, value_name = "GRADE", value_parser = grades)]
    difficulty: Option<RangeInclusive<Grade>>,
    /// Write each puzzle's grade and score into its file, as --difficulty also does; that takes longer
    #[arg(long, conflicts_with = "difficulty")]
    grade: bool,
    /// Start without the clues that FILE has, instead of finishing the puzzle around them
    #[arg(long)]
    fresh: bool,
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
        if let Some(grades) = self.difficulty.clone().or(self.grade.then_some(Grade::Easy..=Grade::Extreme)) {
            generation = generation.grades(grades);
        }
        if self.fresh {
            generation = generation.fresh();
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

    fn check(&self) -> Result<(), CommandError> {
        let is_named = self.file.extension().is_some_and(|it| it == "toml") || !self.file.is_file();
        if !is_named || self.file == Path::new("-") {
            let help = "name a built-in kind, or a file that ends in .toml";
            return Err(CommandError::option("the new puzzles need a kind that they can name", help));
        }
        Ok(())
    }
}

/// The numbered files of one kind in the `--out` folder.
struct OutFolder<'a> {
    folder: &'a Path,
    stem: String,
    existing: Existing,
    last_number: u64,
    /// Hashes of the puzzles that earlier runs have left there, so that a repeated run adds nothing.
    earlier: HashSet<u64>,
    written: Vec<PathBuf>,
    repeats: usize,
}

/// The comments at the head say how a puzzle was made, which does not make it another puzzle.
fn puzzle_hash(text: &str) -> u64 {
    let lines: Vec<&str> = text.lines().skip_while(|line| line.starts_with('#')).collect();
    BuildHasherDefault::<DefaultHasher>::default().hash_one(lines)
}

impl<'a> OutFolder<'a> {
    fn new(folder: &'a Path, arguments: &GenerateArguments) -> Self {
        let mut out = OutFolder {
            folder,
            stem: format!("{}-", arguments.file.file_stem().unwrap_or_default().to_string_lossy()),
            existing: if arguments.force { Existing::Replaced } else { Existing::Kept },
            last_number: 0,
            earlier: HashSet::new(),
            written: Vec::new(),
            repeats: 0,
        };
        for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(|_| !arguments.force) {
            let Some(number) = out.number_of(&entry.file_name().to_string_lossy()) else { continue };
            out.last_number = out.last_number.max(number.into());
            if entry.metadata().is_ok_and(|facts| facts.is_file() && facts.len() <= LARGEST_COMPARED) {
                out.earlier.extend(fs::read_to_string(entry.path()).map(|text| puzzle_hash(&text)));
            }
        }
        out
    }

    fn number_of(&self, name: &str) -> Option<u32> {
        name.strip_prefix(&self.stem)?.strip_suffix(".toml")?.parse().ok()
    }

    fn add(&mut self, text: &str) -> Exit {
        if self.earlier.contains(&puzzle_hash(text)) {
            self.repeats += 1;
            return Ok(0);
        }
        let unwritable = |error| save::unwritable(self.folder.display(), &error);
        fs::create_dir_all(self.folder).map_err(unwritable)?;
        loop {
            self.last_number += 1;
            let path = self.folder.join(format!("{}{:04}.toml", self.stem, self.last_number));
            match save::create(&path, text, self.existing) {
                Ok(()) => {
                    self.written.push(path);
                    return Ok(0);
                }
                // Another run has just taken that number.
                Err(_) if self.existing == Existing::Kept && path.symlink_metadata().is_ok() => {}
                Err(fault) => return Err(fault.into()),
            }
        }
    }

    fn summary(&self) -> String {
        let place = if let [only] = &self.written[..] { only } else { self.folder };
        let mut text = format!("Wrote {} to {}", plural(self.written.len(), "puzzle"), place.display());
        if self.repeats > 0 {
            text += &format!("; it has {} of this seed already", plural(self.repeats, "puzzle"));
        }
        format!("{}\n", harmless(&text))
    }
}

pub fn run(arguments: &GenerateArguments) -> Exit {
    arguments.check()?;
    let (generation, run) = (arguments.generation()?, arguments.limits.start_run());
    let (made, mut delivery) = (AtomicU32::new(0), Ok(0));
    let mut out = arguments.out.as_deref().map(|folder| OutFolder::new(folder, arguments));
    let mut adds_nothing = false;
    let line = || {
        let (number, seconds) = (made.load(Relaxed) + 1, run.progress().elapsed.as_secs());
        format!("making puzzle {number} of {}, {seconds} s so far (Ctrl-C stops)", arguments.number)
    };
    let verdict = progress::showing(line, || {
        arguments.limits.puzzle(&arguments.file).load(&run).generate(&generation, &run, |puzzle| {
            delivery = match &mut out {
                Some(out) => out.add(&puzzle.text),
                None => print(&format!("{}{}", if puzzle.number > 1 { "\n" } else { "" }, puzzle.text)),
            };
            adds_nothing |= puzzle.clues == 0;
            made.store(puzzle.number, Relaxed);
            delivery.is_ok()
        })
    });
    delivery?;
    complain(&verdict.remarks(error_style()));
    if adds_nothing && !arguments.fresh && arguments.file.is_file() {
        complain("No clue had to be added. To start without the clues that the file has, add --fresh.\n");
    }
    if let Some(halt) = verdict.halt() {
        let made = plural(made.into_inner(), "puzzle");
        complain(&format!("Stopped by {}, after {made}.\n", cause_in_words(halt)));
    } else if let Some(out) = out.filter(|_| verdict.is_complete()) {
        complain(&out.summary());
    }
    Ok(exit_status(&verdict, !verdict.is_complete()))
}
