//! `--plain`, and what the trees of all searches say.

use super::{DIAGONALS, DIFFERENT_COLUMNS, json_lines, queens_with};
use crate::support::{Folder, files_in, gordian, project, result, solve};

#[test]
fn the_nodes_of_queens_are_knuths_however_the_rules_are_written() {
    let pairs = "'{i} and {j}' = { for = 'i in 1..n, j in 1..i - 1', require = ['q[i] != q[j]', 'q[i] - i != q[j] - j', 'q[i] + i != q[j] + j'] }";
    let lines = "lines = 'all(all_different(q[i] + k * i for i in 1..n) for k in -1..1)'";
    let none = "none = 'not any(q[i] == q[j] or abs(q[i] - q[j]) == abs(i - j) for (i, j) in pairs(1..n))'";
    let counted = "columns = 'all(count(c == k for c in q) <= 1 for k in 1..n)'";
    let written: [&[&str]; 5] =
        [&[DIFFERENT_COLUMNS, DIAGONALS], &[pairs], &[lines], &[none], &[counted, DIAGONALS]];
    for model in written.map(queens_with).into_iter().chain(["kind = 'queens'".into()]) {
        for (size, nodes, count) in [("n=6", 153, 4), ("n=8", 2_057, 92)] {
            let found = result(&model, &["--plain", "--count", "--set", size]);
            assert_eq!(
                (&found["stats"]["nodes"], &found["count"]),
                (&nodes.into(), &count.into()),
                "{model}"
            );
        }
    }
}

#[test]
fn unknowns_and_values_come_in_order_and_helpers_make_no_repeats() {
    let text = "[find]\nb = ['z', 'a']\n_h = '1..3'\na = '1..2'\n_g = '1..2'\n[show]\nw = 'b ++ str(a)'";
    assert_eq!(solve(text, &["--plain", "--all", "--show", "w"]).out, "z1\nz2\na1\na2\n");
    let distinct = gordian(&["queens", "--set", "n=5", "--plain", "--distinct"]);
    assert_eq!(distinct.out, "2 solutions in all, up to turns and mirrors.\n");
}

/// The two that are left out take a plain search some seconds.
#[test]
fn the_classic_and_the_random_puzzles_meet_their_expectations() {
    let mut files =
        [files_in("puzzles/classic", "toml"), files_in("tests/acceptance/random", "toml")].concat();
    files.retain(|file| !file.ends_with("knights-tour-5.toml") && !file.ends_with("locked-domino.toml"));
    let names: Vec<&str> = files.iter().map(|file| file.to_str().unwrap()).collect();
    let results = json_lines(&gordian(&[&["batch", "--plain", "--json"], &names[..]].concat()));
    assert_eq!(results.len(), files.len());
    for result in results {
        assert_eq!(result["expected"], true, "{result}");
    }
}

const WALK: &str = r#"
[state]
at = { in = "0..4", start = 0 }
[moves.leap]
then = "at = at + 3"
cost = 2
[moves.step]
for = "by in [-1, 1]"
then = "at = at + by"
[rules]
"2 is a pit" = "at != 2"
[solve]
until = "at == 4"
minimize = "cost"
"#;

#[test]
fn moves_are_tried_in_their_order_and_each_end_has_its_reason() {
    let wanted = r#"at = 0
├─ leap()  =>  at = 3
│  ├─ step(-1)  =>  at = 2  (dead end)  it breaks "2 is a pit"
│  └─ step(1)  =>  at = 4  (solution)  cost 3
└─ step(1)  =>  at = 1
   ├─ leap()  =>  at = 4  (cut off)  it cannot beat the best so far, 3
   ├─ step(-1)  =>  at = 0  (repeat)  the plan has been in this state before
   └─ step(1)  =>  at = 2  (dead end)  it breaks "2 is a pit"
"#;
    let run = solve(WALK, &["--plain", "--tree", "-"]);
    assert!(run.out.contains(wanted), "{}", run.out);
    assert_eq!(result(WALK, &["--plain"])["stats"]["nodes"], 4);
}

