//! Counts solutions.

use super::{Engine, Goal, Method};
use crate::limits::{Budget, Halt};
use crate::model::{ConstraintKind, DomainView, Model, Role, bits_of};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use std::sync::Arc;

impl Engine<'_> {
    /// The number of solutions; after a halt, a lower bound. Independent parts are counted apart and multiplied.
    pub fn count(&mut self, model: Arc<Model>) -> (BigUint, Result<(), Halt>) {
        let (parts, loose) = model.split();
        if model.impossible || self.tree.is_some() || self.cubes != [[]] && parts.len() + loose.len() <= 1 {
            let (count, result) = self.enumerate(model, None, None);
            return (count.into(), result);
        }
        let (cubes, mut total) = (std::mem::replace(&mut self.cubes, vec![Vec::new()]), BigUint::ZERO);
        let result = if cubes == [[]] {
            self.count_parts(&model, (parts, loose), &mut total)
        } else {
            cubes.iter().try_for_each(|cube| {
                let mut narrowed = Model::clone(&model);
                cube.iter().for_each(|&fact| narrowed.restrict(fact));
                narrowed.simplify();
                if narrowed.impossible {
                    Ok(())
                } else {
                    self.count_parts(&narrowed, narrowed.split(), &mut total)
                }
            })
        };
        self.cubes = cubes;
        (total, result)
    }

    fn count_parts(
        &mut self,
        model: &Model,
        (parts, loose): (Vec<crate::model::Component>, Vec<crate::model::Var>),
        total: &mut BigUint,
    ) -> Result<(), Halt> {
        // A part without solutions must not wait behind one with very many, and makes a partial product no bound.
        if parts.len() > 1 {
            let (found, result) = self.solve(Arc::new(model.clone()), Goal::Collect(1));
            if found.is_empty() {
                return result;
            }
        }
        let is_shown = |var: &&crate::model::Var| model.vars.binary_search(&(**var, Role::Shown)).is_ok();
        let mut factors: Vec<BigUint> =
            loose.iter().filter(is_shown).map(|&var| model.domains.count(var).into()).collect();
        let result = parts.iter().try_for_each(|part| {
            let part = model.part(part);
            let (count, result) = match count_sums(&part, self.budget) {
                Some(count) => {
                    self.stats.used(Method::TableOfSums);
                    (count, Ok(()))
                }
                None => Some(self.enumerate(Arc::new(part), None, None))
                    .map_or((BigUint::ZERO, Ok(())), |(count, result)| (count.into(), result)),
            };
            factors.push(if parts.len() > 1 { count.max(1u8.into()) } else { count });
            result.and_then(|()| self.budget.poll())
        });
        // Multiplying in pairs keeps the numbers of like size, which is far faster for millions of factors.
        while factors.len() > 1 {
            factors = factors.chunks(2).map(|pair| pair.iter().product()).collect();
        }
        *total += factors.pop().unwrap_or(1u8.into());
        result
    }
}

/// Counts a model that is one bound on a sum, by the number of ways to reach each partial sum.
fn count_sums(model: &Model, budget: &Budget) -> Option<BigUint> {
    const MOST_SUMS: usize = 200_000;
    let [constraint] = &model.constraints[..] else { return None };
    let ConstraintKind::Between { sum, low, high } = &constraint.kind else { return None };
    let is_plain = model.vars.iter().all(|&(var, role)| role == Role::Shown && !var.is_wide())
        && sum.vars().all(|var| !var.is_wide());
    if !is_plain
        || !constraint.guards.is_empty()
        || model.clauses.len() + model.at_most_one.len() + model.exactly_one.len() > 0
    {
        return None;
    }
    let (mut least, mut most) = model.tables.bounds(sum, &model.domains);
    let mut ways: FxHashMap<i128, BigUint> = [(0, 1u8.into())].into_iter().collect();
    for term in &sum.terms {
        let bounds = model.tables.term_bounds(term, &model.domains);
        (least, most) = (least - bounds.0, most - bounds.1);
        let mut next: FxHashMap<i128, BigUint> = FxHashMap::default();
        for weight in
            bits_of(model.domains.word(term.var)).map(|value| model.tables.weight(term, value.into()))
        {
            let viable = ways.iter().filter(|(partial, _)| {
                **partial + weight + least <= *high && **partial + weight + most >= *low
            });
            viable.for_each(|(partial, count)| *next.entry(partial + weight).or_default() += count);
            (next.len() <= MOST_SUMS && budget.poll().is_ok()).then_some(())?;
        }
        ways = next;
    }
    Some(
        ways.into_iter()
            .filter(|(partial, _)| (*low..=*high).contains(&(partial + least)))
            .map(|entry| entry.1)
            .sum(),
    )
}
