//! Takes an expression apart into its inputs, and the shape of what it does with them.
//!
//! Much of `[show]` works only on known values, as `join` and `orbit` do, and so cannot be compared in a circuit.
//! But two expressions of one shape have the same value wherever their inputs have, whatever those are called.

use crate::eval::Valued;
use crate::file::{Binding, In, Program};
use crate::lang::{Builtin, Expr, Form, Pattern};
use indexmap::IndexSet;
use std::fmt::Write;

/// The shape of an expression that is one input, and nothing else.
const BARE: &str = "?";

pub struct Formula<Input> {
    /// `None` if it reads something that is not among the inputs.
    shape: Option<String>,
    pub inputs: Vec<Input>,
}

/// A part of an expression that is still to be written into the shape.
struct PendingPart<'p> {
    document: usize,
    expr: &'p Expr,
    /// Whether it is sure to read no name of a loop, a `let` or a function around it.
    is_closed: bool,
}

impl<Input> Formula<Input> {
    pub fn bare(input: Input) -> Self {
        Formula { shape: Some(BARE.into()), inputs: vec![input] }
    }

    /// `as_input` is offered each part that can be worked out by itself, with its document, the largest first.
    pub fn of<'p>(
        program: &Program<'p>,
        entry: In<'p, Expr>,
        mut as_input: impl FnMut(usize, &'p Expr) -> Valued<Option<Input>>,
    ) -> Valued<Self> {
        let mut shape = String::new();
        let mut inputs = Vec::new();
        let mut definitions = IndexSet::new();
        let mut pending = vec![PendingPart { document: entry.document, expr: entry.item, is_closed: true }];
        while let Some(PendingPart { document, expr, is_closed }) = pending.pop() {
            let is_closed = is_closed || !expr.uses_locals();
            if is_closed && let Some(input) = as_input(document, expr)? {
                shape += BARE;
                inputs.push(input);
                continue;
            }
            let binds = matches!(expr.form, Form::Loop { .. } | Form::Let(..));
            let mut parts = Vec::new();
            expr.any_part(&mut |part| {
                parts.push(PendingPart { document, expr: part, is_closed: is_closed && !binds });
                false
            });
            let head = match expr.form {
                Form::Global(name) | Form::Call { callee: name, .. } => match program.links[document]
                    [name as usize]
                {
                    Binding::Definition(at) => {
                        let In { document, item, .. } = program.definitions[at];
                        let body =
                            PendingPart { document, expr: &item.body, is_closed: item.parameters.is_none() };
                        // A name for the whole is no part of its shape.
                        if shape.is_empty() && body.is_closed {
                            pending.push(body);
                            continue;
                        }
                        let (number, is_new) = definitions.insert_full(at);
                        parts.extend(is_new.then_some(body));
                        Some(format!("definition {number}"))
                    }
                    Binding::Builtin(builtin) if builtin != Builtin::Trace => Some(format!("{builtin:?}")),
                    _ => None,
                },
                _ => head(&expr.form),
            };
            let Some(head) = head else { return Ok(Formula { shape: None, inputs: Vec::new() }) };
            let _ = write!(shape, "({head}/{})", parts.len());
            pending.extend(parts.into_iter().rev());
        }
        Ok(Formula { shape: Some(shape), inputs })
    }

    pub fn is_bare(&self) -> bool {
        self.shape.as_deref() == Some(BARE)
    }

    /// Whether its value follows from its inputs.
    pub fn is_known(&self) -> bool {
        self.shape.is_some()
    }

    pub fn has_shape_of<Other>(&self, other: &Formula<Other>) -> bool {
        self.is_known() && self.shape == other.shape
    }
}

/// All that a form is besides its parts. `None` if that cannot be told.
fn head(form: &Form) -> Option<String> {
    Some(match form {
        Form::Local(slot, _) => format!("local {slot}"),
        Form::List(_) => "list".into(),
        Form::Table(_) => "table".into(),
        Form::Template(_) => "text".into(),
        Form::Negate(_) => "minus".into(),
        Form::Not(_) => "not".into(),
        Form::Arithmetic(operation, _) => format!("{operation:?}"),
        Form::Terms(_, rest) => format!("terms {:?}", Vec::from_iter(rest.iter().map(|(sign, _)| sign))),
        Form::Range(_) => "range".into(),
        Form::Join(_) => "join".into(),
        Form::Compare(_, rest) => format!("compare {:?}", Vec::from_iter(rest.iter().map(|(sign, _)| sign))),
        Form::Logic(logic, _) => format!("{logic:?}"),
        Form::If(_) => "if".into(),
        Form::Index(..) => "index".into(),
        Form::Loop { key, loops, .. } => {
            let clauses = loops.iter().map(|clause| (pattern_shape(&clause.pattern), clause.filters.len()));
            format!("loop {} {:?}", key.is_some(), Vec::from_iter(clauses))
        }
        Form::Let(namings, _) => {
            format!("let {:?}", Vec::from_iter(namings.iter().map(|naming| pattern_shape(&naming.pattern))))
        }
        Form::Bind(naming) => format!("bind {}", pattern_shape(&naming.pattern)),
        _ => return None,
    })
}

fn pattern_shape(pattern: &Pattern) -> String {
    match pattern {
        Pattern::Name(_) => "_".into(),
        Pattern::Unpack(parts, _) => format!("[{}]", parts.iter().map(pattern_shape).collect::<String>()),
    }
}
