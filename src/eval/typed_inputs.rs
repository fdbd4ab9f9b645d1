//! Inputs that are cells, lists of cells or records. Every fault in them is reported, each at its own place.

use super::functions::{BoardCells, StepsFrom};
use super::{Eval, Stop, Valued, givens};
use crate::diagnostic::{Code, Fault, Faulty, Span, closest, listing, plural};
use crate::file::In;
use crate::file::document::{CellListRules, Input};
use crate::file::keys::{InputType, Joining};
use crate::lang::Expr;
use crate::value::{Lattice, RowColumn, Sort, Value, leading_cell};
use rustc_hash::{FxHashMap, FxHashSet};

const CELL_HELP: &str = "write a cell as \"r1c2\", or as [row, column]";

/// A cell, with the place where it was written.
#[derive(Clone, Copy)]
struct WrittenCell {
    row: i32,
    column: i32,
    place: Span,
}

impl WrittenCell {
    fn value(self) -> Value {
        Value::Pair(self.row, self.column, self.place)
    }

    fn position(self) -> RowColumn {
        (self.row.into(), self.column.into())
    }

    fn step_to(self, other: WrittenCell) -> RowColumn {
        (i64::from(other.row) - i64::from(self.row), i64::from(other.column) - i64::from(self.column))
    }
}

impl std::fmt::Display for WrittenCell {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        if self.row < 0 || self.column < 0 {
            write!(out, "[{}, {}]", self.row, self.column)
        } else {
            write!(out, "r{}c{}", self.row, self.column)
        }
    }
}

/// How a value of one of the input's types with parts may look.
pub fn example(input: &Input) -> String {
    match input.types.iter().find(|it| it.has_parts()) {
        Some(InputType::Cell) => "a cell such as \"r1c2\"".into(),
        Some(InputType::Cells) => "cells such as \"r1c1 r1c2\"".into(),
        Some(InputType::CellLists) => "a list such as [\"r1c1 r1c2\", \"r3c1 r4c1\"]".into(),
        _ => format!("a list such as [{}]", example_record(input)),
    }
}

fn example_record(input: &Input) -> String {
    let fields: Vec<String> = input.fields.iter().map(|field| format!("{} = ...", field.name)).collect();
    format!("{{ {} }}", fields.join(", "))
}

/// The value with its cells and records in their one form, or `None` if it is of a type that has no parts.
pub fn read_parts<'p>(
    eval: &mut Eval<'p>,
    input: In<'p, Input>,
    on: Option<&'p Expr>,
    value: &Value,
) -> Valued<Option<Value>> {
    let types = || input.item.types.iter().copied().filter(|it| it.accepts(value));
    let Some(first) = types().find(|it| it.has_parts()) else { return Ok(None) };
    eval.operations().make_room(u128::from(value.weight()) + value.as_str().map_or(0, str::len) as u128)?;
    let chosen = types().find(|&it| has_form_of(it, value)).or_else(|| types().find(|it| !it.has_parts()));
    let chosen = chosen.unwrap_or(first);
    if !chosen.has_parts() {
        return Ok(None);
    }
    let board = match on.filter(|_| chosen != InputType::Records && value.weight() > 0) {
        Some(on) => {
            let board = eval.within(input.document, &[], |eval| eval.known(on, "`on`"))?;
            Some(BoardCells::read(&mut eval.operations(), &board).map_err(|stop| stop.at(on.span))?)
        }
        None => None,
    };
    let mut reader = PartReader { eval, input, on, board, is_faulty: false };
    let read = match chosen {
        InputType::Cell => reader.cell(value),
        InputType::Cells => reader.cells(value),
        InputType::CellLists => Value::list(items(value).iter().map(|list| reader.cells(list)).collect()),
        _ => Value::list(items(value).iter().map(|record| reader.record(record)).collect::<Valued<_>>()?),
    };
    if reader.is_faulty { Err(Stop::Poisoned) } else { Ok(Some(read.placed(value.place()))) }
}

/// Tells apart the types of an input that has several.
fn has_form_of(wanted: InputType, value: &Value) -> bool {
    match wanted {
        InputType::Cell => written_cell(value).is_ok(),
        InputType::Cells => written_cells(value).iter().all(Result::is_ok),
        InputType::CellLists => items(value).iter().all(|list| has_form_of(InputType::Cells, list)),
        InputType::Records => items(value).iter().all(|item| InputType::Table.accepts(item)),
        _ => false,
    }
}

