//! Which puzzles a path stands for: a puzzle file, a built-in kind, or those in another tool's file.

use super::{Error, Imported, Run};
use crate::diagnostic::{Diagnostic, Fault, Faulty, Sources, Span, closest, plural};
use crate::file::encoding::{self, Unreadable};
use crate::file::{self, Loaded, Origin, kinds};
use crate::host::{Host, PathKind};
use crate::import::{self as formats, Foreign, links};
use std::io;
use std::path::{Path, PathBuf};

pub use crate::import::{
    FORMATS, has_common_extension, has_own_extension, holds_puzzles, is_toml_name, read_collection,
};

/// Turns the text of another tool's file into puzzle files.
///
/// `name` is the file's, whose ending helps to detect the format. `format` is a name that
/// `gordian import --from` takes, for when it cannot be detected.
pub fn import(name: &str, text: &str, format: Option<&str>) -> Result<Vec<Imported>, Error> {
    let file = Foreign::new(name, encoding::tidy(text.into()));
    if let Some(unknown) = format.filter(|format| !FORMATS.iter().any(|it| it.eq_ignore_ascii_case(format))) {
        let help = format!("the formats are {}", FORMATS.join(", "));
        let fault = file.fault(file.start(), format!("there is no format called `{unknown}`"), help);
        return Err(Error::new(vec![*file.diagnostic(fault)]));
    }
    formats::convert(&file, format).map_err(|fault| Error::new(vec![*file.diagnostic(fault)]))
}

pub fn is_built_in_kind(name: &str) -> bool {
    kinds::find(name).is_some()
}

/// The fault of a file that the user has named, and that cannot be read.
pub fn unreadable(name: &str, error: io::Error) -> Box<Fault> {
    file::unreadable(error.into(), name, Span::NONE)
}

/// Bytes as text, in whichever encoding people save files in.
pub fn decoded(bytes: Vec<u8>) -> String {
    encoding::decode(bytes).text
}

/// The one puzzle that the FILE argument of a command names. The error is a puzzle with just its fault.
pub(super) fn origin_of_argument(host: &dyn Host, path: &Path) -> Result<Origin, Box<Loaded>> {
    if let Some(link) = formats::link_argument(host, path) {
        return origin_of_link(link);
    }
    let name = path.to_string_lossy();
    let is_standard_input = name == "-";
    let is_file = host.path_kind(path).is_ok_and(|kind| kind != PathKind::Folder);
    let looks_like_kind = || is_built_in_kind(&name) || closest(&name, kinds::names()).is_some();
    if !is_file && !name.contains(['.', '/', '\\']) && looks_like_kind() {
        return Ok(Origin::kind(&name));
    }
    if !is_standard_input && !formats::is_foreign(host, path) {
        return Ok(Origin::Path(path.into()));
    }
    let read =
        if is_standard_input { encoding::read_any(host, path) } else { encoding::read_file(host, path) };
    let failed = |why: Unreadable| {
        let shown = if is_standard_input { "standard input" } else { &name };
        Loaded::failed(file::unreadable(why, shown, Span::NONE), Sources::default())
    };
    let text = read.map_err(|why| Box::new(failed(why)))?.text;
    let foreign = Foreign::new(&name, text.clone());
    if is_standard_input && !formats::is_recognized(&foreign) {
        return Ok(Origin::Text { name: name.into(), text, folder: PathBuf::new() });
    }
    match only_puzzle(&foreign) {
        Ok(text) => Ok(formats::origin(&name, text)),
        Err(fault) => Err(Box::new(Loaded::failed(fault, foreign.sources))),
    }
}

/// The puzzle of a link. The error is a puzzle with just its fault.
pub(super) fn origin_of_link(link: Foreign) -> Result<Origin, Box<Loaded>> {
    match only_puzzle(&link) {
        Ok(text) => Ok(formats::origin(links::NAME_OF_LINK, text)),
        Err(fault) => Err(Box::new(Loaded::failed(fault, link.sources))),
    }
}

/// Whether an argument is a link, and so names no file.
pub fn is_link(host: &dyn Host, argument: &Path) -> bool {
    formats::link_argument(host, argument).is_some()
}

/// The puzzles of a link or a file of links, as the `[link]` of one kind reads them.
pub fn read_links_of_kind(path: &Path, kind: &str, run: &Run) -> Result<Vec<Imported>, Box<Diagnostic>> {
    formats::read_links_of_kind(path, kind, run.budget())
}

fn only_puzzle(file: &Foreign) -> Faulty<String> {
    let mut puzzles = formats::convert(file, None)?;
    if puzzles.len() == 1 {
        return Ok(puzzles.remove(0).text);
    }
    let path = file.path().display();
    Err(file.fault(
        file.start(),
        format!("this file holds {}, and this command takes one", plural(puzzles.len(), "puzzle")),
        format!(
            "solve them all with `gordian batch {path}`, or split them with `gordian import {path} --out DIR`"
        ),
    ))
}
