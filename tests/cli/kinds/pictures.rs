//! `[draw]`, in the terminal and as SVG.

use super::{example, names, puzzle};
use crate::support::{Folder, Run, files_in, gordian, project, result, solve};
use std::process::Command;
use unicode_width::UnicodeWidthStr;

const DIGITS: &str =
    "[find]\nx = { for = 'c in cells(1, 2)', in = '[7 + c[2]]' }\n[draw]\nboard = '[1, 2]'\n";

fn svg(text: &str, options: &[&str]) -> String {
    let folder = Folder::new();
    let run = folder.write("p.toml", text).run(&[&["p.toml", "--svg", "p.svg"], options].concat());
    assert_eq!(run.status, 0, "{}", run.err);
    folder.read("p.svg")
}

fn in_ascii(text: &str) -> String {
    let folder = Folder::new();
    Run::from(folder.write("p.toml", text).command(&["p.toml"]).env("LC_ALL", "C").output().unwrap()).out
}

#[test]
fn the_gallery_is_current() {
    let folder = Folder::new();
    let mut make = Command::new("python3");
    make.arg(project("docs/gallery/make.py")).arg(env!("CARGO_BIN_EXE_gordian")).arg(folder.path("."));
    assert!(make.status().unwrap().success());
    let pictures = files_in("docs/gallery", "svg");
    assert_eq!(pictures.len(), 2 * names().len());
    for path in pictures.into_iter().chain([project("docs/gallery.md")]) {
        let name = path.strip_prefix(project("docs")).unwrap().to_str().unwrap();
        let is_current = folder.read(name) == std::fs::read_to_string(&path).unwrap();
        assert!(is_current, "{name} is out of date: run `python3 docs/gallery/make.py target/debug/gordian`");
    }
}

#[test]
fn pencil_puzzles_in_the_terminal() {
    let picture = |path: &std::path::PathBuf| {
        let name = path.file_stem().unwrap().display();
        format!("{name}\n{}\n", example(&format!("pencil/{name}"), &[]).out)
    };
    insta::assert_snapshot!(files_in("puzzles/pencil", "toml").iter().map(picture).collect::<String>());
}

#[test]
fn plans_are_strips_of_states() {
    let sokoban = solve(&puzzle("sokoban", "level = ['######', '#@$ .#', '######']"), &[]);
    let rush_hour = solve(&puzzle("rush-hour", "grid = ['AA.B', 'x..B', '....']"), &[]);
    insta::assert_snapshot!(sokoban.out + "\n" + &rush_hour.out);
}

#[test]
fn a_long_strip_leaves_out_its_middle() {
    let out = gordian(&["hanoi", "--set", "disks=5"]).out;
    let (strip, plan) = out.split_once("\n 1. disk 1").unwrap();
    assert!(
        strip.lines().count() <= 45 && strip.contains("\n...\n") && strip.contains("\n31. disk 1"),
        "{out}"
    );
    assert_eq!(plan.matches(" -> ").count(), 31);
}

#[test]
fn without_utf8_every_starter_is_drawn_in_ascii() {
    for kind in names() {
        let out = in_ascii(&(gordian(&["new", &kind]).out));
        assert!(out.is_ascii() && !out.contains('\x1b'), "{out}");
    }
    let wanted = "+---+---+\n| 8 | 9 |\n+---+---+\n\nSolved.\n";
    assert_eq!(in_ascii(&format!("{DIGITS}values = 'x'")), wanted);
}

#[test]
fn a_terminal_gets_colour_unless_it_is_asked_not_to() {
    let folder = Folder::new();
    folder.write("p.toml", format!("{DIGITS}values = 'x'\ncolors = \"{{(1, 1): 'red'}}\""));
    let on_terminal = |no_color: &str| {
        let mut python = Command::new("python3");
        python.args(["-c", "import pty, sys; pty.spawn(sys.argv[1:])", env!("CARGO_BIN_EXE_gordian")]);
        python.arg(folder.path("p.toml")).envs([
            ("TERM", "xterm"),
            ("LC_ALL", "C.UTF-8"),
            ("NO_COLOR", no_color),
        ]);
        Run::from(python.output().unwrap()).out
    };
    assert!(on_terminal("").contains("│\x1b[38;5;16;48;5;210m 8 \x1b[0m│\x1b[36m 9 \x1b[0m│"));
    assert!(on_terminal("1").contains("│ 8 │ 9 │"));
}

#[test]
fn wide_characters_line_up() {
    let draw = "[draw]\ntop = ['縦', 'x', '😀']\nleft = ['横', 'y']";
    let out = solve(&(puzzle("hitori", "grid = ['数 a 🐺', 'é 独 b']") + draw), &[]).out;
    let framed: Vec<&str> = out.lines().filter(|line| line.contains(['│', '─'])).collect();
    assert_eq!(framed.len(), 5, "{out}");
    let borders = |line: &str| -> Vec<usize> {
        line.match_indices(|it| "│┌┬┐├┼┤└┴┘".contains(it)).map(|(at, _)| line[..at].width()).collect()
    };
    assert!(framed.iter().all(|line| borders(line) == borders(framed[0])), "{out}");
}

#[test]
fn the_blank_picture_keeps_the_answer_secret() {
    let text = format!("{DIGITS}values = 'x'\ntop = ['a', '<b>']");
    let (blank, solved) = (svg(&text, &["--blank"]), svg(&text, &[]));
    assert!(solved.contains(">8</text>") && solved.contains(">9</text>"), "{solved}");
    assert!(!blank.contains(">8</text>") && blank.contains(">&lt;b&gt;</text>"), "{blank}");
}

#[test]
fn a_board_too_large_for_the_terminal_is_still_drawn_as_svg() {
    let text = puzzle("maze", &format!("grid = '{}'", ".".repeat(200)));
    assert!(solve(&text, &[]).out.starts_with("path: "));
    assert!(svg(&text, &[]).contains(">E</text>"));
}

#[test]
fn a_fault_in_a_layer_is_reported_at_its_place() {
    for (layer, words) in [
        ("shade = '[(3, 1)]'", "not on the picture's board"),
        ("links = '[1]'", "[cell, cell, ...]"),
        ("edges = '[(1, 2)]'", "one of the `nodes`"),
        ("shading = 'x'", "shad"),
    ] {
        let answer = result(&format!("{DIGITS}{layer}"), &["--svg", "p.svg"]);
        assert_eq!(answer["errors"][0]["line"], 5, "{answer}");
        assert!(answer["errors"][0].to_string().contains(words), "{answer}");
    }
}
