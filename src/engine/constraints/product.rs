//! `a * b = c`, by bounds.

use super::view::View;
use super::{Events, Propagator, Wake, any_change};
use crate::engine::store::{OrConflict, Store};
use crate::model::{Domains, Fact};
use crate::value::number::{ceil_div, floor_div};

pub struct Product(pub [View; 3]);

/// Beyond every number in a model, and far from overflow.
const HUGE: i128 = 1 << 122;

fn narrow(store: &mut Store, target: &View, (low, high): (i128, i128), from: [&View; 2]) -> OrConflict {
    let because =
        |domains: &Domains, out: &mut Vec<Fact>| from.iter().for_each(|view| view.describe(domains, out));
    target.raise(store, 1, low.clamp(-HUGE, HUGE), because)?;
    target.raise(store, -1, -high.clamp(-HUGE, HUGE), because)
}

fn corners(
    a: (i128, i128),
    b: (i128, i128),
    operation: fn(i128, i128) -> i128,
) -> impl Iterator<Item = i128> {
    [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)].into_iter().map(move |(a, b)| operation(a, b))
}

impl Propagator for Product {
    fn wakes(&self) -> Vec<Wake> {
        any_change(self.0.iter().flat_map(View::vars))
    }

    fn propagate(&mut self, store: &mut Store, _: &Events) -> OrConflict {
        store.work += 30;
        let [a, b, c] = &self.0;
        let (left, right) = (a.bounds(store), b.bounds(store));
        let products = || corners(left, right, i128::saturating_mul);
        narrow(store, c, (products().fold(HUGE, i128::min), products().fold(-HUGE, i128::max)), [a, b])?;
        for (factor, other) in [(a, b), (b, a)] {
            let (product, (low, high)) = (c.bounds(store), other.bounds(store));
            if product.0 <= 0 && 0 <= product.1 && low <= 0 && 0 <= high {
                continue;
            }
            // The other factor is not zero, so it lies on one side of zero or the other.
            let sides =
                || [(low, high.min(-1)), (low.max(1), high)].into_iter().filter(|side| side.0 <= side.1);
            let least = sides().flat_map(|side| corners(product, side, ceil_div)).fold(HUGE, i128::min);
            let most = sides().flat_map(|side| corners(product, side, floor_div)).fold(-HUGE, i128::max);
            narrow(store, factor, (least, most), [other, c])?;
        }
        Ok(())
    }
}
