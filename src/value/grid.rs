//! Reads grids from text, keeping the place of every cell.

use super::{Ratio, Text, Value, within_limit};
use crate::diagnostic::{Code, Fault, Faults, Faulty, Span, plural};
use crate::limits::{Budget, Halt};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// One row of text, as a slice of the text that knows where it was written.
#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a Text,
    part: &'a str,
    /// The place of the whole text, for cells of a text that has no finer origin.
    fallback: Span,
}

impl Line<'_> {
    fn span(&self, part: &str) -> Span {
        self.text.span(self.text.range_of(part)).or(self.fallback)
    }
}

/// Makes cells, sharing one text among those that are alike.
#[derive(Default)]
struct Cells<'a> {
    items: Vec<Value>,
    /// The length and place of each row.
    rows: Vec<(usize, Span)>,
    row_start: usize,
    ascii: Vec<Option<Rc<Text>>>,
    words: FxHashMap<&'a str, Rc<Text>>,
}

impl<'a> Cells<'a> {
    fn push_text(&mut self, word: &'a str, place: Span) {
        let make = || Rc::new(Text::new(word));
        let text = match word.as_bytes() {
            &[byte] => {
                self.ascii.resize(128, None);
                self.ascii[usize::from(byte)].get_or_insert_with(make)
            }
            _ => self.words.entry(word).or_insert_with(make),
        };
        self.items.push(Value::Text(text.clone(), place));
    }

    fn push(&mut self, word: &'a str, place: Span) -> Faulty<()> {
        match word.as_bytes() {
            &[digit @ b'0'..=b'9'] => self.items.push(Value::Int((digit - b'0').into(), place)),
            [b'0'..=b'9' | b'-', _, ..] if !word.contains(['e', 'E']) => match Ratio::parse(word) {
                Some(number) => {
                    self.items.push(Value::from(number.map_err(|fault| fault.at(place))?).placed(place))
                }
                None => self.push_text(word, place),
            },
            _ => self.push_text(word, place),
        }
        Ok(())
    }

    fn end_row(&mut self, place: Span) {
        self.rows.push((self.items.len() - self.row_start, place));
        self.row_start = self.items.len();
    }

    fn read(&mut self, lines: &[Line<'a>], skipped: fn(char) -> bool, by_word: bool) -> Faulty<()> {
        for line in lines {
            if by_word {
                for field in line.part.split([',', ';']) {
                    let before = self.items.len();
                    for word in field.split(|c| is_blank(c) || skipped(c)).filter(|word| !word.is_empty()) {
                        self.push(unquoted(word), line.span(word))?;
                    }
                    if self.items.len() == before {
                        self.push_text(".", line.span(field));
                    }
                }
            } else {
                for word in
                    characters(line.part).filter(|word| !word.starts_with(|c| is_blank(c) || skipped(c)))
                {
                    self.push(word, line.span(word))?;
                }
            }
            self.end_row(line.span(line.part));
        }
        Ok(())
    }

    fn finish(self, whole: &Value) -> Faulty<Value> {
        let mut tally: FxHashMap<usize, usize> = FxHashMap::default();
        self.rows.iter().for_each(|row| *tally.entry(row.0).or_default() += 1);
        // The odd row out is the faulty one, even when it comes first.
        let usual = self.rows.iter().rev().map(|row| row.0).max_by_key(|len| tally[len]).unwrap_or(0);
        let mut odd = self.rows.iter().enumerate().filter(|(_, row)| row.0 != usual);
        let Some((row, &(len, place))) = odd.next() else {
            return Ok(Value::grid(self.rows.len(), usual, self.items).placed(whole.place()));
        };
        let message = format!("row {} has {}, but the other rows have {usual}", row + 1, plural(len, "cell"));
        let mut fault = Fault::new(Code::RaggedGrid, place, message).label(plural(len, "cell"));
        for (_, &(len, place)) in odd.take(5) {
            fault = fault.also(place, plural(len, "cell"));
        }
        let tabs = whole.as_str().is_some_and(|text| text.contains('\t'));
        let advice =
            if tabs { " (several tabs are one separator, so an empty cell needs its `.`)" } else { "" };
        Err(fault.help(format!("give every row {usual} cells, and write `.` for an empty one{advice}")))
    }
}

fn characters(text: &str) -> impl Iterator<Item = &str> {
    text.char_indices().map(|(at, c)| &text[at..at + c.len_utf8()])
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')
}

/// Spreadsheets may put quotes around every cell.
fn unquoted(word: &str) -> &str {
    match word.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some("") => ".",
        inner => inner.unwrap_or(word),
    }
}

