//! What a run proved, in sentences.

use super::culprits::{bullets, labels};
use crate::diagnostic::{Snippet, harmless, plural, render, shortened};
use crate::limits::Halt;
use crate::solve::{Census, PlanBound, SolutionCount, Status, Verdict, Want};

pub fn cause(halt: Halt) -> &'static str {
    match halt {
        Halt::Time => "the time limit",
        Halt::Memory => "the memory limit",
        Halt::Interrupt => "an interrupt",
        Halt::Cancelled => "a change to the puzzle",
    }
}

/// The last line of a run. Totals are plain digits, since scripts read them too.
pub fn sentence(verdict: &Verdict, found: &SolutionCount) -> String {
    let request = &verdict.request;
    let noun = if request.is_plan { "plan" } else { "solution" };
    let counted = |count: String| format!("{count} {noun}{}", if count == "1" { "" } else { "s" });
    let measure = if request.is_plan { "cost" } else { "objective" };
    let objective = verdict.objective.as_ref().map(|(value, _)| {
        match (verdict.optimal, request.has_objective || verdict.halt.is_some()) {
            (true, _) => format!(
                "{measure} {}, proved the {}",
                harmless(value),
                if verdict.maximizes { "greatest" } else { "least" }
            ),
            (_, true) => format!("{measure} {}, not proved the best", harmless(value)),
            _ => format!("{measure} {}", harmless(value)),
        }
    });
    let with = objective.as_ref().map_or(String::new(), |objective| format!(", with {objective}"));
    let total = found.count.as_ref().map(|count| counted(count.to_string()));
    match (verdict.status, verdict.halt, request.want) {
        (Status::Error | Status::Skipped, ..) => String::new(),
        (_, halt, _) if let Some(census) = &found.census => census_text(census, halt),
        (_, Some(halt), _) => {
            let cause = cause(halt);
            let bound = found.plan_bound.as_ref().map(|bound| match bound {
                PlanBound::Moves(moves) => format!("No plan has fewer than {moves} moves."),
                PlanBound::Cost(cost, _) => format!("No plan costs less than {}.", harmless(cost)),
            });
            let side = if verdict.maximizes { "above" } else { "below" };
            let bound = bound.or(verdict
                .bound
                .as_ref()
                .map(|(bound, _)| format!("No solution has an objective {side} {bound}.")));
            let estimate =
                found.count_estimate().map(|about| format!("By a rough estimate, it is about {about}."));
            let found = total
                .filter(|_| objective.is_none() && bound.is_none() || verdict.optimal)
                .map(|total| format!("There are at least {total}{with}; the total is not proved."));
            let best = objective.map(|objective| format!("The best so far has {objective}."));
            let proved: Vec<String> = found.or(best).into_iter().chain(estimate).chain(bound).collect();
            let proved =
                if proved.is_empty() { "The answer is not proved.".into() } else { proved.join(" ") };
            format!("Stopped by {cause}. {proved}")
        }
        (Status::Unsolvable, _, Want::One | Want::Unique) => "No solution, and that is proved.".into(),
        (Status::Unsolvable, ..) => format!("No solution: proved that there are 0 {noun}s."),
        (.., Want::Unique) if found.unique == Some(true) => format!("Solved, and proved unique{with}."),
        (.., Want::Unique) => {
            let how = match (found.look_alike, request.is_plan) {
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
        _ if !verdict.complete => {
            format!("Reached the limit of {}{with}; there may be more.", total.unwrap_or_default())
        }
        _ => {
            let classes = if found.symmetries.is_some() { ", up to turns and mirrors" } else { "" };
            objective.map_or(String::new(), |objective| format!("Each has {objective}.\n"))
                + &format!("{} in all{classes}.", total.unwrap_or_default())
        }
    }
}

/// The states at each distance, and a closing line.
fn census_text(census: &Census, halt: Option<Halt>) -> String {
    let width = census.distances.iter().max().map_or(0, |most| most.to_string().len()).max("states".len());
    let mut text = format!("moves  {:>width$}\n", "states");
    for (moves, states) in census.distances.iter().enumerate() {
        text += &format!("{moves:>5}  {states:>width$}\n");
    }
    if !census.farthest.is_empty() {
        text += "One of the farthest states has\n";
    }
    for value in &census.farthest {
        text += &format!("  {}\n", harmless(&shortened(&format!("{} = {}", value.name, value.text), 10_000)));
    }
    let (states, moves) = (census.states(), census.distances.len().saturating_sub(1));
    let states = format!("{states} state{}", if states == 1 { "" } else { "s" });
    let moves = format!("{moves} move{}", if moves == 1 { "" } else { "s" });
    text + &match halt {
        Some(halt) => {
            format!("Stopped by {}. That is {states} within {moves}; there may be more beyond.", cause(halt))
        }
        None => format!("{states} in all, none more than {moves} from the start."),
    }
}

/// Errors, warnings, and the reasons for a "no".
pub fn diagnostics(verdict: &Verdict, surprises: &[String], color: bool) -> String {
    let mut parts: Vec<String> =
        verdict.diagnostics.iter().map(|diagnostic| diagnostic.render(color)).collect();
    parts.extend(
        verdict.conflict.as_ref().filter(|culprits| !culprits.is_empty()).map(|_| conflict(verdict, color)),
    );
    let lines = verdict
        .reasons
        .iter()
        .cloned()
        .chain(surprises.iter().map(|surprise| format!("Not as expected: {surprise}.")));
    parts.extend(
        Some(lines.map(|line| harmless(&line).into_owned() + "\n").collect())
            .filter(|text: &String| !text.is_empty()),
    );
    parts.join("\n")
}

fn conflict(verdict: &Verdict, color: bool) -> String {
    let culprits = verdict.conflict.as_deref().unwrap_or(&[]);
    let mut message = match culprits.len() {
        1 => "this rule cannot hold:".to_string(),
        count => format!("these {} cannot all hold:", plural(count, "rule")),
    };
    message += &bullets(culprits);
    let labels = labels(culprits);
    let help = match (verdict.conflict_minimal, culprits.len()) {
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

pub fn stats(verdict: &Verdict) -> String {
    let stats = &verdict.stats;
    let compiling = verdict.compile_time.min(verdict.seconds);
    format!(
        "nodes: {}\nfailures: {}\npropagations: {}\nmethod: {}\nreading and compiling: {:.4} s\nsearching: {:.4} s\ntotal: {:.4} s\n",
        stats.nodes,
        stats.failures,
        stats.propagations,
        if stats.methods.is_empty() { "none was needed".into() } else { stats.method_names().join(", ") },
        compiling.as_secs_f64(),
        (verdict.seconds - compiling).as_secs_f64(),
        verdict.seconds.as_secs_f64(),
    )
}
