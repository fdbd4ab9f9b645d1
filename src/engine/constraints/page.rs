//! Ties a wide variable to a small one that stands for some of its values, which lets it have holes.

use super::{Events, Propagator, Wake, any_change};
use crate::engine::store::{Outcome, Store};
use crate::model::{Fact, Var, Words};

pub struct Page {
    pub wide: Var,
    pub page: Var,
    pub first: i64,
}

impl Propagator for Page {
    fn wakes(&self) -> Vec<Wake> {
        any_change([self.wide, self.page])
    }

    fn propagate(&mut self, store: &mut Store, _: &Events) -> Outcome {
        let Page { wide, page, first } = *self;
        let count = i64::from(page.size()) - 1;
        let elsewhere = 1u64 << count;
        // The page's values from one position up to, but not including, another.
        let stretch =
            |from: i64, to: i64| (1u64 << to.clamp(0, count)).saturating_sub(1 << from.clamp(0, count));
        let imply = |store: &mut Store, fact: Fact, because: &[Fact]| {
            store.imply(fact, |_, out| out.extend(because)).map(drop)
        };
        let (low, high) = (store.low(wide) - first, store.high(wide) - first);
        imply(store, page.among(!stretch(0, low)), &[wide.at_least(first + low.min(count))])?;
        imply(store, page.among(!stretch(high + 1, count)), &[wide.at_most(first + high.max(-1))])?;
        if low >= 0 && high < count {
            imply(store, page.among(!elsewhere), &[wide.at_least(first), wide.at_most(first + count - 1)])?;
        }
        let word = store.word(page);
        if word & elsewhere == 0 {
            let (least, most) = (store.low(page), store.high(page));
            imply(store, wide.at_least(first + least), &[page.among(stretch(least, count))])?;
            return imply(store, wide.at_most(first + most), &[page.among(stretch(0, most + 1))]);
        }
        if (0..count).contains(&low) {
            let next = store.low(page);
            imply(
                store,
                wide.at_least(first + next),
                &[wide.at_least(first + low), page.among(!stretch(low, next))],
            )?;
        }
        if (0..count).contains(&high) {
            let next = (word ^ elsewhere).checked_ilog2().map_or(-1, i64::from);
            imply(
                store,
                wide.at_most(first + next),
                &[wide.at_most(first + high), page.among(!stretch(next + 1, high + 1))],
            )?;
        }
        Ok(())
    }

    fn priority(&self) -> usize {
        0
    }
}
