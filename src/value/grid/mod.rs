//! Reads grids from text, keeping the place of every cell.

mod board;
mod drawing;
mod sheet;
mod square;
mod warnings;

pub use board::read_board;
pub use drawing::read_drawing;
pub use square::read_square;
pub use warnings::decimal_comma;

use super::{Ratio, Sort, Text, Value, Wanted, within_limit};
use crate::diagnostic::{Code, Fault, Faults, Faulty, Span, plural};

use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::rc::Rc;

/// One row of text, as a slice of the text that knows where it was written.
#[derive(Clone, Copy)]
struct GridLine<'a> {
    text: &'a Text,
    part: &'a str,
    /// The place of the whole text, for cells of a text that has no finer origin.
    fallback: Span,
}

impl GridLine<'_> {
    fn span(&self, part: &str) -> Span {
        self.text.span(self.text.range_of(part)).or(self.fallback)
    }
}

#[derive(Clone, Copy)]
struct RowExtent {
    len: usize,
    place: Span,
}

/// Makes cells, sharing one text among those that are alike.
#[derive(Default)]
struct GridBuilder<'a> {
    items: Vec<Value>,
    rows: Vec<RowExtent>,
    row_start: usize,
    ascii: Vec<Option<Rc<Text>>>,
    words: FxHashMap<&'a str, Rc<Text>>,
}

impl<'a> GridBuilder<'a> {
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
            [_, _, ..] => match number_in(word) {
                Some(number) => {
                    self.items.push(Value::from(number.map_err(|fault| fault.at(place))?).placed(place))
                }
                None => self.push_text(if word == "．" { "." } else { word }, place),
            },
            _ => self.push_text(word, place),
        }
        Ok(())
    }

    fn end_row(&mut self, place: Span) {
        self.rows.push(RowExtent { len: self.items.len() - self.row_start, place });
        self.row_start = self.items.len();
    }

    fn read(&mut self, lines: &[GridLine<'a>], skipped: fn(char) -> bool, by_word: bool) -> Faulty<()> {
        // What each ASCII sign has been read as, if that is a text.
        let mut signs: Vec<Option<Rc<Text>>> = vec![None; 128];
        for line in lines {
            let place = line.span(line.part);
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
            } else if line.part.is_ascii()
                && (place.end() - place.start()) as usize == line.part.len()
                && place != line.fallback
            {
                // A large drawing is millions of such signs, each written as it stands.
                self.items.reserve(line.part.len());
                for (at, byte) in line.part.bytes().enumerate() {
                    let own = Span::new(place.start() + at as u32, place.start() + at as u32 + 1);
                    if let Some(text) = &signs[usize::from(byte)] {
                        self.items.push(Value::Text(text.clone(), own));
                    } else if !is_blank(byte.into()) && !skipped(byte.into()) {
                        self.push(&line.part[at..=at], own)?;
                        if let Some(Value::Text(text, _)) = self.items.last() {
                            signs[usize::from(byte)] = Some(text.clone());
                        }
                    }
                }
            } else {
                for word in
                    characters(line.part).filter(|word| !word.starts_with(|c| is_blank(c) || skipped(c)))
                {
                    self.push(word, line.span(word))?;
                }
            }
            self.end_row(place);
        }
        Ok(())
    }

    fn finish(self, whole: &Value) -> Faulty<Value> {
        let mut tally: FxHashMap<usize, usize> = FxHashMap::default();
        for row in &self.rows {
            *tally.entry(row.len).or_default() += 1;
        }
        // The odd row out is the faulty one, even when it comes first.
        let usual = self.rows.iter().rev().map(|row| row.len).max_by_key(|len| tally[len]).unwrap_or(0);
        let mut odd = self.rows.iter().enumerate().filter(|(_, row)| row.len != usual);
        let Some((row, &RowExtent { len, place })) = odd.next() else {
            return Ok(Value::grid(self.rows.len(), usual, self.items).placed(whole.place()));
        };
        let message = format!("row {} has {}, but the other rows have {usual}", row + 1, plural(len, "cell"));
        let mut fault = Fault::new(Code::RaggedGrid, place, message).label(plural(len, "cell"));
        for (_, &RowExtent { len, place }) in odd.take(5) {
            fault = fault.also(place, plural(len, "cell"));
        }
        let (cells, hint) =
            (plural(usual, "cell"), likely_cause(whole).map_or(String::new(), |cause| format!(" ({cause})")));
        Err(fault.help(format!("give every row {cells}, and write `.` for an empty one{hint}")))
    }
}

