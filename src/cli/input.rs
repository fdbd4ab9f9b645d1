//! Finds the puzzle that a FILE argument names.

use crate::diagnostic::closest;
use crate::file::{Loaded, Loader, Origin, encoding, kinds, unreadable};
use crate::limits::Budget;
use std::path::{Path, PathBuf};

pub fn exists(name: &str) -> bool {
    Path::new(name).exists() || kinds::find(name).is_some()
}

/// A file, `-` for standard input, or the name of a built-in kind.
pub fn load(loader: &mut Loader, file: &Path, settings: &[(String, String)], budget: &Budget) -> Loaded {
    let name = file.to_string_lossy();
    let is_file = file.exists() && !file.is_dir();
    let is_kind = !is_file
        && !name.contains(['.', '/', '\\'])
        && (kinds::find(&name).is_some() || closest(&name, kinds::names()).is_some());
    let origin = match &*name {
        "-" => match encoding::read_stream(std::io::stdin().lock(), 0) {
            Ok(decoded) => Origin::Text { name: "-".into(), text: decoded.text, folder: PathBuf::new() },
            Err(why) => {
                return Loaded::failed(
                    unreadable(why, "standard input", Default::default()),
                    Default::default(),
                );
            }
        },
        _ if is_kind => Origin::kind(&name),
        _ => Origin::Path(file.into()),
    };
    loader.load(&origin, settings, budget)
}
