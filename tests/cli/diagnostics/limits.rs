//! Files from strangers: what is too large is refused, and nothing escapes the folder or steers the terminal.

use super::codes;
use crate::support::{Folder, Run, result, solve};
use std::io::Read;
use std::process::Stdio;

const MANY: usize = 20_000;

fn showing(expression: &str) -> String {
    format!("[find]\n[show]\nvalue = \"{expression}\"\n")
}

fn numbered(line: impl Fn(usize) -> String) -> String {
    (0..MANY).map(line).collect()
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let calling = |function: &str| format!("[let]\n'f(n)' = \"{function}\"\n{}", showing("f(100)"));
    let cases = [
        (showing(&"(".repeat(MANY)), "too-deep"),
        (showing(&"not ".repeat(MANY)), "too-deep"),
        (showing(&"-".repeat(MANY)), "too-deep"),
        (showing(&"1 * ".repeat(MANY)), "too-deep"),
        (showing(&"f'{' ".repeat(MANY)), "syntax"),
        (showing(&"9".repeat(MANY)), "number-too-large"),
        (showing(&" ".repeat(5 << 20)), "size-limit"),
        (showing("9 ** 9 ** 9"), "number-too-large"),
        (showing("1..10 ** 12"), "size-limit"),
        (showing("subsets(1..100, 50)"), "size-limit"),
        (showing("sum(1 for a in 1..1000, b in 1..1000, c in 1..1000, d in 1..1000)"), "size-limit"),
        (showing("sum(sum(1 for a in 1..10 ** 5) for b in 1..10 ** 7)"), "size-limit"),
        (showing("len([a for a in 1..10000, b in 1..10000])"), "size-limit"),
        (calling("f(n)"), "too-deep"),
        (calling("1 if n > 10 ** 20 else f(2 * n) + f(2 * n + 1)"), "size-limit"),
        (calling("[0] if n == 0 else [f(n - 1), f(n - 1)]"), "size-limit"),
        (format!("[given]\na = {}", "[".repeat(MANY)), "toml-syntax"),
        (format!("[given]\n{}a = 1", "a.".repeat(MANY)), "toml-syntax"),
        ("[find]\nx = { for = 'a in 1..999, b in 1..999, c in 1..999', in = 'bool' }".into(), "size-limit"),
        (
            format!(
                "[let]\n{}a{MANY} = 1\n{}",
                numbered(|n| format!("a{n} = 'a{}'\n", n + 1)),
                showing("a0")
            ),
            "too-deep",
        ),
    ];
    for (puzzle, code) in cases {
        assert_eq!(codes(&result(&puzzle, &[]), "errors").first(), Some(&code), "{puzzle:.100}");
    }
}

#[test]
fn a_file_past_the_limit_is_not_read() {
    let folder = Folder::new();
    std::fs::File::create(folder.path("large.toml")).unwrap().set_len(65 << 20).unwrap();
    assert_eq!(codes(&folder.run(&["large.toml", "--json"]).json(), "errors"), ["size-limit"]);
}

#[test]
fn remembered_work_does_not_make_a_long_loop_look_hopeless() {
    let costly = "[let]\n'total(k)' = 'sum(k for a in 1..600000)'\n";
    let result =
        result(&(costly.to_string() + &showing("count(total(min(k, 9)) > 0 for k in 1..100000)")), &[]);
    assert_eq!(result["solutions"][0]["value"], 100_000);
}

#[test]
fn calls_that_are_remembered_do_not_count_as_branches() {
    let paths = "[let]\n'f(a, b)' = '1 if a * b == 0 else f(a - 1, b) + f(a, b - 1)'\n";
    let result = result(&(paths.to_string() + &showing("f(30, 30)")), &[]);
    assert_eq!(result["solutions"][0]["value"], 118_264_581_564_861_424u64);
}

#[test]
fn a_long_text_can_be_read_letter_by_letter() {
    let puzzle = format!("[given]\ntext = '{}'\n", "aß".repeat(50_000));
    let result = result(&(puzzle + &showing("count(text[k] == 'a' for k in 1..len(text))")), &[]);
    assert_eq!(result["solutions"][0]["value"], 50_000);
}

#[test]
fn reports_stay_short() {
    for puzzle in [
        showing(&"a".repeat(100_000)),
        format!("{} = 1", "a".repeat(100_000)),
        format!("[given]\na = [{}oops]", "1, ".repeat(100_000)),
        format!("[given]\n{}a = 1", "a.".repeat(100_000)),
        format!("[find]\n[rules]\n{}", numbered(|n| format!("a{n} = 'b{n}'\n"))),
    ] {
        let run = solve(&puzzle, &[]);
        assert!(run.status == 2 && run.err.len() < 30_000, "{puzzle:.50}: {} bytes", run.err.len());
    }
}

