//! What the labels of ground moves stand for.

use super::translate::Translator;
use crate::eval::MoveCall;
use crate::model::state::{Number, Test};
use crate::value::{Open, Value};
use rustc_hash::FxHashMap;

/// A value that is filled in from a packed state.
pub enum Template {
    Known(Value),
    Whole(Number),
    Truth(Test),
    List(Vec<Template>),
    Cases(Vec<(Test, Template)>),
}

impl Template {
    pub fn new(value: &Value, translator: &mut Translator) -> Option<Template> {
        Some(match value.as_open() {
            _ if !value.is_open() => Template::Known(value.clone()),
            Some(Open::Number(sum, 1)) => Template::Whole(translator.number(sum)?),
            Some(Open::Truth(fact)) => Template::Truth(translator.test(*fact)?),
            Some(Open::Cases(cases)) => {
                let case = |(fact, value): &(_, Value)| {
                    Some((translator.test(*fact)?, Template::new(value, translator)?))
                };
                Template::Cases(cases.iter().map(case).collect::<Option<_>>()?)
            }
            _ => Template::List(
                value
                    .as_list()?
                    .iter()
                    .map(|item| Template::new(&item, translator))
                    .collect::<Option<_>>()?,
            ),
        })
    }

    fn filled(&self, state: &[u64]) -> Value {
        match self {
            Template::Known(value) => value.clone(),
            Template::Whole(number) => Value::int(number.value(state)),
            Template::Truth(test) => Value::bool(test.holds(state)),
            Template::List(items) => match &items[..] {
                [first, second] => Value::pair(first.filled(state), second.filled(state)),
                _ => Value::list(items.iter().map(|item| item.filled(state)).collect()),
            },
            Template::Cases(cases) => {
                cases.iter().find(|case| case.0.holds(state)).map_or(Value::None, |case| case.1.filled(state))
            }
        }
    }
}

#[derive(Default)]
pub struct Labels {
    /// For each label, its move and its parameters.
    steps: Vec<(usize, Vec<Template>)>,
    of_known: FxHashMap<MoveCall, u32>,
}

impl Labels {
    pub fn known(&mut self, step: &MoveCall) -> u32 {
        self.of_known.get(step).copied().unwrap_or_else(|| {
            let label =
                self.open(step.action, step.parameters.iter().cloned().map(Template::Known).collect());
            *self.of_known.entry(step.clone()).or_insert(label)
        })
    }

    pub fn open(&mut self, action: usize, parameters: Vec<Template>) -> u32 {
        self.steps.push((action, parameters));
        self.steps.len() as u32 - 1
    }

    /// Whether `step` needs the right state.
    pub fn read_state(&self) -> bool {
        self.steps.len() > self.of_known.len()
    }

    pub fn step(&self, label: u32, state: &[u64]) -> MoveCall {
        let (action, parameters) = &self.steps[label as usize];
        MoveCall {
            action: *action,
            parameters: parameters.iter().map(|parameter| parameter.filled(state)).collect(),
        }
    }
}
