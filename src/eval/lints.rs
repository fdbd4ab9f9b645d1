//! Warnings about texts that can never match, which are most often typing slips.

use super::Eval;
use crate::diagnostic::{Code, Fault, Span, closest, listing};
use crate::lang::{Comparison, Expr, Form};
use crate::value::{Open, Value};
use indexmap::IndexMap;

/// For each written text that met an unknown: `None` once it could match, else what it was compared with.
#[derive(Default)]
pub struct Lints(IndexMap<Span, Option<(String, Vec<Value>)>, rustc_hash::FxBuildHasher>);

impl Eval<'_> {
    pub(super) fn watch_text(
        &mut self,
        comparison: Comparison,
        left: (&Expr, &Value),
        right: (&Expr, &Value),
    ) {
        let (open, written) = if left.1.is_open() { (left.1, right.0) } else { (right.1, left.0) };
        let written = match (comparison, &written.form) {
            (Comparison::Equal | Comparison::Unequal, _) => std::slice::from_ref(written),
            (Comparison::In | Comparison::NotIn, Form::List(items)) => items,
            _ => return,
        };
        let cases = if let Some(Open::Cases(cases)) = open.as_open() { &cases[..] } else { &[] };
        written.iter().for_each(|expr| self.watch_candidate(expr, cases.iter().map(|case| case.1.clone())));
    }

    pub(super) fn watch_candidate(&mut self, expr: &Expr, mut possible: impl Iterator<Item = Value> + Clone) {
        let Form::Constant(text @ Value::Text(..)) = &expr.form else { return };
        let entry = self
            .lints
            .0
            .entry(expr.span)
            .or_insert_with(|| Some((text.to_string(), possible.clone().take(100).collect())));
        if entry.is_some() && possible.any(|value| value == *text || value.is_open() && !value.is_number()) {
            *entry = None;
        }
    }

    pub fn report_lints(&mut self) {
        for (span, watched) in std::mem::take(&mut self.lints.0) {
            let Some((text, possible)) = watched.filter(|_| self.program.loaded.sources.is_users(span))
            else {
                continue;
            };
            let help = match closest(&text, possible.iter().filter_map(Value::as_str)) {
                Some(near) => format!("did you mean '{near}'?"),
                None if possible.is_empty() => {
                    "the other side is a number or a condition; write it without quotes".into()
                }
                None => format!(
                    "the other side can only be {}",
                    listing(possible.iter().map(Value::quoted), "or")
                ),
            };
            self.faults.push(
                Fault::new(Code::NeverMatches, span, format!("the text '{text}' can never match here"))
                    .help(help)
                    .warning(),
            );
        }
    }
}
