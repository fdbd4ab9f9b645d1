//! Cuts the lines of a file into cells. What one line leaves open is settled from the file's first lines.

use super::super::foreign::{
    Foreign, characters, is_comment, is_digits, is_prose, is_prose_among, usual_length, words,
};
use super::alphabet::is_empty_cell;
use super::{SIZES, is_cell, lists, size_of_whole};

/// No row is longer, whatever stands between its cells.
const MOST_CELLS: usize = 1_000;
/// How many lines settle the layout.
const SAMPLE_LINES: usize = 400;

pub enum SudokuLine<'a> {
    /// All cells of a puzzle.
    Whole(Vec<&'a str>),
    Row(Vec<&'a str>),
    /// A row whose clues do not stand under those of the others.
    Misaligned,
    Title,
    Comment,
    /// A line between boxes.
    Rule,
}

impl<'a> SudokuLine<'a> {
    fn of_cells(cells: Vec<&'a str>) -> Self {
        if size_of_whole(cells.len()).is_some() { SudokuLine::Whole(cells) } else { SudokuLine::Row(cells) }
    }

    pub fn into_row(self) -> Option<Vec<&'a str>> {
        if let SudokuLine::Row(cells) = self { Some(cells) } else { None }
    }
}

fn is_box_line(c: char) -> bool {
    matches!(c, '|' | '!' | '\u{2500}'..='\u{257f}')
}

/// The cells of a row that has a line between every two, so that a cell may be blank.
fn framed_cells(line: &str) -> Option<Vec<&str>> {
    let pieces = line.trim().split(is_box_line).filter(|piece| !piece.is_empty());
    let cells: Vec<_> = pieces.map(str::trim).take(MOST_CELLS).collect();
    (SIZES.contains(&cells.len()) && cells.iter().all(|cell| cell.len() <= 2)).then_some(cells)
}

fn cells_of(line: &str) -> Vec<&str> {
    if let Some(separator) = [',', ';'].into_iter().find(|&c| line.matches(c).count() >= 3) {
        let fields = line.split(separator).map(|cell| cell.trim().trim_matches(['"', '\'', '[', ']']).trim());
        // Programs that compute with decimals save `5.0`.
        return fields.map(|cell| cell.strip_suffix(".0").unwrap_or(cell)).take(MOST_CELLS).collect();
    }
    if line.trim_end().split('\t').any(str::is_empty) && !line.contains('.') || line.ends_with("\t\t") {
        let cells: Vec<_> = line.split('\t').map(str::trim).take(MOST_CELLS).collect();
        if SIZES.contains(&cells.len()) || SIZES.contains(&(cells.len() - 1)) && line.ends_with('\t') {
            return cells;
        }
    }
    if let Some(cells) = framed_cells(line) {
        return cells;
    }
    let groups = words(line).flat_map(|word| word.split(is_box_line)).filter(|group| !group.is_empty());
    if groups.clone().count() >= 4 && groups.clone().all(|group| group.len() <= 2) {
        groups.take(MOST_CELLS).collect()
    } else {
        groups.flat_map(characters).take(MOST_CELLS).collect()
    }
}

/// Whether the cells are those of a large sudoku that writes its digits as letters of one case.
fn are_letter_cells(cells: &[&str]) -> bool {
    let clues = || cells.iter().filter(|cell| !is_cell(cell));
    let are_all =
        |is_letter: fn(&u8) -> bool| clues().all(|cell| matches!(cell.as_bytes(), [only] if is_letter(only)));
    are_all(u8::is_ascii_uppercase) || are_all(u8::is_ascii_lowercase)
}

/// The field of a line that holds a whole sudoku. A solution may stand beside it, on either side.
fn whole_field(line: &str) -> Option<Vec<&str>> {
    let is_long = |field: &&str| {
        field.len() > 40 && characters(field).filter(|c| is_cell(c)).count() * 2 > field.len()
            || size_of_whole(field.len()).is_some_and(|size| size > 9)
    };
    let mut fields = words(line).flat_map(|word| word.split([':', '#', '|'])).filter(is_long);
    let first = fields.next()?;
    let has_gaps = |field: &str| characters(field).any(is_empty_cell);
    let open = if has_gaps(first) {
        None
    } else {
        fields.find(|other| other.len() == first.len() && has_gaps(other))
    };
    Some(characters(open.unwrap_or(first)).take(MOST_CELLS).collect())
}

/// Where the cells stand in rows that leave their empty cells blank, given the columns in which any clue stands.
///
/// Cells are evenly spaced, perhaps with a wider gap between boxes. Gives nothing unless exactly one spacing
/// reaches from the first used column to the last and has all the others on its way.
fn cell_columns(used: &[usize], size: usize) -> Option<Vec<usize>> {
    let first = *used.first()?;
    let mut fitting: Vec<Vec<usize>> = Vec::new();
    for pitch in 1..=4 {
        for box_width in (2..=size).filter(|&width| size.is_multiple_of(width)) {
            for box_gap in 0..=4 {
                let columns: Vec<_> =
                    (0..size).map(|at| first + at * pitch + at / box_width * box_gap).collect();
                let fits =
                    columns.last() == used.last() && used.iter().all(|column| columns.contains(column));
                if fits && !fitting.contains(&columns) {
                    fitting.push(columns);
                }
            }
        }
    }
    if fitting.len() == 1 { fitting.pop() } else { None }
}

