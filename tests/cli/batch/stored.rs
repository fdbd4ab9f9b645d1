//! Files as an earlier release wrote them. They are never rewritten: a new format gets a folder of its own.

use super::json_lines;
use crate::support::{Folder, project};

fn format_1() -> Folder {
    let folder = Folder::new();
    for entry in std::fs::read_dir(project("tests/stored/format-1")).unwrap().map(Result::unwrap) {
        folder.write(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
    }
    folder
}

#[test]
fn shards_of_format_1_merge() {
    let folder = format_1();
    let search = folder.run(&["merge", "search-1.json", "search-2.json"]).json();
    assert_eq!((&search["count"], &search["expected"]), (&4.into(), &true.into()));
    let batch = json_lines(&folder.run(&["merge", "batch-1.jsonl", "batch-2.jsonl"]).out);
    assert_eq!((&batch[0]["count"], &batch[1]["status"]), (&4.into(), &"skipped".into()));
}

#[test]
fn results_of_format_1_are_resumed() {
    let run = format_1().run(&["batch", ".", "--out", "whole.jsonl", "--resume"]);
    assert!(run.status == 0 && run.out.contains("From an earlier run, count 4."), "{}{}", run.out, run.err);
}

#[test]
fn a_shard_of_format_1_is_not_merged_with_one_that_is_split_otherwise() {
    let folder = format_1();
    let fresh = folder.run(&["solve", "queens.toml", "--json", "--shard", "2/2"]);
    let run = folder.write("fresh.json", fresh.out).run(&["merge", "search-1.json", "fresh.json"]);
    assert!(run.status != 0 && run.err.contains("different runs"), "{}{}", run.out, run.err);
}
