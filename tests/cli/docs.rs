//! Runs the examples of the README and the manual.
//!
//! A block with `title="NAME"` is saved under that name, in a folder that belongs to its page. In a `console`
//! block each `$` line is run there, and must print the lines below it: `...` stands for any lines,
//! and `[..]` for any text.

use crate::support::{Folder, Run, files_in, project};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

fn pages() -> Vec<PathBuf> {
    [vec![project("README.md")], files_in("docs", "md")].concat()
}

/// Each fenced block: what follows its opening fence, and its lines.
fn blocks(page: &str) -> Vec<(&str, Vec<&str>)> {
    let (mut lines, mut blocks) = (page.lines(), Vec::new());
    while let Some(opening) = lines.find(|line| line.starts_with("```")) {
        let (fence, info) = opening.split_at(opening.len() - opening.trim_start_matches('`').len());
        blocks.push((info, lines.by_ref().take_while(|line| *line != fence).collect()));
    }
    blocks
}

fn line_matches(pattern: &str, line: &str) -> bool {
    let Some((start, rest)) = pattern.split_once("[..]") else {
        return pattern.trim_end() == line.trim_end();
    };
    line.strip_prefix(start).is_some_and(|line| {
        (0..=line.len()).any(|at| line.get(at..).is_some_and(|tail| line_matches(rest, tail)))
    })
}

fn lines_match(patterns: &[&str], lines: &[&str]) -> bool {
    match (patterns, lines) {
        (["...", rest @ ..], _) => (0..=lines.len()).any(|at| lines_match(rest, &lines[at..])),
        ([pattern, rest @ ..], [line, tail @ ..]) => line_matches(pattern, line) && lines_match(rest, tail),
        _ => patterns.iter().chain(lines).all(|line| line.trim().is_empty()),
    }
}

fn output_of(command: &str, folder: &Folder) -> String {
    let binaries = Path::new(env!("CARGO_BIN_EXE_gordian")).parent().unwrap();
    let output = Command::new("sh")
        .args(["-c", &format!("exec 2>&1; {command}")])
        .current_dir(folder.path(""))
        .env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()))
        .env("LC_ALL", "C.UTF-8")
        .stdin(Stdio::null())
        .output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

/// Gives the number of commands, and adds a report for each that printed something else.
fn run_page(path: &Path, faults: &mut Vec<String>) -> usize {
    let (page, folder, mut commands) = (std::fs::read_to_string(path).unwrap(), Folder::new(), 0);
    let copy = Command::new("cp").arg("-R").arg(project("puzzles")).arg(folder.path("")).status();
    assert!(copy.unwrap().success());
    for (info, lines) in blocks(&page) {
        if let Some((_, name)) = info.split_once("title=") {
            folder.write(name.trim_matches('"'), lines.join("\n") + "\n");
        }
        for example in lines.chunk_by(|_, next| !next.starts_with("$ ")).filter(|_| info == "console") {
            let printed = output_of(&example[0][2..], &folder);
            if !lines_match(&example[1..], &printed.lines().collect::<Vec<_>>()) {
                faults.push(format!(
                    "{}:\n{}\n-- but it printed:\n{printed}",
                    path.display(),
                    example.join("\n")
                ));
            }
            commands += 1;
        }
    }
    commands
}

#[test]
#[cfg(unix)]
fn examples_print_what_the_pages_say() {
    let mut faults = Vec::new();
    let only = std::env::var("GORDIAN_PAGE").unwrap_or_default();
    let chosen =
        pages().into_iter().filter(|path| path.file_name().unwrap().to_string_lossy().contains(&only));
    let commands: usize = chosen.map(|path| run_page(&path, &mut faults)).sum();
    assert!(commands > 0 && faults.is_empty(), "{}", faults.join("\n"));
}

/// `cargo run OPTIONS -- ARGUMENTS` builds the program that is tested here, and gives it the arguments.
#[test]
fn the_first_command_of_the_readme_solves_its_puzzle() {
    let readme = std::fs::read_to_string(project("README.md")).unwrap();
    let command = blocks(&readme)[0].1[0].split('#').next().unwrap().trim().to_string();
    let (cargo, arguments) = command.split_once(" -- ").unwrap();
    let profile = cargo.strip_prefix("cargo run --profile ").unwrap();
    let manifest = std::fs::read_to_string(project("Cargo.toml")).unwrap();
    assert!(manifest.contains(&format!("[profile.{profile}]")));
    let arguments: Vec<_> = arguments.split(' ').collect();
    let run = Run::from(Folder::new().command(&arguments).current_dir(project("")).output().unwrap());
    assert_eq!((run.status, &*run.err), (0, ""));
    assert!(run.out.ends_with("Solved, and proved unique.\n"), "{}", run.out);
}

#[test]
fn links_lead_to_files() {
    for path in pages() {
        let page = std::fs::read_to_string(&path).unwrap();
        let prose = page.split('`').step_by(2).collect::<String>();
        let targets = ["](", "src=\""].into_iter().flat_map(|opening| prose.split(opening).skip(1));
        for target in targets.map(|rest| rest.split([')', '"', '#']).next().unwrap()) {
            let exists = target.contains("://") || path.parent().unwrap().join(target).exists();
            assert!(exists, "{} links to {target}", path.display());
        }
    }
}
