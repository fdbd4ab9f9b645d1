//! Reads cells that were pasted from a spreadsheet, which puts a tab between any two, even empty ones.

use super::{GridBuilder, GridLine, is_blank, is_separator, unquoted};
use crate::diagnostic::{Code, Fault, Faults, Faulty};
use crate::value::{Value, within_limit};

/// The grid, if every row has as many tabs and some column is only partly filled. In any other text
/// tabs merely indent or line up the cells.
pub fn read(value: &Value, warnings: &mut Faults) -> Option<Faulty<Value>> {
    let Value::Text(text, fallback) = value else { return None };
    text.string.find('\t')?;
    let has_ink = |part: &&str| !part.trim_matches(is_blank).is_empty();
    let width = text.string.lines().find(has_ink)?.split('\t').count();
    if let Err(fault) = within_limit(text.string.bytes().filter(|&byte| byte == b'\t').count() as u128) {
        return Some(Err(fault));
    }
    let parts = text.string.lines().filter(|part| has_ink(part) || part.split('\t').count() == width);
    let lines: Vec<GridLine> = parts.map(|part| GridLine { text, part, fallback: *fallback }).collect();
    let (mut filled, mut inked) = (vec![0; width], 0);
    for line in lines.iter().filter(|line| has_ink(&line.part)) {
        if fields(line).count() != width || fields(line).any(|field| field.contains(is_separator)) {
            return None;
        }
        for (field, count) in fields(line).zip(&mut filled) {
            *count += usize::from(!field.is_empty());
        }
        inked += 1;
    }
    if filled.iter().all(|&count| count == 0 || count == inked) {
        return None;
    }
    if let Some((_, side)) =
        [(0, "first"), (width - 1, "last")].into_iter().find(|&(column, _)| filled[column] == 0)
    {
        let message = format!("the tabs make the {side} column one of empty cells");
        let help = "if that is meant, write `.` in one of its cells; if not, remove one tab from every row";
        warnings
            .push(Fault::new(Code::EmptyColumn, lines[0].span(lines[0].part), message).help(help).warning());
    }
    Some(cells_of(&lines).and_then(|cells| {
        super::warnings::check_cells(&cells.items, warnings);
        cells.finish(value)
    }))
}

fn fields<'a>(line: &GridLine<'a>) -> impl Iterator<Item = &'a str> {
    line.part.split('\t').map(|field| field.trim_matches(is_blank))
}

fn cells_of<'a>(lines: &[GridLine<'a>]) -> Faulty<GridBuilder<'a>> {
    let mut cells = GridBuilder::default();
    for line in lines {
        for field in fields(line) {
            cells.push(if field.is_empty() { "." } else { unquoted(field) }, line.span(field))?;
        }
        cells.end_row(line.span(line.part));
    }
    Ok(cells)
}
