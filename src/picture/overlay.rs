//! What an explanation draws over a picture: a solver's pencil work, and what one step is about.

use super::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MarkSite {
    Cell(Place),
    /// The line between the middles of two cells.
    Link(Place, Place),
    /// The side that two cells share. The first is the upper or the left one, and either may be off the board.
    Border(Place, Place),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MarkValue {
    /// A cross on a line, or a dot in a cell that stays empty.
    Absent,
    /// So many lines, or something in a cell.
    Present(usize),
    Shade,
    Text(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OverlayMark {
    pub site: MarkSite,
    pub value: MarkValue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CandidateState {
    Open,
    /// The step rests on it.
    Ground,
    /// The step rubs it out.
    Struck,
    Supposed,
    Settled,
    SettledGround,
    /// The step settles it.
    Found,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PencilMark {
    pub place: Place,
    /// Which of the cell's `positions` it has, row by row.
    pub position: usize,
    pub positions: usize,
    pub text: String,
    pub state: CandidateState,
}

/// Every place in it is on the board, except one side of a border.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Overlay {
    /// What is settled and has no layer in the picture: crosses, dots, and lines along borders.
    pub settled: Vec<OverlayMark>,
    /// What the step supposes, and then what would follow.
    pub supposed: Vec<OverlayMark>,
    /// Those of one cell stand together.
    pub pencil: Vec<PencilMark>,
    /// Where the step concludes something.
    pub found: Vec<MarkSite>,
    /// Where the facts are that it rests on.
    pub grounds: Vec<MarkSite>,
    /// The cells of the rules that it uses.
    pub rule_cells: Vec<Place>,
    /// The cells of the rules that break.
    pub broken_cells: Vec<Place>,
    pub walkers: Vec<Place>,
}
