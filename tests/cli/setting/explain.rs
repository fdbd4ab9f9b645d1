use super::referee::{Referee, Rule};
use super::{SMALL_SUDOKU, example, texts};
use crate::support::{Folder, Run, files_in};
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

pub(super) fn run(puzzle: &str, answer: &str, options: &[&str]) -> Run {
    let folder = Folder::new();
    folder.write("puzzle.toml", puzzle).write("answer.toml", answer);
    let answer = if answer.is_empty() { &[][..] } else { &["answer.toml"] };
    folder.run(&[&["explain", "puzzle.toml"], options, answer].concat())
}

pub(super) fn explained(puzzle: &str) -> Json {
    run(puzzle, "", &["--json"]).json()
}

pub(super) fn steps(result: &Json) -> &[Json] {
    result["steps"].as_array().unwrap()
}

fn sudoku_referee(clues: &str) -> Referee {
    let name = |at: usize| format!("digit[{}, {}]", at / 9 + 1, at % 9 + 1);
    let mut rules = BTreeMap::new();
    for (unit, number) in
        ["row", "column", "box"].into_iter().flat_map(|unit| (0..9).map(move |number| (unit, number)))
    {
        let is_inside = |at: &usize| {
            number
                == if unit == "box" {
                    at / 27 * 3 + at % 9 / 3
                } else if unit == "row" {
                    at / 9
                } else {
                    at % 9
                }
        };
        rules.insert(
            format!("{unit} {} has no repeats", number + 1),
            Rule::Different((0..81).filter(is_inside).map(name).collect()),
        );
    }
    for (at, digit) in
        clues.chars().enumerate().filter_map(|(at, clue)| Some((at, i64::from(clue.to_digit(10)?))))
    {
        let rule = Rule::test(&[&name(at)], move |values| values[0] == digit);
        rules.insert(format!("the clue at row {}, column {}", at / 9 + 1, at % 9 + 1), rule);
    }
    Referee { start: (0..81).map(|at| (name(at), (1..=9).collect())).collect(), rules }
}

fn check_sudoku(clues: &str, grade: &str) {
    let result = explained(&format!("kind = 'sudoku'\ngiven.grid = '{clues}'"));
    assert_eq!(result["grade"], grade);
    sudoku_referee(clues).judge(&result);
}

#[test]
fn sudokus_are_graded_and_every_step_is_sound() {
    check_sudoku(".....81..28......5..5.34....1.....54.2..8......8.613..3...........35...6.64..7...", "easy");
    check_sudoku(
        "1..7...2..279.5...5.....3.1....7..5....2.4....9..5....8.6.....9...4.158..1...7..3",
        "medium",
    );
    check_sudoku("..6.35.7....9...1.....8..63..9.4.5...84..9....5....7..........28....6....975.8..6", "hard");
}

/// The puzzle is Arto Inkala's "AI Escargot".
#[test]
fn suppositions_inside_suppositions_are_sound() {
    check_sudoku(
        "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..",
        "extreme",
    );
}

#[test]
fn the_zebra_puzzle_takes_many_small_sound_steps() {
    let groups = [
        ["English", "Spanish", "Ukrainian", "Norwegian", "Japanese"],
        ["red", "green", "ivory", "yellow", "blue"],
        ["dog", "snails", "fox", "horse", "zebra"],
        ["coffee", "tea", "milk", "juice", "water"],
        ["Gold", "Kools", "Chesterfield", "Lucky", "Parliament"],
    ];
    let mut puzzle = Small::new(groups.as_flattened(), 5);
    groups.iter().for_each(|group| puzzle.different(group));
    let pairs = "English red Spanish dog coffee green Ukrainian tea Gold snails Kools yellow Lucky juice Japanese Parliament";
    for pair in Vec::from_iter(pairs.split(' ')).chunks(2) {
        puzzle.add("A == B", pair, |v| v[0] == v[1]);
    }
    for pair in [["Chesterfield", "fox"], ["Kools", "horse"], ["Norwegian", "blue"]] {
        puzzle.add("abs(A - B) == 1", &pair, |v| (v[0] - v[1]).abs() == 1);
    }
    puzzle.add("A == B + 1", &["green", "ivory"], |v| v[0] == v[1] + 1);
    puzzle.add("A == 3", &["milk"], |v| v[0] == 3);
    puzzle.add("A == 1", &["Norwegian"], |v| v[0] == 1);
    puzzle.referee.judge(&explained(&puzzle.text));

    for result in [explained(&puzzle.text), explained(&example("language/zebra.toml"))] {
        assert!(steps(&result).len() >= 10);
        // A supposition is one step, whose links are as small as any other.
        let links = steps(&result).iter().flat_map(|step| match step["chain"].as_array() {
            Some(chain) => &chain[..],
            None => std::slice::from_ref(step),
        });
        for link in links {
            assert!((1..=6).contains(&link["rules"].as_array().unwrap().len()), "{link}");
        }
    }
}

