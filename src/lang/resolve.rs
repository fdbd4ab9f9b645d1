//! Turns names into slots of a frame, or into entries of the file's table of names. That table is
//! linked anew for each puzzle, so a kind is parsed only once.

use super::syntax::{Assignment, Clause, Expr, Form, LocalOrigin, Naming, Pattern};
use crate::diagnostic::Span;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NameRole {
    Value,
    /// A value in `[show]`, where `plan`, `moves` and `cost` come first.
    Shown,
    /// A call with this many arguments.
    Call(usize),
}

#[derive(Debug, Default)]
pub struct Mention {
    /// Every place, since an editor renames by them.
    pub spans: Vec<Span>,
    /// The local names in reach at the first mention, for suggestions.
    pub locals: Vec<Rc<str>>,
}

/// Every name that a file mentions and does not bind in a loop or as a parameter.
pub type Names = IndexMap<(Rc<str>, NameRole), Mention, rustc_hash::FxBuildHasher>;

struct LocalName {
    name: Rc<str>,
    origin: LocalOrigin,
}

pub struct NameScope<'a> {
    names: &'a mut Names,
    /// The local names in reach, by their slots.
    locals: Vec<LocalName>,
    /// The slots that each local name has, innermost last.
    slots: FxHashMap<Rc<str>, Vec<u32>>,
    /// Names that are not looked up, since a faulty part may have bound them.
    doubtful: FxHashSet<Rc<str>>,
    pub shown: bool,
}

impl<'a> NameScope<'a> {
    pub fn new(names: &'a mut Names, parameters: &[Rc<str>]) -> Self {
        let mut scope = NameScope {
            names,
            locals: Vec::new(),
            slots: FxHashMap::default(),
            doubtful: FxHashSet::default(),
            shown: false,
        };
        for (name, at) in parameters.iter().zip(0..) {
            scope.declare(name, LocalOrigin::Parameter(at));
        }
        scope
    }

    fn declare(&mut self, name: &Rc<str>, origin: LocalOrigin) {
        self.slots.entry(name.clone()).or_default().push(self.locals.len() as u32);
        self.locals.push(LocalName { name: name.clone(), origin });
    }

    /// Forgets all local names but the first `outer`.
    fn leave(&mut self, outer: usize) {
        for LocalName { name, .. } in self.locals.drain(outer..) {
            self.slots.entry(name).or_default().pop();
        }
    }

    fn mention(&mut self, name: &Rc<str>, role: NameRole, span: Span) -> u32 {
        let entry = self.names.entry((name.clone(), role));
        let index = entry.index() as u32;
        let locals = || self.locals.iter().take(32).map(|local| local.name.clone()).collect();
        let mention = entry.or_insert_with(|| Mention { spans: Vec::new(), locals: locals() });
        mention.spans.push(span);
        index
    }

    /// Resolves the loops, and leaves their names in scope.
    pub fn enter(&mut self, loops: &mut [Clause]) {
        for clause in loops {
            if let Some(source) = Rc::get_mut(&mut clause.source) {
                self.resolve(source);
            }
            let origin = LocalOrigin::Source(clause.source.clone());
            for name in clause.pattern.names() {
                self.declare(name, origin.clone());
            }
            self.resolve_all(&mut clause.filters);
        }
    }

    /// Resolves the value, and leaves the names in scope.
    fn name(&mut self, naming: &mut Naming) {
        if let Some(value) = Rc::get_mut(&mut naming.value) {
            self.resolve(value);
        }
        let origin = match naming.pattern {
            Pattern::Name(_) => LocalOrigin::Value(naming.value.clone()),
            Pattern::Unpack(..) => LocalOrigin::Source(naming.value.clone()),
        };
        for name in naming.pattern.names() {
            self.declare(name, origin.clone());
        }
    }

    pub fn resolve_assignment(&mut self, assignment: &mut Assignment) {
        let outer = self.locals.len();
        self.enter(&mut assignment.loops);
        self.resolve_all([&mut assignment.target, &mut assignment.value]);
        self.resolve_all(&mut assignment.keys);
        self.leave(outer);
    }

    fn resolve_all<'e>(&mut self, parts: impl IntoIterator<Item = &'e mut Expr>) {
        for part in parts {
            self.resolve(part);
        }
    }

    pub fn resolve(&mut self, expr: &mut Expr) {
        let span = expr.span;
        match &mut expr.form {
            Form::Constant(_) | Form::Broken | Form::Local(..) | Form::Global(_) => {}
            Form::Damaged { rest, doubtful } => {
                self.doubtful.extend(doubtful.iter().cloned());
                self.resolve(rest);
            }
            Form::Name(name) => {
                expr.form = match self.slots.get(name).and_then(|slots| slots.last()) {
                    Some(&slot) => Form::Local(slot, self.locals[slot as usize].origin.clone()),
                    None if self.doubtful.contains(name) => Form::Broken,
                    None => Form::Global(self.mention(
                        name,
                        if self.shown { NameRole::Shown } else { NameRole::Value },
                        span,
                    )),
                }
            }
            Form::Call { name, callee, arguments } => {
                let name_span = Span::new(span.start(), span.start() + name.len() as u32);
                *callee = self.mention(name, NameRole::Call(arguments.len()), name_span);
                self.resolve_all(arguments.iter_mut());
            }
            Form::List(parts) | Form::Template(parts) | Form::Join(parts) | Form::Logic(_, parts) => {
                self.resolve_all(parts.iter_mut());
            }
            Form::Table(entries) => self.resolve_all(entries.iter_mut().flat_map(|(key, item)| [key, item])),
            Form::Negate(inner) | Form::Not(inner) => self.resolve(inner),
            Form::Arithmetic(_, parts) | Form::Range(parts) => self.resolve_all(parts.iter_mut()),
            Form::If(parts) => self.resolve_all(parts.iter_mut()),
            Form::Terms(first, rest) => {
                self.resolve(first);
                self.resolve_all(rest.iter_mut().map(|(_, part)| part));
            }
            Form::Compare(first, rest) => {
                self.resolve(first);
                self.resolve_all(rest.iter_mut().map(|(_, part)| part));
            }
            Form::Index(array, keys) => {
                self.resolve(array);
                self.resolve_all(keys.iter_mut());
            }
            Form::Bind(naming) => self.name(naming),
            Form::Let(namings, body) => {
                let outer = self.locals.len();
                for naming in namings {
                    self.name(naming);
                }
                self.resolve(body);
                self.leave(outer);
            }
            Form::Loop { key, item, loops } => {
                let outer = self.locals.len();
                self.enter(loops);
                self.resolve_all(key.as_deref_mut());
                self.resolve(item);
                self.leave(outer);
            }
        }
    }
}
