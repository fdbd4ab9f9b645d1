//! Maps to colour, from a table of neighbouring pairs or from an adjacency matrix.

use super::foreign::{Foreign, is_digits, usual_length};
use super::format::Format;
use super::puzzle::{Collection, Credits, Puzzle, inline, quoted};
use super::sheet::{Row, has_open_quote, lines, rows, separator};
use crate::diagnostic::{Faulty, plural};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

pub const FORMAT: Format = Format {
    name: "borders",
    extensions: &[],
    shape: "write two neighbours on each line, such as `Spain,France`, or a square matrix of 0 and 1",
    recognizes,
    read,
};

/// Parts of a heading that name the neighbour's column.
const NEIGHBOUR_WORDS: [&str; 6] = ["border", "neighbo", "adjacen", "nachbar", "voisin", "vecin"];
/// Whole headings, once their numbers are dropped.
const HEADINGS: &str = "country state region county province territory area land node vertex name code id \
                        from to source target src dst first second left right";

impl Row<'_> {
    fn column_with(&self, part: &str) -> impl Iterator<Item = usize> {
        (0..self.fields.len()).filter(move |&column| self.fields[column].to_lowercase().contains(part))
    }

    /// The column after the first whose heading speaks of neighbours.
    fn neighbour_column(&self) -> Option<usize> {
        NEIGHBOUR_WORDS.iter().flat_map(|word| self.column_with(word)).filter(|&column| column > 0).min()
    }

    /// Both sides must look like headings, for the Scottish Borders are a region.
    fn is_header(&self) -> bool {
        let is_heading = |field: &String| {
            let field = field.to_lowercase();
            let mut parts = field.split(|c: char| !c.is_alphabetic());
            let is_known = |part: &str| {
                let stem =
                    part.strip_suffix("code").or(part.strip_suffix("name")).filter(|stem| !stem.is_empty());
                HEADINGS.split(' ').any(|heading| heading == stem.unwrap_or(part))
            };
            parts.any(is_known) || NEIGHBOUR_WORDS.iter().any(|word| field.contains(word))
        };
        self.fields.iter().filter(|field| is_heading(field)).count() >= 2
    }
}

/// Drops the title rows above a header or a matrix, and the empty columns on the left.
fn table<'a>(mut rows: Vec<Row<'a>>) -> Vec<Row<'a>> {
    let margin = rows.iter().map(|row| row.fields.iter().take_while(|field| field.is_empty()).count()).min();
    rows.iter_mut().for_each(|row| _ = row.fields.drain(..margin.unwrap_or(0)));
    let first_wide = rows.iter().position(|row| row.filled() > 1).unwrap_or(0);
    let header = rows.iter().take(first_wide + 4).position(Row::is_header);
    let start =
        if is_matrix(&rows) { first_wide } else { header.filter(|&at| at <= first_wide).unwrap_or(0) };
    rows.split_off(start)
}

fn flag(field: &str) -> Option<bool> {
    match &*field.to_lowercase() {
        "1" | "1.0" | "true" | "yes" | "x" => Some(true),
        "" | "0" | "0.0" | "false" | "no" | "-" => Some(false),
        _ => None,
    }
}

fn is_matrix(rows: &[Row]) -> bool {
    let is_flags = |row: &&Row| row.filled() > 2 && row.fields[1..].iter().all(|field| flag(field).is_some());
    let wide = rows.iter().filter(|row| row.filled() > 2).count();
    let is_table = rows.iter().filter(|row| row.fields.len() > 2).count() * 2 > rows.len();
    is_table && rows.iter().filter(is_flags).count() * 2 > wide
        || rows.len() == 2
            && rows
                .iter()
                .all(|row| row.filled() == 2 && row.fields.iter().all(|field| matches!(&**field, "0" | "1")))
}

