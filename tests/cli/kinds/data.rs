//! How the kinds read their givens, and what they say about bad ones.

use super::puzzle;
use crate::support::result;
use serde_json::{Value as Json, json};

/// Looks for an entry under `key`. In the givens, `§` stands before the place that it must point at.
fn assert_points(key: &str, kind: &str, givens: &str, words: &str) {
    let text = puzzle(kind, givens);
    let before = text.split_once('§').unwrap().0;
    let place = (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
    let answer = result(&text.replace('§', ""), &[]);
    let is_it = |entry: &Json| {
        (&entry["file"], &entry["line"], &entry["column"])
            == (&json!("puzzle.toml"), &json!(place.0), &json!(place.1))
            && entry.to_string().contains(words)
    };
    assert!(answer[key].as_array().is_some_and(|entries| entries.iter().any(is_it)), "{text}\n{answer}");
}

#[test]
fn bad_data_is_reported_where_it_is_written() {
    for (kind, givens, words) in [
        ("akari", "grid = '''\n. #\n§5 .'''", "5 cannot stand"),
        ("akari", "grid = §''", "`grid` cannot be"),
        ("arithmetic", "n = 3\nresult = 1\ndivision = §'floor'", "truncate"),
        ("binairo", "grid = ['0 .', '. §2']", "2 cannot stand"),
        ("binairo", "grid = §['0 . .', '. 1 .']", "even"),
        ("binary", "bits = §-1", "from 0"),
        ("cables", "lengths = [20, §0]", "above 0"),
        ("cryptarithm", "equation = 'A §/ B = C'", "no meaning"),
        ("cryptarithm", "equation = 'AB §x C = DEF'", "no sign between"),
        ("cryptarithm", "equation = §'A + = C'", "not an equation"),
        ("firefly", "grid = '1> . §2'", "2 cannot stand"),
        ("futoshiki", "grid = ['..', '..']\nless = [§[[1, 1], [1, 3]]]", "not a pair of cells"),
        ("galaxies", "size = [2, 2]\nwhite = [§[1, 2.5]]", "not a point"),
        ("hanoi", "disks = §-1", "from 0"),
        ("hashi", "grid = '1 . §9'", "1 to 8"),
        ("heyawake", "regions = 'a a b'\nnumbers = '1 §1 .'", "has a number already"),
        ("heyawake", "regions = 'a a b'\nnumbers = '§x . .'", "x cannot stand"),
        ("kakuro", "grid = '''\n# §3/4\n# .'''", "no meaning"),
        ("kakuro", "grid = '''\n# §3\\4\n# .'''", "no white cell beside"),
        ("kenken", "n = 2\ncages = [{ op = §'%', value = 1, cells = [[1, 1], [1, 2]] }]", "not an operation"),
        ("kenken", "n = 2\ncages = [{ op = '+', value = 3, cells = [[1, 1], §[1, 3]] }]", "not a cell"),
        ("knapsack", "weights = [1, 2]\nvalues = §[1]\ncapacity = 2", "one for each weight"),
        ("knights-tour", "rows = 5\nstart = §'H8'", "H5"),
        ("map-coloring", "borders = §[]", "no country"),
        ("map-coloring", "names = ['a', 'b']\nborders = [['a', §'c']]", "not among"),
        ("map-coloring", "adjacency = [[0, §2], [1, 0]]", "cannot stand"),
        ("masyu", "grid = ['W.', '.§X']", "X cannot stand"),
        ("maze", "grid = ['S.#', '.§?E']", "no meaning"),
        ("maze", "grid = ['S.#', '.§SE']", "more than one S"),
        ("maze", "grid = [§0, 1]", "a list of cells"),
        ("maze", "grid = ['00', '00']\nexit = §[3, 3]", "`exit` cannot be"),
        ("nonogram", "rows = [[1], §2]\ncolumns = [[1]]", "run lengths"),
        ("nurikabe", "grid = '2 . §0'", "from 1"),
        ("nurimaze", "regions = 'a b'\ngrid = §'S .'", "needs one"),
        ("pawn-jumping", "board = '. W .'\nstart = §[1, 2]", "an empty square"),
        ("peg-solitaire", "board = '#oo.'\nfinish = §[1, 1]", "the hole"),
        ("permutations", "items = 'ab'\nfirst_position = §2", "1 or 0"),
        ("placements", "n = §0", "from 1"),
        ("polydivisible", "digits = §10", "1 to 9"),
        ("queens", "n = 4\nfixed = [§[5, 1]]", "4 by 4"),
        ("river-crossing", "cargo = ['fox', 'hen']\nconflicts = [['fox', §'hem']]", "not in the cargo"),
        ("rush-hour", "grid = ['AA.§B', '..B.']", "one straight piece"),
        ("sashigane", "grid = '3 §x'", "x cannot stand"),
        ("tapa", "grid = '. §19'", "19 cannot stand"),
        ("yajilin", "grid = '1> §>1'", ">1 cannot stand"),
        ("rush-hour", "grid = §['BB.', '...']", "no red car"),
        ("shikaku", "grid = '2 §x'", "cannot stand"),
        ("skyscrapers", "top = [1, §3]\nbottom = [0, 0]\nleft = [0, 0]\nright = [0, 0]", "size 2"),
        ("sliding-tiles", "grid = ['1 2', '§2 0']", "comes twice"),
        ("slitherlink", "grid = '3 §5'", "0 to 4"),
        ("sokoban", "level = '#@$.§@#'", "2 players"),
        ("sokoban", "level = [§1]", "a text"),
        ("star-battle", "regions = §['aab', 'abb']", "square"),
        ("sudoku", "grid = '1.....§5.........'", "size 4"),
        ("sudoku", "grid = '1...............'\nbox = §[3, 3]", "one of each digit"),
        ("sudoku", "grid = ['..', '..']\nregions = ['§aa', 'ab']", "3 cells"),
        ("sudoku", "grid = ['..', '..']\ncages = [§{ total = 3, cells = [[1, 1]] }]", "not a cage"),
        ("sudoku", "grid = ['..', '..']\nthermos = [[[1, 1], §[1, 1]]]", "twice"),
        ("sudoku", "grid = ['..', '..']\narrows = [§[[1, 1]]]", "only a circle"),
        ("tents", "grid = 'T .'\nrows = [1]\ncolumns = §[1]", "one number for each"),
        ("tiling", "board = [1, 2]\npieces = { I = '#§x' }", "no meaning"),
        ("tiling", "board = [1, 2]\npieces = { I = §2 }", "not a drawing"),
        ("tiling", "board = §[2, 3, 4]\npieces = 'pentominoes'", "[height, width]"),
        ("tower", "grid = §['..L', '...']", "square"),
    ] {
        assert_points("errors", kind, givens, words);
    }
}

#[test]
fn doubtful_data_gets_a_warning() {
    for (kind, givens, words) in [
        ("map-coloring", "adjacency = [[0, §1], [0, 0]]", "not the other way round"),
        ("map-coloring", "borders = [['a', 'b'], §['a', 'a']]", "borders itself"),
        (
            "kenken",
            "n = 2\ncages = §[{ op = '+', value = 3, cells = [[1, 1], [1, 2]] }]",
            "[2, 1] is in no cage",
        ),
        (
            "kenken",
            "n = 1\ncages = [{ value = 1, cells = [[1, 1]] }, { value = 1, cells = [§[1, 1]] }]",
            "2 cages",
        ),
        ("kakuro", "grid = '# §. .'", "the run across"),
    ] {
        assert_points("warnings", kind, givens, words);
    }
}

#[test]
fn a_conflict_points_at_the_clue() {
    for (kind, givens, rule) in [
        ("akari", "grid = '. §3 .'", "the clue at row 1, column 2"),
        ("binairo", "grid = ['0 §0', '. .']", "the clue at row 1, column 2"),
        ("futoshiki", "grid = ['2 .', '. .']\nless = [§[[1, 1], [1, 2]]]", "[1, 1] is less than [1, 2]"),
        ("hashi", "grid = '§3 . 2'", "the island at [1, 1] has 3 bridges"),
        ("kakuro", "grid = '§\\2 . .'", "the run across from [1, 2]"),
        ("masyu", "grid = ['...', '.§B.', '...']", "the black pearl at [2, 2]"),
        ("nonogram", "rows = [§[1, 1]]\ncolumns = [[1], [1]]", "row 1 has its runs"),
        ("nurikabe", "grid = '§4 . .'", "the island at [1, 1] has 4 cells"),
        ("sliding-tiles", "grid = §['2 1', '3 0']", "parity"),
        ("slitherlink", "grid = '§3'", "the clue at row 1, column 1"),
        ("sokoban", "level = '#§$@.#'", "the box at [1, 2] can reach a goal"),
        ("sudoku", "grid = '1..§1............'", "the clue at row 1, column 4"),
        ("tower", "grid = ['1L111', '1§2221', '12321', '12221', '11111']", "level 2 has a ladder"),
    ] {
        assert_points("conflict", kind, givens, rule);
    }
}

fn shown(kind: &str, givens: &str, name: &str) -> Json {
    let answer = result(&puzzle(kind, givens), &["--all", "--sort", "--limit", "1"]);
    assert_eq!(answer["status"], "solved", "{givens}\n{answer}");
    answer["solutions"][0][name].clone()
}

#[test]
fn a_sudoku_may_be_written_in_many_ways() {
    for grid in [
        "'1.3..4.2..4.43..'",
        "'1030040200404300'",
        "['1 _ 3 -', '- 4 _ 2', '. . 4 .', '4 3 0 0']",
        "[[1, 0, 3, 0], [0, 4, 0, 2], [0, 0, 4, 0], [4, 3, 0, 0]]",
        "'''\n1 . | 3 .\n. 4 | . 2\n----+----\n. . | 4 .\n4 3 | . .\n'''",
        "'''\n1.|3.\n.4|.2\n-----\n..|4.\n43|..\n'''",
    ] {
        let wanted = json!([[1, 2, 3, 4], [3, 4, 1, 2], [2, 1, 4, 3], [4, 3, 2, 1]]);
        assert_eq!(shown("sudoku", &format!("grid = {grid}"), "grid"), wanted, "{grid}");
    }
}

#[test]
fn a_maze_may_be_written_in_many_ways() {
    for grid in [
        "[[0, 1, 0], [0, 0, 0]]",
        "[[5, 2, 0], [0, 0, 9]]",
        "['0,1,0', '0,0,0']",
        "['.#.', '...']",
        "['S# ', '  E']",
        "['S # .', '. . E']",
    ] {
        assert_eq!(
            shown("maze", &format!("grid = {grid}"), "path"),
            json!([[1, 1], [2, 1], [2, 2], [2, 3]]),
            "{grid}"
        );
    }
}

#[test]
fn shown_values_have_their_documented_form() {
    for (kind, givens, name, wanted) in [
        ("binary", "bits = 0", "word", json!("")),
        ("permutations", "items = [2, 'a', 1]", "word", json!("12a")),
        ("knights-tour", "rows = 1\ncolumns = 1", "tour", json!(["A1"])),
        ("map-coloring", "adjacency = [[false, true], [true, false]]", "colors", json!([1, 2])),
        (
            "map-coloring",
            "adjacency = [[0, 1], [1, 0]]\nnames = ['x', 'y']",
            "colors",
            json!({"x": 1, "y": 2}),
        ),
        ("map-coloring", "borders = [[7, 3]]", "colors", json!({"7": 1, "3": 2})),
        ("cables", "lengths = [0.1, 7, 0.2]\ntarget = 0.3", "pieces", json!([1, 3])),
        ("tower", "grid = ['l L l', 'l l l', 'l l l']", "path", json!([[1, 1], [1, 2], [2, 2]])),
        ("cryptarithm", "equation = 'TO + GO == OUT'", "digits", json!({"T": 2, "O": 1, "G": 8, "U": 0})),
        ("cryptarithm", "equation = 'A + 1 = 10'\nbase = 16", "solved", json!("(15) + 1 = 10")),
        ("sliding-tiles", "grid = ['1 2', '0 3']", "plan", json!(["3"])),
        ("rush-hour", "grid = ['AAoB', 'xooB', 'oooo']", "plan", json!(["B+1", "A+2"])),
        ("peg-solitaire", "board = 'oo.'", "plan", json!(["[1, 1] -> [1, 3]"])),
        ("sokoban", "level = '#@ $.#'", "plan", json!(["right", "push right"])),
    ] {
        assert_eq!(shown(kind, givens, name), wanted, "{kind}");
    }
}

#[test]
fn columns_beyond_z_have_two_letters() {
    let answer = result(&puzzle("knights-tour", "rows = 6\ncolumns = 28"), &[]);
    assert_eq!(answer["solutions"][0]["tour"][0], "AB6");
    assert_eq!(answer["solutions"][0]["path"][0], json!([1, 28]));
}
