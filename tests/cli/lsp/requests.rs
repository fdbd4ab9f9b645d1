//! Completion, hover, definition and rename.

use super::client::Editor;
use crate::support::gordian;

fn editor() -> Editor {
    Editor::with(&["--no-search"])
}

#[test]
fn keys_kinds_and_inputs_are_completed() {
    let mut editor = editor();
    for (text, label, completed) in [
        ("‸", "kind", "kind = "),
        ("ti‸ = 'a'", "title", "title = 'a'"),
        ("kind = \"sud‸", "sudoku", "kind = \"sudoku"),
        ("kind = ['queens', 'no‸']", "nonogram", "kind = ['queens', 'nonogram']"),
        ("kind = ‸", "sudoku", "kind = \"sudoku\""),
        ("[ru‸", "rules", "[rules]"),
        ("[‸]\nx = 1", "given", "[given]\nx = 1"),
        ("[solve]\nwant = '‸'", "unique", "[solve]\nwant = 'unique'"),
        ("solve.‸", "minimize", "solve.minimize = "),
        ("[find]\nx = { for = 'i in 1..2', ‸", "in", "[find]\nx = { for = 'i in 1..2', in = "),
        ("[moves.step]\nwh‸", "when", "[moves.step]\nwhen = "),
        ("[draw]\nsh‸", "shade", "[draw]\nshade = "),
        ("[inputs]\nn = { type = '‸' }", "int", "[inputs]\nn = { type = 'int' }"),
        ("kind = 'sudoku'\n[given]\ndia‸", "diagonals", "kind = 'sudoku'\n[given]\ndiagonals = "),
        ("kind = 'sudoku'\n[given]\nboxes = ‸", "false", "kind = 'sudoku'\n[given]\nboxes = false"),
        (
            "kind = 'sudoku'\n[rules]\n\"row‸\" = false",
            "\"row {r} has no repeats\"",
            "kind = 'sudoku'\n[rules]\n\"row {r} has no repeats\" = false",
        ),
    ] {
        assert_eq!(editor.type_in(text).completed(label), completed);
    }
    let offers = editor.type_in("kind = 'sudoku'\n[given]\ngrid = '1'\n‸").offers();
    assert!(offers.contains(&"cages".into()) && !offers.contains(&"grid".into()), "{offers:?}");
    editor.folder.write("mine.toml", "inputs.width = { type = 'int' }");
    assert!(editor.type_in("kind = '‸'").offers().contains(&"mine.toml".into()));
    assert_eq!(editor.type_in("kind = 'mine.toml'\n[given]\n‸").offers(), ["width"]);
}

#[test]
fn names_in_reach_are_completed_inside_expressions() {
    let mut editor = editor();
    let head = "kind = 'sudoku'\n[let]\n_own = '1'\n'twice(a)' = '2 * a'\n[rules]\n";
    for (rule, offered, withheld) in [
        ("r = \"di‸", "digit size grid _own twice all_different and", "_blanks a"),
        ("r = '''\n  sum(‸ for (row, col) in cells(grid))'''", "row col", ""),
        ("r = 'sum(k for k in 1..3) + ‸'", "size", "k"),
        ("r = 'let gap = 2 in ‸'", "gap", ""),
        ("r = 'sum(k for k in 1..‸)'", "size", "k"),
        ("r = { for = 'i in 1..3, j in 1..i if i in [1]', require = '‸' }", "i j", ""),
        ("r = { for = 'i in 1..3, j in 1..‸', require = 'true' }", "i", "j"),
        ("r = { for = 'i in 1..3', require = 'i > 0' }\ns = '‸'", "digit", "i"),
        ("'row {‸}' = { for = 'i in 1..3', require = 'true' }", "i", ""),
        ("r = \"f'a {‸}'\"", "size", ""),
        ("r = \"digit[1, 1] == 'di‸'\"", "", "digit"),
        ("r = 'true # di‸'", "", "digit"),
        ("r = 'true' # di‸", "", "digit"),
        ("[given]\ngrid = 'di‸'", "", "digit"),
    ] {
        let offers = editor.type_in(&format!("{head}{rule}")).offers();
        let is_offered = |name: &str| offers.iter().any(|offer| offer == name);
        assert!(offered.split_whitespace().all(is_offered), "{rule}: {offers:?}");
        assert!(!withheld.split_whitespace().any(is_offered), "{rule}: {offers:?}");
    }
    let keyed = "find.house = { for = \"c in ['red', 'blue']\", in = '1..2' }\nrules.r = 'house.‸'";
    assert_eq!(editor.type_in(keyed).offers(), ["red", "blue"]);
}

