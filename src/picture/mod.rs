//! Works out `[draw]`. A picture says what is on the board; `render` decides how that looks.

mod layer;
mod marks;
mod overlay;
mod place;
mod read;

pub use layer::DrawLayer;
pub use marks::{CellShape, Dot, SmallArrow, Spot, Stroke, StrokeStyle};
pub use overlay::{CandidateState, MarkSite, MarkValue, Overlay, OverlayMark, PencilMark};
pub use place::{BoardSide, BySide, Place};
pub use read::{Numbering, is_set, text as cell_text};

use crate::eval::{Eval, Valued};
use crate::file::{Binding, Program};
use crate::lang::Builtin;
use crate::value::Lattice;
use read::PictureStage;
use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;

/// The colours that have names, in the order of their numbers.
pub const COLORS: [&str; 14] = [
    "red", "blue", "yellow", "green", "purple", "orange", "cyan", "pink", "lime", "brown", "lavender",
    "teal", "sand", "gray",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Circle {
    White,
    Gray,
    Black,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fill {
    #[default]
    Plain,
    Shade,
    Wall,
    /// Counted from 0; past the end of `COLORS` they repeat.
    Color(usize),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PictureCell {
    pub text: String,
    pub is_clue: bool,
    /// Several small clues, in place of `text`.
    pub cluster: Vec<String>,
    pub shape: Option<CellShape>,
    pub fill: Fill,
    /// A pale colour that only decorates, and so may be left out.
    pub tint: Option<usize>,
    pub circle: Option<Circle>,
    pub region: Option<usize>,
    /// Heavy borders that are there whatever the regions are.
    pub has_border_right: bool,
    pub has_border_below: bool,
    /// Only a hexagon has such a side.
    pub has_border_below_left: bool,
    pub piece: Option<usize>,
    pub cage: Option<usize>,
    /// Small text in the corner, such as a cage's total.
    pub note: String,
    /// Whether it lies within the outline, if there is one and that is known.
    pub is_enclosed: Option<bool>,
    /// Not part of the board.
    pub is_outside: bool,
    /// To be pointed out, as a difference or as the subject of a step.
    pub is_marked: bool,
}

/// Lines between the middles of two cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CellLink {
    pub from: Place,
    pub to: Place,
    /// At least 1.
    pub count: usize,
}

/// Text on the border between two cells, which reads from the first to the second.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BorderSign {
    pub from: Place,
    pub to: Place,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GraphNode {
    pub name: String,
    pub color: Option<usize>,
}

/// The words that go with a picture. Either may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PictureHeading {
    pub title: String,
    /// May have several lines.
    pub rules: String,
    /// Whether the file asks for them in every SVG.
    pub is_wanted: bool,
}

/// A board, a graph, or both. Every place in it is within `height` and `width`, and every text is one harmless line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Picture {
    pub lattice: Lattice,
    pub height: usize,
    pub width: usize,
    /// Row by row.
    pub cells: Vec<PictureCell>,
    pub has_lines: bool,
    pub has_dots: bool,
    /// Whether characters are set side by side, with no borders between the cells.
    pub is_compact: bool,
    /// Broad, pale lines through the middles of cells.
    pub bands: Vec<Vec<Place>>,
    /// Thin lines with a head at the last cell.
    pub arrows: Vec<Vec<Place>>,
    pub links: Vec<CellLink>,
    pub signs: Vec<BorderSign>,
    pub strokes: Vec<Stroke>,
    pub dots: Vec<Dot>,
    pub pointers: Vec<SmallArrow>,
    /// Clues beside the board. On a side that has any, each row or column has a list of texts.
    pub margins: BySide<Vec<Vec<String>>>,
    pub nodes: Vec<GraphNode>,
    /// Pairs of positions in `nodes`.
    pub edges: Vec<[usize; 2]>,
    pub heading: PictureHeading,
}

/// A picture of a solution. In a strip of states the caption names the move that led to it; else it is empty.
#[derive(Clone, Debug)]
pub struct CaptionedPicture {
    pub caption: String,
    pub picture: Picture,
}

impl Picture {
    fn contains(&self, place: Place) -> bool {
        place.row < self.height && place.column < self.width
    }

    /// The position in `cells` of a place that is within the board.
    pub fn index_of(&self, place: Place) -> usize {
        debug_assert!(self.contains(place));
        place.row * self.width + place.column
    }

    pub fn place_of(&self, index: usize) -> Place {
        Place::new(index / self.width, index % self.width)
    }

    /// `None` off the board, and in a hole of it.
    pub fn cell(&self, place: Place) -> Option<&PictureCell> {
        self.contains(place).then(|| &self.cells[self.index_of(place)]).filter(|cell| !cell.is_outside)
    }

    fn cell_mut(&mut self, place: Place) -> &mut PictureCell {
        let index = self.index_of(place);
        &mut self.cells[index]
    }

    /// The cells of the board, row by row.
    pub fn places(&self) -> impl Iterator<Item = (Place, &PictureCell)> {
        let places = self.cells.iter().enumerate().map(|(index, cell)| (self.place_of(index), cell));
        places.filter(|(_, cell)| !cell.is_outside)
    }

    /// The places that share a side with `place`, on the board or off it.
    pub fn neighbors(&self, place: Place) -> impl Iterator<Item = Place> {
        let sides = self.lattice.sides((place.row as i64, place.column as i64));
        sides.iter().map(move |&(down, right)| place.moved(down as isize, right as isize))
    }

    pub fn has_regions(&self) -> bool {
        self.cells.iter().any(|cell| cell.region.is_some())
    }

