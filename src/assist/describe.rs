//! What to say of a name or a key: for a hover, and beside a completion.

use super::locals::LocalSort;
use super::places::{EditorText, TextRange};
use super::symbols::{Pointed, Referent};
use super::{Assistant, reference};
use crate::diagnostic::{Location, plural, shortened};
use crate::eval::{Eval, Valued};
use crate::file::keys::Keyword;
use crate::file::{Binding, PlanWord};
use crate::value::{Array, Value};
use serde::Serialize;
use std::rc::Rc;

/// A few hundredths of a second. A value that takes longer to work out is not shown.
const MOST_STEPS: u64 = 500_000;
const MOST_CHARACTERS: usize = 400;
/// How many different ranges of one unknown, and how many of its elements, are looked at.
const MOST_RANGES: usize = 3;
const MOST_SLOTS: usize = 10_000;

/// Both parts are plain text.
#[derive(Clone, Debug, Serialize)]
pub struct Hover {
    pub range: TextRange,
    /// As the language would write it.
    pub code: String,
    pub text: String,
}

pub struct NameDescription {
    pub code: String,
    pub text: String,
}

/// The possible values of an unknown, as they would be written.
fn range_in_words(values: &Rc<Array>) -> String {
    let is_next = |at: u128| {
        let before = values.item(at - 1).as_whole();
        before.is_some_and(|before| values.item(at).as_whole() == Some(before + 1))
    };
    if values.len > 2 && (1..values.len.min(MOST_SLOTS as u128)).all(is_next) {
        let (first, last) = (values.item(0), values.item(values.len - 1));
        if first.as_whole().map(|first| first + values.len as i128 - 1) == last.as_whole() {
            return format!("{first}..{last}");
        }
    }
    Value::from(values.clone()).quoted()
}

impl<'p> Assistant<'p> {
    pub fn hover(&self, cursor: usize, text: &EditorText) -> Option<Hover> {
        let Some(Pointed { referent, range }) = self.pointed_at(cursor) else {
            let key = self.outline.key_at(cursor)?;
            let path = self.outline.path(Some(key));
            let range = text.range(&self.outline.keys[key].range);
            return Some(Hover { range, text: reference::about_key(&path)?, code: (*path.last()?).into() });
        };
        let description = match referent {
            Referent::Global(binding) => {
                let NameDescription { code, text } = self.describe(binding)?;
                NameDescription { code, text: self.worked_out(binding).unwrap_or(text) }
            }
            Referent::Local(local) => NameDescription {
                code: shortened(self.text[local.clause].trim(), MOST_CHARACTERS),
                text: local.sort.phrase().into(),
            },
            Referent::File(start) => self.describe_file(&start),
        };
        Some(Hover { range: text.range(&range), code: description.code, text: description.text })
    }

    fn describe_file(&self, start: &Location) -> NameDescription {
        let mut documents = self.program.loaded.documents.iter();
        let kind = documents.find(|it| it.file.as_ref().is_some_and(|file| file.base == start.file.base));
        let text = match kind {
            Some(kind) => Vec::from_iter(kind.title.iter().chain(&kind.about).map(|it| it.trim())).join("\n"),
            None => shortened(&start.file.text, MOST_CHARACTERS),
        };
        NameDescription { code: start.file.name.clone(), text }
    }

    /// What can be said without working anything out.
    pub(super) fn describe(&self, binding: Binding) -> Option<NameDescription> {
        let written = |span| shortened(self.program.loaded.sources.text(span).trim(), MOST_CHARACTERS);
        let (code, text) = match binding {
            Binding::Builtin(builtin) => (builtin.usage().into(), reference::about_function(builtin)),
            Binding::Given(at) => return self.describe_given(at),
            Binding::Definition(at) => {
                let definition = self.program.definitions[at];
                let (head, body) = (written(definition.span), written(definition.item.body.span));
                let text = match definition.item.parameters {
                    Some(_) => "A function.",
                    None if self.program.varying[at] => "Its value depends on the solution.",
                    None => "A definition.",
                };
                (format!("{} = {body}", head.trim_matches(['"', '\''])), text.into())
            }
            Binding::Variable(at) => {
                let variable = self.program.variables[at];
                let mut code = format!("{} in {}", variable.name, written(variable.item.domain.span));
                if !variable.item.loops.is_empty() {
                    code += &format!(", for {}", written(variable.item.loops_span).trim_matches(['"', '\'']));
                }
                (code, if self.program.is_plan { "A variable of the state." } else { "An unknown." }.into())
            }
            Binding::Move(at) => (self.program.moves[at].name.into(), "A move.".into()),
            Binding::Plan(PlanWord::Plan) => {
                ("plan".into(), "The moves of the plan, as they are said.".into())
            }
            Binding::Plan(PlanWord::Moves) => ("moves".into(), "The number of moves in the plan.".into()),
            Binding::Plan(PlanWord::Cost) => ("cost".into(), "What the plan's moves cost together.".into()),
            Binding::Cell { row, column } => {
                (format!("({row}, {column})"), "A cell, by its row and column.".into())
            }
            Binding::Missing => return None,
        };
        Some(NameDescription { code, text })
    }

