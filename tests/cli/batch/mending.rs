//! Puzzles that are edited between the shards of a batch.

use super::{counting, json_lines};
use crate::support::{Folder, Run};

/// Shard 1 has `a` and `c`, and shard 2 has `b` and `d`.
fn both_shards_done() -> Folder {
    let folder = Folder::new();
    for (name, count) in ["a", "b", "c", "d"].into_iter().zip(1..) {
        folder.write(&format!("in/{name}.toml"), counting(count));
    }
    shard(&folder, 1);
    shard(&folder, 2);
    folder
}

fn shard(folder: &Folder, index: usize) -> Run {
    folder.run(&[
        "batch",
        "in",
        "--shard",
        &format!("{index}/2"),
        "--out",
        &format!("{index}.jsonl"),
        "--resume",
    ])
}

/// The counts, unless the results are refused.
fn merged(folder: &Folder) -> Option<Vec<u64>> {
    let run = folder.run(&["merge", "1.jsonl", "2.jsonl"]);
    assert!(run.status == 0 || run.err.contains("--resume"), "{}", run.err);
    (run.status == 0).then(|| json_lines(&run.out).iter().map(|it| it["count"].as_u64().unwrap()).collect())
}

#[test]
fn only_the_shard_of_a_mended_puzzle_runs_again() {
    let folder = both_shards_done();
    folder.write("in/b.toml", counting(20));
    assert_eq!(shard(&folder, 2).out.matches("From an earlier run").count(), 1);
    assert_eq!(merged(&folder), Some(vec![1, 20, 3, 4]));
    folder.write("in/c.toml", counting(30));
    shard(&folder, 1);
    assert_eq!(merged(&folder), Some(vec![1, 20, 30, 4]));
}

#[test]
fn a_result_that_is_older_than_an_edit_is_refused() {
    let folder = both_shards_done();
    folder.write("in/a.toml", counting(10)).write("in/b.toml", counting(20));
    shard(&folder, 2);
    assert_eq!(merged(&folder), None);
    shard(&folder, 1);
    assert_eq!(merged(&folder), Some(vec![10, 20, 3, 4]));
}

#[test]
fn a_shard_with_nothing_to_solve_still_tells_of_an_edit_and_of_its_undoing() {
    let folder = both_shards_done();
    folder.write("in/a.toml", counting(10));
    shard(&folder, 2);
    assert_eq!(merged(&folder), None);
    folder.write("in/a.toml", counting(1));
    assert_eq!(shard(&folder, 1).out.matches("From an earlier run").count(), 2);
    assert_eq!(merged(&folder), Some(vec![1, 2, 3, 4]));
}
