//! Bounds on a sum, and a sum that is not zero.

use super::addend::{Addend, Integer, Multiple};
use super::view::View;
use super::{Events, Propagator, Wake, any_change, describe_others};
use crate::engine::store::{OrConflict, Past, Store};
use crate::model::{DomainView, Fact, IDENTITY, Model, Sum, bits_of};

type Bounds<A> = (<A as Addend>::Number, <A as Addend>::Number);

struct Linear<A: Addend> {
    parts: Vec<A>,
    low: A::Number,
    high: A::Number,
    /// Which of the two bounds can be broken at all.
    has_low: bool,
    has_high: bool,
    /// Whether it can go round until nothing changes, without the risk of creeping through a vast range.
    settles: bool,
    /// The bounds of each part at the start, and in the last run.
    initial: Vec<Bounds<A>>,
    current: Vec<Bounds<A>>,
}

/// Bounds that creep through a range of this many values still settle soon.
const NARROW: u64 = 4_096;

/// Hints: the sum would be too large, too small, or miss its one value.
const OVER: u64 = 0;
const UNDER: u64 = 1;
const MISSED: u64 = 2;

/// The propagator for `low <= sum <= high`.
pub fn between(sum: &Sum, low: i128, high: i128, model: &Model) -> Box<dyn Propagator> {
    let (low, high) = (low - sum.constant, high - sum.constant);
    let reach = sum
        .terms
        .iter()
        .map(|term| term.scale.abs().saturating_mul(i128::from(model.domains.high(term.var)) + 1));
    if sum.terms.iter().all(|term| term.table == IDENTITY)
        && reach.fold(low.abs() + high.abs(), i128::saturating_add) < 1 << 60
    {
        let parts = sum.terms.iter().map(|term| Multiple { var: term.var, scale: term.scale as i64 });
        Box::new(Linear::new(parts.collect(), low, high, model))
    } else {
        Box::new(Linear::new(View::new(sum, model).parts, low, high, model))
    }
}

impl<A: Addend> Linear<A> {
    fn new(parts: Vec<A>, low: i128, high: i128, model: &Model) -> Self {
        let (low, high) = (A::Number::narrowed(low), A::Number::narrowed(high));
        let initial: Vec<_> = parts.iter().map(|part| part.bounds(&model.domains)).collect();
        let (mut least, mut most) = Bounds::<A>::default();
        for &(own_low, own_high) in &initial {
            least = least + own_low;
            most = most + own_high;
        }
        let (has_low, has_high) = (low > least, high < most);
        let settles =
            !(has_low && has_high) || parts.iter().all(|part| model.domains.count(part.var()) <= NARROW);
        Linear { low, high, has_low, has_high, settles, current: initial.clone(), initial, parts }
    }

    /// With two small variables left in an equation, each value needs a partner.
    fn match_last_two(&self, store: &mut Store, pair: [usize; 2], least: A::Number) -> OrConflict {
        let [x, y] = pair.map(|at| &self.parts[at]);
        let [(least_x, _), (least_y, _)] = pair.map(|at| self.current[at]);
        // What the two must add up to.
        let rest = self.high - (least - least_x - least_y);
        let (mut kept_x, mut kept_y) = (0, 0);
        for value in bits_of(store.word(x.var())) {
            let partners = y.values_of(rest - x.weight(value.into())) & store.word(y.var());
            kept_x |= u64::from(partners != 0) << value;
            kept_y |= partners;
        }
        store.set(x.var().among(kept_x | !store.word(x.var())), MISSED)?;
        store.set(y.var().among(kept_y | !store.word(y.var())), MISSED).map(drop)
    }
}

impl<A: Addend> Propagator for Linear<A> {
    fn wakes(&self) -> Vec<Wake> {
        if self.has_low && self.has_high {
            return any_change(self.parts.iter().map(A::var));
        }
        let wake = |(part, &(low, high)): (&A, &Bounds<A>)| {
            let at_worst = part.reaches(!self.has_high, if self.has_high { high } else { -low });
            Wake::Loses(if part.var().is_wide() { at_worst } else { !at_worst })
        };
        self.parts.iter().zip(&self.initial).map(wake).collect()
    }

