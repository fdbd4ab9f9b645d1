//! The things that an explanation speaks of: the unknowns, and the conditions that the file has named
//! with a function and that several rules share, such as the edges of a loop.

use crate::analyze::assume::cone;
use crate::analyze::posed::slot_var;
use crate::eval::{Eval, Valued};
use crate::model::{Fact, Var, bits_of};
use crate::value::Value;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

enum Subject {
    Slot(usize),
    Call { text: String, arguments: Vec<Value>, fact: Fact },
}

pub struct Terms {
    by_var: FxHashMap<Var, Subject>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Is,
    Among,
    IsNot,
    AtLeast,
    AtMost,
}

/// A fact in the file's own words.
#[derive(Clone)]
pub struct Statement {
    pub subject: String,
    pub relation: Relation,
    pub values: Vec<Value>,
    /// Whether it holds only if the supposition of its step does.
    pub is_conditional: bool,
}

impl Terms {
    /// To be called straight after compiling, while the evaluator remembers its calls.
    pub fn new(eval: &Eval) -> Valued<Self> {
        let mut calls = Vec::new();
        for (at, definition) in eval.program.definitions.iter().enumerate() {
            for (arguments, value) in eval.open_calls(at).filter(|_| !definition.name.starts_with('_')) {
                let Some(fact) = value.as_fact().filter(|_| !arguments.iter().any(Value::is_open)) else {
                    continue;
                };
                let written: Vec<String> = arguments.iter().map(Value::quoted).collect();
                calls.push((
                    format!("{}({})", definition.name, written.join(", ")),
                    arguments.to_vec(),
                    fact,
                ));
            }
        }
        // Of several names for one condition, the shortest comes last and stays.
        calls.sort_by(|(a, ..), (b, ..)| (b.len(), b).cmp(&(a.len(), a)));
        let is_gate = |var: Var| var.size() == 2 && eval.circuit.gate_of(var).is_some();
        let mut terms: FxHashMap<Var, Subject> =
            (calls.into_iter().filter(|(_, _, fact)| is_gate(fact.var())))
                .map(|(text, arguments, fact)| (fact.var(), Subject::Call { text, arguments, fact }))
                .collect();
        for slot in 0..eval.variables.slots.len() {
            terms.extend(slot_var(eval, slot)?.map(|var| (var, Subject::Slot(slot))));
        }
        Ok(Terms { by_var: terms })
    }

    /// For each rule, the terms that it reads.
    pub fn scopes(&self, eval: &mut Eval, rules: &[Fact]) -> Valued<Vec<Vec<Var>>> {
        let mut scopes = Vec::new();
        let mut readers = FxHashMap::<Var, usize>::default();
        for rule in rules {
            let seen = cone(&eval.circuit, *rule);
            eval.spend(seen.len())?;
            let mut scope: Vec<Var> = seen.into_iter().filter(|var| self.by_var.contains_key(var)).collect();
            scope.sort_unstable();
            for &var in &scope {
                *readers.entry(var).or_default() += 1;
            }
            scopes.push(scope);
        }
        let is_shared = |var: &Var| readers[var] > 1 || self.slot(*var).is_some();
        for scope in &mut scopes {
            scope.retain(is_shared);
        }
        Ok(scopes)
    }

    pub fn slot(&self, var: Var) -> Option<usize> {
        match self.by_var.get(&var) {
            Some(&Subject::Slot(slot)) => Some(slot),
            _ => None,
        }
    }

    /// The cell that a term is about, if its key or its first argument is one.
    pub fn cell(&self, eval: &Eval, var: Var) -> Option<(i64, i64)> {
        match self.by_var.get(&var.owner())? {
            Subject::Slot(slot) => eval.variables.key_of(*slot)?.as_cell(),
            Subject::Call { arguments, .. } => arguments.first()?.as_cell(),
        }
    }

    /// `facts` has at most one fact about any word.
    pub fn statements(&self, eval: &Eval, facts: &[Fact]) -> Vec<Statement> {
        let mut by_term = IndexMap::<Var, Vec<Fact>, FxBuildHasher>::default();
        for &fact in facts {
            by_term.entry(fact.var().owner()).or_default().push(fact);
        }
        let mut statements = Vec::new();
        for (var, facts) in by_term {
            match self.by_var.get(&var) {
                Some(Subject::Call { text, fact, .. }) => statements.push(Statement {
                    subject: text.clone(),
                    relation: Relation::Is,
                    values: vec![Value::bool(*fact == facts[0])],
                    is_conditional: false,
                }),
                Some(&Subject::Slot(slot)) => statements.extend(about_slot(eval, slot, &facts)),
                None => {}
            }
        }
        statements
    }
}

fn about_slot(eval: &Eval, slot: usize, facts: &[Fact]) -> Vec<Statement> {
    let domain = &eval.variables.slots[slot].domain;
    let var = facts[0].var().owner();
    let state = |relation, positions: Vec<i64>| Statement {
        subject: eval.slot_name(slot),
        relation,
        values: positions.into_iter().map(|at| domain.item(at as u128)).collect(),
        is_conditional: false,
    };
    if !var.is_wide() {
        let [kept, lost] =
            [facts[0], !facts[0]].map(|fact| Vec::from_iter(bits_of(fact.bits()).map(i64::from)));
        return vec![match kept.len() {
            1 => state(Relation::Is, kept),
            count if count < lost.len() => state(Relation::Among, kept),
            _ => state(Relation::IsNot, lost),
        }];
    }
    let bound = |word: Var| facts.iter().find(|fact| fact.var() == word).map(|fact| fact.bound());
    let last = domain.len as i64 - 1;
    let low = bound(var).unwrap_or(0);
    let high = bound(var.flipped()).map_or(last, |negated| -negated);
    if low == high {
        return vec![state(Relation::Is, vec![low])];
    }
    let bounds = [(Relation::AtLeast, low, 0), (Relation::AtMost, high, last)];
    bounds
        .into_iter()
        .filter(|(_, now, before)| now != before)
        .map(|(relation, at, _)| state(relation, vec![at]))
        .collect()
}
