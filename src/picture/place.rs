//! Positions on a board and beside it.

/// A cell's row and column, from 0. Places are ordered row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub row: usize,
    pub column: usize,
}

impl Place {
    pub fn new(row: usize, column: usize) -> Self {
        Place { row, column }
    }

    /// From a row and a column that count from 1. It may still be beyond the board.
    pub fn of_cell((row, column): (i64, i64)) -> Option<Self> {
        let from_zero = |number: i64| usize::try_from(number).ok()?.checked_sub(1);
        Some(Place::new(from_zero(row)?, from_zero(column)?))
    }

    /// A step off the top or the left wraps round to a place that is on no board.
    pub fn moved(self, down: isize, right: isize) -> Self {
        Place::new(self.row.wrapping_add_signed(down), self.column.wrapping_add_signed(right))
    }

    /// Whether it does so as a triangle.
    pub fn points_up(self) -> bool {
        crate::value::points_up((self.row as i64, self.column as i64))
    }

    pub fn above(self) -> Self {
        self.moved(-1, 0)
    }

    pub fn below(self) -> Self {
        self.moved(1, 0)
    }

    pub fn left(self) -> Self {
        self.moved(0, -1)
    }

    pub fn right(self) -> Self {
        self.moved(0, 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardSide {
    Top,
    Bottom,
    Left,
    Right,
}

impl BoardSide {
    pub const ALL: [BoardSide; 4] = [BoardSide::Top, BoardSide::Bottom, BoardSide::Left, BoardSide::Right];

    /// Whether the clues on this side belong to the columns.
    pub fn faces_columns(self) -> bool {
        matches!(self, BoardSide::Top | BoardSide::Bottom)
    }
}

/// One `T` for each side of a board.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BySide<T>([T; 4]);

impl<T> std::ops::Index<BoardSide> for BySide<T> {
    type Output = T;

    fn index(&self, side: BoardSide) -> &T {
        &self.0[side as usize]
    }
}

impl<T> std::ops::IndexMut<BoardSide> for BySide<T> {
    fn index_mut(&mut self, side: BoardSide) -> &mut T {
        &mut self.0[side as usize]
    }
}
