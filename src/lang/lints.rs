//! Warnings that the syntax alone is enough for.

use super::{Arithmetic, Builtin, Clause, Comparison, Expr, Form};
use crate::diagnostic::{Code, Fault, Faults};
use crate::value::Value;

pub fn lint(expr: &Expr, faults: &mut Faults) {
    match &expr.form {
        Form::Damaged { .. } => return,
        Form::Compare(_, rest) => {
            for (comparison, list) in rest {
                if matches!(comparison, Comparison::In | Comparison::NotIn) {
                    wrapped_range(list, faults);
                }
            }
            if rest.len() > 1 && rest.iter().all(|(comparison, _)| *comparison == Comparison::Unequal) {
                let message = "a chain of `!=` compares only neighbors, so its ends may be equal";
                let help = "write `all_different([a, b, c])`, or `a != b and b != c` if that is all you mean";
                faults.push(Fault::new(Code::UnequalChain, expr.span, message).help(help).warning());
            }
            if let [(_, value), (Comparison::Equal | Comparison::Unequal, _), _] = &rest[..]
                && matches!(value.form, Form::Constant(_))
            {
                let message = "this is one chain of three comparisons, which must all hold";
                let help = "to compare two conditions, put each in brackets: `(a == 1) == (b == 2)`";
                faults.push(Fault::new(Code::ChainedConditions, expr.span, message).help(help).warning());
            }
        }
        Form::Loop { loops, .. } => {
            for clause in loops {
                wrapped_range(&clause.source, faults);
            }
        }
        Form::Terms(first, rest)
            if is_lines(first)
                && rest.iter().all(|(sign, part)| *sign == Arithmetic::Add && is_lines(part)) =>
        {
            let fault = Fault::new(Code::AddedLists, expr.span, "`+` adds these lists item by item");
            faults.push(fault.help("write `++` to put one after the other").warning());
        }
        Form::Range(ends) => {
            if let [Form::Constant(Value::Int(first, _)), Form::Constant(Value::Int(last, _))] =
                [&ends[0].form, &ends[1].form]
                && first > last
            {
                let fault = Fault::new(Code::EmptyRange, expr.span, "this range has no items");
                let help =
                    format!("a range counts up; write `{last}..{first}`, or `reverse({last}..{first})`");
                faults.push(fault.help(help).warning());
            }
        }
        _ => {}
    }
    expr.any_part(&mut |part| {
        lint(part, faults);
        false
    });
}

/// Whether it is a list that nobody would take for a vector.
fn is_lines(expr: &Expr) -> bool {
    use Builtin::*;
    let Form::Call { name, .. } = &expr.form else { return false };
    matches!(
        Builtin::named(name),
        Some(Rows | Columns | Blocks | Regions | Neighbors | Touching | Pairs | Subsets)
    )
}

pub fn lint_loops(loops: &[Clause], faults: &mut Faults) {
    for clause in loops {
        wrapped_range(&clause.source, faults);
        lint(&clause.source, faults);
        for filter in &clause.filters {
            lint(filter, faults);
        }
    }
}

/// `[1..9]`, where the items of `1..9` are wanted.
pub fn wrapped_range(list: &Expr, faults: &mut Faults) {
    if matches!(&list.form, Form::List(items) if matches!(items[..], [Expr { form: Form::Range(_), .. }])) {
        let fault =
            Fault::new(Code::ListAsRange, list.span, "this list has one item, which is the whole range");
        faults.push(fault.help("a range is a list already; drop the `[` and `]`").warning());
    }
}
