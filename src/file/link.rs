//! Ties each name that a file mentions to what it stands for.

use super::document::Document;
use super::merge::{ByName, Program};
use crate::diagnostic::{Code, Fault, Faults, Span};
use crate::lang::{Builtin, Expr, Form, NameRole};
use crate::value::named_cell;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Given(usize),
    Definition(usize),
    Variable(usize),
    Builtin(Builtin),
    Move(usize),
    Plan(PlanWord),
    /// A name such as `r1c2` that nothing defines.
    Cell {
        row: i32,
        column: i32,
    },
    /// Its fault has been reported.
    Missing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlanWord {
    Plan,
    Moves,
    Cost,
}

impl PlanWord {
    pub(super) fn named(name: &str) -> Option<PlanWord> {
        match name {
            "plan" => Some(PlanWord::Plan),
            "moves" => Some(PlanWord::Moves),
            "cost" => Some(PlanWord::Cost),
            _ => None,
        }
    }
}

/// Why a name stands for nothing.
#[derive(Clone, Copy)]
enum Unbound {
    Unknown,
    WrongCount { callee: Binding, count: usize },
}

/// For each document, the names that it defines, each with where it does.
pub(super) type Scopes<'p> = Vec<ByName<'p, (Binding, Span)>>;

/// The faultless linking of a puzzle that adds only data to its kinds. It holds for every other such puzzle
/// with the same kinds and the same names of givens.
pub(super) struct KindLinks {
    kinds: Vec<Rc<Document>>,
    givens: Vec<String>,
    links: Vec<Vec<Binding>>,
    varying: Vec<bool>,
    calls_functions: Vec<bool>,
}

impl KindLinks {
    fn hold_for(&self, kinds: &[Rc<Document>], program: &Program) -> bool {
        self.kinds.iter().map(Rc::as_ptr).eq(kinds.iter().map(Rc::as_ptr))
            && self.givens.iter().eq(program.data.keys())
    }
}

impl<'p> Program<'p> {
    pub(super) fn link(&mut self, faults: &mut Faults) {
        match self.kinds_of_plain_data() {
            Some(kinds) => self.link_like_last(kinds, faults),
            None => self.link_anew(faults),
        }
        self.report_unused(faults);
    }

