//! `--shard` and `merge`, held to the unsplit run.

use super::{ENDLESS, classroom, counting, json_lines};
use crate::support::{Folder, Run};
use serde_json::Value as Json;

const QUEENS: &str = "kind = \"queens\"\n[given]\nn = 6\n";
const DIGITS: &str = "[find]\nx = { for = \"i in 1..3\", in = \"0..4\" }\n[rules]\nfew = \"sum(x) <= 7\"\n";
const WALK: &str = r#"
[state]
at = { in = "cells(3, 4)", start = "(1, 1)" }
[moves.step]
for = "d in [(0, 1), (1, 0), (0, -1), (-1, 0)]"
then = "at = at + d"
"#;

/// Runs every shard of `puzzle.toml`, and gives the names of the results.
fn split(folder: &Folder, options: &[&str], count: usize) -> Vec<String> {
    let shard = |index: usize| {
        let shard = format!("{index}/{count}");
        let threads = (1 + index % 2).to_string();
        let fixed = ["solve", "puzzle.toml", "--json", "--shard", &shard, "--threads", &threads];
        let run = folder.run(&[&fixed, options].concat());
        assert_eq!(run.status, 0, "{}", run.out);
        folder.write(&format!("{index}.json"), run.out);
        format!("{index}.json")
    };
    (1..=count).rev().map(shard).collect()
}

fn merge(folder: &Folder, names: &[impl AsRef<str>]) -> Run {
    folder.run(&["merge"].into_iter().chain(names.iter().map(AsRef::as_ref)).collect::<Vec<_>>())
}

/// Without `--sort` the solutions may come in any order, and a run that needs only some may pick others.
fn comparable(mut result: Json, options: &[&str], all: &[Json]) -> Json {
    let keys = result.as_object_mut().unwrap();
    keys.retain(|key, _| !["stats", "conflict", "conflict_minimal", "reasons"].contains(&&**key));
    if !options.contains(&"--sort") {
        let mut solutions = keys["solutions"].as_array().unwrap().clone();
        assert!(solutions.iter().all(|solution| all.contains(solution)), "{solutions:?}");
        solutions.sort_by_key(Json::to_string);
        solutions.dedup();
        keys["solutions"] =
            if solutions.len() == all.len() { solutions.into() } else { solutions.len().into() };
    }
    result
}

/// Every question about the puzzle gets the same answer and exit status, split or not.
fn assert_joins(text: &str) {
    let folder = Folder::new();
    let whole = |options: &[&str]| folder.run(&[&["solve", "puzzle.toml", "--json"], options].concat());
    folder.write("puzzle.toml", text);
    let all = whole(&["--all"]).json()["solutions"].as_array().unwrap().clone();
    let questions = [
        "",
        "--count",
        "--all",
        "--unique",
        "--all --sort",
        "--limit 3",
        "--limit 3 --sort",
        "--count --limit 4",
    ];
    for (question, count) in questions.into_iter().zip([2, 3, 4].into_iter().cycle()) {
        let options: Vec<_> = question.split_whitespace().collect();
        let (whole, joined) = (whole(&options), merge(&folder, &split(&folder, &options, count)));
        assert_eq!(
            (joined.status, comparable(joined.json(), &options, &all)),
            (whole.status, comparable(whole.json(), &options, &all)),
            "{question} in {count} shards of\n{text}"
        );
    }
}

#[test]
fn counts_lists_and_uniqueness_are_those_of_the_unsplit_run() {
    assert_joins(QUEENS);
    assert_joins("kind = \"queens\"\n[given]\nn = 3\n");
    assert_joins("kind = \"queens\"\n[given]\nn = 1\n");
    assert_joins(
        "[find]\nx = \"1..12\"\n_half = \"1..12\"\n_free = \"1..3\"\n[rules]\neven = \"x == 2 * _half\"\n",
    );
}

#[test]
fn optima_and_the_solutions_that_reach_them_are_those_of_the_unsplit_run() {
    for objective in [
        "maximize = \"sum(x)\"",
        "minimize = \"(x[1] - 2 * x[2]) / 3 - x[3] / 8\"",
        "minimize = \"[-x[1], x[2] - 2.5 * x[3]]\"",
        "minimize = \"max(x[1], 4 - x[2], 2)\"",
    ] {
        assert_joins(&format!("{DIGITS}[solve]\n{objective}\n"));
    }
}

