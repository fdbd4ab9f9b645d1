//! Givens: their types, how they are read, and the checks on them.

use super::definitions::depends_on_itself;
use super::memory::Lazy;
use super::{Eval, Looping, Stop, Valued};
use crate::diagnostic::{Code, Fault, Faults, Span, closest, listing};
use crate::file::In;
use crate::file::document::{Input, Rule};
use crate::limits::Halt;
use crate::model::Fact;
use crate::value::{Value, grid};

fn type_phrase(name: &str) -> &'static str {
    match name {
        "int" => "a whole number",
        "number" => "a number",
        "bool" => "true or false",
        "text" => "a text",
        "list" => "a list",
        "table" => "a table",
        _ => "a grid",
    }
}

fn described(input: In<Input>) -> String {
    if input.item.about.is_empty() {
        format!("`{}`", input.name)
    } else {
        format!("`{}`: {}", input.name, input.item.about)
    }
}

fn meaning(input: In<Input>) -> String {
    let types = listing(input.item.types.iter().map(|name| type_phrase(name)), "or");
    match (&*input.item.about, &*types) {
        ("", "") => "It can be any value".into(),
        ("", types) => format!("It is {types}"),
        (about, _) => format!("The kind says: {about}"),
    }
}

fn looks_like_path(text: &str) -> bool {
    text.len() < 200
        && !text.contains('\n')
        && [".txt", ".csv", ".tsv", ".xsb", ".sdk"].iter().any(|end| text.ends_with(end))
}

impl<'p> Eval<'p> {
    #[inline]
    pub fn given(&mut self, at: usize) -> Valued {
        match &self.data[at] {
            Lazy::Done { value, .. } => Ok(value.clone()),
            Lazy::Untouched => self.read_given(at),
            Lazy::Busy => {
                Err(depends_on_itself(self.program.data.get_index(at).map_or("", |entry| entry.0)).into())
            }
            _ => Err(Stop::Poisoned),
        }
    }

    fn read_given(&mut self, at: usize) -> Valued {
        self.check_depth()?;
        self.data[at] = Lazy::Busy;
        let datum = &self.program.data[at];
        let value = match (&datum.value, datum.input) {
            (Some(value), None) => Ok(value.clone()),
            (Some(value), Some(input)) => self.read_input(input, value),
            (None, Some(input)) if !datum.broken => match &input.item.default {
                Some(default) => self.read_input(input, default),
                None => Some(Value::None).filter(|_| input.item.optional).ok_or(Stop::Poisoned),
            },
            (None, _) => Err(Stop::Poisoned),
        };
        self.data[at] = Lazy::Poisoned;
        let value = self.note(value)?.ok_or(Stop::Poisoned)?;
        self.data[at] = Lazy::Done { value: value.clone(), defined: Fact::TRUE };
        Ok(value)
    }

    fn read_input(&mut self, input: In<'p, Input>, value: &Value) -> Valued {
        let types = &input.item.types;
        if !input.item.accepts(value) {
            let wanted = listing(types.iter().map(|name| type_phrase(name)), "or");
            let mut fault = value.is_not(&wanted).at(value.place());
            fault.message = format!("`{}` must be {wanted}, but this is {}", input.name, value.described());
            if !value.as_str().is_some_and(|text| text.starts_with(|c: char| c.is_ascii_digit())) {
                fault = fault.help(format!("write {wanted} for {}", described(input)));
            }
            if value.is_number() && input.item.accepts(&Value::text("")) {
                fault =
                    fault.help(format!("put it in quotes if it is meant as a text for {}", described(input)));
            } else if value.as_str().is_some() && types[..] == ["list"] {
                fault = fault.help(format!(
                    "write a list such as [1, 2], without quotes around it, for {}",
                    described(input)
                ));
            }
            if value.as_array().is_some_and(|table| table.len == 1 && table.is_table())
                && input.item.accepts(&Value::text(""))
            {
                fault = fault
                    .help(format!("write {wanted}, or {{ file = \"name.txt\" }} for the text of a file"));
            }
            return Err(fault.into());
        }
        if let Some(path) = value.as_str().filter(|text| looks_like_path(text)) {
            let fault = Fault::new(
                Code::PathAsText,
                value.place(),
                format!("`{}` is this text itself, not what the file holds", input.name),
            );
            self.faults.push(
                fault
                    .help(format!("to read the file, write {} = {{ file = \"{path}\" }}", input.name))
                    .warning(),
            );
        }
        let mut value = value.clone();
        if types.contains(&"grid")
            && !types.contains(&value.type_name())
            && matches!(value.type_name(), "text" | "list")
        {
            self.make_room(value.as_str().map_or(0, str::len) as u128 / 2)?;
            value = grid::read(&value, &mut self.faults).map_err(|fault| {
                let place = fault.culprit.or(value.place());
                fault.at(place)
            })?;
        }
        let Some(read) = &input.item.read else { return Ok(value) };
        let place = value.place();
        match self.within(input.document, &[value], |eval| eval.known(read, "an input")) {
            Ok(value) => Ok(if value.place().is_none() { value.placed(place) } else { value }),
            Err(Stop::Fault(fault)) => Err(fault.blame(place).into()),
            Err(stop) => Err(stop),
        }
    }

