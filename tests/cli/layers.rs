//! The shape of the source: no folder imports in a circle, and only the outermost call the system.

use crate::support::{files_in, project};
use std::collections::{BTreeMap, BTreeSet};

/// The folders and files of `src/`. Each may use only those before it.
const LAYERS: [&str; 23] = [
    "host",
    "random",
    "limits",
    "model",
    "engine",
    "diagnostic",
    "value",
    "lang",
    "file",
    "circuit",
    "eval",
    "compile",
    "picture",
    "solve",
    "analyze",
    "import",
    "render",
    "assist",
    "api",
    "process",
    "save",
    "batch",
    "lsp",
];
/// They make up the `gordian` program, which is the last layer.
const FRONT_ENDS: [&str; 5] = ["process", "save", "batch", "lsp", "cli"];
/// What front ends may use besides each other: the one way in, and the wording of their own errors.
const OPEN_TO_FRONT_ENDS: [&str; 3] = ["api", "host", "diagnostic"];
const SYSTEM_CALLS: [&str; 9] = [
    "fs::",
    "thread::",
    "env::",
    "process::",
    "Instant",
    "SystemTime",
    "io::std",
    ".canonicalize(",
    "println!",
];

struct SourceFile {
    path: String,
    layer: String,
    /// Without comments.
    code: String,
}

fn source_files() -> Vec<SourceFile> {
    let mut files = Vec::new();
    for path in files_in("src", "rs") {
        let inner = path.strip_prefix(project("src")).unwrap();
        let layer = inner.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        let text = std::fs::read_to_string(&path).unwrap();
        let code: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        if !["lib", "main"].contains(&layer) {
            files.push(SourceFile {
                path: inner.display().to_string(),
                layer: layer.into(),
                code: code.join("\n"),
            });
        }
    }
    files
}

/// What follows each `crate::`. A brace or a public name there would hide the layer, and is refused too.
fn layers_used(file: &SourceFile) -> BTreeSet<&str> {
    let paths = file.code.split("crate::").skip(1);
    let names = paths.map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap());
    names.filter(|&name| name != file.layer).collect()
}

#[test]
fn each_layer_uses_only_those_below_it() {
    let rank = |name: &str| LAYERS.iter().chain(&["cli"]).position(|&layer| layer == name);
    let mut faults = Vec::new();
    for file in source_files() {
        let own = rank(&file.layer).unwrap_or_else(|| panic!("give {} a place in LAYERS", file.layer));
        for used in layers_used(&file) {
            let is_open = FRONT_ENDS.contains(&used) || OPEN_TO_FRONT_ENDS.contains(&used);
            if rank(used).is_none_or(|used| used > own) || FRONT_ENDS.contains(&&*file.layer) && !is_open {
                faults.push(format!("{} uses crate::{used}", file.path));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_core_leaves_the_system_to_its_host() {
    let mut faults = Vec::new();
    for file in source_files() {
        if file.layer == "host" || FRONT_ENDS.contains(&&*file.layer) || file.path.contains("tests") {
            continue;
        }
        let without_tests = file.code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for call in SYSTEM_CALLS.into_iter().filter(|call| without_tests.contains(call)) {
            faults.push(format!("{} has {call}", file.path));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn each_name_of_a_type_is_used_once() {
    let mut places: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for file in source_files().into_iter().filter(|file| !file.path.contains("tests")) {
        for line in file.code.lines().filter(|line| !line.starts_with(' ')) {
            let mut words = line.split(' ').skip_while(|word| word.starts_with("pub"));
            if let (Some("struct" | "enum" | "trait" | "type"), Some(name)) = (words.next(), words.next()) {
                let name = name.split(|c: char| !c.is_alphanumeric()).next().unwrap();
                places.entry(name.into()).or_default().push(file.path.clone());
            }
        }
    }
    places.retain(|_, files| files.len() > 1);
    assert!(places.is_empty(), "{places:#?}");
}
