//! What `batch` and `check` find, the order in which they report it, and how they end.

use super::{ENDLESS, classroom, counting, json_lines, statuses, wait_for_lines};
use crate::support::{Folder, Run, files_in, gordian, project};

/// Two sudokus that differ in the first cell: one has a solution, and one has two 5s in its top row.
const SUDOKUS: &str = "\
.23456789456789123789123456231564897564897231897231564312645978645978312978312.45
5.3456789456789123789123456231564897564897231897231564312645978645978312978312.45
";

#[test]
fn every_example_meets_its_expectation() {
    let run = gordian(&["batch", project("puzzles").to_str().unwrap(), "--json"]);
    let results = json_lines(&run.out);
    assert_eq!(results.len(), files_in("puzzles", "toml").len());
    for result in &results {
        let file = result["file"].as_str().unwrap();
        let is_example = !file.contains("/kinds/") && !file.contains("/starters/");
        assert!(result["expected"] == true || !is_example && result["status"] != "error", "{result}");
    }
    assert_eq!(run.status, 0);
}

#[test]
fn the_table_gives_each_verdict_and_the_totals() {
    let run = classroom().run(&["batch", "class"]);
    let without_time = |line: &str| {
        line.split("  ")
            .map(str::trim)
            .filter(|cell| !cell.is_empty() && cell.parse::<f64>().is_err())
            .collect::<Vec<_>>()
            .join(" | ")
    };
    let lines: Vec<_> = run.out.lines().map(without_time).collect();
    assert_eq!(
        lines[..3],
        [
            "puzzle | result | seconds | verdict",
            "class/a-right.toml | solved | Solved.",
            "class/b-wrong.toml | unexpected | count is 3, not 4"
        ]
    );
    assert!(lines[3].starts_with("class/c-impossible.toml | unsolvable | No solution"), "{}", lines[3]);
    assert!(
        lines[4].starts_with("class/d-broken.toml | error | ") && lines[4].contains("`y`"),
        "{}",
        lines[4]
    );
    assert_eq!(lines[5], "class/e-cargo.toml | skipped | It is not a puzzle.");
    assert_eq!(lines[7], "5 puzzles: 1 solved, 1 unsolvable, 1 not as expected, 1 with errors, 1 skipped.");
    assert!(run.err.contains("class/d-broken.toml:4:8"), "{}", run.err);
}

#[test]
fn a_bad_file_outranks_a_missed_expectation_which_outranks_a_limit() {
    let folder = classroom();
    folder.write("slow.toml", ENDLESS);
    let status = |files: &[&str]| folder.run(&[&["batch", "--time-limit", "1s"], files].concat()).status;
    assert_eq!(status(&["class/a-right.toml", "class/c-impossible.toml", "class/e-cargo.toml"]), 0);
    assert_eq!(status(&["class/a-right.toml", "slow.toml"]), 3);
    assert_eq!(status(&["class/b-wrong.toml", "slow.toml"]), 1);
    assert_eq!(status(&["class"]), 2);
    assert_eq!(status(&["class/a-right.toml", "absent.toml"]), 2);
}

#[test]
fn results_come_once_and_in_path_order_on_any_number_of_threads() {
    let folder = Folder::new();
    let names: Vec<_> = (0..200).map(|at| format!("all/{}/{at:03}.toml", at / 50)).collect();
    names.iter().zip(1..).for_each(|(name, count)| _ = folder.write(name, counting(count)));
    folder.write("all/.git/hidden.toml", "broken").write("all/notes.md", "broken");
    for threads in ["1", "5"] {
        let run = folder.run(&["batch", "all/3", "all", "all/0/007.toml", "--json", "--threads", threads]);
        let results = json_lines(&run.out);
        assert_eq!(results.iter().map(|result| result["file"].as_str().unwrap()).collect::<Vec<_>>(), names);
        assert!(results.iter().zip(1..).all(|(result, count)| result["count"] == count));
        assert_eq!(
            (run.status, &*run.err),
            (0, "Passed over 1 file, not taken for a puzzle:\n  all/notes.md\n")
        );
    }
}

#[test]
fn a_memory_hungry_puzzle_does_not_harm_the_next() {
    let folder = Folder::new();
    let hungry = "[find]\nx = \"1..2\"\n[show]\nbig = \"len([[i, i, x] for i in 1..40000000])\"\n";
    folder.write("a.toml", counting(1)).write("b.toml", hungry).write("c.toml", "kind = \"queens\"\n");
    let run = folder.run(&["batch", ".", "--json", "--threads", "1", "--memory-limit", "60M"]);
    assert_eq!(statuses(&run.out), ["./a.toml solved", "./b.toml stopped", "./c.toml solved"]);
    assert_eq!((run.status, &json_lines(&run.out)[1]["stopped_by"]), (3, &"memory-limit".into()));
}

