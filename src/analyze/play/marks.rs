//! The ways in which a player marks a board. They follow from the layers of `[draw]` that show the answer.

use super::hints::GameHint;
use crate::diagnostic::{Code, Fault};
use crate::eval::{Eval, Stop, Valued};
use crate::file::{Binding, In};
use crate::lang::Expr;
use crate::picture::{CellShape, Circle, DrawLayer, Fill, MarkSite, Picture, PictureCell, Place, cell_text};
use crate::value::{Lattice, Value, Wanted};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::Serialize;

/// The most things that a player can be offered for one cell.
pub const MOST_CHOICES: usize = 400;
const MOST_CELLS: usize = 10_000;
/// For finding out what a cell could hold.
const STEPS: u64 = 2_000_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum WaySort {
    Text,
    Fill,
    Circle,
    Shape,
    /// Between the middles of cells.
    Line,
    /// Along the sides of cells.
    Border,
    /// In a form, beside any picture.
    Field,
}

/// One way of marking, such as shading. A spot holds 0 for nothing, or one more than the position of a choice.
#[derive(Serialize)]
pub struct MarkWay {
    pub sort: WaySort,
    /// Each is two rows and columns from 0: a cell twice, the cells at the ends of a line, or the corners at the
    /// ends of a border. Fields have none.
    pub spots: Vec<[usize; 4]>,
    /// What each field is called.
    pub names: Vec<String>,
    pub choices: Vec<String>,
    pub answer: Vec<usize>,
}

#[derive(Serialize)]
pub struct MarkGame {
    pub ways: Vec<MarkWay>,
    pub hints: Vec<GameHint>,
}

/// What a kind says or implies about how it is played.
#[derive(Default)]
pub struct PlayedLayers {
    pub layers: Vec<DrawLayer>,
    /// What may be written in a cell, as far as that is known.
    pub texts: Vec<String>,
    pub is_switched_off: bool,
}

fn sort_of(layer: DrawLayer) -> Option<WaySort> {
    use DrawLayer::*;
    Some(match layer {
        Values | Clues => WaySort::Text,
        Shade | Walls | Colors => WaySort::Fill,
        Circles(_) => WaySort::Circle,
        Shapes => WaySort::Shape,
        Links | Loop | Paths => WaySort::Line,
        Outline | Regions | Borders | Pieces | Cages => WaySort::Border,
        _ => return None,
    })
}

impl PlayedLayers {
    /// The unknowns must be open.
    pub fn new(eval: &mut Eval) -> Valued<Self> {
        let program = eval.program;
        let shows_answer = |entry: &&In<Expr>| {
            program.reaches(entry.document, entry.item, |binding| matches!(binding, Binding::Variable(_)))
        };
        let mut entries: Vec<In<Expr>> = program.draw.iter().filter(shows_answer).copied().collect();
        let settings = || program.loaded.documents.iter().map(|document| &document.play).enumerate().rev();
        let named = settings().find_map(|(_, play)| play.layers.as_ref());
        for (name, span) in named.into_iter().flatten() {
            if !entries.iter().any(|it| it.name == name && DrawLayer::named(name).and_then(sort_of).is_some())
            {
                let fault = Fault::new(Code::BadValue, *span, format!("a player cannot fill in `{name}`"));
                return Err(fault
                    .help("name layers of [draw] that put the answer on cells, lines or borders")
                    .into());
            }
        }
        entries.retain(|entry| named.is_none_or(|names| names.iter().any(|(name, _)| name == entry.name)));
        let mut layers: Vec<DrawLayer> =
            entries.iter().filter_map(|entry| DrawLayer::named(entry.name)).collect();
        if named.is_none() {
            drop_decoration(&mut layers);
        }
        let is_text =
            |entry: &&In<Expr>| DrawLayer::named(entry.name).and_then(sort_of) == Some(WaySort::Text);
        let values = match settings().find_map(|(document, play)| Some((document, play.choices.as_ref()?))) {
            Some((document, choices)) => listed_choices(eval, document, choices)?,
            None => {
                entries.iter().find(is_text).map_or(Ok(Vec::new()), |&entry| possible_values(eval, entry))?
            }
        };
        let texts = values.iter().map(cell_text).filter(|text| !text.is_empty()).collect();
        Ok(PlayedLayers { layers, texts, is_switched_off: named.is_some_and(Vec::is_empty) })
    }

