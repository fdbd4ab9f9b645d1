//! Turns names into slots of a frame, or into entries of the file's table of names. That table is
//! linked anew for each puzzle, so a kind is parsed only once.

use super::syntax::{Assignment, Clause, Expr, Form, Origin};
use crate::diagnostic::Span;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Value,
    /// A value in `[show]`, where `plan`, `moves` and `cost` come first.
    Shown,
    /// A call with this many arguments.
    Call(usize),
}

#[derive(Debug, Default)]
pub struct Mention {
    pub spans: Vec<Span>,
    /// The local names in reach at the first mention, for suggestions.
    pub locals: Vec<Rc<str>>,
}

/// Every name that a file mentions and does not bind in a loop or as a parameter.
pub type Names = IndexMap<(Rc<str>, Role), Mention, rustc_hash::FxBuildHasher>;

pub struct Scope<'a> {
    names: &'a mut Names,
    locals: Vec<(Rc<str>, Origin)>,
    /// The slots that each local name has, innermost last.
    slots: FxHashMap<Rc<str>, Vec<u32>>,
    pub shown: bool,
}

impl<'a> Scope<'a> {
    pub fn new(names: &'a mut Names, parameters: &[Rc<str>]) -> Self {
        let mut scope = Scope { names, locals: Vec::new(), slots: FxHashMap::default(), shown: false };
        parameters.iter().zip(0..).for_each(|(name, at)| scope.declare(name, Origin::Parameter(at)));
        scope
    }

    fn declare(&mut self, name: &Rc<str>, origin: Origin) {
        self.slots.entry(name.clone()).or_default().push(self.locals.len() as u32);
        self.locals.push((name.clone(), origin));
    }

    /// Forgets all local names but the first `outer`.
    fn leave(&mut self, outer: usize) {
        for (name, _) in self.locals.drain(outer..) {
            self.slots.entry(name).or_default().pop();
        }
    }

    fn mention(&mut self, name: &Rc<str>, role: Role, span: Span) -> u32 {
        let entry = self.names.entry((name.clone(), role));
        let index = entry.index() as u32;
        let locals = || self.locals.iter().take(32).map(|local| local.0.clone()).collect();
        let mention = entry.or_insert_with(|| Mention { spans: Vec::new(), locals: locals() });
        if mention.spans.len() < 8 {
            mention.spans.push(span);
        }
        index
    }

    /// Resolves the loops, and leaves their names in scope.
    pub fn enter(&mut self, loops: &mut [Clause]) {
        for clause in loops {
            if let Some(source) = Rc::get_mut(&mut clause.source) {
                self.resolve(source);
            }
            let origin = Origin::Source(clause.source.clone());
            clause.pattern.names().into_iter().for_each(|name| self.declare(name, origin.clone()));
            clause.filters.iter_mut().for_each(|filter| self.resolve(filter));
        }
    }

    pub fn resolve_assignment(&mut self, assignment: &mut Assignment) {
        let outer = self.locals.len();
        self.enter(&mut assignment.loops);
        let parts = [&mut assignment.target, &mut assignment.value].into_iter().chain(&mut assignment.keys);
        parts.for_each(|part| self.resolve(part));
        self.leave(outer);
    }

    pub fn resolve(&mut self, expr: &mut Expr) {
        let span = expr.span;
        match &mut expr.form {
            Form::Constant(_) | Form::Broken | Form::Local(..) | Form::Global(_) => {}
            Form::Name(name) => {
                expr.form = match self.slots.get(name).and_then(|slots| slots.last()) {
                    Some(&slot) => Form::Local(slot, self.locals[slot as usize].1.clone()),
                    None => Form::Global(self.mention(
                        name,
                        if self.shown { Role::Shown } else { Role::Value },
                        span,
                    )),
                }
            }
            Form::Call { name, callee, arguments } => {
                let name_span = Span::new(span.start(), span.start() + name.len() as u32);
                *callee = self.mention(name, Role::Call(arguments.len()), name_span);
                arguments.iter_mut().for_each(|part| self.resolve(part));
            }
            Form::List(parts) | Form::Template(parts) | Form::Join(parts) | Form::Logic(_, parts) => {
                parts.iter_mut().for_each(|part| self.resolve(part));
            }
            Form::Table(entries) => {
                entries.iter_mut().flat_map(|(key, item)| [key, item]).for_each(|part| self.resolve(part))
            }
            Form::Negate(inner) | Form::Not(inner) => self.resolve(inner),
            Form::Arithmetic(_, parts) | Form::Range(parts) => {
                parts.iter_mut().for_each(|part| self.resolve(part))
            }
            Form::If(parts) => parts.iter_mut().for_each(|part| self.resolve(part)),
            Form::Terms(first, rest) => {
                self.resolve(first);
                rest.iter_mut().for_each(|(_, part)| self.resolve(part));
            }
            Form::Compare(first, rest) => {
                self.resolve(first);
                rest.iter_mut().for_each(|(_, part)| self.resolve(part));
            }
            Form::Index(array, keys) => {
                self.resolve(array);
                keys.iter_mut().for_each(|part| self.resolve(part));
            }
            Form::Loop { key, item, loops } => {
                let outer = self.locals.len();
                self.enter(loops);
                key.iter_mut().chain([item]).for_each(|part| self.resolve(part));
                self.leave(outer);
            }
        }
    }
}
