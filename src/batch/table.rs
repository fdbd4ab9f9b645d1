//! The table that ends a batch.

use super::record::Record;
use super::standing::{Gravity, Standing};
use crate::diagnostic::harmless;
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// Longer names push their own row out of line, and not the whole table.
const NAME_WIDTH: usize = 60;

struct TableRow {
    name: String,
    standing: Standing,
    gravity: Gravity,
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
            gravity: record.gravity,
            seconds: record.seconds(),
            note: record.brief_note(),
        });
    }

    /// `noun` says what the files are.
    pub fn write(&self, out: &mut impl Write, noun: &str, color: bool) -> io::Result<()> {
        let Some(widest) = self.rows.iter().map(|row| row.name.width()).max() else { return Ok(()) };
        let width = widest.clamp(noun.len(), NAME_WIDTH);
        writeln!(out, "{noun:width$}  {:10}  {:>8}  verdict", "result", "seconds")?;
        for TableRow { name, standing, gravity, seconds, note } in &self.rows {
            let (start, end) = match gravity {
                _ if !color => ("", ""),
                Gravity::Fine => ("\x1b[32m", "\x1b[0m"),
                Gravity::Failure | Gravity::Error => ("\x1b[31m", "\x1b[0m"),
                Gravity::Doubtful | Gravity::Stopped => ("\x1b[33m", "\x1b[0m"),
                Gravity::Skipped => ("\x1b[2m", "\x1b[0m"),
            };
            let gap = width.saturating_sub(name.width());
            writeln!(out, "{name}{:gap$}  {start}{:10}{end}  {seconds:8.3}  {note}", "", standing.name())?;
        }
        writeln!(out)
    }
}
