//! `--out` and `--resume`: nothing is lost, and nothing comes twice.

use super::{ENDLESS, counting, json_lines, statuses, wait_for_lines};
use crate::support::{Folder, Run};
use std::process::{Child, Command, Stdio};

const RESUME: [&str; 6] = ["batch", "in", "--out", "r.jsonl", "--resume", "--json"];

fn five_puzzles() -> Folder {
    let folder = Folder::new();
    (1..=5).for_each(|count| _ = folder.write(&format!("in/{count}.toml"), counting(count)));
    folder
}

/// The counts in the file of results, in path order.
fn stored_counts(folder: &Folder) -> Vec<u64> {
    let mut results = json_lines(&folder.read("r.jsonl"));
    results.sort_by_key(|result| result["file"].to_string());
    results.iter().map(|result| result["count"].as_u64().unwrap()).collect()
}

/// Resumes, and gives the puzzles that were solved afresh.
fn redone(folder: &Folder, options: &[&str]) -> Vec<String> {
    let marked = folder
        .read("r.jsonl")
        .replace("\"kept\":true,", "")
        .replace("\"stats\":", "\"kept\":true,\"stats\":");
    let results = json_lines(&folder.write("r.jsonl", marked).run(&[&RESUME, options].concat()).out);
    let fresh = results.iter().filter(|result| result["kept"].is_null());
    fresh.map(|result| result["file"].as_str().unwrap().to_string()).collect()
}

/// Starts a batch whose fourth puzzle never ends, and waits for the first three to be stored.
fn stuck(folder: &Folder) -> Child {
    let mut command = folder.write("in/4.toml", ENDLESS).command(&RESUME);
    let mut child = command.args(["--threads", "1"]).stdout(Stdio::piped()).spawn().unwrap();
    wait_for_lines(folder, "r.jsonl", 3, &mut child);
    child
}

#[test]
fn after_a_kill_the_rest_is_done() {
    let folder = five_puzzles();
    let mut child = stuck(&folder);
    child.kill().unwrap();
    child.wait().unwrap();
    folder.write("in/4.toml", counting(4));
    assert_eq!(redone(&folder, &[]), ["in/4.toml", "in/5.toml"]);
    assert_eq!(stored_counts(&folder), [1, 2, 3, 4, 5]);
}

