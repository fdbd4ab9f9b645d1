//! Maps to colour, from a table of neighbours or from an adjacency matrix.

mod columns;
mod matrix;
mod neighbours;

use super::foreign::Foreign;
use super::format::Format;
use super::puzzle::{Collection, Credits, PuzzleWriter, inline, quoted};
use super::sheet::{SheetRow, has_open_quote, lines, rows, separator};
use crate::diagnostic::{Faulty, plural};
use columns::{is_header, speaks_of_neighbours};
use indexmap::IndexSet;
use matrix::is_matrix;
use unicode_normalization::UnicodeNormalization;

pub const FORMAT: Format = Format {
    name: "borders",
    extensions: &[],
    shape: "write two neighbours on each line, such as `Spain,France`, or a square matrix of 0 and 1",
    recognizes,
    read,
};

const ROWS_TO_RECOGNIZE: usize = 50;

#[derive(Default)]
struct CountryMap {
    names: IndexSet<String>,
    borders: IndexSet<[usize; 2]>,
    own_borders: usize,
}

impl CountryMap {
    fn country(&mut self, name: &str) -> usize {
        self.names.get_index_of(name).unwrap_or_else(|| {
            self.names.insert(name.into());
            self.names.len() - 1
        })
    }

    fn join(&mut self, one: usize, other: usize) {
        if one == other {
            self.own_borders += 1;
        } else {
            self.borders.insert([one.min(other), one.max(other)]);
        }
    }

    fn puzzle(&self) -> PuzzleWriter {
        let mut puzzle = PuzzleWriter::of_kind("map-coloring");
        if self.own_borders > 0 {
            let borders = plural(self.own_borders, "border");
            puzzle.note(&format!("Left out: {borders} of a country with itself."));
        }
        puzzle.list("names", self.names.iter().map(|name| quoted(name)));
        let named = |pair: &[usize; 2]| inline(pair.map(|at| quoted(&self.names[at])));
        puzzle.tall_list("borders", self.borders.iter().map(named));
        puzzle
    }
}

/// A name without the differences that are slips more often than not.
fn folded(name: &str) -> String {
    name.trim_end_matches('.').nfkc().filter(|c| !c.is_control()).flat_map(char::to_lowercase).collect()
}

/// Drops the title rows above a header or a matrix, and the empty columns on the left.
fn table(mut rows: Vec<SheetRow<'_>>) -> Vec<SheetRow<'_>> {
    let margin = rows.iter().map(|row| row.fields.iter().take_while(|field| field.is_empty()).count()).min();
    for row in &mut rows {
        row.fields.drain(..margin.unwrap_or(0));
    }
    matrix::part_cells(&mut rows);
    let first_wide = rows.iter().position(|row| row.filled() > 1).unwrap_or(0);
    let header = rows.iter().take(first_wide + 1).position(is_header);
    let start = if is_matrix(&rows) { first_wide } else { header.unwrap_or(0) };
    rows.split_off(start)
}

fn recognizes(file: &Foreign) -> bool {
    let head = lines(file).filter(|line| !has_open_quote(line)).take(ROWS_TO_RECOGNIZE);
    let Ok(rows) = rows(file, head.collect()).map(table) else { return false };
    let Some(first) = rows.first() else { return false };
    if is_matrix(&rows) {
        return matrix::is_surely_a_map(&rows);
    }
    // A list of pairs has names that come on both sides, unlike a list of keys and values.
    let is_country = |name: &str| rows.iter().any(|other| other.field(0) == name);
    let is_linked = |row: &SheetRow| neighbours::listed(row.field(1)).any(is_country);
    let is_pairs = rows.iter().all(|row| row.filled() <= 2) && rows.iter().any(is_linked);
    let names_neighbours = first.fields.iter().any(|heading| speaks_of_neighbours(heading));
    separator(file) != b' '
        && (is_header(first) && (names_neighbours || is_pairs)
            || is_pairs && matches!(&*file.extension(), "csv" | "tsv"))
}

fn read(file: &Foreign, puzzles: &mut Collection) -> Faulty<()> {
    let rows = table(rows(file, lines(file).collect())?);
    if rows.is_empty() {
        return Ok(());
    }
    let puzzle = if is_matrix(&rows) { matrix::read(file, &rows)? } else { neighbours::read(file, &rows)? };
    puzzles.add(puzzle.credited(Credits::among(file.lines().filter(|line| line.starts_with('#')))))
}
