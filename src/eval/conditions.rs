//! Conditions, and how undefined values end at them.

use super::operations::NeedsMark;
use super::{Eval, Stop, Valued, blame};
use crate::diagnostic::Certainty;
use crate::file::Binding;
use crate::lang::{Expr, Form, Logic};
use crate::model::Fact;
use crate::value::Value;

impl<'p> Eval<'p> {
    /// The result of `work` if it has one, and the fact that it is defined.
    #[inline]
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Valued<T>) -> Valued<(Option<T>, Fact)> {
        let mark = self.state.definedness.mark();
        let result = work(self);
        self.state.definedness.settle(mark, result, &mut self.circuit)
    }

    /// A boolean expression: false where `work` is undefined.
    #[inline]
    pub(super) fn boolean(&mut self, work: impl FnOnce(&mut Self) -> Valued<Fact>) -> Valued<Fact> {
        let (fact, defined) = self.attempt(work)?;
        Ok(self.circuit.and(defined, fact.unwrap_or(Fact::FALSE)))
    }

    /// A look-up or a call whose value is a boolean is a boolean expression too.
    #[inline]
    pub(super) fn false_if_undefined(
        &mut self,
        result: Valued,
        mark: NeedsMark,
        is_boolean: impl FnOnce(&mut Self) -> Valued<bool>,
    ) -> Valued {
        let fact = match &result {
            Ok(_) if self.state.definedness.first_since(mark).is_none() => return result,
            Ok(value) => value.as_fact(),
            Err(Stop::Undefined) => is_boolean(self)?.then_some(Fact::FALSE),
            Err(_) => None,
        };
        let Some(fact) = fact else { return result };
        let defined = self.state.definedness.take(mark, &mut self.circuit);
        Ok(Value::truth(self.circuit.and(defined, fact)))
    }

    /// Whether a name is that of a function whose body is plainly a condition.
    pub(super) fn calls_condition(&self, callee: u32) -> bool {
        let Binding::Definition(at) = self.binding(callee) else { return false };
        let definition = self.program.definitions[at];
        self.is_plain_condition(definition.document, &definition.item.body)
    }

    /// Whether the form of an expression alone shows that it is a condition.
    pub(super) fn is_plain_condition(&self, document: usize, expr: &Expr) -> bool {
        match &expr.form {
            Form::Call { callee, .. } => {
                let callee = self.program.links[document][*callee as usize];
                matches!(callee, Binding::Builtin(builtin) if builtin.is_condition())
            }
            Form::Let(_, body) => self.is_plain_condition(document, body),
            form => matches!(form, Form::Compare(..) | Form::Logic(..) | Form::Not(_)),
        }
    }

    /// Work that counts only where `guard` holds, so it may be undefined elsewhere.
    pub(super) fn under<T>(
        &mut self,
        guard: Fact,
        work: impl FnOnce(&mut Self) -> Valued<T>,
    ) -> Valued<Option<T>> {
        self.state.definedness.enter_guard();
        let result = self.attempt(work);
        self.state.definedness.leave_guard();
        let (value, defined) = result.map_err(|stop| stop.only(Certainty::Guarded))?;
        let need = self.circuit.or(!guard, defined);
        self.state.definedness.need(need)?;
        Ok(value)
    }

    #[inline]
    pub(super) fn guarded_condition(&mut self, expr: &'p Expr, guard: Fact) -> Valued<Fact> {
        if guard == Fact::TRUE {
            return self.condition(expr);
        }
        self.state.definedness.enter_guard();
        let fact = self.condition(expr);
        self.state.definedness.leave_guard();
        fact.map_err(|stop| stop.only(Certainty::Guarded))
    }

    /// The fact that an expression is true. It leaves no needs, since it is false wherever one fails.
    pub fn condition(&mut self, expr: &'p Expr) -> Valued<Fact> {
        let fact = match &expr.form {
            Form::Compare(first, rest) => self.boolean(|eval| eval.chain(first, rest)),
            Form::Not(inner) => self.condition(inner).map(|fact| !fact),
            Form::Logic(logic, parts) => self.logic(*logic, parts),
            _ => self.boolean(|eval| eval.eval(expr).and_then(|value| eval.operations().fact(&value))),
        };
        fact.map_err(|stop| blame::place_fault(self, stop, expr))
    }

    fn logic(&mut self, logic: Logic, parts: &'p [Expr]) -> Valued<Fact> {
        self.meter.check_stack()?;
        // Each is "all of the parts", with some parts and the result negated.
        let mut open = Vec::new();
        for (at, part) in parts.iter().enumerate() {
            let fact = self
                .guarded_condition(part, open.first().copied().unwrap_or(Fact::TRUE))
                .map_err(|stop| blame::advise_on_choice(stop, parts, at))?;
            let fact = if logic == Logic::And || logic == Logic::Implies && at == 0 { fact } else { !fact };
            match fact.constant() {
                Some(true) => {}
                Some(false) => return Ok(Fact::of(logic != Logic::And)),
                None => open.push(fact),
            }
        }
        let all = if open.is_empty() { Fact::TRUE } else { self.circuit.all(open) };
        Ok(if logic == Logic::And { all } else { !all })
    }

    /// `then if condition else otherwise`.
    pub(super) fn choose(&mut self, [condition, then, otherwise]: &'p [Expr; 3]) -> Valued {
        let fact = self.condition(condition)?;
        if let Some(truth) = fact.constant() {
            return self.eval(if truth { then } else { otherwise });
        }
        let then = self.under(fact, |eval| eval.eval(then))?;
        match (then, self.under(!fact, |eval| eval.eval(otherwise))?) {
            (Some(then), Some(otherwise)) => self.operations().merge(vec![(fact, then), (!fact, otherwise)]),
            (then, otherwise) => then.or(otherwise).ok_or(Stop::Undefined),
        }
    }
}
