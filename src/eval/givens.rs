//! Givens: their types, how they are read, and the checks on them.

use super::definitions::depends_on_itself;
use super::memo::Lazy;
use super::{Eval, Looping, Stop, Valued, typed_inputs};
use crate::diagnostic::{Code, Fault, Faults, Span, closest, listing};
use crate::file::In;
use crate::file::document::{Input, Rule};
use crate::file::keys::InputType;
use crate::lang::Expr;
use crate::limits::Halt;
use crate::model::Fact;
use crate::value::{Sort, Value, Wanted, grid};

pub(super) fn described(input: In<Input>) -> String {
    if input.item.about.is_empty() {
        format!("`{}`", input.name)
    } else {
        format!("`{}`: {}", input.name, input.item.about)
    }
}

pub(super) fn meaning(input: In<Input>) -> String {
    let types = listing(input.item.types.iter().map(|sort| sort.phrase()), "or");
    match (&*input.item.about, &*types) {
        ("", "") => "It can be any value".into(),
        ("", types) => format!("It is {types}"),
        (about, _) => format!("The kind says: {about}"),
    }
}

fn wrong_type(input: In<Input>, value: &Value) -> Box<Fault> {
    let (declared, types) = (input.item, &input.item.types);
    let phrase = listing(types.iter().map(|sort| sort.phrase()), "or");
    let has_parts = types.iter().any(|it| it.has_parts());
    let takes_number = types.contains(&InputType::Int) || types.contains(&InputType::Number);
    let is_numeral = value
        .as_str()
        .is_some_and(|text| crate::value::Ratio::parse(&text.trim().replace(',', ".")).is_some());
    let wanted = if takes_number && is_numeral {
        Wanted::Number(&phrase)
    } else if types.contains(&InputType::List) {
        Wanted::List(&phrase)
    } else {
        Wanted::Other(&phrase)
    };
    let mut fault = value.is_not(wanted).at(value.place());
    fault.message = format!("`{}` must be {phrase}, but this is {}", input.name, value.described());
    let (takes_text, input) = (input.item.accepts(&Value::text("")) && !has_parts, described(input));
    match value.as_str() {
        _ if has_parts => fault.help(format!("write {} for {input}", typed_inputs::example(declared))),
        _ if takes_text && value.as_array().is_some_and(|table| table.len == 1 && table.is_table()) => {
            fault.help(format!("write {phrase}, or {{ file = \"name.txt\" }} for the text of a file"))
        }
        _ if takes_text && value.is_number() => {
            fault.help(format!("put it in quotes if it is meant as a text for {input}"))
        }
        Some(_) if types[..] == [InputType::List] => {
            fault.help(format!("write a list such as [1, 2], without quotes around it, for {input}"))
        }
        // `is_not` has advice for a number in quotes.
        Some(text) if text.starts_with(|first: char| first.is_ascii_digit()) => fault,
        _ => fault.help(format!("write {phrase} for {input}")),
    }
}

fn looks_like_path(text: &str) -> bool {
    text.len() < 200
        && !text.contains('\n')
        && [".txt", ".csv", ".tsv", ".xsb", ".sdk"].iter().any(|end| text.ends_with(end))
}

impl Eval<'_> {
    /// A given as the kind sees it.
    pub fn given(&mut self, at: usize) -> Valued {
        given(self, at)
    }

    /// Reads every given and runs every check. Gives whether the data can be used.
    pub fn check_data(&mut self) -> Result<bool, Halt> {
        report_missing_inputs(self);
        let program = self.program;
        let mut usable = true;
        for at in 0..program.data.len() {
            let checked = given(self, at).and_then(|value| check_input(self, at, &value));
            if self.note(checked)?.is_none() {
                self.memo.set_given(at, Lazy::Poisoned);
                usable &= program.data[at].input.is_none();
            }
        }
        for &check in &program.checks {
            match self.within(check.document, &[], |eval| run_check(eval, check.item)) {
                Ok(passed) => usable &= passed,
                // Once the data is known to be bad, a check that cannot be worked out adds nothing.
                Err(Stop::Fault(_)) if !usable => {}
                Err(stop) => usable &= self.note::<()>(Err(stop))?.is_some(),
            }
        }
        Ok(usable)
    }

    /// The given of a name as the kind sees it, if there is one.
    pub fn given_named(&mut self, name: &str) -> Option<Valued> {
        self.program.data.get_index_of(name).map(|at| given(self, at))
    }
}

