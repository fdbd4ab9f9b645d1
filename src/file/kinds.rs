//! The built-in kinds and their starter files, which are embedded from `puzzles/`.

use include_dir::{Dir, include_dir};

static KINDS: Dir = include_dir!("$CARGO_MANIFEST_DIR/puzzles/kinds");
static STARTERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/puzzles/starters");

pub fn names() -> Vec<&'static str> {
    let mut names: Vec<_> = KINDS.files().filter_map(|file| file.path().file_stem()?.to_str()).collect();
    names.sort_unstable();
    names
}

/// The kind's own spelling of its name and its text. Letter case and the sort of separator do not matter.
pub fn find(name: &str) -> Option<(&'static str, &'static str)> {
    let file_name = name.trim().to_lowercase().replace([' ', '_'], "-") + ".toml";
    // `get_file` would take each path apart, which shows in a batch of small puzzles.
    let file = KINDS.files().find(|file| file.path().as_os_str() == file_name.as_str())?;
    Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?))
}

pub fn starter(name: &str) -> Option<&'static str> {
    let (name, _) = find(name)?;
    STARTERS.get_file(format!("{name}.toml"))?.contents_utf8()
}