/// A puzzle that is written twice: as a file, and for the referee.
struct Small {
    text: String,
    referee: Referee,
}

impl Small {
    fn new(names: &[&str], most: i64) -> Self {
        let unknowns: String = names.iter().map(|name| format!("{name} = '1..{most}'\n")).collect();
        let start = names.iter().map(|name| (name.to_string(), (1..=most).collect())).collect();
        Small {
            text: format!("[find]\n{unknowns}[rules]\n"),
            referee: Referee { start, rules: BTreeMap::new() },
        }
    }

    fn push(&mut self, condition: &str, rule: Rule) {
        let name = format!("r{}", self.referee.rules.len());
        self.text += &format!("{name} = '{condition}'\n");
        self.referee.rules.insert(name, rule);
    }

    fn different(&mut self, scope: &[&str]) {
        let rule = Rule::Different(scope.iter().map(|name| name.to_string()).collect());
        self.push(&format!("all_different([{}])", scope.join(", ")), rule);
    }

    fn add(&mut self, form: &str, scope: &[&str], test: impl Fn(&[i64]) -> bool + 'static) {
        let filled = |c: char| "ABC".find(c).map_or(c.to_string(), |at| scope[at].into());
        self.push(&form.chars().map(filled).collect::<String>(), Rule::test(scope, test));
    }
}

#[test]
fn random_puzzles_are_explained_soundly() {
    let mut seed = 1u64;
    let mut below = move |count: i64| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) as i64 % count
    };
    let (names, mut techniques) = (["a", "b", "c", "d", "e", "f"], std::collections::BTreeSet::new());
    for round in 0..60 {
        // Past 64 values, only the bounds of an unknown are kept.
        let (count, most, forms) = if round % 10 == 9 { (3, 70, 3) } else { (6, 5, 6) };
        let (mut puzzle, hidden) = (Small::new(&names[..count], most), names.map(|_| 1 + below(most)));
        for _ in 0..count as i64 + below(8) {
            let first = below(count as i64) as usize;
            let at =
                [first, (first + 1 + below(2) as usize) % count, (first + 3 + below(3) as usize) % count];
            let (scope, [a, b, c]) = (at.map(|at| names[at]), at.map(|at| hidden[at]));
            match below(forms) {
                0 => puzzle.add(&format!("abs(A - B) == {}", (a - b).abs()), &scope[..2], move |v| {
                    (v[0] - v[1]).abs() == (a - b).abs()
                }),
                1 => puzzle.add(&format!("(A + 2 * B) % 4 == {}", (a + 2 * b) % 4), &scope[..2], move |v| {
                    (v[0] + 2 * v[1]) % 4 == (a + 2 * b) % 4
                }),
                2 => puzzle.add(&format!("A + B == {}", a + b), &scope[..2], move |v| v[0] + v[1] == a + b),
                3 => puzzle.add(&format!("A * B + C == {}", a * b + c), &scope, move |v| {
                    v[0] * v[1] + v[2] == a * b + c
                }),
                _ if a != b && b != c && a != c => puzzle.different(&scope),
                _ => {
                    puzzle.add(&format!("A == {a} or B != {b}"), &scope[..2], move |v| v[0] == a || v[1] != b)
                }
            }
        }
        let result = explained(&puzzle.text);
        println!("{}", puzzle.text);
        puzzle.referee.judge(&result);
        techniques.extend(texts(&result["steps"], "technique").into_iter().map(String::from));
    }
    assert!(
        ["direct", "cases", "supposition", "choice"].iter().all(|name| techniques.contains(*name)),
        "{techniques:?}"
    );
}