#[inline]
pub fn given(eval: &mut Eval, at: usize) -> Valued {
    match eval.memo.given(at) {
        Lazy::Done { value, .. } => Ok(value.clone()),
        Lazy::Untouched => read_given(eval, at),
        Lazy::Busy => {
            Err(depends_on_itself(eval.program.data.get_index(at).map_or("", |(name, _)| name)).into())
        }
        _ => Err(Stop::Poisoned),
    }
}

fn read_given(eval: &mut Eval, at: usize) -> Valued {
    eval.check_depth()?;
    eval.memo.set_given(at, Lazy::Busy);
    let datum = &eval.program.data[at];
    let value = match (&datum.value, datum.input) {
        (Some(value), None) => Ok(value.clone()),
        (Some(value), Some(input)) => read_input(eval, input, None, value),
        (None, Some(input)) if !datum.broken => match &input.item.default {
            Some(default) => read_input(eval, input, None, default),
            None => Some(Value::None).filter(|_| input.item.optional).ok_or(Stop::Poisoned),
        },
        (None, _) => Err(Stop::Poisoned),
    };
    eval.memo.set_given(at, Lazy::Poisoned);
    let value = eval.note(value)?.ok_or(Stop::Poisoned)?;
    eval.memo.set_given(at, Lazy::Done { value: value.clone(), defined: Fact::TRUE });
    Ok(value)
}

/// The value as the kind sees it. `on` is the board of the records that it is a field of.
pub(super) fn read_input<'p>(
    eval: &mut Eval<'p>,
    input: In<'p, Input>,
    on: Option<&'p Expr>,
    value: &Value,
) -> Valued {
    if !input.item.accepts(value) {
        return Err(wrong_type(input, value).into());
    }
    let value = match typed_inputs::read_parts(eval, input, input.item.on.as_ref().or(on), value)? {
        Some(value) => value,
        None => read_whole(eval, input, value)?,
    };
    let Some(read) = &input.item.read else { return Ok(value) };
    let place = value.place();
    match eval.within(input.document, &[value], |eval| eval.known(read, "an input")) {
        Ok(value) => Ok(if value.place().is_none() { value.placed(place) } else { value }),
        Err(Stop::Fault(fault)) => Err(fault.blame(place).into()),
        Err(stop) => Err(stop),
    }
}

/// For a value that has no cells or records to be read one by one.
fn read_whole(eval: &mut Eval, input: In<Input>, value: &Value) -> Valued {
    let types = &input.item.types;
    if let Some(path) = value.as_str().filter(|text| looks_like_path(text)) {
        let fault = Fault::new(
            Code::PathAsText,
            value.place(),
            format!("`{}` is this text itself, not what the file holds", input.name),
        );
        eval.faults.push(
            fault.help(format!("to read the file, write {} = {{ file = \"{path}\" }}", input.name)).warning(),
        );
    }
    let mut value = value.clone();
    if types.contains(&InputType::Grid)
        && match value.sort() {
            Sort::Text => !types.contains(&InputType::Text),
            Sort::List => !types.contains(&InputType::List),
            _ => false,
        }
    {
        eval.operations().make_room(value.as_str().map_or(0, str::len) as u128 / 2)?;
        value = grid::read(&value, &mut eval.faults).map_err(|fault| {
            let place = fault.culprit.or(value.place());
            fault.at(place)
        })?;
    }
    Ok(value)
}

