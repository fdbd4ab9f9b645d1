//! Whether an expression mentions an unknown or the state. This decides if a missing key is an error
//! or an undefined value, so it is worked out only when a key is missing.

use super::Eval;
use crate::file::Binding;
use crate::lang::{Builtin, Expr, Form, LocalOrigin};

struct Inquiry<'e, 'p> {
    eval: &'e Eval<'p>,
    /// When this or the stack runs out, the answer is yes, which is the one that refuses nothing.
    fuel: u32,
}

/// Where an expression is being worked out.
#[derive(Clone, Copy)]
struct CallSite {
    document: usize,
    /// How many calls lead to it.
    calls: usize,
}

/// The parameters of a call whose value, or whose shape, was found to vary. Parameters past the 32nd
/// share the bits of earlier ones, which at worst lets a call be worked out again.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct VaryingParameters(u64);

impl VaryingParameters {
    fn with(self, parameter: usize, shape: bool) -> Self {
        let VaryingParameters(bits) = self;
        VaryingParameters(bits | 1 << (parameter % 32 * 2 + usize::from(shape)))
    }

    fn has(self, parameter: usize, shape: bool) -> bool {
        self.with(parameter, shape) == self
    }
}

impl Eval<'_> {
    /// Whether a call with these arguments has all of these varying parameters.
    #[inline]
    pub(super) fn all_vary(&self, parameters: VaryingParameters, arguments: &[Expr]) -> bool {
        parameters == VaryingParameters::default()
            || arguments.iter().enumerate().all(|(at, argument)| {
                (!parameters.has(at, false) || self.varies(argument))
                    && (!parameters.has(at, true) || self.shape_varies(argument))
            })
    }

    fn site(&self) -> CallSite {
        CallSite { document: self.frames.document(), calls: self.frames.calls().len() }
    }

    pub fn varies(&self, expr: &Expr) -> bool {
        Inquiry { eval: self, fuel: 20_000 }.ask(expr, self.site(), false)
    }

    /// Whether the keys of an array may differ from one solution to another.
    pub(super) fn shape_varies(&self, expr: &Expr) -> bool {
        Inquiry { eval: self, fuel: 20_000 }.ask(expr, self.site(), true)
    }
}

impl Inquiry<'_, '_> {
    fn is_variable(&self, expr: &Expr, site: CallSite) -> bool {
        let links = &self.eval.program.links[site.document];
        matches!(expr.form, Form::Global(name) if matches!(links[name as usize], Binding::Variable(_)))
    }

    /// With `shape`, only the keys of the value count.
    fn ask(&mut self, expr: &Expr, site: CallSite, shape: bool) -> bool {
        let Some(fuel) = self.fuel.checked_sub(1).filter(|_| self.eval.meter.has_spare_stack()) else {
            return true;
        };
        self.fuel = fuel;
        let program = self.eval.program;
        let binding = |name: u32| program.links[site.document][name as usize];
        match &expr.form {
            Form::Local(_, LocalOrigin::Source(source)) => self.ask(source, site, false),
            Form::Local(_, LocalOrigin::Value(value)) => self.ask(value, site, shape),
            // What a name stands for counts where the name is used.
            Form::Bind(_) => false,
            Form::Let(_, body) => self.ask(body, site, shape),
            Form::Local(_, LocalOrigin::Parameter(at)) => site.calls.checked_sub(1).is_some_and(|below| {
                let call = &self.eval.frames.calls()[below];
                let argument = call.arguments.get(*at as usize);
                let varies = argument.is_some_and(|argument| {
                    self.ask(argument, CallSite { document: call.document(), calls: below }, shape)
                });
                if varies {
                    call.rests_on.set(call.rests_on.get().with(*at as usize, shape));
                }
                varies
            }),
            Form::Global(name) => match binding(*name) {
                Binding::Variable(at) => !shape || program.variables[at].item.loops.is_empty(),
                Binding::Plan(_) => true,
                Binding::Definition(at) => {
                    let definition = program.definitions[at];
                    program.varying[at]
                        && self.ask(
                            &definition.item.body,
                            CallSite { document: definition.document, calls: 0 },
                            shape,
                        )
                }
                _ => false,
            },
            Form::Call { callee, arguments, .. } => match (binding(*callee), &arguments[..]) {
                (Binding::Definition(at), _) if program.varying[at] => true,
                (
                    Binding::Builtin(
                        Builtin::Keys | Builtin::Len | Builtin::Cells | Builtin::Height | Builtin::Width,
                    ),
                    [array],
                ) => self.ask(array, site, true),
                (Binding::Builtin(Builtin::Neighbors | Builtin::Touching), [grid, cell]) => {
                    self.ask(cell, site, false) || self.ask(grid, site, true)
                }
                (
                    Binding::Builtin(Builtin::Edges | Builtin::Ray | Builtin::Lines | Builtin::Placements),
                    [board, rest @ ..],
                ) if self.is_variable(board, site) => {
                    rest.iter().any(|argument| self.ask(argument, site, false)) || self.ask(board, site, true)
                }
                (
                    Binding::Builtin(Builtin::Sorted | Builtin::Rows | Builtin::Columns | Builtin::Reverse),
                    [array],
                ) => self.ask(array, site, shape),
                _ => arguments.iter().any(|argument| self.ask(argument, site, false)),
            },
            Form::List(_) if shape => false,
            Form::Join(parts) => parts.iter().any(|part| self.ask(part, site, shape)),
            Form::Index(array, keys) if shape => {
                self.ask(array, site, true) || keys.iter().any(|key| self.ask(key, site, false))
            }
            Form::Loop { key, loops, .. } if shape => {
                key.as_ref().is_some_and(|key| self.ask(key, site, false))
                    || loops.iter().any(|clause| {
                        self.ask(&clause.source, site, true)
                            || clause.filters.iter().any(|filter| self.ask(filter, site, false))
                    })
            }
            _ => expr.any_part(&mut |part| self.ask(part, site, false)),
        }
    }
}
