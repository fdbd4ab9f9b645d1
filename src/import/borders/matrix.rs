//! Adjacency matrices, with or without the names of their rows and columns.

use super::super::foreign::{Foreign, is_digits, usual_length};
use super::super::puzzle::PuzzleWriter;
use super::super::sheet::SheetRow;
use super::{CountryMap, ROWS_TO_RECOGNIZE, folded};
use crate::diagnostic::{Faulty, plural};

/// Whether a cell says that two countries touch.
pub fn flag(field: &str) -> Option<bool> {
    match &*field.to_lowercase() {
        "1" | "true" | "t" | "yes" | "y" | "x" => Some(true),
        "" | "0" | "false" | "f" | "no" | "n" | "-" => Some(false),
        // Programs that compute with decimals save `1.0` or `1.000e+00`.
        number if number.contains('.') => match number.parse::<f64>() {
            Ok(1.0) => Some(true),
            Ok(0.0) => Some(false),
            _ => None,
        },
        _ => None,
    }
}

/// Gives each cell a field of its own in a matrix that is written as `011` or as `[0, 1, 1],`.
pub fn part_cells(rows: &mut Vec<SheetRow>) {
    let size = rows.len();
    let is_packed = |row: &SheetRow| {
        row.filled() == 1 && row.field(0).len() == size && row.field(0).chars().all(|c| "01TF".contains(c))
    };
    if size > 1 && rows.iter().all(is_packed) {
        for row in rows {
            row.fields = row.field(0).chars().map(String::from).collect();
        }
    } else if rows.iter().all(|row| row.field(0).starts_with(['[', ']'])) {
        for row in rows.iter_mut() {
            let cells = row.fields.iter().map(|field| field.trim_matches(['[', ']', ' ', '\'', '"']));
            row.fields = cells.filter(|cell| !cell.is_empty()).map(String::from).collect();
        }
        rows.retain(|row| row.filled() > 0);
    }
}

pub fn is_matrix(rows: &[SheetRow]) -> bool {
    let are_flags = |row: &SheetRow| row.fields[1..].iter().all(|field| flag(field).is_some());
    let wide_rows = || rows.iter().filter(|row| row.filled() > 2);
    let is_table = rows.iter().filter(|row| row.fields.len() > 2).count() * 2 > rows.len();
    let is_two_flags = |row: &SheetRow| {
        row.filled() == 2
            && row.fields[..2]
                .iter()
                .all(|field| matches!(&*field.to_lowercase(), "0" | "1" | "t" | "f" | "true" | "false"))
    };
    is_table && wide_rows().filter(|row| are_flags(row)).count() * 2 > wide_rows().count()
        || rows.len() == 2 && rows.iter().all(is_two_flags)
        || is_table && repeats_row_names(rows) && rows[1..].iter().all(are_flags)
}

/// Whether the first row lists the names of the others, which shows it to be a header even if they are `X` and `Y`.
fn repeats_row_names(rows: &[SheetRow]) -> bool {
    let is_repeated = |at: usize| !rows[at].field(0).is_empty() && rows[at].field(0) == rows[0].field(at);
    rows.len() > 2
        && rows[0].filled() == rows.len()
        && (1..rows.len()).all(is_repeated)
        && (flag(rows[0].field(0)).is_none() || rows[0].field(0).is_empty())
}

fn is_label(field: &str) -> bool {
    flag(field).is_none()
}

fn has_header(rows: &[SheetRow]) -> bool {
    let labels = rows[0].fields.iter().filter(|field| is_label(field)).count();
    labels > 1 || labels == 1 && rows[0].field(0).is_empty() || repeats_row_names(rows)
}

/// Whether the first rows of a matrix are those of a map, and not of a maze or another grid.
pub fn is_surely_a_map(rows: &[SheetRow]) -> bool {
    let first = &rows[0];
    let names = first.fields.iter().skip(1).filter(|field| is_label(field)).count();
    if names * 2 >= first.filled() || first.field(0).is_empty() || repeats_row_names(rows) {
        return true;
    }
    // Without names, only its words or its symmetry tell a map from a maze.
    let has_words = first.fields.iter().all(|field| !is_label(field) && !field.starts_with(['0', '1', '-']));
    let is_mirrored =
        |row: usize| (0..row).all(|column| flag(rows[row].field(column)) == flag(rows[column].field(row)));
    let is_symmetric =
        (0..rows.len()).all(|row| flag(rows[row].field(row)) == Some(false) && is_mirrored(row));
    let is_square = first.filled() == rows.len() || rows.len() + 5 > ROWS_TO_RECOGNIZE;
    is_square && (is_symmetric || has_words)
}

pub fn read(file: &Foreign, rows: &[SheetRow]) -> Faulty<PuzzleWriter> {
    let has_header = has_header(rows);
    let body = &rows[usize::from(has_header)..];
    let size = body.len();
    if size == 0 {
        return Err(file.fault(rows[0].line, "no country follows this header", super::FORMAT.shape));
    }
    let width = usual_length(body.iter().map(|row| row.fields.len().min(row.filled().max(size))));
    let has_row_labels = body.iter().filter(|row| is_label(row.field(0))).count() * 2 >= size
        || repeats_row_names(rows)
        || width == size + 1 && has_header && body.iter().all(|row| is_digits(row.field(0)));
    let skipped = usize::from(has_row_labels);
    let column_names = &rows[0].fields[rows[0].filled().saturating_sub(size)..];
    let mut map = CountryMap::default();
    for (at, row) in body.iter().enumerate() {
        if row.filled() > size + skipped || row.fields.len() < size + skipped {
            let cells = plural(row.fields.len() - skipped, "cell");
            let message = format!("this row has {cells}, but the matrix has {}", plural(size, "row"));
            let help = "give the matrix one row and one column for each country";
            return Err(file.fault(row.line, message, help));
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
            let refusal =
                || file.unexpected(row.place_of(field), "0 or 1", "write 1 for a border and 0 for none");
            if flag(field).ok_or_else(refusal)? {
                map.join(at, other);
            }
        }
    }
    Ok(map.puzzle())
}
