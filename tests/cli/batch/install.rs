//! Shell completions and the manual page.

use crate::support::{Folder, gordian};
use std::process::Command;

#[test]
fn every_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let run = gordian(&["completions", shell]);
        assert!(run.status == 0 && run.out.contains("resume") && !run.out.contains("worker"), "{shell}");
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_and_options() {
    let folder = Folder::new();
    folder.write("gordian.bash", gordian(&["completions", "bash"]).out);
    for (words, completed) in [("gordian mer", "merge\n"), ("gordian batch --resu", "--resume\n")] {
        let script = format!(
            "source gordian.bash; COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); \
             _gordian gordian \"${{COMP_WORDS[COMP_CWORD]}}\" \"${{COMP_WORDS[COMP_CWORD - 1]}}\"; echo \"${{COMPREPLY[@]}}\""
        );
        let output =
            Command::new("bash").args(["-c", &script]).current_dir(folder.path("")).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), completed);
    }
}

#[test]
fn the_manual_has_every_command_with_its_options_and_the_exit_statuses() {
    let (manual, help) = (gordian(&["man"]).out, gordian(&["--help"]).out);
    let commands =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> =
        commands.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect();
    assert!(commands.len() >= 8);
    for command in commands {
        let heading = format!(".SH \"GORDIAN {}\"", command.to_uppercase());
        let section = manual.split(&heading).nth(1).expect(command).split("\n.SH").next().unwrap();
        let help = gordian(&[command, "--help"]).out;
        for option in help.lines().map(str::trim).filter(|line| line.starts_with("--")) {
            let option = option.split(' ').next().unwrap().replace('-', "\\-");
            assert!(section.contains(&option), "{command} lacks {option}");
        }
    }
    assert!(
        manual.contains(".TH gordian 1")
            && manual.contains(".SH \"EXIT STATUS\"")
            && !manual.contains("WORKER")
    );
}
