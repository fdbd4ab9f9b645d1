//! `gordian solve`.

use super::batch::refuse_faulty;
use super::options::{self, QuestionArguments, RunArguments};
use super::output::{
    CommandError, Exit, complain, error_style, exit_status, extension, output_style, present, print, save,
};
use super::watchdog::guarding;
use super::{progress, watch};
use crate::api::{
    JsonKeys, Layout, LoadedPuzzle, Options, Printable, Query, Report, Run, Shard, Status, TreeLayout,
};
use crate::batch::shard::search_stamp;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct SolveArguments {
    /// A puzzle file, `-` for standard input, or the name of a built-in kind
    file: PathBuf,
    #[command(flatten)]
    question: QuestionArguments,
    #[command(flatten)]
    limits: RunArguments,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Print nodes, failures, propagations and times on standard error
    #[arg(long)]
    stats: bool,
    /// Write the search tree: as text (`-` or .txt), .dot, .svg, or an .html page that plays it
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
    /// Draw the solved puzzle
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Draw the puzzle without its answer, and do not solve it
    #[arg(long, requires = "svg")]
    blank: bool,
    /// Put the title above the picture, and the rules below it
    #[arg(long, requires = "svg")]
    titled: bool,
    /// Search only part I of N; `gordian merge` joins the JSON results
    #[arg(long, value_name = "I/N", value_parser = options::shard, conflicts_with_all = ["distinct", "plain"])]
    shard: Option<Shard>,
    /// Show what all solutions agree on, and which values remain for the rest
    #[arg(long, group = "advice", conflicts_with_all = SEARCH_ONLY)]
    forced: bool,
    /// List the clues that the puzzle does not need to have just one solution
    #[arg(long, group = "advice", conflicts_with_all = SEARCH_ONLY, conflicts_with = "any")]
    spare: bool,
    /// Count the states at each distance from the start, and show a way to one of the farthest
    #[arg(long, group = "advice", conflicts_with_all = NOT_WITH_CENSUS)]
    census: bool,
    /// Compare what the puzzle means with this one: the same solutions, and the same optimum
    #[arg(long, value_name = "KEY", group = "advice", conflicts_with_all = NOT_WITH_KEY)]
    against: Option<PathBuf>,
    /// Run again each time the file, one of its kinds or a data file is saved
    #[arg(long)]
    watch: bool,
}

const SEARCH_ONLY: [&str; 12] =
    ["one", "all", "count", "limit", "show", "sort", "distinct", "stats", "tree", "svg", "shard", "plain"];

const NOT_WITH_CENSUS: [&str; 12] =
    ["one", "all", "count", "unique", "limit", "any", "sort", "distinct", "tree", "blank", "shard", "plain"];

const NOT_WITH_KEY: [&str; 6] = ["any", "show", "tree", "svg", "shard", "stats"];

fn tree_layout(path: &Path) -> Result<TreeLayout, CommandError> {
    match extension(path).as_deref() {
        None | Some("txt") => Ok(TreeLayout::Text),
        Some("dot" | "gv") => Ok(TreeLayout::Dot),
        Some("svg") => Ok(TreeLayout::Svg),
        Some("html" | "htm") => Ok(TreeLayout::Page),
        Some(other) => Err(CommandError::option(
            format!("--tree cannot write a .{other} file"),
            "name an .html page, a .txt, .dot or .svg file, or `-`",
        )),
    }
}

/// A viewer would take the file for a damaged one of the sort that its name promises.
fn check_picture_name(path: &Path) -> Result<(), CommandError> {
    match extension(path).as_deref() {
        Some(other @ ("png" | "jpg" | "jpeg" | "gif" | "pdf" | "toml")) => Err(CommandError::option(
            format!("--svg cannot write a .{other} file"),
            "name a .svg file, which any browser can show and print",
        )),
        _ => Ok(()),
    }
}

pub fn run(arguments: &SolveArguments) -> Exit {
    let SolveArguments { file, json, limits, .. } = arguments;
    arguments.tree.as_deref().map(tree_layout).transpose()?;
    arguments.svg.as_deref().map(check_picture_name).transpose()?;
    if arguments.watch {
        return watch::watch(file, limits, |puzzle, run| ask(arguments, puzzle, run));
    }
    let run = limits.start_run();
    let load = || limits.puzzle(file).load(&run);
    if arguments.forced || arguments.spare || arguments.against.is_some() {
        ask(arguments, &guarding(file, *json, limits, &run, load), &run)
    } else {
        guarding(file, *json, limits, &run, || ask(arguments, &load(), &run))
    }
}

