//! The symmetries that the places of the clues can be given.

/// A row and a column, from 1. It may lie beside the board.
pub type BoardCell = (i64, i64);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct BoardSize {
    pub height: i64,
    pub width: i64,
}

/// The pattern that the places of a new puzzle's clues make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Symmetry {
    /// Any places
    #[default]
    None,
    /// The same after half a turn
    HalfTurn,
    /// The same after a quarter turn
    QuarterTurn,
    /// Left and right are alike
    Mirror,
    /// Top and bottom are alike
    Flip,
    /// Alike on both sides of the falling diagonal
    Diagonal,
    /// All of these
    Full,
}

impl Symmetry {
    /// Bit 0 mirrors the rows, bit 1 the columns, and bit 2 swaps the two.
    fn motions(self) -> &'static [u8] {
        match self {
            Symmetry::None => &[0],
            Symmetry::HalfTurn => &[0, 3],
            Symmetry::QuarterTurn => &[0, 3, 5, 6],
            Symmetry::Mirror => &[0, 2],
            Symmetry::Flip => &[0, 1],
            Symmetry::Diagonal => &[0, 4],
            Symmetry::Full => &[0, 1, 2, 3, 4, 5, 6, 7],
        }
    }

    pub(crate) fn needs_square(self) -> bool {
        self.motions().iter().any(|motion| motion & 4 != 0)
    }

    /// The least of the places that a place is taken to.
    pub(crate) fn representative(self, place: &[BoardCell], board: BoardSize) -> Vec<BoardCell> {
        self.images(place, board).swap_remove(0)
    }

    /// The places that a place is taken to, in rising order. A place is one cell or several, on or off the board.
    pub(crate) fn images(
        self,
        place: &[BoardCell],
        BoardSize { height, width }: BoardSize,
    ) -> Vec<Vec<BoardCell>> {
        let mirrored = |at: i64, side: i64| (side + 1).saturating_sub(at);
        let image = |&motion: &u8| {
            let moved = |&(row, column): &BoardCell| {
                let row = if motion & 1 == 0 { row } else { mirrored(row, height) };
                let column = if motion & 2 == 0 { column } else { mirrored(column, width) };
                if motion & 4 == 0 { (row, column) } else { (column, row) }
            };
            let mut cells: Vec<BoardCell> = place.iter().map(moved).collect();
            cells.sort_unstable();
            cells
        };
        let mut images: Vec<_> = self.motions().iter().map(image).collect();
        images.sort_unstable();
        images.dedup();
        images
    }
}