    /// The kinds, if the puzzle's own file mentions no name and defines none but givens.
    fn kinds_of_plain_data(&self) -> Option<&'p [Rc<Document>]> {
        let (own, kinds) = self.loaded.documents.split_last()?;
        let is_plain = own.names.is_empty()
            && own.uses.is_empty()
            && own.definitions.is_empty()
            && own.variables.is_empty()
            && own.moves.is_empty()
            && own.state_span.is_none();
        (is_plain && !self.loaded.incomplete).then_some(kinds)
    }

    fn link_like_last(&mut self, kinds: &[Rc<Document>], faults: &mut Faults) {
        let mut last = self.loaded.carryover.links.borrow_mut();
        if let Some(last) = last.as_ref().filter(|last| last.hold_for(kinds, self)) {
            self.links.clone_from(&last.links);
            self.varying.clone_from(&last.varying);
            self.calls_functions.clone_from(&last.calls_functions);
            return;
        }
        self.link_anew(faults);
        *last = faults.iter().next().is_none().then(|| KindLinks {
            kinds: kinds.to_vec(),
            givens: self.data.keys().map(|name| name.to_string()).collect(),
            links: self.links.clone(),
            varying: self.varying.clone(),
            calls_functions: self.calls_functions.clone(),
        });
    }

    fn link_anew(&mut self, faults: &mut Faults) {
        let scopes = self.scopes(faults);
        for (at, document) in self.loaded.documents.iter().enumerate() {
            let mut links = Vec::with_capacity(document.names.len());
            for ((name, role), mention) in &document.names {
                let binding = self.bind(&scopes, at, name, *role);
                links.push(binding.unwrap_or(Binding::Missing));
                let fault = match (binding, *role) {
                    (Ok(_), _) => continue,
                    _ if faults.is_full() => continue,
                    (Err(Unbound::WrongCount { callee: Binding::Move(at), .. }), _)
                        if self.moves[at].item.loops.first().is_some_and(|it| it.source.is_damaged()) =>
                    {
                        continue;
                    }
                    (Err(Unbound::WrongCount { callee, count }), _) => self.wrong_count(name, callee, count),
                    _ if self.loaded.gaps.may_define(name) => continue,
                    (Err(Unbound::Unknown), NameRole::Call(_)) => self.unknown_function(&scopes, at, name),
                    (Err(Unbound::Unknown), _) => self.unknown_name(&scopes, at, name, mention),
                };
                for &span in mention.spans.iter().take(8) {
                    faults.push(fault.clone().at(span));
                }
            }
            self.links.push(links);
        }
        self.varying = self.definitions_that_reach(|binding| {
            matches!(
                binding,
                Binding::Variable(_) | Binding::Plan(_) | Binding::Builtin(Builtin::Trace | Builtin::Random)
            )
        });
        self.calls_functions = self.definitions_that_reach(|binding| self.parameters(binding).is_some());
    }

    fn scopes(&self, faults: &mut Faults) -> Scopes<'p> {
        let mut scopes: Scopes = vec![ByName::default(); self.loaded.documents.len()];
        for (scope, document) in scopes.iter_mut().zip(&self.loaded.documents) {
            let inputs = document.inputs.iter().map(|entry| (&*entry.name, entry.span));
            for (name, span) in inputs.chain(document.givens.iter().map(|entry| (&*entry.name, entry.span))) {
                scope.extend(self.data.get_index_of(name).map(|index| (name, (Binding::Given(index), span))));
            }
        }
        let definitions = self
            .definitions
            .iter()
            .enumerate()
            .map(|(at, it)| (it.document, it.name, it.span, Binding::Definition(at)));
        let variables = self
            .variables
            .iter()
            .enumerate()
            .map(|(at, it)| (it.document, it.name, it.span, Binding::Variable(at)));
        for (document, name, span, binding) in definitions.chain(variables) {
            if let Some((_, other)) = scopes[document].insert(name, (binding, span)) {
                let fault =
                    Fault::new(Code::DuplicateName, span.max(other), format!("`{name}` is defined twice"));
                let help = "givens, definitions, unknowns and state share their names; rename one";
                faults.push(fault.label("again here").also(span.min(other), "first here").help(help));
            }
        }
        scopes
    }

    pub(super) fn parameters(&self, binding: Binding) -> Option<usize> {
        match binding {
            Binding::Definition(at) => self.definitions[at].item.parameters.as_ref().map(Vec::len),
            _ => None,
        }
    }

    /// What `document` can see under `name`, nearest first.
    pub(super) fn visible(
        &self,
        scopes: &Scopes,
        document: usize,
        name: &str,
    ) -> impl Iterator<Item = Binding> {
        let found = self
            .loaded
            .in_sight_of(document)
            .filter_map(move |at| scopes[at].get(name).map(|&(binding, _)| (at, binding)));
        let is_private = name.starts_with('_');
        let found = found.filter(move |&(at, binding)| {
            at == document || !is_private || matches!(binding, Binding::Given(_))
        });
        let given = self.data.get_index_of(name).filter(|_| !self.loaded.is_shared(document));
        found.map(|(_, binding)| binding).chain(given.map(Binding::Given))
    }

    fn bind(&self, scopes: &Scopes, document: usize, name: &str, role: NameRole) -> Result<Binding, Unbound> {
        let NameRole::Call(arguments) = role else {
            let word = PlanWord::named(name).filter(|_| self.is_plan).map(Binding::Plan);
            let value =
                self.visible(scopes, document, name).find(|&binding| self.parameters(binding).is_none());
            let found = if role == NameRole::Shown { word.or(value) } else { value.or(word) };
            let cell = || named_cell(name).map(|(row, column)| Binding::Cell { row, column });
            return found.or_else(cell).ok_or(Unbound::Unknown);
        };
        let function =
            self.visible(scopes, document, name).find(|&binding| self.parameters(binding).is_some());
        let a_move = || self.moves.iter().position(|each| each.name == name).map(Binding::Move);
        // A lost definition would have hidden it.
        let builtin = Builtin::named(name).filter(|_| !self.loaded.gaps.names(name));
        let callee = function.or_else(a_move).or(builtin.map(Binding::Builtin)).ok_or(Unbound::Unknown)?;
        if self.arity(callee).contains(&arguments) {
            Ok(callee)
        } else {
            Err(Unbound::WrongCount { callee, count: arguments })
        }
    }

    pub(super) fn arity(&self, callee: Binding) -> std::ops::RangeInclusive<usize> {
        let count = match callee {
            Binding::Builtin(builtin) => return builtin.arity(),
            Binding::Move(at) => self.moves[at].item.loops.len(),
            _ => self.parameters(callee).unwrap_or(0),
        };
        count..=count
    }

    /// Whether `test` holds for a name or a function that `expr` mentions directly.
    pub fn mentions(&self, document: usize, expr: &Expr, test: &mut impl FnMut(Binding) -> bool) -> bool {
        matches!(expr.form, Form::Global(name) | Form::Call { callee: name, .. } if test(self.links[document][name as usize]))
            || expr.any_part(&mut |part| self.mentions(document, part, test))
    }

    /// Like `mentions`, and through definitions too.
    pub fn reaches(&self, document: usize, expr: &Expr, mut test: impl FnMut(Binding) -> bool) -> bool {
        let (mut pending, mut seen) = (vec![(document, expr)], vec![false; self.definitions.len()]);
        while let Some((document, expr)) = pending.pop() {
            let mut visit = |binding| {
                if let Binding::Definition(at) = binding
                    && !std::mem::replace(&mut seen[at], true)
                {
                    pending.push((self.definitions[at].document, &self.definitions[at].item.body));
                }
                test(binding)
            };
            if self.mentions(document, expr, &mut visit) {
                return true;
            }
        }
        false
    }

    /// For each definition, whether `test` holds for a name that it mentions, itself or through others.
    fn definitions_that_reach(&self, test: impl Fn(Binding) -> bool) -> Vec<bool> {
        let mut users = vec![Vec::new(); self.definitions.len()];
        let mut pending = Vec::new();
        for (at, definition) in self.definitions.iter().enumerate() {
            self.mentions(definition.document, &definition.item.body, &mut |binding| {
                if test(binding) {
                    pending.push(at);
                } else if let Binding::Definition(used) = binding {
                    users[used].push(at);
                }
                false
            });
        }
        let mut reaches = vec![false; self.definitions.len()];
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut reaches[at], true) {
                pending.extend(&users[at]);
            }
        }
        reaches
    }
}
