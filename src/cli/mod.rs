//! The command line. Each command has a file that reads its arguments, calls the library and prints.

mod about;
mod batch;
mod bundle;
mod explain;
mod export;
mod generate;
mod import;
mod lsp;
mod merge;
mod one_line;
mod options;
mod output;
mod progress;
mod publish;
mod solve;
mod verify;
mod watch;
mod watchdog;

use crate::api::{collection, kinds};
use crate::host::with_deep_stack;
use crate::process;
use clap::{CommandFactory, Parser, Subcommand};
use output::print;
use std::ffi::OsString;
use std::process::ExitCode;

/// Describe a puzzle in a TOML file; Gordian solves it, counts it, or says what is wrong with it.
///
/// `gordian FILE` is short for `gordian solve FILE`.
#[derive(Parser)]
#[command(name = "gordian", version, arg_required_else_help = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Solve one puzzle
    Solve(solve::SolveArguments),
    /// Report every error and warning in files or folders, without searching
    Check(batch::CheckArguments),
    /// Judge a proposed answer, whole or partial, and name the rules that it breaks
    Verify(verify::VerifyArguments),
    /// Solve a puzzle in small steps that a person can follow, or give a hint
    Explain(explain::ExplainArguments),
    /// Make new puzzles of a kind, each with exactly one answer
    Generate(generate::GenerateArguments),
    /// Write puzzles as one web page, to play and to print as a book
    Publish(publish::PublishArguments),
    /// Solve every puzzle in folders and files, and compare each with its [expect]
    Batch(batch::BatchArguments),
    /// Join the JSON results of all shards of one run
    Merge(merge::MergeArguments),
    /// Turn a link, or another tool's file, into puzzle files
    Import(import::ImportArguments),
    /// Print a puzzle as a link to puzz.link, f-puzzles or SudokuPad
    Export(export::ExportArguments),
    /// Write one puzzle file with its own kinds and data files folded in
    Bundle(bundle::BundleArguments),
    /// Solves the puzzles that `batch` sends it
    #[command(hide = true)]
    Worker,
    /// List the built-in kinds, or describe one
    Kinds {
        /// A built-in kind, or a .toml file of your own
        kind: Option<String>,
        /// Print the built-in kind's own file, to learn from or to copy
        #[arg(long, requires = "kind")]
        source: bool,
    },
    /// Print a starter file for a kind
    New { kind: String },
    /// Help an editor as you type, by the Language Server Protocol on standard input and output
    Lsp(lsp::LspArguments),
    /// Print a JSON Schema of puzzle files, from which editors complete keys
    Schema,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

impl Command {
    /// Whether it has results to print after Ctrl-C. The other commands end at once.
    fn winds_up(&self) -> bool {
        use Command::{Batch, Check, Explain, Generate, Publish, Solve, Verify, Worker};
        matches!(
            self,
            Solve(_) | Check(_) | Verify(_) | Explain(_) | Generate(_) | Publish(_) | Batch(_) | Worker
        )
    }

    /// Gives the exit status.
    fn run(self) -> output::Exit {
        match self {
            Command::Solve(arguments) => solve::run(&arguments),
            Command::Check(arguments) => batch::check(&arguments),
            Command::Verify(arguments) => verify::run(&arguments),
            Command::Explain(arguments) => explain::run(&arguments),
            Command::Generate(arguments) => generate::run(&arguments),
            Command::Publish(arguments) => publish::run(&arguments),
            Command::Batch(arguments) => batch::run(&arguments),
            Command::Merge(arguments) => merge::run(&arguments),
            Command::Import(arguments) => import::run(&arguments),
            Command::Export(arguments) => export::run(&arguments),
            Command::Bundle(arguments) => bundle::run(&arguments),
            Command::Worker => batch::worker(),
            Command::Kinds { kind: None, .. } => print(&kinds::listing(&process::start_run(None, None))?),
            Command::Kinds { kind: Some(kind), source: true } => print(kinds::source(&kind)?),
            Command::Kinds { kind: Some(kind), .. } => {
                print(&kinds::describe(&kind, &process::start_run(None, None))?)
            }
            Command::New { kind } => print(kinds::starter(&kind)?),
            Command::Lsp(arguments) => lsp::run(&arguments),
            Command::Schema => print(&kinds::schema(&process::start_run(None, None))),
            Command::Completions { shell } => about::completions(shell, Cli::command()),
            Command::Man => about::manual(Cli::command()),
        }
    }
}

/// Puts `solve` in front of arguments that start with no command, unless they look like a misspelt one.
fn with_command(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let Some(first) = arguments.get(1).map(|first| first.to_string_lossy().into_owned()) else {
        return arguments;
    };
    let is_command =
        Command::has_subcommand(&first) || ["help", "-h", "--help", "-V", "--version"].contains(&&*first);
    let exists = || std::path::Path::new(&first).exists() || collection::is_built_in_kind(&first);
    let is_puzzle = || first.contains(['.', '/', '\\']) || first.starts_with('-') || exists();
    let is_slip = || {
        crate::diagnostic::closest(&first, Cli::command().get_subcommands().map(clap::Command::get_name))
            .is_some()
    };
    if !is_command && (is_puzzle() || !is_slip()) {
        arguments.insert(1, "solve".into());
    }
    arguments
}

pub fn main() -> ExitCode {
    let cli = Cli::parse_from(with_command(std::env::args_os().collect()));
    let winds_up = cli.command.winds_up();
    let run = || with_deep_stack(|| cli.command.run().unwrap_or_else(output::CommandError::report));
    process::handle_signals();
    let status = if winds_up { process::winding_up(run) } else { run() };
    ExitCode::from(if process::is_interrupted() { process::INTERRUPTED_STATUS } else { status })
}
