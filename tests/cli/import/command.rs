//! Where `gordian import` writes, and `solve` on another tool's file.

use super::sample;
use crate::support::{Folder, Run, result};

fn with_samples() -> Folder {
    let folder = Folder::new();
    folder.write("lines.txt", sample("lines.txt")).write("items", sample("items"));
    folder
}

#[test]
fn one_puzzle_goes_to_standard_output() {
    assert_eq!(result(&with_samples().run(&["import", "items"]).out, &[])["objective"], 90);
}

#[test]
fn solve_takes_a_file_with_one_puzzle_directly_or_from_standard_input() {
    let folder = with_samples();
    assert_eq!(folder.run(&["items", "--json"]).json()["objective"], 90);
    let input = std::fs::File::open(folder.path("items")).unwrap();
    let piped = Run::from(folder.command(&["solve", "-", "--json"]).stdin(input).output().unwrap());
    assert_eq!(piped.json()["objective"], 90);
}

#[test]
fn a_collection_needs_a_folder() {
    for command in ["import", "solve"] {
        let run = with_samples().run(&[command, "lines.txt"]);
        assert!(run.status == 2 && run.err.contains("holds 3 puzzles") && run.err.contains("--out"));
    }
}

#[test]
fn nothing_is_written_if_one_file_is_in_the_way() {
    let folder = with_samples();
    let run = folder.write("out/lines-0002.toml", "mine").run(&["import", "lines.txt", "--out", "out"]);
    assert!(run.status == 2 && run.err.contains("--force"), "{}", run.err);
    assert_eq!(folder.read("out/lines-0002.toml"), "mine");
    assert!(!folder.path("out/lines-0001.toml").exists());

    let run = folder.run(&["import", "lines.txt", "--out", "out", "--force"]);
    assert_eq!((run.status, &*run.err), (0, "Wrote 3 puzzles to out\n"));
    assert!(folder.read("out/lines-0002.toml").contains("8 . . . 4 3 7 . 6"));
}

#[cfg(unix)]
#[test]
fn force_replaces_a_link_and_not_what_it_points_at() {
    let folder = with_samples();
    std::os::unix::fs::symlink("diary", folder.write("diary", "mine").path("items.toml")).unwrap();
    assert_eq!(folder.run(&["import", "items", "--out", ".", "--force"]).status, 0);
    assert_eq!(folder.read("diary"), "mine");
    assert!(folder.read("items.toml").contains("capacity = 10"));
}