fn recognizes(file: &Foreign) -> bool {
    let head = lines(file).filter(|line| !has_open_quote(line)).take(50);
    let Ok(rows) = rows(file, head.collect()).map(table) else { return false };
    let Some(first) = rows.first() else { return false };
    if is_matrix(&rows) {
        // Without labels, only its symmetry tells a map from a maze.
        let is_mirrored = |row: usize| {
            (0..row).all(|column| flag(rows[row].field(column)) == flag(rows[column].field(row)))
        };
        let is_square = first.filled().min(50) == rows.len() || rows.len() > 45;
        return first.fields.iter().skip(1).all(|field| flag(field).is_none())
            || first.field(0).is_empty()
            || is_square
                && (0..rows.len()).all(|row| flag(rows[row].field(row)) == Some(false) && is_mirrored(row));
    }
    let is_table = separator(file) != b' ';
    // A list of pairs has names that come on both sides, unlike a list of keys and values.
    let is_linked = |row: &Row| rows.iter().any(|other| other.field(0) == row.field(1));
    let is_pairs = rows.iter().all(|row| row.filled() <= 2) && rows.iter().any(is_linked);
    is_table
        && (first.is_header() && first.neighbour_column().is_some()
            || is_pairs && (first.is_header() || matches!(&*file.extension(), "csv" | "tsv")))
}

#[derive(Default)]
struct Map {
    names: IndexSet<String>,
    borders: IndexSet<[usize; 2]>,
    own_borders: usize,
}

impl Map {
    fn country(&mut self, name: &str) -> usize {
        self.names.get_index_of(name).unwrap_or_else(|| self.names.insert_full(name.into()).0)
    }

    fn join(&mut self, one: usize, other: usize) {
        if one == other {
            self.own_borders += 1;
        } else {
            self.borders.insert([one.min(other), one.max(other)]);
        }
    }

    fn puzzle(&self) -> Puzzle {
        let mut puzzle = Puzzle::of_kind("map-coloring");
        if self.own_borders > 0 {
            puzzle
                .note(&format!("Left out: {} of a country with itself.", plural(self.own_borders, "border")));
        }
        puzzle.list("names", self.names.iter().map(|name| quoted(name)));
        puzzle.tall_list(
            "borders",
            self.borders.iter().map(|pair| inline(pair.map(|at| quoted(&self.names[at])))),
        );
        puzzle
    }
}

/// A name without the differences that are slips more often than not.
fn folded(name: &str) -> String {
    name.trim_end_matches('.').nfkc().flat_map(char::to_lowercase).collect()
}

/// The columns of a country and of its neighbour. Names are preferred to codes.
fn pair_columns(file: &Foreign, header: &Row) -> Faulty<[usize; 2]> {
    let names: Vec<usize> = header.column_with("name").collect();
    match (&names[..], header.neighbour_column()) {
        _ if header.filled() == 2 => Ok([0, 1]),
        (&[country, neighbour], _) => Ok([country, neighbour]),
        (_, Some(1)) => Ok([0, 1]),
        ([], None) if header.filled() == 3 => Ok([0, 1]),
        _ => Err(file.fault(
            header.line,
            "cannot tell which two columns hold the neighbours",
            "keep only those two, or call them `name` and `neighbour name`",
        )),
    }
}

