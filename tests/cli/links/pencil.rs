//! The genres of puzz.link.

use super::{export, exported, imported, parsed, samples};
use crate::support::{files_in, gordian, project};
use serde_json::json;

/// pzpr.js reads each link of the table as these givens, and writes it again as it stands.
#[test]
fn each_genre_is_read_and_written_as_pzpr_does() {
    for [kind, link, givens] in samples("pencil.tsv") {
        let mut puzzle = imported(&link);
        for (_, given) in puzzle["given"].as_object_mut().unwrap() {
            if let Some(block) = given.as_str() {
                let rows = block.lines().map(|row| Vec::from_iter(row.split_whitespace()).join(" "));
                *given = Vec::from_iter(rows).join(" / ").into();
            }
        }
        let expected = parsed(&format!("given = {{ {givens} }}"));
        assert_eq!((&puzzle["kind"], &puzzle["given"]), (&json!(kind), &expected["given"]), "{link}");
        let run = gordian(&["export", &link, "--to", "puzzlink"]);
        assert_eq!(run.out.trim(), link, "{}", run.err);
    }
}

#[test]
fn each_kind_with_a_link_has_a_sample_a_row_in_the_manual_and_an_example_that_survives_export() {
    let manual = std::fs::read_to_string(project("docs/links.md")).unwrap();
    for path in files_in("puzzles/kinds", "toml") {
        let kind = path.file_stem().unwrap().to_str().unwrap();
        let genres = &parsed(&std::fs::read_to_string(&path).unwrap())["link"]["genre"];
        if genres.is_null() {
            continue;
        }
        let genres = genres.to_string().replace(['[', ']'], "").replace('"', "`").replace(',', ", ");
        assert!(manual.contains(&format!("| `{kind}` | {genres} |")), "{kind}");
        assert!(samples("pencil.tsv").iter().any(|[name, ..]| name == kind), "{kind}");
        let example = std::fs::read_to_string(project(&format!("puzzles/pencil/{kind}.toml"))).unwrap();
        let link = exported(&example, "puzzlink");
        assert_eq!(exported(&gordian(&["import", &link]).out, "puzzlink"), link);
    }
}

#[test]
fn other_spellings_of_the_givens_give_the_same_link() {
    for (kind, givens, query) in [
        ("masyu", "grid = ['w - _', 'b . .']", "mashu/3/2/9i"),
        ("akari", "grid = ['? # 2 -']", "akari/4/1/..c"),
        ("sudoku", "grid = '1000-0000000_004'\nbox = [2, 2]", "sudoku/4/4/1t4"),
        ("variant-sudoku", "grid = '1..............4'", "sudoku/4/4/1t4"),
        ("star-battle", "regions = ['b a', 'b a']", "starbattle/2/2/1/o0"),
        ("heyawake", "regions = ['x x', 'y y']\nnumbers = ['. .', '. 1']", "heyawake/2/2/0og1"),
        ("tents", "grid = ['t .']\nrows = ['-']\ncolumns = [0, 1]", "tents/2/1/01g1"),
        ("nonogram", "rows = [[0], [2]]\ncolumns = [[1], [1, 0]]", "nonogram/2/2/11g2"),
        ("skyscrapers", "top = [2, 0]\nbottom = [0, 0]\nleft = [0, 0]\nright = [0, 0]", "skyscrapers/2/2/2m"),
        ("kakuro", "grid = ['\\3 . .', '\\? . .']", "kakuro/2/2/n--3-/"),
    ] {
        let link = exported(&format!("kind = '{kind}'\n[given]\n{givens}"), "puzzlink");
        assert_eq!(link, format!("https://puzz.link/p?{query}"));
    }
}

#[test]
fn export_names_all_that_a_link_cannot_carry() {
    let sudoku = "grid = '1..............4'";
    for (kind, rest, names) in [
        (
            "sudoku",
            format!("{sudoku}\ndiagonals = true\nthermos = [[[1, 1], [1, 2]]]"),
            &["`diagonals`", "`thermos`"][..],
        ),
        ("sudoku", format!("{sudoku}\nbox = [1, 4]"), &["the given `box`"]),
        ("variant-sudoku", format!("{sudoku}\nodd = 'r1c1'"), &["the rule \"{cell} is odd\""]),
        (
            "sudoku",
            format!("{sudoku}\n[rules]\nmine = 'digit[1, 2] > 2'\n'box {{b}} has no repeats' = false"),
            &["the rule \"mine\"", "\"box {b} has no repeats\" is switched off"],
        ),
        (
            "sudoku",
            format!("{sudoku}\n[find]\nx = '1..2'\n[solve]\nminimize = 'x'"),
            &["unknown `x`", "an objective"],
        ),
        ("sudoku", "grid = ['1 . .', '. . .', '. . .']".into(), &["boxes only for"]),
        ("hitori", "grid = ['a b']".into(), &["no code for 'a', at [1, 1]"]),
        ("kakuro", "grid = ['\\3 1 .']".into(), &["no code for 1"]),
        ("nonogram", "rows = ['?']\ncolumns = [[1]]".into(), &["the given `rows`"]),
        ("nonogram", "rows = [[1, 1]]\ncolumns = [[1], [1]]".into(), &["has places for"]),
        ("star-battle", "regions = ['a b', 'b a']".into(), &["not in one piece"]),
        ("nurikabe", format!("grid = '{}'", ".".repeat(301)), &["a width of 301"]),
        ("queens", String::new(), &["no [link] table"]),
    ] {
        let run = export(&format!("kind = '{kind}'\n[given]\n{rest}"), "puzzlink");
        assert_eq!((run.status, &*run.out), (2, ""), "{rest}");
        let said = Vec::from_iter(run.err.split_whitespace()).join(" ");
        assert!(names.iter().all(|name| said.contains(name)), "{rest}\n{}", run.err);
    }
}