#[test]
fn plans_are_those_of_the_unsplit_run() {
    for goal in ["(3, 4)\"", "(3, 4)\"\nminimize = \"cost\"", "(1, 1)\"", "(3, 4)\"\nmax_moves = 4"] {
        assert_joins(&format!("{WALK}[solve]\nuntil = \"at == {goal}\n"));
    }
    assert_joins("kind = \"hanoi\"\n[given]\ndisks = 2\n");
}

#[test]
fn the_whole_is_compared_with_the_expectation() {
    for expectation in
        ["count = 4\nsolution.columns = [2, 4, 6, 1, 3, 5]", "count = 5", "status = \"unsolvable\""]
    {
        let folder = Folder::new();
        folder.write(
            "puzzle.toml",
            format!("{QUEENS}[solve]\nwant = \"all\"\nsort = true\n[expect]\n{expectation}\n"),
        );
        let (whole, joined) =
            (folder.run(&["puzzle.toml", "--json"]), merge(&folder, &split(&folder, &[], 3)));
        let status = i32::from(!expectation.contains("count = 4"));
        assert_eq!((joined.status, &joined.json()["expected"]), (status, &(status == 0).into()));
        assert_eq!(comparable(joined.json(), &["--sort"], &[]), comparable(whole.json(), &["--sort"], &[]));
    }
}

#[test]
fn counts_of_any_size_are_added_exactly() {
    let folder = Folder::new();
    folder.write("puzzle.toml", "[find]\nx = { for = \"i in 1..30\", in = \"0..9\" }\n");
    let joined = merge(&folder, &split(&folder, &["--count"], 2));
    assert_eq!(joined.json()["count"].to_string(), format!("1{}", "0".repeat(30)));
    assert_eq!(joined.err, format!("1{} solutions in all.\n", "0".repeat(30)));
}

#[test]
fn shards_are_even_and_repeat() {
    let walk = format!("{}[solve]\nuntil = \"at == (5, 5)\"\n", WALK.replace("3, 4", "5, 5"));
    for (text, total) in [("kind = \"queens\"\n[given]\nn = 10\n", 724), (&*walk, 8_512)] {
        let folder = Folder::new();
        folder.write("puzzle.toml", text);
        let count = |name: &String| json_lines(&folder.read(name))[0]["count"].as_u64().unwrap();
        let counts: Vec<_> = split(&folder, &["--count"], 4).iter().map(count).collect();
        assert_eq!(counts.iter().sum::<u64>(), total);
        assert!(counts.iter().all(|count| (total / 6..total / 3).contains(count)), "{counts:?}");
        let again = folder.run(&["puzzle.toml", "--json", "--count", "--shard", "4/4", "--threads", "2"]);
        assert_eq!(again.json()["count"], counts[0]);
    }
}

fn assert_refused(folder: &Folder, names: &[&str], words: &str) {
    let run = merge(folder, names);
    assert_eq!((run.status, &*run.out), (2, ""), "{names:?}");
    let said = run.err.replace('│', " ").split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(said.contains(words), "{names:?}: {}", run.err);
}

#[test]
fn shards_that_are_missing_repeated_or_from_another_run_are_refused() {
    let folder = Folder::new();
    split(folder.write("puzzle.toml", QUEENS), &["--count"], 3);
    assert_refused(&folder, &["2.json"], "shards 1/3 and 3/3 are missing");
    assert_refused(&folder, &["1.json", "2.json", "3.json", "2.json"], "shard 2/3 is repeated");
    let third = folder.read("3.json");
    let other = |options: &str| folder.run(&options.split(' ').collect::<Vec<_>>()).out;
    for (result, words) in [
        (String::new(), "shard 3/3 is missing"),
        (third[..third.len() / 2].into(), "3.json is unfinished or damaged"),
        (third.replace("\"format\":1", "\"format\":2"), "in format 2"),
        (third.replace("\"index\":3", "\"index\":0"), "not the result of a shard"),
        ("4 solutions in all.\n".into(), "not the result of a shard"),
        (other("puzzle.toml --json --count"), "not the result of a shard"),
        (other("puzzle.toml --json --count --shard 3/4"), "different splits"),
        (other("puzzle.toml --json --all --shard 3/3"), "different runs"),
        (other("puzzle.toml --json --count --shard 3/3 --set n=5"), "different runs"),
        (other("queens --json --count --shard 3/3"), "different runs"),
    ] {
        assert_refused(folder.write("3.json", result), &["1.json", "2.json", "3.json"], words);
    }
}

