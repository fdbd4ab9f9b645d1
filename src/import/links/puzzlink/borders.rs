//! The borders between the cells of a board, and the regions that they enclose.

use super::body::{Body, Damage, pack};
use crate::value::Value;
use rustc_hash::FxHashSet;

/// Two cells side by side, each counted row by row from 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CellBorder {
    pub before: usize,
    pub after: usize,
}

#[derive(Clone, Copy)]
pub struct LinkBoard {
    pub height: usize,
    pub width: usize,
}

impl LinkBoard {
    /// Every place for a border in the order of a link: the upright ones, and then the level ones.
    fn places(self) -> [Vec<CellBorder>; 2] {
        let cells = 0..self.height * self.width;
        let upright = cells.clone().filter(|cell| (cell + 1) % self.width != 0);
        [
            upright.map(|before| CellBorder { before, after: before + 1 }).collect(),
            cells.skip(self.width).map(|after| CellBorder { before: after - self.width, after }).collect(),
        ]
    }

    pub fn read_borders(self, body: &mut Body) -> Result<Vec<CellBorder>, Damage> {
        let mut borders = Vec::new();
        for places in self.places() {
            let drawn = body.packed(places.len(), 2)?;
            borders.extend(places.into_iter().zip(drawn).filter(|&(_, bit)| bit == 1).map(|(it, _)| it));
        }
        Ok(borders)
    }

    pub fn write_borders(self, borders: &[CellBorder], out: &mut String) {
        let borders: FxHashSet<_> = borders.iter().collect();
        for places in self.places() {
            pack(&Vec::from_iter(places.iter().map(|place| usize::from(borders.contains(place)))), 2, out);
        }
    }

    /// The region of each cell. They are numbered from 1, in the order of their first cells.
    pub fn regions(self, borders: &[CellBorder]) -> Vec<usize> {
        let borders: FxHashSet<_> = borders.iter().collect();
        let mut open = vec![Vec::new(); self.height * self.width];
        for place in self.places().iter().flatten().filter(|place| !borders.contains(place)) {
            open[place.before].push(place.after);
            open[place.after].push(place.before);
        }
        let mut regions = vec![0; open.len()];
        let mut count = 0;
        for first in 0..regions.len() {
            count += usize::from(regions[first] == 0);
            let mut pending = vec![first];
            while let Some(cell) = pending.pop() {
                if regions[cell] == 0 {
                    regions[cell] = count;
                    pending.extend(&open[cell]);
                }
            }
        }
        regions
    }

    /// The borders between cells whose labels differ.
    pub fn borders_between(self, labels: &[Value]) -> Vec<CellBorder> {
        self.places().into_iter().flatten().filter(|it| labels[it.before] != labels[it.after]).collect()
    }

    pub fn cell(self, index: usize) -> Value {
        Value::cell((index / self.width + 1) as i64, (index % self.width + 1) as i64)
    }

    /// Borders as the language has them: a list of pairs of cells.
    pub fn pairs(self, borders: &[CellBorder]) -> Value {
        let pair = |border: &CellBorder| Value::list(vec![self.cell(border.before), self.cell(border.after)]);
        Value::list(borders.iter().map(pair).collect())
    }

    /// The border between a pair of cells, if they lie side by side on the board.
    pub fn border(self, pair: &Value) -> Option<CellBorder> {
        let pair = pair.as_list().filter(|pair| pair.len == 2)?;
        let index = |cell: Value| {
            let (row, column) = cell.as_cell()?;
            let from_zero =
                |number: i64, most| usize::try_from(number).ok()?.checked_sub(1).filter(|&it| it < most);
            Some(from_zero(row, self.height)? * self.width + from_zero(column, self.width)?)
        };
        let (one, other) = (index(pair.item(0))?, index(pair.item(1))?);
        let (before, after) = (one.min(other), one.max(other));
        let is_beside = after - before == 1 && after % self.width != 0;
        (is_beside || after - before == self.width).then_some(CellBorder { before, after })
    }
}