fn items(list: &Value) -> Vec<Value> {
    list.as_list().map_or(Vec::new(), |list| list.iter().collect())
}

fn not_a(wanted: &str, value: &Value) -> Box<Fault> {
    Fault::new(Code::WrongType, value.place(), format!("expected {wanted}, but found {}", value.described()))
}

fn written_cell(value: &Value) -> Faulty<WrittenCell> {
    if value.sort() == Sort::Text {
        let mut cells = written_cells(value);
        return if cells.len() == 1 {
            cells.remove(0)
        } else {
            Err(not_a("one cell", value).help(CELL_HELP))
        };
    }
    let number = |item: &Value| item.as_whole().filter(|_| item.sort() == Sort::Number)?.try_into().ok();
    match items(value).iter().map(number).collect::<Vec<Option<i32>>>()[..] {
        [Some(row), Some(column)] => Ok(WrittenCell { row, column, place: value.place() }),
        _ => Err(not_a("a cell", value).help(CELL_HELP)),
    }
}

/// Reads a list of cells, or a text of their names, which blanks or commas may part.
fn written_cells(value: &Value) -> Vec<Faulty<WrittenCell>> {
    let Value::Text(text, place) = value else {
        let items = items(value);
        if value.sort() != Sort::List || !items.is_empty() && items.iter().all(Value::is_number) {
            let help = "write the cells as \"r1c1 r1c2\", or as [[1, 1], [1, 2]]";
            return vec![Err(not_a("a list of cells", value).help(help))];
        }
        return items.iter().map(written_cell).collect();
    };
    let mut cells = Vec::new();
    for word in text.string.split(|sign: char| sign.is_whitespace() || matches!(sign, ',' | ';')) {
        let mut rest = word;
        while !rest.is_empty() {
            let span = |part: &str| text.span(text.range_of(part)).or(*place);
            let Some(((row, column), len)) = leading_cell(rest) else {
                let message = format!("{} is not a cell", Value::text(word).quoted());
                cells.push(Err(Fault::new(Code::WrongType, span(word), message).help(CELL_HELP)));
                break;
            };
            cells.push(Ok(WrittenCell { row, column, place: span(&rest[..len]) }));
            rest = &rest[len..];
        }
    }
    cells
}

struct PartReader<'e, 'p> {
    eval: &'e mut Eval<'p>,
    input: In<'p, Input>,
    on: Option<&'p Expr>,
    board: Option<BoardCells>,
    is_faulty: bool,
}

impl PartReader<'_, '_> {
    fn report(&mut self, fault: Box<Fault>) {
        self.is_faulty = true;
        self.eval.faults.push(fault.at(self.input.span));
    }

    fn refuse(&mut self, place: Span, message: String, help: impl Into<String>) {
        self.report(Fault::new(Code::FailedCheck, place, message).help(help));
    }

    /// The cell, if it is one and lies on the board.
    fn on_board(&mut self, cell: Faulty<WrittenCell>) -> Option<WrittenCell> {
        let cell = cell.map_err(|fault| self.report(fault)).ok()?;
        let Some(board) = self.board.as_ref().filter(|board| !board.has(cell.position())) else {
            return Some(cell);
        };
        let help = match board.rectangle() {
            Some((height, width)) => format!("its cells run from r1c1 to r{height}c{width}, row first"),
            None => "the board has no such cell; rows and columns count from 1, row first".into(),
        };
        self.refuse(cell.place, format!("{cell} is not on the board"), help);
        None
    }

    fn cell(&mut self, value: &Value) -> Value {
        self.on_board(written_cell(value)).map_or(Value::None, WrittenCell::value)
    }

    fn cells(&mut self, value: &Value) -> Value {
        let cells: Vec<_> = written_cells(value).into_iter().map(|cell| self.on_board(cell)).collect();
        // One wrong cell would break the list in every other way too.
        let Some(cells) = cells.into_iter().collect::<Option<Vec<_>>>() else { return Value::None };
        let rules = &self.input.item.lists;
        self.check_length(rules, cells.len(), value.place());
        if rules.repeats || self.check_repeats(&cells) {
            match rules.joined {
                Some(Joining::Side) => self.check_chain(&cells, Lattice::sides, "does not share a side with"),
                Some(Joining::Touch) => self.check_chain(&cells, Lattice::around, "does not touch"),
                Some(Joining::Region) => self.check_region(&cells),
                None => {}
            }
        }
        Value::list(cells.into_iter().map(WrittenCell::value).collect()).placed(value.place())
    }

