//! Lists the states in which the goal holds, if they are few.

use super::mutex::{Mutexes, Sets, all_values};
use super::symmetry::StateSymmetry;
use crate::model::bits_of;
use crate::model::state::{Check, Condition, GroundPuzzle, Number, Reads, Test};

/// The values that may be tried: a few tens of milliseconds.
const FUEL: i64 = 100_000;
const MOST_VALUES: u64 = 1_024;
const MOST_SLOTS: usize = 1_000;

/// Stands for a bound that is not known. A sum of many still fits.
const UNBOUNDED: i128 = 1 << 100;

/// A state of which only some bits are known. Its methods give `None` for what is still open.
struct Partial {
    state: Vec<u64>,
    known: Vec<u64>,
}

impl Partial {
    fn knows(&self, reader: &impl Reads) -> bool {
        reader.reads().iter().all(|bits| bits.mask & !self.known[bits.word] == 0)
    }

    fn test(&self, test: &Test) -> Option<bool> {
        if test
            .bits
            .iter()
            .any(|bits| (self.state[bits.word] ^ bits.value) & bits.mask & self.known[bits.word] != 0)
        {
            return Some(false);
        }
        let mut is_certain = self.knows(&test.bits);
        for Condition { check, wanted } in &test.conditions {
            match self.check(check) {
                Some(result) if result != *wanted => return Some(false),
                result => is_certain &= result.is_some(),
            }
        }
        is_certain.then_some(true)
    }

    fn check(&self, check: &Check) -> Option<bool> {
        match check {
            Check::All(test) => self.test(test),
            _ if self.knows(check) => Some(check.holds(&self.state)),
            Check::AtMostZero(number) => {
                let (least, most) = self.bounds(number);
                (least > 0 || most <= 0).then_some(most <= 0)
            }
            Check::Zero(number) => {
                let (least, most) = self.bounds(number);
                (least > 0 || most < 0).then_some(false)
            }
            Check::Among(..) | Check::Relation(..) => None,
        }
    }

    fn bounds(&self, number: &Number) -> (i128, i128) {
        match number {
            Number::Truth(test) => self.test(test).map_or((0, 1), |holds| (holds.into(), holds.into())),
            Number::Sum(total) => {
                let (mut least, mut most) = (i128::from(total.constant), i128::from(total.constant));
                let mut add = |a: i128, b: i128| {
                    least += a.min(b).clamp(-UNBOUNDED, UNBOUNDED);
                    most += a.max(b).clamp(-UNBOUNDED, UNBOUNDED);
                };
                for count in &total.counts {
                    let (state, known) = (self.state[count.word], self.known[count.word]);
                    let weight =
                        |bits: u64| i128::from(count.scale) * i128::from((bits & count.mask).count_ones());
                    add(weight(state & known), weight(state | !known));
                }
                for addend in &total.addends {
                    let (low, high) = self.bounds(&addend.number);
                    let scale = i128::from(addend.scale);
                    if addend.weights.is_empty() {
                        add(low.saturating_mul(scale), high.saturating_mul(scale));
                        continue;
                    }
                    let possible =
                        addend.weights.iter().zip(0..).filter(|(_, value)| (low..=high).contains(value));
                    let weights = possible.map(|(&weight, _)| i128::from(weight));
                    add(weights.clone().min().unwrap_or(0), weights.max().unwrap_or(0));
                }
                (least, most)
            }
            _ if self.knows(number) => (number.value(&self.state).into(), number.value(&self.state).into()),
            Number::Field(field) => (0, (field.size - 1).into()),
            Number::Scaled(scaled) => {
                let (least, most) = scaled.bounds();
                (least.into(), most.into())
            }
            _ => (-UNBOUNDED, UNBOUNDED),
        }
    }
}

struct GoalLister<'a> {
    puzzle: &'a GroundPuzzle,
    mutexes: Option<&'a Mutexes<'a>>,
    partial: Partial,
    /// The slots whose values are to be tried, in order.
    open: Vec<usize>,
    goals: Vec<Vec<u64>>,
    most: usize,
    fuel: i64,
}

