//! The givens of a new puzzle: as they start, with clues written in, and as a file has them.

use super::cannot;
use super::division::Region;
use super::symmetry::{BoardCell, BoardSize, Symmetry};
use crate::diagnostic::{Fault, Faults, Faulty, Span};
use crate::model::Fact;
use crate::value::{Array, Keys, Value, Wanted, grid};

pub type Givens = Vec<(String, Value)>;

/// What stands for "no clue here" in most kinds.
const BLANKS: [&str; 5] = [".", "-", "_", "?", "0"];

/// A given before the generator has added any clue.
#[derive(Clone)]
pub struct StartingGiven {
    pub name: String,
    pub value: Value,
    /// What the recipe's `start` came to. It differs from `value` for the setter's own clues, and for regions.
    pub blank: Value,
    pub is_own: bool,
    /// Whether it has many places for clues, and is not one clue as a whole.
    pub has_places: bool,
    /// The regions that `value` labels, if they were drawn at random.
    pub regions: Vec<Region>,
    /// Where its `start` is written.
    pub span: Span,
}

/// A place where a clue can stand.
#[derive(Clone)]
pub struct ClueSite {
    /// The position of its given in the recipe.
    pub given: usize,
    pub key: Value,
    /// What `at` says, or else the key.
    pub place: Value,
    /// Empty if it is not on or beside the board.
    pub cells: Vec<BoardCell>,
    /// `none` for no clue.
    pub clue: Value,
    pub defined: Fact,
}

impl ClueSite {
    pub fn has_clue(&self) -> bool {
        !matches!(self.clue, Value::None)
    }

    fn position_in(&self, array: &Array) -> Option<usize> {
        array.locate(&self.key).or_else(|| array.locate(&self.place)).map(|at| at as usize)
    }
}

impl StartingGiven {
    /// Whether the clues are added to a list, and not written at their keys.
    fn collects(&self) -> bool {
        self.blank.as_array().is_some_and(|array| array.len == 0)
    }

    /// Whether the setter has a clue at a site already, which must stay as it is.
    pub fn has_own_clue(&self, site: &ClueSite) -> bool {
        let Some(array) = self.value.as_array().filter(|_| self.is_own && self.has_places) else {
            return self.is_own;
        };
        if self.collects() {
            return array.position(&site.clue).is_some();
        }
        let Some(item) = site.position_in(&array).map(|at| array.item(at as u128)) else { return false };
        let is_blank = BLANKS.contains(&&*item.to_string())
            || self.blank.as_array().is_some_and(|blank| blank.position(&item).is_some());
        item == site.clue || !is_blank
    }

    /// Gives the cells of each region its number, from 1.
    pub fn label(&mut self, regions: Vec<Region>) -> Faulty<()> {
        let grid = self.blank.as_array().filter(|_| size_of_grid(&self.blank).is_some());
        let grid =
            grid.ok_or_else(|| self.blank.is_not(Wanted::Grid("a grid for the regions")).at(self.span))?;
        let mut items = grid.to_vec()?;
        for (number, region) in regions.iter().enumerate() {
            for &(row, column) in region {
                let cell = Value::cell(row, column);
                let at = grid.locate(&cell).ok_or_else(|| self.no_such_place(&cell))?;
                items[at as usize] = Value::from(number + 1);
            }
        }
        self.value = Array::stored(grid.keys.clone(), items).into();
        self.regions = regions;
        Ok(())
    }

    fn no_such_place(&self, key: &Value) -> Box<Fault> {
        cannot(self.span, format!("the `start` of `{}` has no place {}", self.name, key.quoted()))
            .help("let `for` or `at` give its keys, or start with [] to collect the clues in a list")
    }

    fn with_clues<'a>(&self, mut clues: impl Iterator<Item = &'a ClueSite>) -> Faulty<Value> {
        if !self.has_places {
            return Ok(clues.next().map_or(self.value.clone(), |site| site.clue.clone()));
        }
        let wanted = Wanted::Grid("a grid or a list for the clues");
        let array = self.value.as_array().ok_or_else(|| self.value.is_not(wanted).at(self.span))?;
        let mut items = array.to_vec()?;
        if self.collects() {
            items.extend(clues.map(|site| site.clue.clone()));
            return Ok(Value::list(items));
        }
        for site in clues {
            items[site.position_in(&array).ok_or_else(|| self.no_such_place(&site.key))?] = site.clue.clone();
        }
        Ok(Array::stored(array.keys.clone(), items).into())
    }
}

/// The givens as a file has them, with some clues written in. The setter's own are never written over.
pub fn written<'a>(
    starts: &[StartingGiven],
    clues: impl Iterator<Item = &'a ClueSite> + Clone,
) -> Faulty<Givens> {
    let mut givens = Givens::new();
    for (at, start) in starts.iter().enumerate() {
        let new =
            clues.clone().filter(|site| site.given == at && site.has_clue() && !start.has_own_clue(site));
        givens.push((start.name.clone(), as_given(&start.with_clues(new)?)));
    }
    Ok(givens)
}

pub fn size_of_grid(value: &Value) -> Option<BoardSize> {
    match value.as_array()?.keys {
        Keys::Grid { height, width } => Some(BoardSize { height: height.into(), width: width.into() }),
        _ => None,
    }
}

pub fn symmetric(grid: &Value, symmetry: Symmetry, board: BoardSize) -> Value {
    let Some(grid) = grid.as_array() else { return grid.clone() };
    let item = |(cell, own): (Value, Value)| {
        let twin = symmetry.representative(&cells_of(&cell), board).pop();
        twin.and_then(|(row, column)| grid.get(&Value::cell(row, column))).unwrap_or(own)
    };
    Array::stored(grid.keys.clone(), grid.entries().map(item).collect()).into()
}

/// The cells of a value that is a cell, or a list with cells in it.
pub fn cells_of(value: &Value) -> Vec<BoardCell> {
    let inner = || {
        value
            .as_list()
            .map_or(Vec::new(), |list| list.iter().take(1_000).filter_map(|it| it.as_cell()).collect())
    };
    value.as_cell().map_or_else(inner, |cell| vec![cell])
}

/// A value as a file has it: a grid becomes a text block, if that reads back the same.
fn as_given(value: &Value) -> Value {
    let Some(array) = value.as_array().filter(|_| size_of_grid(value).is_some()) else {
        return value.as_written();
    };
    let width = array.iter().map(|item| item.to_string().chars().count()).max().unwrap_or(0);
    let line = |row: &Value| {
        let items = row.as_array().map_or(Vec::new(), |row| row.iter().collect());
        items.iter().map(|item| format!("{:>width$}", item.to_string())).collect::<Vec<_>>().join(" ") + "\n"
    };
    let block = Value::text(array.rows().iter().map(line).collect::<String>());
    let is_same = grid::read(&block, &mut Faults::default()).is_ok_and(|read| read == *value);
    if is_same { block } else { value.as_written() }
}
