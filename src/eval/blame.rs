//! Narrows the place of a fault. All of this runs only once something has gone wrong.

use super::{Eval, Stop};
use crate::diagnostic::{Code, Fault, Span};
use crate::lang::{Expr, Form};

impl<'p> Eval<'p> {
    /// Places a fault of `expr` at the operand whose value it complains of, or else at all of `expr`.
    #[cold]
    pub(super) fn place_fault(&mut self, stop: Stop, expr: &'p Expr) -> Stop {
        let Stop::Fault(mut fault) = stop else { return stop };
        if matches!(expr.form, Form::Global(_) | Form::Call { .. })
            && !fault.span.is_none()
            && !fault.span.overlaps(expr.span)
            && !fault.caller.overlaps(expr.span)
            && self.program.loaded.sources.is_users(expr.span)
        {
            fault.caller = expr.span;
        }
        let mut place = expr.span;
        if fault.span.is_none()
            && !fault.found.is_empty()
            && !matches!(expr.form, Form::Loop { .. } | Form::If(_))
        {
            expr.any_part(&mut |part| {
                let value = self.attempt(|eval| eval.eval(part));
                let is_it = matches!(value, Ok((Some(value), _)) if value.described() == fault.found);
                place = if is_it { part.span } else { place };
                is_it
            });
        }
        Stop::Fault(fault.at(place))
    }

    /// `x == 1 or 2`, as it is spoken.
    #[cold]
    pub(super) fn advise_on_choice(stop: Stop, parts: &[Expr], at: usize) -> Stop {
        let is_spoken = matches!((&parts[0].form, &parts[at].form), (Form::Compare(..), Form::Constant(_)));
        match stop {
            Stop::Fault(fault) if fault.code == Code::NotACondition && is_spoken => fault
                .help(
                    "each side needs a comparison of its own; for one of several values, write `x in [1, 2]`",
                )
                .into(),
            stop => stop,
        }
    }

    /// When a built-in kind passes a limit, the largest number among the givens is the likely cause.
    #[cold]
    pub(super) fn blame_size(&self, fault: Box<Fault>) -> Box<Fault> {
        if !matches!(fault.code, Code::SizeLimit | Code::NumberTooLarge | Code::TooDeep)
            || self.program.loaded.sources.is_users(fault.span)
        {
            return fault;
        }
        let givens = self.program.data.values().filter_map(|datum| datum.value.as_ref());
        let sizes = givens.map(|value| {
            (
                value.as_whole().map_or(
                    value.as_str().map_or(value.weight().into(), |text| text.len() as u128),
                    i128::unsigned_abs,
                ),
                value.place(),
            )
        });
        fault.blame(sizes.max().map_or(Span::NONE, |largest| largest.1))
    }
}
