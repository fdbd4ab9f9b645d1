//! A `[link]` in a kind of the user's.

use super::parsed;
use crate::support::Folder;
use serde_json::json;

const KIND: &str = "
[inputs]
grid = { type = 'grid' }
most = { type = 'int', default = 9 }
[find]
x = '1..most'
";

/// Imports a link with a kind that has this `[link]`, and exports it again.
fn through(table: &str, query: &str) -> Result<(serde_json::Value, String), String> {
    let folder = Folder::new();
    folder.write("mine.toml", format!("{KIND}[link]\ngenre = 'mine'\n{table}"));
    let run = folder.run(&["import", &format!("https://puzz.link/p?{query}"), "--kind", "mine.toml"]);
    let again = folder.write("puzzle.toml", &run.out).run(&["export", "puzzle.toml", "--to", "puzzlink"]);
    match [&run, &again].into_iter().find(|run| run.status != 0) {
        Some(failed) => Err(failed.err.clone()),
        None => Ok((parsed(&run.out)["given"].take(), again.out.trim().replace("https://puzz.link/p?", ""))),
    }
}

#[test]
fn codecs_and_expressions_work_both_ways() {
    let numbers = "parts.grid = { codec = 'numbers' }";
    for (table, query, givens) in [
        (
            numbers,
            "mine/7/1/f-10+100=000@001*0000$00000",
            json!({"grid": "   15    16   256  4096  8193 12240 77776\n"}),
        ),
        ("parts.grid = { codec = 'arrows' }", "mine/3/1/0.610-4100", json!({"grid": "   ?  16^ 256>\n"})),
        (
            "parts.grid = { codec = 'packed', symbols = [0, 1, 2, 3, 4, 5] }",
            "mine/3/1/bu",
            json!({"grid": "1 5 5\n"}),
        ),
        (
            "parts.grid = { codec = 'tokens', tokens = { a = 'x y' }, gaps = '0-1' }",
            "mine/4/1/a10",
            json!({"grid": [["x y", ".", ".", "."]]}),
        ),
        (
            &format!(
                "flags = 'h'\n{numbers}\nread.most = \"99 if 'h' in flags else none\"\nwrite.flags = \"'h' if most == 99 else ''\""
            ),
            "mine/h/2/1/1g",
            json!({"grid": "1 .\n", "most": 99}),
        ),
    ] {
        assert_eq!(through(table, query), Ok((givens, query.into())));
    }
}

#[test]
fn a_faulty_table_is_an_error_and_never_another_puzzle() {
    for (table, words) in [
        ("parts.grid = { codec = 'number' }", "did you mean \"numbers\"?"),
        ("parts.grid = { codec = 'packed' }", "needs the key `symbols`"),
        ("parts.grid = { codec = 'packed', symbols = [1] }", "2 to 36 values"),
        ("parts.grid = { codec = 'regions', gaps = 'g-z' }", "not a key of the codec `regions`"),
        ("parts.grid = { codec = 'numbers', gaps = 'z-g' }", "`gaps` is a range"),
        ("parts.grid = { codec = 'numbers', size = '10 ** 9' }", "up to a million"),
        ("parts.grid = { codec = 'numbers', size = 'len(grid)' }", "needs a given"),
        ("parts.height = { codec = 'numbers' }", "has `height` already"),
        ("parts.grid = { codec = 'numbers' }\nwrite.gird = 'grid'", "did you mean `grid`?"),
        ("parts.a = { codec = 'numbers' }\nread.grid = 'a'", "how to write"),
        ("parts.a = { codec = 'numbers' }\nread.grid = 'a[9, 9]'", "fails on this link"),
        (
            "parts.a = { codec = 'numbers' }\nread.grid = 'a'\nwrite.a = '{c: 1 for c in cells(grid)}'",
            "the given `grid`",
        ),
    ] {
        let error = through(table, "mine/2/1/1g").unwrap_err();
        assert!(error.contains(words), "{table}\n{error}");
    }
    assert!(through("parts.grid = { codec = 'numbers' }", "other/2/1/1g").unwrap_err().contains("`other`"));
}

#[test]
fn the_rules_of_a_kind_beside_the_one_with_the_link_are_not_carried() {
    let folder = Folder::new();
    folder.write("rules/more.toml", "[find]\nx = '1..2'\n[rules]\nmore = 'x > 1'");
    folder.write(
        "rules/own.toml",
        "kind = ['more.toml', 'hitori']\n[link]\ngenre = 'own'\nparts.grid = { codec = 'numbers' }",
    );
    let export = |kinds: &str| {
        folder.write("puzzle.toml", format!("kind = {kinds}\n[given]\ngrid = '12'"));
        folder.run(&["export", "puzzle.toml", "--to", "puzzlink"])
    };
    assert!(export("['rules/more.toml', 'hitori']").err.contains("the rule \"more\""));
    assert_eq!(export("'rules/own.toml'").out, "https://puzz.link/p?own/2/1/12\n");
}
