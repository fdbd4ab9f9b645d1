//! Turns a puzzle into a game: data from which a page can let a person play it, with no solver at hand.
//!
//! A puzzle with unknowns is played by putting `marks` on its picture, or else by filling in `fields`. A puzzle of
//! `moves` takes its moves along, as tests and writes on its state.

mod fields;
mod hints;
mod machine;
mod marks;
mod moves;
mod sprites;
mod wording;

pub use marks::MarkGame;
pub use moves::MoveGame;
pub use wording::BookGenre;

use super::explain::Rating;
use super::posed::pose;
use crate::compile::compile;
use crate::eval::{Eval, Valued};
use crate::file::Loaded;
use crate::limits::Budget;
use crate::picture::{self, Picture};
use crate::solve::find::accept;
use crate::solve::{Verdict, internal, shown_values, stop_on_errors, with_puzzle};
use crate::value::Value;

pub enum Game {
    Marks(MarkGame),
    Moves(Box<MoveGame>),
    /// Why it can only be printed, as the end of a sentence.
    Unplayable(String),
}

/// All that a book needs of one puzzle.
pub struct BookPuzzle {
    pub genre: BookGenre,
    pub title: Option<String>,
    /// What the puzzle says beyond its genre's rules.
    pub notes: Vec<String>,
    /// Rules that no `about` may cover, by name.
    pub named_rules: Vec<String>,
    /// The givens, if there is no picture to show them.
    pub givens: Vec<(String, Value)>,
    pub blank: Option<Picture>,
    pub solved: Option<Picture>,
    /// The answer in words, if there is no picture of it.
    pub answer: Vec<(String, Value)>,
    pub rating: Option<Rating>,
    /// The number of moves in the answer of a puzzle of moves.
    pub length: Option<usize>,
    pub game: Game,
}

/// The puzzle must be known to have one solution, or for a puzzle of moves some plan.
pub fn prepare_game(loaded: &Loaded, name: &str, budget: &Budget) -> (Verdict, Option<BookPuzzle>) {
    let mut prepared = None;
    let mut verdict = with_puzzle(loaded, &[], budget, |eval, grace, verdict| {
        let mut puzzle = BookPuzzle::bare(eval, name)?;
        if eval.program.is_plan {
            moves::prepare(eval, grace, &mut puzzle)?;
        } else {
            prepare_unknowns(eval, grace, verdict, &mut puzzle)?;
        }
        if puzzle.blank.is_none() {
            puzzle.givens = wording::givens(eval)?;
        }
        prepared = Some(puzzle);
        Ok(())
    });
    if let Some(puzzle) = prepared.as_mut().filter(|puzzle| puzzle.length.is_none()) {
        verdict.halt = verdict.halt.or(hints::add(loaded, puzzle, budget).err());
    }
    (verdict, prepared)
}

impl BookPuzzle {
    fn bare(eval: &mut Eval, name: &str) -> Valued<Self> {
        let loaded = eval.program.loaded;
        if eval.program.is_plan {
            eval.set_start();
        }
        let blank = picture::blank(eval)?;
        let (genre, notes) = wording::genre_and_notes(eval, name)?;
        Ok(BookPuzzle {
            title: loaded.own().title.clone().filter(|title| *title != genre.title),
            notes,
            genre,
            named_rules: Vec::new(),
            givens: Vec::new(),
            blank,
            solved: None,
            answer: Vec::new(),
            rating: None,
            length: None,
            game: Game::Unplayable(String::new()),
        })
    }
}

fn prepare_unknowns<'p>(
    eval: &mut Eval<'p>,
    grace: &'p Budget,
    verdict: &mut Verdict,
    puzzle: &mut BookPuzzle,
) -> Valued<()> {
    let compiled = compile(eval, true)?;
    stop_on_errors(eval)?;
    let posed = pose(eval, &compiled, &[], 1, grace, verdict)?;
    let posed = posed.ok_or_else(|| internal("a puzzle has lost its solution"))?;
    let mut layers = marks::PlayedLayers::new(eval)?;
    accept(eval, &posed.solution)?;
    puzzle.solved = picture::solved(eval, usize::MAX)?.pop().map(|solved| solved.picture);
    if eval.program.draw.is_empty()
        && let Some([blank, solved]) = fields::plain_board(eval, &mut layers)?
    {
        puzzle.blank = Some(blank);
        puzzle.solved = Some(solved);
    }
    if puzzle.solved == puzzle.blank {
        puzzle.solved = None;
        puzzle.answer = shown_values(eval, |_| true)?;
    }
    let on_board = puzzle.blank.as_ref().zip(puzzle.solved.as_ref());
    let game = match on_board.and_then(|(blank, solved)| layers.game(blank, solved)) {
        _ if layers.is_switched_off => Err("its [play] table names no layers".into()),
        Some(game) => Ok(game),
        None => fields::game(eval),
    };
    puzzle.game = game.map_or_else(Game::Unplayable, Game::Marks);
    Ok(())
}