    fn check_length(&mut self, rules: &CellListRules, count: usize, place: Span) {
        let wanted = match (rules.least, rules.most) {
            (Some(least), Some(most)) if least == most && count != least => format!("exactly {least}"),
            (Some(least), _) if count < least => format!("at least {least}"),
            (_, Some(most)) if count > most => format!("at most {most}"),
            _ => return,
        };
        let message = format!("this list has {}, and needs {wanted}", plural(count, "cell"));
        let help = format!("add or remove cells in {}", givens::described(self.input));
        self.refuse(place, message, help);
    }

    /// Gives whether there are none.
    fn check_repeats(&mut self, cells: &[WrittenCell]) -> bool {
        let mut firsts = FxHashMap::default();
        for cell in cells {
            if let Some(first) = firsts.insert(cell.position(), cell.place) {
                let fault =
                    Fault::new(Code::FailedCheck, cell.place, format!("{cell} comes twice in one list"));
                self.report(fault.label("again here").also(first, "first here").help("name each cell once"));
            }
        }
        firsts.len() == cells.len()
    }

    fn check_chain(&mut self, cells: &[WrittenCell], steps: StepsFrom, failure: &str) {
        let lattice = self.eval.operations().lattice();
        let is_break =
            |pair: &&[WrittenCell]| !steps(lattice, pair[0].position()).contains(&pair[0].step_to(pair[1]));
        // A wrong cell breaks the line on both of its sides, and one report is enough.
        if let Some(&[before, cell]) = cells.windows(2).find(is_break) {
            let help = "name every cell of the line, in order from one end to the other";
            self.refuse(cell.place, format!("{cell} {failure} {before}, which comes before it"), help);
        }
    }

    fn check_region(&mut self, cells: &[WrittenCell]) {
        let Some(&first) = cells.first() else { return };
        let mut apart: FxHashSet<_> = cells.iter().map(|cell| cell.position()).collect();
        let mut pending = vec![first.position()];
        while let Some(cell) = pending.pop() {
            if apart.remove(&cell) {
                pending.extend(self.eval.operations().lattice().neighbors(cell));
            }
        }
        if let Some(cell) = cells.iter().find(|cell| apart.contains(&cell.position())) {
            let help = "the cells must form one piece, side by side";
            self.refuse(cell.place, format!("{cell} is cut off from {first}"), help);
        }
    }

    /// The record with every field of the input, in their order.
    fn record(&mut self, value: &Value) -> Valued {
        let input = self.input;
        let Some(record) = value.as_array().filter(|_| InputType::Table.accepts(value)) else {
            self.report(not_a("a record", value).help(format!("write {}", example_record(input.item))));
            return Ok(Value::None);
        };
        let names = || input.item.fields.iter().map(|field| &*field.name);
        let mut strays = Vec::new();
        for key in record.key_list().iter() {
            let Some(name) = key.as_str().filter(|name| !names().any(|known| known == *name)) else {
                continue;
            };
            let message = format!("`{name}` is not a field of `{}`", input.name);
            let known = format!("its fields are {}", listing(names().map(|name| format!("`{name}`")), "and"));
            self.report(Fault::new(Code::UnknownKey, key.place(), message).suggest(name, names(), known));
            strays.push(name.to_string());
        }
        let mut entries = Vec::new();
        for entry in &input.item.fields {
            let field =
                In { document: input.document, name: &entry.name, span: entry.span, item: &entry.item };
            let key = Value::text(field.name);
            let written = record.get(&key).filter(|item| !matches!(item, Value::None));
            let item = match written.as_ref().or(field.item.default.as_ref()) {
                Some(item) => {
                    let item = givens::read_input(self.eval, field, self.on, item).and_then(|item| {
                        givens::meet_check(self.eval, field, std::slice::from_ref(&item), &item)
                            .map(|()| item)
                    });
                    let item = self.eval.note(item)?;
                    self.is_faulty |= item.is_none();
                    item.unwrap_or_default()
                }
                // A misspelt field has its own report.
                None if field.item.optional
                    || closest(field.name, strays.iter().map(String::as_str)).is_some() =>
                {
                    Value::None
                }
                None => {
                    let message = format!("this record needs the field `{}`", field.name);
                    let help = format!("add `{} = ...`. {}", field.name, givens::meaning(field));
                    self.report(Fault::new(Code::MissingKey, value.place(), message).help(help));
                    Value::None
                }
            };
            entries.push((key, item));
        }
        Ok(Value::map(entries).placed(value.place()))
    }
}