#[test]
fn hover_says_what_a_name_is() {
    let mut editor = editor();
    let head = "given.n = 4\nlet.cells = 'n * n'\nlet.'far(a, b)' = 'abs(a - b) > 1'\nlet.first = 'x[1]'\n\
                find.x = { for = 'i in 1..n', in = '1..cells' }\nfind.y = { for = 'i in 1..2', in = 'i..5' }\n";
    for (line, wanted) in [
        ("rules.r = '‸cells > 1'", "cells = n * n\n\nIt is the number 16."),
        ("rules.r = 'x‸[1] > 1'", "x in 1..cells, for i in 1..n\n\n4 unknowns, each in 1..16."),
        ("rules.r = 'y‸[1] > 1'", "y in i..5, for i in 1..2\n\n2 unknowns, each in 1..5 or 2..5."),
        ("rules.r = 'fir‸st > 1'", "first = x[1]\n\nIts value depends on the solution."),
        ("rules.r = 'f‸ar(1, 2)'", "far(a, b) = abs(a - b) > 1\n\nA function."),
        ("rules.r = '‸n > +'", "n = 4\n\nA given."),
        ("rules.r = 'all(x[‸n] > 1 for n in 1..2)'", "n in 1..2\n\nThe name of a loop."),
        ("solve.wa‸nt = 'all'", "want\n\nThe question to answer"),
        ("title = 'ce‸lls'", ""),
    ] {
        assert_eq!(editor.type_in(&format!("{head}{line}")).hover(), wanted);
    }
    for (text, wanted) in [
        ("let.cells = '1'\nrules.r = 'len(ce‸lls(2, 2)) > cells'", "the cells, row by row"),
        ("kind = 'sud‸oku'", "Fill the grid"),
        ("kind = 'sudoku'\ngiven.diag‸onals = true", "whether the two long diagonals have no repeats"),
        ("draw.sha‸de = '[]'", "grey"),
    ] {
        let hover = editor.type_in(text).hover();
        assert!(hover.contains(wanted), "{hover}");
    }
}

#[test]
fn every_function_has_a_description() {
    let mut editor = editor();
    let items = editor.type_in("rules.r = '‸'").ask("completion", serde_json::json!({}))["result"].take();
    let functions: Vec<_> = items.as_array().unwrap().iter().filter(|item| item["kind"] == 3).collect();
    assert!(functions.len() > 50);
    for function in functions {
        assert_ne!(
            function["documentation"]["value"], "",
            "{} needs a row in docs/functions.md",
            function["label"]
        );
    }
}

