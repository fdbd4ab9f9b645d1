//! Says facts in the kind's own words, or else in plain ones.

use super::english::{self, cell_name, series};
use super::step::{Relation, Statement};
use super::vocabulary::{GridCell, Subject, Vocabulary, is_yes};
use crate::eval::{Eval, Valued};
use crate::file::Wording;
use crate::file::keys::FactStyle;
use crate::lang::{Expr, Form};
use crate::model::{Fact, Var, bits_of};
use crate::value::Value;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// Stands for `{it}` in a phrase, so that subjects of which the same is said can share one.
const IT: &str = "\u{e000}";

/// Something that is said of a subject.
pub struct Assertion<'v> {
    pub subject: &'v Subject,
    pub relation: Relation,
    /// Of values in the subject's list.
    pub positions: Vec<i64>,
}

impl Assertion<'_> {
    pub fn values(&self) -> Vec<Value> {
        self.positions.iter().map(|&position| self.subject.value(position)).collect()
    }

    /// The value, if it gives one.
    pub fn value(&self) -> Option<Value> {
        (self.relation == Relation::Is).then(|| self.subject.value(self.positions[0]))
    }
}

#[derive(Clone, Copy)]
pub struct Speaker<'v, 'p> {
    pub vocabulary: &'v Vocabulary<'p>,
    /// The height and the width of the board, if there is one.
    pub size: GridCell,
}