#[test]
fn a_slow_puzzle_holds_up_no_other() {
    let folder = Folder::new();
    (1..=40).for_each(|count| _ = folder.write(&format!("in/{count:02}.toml"), counting(count)));
    let mut command =
        folder.write("in/00.toml", ENDLESS).command(&["batch", "in", "--threads", "2", "--out", "r"]);
    let mut child = command.spawn().unwrap();
    wait_for_lines(&folder, "r", 40, &mut child);
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(json_lines(&folder.read("r")).iter().all(|result| result["status"] == "solved"));
}

#[cfg(target_os = "linux")]
#[test]
fn progress_shows_on_a_terminal() {
    let folder = Folder::new();
    folder.write("a.toml", counting(1)).write("b.toml", ENDLESS);
    let batch = format!("'{}' batch . --time-limit 2s", env!("CARGO_BIN_EXE_gordian"));
    let mut terminal = std::process::Command::new("script");
    terminal.args(["-qec", &batch, "/dev/null"]).current_dir(folder.path("")).env("TERM", "xterm");
    let run = Run::from(terminal.output().unwrap());
    assert!(run.status == 3 && run.out.contains("1 of 2 puzzles in "), "{}", run.out);
}

#[test]
fn a_kind_is_skipped_but_a_puzzle_that_forgets_an_input_is_bad() {
    let folder = Folder::new();
    folder
        .write("kind.toml", "[inputs]\nn = { type = \"int\" }\n[find]\nx = \"1..n\"\n")
        .write("lacks.toml", "kind = \"./kind.toml\"\n")
        .write("uses.toml", "kind = \"./kind.toml\"\n[given]\nn = 2\n");
    let run = folder.run(&["batch", ".", "--json"]);
    assert_eq!(statuses(&run.out), ["./kind.toml skipped", "./lacks.toml error", "./uses.toml solved"]);
    assert_eq!(json_lines(&run.out)[0]["reasons"][0], "It is a kind, and needs `n`.");
}

#[test]
fn a_kind_that_wants_one_of_its_optional_inputs_is_skipped() {
    let kind = "[inputs]\nn = { optional = true }\n[checks]\n\"n is needed\" = { require = \"n != none\" }\n[find]\nx = \"1..n\"\n";
    let folder = Folder::new();
    folder.write("kind.toml", kind).write("lacks.toml", "kind = \"./kind.toml\"\n");
    let run = folder.run(&["batch", ".", "--json"]);
    assert_eq!(statuses(&run.out), ["./kind.toml skipped", "./lacks.toml error"]);
}

#[test]
fn a_kind_that_adds_a_rule_to_others_is_skipped() {
    let folder = Folder::new();
    folder
        .write("corner.toml", "[rules]\n\"a queen is next to the corner\" = \"column[1] == 2\"\n")
        .write("more.toml", "kind = \"sudoku\"\n[rules]\n\"1 comes first\" = \"digit[1, 1] == 1\"\n")
        .write("uses.toml", "kind = [\"queens\", \"./corner.toml\"]\n");
    let run = folder.run(&["batch", ".", "--json"]);
    assert_eq!(statuses(&run.out), ["./corner.toml skipped", "./more.toml skipped", "./uses.toml solved"]);
}

#[cfg(unix)]
#[test]
fn link_cycles_end_and_files_that_cannot_be_read_are_reported() {
    let folder = Folder::new();
    folder.write("top/inner/a.toml", counting(1)).write("elsewhere/b.toml", counting(2));
    for (target, link) in [
        ("..", "inner/up"),
        ("inner", "alias"),
        ("../elsewhere", "far"),
        ("gone", "gone.toml"),
        ("own.toml", "own.toml"),
    ] {
        std::os::unix::fs::symlink(target, folder.path("top").join(link)).unwrap();
    }
    assert!(
        std::process::Command::new("mkfifo").arg(folder.path("top/pipe.toml")).status().unwrap().success()
    );
    let run = folder.run(&["batch", "top", "--json"]);
    assert_eq!(
        statuses(&run.out),
        [
            "top/far/b.toml solved",
            "top/gone.toml error",
            "top/inner/a.toml solved",
            "top/own.toml error",
            "top/pipe.toml error"
        ]
    );
}

#[test]
fn tags_select_puzzles() {
    let folder = classroom();
    folder.write("class/f.toml", format!("tags = [\"hard\", \"week 2\"]\n{}", counting(1)));
    let taken = |tags: &[&str]| statuses(&folder.run(&[&["batch", "class", "--json"], tags].concat()).out);
    assert_eq!(taken(&["--tag", "week 1"]), ["class/a-right.toml solved"]);
    assert_eq!(
        taken(&["--tag", "week 1", "--tag", "hard"]),
        ["class/a-right.toml solved", "class/f.toml solved"]
    );
    assert_eq!(folder.run(&["batch", "class", "--tag", "easy"]).err, "No puzzle has that tag.\n");
}

