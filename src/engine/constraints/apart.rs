//! `all_different` on numbers with wide ranges. An interval that holds as many of them as it has values
//! (a Hall interval) pushes the others out. The method is López-Ortiz, Quimper, Tromp and van Beek's.

use super::view::{Sign, View};
use super::{Events, Propagator, Wake, any_change};
use crate::engine::store::{OrConflict, Store};
use crate::model::{DomainView, Domains, Fact, IDENTITY, Model, Sum, Term, Var};

#[derive(Clone, Copy, Default)]
struct Range {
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
    ranges: Vec<Range>,
    by_low: Vec<usize>,
    by_end: Vec<usize>,
    /// The different ends of the ranges, in order.
    points: Vec<i64>,
    /// For the stretch below each point: its free values, and links to the next stretch that has some
    /// and to the end of the Hall interval that it lies in.
    free: Vec<i64>,
    open: Vec<usize>,
    hall: Vec<usize>,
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
        let (member, own, mut at) = (order[next], key(order[next]), next);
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
        let (order, slots): (Vec<usize>, _) = ((0..members.len()).collect(), 2 * members.len() + 2);
        Apart {
            ranges: vec![Range::default(); members.len()],
            by_low: order.clone(),
            by_end: order,
            points: Vec::new(),
            free: vec![0; slots],
            open: vec![0; slots],
            hall: vec![0; slots],
            shifted: sums.iter().map(shifted).collect(),
            members,
        }
    }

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

    fn mirror(&mut self) {
        self.ranges.iter_mut().for_each(|range| (range.low, range.end) = (1 - range.end, 1 - range.low));
        std::mem::swap(&mut self.by_low, &mut self.by_end);
        self.by_low.reverse();
        self.by_end.reverse();
    }

    /// Says that the other members fill the shortest interval below `end` that `member` starts in.
    fn because(&self, member: usize, end: i64, sign: Sign, domains: &Domains, out: &mut Vec<Fact>) {
        let inside =
            || self.by_low.iter().rev().filter(|&&other| other != member && self.ranges[other].end <= end);
        let fills = |&(&other, count): &(&usize, i64)| {
            self.ranges[other].low <= self.ranges[member].low && count >= end - self.ranges[other].low
        };
        let (start, count) =
            inside().zip(1..).find(fills).map_or((end, 0), |it| (self.ranges[*it.0].low, it.1));
        debug_assert!(count > 0, "no Hall interval ends at {end}");
        for &other in inside().take(count as usize) {
            self.members[other].because(domains, sign, start.into(), out);
            self.members[other].because(domains, -sign, (1 - end).into(), out);
        }
        self.members[member].because(domains, sign, start.into(), out);
    }

    /// The same, where one mask has room for all values from `least` on: each member, by rising end, takes
    /// the lowest free value, and a stretch of taken values that reaches its end is a Hall interval.
    fn raise_lows_in_mask(&self, store: &mut Store, sign: Sign, least: i64) -> OrConflict {
        let (mut taken, mut hall) = (0u128, 0u128);
        for &member in &self.by_end {
            let Range { low, end, .. } = self.ranges[member];
            let (low, end) = ((low - least) as u32, (end - least) as u32);
            let value = low + (taken >> low).trailing_ones();
            if value >= end || hall >> low & 1 == 1 {
                let bound =
                    least + i64::from(if value >= end { end } else { low + (hall >> low).trailing_ones() });
                self.members[member].raise(store, sign, bound.into(), |domains, out| {
                    self.because(member, bound, sign, domains, out)
                })?;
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

    fn raise_lows(&mut self, store: &mut Store, sign: Sign) -> OrConflict {
        let (least, end) =
            (self.ranges[self.by_low[0]].low, self.ranges[self.by_end[self.by_end.len() - 1]].end);
        if end - least <= 128 {
            return self.raise_lows_in_mask(store, sign, least);
        }
        store.work += 3 * self.ranges.len() as u64;
        self.rank();
        for at in 1..self.points.len() {
            (self.open[at], self.hall[at], self.free[at]) =
                (at - 1, at - 1, self.points[at] - self.points[at - 1]);
        }
        for place in 0..self.by_end.len() {
            let member = self.by_end[place];
            let Range { low_rank, end_rank, end, .. } = self.ranges[member];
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
                self.members[member].raise(store, sign, bound.into(), |domains, out| {
                    self.because(member, bound, sign, domains, out)
                })?;
                if spare < 0 {
                    // A number made of two variables may need several rounds to run out of room.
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
            (range.low, range.end) = match *shifted {
                Some((var, offset)) => (store.low(var) + offset, store.high(var) + offset + 1),
                None => {
                    let (low, high) = member.bounds(store);
                    (low as i64, high as i64 + 1)
                }
            };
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
