//! Variables, their domains, and facts about them.
//!
//! A small variable has at most 64 values, and its domain is a mask. A wide variable is a range from
//! 0, and takes two words: its lower bound, and its negated upper bound, so that both only grow.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var {
    /// The index of its word, then `SIZE_BITS` bits with its number of values, which are 0 for a wide one.
    code: u32,
}

const SIZE_BITS: u32 = 7;
/// The bit of `Var::code` that tells the two words of a wide variable apart.
const UPPER_WORD: u32 = 1 << SIZE_BITS;

impl Var {
    /// Always has the value 1, so that `true` and `false` are facts like any other.
    pub const ONE: Var = Var::small(0, 2);
    pub const MOST: usize = (1 << 25) - 4;

    pub const fn small(index: usize, size: u32) -> Var {
        Var { code: (index as u32) << SIZE_BITS | size }
    }

    /// `index` must be even.
    pub const fn wide(index: usize) -> Var {
        debug_assert!(index.is_multiple_of(2));
        Var::small(index, 0)
    }

    #[inline]
    pub fn index(self) -> usize {
        (self.code >> SIZE_BITS) as usize
    }

    /// The number of values of a small variable.
    #[inline]
    pub fn size(self) -> u32 {
        self.code & (UPPER_WORD - 1)
    }

    #[inline]
    pub fn is_wide(self) -> bool {
        self.size() == 0
    }

    /// Every value of a small variable.
    #[inline]
    pub fn all(self) -> u64 {
        u64::MAX >> (64u32.wrapping_sub(self.size()) & 63)
    }

    /// The other bound of a wide variable.
    #[inline]
    pub fn flipped(self) -> Var {
        Var { code: self.code ^ UPPER_WORD }
    }

    /// The variable itself, when this may be the upper bound of a wide one.
    #[inline]
    pub fn owner(self) -> Var {
        if self.is_wide() { Var { code: self.code & !UPPER_WORD } } else { self }
    }

    /// Its one word, or its two if it is wide.
    #[inline]
    pub fn words(self) -> impl Iterator<Item = Var> {
        [self].into_iter().chain(self.is_wide().then(|| self.flipped()))
    }

    /// That a small variable has one of these values.
    #[inline]
    pub fn among(self, bits: u64) -> Fact {
        Fact { var: self, bits: bits & self.all() }
    }

    #[inline]
    pub fn is(self, value: u32) -> Fact {
        Fact { var: self, bits: 1 << value }
    }

    /// For a wide variable, as is `at_most`.
    /// The facts that give a variable of either sort one value.
    pub fn fixed_at(self, value: i64) -> impl Iterator<Item = Fact> {
        let first = if self.is_wide() { self.at_least(value) } else { self.is(value as u32) };
        std::iter::once(first).chain(self.is_wide().then(|| self.at_most(value)))
    }

    #[inline]
    pub fn at_least(self, bound: i64) -> Fact {
        Fact { var: self, bits: bound as u64 }
    }

    #[inline]
    pub fn at_most(self, bound: i64) -> Fact {
        self.flipped().at_least(-bound)
    }
}

/// That a small variable's value is in a set, or that one word of a wide variable is at least a bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(C, packed(4))]
pub struct Fact {
    var: Var,
    bits: u64,
}

impl Fact {
    pub const TRUE: Fact = Fact { var: Var::ONE, bits: 2 };
    pub const FALSE: Fact = Fact { var: Var::ONE, bits: 1 };

    #[inline]
    pub fn new(var: Var, bits: u64) -> Fact {
        Fact { var, bits }
    }

    #[inline]
    pub fn of(truth: bool) -> Fact {
        Var::ONE.is(truth.into())
    }

    #[inline]
    pub fn var(self) -> Var {
        self.var
    }

    #[inline]
    pub fn bits(self) -> u64 {
        self.bits
    }

    #[inline]
    pub fn bound(self) -> i64 {
        self.bits as i64
    }

    #[inline]
    pub fn constant(self) -> Option<bool> {
        (self.var() == Var::ONE).then_some(self.bits & 2 != 0)
    }

