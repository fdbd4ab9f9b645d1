//! Reads the value of each key of `[draw]` into a picture.

use super::layer::DrawLayer;
use super::marks::texts;
use super::{
    BoardSide, BorderSign, COLORS, CellLink, CellShape, Fill, GraphNode, Picture, PictureCell,
    PictureHeading, Place, speaks_of_plan,
};
use crate::diagnostic::{Code, Fault, Faulty, harmless, shortened};
use crate::eval::{Eval, Stop, Valued};
use crate::file::{Binding, DRAW_KEYS, Program};
use crate::value::{Keys, Lattice, Value, Wanted};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// Larger boards are not drawn.
const MOST_CELLS: usize = 1 << 21;
/// In characters.
const LONGEST_TITLE: usize = 120;
const LONGEST_RULES: usize = 4000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PictureStage {
    /// Without the layers that speak of the answer.
    Blank,
    /// Without those that speak of the state, too.
    Backdrop,
    /// Without the layers that need an unknown which is still open.
    Partial,
    Solved,
}

/// `None` if there is nothing to draw, or the board has a side beyond `longest_side`.
pub fn picture(eval: &mut Eval, stage: PictureStage, longest_side: usize) -> Valued<Option<Picture>> {
    let keeps_state = eval.program.is_plan && stage != PictureStage::Backdrop;
    let is_partial = stage == PictureStage::Partial;
    let is_answer =
        |binding| speaks_of_plan(binding) || !keeps_state && matches!(binding, Binding::Variable(_));
    let program = eval.program;
    let mut picture = Picture {
        lattice: program.loaded.lattice(),
        has_lines: true,
        heading: heading(program),
        ..Picture::default()
    };
    let mut nodes = Numbering::default();
    // In this order each layer finds the board, and covers those before it.
    for entry in DRAW_KEYS.iter().filter_map(|key| program.draw.iter().find(|entry| entry.name == *key)) {
        let Some(layer) = DrawLayer::named(entry.name) else { continue };
        let sets_size = layer == DrawLayer::Board;
        // A file's own `about` says more than the `rules` of its kind.
        let later = &program.loaded.documents[entry.document + 1..];
        if layer == DrawLayer::Rules && later.iter().any(|document| document.about.is_some()) {
            continue;
        }
        if matches!(stage, PictureStage::Blank | PictureStage::Backdrop)
            && !sets_size
            && program.reaches(entry.document, entry.item, is_answer)
        {
            continue;
        }
        let attempt = eval.within(entry.document, &[], |eval| {
            eval.attempt(|eval| eval.eval_loosely(entry.item, is_partial))
        });
        let (value, _is_defined) = match attempt {
            Err(Stop::Fault(_)) if is_partial => continue,
            result => result?,
        };
        let value = value.unwrap_or_default();
        if !sets_size {
            value.check_weight().map_err(|fault| fault.at(entry.item.span))?;
        }
        let placed = |fault: Box<Fault>| fault.at(entry.item.span);
        match value {
            Value::None | Value::Open(_) => {}
            _ if !sets_size => picture.add(layer, &value, &mut nodes).map_err(placed)?,
            _ if !picture.set_board(&value, longest_side).map_err(placed)? => return Ok(None),
            _ => {}
        }
        eval.spend(picture.cells.len())?;
    }
    Ok(Some(picture).filter(|picture| !picture.cells.is_empty() || !picture.nodes.is_empty()))
}

/// The file's title and what it is about, or else those of its last kind that has them.
fn heading(program: &Program) -> PictureHeading {
    let latest = || program.loaded.documents.iter().rev();
    let title = latest().find_map(|document| document.title.as_deref()).unwrap_or("");
    let about = latest().find_map(|document| document.about.as_deref()).unwrap_or("");
    let title = harmless(&shortened(title, LONGEST_TITLE)).replace(['\n', '\t'], " ");
    PictureHeading { title, rules: harmless(&shortened(about, LONGEST_RULES)).into(), is_wanted: false }
}