#[test]
fn a_branch_that_only_a_bound_ends_is_no_dead_end() {
    let run = solve(WALK, &["--tree", "-"]);
    assert!(run.out.contains("└─ step(1)  =>  at = 1  (cut off)\n"), "{}", run.out);
    // Without rules, nothing can be a dead end.
    let free =
        "[find]\nx = { for = 'i in 1..4', in = '0..2' }\n[solve]\nminimize = 'abs(2 * sum(x) - 7) + x[1]'";
    for options in [&["--tree", "-"][..], &["--tree", "-", "--plain"], &["--tree", "-", "--count"]] {
        let tree = solve(free, options).out;
        assert!(tree.contains("(solution)") && !tree.contains("dead end"), "{tree}");
    }
    assert!(solve(free, &["--tree", "-"]).out.contains("(cut off)"));
}

#[test]
fn the_way_to_a_solution_names_every_queen() {
    let tree = gordian(&["queens", "--set", "n=6", "--count", "--tree", "-"]).out;
    let mut path = Vec::new();
    let mut solutions = 0;
    for line in tree.lines() {
        path.truncate(line.chars().take_while(|sign| !sign.is_alphanumeric()).count() / 3);
        path.push(line);
        if line.ends_with("(solution)") {
            solutions += 1;
            assert!((1..=6).all(|row| path.concat().contains(&format!("column[{row}] = "))), "{path:#?}");
        }
    }
    assert_eq!(solutions, 4);
}

#[test]
fn a_followed_plan_is_a_tree_of_one_branch() {
    let tree =
        gordian(&[project("puzzles/classic/hanoi.toml").to_str().unwrap(), "--plain", "--tree", "-"]).out;
    assert_eq!((tree.matches("└─ disk").count(), tree.matches("(solution)").count()), (7, 1), "{tree}");
}

#[test]
fn a_large_tree_is_drawn_to_fit_a_screen() {
    let folder = Folder::new();
    folder.run(&["queens", "--set", "n=7", "--count", "--plain", "--tree", "t.svg"]);
    let svg = folder.read("t.svg");
    let size =
        |side: &str| svg.split_once(side).unwrap().1.split('"').nth(1).unwrap().parse::<u32>().unwrap();
    assert!(size(" width=") <= 1_220 && size(" height=") <= 780, "{}", &svg[..200]);
    assert!(svg.contains("solution: 40"));
}

#[test]
fn rules_on_graphs_runs_and_large_numbers_lose_no_solution_by_being_tested_early() {
    let cells = "x = { for = 'c in cells(3, 3)', in = 'bool' }";
    let links = "x = { for = 'e in edges(grid(\"abc\\ndef\\nghi\"))', in = 'bool' }";
    let numbers = "x = { for = 'i in 1..2', in = '-3..70' }";
    for (unknowns, condition) in [
        (cells, "connected(x)"),
        (cells, "runs(rows(x)[1] ++ rows(x)[2]) == [2, 1]"),
        (cells, "group_size(x, (2, 2)) == 3"),
        (cells, "same_group(x, (1, 1), (3, 3))"),
        (cells, "same_shape(x, (1, 1), (3, 2))"),
        (links, "loop(x)"),
        (links, "paths(x, [((1, 1), (3, 3)), ((1, 2), (1, 3))])"),
        ("x = { for = 'i in 1..4', in = '1..4' }", "circuit(x)"),
        (numbers, "x[1] * x[2] % 7 == x[1] // max(x[2], 1)"),
        (numbers, "x[1] in [2, 65, 70] and all_different([x[1], x[2], x[1] * x[2]])"),
    ] {
        for rule in [condition.into(), format!("not ({condition})")] {
            let text = format!("[find]\n{unknowns}\n[rules]\nit = '{rule}'");
            let usual = result(&text, &["--count"]);
            assert!(usual["count"].as_u64() > Some(0), "{text}\n{usual}");
            assert_eq!(result(&text, &["--count", "--plain"])["count"], usual["count"], "{text}");
        }
    }
}
