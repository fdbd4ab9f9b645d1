//! Results must not depend on what the evaluator remembers, or on which of two equal values it met first.

use super::codes;
use crate::support::{Folder, result};
use serde_json::{Value as Json, json};

/// Makes a call costly enough to be remembered.
const COSTLY: &str = "k in 1..30 if k * k == 1";

fn first_item() -> String {
    format!("[let]\n'first(t)' = '[v for v in t, {COSTLY}][1]'\n")
}

#[test]
fn a_call_tells_the_order_of_a_table() {
    let rule = "[find]\nx = '0..9'\n[rules]\nr = \"first({'a': 1, 'b': 5}) <= x <= first({'b': 5, 'a': 1})\"";
    assert_eq!(result(&(first_item() + rule), &["--count"])["count"], 5);
}

#[test]
fn a_call_tells_a_boolean_from_a_number_and_a_grid_from_its_rows() {
    let show = "[find]\n[show]\nv = '[first([1]), first([true]), first([[7, 8]]), first(grid([[7, 8]]))]'";
    assert_eq!(result(&(first_item() + show), &[])["solutions"][0]["v"], json!([1, true, [7, 8], 7]));
}

#[test]
fn a_call_keeps_the_place_of_its_argument() {
    let check = "[checks.wrong]\nrequire = 'first(a) == 9 and first(b) < 9'\nat = 'first(b)'\n[find]";
    let puzzle = format!("[given]\na = [9, 5]\nb = [9, 5]\n{}{check}", first_item());
    assert_eq!(result(&puzzle, &[])["errors"][0]["line"], 3);
}

#[test]
fn a_recursion_over_equal_givens_is_still_remembered() {
    // Told apart by their places, the lists would be 2 ** 40.
    let puzzle = format!(
        "[given]\nones = {:?}\n[let]\n\
         'ways(a)' = '1 if len(a) == 0 else sum(ways(a[1..k - 1] ++ a[k + 1..len(a)]) for k in keys(a)) % 1009'\n\
         [find]\n[show]\nv = 'ways(ones)'",
        [1; 40]
    );
    let factorial = (1..=40).fold(1, |product, factor| product * factor % 1009);
    assert_eq!(result(&puzzle, &[])["solutions"][0]["v"], factorial);
}

#[test]
fn a_missing_key_is_an_error_even_after_a_call_in_which_it_varied() {
    let puzzle = format!(
        "[let]\n'has(i)' = 'any([1, 2][i] == 1 for {COSTLY})'\n[find]\nx = [5]\n[show]\nv = '[has(x), has(5)]'"
    );
    assert_eq!(codes(&result(&puzzle, &[]), "errors"), ["no-such-item"]);
}

#[test]
fn a_call_that_draws_at_random_draws_each_time() {
    let puzzle = format!(
        "[inputs]\nd = {{ type = 'list' }}\n[let]\n'draw(n)' = '[random(1..n) for {COSTLY}][1]'\n\
         [find]\nx = [1]\n[rules]\nr = 'x <= len(d)'\n[generate]\nrequire = 'count_distinct(d) > 1'\n\
         [generate.d]\nstart = '[draw(1000) for i in 1..9]'\nfor = 'i in keys(d)'\nclue = 'none'"
    );
    let run = Folder::new().write("kind.toml", puzzle).run(&["generate", "kind.toml", "--seed", "1"]);
    assert_eq!(run.status, 0, "{}", run.err);
}

#[test]
fn equal_lists_of_possible_values_stay_apart() {
    let puzzle = "[find]\nx = \"[{'a': 1, 'b': 5}]\"\ny = \"[{'b': 5, 'a': 1}]\"\np = '[[1]]'\nq = '[[true]]'\n\
                  [show]\nv = '[keys(x), keys(y), p, q]'";
    assert_eq!(result(puzzle, &[])["solutions"][0]["v"], json!([["a", "b"], ["b", "a"], [1], [true]]));
}

#[test]
fn equal_branches_stay_apart() {
    let puzzle = "[let]\nt = \"{'a': 1, 'b': 5} if c else {'b': 5, 'a': 1}\"\n[find]\nc = 'bool'\nx = '1..9'\n\
                  [rules]\nr = 'x <= reverse(t)[1]'";
    assert_eq!(result(puzzle, &["--count"])["count"], 5 + 1);
    let puzzle = "[find]\ni = '1..3'\nj = '1..3'\n[rules]\nr = \"[true, 1, 'a'][i] == [true, 1, 'a'][j]\"";
    assert_eq!(result(puzzle, &["--count"])["count"], 2 * 2 + 1);
}