    pub fn has_borders(&self) -> bool {
        self.cells
            .iter()
            .any(|cell| cell.has_border_right || cell.has_border_below || cell.has_border_below_left)
    }

    /// Whether `borders` has put one between two cells that lie side by side; either may be off the board.
    pub fn is_bordered(&self, a: Place, b: Place) -> bool {
        let has_border = |first: &PictureCell| match (a.row == b.row, a.column == b.column) {
            (true, _) => first.has_border_right,
            (false, true) => first.has_border_below,
            (false, false) => first.has_border_below_left,
        };
        self.contains(a) && self.contains(b) && self.cell(a.min(b)).is_some_and(has_border)
    }

    /// Whether the outline is known to run between two cells; either may be off the board.
    pub fn is_outlined(&self, a: Place, b: Place) -> bool {
        let is_enclosed = |place| self.cell(place).map_or(Some(false), |cell| cell.is_enclosed);
        is_enclosed(a).zip(is_enclosed(b)).is_some_and(|(a, b)| a != b)
    }

    /// Marks the cells at which two pictures of one puzzle differ.
    pub fn mark_differences(&mut self, other: &mut Picture) {
        for (a, b) in self.cells.iter_mut().zip(&mut other.cells).filter(|(a, b)| a != b) {
            a.is_marked = true;
            b.is_marked = true;
        }
        let undirected_links = |picture: &Picture| -> FxHashSet<CellLink> {
            let ordered = |link: &CellLink| CellLink {
                from: link.from.min(link.to),
                to: link.from.max(link.to),
                ..*link
            };
            picture.links.iter().map(ordered).collect()
        };
        for link in undirected_links(self).symmetric_difference(&undirected_links(other)) {
            for end in [link.from, link.to] {
                self.mark(end);
                other.mark(end);
            }
        }
    }

    /// Does nothing off the board.
    pub fn mark(&mut self, place: Place) {
        if self.contains(place) {
            self.cell_mut(place).is_marked = true;
        }
    }
}

/// How many states of a plan are drawn; the last one always is.
const MOST_STATES: usize = 120;

pub fn speaks_of_plan(binding: Binding) -> bool {
    matches!(binding, Binding::Plan(_) | Binding::Builtin(Builtin::Trace))
}

/// Whether one picture shows the whole of a plan, as a maze's does.
pub fn draws_plan(program: &Program) -> bool {
    program.draw.iter().any(|entry| program.reaches(entry.document, entry.item, speaks_of_plan))
}

/// The puzzle without its answer: the layers that mention no unknown, or for a plan the first state.
pub fn blank(eval: &mut Eval) -> Valued<Option<Picture>> {
    read::picture(eval, PictureStage::Blank, usize::MAX)
}

/// Whether a layer draws the state of a puzzle of moves, as opposed to its fixed board or a whole plan.
pub fn shows_state(program: &crate::file::Program, entry: crate::file::In<crate::lang::Expr>) -> bool {
    let reaches = |test: fn(Binding) -> bool| program.reaches(entry.document, entry.item, test);
    reaches(|binding| matches!(binding, Binding::Variable(_))) && !reaches(speaks_of_plan)
}

/// What all the states of a puzzle of moves have in common.
pub fn backdrop(eval: &mut Eval) -> Valued<Option<Picture>> {
    read::picture(eval, PictureStage::Backdrop, usize::MAX)
}

/// What is known so far. Unknowns that are still open count as they do in a solution, or else are left out.
pub fn partial(eval: &mut Eval) -> Valued<Option<Picture>> {
    read::picture(eval, PictureStage::Partial, usize::MAX)
}

/// The solution that the evaluator has now. A plan is one picture if that draws the whole plan, and
/// otherwise a strip of states, each with a caption.
pub fn solved(eval: &mut Eval, longest_side: usize) -> Valued<Vec<CaptionedPicture>> {
    let program = eval.program;
    let Some(plan) = eval.plan().filter(|_| !draws_plan(program) && !program.draw.is_empty()) else {
        let picture = read::picture(eval, PictureStage::Solved, longest_side)?;
        return Ok(picture
            .map(|picture| CaptionedPicture { caption: String::new(), picture })
            .into_iter()
            .collect());
    };
    let says = plan.plan.as_array().map_or(Vec::new(), |says| says.iter().collect());
    let mut strip = Vec::new();
    // The moves of a streamed plan are not kept.
    if says.is_empty() && plan.cost.as_i64() != Some(0) {
        return Ok(strip);
    }
    eval.set_start();
    for made in 0..=says.len() {
        for (slot, value) in plan.changes[..made].last().into_iter().flatten() {
            eval.set_slot(*slot, Some(value.clone()));
        }
        if made < MOST_STATES || made == says.len() {
            let caption = says[..made].last().map_or("start".into(), |say| format!("{made}. {say}"));
            strip.extend(
                read::picture(eval, PictureStage::Solved, longest_side)?
                    .map(|picture| CaptionedPicture { caption, picture }),
            );
        }
    }
    align_margins(&mut strip);
    Ok(strip)
}

/// Pads the texts left and right of each board, so that the boards of a strip stand in the same place.
fn align_margins(strip: &mut [CaptionedPicture]) {
    for side in [BoardSide::Left, BoardSide::Right] {
        let texts = strip.iter().flat_map(|state| state.picture.margins[side].iter().flatten());
        let widest = texts.map(|text| text.width()).max().unwrap_or(0);
        for text in strip.iter_mut().flat_map(|state| state.picture.margins[side].iter_mut().flatten()) {
            text.insert_str(
                if side == BoardSide::Left { 0 } else { text.len() },
                &" ".repeat(widest - text.width()),
            );
        }
    }
}
