//! Reads the value of each key of `[draw]` into a picture.

use super::{Cell, Fill, Picture, Place};
use crate::diagnostic::{Code, Fault, Faulty, shortened};
use crate::eval::{Eval, Stop, Valued};
use crate::file::{Binding, DRAW_KEYS};
use crate::value::{Keys, Value};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// Larger boards are not drawn.
const MOST_CELLS: usize = 1 << 21;

/// Leaves out the layers that mention something `is_hidden`. With `is_partial`, it also leaves out those that need unknowns.
pub fn picture(
    eval: &mut Eval,
    is_hidden: impl Fn(Binding) -> bool,
    is_partial: bool,
) -> Valued<Option<Picture>> {
    let program = eval.program;
    let mut picture = Picture { has_lines: true, ..Picture::default() };
    // In this order each layer finds the board, and covers those before it.
    for entry in DRAW_KEYS.iter().filter_map(|key| program.draw.iter().find(|entry| entry.name == *key)) {
        let sets_size = entry.name == "board";
        if !sets_size && program.reaches(entry.document, entry.item, &is_hidden) {
            continue;
        }
        let value = match eval.within(entry.document, &[], |eval| {
            eval.attempt(|eval| eval.eval_loosely(entry.item, is_partial))
        }) {
            Err(Stop::Fault(_)) if is_partial => continue,
            result => result?.0.unwrap_or_default(),
        };
        if !sets_size {
            value.check_weight().map_err(|fault| fault.at(entry.item.span))?;
        }
        if !matches!(value, Value::None | Value::Open(_))
            && !picture.add(entry.name, &value).map_err(|fault| fault.at(entry.item.span))?
        {
            return Ok(None);
        }
        eval.spend(picture.cells.len())?;
    }
    Ok(Some(picture).filter(|picture| !picture.cells.is_empty() || !picture.nodes.is_empty()))
}

fn text(value: &Value) -> String {
    match value {
        Value::None | Value::Open(_) | Value::Bool(false, _) => String::new(),
        Value::Bool(true, _) => "*".into(),
        _ if matches!(value.as_str(), Some("." | "-" | "_" | " ")) => String::new(),
        _ => shortened(&crate::diagnostic::harmless(&value.to_string()).replace(['\n', '\t'], " "), 24),
    }
}

fn items(value: &Value, wanted: &str) -> Faulty<Vec<Value>> {
    value.as_array().ok_or_else(|| value.is_not(wanted))?.to_vec()
}

impl Picture {
    /// `None` for a cell that is not known yet.
    fn place(&self, cell: &Value) -> Faulty<Option<Place>> {
        if cell.is_open() {
            return Ok(None);
        }
        let (row, column) = cell.as_cell().ok_or_else(|| cell.is_not("a cell such as [2, 3]"))?;
        if (1..=self.height as i64).contains(&row) && (1..=self.width as i64).contains(&column) {
            return Ok(Some((row as usize - 1, column as usize - 1)));
        }
        let fault = Fault::unplaced(
            Code::NoSuchItem,
            format!("the cell {cell} is not on the picture's board of {} by {}", self.height, self.width),
        );
        Err(fault.help("under [draw], `board` is a grid or [height, width]").blame(cell.place()))
    }

    /// Paints from a grid or a map by cell, or from a list of cells, each of which then has `true`.
    fn paint(&mut self, value: &Value, mut paint: impl FnMut(&mut Cell, &Value)) -> Faulty<()> {
        let array =
            value.as_array().ok_or_else(|| value.is_not("a grid, a map by cell, or a list of cells"))?;
        for (key, item) in array.entries() {
            let (cell, item) = if array.is_list() { (item, Value::bool(true)) } else { (key, item) };
            if let Some((row, column)) = self.place(&cell)?.filter(|_| !item.is_open()) {
                paint(&mut self.cells[row * self.width + column], &item);
            }
        }
        Ok(())
    }

    fn add_path(&mut self, cells: &Value, is_closed: bool) -> Faulty<()> {
        let places: Vec<Option<Place>> =
            items(cells, "a list of cells")?.iter().map(|cell| self.place(cell)).collect::<Faulty<_>>()?;
        let onward = places.iter().skip(1).chain(places.first().filter(|_| is_closed));
        self.links.extend(places.iter().zip(onward).filter_map(|(from, to)| Some(((*from)?, (*to)?, 1))));
        Ok(())
    }

    /// Each item is `[cell, cell]` or `[cell, cell, something]`.
    fn between(&self, value: &Value) -> Faulty<Vec<(Place, Place, Value)>> {
        let mut found = Vec::new();
        for item in items(value, "a list of [cell, cell, ...]")? {
            let parts = items(&item, "[cell, cell, ...]").and_then(|parts| {
                if parts.len() >= 2 { Ok(parts) } else { Err(item.is_not("[cell, cell, ...]")) }
            })?;
            found.extend(
                self.place(&parts[0])?
                    .zip(self.place(&parts[1])?)
                    .map(|(a, b)| (a, b, parts.get(2).cloned().unwrap_or(Value::int(1)))),
            );
        }
        Ok(found)
    }

