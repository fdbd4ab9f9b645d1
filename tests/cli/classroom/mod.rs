//! Textbook backtracking, its trees, and marking models and answers.

mod against;
mod answers;
mod brute;
mod pages;
mod plain;

use crate::support::Run;
use serde_json::Value as Json;

const DIFFERENT_COLUMNS: &str = "columns = 'all_different(q)'";
const DIAGONALS: &str = "diagonals = 'all(abs(q[i] - q[j]) != j - i for i in 1..n, j in i + 1..n)'";

/// Queens as a student would write them, with `q[i]` for the column in row `i`.
fn queens_with(rules: &[&str]) -> String {
    let find = "[given]\nn = 8\n[find]\nq = { for = 'i in 1..n', in = '1..n' }";
    format!("{find}\n[rules]\n{}\n[show]\ncolumns = 'q'\n", rules.join("\n"))
}

fn json_lines(run: &Run) -> Vec<Json> {
    run.out
        .lines()
        .map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("{line}\n{}", run.err)))
        .collect()
}
