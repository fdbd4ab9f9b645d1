//! Solutions for a person to read, or one entry of each for a script.

use super::{Style, table, terminal};
use crate::diagnostic::{harmless, shortened};
use crate::limits::Budget;
use crate::picture::{CaptionedPicture, Picture, Place};
use crate::solve::{Request, Shown, Sink, Want, plain_text};
use crate::value::{Sort, Value};
use std::io::{self, Write};
use std::time::Duration;
use unicode_width::UnicodeWidthStr;

/// A longer list of cells is left to the picture.
const LISTED_CELLS: usize = 30;

pub struct TextSink<W> {
    out: W,
    style: Style,
    request: Request,
    count: u64,
    streamed_moves: u64,
    was_long: bool,
    /// Under `unique`, the first solution waits to see if it has a rival.
    held: Option<Shown>,
    clock: Budget,
    /// When, on the run's clock.
    flushed: Duration,
    failure: Option<io::Error>,
}

/// A grid with its columns lined up. `is_marked` picks cells to put in brackets.
fn grid_lines(grid: &Value, is_marked: impl Fn(&Value) -> bool) -> Vec<String> {
    let Some(array) = grid.as_array() else { return Vec::new() };
    let text = |(cell, item): (Value, Value)| table::cell_text(&item, is_marked(&cell));
    let texts: Vec<String> = array.entries().map(text).collect();
    let width = texts.iter().map(|text| text.width()).max().unwrap_or(0);
    // Marked cells are centred, so that their brackets stand on both sides of the column.
    let has_marks = array.key_list().iter().any(|cell| is_marked(&cell));
    let fill = |text: &String| {
        let room = width - text.width();
        let after = if has_marks { room / 2 } else { 0 };
        format!("{}{text}{}", " ".repeat(room - after), " ".repeat(after))
    };
    texts
        .chunks(texts.len() / array.rows().len().max(1))
        .map(|row| row.iter().map(fill).collect::<Vec<_>>().join(" ").trim_end().into())
        .collect()
}

/// A list of texts that need no commas to keep them apart.
fn is_words(value: &Value) -> bool {
    let is_word = |item: Value| item.as_str().is_some_and(|text| text.split_whitespace().eq([text]));
    value.as_array().is_some_and(|list| list.len > 0 && list.iter().all(is_word))
}

/// Whether an entry is long, and would only say again what the picture shows.
fn is_drawn(value: &Value, picture: &Picture) -> bool {
    let Some(array) = value.as_array() else { return false };
    let has_items = |count: usize| array.len == count as _;
    let is_cell = |item: Value| {
        item.as_cell().is_some_and(|(row, column)| {
            row > 0 && column > 0 && picture.cell(Place::new(row as usize - 1, column as usize - 1)).is_some()
        })
    };
    let starts_with_cell =
        |item: Value| item.as_array().and_then(|parts| parts.iter().next()).is_some_and(is_cell);
    match value.sort() {
        Sort::Grid => has_items(picture.cells.len()),
        Sort::Table | Sort::Map => has_items(picture.nodes.len()) || array.key_list().iter().all(is_cell),
        _ if is_words(value) => false,
        _ if array.iter().all(is_cell) => array.len > LISTED_CELLS as _,
        _ => array.iter().all(starts_with_cell) || picture.height > 1 && has_items(picture.cells.len()),
    }
}

fn entry_lines(name: &str, value: &Value, is_alone: bool, rival: Option<&Value>) -> Vec<String> {
    let differs = |key: &Value| {
        rival
            .and_then(Value::as_array)
            .is_some_and(|rival| rival.get(key) != value.as_array().and_then(|own| own.get(key)))
    };
    let mark = |key: &Value| if differs(key) { "  <- differs" } else { "" };
    let (lines, is_block) = match (value.sort(), value.as_array()) {
        (Sort::Grid, _) => (grid_lines(value, differs), true),
        (Sort::List, Some(moves)) if name == "plan" && moves.len > 0 => {
            let digits = moves.len.to_string().len();
            (
                moves
                    .entries()
                    .map(|(number, say)| format!("{:>digits$}. {say}{}", number.to_string(), mark(&number)))
                    .collect(),
                true,
            )
        }
        (Sort::List, Some(_)) if name == "plan" => (vec!["(no moves are needed)".into()], false),
        (Sort::List, Some(list)) if rival.is_none() && is_words(value) => {
            let words: Vec<String> = list.iter().map(|word| word.to_string()).collect();
            (vec![format!("[ {} ]", words.join(" "))], false)
        }
        (Sort::Table | Sort::Map, Some(map)) => {
            let listed = || map.entries().map(|(key, item)| format!("{key}: {item}{}", mark(&key))).collect();
            (table::lines(&map, differs).unwrap_or_else(listed), true)
        }
        (Sort::List, Some(list)) if rival.is_some() => {
            let items = list
                .entries()
                .map(|(key, item)| if differs(&key) { format!(">{item}<") } else { item.to_string() });
            (vec![format!("[{}]", items.collect::<Vec<_>>().join(", "))], false)
        }
        _ => {
            let text = value.to_string()
                + if rival.is_some_and(|rival| rival != value) { "  <- differs" } else { "" };
            (text.lines().map(String::from).collect(), text.contains('\n'))
        }
    };
    match (is_alone, is_block) {
        (true, _) => lines,
        (_, true) => {
            [format!("{name}:")].into_iter().chain(lines.iter().map(|line| format!("  {line}"))).collect()
        }
        _ => vec![format!("{name}: {}", lines.concat())],
    }
}

