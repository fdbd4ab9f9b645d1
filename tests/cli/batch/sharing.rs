//! Puzzles of one kind share work in a batch, which must never show in their results.

use super::json_lines;
use crate::support::{Folder, files_in, project};
use fastrand::Rng;
use serde_json::Value as Json;

/// Its rules read more and more of the data: nothing, the number of `weights`, `gap`, and all the `weights`.
const OWN_KIND: &str = r#"
[inputs]
weights = { type = "list" }
gap = { type = "int", default = 1 }
shades = { type = "list", default = ["red", "blue"] }

[checks."{weight} is heavy"]
for = "weight in weights"
require = "double(weight) < 12"
level = "warning"

[let]
n = "len(weights)"
"double(a)" = "2 * a"
total = "sum(x)"
"far(i)" = "abs(x[i] - x[i + 1]) >= gap"

[find]
x = { for = "i in keys(weights)", in = "1..n + 1" }
shade = { in = "shades" }

[rules]
apart = "all_different(x) and double(x[1]) != x[2] + x[3]"
"red if odd" = "(shade == 'red') == (total % 2 == 1)"
"far {i}" = { for = "i in 1..n - 1", require = "far(i)" }
"weight {i}" = { for = "i in 1..n", require = "x[i] <= weights[i]", at = "weights[i]" }
again = "far(1) and total != double(weights[1])"
"#;

/// The results of a batch on one process, without the times.
fn results(folder: &Folder, path: &str, question: &[&str]) -> Vec<Json> {
    let run = folder.run(&[&["batch", path, "--json", "--threads", "1"], question].concat());
    let mut results = json_lines(&run.out);
    for stats in results.iter_mut().filter_map(|result| result.get_mut("stats")?.as_object_mut()) {
        stats.shift_remove("seconds");
    }
    results
}

fn sudoku(random: &mut Rng, kind: &str, (tall, wide): (usize, usize)) -> String {
    let size = tall * wide;
    let shift = random.usize(..size);
    let mut cells: Vec<String> = Vec::new();
    for at in 0..size * size {
        let (row, column) = (at / size, at % size);
        let digit = (row % tall * wide + row / tall + column + shift) % size + 1;
        cells.push(if random.usize(..10) < 6 { digit.to_string() } else { ".".into() });
    }
    let at = random.usize(..cells.len());
    match random.usize(..12) {
        0..3 => cells[at] = random.usize(1..=size).to_string(),
        3 => cells[at] = "x".into(),
        4 => cells[at].clear(),
        _ => {}
    }
    let rest = match random.usize(..20) {
        0 => "diagonals = true".into(),
        1 => "boxes = false".into(),
        2 => format!("box = [{wide}, {tall}]"),
        3 => "anti_kinng = true".into(),
        4 => "[rules]\ncorner = \"digit[1, 1] > 2\"".into(),
        5 => "[rules]\n\"column {c} has no repeats\" = false".into(),
        6 => "[rules]\n\"row {r} has no repeats\" = \"digit[1, 1] != digit[1, 2]\"".into(),
        _ => String::new(),
    };
    format!("kind = \"{kind}\"\n[given]\ngrid = \"{}\"\n{rest}\n", cells.concat())
}

fn of_own_kind(random: &mut Rng, length: usize, setting: &str) -> String {
    let weights: Vec<usize> = (0..length).map(|_| random.usize(2..7)).collect();
    format!("kind = \"../own.toml\"\n[given]\n{setting}\nweights = {weights:?}\n")
}

#[test]
fn a_batch_gives_what_each_file_gives_alone() {
    let mut random = Rng::with_seed(13);
    let folder = Folder::new();
    folder.write("own.toml", OWN_KIND);
    folder.write("copy.toml", std::fs::read(project("puzzles/kinds/sudoku.toml")).unwrap());
    let mut texts = Vec::new();
    for round in 0..4 {
        let kind = if round == 2 { "../copy.toml" } else { "sudoku" };
        for box_sides in [(2, 2), (2, 3), (3, 3)] {
            texts.extend((0..6).map(|_| sudoku(&mut random, kind, box_sides)));
        }
        let length = 3 + round % 2;
        let mut settings =
            ["", "gap = 2", "gap = 3", "shades = [\"rde\", \"blue\"]", "shades = [\"tan\", \"red\"]"];
        random.shuffle(&mut settings);
        for setting in settings {
            texts.extend((0..3).map(|_| of_own_kind(&mut random, length, setting)));
        }
    }
    let name = |at: usize| format!("all/{at:03}.toml");
    for (at, text) in texts.iter().enumerate() {
        folder.write(&name(at), text);
    }
    let together = results(&folder, "all", &["--unique"]);
    assert_eq!(together.len(), texts.len());
    for (at, result) in together.iter().enumerate() {
        assert_eq!(*result, results(&folder, &name(at), &["--unique"])[0], "{}", texts[at]);
    }
    for status in ["solved", "unsolvable", "error"] {
        assert!(together.iter().filter(|result| result["status"] == status).count() >= 5, "{status}");
    }
}

/// The first copy is compiled from its beginning, the second leaves a head start, and the others take it.
#[test]
fn copies_of_a_starter_have_one_result() {
    let folder = Folder::new();
    for starter in files_in("puzzles/starters", "toml") {
        let kind = starter.file_name().unwrap().to_str().unwrap();
        if std::fs::read_to_string(project("puzzles/kinds").join(kind)).unwrap().contains("[find") {
            for copy in 0..4 {
                folder.write(&format!("all/{kind}-{copy}.toml"), std::fs::read(&starter).unwrap());
            }
        }
    }
    let mut results = results(&folder, "all", &[]);
    assert!(results.len() > 40);
    for copies in results.chunks_mut(4) {
        let files: Vec<Json> = copies.iter_mut().map(|result| result["file"].take()).collect();
        assert!(copies.iter().all(|result| *result == copies[0]), "{files:?}: {copies:?}");
    }
}
