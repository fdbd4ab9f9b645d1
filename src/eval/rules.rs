//! Rules, pass by pass.

use super::{Eval, Looping, Valued, givens};
use crate::diagnostic::Span;
use crate::model::Fact;
use crate::value::Value;

/// One pass of a rule's loop, which counts as a rule of its own. Its name is worked out only when needed.
#[derive(Clone, Debug)]
pub struct Pass {
    pub rule: usize,
    pub locals: smallvec::SmallVec<[Value; 2]>,
    pub fact: Fact,
}

impl Eval<'_> {
    /// Calls `visit` with the fact of each pass, until it says to stop.
    pub fn each_pass(&mut self, rule: usize, visit: &mut dyn FnMut(&mut Self, Fact) -> bool) -> Valued<bool> {
        let rule = self.program.rules[rule];
        self.within(rule.document, &[], |eval| {
            let mut body = |eval: &mut Self, guard: Fact| {
                let mut holds = Fact::TRUE;
                for require in &rule.item.require {
                    let fact = eval.guarded_condition(require, guard)?;
                    holds = eval.circuit.and(holds, fact);
                }
                let fact = eval.circuit.or(!guard, holds);
                Ok(visit(eval, fact))
            };
            let (finished, defined) = eval.trying_cases(|eval| {
                eval.attempt(|eval| eval.each(&rule.item.loops, Looping::Guarded, Fact::TRUE, &mut body))
            })?;
            // A rule whose loop has an undefined source is false.
            Ok(finished != Some(false) && (defined == Fact::TRUE || visit(eval, defined)))
        })
    }

    /// The first pass that the current, known values break.
    pub fn broken_rule(&mut self) -> Valued<Option<Pass>> {
        let mut broken = None;
        for rule in 0..self.program.rules.len() {
            let mut visit = |eval: &mut Self, fact: Fact| {
                if fact != Fact::TRUE {
                    broken = Some(eval.pass(rule, fact));
                }
                fact == Fact::TRUE
            };
            if !self.each_pass(rule, &mut visit)? {
                break;
            }
        }
        Ok(broken)
    }

    /// The pass that `each_pass` stands at.
    pub fn pass(&self, rule: usize, fact: Fact) -> Pass {
        Pass { rule, locals: self.locals().iter().cloned().collect(), fact }
    }

    /// The name of a pass with its values filled in, and the place to show for it.
    pub fn name_and_place(&mut self, pass: &Pass) -> Valued<(String, Span)> {
        let rule = self.program.rules[pass.rule];
        if pass.locals.is_empty() && !rule.item.loops.is_empty() {
            return Ok((rule.name.into(), rule.span));
        }
        self.within(rule.document, &pass.locals, |eval| {
            let name = eval.known(&rule.item.title, "the name of a rule")?.to_string();
            Ok((name, givens::place_of(eval, rule.item)?.or(rule.span)))
        })
    }
}
