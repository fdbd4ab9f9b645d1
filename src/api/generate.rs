//! Making new puzzles of a kind.

use super::{Grade, Halt, LoadedPuzzle, Puzzle, Run, Symmetry, Verdict};
use crate::analyze::generate::{Generator, GeneratorOptions, KindSurvey, take_options};
use crate::diagnostic::{Code, Diagnostic, Fault, Sources};
use crate::limits::Budget;
use crate::random::Random;
use crate::render::puzzle_file::puzzle_file;
use std::cell::OnceCell;
use std::ops::RangeInclusive;
use std::sync::mpsc;

/// How many puzzles a thread may be ahead of the slowest.
const AHEAD: usize = 16;

/// Which puzzles to make. By default, one of any grade and without symmetry.
#[derive(Clone, Debug)]
pub struct Generation {
    seed: u64,
    count: u32,
    symmetry: Symmetry,
    grades: Option<RangeInclusive<Grade>>,
    kind: Option<String>,
    is_fresh: bool,
}

impl Generation {
    /// The same seed gives the same puzzles, on any number of threads.
    pub fn with_seed(seed: u64) -> Self {
        Generation { seed, count: 1, symmetry: Symmetry::None, grades: None, kind: None, is_fresh: false }
    }

    /// Makes this many.
    #[must_use]
    pub fn count(self, count: u32) -> Self {
        Generation { count, ..self }
    }

    /// Gives the places of the clues a pattern.
    #[must_use]
    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        Generation { symmetry, ..self }
    }

    /// Makes only puzzles of these grades.
    #[must_use]
    pub fn grades(self, grades: RangeInclusive<Grade>) -> Self {
        Generation { grades: Some(grades), ..self }
    }

    /// Starts without the clues that the puzzle has already. By default they stay.
    #[must_use]
    pub fn fresh(self) -> Self {
        Generation { is_fresh: true, ..self }
    }

    /// What the new files write as their `kind`. By default, the name or path that the puzzle was loaded by.
    #[must_use]
    pub fn kind(self, kind: &str) -> Self {
        Generation { kind: Some(kind.into()), ..self }
    }

    /// The command that makes the same puzzles.
    fn command(&self, puzzle: &LoadedPuzzle) -> String {
        let mut text = format!("gordian generate {} --seed {}", puzzle.name, self.seed);
        for (name, value) in &puzzle.source.settings {
            text += &format!(" --set {name}={value}");
        }
        if self.symmetry != Symmetry::None {
            text += &format!(" --symmetry {}", self.symmetry.name());
        }
        if self.is_fresh {
            text += " --fresh";
        }
        match self.grades.as_ref().map(|range| (range.start().name(), range.end().name())) {
            Some((first, last)) if first == last => format!("{text} --difficulty {first}"),
            Some((first, last)) => format!("{text} --difficulty {first}..{last}"),
            None => text,
        }
    }
}

impl Symmetry {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Symmetry::None => "none",
            Symmetry::HalfTurn => "half-turn",
            Symmetry::QuarterTurn => "quarter-turn",
            Symmetry::Mirror => "mirror",
            Symmetry::Flip => "flip",
            Symmetry::Diagonal => "diagonal",
            Symmetry::Full => "full",
        }
    }
}

/// A puzzle that was made, with exactly one solution.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NewPuzzle {
    /// Its place among those of its seed, from 1.
    pub number: u32,
    /// The puzzle file.
    pub text: String,
    /// How many clues it has, not counting those that the setter had written.
    pub clues: usize,
    /// How hard it is, if grades were asked for.
    pub grade: Option<Grade>,
    /// The score that its grade comes from.
    pub score: Option<f64>,
}

/// The error is the verdict of a try that met a fault or a limit.
type MadePuzzle = Result<NewPuzzle, Box<Verdict>>;

/// Makes puzzles on one thread.
struct Maker<'a> {
    puzzle: LoadedPuzzle,
    options: GeneratorOptions,
    survey: OnceCell<Result<KindSurvey, Box<Verdict>>>,
    generation: &'a Generation,
    budget: &'a Budget,
}

