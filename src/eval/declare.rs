//! Turns the entries of `[find]` and `[state]` into slots.

use super::definitions::depends_on_itself;
use super::expressions::repeated_key;
use super::meter::Metered;
use super::variables::{Declared, Slot};
use super::{Eval, KnownFor, Looping, Stop, Valued, lints};
use crate::diagnostic::{Code, Fault, closest, grouped, listing};
use crate::file::In;
use crate::file::document::Variable;
use crate::lang::Expr;
use crate::limits::{self, Halt};
use crate::model::Fact;
use crate::value::{Array, Value, Wanted};
use std::rc::Rc;

impl Eval<'_> {
    /// Declares every variable. Gives whether all could be.
    pub fn declare_all(&mut self) -> Result<bool, Halt> {
        let mut all = true;
        for at in 0..self.program.variables.len() {
            let declared = declare(self, at);
            all &= self.note(declared)?.is_some();
        }
        Ok(all)
    }
}

/// Lays a variable out, unless that has been done. One may be needed for the `in` of another.
pub fn declare(eval: &mut Eval, at: usize) -> Valued<()> {
    let variable = eval.program.variables[at];
    match eval.variables.declared(at) {
        Declared::Untouched => eval.check_depth()?,
        Declared::Busy => return Err(depends_on_itself(variable.name).into()),
        Declared::Poisoned => return Err(Stop::Poisoned),
        Declared::Done { .. } => return Ok(()),
    }
    eval.variables.set_declared(at, Declared::Busy);
    let declared = eval.within(variable.document, &[], |eval| lay_out(eval, at, variable));
    eval.variables.set_declared(at, Declared::Poisoned);
    let declared = eval.note(declared)?.ok_or(Stop::Poisoned)?;
    eval.variables.set_declared(at, declared);
    Ok(())
}

fn lay_out<'p>(eval: &mut Eval<'p>, at: usize, variable: In<'p, Variable>) -> Valued<Declared> {
    let Variable { loops, loops_span, domain, start } = variable.item;
    lints::check_domain(domain, &mut eval.faults);
    let too_many = || {
        let message = format!(
            "`{}` takes the puzzle past the limit of {} variables",
            variable.name,
            grouped(limits::UNKNOWNS)
        );
        Stop::from(
            Fault::new(Code::SizeLimit, *loops_span, message).help("make the board or the range smaller"),
        )
    };
    if let Some(outer) = loops.first().filter(|outer| outer.filters.is_empty()) {
        let count = eval.source(&outer.source)?.len.try_into().unwrap_or(usize::MAX);
        let (passes, is_exact) = eval.least_passes(count, loops)?;
        if count > limits::UNKNOWNS || is_exact && passes > limits::UNKNOWNS as u128 {
            return Err(too_many());
        }
    }
    let (mut keys, mut slots) = (Vec::new(), Vec::new());
    let mut shared: Option<Rc<Array>> = None;
    let is_shared = !domain.uses_locals();
    let passes = eval.each(loops, Looping::Keyed, Fact::TRUE, &mut |eval, _| {
        if !loops.is_empty() {
            keys.push(eval.loop_key(loops.len()));
            eval.operations()
                .require_known(&keys[keys.len() - 1], KnownFor::declaration("the key of a variable"))
                .map_err(|stop| stop.at(*loops_span))?;
        }
        let values = shared
            .clone()
            .map_or_else(|| read_domain(eval, domain).map_err(|stop| stop.at(domain.span)), Ok)?;
        shared = Some(values.clone()).filter(|_| is_shared);
        let start = start.as_ref().map_or(Ok(0), |start| read_start(eval, variable.name, start, &values))?;
        slots.push(Slot::new(values, at, start));
        if slots.len() + eval.variables.slots.len() > limits::UNKNOWNS { Err(too_many()) } else { Ok(true) }
    });
    if let Err(Stop::Undefined) = passes {
        return Err(Fault::new(Code::Undefined, *loops_span, "this loop has no value")
            .help("loop over known values")
            .into());
    }
    passes?;
    let items = vec![Value::None; keys.len()];
    let shape = Array::keyed(keys, items).map_err(|(_, key)| repeated_key(&key).at(*loops_span))?;
    let first = eval.variables.add_slots(slots);
    Ok(Declared::Done { first, shape: Some(Rc::new(shape)).filter(|_| !loops.is_empty()) })
}

fn read_domain<'p>(eval: &mut Eval<'p>, expr: &'p Expr) -> Valued<Rc<Array>> {
    let value = eval.known(expr, KnownFor::declaration("`in`"))?;
    let array = value.as_array().ok_or_else(|| {
        let fault = value.is_not(Wanted::List("a list of the possible values"));
        if value.as_str().is_some() {
            fault
        } else {
            fault.help("write a range such as \"1..9\", a list, or the word \"bool\"")
        }
    })?;
    eval.variables.domain_of(array, &mut Metered { meter: &mut eval.meter, budget: eval.budget })
}

/// The position in `domain` at which a slot of the state starts.
fn read_start<'p>(eval: &mut Eval<'p>, name: &str, expr: &'p Expr, domain: &Array) -> Valued<u128> {
    let value = eval.known(expr, KnownFor::declaration("`start`"))?;
    value.check_weight().map_err(|fault| fault.at(expr.span))?;
    domain.position(&value).ok_or_else(|| {
        let possible: Vec<Value> = domain.iter().take(100).collect();
        let help = match value
            .as_str()
            .and_then(|text| closest(text, possible.iter().filter_map(Value::as_str)))
        {
            Some(near) => format!("did you mean '{near}'?"),
            None if value
                .as_array()
                .is_some_and(|all| all.len > 0 && domain.position(&all.item(0)).is_some()) =>
            {
                "`start` is one element's value; put the list under [given], and write `start = \"list[i]\"`"
                    .into()
            }
            None => format!("it can be {}", listing(possible.iter().map(Value::quoted), "or")),
        };
        let fault = Fault::new(
            Code::BadStart,
            expr.span,
            format!("`{name}` cannot start as {}, which is not among its `in`", value.quoted()),
        );
        fault
            .help(if possible.is_empty() { "its `in` is empty".into() } else { help })
            .blame(value.nearest_place())
            .into()
    })
}