    /// `None` if some of the answer cannot be marked on the board.
    pub fn game(&self, blank: &Picture, solved: &Picture) -> Option<MarkGame> {
        let sorts: IndexSet<WaySort> = self.layers.iter().filter_map(|&layer| sort_of(layer)).collect();
        if sorts.is_empty()
            || blank.lattice != Lattice::Squares
            || !(1..=MOST_CELLS).contains(&blank.cells.len())
        {
            return None;
        }
        let mut ways = Vec::new();
        for sort in sorts {
            let (spots, choices) = match sort {
                WaySort::Line => line_spots(blank, solved)?,
                WaySort::Border => {
                    (border_spots(blank, self.layers.contains(&DrawLayer::Outline)), vec!["1".into()])
                }
                _ => (cell_spots(sort, blank, solved), self.choices(sort, blank, solved)?),
            };
            let mut way = MarkWay { sort, spots, names: Vec::new(), choices, answer: Vec::new() };
            way.answer = way.read(solved);
            ways.push(way);
        }
        ways.retain(|way| !way.choices.is_empty());
        let has_marks = ways.iter().flat_map(|way| &way.answer).any(|&value| value > 0);
        has_marks.then_some(MarkGame { ways, hints: Vec::new() })
    }

    /// All that a cell could hold, since offering only what the answer has would give some of it away.
    fn choices(&self, sort: WaySort, blank: &Picture, solved: &Picture) -> Option<Vec<String>> {
        let added = solved.cells.iter().zip(&blank.cells).filter(|(_, blank)| look(sort, blank).is_none());
        let mut used: Vec<String> = added.filter_map(|(cell, _)| look(sort, cell)).collect();
        used.sort();
        let numbers: Option<Vec<usize>> = used.iter().map(|text| text.parse().ok()).collect();
        let mut all: IndexSet<String> = match (sort, numbers.and_then(|all| all.into_iter().max())) {
            (WaySort::Text, _) if !self.texts.is_empty() => self.texts.iter().cloned().collect(),
            (WaySort::Text, Some(most @ ..=MOST_CHOICES)) => (1..=most).map(|it| it.to_string()).collect(),
            (WaySort::Shape, _) if used.iter().any(|it| TRIANGLES.contains(&&**it)) => {
                TRIANGLES.map(String::from).into()
            }
            _ => IndexSet::new(),
        };
        all.extend(used);
        (all.len() <= MOST_CHOICES).then(|| all.into_iter().collect())
    }
}

/// Leaves out the layers that most likely only follow from the others, as a fillomino's borders do.
fn drop_decoration(layers: &mut Vec<DrawLayer>) {
    let has = |sort| layers.iter().any(|&layer| sort_of(layer) == Some(sort));
    let (has_text, has_others) = (has(WaySort::Text), has(WaySort::Border) || has(WaySort::Line));
    layers.retain(|&layer| match sort_of(layer) {
        Some(WaySort::Line | WaySort::Border) => !has_text,
        _ => layer != DrawLayer::Colors || !(has_text || has_others),
    });
}

fn listed_choices<'p>(eval: &mut Eval<'p>, document: usize, choices: &'p Expr) -> Valued<Vec<Value>> {
    let value = eval.within(document, &[], |eval| eval.known(choices, "`choices`"))?;
    let list = value.as_list().filter(|list| list.len <= MOST_CHOICES as u128);
    let wanted = format!("a list of at most {MOST_CHOICES} values");
    Ok(list.ok_or_else(|| value.is_not(Wanted::List(&wanted)).at(choices.span))?.to_vec()?)
}

