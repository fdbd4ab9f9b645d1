//! `all_different` on numbers with wide ranges. An interval that holds as many of them as it has
//! values (a Hall interval) pushes the others out.

use super::view::View;
use super::{Events, Propagator, Wake, any_change};
use crate::engine::store::{Outcome, Store};
use crate::model::{Domains, Fact};

pub struct Apart {
    members: Vec<View>,
    /// The bounds of each member and its index, kept sorted by upper bound.
    ranges: Vec<(i128, i128, usize)>,
    starts: Vec<i128>,
}

impl Apart {
    pub fn new(members: Vec<View>) -> Self {
        Apart { ranges: (0..members.len()).map(|at| (0, 0, at)).collect(), starts: Vec::new(), members }
    }

    /// The members among the first `count` ranges that start at `low` or later fill the interval, or overfill it.
    fn push_out(
        &self,
        store: &mut Store,
        (low, high): (i128, i128),
        count: usize,
        overfull: bool,
    ) -> Outcome {
        let because = |domains: &Domains, out: &mut Vec<Fact>| {
            for &(_, _, at) in self.ranges[..count].iter().filter(|range| range.0 >= low) {
                self.members[at].because(domains, 1, low, out);
                self.members[at].because(domains, -1, -high, out);
            }
        };
        if overfull {
            return store.imply(Fact::FALSE, because).map(drop);
        }
        for &(least, most, at) in &self.ranges {
            let (sign, from, to) = match ((low..=high).contains(&least), (low..=high).contains(&most)) {
                (true, false) => (1, low, high + 1),
                (false, true) => (-1, -high, 1 - low),
                _ => continue,
            };
            self.members[at].raise(store, sign, to, |domains, out| {
                because(domains, out);
                self.members[at].because(domains, sign, from, out);
            })?;
        }
        Ok(())
    }
}

impl Propagator for Apart {
    fn wakes(&self) -> Vec<Wake> {
        any_change(self.members.iter().flat_map(View::vars))
    }

    fn propagate(&mut self, store: &mut Store, _: &Events) -> Outcome {
        for range in &mut self.ranges {
            (range.0, range.1) = self.members[range.2].bounds(store);
        }
        self.ranges.sort_by_key(|range| range.1);
        self.starts.clear();
        self.starts.extend(self.ranges.iter().map(|range| range.0));
        self.starts.sort_unstable();
        store.work += 4 * self.ranges.len() as u64;
        for (before, &low) in
            self.starts.iter().enumerate().filter(|&(at, low)| at == 0 || self.starts[at - 1] != *low)
        {
            let (mut next_free, reach) = (low, low + (self.ranges.len() - before) as i128);
            let first = self.ranges.partition_point(|range| range.1 < low);
            for (at, range) in
                self.ranges.iter().enumerate().skip(first).take_while(|(_, range)| range.1 < reach)
            {
                store.work += 1;
                next_free += i128::from(range.0 >= low);
                if range.0 >= low && next_free > range.1 {
                    self.push_out(store, (low, range.1), at + 1, next_free > range.1 + 1)?;
                }
            }
        }
        Ok(())
    }

    fn priority(&self) -> usize {
        2
    }
}
