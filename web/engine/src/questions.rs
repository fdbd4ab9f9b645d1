//! The questions whose results the page shows beside the editor.

use gordian::{
    Book, Diagnostic, Error, LoadedPuzzle, Manuscript, Printable, Query, Run, Solution, Status, Style,
    Verdict,
};
use serde::Serialize;
use serde_json::{Value as Json, json};

const MOST_SOLUTIONS: usize = 50;
const MOST_CHARACTERS: usize = 20_000;

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mood {
    #[default]
    Good,
    /// The answer is open, or not the one that a setter hopes for.
    Open,
    Bad,
}

/// All but `picture` and `page` is plain text.
#[derive(Default, Serialize)]
pub struct Outcome {
    pub mood: Mood,
    pub sentence: String,
    pub remarks: Vec<String>,
    pub solutions: Vec<String>,
    pub annotations: Option<Json>,
    /// SVG.
    pub picture: Option<String>,
    /// HTML.
    pub page: Option<String>,
    /// A puzzle file for the editor.
    pub puzzle: Option<String>,
}

impl Outcome {
    pub fn of(verdict: &Verdict, sentence: &str) -> Outcome {
        let mood = match verdict.status() {
            Status::Solved => Mood::Good,
            Status::Unsolvable | Status::Error => Mood::Bad,
            _ => Mood::Open,
        };
        let remarks = [verdict.reasons(), &errors_in_words(verdict.diagnostics())].concat();
        let sentence = match verdict.halt() {
            _ if verdict.status() == Status::Error => "That cannot be done.",
            Some(_) if sentence.is_empty() => "Stopped by the memory limit.",
            _ => sentence.trim(),
        };
        Outcome { mood, sentence: sentence.into(), remarks, ..Outcome::default() }
    }

    fn refused(sentence: &str, error: &Error) -> Outcome {
        let remarks = errors_in_words(error.diagnostics());
        Outcome { mood: Mood::Bad, sentence: sentence.into(), remarks, ..Outcome::default() }
    }
}

fn errors_in_words(diagnostics: &[Diagnostic]) -> Vec<String> {
    let errors = diagnostics.iter().filter(|diagnostic| !diagnostic.is_warning());
    errors.map(|error| [&error.message(), error.help().unwrap_or("")].join("\n")).collect()
}

fn solution_text(solution: &Solution) -> String {
    let mut lines = Vec::new();
    for name in solution.names() {
        let text = solution.text(name).unwrap_or("").trim_end();
        let shown = &text[..text.floor_char_boundary(MOST_CHARACTERS)];
        let (gap, cut) =
            (if shown.contains('\n') { "\n" } else { " " }, if shown == text { "" } else { "..." });
        lines.push(format!("{name}:{gap}{shown}{cut}"));
    }
    lines.join("\n")
}

pub fn search(manuscript: &Manuscript, question: fn(&LoadedPuzzle) -> Query, run: &Run) -> Json {
    let puzzle = manuscript.load(run);
    let (mut solutions, mut seen) = (Vec::new(), 0u64);
    let report = puzzle.stream(&question(&puzzle).drawn(), run, |solution| {
        seen += 1;
        if solutions.len() < MOST_SOLUTIONS {
            solutions.push(solution_text(&solution));
        }
        true
    });
    let verdict = report.verdict();
    let mut outcome = Outcome::of(verdict, &report.text(Style::default()));
    if verdict.status() == Status::Error {
        // The errors are among the annotations.
        outcome.sentence = "The puzzle has errors.".into();
        outcome.remarks.clear();
    }
    if report.is_unique() == Some(false) && verdict.status() == Status::Solved {
        outcome.mood = Mood::Open;
        // The rest speaks of what the command line prints.
        outcome.sentence.truncate(outcome.sentence.find('\n').unwrap_or(outcome.sentence.len()));
    }
    if !verdict.conflict().is_empty() {
        let names = verdict.conflict().iter().take(MOST_SOLUTIONS).map(|it| format!("\n• {}", it.name()));
        let more = if verdict.conflict().len() > MOST_SOLUTIONS { "\n• and more" } else { "" };
        outcome.remarks.push(format!("These cannot all hold:{}{more}", String::from_iter(names)));
    }
    if seen > solutions.len() as u64 {
        outcome.remarks.push(format!("Only the first {MOST_SOLUTIONS} are listed."));
    }
    outcome.remarks.extend(report.surprises().iter().map(|surprise| format!("Not as expected: {surprise}.")));
    let annotations = Some(json!(manuscript.annotations(&puzzle, verdict, run)));
    json!(Outcome { solutions, annotations, picture: Manuscript::picture(&report), ..outcome })
}

pub fn explain(manuscript: &Manuscript, run: &Run) -> Json {
    let walkthrough = manuscript.load(run).explain(None, run);
    if walkthrough.verdict().status() != Status::Solved {
        let text = walkthrough.text(Style::default());
        return json!(Outcome::of(walkthrough.verdict(), text.lines().last().unwrap_or("")));
    }
    json!(Outcome {
        page: Some(walkthrough.html()),
        ..Outcome::of(walkthrough.verdict(), "Explained step by step.")
    })
}

pub fn play(manuscript: &Manuscript, run: &Run) -> Json {
    let mut book = Book::new();
    json!(match book.add(&manuscript.load(run), run) {
        Ok(()) =>
            Outcome { sentence: "Ready to play.".into(), page: Some(book.html()), ..Outcome::default() },
        Err(error) => Outcome::refused("This puzzle cannot be played.", &error),
    })
}

/// Reads a link, or anything else that `gordian import` knows by its text.
pub fn import(text: &str) -> Json {
    json!(match gordian::import("link", text.trim(), None) {
        Ok(puzzles) => Outcome { puzzle: puzzles.into_iter().next().map(|it| it.text), ..Outcome::default() },
        Err(error) => Outcome::refused("That link cannot be read.", &error),
    })
}
