//! `gordian solve`.

use super::options::{self, Limits, Question};
use super::output::{Ending, Failure, complain, error_style, output_style, save};
use super::watchdog::guarding;
use super::{advice, input, progress, watch};
use crate::file::{Loaded, Loader};
use crate::limits::Budget;
use crate::picture::Picture;
use crate::render::json::JsonSink;
use crate::render::text::TextSink;
use crate::render::{svg, tree, verdict};
use crate::solve::{Options, Outcome, Request, Shown, Sink, Status, solve};
use crate::value::Value;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// A puzzle file, `-` for standard input, or the name of a built-in kind
    pub file: PathBuf,
    #[command(flatten)]
    question: Question,
    #[command(flatten)]
    pub limits: Limits,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    /// Print nodes, failures, propagations and times on standard error
    #[arg(long)]
    stats: bool,
    /// Write the search tree: as text (`-` or .txt), .dot or .svg
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
    /// Draw the solved puzzle
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Draw the puzzle without its answer, and do not solve it
    #[arg(long, requires = "svg")]
    blank: bool,
    /// Search only part I of N; `gordian merge` joins the JSON results
    #[arg(long, value_name = "I/N", value_parser = options::shard, conflicts_with = "distinct")]
    shard: Option<(usize, usize)>,
    /// Show what all solutions agree on, and which values remain for the rest
    #[arg(long, group = "advice", conflicts_with_all = SEARCH_ONLY)]
    forced: bool,
    /// List the clues that the puzzle does not need to have just one solution
    #[arg(long, group = "advice", conflicts_with_all = SEARCH_ONLY, conflicts_with = "any")]
    spare: bool,
    /// Run again each time the file, one of its kinds or a data file is saved
    #[arg(long)]
    watch: bool,
}

const SEARCH_ONLY: [&str; 11] =
    ["one", "all", "count", "limit", "show", "sort", "distinct", "stats", "tree", "svg", "shard"];

/// Passes solutions on, and keeps what is needed of the first ones.
struct Drawn<'a> {
    inner: &'a mut dyn Sink,
    is_wanted: bool,
    pictures: Option<Vec<(String, Picture)>>,
    /// The shown values of the first two solutions.
    entries: Vec<Vec<(String, Value)>>,
}

impl Sink for Drawn<'_> {
    fn begin(&mut self, request: &Request) {
        self.inner.begin(request);
    }

    fn solution(&mut self, shown: &Shown) -> bool {
        if self.entries.len() < 2 {
            self.entries.push(shown.entries.clone());
        }
        if self.is_wanted && self.pictures.is_none() {
            self.pictures = Some(shown.pictures.clone());
            if !self.inner.wants_pictures(&shown.entries) {
                return self.inner.solution(&Shown { pictures: Vec::new(), ..shown.clone() });
            }
        }
        self.inner.solution(shown)
    }

    fn wants_pictures(&self, entries: &[(String, Value)]) -> bool {
        self.is_wanted && self.pictures.is_none() || self.inner.wants_pictures(entries)
    }

    fn longest_side(&self) -> usize {
        if self.is_wanted { usize::MAX } else { self.inner.longest_side() }
    }

    fn wants_blank(&self) -> bool {
        self.is_wanted
    }

    fn wants_every_entry(&self) -> bool {
        self.inner.wants_every_entry()
    }

    fn streams_plans(&self) -> bool {
        self.inner.streams_plans()
    }

    fn plan_move(&mut self, say: &str) -> bool {
        self.inner.plan_move(say)
    }
}

fn tree_writer(path: &Path) -> Result<fn(&crate::solve::LabelledTree) -> String, Failure> {
    match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
        None | Some("txt") => Ok(tree::text),
        Some("dot" | "gv") => Ok(tree::dot),
        Some("svg") => Ok(tree::svg),
        Some(other) => Err(Failure::option(
            format!("--tree cannot write a .{other} file"),
            "name a .txt, .dot or .svg file, or `-`",
        )),
    }
}

/// A viewer would take the file for a damaged one of the sort that its name promises.
fn check_picture_name(path: &Path) -> Result<(), Failure> {
    match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
        Some(other @ ("png" | "jpg" | "jpeg" | "gif" | "pdf" | "toml")) => Err(Failure::option(
            format!("--svg cannot write a .{other} file"),
            "name a .svg file, which any browser can show and print",
        )),
        _ => Ok(()),
    }
}

