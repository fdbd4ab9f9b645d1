//! Reads files of small cases.
//!
//! A case starts with `=== title`. A line `$ arguments` may follow, in place of `solve puzzle.toml`. Then comes
//! the text of `puzzle.toml`, and after each `--- name` that of another file. `<E9>` stands for that byte.

use crate::support::{Folder, Run};
use std::path::Path;

pub struct Case {
    pub title: String,
    pub arguments: String,
    pub files: Vec<(String, String)>,
}

pub fn read(path: &Path) -> Vec<Case> {
    let mut cases = Vec::new();
    for line in std::fs::read_to_string(path).unwrap().lines() {
        if let Some(title) = line.strip_prefix("=== ") {
            let files = vec![("puzzle.toml".into(), String::new())];
            cases.push(Case { title: title.into(), arguments: "solve puzzle.toml".into(), files });
            continue;
        }
        let case = cases.last_mut().unwrap();
        match (line.strip_prefix("$ "), line.strip_prefix("--- ")) {
            (Some(arguments), _) => case.arguments = arguments.into(),
            (_, Some(name)) => case.files.push((name.into(), String::new())),
            _ => case.files.last_mut().unwrap().1 += &format!("{line}\n"),
        }
    }
    cases
}

fn bytes(text: &str) -> Vec<u8> {
    let mut parts = text.split('<');
    let mut bytes = parts.next().unwrap().as_bytes().to_vec();
    for part in parts {
        let escape = part.split_once('>').filter(|(digits, _)| digits.len() == 2);
        match escape.and_then(|(digits, rest)| Some((u8::from_str_radix(digits, 16).ok()?, rest))) {
            Some((byte, rest)) => bytes.extend([byte].into_iter().chain(rest.bytes())),
            None => bytes.extend([b'<'].into_iter().chain(part.bytes())),
        }
    }
    bytes
}

impl Case {
    pub fn run(&self, options: &[&str]) -> Run {
        let folder = Folder::new();
        self.files.iter().for_each(|(name, text)| _ = folder.write(name, bytes(text)));
        folder.run(&self.arguments.split(' ').chain(options.iter().copied()).collect::<Vec<_>>())
    }
}