pub fn text(value: &Value) -> String {
    match value {
        Value::None | Value::Open(_) | Value::Bool(false, _) => String::new(),
        Value::Bool(true, _) => "*".into(),
        _ if matches!(value.as_str(), Some("." | "-" | "_" | " ")) => String::new(),
        _ => shortened(&one_line(value), 24),
    }
}

fn one_line(value: &Value) -> String {
    harmless(&value.to_string()).replace(['\n', '\t'], " ")
}

pub fn is_set(value: &Value) -> bool {
    value.as_ratio().map_or(!text(value).is_empty(), |number| number.num != 0)
}

pub(super) fn items(value: &Value, wanted: &str) -> Faulty<Vec<Value>> {
    value.as_array().ok_or_else(|| value.is_not(wanted))?.to_vec()
}

/// An item of `links`, `borders` or `signs`.
struct BetweenCells {
    from: Place,
    to: Place,
    value: Value,
}

impl Picture {
    /// `None` for a cell that is not known yet.
    fn place(&self, cell: &Value) -> Faulty<Option<Place>> {
        if cell.is_open() {
            return Ok(None);
        }
        let (row, column) = cell.as_cell().ok_or_else(|| cell.is_not("a cell such as [2, 3]"))?;
        if (1..=self.height as i64).contains(&row) && (1..=self.width as i64).contains(&column) {
            return Ok(Some(Place::new(row as usize - 1, column as usize - 1)));
        }
        let fault = Fault::unplaced(
            Code::NoSuchItem,
            format!("the cell {cell} is not on the picture's board of {} by {}", self.height, self.width),
        );
        Err(fault.help("under [draw], `board` is a grid or [height, width]").blame(cell.place()))
    }

    /// Paints from a grid or a map by cell, or from a list of cells, each of which then has `true`.
    fn paint(&mut self, value: &Value, mut paint: impl FnMut(&mut PictureCell, &Value)) -> Faulty<()> {
        let array = value
            .as_array()
            .ok_or_else(|| value.is_not(Wanted::Grid("a grid, a map by cell, or a list of cells")))?;
        for (key, item) in array.entries() {
            let (cell, item) = if array.is_list() { (item, Value::bool(true)) } else { (key, item) };
            if let Some(place) = self.place(&cell)? {
                paint(self.cell_mut(place), &item);
            }
        }
        Ok(())
    }

    pub(super) fn line(&self, cells: &Value) -> Faulty<Vec<Option<Place>>> {
        items(cells, "a list of cells")?.iter().map(|cell| self.place(cell)).collect()
    }

    fn lines(&self, value: &Value) -> Faulty<Vec<Vec<Place>>> {
        let known = |cells: &Value| Ok(self.line(cells)?.into_iter().map_while(|place| place).collect());
        items(value, "a list of lists of cells")?.iter().map(known).collect()
    }

    fn add_path(&mut self, cells: &Value, is_closed: bool) -> Faulty<()> {
        let places = self.line(cells)?;
        let onward = places.iter().skip(1).chain(places.first().filter(|_| is_closed));
        for (&from, &to) in places.iter().zip(onward) {
            self.links.extend(from.zip(to).map(|(from, to)| CellLink { from, to, count: 1 }));
        }
        Ok(())
    }

    /// Each item is `[cell, cell]` or `[cell, cell, something]`. A map has the something under the two cells.
    fn between(&self, value: &Value) -> Faulty<Vec<BetweenCells>> {
        let mut found = Vec::new();
        let array = value.as_array().ok_or_else(|| value.is_not("a list of [cell, cell, ...]"))?;
        array.size()?;
        for (key, item) in array.entries() {
            let is_by_pair = key.as_array().is_some() && key.as_cell().is_none();
            let (item, otherwise) = if is_by_pair { (key, item) } else { (item, Value::int(1)) };
            let parts = items(&item, "[cell, cell, ...]")?;
            let [from, to, rest @ ..] = &parts[..] else { return Err(item.is_not("[cell, cell, ...]")) };
            if let Some((from, to)) = self.place(from)?.zip(self.place(to)?) {
                found.push(BetweenCells { from, to, value: rest.first().cloned().unwrap_or(otherwise) });
            }
        }
        Ok(found)
    }

