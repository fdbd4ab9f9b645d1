//! The table of a logic puzzle, in characters. It has only what is settled or supposed; the page has all candidates.

use crate::analyze::explain::{LogicEntry, LogicTable};
use crate::diagnostic::harmless;
use crate::picture::CandidateState;
use unicode_width::UnicodeWidthStr;

fn cell_text(entries: &[LogicEntry]) -> String {
    let shown = |entry: &LogicEntry| match entry.state {
        CandidateState::Found => Some(format!("[{}]", entry.text)),
        CandidateState::Settled | CandidateState::SettledGround => Some(entry.text.clone()),
        CandidateState::Supposed => Some(format!("{}?", entry.text)),
        CandidateState::Struck => Some(format!("[not {}]", entry.text)),
        CandidateState::Open | CandidateState::Ground => None,
    };
    let texts: Vec<String> = entries.iter().filter_map(shown).collect();
    if texts.is_empty() { ".".into() } else { texts.join(" ") }
}

pub fn lines(table: &LogicTable) -> Vec<String> {
    let mut rows: Vec<Vec<String>> = vec![[&[String::new()], &table.columns[..]].concat()];
    for row in &table.rows {
        rows.push(
            [row.heading.clone()].into_iter().chain(row.cells.iter().map(|it| cell_text(it))).collect(),
        );
    }
    for text in rows.iter_mut().flatten() {
        *text = harmless(text).replace(['\n', '\t'], " ");
    }
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..=table.columns.len()).map(widest).collect();
    let line = |row: &Vec<String>| {
        let padded =
            row.iter().zip(&widths).map(|(text, width)| text.clone() + &" ".repeat(width + 2 - text.width()));
        padded.collect::<String>().trim_end().to_string()
    };
    rows.iter().map(line).collect()
}
