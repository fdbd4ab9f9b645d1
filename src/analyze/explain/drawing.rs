//! Draws the reader's sheet: the kind's own picture, and over it what a solver would pencil in.

use super::deduction::Deduction;
use super::english::value_words;
use super::speech::Assertion;
use super::step::{AnnotatedBoard, Figure};
use super::table::TableLayout;
use super::vocabulary::{GridCell, Subject, Vocabulary, is_yes};
use super::writer::Writer;
use crate::diagnostic::{harmless, shortened};
use crate::eval::{Eval, Valued};
use crate::file::keys::{FactStyle, Tactic};
use crate::model::{DomainView, Fact, Var, bits_of};
use crate::picture::{
    self, CandidateState, CellLink, Circle, Fill, MarkSite, MarkValue, Overlay, OverlayMark, PencilMark,
    Picture, PictureCell, Place,
};
use crate::value::Value;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// A cell has room for so many pencil marks.
const MOST_PENCIL_MARKS: u32 = 16;
/// The most cells of a board that is made up for a puzzle that draws none.
const MOST_PLAIN_CELLS: i64 = 2_500;

/// What a figure points out.
#[derive(Default)]
pub struct Emphasis {
    pub found: Vec<Fact>,
    pub struck: Vec<Fact>,
    pub grounds: Vec<Fact>,
    pub focus: Vec<Fact>,
    /// What is supposed, and the values that would follow.
    pub supposed: Vec<Fact>,
    pub rule_cells: Vec<GridCell>,
    pub broken_cells: Vec<GridCell>,
}

/// What all the figures of one explanation share.
pub struct Easel {
    /// The puzzle without anything filled in.
    bare: Option<Picture>,
    /// Whether the kind draws the board.
    is_drawn: bool,
    table: Option<TableLayout>,
    pub shows_constants: bool,
}

/// A place beside the board wraps round, as `Place::moved` does.
fn place((row, column): GridCell) -> Place {
    Place::new(0, 0).moved(row.saturating_sub(1) as isize, column.saturating_sub(1) as isize)
}

impl Easel {
    pub fn new(eval: &mut Eval, vocabulary: &Vocabulary, table: Option<TableLayout>) -> Valued<Self> {
        let drawn = picture::blank(eval)?;
        let is_drawn = drawn.is_some();
        let bare = drawn.or_else(|| plain_board(vocabulary));
        Ok(Easel { table: table.filter(|_| bare.is_none()), bare, is_drawn, shows_constants: false })
    }

    pub fn size(&self) -> GridCell {
        self.bare.as_ref().map_or((0, 0), |bare| (bare.height as i64, bare.width as i64))
    }

    fn printed(&self, subject: &Subject) -> Option<&PictureCell> {
        self.bare.as_ref()?.cell(place(subject.cell()?))
    }

    /// Whether the puzzle has that very value printed in the cell.
    pub fn prints(&self, assertion: &Assertion) -> bool {
        let printed = self.printed(assertion.subject).zip(assertion.value());
        printed.is_some_and(|(cell, value)| cell.text == value.to_string())
    }

    pub fn is_printed_on(&self, subject: &Subject) -> bool {
        let has_pointer = |bare: &Picture| {
            bare.pointers.iter().any(|it| subject.cell() == Some((it.row as i64 + 1, it.column as i64 + 1)))
        };
        self.printed(subject).is_some_and(has_print) || self.bare.as_ref().is_some_and(has_pointer)
    }

    /// Whether a subject lies where nobody would fill anything in: on a clue or a wall, or off the board.
    pub fn is_taken(&self, subject: &Subject) -> bool {
        let Some(bare) = self.bare.as_ref().filter(|bare| !bare.cells.is_empty()) else { return false };
        let is_taken = |&cell: &GridCell| bare.cell(place(cell)).is_none_or(has_print);
        match subject.style {
            FactStyle::Border => subject.cells.iter().all(|&cell| bare.cell(place(cell)).is_none()),
            _ => subject.cells.iter().any(is_taken),
        }
    }
}

fn has_print(cell: &PictureCell) -> bool {
    cell.fill == Fill::Wall || !cell.text.is_empty() || !cell.cluster.is_empty() || cell.circle.is_some()
}

