//! Turns an answer into facts about the unknowns, by matching it leaf by leaf with what it names.

use super::answer::{is_gap, malformed, stray};
use super::inverse::Scoped;
use super::items::number_in;
use super::joined::is_typed_as;
use super::labels::LabelRenaming;
use super::parts::parts_of;
use super::reading::AnswerReading;
use crate::diagnostic::{Span, plural};
use crate::eval::{Eval, Stop, Valued};
use crate::file::In;
use crate::file::document::Entry;
use crate::lang::{Expr, is_name};
use crate::model::Fact;
use crate::value::{Open, Value};

/// One thing that an answer says.
pub struct Claim {
    /// Such as `grid[1, 3] = 5`.
    pub text: String,
    pub place: Span,
    pub fact: Fact,
    /// If it is false whatever the rules say: what it goes against, worded like a rule.
    pub against: Option<String>,
}

#[derive(Default)]
pub struct Claims<'p> {
    pub facts: Vec<Claim>,
    /// Shown values that can be worked out only on a whole solution, each with what was written for it.
    pub searched: Vec<(In<'p, Expr>, Value)>,
    pub has_gaps: bool,
    /// Whether some item is like none that its list can have.
    pub(super) has_strange_item: bool,
    /// For each tour that is written to its end, the fact that it ends there. That leaves the unknowns
    /// behind it several values, which all mean the same.
    pub(super) tour_ends: Vec<Fact>,
    /// Whether a list that is too short is wrong, and not just unfinished.
    is_strict: bool,
    /// Whether `.` is false where a boolean is wanted, and no gap.
    is_printed: bool,
    pub(super) is_unfinished: bool,
    labels: Option<LabelRenaming>,
}

impl<'p> Claims<'p> {
    /// The evaluator must have every unknown open. Faults of the answer are left in it.
    pub fn read(eval: &mut Eval<'p>, reading: &AnswerReading) -> Valued<Self> {
        let mut claims = Claims {
            is_unfinished: reading.is_unfinished,
            is_printed: reading.is_printed,
            labels: LabelRenaming::new(eval, reading),
            ..Claims::default()
        };
        for entry in &reading.entries {
            let result = claims.add(eval, entry);
            eval.note(result)?;
        }
        crate::solve::stop_on_errors(eval).map(|()| claims)
    }

    fn add(&mut self, eval: &mut Eval<'p>, entry: &Entry<Value>) -> Valued<()> {
        let program = eval.program;
        let name = &*entry.name;
        let before = self.facts.len();
        let unknowns = program.public_variables();
        let unknown = unknowns.iter().copied().find(|&at| program.variables[at].name == name);
        let result = match program.show.iter().find(|shown| shown.name == name) {
            Some(&shown) => self.add_shown(eval, shown, &entry.item),
            None => {
                let shown = program.show.iter().map(|shown| shown.name);
                let names: indexmap::IndexSet<&str> =
                    shown.chain(unknowns.iter().map(|&at| program.variables[at].name)).collect();
                Err(stray(entry, &Vec::from_iter(names)).into())
            }
        };
        let result = match (result, unknown) {
            (Err(Stop::Fault(_)), Some(unknown)) => {
                self.facts.truncate(before);
                let value = eval.variable(unknown)?;
                self.compare(eval, name, &value, &entry.item)
            }
            (result, _) => result,
        };
        for claim in &mut self.facts[before..] {
            claim.place = claim.place.or(entry.span);
        }
        result.map_err(|stop| stop.at(entry.span))
    }

    fn add_shown(&mut self, eval: &mut Eval<'p>, shown: In<'p, Expr>, written: &Value) -> Valued<()> {
        if self.network(eval, shown, written)? {
            return Ok(());
        }
        if let Some((value, defined)) = open_value(eval, Scoped::of(shown), &[])? {
            self.claim(format!("{} has a value", shown.name), written, defined);
            return self.compare(eval, shown.name, &value, written);
        }
        if is_gap(written) && written.as_str() != Some("") {
            self.has_gaps = true;
        } else if !self.invert(eval, shown, written)? {
            self.searched.push((shown, written.clone()));
        }
        Ok(())
    }

    pub(super) fn claim(&mut self, text: String, written: &Value, fact: Fact) {
        if fact != Fact::TRUE {
            self.facts.push(Claim { text, place: written.nearest_place(), fact, against: None });
        }
    }

    /// Notes a claim that no values of the unknowns make true.
    pub(super) fn impossible(&mut self, text: String, written: &Value, against: String) {
        self.facts.push(Claim {
            text,
            place: written.nearest_place(),
            fact: Fact::FALSE,
            against: Some(against),
        });
    }

