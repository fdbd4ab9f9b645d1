//! Works out what to show of each solution, and hands it on in the order and number that was asked for.

use super::{Request, Want};
use crate::diagnostic::{Code, Fault, Span, listing};
use crate::eval::{Eval, Valued};
use crate::file::{Program, SolveKey};
use crate::picture::{self, CaptionedPicture};
use crate::value::{Sort, Value};

/// One solution, as it is shown.
#[derive(Clone, Debug, Default)]
pub struct Shown {
    pub entries: Vec<(String, Value)>,
    /// One picture, or for a plan one for each state, with the move that led to it.
    pub pictures: Vec<CaptionedPicture>,
    /// Its `plan` has been streamed, and is missing from the entries.
    pub is_streamed: bool,
}

/// Where solutions go. Each method that gives a boolean says whether anyone is still listening.
pub trait Sink {
    fn begin(&mut self, _request: &Request) {}

    fn solution(&mut self, shown: &Shown) -> bool;

    /// Whether the next solution should come with pictures.
    fn wants_pictures(&self, _entries: &[(String, Value)]) -> bool {
        false
    }

    /// A board with a longer side is not drawn.
    fn longest_side(&self) -> usize {
        usize::MAX
    }

    /// Whether the puzzle should also be drawn without its answer.
    fn wants_blank(&self) -> bool {
        false
    }

    /// Whether entries other than the one that `show` names are of use.
    fn wants_every_entry(&self) -> bool {
        true
    }

    /// Whether it takes the moves of a followed plan one by one, before the rest of the solution.
    fn streams_plans(&self) -> bool {
        false
    }

    fn plan_move(&mut self, _say: &str) -> bool {
        true
    }
}

/// An entry as `--show` prints it, without the last line break.
pub fn plain_text(name: &str, value: &Value) -> String {
    let line = |list: &Value, separator: &str| {
        list.as_array().map_or_else(
            || list.to_string(),
            |items| items.iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator),
        )
    };
    match (value.sort(), value.as_array()) {
        (Sort::List, _) => line(value, if name == "plan" { "\n" } else { " " }),
        (Sort::Grid, Some(grid)) => {
            grid.rows().iter().map(|row| line(row, " ")).collect::<Vec<_>>().join("\n")
        }
        (_, Some(map)) => {
            map.entries().map(|(key, item)| format!("{key}: {item}")).collect::<Vec<_>>().join("\n")
        }
        _ => value.to_string(),
    }
}

impl Shown {
    /// What `sort` orders solutions by.
    pub fn sort_key(&self, show: Option<&str>) -> Vec<String> {
        self.entries
            .iter()
            .filter(|(name, _)| show.is_none_or(|show| show == name))
            .map(|(name, value)| plain_text(name, value))
            .collect()
    }
}

pub fn shown_names<'p>(program: &Program<'p>) -> Vec<&'p str> {
    match (program.show.is_empty(), program.is_plan) {
        (false, _) => program.show.iter().map(|entry| entry.name).collect(),
        (true, true) => vec!["plan"],
        (true, false) => {
            program.public_variables().into_iter().map(|at| program.variables[at].name).collect()
        }
    }
}

/// The shown values that `is_wanted` picks, for the solution that the evaluator has now.
pub fn shown_values(eval: &mut Eval, is_wanted: impl Fn(&str) -> bool) -> Valued<Vec<(String, Value)>> {
    let program = eval.program;
    let mut entries = Vec::new();
    for &entry in program.show.iter().filter(|entry| is_wanted(entry.name)) {
        let value = eval.known_entry(entry)?;
        value.check_weight().map_err(|fault| fault.at(entry.item.span))?;
        eval.budget.reserve(64 * value.weight() as usize)?;
        entries.push((entry.name.to_string(), value));
    }
    if program.show.is_empty() && program.is_plan {
        entries.extend(
            eval.plan()
                .iter()
                .filter(|_| is_wanted("plan"))
                .map(|plan| ("plan".to_string(), plan.plan.clone())),
        );
    } else if program.show.is_empty() {
        for at in program.public_variables().into_iter().filter(|&at| is_wanted(program.variables[at].name)) {
            entries.push((program.variables[at].name.to_string(), eval.variable(at)?));
        }
    }
    Ok(entries)
}