/// An empty grid that has the cell of every target, if they all have one.
fn plain_board(vocabulary: &Vocabulary) -> Option<Picture> {
    let mut cells = Vec::new();
    for &var in &vocabulary.targets {
        cells.push(vocabulary.subjects(var)[0].cell().filter(|&(row, column)| row.min(column) >= 1)?);
    }
    let height = cells.iter().map(|&(row, _)| row).max()?;
    let width = cells.iter().map(|&(_, column)| column).max()?;
    let count = height.checked_mul(width).filter(|&count| count <= MOST_PLAIN_CELLS)?;
    Some(Picture {
        height: height as usize,
        width: width as usize,
        cells: vec![PictureCell::default(); count as usize],
        has_lines: true,
        ..Picture::default()
    })
}

fn sites(subject: &Subject, picture: &Picture) -> Vec<MarkSite> {
    let is_on_board = |cell: GridCell| picture.cell(place(cell)).is_some();
    match (subject.style, &subject.cells[..]) {
        (FactStyle::Line, &[a, b]) if is_on_board(a) && is_on_board(b) => {
            vec![MarkSite::Link(place(a), place(b))]
        }
        (FactStyle::Border, &[a, b]) if is_on_board(a) || is_on_board(b) => {
            let (first, second) = (place(a.min(b)), place(a.max(b)));
            let is_side = picture.neighbors(first).any(|near| near == second);
            Vec::from_iter(is_side.then_some(MarkSite::Border(first, second)))
        }
        (_, cells) => {
            cells.iter().filter(|&&cell| is_on_board(cell)).map(|&it| MarkSite::Cell(place(it))).collect()
        }
    }
}

/// A word is pencilled in by its first letter.
fn pencilled(value: &Value) -> String {
    let words = value_words(value, false);
    if value.is_number() { shortened(&words, 4) } else { words.chars().take(1).collect() }
}

/// The lines round some cells.
fn outline(cells: &[GridCell], picture: &Picture) -> Vec<OverlayMark> {
    let inside: BTreeSet<Place> =
        cells.iter().map(|&cell| place(cell)).filter(|&it| picture.cell(it).is_some()).collect();
    let sides = inside
        .iter()
        .copied()
        .flat_map(|it| [[it.above(), it], [it.left(), it], [it, it.right()], [it, it.below()]]);
    let rim = sides.filter(|side| side.iter().any(|place| !inside.contains(place)));
    rim.map(|[first, second]| OverlayMark {
        site: MarkSite::Border(first, second),
        value: MarkValue::Present(1),
    })
    .collect()
}

/// How a value is written at its place.
fn mark(subject: &Subject, value: &Value, picture: &Picture) -> Option<OverlayMark> {
    let [site] = sites(subject, picture)[..] else { return None };
    let value = match subject.style {
        FactStyle::Label => return None,
        FactStyle::Number => MarkValue::Text(shortened(&value_words(value, false), 8)),
        _ if !is_yes(value) => MarkValue::Absent,
        FactStyle::Shade => MarkValue::Shade,
        _ => MarkValue::Present(value.as_i64().map_or(1, |count| count.clamp(1, 4) as usize)),
    };
    Some(OverlayMark { site, value })
}

impl AnnotatedBoard {
    /// Puts a settled value on the board, unless the kind's own picture has done so.
    fn write_in(&mut self, mark: OverlayMark, bare: &Picture, is_drawn_by_kind: bool) {
        match (mark.site, &mark.value) {
            (MarkSite::Cell(place), MarkValue::Absent) => {
                if self.picture.cell(place).is_some_and(|cell| cell.fill != Fill::Wall) {
                    self.overlay.settled.push(mark);
                }
            }
            (MarkSite::Cell(place), value) => {
                let index = self.picture.index_of(place);
                let cell = &mut self.picture.cells[index];
                let is_unchanged = bare.cell(place) == Some(cell);
                match value {
                    MarkValue::Shade if cell.fill == Fill::Plain => cell.fill = Fill::Shade,
                    MarkValue::Text(text) if is_unchanged && !is_drawn_by_kind && !has_print(cell) => {
                        cell.text = harmless(text).replace(['\n', '\t'], " ");
                    }
                    MarkValue::Present(_) if is_unchanged && !has_print(cell) => {
                        cell.circle = Some(Circle::Black)
                    }
                    _ => {}
                }
            }
            (MarkSite::Link(from, to), &MarkValue::Present(count)) => {
                self.picture.links.push(CellLink { from, to, count });
            }
            _ => self.overlay.settled.push(mark),
        }
    }
}