    /// Reads every given and runs every check. Gives whether the data can be used.
    pub fn check_data(&mut self) -> Result<bool, Halt> {
        let program = self.program;
        // A misspelt given has its own report.
        let is_stray = |span| {
            self.faults
                .iter()
                .any(|fault| fault.code == Code::UnusedGiven && !fault.warning && fault.span == span)
        };
        let strays: Vec<&str> =
            program.data.iter().filter(|(_, datum)| is_stray(datum.span)).map(|(name, _)| *name).collect();
        let missing = program.missing_inputs().filter(|input| {
            closest(input.name, strays.iter().copied()).is_none()
                && !program.loaded.gaps.may_define(input.name)
        });
        for input in missing.take(Faults::MOST) {
            let place = program.loaded.own().kinds.first().map_or(input.span, |kind| kind.1);
            let fault = Fault::new(
                Code::MissingGiven,
                place,
                format!("the puzzle needs a value for `{}`", input.name),
            );
            self.faults.push(fault.help(format!(
                "add `{} = ...` under [given], or run with --set. {}",
                input.name,
                meaning(input)
            )));
        }
        let mut usable = true;
        for at in 0..program.data.len() {
            let checked = self.given(at).and_then(|value| self.check_input(at, &value));
            if self.note(checked)?.is_none() {
                self.data[at] = Lazy::Poisoned;
                usable &= program.data[at].input.is_none();
            }
        }
        for &check in &program.checks {
            match self.within(check.document, &[], |eval| eval.run_check(check.item)) {
                Ok(passed) => usable &= passed,
                // Once the data is known to be bad, a check that cannot be worked out adds nothing.
                Err(Stop::Fault(_)) if !usable => {}
                Err(stop) => usable &= self.note::<()>(Err(stop))?.is_some(),
            }
        }
        Ok(usable)
    }

    fn check_input(&mut self, at: usize, value: &Value) -> Valued<()> {
        let Some(input) = self.program.data[at].input.filter(|_| !matches!(value, Value::None)) else {
            return Ok(());
        };
        let Some(check) = &input.item.check else { return Ok(()) };
        match self.within(input.document, &[], |eval| eval.known_condition(check)) {
            Ok(true) => Ok(()),
            Ok(false) => {
                let shown = if value.weight() <= 4 { value.quoted() } else { "this".into() };
                let fault = Fault::new(
                    Code::FailedCheck,
                    value.place().or(input.span),
                    format!("`{}` cannot be {shown}", input.name),
                );
                let condition = self.program.loaded.sources.text(check.span);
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

    fn known_condition(&mut self, expr: &'p crate::lang::Expr) -> Valued<bool> {
        let fact = self.condition(expr)?;
        fact.constant().ok_or_else(|| self.needs_known(&Value::truth(fact), "a check").at(expr.span))
    }

    fn run_check(&mut self, check: &'p Rule) -> Valued<bool> {
        let mut failures = 0;
        self.each(&check.loops, Looping::Plain, Fact::TRUE, &mut |eval, _| {
            for require in &check.require {
                if !eval.known_condition(require)? {
                    let fault = eval.failed_check(check, require.span)?;
                    eval.faults.push(if check.warning { fault.warning() } else { fault });
                    failures += 1;
                    break;
                }
            }
            Ok(failures < 10)
        })?;
        Ok(failures == 0 || check.warning)
    }

    fn failed_check(&mut self, check: &'p Rule, require: Span) -> Valued<Box<Fault>> {
        let message = self.known(&check.title, "the name of a check")?.to_string();
        let help = match &check.help {
            Some(help) => self.known(help, "`help`")?.to_string(),
            None => format!("the data must meet `{}`", self.program.loaded.sources.text(require)),
        };
        let culprit = self
            .locals()
            .iter()
            .rev()
            .map(Value::nearest_place)
            .find(|place| !place.is_none())
            .unwrap_or_default();
        let place = self.place_of(check)?;
        let fault = Fault::new(Code::FailedCheck, place.or(require), message).help(help);
        Ok(if place.is_none() { fault.blame(culprit) } else { fault })
    }

    /// Where the value that `at` names was written.
    pub(super) fn place_of(&mut self, rule: &'p Rule) -> Valued<Span> {
        let Some(at) = &rule.at else { return Ok(Span::NONE) };
        self.memory.allow_steps_for_places();
        Ok(self.attempt(|eval| eval.eval(at))?.0.map_or(Span::NONE, |value| value.nearest_place()))
    }
}
