//! Folders of puzzles, their stored results and reports, shards, and bundles.

mod bundle;
mod folders;
mod install;
mod mending;
mod merge;
mod reports;
mod resume;
mod sharing;
mod stored;

use crate::support::Folder;
use serde_json::Value as Json;

/// A puzzle that no machine finishes, in little memory.
const ENDLESS: &str = "kind = \"queens\"\n[given]\nn = 30\n[solve]\nwant = \"count\"\n";

fn json_lines(text: &str) -> Vec<Json> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {line}")))
        .collect()
}

/// Each result's file and status, as in `a.toml solved`.
fn statuses(text: &str) -> Vec<String> {
    let word = |result: &Json, key: &str| result[key].as_str().unwrap().to_string();
    json_lines(text).iter().map(|result| word(result, "file") + " " + &word(result, "status")).collect()
}

/// Waits until a batch that goes on running has written so many lines to a file.
fn wait_for_lines(folder: &Folder, name: &str, lines: usize, batch: &mut std::process::Child) {
    for _ in 0..6_000 {
        if std::fs::read_to_string(folder.path(name)).unwrap_or_default().matches('\n').count() >= lines {
            return;
        }
        assert!(batch.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    batch.kill().unwrap();
    panic!("{name} never had {lines} lines");
}

/// A puzzle with `count` solutions.
fn counting(count: usize) -> String {
    format!("[find]\nx = \"1..{count}\"\n[solve]\nwant = \"count\"\n")
}

/// One puzzle of each sort of result but `stopped`, in the folder `class`.
fn classroom() -> Folder {
    let folder = Folder::new();
    folder
        .write("class/a-right.toml", "kind = \"queens\"\ntags = [\"week 1\"]\n[given]\nn = 6\n")
        .write("class/b-wrong.toml", counting(3) + "[expect]\ncount = 4\n")
        .write("class/c-impossible.toml", "[find]\nx = \"1..3\"\n[rules]\nbig = \"x > 5\"\n")
        .write("class/d-broken.toml", "[find]\nx = \"1..3\"\n[rules]\nbig = \"y > 5\"\n")
        .write("class/e-cargo.toml", "[package]\nname = \"thing\"\n");
    folder
}
