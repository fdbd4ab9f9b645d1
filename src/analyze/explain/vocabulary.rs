//! What an explanation speaks of.
//!
//! A *term* is a variable that the reasoning keeps track of: an unknown, or a value that the file has named. A term
//! that has a `Subject` can be spoken of. The others are *hidden*: helpers, and unknowns that the kind's `[words]`
//! stand in for. What is found out about them is folded into the steps that need it.

use super::english;
use crate::analyze::assume::cone;
use crate::analyze::posed::slot_var;
use crate::eval::{Eval, Stop, Valued};
use crate::file::keys::FactStyle;
use crate::file::{In, Wording};
use crate::lang::Expr;
use crate::model::{Fact, Var};
use crate::value::{Array, Keys, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The most values of a term that is no unknown.
const MOST_VALUES: usize = 64;

/// A row and a column from 1, which may lie beside the board.
pub type GridCell = (i64, i64);

/// An entry of `[words]`, or else an unknown, a function or a shown value that gets plain sentences.
pub struct Topic<'p> {
    pub name: &'p str,
    pub wording: Option<In<'p, Wording>>,
}

/// One thing to find out, such as the digit in a cell.
pub struct Subject {
    pub topic: usize,
    /// As the file would write it: `digit[5, 2]`.
    pub code: String,
    /// `Value::None` for a topic that is a single value.
    pub key: Value,
    /// What each value of the term's variable stands for.
    pub values: Rc<Array>,
    pub cells: Vec<GridCell>,
    pub style: FactStyle,
    /// The unknown that it is, under its own key.
    pub slot: Option<usize>,
}

impl Subject {
    pub fn value(&self, position: i64) -> Value {
        self.values.item(position as u128)
    }

    /// Whether it is there or not, as opposed to a number or a count.
    pub fn is_yes_or_no(&self) -> bool {
        let fits = |value: Value| match value {
            Value::Bool(..) => true,
            _ => self.style != FactStyle::Number && matches!(value.as_i64(), Some(0 | 1)),
        };
        self.values.len <= 2 && self.values.iter().all(fits)
    }

    /// The cell that it is written in, if it is.
    pub fn cell(&self) -> Option<GridCell> {
        match self.cells[..] {
            [cell] => Some(cell),
            _ => None,
        }
    }
}

pub fn is_yes(value: &Value) -> bool {
    !matches!(value, Value::Bool(false, _) | Value::None) && value.as_i64() != Some(0)
}

pub struct Vocabulary<'p> {
    pub topics: Vec<Topic<'p>>,
    /// Every term. One variable may have several subjects, as the two outer sides of a corner cell do.
    terms: BTreeMap<Var, Vec<Subject>>,
    slots: FxHashMap<Var, usize>,
    /// Subjects that have only one possible value, whatever the rules say.
    pub constants: Vec<Subject>,
    /// The terms that an explanation has to settle, in rising order.
    pub targets: Vec<Var>,
    /// Whether pairs of numbers are cells.
    pub has_cells: bool,
}

impl<'p> Vocabulary<'p> {
    /// To be called straight after compiling `rules`, while the evaluator remembers its calls.
    /// `has_answer` brings in the words that are only for those who write an answer.
    pub fn new(eval: &mut Eval<'p>, rules: &[Fact], has_answer: bool) -> Valued<Self> {
        let program = eval.program;
        let is_grid = |variable| {
            let (_, shape) = eval.variables.layout(variable);
            shape.is_some_and(|shape| matches!(shape.keys, Keys::Grid { .. }))
        };
        let has_board = program.draw.iter().any(|entry| entry.name == "board");
        let mut vocabulary = Vocabulary {
            topics: Vec::new(),
            terms: BTreeMap::new(),
            slots: FxHashMap::default(),
            constants: Vec::new(),
            targets: Vec::new(),
            has_cells: has_board || (0..program.variables.len()).any(is_grid),
        };
        for slot in 0..eval.variables.slots.len() {
            if let Some(var) = slot_var(eval, slot)? {
                vocabulary.slots.insert(var, slot);
                vocabulary.terms.insert(var, Vec::new());
            }
        }
        for &wording in program.words.iter().filter(|words| has_answer || !words.item.is_for_answers) {
            let topic = Topic { name: wording.name, wording: Some(wording) };
            vocabulary.add_entries(eval, topic, wording.document, &wording.item.of)?;
        }
        vocabulary.add_unknowns(eval)?;
        if vocabulary.spoken().next().is_none() {
            vocabulary.add_shown_values(eval)?;
        }
        vocabulary.targets = vocabulary.spoken().map(|(var, _)| var).collect();
        vocabulary.targets.dedup();
        if program.words.is_empty() {
            vocabulary.add_shared_calls(eval, rules)?;
        }
        Ok(vocabulary)
    }