#[test]
fn the_limits_of_a_run_hold_while_compiling() {
    let slow = "[find]\nx = '1..sum(a * b for a in 1..30000, b in 1..30000)'";
    let large = "[find]\nx = '1..len([[0 for a in 1..1000] for b in 1..100000])'";
    for (puzzle, option, limit) in [(slow, "time-limit", "100ms"), (large, "memory-limit", "50M")] {
        let run = solve(puzzle, &[&format!("--{option}"), limit, "--json"]);
        assert_eq!((run.status, run.json()["stopped_by"].as_str()), (3, Some(option)));
    }
}

#[test]
fn the_time_limit_holds_while_the_input_does_not_come() {
    let folder = Folder::new();
    for start in ["solve -", "solve - --forced", "solve - --spare", "explain -", "verify queens -"] {
        let arguments: Vec<&str> = start.split(' ').chain(["--time-limit", "50ms", "--json"]).collect();
        let mut child =
            folder.command(&arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let _kept_open = child.stdin.take();
        let run = Run::from(child.wait_with_output().unwrap());
        assert_eq!((run.status, run.json()["stopped_by"].as_str()), (3, Some("time-limit")), "{start}");
    }
}

#[test]
fn a_closed_pipe_ends_an_endless_run() {
    let folder = Folder::new();
    let mut command = folder.command(&["solve", "binary", "--set", "bits=60", "--all"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[cfg(unix)]
#[test]
fn links_do_not_lead_out_of_the_folder() {
    let folder = Folder::new();
    folder.write("private.txt", "PRIVATE").write("shared/own.txt", "own");
    let link = |target: &str, name: &str| std::os::unix::fs::symlink(target, folder.path(name)).unwrap();
    link("../private.txt", "shared/link.txt");
    link("../private.txt", "shared/link.toml");
    link("..", "shared/up");
    link("own.txt", "shared/inner.txt");
    let run = |puzzle: String| folder.write("shared/p.toml", puzzle).run(&["shared/p.toml", "--json"]);
    let reading = |path: &str| run(format!("[given]\ntext = {{ file = '{path}' }}\n{}", showing("text")));
    let absolute = folder.path("private.txt");
    let paths =
        ["link.txt", "up/private.txt", "../private.txt", "..\\private.txt", absolute.to_str().unwrap()];
    for refused in paths.map(reading).into_iter().chain([run("kind = 'link.toml'".into())]) {
        assert_eq!(codes(&refused.json(), "errors"), ["outside-folder"]);
        assert!(!refused.out.contains("PRIVATE"));
    }
    assert!(!reading("up/privat.txt").out.contains("private.txt"));
    assert_eq!(reading("inner.txt").json()["solutions"][0]["value"], "own");
}

#[test]
fn no_text_reaches_the_terminal_as_a_control_sequence() {
    let puzzles = [
        "title = 'T'\n[find]\nx = ['T']\n[show]\n'T' = 'x'\nshown = '[x, {x: x}]'",
        "[find]\nx = '1..2'\n[rules]\n'T' = 'x > 2'",
        "[checks]\n'T' = { require = 'false', help = 'T' }\n[find]",
        "[find]\nx = [1]\n[expect]\nsolution.x = 'T'",
        "[state]\nx = { in = 'bool', start = false }\n[moves.'T']\nthen = 'x = true'\n[solve]\nuntil = 'x'",
        "[state]\nx = { in = 'bool', start = false }\n[moves.'T']\nthen = 'x = 2'\n[solve]\nuntil = 'x'",
        "kind = 'T'",
        "'T' = 1",
    ];
    let escaped = r#""\u001b[2J\u009b2J\u0007\r\u202e""#;
    let raw = "# \u{1b}[2J\u{9b}2J\nkind = 'queens\u{1b}[2J'".to_string();
    for puzzle in puzzles.map(|puzzle| puzzle.replace("'T'", escaped)).into_iter().chain([raw]) {
        for options in [&[][..], &["--all"], &["--show", "shown"], &["--tree", "-"], &["--json"]] {
            let run = solve(&puzzle, options);
            let steers = |c: char| c.is_control() && c != '\n' || c == '\u{202e}' && options != ["--json"];
            assert!(!(run.out + &run.err).contains(steers), "{puzzle} with {options:?}");
        }
    }
}