#[cfg(unix)]
#[test]
fn an_interrupt_prints_what_there_is() {
    let folder = five_puzzles();
    let child = stuck(&folder);
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    let run = Run::from(child.wait_with_output().unwrap());
    assert_eq!((run.status, run.out.lines().count(), stored_counts(&folder)), (130, 3, vec![1, 2, 3]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_worker_that_dies_costs_one_puzzle() {
    let folder = five_puzzles();
    let child = stuck(&folder);
    let script = format!("kill -KILL $(cat /proc/{}/task/*/children)", child.id());
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    let run = Run::from(child.wait_with_output().unwrap());
    assert_eq!(statuses(&run.out)[2..], ["in/3.toml solved", "in/4.toml error", "in/5.toml solved"]);
    assert_eq!(run.status, 2);
}

#[cfg(target_os = "linux")]
#[test]
fn files_whose_names_are_not_unicode_keep_a_result_each() {
    use std::os::unix::ffi::OsStrExt;
    let folder = Folder::new();
    for (name, count) in [(b"in/m\xf6ller.toml", 1), (b"in/m\xfcller.toml", 2)] {
        folder.write("in/new", counting(count));
        std::fs::rename(folder.path("in/new"), folder.path("").join(std::ffi::OsStr::from_bytes(name)))
            .unwrap();
    }
    assert_eq!(
        statuses(&folder.run(&RESUME).out),
        [r"in/m\xf6ller.toml solved", r"in/m\xfcller.toml solved"]
    );
    assert_eq!((redone(&folder, &[]).len(), stored_counts(&folder)), (0, vec![1, 2]));
}

#[test]
fn a_collection_is_resumed_puzzle_by_puzzle() {
    let boards = "1 2 0 3 4 5 6 7 8\n1 0 2 3 4 5 6 7 8\n3 1 2 0 4 5 6 7 8\n";
    let folder = Folder::new();
    folder.write("in/tiles.txt", boards).run(&RESUME);
    folder.write("in/tiles.txt", boards.replace("1 0 2 3 4", "1 4 2 3 0"));
    assert_eq!(redone(&folder, &[]), ["in/tiles.txt#2"]);
    assert_eq!(folder.read("r.jsonl").lines().count(), 3);
}

#[test]
fn a_file_that_is_cut_anywhere_is_completed() {
    let folder = five_puzzles();
    folder.run(&RESUME);
    let whole = folder.read("r.jsonl");
    let line = whole.find('\n').unwrap();
    for length in [0, 1, 9, line - 1, line, line + 1, line + 40, whole.len() - 2, whole.len() - 1] {
        let run = folder.write("r.jsonl", &whole[..length]).run(&RESUME);
        assert_eq!((run.status, run.out.lines().count()), (0, 5), "{}", run.err);
        assert_eq!(stored_counts(&folder), [1, 2, 3, 4, 5], "cut at {length}");
    }
}

#[test]
fn a_changed_puzzle_kind_data_file_or_question_is_solved_again() {
    let folder = Folder::new();
    let kind = |extra: usize| {
        format!("[inputs]\nword = {{}}\n[find]\nx = \"1..len(word) + {extra}\"\n[solve]\nwant = \"count\"\n")
    };
    folder
        .write("kind.toml", kind(0))
        .write("in/word.txt", "ab")
        .write("in/a.toml", "kind = \"../kind.toml\"\n[given]\nword = { file = \"word.txt\" }\n")
        .write("in/b.toml", "kind = \"../kind.toml\"\n[given]\nword = \"abc\"\n")
        .write("in/c.toml", counting(4))
        .run(&RESUME);
    assert_eq!(redone(&folder, &["--threads", "1", "--time-limit", "1h"]), [""; 0]);
    assert_eq!(redone(folder.write("in/c.toml", counting(5)), &[]), ["in/c.toml"]);
    assert_eq!(redone(folder.write("in/word.txt", "a"), &[]), ["in/a.toml"]);
    assert_eq!(redone(folder.write("kind.toml", kind(10)), &[]), ["in/a.toml", "in/b.toml"]);
    assert_eq!(redone(&folder, &["--all"]).len(), 3);
    assert_eq!(stored_counts(&folder), [11, 13, 5]);
}

#[test]
fn stopped_puzzles_run_again_and_missed_expectations_still_count() {
    let folder = Folder::new();
    folder.write("in/slow.toml", ENDLESS).write("in/wrong.toml", counting(1) + "[expect]\ncount = 2\n");
    let limited = [&RESUME[..], &["--time-limit", "500ms"]].concat();
    assert_eq!(folder.run(&limited).status, 1);
    assert_eq!(redone(&folder, &["--time-limit", "10ms"]), ["in/slow.toml"]);
    assert_eq!(folder.write("in/slow.toml", counting(1)).run(&RESUME).status, 1);
    assert_eq!(stored_counts(&folder), [1, 1]);
}

#[test]
fn files_that_are_not_results_of_this_format_are_left_alone() {
    let folder = five_puzzles();
    folder.run(&RESUME);
    let later = folder.read("r.jsonl").replace("\"format\":1", "\"format\":2");
    for (text, words) in [(&*later, "in format 2"), ("My diary\n", "line 1 of r.jsonl is not the result")] {
        let run = folder.write("r.jsonl", text).run(&RESUME);
        assert!(run.status == 2 && run.err.contains(words), "{}", run.err);
        assert_eq!(folder.read("r.jsonl"), text);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_clear_error() {
    let run = five_puzzles().run(&["batch", "in", "--out", "/dev/full"]);
    assert!(run.status == 2 && run.err.contains("cannot write /dev/full: No space left"), "{}", run.err);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_destroys_no_earlier_result() {
    let folder = five_puzzles();
    folder.run(&["batch", "in/1.toml", "--out", "r.jsonl", "--report", "r.html"]);
    let (results, page) = (folder.read("r.jsonl"), folder.read("r.html"));
    // Files may not grow beyond one block, which fails a write in mid-line as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" batch in --out r.jsonl --resume --report r.html";
    let mut command = Command::new("sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_gordian")]).current_dir(folder.path(""));
    let run = Run::from(command.output().unwrap());
    assert!(run.status == 2 && run.err.contains("cannot write r.jsonl"), "{}", run.err);
    assert!(folder.read("r.jsonl").starts_with(&results) && statuses(&folder.read("r.jsonl")).len() < 5);
    assert_eq!((folder.read("r.html"), std::fs::read_dir(folder.path("")).unwrap().count()), (page, 3));
    folder.run(&RESUME);
    assert_eq!(stored_counts(&folder), [1, 2, 3, 4, 5]);
}
