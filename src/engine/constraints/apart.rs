//! `all_different` on numbers with wide ranges. An interval that holds as many of them as it has values
//! (a Hall interval) pushes the others out. The method is López-Ortiz, Quimper, Tromp and van Beek's.

use super::view::{Sign, View};
use super::{Events, LONGEST_EXPLAINING, Propagator, Wake, any_change};
use crate::engine::store::{OrConflict, Store};
use crate::model::{DomainView, Domains, Fact, IDENTITY, Model, Sum, Term, Var};
use std::cell::{Cell, RefCell};

/// The values that a member has left.
#[derive(Clone, Copy, Default)]
struct Interval {
    low: i64,
    /// One past its greatest value.
    end: i64,
    /// The places of those two among `Apart::points`.
    low_rank: usize,
    end_rank: usize,
}

pub struct Apart {
    members: Vec<View>,
    /// For each member that is just a variable plus a number, those two.
    shifted: Vec<Option<(Var, i64)>>,
    /// Of each member times the sign in hand, so that one routine moves both bounds.
    ranges: Vec<Interval>,
    by_low: Vec<usize>,
    by_end: Vec<usize>,
    /// The different ends of the ranges, in order.
    points: Vec<i64>,
    /// For the stretch below each point: its free values, and links to the next stretch that has some
    /// and to the end of the Hall interval that it lies in.
    free: Vec<i64>,
    open: Vec<usize>,
    hall: Vec<usize>,
    /// The last that was looked for in this pass. Most members that are pushed out of one start alike.
    last_filled: RefCell<Option<FilledInterval>>,
    /// The steps that this pass has spent on reasons.
    explaining_steps: Cell<usize>,
}

/// The shortest Hall interval below `end` that has the value `low`, and the members that fill it.
struct FilledInterval {
    low: i64,
    end: i64,
    start: i64,
    members: Vec<usize>,
}

fn last_along(links: &[usize], mut at: usize) -> usize {
    while links[at] > at {
        at = links[at];
    }
    at
}

fn relink(links: &mut [usize], mut from: usize, end: usize, target: usize) {
    while from != end {
        from = std::mem::replace(&mut links[from], target);
    }
}

/// Insertion sort, since the order changes little from run to run.
fn resort(order: &mut [usize], key: impl Fn(usize) -> i64) {
    if order.len() > 200 {
        return order.sort_by_key(|&member| key(member));
    }
    for next in 1..order.len() {
        let member = order[next];
        let own = key(member);
        let mut at = next;
        while at > 0 && key(order[at - 1]) > own {
            order[at] = order[at - 1];
            at -= 1;
        }
        order[at] = member;
    }
}

impl Apart {
    pub fn new(sums: &[Sum], model: &Model) -> Self {
        let members: Vec<View> = sums.iter().map(|sum| View::new(sum, model)).collect();
        let shifted = |sum: &Sum| match sum.terms[..] {
            [Term { var, table: IDENTITY, scale: 1 }] => Some((var, sum.constant.try_into().ok()?)),
            _ => None,
        };
        let order: Vec<usize> = (0..members.len()).collect();
        let slots = 2 * members.len() + 2;
        Apart {
            ranges: vec![Interval::default(); members.len()],
            by_low: order.clone(),
            by_end: order,
            points: Vec::new(),
            free: vec![0; slots],
            open: vec![0; slots],
            hall: vec![0; slots],
            last_filled: RefCell::default(),
            explaining_steps: Cell::default(),
            shifted: sums.iter().map(shifted).collect(),
            members,
        }
    }

    /// Lists the points, with one to spare at each end, and gives each range its places among them.
    fn rank(&mut self) {
        let Apart { ranges, points, .. } = self;
        points.clear();
        points.push(ranges[self.by_low[0]].low - 2);
        let mut place = |point: i64| {
            if points[points.len() - 1] != point {
                points.push(point);
            }
            points.len() - 1
        };
        let mut starting = self.by_low.iter().peekable();
        for &ending in &self.by_end {
            while let Some(&member) = starting.next_if(|&&member| ranges[member].low <= ranges[ending].end) {
                ranges[member].low_rank = place(ranges[member].low);
            }
            ranges[ending].end_rank = place(ranges[ending].end);
        }
        points.push(points[points.len() - 1] + 2);
    }

