//! `--tree`.

use super::puzzle;
use crate::support::Folder;

const STAIRS: &str = r#"
[state]
step = { in = "0..2", start = 0 }
[moves.climb]
for = "far in 1..2"
then = "step = step + far"
say = 'up "{far}" <'
[solve]
until = "step == 2"
want = "count"
"#;

fn tree(text: &str, file: &str) -> String {
    let folder = Folder::new();
    let run = folder.write("puzzle.toml", text).run(&["puzzle.toml", "--tree", file]);
    assert_eq!((run.status, run.err.as_str()), (0, ""));
    folder.read(file)
}

#[test]
fn each_value_of_an_unknown_is_one_branch() {
    let wanted = "\
start
├─ column[1] = 1
│  ├─ column[2] = 3  (dead end)
│  └─ column[2] = 4  (dead end)
├─ column[1] = 2  =>  column[2] = 4, column[3] = 1, column[4] = 3  (solution)
├─ column[1] = 3  =>  column[2] = 1, column[3] = 4, column[4] = 2  (solution)
└─ column[1] = 4
   ├─ column[2] = 1  (dead end)
   └─ column[2] = 2  (dead end)
";
    assert_eq!(tree(&puzzle("queens", "n = 4\n[solve]\nwant = 'all'"), "tree.txt"), wanted);
}

#[test]
fn a_plan_has_its_moves_and_states() {
    let wanted = r#"step = 0
├─ up "1" <  =>  step = 1
│  └─ up "1" <  =>  step = 2  (solution)
└─ up "2" <  =>  step = 2  (solution)
"#;
    assert_eq!(tree(STAIRS, "tree.txt"), wanted);
    assert!(Folder::new().write("p.toml", STAIRS).run(&["p.toml", "--tree", "-"]).out.starts_with(wanted));
}

#[test]
fn dot_and_svg_escape_their_labels() {
    insta::assert_snapshot!("dot", tree(STAIRS, "tree.dot"));
    insta::assert_snapshot!("svg", tree(STAIRS, "tree.svg"));
}

#[test]
fn every_solution_is_a_leaf() {
    for (kind, givens, count) in
        [("queens", "n = 6", 4), ("binary", "bits = 5", 32), ("placements", "n = 3", 84)]
    {
        let text = puzzle(kind, &format!("{givens}\n[solve]\nwant = 'count'"));
        assert_eq!(tree(&text, "tree.txt").matches("(solution)").count(), count, "{kind}");
        let dot = tree(&text, "tree.dot");
        assert_eq!(dot.matches("fillcolor").count(), dot.matches(" -> ").count() + 1, "{kind}");
    }
}

#[test]
fn an_unknown_format_is_refused_before_the_search() {
    let run = Folder::new().run(&["queens", "--tree", "tree.png"]);
    assert_eq!((run.status, run.out.as_str()), (2, ""));
    assert!(run.err.contains(".txt, .dot or .svg"), "{}", run.err);
}
