//! Folds a puzzle's own kinds and data files into its text, as the table `[files]`.
//!
//! They go in word for word, and not merged, so that private names, comments and credits stay as they are.

use super::{LoadedPuzzle, Run, Status, Verdict};
use crate::diagnostic::{Code, Diagnostic, Fault, Faulty, harmless};
use crate::file::{Loaded, Loader, Origin};
use crate::host::lexical;
use crate::import::quoted;
use crate::limits::Budget;
use indexmap::IndexMap;
use std::borrow::Cow;
use std::path::{Path, PathBuf};
use toml::de::DeTable;
use toml_parser::lexer::TokenKind;

/// The text of each file that the puzzle reads and does not yet hold, by its path from the puzzle's folder.
fn outside_files(loaded: &Loaded) -> IndexMap<String, &str> {
    let key = |path: &Path| lexical(path).to_string_lossy().replace('\\', "/");
    let mut files = IndexMap::new();
    for (at, (document, path)) in loaded.documents.iter().zip(&loaded.paths).enumerate() {
        let Some((path, file)) = path.as_ref().zip(document.file.as_ref()) else { continue };
        if at + 1 < loaded.documents.len() {
            files.insert(key(path), &*file.text);
        }
        for (name, data) in &document.data_files {
            files.insert(key(&path.with_file_name(name.replace('\\', "/"))), &*data.text);
        }
    }
    for (path, _) in &loaded.own().packed {
        files.shift_remove(&key(Path::new(path)));
    }
    files
}

/// A TOML string, as a block of lines if that needs no escapes.
fn block(text: &str) -> String {
    let is_plain = |c: char| !c.is_control() || "\n\t".contains(c);
    match text.chars().all(is_plain) && !text.contains("'''") {
        true => format!("'''\n{text}'''"),
        false => quoted(text),
    }
}

/// TOML that means the same, and cannot steer a terminal: a string that could is written with escapes, and
/// a comment with stand-ins.
fn printable(toml: String) -> String {
    let steers = |text: &str| matches!(harmless(text), Cow::Owned(_));
    if !steers(&toml) {
        return toml;
    }
    let (source, mut out) = (toml_parser::Source::new(&toml), String::new());
    for token in source.lex() {
        let Some(raw) = source.get(token) else { continue };
        if token.kind() == TokenKind::Comment || token.kind().encoding().is_none() || !steers(raw.as_str()) {
            out += &harmless(raw.as_str());
            continue;
        }
        let mut value = String::new();
        let _ = raw.decode_scalar(&mut value, &mut ());
        for character in quoted(&value).chars() {
            match steers(character.encode_utf8(&mut [0; 4])) {
                true => out += &format!("\\u{:04x}", character as u32),
                false => out.push(character),
            }
        }
    }
    out
}

/// Where the line after the heading `[files]` starts.
fn after_heading(text: &str) -> Option<usize> {
    let table = DeTable::parse(text).ok()?.into_inner();
    let end = table.keys().find(|key| key.get_ref() == "files")?.span().end;
    text[end..].find('\n').map(|rest| end + rest + 1)
}

/// The texts of a puzzle's kinds and data files, in the order of merging.
fn ingredients(loaded: &Loaded) -> Vec<&str> {
    let kinds = loaded.documents.iter().rev().skip(1).filter_map(|document| document.file.as_ref());
    let data = loaded.documents.iter().flat_map(|document| &document.data_files).map(|(_, file)| file);
    kinds.chain(data).map(|file| &*file.text).collect()
}

impl LoadedPuzzle {
    /// The puzzle as one file, unless the verdict says why not.
    pub(crate) fn bundle(&self, run: &Run) -> (Verdict, Option<String>) {
        let (loaded, budget) = (&self.loaded, self.budget(run));
        let diagnostics = loaded.faults.resolve(&loaded.sources, loaded.fallback());
        let mut verdict = Verdict { diagnostics, halt: self.halt, ..Verdict::default() };
        if loaded.faults.has_errors() {
            verdict.status = Status::Error;
        } else if self.halt.is_some() {
            verdict.status = Status::Stopped;
        } else {
            match bundle(loaded, &budget) {
                Ok(text) => return (verdict, Some(text)),
                Err(fault) => verdict.diagnostics.insert(0, Diagnostic::alone(fault, &loaded.sources)),
            }
            verdict.status = Status::Error;
        }
        (verdict, None)
    }
}

/// `loaded` was read without errors.
fn bundle(loaded: &Loaded, budget: &Budget) -> Faulty<String> {
    let mut text = loaded.own().file.as_ref().map_or(String::new(), |file| file.text.clone());
    let entry = |(path, text): (String, &str)| format!("{} = {}\n", quoted(&path), block(text));
    let entries = outside_files(loaded).into_iter().map(entry).collect::<Vec<_>>().join("\n");
    if entries.is_empty() {
        return Ok(printable(text));
    }
    if !text.ends_with('\n') {
        text.push('\n');
    }
    match after_heading(&text) {
        Some(at) => text.insert_str(at, &entries),
        None => text += &format!("\n# The kinds and data files that this puzzle reads.\n[files]\n{entries}"),
    }
    let text = printable(text);
    // No file can be found in a folder whose name holds a NUL, so this shows that none is needed.
    let alone = Origin::Text { name: "the bundle".into(), text: text.clone(), folder: PathBuf::from("\0") };
    let copy = Loader::default().load(&alone, &[], budget);
    if copy.faults.has_errors()
        || ingredients(&copy) != ingredients(loaded)
        || text.len() as u64 > crate::limits::FILE_BYTES
    {
        let fault =
            Fault::unplaced(Code::OutsideFolder, "these files would not read the same from one bundle");
        return Err(fault.help("name each kind by one path, without links, and keep the whole under 64 MB"));
    }
    Ok(text)
}