impl<'v, 'p> Speaker<'v, 'p> {
    /// `facts` has at most one fact about any word. Those about hidden terms are left out.
    pub fn assertions(&self, facts: &[Fact]) -> Vec<Assertion<'v>> {
        let mut by_term = IndexMap::<Var, Vec<Fact>, FxBuildHasher>::default();
        for &fact in facts {
            by_term.entry(fact.var().owner()).or_default().push(fact);
        }
        let mut assertions = Vec::new();
        for (var, facts) in by_term {
            for subject in self.vocabulary.subjects(var) {
                if var.is_wide() {
                    assertions.extend(bounds(subject, var, &facts));
                } else {
                    assertions.push(among(subject, facts[0]));
                }
            }
        }
        assertions
    }

    pub fn statement(&self, eval: &mut Eval<'p>, assertion: &Assertion) -> Valued<Statement> {
        Ok(Statement {
            subject: assertion.subject.code.clone(),
            relation: assertion.relation,
            values: assertion.values(),
            text: self.sentence(eval, std::slice::from_ref(assertion))?,
            cells: assertion.subject.cells.clone(),
            is_conditional: false,
        })
    }

    pub fn statements(&self, eval: &mut Eval<'p>, facts: &[Fact]) -> Valued<Vec<Statement>> {
        self.assertions(facts).iter().map(|assertion| self.statement(eval, assertion)).collect()
    }

    pub fn sentence(&self, eval: &mut Eval<'p>, assertions: &[Assertion]) -> Valued<String> {
        let mut by_phrase = IndexMap::<String, Vec<&Subject>, FxBuildHasher>::default();
        for assertion in assertions {
            by_phrase.entry(self.phrase(eval, assertion)?).or_default().push(assertion.subject);
        }
        let mut clauses = Vec::new();
        for (phrase, mut subjects) in by_phrase {
            subjects.sort_by(|a, b| a.cells.cmp(&b.cells));
            let phrase = english::agreeing(&english::inflected(&phrase, subjects.len() > 1));
            clauses.push(phrase.replace(IT, &self.names(eval, &subjects)?));
        }
        Ok(clauses.join(if clauses.len() == 2 { ", and " } else { "; " }))
    }

    pub fn names(&self, eval: &mut Eval<'p>, subjects: &[&Subject]) -> Valued<String> {
        let mut names = Vec::new();
        for subject in subjects {
            names.push(self.name(eval, subject)?);
        }
        let own_cell =
            |(subject, name): (&&Subject, &String)| subject.cell().filter(|&it| *name == cell_name(it));
        if let Some(cells) = subjects.iter().zip(&names).map(own_cell).collect::<Option<Vec<_>>>() {
            names = english::stretches(&cells);
        } else if let Ok(numbers) = names.iter().map(|name| name.parse()).collect::<Result<Vec<i64>, _>>() {
            names = english::ranges(&numbers);
        }
        Ok(series(names, "and"))
    }

    pub fn name(&self, eval: &mut Eval<'p>, subject: &Subject) -> Valued<String> {
        let vocabulary = self.vocabulary;
        let topic = &vocabulary.topics[subject.topic];
        if let Some(wording) = topic.wording
            && let Some(name) = &wording.item.name
        {
            return self.fill_in(eval, wording.document, name, std::slice::from_ref(&subject.key));
        }
        let is_plain = topic.wording.is_none();
        let is_alone = vocabulary.topics.iter().filter(|topic| topic.wording.is_none()).count() == 1
            && vocabulary.topics[0].wording.is_none()
            && subject.value(0).as_cell().is_none();
        Ok(match (subject.style, &subject.cells[..]) {
            (FactStyle::Line | FactStyle::Border, &[a, b]) => self.between(a, b),
            _ if matches!(subject.key, Value::None) => english::spaced(topic.name),
            (FactStyle::Number, cells) if is_plain && !(is_alone && cells.len() == 1) => {
                english::plain_name(topic.name, &subject.key, vocabulary.has_cells)
            }
            _ => english::value_words(&subject.key, vocabulary.has_cells),
        })
    }

    fn between(&self, a: GridCell, b: GridCell) -> String {
        let (height, width) = self.size;
        let is_on_board =
            |(row, column): GridCell| (1..=height).contains(&row) && (1..=width).contains(&column);
        let (inner, (outer_row, outer_column)) = match (is_on_board(a), is_on_board(b)) {
            (true, false) => (a, b),
            (false, true) => (b, a),
            _ => return format!("between {} and {}", cell_name(a), cell_name(b)),
        };
        let side = match (outer_row, outer_column) {
            (..=0, _) => "above",
            (row, _) if row > height => "below",
            (_, ..=0) => "left of",
            _ => "right of",
        };
        format!("{side} {}", cell_name(inner))
    }

    /// A text with `{expressions}`, in which cells are written as `r1c2` and lists as lists in prose.
    pub fn fill_in(
        &self,
        eval: &mut Eval<'p>,
        document: usize,
        template: &'p Expr,
        locals: &[Value],
    ) -> Valued<String> {
        /// After these, a pair of numbers is no cell.
        const BEFORE_NUMBERS: [&str; 9] =
            ["has", "have", "is", "are", "runs", "lengths", "reads", "shows", "digits"];
        let parts = match &template.form {
            Form::Template(parts) => parts,
            _ => std::slice::from_ref(template),
        };
        let mut text = String::new();
        for part in parts {
            let value = eval.within(document, locals, |eval| eval.known(part, "a part of a text"))?;
            let is_numbers =
                text.split_whitespace().next_back().is_some_and(|last| BEFORE_NUMBERS.contains(&last));
            match value.as_str() {
                Some(string) => text += string,
                None => text += &english::value_words(&value, self.vocabulary.has_cells && !is_numbers),
            }
        }
        Ok(text)
    }

    /// What is said, with `IT` for the subject and `[singular|plural]` where it matters how many there are.
    fn phrase(&self, eval: &mut Eval<'p>, assertion: &Assertion) -> Valued<String> {
        let subject = assertion.subject;
        let wording = self.vocabulary.wording(subject);
        let own = |choose: fn(&'p Wording) -> &'p Option<Expr>| {
            wording.and_then(|wording| Some((wording.document, choose(wording.item).as_ref()?)))
        };
        let mut fill_in = |(document, template), value| {
            self.fill_in(eval, document, template, &[subject.key.clone(), Value::text(IT), value])
        };
        if let Some(value) = assertion.value() {
            let is_there = is_yes(&value);
            let is_truth = subject.is_yes_or_no();
            let words = if is_there { own(|it| &it.yes).filter(|_| is_truth) } else { own(|it| &it.no) };
            match words {
                Some(words) => return fill_in(words, value),
                None if is_truth => return Ok(self.presence(subject, is_there)),
                None => {}
            }
        }
        let values = english::alternatives(&assertion.values(), self.vocabulary.has_cells);
        let own_words =
            if assertion.relation == Relation::IsNot { own(|it| &it.is_not) } else { own(|it| &it.is) };
        let values = match assertion.relation {
            Relation::AtLeast => format!("at least {values}"),
            Relation::AtMost => format!("at most {values}"),
            _ => values,
        };
        Ok(match (own_words, self.thing(subject)) {
            (Some(words), _) => fill_in(words, Value::text(values))?,
            (None, Some(thing)) if subject.value(0).as_i64().is_some() => count(assertion, &thing),
            _ if assertion.relation == Relation::IsNot => format!("{IT} [is|are] not {values}"),
            _ => format!("{IT} [is|are] {values}"),
        })
    }

    /// What is there or not, or is counted.
    fn thing(&self, subject: &Subject) -> Option<String> {
        let topic = &self.vocabulary.topics[subject.topic];
        let is_line = matches!(subject.style, FactStyle::Line | FactStyle::Border);
        let is_noun = topic.name.len() > 2 && !english::is_adjective(topic.name) && !topic.name.contains('_');
        match topic.wording.and_then(|wording| wording.item.thing.clone()) {
            Some(thing) => Some(thing),
            None if is_noun && (is_line || subject.style == FactStyle::Mark && subject.cell().is_some()) => {
                Some(topic.name.into())
            }
            None => is_line.then(|| "line".into()),
        }
    }

    fn presence(&self, subject: &Subject, is_there: bool) -> String {
        let name = english::spaced(self.vocabulary.topics[subject.topic].name);
        let not = if is_there { "" } else { "not " };
        match self.thing(subject) {
            Some(thing) if is_there => {
                having(subject, &english::with_article(&thing), &english::plural_of(&thing))
            }
            Some(thing) => {
                having(subject, &format!("no {thing}"), &format!("no {}", english::plural_of(&thing)))
            }
            None if subject.style == FactStyle::Shade => {
                format!("{IT} [is|are] {}shaded", if is_there { "" } else { "un" })
            }
            None if matches!(subject.key, Value::None) => format!("{IT} [is|are] {is_there}"),
            None if name.starts_with("is ") => format!("{IT} [is|are] {not}{}", &name["is ".len()..]),
            None if english::is_adjective(&name) => format!("{IT} [is|are] {not}{name}"),
            None => {
                format!("{name} is {is_there} {} {IT}", if subject.cell().is_some() { "at" } else { "for" })
            }
        }
    }
}