    fn add_entries(
        &mut self,
        eval: &mut Eval<'p>,
        topic: Topic<'p>,
        document: usize,
        of: &'p Expr,
    ) -> Valued<()> {
        self.topics.push(topic);
        let (value, _) = eval.within(document, &[], |eval| eval.attempt(|eval| eval.eval(of)))?;
        let Some(value) = value else { return Ok(()) };
        value.check_weight().map_err(|fault| fault.at(of.span))?;
        let entries = match value.as_array() {
            Some(array) => array.entries().collect(),
            None => vec![(Value::None, value)],
        };
        for (key, value) in entries {
            eval.spend(1)?;
            if !value.is_open() {
                let subject = self.subject(eval, key, Rc::new(Array::stored(Keys::List, vec![value])))?;
                self.constants.push(subject);
            } else if let Some((var, values)) = self.variable_for(eval, &value)? {
                self.add(eval, var, key, values)?;
            }
        }
        Ok(())
    }

    /// A variable that has a value for each one of an open value. `None` if those are too many.
    fn variable_for(&self, eval: &mut Eval, value: &Value) -> Valued<Option<(Var, Rc<Array>)>> {
        if let Some(var) = value.first_var().map(Var::owner)
            && let Some(&slot) = self.slots.get(&var)
            && let (Value::Open(own), Value::Open(other)) = (eval.open_value(slot)?, value)
            && Rc::ptr_eq(&own, other)
        {
            return Ok(Some((var, eval.variables.slots[slot].domain.clone())));
        }
        let Some(mut cases) = eval.known_cases(value, MOST_VALUES)? else { return Ok(None) };
        cases.retain(|(fact, _)| *fact != Fact::FALSE);
        if !(2..=MOST_VALUES).contains(&cases.len()) {
            return Ok(None);
        }
        let first = cases.iter().map(|(fact, _)| fact.var()).next().unwrap_or(Var::ONE);
        let is_own = first.size() as usize == cases.len()
            && cases.iter().all(|(fact, _)| fact.var() == first && fact.single().is_some());
        if is_own {
            cases.sort_by_key(|&(fact, _)| fact);
        }
        let (facts, values) = cases.into_iter().unzip();
        let var = if is_own { first } else { eval.circuit.position_among(facts) };
        Ok(Some((var, Rc::new(Array::stored(Keys::List, values)))))
    }

    /// Gives a variable a subject of the latest topic.
    fn add(&mut self, eval: &mut Eval<'p>, var: Var, key: Value, values: Rc<Array>) -> Valued<()> {
        let mut subject = self.subject(eval, key, values)?;
        if let Some(&slot) = self.slots.get(&var) {
            let unknown = &eval.variables.slots[slot];
            let has_same_values = Rc::ptr_eq(&unknown.domain, &subject.values)
                || unknown.domain.iter().eq(subject.values.iter());
            if has_same_values && !eval.circuit.is_helper(var) {
                subject.code = eval.slot_name(slot);
            }
            subject.slot = (eval.variables.key_of(slot).unwrap_or_default() == subject.key).then_some(slot);
        }
        self.terms.entry(var).or_default().push(subject);
        Ok(())
    }

    fn subject(&self, eval: &mut Eval<'p>, key: Value, values: Rc<Array>) -> Valued<Subject> {
        let topic = self.topics.len() - 1;
        let Topic { name, wording } = self.topics[topic];
        let place = match wording.and_then(|wording| Some((wording.document, wording.item.at.as_ref()?))) {
            Some((document, at)) => {
                eval.within(document, std::slice::from_ref(&key), |eval| eval.known(at, "`at`"))?
            }
            None => key.clone(),
        };
        let cells = if self.has_cells { cells_in(&place) } else { Vec::new() };
        let has_thing = wording.is_some_and(|wording| wording.item.thing.is_some());
        let may_be_link = wording.is_some() || eval.program.draw.iter().any(|entry| entry.name == "links");
        let style = match wording.and_then(|wording| wording.item.style) {
            Some(style) => style,
            None if cells.len() == 2 && may_be_link => FactStyle::Line,
            None if has_thing || matches!(values.item(0), Value::Bool(..)) => FactStyle::Mark,
            None => FactStyle::Number,
        };
        let is_function =
            eval.program.definitions.iter().any(|it| it.name == name && it.item.parameters.is_some());
        let code = english::code(name, &key, is_function);
        Ok(Subject { topic, code, key, values, cells, style, slot: None })
    }

    /// The unknowns that no words stand in for get plain sentences, unless they are helpers.
    fn add_unknowns(&mut self, eval: &mut Eval<'p>) -> Valued<()> {
        let mut covered = FxHashSet::default();
        let mut pending: Vec<Var> = self.spoken().map(|(var, _)| var).collect();
        while let Some(var) = pending.pop() {
            if covered.insert(var)
                && let Some((gate, _)) = eval.circuit.gate_of(var)
            {
                gate.each_input(|input| pending.push(input));
            }
        }
        let is_covered =
            |slot| slot_var(eval, slot).is_ok_and(|var| var.is_some_and(|it| covered.contains(&it)));
        let unworded = |&variable: &usize| {
            let (mut slots, _) = eval.variables.layout(variable);
            !eval.program.variables[variable].name.starts_with('_') && !slots.any(is_covered)
        };
        for variable in Vec::from_iter((0..eval.program.variables.len()).filter(unworded)) {
            self.topics.push(Topic { name: eval.program.variables[variable].name, wording: None });
            let (slots, _) = eval.variables.layout(variable);
            for slot in slots {
                let key = eval.variables.key_of(slot).unwrap_or_default();
                let values = eval.variables.slots[slot].domain.clone();
                match slot_var(eval, slot)? {
                    Some(var) => self.add(eval, var, key, values)?,
                    None if values.len == 1 => {
                        let subject = self.subject(eval, key, values)?;
                        self.constants.push(Subject { code: eval.slot_name(slot), ..subject });
                    }
                    None => {}
                }
            }
        }
        Ok(())
    }

