//! The options that several commands share.

use crate::api::{Method, Options, Puzzle, Run, Shard, Strategy, Want};
use crate::process::start_run;
use clap::{Args, ValueEnum};
use std::path::Path;
use std::time::Duration;

#[derive(Args, Clone, Debug)]
pub struct RunArguments {
    /// Replace a given, as in `--set n=12`
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    pub settings: Vec<(String, String)>,
    /// Stop after this long, reading and compiling included: 10s, 500ms, 2m, 1h
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub time_limit: Option<Duration>,
    /// Stop at this much memory: 500M, 2G [default: half the machine's, at most 4G]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    pub memory_limit: Option<usize>,
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

impl RunArguments {
    /// The time runs from this call.
    pub fn start_run(&self) -> Run {
        start_run(self.time_limit, self.memory_limit).threads(self.thread_count())
    }

    /// The puzzle that a FILE argument names, with the givens of `--set`.
    pub fn puzzle(&self, file: &Path) -> Puzzle {
        Puzzle::from_argument(file).set_all(&self.settings)
    }

    pub fn thread_count(&self) -> usize {
        self.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
    }
}

#[derive(Args, Clone, Debug)]
pub struct QuestionArguments {
    /// Find one solution
    #[arg(long, group = "want")]
    one: bool,
    /// List every solution
    #[arg(long, group = "want")]
    all: bool,
    /// Count the solutions
    #[arg(long, group = "want")]
    count: bool,
    /// Find out whether there is exactly one solution
    #[arg(long, group = "want")]
    unique: bool,
    /// List at most N solutions
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..), conflicts_with_all = ["one", "unique"])]
    limit: Option<u64>,
    /// Drop the objective: any solution will do
    #[arg(long)]
    any: bool,
    /// Print only this shown value of each solution
    #[arg(long, value_name = "NAME")]
    show: Option<String>,
    /// Put the solutions in the order of their text
    #[arg(long)]
    sort: bool,
    /// Count turned and mirrored solutions as one
    #[arg(long)]
    distinct: bool,
    /// Backtrack as the textbooks do: unknowns, values and moves in order, and nothing inferred
    #[arg(long, conflicts_with_all = ["learning", "method"])]
    plain: bool,
    /// Clause learning: `off` also switches off every accelerator, leaving backtracking with propagation
    #[arg(long, value_name = "WHEN", default_value = "auto", value_enum)]
    learning: When,
    /// Use this method of search, by its name in `--stats`, as far as it applies; for tests and benchmarks
    #[arg(long, value_name = "NAME", value_parser = strategy, conflicts_with = "learning")]
    method: Option<Strategy>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum When {
    Auto,
    On,
    Off,
}

impl QuestionArguments {
    pub fn options(&self) -> Options {
        let wants = [
            (self.one, Want::One),
            (self.all, Want::All),
            (self.count, Want::Count),
            (self.unique, Want::Unique),
        ];
        Options {
            want: wants
                .into_iter()
                .find_map(|(is_asked, want)| is_asked.then_some(want))
                .or(self.limit.map(|_| Want::All)),
            limit: self.limit,
            any: self.any,
            show: self.show.clone(),
            sort: self.sort,
            distinct: self.distinct,
            plain: self.plain,
            learning: self.method.unwrap_or(match self.learning {
                When::On => Strategy::Learning,
                When::Off => Strategy::Backtracking,
                When::Auto => Strategy::Auto,
            }),
            ..Options::default()
        }
    }
}

fn strategy(name: &str) -> Result<Strategy, String> {
    if name == "hurried" {
        return Ok(Strategy::Hurried);
    }
    Method::named(name).map(Strategy::Forced).ok_or_else(|| {
        let names: Vec<&str> = Method::ALL.iter().map(|method| method.name()).collect();
        format!("the methods are: {}", names.join(", "))
    })
}

pub fn setting(text: &str) -> Result<(String, String), String> {
    let (name, value) = text
        .split_once('=')
        .filter(|(name, _)| !name.trim().is_empty())
        .ok_or("write NAME=VALUE, as in n=12")?;
    Ok((name.trim().into(), value.into()))
}

/// A positive number, times the factor of its unit.
fn measure(text: &str, units: &[(&[&str], f64)]) -> Option<f64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let (_, factor) = units.iter().find(|(names, _)| names.contains(&&*unit.to_lowercase()))?;
    number.trim().parse::<f64>().ok().filter(|&number| number > 0.0).map(|number| number * factor)
}

pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = measure(
        text,
        &[
            (&["", "s", "sec"], 1.0),
            (&["ms"], 1e-3),
            (&["m", "min"], 60.0),
            (&["h"], 3_600.0),
            (&["d"], 86_400.0),
        ],
    );
    seconds
        .map(|seconds| Duration::from_secs_f64(seconds.min(1e9)))
        .ok_or("write a time such as 10s, 500ms, 2m or 1h".into())
}

fn bytes(text: &str) -> Result<usize, String> {
    let units: [(&[&str], f64); 4] = [
        (&["k", "kb", "kib"], 1.0),
        (&["", "m", "mb", "mib"], 1_024.0),
        (&["g", "gb", "gib"], 1_048_576.0),
        (&["t", "tb"], 1_073_741_824.0),
    ];
    measure(text, &units)
        .map(|kilobytes| (kilobytes * 1_024.0) as usize)
        .ok_or("write a size such as 500M or 2G".into())
}

/// `I/N`, where I counts from 1.
pub fn shard(text: &str) -> Result<Shard, String> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| index.trim().parse::<usize>().ok().zip(count.trim().parse().ok()));
    let valid = numbers.filter(|&(index, count)| (1..=count).contains(&index) && count <= 1_000_000);
    valid
        .map(|(index, count)| Shard { index: index - 1, count })
        .ok_or("write I/N with I from 1 to N, as in 2/8".into())
}