fn pairs(file: &Foreign, rows: &[Row]) -> Faulty<Puzzle> {
    let header = Some(&rows[0]).filter(|row| row.is_header());
    let [first, second] = header.map_or(Ok([0, 1]), |header| pair_columns(file, header))?;
    let columns = header.map_or(2, Row::filled);
    let (mut map, mut spellings) = (Map::default(), FxHashMap::default());
    for row in &rows[usize::from(header.is_some())..] {
        if row.filled() > columns || columns > 2 && row.fields.len() <= second && row.filled() != first + 1 {
            let message = format!("this row has {}, not {columns}", plural(row.filled(), "field"));
            return Err(file.fault(
                row.line,
                message,
                "write one pair on each line, and put quotes around a name with a comma",
            ));
        }
        let names: Vec<_> =
            [first, second].map(|at| row.field(at)).into_iter().filter(|name| !name.is_empty()).collect();
        // Short labels such as `a` and `A` may well be meant to differ.
        for &name in names.iter().filter(|name| name.chars().count() > 2) {
            let usual = *spellings.entry(folded(name)).or_insert(name);
            if usual != name {
                let message = format!("`{name}` is written `{usual}` further up");
                return Err(file.fault(row.line, message, "spell each country in one way"));
            }
        }
        match names.into_iter().map(|name| map.country(name)).collect::<Vec<_>>()[..] {
            [country, neighbour] => map.join(country, neighbour),
            [] => return Err(file.fault(row.line, "this row names no country", FORMAT.shape)),
            _ => {}
        }
    }
    if map.names.is_empty() {
        return Err(file.fault(rows[0].line, "no country follows this header", FORMAT.shape));
    }
    let mut puzzle = map.puzzle();
    let is_elsewhere = |name: &String| rows[1..].iter().any(|row| row.fields.contains(name));
    if header.is_none() && rows.len() > 2 && !rows[0].fields.iter().any(is_elsewhere) {
        puzzle.note(
            "The first row was read as countries. If it is a header, call its columns `from` and `to`.",
        );
    }
    Ok(puzzle)
}

fn matrix(file: &Foreign, rows: &[Row]) -> Faulty<Puzzle> {
    let is_label = |field: &str| flag(field).is_none();
    let labels = rows[0].fields.iter().filter(|field| is_label(field)).count();
    let has_header = labels > 1 || labels == 1 && rows[0].field(0).is_empty();
    let body = &rows[usize::from(has_header)..];
    let size = body.len();
    let width = usual_length(body.iter().map(|row| row.fields.len().min(row.filled().max(size))));
    let has_row_labels = body.iter().filter(|row| is_label(row.field(0))).count() * 2 >= size
        || width == size + 1 && has_header && body.iter().all(|row| is_digits(row.field(0)));
    let skipped = usize::from(has_row_labels);
    let column_names = &rows[0].fields[rows[0].filled().saturating_sub(size)..];
    let mut map = Map::default();
    for (at, row) in body.iter().enumerate() {
        if row.filled() > size + skipped || row.fields.len() < size + skipped {
            let cells = plural(row.fields.len() - skipped, "cell");
            let message = format!("this row has {cells}, but the matrix has {}", plural(size, "row"));
            return Err(file.fault(
                row.line,
                message,
                "give the matrix one row and one column for each country",
            ));
        }
        let column_name = column_names.get(at).filter(|_| has_header);
        let name = if has_row_labels {
            row.field(0).into()
        } else {
            column_name.cloned().unwrap_or((at + 1).to_string())
        };
        if column_name.is_some_and(|column| folded(column) != folded(&name)) || map.country(&name) != at {
            let help = "name each country once, in the same order for rows and columns";
            return Err(file.fault(row.line, format!("`{name}` is out of place"), help));
        }
        for (other, field) in row.fields[skipped..][..size].iter().enumerate() {
            let place =
                || row.line.find(&**field).map_or(row.line, |start| &row.line[start..start + field.len()]);
            if flag(field)
                .ok_or_else(|| file.unexpected(place(), "0 or 1", "write 1 for a border and 0 for none"))?
            {
                map.join(at, other);
            }
        }
    }
    Ok(map.puzzle())
}

fn read(file: &Foreign, puzzles: &mut Collection) -> Faulty<()> {
    let rows = table(rows(file, lines(file).collect())?);
    if rows.is_empty() {
        return Ok(());
    }
    let puzzle = if is_matrix(&rows) { matrix(file, &rows)? } else { pairs(file, &rows)? };
    puzzles.add(puzzle.credited(Credits::among(file.lines().filter(|line| line.starts_with('#')))))
}