pub fn run(arguments: &Arguments) -> Ending {
    arguments.tree.as_deref().map(tree_writer).transpose()?;
    arguments.svg.as_deref().map(check_picture_name).transpose()?;
    if arguments.watch {
        return watch::watch(&arguments.file, &arguments.limits, |loaded, budget| {
            once(arguments, loaded, budget)
        });
    }
    let budget = arguments.limits.budget();
    let Arguments { file, json, limits, .. } = arguments;
    let load = || input::load(&mut Loader::default(), file, &limits.settings, &budget);
    if arguments.forced || arguments.spare {
        once(arguments, &guarding(file, *json, limits, &budget, load), &budget)
    } else {
        guarding(file, *json, limits, &budget, || once(arguments, &load(), &budget))
    }
}

fn once(arguments: &Arguments, loaded: &Loaded, budget: &Budget) -> Ending {
    let options = arguments.question.options(arguments.limits.thread_count());
    if arguments.forced {
        return advice::show_forced(arguments, &options, loaded, budget);
    } else if arguments.spare {
        return advice::show_spare(arguments, &options, loaded, budget);
    }
    let options = Options {
        shard: arguments.shard,
        tree: arguments.tree.is_some(),
        check_only: arguments.blank,
        ..options
    };
    let search = |sink: &mut dyn Sink| {
        let mut sink =
            Drawn { inner: sink, is_wanted: arguments.svg.is_some(), pictures: None, entries: Vec::new() };
        let mut outcome = progress::showing(
            || progress::search_line(budget),
            || solve(loaded, &[], &options, budget, &mut sink),
        );
        outcome.look_alike = matches!(&sink.entries[..], [first, second] if first == second);
        (outcome, sink.pictures.unwrap_or_default())
    };
    let (outcome, pictures) = if arguments.json {
        let mut sink = JsonSink::new(progress::stdout(), &arguments.file.to_string_lossy());
        sink.sort_keys = arguments.shard.map(|_| Vec::new());
        let (mut outcome, pictures) = search(&mut sink);
        if let Some(sort_keys) = sink.sort_keys.take() {
            let stamp = crate::batch::shard::stamp(loaded, &options, &outcome, sort_keys);
            outcome.extra.insert("shard".into(), stamp);
        }
        sink.finish(&outcome)?;
        write_tree(arguments, &outcome)?;
        (outcome, pictures)
    } else {
        let mut sink = TextSink::new(progress::stdout(), output_style());
        let (outcome, pictures) = search(&mut sink);
        write_tree(arguments, &outcome)?;
        complain(&verdict::diagnostics(&outcome, error_style().color));
        let closing: Vec<String> =
            verdict::sentence(&outcome).lines().filter(|_| !arguments.blank).map(String::from).collect();
        sink.finish(&closing)?;
        if outcome.request.show.is_some() && outcome.exit_status(false) != 0 {
            closing.iter().for_each(|line| complain(&format!("{line}\n")));
        }
        (outcome, pictures)
    };
    if arguments.stats {
        complain(&verdict::stats(&outcome));
    }
    if let Some(path) = arguments.svg.as_ref().filter(|_| outcome.status != Status::Error) {
        let drawing = if pictures.is_empty() {
            outcome.blank.as_ref().map(svg::picture)
        } else {
            Some(svg::strip(&pictures))
        };
        let missing = || {
            Failure::option(
                "--svg has nothing to draw",
                "add a [draw] table, such as `board = \"x\"` and `values = \"x\"` for a grid of unknowns",
            )
        };
        save(path, &drawing.ok_or_else(missing)?)?;
    }
    Ok(outcome.exit_status(arguments.shard.is_some()))
}

fn write_tree(arguments: &Arguments, outcome: &Outcome) -> Ending {
    let Some(path) = arguments.tree.as_ref().filter(|_| outcome.status != Status::Error) else {
        return Ok(0);
    };
    let bare =
        crate::solve::LabelledTree { root: "start (no search was needed)".into(), tree: Default::default() };
    save(path, &tree_writer(path)?(outcome.tree.as_ref().unwrap_or(&bare)))
}
