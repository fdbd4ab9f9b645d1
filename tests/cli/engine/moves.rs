//! Well-known puzzles of moves, written plainly and with no hint: each must be seen through by the method for it.

use crate::support::{result, solve};
use serde_json::{Value as Json, json};

fn used(result: &Json, method: &str) -> bool {
    result["stats"]["methods"].as_array().unwrap().contains(&method.into())
}

const POCKET_CUBE: &str = r#"
    [given]
    from = { U = [4,1,2,3,5,6,7,8], R = [5,2,3,1,8,6,7,4], F = [2,6,3,4,1,5,7,8] }
    twist = { U = [0,0,0,0,0,0,0,0], R = [2,0,0,1,1,0,0,2], F = [1,2,0,0,2,1,0,0] }
    [let]
    "source(f, k, i)" = "i if k == 0 else source(f, k - 1, from[f][i])"
    "turned(f, k, i)" = "0 if k == 0 else twist[f][i] + turned(f, k - 1, from[f][i])"
    [state]
    corner = { for = "i in 1..8", in = "1..8", start = "[3,2,1,4,5,6,7,8][i]" }
    way = { for = "i in 1..8", in = "0..2", start = 0 }
    [moves.turn]
    for = "f in ['U', 'R', 'F'], k in 1..3"
    then = [
      "corner[i] = corner[source(f, k, i)] for i in 1..8",
      "way[i] = (way[source(f, k, i)] + turned(f, k, i)) % 3 for i in 1..8",
    ]
    [solve]
    until = "all(corner[i] == i and way[i] == 0 for i in 1..8)"
    minimize = "cost"
    "#;

/// In order, but all upside down.
fn burnt_pancakes(count: usize) -> String {
    format!(
        r#"
        [state]
        s = {{ for = "i in 1..{count}", in = "-{count}..{count}", start = "-i" }}
        [moves.flip]
        for = "k in 1..{count}"
        then = "s[i] = -s[k + 1 - i] for i in 1..k"
        [solve]
        until = "all(s[i] == i for i in 1..{count})"
        minimize = "cost"
        "#
    )
}

fn numbers_game(most: &str) -> String {
    format!(
        r#"
        [let]
        "apply(op, x, y)" = "x + y if op == '+' else x - y if op == '-' else x * y if op == '*' else x / y"
        [state]
        v = {{ for = "i in 1..4", in = "0..{most}", start = "[3, 6, 25, 50][i]" }}
        [moves.combine]
        for = "i in 1..4, j in 1..4, op in ['+', '-', '*', '/'] if i != j"
        when = "v[i] > 0 and v[j] > 0"
        then = ["v[i] = apply(op, v[i], v[j])", "v[j] = 0"]
        [solve]
        until = "36 in v"
        "#
    )
}

/// Two tall blocks, which are alike, trade sides with two small ones, which are alike too.
const BLOCKS: &str = r#"
    [given]
    tall = [2, 2, 1, 1]
    [let]
    "covers(i, a)" = "[a + (k, 0) for k in 0..tall[i] - 1]"
    [state]
    at = { for = "i in 1..4", in = "cells(4 - tall[i], 3)", start = "[(1, 1), (1, 2), (1, 3), (2, 3)][i]" }
    [moves.slide]
    for = "i in 1..4, d in [(0, 1), (1, 0), (0, -1), (-1, 0)]"
    when = "all(c not in covers(j, at[j]) for c in covers(i, at[i] + d), j in 1..4 if j != i)"
    then = "at[i] = at[i] + d"
    [solve]
    until = "at[3][2] == 1 and at[4][2] == 1"
    minimize = "cost"
    "#;

fn lattice(side: usize, limit: &str) -> String {
    format!(
        r#"
        [state]
        a = {{ in = "0..{side}", start = 0 }}
        b = {{ in = "0..{side}", start = 0 }}
        [moves.go]
        for = "(p, q) in [(0, 1), (1, 0), (1, 1)]"
        then = ["a = a + p", "b = b + q"]
        [solve]
        until = "a == {side} and b == {side}"
        want = "count"
        {limit}
        "#
    )
}

#[test]
fn the_pocket_cube_is_solved_from_both_ends() {
    let result = result(POCKET_CUBE, &[]);
    assert_eq!(result["objective"], 11);
    assert!(used(&result, "two-way search"), "{result}");
}

