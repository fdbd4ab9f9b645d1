//! The layers of `[draw]` that stand over the cells, and the words round a picture.

use crate::support::{Folder, result, solve};

const EVERY_MARK: &str = r#"title = "Marks & <more>"
about = "Nothing is to be found here, but this sentence is so long that it has to be broken into two lines or more."
[find]
x = "[7]"
[draw]
board = "[4, 5]"
values = "{(1, 1): x, (1, 2): 2, (1, 3): 3, (1, 4): 4}"
shapes = "{(1, 1): 'square', (1, 2): 'diamond', (1, 3): 'minimum', (1, 4): 'maximum', (1, 5): '◥'}"
strokes = "[([(2, 1), (2, 2), (3, 3)], 'green'), ([(3, 1), (3, 2)], 'purple', 'thin'), ([(4, 1), (4, 2)], 'red', 'pill')]"
white_dots = "{(2.5, 4.5): [1, 2, 3]}"
black_dots = "[[(3, 3), (3, 4)], (2, 3)]"
pointers = "[((0, 0), (1, 1), 15), ((5, 2), (-1, 1), 9), ((2, 6), (1, -1), 8), ((4, 3), (0, 1), 2), ((4, 4), (-1, 0))]"
clusters = "{(4, 5): [1, 3]}"
borders = "{((2, 4), (2, 5)): true, ((3, 4), (3, 5)): x == 8, ((4, 3), (3, 3)): x == 7}"
"#;

fn svg(text: &str, options: &[&str]) -> String {
    let folder = Folder::new();
    let run = folder.write("p.toml", text).run(&[&["p.toml", "--svg", "p.svg"], options].concat());
    assert_eq!(run.status, 0, "{}", run.err);
    folder.read("p.svg")
}

#[test]
fn every_mark_shows_in_the_terminal_and_in_svg() {
    insta::assert_snapshot!(solve(EVERY_MARK, &[]).out + &svg(EVERY_MARK, &["--titled"]));
}

#[test]
fn words_come_only_when_they_are_asked_for() {
    let has_title = |svg: String| svg.contains(">Marks &amp; &lt;more&gt;</text>");
    assert!(!has_title(svg(EVERY_MARK, &[])));
    assert!(has_title(svg(EVERY_MARK, &["--titled", "--blank"])));
    assert!(has_title(svg(&format!("{EVERY_MARK}titled = true"), &[])));
}

#[test]
fn the_rules_are_those_of_the_last_file_that_has_any() {
    let queens = "kind = 'queens'\n[draw]\nrules = \"f'Place {n} queens.'\"";
    assert!(svg("kind = 'hitori'\n[given]\ngrid = '1'", &["--titled"]).contains(">Shade cells so that"));
    assert!(svg(queens, &["--titled"]).contains(">Place 8 queens.</text>"));
    let folder = Folder::new();
    folder.write("mine.toml", queens).write("p.toml", "kind = './mine.toml'\nabout = 'My own words.'");
    folder.run(&["p.toml", "--svg", "p.svg", "--titled"]);
    assert!(folder.read("p.svg").contains(">My own words.</text>"));
}

#[test]
fn a_bad_mark_is_reported_at_its_place() {
    for (layer, words) in [
        (r#"shapes = "{(1, 1): 'star'}""#, "a shape"),
        ("white_dots = '[(1, 2.75)]'", "too far from"),
        ("black_dots = '[[]]'", "a point"),
        ("pointers = '[((3, 1), (0, 1))]'", "too far from"),
        ("pointers = '[((1, 1), (0, 2))]'", "a step"),
        ("borders = '[((1, 1), (1, 1))]'", "side by side"),
        (r#"strokes = "[([(1, 1)], 'red', 'wavy')]""#, "a style"),
    ] {
        let answer =
            result(&format!("[find]\nx = '[1]'\n[draw]\nboard = '[1, 2]'\n{layer}"), &["--svg", "p.svg"]);
        assert_eq!(answer["errors"][0]["line"], 5, "{answer}");
        assert!(answer["errors"][0].to_string().contains(words), "{answer}");
    }
}