/// The values that a layer could give its cells. Empty if that cannot be worked out without a solution.
fn possible_values<'p>(eval: &mut Eval<'p>, entry: In<'p, Expr>) -> Valued<Vec<Value>> {
    let found = eval.with_step_limit(STEPS, |eval| {
        let (layer, _) =
            eval.within(entry.document, &[], |eval| eval.attempt(|eval| eval.eval(entry.item)))?;
        let mut values = IndexSet::<Value>::new();
        let items =
            layer.and_then(|layer| layer.as_array()).map_or(Ok(Vec::new()), |array| array.to_vec())?;
        for item in items.iter().filter(|item| item.is_open()) {
            let cases = eval.known_cases(item, MOST_CHOICES)?.ok_or(Stop::Undefined)?;
            values.extend(cases.into_iter().map(|(_, value)| value));
        }
        Ok(Vec::from_iter(values))
    });
    let mut values = match found {
        Err(Stop::Halt(halt)) => return Err(halt.into()),
        found => found.unwrap_or_default(),
    };
    values.sort_by_key(Value::as_ratio);
    Ok(values)
}

const TRIANGLES: [&str; 4] = ["◤", "◥", "◣", "◢"];

/// What a cell has of one sort of mark, by the name that the page draws it from.
fn look(sort: WaySort, cell: &PictureCell) -> Option<String> {
    let name = match (sort, cell.fill) {
        (WaySort::Text, _) => return Some(cell.text.clone()).filter(|text| !text.is_empty()),
        (WaySort::Fill, Fill::Color(color)) => return Some(color.to_string()),
        (WaySort::Fill, Fill::Shade | Fill::Wall) => "shade",
        (WaySort::Circle, _) => circle_name(cell.circle?),
        (WaySort::Shape, _) => match cell.shape? {
            CellShape::Triangle { is_low, is_right } => {
                TRIANGLES[2 * usize::from(is_low) + usize::from(is_right)]
            }
            CellShape::Square => "■",
            CellShape::Diamond => "◇",
            CellShape::Minimum => "∨",
            CellShape::Maximum => "∧",
        },
        _ => return None,
    };
    Some(name.into())
}

pub fn circle_name(circle: Circle) -> &'static str {
    match circle {
        Circle::White => "white",
        Circle::Gray => "gray",
        Circle::Black => "black",
    }
}

fn spot(from: Place, to: Place) -> [usize; 4] {
    let (from, to) = (from.min(to), from.max(to));
    [from.row, from.column, to.row, to.column]
}

/// The corners at the ends of the side that a cell shares with the one above it or to its left.
fn side_spot(first: Place, second: Place) -> [usize; 4] {
    spot(second, if first.row == second.row { second.below() } else { second.right() })
}

pub fn spot_of(site: MarkSite) -> [usize; 4] {
    match site {
        MarkSite::Cell(place) => spot(place, place),
        MarkSite::Link(from, to) => spot(from, to),
        MarkSite::Border(first, second) => side_spot(first, second),
    }
}

fn cell_spots(sort: WaySort, blank: &Picture, solved: &Picture) -> Vec<[usize; 4]> {
    let is_printed =
        |cell: &PictureCell| cell.fill == Fill::Wall || sort != WaySort::Fill && !cell.text.is_empty();
    let is_marked = |place: Place| solved.cell(place).is_some_and(|cell| look(sort, cell).is_some());
    let free = || blank.places().filter(|(_, cell)| look(sort, cell).is_none());
    // Printed cells are out of play, unless the answer shows that this genre marks them.
    let marks_print = free().any(|(place, cell)| is_printed(cell) && is_marked(place));
    free().filter(|(_, cell)| marks_print || !is_printed(cell)).map(|(place, _)| spot(place, place)).collect()
}