fn is_separated(line: &Line) -> bool {
    line.part.contains(|c| is_blank(c) || c == ',' || c == ';')
}

/// The rows that are not blank, if the value is a text or a list of texts.
fn lines_of(texts: &[Value]) -> Option<Vec<Line<'_>>> {
    let mut lines = Vec::new();
    for value in texts {
        let Value::Text(text, fallback) = value else { return None };
        let parts = text.string.split(['\n', '\r']).map(|part| part.trim_matches(is_blank));
        lines.extend(parts.filter(|part| !part.is_empty()).map(|part| Line {
            text,
            part,
            fallback: *fallback,
        }));
    }
    Some(lines)
}

fn rows_of(value: &Value) -> Faulty<Vec<Value>> {
    match value {
        Value::Text(..) => Ok(vec![value.clone()]),
        _ => value.as_list().ok_or_else(|| value.is_not("a text block or a list of rows"))?.to_vec(),
    }
}

fn from_lists(rows: &[Value], whole: &Value) -> Faulty<Value> {
    whole.check_weight()?;
    let mut cells = Cells::default();
    for row in rows {
        cells.items.extend(row.as_list().ok_or_else(|| row.is_not("a list of cells"))?.iter());
        cells.end_row(row.nearest_place());
    }
    cells.finish(whole)
}

/// `grid(x)`.
pub fn read(value: &Value, warnings: &mut Faults) -> Faulty<Value> {
    if value.type_name() == "grid" {
        return Ok(value.clone());
    }
    let rows = rows_of(value)?;
    let Some(lines) = lines_of(&rows) else { return from_lists(&rows, value) };
    let by_word = lines.iter().any(is_separated);
    if by_word {
        warn_of_decimal_commas(&lines, warnings);
    }
    let mut cells = Cells::default();
    let bytes = lines.iter().map(|line| line.part.len() as u128).sum::<u128>();
    cells.items.reserve(within_limit(if by_word { bytes / 2 } else { bytes })?);
    cells.read(&lines, |_| false, by_word)?;
    cells.finish(value)
}

fn warn_of_decimal_commas(lines: &[Line], warnings: &mut Faults) {
    for line in lines.iter().filter(|line| line.part.contains([';', '\t', ' '])) {
        let mut fields = line.part.split([';', '\t', ' ']);
        if let Some(field) =
            fields.find(|field| field.contains(',') && Ratio::parse(&field.replace(',', ".")).is_some())
        {
            return warnings.push(decimal_comma(field, line.span(field), "cells"));
        }
    }
}

pub fn decimal_comma(written: &str, place: Span, things: &str) -> Box<Fault> {
    Fault::new(Code::DecimalComma, place, format!("`{written}` is read as two {things}, not as one number"))
        .label("a decimal comma?")
        .help(format!(
            "write {} for one number, or put a blank after the comma for two",
            written.replace(',', ".")
        ))
        .warning()
}

fn is_box_line(c: char) -> bool {
    matches!(c, '|' | '!' | '\u{2500}'..='\u{257f}')
}