/// The columns of a line that hold neither a blank nor a box line.
fn marked_columns(line: &str) -> impl Iterator<Item = usize> {
    line.chars().enumerate().filter(|&(_, c)| c != ' ' && !is_box_line(c)).map(|(column, _)| column)
}

#[derive(Default)]
pub struct GridLayout<'a> {
    /// The number of cells in a row.
    pub size: usize,
    /// How many lines of one number each stand before the grids. The first of them is the box size.
    pub header_lines: usize,
    /// The file's text, if it is written as nested lists.
    lists: Option<&'a str>,
    /// Whether a row of dashes is an empty row, and not a line between boxes.
    dashes_are_cells: bool,
    /// The size of grids whose digits are letters, so that their rows are not taken for titles.
    size_in_letters: Option<usize>,
    /// Whether empty cells have a mark, so that an empty field is only a spreadsheet's margin.
    drops_empty_fields: bool,
    /// Where the cells stand in a line, if an empty cell is a blank.
    columns: Option<Vec<usize>>,
}

impl<'a> GridLayout<'a> {
    pub fn of(file: &'a Foreign) -> Self {
        let uses_dashes = |line: &str| {
            line.contains("--") && line.contains(|c: char| c.is_ascii_digit()) && !is_prose(line)
        };
        let mut layout = GridLayout {
            header_lines: file
                .data_lines()
                .take(2)
                .take_while(|line| is_digits(line) && line.len() <= 2)
                .count(),
            lists: lists::text_of_lists(file),
            dashes_are_cells: file.data_lines().take(30).any(uses_dashes),
            size_in_letters: size_in_letters(file),
            ..GridLayout::default()
        };
        let mut rows = layout.sample_rows(file);
        let has_marks = rows.iter().flatten().any(|cell| !cell.is_empty() && is_empty_cell(cell));
        let has_inner_gap =
            |row: &Vec<&str>| row.split(|cell| cell.is_empty()).filter(|run| !run.is_empty()).count() > 1;
        if has_marks && !rows.iter().any(has_inner_gap) {
            // In a grid that mixes both sorts of empty cell, the rows would come out uneven.
            let filled = |row: &Vec<&str>| row.iter().filter(|cell| !cell.is_empty()).count();
            let usual = usual_length(rows.iter().map(filled).filter(|&count| count > 0));
            let uneven = rows.iter().filter(|row| ![0, usual].contains(&filled(row))).count();
            layout.drops_empty_fields =
                uneven == 0 || !SIZES.contains(&usual_length(rows.iter().map(Vec::len)));
            rows = layout.sample_rows(file);
        }
        layout.size = size_of_rows(&rows);
        let full_rows = rows.iter().filter(|row| row.len() == layout.size).count();
        let is_even = SIZES.contains(&layout.size)
            && full_rows + 1 >= rows.len()
            && rows.len().is_multiple_of(layout.size);
        if !has_marks && !is_even && layout.lists.is_none() {
            layout.find_columns(file, rows.len());
        }
        layout
    }

