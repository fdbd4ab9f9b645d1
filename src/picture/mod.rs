//! Works out `[draw]`. A picture says what is on the board; `render` decides how that looks.

mod read;

use crate::eval::{Eval, Valued};
use crate::file::Binding;
use crate::lang::Builtin;
use read::Stage;
use unicode_width::UnicodeWidthStr;

/// Row and column, from 0.
pub type Place = (usize, usize);

/// The positions of a picture's `margins`.
pub const TOP: usize = 0;
pub const BOTTOM: usize = 1;
pub const LEFT: usize = 2;
pub const RIGHT: usize = 3;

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
pub struct Cell {
    pub text: String,
    pub is_clue: bool,
    pub fill: Fill,
    /// A pale colour that only decorates, and so may be left out.
    pub tint: Option<usize>,
    pub circle: Option<Circle>,
    pub region: Option<usize>,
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

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Picture {
    pub height: usize,
    pub width: usize,
    pub cells: Vec<Cell>,
    pub has_lines: bool,
    pub has_dots: bool,
    /// Whether characters are set side by side, with no borders between the cells.
    pub is_compact: bool,
    /// Broad, pale lines through the middles of cells.
    pub bands: Vec<Vec<Place>>,
    /// Thin lines with a head at the last cell.
    pub arrows: Vec<Vec<Place>>,
    /// Lines between the middles of cells, each single or double.
    pub links: Vec<(Place, Place, usize)>,
    /// Text on the border between two cells, which reads from the first to the second.
    pub signs: Vec<(Place, Place, String)>,
    /// Clues beside the board: top, bottom, left and right. Each row or column has a list of texts.
    pub margins: [Vec<Vec<String>>; 4],
    /// The nodes of a graph, each with a colour's number.
    pub nodes: Vec<(String, Option<usize>)>,
    pub edges: Vec<(usize, usize)>,
}

impl Picture {
    pub fn cell(&self, (row, column): Place) -> Option<&Cell> {
        let cell = self.cells.get(row.checked_mul(self.width)?.checked_add(column)?)?;
        (column < self.width && !cell.is_outside).then_some(cell)
    }

    /// The cells of the board, row by row.
    pub fn places(&self) -> impl Iterator<Item = (Place, &Cell)> {
        let places =
            self.cells.iter().enumerate().map(|(at, cell)| ((at / self.width, at % self.width), cell));
        places.filter(|(_, cell)| !cell.is_outside)
    }

    pub fn has_regions(&self) -> bool {
        self.cells.iter().any(|cell| cell.region.is_some())
    }

    /// Whether the outline is known to run between two cells; either may be off the board.
    pub fn is_outlined(&self, a: Place, b: Place) -> bool {
        let is_enclosed = |place| self.cell(place).map_or(Some(false), |cell| cell.is_enclosed);
        is_enclosed(a).zip(is_enclosed(b)).is_some_and(|(a, b)| a != b)
    }

    /// Marks the cells at which two pictures of one puzzle differ.
    pub fn mark_differences(&mut self, other: &mut Picture) {
        for (a, b) in self.cells.iter_mut().zip(&mut other.cells).filter(|(a, b)| a != b) {
            (a.is_marked, b.is_marked) = (true, true);
        }
        let links = |picture: &Picture| {
            picture
                .links
                .iter()
                .map(|&(a, b, count)| (a.min(b), a.max(b), count))
                .collect::<rustc_hash::FxHashSet<_>>()
        };
        let ends: Vec<Place> =
            links(self).symmetric_difference(&links(other)).flat_map(|link| [link.0, link.1]).collect();
        for picture in [self, other] {
            ends.iter().for_each(|&place| picture.mark(place));
        }
    }

    pub fn mark(&mut self, (row, column): Place) {
        if row < self.height && column < self.width {
            self.cells[row * self.width + column].is_marked = true;
        }
    }
}

/// How many states of a plan are drawn; the last one always is.
const MOST_STATES: usize = 120;

fn speaks_of_plan(binding: Binding) -> bool {
    matches!(binding, Binding::Plan(_) | Binding::Builtin(Builtin::Trace))
}

/// The puzzle without its answer: the layers that mention no unknown, or for a plan the first state.
pub fn blank(eval: &mut Eval) -> Valued<Option<Picture>> {
    read::picture(eval, Stage::Blank, usize::MAX)
}

/// What is known so far. Unknowns that are still open count as they do in a solution, or else are left out.
pub fn partial(eval: &mut Eval) -> Valued<Option<Picture>> {
    read::picture(eval, Stage::Partial, usize::MAX)
}

/// The solution that the evaluator has now. A plan is one picture if that draws the whole plan, and
/// otherwise a strip of states, each with a caption.
pub fn solved(eval: &mut Eval, longest_side: usize) -> Valued<Vec<(String, Picture)>> {
    let program = eval.program;
    let draws_plan =
        program.draw.iter().any(|entry| program.reaches(entry.document, entry.item, speaks_of_plan));
    let Some(plan) = eval.plan().filter(|_| !draws_plan && !program.draw.is_empty()) else {
        let picture = read::picture(eval, Stage::Solved, longest_side)?;
        return Ok(picture.map(|picture| (String::new(), picture)).into_iter().collect());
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
            strip.extend(read::picture(eval, Stage::Solved, longest_side)?.map(|picture| (caption, picture)));
        }
    }
    align_margins(&mut strip);
    Ok(strip)
}

/// Pads the texts left and right of each board, so that the boards of a strip stand in the same place.
fn align_margins(strip: &mut [(String, Picture)]) {
    for side in [LEFT, RIGHT] {
        let texts = strip.iter().flat_map(|(_, picture)| picture.margins[side].iter().flatten());
        let widest = texts.map(|text| text.width()).max().unwrap_or(0);
        for text in strip.iter_mut().flat_map(|(_, picture)| picture.margins[side].iter_mut().flatten()) {
            text.insert_str(if side == LEFT { 0 } else { text.len() }, &" ".repeat(widest - text.width()));
        }
    }
}