/// `square_grid(x)`: like `grid`, but lines drawn around boxes are dropped and one long row is folded.
pub fn read_square(value: &Value, warnings: &mut Faults) -> Faulty<Value> {
    let rows = if value.type_name() == "grid" { Vec::new() } else { rows_of(value)? };
    if rows.len() > 1 && rows.iter().all(|cell| cell.as_array().is_none()) && lines_of(&rows).is_none() {
        return Ok(folded(Value::grid(1, rows.len(), rows).placed(value.place())));
    }
    let Some(mut lines) = lines_of(&rows).filter(|lines| !lines.is_empty()) else {
        return read(value, warnings);
    };
    let drawn_with =
        |line: &Line, marks: &str| line.part.chars().all(|c| marks.contains(c) || is_box_line(c));
    let is_rule = |line: &Line| {
        drawn_with(line, "-=+*.:' ")
            && (line.part.contains(['+', '=', '*', '─', '━', '═']) || line.part.contains("-|-"))
            || drawn_with(line, "-.:'") && line.part.contains("--") && line.part.contains([':', '\'', '.'])
    };
    lines.retain(|line| !is_rule(line));
    let attempt = |lines: &[Line], by_word: bool| {
        let mut cells = Cells::default();
        cells.read(lines, is_box_line, by_word)?;
        cells.finish(value).map(folded)
    };
    // A row of dashes may be empty cells or a rule, and blanks may part cells or boxes.
    let solid: Vec<Line> = lines.iter().copied().filter(|line| !drawn_with(line, "- ")).collect();
    let by_word = lines.iter().any(is_separated);
    let first = attempt(&lines, by_word);
    let is_square =
        |grid: &Faulty<Value>| matches!(grid.as_ref().map(size), Ok(Some((h, w))) if h == w && h > 1);
    if is_square(&first) && !lines.iter().any(|line| has_grouped_cells(line, lines.len())) {
        return first;
    }
    let others = [(&solid, by_word), (&lines, false), (&solid, false)];
    let mut others = others.into_iter().map(|(lines, by_word)| attempt(lines, by_word));
    others.find(is_square).unwrap_or_else(|| {
        let grouped = solid.iter().any(|line| has_grouped_cells(line, solid.len()));
        attempt(if solid.is_empty() { &lines } else { &solid }, by_word && !grouped)
    })
}

/// Whether blanks stand between groups of cells, as in `53. .7. ...`.
fn has_grouped_cells(line: &Line, rows: usize) -> bool {
    let mut words = line.part.split(|c| is_blank(c) || is_box_line(c) || c == ',' || c == ';');
    words.any(|word| word.len() > 2 && rows < 100 && !word.starts_with('"'))
}

fn size(grid: &Value) -> Option<(usize, usize)> {
    match grid.as_array()?.keys {
        super::Keys::Grid { height, width } => Some((height as usize, width as usize)),
        _ => None,
    }
}

fn folded(grid: Value) -> Value {
    match (size(&grid), grid.as_array()) {
        (Some((1, len)), Some(array)) if len.isqrt().pow(2) == len => {
            Value::grid(len.isqrt(), len.isqrt(), array.iter().collect()).placed(grid.place())
        }
        _ => grid,
    }
}

/// `char_grid(text, pad)`.
pub fn read_drawing<E: From<Box<Fault>> + From<Halt>>(
    value: &Value,
    pad: &Value,
    budget: &Budget,
) -> Result<Value, E> {
    let rows = rows_of(value)?;
    let mut lines = Vec::new();
    for row in &rows {
        let Value::Text(text, fallback) = row else { return Err(row.is_not("a text").into()) };
        let parts = text.string.split('\n').map(|part| part.strip_suffix('\r').unwrap_or(part));
        lines.extend(parts.map(|part| Line { text, part, fallback: *fallback }));
    }
    let has_ink = |line: &Line| !line.part.trim_matches(is_blank).is_empty();
    lines.truncate(lines.iter().rposition(has_ink).map_or(0, |last| last + 1));
    let lines = &lines[lines.iter().position(has_ink).unwrap_or(0)..];
    let margin = |line: &Line| line.part.chars().take_while(|&c| is_blank(c)).count();
    let indent = lines.iter().filter(|line| has_ink(line)).map(margin).min().unwrap_or(0);
    let width = lines.iter().map(|line| line.part.chars().count().saturating_sub(indent)).max().unwrap_or(0);
    let mut cells = Cells::default();
    let count = within_limit(width as u128 * lines.len() as u128)?;
    budget.reserve(count * size_of::<Value>())?;
    cells.items.reserve(count);
    for (line, row) in lines.iter().zip(1..) {
        for word in characters(line.part).skip(indent) {
            cells.push_text(if word == "\u{a0}" { " " } else { word }, line.span(word));
        }
        cells.items.resize(row * width, pad.clone());
    }
    Ok(Value::grid(lines.len(), width, cells.items).placed(value.place()))
}
