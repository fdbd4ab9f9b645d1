//! What every command owes its user: whole files, an end on Ctrl-C, and output that cannot steer a terminal.

use crate::support::{Folder, Run};
use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Child, Command, Stdio};

const SUDOKU: &str = "530070000600195000098000060800060003400803001700020006060000280000419005000080079\n";

fn names(folder: &Folder) -> Vec<String> {
    let entries = walkdir::WalkDir::new(folder.path("")).sort_by_file_name().into_iter();
    entries.map(|entry| entry.unwrap().path().display().to_string()).collect()
}

/// Runs a line of the shell, in which `$0` is the program.
fn shell(folder: &Folder, line: &str) -> Run {
    let mut command = Command::new("sh");
    command.args(["-c", line, env!("CARGO_BIN_EXE_gordian")]).current_dir(folder.path(""));
    command.stdin(Stdio::null()).output().unwrap().into()
}

#[test]
fn a_failed_write_keeps_the_older_file_and_leaves_no_fragment() {
    for (arguments, file) in [
        ("queens --svg a.svg", "a.svg"),
        ("queens --tree a.dot", "a.dot"),
        ("explain queens --report a.html", "a.html"),
        ("generate sudoku --seed 1 --out . --force", "sudoku-0001.toml"),
        ("import one.sdk --out . --force", "one.toml"),
        ("batch one.sdk --report a.csv", "a.csv"),
    ] {
        for older in [Some("old"), None] {
            let folder = Folder::new();
            folder.write("one.sdk", SUDOKU);
            if let Some(older) = older {
                folder.write(file, older);
            }
            let before = names(&folder);
            let run = shell(&folder, &format!("ulimit -f 0; exec \"$0\" {arguments}"));
            assert!(run.status == 2 && run.err.contains("cannot write"), "{arguments}: {}", run.err);
            assert_eq!(names(&folder), before, "{arguments}");
            assert_eq!(fs::read_to_string(folder.path(file)).ok().as_deref(), older, "{arguments}");
        }
    }
}

#[test]
fn links_are_followed_and_permissions_kept() {
    let folder = Folder::new();
    folder.write("real/old.svg", "old").write("links/.keep", "");
    fs::set_permissions(folder.path("real/old.svg"), Permissions::from_mode(0o640)).unwrap();
    for name in ["old.svg", "new.svg"] {
        let link = format!("links/{name}");
        symlink(format!("../real/{name}"), folder.path(&link)).unwrap();
        assert_eq!(folder.run(&["queens", "--svg", &link]).status, 0);
        assert!(folder.path(&link).is_symlink() && folder.read(&format!("real/{name}")).contains("<svg"));
    }
    assert_eq!(fs::metadata(folder.path("real/old.svg")).unwrap().permissions().mode() & 0o777, 0o640);
    symlink("loop.svg", folder.path("loop.svg")).unwrap();
    assert_eq!(folder.run(&["queens", "--svg", "loop.svg"]).status, 2);
    assert_eq!(folder.run(&["queens", "--svg", &format!("{}.svg", "n".repeat(250))]).status, 0);
}

#[test]
fn standard_output_and_pipes_are_written_and_not_replaced() {
    let folder = Folder::new();
    shell(&folder, "{ \"$0\" queens --svg /dev/stdout; echo after; } > all.txt");
    let all = folder.read("all.txt");
    assert!(all.contains("Solved.\n") && all.ends_with("</svg>\nafter\n"), "{all}");
    folder.write("one.sdk", SUDOKU);
    let run =
        shell(&folder, "mkfifo r.xml; cat r.xml & \"$0\" batch one.sdk --report r.xml > /dev/null; wait");
    assert!(
        run.out.contains("tests=\"1\"") && run.out.ends_with("</testsuites>\n"),
        "{}{}",
        run.out,
        run.err
    );
    assert!(!folder.path("r.xml").is_file());
}