/// The cases of a cage are tried together with the rows and columns that it lies in.
#[test]
fn the_cases_of_cages_are_sound_and_shown() {
    let names = Vec::from_iter((0..25).map(|at| format!("c{at}")));
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let mut puzzle = Small::new(&names, 5);
    for line in 0..5 {
        puzzle.different(&names[5 * line..5 * line + 5]);
        puzzle.different(&Vec::from_iter(names.iter().copied().skip(line).step_by(5)));
    }
    let digit = |at: usize| (at / 5 * 2 + at % 5) as i64 % 5 + 1;
    for cage in [[0, 1, 5], [2, 3, 4], [6, 7, 11], [8, 9, 14], [10, 15, 20], [12, 13, 18], [16, 17, 21]] {
        let product: i64 = cage.map(digit).iter().product();
        let test = move |v: &[i64]| v.iter().product::<i64>() == product;
        puzzle.add(&format!("A * B * C == {product}"), &cage.map(|at| names[at]), test);
    }
    let result = explained(&puzzle.text);
    puzzle.referee.judge(&result);
    let by_cases: Vec<&Json> = steps(&result).iter().filter(|step| step["technique"] == "cases").collect();
    assert!(!by_cases.is_empty());
    assert!(by_cases.iter().all(|step| step["cases"][0]["text"].is_string() || step["alike"].is_array()));
}

#[test]
fn a_newspaper_sudoku_takes_a_step_for_each_empty_cell() {
    let clues = ".....81..28......5..5.34....1.....54.2..8......8.613..3...........35...6.64..7...";
    let result = explained(&format!("kind = 'sudoku'\ngiven.grid = '{clues}'"));
    assert_eq!(steps(&result).len(), 1 + clues.matches('.').count());
}

#[test]
fn patterns_are_single_sound_steps_with_names() {
    let mut names = std::collections::BTreeSet::new();
    for clues in [
        "....51..9.2.....7...7..453....5...6.5..4.9..3.7...6....168..2...9.....8.8..14....",
        "2.....95.3.47..6...9.....8...825....5..4.8..1....618...7.....2...2..71.8.15.....9",
    ] {
        let result = explained(&format!("kind = 'sudoku'\ngiven.grid = '{clues}'"));
        sudoku_referee(clues).judge(&result);
        assert!(steps(&result).iter().all(|step| step["technique"] != "supposition"), "{clues}");
        names.extend(steps(&result).iter().filter_map(|step| step["name"].as_str().map(String::from)));
    }
    for name in ["naked single", "hidden single", "locked candidates", "naked pair", "hidden pair"] {
        assert!(names.contains(name), "{names:?}");
    }
}

#[test]
fn an_x_wing_is_one_step() {
    let rule = "{ for = 'r in 1..3, c in max(3, r + 1)..6', require = 'digit[r, c] != 1' }";
    let blank = ".".repeat(36);
    let result = explained(&format!(
        "kind = 'sudoku'\ngiven = {{ grid = '{blank}', boxes = false }}\nrules.ones = {rule}"
    ));
    let wing = steps(&result).iter().find(|step| step["name"] == "X-wing").expect("an X-wing");
    let struck = wing["conclusions"].as_array().unwrap();
    assert_eq!((struck.len(), wing["cases"].as_array().unwrap().len()), (8, 2), "{wing}");
    assert!(
        struck.iter().all(|fact| fact["is_not"] == json!([1]) && fact["cells"][0][1].as_i64() <= Some(2))
    );
}

/// A large product is compared through a window onto it, which is no clue about an unknown.
#[test]
fn a_rule_about_a_large_product_is_applied_more_than_once() {
    let mut puzzle = Small::new(&["a", "b", "c", "d"], 6);
    puzzle.add("A + B == 8", &["a", "b"], |v| v[0] + v[1] == 8);
    let rule = Rule::test(&["a", "b", "c", "d"], |v| v.iter().product::<i64>() == 180);
    puzzle.push("product([a, b, c, d]) == 180", rule);
    let result = explained(&puzzle.text);
    puzzle.referee.judge(&result);
    assert!(!texts(&result["steps"], "technique").contains(&"search"), "{result}");
}

#[test]
fn the_referee_refuses_a_step_that_leaves_out_a_fact() {
    let mut puzzle = Small::new(&["a", "b"], 3);
    puzzle.add("A == 1", &["a"], |v| v[0] == 1);
    puzzle.add("A + B == 4", &["a", "b"], |v| v[0] + v[1] == 4);
    let mut result = explained(&puzzle.text);
    puzzle.referee.judge(&result);
    result["steps"][1]["known"] = json!([]);
    assert!(
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| puzzle.referee.judge(&result))).is_err()
    );
}

#[test]
fn what_is_said_of_named_conditions_is_true() {
    let result = explained(&example("pencil/slitherlink.toml"));
    let (inside, mut fences) = (&result["solutions"][0]["inside"], 0);
    let facts = steps(&result)
        .iter()
        .flat_map(|step| ["known", "conclusions"].map(|key| step[key].as_array().unwrap()));
    for fact in facts.flatten().filter(|fact| fact["if"].is_null()) {
        let digits = fact["subject"].as_str().unwrap().split(|c: char| !c.is_ascii_digit());
        let numbers: Vec<usize> = digits.filter_map(|number| number.parse().ok()).collect();
        // A fence has one of its two cells inside.
        let truth = numbers.chunks(2).filter(|cell| inside[cell[0] - 1][cell[1] - 1] == 1).count() == 1;
        assert_eq!(fact["is"], truth, "{fact}");
        fences += usize::from(numbers.len() == 4);
    }
    assert!(fences > 20);
}