/// A solution as lines that are safe to print. What differs from `rival` is pointed out.
pub fn solution_lines(shown: &Shown, rival: Option<&Shown>, is_listed: bool, style: Style) -> Vec<String> {
    let mut lines = match &shown.pictures[..] {
        [] => Vec::new(),
        [CaptionedPicture { caption, picture }] if caption.is_empty() => terminal::lines(picture, style),
        states => terminal::strip(states, style),
    };
    let picture =
        shown.pictures.first().filter(|it| it.caption.is_empty() && !lines.is_empty()).map(|it| &it.picture);
    for (at, (name, value)) in shown.entries.iter().enumerate() {
        if name == "plan" || !picture.is_some_and(|picture| is_drawn(value, picture)) {
            let is_alone =
                shown.entries.len() == 1 && (is_listed || name == "plan" || value.sort() == Sort::Grid);
            let own = entry_lines(
                name,
                value,
                is_alone,
                rival.and_then(|rival| rival.entries.get(at)).map(|(_, value)| value),
            );
            lines.extend(own.iter().map(|line| harmless(&shortened(line, 100_000)).into_owned()));
        }
    }
    lines
}

impl<W: Write> TextSink<W> {
    pub fn new(out: W, style: Style, clock: Budget) -> Self {
        TextSink {
            out,
            style,
            request: Request::default(),
            count: 0,
            streamed_moves: 0,
            was_long: false,
            held: None,
            flushed: clock.elapsed(),
            clock,
            failure: None,
        }
    }

    #[inline]
    fn line(&mut self, line: &str) -> bool {
        if self.failure.is_none() {
            self.failure = self.out.write_all(line.as_bytes()).and_then(|()| self.out.write_all(b"\n")).err();
        }
        self.failure.is_none()
    }

    fn block(&mut self, lines: &[String], is_long: bool) -> bool {
        if self.count > 0 && (is_long || self.was_long) {
            self.line("");
        }
        self.count += 1;
        self.was_long = is_long;
        for line in lines {
            self.line(line);
        }
        // Solutions that come slowly are shown at once; a flood is written in large pieces.
        if self.failure.is_none()
            && (self.count < 100 || self.clock.elapsed() - self.flushed > Duration::from_millis(50))
        {
            self.failure = self.out.flush().err();
            self.flushed = self.clock.elapsed();
        }
        self.failure.is_none()
    }

    fn print(&mut self, shown: &Shown, rival: Option<&Shown>) -> bool {
        let mut lines = solution_lines(shown, rival, self.request.want == Want::All, self.style);
        if rival.is_some() {
            lines.insert(0, format!("Solution {}:", self.count + 1));
        }
        self.block(&lines, lines.len() > 1)
    }

    /// Writes what is still held, and then the closing lines unless only one entry is shown.
    pub fn finish(mut self, closing: &[String]) -> io::Result<()> {
        if let Some(shown) = self.held.take() {
            self.print(&shown, None);
        }
        if self.request.show.is_none() && !closing.is_empty() {
            self.block(closing, false);
        }
        self.failure.map_or_else(|| self.out.flush(), Err)
    }
}

pub fn mark_differences(first: &mut [CaptionedPicture], second: &mut [CaptionedPicture]) {
    for (one, other) in first.iter_mut().zip(second) {
        one.picture.mark_differences(&mut other.picture);
    }
}

impl<W: Write> Sink for TextSink<W> {
    fn begin(&mut self, request: &Request) {
        self.request = request.clone();
    }

    fn solution(&mut self, shown: &Shown) -> bool {
        if let Some(show) = &self.request.show {
            let entry = shown.entries.iter().find(|(name, _)| name == show);
            let text = entry.map(|(name, value)| plain_text(name, value));
            let text = text.map(|text| harmless(text.strip_suffix('\n').unwrap_or(&text)).into_owned());
            let lines: Vec<String> =
                text.into_iter().filter(|text| !(text.is_empty() && show == "plan")).collect();
            return self.block(&lines, lines.iter().any(|text| text.contains('\n')));
        }
        match (self.request.want, self.held.take()) {
            (Want::Unique, None) if !shown.is_streamed => {
                self.held = Some(shown.clone());
                true
            }
            (_, Some(mut first)) => {
                let mut second = shown.clone();
                mark_differences(&mut first.pictures, &mut second.pictures);
                self.print(&first, Some(&second)) && self.print(&second, Some(&first))
            }
            _ => self.print(shown, None),
        }
    }

    /// A list of words, or of boards that are drawn already, reads best as it is.
    fn wants_pictures(&self, entries: &[(String, Value)]) -> bool {
        let is_plain = |value: &Value| match value.sort() {
            Sort::Grid => {
                value.as_array().is_some_and(|grid| grid.iter().all(|cell| cell.as_str().is_some()))
            }
            sort => matches!(sort, Sort::Text | Sort::Number),
        };
        let is_plain_list = self.request.want == Want::All
            && (self.request.is_plan || entries.iter().all(|(_, value)| is_plain(value)));
        self.request.show.is_none() && !is_plain_list
    }

    fn longest_side(&self) -> usize {
        terminal::LONGEST_SIDE
    }

    fn wants_every_entry(&self) -> bool {
        false
    }

    fn streams_plans(&self) -> bool {
        true
    }

    #[inline]
    fn plan_move(&mut self, say: &str) -> bool {
        self.streamed_moves += 1;
        if self.request.show.is_none() && self.failure.is_none() {
            self.failure = write!(self.out, "{}. ", self.streamed_moves).err();
        }
        if say.bytes().fold(true, |plain, byte| plain & (b' '..=b'~').contains(&byte)) {
            self.line(say)
        } else {
            self.line(&harmless(say))
        }
    }
}
