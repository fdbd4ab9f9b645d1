//! Chooses how to read an answer that does not say what it gives.
//!
//! A bare text may be any shown value, a whole printout of `solve`, or several solutions. The likeliest
//! readings are judged in turn. The first that is right and has no gaps wins; else the most telling verdict.

use super::answer::{Answer, AnswerText, LIST_NAME, malformed};
use super::player::script;
use super::printout::Printout;
use super::search::{Scope, first_solution};
use super::{Findings, judge};
use crate::analyze::allowance::side_budget;
use crate::diagnostic::{Faults, Span};
use crate::file::document::Entry;
use crate::file::{Loaded, Program, SolveKey};
use crate::limits::Budget;
use crate::solve::{Shown, Status, Verdict, plain_text};
use crate::value::Value;
use std::cell::OnceCell;
use std::time::Duration;

/// For each reading that is only a guess.
const PATIENCE: Duration = Duration::from_secs(3);

/// One way to read an answer.
#[derive(Default)]
pub struct AnswerReading {
    pub entries: Vec<Entry<Value>>,
    /// Whether every list may have further items, as if it ended in `.`.
    pub is_unfinished: bool,
    /// Whether `solve` has printed it, so that it has no gaps, and `.` is false.
    pub is_printed: bool,
    /// In place of entries: a text to be compared with how solutions are printed, and which solutions.
    pub printout: Option<(Printout, Scope)>,
    pub faults: Faults,
    /// Whether it may be one of a list of all solutions, so that it matters just which solution it is.
    pub is_listed: bool,
    /// Whether labels, such as the colours of a map, must be taken as they are written.
    pub is_exact: bool,
    pub is_drawn: bool,
}

impl AnswerReading {
    /// Shown values that no file has.
    pub fn of_values(values: &[(String, Value)]) -> Self {
        let entry = |(name, item): &(String, Value)| Entry {
            name: name.as_str().into(),
            span: Span::NONE,
            item: item.clone(),
        };
        AnswerReading {
            entries: values.iter().map(entry).collect(),
            is_exact: true,
            ..AnswerReading::default()
        }
    }
}

/// A verdict, and the reading that it is about.
pub struct Judged {
    pub verdict: Verdict,
    pub findings: Findings,
    pub reading: AnswerReading,
}

impl Judged {
    fn is_right(&self) -> bool {
        self.verdict.status == Status::Solved && !self.findings.has_gaps
    }

    /// Whether the text has at least the right form for this reading.
    fn makes_sense(&self) -> bool {
        self.verdict.status != Status::Error && !self.findings.has_strange_item
    }
}

pub struct Chooser<'a> {
    loaded: &'a Loaded,
    answer: &'a Answer,
    threads: usize,
    budget: &'a Budget,
    /// What a text can give, the likeliest first.
    names: Vec<String>,
    /// Those of the names that list the moves of a plan.
    scripts: Vec<String>,
    is_plan: bool,
    /// One solution, to see what the shown values look like.
    sample: OnceCell<Option<Shown>>,
    may_be_list: bool,
    has_exact_labels: bool,
    is_drawn: bool,
}

impl<'a> Chooser<'a> {
    pub fn new(loaded: &'a Loaded, answer: &'a Answer, threads: usize, budget: &'a Budget) -> Self {
        let program = Program::new(loaded, &[], &mut Faults::default());
        let mut names: Vec<String> = match (&program.show[..], program.is_plan) {
            ([], true) => vec!["plan".into()],
            ([], false) => {
                program.public_variables().into_iter().map(|at| program.variables[at].name.into()).collect()
            }
            (shown, _) => shown.iter().map(|shown| shown.name.into()).collect(),
        };
        let printed = program.plain_setting(SolveKey::Show).and_then(Value::as_str);
        names.sort_by_key(|name| Some(name.as_str()) != printed);
        let scripts =
            names.iter().map(String::as_str).chain(["plan"]).filter(|name| script(&program, name).is_some());
        let scripts = scripts.map(String::from).collect();
        Chooser {
            loaded,
            answer,
            threads,
            budget,
            names,
            scripts,
            is_plan: program.is_plan,
            sample: OnceCell::new(),
            may_be_list: false,
            has_exact_labels: false,
            is_drawn: false,
        }
    }

    /// Makes the findings say which solutions the answer has, and hold its picture.
    #[must_use]
    pub fn keeping(self, may_be_list: bool, is_drawn: bool) -> Self {
        Chooser { may_be_list, is_drawn, ..self }
    }

