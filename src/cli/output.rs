//! Standard output and standard error, and how a command ends.

use crate::diagnostic::{Code, Diagnostic, Fault, Sources, Span};
use crate::render::Style;
use crate::save::unwritable;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

/// The exit status, or why the command could not do its work.
pub type Ending = Result<u8, Failure>;

pub enum Failure {
    Diagnostic(Box<Diagnostic>),
    /// Writing to standard output failed.
    Output(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Failure::Output(error)
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Failure::Diagnostic(Box::new(diagnostic))
    }
}

impl From<Box<Fault>> for Failure {
    fn from(fault: Box<Fault>) -> Self {
        Diagnostic::alone(fault, &Sources::default()).into()
    }
}

impl Failure {
    pub fn option(message: impl Into<String>, help: impl Into<String>) -> Self {
        Fault::new(Code::BadOption, Span::NONE, message).help(help).into()
    }

    /// Prints it, and gives the exit status. A closed pipe ends the run quietly.
    pub fn report(self) -> u8 {
        match self {
            Failure::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => 0,
            Failure::Output(error) => Failure::from(unwritable("to standard output", &error)).report(),
            Failure::Diagnostic(diagnostic) => {
                complain(&diagnostic.render(error_style().color));
                2
            }
        }
    }
}

fn style(is_terminal: bool) -> Style {
    let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    let is_dumb = is_terminal && variable("TERM").as_deref() == Some("dumb");
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable);
    let is_narrow = locale.is_some_and(|locale| !locale.to_lowercase().replace('-', "").contains("utf8"));
    Style { color: is_terminal && !is_dumb && variable("NO_COLOR").is_none(), ascii: is_dumb || is_narrow }
}

pub fn output_style() -> Style {
    style(io::stdout().is_terminal())
}

pub fn error_style() -> Style {
    style(io::stderr().is_terminal())
}

/// Writes to standard error, where a failure has nowhere to be reported.
pub fn complain(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

pub fn print(text: &str) -> Ending {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())?;
    Ok(out.flush().map(|()| 0)?)
}

/// Writes a file, or standard output for `-`.
pub fn save(path: &Path, text: &str) -> Ending {
    if path == Path::new("-") {
        return print(text);
    }
    crate::save::save(path, text)?;
    Ok(0)
}
