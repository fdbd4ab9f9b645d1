//! Values that are one of several, depending on unknowns. Any operation works on them case by case.

use super::Operations;
use crate::diagnostic::{Certainty, Code};
use crate::eval::{Stop, Valued};
use crate::limits;
use crate::model::{Fact, Sum};
use crate::value::number::lcm;
use crate::value::{Array, CaseList, Exact, Open, Ratio, Value};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// Values, each beside the fact under which it applies.
pub type Cases = Vec<(Fact, Value)>;

/// What an operation has given in each case so far.
#[derive(Default)]
pub struct CaseResults {
    results: Cases,
    /// The cases that have no result at all.
    without: Vec<Fact>,
    /// The facts under which there is none.
    undefined: Vec<Fact>,
    refusal: Option<Stop>,
}

impl CaseResults {
    /// `outcome` comes from `attempt`.
    pub fn add(
        &mut self,
        ops: &mut Operations,
        case: Fact,
        outcome: Valued<(Option<Value>, Fact)>,
    ) -> Valued<()> {
        let (result, defined) = match outcome {
            // A guard such as `x != none and x > 1` may exclude this case; the check of each solution will tell.
            Err(Stop::Fault(fault))
                if fault.code == Code::WrongType && ops.state.definedness.is_guarded() && !ops.is_plan() =>
            {
                self.refusal = Some(Stop::Fault(fault));
                (None, Fact::FALSE)
            }
            outcome => outcome.map_err(|stop| stop.only(Certainty::OneCase))?,
        };
        self.undefined.push(ops.circuit.and(case, !defined));
        match result {
            Some(result) => self.results.push((case, result)),
            None => self.without.push(case),
        }
        Ok(())
    }

    pub fn merged(mut self, ops: &mut Operations) -> Valued {
        let Some((first, _)) = self.results.first_mut() else {
            return Err(self.refusal.unwrap_or(Stop::Undefined));
        };
        // Gates are total, so the cases without a result take any other.
        if !self.without.is_empty() {
            *first = ops.circuit.any(self.without.into_iter().chain([*first]));
        }
        let need = !ops.circuit.any(self.undefined);
        ops.need(need)?;
        ops.merge(self.results)
    }
}

