//! `let`, cells by name, and inputs of cells and records.

use super::{count, value, value_in};
use crate::support::result;
use serde_json::json;

#[test]
fn local_names_hide_and_follow_each_other() {
    assert_eq!(
        value("let a = 2, (b, c) = (a + 1, 4), a = a * b in [a, c, let c = 0 in c, c]"),
        json!([6, 4, 0, 4])
    );
    assert_eq!(value("let a = let b = 1 in b + 1, ok = (a in 1..2) in ok and a in [2]"), true);
    assert_eq!(
        value("[b for a in 1..5 let b = a * a if b > 4, let c = 1 if a > 4 else 2, d in 1..c]"),
        json!([9, 9, 16, 16, 25])
    );
}

#[test]
fn let_and_cell_names_are_still_free() {
    let head = "[given]\nlet = [7, 8]\nr1c1 = 5\n[let]\n\"r2c2(let)\" = \"let + 1\"";
    let all = "[let[1], 7 in let, [let for let in 1..2], r1c1, r2c2(1), R10c2]";
    assert_eq!(value_in(head, all), json!([7, true, [1, 2], 5, 2, [10, 2]]));
    assert_eq!(value_in("[let]\n\"let(a, b)\" = \"a * b\"", "let(2, 3)"), 6);
}

#[test]
fn local_names_are_no_keys_and_no_parameters() {
    let unknowns = "[find]\nx = { for = 'i in 1..2 let j = 2 * i', in = 'j..j' }";
    assert_eq!(value_in(unknowns, "x"), json!([2, 4]));
    let moves = "[state]\nat = { in = '1..9', start = 1 }\n\
        [moves.hop]\nfor = 'k in 1..2 let to = [2, 4, 6, 9][at] + k - 1 if to != 3'\nthen = 'at = to'\n\
        [solve]\nuntil = 'at == 9'\nminimize = 'cost'";
    assert_eq!(value_in(moves, "plan"), json!(["hop(1)", "hop(1)", "hop(1)"]));
}

#[test]
fn an_undefined_local_value_makes_its_condition_false() {
    let with = |rule: &str| count(&format!("[find]\nx = '0..4'\n[rules]\nit = '{rule}'"), &[]);
    assert_eq!(with("let v = [5, 6][x] in v > 0"), 2);
    assert_eq!(with("not (let v = [5, 6][x] in v > 5)"), 4);
    assert_eq!(with("all(v > 5 for k in [x] if k < 3 let v = [5, 6][k])"), 3);
}

#[test]
fn cells_and_records_come_in_one_form() {
    let head = r#"
        [inputs]
        one = { type = "cell", on = "cells(3, 3)" }
        either = { type = ["cell", "cells", "int"] }
        lines = { type = "cell_lists", joined = "side", repeats = true }
        marks = { type = "records", fields = { at = "cell", size = { type = "int", default = 1 }, note = { optional = true } } }
        [given]
        one = "R2C3"
        either = "r1c1,r1c2"
        lines = ["r1c1r1c2 r1c1", [[2, 2], "r3c2"], []]
        marks = [{ size = 4, at = [1, 2] }, { at = "r3c3", note = "x" }]"#;
    assert_eq!(
        value_in(head, "[one, either, lines, marks]"),
        json!([
            [2, 3],
            [[1, 1], [1, 2]],
            [[[1, 1], [1, 2], [1, 1]], [[2, 2], [3, 2]], []],
            [{"at": [1, 2], "size": 4, "note": null}, {"at": [3, 3], "size": 1, "note": "x"}]
        ])
    );
    let set = result(&format!("{head}\n[show]\nit = 'one'"), &["--set", "one=r4c1"]);
    assert_eq!(set["errors"][0]["message"], "r4c1 is not on the board");
}
