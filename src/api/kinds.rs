//! The built-in kinds, and descriptions of any kind.

use super::{Puzzle, Run};
use crate::diagnostic::{Code, Diagnostic, Fault, Faults, Sources, Span, harmless};
use crate::file::document::{Document, Input};
use crate::file::keys::Keyword;
use crate::file::{In, Loaded, Program, kinds};
use std::fmt::Write;

/// The columns that a description may take.
const PAGE: usize = 100;

type Described<T> = Result<T, Box<Diagnostic>>;

/// A built-in kind's own file.
pub fn source(name: &str) -> Described<&'static str> {
    kinds::find(name).map(|(_, text)| text).ok_or_else(|| unknown(name))
}

pub fn starter(name: &str) -> Described<&'static str> {
    kinds::starter(name).ok_or_else(|| unknown(name))
}

/// Of a built-in kind, or of a file that ends in `.toml`.
pub fn describe(name: &str, run: &Run) -> Described<String> {
    Ok(harmless(&description(name, &load(name, run)?)).into_owned())
}

/// A JSON Schema of puzzle files.
pub fn schema(run: &Run) -> String {
    format!("{:#}\n", crate::render::schema::schema(&run.budget()))
}

fn unknown(name: &str) -> Box<Diagnostic> {
    let fault = Fault::unplaced(Code::UnknownKind, format!("there is no built-in kind called \"{name}\""));
    let fault = fault.suggest(name, kinds::names(), "`gordian kinds` lists them");
    Box::new(Diagnostic::alone(fault, &Sources::default()))
}

fn load(name: &str, run: &Run) -> Described<Loaded> {
    let puzzle = match kinds::find(name) {
        _ if name.ends_with(".toml") => Puzzle::from_path(name),
        Some((spelling, _)) => Puzzle::of_kind(spelling),
        None => return Err(unknown(name)),
    };
    let loaded = puzzle.load(run).loaded;
    match loaded.faults.resolve(&loaded.sources, Span::NONE).into_iter().find(|fault| !fault.is_warning()) {
        Some(error) => Err(Box::new(error)),
        None => Ok(loaded),
    }
}

/// A text of the last file that has it.
fn latest(loaded: &Loaded, text: fn(&Document) -> &Option<String>) -> &str {
    loaded.documents.iter().rev().find_map(|document| text(document).as_deref()).unwrap_or("")
}

/// Each built-in kind with its title.
pub fn listing(run: &Run) -> Described<String> {
    let line = |name: &str| Ok(format!("{name:<16}{}\n", latest(&load(name, run)?, |it| &it.title)));
    let lines = kinds::names().into_iter().map(line).collect::<Described<String>>()?;
    Ok(lines + "\n`gordian kinds KIND` describes one, and `gordian new KIND` prints a file to start from.\n")
}

fn input_line(input: In<Input>) -> String {
    let need = match (&input.item.default, input.item.optional) {
        (Some(default), _) => format!("default {}", default.quoted()),
        (None, true) => "optional".into(),
        (None, false) => "required".into(),
    };
    let types = if input.item.types.is_empty() {
        "any".into()
    } else {
        Vec::from_iter(input.item.types.iter().map(|sort| sort.name())).join(" or ")
    };
    let about = if input.item.about.is_empty() { String::new() } else { format!(": {}", input.item.about) };
    format!("{} ({types}, {need}){about}", input.name)
}

/// All that a file which uses the kind can give, mention or switch off.
fn sections(loaded: &Loaded) -> [(&'static str, Vec<String>); 7] {
    let (program, written) =
        (Program::new(loaded, &[], &mut Faults::default()), |span| loaded.sources.text(span));
    let mut inputs: Vec<_> = program.data.values().filter_map(|datum| datum.input).collect();
    inputs.sort_by_key(|input| input.item.optional || input.item.default.is_some());
    let variables = program.public_variables().into_iter().map(|at| program.variables[at].name.into());
    let definitions =
        program.definitions.iter().filter(|it| !it.name.starts_with('_') && !loaded.is_shared(it.document));
    let options = loaded.documents.iter().flat_map(|document| &document.generate.options);
    [
        ("Inputs, under [given]", inputs.into_iter().map(input_line).collect()),
        (if program.is_plan { "State" } else { "Unknowns" }, variables.collect()),
        ("Definitions", definitions.map(|it| written(it.span).trim_matches('"').into()).collect()),
        ("Moves", program.moves.iter().map(|each| each.name.into()).collect()),
        ("Rules", program.rules.iter().map(|rule| rule.name.into()).collect()),
        ("Shows", program.show.iter().map(|entry| entry.name.into()).collect()),
        (
            "Options of `gordian generate`",
            options
                .map(|option| format!("{} (default {})", option.name, written(option.item.span)))
                .collect(),
        ),
    ]
}

fn description(name: &str, loaded: &Loaded) -> String {
    let mut out = [name, latest(loaded, |it| &it.title)].join(": ").trim_end_matches(": ").to_string() + "\n";
    let about = latest(loaded, |it| &it.about).trim();
    if !about.is_empty() {
        let _ = writeln!(out, "\n{}", textwrap::fill(about, PAGE));
    }
    let hanging = textwrap::Options::new(PAGE).initial_indent("  ").subsequent_indent("      ");
    for (heading, lines) in sections(loaded).iter().filter(|(_, lines)| !lines.is_empty()) {
        let _ = writeln!(out, "\n{heading}:");
        out.extend(lines.iter().map(|line| textwrap::fill(line, &hanging) + "\n"));
    }
    out
}