    fn describe_given(&self, at: usize) -> Option<NameDescription> {
        let (name, datum) = self.program.data.get_index(at)?;
        let value = datum.value.as_ref().or(datum.input.and_then(|input| input.item.default.as_ref()));
        let code = value.map_or(name.to_string(), |value| format!("{name} = {}", value.quoted()));
        let Some(input) = datum.input.map(|input| input.item) else {
            return Some(NameDescription { code, text: "A given.".into() });
        };
        let need = match (&input.default, input.optional) {
            (Some(default), _) => format!("default {}", default.quoted()),
            (None, true) => "optional".into(),
            (None, false) => "required".into(),
        };
        let types = Vec::from_iter(input.types.iter().map(|it| it.name())).join(" or ");
        let types = if types.is_empty() { "any" } else { &types };
        let about = if input.about.is_empty() { String::new() } else { format!(": {}", input.about) };
        Some(NameDescription { code, text: format!("An input ({types}, {need}){about}.") })
    }

    /// Gives nothing if the work fails, or is too much.
    fn evaluated<T>(&self, work: impl FnOnce(&mut Eval<'p>) -> Valued<T>) -> Option<T> {
        Eval::new(self.program, self.budget).with_step_limit(MOST_STEPS, work).ok()
    }

    /// The value of a given or a definition, or the keys of an unknown with open values.
    pub(super) fn value_of(&self, binding: Binding) -> Option<Value> {
        match binding {
            Binding::Given(at) => self.program.data[at].value.clone(),
            Binding::Variable(at) => self.evaluated(|eval| eval.variable(at)),
            Binding::Definition(at) if !self.program.varying[at] => {
                let definition = self.program.definitions[at];
                let body = definition.item.parameters.is_none().then_some(&definition.item.body)?;
                self.evaluated(|eval| eval.within(definition.document, &[], |eval| eval.known(body, "it")))
            }
            _ => None,
        }
    }

    /// A definition's value, or an unknown's range.
    fn worked_out(&self, binding: Binding) -> Option<String> {
        match binding {
            Binding::Definition(_) => {
                let value = self.value_of(binding)?;
                let size = value.as_array().map(|array| format!(", with {}", plural(array.len, "item")));
                Some(format!("It is {}{}.", value.described(), size.unwrap_or_default()))
            }
            Binding::Variable(at) => self.range_of(at),
            _ => None,
        }
    }

    fn range_of(&self, variable: usize) -> Option<String> {
        let (count, mut ranges) = self.evaluated(|eval| {
            eval.declare_all()?;
            let (slots, _) = eval.variables.layout(variable);
            let mut ranges: Vec<Rc<Array>> = Vec::new();
            for slot in eval.variables.slots[slots.clone()].iter().take(MOST_SLOTS) {
                if ranges.last().is_none_or(|last| !Rc::ptr_eq(last, &slot.domain)) {
                    ranges.push(slot.domain.clone());
                }
            }
            let mut words = indexmap::IndexSet::new();
            for range in &ranges {
                eval.spend(range.len.min(MOST_SLOTS as u128) as usize)?;
                if words.insert(range_in_words(range)) && words.len() > MOST_RANGES {
                    break;
                }
            }
            Ok((slots.len(), Vec::from_iter(words)))
        })?;
        if ranges.len() > MOST_RANGES {
            ranges[MOST_RANGES] = "another range".into();
        }
        let noun = if self.program.is_plan { "state variable" } else { "unknown" };
        let each = if count > 1 { ", each" } else { "," };
        (count > 0).then(|| format!("{}{each} in {}.", plural(count, noun), ranges.join(" or ")))
    }
}

impl LocalSort {
    pub(super) fn phrase(self) -> &'static str {
        match self {
            LocalSort::LoopName => "The name of a loop.",
            LocalSort::Parameter => "A parameter.",
            LocalSort::Let | LocalSort::LoopLet => "A local name.",
            LocalSort::GeneratorOption => "An option of `gordian generate`.",
        }
    }
}
