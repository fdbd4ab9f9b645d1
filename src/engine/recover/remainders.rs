//! An equation such as `t + 3 = 7 * q + r` says what `t` leaves when divided by 7. Bounds alone step from one
//! such value to the next, and with several divisors take about as many steps as the answer is large. This joins
//! the remainders by the Chinese remainder theorem, and jumps.

use crate::engine::constraints::{Events, Propagator, Wake, any_change};
use crate::engine::store::{OrConflict, Store};
use crate::model::{ConstraintKind, DomainView, Fact, Model, Sum, Tables, Term, Var, gcd};
use indexmap::IndexMap;

/// Products of two moduli must fit.
const LARGEST_MODULUS: i128 = 1 << 62;
/// Longer equations seldom have all their other terms fixed in time to help.
const LONGEST_EQUATION: usize = 6;

/// `scale * number + rest` is a multiple of `modulus`.
struct RemainderRule {
    scale: i128,
    modulus: i128,
    rest: Sum,
}

/// The numbers that leave `residue` when divided by `modulus`.
#[derive(Clone, Copy)]
struct ResidueClass {
    residue: i128,
    modulus: i128,
}

pub struct Remainders {
    number: Var,
    congruences: Vec<RemainderRule>,
    tables: Tables,
}

/// The least `x >= 0` with `factor * x = target` modulo `modulus`, and the step to the next, by Euclid's algorithm.
fn divide(factor: i128, target: i128, modulus: i128) -> Option<ResidueClass> {
    // Each pair is a remainder, and what `factor` must be multiplied by to leave it.
    let mut older = [modulus, 0];
    let mut newer = [factor.rem_euclid(modulus), 1];
    while newer[0] != 0 {
        let times = older[0] / newer[0];
        older = [older[0] - times * newer[0], older[1] - times * newer[1]];
        std::mem::swap(&mut older, &mut newer);
    }
    let [divisor, multiplier] = older;
    let target = target.rem_euclid(modulus);
    let modulus = modulus / divisor;
    (target % divisor == 0)
        .then(|| ResidueClass { residue: (target / divisor * multiplier).rem_euclid(modulus), modulus })
}

pub fn remainders(model: &Model) -> Vec<Remainders> {
    let mut by_number: IndexMap<Var, Vec<RemainderRule>> = IndexMap::new();
    for constraint in model.constraints.iter().filter(|constraint| constraint.guards.is_empty()) {
        let ConstraintKind::Between { sum, low, high } = &constraint.kind else { continue };
        if low != high || sum.terms.len() > LONGEST_EQUATION {
            continue;
        }
        for own in sum.terms.iter().filter(|term| term.var.is_wide()) {
            let others = sum.terms.iter().filter(|term| term.var != own.var);
            let is_multiple = |term: &&Term| term.var.is_wide() && term.scale.abs() > 1;
            let modulus =
                others.clone().filter(is_multiple).fold(0, |divisor, term| gcd(term.scale, divisor));
            if (2..LARGEST_MODULUS).contains(&modulus) && own.scale % modulus != 0 {
                let terms = others.filter(|term| !is_multiple(term)).copied().collect();
                let rest = Sum { terms, constant: sum.constant - low };
                by_number.entry(own.var).or_default().push(RemainderRule { scale: own.scale, modulus, rest });
            }
        }
    }
    // One plain remainder is one step for bounds too.
    by_number.retain(|_, congruences| congruences.len() > 1 || congruences[0].scale.abs() > 1);
    let remainders = |(number, congruences)| Remainders { number, congruences, tables: model.tables.clone() };
    by_number.into_iter().map(remainders).collect()
}

impl Remainders {
    /// What the congruences whose rest is known leave; `None` if that is nothing. Adds the facts that it used.
    fn class(&self, store: &Store, used: &mut Vec<Fact>) -> Option<ResidueClass> {
        let mut class = ResidueClass { residue: 0, modulus: 1 };
        for RemainderRule { scale, modulus, rest } in &self.congruences {
            if class.modulus >= LARGEST_MODULUS || !rest.vars().all(|var| store.is_fixed(var)) {
                continue;
            }
            used.extend(rest.vars().flat_map(|var| store.describe(var)));
            let scale = scale % modulus;
            let left = self.tables.value(rest, |var| store.low(var)) % modulus + scale * class.residue;
            let steps = divide(scale * class.modulus, -left, *modulus)?;
            class.residue += steps.residue * class.modulus;
            class.modulus *= steps.modulus;
        }
        Some(class)
    }
}

impl Propagator for Remainders {
    fn wakes(&self) -> Vec<Wake> {
        any_change(self.congruences.iter().flat_map(|congruence| congruence.rest.vars()).chain([self.number]))
    }

    fn propagate(&mut self, store: &mut Store, _: &Events) -> OrConflict {
        store.work += 40 * self.congruences.len() as u64;
        let mut used = Vec::new();
        let Some(class) = self.class(store, &mut used) else {
            return store.imply(Fact::FALSE, |_, out| out.extend(&used)).map(drop);
        };
        for (word, residue) in [(self.number, class.residue), (self.number.flipped(), -class.residue)] {
            let low = store.low(word);
            let next = i128::from(low) + (residue - i128::from(low)).rem_euclid(class.modulus);
            store.imply(word.at_least(next.min(LARGEST_MODULUS) as i64), |_, out| {
                out.extend(&used);
                out.push(word.at_least(low));
            })?;
        }
        Ok(())
    }

    fn priority(&self) -> usize {
        0
    }
}