#[test]
fn definitions_are_found_in_the_file_and_in_its_kinds() {
    let mut editor = editor();
    editor
        .folder
        .write("mine.toml", "# e\u{301}\r\nlet = { 'é' = '1', half = '2' }\r\n".replace('é', "e\u{301}"));
    editor.folder.write("grid.txt", "1234\n");
    for (text, wanted) in [
        ("given.n = 3\nfind.x = '1..‸n'", "puzzle.toml: n = 3"),
        ("let.'f(a, b)' = 'a + ‸b'", "puzzle.toml: b)' = 'a + b'"),
        ("given.i = 1\nrules.r = 'all(‸i > 0 for i in 1..i)'", "puzzle.toml: i in 1..i)'"),
        ("given.i = 1\nrules.r = 'all(i > 0 for i in 1..‸i)'", "puzzle.toml: i = 1"),
        ("kind = 'mine.toml'\nrules.r = 'ha‸lf > 1'", "mine.toml: half = '2' }"),
        ("use = 'mine.toml'\nrules.r = 'ha‸lf > 1'", "mine.toml: half = '2' }"),
        ("use = 'mi‸ne.toml'", "mine.toml: # e\u{301}"),
        ("kind = 'mi‸ne.toml'", "mine.toml: # e\u{301}"),
        ("given.grid = { file = 'gr‸id.txt' }", "grid.txt: 1234"),
        ("kind = 'sudoku'\nrules.r = 'si‸ze > 1'", "sudoku.toml: size = \"height(grid)\""),
        ("kind = 'sudoku'\ngiven.gr‸id = '1'", "sudoku.toml: grid]"),
        ("rules.r = 's‸um([1]) > 1'", ""),
    ] {
        assert_eq!(editor.type_in(text).definition(), wanted);
    }
}

/// In these texts, `§` is the name that changes, and `‸` is before one of them.
#[test]
fn rename_changes_every_use_and_nothing_else() {
    let mut editor = editor();
    for text in [
        "given.‸§ = 3\nfind.x = '1..§'\nrules.'at most {§}' = \"x <= (§) and 'n' != f'{§}n' # n\"",
        "given.§ = 3\nrules.r = 'sum(n for n in 1..‸§) > §+§+§+§+§+§+§+§+§+§'\nlet.'f(n)' = 'n + {\"n\": 1}.n'",
        "given.n = 3\nrules.r = 'sum(‸§ for § in 1..n if § > 1) > n + sum(n for n in 1..2)'",
        "[rules.'row {§}']\nfor = '(‸§, m) in cells(2, 2), k in 1..§'\nrequire = ['§ > 0', 'all(n > 0 for n in 1..§)']",
        "given.n = 3\nrules.r = 'all([let (‸§, m) = (n, 2), k = § + 1 in § > k, n > 1])'",
        "given.§ = 3\nrules.r = 'sum(let n = n + 1 in n for n in 1..‸§) > (let a = § in a) + §'",
        "[rules.'{§}']\nfor = 'i in 1..2 let ‸§ = i + 1, m = § if § in 1..3, k in 1..§'\nrequire = '§ > m'",
        "let.'f(a, §)' = 'a + ‸§'\nlet.'g(n)' = 'f(n, n)'",
        "let.'§(a)' = '1 if a == 0 else §(a - 1)'\nrules.r = '‸§(2) > 0'",
        "find.§.in = '1..2'\nfind.§.for = 'i in 1..2'\nrules.r = '‸§[1] > 1'\nsolve.show = '§'\nexpect.solution.§ = [2, 1]",
        "state.§ = { in = '0..3', start = 0 }\nmoves.up.then = '§ = ‸§ + 1'\nmoves.up.say = 'n is {§}'\nsolve.until = '§ == 3'",
        "[inputs.§]\nread = '§ + 1'\ncheck = '‸§ > 0'\n[given]\n§ = 1\n[generate]\n§ = { start = '1' }",
    ] {
        let renamed = editor.type_in(&text.replace('§', "n")).renamed("fresh");
        assert_eq!(renamed.expect(text)["puzzle.toml"], text.replace('§', "fresh").replace('‸', ""));
    }
    let renamed = editor.type_in("given.n = 3\nfind.x = '1..‸n'").renamed("größe");
    assert_eq!(renamed.unwrap()["puzzle.toml"], "given.\"größe\" = 3\nfind.x = '1..größe'");
}

