//! Proves from the text of a puzzle that each pass of a rule reads at most one item of a given, and that
//! nothing else that decides the solutions reads any. An edit of one item then changes only its own passes.

use crate::file::document::{Input, Rule};
use crate::file::{Binding, In, Program};
use crate::lang::{Builtin, Expr, Form};
use crate::value::Lattice;
use rustc_hash::FxHashSet;

/// How the passes get at their items.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// By a key made of loop names, as in `grid[r, c]`. Items may be replaced, since anything may read the shape.
    Indexed,
    /// By a loop over the given, as in `cage in cages`. Items may be removed.
    Looped,
}

pub struct LocalAccess {
    pub access: Access,
    /// The rules that read items.
    pub readers: FxHashSet<usize>,
}

/// `None` if there is no proof.
pub fn local_access(program: &Program, given: usize) -> Option<LocalAccess> {
    [Access::Indexed, Access::Looped]
        .into_iter()
        .find_map(|access| ClueReads::new(program, given, access).prove())
}

struct ClueReads<'a, 'p> {
    program: &'a Program<'p>,
    given: usize,
    access: Access,
    /// For each definition, whether it reads items, itself or through others.
    definitions: Vec<bool>,
}

impl<'a, 'p> ClueReads<'a, 'p> {
    fn new(program: &'a Program<'p>, given: usize, access: Access) -> Self {
        let mut reads =
            ClueReads { program, given, access, definitions: vec![false; program.definitions.len()] };
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (at, definition) in program.definitions.iter().enumerate() {
                if !reads.definitions[at]
                    && reads.reads(definition.document, &definition.item.body, &|_| false)
                {
                    reads.definitions[at] = true;
                    has_grown = true;
                }
            }
        }
        reads
    }

    fn prove(&self) -> Option<LocalAccess> {
        let program = self.program;
        let reads = |document: usize, expr: &Expr| self.reads(document, expr, &|_| false);
        for variable in &program.variables {
            let loops =
                variable.item.loops.iter().flat_map(|clause| clause.filters.iter().chain([&*clause.source]));
            if loops.chain([&variable.item.domain]).any(|expr| reads(variable.document, expr)) {
                return None;
            }
        }
        for (at, datum) in program.data.values().enumerate() {
            let Some(input) = datum.input else { continue };
            let is_garbled = at == self.given
                && input.item.read.as_ref().is_some_and(|read| !self.keeps_items(input.document, read));
            let reads_items = |part: &&Input| {
                // A grid that serves as a board shows only its shape.
                let is_shape =
                    |on: &&Expr| self.access == Access::Indexed && self.is_given(input.document, on);
                let on = part.on.as_ref().filter(|on| !is_shape(on));
                part.read.iter().chain(&part.check).chain(on).any(|expr| reads(input.document, expr))
            };
            if is_garbled || input.item.with_fields().iter().any(reads_items) {
                return None;
            }
        }
        for &check in program.checks.iter().filter(|check| !check.item.warning) {
            let is_local = !self.rule_reads(check, &|_| false)
                || self.loops_once(check, true)
                || self.indexes_once(check);
            if !is_local {
                return None;
            }
        }
        let mut readers = FxHashSet::default();
        for (at, &rule) in program.rules.iter().enumerate() {
            let points_at_item = rule.item.at.as_ref().is_some_and(|place| reads(rule.document, place));
            if !points_at_item && !self.rule_reads(rule, &|_| false) {
                continue;
            }
            let is_local = match self.access {
                Access::Indexed => self.indexes_once(rule),
                Access::Looped => !points_at_item && self.loops_once(rule, false),
            };
            if !is_local {
                return None;
            }
            readers.insert(at);
        }
        Some(LocalAccess { access: self.access, readers })
    }

    fn binding(&self, document: usize, expr: &Expr) -> Option<Binding> {
        match expr.form {
            Form::Global(name) | Form::Call { callee: name, .. } => {
                Some(self.program.links[document][name as usize])
            }
            _ => None,
        }
    }

    fn is_given(&self, document: usize, expr: &Expr) -> bool {
        self.binding(document, expr) == Some(Binding::Given(self.given))
    }

    /// Whether an expression can depend on the items, other than through the parts that are excused.
    fn reads(&self, document: usize, expr: &Expr, is_excused: &dyn Fn(&Expr) -> bool) -> bool {
        if is_excused(expr) {
            return false;
        }
        let mut reads_part = |part: &Expr| self.reads(document, part, is_excused);
        match (self.binding(document, expr), &expr.form) {
            (Some(Binding::Given(given)), _) => given == self.given,
            (Some(Binding::Definition(at)), _) if self.definitions[at] => true,
            (Some(Binding::Builtin(function)), Form::Call { arguments, .. })
                if self.access == Access::Indexed
                    && reads_only_shape(function)
                    && self.program.loaded.lattice() == Lattice::Squares
                    && arguments.first().is_some_and(|first| self.is_given(document, first)) =>
            {
                arguments[1..].iter().any(reads_part)
            }
            _ => expr.any_part(&mut reads_part),
        }
    }

    fn rule_reads(&self, rule: In<Rule>, is_excused: &dyn Fn(&Expr) -> bool) -> bool {
        let loops = rule.item.loops.iter().flat_map(|clause| clause.filters.iter().chain([&*clause.source]));
        loops.chain(&rule.item.require).any(|expr| self.reads(rule.document, expr, is_excused))
    }

    /// Whether a `read` turns each written cell into one item.
    fn keeps_items(&self, document: usize, read: &Expr) -> bool {
        let Form::Call { arguments, .. } = &read.form else { return false };
        matches!(
            self.binding(document, read),
            Some(Binding::Builtin(Builtin::Grid | Builtin::SquareGrid | Builtin::CharGrid))
        ) && arguments.first().is_some_and(|first| matches!(first.form, Form::Local(..)))
    }

    /// Whether a rule reads the given only as the source of one of its loops.
    fn loops_once(&self, rule: In<Rule>, may_drop_repeats: bool) -> bool {
        let is_source = |source: &&Expr| match (&source.form, self.binding(rule.document, source)) {
            (Form::Call { arguments, .. }, Some(Binding::Builtin(Builtin::Unique))) => {
                may_drop_repeats && arguments.iter().all(|list| self.is_given(rule.document, list))
            }
            _ => self.is_given(rule.document, source),
        };
        let source = rule.item.loops.iter().map(|clause| &*clause.source).find(is_source);
        source.is_some_and(|source| !self.rule_reads(rule, &|expr| std::ptr::eq(expr, source)))
    }

    /// Whether a rule reads only the item that its `at` names, by a key that is the same throughout a pass.
    fn indexes_once(&self, rule: In<Rule>) -> bool {
        let loop_names: usize = rule.item.loops.iter().map(|clause| clause.pattern.names().len()).sum();
        // A loop within an expression takes the slots after those that are `bound` there.
        let key_of = |expr: &Expr, bound: usize| {
            let mut key = Vec::new();
            let mut array = expr;
            while let Form::Index(inner, parts) = &array.form {
                for part in parts.iter().rev() {
                    match part.form {
                        Form::Local(slot, _) if (slot as usize) < bound => key.push(slot),
                        _ => return None,
                    }
                }
                array = inner;
            }
            (!key.is_empty() && self.is_given(rule.document, array)).then_some(key)
        };
        let own = rule.item.at.as_ref().and_then(|place| key_of(place, loop_names));
        if own.is_none() || self.access != Access::Indexed {
            return false;
        }
        let reads_others =
            |expr: &Expr, bound: usize| self.reads(rule.document, expr, &|part| key_of(part, bound) == own);
        let mut bound = 0;
        for clause in &rule.item.loops {
            let before = bound;
            bound += clause.pattern.names().len();
            if reads_others(&clause.source, before)
                || clause.filters.iter().any(|filter| reads_others(filter, bound))
            {
                return false;
            }
        }
        !rule.item.require.iter().any(|require| reads_others(require, bound))
    }
}

fn reads_only_shape(function: Builtin) -> bool {
    use Builtin::{Cells, Height, Keys, Len, Neighbors, Touching, Width};
    matches!(function, Cells | Height | Width | Keys | Len | Neighbors | Touching)
}
