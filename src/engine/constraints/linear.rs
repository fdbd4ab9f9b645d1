//! Bounds on a sum, and a sum that is not zero.

use super::view::{Part, Sign, View};
use super::{Events, Propagator, Wake, any_change, describe_others};
use crate::engine::store::{Outcome, Past, Store};
use crate::model::{Fact, Model, Words, bits_of};

pub struct Linear {
    parts: Vec<Part>,
    low: i128,
    high: i128,
    /// Which of the two bounds can be broken at all.
    has_low: bool,
    has_high: bool,
    has_wide: bool,
    /// The bounds of each part at the start, and in the last run.
    initial: Vec<(i128, i128)>,
    current: Vec<(i128, i128)>,
}

/// Hints: the sum would be too large, too small, or miss its one value.
const OVER: u64 = 0;
const UNDER: u64 = 1;
const MISSED: u64 = 2;

impl Linear {
    pub fn new(view: View, low: i128, high: i128, model: &Model) -> Self {
        let (least, most) = view.bounds(&model.domains);
        let initial: Vec<_> = view.parts.iter().map(|part| part.bounds(&model.domains)).collect();
        Linear {
            low: low - view.constant,
            high: high - view.constant,
            has_low: low > least,
            has_high: high < most,
            has_wide: view.parts.iter().any(|part| part.var.is_wide()),
            current: initial.clone(),
            initial,
            parts: view.parts,
        }
    }

    /// With two small variables left in an equation, each value needs a partner.
    fn match_last_two(&self, store: &mut Store, pair: [usize; 2], least: i128) -> Outcome {
        let [x, y] = pair.map(|at| &self.parts[at]);
        let rest = self.high - (least - self.current[pair[0]].0 - self.current[pair[1]].0);
        let (mut kept_x, mut kept_y) = (0, 0);
        for value in bits_of(store.word(x.var)) {
            let partners = y.values_of(rest - x.weight(value.into())) & store.word(y.var);
            (kept_x, kept_y) = (kept_x | u64::from(partners != 0) << value, kept_y | partners);
        }
        store.set(x.var.among(kept_x | !store.word(x.var)), MISSED)?;
        store.set(y.var.among(kept_y | !store.word(y.var)), MISSED).map(drop)
    }
}

impl Propagator for Linear {
    fn wakes(&self) -> Vec<Wake> {
        if self.has_low && self.has_high {
            return any_change(self.parts.iter().map(|part| part.var));
        }
        let sign = if self.has_high { 1 } else { -1 };
        let wake = |(part, &(low, high)): (&Part, &(i128, i128))| {
            let at_worst = part.at_least(sign, if sign > 0 { high } else { -low });
            Wake::Loses(if part.var.is_wide() { at_worst } else { !at_worst })
        };
        self.parts.iter().zip(&self.initial).map(wake).collect()
    }

    fn propagate(&mut self, store: &mut Store, _: &Events) -> Outcome {
        loop {
            store.work += self.parts.len() as u64;
            let (mut least, mut most, mut widest, mut open, mut last_two) = (0, 0, 0, 0, [0; 2]);
            for (at, (part, bounds)) in self.parts.iter().zip(&mut self.current).enumerate() {
                *bounds = part.bounds(store);
                (least, most, widest) = (least + bounds.0, most + bounds.1, widest.max(bounds.1 - bounds.0));
                if bounds.0 != bounds.1 {
                    (open, last_two) = (open + 1, [last_two[1], at]);
                }
            }
            let (room_above, room_below) = (self.high - least, most - self.low);
            if room_above < 0 || room_below < 0 {
                return store.fail(if room_above < 0 { OVER } else { UNDER });
            }
            let mut changed = false;
            if widest > room_above.min(room_below) {
                for (part, &(low, high)) in self.parts.iter().zip(&self.current) {
                    if high - low > room_above {
                        changed |= store.set(part.at_least(-1, -(low + room_above)), OVER)?;
                    }
                    if high - low > room_below {
                        changed |= store.set(part.at_least(1, high - room_below), UNDER)?;
                    }
                }
            }
            if !changed
                && open == 2
                && self.low == self.high
                && last_two.iter().all(|&at| !self.parts[at].var.is_wide())
            {
                return self.match_last_two(store, last_two, least);
            }
            if !changed || self.has_wide || !(self.has_low && self.has_high) {
                return Ok(());
            }
        }
    }

    fn explain(&mut self, past: &Past, goal: Fact, hint: u64, out: &mut Vec<Fact>) {
        if hint == MISSED {
            return describe_others(self.parts.iter().map(|part| part.var), past, goal, out);
        }
        let (sign, limit): (Sign, i128) = if hint == OVER { (1, self.high) } else { (-1, -self.low) };
        // How far past the limit the sum would be if the goal failed.
        let mut excess = -limit - 1;
        for (part, bounds) in self.parts.iter().zip(&mut self.current) {
            bounds.0 = match part.var == goal.var().owner() {
                false => part.least(past, sign),
                true if part.var.is_wide() => {
                    sign * part.weight(if goal.var() == part.var {
                        goal.bound() - 1
                    } else {
                        1 - goal.bound()
                    })
                }
                true => Some(part.range_of(past.word(part.var) & !goal.bits()))
                    .map_or(0, |(low, high)| if sign > 0 { low } else { -high }),
            };
            excess += bounds.0;
        }
        debug_assert!(excess >= 0, "a sum cannot explain {goal:?}");
        for ((part, &(least, _)), &(low, high)) in self.parts.iter().zip(&self.current).zip(&self.initial) {
            let gain = least - if sign > 0 { low } else { -high };
            if part.var == goal.var().owner() {
            } else if gain <= excess {
                excess -= gain;
            } else {
                out.push(part.at_least(sign, least));
            }
        }
    }

    fn is_idempotent(&self) -> bool {
        !self.has_wide
    }
}

pub struct NonZero(pub View);

impl Propagator for NonZero {
    fn wakes(&self) -> Vec<Wake> {
        any_change(self.0.vars())
    }

    fn propagate(&mut self, store: &mut Store, _: &Events) -> Outcome {
        store.work += self.0.parts.len() as u64;
        let (mut rest, mut open) = (self.0.constant, None);
        for part in &self.0.parts {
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
        describe_others(self.0.vars(), past, if goal.var().is_wide() { Fact::FALSE } else { goal }, out);
    }
}
