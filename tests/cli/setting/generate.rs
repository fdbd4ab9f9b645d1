use crate::support::{Folder, gordian, result};
use std::collections::BTreeSet;

#[track_caller]
fn generated(arguments: &str) -> String {
    let run = gordian(&Vec::from_iter(["generate"].into_iter().chain(arguments.split(' '))));
    assert_eq!(run.status, 0, "{arguments}: {}", run.err);
    run.out
}

fn rows(puzzle: &str) -> Vec<Vec<&str>> {
    puzzle.split("'''").nth(1).unwrap().trim().lines().map(|line| line.split_whitespace().collect()).collect()
}

/// The puzzle less one clue, for each clue in a grid, in a list of numbers or in a list of pairs.
fn with_one_clue_less(puzzle: &str, blank: &str) -> Vec<String> {
    let (file, mut variants) = (puzzle.parse::<toml::Table>().unwrap(), Vec::new());
    for (name, given) in file["given"].as_table().unwrap() {
        let mut add = |value: toml::Value| {
            let mut file = file.clone();
            file["given"][name] = value;
            variants.push(file.to_string());
        };
        let text = given.as_str().unwrap_or("");
        for (at, _) in text.match_indices(char::is_alphanumeric) {
            add(format!("{}{blank}{}", &text[..at], &text[at + 1..]).into());
        }
        let list = given.as_array().map_or(&[][..], Vec::as_slice);
        for (at, item) in list.iter().enumerate().filter(|it| it.1.as_integer() != Some(0)) {
            add([&list[..at], &Vec::from_iter(item.is_integer().then(|| 0.into())), &list[at + 1..]]
                .concat()
                .into());
        }
    }
    variants
}

#[test]
fn each_kind_gets_one_answer_and_no_clue_to_spare() {
    for kind in ["sudoku", "futoshiki", "skyscrapers", "binairo", "akari", "slitherlink", "masyu"] {
        let puzzle = generated(&format!("{kind} --seed 5"));
        let solved = result(&puzzle, &[]);
        assert!(
            solved["unique"] == true && solved["expected"] == true && puzzle.contains("solution."),
            "{puzzle}"
        );
        let variants = with_one_clue_less(&puzzle, if kind == "akari" { "#" } else { "." });
        assert!(puzzle.contains(&format!("# {} clues.", variants.len())), "{puzzle}");
        variants.iter().for_each(|fewer| assert_eq!(result(fewer, &[])["unique"], false, "{fewer}"));
    }
}

#[test]
fn the_seed_decides_the_puzzles() {
    let three = generated("sudoku --set size=6 --seed 7 --number 3 --threads 2");
    assert_eq!(three, generated("sudoku --set size=6 --seed 7 --number 3 --threads 1"));
    assert!(three.starts_with(&generated("sudoku --set size=6 --seed 7")));
    let others = generated("sudoku --set size=6 --seed 8");
    let grids: BTreeSet<&str> =
        three.split("'''").skip(1).step_by(2).chain(others.split("'''").nth(1)).collect();
    assert_eq!((grids.len(), rows(&three).len()), (4, 6));

    let unseeded = generated("binairo");
    assert_eq!(
        generated(unseeded.split('`').nth(1).unwrap().trim_start_matches("gordian generate ")),
        unseeded
    );
}

#[test]
fn clues_keep_the_symmetry() {
    type Motion = fn(usize, usize, usize) -> (usize, usize);
    let cases: [(&str, Motion); 5] = [
        ("sudoku --symmetry half-turn", |r, c, last| (last - r, last - c)),
        ("akari --symmetry quarter-turn", |r, c, last| (c, last - r)),
        ("masyu --symmetry mirror", |r, c, last| (r, last - c)),
        ("binairo --symmetry flip", |r, c, last| (last - r, c)),
        ("slitherlink --symmetry diagonal", |r, c, _| (c, r)),
    ];
    for (arguments, motion) in cases {
        let puzzle = generated(&format!("{arguments} --seed 1"));
        let (rows, sort) = (rows(&puzzle), |cell: &str| [".", "#"].iter().position(|it| *it == cell));
        for (r, c) in (0..rows.len()).flat_map(|r| (0..rows.len()).map(move |c| (r, c))) {
            let twin = motion(r, c, rows.len() - 1);
            assert_eq!(sort(rows[r][c]), sort(rows[twin.0][twin.1]), "{puzzle}");
        }
        assert_eq!(result(&puzzle, &[])["expected"], true);
    }
    let file: toml::Table = generated("skyscrapers --symmetry mirror --seed 1").parse().unwrap();
    let blanks = |side: &str| {
        Vec::from_iter(file["given"][side].as_array().unwrap().iter().map(|it| it.as_integer() == Some(0)))
    };
    assert_eq!(blanks("left"), blanks("right"));
}