#[test]
fn equal_parameters_that_act_differently_are_two_moves() {
    let puzzle = "[state]\nx = { in = '0..9', start = 0 }\n[moves.go]\n\
                  for = \"t in [{'a': 1, 'b': 5}, {'b': 5, 'a': 1}]\"\nthen = 'x = x + reverse(t)[1]'\n\
                  [solve]\nuntil = 'x == 6'\n";
    // Six steps of 1, or 1 and 5 in either order.
    assert_eq!(result(puzzle, &["--count"])["count"], 3);
    let follow = "follow = \"[go({'a': 1, 'b': 5}), go({'b': 5, 'a': 1})]\"";
    assert_eq!(result(&format!("{puzzle}{follow}"), &["--count"])["count"], 1);
}

/// Arrays of which many are equal, and yet differ in order, sort or place.
const ARRAYS: [&str; 12] = [
    "a",
    "b",
    "t",
    "u",
    "[1, 0]",
    "[true, false]",
    "(1, 0)",
    "{'p': 1, 'q': 0}",
    "{'q': 0, 'p': 1}",
    "{'p': true, 'q': 0}",
    "{2: 0, 1: 1}",
    "[x % 2, y % 2]",
];

/// Each gives an array of two numbers or booleans for the array `v`. `ARRAY` is any other such array.
const BODIES: [&str; 7] = [
    "[e for e in v]",
    "reverse(v)",
    "v",
    "[len(str(keys(v))) % 3, reverse(v)[1]]",
    "[reverse(v)[2], reverse(ARRAY)[1]]",
    "[e for e in v] if reverse(v)[1] == 0 else [e for e in ARRAY]",
    "[max(v), min(ARRAY)]",
];

/// A puzzle with `@` after the arguments of each call.
fn random_puzzle(random: &mut fastrand::Rng) -> String {
    let array = |random: &mut fastrand::Rng, functions: usize, own: &str| {
        let mut text =
            if own.is_empty() || random.bool() { ARRAYS[random.usize(..12)] } else { own }.to_string();
        for _ in 0..random.usize(1..=2).min(functions) {
            text = format!("f{}({text}@)", random.usize(..functions));
        }
        text
    };
    let mut puzzle =
        "[given]\na = [1, 0]\nb = [1, 0]\nt = { p = 1, q = 0 }\nu = { q = 0, p = 1 }\n[let]\n".to_string();
    for function in 0..3 {
        let body = BODIES[random.usize(..7)].replace("ARRAY", &format!("({})", array(random, function, "v")));
        puzzle += &format!("'f{function}(v, call)' = \"[({body}) for {COSTLY}][1]\"\n");
    }
    let mut item = || format!("reverse({})[1]", array(random, 3, ""));
    puzzle += "[find]\nx = '0..3'\ny = '0..3'\n[rules]\n";
    puzzle += &format!("low.require = \"x + {} >= 2 * {} + {}\"\n", item(), item(), item());
    puzzle += &format!("high.require = \"x + y <= {} + {} + {}\"\n", item(), item(), item());
    puzzle +=
        &format!("[checks.note]\nlevel = 'warning'\nrequire = 'false'\nat = \"{}\"\n", "[f0(a@), f0(b@)][2]");
    puzzle + &format!("[show]\nv = \"[x, y, {}, {}, {}]\"\n", item(), item(), item())
}

#[test]
fn random_puzzles_give_the_same_with_and_without_remembering() {
    let verdict = |puzzle: &str| -> Json {
        let result = result(puzzle, &["--all", "--sort"]);
        let lines = |key: &str| Vec::from_iter(result[key].as_array().unwrap().iter().map(|it| &it["line"]));
        json!([result["status"], result["count"], result["solutions"], lines("errors"), lines("warnings")])
    };
    let mut solved = 0;
    for seed in 0..80 {
        let puzzle = random_puzzle(&mut fastrand::Rng::with_seed(seed));
        // An argument that names the chain of calls leaves no two calls alike.
        let mut forgetful = String::new();
        for (site, part) in puzzle.split('@').enumerate() {
            let is_in_function = forgetful.lines().last().is_some_and(|line| line.starts_with("'f"));
            match site {
                0 => {}
                _ if is_in_function => forgetful += &format!(", [call, {site}]"),
                _ => forgetful += &format!(", {site}"),
            }
            forgetful += part;
        }
        let remembering = verdict(&puzzle.replace('@', ", 0"));
        assert_eq!(remembering, verdict(&forgetful), "seed {seed}:\n{puzzle}");
        solved += usize::from(remembering[0] == "solved");
    }
    assert!(solved >= 30, "only {solved} puzzles had solutions to compare");
}
