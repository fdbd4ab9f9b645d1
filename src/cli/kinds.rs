//! `gordian kinds` and `gordian new`.

use super::output::{Ending, Failure, print};
use crate::diagnostic::{Code, Fault, Faults, Span, harmless};
use crate::file::{Loaded, Loader, Origin, Program, kinds};
use crate::limits::Budget;
use std::fmt::Write;

fn unknown(name: &str) -> Failure {
    let fault =
        Fault::new(Code::UnknownKind, Span::NONE, format!("there is no built-in kind called \"{name}\""));
    fault.suggest(name, kinds::names(), "`gordian kinds` lists them").into()
}

fn load(name: &str) -> Result<Loaded, Failure> {
    let origin = if name.ends_with(".toml") {
        Origin::Path(name.into())
    } else {
        Origin::kind(kinds::find(name).ok_or_else(|| unknown(name))?.0)
    };
    let loaded = Loader::default().load(&origin, &[], &Budget::new(None, None));
    match loaded.faults.resolve(&loaded.sources, Span::NONE).into_iter().find(|fault| !fault.is_warning()) {
        Some(error) => Err(error.into()),
        None => Ok(loaded),
    }
}

fn heading(loaded: &Loaded) -> (&str, &str) {
    let last = |text: fn(&crate::file::document::Document) -> &Option<String>| {
        loaded.documents.iter().rev().find_map(|document| text(document).as_deref()).unwrap_or("")
    };
    (last(|document| &document.title), last(|document| &document.about))
}

pub fn describe(name: Option<&str>) -> Ending {
    let Some(name) = name else {
        let line = |name: &str| Ok(format!("{name:<16}{}\n", heading(&load(name)?).0));
        return print(&kinds::names().into_iter().map(line).collect::<Result<String, Failure>>()?);
    };
    let loaded = load(name)?;
    let (program, (title, about)) = (Program::new(&loaded, &[], &mut Faults::default()), heading(&loaded));
    let mut out = format!("{name}: {title}\n\n{}\n", about.trim());
    let input = |input: crate::file::In<crate::file::document::Input>| {
        let need = match (&input.item.default, input.item.optional) {
            (Some(default), _) => format!("default {}", default.quoted()),
            (None, optional) => if optional { "optional" } else { "required" }.into(),
        };
        let types = if input.item.types.is_empty() { "any".into() } else { input.item.types.join(" or ") };
        format!("{} ({types}, {need}): {}", input.name, input.item.about)
    };
    let generate = loaded.documents.iter().flat_map(|document| &document.generate.options);
    let sections: [(&str, Vec<String>); 7] = [
        ("Inputs, under [given]", program.data.values().filter_map(|datum| datum.input).map(input).collect()),
        (
            if program.is_plan { "State" } else { "Unknowns" },
            program.public_variables().into_iter().map(|at| program.variables[at].name.into()).collect(),
        ),
        (
            "Definitions",
            program
                .definitions
                .iter()
                .filter(|it| !it.name.starts_with('_'))
                .map(|it| loaded.sources.text(it.span).trim_matches('"').into())
                .collect(),
        ),
        ("Moves", program.moves.iter().map(|each| each.name.into()).collect()),
        ("Rules", program.rules.iter().map(|rule| rule.name.into()).collect()),
        ("Shows", program.show.iter().map(|entry| entry.name.into()).collect()),
        (
            "Options of `gordian generate`",
            generate
                .map(|option| format!("{} (default {})", option.name, loaded.sources.text(option.item.span)))
                .collect(),
        ),
    ];
    for (heading, lines) in sections.iter().filter(|section| !section.1.is_empty()) {
        let _ = writeln!(out, "\n{heading}:\n  {}", lines.join("\n  "));
    }
    print(&harmless(&out))
}

pub fn starter(name: &str) -> Ending {
    print(kinds::starter(name).ok_or_else(|| unknown(name))?)
}
