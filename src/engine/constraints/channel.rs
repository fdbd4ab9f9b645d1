//! Ties a wide variable to a small one that stands for some of its values, which lets it have holes.

use super::{Events, Propagator, Wake, any_change};
use crate::engine::store::{OrConflict, Store};
use crate::model::{DomainView, Fact, Var};

pub struct Channel {
    pub wide: Var,
    /// Has one value for each of `wide` from `first` on, and a last one for "elsewhere".
    pub window: Var,
    pub first: i64,
}

impl Propagator for Channel {
    fn wakes(&self) -> Vec<Wake> {
        any_change([self.wide, self.window])
    }

    fn propagate(&mut self, store: &mut Store, _: &Events) -> OrConflict {
        let Channel { wide, window, first } = *self;
        let count = i64::from(window.size()) - 1;
        let elsewhere = 1u64 << count;
        // The window's values from one position up to, but not including, another.
        let stretch =
            |from: i64, to: i64| (1u64 << to.clamp(0, count)).saturating_sub(1 << from.clamp(0, count));
        let imply = |store: &mut Store, fact: Fact, because: &[Fact]| {
            store.imply(fact, |_, out| out.extend(because)).map(drop)
        };
        // The bounds cut values off the window.
        let (low, high) = (store.low(wide) - first, store.high(wide) - first);
        imply(store, window.among(!stretch(0, low)), &[wide.at_least(first + low.min(count))])?;
        imply(store, window.among(!stretch(high + 1, count)), &[wide.at_most(first + high.max(-1))])?;
        if low >= 0 && high < count {
            imply(store, window.among(!elsewhere), &[wide.at_least(first), wide.at_most(first + count - 1)])?;
        }
        // The window moves each bound that lies in it past its holes.
        let word = store.word(window);
        if word & elsewhere == 0 {
            let (least, most) = (store.low(window), store.high(window));
            imply(store, wide.at_least(first + least), &[window.among(stretch(least, count))])?;
            return imply(store, wide.at_most(first + most), &[window.among(stretch(0, most + 1))]);
        }
        if (0..count).contains(&low) {
            let next = store.low(window);
            imply(
                store,
                wide.at_least(first + next),
                &[wide.at_least(first + low), window.among(!stretch(low, next))],
            )?;
        }
        if (0..count).contains(&high) {
            let next = (word ^ elsewhere).checked_ilog2().map_or(-1, i64::from);
            imply(
                store,
                wide.at_most(first + next),
                &[wide.at_most(first + high), window.among(!stretch(next + 1, high + 1))],
            )?;
        }
        Ok(())
    }

    fn priority(&self) -> usize {
        0
    }
}
