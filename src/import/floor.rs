//! The open cells of a maze, which the readers of mazes and of maps share.

use super::foreign::Foreign;
use super::puzzle::{PuzzleWriter, cell};
use crate::diagnostic::{Faulty, grouped};

const MOST_CELLS: usize = 25_000_000;

/// Cells are counted row by row from 0.
pub struct Floor {
    pub width: usize,
    pub is_open: Vec<bool>,
}

impl Floor {
    /// A floor without walls.
    pub fn new(file: &Foreign, height: usize, width: usize) -> Faulty<Self> {
        if !(1..=MOST_CELLS).contains(&height.saturating_mul(width)) {
            let help = format!("a maze has from 1 to {} cells", grouped(MOST_CELLS));
            return Err(file.fault(file.start(), format!("this maze is {height} by {width} cells"), help));
        }
        Ok(Floor { width, is_open: vec![true; height * width] })
    }

    fn neighbours(&self, at: usize) -> impl Iterator<Item = usize> {
        let column = at % self.width;
        let left = (column > 0).then(|| at - 1);
        let right = (column + 1 < self.width).then_some(at + 1);
        let below = Some(at + self.width).filter(|&below| below < self.is_open.len());
        [at.checked_sub(self.width), left, right, below].into_iter().flatten()
    }

    /// The cells that can be reached from `start`, nearest first. They are struck from `is_new`.
    fn flood(&self, start: usize, is_new: &mut [bool]) -> Vec<usize> {
        let mut reached = vec![start];
        let mut next = 0;
        is_new[start] = false;
        while let Some(&at) = reached.get(next) {
            reached.extend(self.neighbours(at).filter(|&other| std::mem::take(&mut is_new[other])));
            next += 1;
        }
        reached
    }

    /// `goals` are in order.
    pub fn nearest(&self, start: usize, goals: &[usize]) -> Option<usize> {
        self.flood(start, &mut self.is_open.clone()).into_iter().find(|at| goals.binary_search(at).is_ok())
    }

    /// The first and the last cell of the largest open area.
    pub fn far_ends(&self) -> Option<[usize; 2]> {
        let mut is_new = self.is_open.clone();
        let mut largest = Vec::new();
        for at in 0..is_new.len() {
            if is_new[at] {
                largest = std::cmp::max_by_key(largest, self.flood(at, &mut is_new), Vec::len);
            }
        }
        Some([*largest.first()?, *largest.iter().max()?])
    }

    /// The open cells of the outer wall.
    pub fn gaps(&self) -> Vec<usize> {
        (0..self.is_open.len()).filter(|&at| self.is_open[at] && self.neighbours(at).count() < 4).collect()
    }

    pub fn puzzle(&self, [start, exit]: [usize; 2]) -> PuzzleWriter {
        let mut puzzle = PuzzleWriter::of_kind("maze");
        puzzle.value("start", cell(start, self.width));
        puzzle.value("exit", cell(exit, self.width));
        let row =
            |row: &[bool]| row.iter().map(|&is_open| if is_open { '.' } else { '#' }).collect::<String>();
        puzzle.drawing("grid", self.is_open.chunks(self.width).map(row));
        puzzle
    }
}