struct HeldSolution {
    key: Vec<String>,
    shown: Shown,
}

pub struct Emitter<'s> {
    pub request: Request,
    pub sink: &'s mut dyn Sink,
    /// Solutions that wait to be sorted.
    held: Vec<HeldSolution>,
    pub seen: u64,
    pub first: Option<Shown>,
    pub is_unwanted: bool,
    needs_every_entry: bool,
}

impl<'s> Emitter<'s> {
    pub fn new(eval: &mut Eval, request: Request, sink: &'s mut dyn Sink) -> Self {
        let (program, names) = (eval.program, shown_names(eval.program));
        if let Some(show) =
            request.show.as_deref().filter(|show| !names.contains(show) && !program.loaded.incomplete)
        {
            let written = program
                .setting(SolveKey::Show)
                .filter(|_| program.plain_setting(SolveKey::Show).and_then(Value::as_str) == Some(show));
            let fault = Fault::new(
                Code::UnknownName,
                written.map_or(Span::NONE, |entry| entry.item.span),
                format!("no shown value is called `{show}`"),
            );
            eval.faults.push(fault.suggest(
                show,
                names.iter().copied(),
                format!("this puzzle shows {}", listing(names.iter().map(|name| format!("`{name}`")), "and")),
            ));
        }
        sink.begin(&request);
        let expects_solution =
            program.loaded.own().expect.iter().flatten().any(|entry| &*entry.name == "solution");
        let needs_every_entry = request.show.is_none() || sink.wants_every_entry() || expects_solution;
        Emitter {
            request,
            sink,
            held: Vec::new(),
            seen: 0,
            first: None,
            is_unwanted: false,
            needs_every_entry,
        }
    }

    pub fn shows(&self, name: &str) -> bool {
        self.needs_every_entry || self.request.show.as_deref() == Some(name)
    }

    /// Takes the solution that the evaluator has now. Gives whether more are wanted.
    pub fn emit(&mut self, eval: &mut Eval, is_streamed: bool) -> Valued<bool> {
        if self.request.want != Want::Count {
            let entries = shown_values(eval, |name| self.shows(name) && !(is_streamed && name == "plan"))?;
            let is_drawn = self.sink.wants_pictures(&entries);
            let pictures =
                if is_drawn { picture::solved(eval, self.sink.longest_side())? } else { Vec::new() };
            self.take(Shown { entries, pictures, is_streamed });
        }
        self.seen += 1;
        Ok(!self.is_unwanted && self.request.enough().is_none_or(|enough| self.seen < enough))
    }

    fn take(&mut self, shown: Shown) {
        if !self.request.sort {
            return self.deliver(shown);
        }
        self.held.push(HeldSolution { key: shown.sort_key(self.request.show.as_deref()), shown });
        if self
            .request
            .limit
            .is_some_and(|limit| self.held.len() as u64 > limit.saturating_mul(2).saturating_add(1_000))
        {
            self.sort_held();
        }
    }

    fn sort_held(&mut self) {
        // Solutions with the same text are put in an order that does not depend on the threads.
        self.held.sort_by(|a, b| {
            a.key.cmp(&b.key).then_with(|| a.shown.sort_key(None).cmp(&b.shown.sort_key(None)))
        });
        self.held.truncate(self.request.limit.map_or(usize::MAX, |limit| limit as usize));
    }

    fn deliver(&mut self, shown: Shown) {
        self.is_unwanted = self.is_unwanted || !self.sink.solution(&shown);
        self.first.get_or_insert(shown);
    }

    pub fn flush(&mut self) {
        self.sort_held();
        for held in std::mem::take(&mut self.held) {
            self.deliver(held.shown);
        }
    }
}