    /// Negates all ranges, so that upper bounds become lower ones.
    fn mirror(&mut self) {
        for range in &mut self.ranges {
            *range = Interval { low: 1 - range.end, end: 1 - range.low, ..*range };
        }
        std::mem::swap(&mut self.by_low, &mut self.by_end);
        self.by_low.reverse();
        self.by_end.reverse();
    }

    /// Finds the other members that fill the shortest interval below `end` that `member` starts in.
    fn find_filled(&self, member: usize, end: i64) -> FilledInterval {
        let low = self.ranges[member].low;
        let mut members = Vec::new();
        self.spend_on_reasons(self.ranges.len());
        for &other in
            self.by_low.iter().rev().filter(|&&other| other != member && self.ranges[other].end <= end)
        {
            members.push(other);
            let start = self.ranges[other].low;
            if start <= low && members.len() as i64 >= end - start {
                return FilledInterval { low, end, start, members };
            }
        }
        debug_assert!(false, "no Hall interval ends at {end}");
        FilledInterval { low, end, start: end, members: Vec::new() }
    }

    fn spend_on_reasons(&self, steps: usize) {
        self.explaining_steps.set(self.explaining_steps.get() + steps);
    }

    /// Says that `member` starts in an interval below `end` that the others fill.
    fn because(&self, member: usize, end: i64, sign: Sign, domains: &Domains, out: &mut Vec<Fact>) {
        let own = self.ranges[member];
        // What was found for another member serves this one too, unless this one lies inside it.
        let serves = |filled: &FilledInterval| filled.low == own.low && filled.end == end && own.end > end;
        let filled = self.last_filled.take().filter(serves).unwrap_or_else(|| self.find_filled(member, end));
        for &other in &filled.members {
            self.members[other].because(domains, sign, filled.start.into(), out);
            self.members[other].because(domains, -sign, (1 - end).into(), out);
        }
        self.members[member].because(domains, sign, filled.start.into(), out);
        self.spend_on_reasons(filled.members.len());
        self.last_filled.replace((own.end > end).then_some(filled));
    }

    /// Moves a member past a Hall interval that ends at `bound`.
    fn push_out(&self, store: &mut Store, member: usize, sign: Sign, bound: i64) -> OrConflict {
        self.members[member]
            .raise(store, sign, bound.into(), |domains, out| self.because(member, bound, sign, domains, out))
    }

    /// Like `raise_lows`, where one mask has room for all values from `least` on: each member, by rising end, takes
    /// the lowest free value, and a stretch of taken values that reaches its end is a Hall interval.
    fn raise_lows_in_mask(&self, store: &mut Store, sign: Sign, least: i64) -> OrConflict {
        let (mut taken, mut hall) = (0u128, 0u128);
        for &member in &self.by_end {
            let Interval { low, end, .. } = self.ranges[member];
            let (low, end) = ((low - least) as u32, (end - least) as u32);
            let value = low + (taken >> low).trailing_ones();
            if value >= end || hall >> low & 1 == 1 {
                let bound =
                    least + i64::from(if value >= end { end } else { low + (hall >> low).trailing_ones() });
                self.push_out(store, member, sign, bound)?;
                if value >= end {
                    return Ok(());
                }
            }
            taken |= 1 << value;
            if taken >> (end - 1) & 1 == 1 {
                let length = (taken << (128 - end)).leading_ones();
                hall |= u128::MAX >> (128 - length) << (end - length);
            }
        }
        Ok(())
    }