    /// Changes each cell that the value picks out.
    fn pick(&mut self, value: &Value, change: impl Fn(&mut PictureCell)) -> Faulty<()> {
        self.paint(value, |cell, item| {
            if !item.is_open() && is_set(item) {
                change(cell);
            }
        })
    }

    /// Changes each cell that the value gives something other than a blank.
    fn label(&mut self, value: &Value, mut change: impl FnMut(&mut PictureCell, &Value)) -> Faulty<()> {
        self.paint(value, |cell, item| {
            if !item.is_open() && !text(item).is_empty() {
                change(cell, item);
            }
        })
    }

    /// `nodes` are those of the graph, which the layers after them refer to.
    fn add(&mut self, layer: DrawLayer, value: &Value, nodes: &mut Numbering) -> Faulty<()> {
        if layer.needs_squares() && self.lattice != Lattice::Squares && value.weight() > 0 {
            let fault = Fault::unplaced(Code::BadValue, "this can be drawn only on a board of squares");
            return Err(fault.help("among hexagons and triangles, put it in the cells or in `signs`"));
        }
        let mut labels = Numbering::default();
        match layer {
            // `set_board` reads it.
            DrawLayer::Board => {}
            DrawLayer::Lines => self.has_lines = is_set(value),
            DrawLayer::Compact => self.is_compact = is_set(value),
            DrawLayer::Dots => self.has_dots = is_set(value),
            DrawLayer::Outside => self.pick(value, |cell| cell.is_outside = true)?,
            DrawLayer::Shade => self.pick(value, |cell| cell.fill = Fill::Shade)?,
            DrawLayer::Walls => self.pick(value, |cell| cell.fill = Fill::Wall)?,
            DrawLayer::Circles(circle) => self.pick(value, |cell| cell.circle = Some(circle))?,
            DrawLayer::Outline => {
                for cell in &mut self.cells {
                    cell.is_enclosed = Some(false);
                }
                self.paint(value, |cell, item| cell.is_enclosed = (!item.is_open()).then(|| is_set(item)))?
            }
            DrawLayer::Tint => self.label(value, |cell, item| cell.tint = Some(labels.color(item)))?,
            DrawLayer::Colors => {
                self.label(value, |cell, item| cell.fill = Fill::Color(labels.color(item)))?
            }
            DrawLayer::Pieces => self.label(value, |cell, item| cell.piece = Some(labels.number(item)))?,
            DrawLayer::Regions => {
                self.paint(value, |cell, item| cell.region = (!item.is_open()).then(|| labels.number(item)))?
            }
            DrawLayer::Notes => self.label(value, |cell, item| cell.note = text(item))?,
            DrawLayer::Values | DrawLayer::Clues => self.label(value, |cell, item| {
                cell.text = text(item);
                cell.is_clue = layer == DrawLayer::Clues;
            })?,
            DrawLayer::Clusters => self.paint(value, |cell, item| {
                if !item.is_open() {
                    cell.cluster = texts(item);
                    cell.is_clue |= !cell.cluster.is_empty();
                }
            })?,
            DrawLayer::Shapes => self.add_shapes(value)?,
            DrawLayer::Borders => self.add_borders(value)?,
            DrawLayer::Strokes => self.add_strokes(value)?,
            DrawLayer::SmallDots(circle) => self.add_dots(circle, value)?,
            DrawLayer::Pointers => self.add_pointers(value)?,
            DrawLayer::Rules => {
                self.heading.rules = harmless(&shortened(&value.to_string(), LONGEST_RULES)).into()
            }
            DrawLayer::Titled => self.heading.is_wanted = is_set(value),
            DrawLayer::Cages => self.add_cages(value)?,
            DrawLayer::Bands => self.bands = self.lines(value)?,
            DrawLayer::Arrows => self.arrows = self.lines(value)?,
            DrawLayer::Paths => {
                for path in items(value, "a list of lists of cells")? {
                    self.add_path(&path, false)?;
                }
            }
            DrawLayer::Loop => self.add_path(value, true)?,
            DrawLayer::Links => {
                for BetweenCells { from, to, value } in self.between(value)? {
                    if let Some(Ok(count @ 1..)) = value.as_i64().map(usize::try_from) {
                        self.links.push(CellLink { from, to, count });
                    }
                }
            }
            DrawLayer::Signs => {
                for BetweenCells { from, to, value } in self.between(value)? {
                    self.signs.push(BorderSign { from, to, text: text(&value) });
                }
            }
            DrawLayer::Margin(side) => self.add_margin(side, value)?,
            DrawLayer::Nodes => {
                nodes.values.extend(items(value, "a list of nodes")?);
                self.nodes =
                    nodes.values.iter().map(|node| GraphNode { name: one_line(node), color: None }).collect();
            }
            DrawLayer::NodeColors => self.color_nodes(value, nodes)?,
            DrawLayer::Edges => self.edges = edges(value, nodes)?,
        }
        Ok(())
    }