impl<'a> Maker<'a> {
    fn new(mut puzzle: LoadedPuzzle, generation: &'a Generation, budget: &'a Budget) -> Self {
        if let Some(why) = puzzle.halt {
            budget.halt(why);
        }
        Maker {
            options: take_options(&mut puzzle.loaded),
            survey: OnceCell::new(),
            puzzle,
            generation,
            budget,
        }
    }

    /// Each puzzle has a seed of its own, so it does not matter which thread makes it.
    fn make(&self, number: u32) -> MadePuzzle {
        let Generation { seed, symmetry, ref grades, ref kind, is_fresh, .. } = *self.generation;
        let mut random =
            Random::new(Random::new(seed).word() ^ Random::new(number.into()).word().rotate_left(32));
        let generator = Generator {
            loaded: &self.puzzle.loaded,
            options: self.options.clone(),
            symmetry,
            grades: grades.clone(),
            keeps_own: !is_fresh,
            budget: self.budget,
        };
        let survey = self.survey.get_or_init(|| generator.survey()).as_ref().map_err(Clone::clone)?;
        let made = generator.generate(survey, &mut random)?;
        let origin = format!("Puzzle {number} of `{}`", self.generation.command(&self.puzzle));
        let text =
            puzzle_file(&made, kind.as_ref().unwrap_or(&self.puzzle.name), &origin).map_err(|name| {
                let message = format!("`{name}` has `none` in it, which TOML cannot hold");
                let fault = Fault::unplaced(Code::CannotGenerate, message)
                    .help("let its `start` mark a place without a clue with a text such as '.'");
                Box::new(Verdict::refused(Diagnostic::alone(fault, &Sources::default())))
            })?;
        let (grade, score) = made.rating.map(|rating| (rating.grade, rating.score)).unzip();
        Ok(NewPuzzle { number, text, clues: made.clues, grade, score })
    }
}

impl LoadedPuzzle {
    /// Makes puzzles by the `[generate]` table that this one has or inherits. They are handed to `visit` in
    /// their order, which says whether to go on. The status is `Solved` if all were made.
    ///
    /// With several threads, each reads the puzzle's files again.
    pub fn generate(
        &self,
        generation: &Generation,
        run: &Run,
        mut visit: impl FnMut(NewPuzzle) -> bool,
    ) -> Verdict {
        let budget = &self.budget(run);
        // Puzzle `number` belongs to lane `(number - 1) % lanes`. This thread makes those of lanes that get none.
        let lanes = run.thread_count().min(generation.count as usize).max(1);
        let (mut helpers, mut receivers) = (Vec::new(), Vec::new());
        for first in (1..=lanes as u32).filter(|_| lanes > 1) {
            let (sender, receiver) = mpsc::sync_channel(AHEAD);
            let (source, numbers) = (&self.source, (first..=generation.count).step_by(lanes));
            helpers.push(move || make_lane(source, generation, numbers, run, budget, sender));
            receivers.push(receiver);
        }
        let deliver = |started: usize| {
            // Dropping these at the end releases the helpers that wait to hand over more.
            let receivers = receivers;
            let own = Maker::new(self.clone(), generation, budget);
            let mut hand_over_all = || {
                for number in 1..=generation.count {
                    let lane = receivers[..started].get((number - 1) as usize % lanes);
                    let made = lane.and_then(|lane| lane.recv().ok()).unwrap_or_else(|| own.make(number))?;
                    if !visit(made) {
                        return Err(Box::new(Verdict::stopped(Halt::Cancelled, budget.elapsed())));
                    }
                }
                Ok(())
            };
            let result = hand_over_all();
            budget.halt(Halt::Cancelled);
            result
        };
        match budget.beside(helpers, deliver) {
            (Ok(()), _) => Verdict { complete: true, seconds: budget.elapsed(), ..Verdict::default() },
            (Err(verdict), _) => *verdict,
        }
    }
}

fn make_lane(
    source: &Puzzle,
    generation: &Generation,
    mut numbers: impl Iterator<Item = u32> + Send,
    run: &Run,
    budget: &Budget,
    sender: mpsc::SyncSender<MadePuzzle>,
) {
    budget.host().run_on_deep_stack(&mut || {
        let maker = Maker::new(source.load(run), generation, budget);
        for number in &mut numbers {
            let made = maker.make(number);
            let is_last = made.is_err();
            if sender.send(made).is_err() || is_last {
                break;
            }
        }
    });
}
