//! Reads a drawing, in which each character is a cell, blanks too.

use super::{GridBuilder, GridLine, characters, is_blank, rows_of};
use crate::diagnostic::{Code, Fault, Faults};
use crate::limits::{Budget, Halt};
use crate::value::{Value, within_limit};

/// `char_grid(text, pad)`.
pub fn read_drawing<E: From<Box<Fault>> + From<Halt>>(
    value: &Value,
    pad: &Value,
    budget: &Budget,
    warnings: &mut Faults,
) -> Result<Value, E> {
    let rows = rows_of(value)?;
    let mut lines = Vec::new();
    for row in &rows {
        let Value::Text(text, fallback) = row else { return Err(row.is_not("a text").into()) };
        let parts = text.string.split('\n').map(|part| part.strip_suffix('\r').unwrap_or(part));
        lines.extend(parts.map(|part| GridLine { text, part, fallback: *fallback }));
    }
    let has_ink = |line: &GridLine| !line.part.trim_matches(is_blank).is_empty();
    lines.truncate(lines.iter().rposition(has_ink).map_or(0, |last| last + 1));
    let lines = &lines[lines.iter().position(has_ink).unwrap_or(0)..];
    warn_of_trailing_blanks(lines, warnings);
    let margin = |line: &GridLine| line.part.chars().take_while(|&c| is_blank(c)).count();
    let indent = lines.iter().filter(|line| has_ink(line)).map(margin).min().unwrap_or(0);
    let width = lines.iter().map(|line| line.part.chars().count().saturating_sub(indent)).max().unwrap_or(0);
    let mut cells = GridBuilder::default();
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

/// Blanks that nobody can see widen the drawing, and can open a way round its right side. That is harmless
/// where every row ends in the same sign at the same column, as a closed wall does.
fn warn_of_trailing_blanks(lines: &[GridLine], warnings: &mut Faults) {
    let inked = |line: &GridLine| line.part.trim_end_matches(is_blank).chars().count();
    let width = lines.iter().map(inked).max().unwrap_or(0);
    let mut too_long = lines.iter().filter(|line| line.part.chars().count() > width);
    let Some(first) = too_long.next().filter(|_| width > 0 && too_long.next().is_some()) else { return };
    let edge = |line: &GridLine| line.part.chars().nth(width - 1);
    let first_edge = edge(first);
    if lines.iter().any(|line| edge(line) != first_edge) {
        let blanks = &first.part[first.part.trim_end_matches(is_blank).len()..];
        let message = "the blanks at the ends of these rows make a further column of cells";
        let fault = Fault::new(Code::EmptyColumn, first.span(blanks), message);
        warnings.push(
            fault.help("remove them; if the column is meant, draw a sign in one of its cells").warning(),
        );
    }
}
