//! Shell completions and the manual page, made from the definition of the command line.

use super::output::{Exit, print};

const EXIT_STATUSES: [(u8, &str); 5] = [
    (0, "Solved. For batch and check: every puzzle was settled, and met its [expect]."),
    (1, "Unsolvable, not unique, not as expected, or a wrong answer. For batch: some [expect] was not met."),
    (2, "A bad file or bad arguments."),
    (3, "A time or memory limit stopped the run."),
    (130, "Interrupted."),
];

pub fn completions(shell: clap_complete::Shell, whole: clap::Command) -> Exit {
    // The generators offer hidden commands too.
    let visible = whole.get_subcommands().filter(|part| !part.is_hide_set()).cloned();
    let mut command = clap::Command::new("gordian").version(env!("CARGO_PKG_VERSION")).subcommands(visible);
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "gordian", &mut script);
    print(&String::from_utf8_lossy(&script))
}

/// One page, with a section for the options of each command.
pub fn manual(command: clap::Command) -> Exit {
    let (mut page, whole) = (Vec::new(), clap_mangen::Man::new(command.clone()));
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    whole.render_synopsis_section(&mut page)?;
    whole.render_description_section(&mut page)?;
    for part in command.get_subcommands().filter(|part| !part.is_hide_set()) {
        let mut options = Vec::new();
        clap_mangen::Man::new(part.clone()).render_options_section(&mut options)?;
        let heading = format!(
            ".SH \"GORDIAN {}\"\n.B gordian {}\n.PP\n{}.",
            part.get_name().to_uppercase(),
            part.clone().render_usage().to_string().trim_start_matches("Usage: "),
            part.get_about().unwrap_or_default()
        );
        page.extend(String::from_utf8_lossy(&options).replacen(".SH OPTIONS", &heading, 1).bytes());
    }
    page.extend(b".SH \"EXIT STATUS\"\n");
    for (status, meaning) in EXIT_STATUSES {
        page.extend(format!(".TP\n.B {status}\n{meaning}\n").bytes());
    }
    print(&String::from_utf8_lossy(&page))
}
