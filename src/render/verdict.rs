//! What a run proved, in sentences.

use super::culprits::{bullets, labels};
use crate::diagnostic::{Snippet, harmless, plural, render};
use crate::limits::Halt;
use crate::solve::{Outcome, Status, Want};

pub fn cause(halt: Halt) -> &'static str {
    match halt {
        Halt::Time => "the time limit",
        Halt::Memory => "the memory limit",
        Halt::Interrupt => "an interrupt",
        Halt::Cancelled => "a change to the puzzle",
    }
}

/// The last line of a run. Totals are plain digits, since scripts read them too.
pub fn sentence(outcome: &Outcome) -> String {
    let request = &outcome.request;
    let noun = if request.is_plan { "plan" } else { "solution" };
    let counted = |count: String| format!("{count} {noun}{}", if count == "1" { "" } else { "s" });
    let measure = if request.is_plan { "cost" } else { "objective" };
    let objective = outcome.objective.as_ref().map(|(value, _)| {
        match (outcome.optimal, request.has_objective || outcome.halt.is_some()) {
            (true, _) => format!(
                "{measure} {}, proved the {}",
                harmless(value),
                if outcome.maximizes { "greatest" } else { "least" }
            ),
            (_, true) => format!("{measure} {}, not proved the best", harmless(value)),
            _ => format!("{measure} {}", harmless(value)),
        }
    });
    let with = objective.as_ref().map_or(String::new(), |objective| format!(", with {objective}"));
    let total = outcome.count.as_ref().map(|count| counted(count.to_string()));
    match (outcome.status, outcome.halt, request.want) {
        (Status::Error | Status::Skipped, ..) => String::new(),
        (_, Some(halt), _) => {
            let cause = cause(halt);
            let found = total
                .filter(|_| objective.is_none() || outcome.optimal)
                .map(|total| format!("There are at least {total}{with}; the total is not proved."));
            let best = objective.map(|objective| format!("The best so far has {objective}."));
            format!("Stopped by {cause}. {}", found.or(best).unwrap_or("The answer is not proved.".into()))
        }
        (Status::Unsolvable, _, Want::One | Want::Unique) => "No solution, and that is proved.".into(),
        (Status::Unsolvable, ..) => format!("No solution: proved that there are 0 {noun}s."),
        (.., Want::Unique) if outcome.unique == Some(true) => format!("Solved, and proved unique{with}."),
        (.., Want::Unique) => {
            let how = match (outcome.look_alike, request.is_plan) {
                _ if request.show.is_some() => "",
                (true, true) => "\nThey differ only in what is not shown.",
                (true, false) => "\nThey differ only in unknowns that are not shown; --forced names them.",
                (false, true) => "\nThe places where they differ are marked.",
                (false, false) => {
                    "\nThe places where they differ are marked; --forced shows all that is open."
                }
            };
            format!("Not unique: there are at least two {noun}s{with}.{how}")
        }
        (.., Want::One) => format!("Solved{with}."),
        _ if !outcome.complete => {
            format!("Reached the limit of {}{with}; there may be more.", total.unwrap_or_default())
        }
        _ => {
            let classes =
                if outcome.extra.contains_key("symmetries") { ", up to turns and mirrors" } else { "" };
            objective.map_or(String::new(), |objective| format!("Each has {objective}.\n"))
                + &format!("{} in all{classes}.", total.unwrap_or_default())
        }
    }
}

/// Errors, warnings, and the reasons for a "no".
pub fn diagnostics(outcome: &Outcome, color: bool) -> String {
    let mut parts: Vec<String> =
        outcome.diagnostics.iter().map(|diagnostic| diagnostic.render(color)).collect();
    parts.extend(
        outcome.conflict.as_ref().filter(|culprits| !culprits.is_empty()).map(|_| conflict(outcome, color)),
    );
    let lines = outcome
        .reasons
        .iter()
        .cloned()
        .chain(outcome.surprises.iter().map(|surprise| format!("Not as expected: {surprise}.")));
    parts.extend(
        Some(lines.map(|line| harmless(&line).into_owned() + "\n").collect())
            .filter(|text: &String| !text.is_empty()),
    );
    parts.join("\n")
}

fn conflict(outcome: &Outcome, color: bool) -> String {
    let culprits = outcome.conflict.as_deref().unwrap_or(&[]);
    let mut message = match culprits.len() {
        1 => "this rule cannot hold:".to_string(),
        count => format!("these {} cannot all hold:", plural(count, "rule")),
    };
    message += &bullets(culprits);
    let labels = labels(culprits);
    let help = match (outcome.conflict_minimal, culprits.len()) {
        (false, _) => Some("time ran out before this list could be cut down; some of it may be needless"),
        (_, 1) => None,
        _ => Some("none of them can be spared: change or remove any one, and the others no longer clash"),
    };
    render(
        &Snippet {
            code: Some("conflict".into()),
            warning: false,
            message,
            help: help.map(String::from),
            labels,
        },
        color,
    )
}

pub fn stats(outcome: &Outcome) -> String {
    let (stats, compiling) = (&outcome.stats, outcome.compile_time.min(outcome.seconds));
    format!(
        "nodes: {}\nfailures: {}\npropagations: {}\nmethod: {}\nreading and compiling: {:.4} s\nsearching: {:.4} s\ntotal: {:.4} s\n",
        stats.nodes,
        stats.failures,
        stats.propagations,
        if stats.methods.is_empty() { "none was needed".into() } else { stats.method_names().join(", ") },
        compiling.as_secs_f64(),
        (outcome.seconds - compiling).as_secs_f64(),
        outcome.seconds.as_secs_f64(),
    )
}
