//! `left * right = result`, by bounds.

use super::view::View;
use super::{Events, Propagator, Wake, any_change};
use crate::engine::store::{OrConflict, Store};
use crate::model::{Domains, Fact, ceil_div, floor_div};

pub struct Product {
    pub left: View,
    pub right: View,
    pub result: View,
}

/// Beyond every number in a model, and far from overflow.
const HUGE: i128 = 1 << 122;

/// Keeps `target` within bounds that follow from the bounds of `from`.
fn narrow(store: &mut Store, target: &View, (low, high): (i128, i128), from: [&View; 2]) -> OrConflict {
    let because = |domains: &Domains, out: &mut Vec<Fact>| {
        for view in from {
            view.describe(domains, out);
        }
    };
    target.raise(store, 1, low.clamp(-HUGE, HUGE), because)?;
    target.raise(store, -1, -high.clamp(-HUGE, HUGE), because)
}

/// The operation on each end of one range with each end of another.
fn corners(
    (a_low, a_high): (i128, i128),
    (b_low, b_high): (i128, i128),
    operation: fn(i128, i128) -> i128,
) -> impl Iterator<Item = i128> {
    [(a_low, b_low), (a_low, b_high), (a_high, b_low), (a_high, b_high)]
        .into_iter()
        .map(move |(a, b)| operation(a, b))
}

impl Propagator for Product {
    fn wakes(&self) -> Vec<Wake> {
        any_change([&self.left, &self.right, &self.result].into_iter().flat_map(View::vars))
    }

    fn propagate(&mut self, store: &mut Store, _: &Events) -> OrConflict {
        store.work += 30;
        let Product { left, right, result } = &*self;
        let (left_bounds, right_bounds) = (left.bounds(store), right.bounds(store));
        let products = || corners(left_bounds, right_bounds, i128::saturating_mul);
        narrow(
            store,
            result,
            (products().fold(HUGE, i128::min), products().fold(-HUGE, i128::max)),
            [left, right],
        )?;
        let has_zero = |(low, high): (i128, i128)| low <= 0 && 0 <= high;
        for (factor, other) in [(left, right), (right, left)] {
            let product = result.bounds(store);
            let (low, high) = other.bounds(store);
            if has_zero(product) && has_zero((low, high)) {
                continue;
            }
            // The other factor is not zero, so it lies on one side of zero or the other.
            let sides = || {
                [(low, high.min(-1)), (low.max(1), high)].into_iter().filter(|(first, last)| first <= last)
            };
            let least = sides().flat_map(|side| corners(product, side, ceil_div)).fold(HUGE, i128::min);
            let most = sides().flat_map(|side| corners(product, side, floor_div)).fold(-HUGE, i128::max);
            narrow(store, factor, (least, most), [other, result])?;
        }
        Ok(())
    }
}
