//! The shape of a board's cells: which lie side by side, where lines run, and how shapes turn.
//!
//! Cells are `(row, column)` on every lattice. Each row of hexagons lies half a cell to the right of the one
//! above it, so that a step means the same everywhere. A triangle points up if its row and column add up to
//! an even number.

/// A row and a column, or a step down and to the right.
pub type RowColumn = (i64, i64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lattice {
    #[default]
    Squares,
    Hexagons,
    Triangles,
}

const HEXAGON_SIDES: [RowColumn; 6] = [(-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)];

pub fn points_up((row, column): RowColumn) -> bool {
    (row ^ column) & 1 == 0
}

impl Lattice {
    /// The steps to the cells that share a side with `cell`, in reading order.
    pub fn sides(self, cell: RowColumn) -> &'static [RowColumn] {
        match self {
            Lattice::Squares => &[(-1, 0), (0, -1), (0, 1), (1, 0)],
            Lattice::Hexagons => &HEXAGON_SIDES,
            Lattice::Triangles if points_up(cell) => &[(0, -1), (0, 1), (1, 0)],
            Lattice::Triangles => &[(-1, 0), (0, -1), (0, 1)],
        }
    }

    /// The steps to the cells that share a side or a corner with `cell`, in reading order.
    #[rustfmt::skip]
    pub fn around(self, cell: RowColumn) -> &'static [RowColumn] {
        match self {
            Lattice::Squares => &[(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)],
            Lattice::Hexagons => &HEXAGON_SIDES,
            Lattice::Triangles if points_up(cell) => &[
                (-1, -1), (-1, 0), (-1, 1),
                (0, -2), (0, -1), (0, 1), (0, 2),
                (1, -2), (1, -1), (1, 0), (1, 1), (1, 2),
            ],
            Lattice::Triangles => &[
                (-1, -2), (-1, -1), (-1, 0), (-1, 1), (-1, 2),
                (0, -2), (0, -1), (0, 1), (0, 2),
                (1, -1), (1, 0), (1, 1),
            ],
        }
    }

    /// The cells that share a side with `cell`.
    pub fn neighbors(self, cell: RowColumn) -> impl Iterator<Item = RowColumn> {
        let (row, column) = cell;
        self.sides(cell).iter().map(move |(down, right)| (row + down, column + right))
    }

    /// One direction of each axis: along the rows, and then clockwise.
    pub fn axes(self) -> &'static [RowColumn] {
        match self {
            Lattice::Squares => &[(0, 1), (1, 0)],
            Lattice::Hexagons => &[(0, 1), (1, 0), (1, -1)],
            Lattice::Triangles => &[(0, 1), (1, 1), (1, -1)],
        }
    }

    /// Both directions of each axis, clockwise from the right.
    pub fn directions(self) -> impl Iterator<Item = RowColumn> {
        let axes = self.axes().iter().copied();
        axes.clone().chain(axes.map(|(down, right)| (-down, -right)))
    }

    /// The next cell in a direction. A slanting strip of triangles takes two cells for each step.
    pub fn onward(self, cell: RowColumn, (down, right): RowColumn) -> RowColumn {
        let (row, column) = cell;
        match self {
            Lattice::Triangles if down != 0 && points_up(cell) == (down > 0) => (row + down, column),
            Lattice::Triangles => (row, column + right),
            Lattice::Squares | Lattice::Hexagons => (row + down, column + right),
        }
    }

    /// Whether a step takes every cell to one that lies the same way up.
    pub fn keeps_cells(self, step: RowColumn) -> bool {
        self != Lattice::Triangles || points_up(step)
    }

    /// How many turns make a whole one. Motions from 0 are the turns, and as many more their mirror images.
    pub fn turns(self) -> usize {
        2 * self.axes().len()
    }

    /// Where a motion takes a cell. It turns round a point near the first cell.
    pub fn moved(self, mut cell: RowColumn, motion: usize) -> RowColumn {
        if motion >= self.turns() {
            let (row, column) = cell;
            cell = if self == Lattice::Triangles { (row, -column) } else { (column, row) };
        }
        for _ in 0..motion % self.turns() {
            cell = self.turned(cell);
        }
        cell
    }

    fn turned(self, cell: RowColumn) -> RowColumn {
        let (row, column) = cell;
        match self {
            Lattice::Squares => (column, -row),
            Lattice::Hexagons => (row + column, -row),
            Lattice::Triangles => {
                // Its middle, in thirds of a row and in columns from the tip of the cell (0, 0).
                let depth = 3 * row + 1 + i64::from(points_up(cell));
                (((3 * column + depth) / 2).div_euclid(3), (column - depth) / 2)
            }
        }
    }

    /// Slides cells up to row 1, and left to column 1, or to column 2 if that keeps triangles the same way up.
    pub fn slide_to_origin(self, cells: &mut [RowColumn]) {
        let down = 1 - cells.iter().map(|&(row, _)| row).min().unwrap_or(1);
        let right = 1 - cells.iter().map(|&(_, column)| column).min().unwrap_or(1);
        let right = right + i64::from(!self.keeps_cells((down, right)));
        for (row, column) in cells {
            *row += down;
            *column += right;
        }
    }
}
