//! A map whose keys are pairs, such as who works on which day, as rows and columns with headings.

use crate::value::{Array, Value};
use unicode_width::UnicodeWidthStr;

const WIDEST: usize = 120;

/// The two parts of a key.
struct Headings {
    row: Value,
    column: Value,
}

/// One value among others that are lined up.
pub fn cell_text(item: &Value, is_marked: bool) -> String {
    let text = match item {
        Value::Bool(truth, _) => if *truth { "#" } else { "." }.into(),
        _ => item.to_string(),
    };
    if is_marked { format!("[{text}]") } else { text }
}

/// `None` unless the keys pair each row with each column, in order, and the lines fit on a screen.
pub fn lines(map: &Array, is_marked: impl Fn(&Value) -> bool) -> Option<Vec<String>> {
    let parts = |key: Value| {
        key.as_list().filter(|key| key.len == 2).map(|key| Headings { row: key.item(0), column: key.item(1) })
    };
    let keys: Vec<Headings> = map.key_list().iter().map(parts).collect::<Option<_>>()?;
    let width = keys.iter().take_while(|key| key.row == keys[0].row).count();
    let is_in_place = |(at, key): (usize, &Headings)| {
        key.row == keys[at - at % width].row && key.column == keys[at % width].column
    };
    if width < 2 || !keys.len().is_multiple_of(width) || !keys.iter().enumerate().all(is_in_place) {
        return None;
    }
    let mut cells = vec![String::new()];
    cells.extend(keys[..width].iter().map(|key| key.column.to_string()));
    for (at, (key, item)) in map.entries().enumerate() {
        cells.extend(at.is_multiple_of(width).then(|| keys[at].row.to_string()));
        cells.push(cell_text(&item, is_marked(&key)));
    }
    let widest = |column| cells.iter().skip(column).step_by(width + 1).map(|cell| cell.width() + 2).max();
    let widths: Vec<usize> = (0..=width).filter_map(widest).collect();
    let line = |row: &[String]| {
        let padded =
            row.iter().zip(&widths).map(|(cell, width)| cell.clone() + &" ".repeat(width - cell.width()));
        padded.collect::<String>().trim_end().to_string()
    };
    (widths.iter().sum::<usize>() <= WIDEST).then(|| cells.chunks(width + 1).map(line).collect())
}
