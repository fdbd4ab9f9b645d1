//! What is drawn over the cells: coloured lines, dots, small arrows and shapes.

use super::read::{Numbering, items, text};
use super::{Circle, Picture, Place};
use crate::diagnostic::{Code, Fault, Faulty};
use crate::value::Value;

/// A point on the board or beside it, measured from the middle of the first cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    /// In units of which `Spot::CELL` make a cell.
    pub down: i64,
    pub right: i64,
}

impl Spot {
    pub const CELL: i64 = 120;

    /// The sum of the two places that it lies between, or twice the one that it lies in.
    /// `None` above the first row's middle and to the left of the first column's.
    pub fn doubled(self) -> Option<Place> {
        let halves = |units: i64| usize::try_from((units + Spot::CELL / 4).div_euclid(Spot::CELL / 2)).ok();
        Some(Place::new(halves(self.down)?, halves(self.right)?))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dot {
    pub at: Spot,
    pub circle: Circle,
    /// Small texts within it.
    pub texts: Vec<String>,
}

/// A small arrow in a cell or beside the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SmallArrow {
    /// From 0; -1, the height and the width are beside the board.
    pub row: isize,
    pub column: isize,
    /// Each is -1, 0 or 1, and they are not both 0.
    pub down: isize,
    pub right: isize,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StrokeStyle {
    Broad,
    Thin,
    Dashed,
    /// As wide as a circle, and white within.
    Pill,
}

/// A coloured line through the middles of cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stroke {
    pub places: Vec<Place>,
    pub color: usize,
    pub style: StrokeStyle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellShape {
    /// The half of a cell at one of its corners.
    Triangle {
        is_low: bool,
        is_right: bool,
    },
    Square,
    Diamond,
    Minimum,
    Maximum,
}

impl CellShape {
    pub(super) fn named(name: &Value) -> Faulty<Self> {
        Ok(match name.as_str() {
            Some("◤") => CellShape::Triangle { is_low: false, is_right: false },
            Some("◥") => CellShape::Triangle { is_low: false, is_right: true },
            Some("◣") => CellShape::Triangle { is_low: true, is_right: false },
            Some("◢") => CellShape::Triangle { is_low: true, is_right: true },
            Some("square") => CellShape::Square,
            Some("diamond") => CellShape::Diamond,
            Some("minimum") => CellShape::Minimum,
            Some("maximum") => CellShape::Maximum,
            _ => return Err(name.is_not("a shape: ◤, ◥, ◣, ◢, square, diamond, minimum or maximum")),
        })
    }
}

/// The items of a list, or the one value, as the texts that are not blank.
pub(super) fn texts(value: &Value) -> Vec<String> {
    const MOST_TEXTS: usize = 9;
    let mut all = match value.as_array() {
        Some(list) => list.iter().take(MOST_TEXTS).map(|item| text(&item)).collect(),
        None => vec![text(value)],
    };
    all.retain(|text| !text.is_empty());
    all
}

impl Picture {
    fn too_far_out(&self, value: &Value) -> Box<Fault> {
        let message =
            format!("{value} is too far from the picture's board of {} by {}", self.height, self.width);
        Fault::unplaced(Code::NoSuchItem, message).blame(value.place())
    }

    /// From a row and a column that may be fractions, or from cells, whose middle it then is.
    fn spot(&self, value: &Value) -> Faulty<Spot> {
        const WANTED: &str = "a point such as [2, 3.5], or the cells that it lies between";
        let parts = items(value, WANTED)?;
        if let [row, column] = &parts[..]
            && let Some((row, column)) = row.as_ratio().zip(column.as_ratio())
        {
            let units = |number: crate::value::Ratio, cells: usize| {
                let number = number.num as f64 / number.den as f64;
                let is_on_board = (0.5..=cells as f64 + 0.5).contains(&number);
                is_on_board.then(|| ((number - 1.0) * Spot::CELL as f64).round() as i64)
            };
            let (down, right) = units(row, self.height)
                .zip(units(column, self.width))
                .ok_or_else(|| self.too_far_out(value))?;
            return Ok(Spot { down, right });
        }
        let places: Vec<Place> = self.line(value)?.into_iter().flatten().collect();
        if places.is_empty() {
            return Err(value.is_not(WANTED));
        }
        let mean = |part: fn(&Place) -> usize| {
            places.iter().map(|place| part(place) as i64).sum::<i64>() * Spot::CELL / places.len() as i64
        };
        Ok(Spot { down: mean(|place| place.row), right: mean(|place| place.column) })
    }

    /// From a list of points, or from a map that gives each point its text or whether it has a dot.
    pub(super) fn add_dots(&mut self, circle: Circle, value: &Value) -> Faulty<()> {
        let array = value.as_array().ok_or_else(|| value.is_not("a list of points, or a map by point"))?;
        for (key, item) in array.entries().filter(|(_, item)| !item.is_open()) {
            let (point, texts) = match item {
                _ if array.is_list() => (item, Vec::new()),
                Value::None | Value::Bool(false, _) => continue,
                Value::Bool(true, _) => (key, Vec::new()),
                _ => (key, texts(&item)),
            };
            self.dots.push(Dot { at: self.spot(&point)?, circle, texts });
        }
        Ok(())
    }

    pub(super) fn add_pointers(&mut self, value: &Value) -> Faulty<()> {
        const WANTED: &str = "[cell, step] or [cell, step, text]";
        for item in items(value, "a list of [cell, step, text]")?.iter().filter(|item| !item.is_open()) {
            let parts = items(item, WANTED)?;
            let [cell, step, rest @ ..] = &parts[..] else { return Err(item.is_not(WANTED)) };
            let (row, column) = cell.as_cell().ok_or_else(|| cell.is_not("a cell such as [2, 3]"))?;
            if !(0..=self.height as i64 + 1).contains(&row) || !(0..=self.width as i64 + 1).contains(&column)
            {
                return Err(self.too_far_out(cell));
            }
            let (down, right) = match step.as_cell() {
                Some((down @ -1..=1, right @ -1..=1)) if (down, right) != (0, 0) => (down, right),
                _ => return Err(step.is_not("a step to a cell that touches, such as [0, 1] or [-1, 1]")),
            };
            self.pointers.push(SmallArrow {
                row: row as isize - 1,
                column: column as isize - 1,
                down: down as isize,
                right: right as isize,
                text: rest.first().map_or(String::new(), text),
            });
        }
        Ok(())
    }

    pub(super) fn add_strokes(&mut self, value: &Value) -> Faulty<()> {
        const WANTED: &str = "[cells, colour] or [cells, colour, style]";
        let mut colors = Numbering::default();
        for item in items(value, "a list of [cells, colour]")?.iter().filter(|item| !item.is_open()) {
            let parts = items(item, WANTED)?;
            let [cells, color, rest @ ..] = &parts[..] else { return Err(item.is_not(WANTED)) };
            let style = match rest.first().map(|style| (style, style.as_str())) {
                None | Some((_, Some("broad"))) => StrokeStyle::Broad,
                Some((_, Some("thin"))) => StrokeStyle::Thin,
                Some((_, Some("dashed"))) => StrokeStyle::Dashed,
                Some((_, Some("pill"))) => StrokeStyle::Pill,
                Some((style, _)) => return Err(style.is_not("a style: broad, thin, dashed or pill")),
            };
            let places = self.line(cells)?.into_iter().flatten().collect();
            self.strokes.push(Stroke { places, color: colors.color(color), style });
        }
        Ok(())
    }
}