    fn propagate(&mut self, store: &mut Store, _: &Events) -> OrConflict {
        let zero = A::Number::default();
        loop {
            store.work += A::WORK * self.parts.len() as u64;
            let (mut least, mut most, mut widest) = (zero, zero, zero);
            // How many parts are open, and the last two of those.
            let (mut open, mut last_two) = (0, [0; 2]);
            for (at, (part, bounds)) in self.parts.iter().zip(&mut self.current).enumerate() {
                let (low, high) = part.bounds(store);
                *bounds = (low, high);
                least = least + low;
                most = most + high;
                widest = widest.max(high - low);
                open += u32::from(low != high);
                last_two = if low != high { [last_two[1], at] } else { last_two };
            }
            let (room_above, room_below) = (self.high - least, most - self.low);
            if room_above < zero || room_below < zero {
                return store.fail(if room_above < zero { OVER } else { UNDER });
            }
            let mut changed = false;
            if widest > room_above.min(room_below) {
                for (part, &(low, high)) in self.parts.iter().zip(&self.current) {
                    if high - low > room_above {
                        changed |= store.set(part.reaches(true, -(low + room_above)), OVER)?;
                    }
                    if high - low > room_below {
                        changed |= store.set(part.reaches(false, high - room_below), UNDER)?;
                    }
                }
            }
            if !changed
                && open == 2
                && self.low == self.high
                && last_two.iter().all(|&at| !self.parts[at].var().is_wide())
            {
                return self.match_last_two(store, last_two, least);
            }
            if !(changed && self.settles && self.has_low && self.has_high) {
                return Ok(());
            }
        }
    }

    fn explain(&mut self, past: &Past, goal: Fact, hint: u64, out: &mut Vec<Fact>) {
        if hint == MISSED {
            return describe_others(self.parts.iter().map(A::var), past, goal, out);
        }
        let negated = hint == UNDER;
        let least = |(low, high): Bounds<A>| if negated { -high } else { low };
        // How far past the limit the sum would be if the goal failed.
        let mut excess = least((-self.high, -self.low)) - 1.into();
        for (part, (own, _)) in self.parts.iter().zip(&mut self.current) {
            *own = least(match part.var() == goal.var().owner() {
                false => part.bounds(past),
                true if part.var().is_wide() => {
                    let weight = part.weight(if goal.var() == part.var() {
                        goal.bound() - 1
                    } else {
                        1 - goal.bound()
                    });
                    (weight, weight)
                }
                // Not just the values that were left: in a conflict, nothing else says that the others are gone.
                true => part.range_of((!goal).bits()),
            });
            excess = excess + *own;
        }
        debug_assert!(excess >= 0.into(), "a sum cannot explain {goal:?}");
        // A part is left out of the reason while the sum would be past the limit without its gain.
        for ((part, &(own, _)), &initial) in self.parts.iter().zip(&self.current).zip(&self.initial) {
            let gain = own - least(initial);
            if part.var() == goal.var().owner() {
                continue;
            }
            if gain <= excess {
                excess = excess - gain;
            } else {
                out.push(part.reaches(negated, own));
            }
        }
    }

    fn work_to_explain(&self) -> u64 {
        2 * A::WORK * self.parts.len() as u64
    }

    fn is_idempotent(&self) -> bool {
        self.settles
    }
}

pub struct NonZero {
    pub sum: View,
}

impl Propagator for NonZero {
    fn wakes(&self) -> Vec<Wake> {
        any_change(self.sum.vars())
    }

    fn propagate(&mut self, store: &mut Store, _: &Events) -> OrConflict {
        store.work += self.sum.parts.len() as u64;
        let mut rest = self.sum.constant;
        let mut open = None;
        for part in &self.sum.parts {
            match part.bounds(store) {
                (low, high) if low == high => rest += low,
                _ if open.is_some() => return Ok(()),
                bounds => open = Some((part, bounds)),
            }
        }
        let fact = match open {
            None => Fact::of(rest != 0),
            Some((part, _)) if !part.var.is_wide() => part.var.among(!part.values_of(-rest)),
            Some((part, (low, _))) if low == -rest => part.at_least(1, low + 1),
            Some((part, (_, high))) if high == -rest => part.at_least(-1, 1 - high),
            Some(_) => Fact::TRUE,
        };
        store.set(fact, 0).map(drop)
    }

    fn explain(&mut self, past: &Past, goal: Fact, _: u64, out: &mut Vec<Fact>) {
        // For a wide goal, its own bound before the step is part of the reason.
        describe_others(self.sum.vars(), past, if goal.var().is_wide() { Fact::FALSE } else { goal }, out);
    }
}
