//! The table that ends a batch.

use super::record::{Record, Standing};
use crate::diagnostic::harmless;
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// Longer names push their own row out of line, and not the whole table.
const NAME_WIDTH: usize = 60;

struct TableRow {
    name: String,
    standing: Standing,
    seconds: f64,
    note: String,
}

#[derive(Default)]
pub struct ResultTable {
    rows: Vec<TableRow>,
}

impl ResultTable {
    pub fn add(&mut self, name: &str, record: &Record) {
        let name = harmless(name).replace(['\n', '\t'], " ");
        self.rows.push(TableRow {
            name,
            standing: record.standing,
            seconds: record.seconds(),
            note: record.note.clone(),
        });
    }

    pub fn write(&self, out: &mut impl Write, color: bool) -> io::Result<()> {
        let Some(widest) = self.rows.iter().map(|row| row.name.width()).max() else { return Ok(()) };
        let width = widest.clamp("puzzle".len(), NAME_WIDTH);
        writeln!(out, "{:width$}  {:10}  {:>8}  verdict", "puzzle", "result", "seconds")?;
        for TableRow { name, standing, seconds, note } in &self.rows {
            let (start, end) = match standing {
                _ if !color => ("", ""),
                Standing::Solved | Standing::Unsolvable => ("\x1b[32m", "\x1b[0m"),
                Standing::Unexpected | Standing::Error => ("\x1b[31m", "\x1b[0m"),
                Standing::Stopped => ("\x1b[33m", "\x1b[0m"),
                Standing::Skipped => ("\x1b[2m", "\x1b[0m"),
            };
            let gap = width.saturating_sub(name.width());
            writeln!(out, "{name}{:gap$}  {start}{:10}{end}  {seconds:8.3}  {note}", "", standing.name())?;
        }
        writeln!(out)
    }
}