    /// In a list of all solutions, two that differ only in their labels are two.
    #[must_use]
    pub fn with_exact_labels(self) -> Self {
        Chooser { has_exact_labels: true, ..self }
    }

    pub fn choose(&self) -> Judged {
        match &self.answer.text {
            AnswerText::Table(entries) => match &self.answer.listed[..] {
                [first, rest @ ..] if self.is_read_as_list(entries) => {
                    let judge = |entries: &Vec<Entry<Value>>| self.judge(self.reading(entries), self.budget);
                    in_turn(judge(first), rest.iter().map(judge))
                }
                _ => self.judge(self.reading(entries), self.budget),
            },
            AnswerText::Bare { printout, table_faults } => {
                let judged = self.one_or_several(printout);
                match table_faults {
                    Some(faults) if !judged.is_right() => {
                        let mut reading = AnswerReading::default();
                        reading.faults.extend(faults);
                        self.judge(reading, self.budget)
                    }
                    _ => judged,
                }
            }
        }
    }

    /// The result of `solve --json` stands for its first solution, unless a list may be meant.
    fn is_read_as_list(&self, entries: &[Entry<Value>]) -> bool {
        let is_own_name = self.names.iter().any(|name| name == LIST_NAME);
        !is_own_name && (self.may_be_list || matches!(entries, [only] if &*only.name == LIST_NAME))
    }

    fn reading(&self, entries: &[Entry<Value>]) -> AnswerReading {
        let copy = |entry: &Entry<Value>| Entry {
            name: entry.name.clone(),
            span: entry.span,
            item: entry.item.clone(),
        };
        AnswerReading {
            entries: entries.iter().map(copy).collect(),
            is_unfinished: self.answer.is_unfinished,
            ..AnswerReading::default()
        }
    }

    fn judge(&self, reading: AnswerReading, budget: &Budget) -> Judged {
        let reading = AnswerReading {
            is_listed: self.may_be_list,
            is_exact: self.has_exact_labels,
            is_drawn: self.is_drawn,
            ..reading
        };
        let (verdict, findings) = judge(self.loaded, &reading, self.answer.prints_as, self.threads, budget);
        Judged { verdict, findings, reading }
    }

    fn one_or_several(&self, printout: &Printout) -> Judged {
        let whole = (!printout.has_several).then(|| self.one(printout));
        let parts = printout.split();
        let first = match whole {
            Some(whole)
                if parts.len() < 2 || whole.verdict.status == Status::Solved || printout.has_verdict =>
            {
                return whole;
            }
            Some(whole) => {
                let is_telling = |first: &Judged| {
                    first.is_right() || self.may_be_list && first.findings.is_whole && !whole.makes_sense()
                };
                match self.as_value(&parts[0], false).filter(is_telling) {
                    Some(first) => first,
                    None => return whole,
                }
            }
            None => self.one(parts.first().unwrap_or(printout)),
        };
        in_turn(first, parts.iter().skip(1).map(|part| self.one(part)))
    }

    fn one(&self, printout: &Printout) -> Judged {
        if printout.has_verdict && printout.string().trim().is_empty() {
            let mut reading = AnswerReading::default();
            let fault = malformed(printout.place(), "this output of `solve` has no solution in it");
            reading.faults.push(fault.help("run `solve` with --one to get one"));
            return self.judge(reading, self.budget);
        }
        let labelled = printout.labelled(&self.names, self.is_plan);
        let has_labels = !labelled.entries.is_empty();
        let lists_moves =
            labelled.entries.iter().any(|entry| self.scripts.iter().any(|name| **name == *entry.name));
        let mut best = None;
        if has_labels && (!labelled.has_rest || !self.is_plan || lists_moves) {
            let judged = self.judge(
                AnswerReading { is_printed: printout.has_verdict, ..self.reading(&labelled.entries) },
                self.budget,
            );
            // A picture adds nothing to entries that are whole.
            let is_enough =
                !labelled.has_rest || judged.findings.is_whole || judged.verdict.status != Status::Solved;
            if judged.makes_sense() && is_enough {
                return judged;
            }
            best = Some(judged).filter(|judged| judged.verdict.status != Status::Solved);
        }
        let is_sample = || {
            self.sample()
                .is_some_and(|sample| super::search::is_print_of(sample, printout, self.answer.prints_as))
        };
        if printout.has_verdict && printout.string().contains('\n') && is_sample() {
            return self.as_printout(printout, Scope::Usual);
        }
        if !has_labels {
            best = self.as_value(printout, true);
        }
        match best {
            Some(judged) if judged.makes_sense() => judged,
            _ if printout.has_verdict || is_drawn(printout) || is_sample() => {
                let judged = self.as_printout(printout, Scope::Every);
                // A hand-made grid with a slip in it is better told about that slip.
                best.filter(|_| !judged.is_right() && (has_labels || !printout.has_verdict)).unwrap_or(judged)
            }
            _ => best.unwrap_or_else(|| self.as_printout(printout, Scope::Usual)),
        }
    }

