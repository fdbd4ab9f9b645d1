//! The generator on clues that are more than a formula, and on a setter's own.

use crate::support::{Folder, result};
use serde_json::Value as Json;

const KROPKI: &str = r#"
inputs.grid = { type = "grid" }
inputs.dots = { type = "list", default = [] }
find.digit = { for = "cell in cells(grid)", in = "1..height(grid)" }
rules.lines = "all(all_different(line) for line in rows(digit) ++ columns(digit))"
rules."given {cell}" = { for = "cell in cells(grid) if grid[cell] != '.'", require = "digit[cell] == grid[cell]" }
rules."dot {a} {b}" = { for = "(a, b) in edges(grid)", require = "(abs(digit[a] - digit[b]) == 1) == ((a, b) in dots)" }
[generate]
size = 5
grid = { start = "{cell: '.' for cell in cells(size, size)}", for = "cell in cells(grid)", clue = "digit[cell]" }
dots = { start = [], for = "(a, b) in edges(grid)", clue = "(a, b) if abs(digit[a] - digit[b]) == 1 else none" }
"#;

/// The file that is made, and its one solution.
#[track_caller]
fn generated(folder: &Folder, arguments: &str) -> (toml::Table, Json) {
    let run = folder.run(&Vec::from_iter(["generate"].into_iter().chain(arguments.split(' '))));
    assert_eq!(run.status, 0, "{arguments}: {}", run.err);
    let mut solved = folder.write("new.toml", &run.out).run(&["new.toml", "--json"]).json();
    assert!(solved["unique"] == true && solved["expected"] == true, "{}", run.out);
    (run.out.parse().unwrap(), solved["solutions"][0].take())
}

fn symbols(file: &toml::Table, given: &str) -> String {
    file["given"][given].as_str().unwrap().split_whitespace().collect()
}

#[test]
fn kinds_with_regions_cages_and_texts_get_one_answer() {
    for kind in ["kenken", "kakuro", "nonogram", "star-battle", "nurikabe", "heyawake", "lits", "yajilin"] {
        generated(&Folder::new(), &format!("{kind} --seed 3 --set size=6"));
    }
    let (killer, _) = generated(&Folder::new(), "sudoku --seed 3 --set size=6 --set killer=true");
    let cells =
        killer["given"]["cages"].as_array().unwrap().iter().map(|it| it["cells"].as_array().unwrap().len());
    assert_eq!((symbols(&killer, "grid"), cells.sum::<usize>()), (".".repeat(36), 36));
}

#[test]
fn the_setters_own_clues_stay() {
    let folder = Folder::new();
    let own = "1.....3..4......";
    folder.write("own.toml", format!("kind = 'sudoku'\ngiven.grid = '{own}'"));
    for arguments in
        ["own.toml --seed 1", "own.toml --seed 2 --symmetry half-turn", "own.toml --seed 1 --set killer=true"]
    {
        let grid = symbols(&generated(&folder, arguments).0, "grid");
        assert!(
            grid.len() == 16 && grid.chars().zip(own.chars()).all(|(new, old)| old == '.' || new == old),
            "{grid}"
        );
    }
    assert!(
        symbols(&generated(&folder, &format!("sudoku --seed 1 --set grid={own}")).0, "grid").starts_with('1')
    );
    assert_eq!(symbols(&generated(&folder, "own.toml --seed 1 --fresh").0, "grid").len(), 81);
    assert!(folder.run(&["generate", "own.toml", "--set", "size=6"]).err.contains("--fresh"));

    let cage = "{ op = '*', value = 24, cells = [[1, 1], [1, 2], [2, 1]] }";
    folder.write("cage.toml", format!("kind = 'kenken'\ngiven.n = 4\ngiven.cages = [{cage}]"));
    let (file, _) = generated(&folder, "cage.toml --seed 1");
    assert_eq!(file["given"]["cages"][0], cage.parse().unwrap());

    folder.write("sides.toml", "kind = 'skyscrapers'\n[given]\ntop = [4, 0, 0, 0]\nbottom = [0, 0, 0, 0]\nleft = [0, 0, 0, 0]\nright = [0, 0, 0, 0]");
    assert_eq!(generated(&folder, "sides.toml --seed 1").0["given"]["top"][0].as_integer(), Some(4));
}