    /// Gives false if the board is too large to draw.
    fn add(&mut self, key: &str, value: &Value) -> Faulty<bool> {
        let is_set = |item: &Value| item.as_ratio().map_or(!text(item).is_empty(), |number| number.num != 0);
        let mut labels: IndexSet<Value, FxBuildHasher> = IndexSet::default();
        let mut number = |label: &Value| labels.insert_full(label.clone()).0;
        match key {
            "board" => return self.set_board(value),
            "lines" => self.has_lines = is_set(value),
            "colors" => self.paint(value, |cell, item| {
                cell.fill = if text(item).is_empty() {
                    cell.fill
                } else {
                    Fill::Color(color_number(item).unwrap_or_else(|| number(item)))
                }
            })?,
            "shade" => self
                .paint(value, |cell, item| cell.fill = if is_set(item) { Fill::Shade } else { cell.fill })?,
            "walls" => {
                self.paint(value, |cell, item| cell.fill = if is_set(item) { Fill::Wall } else { cell.fill })?
            }
            "values" | "clues" => self.paint(value, |cell, item| {
                if let Some(text) = Some(text(item)).filter(|text| !text.is_empty()) {
                    (cell.text, cell.is_clue) = (text, key == "clues");
                }
            })?,
            "regions" => self.paint(value, |cell, item| cell.region = 1 + number(item))?,
            "white" | "black" => self.paint(value, |cell, item| {
                cell.circle = if is_set(item) { Some(key == "black") } else { cell.circle }
            })?,
            "dots" => self.has_dots = is_set(value),
            "outline" => self.paint(value, |cell, item| cell.is_outlined = is_set(item))?,
            "cages" => {
                for (at, cage) in items(value, "a list of [label, cells]")?.iter().enumerate() {
                    let [label, cells] = items(cage, "[label, cells]")?
                        .try_into()
                        .map_err(|_| cage.is_not("[label, cells]"))?;
                    self.paint(&cells, |cell, _| cell.cage = Some(at))?;
                    let first = items(&cells, "a list of cells")?.into_iter().min_by_key(Value::as_cell);
                    self.paint(&Value::list(first.into_iter().collect()), |cell, _| {
                        cell.note = text(&label)
                    })?;
                }
            }
            "paths" => items(value, "a list of lists of cells")?
                .iter()
                .try_for_each(|path| self.add_path(path, false))?,
            "loop" => self.add_path(value, true)?,
            "links" => {
                let links = self.between(value)?.into_iter().filter_map(|(a, b, count)| {
                    Some((a, b, usize::try_from(count.as_i64()?).ok().filter(|&count| count > 0)?))
                });
                self.links.extend(links);
            }
            "signs" => {
                self.signs =
                    self.between(value)?.into_iter().map(|(a, b, sign)| (a, b, text(&sign))).collect()
            }
            "nodes" => {
                let nodes = value.as_array().ok_or_else(|| value.is_not("a list of nodes"))?;
                self.nodes = nodes.iter().map(|node| (text(&node), None)).collect();
            }
            "node_colors" => {
                for (node, color) in self
                    .nodes
                    .iter_mut()
                    .zip(items(value, "a colour for each node")?)
                    .filter(|it| !it.1.is_open())
                {
                    node.1 = Some(color_number(&color).unwrap_or_else(|| number(&color)));
                }
            }
            "edges" => {
                let names: IndexSet<&str, FxBuildHasher> = self.nodes.iter().map(|node| &*node.0).collect();
                let end = |node: &Value| {
                    names.get_index_of(&*text(node)).ok_or_else(|| node.is_not("one of the `nodes`"))
                };
                let edge = |edge: &Value| match &items(edge, "a pair of nodes")?[..] {
                    [a, b] => Ok((end(a)?, end(b)?)),
                    _ => Err(edge.is_not("a pair of nodes")),
                };
                self.edges =
                    items(value, "a list of pairs of nodes")?.iter().map(edge).collect::<Faulty<_>>()?;
            }
            side => {
                let texts = |clue: &Value| {
                    clue.as_array()
                        .map_or(vec![clue.clone()], |list| list.iter().collect())
                        .iter()
                        .map(text)
                        .collect()
                };
                let side =
                    ["top", "bottom", "left", "right"].iter().position(|name| *name == side).unwrap_or(0);
                self.margins[side] =
                    items(value, "a list with a clue for each row or column")?.iter().map(texts).collect();
                self.margins[side].resize(if side < 2 { self.width } else { self.height }, Vec::new());
            }
        }
        Ok(true)
    }

    fn set_board(&mut self, value: &Value) -> Faulty<bool> {
        (self.height, self.width) = match (value.as_array().map(|array| array.keys.clone()), value.as_cell())
        {
            (Some(Keys::Grid { height, width }), _) => (height as usize, width as usize),
            (_, Some((height @ 0.., width @ 0..))) => (height as usize, width as usize),
            _ if value.weight() == 0 => (0, 0),
            _ => return Err(value.is_not("a grid or [height, width]")),
        };
        let fits = self.height.max(1).saturating_mul(self.width.max(1)) <= MOST_CELLS;
        self.cells = vec![Cell::default(); if fits { self.height * self.width } else { 0 }];
        Ok(fits)
    }
}

/// Small numbers and single letters keep their colour from one picture to the next.
fn color_number(label: &Value) -> Option<usize> {
    match label.as_str().map(str::as_bytes) {
        Some(&[letter]) if letter.is_ascii_alphabetic() => {
            Some(usize::from(letter.to_ascii_uppercase() - b'A'))
        }
        _ => usize::try_from(label.as_i64()?.checked_sub(1)?).ok(),
    }
}