    /// `TRUE` or `FALSE` in place of a set of all values or none.
    pub fn normal(self) -> Fact {
        match self.bits() {
            _ if self.var.is_wide() => self,
            0 => Fact::FALSE,
            bits if bits == self.var.all() => Fact::TRUE,
            _ => self,
        }
    }

    /// That this or `other`, which is about the same word, holds.
    #[inline]
    pub fn or(self, other: Fact) -> Fact {
        debug_assert_eq!(self.var(), other.var());
        let bits =
            if self.var.is_wide() { self.bound().min(other.bound()) as u64 } else { self.bits | other.bits };
        Fact { bits, ..self }
    }

    /// The value, if this says that a small variable has exactly that one.
    #[inline]
    pub fn single(self) -> Option<u32> {
        (!self.var.is_wide() && self.bits().is_power_of_two()).then(|| self.bits().trailing_zeros())
    }
}

impl std::ops::Not for Fact {
    type Output = Fact;

    #[inline]
    fn not(self) -> Fact {
        if self.var.is_wide() {
            self.var.flipped().at_least(1 - self.bound())
        } else {
            self.var.among(!self.bits)
        }
    }
}

/// The positions of the set bits, lowest first.
#[inline]
pub fn bits_of(mut bits: u64) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// The values that each variable can still take. With all of them fixed, it is a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Domains {
    pub words: Vec<u64>,
}

impl Default for Domains {
    fn default() -> Self {
        Domains { words: vec![Fact::TRUE.bits] }
    }
}

impl Domains {
    pub fn add_small(&mut self, size: u32) -> Var {
        let var = Var::small(self.words.len(), size);
        self.words.push(var.all());
        var
    }

    /// A variable from 0 to `high`. Its words start at an even index, after a word of padding if need be.
    pub fn add_wide(&mut self, high: i64) -> Var {
        self.words.resize(self.words.len().next_multiple_of(2), 1);
        self.words.extend([0, -high as u64]);
        Var::wide(self.words.len() - 2)
    }

    /// Makes a fact hold, unless it fails.
    #[must_use]
    pub fn restrict(&mut self, fact: Fact) -> bool {
        if self.fails(fact) {
            return false;
        }
        let word = &mut self.words[fact.var.index()];
        *word = if fact.var.is_wide() { fact.bound().max(*word as i64) as u64 } else { *word & fact.bits };
        true
    }
}

impl DomainView for Domains {
    #[inline]
    fn word(&self, var: Var) -> u64 {
        self.words[var.index()]
    }
}

/// Questions about domains, as they are or as they were.
pub trait DomainView {
    fn word(&self, var: Var) -> u64;

    /// The least value that is left.
    #[inline]
    fn low(&self, var: Var) -> i64 {
        if var.is_wide() { self.word(var) as i64 } else { self.word(var).trailing_zeros().into() }
    }

    #[inline]
    fn high(&self, var: Var) -> i64 {
        if var.is_wide() {
            -(self.word(var.flipped()) as i64)
        } else {
            63 - i64::from(self.word(var).leading_zeros())
        }
    }

    #[inline]
    fn count(&self, var: Var) -> u64 {
        if var.is_wide() {
            (self.high(var) - self.low(var) + 1) as u64
        } else {
            self.word(var).count_ones().into()
        }
    }

    #[inline]
    fn is_fixed(&self, var: Var) -> bool {
        let word = self.word(var);
        if var.is_wide() {
            word.wrapping_add(self.word(var.flipped())) == 0
        } else {
            word & word.wrapping_sub(1) == 0
        }
    }

    /// Whether the fact is true of every value that is left.
    #[inline]
    fn holds(&self, fact: Fact) -> bool {
        let word = self.word(fact.var);
        if fact.var.is_wide() { word as i64 >= fact.bound() } else { word & !fact.bits == 0 }
    }

    /// Whether the fact is true of no value that is left.
    #[inline]
    fn fails(&self, fact: Fact) -> bool {
        if fact.var.is_wide() {
            self.high(fact.var) < fact.bound()
        } else {
            self.word(fact.var) & fact.bits == 0
        }
    }

    /// The facts that say what is left of a variable.
    fn describe(&self, var: Var) -> impl Iterator<Item = Fact> {
        var.words().map(|word| Fact::new(word, self.word(word)))
    }
}