fn report_missing_inputs(eval: &mut Eval) {
    let program = eval.program;
    // A misspelt given has its own report.
    let is_stray = |span| {
        eval.faults
            .iter()
            .any(|fault| fault.code == Code::UnusedGiven && !fault.warning && fault.span == span)
    };
    let strays: Vec<&str> =
        program.data.iter().filter(|(_, datum)| is_stray(datum.span)).map(|(name, _)| *name).collect();
    let missing = program.missing_inputs().filter(|input| {
        closest(input.name, strays.iter().copied()).is_none() && !program.loaded.gaps.may_define(input.name)
    });
    for input in missing.take(Faults::MOST) {
        let place = program.loaded.own().kinds.first().map_or(input.span, |&(_, span)| span);
        let fault =
            Fault::new(Code::MissingGiven, place, format!("the puzzle needs a value for `{}`", input.name));
        eval.faults.push(fault.help(format!(
            "add `{} = ...` under [given], or run with --set. {}",
            input.name,
            meaning(input)
        )));
    }
}

fn check_input(eval: &mut Eval, at: usize, value: &Value) -> Valued<()> {
    eval.program.data[at].input.map_or(Ok(()), |input| meet_check(eval, input, &[], value))
}

/// Runs the `check` of an input or a field, which has `parameters`.
pub(super) fn meet_check<'p>(
    eval: &mut Eval<'p>,
    input: In<'p, Input>,
    parameters: &[Value],
    value: &Value,
) -> Valued<()> {
    let Some(check) = input.item.check.as_ref().filter(|_| !matches!(value, Value::None)) else {
        return Ok(());
    };
    match eval.within(input.document, parameters, |eval| known_condition(eval, check)) {
        Ok(true) => Ok(()),
        Ok(false) => {
            let shown = if value.weight() <= 4 { value.quoted() } else { "this".into() };
            let fault = Fault::new(
                Code::FailedCheck,
                value.place().or(input.span),
                format!("`{}` cannot be {shown}", input.name),
            );
            let condition = eval.program.loaded.sources.text(check.span);
            Err(fault
                .help(if input.item.about.is_empty() {
                    format!("it must meet `{condition}`")
                } else {
                    described(input)
                })
                .into())
        }
        Err(Stop::Fault(fault)) => Err(fault.blame(value.place()).into()),
        Err(stop) => Err(stop),
    }
}

fn known_condition<'p>(eval: &mut Eval<'p>, expr: &'p Expr) -> Valued<bool> {
    let fact = eval.condition(expr)?;
    fact.constant().ok_or_else(|| eval.needs_known(&Value::truth(fact), "a check").at(expr.span))
}

fn run_check<'p>(eval: &mut Eval<'p>, check: &'p Rule) -> Valued<bool> {
    let mut failures = 0;
    eval.each(&check.loops, Looping::Plain, Fact::TRUE, &mut |eval, _| {
        for require in &check.require {
            if !known_condition(eval, require)? {
                let fault = failed_check(eval, check, require.span)?;
                eval.faults.push(if check.warning { fault.warning() } else { fault });
                failures += 1;
                break;
            }
        }
        Ok(failures < 10)
    })?;
    Ok(failures == 0 || check.warning)
}

fn failed_check<'p>(eval: &mut Eval<'p>, check: &'p Rule, require: Span) -> Valued<Box<Fault>> {
    let message = eval.known(&check.title, "the name of a check")?.to_string();
    let help = match &check.help {
        Some(help) => eval.known(help, "`help`")?.to_string(),
        None => format!("the data must meet `{}`", eval.program.loaded.sources.text(require)),
    };
    let culprit = eval
        .locals()
        .iter()
        .rev()
        .map(Value::nearest_place)
        .find(|place| !place.is_none())
        .unwrap_or_default();
    let place = place_of(eval, check)?;
    let fault = Fault::new(Code::FailedCheck, place.or(require), message).help(help);
    Ok(if place.is_none() { fault.blame(culprit) } else { fault })
}

/// Where the value that `at` names was written.
pub fn place_of<'p>(eval: &mut Eval<'p>, rule: &'p Rule) -> Valued<Span> {
    let Some(at) = &rule.at else { return Ok(Span::NONE) };
    eval.memo.allow_steps_for_places();
    let (value, _) = eval.attempt(|eval| eval.eval(at))?;
    Ok(value.map_or(Span::NONE, |value| value.nearest_place()))
}