    /// `path` names the part of the answer that `written` is.
    fn compare(&mut self, eval: &mut Eval, path: &str, value: &Value, written: &Value) -> Valued<()> {
        eval.spend(1)?;
        let Some(array) = value.as_array().filter(|_| !is_gap(written)) else {
            return self.compare_leaf(eval, path, value, written);
        };
        let parts = parts_of(eval, path, &array, written)?;
        if (parts.len() as u128) < array.len {
            self.has_gaps = true;
            self.claim(
                format!("{path} has {}", plural(parts.len(), "item")),
                written,
                Fact::of(!self.is_strict),
            );
        }
        let mut seen = rustc_hash::FxHashSet::default();
        for (key, part) in parts {
            let inner = match &key {
                _ if key.as_str().is_some_and(is_name) => format!("{path}.{key}"),
                _ if key.as_cell().is_some() => format!("{path}{key}"),
                _ => format!("{path}[{}]", key.quoted()),
            };
            let place = key.nearest_place().or(part.nearest_place());
            let Some(at) = array.locate(&key) else {
                let first = array.key_list().iter().next();
                let help =
                    first.map_or("leave it empty".into(), |key| format!("its first key is {}", key.quoted()));
                return Err(malformed(place, format!("there is no {inner}")).help(help).into());
            };
            if !seen.insert(at) {
                return Err(malformed(place, format!("{inner} is given twice"))
                    .help("remove one of the two")
                    .into());
            }
            self.compare(eval, &inner, &array.item(at), &part)?;
        }
        Ok(())
    }

    fn compare_leaf(&mut self, eval: &mut Eval, path: &str, value: &Value, written: &Value) -> Valued<()> {
        let text = format!("{path} = {}", written.quoted());
        if let Some(labels) = self.labels.as_mut().filter(|_| !is_gap(written)) {
            match (labels.rename(written), labels.most()) {
                (Some(renamed), _) => {
                    let fact = eval.equal(value, &renamed)?;
                    self.claim(text, written, fact);
                }
                (None, most) => {
                    self.impossible(text, written, format!("no more than {most} different values are used"))
                }
            }
            return Ok(());
        }
        let fact = match (value.as_fact(), written.as_str()) {
            (Some(fact), Some(".")) if self.is_printed => !fact,
            _ => same(eval, value, written)?,
        };
        if fact == Fact::FALSE && is_gap(written) {
            self.has_gaps = true;
            return Ok(());
        }
        if fact == Fact::FALSE && value.is_number() && !written.is_number() {
            let wanted = if value.as_fact().is_some() { "true or false" } else { "a number" };
            let fault =
                malformed(written.place(), format!("{path} is {wanted}, not {}", written.described()));
            return Err(fault.help(format!("write {wanted}, or \".\" if it is not filled in yet")).into());
        }
        self.claim(text, written, fact);
        Ok(())
    }
}

/// Whether a known value is what was written for it, but for any gaps.
pub fn fits(eval: &mut Eval, value: &Value, written: &Value) -> Valued<bool> {
    let mut claims = Claims { is_strict: true, ..Claims::default() };
    match claims.compare(eval, "", value, written) {
        Err(Stop::Fault(_)) => Ok(false),
        result => result.map(|()| claims.facts.is_empty()),
    }
}

/// The value of an expression in terms of the unknowns and the fact that it has one, unless it needs them known.
pub(super) fn open_value<'p>(
    eval: &mut Eval<'p>,
    Scoped { document, expr }: Scoped<'p>,
    locals: &[Value],
) -> Valued<Option<(Value, Fact)>> {
    match eval.within(document, locals, |eval| eval.attempt(|eval| eval.eval(expr))) {
        Err(Stop::Fault(_)) => Ok(None),
        result => result.map(|(value, defined)| value.map(|value| (value, defined))),
    }
}

/// The fact that a value is what was written, in one of the forms that Gordian prints it in.
pub(super) fn same(eval: &mut Eval, value: &Value, written: &Value) -> Valued<Fact> {
    let fact = eval.equal(value, written)?;
    if fact != Fact::FALSE {
        return Ok(fact);
    }
    let is_alike = |known: &Value| {
        let has_same_words = |text: &str| known.as_str().is_some_and(|own| is_typed_as(own, text));
        !known.is_open() && (known.as_written() == *written || written.as_str().is_some_and(has_same_words))
    };
    if is_alike(value) {
        return Ok(Fact::TRUE);
    }
    if let Some(Open::Cases(cases)) = value.as_open() {
        // A cell, say, may be written as a text.
        let squeezed = |value: &Value| value.to_string().replace(' ', "");
        let is_spelt = |case: &Value| {
            case.as_array().is_some() && !case.is_open() && squeezed(case) == squeezed(written)
        };
        if let Some(&(fact, _)) = cases.iter().find(|(_, case)| is_alike(case) || is_spelt(case)) {
            return Ok(fact);
        }
    }
    let other = match written.as_str() {
        Some("#" | "*" | "true") if value.as_fact().is_some() => Some(Value::bool(true)),
        Some("false") => Some(Value::bool(false)),
        Some("none") => Some(Value::None),
        Some(text) => number_in(text),
        None => written.as_ratio().map(|_| Value::text(written.to_string())),
    };
    other.map_or(Ok(Fact::FALSE), |other| eval.equal(value, &other))
}