    /// Takes the members by rising end, gives each the lowest free value, and pushes it past the Hall
    /// intervals that those before it have filled.
    fn raise_lows(&mut self, store: &mut Store, sign: Sign) -> OrConflict {
        self.last_filled.take();
        self.explaining_steps.set(0);
        let least = self.ranges[self.by_low[0]].low;
        let end = self.ranges[self.by_end[self.by_end.len() - 1]].end;
        if end - least <= 128 {
            return self.raise_lows_in_mask(store, sign, least);
        }
        store.work += 3 * self.ranges.len() as u64;
        self.rank();
        for at in 1..self.points.len() {
            self.open[at] = at - 1;
            self.hall[at] = at - 1;
            self.free[at] = self.points[at] - self.points[at - 1];
        }
        for place in 0..self.by_end.len() {
            let member = self.by_end[place];
            let Interval { low_rank, end_rank, end, .. } = self.ranges[member];
            let mut taken = last_along(&self.open, low_rank + 1);
            let before = self.open[taken];
            self.free[taken] -= 1;
            if self.free[taken] == 0 {
                self.open[taken] = taken + 1;
                taken = last_along(&self.open, taken + 1);
                self.open[taken] = before;
            }
            relink(&mut self.open, low_rank + 1, taken, taken);
            let spare = self.free[taken] - (self.points[taken] - end);
            if spare < 0 || self.hall[low_rank] > low_rank {
                let beyond = if spare < 0 { end_rank } else { last_along(&self.hall, low_rank) };
                let bound = self.points[beyond];
                self.push_out(store, member, sign, bound)?;
                if spare < 0 {
                    // A number made of two variables may need several rounds to run out of room.
                    return Ok(());
                }
                if self.explaining_steps.get() > LONGEST_EXPLAINING {
                    // A reason is given only for a change, and that wakes this propagator again.
                    store.work += self.explaining_steps.get() as u64;
                    return Ok(());
                }
                relink(&mut self.hall, low_rank, beyond, beyond);
            }
            if spare == 0 {
                let from = self.hall[end_rank];
                relink(&mut self.hall, from, before - 1, end_rank);
                self.hall[end_rank] = before - 1;
            }
        }
        Ok(())
    }
}

impl Propagator for Apart {
    fn wakes(&self) -> Vec<Wake> {
        any_change(self.members.iter().flat_map(View::vars))
    }

    fn propagate(&mut self, store: &mut Store, _: &Events) -> OrConflict {
        for ((range, member), shifted) in self.ranges.iter_mut().zip(&self.members).zip(&self.shifted) {
            let (low, end) = match *shifted {
                Some((var, offset)) => (store.low(var) + offset, store.high(var) + offset + 1),
                None => {
                    let (low, high) = member.bounds(store);
                    (low as i64, high as i64 + 1)
                }
            };
            range.low = low;
            range.end = end;
        }
        resort(&mut self.by_low, |member| self.ranges[member].low);
        resort(&mut self.by_end, |member| self.ranges[member].end);
        store.work += 4 * self.ranges.len() as u64;
        self.raise_lows(store, 1)?;
        self.mirror();
        let result = self.raise_lows(store, -1);
        self.mirror();
        result
    }

    fn priority(&self) -> usize {
        2
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MEMBERS: usize = 20_000;

    /// Runs once on members of which the first `fixed` have the values from 0 on, and the n-th of the others
    /// starts at `n % fixed`. Gives the store after that.
    fn one_run(fixed: usize) -> Store {
        let mut model = Model::default();
        let mut sums = Vec::new();
        for at in 0..MEMBERS {
            let var = model.domains.add_wide(MEMBERS as i64);
            model.restrict(var.at_least((at % fixed) as i64));
            if at < fixed {
                model.restrict(var.at_most(at as i64));
            }
            sums.push(Sum::of(var, IDENTITY, 0));
        }
        let mut store = Store::new(model.domains.clone(), true);
        Apart::new(&sums, &model).propagate(&mut store, &Events::default()).unwrap();
        store
    }

    #[test]
    fn members_that_start_alike_are_all_pushed_in_one_run() {
        assert_eq!(one_run(1).trail.len(), MEMBERS - 1);
    }

    #[test]
    fn a_run_with_long_reasons_stops_early() {
        let store = one_run(MEMBERS / 2);
        assert!(!store.trail.is_empty());
        assert!(store.arena.len() < 3 * LONGEST_EXPLAINING, "{} facts", store.arena.len());
    }
}
