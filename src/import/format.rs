//! The table of formats, and how a file's format is told.

use super::puzzle::Collection;
use super::{FORMATS, Foreign};
use super::{borders, dimacs, knapsack, links, maze, movingai, non, rush_hour, sliding, sudoku, tatham, xsb};
use crate::diagnostic::{Code, Fault, Faulty, listing};
use std::path::Path;

pub struct Format {
    pub name: &'static str,
    /// Extensions that no other sort of file has.
    pub extensions: &'static [&'static str],
    /// What such a file looks like, as advice.
    pub shape: &'static str,
    /// Judges by the first lines only, so that damage further down is reported at its line.
    pub recognizes: fn(&Foreign) -> bool,
    pub read: fn(&Foreign, &mut Collection) -> Faulty<()>,
}

pub const ALL: [Format; 12] = [
    sudoku::FORMAT,
    dimacs::FORMAT,
    non::FORMAT,
    xsb::FORMAT,
    rush_hour::FORMAT,
    knapsack::FORMAT,
    movingai::FORMAT,
    borders::FORMAT,
    maze::FORMAT,
    tatham::FORMAT,
    sliding::FORMAT,
    links::FORMAT,
];

pub fn is_toml_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

pub fn by_extension(path: &Path) -> Option<&'static Format> {
    let extension = path.extension()?;
    ALL.iter().find(|format| format.extensions.iter().any(|own| extension.eq_ignore_ascii_case(own)))
}

/// Whether the text opens as a puzzle file does. It need not be valid: its faults are the loader's to report.
pub fn is_puzzle_file(file: &Foreign) -> bool {
    let is_key =
        |key: &str| !key.is_empty() && key.chars().all(|c| c.is_ascii_lowercase() || "_-.\"'".contains(c));
    let opens_toml = |line: &str| match line.strip_prefix('[') {
        Some(header) => {
            header.trim_start_matches('[').split(']').next().is_some_and(|key| is_key(key.trim()))
        }
        // Excel opens a table with `sep=;`.
        None => line.split_once('=').is_some_and(|(key, _)| is_key(key.trim()) && key != "sep"),
    };
    is_toml_name(file.path()) || file.lines().find(|line| !line.starts_with('#')).is_some_and(opens_toml)
}

pub fn is_list_of_links(file: &Foreign) -> bool {
    !is_puzzle_file(file) && by_extension(file.path()).is_none() && (links::FORMAT.recognizes)(file)
}

/// The formats that a file may be in.
pub fn candidates(file: &Foreign) -> Vec<&'static Format> {
    if is_puzzle_file(file) {
        return Vec::new();
    }
    match by_extension(file.path()) {
        Some(format) => vec![format],
        // A table of links would pass for one of neighbours too.
        None if is_list_of_links(file) => vec![&links::FORMAT],
        None => ALL.iter().filter(|format| (format.recognizes)(file)).collect(),
    }
}

pub fn choose(file: &Foreign, named: Option<&str>) -> Faulty<&'static Format> {
    let all = listing(FORMATS, "or");
    if let Some(name) = named {
        return ALL.iter().find(|format| format.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let fault = Fault::unplaced(Code::BadOption, format!("there is no format called `{name}`"));
            fault.suggest(name, FORMATS.iter().copied(), format!("--from takes {all}"))
        });
    }
    let (message, help) = match candidates(file)[..] {
        [format] => return Ok(format),
        [] if is_puzzle_file(file) => {
            ("this is a puzzle file already".into(), "give it to `gordian solve` as it is".into())
        }
        // Its reader says why this link is of no use.
        [] if links::is_link(file.start()) => return Ok(&links::FORMAT),
        [] if file.lines().next().is_none() => ("this file is empty".into(), "check the path".into()),
        [] => (
            "cannot tell the format of this file".into(),
            format!("name it with `gordian import --from`: {all}"),
        ),
        ref several => (
            format!("this file can be read as {}", listing(several.iter().map(|format| format.name), "or")),
            format!("say which, as in `gordian import --from {}`", several[0].name),
        ),
    };
    Err(file.fault::<String, String>(file.start(), message, help))
}
