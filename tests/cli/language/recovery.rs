//! After a slip, the other faults are reported, and none that is not there.

use crate::support::{Folder, project};

/// The line and the code of each error and warning.
fn faults(text: &str) -> Vec<String> {
    let run = Folder::new().write("p.toml", text).run(&["check", "--one-line", "p.toml"]);
    assert_eq!((run.status, &*run.err), (2, ""));
    let short = |line: &str| {
        let (_, code) = line.rsplit_once(" [").unwrap();
        format!("{} {}", line.split(':').nth(1).unwrap(), code.trim_end_matches(']'))
    };
    run.out.lines().map(short).collect()
}

#[test]
fn each_toml_slip_costs_only_its_entry() {
    let text = r#"title = "slips
        [given]
        n = 4,5
        m = 3
        [find]
        x = { for = "i in 1..m", in = "1..9"
        y = "1..n"
        z = { for = "i in 1..m", in = "1..9" }
        [rules]
        a = "x[1] > y"
        b = "z[4] > 0"
        [rules.c]
        for = i in 1..3
        require = "z[i] > 0"
        [solve
        want = "all"
        [show]
        it = "nope""#;
    let toml = |line: u32| format!("{line} toml-syntax");
    let expected =
        [toml(1), toml(3), toml(6), "11 no-such-item".into(), toml(13), toml(15), "18 unknown-name".into()];
    assert_eq!(faults(text), expected);
}

#[test]
fn an_expression_is_read_to_its_end() {
    for (rule, expected) in [
        ("x[1] + * 2 and typo or abs(x[1] 3) == 1", &["syntax", "unknown-name", "syntax"][..]),
        ("all(x[i] > for i in 1..3) and all(x[k] = 2 for k in 1..3)", &["syntax", "foreign-habit"]),
        ("for i in 1..3, j in 1..3: x[i] > 4 and x[j] < 9", &["syntax"]),
        ("all(x[r] > c for r, c in cells(1, 3)) and typo", &["syntax", "unknown-name"]),
        ("(x[2] > 1] or sum x > 1", &["syntax", "syntax"]),
        ("abs(abs((x[1] + 1", &["syntax"]),
        ("x[1] > 1) and x[2] >", &["syntax", "syntax"]),
    ] {
        let found =
            faults(&format!("[find]\nx = {{ for = 'i in 1..3', in = '1..9' }}\n[rules]\nit = '{rule}'"));
        assert_eq!(found, Vec::from_iter(expected.iter().map(|code| format!("4 {code}"))), "{rule}");
    }
}

#[test]
fn a_faulty_loop_does_not_hide_its_rule() {
    let text = "[find]\nx = '1..9'\n[rules.'{i} is small']\nfor = 'i in 1..'\nrequire = 'i < xx'";
    assert_eq!(faults(text), ["4 syntax", "5 unknown-name"]);
}

#[test]
fn a_default_does_not_stand_in_for_a_lost_given() {
    let text = "[inputs]\nn = { default = 1 }\n[given]\nn = 2 3\n[find]\nx = '[[1], [2]][n][1]..[5][n + 1]'";
    assert_eq!(faults(text), ["4 toml-syntax"]);
}

/// Takes the closing quote, bracket or brace from one line at a time of some files that we ship.
#[test]
fn one_slip_in_a_sound_file_is_one_error() {
    let folder = Folder::new();
    let mut made = 0;
    let names =
        ["language/numberlink", "language/zebra", "language/water-jugs", "starters/kenken", "starters/maze"];
    for path in names.map(|name| project(&format!("puzzles/{name}.toml"))) {
        let text = std::fs::read_to_string(&path).unwrap();
        let is_entry =
            |line: &str| line.starts_with('[') || line.contains(" = ") && !line.starts_with(['#', ' ']);
        let mut end = 0;
        for line in text.lines() {
            end += line.len() + 1;
            if is_entry(line)
                && line.ends_with(['"', ']', '}'])
                && !line.ends_with("\"\"\"")
                && !line.contains(" # ")
            {
                let name = format!("{}-{end}.toml", path.file_stem().unwrap().to_str().unwrap());
                folder.write(&name, [&text[..end - 2], &text[end - 1..]].concat());
                made += 1;
            }
        }
    }
    let run = folder.run(&["check", "--one-line", "--threads", "1", "."]);
    let strays: Vec<&str> = run.out.lines().filter(|line| !line.ends_with("[toml-syntax]")).collect();
    assert!(made > 50 && strays.is_empty(), "{strays:#?}");
    assert_eq!(run.out.lines().count(), made, "{}", run.out);
}
