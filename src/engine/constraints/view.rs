//! A sum as the propagators see it: something with bounds that can be read, narrowed and explained.

use super::LONGEST_EXPLAINING;
use crate::engine::store::{OrConflict, Store};
use crate::model::{DomainView, Domains, Fact, Model, Sum, Term, Var, bits_of, floor_div};

/// How the weights of a term go with its values.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Trend {
    Rising,
    Falling,
    /// Only two weights, of which these values have the greater.
    Split(u64),
    Mixed,
}

/// Which bound is meant: 1 for the lower, -1 for the upper. The upper bound of a number is the lower bound of its negation.
pub type Sign = i128;

pub struct TermView {
    pub var: Var,
    trend: Trend,
    /// One for each value of a small variable; for a wide one just its scale, and for a split one its two.
    weights: Box<[i128]>,
}

impl TermView {
    #[inline]
    pub fn weight(&self, value: i64) -> i128 {
        match self.trend {
            _ if self.var.is_wide() => self.weights[0] * i128::from(value),
            Trend::Split(heavy) => self.weights[(heavy >> value & 1) as usize],
            _ => self.weights[value as usize],
        }
    }

    /// The least and the greatest weight of some values of a small variable.
    #[inline]
    pub fn range_of(&self, bits: u64) -> (i128, i128) {
        debug_assert!(bits != 0);
        let first = || self.weights[bits.trailing_zeros() as usize];
        let last = || self.weights[bits.ilog2() as usize];
        match self.trend {
            Trend::Rising => (first(), last()),
            Trend::Falling => (last(), first()),
            Trend::Split(heavy) => {
                (self.weights[usize::from(bits & !heavy == 0)], self.weights[usize::from(bits & heavy != 0)])
            }
            Trend::Mixed => bits_of(bits)
                .map(|at| self.weights[at as usize])
                .fold((i128::MAX, i128::MIN), |(low, high), weight| (low.min(weight), high.max(weight))),
        }
    }

    #[inline]
    pub fn bounds(&self, words: &impl DomainView) -> (i128, i128) {
        if !self.var.is_wide() {
            return self.range_of(words.word(self.var));
        }
        let first = self.weight(words.low(self.var));
        let last = self.weight(words.high(self.var));
        if self.trend == Trend::Rising { (first, last) } else { (last, first) }
    }

    /// The least that `sign * weight` can be.
    #[inline]
    pub fn least(&self, words: &impl DomainView, sign: Sign) -> i128 {
        let (low, high) = self.bounds(words);
        if sign > 0 { low } else { -high }
    }

    /// The values of a small variable that have this weight.
    #[inline]
    pub fn values_of(&self, weight: i128) -> u64 {
        self.at_least(1, weight).bits() & self.at_least(-1, -weight).bits()
    }

    /// That `sign * weight >= bound`.
    #[inline]
    pub fn at_least(&self, sign: Sign, bound: i128) -> Fact {
        if self.var.is_wide() {
            let scale = sign * self.weights[0];
            let most = floor_div(-bound, scale.abs()).clamp(-(1 << 62), 1 << 62) as i64;
            return if scale > 0 { self.var.at_least(-most) } else { self.var.at_most(most) };
        }
        let passes = |weight: &i128| if sign > 0 { *weight >= bound } else { *weight <= -bound };
        let below = |count: usize| u64::MAX.checked_shr(64 - count as u32).unwrap_or(0);
        self.var.among(match (self.trend, sign > 0) {
            (Trend::Split(heavy), _) => {
                let kept = |values: u64, weight| if passes(weight) { values } else { 0 };
                kept(!heavy, &self.weights[0]) | kept(heavy, &self.weights[1])
            }
            (Trend::Mixed, _) => self
                .weights
                .iter()
                .zip(0..)
                .fold(0, |bits, (weight, at)| bits | u64::from(passes(weight)) << at),
            (Trend::Rising, true) | (Trend::Falling, false) => {
                !below(self.weights.partition_point(|weight| !passes(weight)))
            }
            _ => below(self.weights.partition_point(passes)),
        })
    }
}