/// That a place has something: `one` if it is one place, and `many` if several.
fn having(subject: &Subject, one: &str, many: &str) -> String {
    match subject.style {
        FactStyle::Line | FactStyle::Border => format!("there [is {one}|are {many}] {IT}"),
        _ => format!("{IT} [has {one}|have {many}]"),
    }
}

/// How many of something a place has.
fn count(assertion: &Assertion, thing: &str) -> String {
    let subject = assertion.subject;
    let last = subject.values.len as i64 - 1;
    let left: Vec<i64> = match assertion.relation {
        Relation::IsNot => (0..=last).filter(|position| !assertion.positions.contains(position)).collect(),
        _ => assertion.positions.clone(),
    };
    let is_stretch = left.len() > 1 && left[left.len() - 1] - left[0] + 1 == left.len() as i64;
    let (bound, positions) = match assertion.relation {
        Relation::AtLeast => ("at least ", &left[..]),
        Relation::AtMost => ("at most ", &left[..]),
        _ if is_stretch && left[0] == 0 => ("at most ", &left[left.len() - 1..]),
        _ if is_stretch && left.contains(&last) => ("at least ", &left[..1]),
        _ => ("", &left[..]),
    };
    let values: Vec<Value> = positions.iter().map(|&position| subject.value(position)).collect();
    let things = english::plural_of(thing);
    match &*english::alternatives(&values, false) {
        "0" => having(subject, &format!("no {thing}"), &format!("no {things}")),
        number => {
            let amount = format!("{bound}{number} {}", if number == "1" { thing } else { &things });
            match subject.style {
                FactStyle::Line | FactStyle::Border => {
                    format!("there {} {amount} {IT}", if number == "1" { "is" } else { "are" })
                }
                _ => having(subject, &amount, &format!("{amount} each")),
            }
        }
    }
}

/// A fact about a small term, by the values that it leaves or those that it rules out, whichever are fewer.
pub fn among(subject: &Subject, fact: Fact) -> Assertion<'_> {
    let [kept, lost] = [fact, !fact].map(|fact| Vec::from_iter(bits_of(fact.bits()).map(i64::from)));
    let (relation, positions) = match kept.len() {
        1 => (Relation::Is, kept),
        count if count < lost.len() => (Relation::Among, kept),
        _ => (Relation::IsNot, lost),
    };
    Assertion { subject, relation, positions }
}

fn bounds<'v>(subject: &'v Subject, var: Var, facts: &[Fact]) -> Vec<Assertion<'v>> {
    let bound = |word: Var| facts.iter().find(|fact| fact.var() == word).map(|fact| fact.bound());
    let assertion = |relation, position| Assertion { subject, relation, positions: vec![position] };
    let last = subject.values.len as i64 - 1;
    let low = bound(var).unwrap_or(0);
    let high = bound(var.flipped()).map_or(last, |negated| -negated);
    if low == high {
        return vec![assertion(Relation::Is, low)];
    }
    let at_least = (low > 0).then(|| assertion(Relation::AtLeast, low));
    at_least.into_iter().chain((high < last).then(|| assertion(Relation::AtMost, high))).collect()
}