fn ask(arguments: &SolveArguments, puzzle: &LoadedPuzzle, run: &Run) -> Exit {
    let options = arguments.question.options();
    if let Some(key) = &arguments.against {
        return compare(arguments, puzzle, key, run);
    }
    if arguments.forced {
        return present(&progress::searching(run, || puzzle.forced_among(!options.any, run)), arguments.json);
    }
    if arguments.spare {
        let spare = progress::searching(run, || puzzle.spare(run));
        let status = present(&spare, arguments.json)?;
        return Ok(exit_status(spare.verdict(), status == 1 || spare.is_unique() == Some(false)));
    }
    let (shard, tree, check_only) = (arguments.shard, arguments.tree.is_some(), arguments.blank);
    let query = Query::with_options(Options { shard, tree, check_only, census: arguments.census, ..options });
    let report =
        search(arguments, puzzle, &if arguments.svg.is_some() { query.drawn() } else { query }, run)?;
    if arguments.stats {
        complain(&report.statistics());
    }
    if let Some(path) = arguments.svg.as_ref().filter(|_| report.verdict().status() != Status::Error) {
        let help = "add a [draw] table, such as `board = \"x\"` and `values = \"x\"` for a grid of unknowns";
        let svg = if arguments.titled { report.titled_svg() } else { report.svg() };
        save(path, &svg.ok_or_else(|| CommandError::option("--svg has nothing to draw", help))?)?;
    }
    // A shard without a solution says nothing about the puzzle.
    Ok(if shard.is_some() { exit_status(report.verdict(), false) } else { search_status(&report) })
}

/// Prints how the puzzle compares with a key. The result of its own search is only in the JSON.
fn compare(arguments: &SolveArguments, puzzle: &LoadedPuzzle, key: &Path, run: &Run) -> Exit {
    if key == Path::new("-") && arguments.file == key {
        let message = "the puzzle and the key cannot both come from standard input";
        return Err(CommandError::option(message, "save one of the two in a file"));
    }
    let key = match refuse_faulty(key, &arguments.limits) {
        Ok(key) => key,
        Err(status) => return Ok(status),
    };
    let query = Query::with_options(arguments.question.options()).beside_comparison();
    let (comparison, report) =
        progress::searching(run, || (puzzle.compare_with(&key, run), puzzle.solve(&query, run)));
    let comparison = comparison.given(&report);
    if arguments.json {
        print(&(report.json_with(comparison.keys()) + "\n"))?;
    } else {
        complain(&(report.remarks(error_style()) + &comparison.remarks(error_style())));
        print(&comparison.text(output_style()))?;
    }
    Ok(match comparison.matches() {
        _ if report.verdict().status() == Status::Error => 2,
        Some(matches) => u8::from(!matches || !report.surprises().is_empty()),
        None => 3,
    })
}

pub fn search_status(report: &Report) -> u8 {
    let is_no = report.is_unsolvable() || report.is_unique() == Some(false) || !report.surprises().is_empty();
    exit_status(report.verdict(), is_no)
}

/// Prints the solutions, the tree and the verdict.
fn search(
    arguments: &SolveArguments,
    puzzle: &LoadedPuzzle,
    query: &Query,
    run: &Run,
) -> Result<Report, CommandError> {
    let layout = if arguments.json { Layout::Json } else { Layout::Text(output_style()) };
    let mut printing =
        progress::searching(run, || puzzle.start_printing(query, run, layout, progress::stdout()));
    let mut keys = JsonKeys::new();
    if !arguments.json {
        write_tree(arguments, puzzle, printing.report(), run)?;
        complain(&printing.report().remarks(error_style()));
    } else if let Some(shard) = arguments.shard {
        let (hash, stamp) = puzzle.shard_stamp(query, &mut printing);
        keys.insert("shard".into(), search_stamp(shard, hash, stamp));
    }
    let (report, written) = printing.finish(keys);
    written?;
    if arguments.json {
        write_tree(arguments, puzzle, &report, run)?;
    } else if report.shows_one_value() && search_status(&report) != 0 && !arguments.blank {
        complain(&report.text(error_style()));
    }
    Ok(report)
}

fn write_tree(arguments: &SolveArguments, puzzle: &LoadedPuzzle, report: &Report, run: &Run) -> Exit {
    match &arguments.tree {
        Some(path) if report.verdict().status() != Status::Error => {
            save(path, &puzzle.tree(report, tree_layout(path)?, run))
        }
        _ => Ok(0),
    }
}