#[test]
fn rename_in_a_kind_reaches_the_puzzles_that_use_it() {
    let mut editor = editor();
    editor.folder.write("week/one.toml", "kind = '../kind.toml'\ngiven.n = 3\nrules.r = 'x == n'");
    editor.folder.write("other.toml", "# not kind.toml\nkind = 'queens'\ngiven.n = 3");
    editor.write("two.toml", "kind = 'kind.toml'\ngiven.n = 4");
    let renamed =
        editor.write("kind.toml", "inputs.‸n = { type = 'int' }\nfind.x = '1..n'").renamed("top").unwrap();
    assert_eq!(Vec::from_iter(renamed.keys()), ["kind.toml", "one.toml", "two.toml"]);
    assert_eq!(renamed["one.toml"], "kind = '../kind.toml'\ngiven.top = 3\nrules.r = 'x == top'");
    assert_eq!(renamed["kind.toml"], "inputs.top = { type = 'int' }\nfind.x = '1..top'");
}

#[test]
fn rename_refuses_to_change_the_meaning() {
    let mut editor = editor();
    for (text, new_name, reason) in [
        ("given.‸n = 3\nfind.x = '1..n'", "x", "already means"),
        ("given.‸n = 3\nrules.r = 'all(i < n for i in 1..2)'", "i", "already means"),
        ("given.n = 3\nrules.r = 'all(‸i < n for i in 1..2)'", "n", "already means"),
        ("let.'‸f(a)' = 'sum(a)'", "sum", "already means"),
        (
            "given.‸n = 3\ngenerate.g = { start = '1', divide = '[]', allow = 'n > 1' }",
            "region",
            "already means",
        ),
        ("inputs.‸n = {}\nlink = { genre = 'a', parts.n.codec = 'numbers' }", "m", "[link]"),
        ("given.‸n = 3", "for", "cannot be a name"),
        ("find.‸x = '1..2'", "_x", "helper"),
        ("kind = 'queens'\ngiven.‸n = 3", "size", "built-in queens.toml"),
        ("rules.r = '‸sum([1]) > 0'", "total", "built in"),
        ("given.‸n = 3\nrules.r = 'n + * 2'", "m", "Mend the errors"),
    ] {
        let refusal = editor.type_in(text).renamed(new_name).unwrap_err();
        assert!(refusal.contains(reason), "{text}: {refusal}");
    }
}

/// The words of real kinds, renamed one after another, must leave the same puzzle.
#[test]
fn a_kind_still_works_after_its_names_were_changed() {
    let (mut editor, mut random) = (editor(), fastrand::Rng::with_seed(2));
    for kind in ["sudoku", "hanoi", "slitherlink", "nonogram"] {
        let mut text = gordian(&["kinds", kind, "--source"]).out;
        let mut puzzle =
            gordian(&["new", kind]).out.replace(&format!("kind = \"{kind}\""), "kind = \"kind.toml\"");
        let solved = |editor: &Editor, text: &str, puzzle: &str| {
            let mut result = editor
                .folder
                .write("kind.toml", text)
                .write("p.toml", puzzle)
                .run(&["p.toml", "--json"])
                .json();
            (result["status"].take(), result["solutions"].take(), result["warnings"].take())
        };
        let (before, mut changes) = (solved(&editor, &text, &puzzle), 0);
        for number in 0..100 {
            let at = text.floor_char_boundary(random.usize(..text.len()));
            editor.write("p.toml", &puzzle).write("kind.toml", &format!("{}‸{}", &text[..at], &text[at..]));
            let Ok(mut renamed) = editor.renamed(&format!("name{number}")) else { continue };
            text = renamed.remove("kind.toml").unwrap();
            puzzle = renamed.remove("p.toml").unwrap_or(puzzle);
            changes += 1;
        }
        assert!(changes > 5, "{kind}");
        assert_eq!(solved(&editor, &text, &puzzle), before, "{text}");
    }
}
