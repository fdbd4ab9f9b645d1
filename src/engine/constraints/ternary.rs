//! `x + y = z` on small variables, up to signs and a constant. Shifting masks keeps exactly the values
//! that have partners.

use super::{Events, Propagator, Wake, any_change, describe_others};
use crate::engine::store::{OrConflict, Past, Store};
use crate::model::{DomainView, Fact, IDENTITY, Sum, Term, Var, bits_of};

pub struct Ternary {
    vars: [Var; 3],
    /// `x + y + offset = z`, where `z` counts down from 63 if `mirrored`.
    offset: i64,
    mirrored: bool,
}

#[inline]
fn shifted(bits: u64, by: i64) -> u64 {
    match by {
        0..64 => bits << by,
        -63..0 => bits >> -by,
        _ => 0,
    }
}

impl Ternary {
    pub fn new(sum: &Sum, low: i128, high: i128) -> Option<Self> {
        let mut terms: [_; 3] = sum.terms[..].try_into().ok().filter(|_| low == high)?;
        if terms
            .iter()
            .any(|term: &Term| term.var.size() <= 2 || term.table != IDENTITY || term.scale.abs() != 1)
        {
            return None;
        }
        // The two terms with the commoner sign are `x` and `y`. If the third has it too, it is mirrored.
        let sign = terms.iter().map(|term| term.scale).sum::<i128>().signum();
        terms.sort_by_key(|term| term.scale != sign);
        let mirrored = terms[2].scale == sign;
        // Any offset this large shifts every value out.
        let offset = i64::try_from((sum.constant - low) * sign).ok()?.clamp(-500, 500);
        Some(Ternary {
            vars: terms.map(|term| term.var),
            offset: if mirrored { offset + 63 } else { offset },
            mirrored,
        })
    }
}

impl Propagator for Ternary {
    fn wakes(&self) -> Vec<Wake> {
        any_change(self.vars)
    }

    fn propagate(&mut self, store: &mut Store, _: &Events) -> OrConflict {
        let mirror = |bits: u64| if self.mirrored { bits.reverse_bits() } else { bits };
        let [mut x, mut y, z] = self.vars;
        // The loop is over `x`, so that should be the one with a single value.
        if store.is_fixed(y) {
            std::mem::swap(&mut x, &mut y);
        }
        let (ys, zs) = (store.word(y), mirror(store.word(z)));
        let (mut kept_x, mut kept_y, mut kept_z) = (0, 0, 0);
        for value in bits_of(store.word(x)) {
            let by = i64::from(value) + self.offset;
            let sums = shifted(ys, by) & zs;
            kept_x |= u64::from(sums != 0) << value;
            kept_y |= shifted(sums, -by);
            kept_z |= sums;
            store.work += 1;
        }
        for (var, kept) in [(z, mirror(kept_z)), (x, kept_x), (y, kept_y)] {
            store.set(var.among(kept | !store.word(var)), 0)?;
        }
        Ok(())
    }

    fn explain(&mut self, past: &Past, goal: Fact, _: u64, out: &mut Vec<Fact>) {
        describe_others(self.vars, past, goal, out);
    }

    fn priority(&self) -> usize {
        0
    }

    fn is_idempotent(&self) -> bool {
        true
    }
}
