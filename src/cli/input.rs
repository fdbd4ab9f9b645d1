//! Finds the puzzle that a FILE argument names.

use crate::diagnostic::{Faulty, closest, plural};
use crate::file::{Loaded, Loader, Origin, encoding, kinds, unreadable};
use crate::import::{self, Foreign};
use crate::limits::Budget;
use std::path::{Path, PathBuf};

pub fn exists(name: &str) -> bool {
    Path::new(name).exists() || kinds::find(name).is_some()
}

/// A puzzle file, another tool's file, `-` for standard input, or the name of a built-in kind.
pub fn load(loader: &mut Loader, file: &Path, settings: &[(String, String)], budget: &Budget) -> Loaded {
    let name = file.to_string_lossy();
    let is_file = file.exists() && !file.is_dir();
    let is_kind = !is_file
        && !name.contains(['.', '/', '\\'])
        && (kinds::find(&name).is_some() || closest(&name, kinds::names()).is_some());
    let (read, shown) = match &*name {
        "-" => (encoding::read_any(budget.host(), file), "standard input"),
        _ if is_kind => return loader.load(&Origin::kind(&name), settings, budget),
        _ if import::is_foreign(&crate::process::Process, file) => {
            (encoding::read_file(budget.host(), file), &*name)
        }
        _ => return loader.load(&Origin::Path(file.into()), settings, budget),
    };
    let text = match read {
        Ok(decoded) => decoded.text,
        Err(why) => return Loaded::failed(unreadable(why, shown, Default::default()), Default::default()),
    };
    let foreign = Foreign::new(&name, text.clone());
    let origin = if name == "-" && !import::is_recognized(&foreign) {
        Origin::Text { name: name.into(), text, folder: PathBuf::new() }
    } else {
        match only_puzzle(&foreign) {
            Ok(text) => import::origin(&name, text),
            Err(fault) => return Loaded::failed(fault, foreign.sources),
        }
    };
    loader.load(&origin, settings, budget)
}

fn only_puzzle(file: &Foreign) -> Faulty<String> {
    let mut puzzles = import::convert(file, None)?;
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