#[test]
fn the_difficulty_is_the_grade_that_explain_gives() {
    for (arguments, grade) in
        [("sudoku", "easy"), ("sudoku", "medium"), ("sudoku", "hard"), ("slitherlink --set size=6", "easy")]
    {
        let folder = Folder::new();
        folder.write("new.toml", generated(&format!("{arguments} --seed 2 --difficulty {grade}")));
        assert_eq!(folder.run(&["explain", "new.toml", "--json"]).json()["grade"], grade, "{arguments}");
        assert_eq!(folder.run(&["new.toml"]).status, 0);
    }
}

#[test]
fn added_rules_and_settings_are_kept() {
    let folder = Folder::new();
    let rule =
        "[rules]\n'the corners are even' = 'all(digit[r, c] % 2 == 0 for r in [1, size], c in [1, size])'";
    folder.write("rules/corners.toml", format!("kind = 'sudoku'\n[generate]\nsize = 6\n{rule}"));
    let arguments = [
        "generate",
        "rules/corners.toml",
        "--set",
        "anti_king=true",
        "--seed",
        "1",
        "--number",
        "2",
        "--out",
        "new/a",
    ];
    assert_eq!(folder.run(&arguments).status, 0);
    let puzzle = folder.read("new/a/corners-0002.toml");
    assert!(
        puzzle.contains("kind = \"../../rules/corners.toml\"") && puzzle.contains("anti_king = true"),
        "{puzzle}"
    );
    let solved = folder.run(&["new/a/corners-0002.toml", "--json"]).json();
    assert!(
        solved["expected"] == true && solved["solutions"][0]["grid"][5][5].as_i64().unwrap() % 2 == 0,
        "{solved}"
    );

    folder.write("new/a/corners-0002.toml", "mine");
    assert_eq!((folder.run(&arguments).status, folder.read("new/a/corners-0002.toml")), (0, "mine".into()));
    assert_eq!(folder.read("new/a/corners-0003.toml"), puzzle);
    assert_eq!(folder.run(&[&arguments[..], &["--force"]].concat()).status, 0);
    assert_eq!(folder.read("new/a/corners-0002.toml"), puzzle);
}

#[test]
fn what_cannot_be_generated_says_why() {
    let folder = Folder::new();
    let kind = |clue: &str| {
        format!(
            "inputs.hints.type = 'list'\nfind.x = {{ for = 'k in 1..3', in = '1..4' }}\n\
             rules.hint = {{ for = 'k in 1..3 if hints[k] != 0', require = 'x[k] % 2 + 1 == hints[k]' }}\n\
             generate.hints = {{ start = [0, 0, 0], for = 'k in 1..3', clue = '{clue}' }}"
        )
    };
    folder.write("vague.toml", kind("x[k] % 2 + 1")).write("false.toml", kind("x[k]"));
    for (arguments, why) in [
        ("queens", "does not say how its clues follow"),
        ("maze", "a puzzle of moves"),
        ("cables", "an objective"),
        ("vague.toml", "even with every clue"),
        ("false.toml", "did not lead back"),
        ("vague.toml --symmetry mirror", "no places on a board"),
        ("sudoku --set size=4 --set anti_king=true", "no solution"),
        ("sudoku --set size=4 --difficulty extreme", "difficulty"),
        ("sudoku --set sise=4", "did you mean `size`?"),
        ("sudoku --set grid=11..............", "no solution has your own clues"),
        ("kenken --symmetry mirror", "can have no symmetry"),
        ("binairo --set size=5", "both sides must be even"),
        ("binairo --set width=6 --symmetry full", "square board"),
    ] {
        let run =
            folder.run(&Vec::from_iter(["generate", "--seed", "1"].into_iter().chain(arguments.split(' '))));
        assert!(run.status == 2 && run.out.is_empty() && run.err.contains(why), "{arguments}: {}", run.err);
    }
}
