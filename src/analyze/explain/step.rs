//! An explanation as it is handed on: steps in words, each with its board.

use super::score::Rating;
use super::table::LogicTable;
use super::vocabulary::GridCell;
use crate::picture::{Overlay, Picture};
use crate::value::Value;

/// The sort of a step, as JSON names it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Technique {
    /// A move of a plan.
    Move,
    /// A rule that speaks of single unknowns.
    Clue,
    /// One of several values that all lead to solutions.
    Choice,
    /// What a rule says by itself, or what the pencil marks show.
    #[default]
    Direct,
    /// All of some cases agree.
    Cases,
    Supposition,
    /// The search finds no other way, and no short reason is known.
    Search,
}

impl Technique {
    pub fn name(self) -> &'static str {
        ["move", "clue", "choice", "direct", "cases", "supposition", "search"][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Is,
    Among,
    IsNot,
    AtLeast,
    AtMost,
}

/// A fact, as data and in words.
#[derive(Clone)]
pub struct Statement {
    /// As the file would write it, such as `digit[5, 2]`.
    pub subject: String,
    pub relation: Relation,
    pub values: Vec<Value>,
    pub text: String,
    /// The cell that it is about, or the two on either side of a line.
    pub cells: Vec<GridCell>,
    /// Whether it holds only if the supposition of its step does.
    pub is_conditional: bool,
}

/// One way in which a rule can be kept, or one place that a value can take.
#[derive(Clone)]
pub struct StepCase {
    pub text: String,
    pub facts: Vec<Statement>,
}

#[derive(Clone, Default)]
pub struct StepCases {
    /// Such as "r1c1 and r1c2 can be".
    pub heading: String,
    /// The first few.
    pub shown: Vec<StepCase>,
    /// How many others there are, or at least that many if `has_uncounted`.
    pub others: usize,
    pub has_uncounted: bool,
}

/// A picture of what is settled, and what an explanation draws over it.
#[derive(Clone)]
pub struct AnnotatedBoard {
    pub picture: Picture,
    pub overlay: Overlay,
}

#[derive(Clone)]
pub enum Figure {
    Board(Box<AnnotatedBoard>),
    Table(LogicTable),
}

#[derive(Clone, Default)]
pub struct Step {
    pub technique: Technique,
    /// Every rule that it needs. With `known` they prove the conclusions.
    pub rules: Vec<String>,
    pub known: Vec<Statement>,
    pub supposed: Option<Statement>,
    /// The smaller steps that it is made of.
    pub chain: Vec<Step>,
    /// Suppositions that all fail in one way, if it is made of those.
    pub alike: Vec<Step>,
    pub cases: Option<StepCases>,
    /// Empty when a rule breaks.
    pub conclusions: Vec<Statement>,
    /// What it finds, such as "r5c2 is 9".
    pub finding: String,
    /// Why. It may be empty.
    pub reason: String,
    /// The kind's name for its technique.
    pub name: Option<String>,
    /// The facts that it rests on, in words. Empty if the reason has them.
    pub since: String,
    /// The cells of the rules and the facts that it rests on.
    pub rests_on: Vec<GridCell>,
    pub effort: f64,
    /// As it is after the step.
    pub figure: Option<Figure>,
}

impl Step {
    /// What it finds and why, on one line.
    pub fn sentence(&self) -> String {
        let joint = match &*self.reason {
            "" => "",
            reason if reason.starts_with("by ") => ", ",
            _ => ": ",
        };
        let name = self.name.as_ref().map_or(String::new(), |name| format!(" ({name})"));
        format!("{}{joint}{}{name}", self.finding, self.reason)
    }
}

/// The rules of a puzzle, for someone who is about to solve it.
#[derive(Default)]
pub struct RulesInWords {
    /// What the puzzle and its kinds say about themselves.
    pub paragraphs: Vec<String>,
    /// The rules that those may not cover, by name.
    pub named: Vec<String>,
}

#[derive(Default)]
pub struct Explanation {
    pub is_hint: bool,
    pub rules: RulesInWords,
    /// The bare puzzle, with what the answer has filled in.
    pub opening: Option<Figure>,
    pub steps: Vec<Step>,
    /// The finished board, or the cells of the rules that clash.
    pub ending: Option<Figure>,
    /// The rules that cannot all hold, in words.
    pub clash: Vec<String>,
    pub rating: Option<Rating>,
    pub solution: Option<Vec<(String, Value)>>,
}

impl Explanation {
    /// A large board is drawn for a hint, but not for each of the thousands of steps that it takes.
    pub(super) fn draws_steps(&self) -> bool {
        const MOST_CELLS: usize = 1_000;
        match &self.opening {
            Some(Figure::Board(board)) => self.is_hint || board.picture.cells.len() <= MOST_CELLS,
            Some(Figure::Table(_)) => true,
            None => false,
        }
    }
}
