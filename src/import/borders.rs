//! Maps to colour, from a table of neighbouring pairs or from an adjacency matrix.

use super::foreign::{Foreign, is_digits, usual_length};
use super::format::Format;
use super::puzzle::{Collection, Credits, Puzzle, inline, quoted};
use crate::diagnostic::{Faulty, plural};
use indexmap::IndexSet;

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
const MOST_FIELDS: usize = 25_000_000;

struct Row<'a> {
    /// The row's first line in the file.
    line: &'a str,
    fields: Vec<String>,
}

impl Row<'_> {
    /// The number of fields up to the last that is filled.
    fn filled(&self) -> usize {
        self.fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
    }

    fn field(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", String::as_str)
    }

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

/// The mark that parts the fields of most lines.
fn separator(file: &Foreign) -> u8 {
    let is_parted =
        |line: &str, mark: u8| line.split('"').step_by(2).any(|bare| bare.contains(char::from(mark)));
    let lines_with = |mark: &u8| file.data_lines().take(20).filter(|line| is_parted(line, *mark)).count();
    [b',', b'|', b';', b'\t']
        .into_iter()
        .filter(|mark| lines_with(mark) > 0)
        .max_by_key(lines_with)
        .unwrap_or(b' ')
}

/// The rows that are not empty, at most `most`. A name never runs over two lines, so each line is a row.
fn rows(file: &Foreign, most: usize) -> Faulty<Vec<Row<'_>>> {
    let separator = separator(file);
    let is_remark =
        |line: &str| super::foreign::is_comment(line) || line.starts_with("sep=") || line.is_empty();
    let lines: Vec<&str> = file.text().lines().filter(|line| !is_remark(line.trim())).take(most).collect();
    if let Some(line) = lines.iter().find(|line| line.matches('"').count() % 2 == 1) {
        return Err(file.fault(
            line,
            "a quote on this line is not closed",
            "write a quote within a name twice",
        ));
    }
    // The reader sees a quote only right after a separator.
    let mark = char::from(separator);
    let text = lines.join("\n").replace(&format!("{mark} \""), &format!("{mark}\""));
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut rows, mut total) = (Vec::new(), 0);
    for (record, line) in reader.into_records().zip(lines) {
        let record = record.map_err(|error| file.fault(line, error.to_string(), FORMAT.shape))?;
        total += record.len() + 4;
        if total > MOST_FIELDS {
            return Err(file.fault(
                line,
                "this table is too large to import",
                "list only the pairs that are neighbours",
            ));
        }
        let fields = record.iter().map(str::trim).filter(|field| separator != b' ' || !field.is_empty());
        let row = Row { line, fields: fields.map(String::from).collect() };
        if row.filled() > 0 {
            rows.push(row);
        }
    }
    Ok(rows)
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
    rows.iter().filter(is_flags).count() * 2 > wide
        || rows.len() == 2
            && rows
                .iter()
                .all(|row| row.filled() == 2 && row.fields.iter().all(|field| matches!(&**field, "0" | "1")))
}

fn recognizes(file: &Foreign) -> bool {
    let Ok(rows) = rows(file, 50).map(table) else { return false };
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
            || is_pairs && matches!(&*file.extension(), "csv" | "tsv"))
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
    let mut map = Map::default();
    for row in &rows[usize::from(header.is_some())..] {
        if row.filled() > columns || columns > 2 && row.fields.len() <= second && row.filled() != first + 1 {
            let message = format!("this row has {}, not {columns}", plural(row.filled(), "field"));
            return Err(file.fault(
                row.line,
                message,
                "write one pair on each line, and put quotes around a name with a comma",
            ));
        }
        if row.field(first).is_empty() {
            return Err(file.fault(row.line, "this row names no country", FORMAT.shape));
        }
        let country = map.country(row.field(first));
        if !row.field(second).is_empty() {
            let neighbour = map.country(row.field(second));
            map.join(country, neighbour);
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
        if column_name.is_some_and(|column| *column != name) || map.country(&name) != at {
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
    let rows = table(rows(file, usize::MAX)?);
    if rows.is_empty() {
        return Ok(());
    }
    let puzzle = if is_matrix(&rows) { matrix(file, &rows)? } else { pairs(file, &rows)? };
    puzzles.add(puzzle.credited(Credits::among(file.lines().filter(|line| line.starts_with('#')))))
}