/// What the way the text was saved may have to do with its ragged rows.
fn likely_cause(whole: &Value) -> Option<&'static str> {
    let Value::Text(text, _) = whole else { return None };
    let causes = [
        ("```", "delete the lines with ``` around it"),
        ("sep=", "delete the line `sep=`, which a spreadsheet has added"),
        ("…", "a word processor has turned three dots into the one sign `…`"),
        ("\t", "a cell between tabs may be empty only if every row has as many tabs"),
    ];
    let escapes = "between double quotes, two backslashes stand for one; between ''' each stands for itself";
    let cause = causes.into_iter().find(|(sign, _)| text.string.contains(sign)).map(|(_, cause)| cause);
    cause.or((text.has_escapes() && text.string.contains('\\')).then_some(escapes))
}

/// The number in a cell, also in the full-width signs of East Asian keyboards, or as a spreadsheet's `2E+00`.
fn number_in(word: &str) -> Option<Faulty<Ratio>> {
    let plain = |c: char| match c {
        '０'..='９' | '．' | '－' => char::from((c as u32 - 0xfee0) as u8),
        '−' => '-',
        _ => c,
    };
    word.chars().next().map(plain).filter(|first| matches!(first, '0'..='9' | '-'))?;
    let word = if word.is_ascii() { Cow::Borrowed(word) } else { word.chars().map(plain).collect() };
    // Without a sign after the `e`, it is more likely a label such as `2e4`.
    let is_label = word.split_once(['e', 'E']).is_some_and(|(_, power)| !power.starts_with(['+', '-']));
    if is_label { None } else { Ratio::parse(&word) }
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

fn is_separator(c: char) -> bool {
    is_blank(c) || c == ',' || c == ';'
}

fn is_separated(line: &GridLine) -> bool {
    line.part.contains(is_separator)
}

/// The rows that are not blank, if the value is a text or a list of texts.
fn lines_of(texts: &[Value]) -> Option<Vec<GridLine<'_>>> {
    let mut lines = Vec::new();
    for value in texts {
        let Value::Text(text, fallback) = value else { return None };
        let parts = text.string.split(['\n', '\r']).map(|part| part.trim_matches(is_blank));
        lines.extend(parts.filter(|part| !part.is_empty()).map(|part| GridLine {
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
        _ => value
            .as_list()
            .ok_or_else(|| value.is_not(Wanted::List("a text block or a list of rows")))?
            .to_vec(),
    }
}

fn from_lists(rows: &[Value], whole: &Value) -> Faulty<Value> {
    whole.check_weight()?;
    let mut cells = GridBuilder::default();
    for row in rows {
        cells.items.extend(row.as_list().ok_or_else(|| row.is_not(Wanted::List("a list of cells")))?.iter());
        cells.end_row(row.nearest_place());
    }
    cells.finish(whole)
}

/// `grid(x)`.
pub fn read(value: &Value, warnings: &mut Faults) -> Faulty<Value> {
    if value.sort() == Sort::Grid {
        return Ok(value.clone());
    }
    if let Some(grid) = sheet::read(value, warnings) {
        return grid;
    }
    let rows = rows_of(value)?;
    let Some(lines) = lines_of(&rows) else { return from_lists(&rows, value) };
    let by_word = lines.iter().any(is_separated);
    if by_word {
        warnings::check_lines(&lines, warnings);
    }
    let mut cells = GridBuilder::default();
    let bytes = lines.iter().map(|line| line.part.len() as u128).sum::<u128>();
    cells.items.reserve(within_limit(if by_word { bytes / 2 } else { bytes })?);
    cells.read(&lines, |_| false, by_word)?;
    if by_word {
        warnings::check_cells(&cells.items, warnings);
    }
    cells.finish(value).map_err(|fault| with_stray_separator(fault, &lines))
}

/// A separator in a few rows makes each of the others a single cell.
fn with_stray_separator(fault: Box<Fault>, lines: &[GridLine]) -> Box<Fault> {
    let separated = lines.iter().filter(|line| is_separated(line));
    let stray = separated.clone().next().and_then(|line| {
        let sign = characters(line.part).find(|sign| sign.starts_with(is_separator))?;
        Some((line.span(sign), if sign.starts_with(is_blank) { "blank" } else { "sign" }))
    });
    match stray.filter(|_| 2 * separated.count() < lines.len()) {
        Some((place, what)) => Fault::new(
            Code::RaggedGrid,
            place,
            format!("this {what} separates cells, but most rows have no separators"),
        )
        .help("remove it, or write `.` for an empty cell; or else separate all cells in every row"),
        None => fault,
    }
}
