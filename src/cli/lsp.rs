//! `gordian lsp`.

use super::options::duration;
use super::output::Exit;
use crate::lsp::{self, ServerOptions};
use clap::Args;
use std::time::Duration;

#[derive(Args)]
pub struct LspArguments {
    /// Give up the search that follows an edit after this long
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "5s")]
    time_limit: Duration,
    /// Only check files, and never search
    #[arg(long)]
    no_search: bool,
    /// Some editors pass this; there is no other way to connect
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(arguments: &LspArguments) -> Exit {
    Ok(lsp::serve(ServerOptions { time_limit: arguments.time_limit, searches: !arguments.no_search }))
}