/// The view of a term with many values but only two weights.
fn split(var: Var, weights: &[i128]) -> Option<TermView> {
    let (&light, &heavy) = (weights.iter().min()?, weights.iter().max()?);
    let values =
        weights.iter().zip(0..).fold(0, |bits, (&weight, at)| bits | u64::from(weight == heavy) << at);
    (weights.len() > 2 && weights.iter().all(|weight| [light, heavy].contains(weight))).then(|| TermView {
        var,
        trend: Trend::Split(values),
        weights: [light, heavy].into(),
    })
}

pub struct View {
    pub parts: Vec<TermView>,
    pub constant: i128,
}

impl View {
    pub fn new(sum: &Sum, model: &Model) -> Self {
        let part = |term: &Term| {
            let values = if term.var.is_wide() { 1..2 } else { 0..term.var.size().into() };
            let weights: Box<[i128]> = values.map(|value| model.tables.weight(term, value)).collect();
            let trend = match (weights.is_sorted(), weights.iter().rev().is_sorted()) {
                _ if term.var.is_wide() && term.scale < 0 => Trend::Falling,
                (true, _) => Trend::Rising,
                (_, true) => Trend::Falling,
                _ => Trend::Mixed,
            };
            split(term.var, &weights).unwrap_or(TermView { var: term.var, trend, weights })
        };
        View { parts: sum.terms.iter().map(part).collect(), constant: sum.constant }
    }

    pub fn vars(&self) -> impl Iterator<Item = Var> + '_ {
        self.parts.iter().map(|part| part.var)
    }

    #[inline]
    pub fn bounds(&self, words: &impl DomainView) -> (i128, i128) {
        let (mut low, mut high) = (self.constant, self.constant);
        for part in &self.parts {
            let (least, most) = part.bounds(words);
            low += least;
            high += most;
        }
        (low, high)
    }

    #[inline]
    pub fn low(&self, words: &impl DomainView) -> i128 {
        let (low, _) = self.bounds(words);
        low
    }

    #[inline]
    pub fn high(&self, words: &impl DomainView) -> i128 {
        let (_, high) = self.bounds(words);
        high
    }

    /// Adds facts that hold and make `sign * self >= bound`, which must be so.
    pub fn because(&self, words: &impl DomainView, sign: Sign, bound: i128, out: &mut Vec<Fact>) {
        match &self.parts[..] {
            [only] => out.push(only.at_least(sign, bound - sign * self.constant)),
            parts => out.extend(parts.iter().map(|part| part.at_least(sign, part.least(words, sign)))),
        }
    }

    /// Adds facts that give both of its bounds.
    pub fn describe(&self, words: &impl DomainView, out: &mut Vec<Fact>) {
        let (low, high) = self.bounds(words);
        self.because(words, 1, low, out);
        self.because(words, -1, -high, out);
    }

    /// Makes `sign * self >= bound`. A very long sum may get only part of the way, so the caller must wake on
    /// changes to it.
    pub fn raise(
        &self,
        store: &mut Store,
        sign: Sign,
        bound: i128,
        because: impl Fn(&Domains, &mut Vec<Fact>),
    ) -> OrConflict {
        let (low, high) = self.bounds(store);
        let (least, most) = if sign > 0 { (low, high) } else { (-high, -low) };
        if least >= bound {
            return Ok(());
        }
        if self.parts.is_empty() {
            return store.imply(Fact::FALSE, because).map(drop);
        }
        let mut explained = 0;
        for part in &self.parts {
            let fact = part.at_least(sign, bound - (most + part.least(store, -sign)));
            let changed = store.imply(fact, |domains, out| {
                because(domains, out);
                let others = self.parts.iter().filter(|other| other.var != part.var);
                out.extend(others.map(|other| other.at_least(-sign, other.least(domains, -sign))));
            })?;
            if changed && store.explaining {
                explained += self.parts.len();
                if explained > LONGEST_EXPLAINING {
                    break;
                }
            }
        }
        Ok(())
    }
}