    fn add_shapes(&mut self, value: &Value) -> Faulty<()> {
        let mut outcome = Ok(());
        self.label(value, |cell, name| match CellShape::named(name) {
            Ok(shape) => cell.shape = Some(shape),
            Err(fault) => outcome = Err(fault),
        })?;
        outcome
    }

    fn add_borders(&mut self, value: &Value) -> Faulty<()> {
        for BetweenCells { from, to, value } in self.between(value)? {
            let first = from.min(to);
            let is_there = !value.is_open() && is_set(&value);
            let second = self.neighbors(first).find(|&near| near == from.max(to));
            match second {
                Some(second) if second == first.right() => self.cell_mut(first).has_border_right |= is_there,
                Some(second) if second == first.below() => self.cell_mut(first).has_border_below |= is_there,
                Some(_) => self.cell_mut(first).has_border_below_left |= is_there,
                None => {
                    let cell = |place: Place| Value::cell(place.row as i64 + 1, place.column as i64 + 1);
                    return Err(Value::pair(cell(from), cell(to)).is_not("two cells that lie side by side"));
                }
            }
        }
        Ok(())
    }

    fn add_cages(&mut self, value: &Value) -> Faulty<()> {
        for (at, cage) in items(value, "a list of [label, cells]")?.iter().enumerate() {
            let [label, cells] =
                items(cage, "[label, cells]")?.try_into().map_err(|_| cage.is_not("[label, cells]"))?;
            let places: Vec<Place> = self.line(&cells)?.into_iter().flatten().collect();
            for &place in &places {
                self.cell_mut(place).cage = Some(at);
            }
            if let Some(first) = places.into_iter().min().filter(|_| !text(&label).is_empty()) {
                self.cell_mut(first).note = text(&label);
            }
        }
        Ok(())
    }

    /// From a list in the order of the nodes, or from a map by node.
    fn color_nodes(&mut self, value: &Value, nodes: &Numbering) -> Faulty<()> {
        let colors = value.as_array().ok_or_else(|| value.is_not("a colour for each node"))?;
        let mut labels = Numbering::default();
        for (at, (key, color)) in colors.entries().enumerate().filter(|(_, (_, color))| !color.is_open()) {
            let at = if colors.is_list() { Some(at) } else { nodes.values.get_index_of(&key) };
            if let Some(node) = at.and_then(|at| self.nodes.get_mut(at)) {
                node.color = Some(labels.color(&color));
            }
        }
        Ok(())
    }

    fn add_margin(&mut self, side: BoardSide, value: &Value) -> Faulty<()> {
        let texts = |clue: &Value| match clue.as_array() {
            Some(list) => list.iter().map(|item| text(&item)).collect(),
            None => vec![text(clue)],
        };
        self.margins[side] =
            items(value, "a list with a clue for each row or column")?.iter().map(texts).collect();
        self.margins[side].resize(if side.faces_columns() { self.width } else { self.height }, Vec::new());
        Ok(())
    }

