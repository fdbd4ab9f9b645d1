//! Standard output and standard error, and how a command ends.

use super::progress;
use crate::api::{Halt, Printable, Status, Style, Verdict};
use crate::diagnostic::{Code, Diagnostic, Fault, Sources};
use crate::process::INTERRUPTED_STATUS;
use crate::save::{self, unwritable};
use std::io::{self, IsTerminal, Write};
use std::path::Path;

/// The exit status, or why the command could not do its work.
pub type Exit = Result<u8, CommandError>;

pub enum CommandError {
    Diagnostic(Box<Diagnostic>),
    /// Writing to standard output failed.
    Output(io::Error),
}

impl From<io::Error> for CommandError {
    fn from(error: io::Error) -> Self {
        CommandError::Output(error)
    }
}

impl From<Box<Diagnostic>> for CommandError {
    fn from(diagnostic: Box<Diagnostic>) -> Self {
        CommandError::Diagnostic(diagnostic)
    }
}

impl From<Box<Fault>> for CommandError {
    fn from(fault: Box<Fault>) -> Self {
        Box::new(Diagnostic::alone(fault, &Sources::default())).into()
    }
}

impl CommandError {
    pub fn option(message: impl Into<String>, help: impl Into<String>) -> Self {
        Fault::unplaced(Code::BadOption, message).help(help).into()
    }

    /// Prints it, and gives the exit status. A closed pipe ends the run quietly.
    pub fn report(self) -> u8 {
        match self {
            CommandError::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => 0,
            CommandError::Output(error) => {
                CommandError::from(unwritable("to standard output", &error)).report()
            }
            CommandError::Diagnostic(diagnostic) => {
                complain(&diagnostic.render(error_style().color));
                2
            }
        }
    }
}

/// The exit status of a question about one puzzle. `is_no` says whether a settled answer is a "no".
pub fn exit_status(verdict: &Verdict, is_no: bool) -> u8 {
    match (verdict.status(), verdict.halt()) {
        (Status::Error, _) => 2,
        (_, Some(Halt::Interrupt)) => INTERRUPTED_STATUS,
        (_, Some(Halt::Cancelled)) => 0,
        (Status::Stopped, _) => 3,
        _ => u8::from(is_no),
    }
}

/// Prints a result as JSON or in words, and gives its exit status.
pub fn present(result: &impl Printable, as_json: bool) -> Exit {
    if as_json {
        print(&(result.json() + "\n"))?;
    } else {
        complain(&result.remarks(error_style()));
        print(&result.text(output_style()))?;
    }
    Ok(exit_status(result.verdict(), result.verdict().status() == Status::Unsolvable))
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

pub fn print(text: &str) -> Exit {
    progress::erase();
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())?;
    out.flush()?;
    Ok(0)
}

/// Writes a file, or standard output for `-`.
pub fn save(path: &Path, text: &str) -> Exit {
    if path == Path::new("-") {
        return print(text);
    }
    save::save(path, text)?;
    Ok(0)
}

/// In lower case.
pub fn extension(path: &Path) -> Option<String> {
    path.extension().map(|extension| extension.to_string_lossy().to_lowercase())
}