    /// For a puzzle whose unknowns are all helpers. Many shown values need known unknowns, and are passed over.
    fn add_shown_values(&mut self, eval: &mut Eval<'p>) -> Valued<()> {
        for shown in &eval.program.show {
            let topic = Topic { name: shown.name, wording: None };
            match self.add_entries(eval, topic, shown.document, shown.item) {
                Ok(()) | Err(Stop::Fault(_)) => self.constants.clear(),
                Err(stop) => return Err(stop),
            }
        }
        Ok(())
    }

    /// A condition that has a name under `[let]` and that several rules use is worth speaking of.
    fn add_shared_calls(&mut self, eval: &mut Eval<'p>, rules: &[Fact]) -> Valued<()> {
        let mut readers = FxHashMap::<Var, usize>::default();
        for &rule in rules {
            let read = cone(&eval.circuit, rule);
            eval.spend(read.len())?;
            for var in read {
                *readers.entry(var).or_default() += 1;
            }
        }
        for (at, definition) in eval.program.definitions.iter().enumerate() {
            let mut calls = Vec::new();
            for (arguments, value) in eval.open_calls(at).filter(|_| !definition.name.starts_with('_')) {
                let is_shared = |fact: &Fact| {
                    fact.var().size() == 2 && readers.get(&fact.var()).is_some_and(|&count| count > 1)
                };
                if let Some(fact) = value.as_fact().filter(is_shared)
                    && !arguments.iter().any(Value::is_open)
                {
                    let key =
                        if let [only] = arguments { only.clone() } else { Value::list(arguments.to_vec()) };
                    calls.push((key, fact));
                }
            }
            // Of several names for one condition, the first is taken.
            calls.sort_by_cached_key(|(key, _)| key.quoted());
            if !calls.is_empty() {
                self.topics.push(Topic { name: definition.name, wording: None });
            }
            for (key, fact) in calls {
                if !self.terms.contains_key(&fact.var()) {
                    let values = [0, 1].map(|value| Value::bool(fact == fact.var().is(value)));
                    self.add(eval, fact.var(), key, Rc::new(Array::stored(Keys::List, values.to_vec())))?;
                }
            }
        }
        Ok(())
    }

    /// In rising order.
    pub fn terms(&self) -> impl Iterator<Item = Var> + '_ {
        self.terms.keys().copied()
    }

    pub fn is_term(&self, var: Var) -> bool {
        self.terms.contains_key(&var)
    }

    /// Every subject that has a term, in the order of the terms.
    pub fn spoken(&self) -> impl Iterator<Item = (Var, &Subject)> {
        self.terms.iter().flat_map(|(&var, subjects)| subjects.iter().map(move |subject| (var, subject)))
    }

    /// None for a hidden term.
    pub fn subjects(&self, var: Var) -> &[Subject] {
        self.terms.get(&var.owner()).map_or(&[], Vec::as_slice)
    }

    pub fn is_hidden(&self, var: Var) -> bool {
        self.subjects(var).is_empty()
    }

    pub fn wording(&self, subject: &Subject) -> Option<In<'p, Wording>> {
        self.topics[subject.topic].wording
    }

    /// Whether a fact says that something is not there.
    pub fn is_absence(&self, fact: Fact) -> bool {
        let is_absent = |subject: &Subject| {
            subject.style != FactStyle::Number
                && fact.single().is_some_and(|position| !is_yes(&subject.value(position.into())))
        };
        self.subjects(fact.var()).first().is_some_and(is_absent)
    }

    /// Whether a fact is never worth a step of its own.
    pub fn is_unspoken(&self, fact: Fact) -> bool {
        match self.subjects(fact.var()).first() {
            None => fact != Fact::FALSE,
            Some(subject) => {
                self.wording(subject).is_some_and(|it| it.item.is_quiet) && self.is_absence(fact)
            }
        }
    }
}

/// The cell that a value is, or the cells that a list of them has.
pub fn cells_in(value: &Value) -> Vec<GridCell> {
    if let Some(cell) = value.as_cell() {
        return vec![cell];
    }
    let list = value.as_list().filter(|list| list.len <= 10_000);
    list.map_or(Vec::new(), |list| list.iter().filter_map(|item| item.as_cell()).collect())
}