impl GoalLister<'_> {
    fn set(&mut self, slot: usize, value: u64) {
        let field = self.puzzle.packing.fields[slot];
        field.set(&mut self.partial.state, value);
        field.set(&mut self.partial.known, field.mask);
    }

    /// Tries the values of the open slots from `depth` on. Gives `None` if there are too many.
    fn extend(&mut self, depth: usize, sets: &Sets) -> Option<()> {
        let GroundPuzzle { packing, goal, rules, .. } = self.puzzle;
        self.fuel -= 1 + (goal.conditions.len() + rules.conditions.len() + sets.len()) as i64 / 16;
        if self.fuel < 0 || self.goals.len() > self.most {
            return None;
        }
        if self.partial.test(goal) == Some(false) || self.partial.test(rules) == Some(false) {
            return Some(());
        }
        let Some(&slot) = self.open.get(depth) else {
            if goal.holds(&self.partial.state) && rules.holds(&self.partial.state) {
                self.goals.push(self.partial.state.clone());
            }
            return Some(());
        };
        let field = packing.fields[slot];
        let values: Box<dyn Iterator<Item = u64>> = match field.size {
            ..=64 => Box::new(bits_of(sets[slot]).map(|value| value as u64)),
            size => {
                let range = self.range_of(slot, size);
                (range.end - range.start <= MOST_VALUES).then_some(())?;
                Box::new(range)
            }
        };
        for value in values {
            self.set(slot, value);
            match self.mutexes.and_then(|mutexes| mutexes.beside(slot, value)) {
                Some(beside) => {
                    self.extend(depth + 1, &sets.iter().zip(beside).map(|(a, b)| a & b).collect())?
                }
                None => self.extend(depth + 1, sets)?,
            }
        }
        field.set(&mut self.partial.known, 0);
        Some(())
    }

    /// The values of a wide slot that the goal's own bounds on it leave.
    fn range_of(&self, slot: usize, size: u64) -> std::ops::Range<u64> {
        let field = self.puzzle.packing.fields[slot];
        let (mut least, mut end) = (0, i128::from(size));
        for Condition { check, wanted } in &self.puzzle.goal.conditions {
            let offset = match check {
                Check::AtMostZero(number) => match number.as_shift() {
                    Some((other, offset)) if other == field => i128::from(offset),
                    _ => continue,
                },
                _ => continue,
            };
            if *wanted { end = end.min(1 - offset) } else { least = least.max(1 - offset) }
        }
        least as u64..end.max(least) as u64
    }
}

/// All goal states that may be reachable from `start`, or `None` if there are more than about `most`.
pub fn list(
    puzzle: &GroundPuzzle,
    start: &[u64],
    mutexes: Option<&Mutexes>,
    symmetry: Option<&StateSymmetry>,
    most: usize,
) -> Option<Vec<Vec<u64>>> {
    let packing = &puzzle.packing;
    let partial = Partial { state: vec![0; packing.width], known: vec![0; packing.width] };
    let mut lister =
        GoalLister { puzzle, mutexes, partial, open: Vec::new(), goals: Vec::new(), most, fuel: FUEL };
    let mut can_change: Vec<bool> = (0..packing.fields.len())
        .map(|slot| symmetry.is_some_and(|symmetry| symmetry.touches(slot)))
        .collect();
    for slot in puzzle.moves.iter().flat_map(|each| each.targets()) {
        can_change[slot] = true;
    }
    for (slot, &field) in packing.fields.iter().enumerate() {
        match puzzle.goal.demands(field) {
            _ if !can_change[slot] => lister.set(slot, field.get(start)),
            Some(value) => lister.set(slot, value),
            None => lister.open.push(slot),
        }
    }
    if lister.open.len() > MOST_SLOTS {
        return None;
    }
    if let Some(sets) =
        mutexes.map_or_else(|| Some(all_values(packing)), |mutexes| mutexes.within(&puzzle.goal))
    {
        lister.extend(0, &sets)?;
    }
    Some(lister.goals)
}
