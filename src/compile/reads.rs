//! How much of each given a part of a puzzle can see, going by how it is written.

use crate::file::document::{Rule, Variable};
use crate::file::{Binding, In, Program};
use crate::lang::{Builtin, Clause, Expr, Form};
use crate::value::{Keys, Value};

/// How much of a value is read, or how much two values have in common. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    Nothing,
    /// What `len` and `keys` tell.
    Keys,
    /// What `cells`, `height` and `width` tell of a grid.
    Sides,
    /// The value, and where it was written, since diagnostics point there.
    Whole,
}

impl Extent {
    pub fn in_common(a: &Value, b: &Value) -> Extent {
        if a.place() == b.place() && a.place_code() == b.place_code() && a.is_same(b) {
            return Extent::Whole;
        }
        let (Value::Array(a, _), Value::Array(b, _)) = (a, b) else { return Extent::Nothing };
        match (&a.keys, &b.keys) {
            _ if a.len != b.len => Extent::Nothing,
            (Keys::Grid { width, .. }, Keys::Grid { width: other, .. }) if width == other => Extent::Sides,
            (Keys::List, Keys::List) => Extent::Keys,
            _ => Extent::Nothing,
        }
    }
}

/// All that some variables and rules can read, themselves or through definitions.
#[derive(Clone)]
pub struct GivenReads {
    /// For each given.
    givens: Vec<Extent>,
    /// For each definition.
    is_used: Vec<bool>,
    /// Something is read that the givens do not settle, such as `random`.
    is_unsettled: bool,
}

impl GivenReads {
    pub fn new(program: &Program) -> Self {
        GivenReads {
            givens: vec![Extent::Nothing; program.data.len()],
            is_used: vec![false; program.definitions.len()],
            is_unsettled: false,
        }
    }

    /// Whether all of it is the same in two puzzles whose givens have so much in common.
    pub fn lie_within(&self, common: &[Extent]) -> bool {
        debug_assert_eq!(self.givens.len(), common.len());
        !self.is_unsettled && self.givens.iter().zip(common).all(|(read, common)| read <= common)
    }

    pub fn definitions(&self) -> Vec<usize> {
        (0..self.is_used.len()).filter(|&at| self.is_used[at]).collect()
    }

    pub fn add_variable<'p>(&mut self, program: &Program<'p>, variable: In<'p, Variable>) {
        let parts = loop_parts(&variable.item.loops).chain([&variable.item.domain]);
        self.add(program, variable.document, parts);
    }

    /// A rule's name and place are left out, since compiling does not work them out.
    pub fn add_rule<'p>(&mut self, program: &Program<'p>, rule: In<'p, Rule>) {
        self.add_loops(program, rule.document, &rule.item.loops, &rule.item.require);
    }

    pub fn add_loops<'p>(
        &mut self,
        program: &Program<'p>,
        document: usize,
        loops: &'p [Clause],
        body: &'p [Expr],
    ) {
        self.add(program, document, loop_parts(loops).chain(body));
    }

    fn add<'p>(&mut self, program: &Program<'p>, document: usize, parts: impl Iterator<Item = &'p Expr>) {
        let mut pending: Vec<(usize, &Expr)> = parts.map(|part| (document, part)).collect();
        while let Some((document, expr)) = pending.pop() {
            let links = &program.links[document];
            if let Some((given, extent)) = measured_given(links, expr) {
                self.givens[given] = self.givens[given].max(extent);
                continue;
            }
            if let Form::Global(name) | Form::Call { callee: name, .. } = expr.form {
                match links[name as usize] {
                    Binding::Given(at) => self.givens[at] = Extent::Whole,
                    Binding::Definition(at) if !self.is_used[at] => {
                        self.is_used[at] = true;
                        let definition = program.definitions[at];
                        pending.push((definition.document, &definition.item.body));
                    }
                    Binding::Builtin(Builtin::Random | Builtin::Trace)
                    | Binding::Move(_)
                    | Binding::Plan(_)
                    | Binding::Missing => self.is_unsettled = true,
                    Binding::Definition(_)
                    | Binding::Variable(_)
                    | Binding::Builtin(_)
                    | Binding::Cell { .. } => {}
                }
            }
            expr.any_part(&mut |part| {
                pending.push((document, part));
                false
            });
        }
    }
}

fn loop_parts(loops: &[Clause]) -> impl Iterator<Item = &Expr> {
    loops.iter().flat_map(|clause| clause.filters.iter().chain([&*clause.source]))
}

/// For a call such as `height(grid)`: the given, and how much of it the call reads.
fn measured_given(links: &[Binding], expr: &Expr) -> Option<(usize, Extent)> {
    let Form::Call { callee, arguments, .. } = &expr.form else { return None };
    let [Expr { form: Form::Global(name), .. }] = arguments[..] else { return None };
    let Binding::Given(given) = links[name as usize] else { return None };
    match links[*callee as usize] {
        Binding::Builtin(Builtin::Len | Builtin::Keys) => Some((given, Extent::Keys)),
        Binding::Builtin(Builtin::Cells | Builtin::Height | Builtin::Width) => Some((given, Extent::Sides)),
        _ => None,
    }
}