#[test]
fn a_shard_that_was_stopped_or_failed_is_refused() {
    for (text, words) in
        [(ENDLESS, "unfinished: it was stopped (time-limit)"), ("kind = \"quens\"", "failed: there is no")]
    {
        let folder = Folder::new();
        let options = ["puzzle.toml", "--json", "--shard", "1/1", "--time-limit", "300ms"];
        folder.write("1.json", folder.write("puzzle.toml", text).run(&options).out);
        assert_refused(&folder, &["1.json"], words);
    }
}

#[test]
fn results_may_be_laid_out_for_reading_and_come_in_one_stream() {
    let folder = Folder::new();
    let names = split(folder.write("puzzle.toml", QUEENS), &["--all", "--sort"], 2);
    let laid_out = names.iter().map(|name| format!("{:#}\r\n", json_lines(&folder.read(name))[0]));
    folder.write("both.json", laid_out.collect::<String>());
    let input = std::fs::File::open(folder.path("both.json")).unwrap();
    let run = Run::from(folder.command(&["merge", "-", "--json"]).stdin(input).output().unwrap());
    assert_eq!((json_lines(&run.out), &*run.err), (vec![merge(&folder, &names).json()], ""));
}

#[test]
fn the_shards_of_a_batch_join_into_its_lines_status_and_reports() {
    let folder = classroom();
    let settled = |text: &str| -> Vec<Json> {
        let mut results = json_lines(text);
        results.iter_mut().for_each(|it| it.as_object_mut().unwrap().retain(|key, _| key != "stats"));
        results
    };
    let whole = folder.run(&["batch", "class", "--json", "--out", "whole.jsonl"]);
    for count in [2, 7] {
        let mut names: Vec<_> = (1..=count).map(|index| format!("{index}-of-{count}.jsonl")).collect();
        for (name, index) in names.iter().zip(1..) {
            folder.run(&["batch", "class", "--shard", &format!("{index}/{count}"), "--out", name]);
        }
        names.extend(["--report".into(), "r.xml".into()]);
        let joined = merge(&folder, &names);
        assert_eq!((joined.status, settled(&joined.out)), (whole.status, settled(&whole.out)));
        assert!(folder.read("r.xml").contains("class/d-broken.toml:4:8: "));
    }
    assert_refused(&folder, &["2-of-2.jsonl"], "shard 1/2 is missing");
    assert_refused(&folder, &["1-of-2.jsonl", "2-of-2.jsonl", "1-of-2.jsonl"], "shard 1/2 is repeated");
    folder.write("part.jsonl", folder.read("1-of-2.jsonl").lines().next().unwrap());
    assert_refused(
        &folder,
        &["part.jsonl", "2-of-2.jsonl"],
        "shard 1/2 is unfinished: it has 1 of its 3 puzzles",
    );

    let resume = |name, shard| folder.run(&["batch", "class", "--shard", shard, "--out", name, "--resume"]);
    folder.write("class/f.toml", counting(1));
    resume("part.jsonl", "1/2");
    assert_refused(&folder, &["part.jsonl", "2-of-2.jsonl"], "different runs");
    resume("2-of-2.jsonl", "2/2");
    assert_eq!(merge(&folder, &["part.jsonl", "2-of-2.jsonl"]).out.lines().count(), 6);
}

#[test]
fn shards_of_a_batch_must_have_read_the_same_files() {
    for edited in ["in/a.toml", "rules.toml"] {
        let (folder, puzzle) = (Folder::new(), "kind = '../rules.toml'\n");
        folder.write("rules.toml", counting(2)).write("in/a.toml", puzzle).write("in/b.toml", puzzle);
        let run = |shard, name| folder.run(&["batch", "in", "--shard", shard, "--out", name, "--resume"]);
        run("1/2", "1.jsonl");
        folder.write(edited, folder.read(edited) + "[rules]\nsmall = 'x < 2'\n");
        run("2/2", "2.jsonl");
        assert_refused(&folder, &["1.jsonl", "2.jsonl"], "different runs");
        run("1/2", "1.jsonl");
        assert_eq!(merge(&folder, &["1.jsonl", "2.jsonl"]).status, 0);
    }
}