#[test]
fn every_method_counts_the_same_shortest_ways_to_sort_burnt_pancakes() {
    let text = burnt_pancakes(4);
    let plain = result(&text, &["--count", "--method", "breadth-first search"]);
    assert_eq!(plain["objective"], 8);
    for method in ["two-way search", "pattern databases", "IDA* search"] {
        let forced = result(&text, &["--count", "--method", method]);
        assert!(used(&forced, method), "{forced}");
        assert_eq!([&forced["objective"], &forced["count"]], [&plain["objective"], &plain["count"]]);
    }
}

#[test]
fn a_rule_holds_on_the_way_back_too() {
    let text = burnt_pancakes(4) + "[rules]\nno_small_one_below = 's[4] != 1 and s[4] != -1'";
    let plain = result(&text, &["--count", "--method", "breadth-first search"]);
    for method in ["two-way search", "pattern databases"] {
        let forced = result(&text, &["--count", "--method", method]);
        assert!(used(&forced, method), "{forced}");
        assert_eq!([&forced["objective"], &forced["count"]], [&plain["objective"], &plain["count"]]);
    }
}

#[test]
fn blocks_that_are_alike_are_stored_once_and_counted_apart() {
    let plain = result(BLOCKS, &["--count", "--method", "breadth-first search"]);
    let merged = result(BLOCKS, &["--count", "--method", "interchangeable pieces"]);
    assert!(used(&merged, "interchangeable pieces"), "{merged}");
    assert_eq!([&merged["objective"], &merged["count"]], [&plain["objective"], &plain["count"]]);
    assert!(merged["stats"]["nodes"].as_u64() < plain["stats"]["nodes"].as_u64());
}

#[test]
fn wide_numbers_are_ground_and_agree_with_the_evaluator() {
    for most in ["100000", "10 ** 12"] {
        let text = numbers_game(most);
        let evaluated = result(&text, &["--count", "--learning", "off"]);
        let ground = result(&text, &["--count", "--method", "interchangeable pieces"]);
        assert!(used(&ground, "ground moves") && used(&ground, "interchangeable pieces"), "{ground}");
        assert_eq!(ground["count"], evaluated["count"]);
        assert_ne!(ground["count"], 0);
    }
}

#[test]
fn layers_count_beyond_64_bits_under_a_limit() {
    // The central Delannoy number, and the paths with at most one step that is not diagonal in each direction.
    for (limit, count) in [("max_moves = 64", "317241780630136241094657"), ("max_moves = 33", "1057")] {
        let result = result(&lattice(32, limit), &["--method", "counting by layers"]);
        assert_eq!(result["count"].to_string(), count);
        assert!(used(&result, "counting by layers"), "{result}");
    }
}

#[test]
fn a_census_needs_no_goal() {
    let text = "[state]\ns = { for = 'i in 1..6', in = '1..6', start = 'i' }\n\
        [moves.flip]\nfor = 'k in 2..6'\nthen = 's[i] = s[k + 1 - i] for i in 1..k'";
    for options in [&["--census"][..], &["--census", "--learning", "off"]] {
        let result = result(text, options);
        assert_eq!(result["census"]["distances"], json!([1, 5, 20, 79, 199, 281, 133, 2]));
        assert_eq!(result["census"]["states"], 720);
        assert!(
            [json!([4, 6, 2, 5, 1, 3]), json!([5, 3, 6, 1, 4, 2])]
                .contains(&result["census"]["farthest"]["s"])
        );
        assert_eq!(result["solutions"][0]["plan"].as_array().unwrap().len(), 7);
    }
    assert_eq!(result(text, &[])["status"], "error");
    let unknowns = result("[find]\nx = '1..3'", &["--census"]);
    assert_eq!(unknowns["errors"][0]["message"], "--census needs a puzzle of moves");
}

#[test]
fn a_census_that_runs_out_of_memory_keeps_its_distances() {
    let text = burnt_pancakes(12);
    let result = result(&text, &["--census", "--memory-limit", "50M"]);
    assert_eq!(result["stopped_by"], "memory-limit");
    assert_eq!(result["census"]["distances"].as_array().unwrap()[..3], [1, 12, 132]);
    assert_eq!(result["census"].get("farthest"), None);
}

#[test]
fn a_search_that_is_stopped_says_what_it_has_proved() {
    let limit = ["--time-limit", "2s", "--threads", "1"];
    let text = burnt_pancakes(16);
    assert!((2..=32).contains(&result(&text, &limit)["fewest_moves"].as_u64().unwrap()));
    let weighed = solve(&text.replace("[solve]", "cost = 'k / 2'\n[solve]"), &limit);
    assert!(weighed.out.contains("Stopped by the time limit. No plan costs less than "), "{}", weighed.out);
}