impl Writer<'_, '_> {
    /// The figure after a step.
    pub(super) fn figure_of(&mut self, step: &Deduction, struck: &[Fact]) -> Valued<Option<Figure>> {
        let mut emphasis = Emphasis {
            found: step.conclusions.clone(),
            struck: struck.to_vec(),
            grounds: self.grounds(step),
            focus: step.focus.clone(),
            ..Emphasis::default()
        };
        if step.tactic == Tactic::Supposition {
            let first = step.alike.first().unwrap_or(step);
            emphasis.supposed.extend(first.supposed);
            for link in &first.chain {
                let values = link.conclusions.iter().filter(|fact| link.settled.contains(&fact.var()));
                emphasis.supposed.extend(values);
                if link.is_break() {
                    emphasis.broken_cells = self.broken_cells(link)?;
                }
            }
        } else if step.is_break() {
            emphasis.broken_cells = self.broken_cells(step)?;
        } else {
            let is_single = step.tactic == Tactic::LastValue;
            let behind = step.folded.iter().filter(|_| is_single || self.has_unspoken(step));
            let parts: Vec<usize> = step.parts.iter().chain(behind).copied().collect();
            emphasis.rule_cells = self.cells_of(&parts)?;
        }
        self.figure(&emphasis)
    }

    fn broken_cells(&mut self, step: &Deduction) -> Valued<Vec<GridCell>> {
        let vocabulary = self.speaker.vocabulary;
        let cells_of = |facts: &[Fact]| {
            let subjects = facts.iter().flat_map(|fact| vocabulary.subjects(fact.var()));
            Vec::from_iter(subjects.flat_map(|subject| &subject.cells).copied())
        };
        let mut cells = if step.tactic == Tactic::LastValue {
            cells_of(&step.focus)
        } else {
            self.cells_of(&step.parts)?
        };
        if step.tactic == Tactic::Junction {
            // The links of a junction meet in a cell, or at the corner between four.
            let around = cells_of(&step.premises);
            let count = |cell: &GridCell| around.iter().filter(|other| *other == cell).count();
            cells = around.iter().copied().filter(|cell| count(cell) > 1).collect();
        }
        Ok(if cells.is_empty() { cells_of(&self.grounds(step)) } else { cells })
    }

    /// The figure in which some subjects without a term are found.
    pub(super) fn figure_finding(&mut self, found: &[Assertion]) -> Valued<Option<Figure>> {
        let mut figure = self.figure(&Emphasis::default())?;
        if let Some(Figure::Board(board)) = &mut figure {
            board.overlay.found = found.iter().flat_map(|it| sites(it.subject, &board.picture)).collect();
        }
        Ok(figure)
    }

