//! Reads square grids in the many layouts that they are published in.

use super::{GridBuilder, GridLine, is_separated, is_separator, lines_of, read, rows_of, sheet};
use crate::diagnostic::{Faults, Faulty};
use crate::value::{Keys, Sort, Value};

fn is_box_line(c: char) -> bool {
    matches!(c, '|' | '!' | '\u{2500}'..='\u{257f}')
}

/// `square_grid(x)`: like `grid`, but lines drawn around boxes are dropped and one long row is folded.
pub fn read_square(value: &Value, warnings: &mut Faults) -> Faulty<Value> {
    // Here the shape tells whether an empty column is meant.
    if let Some(grid) = sheet::read(value, &mut Faults::default()) {
        return grid;
    }
    let rows = if value.sort() == Sort::Grid { Vec::new() } else { rows_of(value)? };
    if rows.len() > 1 && rows.iter().all(|cell| cell.as_array().is_none()) && lines_of(&rows).is_none() {
        return Ok(folded(Value::grid(1, rows.len(), rows).placed(value.place())));
    }
    let Some(mut lines) = lines_of(&rows).filter(|lines| !lines.is_empty()) else {
        return read(value, warnings);
    };
    let drawn_with =
        |line: &GridLine, marks: &str| line.part.chars().all(|c| marks.contains(c) || is_box_line(c));
    let is_rule = |line: &GridLine| {
        drawn_with(line, "-=+*.:' ")
            && (line.part.contains(['+', '=', '*', '─', '━', '═']) || line.part.contains("-|-"))
            || drawn_with(line, "-.:'") && line.part.contains("--") && line.part.contains([':', '\'', '.'])
    };
    lines.retain(|line| !is_rule(line));
    let attempt = |lines: &[GridLine], by_word: bool| {
        let mut cells = GridBuilder::default();
        cells.read(lines, is_box_line, by_word)?;
        cells.finish(value).map(folded)
    };
    // A row of dashes may be empty cells or a rule, and blanks may part cells or boxes.
    let solid: Vec<GridLine> = lines.iter().copied().filter(|line| !drawn_with(line, "- ")).collect();
    let by_word = lines.iter().any(is_separated);
    let first = attempt(&lines, by_word);
    let is_square =
        |grid: &Faulty<Value>| matches!(grid.as_ref().map(size), Ok(Some((h, w))) if h == w && h > 1);
    let has_groups = |lines: &[GridLine]| lines.iter().any(|line| has_grouped_cells(line, lines.len()));
    if is_square(&first) && !has_groups(&lines) {
        return first;
    }
    let by_word = by_word && !has_groups(&solid);
    let others = [(&solid, by_word), (&lines, false), (&solid, false)];
    let mut others = others.into_iter().map(|(lines, by_word)| attempt(lines, by_word));
    others.find(is_square).unwrap_or_else(|| match first {
        // The long word is a stray cell, which the kind can point at.
        Ok(_) if lines.len() > 1 && is_square(&first) => first,
        _ => attempt(if solid.is_empty() { &lines } else { &solid }, by_word),
    })
}

/// Whether blanks stand between groups of cells, as in `53. .7. ...`.
fn has_grouped_cells(line: &GridLine, rows: usize) -> bool {
    let mut words = line.part.split(|c| is_separator(c) || is_box_line(c));
    words.any(|word| word.len() > 2 && rows < 100 && !word.starts_with('"'))
}

fn size(grid: &Value) -> Option<(usize, usize)> {
    match grid.as_array()?.keys {
        Keys::Grid { height, width } => Some((height as usize, width as usize)),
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
