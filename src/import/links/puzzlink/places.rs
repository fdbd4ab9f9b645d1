//! Where the values of a part belong: in the cells of a grid, in a list, or one in each region.

use super::body::is_blank;
use super::borders::LinkBoard;
use crate::diagnostic::plural;
use crate::value::Value;
use indexmap::IndexMap;

/// Enough for the half cells of the largest board.
const MOST_PLACES: i64 = 1_000_000;

pub enum Places {
    Grid(LinkBoard),
    List(usize),
    /// The cells of each region. Its value is read into the first, and may be written from any.
    Regions(LinkBoard, Vec<Vec<usize>>),
}

impl Places {
    /// From a count, or from a height and a width.
    pub fn of_size(size: &Value) -> Option<Self> {
        let fits = |count: i64| (0..=MOST_PLACES).contains(&count);
        match (size.as_i64(), size.as_cell()) {
            (Some(count), _) if fits(count) => Some(Places::List(count as usize)),
            (_, Some((height, width))) if fits(height) && fits(width) && fits(height * width) => {
                Some(Places::Grid(LinkBoard { height: height as usize, width: width as usize }))
            }
            _ => None,
        }
    }

    pub fn per_region(board: LinkBoard, labels: &Value) -> Option<Self> {
        let mut regions: IndexMap<Value, Vec<usize>> = IndexMap::new();
        for (cell, label) in cells_of(board, labels).ok()?.into_iter().enumerate() {
            regions.entry(label).or_default().push(cell);
        }
        Some(Places::Regions(board, regions.into_values().collect()))
    }

    pub fn count(&self) -> usize {
        match self {
            Places::Grid(board) => board.height * board.width,
            Places::List(count) => *count,
            Places::Regions(_, regions) => regions.len(),
        }
    }

    /// `values` has one for each place.
    pub fn filled(&self, values: Vec<Value>) -> Value {
        match self {
            Places::Grid(board) => Value::grid(board.height, board.width, values),
            Places::List(_) => Value::list(values),
            Places::Regions(board, regions) => {
                let mut cells = vec![Value::text("."); board.height * board.width];
                for (region, value) in regions.iter().zip(values) {
                    cells[region[0]] = value;
                }
                Value::grid(board.height, board.width, cells)
            }
        }
    }

    /// The reverse of `filled`. The error says why the values do not fit.
    pub fn values_of(&self, whole: &Value) -> Result<Vec<Value>, String> {
        match self {
            // An optional input that is not given.
            _ if matches!(whole, Value::None) => Ok(vec![Value::None; self.count()]),
            Places::Grid(board) => cells_of(*board, whole),
            Places::List(count) => items_of(whole)
                .filter(|values| values.len() == *count)
                .ok_or_else(|| format!("it has places for exactly {}", plural(count, "value"))),
            Places::Regions(board, regions) => {
                let cells = cells_of(*board, whole)?;
                let value_of = |region: &Vec<usize>| match Vec::from_iter(
                    region.iter().filter(|&&cell| !is_blank(&cells[cell])),
                )[..]
                {
                    [] => Ok(Value::None),
                    [&cell] => Ok(cells[cell].clone()),
                    [_, &cell, ..] => Err(format!("the region at {} has two clues", board.cell(cell))),
                };
                regions.iter().map(value_of).collect()
            }
        }
    }

    pub fn no_code_for(&self, values: &[Value], at: usize) -> String {
        let value = values[at].quoted();
        match self {
            Places::Grid(board) => format!("it has no code for {value}, at {}", board.cell(at)),
            _ => format!("it has no code for {value}"),
        }
    }
}

pub fn items_of(list: &Value) -> Option<Vec<Value>> {
    list.check_weight().ok()?;
    list.as_list()?.to_vec().ok()
}

/// The rows of a grid, or of a list of lists.
pub fn rows_of(grid: &Value) -> Option<Vec<Vec<Value>>> {
    grid.check_weight().ok()?;
    grid.as_sequence()?.iter().map(|row| items_of(&row)).collect()
}

fn cells_of(board: LinkBoard, grid: &Value) -> Result<Vec<Value>, String> {
    let fits =
        |rows: &Vec<Vec<_>>| rows.len() == board.height && rows.iter().all(|row| row.len() == board.width);
    let rows = rows_of(grid).filter(fits);
    rows.map(|rows| rows.concat())
        .ok_or_else(|| format!("it needs a grid of {} by {}", board.height, board.width))
}
