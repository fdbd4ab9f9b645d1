//! Renames the values of an answer that are only labels, such as the colours of a map.
//!
//! A model numbers its labels from the first, so that the greatest one counts them. A person need not.

use super::inverse::{Scoped, resolved};
use super::reading::AnswerReading;
use crate::eval::Eval;
use crate::file::{Binding, Program, SolveKey};
use crate::lang::{Builtin, Comparison, Expr, Form};
use crate::value::{Array, Value};
use indexmap::IndexSet;
use std::rc::Rc;

pub struct LabelRenaming {
    /// The values that each of the unknowns can take.
    domain: Rc<Array>,
    /// The written labels, in the order of their first use.
    written: IndexSet<Value>,
}

impl LabelRenaming {
    /// `None` unless `[solve]` has `labels`, the answer gives just that unknown, and no rule tells its values apart.
    pub fn new(eval: &Eval, reading: &AnswerReading) -> Option<Self> {
        let program = eval.program;
        let entry =
            program.setting(SolveKey::Labels).filter(|_| !reading.is_unfinished && !reading.is_exact)?;
        let variable = variable_of(program, Scoped::of(entry))?;
        let is_labels = |name: &str| match program.show.iter().find(|shown| shown.name == name) {
            Some(&shown) => variable_of(program, Scoped::of(shown)) == Some(variable),
            None => program.variables[variable].name == name,
        };
        let (mut slots, _) = eval.variables.layout(variable);
        let domain = eval.variables.slots[slots.next()?].domain.clone();
        let has_domain =
            |slot: usize| Value::from(eval.variables.slots[slot].domain.clone()) == domain.clone().into();
        let may_rename = reading.entries.iter().all(|entry| is_labels(&entry.name))
            && slots.all(has_domain)
            && are_interchangeable(program, variable);
        may_rename.then(|| LabelRenaming { domain, written: IndexSet::new() })
    }

    /// The value that stands for a written label, unless there are more labels than values.
    pub fn rename(&mut self, label: &Value) -> Option<Value> {
        let (at, _) = self.written.insert_full(Value::text(label.to_string()));
        ((at as u128) < self.domain.len).then(|| self.domain.item(at as u128))
    }

    pub fn most(&self) -> u128 {
        self.domain.len
    }
}

fn variable_of(program: &Program, scoped: Scoped) -> Option<usize> {
    match resolved(program, scoped).binding(program)? {
        Binding::Variable(variable) => Some(variable),
        _ => None,
    }
}

/// Whether the rules only compare the values with each other, and the objective only counts them.
fn are_interchangeable(program: &Program, variable: usize) -> bool {
    let is_whole = |scoped: Scoped| variable_of(program, scoped) == Some(variable);
    let counts_them = program.objective().is_none_or(|objective| {
        let scoped = resolved(program, Scoped::of(objective));
        matches!(scoped.call(program), Some((Builtin::Max | Builtin::CountDistinct, [all])) if is_whole(scoped.inner(all)))
            || !program.reaches(scoped.document, scoped.expr, |binding| binding == Binding::Variable(variable))
    });
    counts_them
        && program.rules.iter().all(|rule| {
            let loops =
                rule.item.loops.iter().flat_map(|clause| clause.filters.iter().chain([&*clause.source]));
            let mut exprs = loops.chain(&rule.item.require);
            !exprs.any(|expr| tells_apart(program, Scoped { document: rule.document, expr }, variable))
        })
}

fn tells_apart(program: &Program, scoped: Scoped, variable: usize) -> bool {
    let reads = |expr: &Expr| {
        program.reaches(scoped.document, expr, |binding| binding == Binding::Variable(variable))
    };
    let is_label = |expr: &Expr| {
        matches!(&expr.form, Form::Index(array, keys)
            if variable_of(program, scoped.inner(array)) == Some(variable) && !keys.iter().any(reads))
    };
    let are_labels = |list: &Expr| match &list.form {
        Form::List(items) => items.iter().all(is_label),
        Form::Loop { item, loops, .. } => {
            is_label(item)
                && !loops.iter().any(|clause| reads(&clause.source) || clause.filters.iter().any(reads))
        }
        _ => false,
    };
    let is_equality = |(sign, other): &(Comparison, Expr)| {
        matches!(sign, Comparison::Equal | Comparison::Unequal) && is_label(other)
    };
    match (&scoped.expr.form, scoped.call(program)) {
        (Form::Compare(first, rest), _) if is_label(first) && rest.iter().all(is_equality) => false,
        (_, Some((Builtin::AllDifferent | Builtin::CountDistinct, [list]))) if are_labels(list) => false,
        (Form::Global(_), _) | (Form::Call { .. }, None) => reads(scoped.expr),
        _ => scoped.expr.any_part(&mut |part| tells_apart(program, scoped.inner(part), variable)),
    }
}
