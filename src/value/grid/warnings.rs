//! Warnings about text that makes a grid, but probably not the one that was meant.

use super::{GridLine, is_separator};
use crate::diagnostic::{Code, Fault, Faults, Span};
use crate::value::{Ratio, Value};

/// For rows whose cells have separators between them.
pub(super) fn check_lines(lines: &[GridLine], warnings: &mut Faults) {
    warn_of_decimal_commas(lines, warnings);
    warn_of_trailing_separators(lines, warnings);
    warn_of_bare_rows(lines, warnings);
    warn_of_comment(lines, warnings);
}

/// A `#` is a wall far more often than a comment, so only a line such as `# Source: ...` is suspect.
fn warn_of_comment(lines: &[GridLine], warnings: &mut Faults) {
    let is_label = |word: &str| {
        word.len() > 3 && word.strip_suffix(':').is_some_and(|word| word.chars().all(char::is_alphabetic))
    };
    let is_comment = |line: &&GridLine| {
        line.part.strip_prefix('#').and_then(|rest| rest.split_whitespace().next()).is_some_and(is_label)
    };
    if let Some(line) = lines.iter().find(is_comment) {
        let fault = Fault::new(Code::OddCell, line.span(line.part), "this line is read as a row of cells");
        warnings.push(fault.help("a grid has no comments; remove the line").warning());
    }
}

/// Warns of a text among numbers that a spreadsheet would have taken for a number, or written in place of one.
pub(super) fn check_cells(cells: &[Value], warnings: &mut Faults) {
    let is_odd = |text: &str| {
        let is_numeral = text.contains(|c: char| c.is_ascii_digit())
            && text.chars().all(|c| c.is_ascii_digit() || "()+-.%$€£'’".contains(c));
        let is_error = text.starts_with('#') && text.ends_with(['!', '?']) && text.len() > 4;
        is_numeral
            || is_error
            || ["#n/a", "n/a", "nan", "inf", "-inf"].iter().any(|word| text.eq_ignore_ascii_case(word))
    };
    let mut texts = cells.iter().filter(|cell| cell.as_str().is_some_and(|text| text != "."));
    let count = texts.clone().take_while(|cell| cell.as_str().is_some_and(is_odd)).count();
    if count > 0
        && texts.clone().nth(count).is_none()
        && count < cells.iter().filter(|cell| cell.is_number()).count()
        && let Some(first) = texts.next()
    {
        let message = format!("the cell `{first}` is read as a text, among cells that are numbers");
        let help = "write a number plainly, as in -9 or 12.5, and `.` for an empty cell";
        warnings.push(Fault::new(Code::OddCell, first.place(), message).help(help).warning());
    }
}

/// Where no other cell is left empty, a comma at the end of every row is hardly meant as one.
fn warn_of_trailing_separators(lines: &[GridLine], warnings: &mut Faults) {
    let is_trailing = |line: &GridLine| {
        let rest = line.part.strip_suffix([',', ';']);
        rest.is_some_and(|rest| rest.split([',', ';']).all(|field| !field.trim().is_empty()))
    };
    if let Some(first) = lines.first().filter(|_| lines.iter().all(is_trailing)) {
        let sign = &first.part[first.part.len() - 1..];
        let message = format!("the `{sign}` at the end of each row makes a last column of empty cells");
        let help =
            format!("if that is meant, write `.` in one of its cells; if not, remove each last `{sign}`");
        warnings.push(Fault::new(Code::EmptyColumn, first.span(sign), message).help(help).warning());
    }
}

/// A spreadsheet saves its unused rows as bare separators. Where no other cell is left empty, they are hardly meant.
fn warn_of_bare_rows(lines: &[GridLine], warnings: &mut Faults) {
    let is_bare = |line: &&GridLine| line.part.chars().all(is_separator);
    let is_full = |line: &GridLine| line.part.split([',', ';']).all(|field| !field.trim().is_empty());
    let mut others = lines.iter().filter(|line| !is_bare(line)).peekable();
    if let Some(bare) = lines.iter().find(is_bare)
        && others.peek().is_some()
        && others.all(is_full)
    {
        let fault =
            Fault::new(Code::EmptyColumn, bare.span(bare.part), "these separators make a row of empty cells");
        warnings.push(
            fault.help("if that is meant, write `.` in one of its cells; if not, remove the line").warning(),
        );
    }
}

fn warn_of_decimal_commas(lines: &[GridLine], warnings: &mut Faults) {
    for line in lines.iter().filter(|line| line.part.contains([';', '\t', ' '])) {
        let mut fields = line.part.split([';', '\t', ' ']);
        if let Some(field) =
            fields.find(|field| field.contains(',') && Ratio::parse(&field.replace(',', ".")).is_some())
        {
            return warnings.push(decimal_comma(field, line.span(field), "cells"));
        }
    }
}

pub fn decimal_comma(written: &str, place: Span, things: &str) -> Box<Fault> {
    Fault::new(Code::DecimalComma, place, format!("`{written}` is read as two {things}, not as one number"))
        .label("a decimal comma?")
        .help(format!(
            "write {} for one number, or put a blank after the comma for two",
            written.replace(',', ".")
        ))
        .warning()
}