fn interrupt(mut child: Child) -> Option<i32> {
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    // Standard input stays open, so that only the signal can end the command.
    let _input = child.stdin.take();
    child.wait().unwrap().code()
}

#[test]
fn ctrl_c_ends_every_command_that_waits_for_its_input() {
    for line in
        ["import -", "bundle -", "solve -", "check -", "batch -", "merge -", "verify queens -", "explain -"]
    {
        let (folder, arguments) = (Folder::new(), line.split(' ').collect::<Vec<_>>());
        let mut command = folder.command(&arguments);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
        // This is more than a pipe holds, so the command has begun to read once it is written.
        child.stdin.as_mut().unwrap().write_all(format!("{{{}", " ".repeat(1 << 20)).as_bytes()).unwrap();
        assert_eq!(interrupt(child), Some(130), "{line}");
    }
}

#[test]
fn ctrl_c_stops_import_between_whole_files() {
    let folder = Folder::new();
    folder.write("many.sdm", SUDOKU.repeat(30_000));
    let mut child = folder.command(&["import", "many.sdm", "--out", "all"]).spawn().unwrap();
    while File::open(folder.path("all/many-00001.toml")).is_err() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    assert_eq!(interrupt(child), Some(130));
    let first = folder.read("all/many-00001.toml");
    for entry in fs::read_dir(folder.path("all")).unwrap() {
        let path = entry.unwrap().path();
        assert!(path.extension().unwrap() == "toml", "{}", path.display());
        assert_eq!(fs::read_to_string(path).unwrap().lines().count(), first.lines().count());
    }
}

#[test]
fn no_command_prints_a_control_character_from_a_file() {
    const ODD: &str = "\u{9b}31m\u{85}";
    let folder = Folder::new();
    let kind = format!(
        "# {ODD}\ntitle = '{ODD}'\nabout = \"{ODD}\\u001b\"\n[given]\nword = {{ file = 'word.txt' }}\n\
         [find]\nx = '[word, \"{ODD}\"]'\n[rules]\n'{ODD}' = '''\nx != \"{ODD}\"'''\n"
    );
    folder
        .write("kind.toml", &kind)
        .write("word.txt", format!("\u{1b}[2J{ODD}"))
        .write("puzzle.toml", format!("# {ODD}\nkind = 'kind.toml'\n[show]\n'{ODD}' = '[x, \"{ODD}\"]'\n"))
        .write("clash.toml", format!("{kind}never = 'x != word'\n"))
        .write(&format!("broken{ODD}.toml"), format!("[rules]\n'{ODD}' = '{ODD}'\n"))
        .write("answer.toml", format!("x = '{ODD}'\n"));
    let shard = folder.run(&["puzzle.toml", "--json", "--shard", "1/1"]).json();
    folder.write("shard.json", shard.to_string());
    for line in [
        "solve puzzle.toml",
        "solve puzzle.toml --json",
        "solve puzzle.toml --forced",
        "solve puzzle.toml --spare",
        "solve puzzle.toml --tree -",
        "solve clash.toml",
        "explain puzzle.toml",
        "verify puzzle.toml answer.toml",
        "bundle puzzle.toml",
        "bundle kind.toml",
        "kinds kind.toml",
        "check .",
        "batch .",
        "batch . --json",
        "merge shard.json",
    ] {
        let run = folder.run(&line.split(' ').collect::<Vec<_>>());
        let printed = run.out + &run.err;
        assert!(!printed.is_empty() && (run.status < 2 || line.contains(" .")), "{line}: {printed}");
        assert!(!printed.contains(|c: char| c.is_control() && c != '\n'), "{line}: {printed:?}");
    }
    folder.write("far/bundle.toml", folder.run(&["bundle", "puzzle.toml"]).out);
    assert_eq!(folder.run(&["far/bundle.toml", "--json"]).json()["solutions"], shard["solutions"]);
}