/// Lines join neighbours. If some are longer, as bridges are, they join the cells at which any line ends.
fn line_spots(blank: &Picture, solved: &Picture) -> Option<(Vec<[usize; 4]>, Vec<String>)> {
    let links = link_counts(solved);
    let are_long = links
        .keys()
        .any(|[row, column, to_row, to_column]| row.abs_diff(*to_row) + column.abs_diff(*to_column) > 1);
    let ends: IndexSet<Place> = solved.links.iter().flat_map(|link| [link.from, link.to]).collect();
    let is_node = |place: Place| {
        ends.contains(&place) || !are_long && blank.cell(place).is_some_and(|cell| cell.fill != Fill::Wall)
    };
    let mut spots = IndexSet::new();
    for (from, _) in blank.places().filter(|&(place, _)| is_node(place)) {
        let reach = if are_long { blank.height.max(blank.width) as isize } else { 1 };
        for (down, right) in [(0, 1), (1, 0)] {
            let to = (1..=reach).map(|far| from.moved(down * far, right * far)).find(|&to| is_node(to));
            spots.extend(to.map(|to| spot(from, to)));
        }
    }
    if !links.keys().all(|link| spots.contains(link)) {
        return None;
    }
    let printed = link_counts(blank);
    spots.retain(|spot| !printed.contains_key(spot));
    let most = links.values().copied().max().unwrap_or(1).max(if are_long { 2 } else { 1 });
    (most <= 4).then(|| (spots.into_iter().collect(), (1..=most).map(|count| count.to_string()).collect()))
}

fn link_counts(picture: &Picture) -> FxHashMap<[usize; 4], usize> {
    let links = picture.links.iter().filter(|link| link.from != link.to);
    links.map(|link| (spot(link.from, link.to), link.count)).collect()
}

fn has_border(picture: &Picture, first: Place, second: Place) -> bool {
    let differs = |part: fn(&PictureCell) -> Option<usize>| {
        let (one, other) = (picture.cell(first).and_then(part), picture.cell(second).and_then(part));
        one.zip(other).is_some_and(|(one, other)| one != other)
    };
    picture.is_outlined(first, second)
        || picture.is_bordered(first, second)
        || differs(|cell| cell.region)
        || differs(|cell| cell.piece)
        || differs(|cell| cell.cage)
}

/// An outline may also run along the rim.
fn border_spots(blank: &Picture, has_rim: bool) -> Vec<[usize; 4]> {
    let is_open = |place: Place| blank.cell(place).is_some_and(|cell| has_rim || cell.fill != Fill::Wall);
    let mut spots = Vec::new();
    for second in
        (0..=blank.height).flat_map(|row| (0..=blank.width).map(move |column| Place::new(row, column)))
    {
        for first in [second.above(), second.left()] {
            let open = usize::from(is_open(first)) + usize::from(is_open(second));
            if (open == 2 || open == 1 && has_rim) && !has_border(blank, first, second) {
                spots.push(side_spot(first, second));
            }
        }
    }
    spots
}

impl MarkWay {
    /// What a picture has at each spot.
    pub fn read(&self, picture: &Picture) -> Vec<usize> {
        let links = link_counts(picture);
        let value = |spot: &[usize; 4]| {
            let place = Place::new(spot[0], spot[1]);
            match self.sort {
                WaySort::Line => links.get(spot).copied().unwrap_or(0),
                WaySort::Border if spot[0] == spot[2] => has_border(picture, place.above(), place).into(),
                WaySort::Border => has_border(picture, place.left(), place).into(),
                sort => {
                    picture.cell(place).and_then(|cell| look(sort, cell)).map_or(0, |it| self.value_of(&it))
                }
            }
        };
        self.spots.iter().map(value).collect()
    }

    pub fn value_of(&self, choice: &str) -> usize {
        self.choices.iter().position(|other| other == choice).map_or(0, |at| at + 1)
    }
}