#[test]
fn the_options_of_solve_apply_to_every_puzzle() {
    let folder = Folder::new();
    folder.write("q.toml", "kind = \"queens\"\n[solve]\nwant = \"count\"\n[expect]\ncount = 92\n");
    let run = folder.run(&["batch", "q.toml", "--json", "--set", "n=6"]);
    assert_eq!((run.status, &run.json()["count"], run.json().get("expected")), (0, &4.into(), None));
    assert_eq!(folder.run(&["batch", "q.toml", "--json", "--unique"]).json()["unique"], false);
}

#[test]
fn collections_run_without_being_converted() {
    let folder = Folder::new();
    folder
        .write("in/many.txt", SUDOKUS)
        .write("in/maze.toml", "kind = \"maze\"\n[given]\ngrid = { file = \"maze.txt\" }\n")
        .write("in/maze.txt", "#####\n#S E#\n#####\n")
        .write("in/notes.txt", "Remember the milk.\n")
        .write("in/torn.txt", &SUDOKUS[..150])
        .write("in/triangle.col", "p edge 3 3\ne 1 2\ne 2 3\ne 1 3\n");
    let run = folder.run(&["batch", "in", "--json"]);
    assert_eq!(
        statuses(&run.out),
        [
            "in/many.txt#1 solved",
            "in/many.txt#2 unsolvable",
            "in/maze.toml solved",
            "in/torn.txt error",
            "in/triangle.col solved"
        ]
    );
    assert_eq!(json_lines(&run.out)[3]["errors"][0]["line"], 2);
    assert_eq!(folder.run(&["batch", "in/maze.txt", "--json"]).json()["objective"], 2);
    let input = std::fs::File::open(folder.path("in/many.txt")).unwrap();
    let piped = Run::from(folder.command(&["batch", "-", "--json"]).stdin(input).output().unwrap());
    assert_eq!(statuses(&piped.out), ["-#1 solved", "-#2 unsolvable"]);
}

#[test]
fn a_folder_without_puzzle_files_has_no_data_files() {
    let folder = Folder::new();
    folder
        .write("in/items", "2 5\n3 4\n2 2\n")
        .write("in/marks.csv", "name,mark\nAda,7\n")
        .write("in/maze.txt", "#####\n#S E#\n#####\n")
        .write("in/program.ss", "(display 1)\n");
    let run = folder.run(&["batch", "in", "--json"]);
    assert_eq!(statuses(&run.out), ["in/items solved", "in/maze.txt solved"]);
}

#[test]
fn check_reports_faults_without_searching() {
    let folder = classroom();
    folder.write("class/slow.toml", ENDLESS).write("class/spare.toml", counting(1) + "[given]\nspare = 1\n");
    let run = folder.run(&["check", "class"]);
    assert_eq!(run.status, 2);
    assert!(run.err.contains("d-broken.toml:4:8") && run.err.contains("spare.toml:6:1"), "{}", run.err);
    assert_eq!(
        run.out,
        "class/e-cargo.toml: skipped. It is not a puzzle.\n7 puzzles: 5 without errors, 1 with errors, 1 skipped, 1 warning.\n"
    );
    let run = folder.run(&["check", "class/b-wrong.toml", "class/spare.toml", "--json"]);
    assert_eq!((run.status, &json_lines(&run.out)[1]["warnings"][0]["code"]), (0, &"unused-given".into()));
    assert_eq!(folder.run(&["check", "class/e-cargo.toml"]).status, 2);
}

#[test]
fn another_question_is_held_to_all_that_it_settles() {
    for (rule, expect, option, is_met) in [
        ("x > 0", "count = 0", "--one", false),
        ("x > 0", "count = 1", "--unique", false),
        ("x > 0", "count = 2", "--limit=3", false),
        ("x > 0", "unique = true", "--limit=2", false),
        ("x > 5", "solution.x = 1", "--one", false),
        ("x > 0", "count = 5", "--one", true),
        ("x > 0", "count = 5", "--unique", true),
        ("x > 0", "count = 5", "--limit=5", true),
        ("x > 5", "count = 0", "--one", true),
    ] {
        let folder = Folder::new();
        folder.write("p.toml", counting(5) + &format!("[rules]\nrule = '{rule}'\n[expect]\n{expect}\n"));
        let run = folder.run(&["batch", "p.toml", "--json", option]);
        assert_eq!(
            (run.status, &run.json()["expected"]),
            ((!is_met).into(), &is_met.into()),
            "{expect} {option}"
        );
    }
}
