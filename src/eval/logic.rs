//! Conditions, and how undefined values end at them.

use super::{Eval, Stop, Valued};
use crate::diagnostic::{Certainty, Code, Fault};
use crate::file::Binding;
use crate::lang::{Builtin, Expr, Form, Logic};
use crate::model::Fact;
use crate::value::Value;

impl<'p> Eval<'p> {
    /// Notes that the value being made is defined only where `fact` holds.
    #[inline]
    pub(super) fn need(&mut self, fact: Fact) -> Valued<()> {
        match fact.constant() {
            Some(true) => {}
            Some(false) => return Err(Stop::Undefined),
            None => self.needs.push(fact),
        }
        Ok(())
    }

    #[inline]
    pub(super) fn take_needs(&mut self, mark: usize) -> Fact {
        if self.needs.len() == mark { Fact::TRUE } else { self.circuit.all(self.needs.drain(mark..)) }
    }

    /// The result of `work` if it has one, and the fact that it is defined.
    #[inline]
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Valued<T>) -> Valued<(Option<T>, Fact)> {
        let mark = self.needs.len();
        let result = work(self);
        let need = self.take_needs(mark);
        match result {
            Ok(value) => Ok((Some(value), need)),
            Err(Stop::Undefined) => Ok((None, Fact::FALSE)),
            Err(stop) => Err(stop),
        }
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
        mark: usize,
        is_boolean: impl FnOnce(&mut Self) -> Valued<bool>,
    ) -> Valued {
        let fact = match &result {
            Ok(_) if self.needs.len() == mark => return result,
            Ok(value) => value.as_fact(),
            Err(Stop::Undefined) => is_boolean(self)?.then_some(Fact::FALSE),
            Err(_) => None,
        };
        let Some(fact) = fact else { return result };
        let defined = self.take_needs(mark);
        Ok(Value::truth(self.circuit.and(defined, fact)))
    }

    /// Whether a name is that of a function whose body is plainly a condition.
    pub(super) fn calls_condition(&self, callee: u32) -> bool {
        let Binding::Definition(at) = self.binding(callee) else { return false };
        let definition = self.program.definitions[at];
        match definition.item.body.form {
            Form::Call { callee, .. } => matches!(
                self.program.links[definition.document][callee as usize],
                Binding::Builtin(
                    Builtin::All
                        | Builtin::Any
                        | Builtin::AllDifferent
                        | Builtin::Circuit
                        | Builtin::Connected
                        | Builtin::Loop
                )
            ),
            ref form => matches!(form, Form::Compare(..) | Form::Logic(..) | Form::Not(_)),
        }
    }

    /// Work that counts only where `guard` holds, so it may be undefined elsewhere.
    pub(super) fn under<T>(
        &mut self,
        guard: Fact,
        work: impl FnOnce(&mut Self) -> Valued<T>,
    ) -> Valued<Option<T>> {
        self.guards += 1;
        let result = self.attempt(work);
        self.guards -= 1;
        let (value, defined) = result.map_err(|stop| stop.only(Certainty::Guarded))?;
        let need = self.circuit.or(!guard, defined);
        self.need(need)?;
        Ok(value)
    }

    #[inline]
    pub(super) fn guarded_condition(&mut self, expr: &'p Expr, guard: Fact) -> Valued<Fact> {
        let guards = u32::from(guard != Fact::TRUE);
        self.guards += guards;
        let fact = self.condition(expr);
        self.guards -= guards;
        fact.map_err(|stop| if guards > 0 { stop.only(Certainty::Guarded) } else { stop })
    }

    pub fn condition(&mut self, expr: &'p Expr) -> Valued<Fact> {
        let fact = match &expr.form {
            Form::Compare(first, rest) => self.boolean(|eval| eval.chain(first, rest)),
            Form::Not(inner) => self.condition(inner).map(|fact| !fact),
            Form::Logic(logic, parts) => self.logic(*logic, parts),
            _ => self.boolean(|eval| eval.eval(expr).and_then(|value| eval.fact(&value))),
        };
        fact.map_err(|stop| self.place_fault(stop, expr))
    }

    #[inline]
    pub(super) fn fact(&mut self, value: &Value) -> Valued<Fact> {
        value.as_fact().map_or_else(|| self.unusual_fact(value), Ok)
    }

    fn unusual_fact(&mut self, value: &Value) -> Valued<Fact> {
        if let Some(cases) =
            self.alternatives(value)?.filter(|cases| cases.iter().any(|case| case.1.as_fact().is_some()))
        {
            let value = self.lift(&cases, |eval, value| eval.fact(value).map(Value::truth))?;
            return self.fact(&value);
        }
        let help = match value.type_name() {
            "number" => "compare it with something, as in `x > 0` or `x == 1`",
            "list" | "grid" | "map" | "table" => "put it inside `all(...)` or `any(...)`",
            _ => "write something that is true or false, such as a comparison",
        };
        let fault = Fault::unplaced(
            Code::NotACondition,
            format!("expected a condition, but found {}", value.described()),
        );
        Err(fault.label("neither true nor false").help(help).blame(value.place()).into())
    }

    fn logic(&mut self, logic: Logic, parts: &'p [Expr]) -> Valued<Fact> {
        // Each is "all of the parts", with some parts and the result negated.
        let mut open = Vec::new();
        for (at, part) in parts.iter().enumerate() {
            let fact = self
                .guarded_condition(part, open.first().copied().unwrap_or(Fact::TRUE))
                .map_err(|stop| Self::advise_on_choice(stop, parts, at))?;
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

    pub(super) fn choose(&mut self, [condition, then, otherwise]: &'p [Expr; 3]) -> Valued {
        let fact = self.condition(condition)?;
        if let Some(truth) = fact.constant() {
            return self.eval(if truth { then } else { otherwise });
        }
        let then = self.under(fact, |eval| eval.eval(then))?;
        match (then, self.under(!fact, |eval| eval.eval(otherwise))?) {
            (Some(then), Some(otherwise)) => self.merge(vec![(fact, then), (!fact, otherwise)]),
            (then, otherwise) => then.or(otherwise).ok_or(Stop::Undefined),
        }
    }
}