#[test]
fn a_finished_example_beside_the_recipe_is_not_taken_for_own_clues() {
    let folder = Folder::new();
    let recipe = "generate.grid = { start = \"{c: '.' for c in cells(6, 6)}\", for = 'c in cells(grid)', clue = 'digit[c]' }";
    folder.write("genre.toml", format!("kind = 'sudoku'\ngiven.grid = '1.....3..4.....2'\n{recipe}"));
    assert_eq!(symbols(&generated(&folder, "genre.toml --seed 1").0, "grid").len(), 36);
}

#[test]
fn a_missing_clue_may_mean_something() {
    let folder = Folder::new();
    folder.write("kropki.toml", KROPKI);
    folder.write(
        "own.toml",
        "kind = 'kropki.toml'\ngiven.dots = [[[1, 1], [1, 2]], [[1, 2], [1, 3]], [[1, 3], [1, 4]]]",
    );
    for arguments in ["kropki.toml --seed 1", "kropki.toml --seed 2", "own.toml --seed 1"] {
        let (file, _) = generated(&folder, arguments);
        let digits = symbols(&file, "grid").replace('.', "");
        assert!(file["given"]["dots"].as_array().unwrap().len() > 6 && digits.len() < 4, "{file}");
    }
}

#[test]
fn a_clue_may_build_text_and_call_known_functions() {
    let folder = Folder::new();
    let kind = r#"
        inputs.hints.type = "list"
        find.x = { for = "k in 1..6", in = "1..6" }
        rules.differ = "all_different(x)"
        rules."hint {k}" = { for = "k in 1..5 if hints[k] != '.'", require = "x[k] + x[k + 1] == int(hints[k][2..len(hints[k])])" }
        [generate.hints]
        start = [".", ".", ".", ".", "."]
        for = "k in 1..5"
        clue = "f's{sum(sorted([x[k], x[k + 1]]))}'"
    "#;
    let (file, _) = generated(folder.write("sums.toml", kind), "sums.toml --seed 1");
    assert!(
        file["given"]["hints"].as_array().unwrap().iter().any(|hint| hint.as_str().unwrap().starts_with('s'))
    );
    assert_eq!(folder.run(&["new.toml", "--spare"]).status, 0);
}

#[test]
fn a_rule_that_makes_less_of_a_clue_than_its_formula_is_found_out() {
    let folder = Folder::new();
    let weaker = "[rules]\n'the clue at row {r}, column {c}' = { for = \"(r, c) in cells(grid) if grid[r, c] != '.'\", \
                  require = 'digit[r, c] <= grid[r, c]' }";
    generated(
        folder.write("weak.toml", format!("kind = 'sudoku'\n{weaker}")),
        "weak.toml --seed 1 --set size=4",
    );
}

#[test]
fn the_grade_and_the_score_are_data() {
    let folder = Folder::new();
    let (file, _) = generated(&folder, "sudoku --seed 1 --set size=6 --grade");
    let explained = folder.run(&["explain", "new.toml", "--json"]).json();
    assert_eq!(file["grade"].as_str(), explained["grade"].as_str());
    assert_eq!(file["score"].as_float(), explained["score"].as_f64());
    assert_eq!(result("grade = 'tough'\nfind.x = '1..2'", &[])["status"], "error");
}

#[test]
fn runs_share_a_folder() {
    let folder = Folder::new();
    let run =
        |seed| folder.run(&["generate", "futoshiki", "--seed", seed, "--number", "2", "--out", "all"]).err;
    assert_eq!([run("1"), run("2")], ["Wrote 2 puzzles to all\n"; 2]);
    assert_eq!(run("1"), "Wrote 0 puzzles to all; it has 2 puzzles of this seed already\n");
    assert!(folder.read("all/futoshiki-0003.toml").contains("--seed 2"));
    assert_eq!(std::fs::read_dir(folder.path("all")).unwrap().count(), 4);
}