impl Operations<'_> {
    /// The cases of a choice or of a range with unknown ends; their values may still be open.
    pub fn alternatives(&mut self, value: &Value) -> Valued<Option<Cases>> {
        match value.as_open() {
            Some(Open::Cases(cases)) => Ok(Some(cases.to_vec())),
            Some(Open::Range(first, last)) => {
                let ends = Value::list(vec![first.clone(), last.clone()]);
                let ends = self
                    .known_cases(&ends, limits::CASES)?
                    .ok_or_else(|| self.needs_known(value, "a range this wide".into()))?;
                let range = |(fact, ends): (Fact, Value)| {
                    let ends = ends.as_array().map_or(Vec::new(), |ends| ends.iter().collect());
                    Ok((fact, self.range(&ends[0], &ends[1])?))
                };
                ends.into_iter().map(range).collect::<Valued<_>>().map(Some)
            }
            Some(Open::Runs(_)) if self.tries_cases() => {
                self.cases_for(value, "the list of `runs`").map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Every known value that `value` can take, unless there are more than about `most`.
    pub fn known_cases(&mut self, value: &Value, most: usize) -> Valued<Option<Cases>> {
        let cases = match value {
            _ if !value.is_open() => vec![(Fact::TRUE, value.clone())],
            Value::Array(array, _) => return self.array_cases(array, most),
            _ => match value.as_open() {
                Some(Open::Truth(fact)) => vec![(!*fact, Value::bool(false)), (*fact, Value::bool(true))],
                Some(Open::Number(sum, den)) => {
                    let Some(values) = self.circuit.values(sum, most.max(64) as i128) else {
                        return Ok(None);
                    };
                    let number = |num| {
                        if *den == 1 { Ok(Value::whole(num)) } else { Ratio::new(num, *den).map(Value::from) }
                    };
                    values.into_iter().map(|(fact, num)| Ok((fact, number(num)?))).collect::<Valued<_>>()?
                }
                Some(Open::Cases(cases)) if cases.iter().all(|(_, value)| !value.is_open()) => cases.to_vec(),
                _ => {
                    let Some(outer) = self.alternatives(value)? else { return Ok(None) };
                    let mut all = Vec::new();
                    for (fact, value) in outer {
                        let Some(inner) = self.known_cases(&value, most)?.filter(|_| all.len() <= most)
                        else {
                            return Ok(None);
                        };
                        all.extend(
                            inner.into_iter().map(|(inner, value)| (self.circuit.and(fact, inner), value)),
                        );
                    }
                    self.grouped(all)
                }
            },
        };
        self.spend(cases.len())?;
        Ok(Some(cases))
    }

    fn array_cases(&mut self, array: &Array, most: usize) -> Valued<Option<Cases>> {
        if array.len > 64 {
            return Ok(None);
        }
        // Every way of giving values to the items so far.
        let mut partial = vec![(Fact::TRUE, Vec::new())];
        for item in array.iter() {
            let Some(cases) = self.known_cases(&item, most)? else { return Ok(None) };
            let mut longer = Vec::new();
            for (before, items) in &partial {
                for (fact, value) in &cases {
                    let both = self.circuit.and(*before, *fact);
                    if both != Fact::FALSE {
                        longer.push((both, [&items[..], std::slice::from_ref(value)].concat()));
                    }
                    if longer.len() > most {
                        return Ok(None);
                    }
                }
            }
            partial = longer;
        }
        let whole = |(fact, items)| (fact, Array::stored(array.keys.clone(), items).into());
        Ok(Some(partial.into_iter().map(whole).collect()))
    }

    /// Applies `operation` to each case. It is undefined where the operation is.
    pub fn lift(
        &mut self,
        cases: &[(Fact, Value)],
        mut operation: impl FnMut(&mut Self, &Value) -> Valued,
    ) -> Valued {
        self.work.meter.check_stack()?;
        self.spend(cases.len())?;
        let mut results = CaseResults::default();
        for (fact, value) in cases {
            let outcome = self.attempt(|ops| operation(ops, value));
            results.add(self, *fact, outcome)?;
        }
        results.merged(self)
    }

    /// Lifts an operation over whichever operand is a choice, if one is.
    pub fn lift_either(
        &mut self,
        a: &Value,
        b: &Value,
        operation: impl Fn(&mut Self, &Value, &Value) -> Valued,
    ) -> Option<Valued> {
        if let Some(cases) = self.alternatives(a).transpose() {
            return Some(cases.and_then(|cases| self.lift(&cases, |ops, a| operation(ops, a, b))));
        }
        let cases = self.alternatives(b).transpose()?;
        Some(cases.and_then(|cases| self.lift(&cases, |ops, b| operation(ops, a, b))))
    }

    /// Makes one case of those with the same value. Values that are merely equal, such as `true` and 1, stay apart.
    pub(super) fn grouped(&mut self, cases: Cases) -> Cases {
        let mut groups: IndexMap<Exact<Value>, Vec<Fact>, FxBuildHasher> = IndexMap::default();
        for (fact, value) in cases.into_iter().filter(|(fact, _)| *fact != Fact::FALSE) {
            groups.entry(Exact(value)).or_default().push(fact);
        }
        groups
            .into_iter()
            .map(|(Exact(value), facts)| {
                (if let [only] = facts[..] { only } else { self.circuit.any(facts) }, value)
            })
            .collect()
    }

    /// One value for cases of which exactly one holds.
    pub fn merge(&mut self, mut cases: Cases) -> Valued {
        cases.retain(|(fact, _)| *fact != Fact::FALSE);
        if cases.len() <= 1 {
            return cases.pop().map(|(_, value)| value).ok_or(Stop::Undefined);
        }
        if cases.iter().all(|(_, value)| value.as_fact().is_some()) {
            let both = |(fact, value): &(Fact, Value)| {
                self.circuit.and(*fact, value.as_fact().unwrap_or(Fact::FALSE))
            };
            let facts: Vec<Fact> = cases.iter().map(both).collect();
            return Ok(Value::truth(self.circuit.any(facts)));
        }
        if cases.iter().all(|(_, value)| value.is_number()) {
            match self.merge_numbers(&cases) {
                Err(Stop::Fault(_)) if cases.iter().all(|(_, value)| !value.is_open()) => {}
                number => return number,
            }
        }
        let mut flat = Vec::with_capacity(cases.len());
        for (fact, value) in cases {
            value.check_weight()?;
            match value.as_open() {
                Some(Open::Cases(inner)) => flat.extend(
                    inner.iter().map(|(inner, value)| (self.circuit.and(fact, *inner), value.clone())),
                ),
                _ => flat.push((fact, value)),
            }
        }
        self.circuit.grow(flat.len())?;
        let flat = self.grouped(flat);
        Ok(if let [(_, only)] = &flat[..] { only.clone() } else { Open::Cases(CaseList::new(flat)).into() })
    }

    fn merge_numbers(&mut self, cases: &[(Fact, Value)]) -> Valued {
        let fractions = cases.iter().map(|(_, value)| self.fraction(value)).collect::<Valued<Vec<_>>>()?;
        let beside = |sums: Vec<Sum>| cases.iter().map(|&(fact, _)| fact).zip(sums).collect();
        let (nums, den) = match self.over_one_denominator(&fractions)? {
            Some((nums, den)) => (nums, Sum::constant(den)),
            None => {
                let (nums, dens) = fractions.into_iter().unzip();
                (nums, self.circuit.select(beside(dens))?)
            }
        };
        let num = self.circuit.select(beside(nums))?;
        self.number(num, den)
    }

    /// The numerators over the least common denominator, if all denominators are known.
    pub fn over_one_denominator(&mut self, fractions: &[(Sum, Sum)]) -> Valued<Option<(Vec<Sum>, i128)>> {
        let Some(dens) = fractions.iter().map(|(_, den)| den.known()).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let common = dens.iter().try_fold(1, |common, &den| lcm(common, den))?;
        let nums = fractions.iter().zip(dens).map(|((num, _), den)| self.circuit.scaled(num, common / den));
        Ok(Some((nums.collect::<Result<_, _>>()?, common)))
    }
}
