//! Counts that are far too large to list, against published numbers.

use crate::support::result;
use num_bigint::BigUint;

const EDGES: &str =
    "[let]\nedges = '[(a, b) for a in cells(n, n), b in [a + (0, 1), a + (1, 0)] if b in cells(n, n)]'\n";
const LIGHTS: &str = "all((x[c] + count(x[d] for d in neighbors(x, c))) % 2 == 1 for c in cells(n, n))";

fn puzzle(n: usize, unknowns: &str, range: &str, rule: &str) -> String {
    format!(
        "[given]\nn = {n}\n{EDGES}[find]\nx = {{ for = '{unknowns}', in = '{range}' }}\n[rules]\nr = '{rule}'\n"
    )
}

/// The count must be right in few nodes, as a whole and in shards.
fn expect_count(text: &str, count: &str) {
    let counted = |options: &[&str]| {
        let result = result(text, &[&["--count", "--threads", "1", "--time-limit", "100"], options].concat());
        assert!(result["complete"] == true && result["stats"]["nodes"].as_u64() < Some(300_000), "{result}");
        result["count"].to_string().parse::<BigUint>().unwrap()
    };
    assert_eq!(counted(&[]).to_string(), count);
    assert_eq!((counted(&["--shard", "1/2"]) + counted(&["--shard", "2/2"])).to_string(), count);
}

#[test]
fn domino_tilings() {
    // OEIS A004003.
    let rule = "all(count(x[e] for e in edges if c in e) == 1 for c in cells(n, n))";
    expect_count(&puzzle(10, "e in edges", "bool", rule), "258584046368");
}

#[test]
fn latin_squares() {
    // OEIS A002860.
    let rule = "all(all_different(line) for line in rows(x) ++ columns(x))";
    expect_count(&puzzle(6, "c in cells(n, n)", "1..n", rule), "812851200");
}

#[test]
fn loops_on_a_grid() {
    // OEIS A140517.
    expect_count(&puzzle(7, "e in edges", "bool", "loop(x)"), "487150371");
}

#[test]
fn partitions_into_wide_numbers() {
    // OEIS A000041.
    expect_count(
        &puzzle(100, "k in 1..n", "0..n // k", "sum(k * x[k] for k in 1..n) == n").replace(EDGES, ""),
        "190569292",
    );
}

#[test]
fn parity_rules_are_eliminated() {
    // OEIS A075462.
    let lights = |n| puzzle(n, "c in cells(n, n)", "bool", LIGHTS);
    expect_count(&lights(30), "1048576");
    let unique = result(&lights(25), &["--unique", "--time-limit", "100"]);
    assert!(unique["unique"] == true && unique["stats"]["nodes"] == 0, "{unique}");
}

#[test]
fn a_shard_with_helpers_and_vast_ranges_takes_few_nodes() {
    let mut text = String::from(
        "[find]\nx = { for = 'i in 1..8', in = '0..1000000000' }\n_s = { for = 'i in 1..8', in = 'bool' }\n",
    );
    text += "[rules]\ndiffer = 'all_different(x)'\n";
    text += "near = 'all((_s[i] or 0 <= x[i] - 350611000 - i <= 1) and (not _s[i] or 0 <= x[i] - 350611000 - i <= 1) for i in 1..8)'\n";
    // The first few take the lower of their two values, and the others the higher.
    expect_count(&text, "9");
}

#[test]
fn backtracking_takes_helpers_group_by_group() {
    // Bachet's weights: three of them weigh every load up to 13 in just one way.
    let mut text = String::from(
        "[find]\nw = { for = 'i in 1..3', in = '1..13' }\n_side = { for = 'c in cells(13, 3)', in = '-1..1' }\n",
    );
    text += "[rules]\nrising = 'w[1] <= w[2] <= w[3]'\n";
    text += "loads = 'all(sum(_side[(load, i)] * w[i] for i in 1..3) == load for load in 1..13)'\n";
    let found = result(&text, &["--all", "--learning", "off", "--time-limit", "100"]);
    assert!(found["count"] == 1 && found["stats"]["nodes"].as_u64() < Some(10_000), "{found}");
}

#[test]
fn a_stopped_count_has_an_estimate() {
    // Listing alone would never get through the 5.3e16 tilings.
    let text = puzzle(
        12,
        "e in edges",
        "bool",
        "all(count(x[e] for e in edges if c in e) == 1 for c in cells(n, n))",
    );
    let stopped = result(&text, &["--count", "--learning", "off", "--threads", "1", "--time-limit", "3"]);
    let estimate: f64 = stopped["count_estimate"].to_string().trim_matches('"').parse().unwrap();
    assert!(stopped["complete"] == false && (4e16..7e16).contains(&estimate), "{stopped}");
}
