//! One term of a sum. Most are a multiple of a variable and fit 64 bits, which is several times faster.

use super::view::TermView;
use crate::model::{DomainView, Fact, Var};
use std::ops::{Add, Neg, Sub};

/// The type that a sum is worked out in.
pub trait Integer:
    Copy + Ord + Default + Send + Add<Output = Self> + Sub<Output = Self> + Neg<Output = Self> + From<i8>
{
    /// The caller knows that it fits.
    fn narrowed(number: i128) -> Self;
}

impl Integer for i64 {
    fn narrowed(number: i128) -> i64 {
        number as i64
    }
}

impl Integer for i128 {
    fn narrowed(number: i128) -> i128 {
        number
    }
}

pub trait Addend: Send {
    type Number: Integer;
    /// What it costs to read its bounds.
    const WORK: u64;

    fn var(&self) -> Var;

    fn weight(&self, value: i64) -> Self::Number;

    /// The least and the greatest weight of some values of a small variable.
    fn range_of(&self, bits: u64) -> (Self::Number, Self::Number);

    fn bounds(&self, words: &impl DomainView) -> (Self::Number, Self::Number);

    /// That its weight, or with `negated` the opposite of that, is at least `bound`.
    fn reaches(&self, negated: bool, bound: Self::Number) -> Fact;

    /// The values of a small variable that have this weight.
    #[inline]
    fn values_of(&self, weight: Self::Number) -> u64 {
        self.reaches(false, weight).bits() & self.reaches(true, -weight).bits()
    }
}

impl Addend for TermView {
    type Number = i128;
    const WORK: u64 = 2;

    fn var(&self) -> Var {
        self.var
    }

    fn weight(&self, value: i64) -> i128 {
        TermView::weight(self, value)
    }

    fn range_of(&self, bits: u64) -> (i128, i128) {
        TermView::range_of(self, bits)
    }

    #[inline]
    fn bounds(&self, words: &impl DomainView) -> (i128, i128) {
        TermView::bounds(self, words)
    }

    fn reaches(&self, negated: bool, bound: i128) -> Fact {
        self.at_least(if negated { -1 } else { 1 }, bound)
    }
}

/// `scale * var`
pub struct Multiple {
    pub var: Var,
    pub scale: i64,
}

impl Multiple {
    #[inline]
    fn weights(&self, low: i64, high: i64) -> (i64, i64) {
        let (first, last) = (self.scale * low, self.scale * high);
        (first.min(last), first.max(last))
    }
}

impl Addend for Multiple {
    type Number = i64;
    const WORK: u64 = 1;

    #[inline]
    fn var(&self) -> Var {
        self.var
    }

    #[inline]
    fn weight(&self, value: i64) -> i64 {
        self.scale * value
    }

    #[inline]
    fn range_of(&self, bits: u64) -> (i64, i64) {
        self.weights(bits.trailing_zeros().into(), (bits | 1).ilog2().into())
    }

    #[inline]
    fn bounds(&self, words: &impl DomainView) -> (i64, i64) {
        match self.var.is_wide() {
            true => self.weights(words.word(self.var) as i64, -(words.word(self.var.flipped()) as i64)),
            false => self.range_of(words.word(self.var)),
        }
    }

    #[inline]
    fn reaches(&self, negated: bool, bound: i64) -> Fact {
        let scale = if negated { -self.scale } else { self.scale };
        // The most that the variable can be for a falling term, or its opposite for a rising one.
        let most = if scale.abs() == 1 { -bound } else { (-bound).div_euclid(scale.abs()) };
        let below = |count: i64| u64::MAX.checked_shr(64 - count.clamp(0, 64) as u32).unwrap_or(0);
        match (self.var.is_wide(), scale > 0) {
            (true, true) => self.var.at_least(-most),
            (true, false) => self.var.at_most(most),
            (false, true) => self.var.among(!below(-most)),
            (false, false) => self.var.among(below(most + 1)),
        }
    }
}