    fn as_printout(&self, printout: &Printout, scope: Scope) -> Judged {
        self.judge(
            AnswerReading { printout: Some((printout.clone(), scope)), ..AnswerReading::default() },
            self.budget,
        )
    }

    /// Reads a text as the first shown value. If it is not right as that, another that looks alike may do.
    fn as_value(&self, printout: &Printout, is_likely: bool) -> Option<Judged> {
        let item = printout.colours().unwrap_or_else(|| printout.value());
        let judge_as = |name: &str, budget: &Budget| {
            let entry = Entry { name: name.into(), span: item.place(), item: item.clone() };
            self.judge(AnswerReading { is_printed: printout.has_verdict, ..self.reading(&[entry]) }, budget)
        };
        let guess = |name: &str| judge_as(name, &side_budget(PATIENCE, self.budget));
        let (first, others) = self.names.split_first()?;
        let mut best = if is_likely { judge_as(first, self.budget) } else { guess(first) };
        for name in others {
            if best.is_right() || best.verdict.status == Status::Stopped {
                break;
            }
            let entries = self.sample().map_or(&[][..], |sample| &sample.entries);
            let looks_alike = |(shown, value): &(String, Value)| {
                shown == name
                    && Look::of(&plain_text(name, value), value.as_array().is_none()).takes(printout.string())
            };
            if !entries.iter().any(looks_alike) {
                continue;
            }
            let mut other = guess(name);
            other.findings.read_as = Some(name.clone());
            if other.is_right()
                || !best.makes_sense() && other.makes_sense() && other.verdict.status != Status::Stopped
            {
                best = other;
            }
        }
        Some(best)
    }

    fn sample(&self) -> Option<&Shown> {
        self.sample.get_or_init(|| first_solution(self.loaded, &side_budget(PATIENCE, self.budget))).as_ref()
    }
}

/// Of several solutions, the verdict is that on the first one that is not right, or else on the first.
fn in_turn(mut first: Judged, rest: impl ExactSizeIterator<Item = Judged>) -> Judged {
    let count = 1 + rest.len();
    let is_enough =
        |judged: &Judged| judged.is_right() && (judged.findings.is_whole || !judged.reading.is_listed);
    let mut right = usize::from(is_enough(&first));
    for next in rest.take(if right == 1 { count } else { 0 }) {
        if !is_enough(&next) {
            first = next;
            break;
        }
        right += 1;
        first.findings.solutions.extend(next.findings.solutions);
    }
    first.findings.are_all_right = right == count;
    first.findings.right_answers = (count > 1).then_some(right);
    first
}

/// The reading that `verify` gives its verdict on.
pub fn reading_of(loaded: &Loaded, answer: &Answer, budget: &Budget) -> AnswerReading {
    let chooser = Chooser::new(loaded, answer, 1, budget);
    match &answer.text {
        AnswerText::Table(entries) => chooser.reading(entries),
        AnswerText::Bare { .. } => chooser.choose().reading,
    }
}

fn is_drawn(printout: &Printout) -> bool {
    printout.string().contains(|sign| ('\u{2500}'..='\u{25ff}').contains(&sign))
}

/// The rough form of a printed value, to see whether a text could be another of its sort.
struct Look {
    has_letters: bool,
    has_brackets: bool,
    is_one_word: bool,
}

impl Look {
    fn of(text: &str, is_single: bool) -> Self {
        let has_letters = text.contains(char::is_alphabetic);
        let is_one_word = is_single && !has_letters && !text.trim().contains([' ', '\n']);
        Look { has_letters, has_brackets: text.contains(['[', '(']), is_one_word }
    }

    fn takes(&self, text: &str) -> bool {
        let other = Look::of(text, true);
        self.has_letters == other.has_letters
            && (other.has_brackets || !self.has_brackets)
            && (other.is_one_word || !self.is_one_word)
    }
}