    /// The sheet as it is now.
    pub fn figure(&mut self, emphasis: &Emphasis) -> Valued<Option<Figure>> {
        let vocabulary = self.speaker.vocabulary;
        if let Some(layout) = &self.easel.table {
            return Ok(Some(Figure::Table(layout.filled(&self.sheet, emphasis))));
        }
        let Some(bare) = &self.easel.bare else { return Ok(None) };
        let mut has_values = self.easel.shows_constants;
        for (var, subject) in vocabulary.spoken().filter(|&(var, _)| self.sheet.is_settled(var)) {
            has_values = true;
            if let Some(slot) = subject.slot.filter(|&slot| self.eval.variables.known_value(slot).is_none()) {
                self.eval.set_position(slot, self.sheet.known.low(var) as u128);
            }
        }
        self.eval.renew_steps();
        let picture = if has_values && self.easel.is_drawn { picture::partial(self.eval)? } else { None };
        let picture = picture.filter(|picture| picture.cells.len() == bare.cells.len());
        let mut board =
            AnnotatedBoard { picture: picture.unwrap_or_else(|| bare.clone()), overlay: Overlay::default() };
        for subject in
            vocabulary.constants.iter().filter(|it| self.easel.shows_constants && !self.easel.is_taken(it))
        {
            if let Some(mark) = mark(subject, &subject.value(0), bare) {
                board.write_in(mark, bare, false);
            }
        }
        for (var, subject) in vocabulary.spoken() {
            self.draw_subject(var, subject, emphasis, bare, &mut board);
        }
        // The kind's own picture may have drawn some of the lines too.
        let mut drawn = FxHashSet::default();
        board.picture.links.retain(|link| drawn.insert([link.from.min(link.to), link.from.max(link.to)]));
        let sites_of = |facts: &[Fact]| {
            let subjects = facts.iter().flat_map(|fact| vocabulary.subjects(fact.var()));
            Vec::from_iter(subjects.flat_map(|subject| sites(subject, bare)))
        };
        let places = |cells: &[GridCell]| {
            cells.iter().map(|&it| place(it)).filter(|&it| bare.cell(it).is_some()).collect()
        };
        let overlay = &mut board.overlay;
        overlay.found = sites_of(&emphasis.found);
        overlay.grounds = sites_of(&emphasis.grounds);
        overlay.grounds.retain(|site| !overlay.found.contains(site));
        overlay.rule_cells = places(&emphasis.rule_cells);
        overlay.broken_cells = places(&emphasis.broken_cells);
        for assertion in emphasis.supposed.iter().flat_map(|&fact| self.speaker.assertions(&[fact])) {
            overlay
                .supposed
                .extend(assertion.value().and_then(|value| mark(assertion.subject, &value, bare)));
        }
        Ok(Some(Figure::Board(Box::new(board))))
    }

    fn draw_subject(
        &self,
        var: Var,
        subject: &Subject,
        emphasis: &Emphasis,
        bare: &Picture,
        board: &mut AnnotatedBoard,
    ) {
        let known = &self.sheet.known;
        let least = subject.value(known.low(var));
        let is_settled = self.sheet.is_settled(var);
        // A count is drawn as far as it is certain, as the first of two bridges is.
        let is_begun = subject.style == FactStyle::Line && least.as_i64().is_some_and(|count| count > 0);
        let is_area = self.speaker.vocabulary.wording(subject).is_some_and(|it| it.item.at.is_some());
        if is_settled || is_begun {
            let is_unspoken = known.describe(var).any(|fact| self.speaker.vocabulary.is_unspoken(fact));
            if let Some(mark) = mark(subject, &least, bare).filter(|_| !is_unspoken) {
                let is_drawn_by_kind = subject.slot.is_some() && self.easel.is_drawn;
                board.write_in(mark, bare, is_drawn_by_kind);
            } else if subject.style == FactStyle::Label && subject.is_yes_or_no() && is_yes(&least) && is_area
            {
                board.overlay.settled.extend(outline(&subject.cells, bare));
            }
            return;
        }
        let is_narrowed = !var.is_wide() && known.word(var) != var.all();
        let Some(place) =
            subject.cell().map(place).filter(|&it| bare.cell(it).is_some_and(|it| it.text.is_empty()))
        else {
            return;
        };
        if subject.style != FactStyle::Number || !is_narrowed {
            return;
        }
        let struck =
            emphasis.struck.iter().filter(|fact| fact.var() == var).fold(0, |bits, it| bits | it.bits());
        let shown = known.word(var) | struck;
        if shown.count_ones() > MOST_PENCIL_MARKS {
            return;
        }
        // Each value keeps its own corner of the cell, if there are corners enough.
        let has_corners = var.size() <= MOST_PENCIL_MARKS;
        for (rank, value) in bits_of(shown).enumerate() {
            board.overlay.pencil.push(PencilMark {
                place,
                position: if has_corners { value as usize } else { rank },
                positions: if has_corners { var.size() } else { shown.count_ones() } as usize,
                text: pencilled(&subject.value(value.into())),
                state: match var.is(value) {
                    _ if struck >> value & 1 == 1 => CandidateState::Struck,
                    candidate if emphasis.focus.contains(&candidate) => CandidateState::Ground,
                    _ => CandidateState::Open,
                },
            });
        }
    }
}