#[test]
fn every_starter_is_explained() {
    for path in files_in("puzzles/starters", "toml") {
        let result = explained(&std::fs::read_to_string(&path).unwrap());
        assert_eq!(
            (&result["status"], result["solutions"].as_array().unwrap().len()),
            (&json!("solved"), 1),
            "{path:?}"
        );
        assert!(!steps(&result).is_empty(), "{path:?}");
    }
}

#[test]
fn a_hint_is_one_step_on_from_the_answer() {
    let hint = run(SMALL_SUDOKU, "grid = ['1324', '4231', '2413', '31.2']", &["--hint"]);
    assert!(hint.out.starts_with("Hint: r4c3 is 4: ") && hint.out.contains("[4]"), "{}", hint.out);
    assert_eq!(
        run(SMALL_SUDOKU, "grid = '1324423124133142'", &["--hint"]).out,
        "There is nothing left to find.\n"
    );

    let wrong = run(SMALL_SUDOKU, "grid = ['1 1 . .']", &["--hint", "--json"]);
    assert_eq!((wrong.status, texts(&wrong.json()["conflict"], "rule")), (1, vec!["row 1 has no repeats"]));
}

#[test]
fn a_hint_puts_something_on_the_board() {
    let akari = "kind = 'akari'\ngiven.grid = ['.0#', '...', '.#.']";
    let hint = run(akari, "", &["--hint", "--json"]).json();
    assert_eq!((steps(&hint).len(), &hint["steps"][0]["conclusions"][0]["is"]), (1, &json!(true)), "{hint}");
}

#[test]
fn following_hints_solves_the_puzzle() {
    let (zebra, mut answer) = (example("language/zebra.toml"), String::new());
    for _ in 0..25 {
        let result = run(&zebra, &answer, &["--hint", "--json"]).json();
        let [step] = steps(&result) else { panic!("{result}") };
        let found = &step["conclusions"][0];
        let key = found["subject"].as_str().unwrap().replace('[', ".").replace(']', "");
        answer += &format!("{key} = {}\n", found["is"]);
    }
    assert!(answer.contains("house.zebra = 5"), "{answer}");
    assert!(steps(&run(&zebra, &answer, &["--hint", "--json"]).json()).is_empty());
}

#[test]
fn a_plan_is_explained_by_its_moves() {
    let river = "kind = 'river-crossing'";
    let (result, first) = (explained(river), |result: &Json| result["steps"][0]["rules"][0].clone());
    assert_eq!((steps(&result).len(), first(&result)), (7, result["solutions"][0]["plan"][0].clone()));
    let hint = run(river, &format!("plan = [{}]", first(&result)), &["--hint", "--json"]).json();
    assert_eq!((steps(&hint).len(), first(&hint)), (1, result["solutions"][0]["plan"][1].clone()));
}

#[test]
fn a_given_plan_is_followed_and_not_searched_for() {
    // There are 3 ** 15 states to search.
    let hint = run("kind = 'hanoi'\ngiven.disks = 15", "plan = ['disk 1: A -> B']", &["--hint", "--brief"]);
    assert!(hint.out.starts_with("Hint: disk 2: A -> C\n"), "{}", hint.out);
}

#[test]
fn the_best_solution_is_the_one_explained() {
    let result = explained(
        "[find]\nx = '1..9'\ny = '1..9'\n[rules]\nsum = 'x + y == 10'\n[solve]\nmaximize = 'x * y'",
    );
    assert_eq!((&result["solutions"][0], &result["objective"]), (&json!({"x": 5, "y": 5}), &json!(25)));
    assert!(result["steps"].to_string().contains("the objective is 25"));
}

#[test]
fn an_unsolvable_puzzle_gets_its_conflict() {
    let walled = explained("kind = 'maze'\ngiven.grid = ['S#E']");
    assert!(walled["status"] == "unsolvable" && walled["reasons"][0].is_string(), "{walled}");
    let run = run("kind = 'queens'\ngiven.n = 3", "", &["--json"]);
    assert_eq!((run.status, run.json()["conflict"].as_array().unwrap().len()), (1, 3));
}