    fn sample_rows(&self, file: &'a Foreign) -> Vec<Vec<&'a str>> {
        let rows = self.lines(file).take(SAMPLE_LINES).filter_map(|(_, line)| line.into_row());
        rows.skip(self.header_lines).collect()
    }

    /// Looks for cells that line up in columns, in rows that would be uneven if blanks meant nothing.
    fn find_columns(&mut self, file: &'a Foreign, row_count: usize) {
        let is_row = |line: &&str| matches!(self.classify(line), SudokuLine::Row(_));
        let lines = file.text().lines().take(SAMPLE_LINES).filter(is_row);
        let mut used: Vec<usize> = lines.flat_map(|line| marked_columns(line).take(MOST_CELLS)).collect();
        used.sort_unstable();
        used.dedup();
        let size = if row_count == used.len() { row_count } else { 9 };
        if SIZES.contains(&size)
            && let Some(columns) = cell_columns(&used, size)
        {
            self.size = size;
            self.columns = Some(columns);
        }
    }

    fn row(&self, line: &'a str) -> SudokuLine<'a> {
        if let Some(columns) = &self.columns {
            if marked_columns(line).any(|column| !columns.contains(&column)) {
                return SudokuLine::Misaligned;
            }
            let cell = |&column: &usize| characters(line).nth(column).unwrap_or("");
            return SudokuLine::Row(columns.iter().map(cell).collect());
        }
        let mut cells = cells_of(line);
        if self.drops_empty_fields {
            cells.retain(|cell| !cell.is_empty());
            if cells.is_empty() {
                return SudokuLine::Rule;
            }
        }
        // A separator may follow the last cell.
        let length = if cells.len() > 81 { cells.len().isqrt().pow(2) } else { self.size };
        if length > 0 && cells.iter().skip(length).all(|cell| cell.is_empty()) {
            cells.truncate(length);
        }
        SudokuLine::of_cells(cells)
    }

    fn classify(&self, raw: &'a str) -> SudokuLine<'a> {
        let line = raw.trim();
        let is_remark = (line.starts_with('[') || line.starts_with("; ")) && is_prose(line);
        if is_comment(line) || is_remark {
            return SudokuLine::Comment;
        }
        let is_drawn = line.chars().all(|c| "-=+*.:' ".contains(c) || is_box_line(c));
        if is_drawn && (line.contains(['+', '=', '─', '━', '═']) || line.contains("--")) {
            let dashes = line.matches('-').count();
            let is_row =
                self.dashes_are_cells && !line.contains('+') && dashes == self.size_in_letters.unwrap_or(9);
            if !is_row {
                return SudokuLine::Rule;
            }
        }
        if let Some(cells) = whole_field(line) {
            return SudokuLine::Whole(cells);
        }
        if raw.len() == 81 && raw.contains("   ") && raw.chars().all(|c| matches!(c, ' ' | '1'..='9')) {
            return SudokuLine::Whole(characters(raw).collect());
        }
        let is_row_of_letters = |size: usize| {
            let cells = cells_of(raw);
            // A cell too few or too many is damage to a row, and is reported as that.
            cells.len().abs_diff(size) <= 1 && are_letter_cells(&cells)
        };
        // A word among many fields, such as `NaN`, is a cell too.
        let is_row_of_fields = || {
            let cells = cells_of(raw);
            let marked = cells.iter().filter(|cell| !cell.is_empty() && is_cell(cell)).count();
            line.contains([',', ';']) && cells.len() >= 9 && marked * 4 >= cells.len() * 3
        };
        if is_prose_among(line, "0123456789.|-")
            && !is_row_of_fields()
            && !self.size_in_letters.is_some_and(is_row_of_letters)
        {
            return SudokuLine::Title;
        }
        self.row(raw)
    }

    /// Whether a line of blanks or tabs is a row without clues.
    fn is_empty_row(&self, line: &str) -> bool {
        let reaches_last_cell = |columns: &Vec<usize>| columns.last().is_some_and(|&last| line.len() > last);
        line.matches('\t').count() == 8 || self.columns.as_ref().is_some_and(reaches_last_cell)
    }

    /// The file's lines, each with what it is.
    pub fn lines(&self, file: &'a Foreign) -> Box<dyn Iterator<Item = (&'a str, SudokuLine<'a>)> + '_> {
        if let Some(text) = self.lists {
            let comments =
                file.lines().take_while(|line| is_comment(line)).map(|line| (line, SudokuLine::Comment));
            return Box::new(comments.chain(lists::innermost(text).flat_map(lines_of_list)));
        }
        let lines = file.text().lines().filter(|line| !line.trim().is_empty() || self.is_empty_row(line));
        // A saved game's `[State]` holds the player's digits too, so it is left out.
        let lines = lines.take_while(|line| line.trim() != "[State]");
        Box::new(lines.map(|line| (line.trim(), self.classify(line))))
    }
}

/// A list holds the cells of a row or of a whole grid, or else texts that each do.
fn lines_of_list(list: &str) -> Box<dyn Iterator<Item = (&str, SudokuLine<'_>)> + '_> {
    if lists::items(list).all(|item| item.len() >= 4 && !is_empty_cell(item)) {
        return Box::new(lists::items(list).map(|item| (item, SudokuLine::of_cells(cells_of(item)))));
    }
    Box::new(std::iter::once((list, SudokuLine::of_cells(lists::items(list).take(MOST_CELLS).collect()))))
}

fn size_in_letters(file: &Foreign) -> Option<usize> {
    let rows = file.data_lines().take(60).map(cells_of).filter(|cells| are_letter_cells(cells));
    let lengths: Vec<usize> = rows.map(|cells| cells.len()).collect();
    let rows_with =
        |size: usize| lengths.iter().filter(|&&length| length == size || length == size + 1).count();
    SIZES.into_iter().rev().find(|&size| size > 9 && rows_with(size) * 4 >= size * 3)
}

/// The number of cells in a row. Empty fields at the ends of all rows may be cells or not, so the rows are counted.
fn size_of_rows(rows: &[Vec<&str>]) -> usize {
    let width = usual_length(rows.iter().map(Vec::len));
    let filled = |row: &Vec<&str>| row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    let possible = rows.iter().map(filled).max().unwrap_or(0)..=width;
    let sizes = || std::iter::once(9).chain(SIZES.into_iter().rev()).filter(|size| possible.contains(size));
    sizes().find(|&size| rows.len().is_multiple_of(size)).or(sizes().next()).unwrap_or(width)
}
