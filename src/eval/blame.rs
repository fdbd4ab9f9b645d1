//! Narrows the place of a fault. All of this runs only once something has gone wrong.

use super::{Eval, Stop};
use crate::diagnostic::{Code, Fault, Span};
use crate::file::Program;
use crate::lang::{Expr, Form};
use crate::value::Value;

/// Places a fault of `expr` at the operand whose value it complains of, or else at all of `expr`.
#[cold]
pub fn place_fault<'p>(eval: &mut Eval<'p>, stop: Stop, expr: &'p Expr) -> Stop {
    let Stop::Fault(mut fault) = stop else { return stop };
    if matches!(expr.form, Form::Global(_) | Form::Call { .. })
        && !fault.span.is_none()
        && !fault.span.overlaps(expr.span)
        && !fault.caller.overlaps(expr.span)
        && eval.program.loaded.sources.is_users(expr.span)
    {
        fault.caller = expr.span;
    }
    let mut place = expr.span;
    if fault.span.is_none()
        && !fault.found.is_empty()
        && !matches!(expr.form, Form::Loop { .. } | Form::If(_) | Form::Let(..))
    {
        expr.any_part(&mut |part| {
            let value = eval.attempt(|eval| eval.eval(part));
            let is_it = matches!(value, Ok((Some(value), _)) if value.described() == fault.found);
            place = if is_it { part.span } else { place };
            is_it
        });
    }
    Stop::Fault(fault.at(place))
}

/// `x == 1 or 2`, as it is spoken.
#[cold]
pub fn advise_on_choice(stop: Stop, parts: &[Expr], at: usize) -> Stop {
    let is_spoken = matches!((&parts[0].form, &parts[at].form), (Form::Compare(..), Form::Constant(_)));
    match stop {
        Stop::Fault(fault) if fault.code == Code::NotACondition && is_spoken => fault
            .help("each side needs a comparison of its own; for one of several values, write `x in [1, 2]`")
            .into(),
        stop => stop,
    }
}

/// When a built-in kind passes a limit, the largest number among the givens is the likely cause.
#[cold]
pub fn size_on_givens(program: &Program, fault: Box<Fault>) -> Box<Fault> {
    if !matches!(fault.code, Code::SizeLimit | Code::NumberTooLarge | Code::TooDeep)
        || program.loaded.sources.is_users(fault.span)
    {
        return fault;
    }
    let size = |value: &Value| match (value.as_whole(), value.as_str()) {
        (Some(number), _) => number.unsigned_abs(),
        (_, Some(text)) => text.len() as u128,
        _ => value.weight().into(),
    };
    let givens = program.data.values().filter_map(|datum| datum.value.as_ref());
    let largest = givens.max_by_key(|value| (size(value), value.place()));
    fault.blame(largest.map_or(Span::NONE, Value::place))
}