    /// Gives false if the board is too large to draw.
    fn set_board(&mut self, value: &Value, longest_side: usize) -> Faulty<bool> {
        let listed = listed_cells(value)?;
        let (height, width) = match (value.as_array().map(|array| array.keys.clone()), value.as_cell()) {
            (Some(Keys::Grid { height, width }), _) => (height as usize, width as usize),
            (_, Some((height @ 0.., width @ 0..))) => (height as usize, width as usize),
            _ if value.weight() == 0 || !listed.is_empty() => {
                let side =
                    |part: fn(&Place) -> usize| listed.iter().map(part).max().map_or(0, |last| last + 1);
                (side(|place| place.row), side(|place| place.column))
            }
            _ => return Err(value.is_not(Wanted::Grid("a grid, a list of cells or [height, width]"))),
        };
        self.height = height;
        self.width = width;
        let fits = self.height.max(1).saturating_mul(self.width.max(1)) <= MOST_CELLS
            && self.height.max(self.width) <= longest_side;
        let cell = PictureCell { is_outside: !listed.is_empty(), ..PictureCell::default() };
        self.cells = vec![cell; if fits { self.height * self.width } else { 0 }];
        for place in listed.into_iter().filter(|_| fits) {
            self.cell_mut(place).is_outside = false;
        }
        Ok(fits)
    }
}

/// The cells of a board that is a list of them, or a map from them. Any other value has none.
fn listed_cells(board: &Value) -> Faulty<Vec<Place>> {
    let Some(array) = board.as_array() else { return Ok(Vec::new()) };
    let cells = if let Keys::Other(keys) = &array.keys { keys } else { &array };
    if !cells.is_list() || cells.len == 0 || cells.item(0).as_cell().is_none() {
        return Ok(Vec::new());
    }
    cells.size()?;
    let from_zero = |number: i64| Some(u16::try_from(number).ok()?.checked_sub(1)?.into());
    let place = |cell: Value| {
        let place =
            cell.as_cell().and_then(|(row, column)| Some(Place::new(from_zero(row)?, from_zero(column)?)));
        place.ok_or_else(|| cell.is_not("a cell whose row and column count from 1"))
    };
    cells.iter().map(place).collect()
}

fn edges(value: &Value, nodes: &Numbering) -> Faulty<Vec<[usize; 2]>> {
    let end = |node: &Value| nodes.values.get_index_of(node).ok_or_else(|| node.is_not("one of the `nodes`"));
    let edge = |edge: &Value| match &items(edge, "a pair of nodes")?[..] {
        [a, b] => Ok([end(a)?, end(b)?]),
        _ => Err(edge.is_not("a pair of nodes")),
    };
    items(value, "a list of pairs of nodes")?.iter().map(edge).collect()
}

/// Numbers values in the order in which they first appear.
#[derive(Default)]
pub struct Numbering {
    values: IndexSet<Value, FxBuildHasher>,
}

impl Numbering {
    pub fn number(&mut self, label: &Value) -> usize {
        let (number, _is_new) = self.values.insert_full(label.clone());
        number
    }

    /// Names of colours, whole numbers and single letters keep their colour from one picture to the next.
    pub fn color(&mut self, label: &Value) -> usize {
        let fixed = match (label, label.as_str().map(str::as_bytes)) {
            (Value::Bool(..), _) => Some(COLORS.len() - 1),
            (_, Some(&[letter])) if letter.is_ascii_alphabetic() => {
                Some(usize::from(letter.to_ascii_uppercase() - b'A'))
            }
            (_, Some(name)) => COLORS.iter().position(|color| color.as_bytes() == name),
            _ => label.as_i64().map(|number| match usize::try_from(number) {
                Ok(number @ 1..) => number - 1,
                _ => COLORS.len() - 1 - number.unsigned_abs() as usize % COLORS.len(),
            }),
        };
        fixed.unwrap_or_else(|| self.number(label))
    }
}
