//! Cells and small boards.

use super::pick;
use fastrand::Rng;
use serde_json::{Value as Json, json};
use std::ops::RangeInclusive;

/// Row and column, from 1. Printed with `{:?}`, it is TOML.
pub type Cell = [i32; 2];

pub const STEPS: [Cell; 4] = [[-1, 0], [0, -1], [0, 1], [1, 0]];

pub fn moved(cell: Cell, step: Cell, times: i32) -> Cell {
    [cell[0] + times * step[0], cell[1] + times * step[1]]
}

/// The square of the distance: 1 side by side, 2 corner to corner, 5 for a knight's leap.
pub fn gap(a: Cell, b: Cell) -> i32 {
    (a[0] - b[0]).pow(2) + (a[1] - b[1]).pow(2)
}

pub fn any_pair<T: Copy>(items: &[T], test: impl Fn(T, T) -> bool) -> bool {
    (0..items.len()).any(|at| items[..at].iter().any(|&earlier| test(earlier, items[at])))
}

/// The groups that `are_joined` makes of the cells.
pub fn groups_by(cells: &[Cell], are_joined: impl Fn(Cell, Cell) -> bool) -> Vec<Vec<Cell>> {
    let mut groups: Vec<Vec<Cell>> = Vec::new();
    for &cell in cells {
        let (near, far): (Vec<_>, Vec<_>) =
            groups.into_iter().partition(|group| group.iter().any(|&other| are_joined(other, cell)));
        groups = far;
        groups.push([near.concat(), vec![cell]].concat());
    }
    groups
}

pub fn groups(cells: &[Cell]) -> Vec<Vec<Cell>> {
    groups_by(cells, |a, b| gap(a, b) == 1)
}

pub struct Board {
    pub height: i32,
    pub width: i32,
    /// Row by row.
    pub cells: Vec<Cell>,
}

impl Board {
    pub fn new(height: i32, width: i32) -> Self {
        let cells = (1..=height).flat_map(|row| (1..=width).map(move |column| [row, column])).collect();
        Board { height, width, cells }
    }

    pub fn random(random: &mut Rng, heights: RangeInclusive<i32>, widths: RangeInclusive<i32>) -> Self {
        Board::new(random.i32(heights), random.i32(widths))
    }

    pub fn index(&self, cell: Cell) -> usize {
        ((cell[0] - 1) * self.width + cell[1] - 1) as usize
    }

    pub fn without(&self, cells: &[Cell]) -> Vec<Cell> {
        self.cells.iter().filter(|cell| !cells.contains(cell)).copied().collect()
    }

    /// The rows, and then the columns.
    pub fn lines(&self) -> Vec<Vec<Cell>> {
        let line = |axis: usize, at| self.cells.iter().filter(|cell| cell[axis] == at).copied().collect();
        (1..=self.height).map(|at| line(0, at)).chain((1..=self.width).map(|at| line(1, at))).collect()
    }

    /// Grows areas from the seeds until they fill the board.
    pub fn divided(&self, random: &mut Rng, count: usize) -> Vec<Vec<Cell>> {
        let mut left = self.cells.clone();
        random.shuffle(&mut left);
        let mut areas: Vec<Vec<Cell>> = left.drain(..count).map(|seed| vec![seed]).collect();
        while !left.is_empty() {
            let (cell, area) = (pick(random, &left), &mut areas[random.usize(..count)]);
            if area.iter().any(|&own| gap(own, cell) == 1) {
                area.push(cell);
                left.retain(|&other| other != cell);
            }
        }
        areas
    }

    pub fn text<T: ToString>(&self, name: &str, between: &str, symbol: impl FnMut(Cell) -> T) -> String {
        let symbols: Vec<String> = self.cells.iter().copied().map(symbol).map(|it| it.to_string()).collect();
        let rows: Vec<String> = symbols.chunks(self.width as usize).map(|row| row.join(between)).collect();
        format!("{name} = '''\n{}\n'''\n", rows.join("\n"))
    }

    /// The given `grid`, with a dot where there is no clue.
    pub fn clues<T: ToString>(&self, clues: &[(Cell, T)]) -> String {
        let clue = |cell| clues.iter().find(|clue| clue.0 == cell);
        self.text("grid", " ", |cell| clue(cell).map_or(".".into(), |clue| clue.1.to_string()))
    }

    pub fn json<T: serde::Serialize>(&self, value: impl Fn(Cell) -> T) -> Json {
        let values: Vec<T> = self.cells.iter().copied().map(value).collect();
        json!(values.chunks(self.width as usize).collect::<Vec<_>>())
    }

    pub fn ones(&self, cells: &[Cell]) -> Json {
        self.json(|cell| u8::from(cells.contains(&cell)))
    }
}
