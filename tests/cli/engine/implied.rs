//! What the compiler and the engine recover from plainly written models: against brute force, and by the work saved.

use super::{Case, compare, joined};
use crate::support::{Folder, project};
use serde_json::Value as Json;

/// How many lists of `len` values below `size` pass a test.
fn count_lists(len: usize, size: i64, test: impl Fn(&[i64]) -> bool) -> u64 {
    let list = |number: i64| (0..len as u32).map(|at| number / size.pow(at) % size).collect::<Vec<_>>();
    (0..size.pow(len as u32)).filter(|&number| test(&list(number))).count() as u64
}

#[test]
fn disjunctions_of_comparisons() {
    compare(40, |dice| {
        let size = dice.within(2, 3);
        let mut rules = Vec::new();
        let mut chains = Vec::new();
        for at in 0..dice.within(2, 9) {
            let length = dice.within(3, 4) as usize;
            let chain = dice.sample(6, length);
            let step = dice.within(0, 1);
            let excuse = dice.one_in(3).then(|| dice.below(6));
            let links = chain.windows(2).map(|pair| format!("x[{}] + {step} == x[{}]", pair[0], pair[1]));
            let unless = excuse.map_or(String::new(), |at| format!(" or x[{at}] == 0"));
            rules.push(format!("r{at} = \"not ({}){unless}\"\n", joined(links, " and ")));
            chains.push((chain, step, excuse));
        }
        let count = count_lists(6, size, |x| {
            chains.iter().all(|(chain, step, excuse)| {
                !chain.windows(2).all(|pair| x[pair[0]] + step == x[pair[1]])
                    || excuse.is_some_and(|at| x[at] == 0)
            })
        });
        let find = format!("[find]\nx = {{ for = \"i in 0..5\", in = \"0..{}\" }}\n", size - 1);
        Some(Case { text: format!("{find}[rules]\n{}[solve]\n", rules.concat()), count, objective: None })
    });
}

#[test]
fn counts_of_each_value() {
    compare(30, |dice| {
        let mut rules = Vec::new();
        let mut limits = Vec::new();
        for value in (0..4).filter(|_| !dice.one_in(6)).collect::<Vec<i64>>() {
            let low = dice.within(0, 2);
            let high = low + dice.within(0, 2);
            let extra = dice.one_in(3).then(|| dice.below(7));
            let less = extra.map_or(String::new(), |at| format!(" - x[{at}]"));
            let count = format!("count(x[i] == {value} for i in 0..6){less}");
            rules.push(format!("r{value} = \"{count} >= {low} and {high} >= {count}\"\n"));
            limits.push((value, low..=high, extra));
        }
        let count = count_lists(7, 4, |x| {
            limits.iter().all(|(value, range, extra)| {
                range.contains(
                    &(x.iter().filter(|&own| own == value).count() as i64 - extra.map_or(0, |at| x[at])),
                )
            })
        });
        let text = format!(
            "[find]\nx = {{ for = \"i in 0..6\", in = \"0..3\" }}\n[rules]\n{}[solve]\n",
            rules.concat()
        );
        (!rules.is_empty()).then_some(Case { text, count, objective: None })
    });
}

fn solved(case: &str, options: &[&str]) -> Json {
    let path = project(&format!("bench/natural/cases/{case}.toml"));
    Folder::new()
        .run(&[&["solve", path.to_str().unwrap(), "--json", "--threads", "1"], options].concat())
        .json()
}

/// Without its method, each of these takes millions of nodes.
#[test]
fn plain_models_end_within_few_nodes() {
    for (case, most_nodes) in [
        ("buses-4", 100),
        ("knapsack-one-clash", 500_000),
        ("knapsack-two-each", 500_000),
        ("magic-9", 100_000),
        ("sequence-100", 5_000),
        ("tour-52", 30_000),
    ] {
        let result = solved(case, &[]);
        assert_eq!(result["expected"], true, "{case}");
        assert!(result["stats"]["nodes"].as_u64().unwrap() <= most_nodes, "{case}: {}", result["stats"]);
    }
}

#[test]
fn one_more_rule_keeps_the_exact_cover() {
    let folder = Folder::new();
    let rule = "[rules]\nmore = \"sum(column[r] * r for r in 1..n) != 500\"\n";
    folder.write("queens.toml", format!("kind = \"queens\"\n[given]\nn = 12\n{rule}"));
    let result = folder.run(&["solve", "queens.toml", "--all", "--json", "--threads", "1"]).json();
    assert_eq!(result["count"], 14_180);
    assert_eq!(result["stats"]["methods"], serde_json::json!(["exact cover"]));
}

#[test]
fn a_stopped_optimisation_says_what_it_has_proved() {
    // Armies of 28 are known for this board, and no search proves the best in seconds.
    let result = solved("peaceable-8", &["--set", "n=14", "--time-limit", "3"]);
    assert_eq!(result["status"], "stopped");
    assert!((28..=196).contains(&result["bound"].as_i64().unwrap()), "{result}");
    assert!(result["objective"].as_i64() <= result["bound"].as_i64());
    assert!(!result["stats"]["methods"].as_array().unwrap().is_empty());
}

#[test]
fn random_restarts_take_over_from_a_stuck_search() {
    let folder = Folder::new();
    folder.write(
        "magic.toml",
        r#"
[find]
m = { for = "cell in cells(6, 6)", in = "1..36" }
[rules]
once = "all_different(m)"
lines = "all(sum(line) == 111 for line in rows(m) ++ columns(m))"
falling = "sum(m[i, i] for i in 1..6) == 111"
rising = "sum(m[i, 7 - i] for i in 1..6) == 111"
corner = "m[1, 1] == 9"
"#,
    );
    let result = folder.run(&["solve", "magic.toml", "--json", "--threads", "1"]).json();
    assert_eq!(result["stats"]["methods"], serde_json::json!(["random restarts"]));
}

#[test]
fn a_rule_on_three_colours_does_not_spoil_the_proof() {
    let folder = Folder::new();
    // A Mycielski graph of 23 nodes has no triangle, and needs five colours.
    let mut edges = vec![(1, 2)];
    for nodes in [2, 5, 11] {
        let shadows = edges.iter().flat_map(|&(a, b)| [(a, b + nodes), (b, a + nodes)]);
        edges = shadows.chain((1..=nodes).map(|a| (a + nodes, 2 * nodes + 1))).chain(edges.clone()).collect();
    }
    for (colours, status) in [(4, "unsolvable"), (5, "solved")] {
        let model = format!(
            r#"
[find]
c = {{ for = "k in 1..23", in = "1..{colours}" }}
[rules]
differ = "all(c[a] != c[b] for (a, b) in {edges:?})"
odd = "c[1] + c[2] + c[3] == 9"
"#
        );
        folder.write("graph.toml", model);
        let result = folder.run(&["solve", "graph.toml", "--json", "--method", "colouring-alone"]).json();
        assert_eq!(result["status"], status);
        assert_eq!(
            result["stats"]["methods"] == serde_json::json!(["colouring alone"]),
            colours == 4,
            "{result}"
        );
    }
}
