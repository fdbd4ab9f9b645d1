//! Shell completions and the manual page, made from the definition of the command line.

use super::output::{Ending, print};

pub fn completions(shell: clap_complete::Shell, mut command: clap::Command) -> Ending {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "gordian", &mut script);
    print(&String::from_utf8_lossy(&script))
}

/// One page, with a section for the options of each command.
pub fn manual(command: clap::Command) -> Ending {
    let (mut page, whole) = (Vec::new(), clap_mangen::Man::new(command.clone()));
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    whole.render_synopsis_section(&mut page)?;
    whole.render_description_section(&mut page)?;
    for part in command.get_subcommands().filter(|part| !part.is_hide_set()) {
        let mut options = Vec::new();
        clap_mangen::Man::new(part.clone()).render_options_section(&mut options)?;
        let heading = format!(
            ".SH \"GORDIAN {}\"\n{}.",
            part.get_name().to_uppercase(),
            part.get_about().unwrap_or_default()
        );
        page.extend(String::from_utf8_lossy(&options).replacen(".SH OPTIONS", &heading, 1).bytes());
    }
    print(&String::from_utf8_lossy(&page))
}
