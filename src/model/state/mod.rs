//! A state packed into words, tests on it, and moves that are fully worked out ("ground").
//!
//! Each element of a state variable is a *slot*. Its *field* is the run of bits that holds it, as the position
//! of its value in its domain, so every value here is a number from 0.

mod reads;

pub use reads::{Reads, Slots, Transfer};

use smallvec::SmallVec;
use std::sync::Arc;

/// Where one slot lies in a packed state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub word: usize,
    pub shift: u32,
    /// Before the shift.
    pub mask: u64,
    /// How many values it has.
    pub size: u64,
}

impl Field {
    #[inline]
    pub fn get(self, state: &[u64]) -> u64 {
        state[self.word] >> self.shift & self.mask
    }

    #[inline]
    pub fn set(self, state: &mut [u64], value: u64) {
        self.is(value).apply(state);
    }

    #[inline]
    pub fn is(self, value: u64) -> Bits {
        Bits { word: self.word, mask: self.mask << self.shift, value: value << self.shift }
    }
}

/// The fields of all slots, in order. No field straddles two words.
#[derive(Clone, Debug, Default)]
pub struct Packing {
    pub fields: Vec<Field>,
    /// The number of words in a state.
    pub width: usize,
    /// How many bits of the last word are in use.
    pub last_bits: u32,
    pub start: Vec<u64>,
}

impl Packing {
    /// Takes the size of each slot's domain and its first position.
    pub fn new(slots: impl Iterator<Item = (u64, u64)>) -> Self {
        let mut packing = Packing { width: 1, start: vec![0], ..Packing::default() };
        for (size, start) in slots {
            packing.add(size, start);
        }
        packing
    }

    pub fn add(&mut self, size: u64, start: u64) -> Field {
        let bits = 64 - (size - 1).leading_zeros();
        if self.last_bits + bits > 64 {
            self.width += 1;
            self.last_bits = 0;
            self.start.push(0);
        }
        let mask = u64::MAX.checked_shr(64 - bits).unwrap_or(0);
        let field = Field { word: self.width - 1, shift: self.last_bits % 64, mask, size };
        field.set(&mut self.start, start);
        self.fields.push(field);
        self.last_bits += bits;
        field
    }
}

/// Some bits of one word, to test for or to set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bits {
    pub word: usize,
    pub mask: u64,
    pub value: u64,
}

impl Bits {
    #[inline]
    pub fn holds(self, state: &[u64]) -> bool {
        state[self.word] & self.mask == self.value
    }

    #[inline]
    pub fn apply(self, state: &mut [u64]) {
        state[self.word] = state[self.word] & !self.mask | self.value;
    }

    /// Joins these bits to a list that has each word once. They must not contradict it.
    pub fn join(self, list: &mut BitsList) {
        match list.iter_mut().find(|other| other.word == self.word) {
            Some(other) => {
                other.mask |= self.mask;
                other.value |= self.value;
            }
            None => list.push(self),
        }
    }
}

pub type BitsList = SmallVec<[Bits; 2]>;

/// Holds if all of its parts do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Test {
    /// The fields that must have one given value.
    pub bits: BitsList,
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub check: Check,
    /// What the check must give.
    pub wanted: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Check {
    All(Test),
    /// The number is one of a set, which is given as bits.
    Among(Number, u64),
    AtMostZero(Number),
    Zero(Number),
    /// The second number is in the set that the first one picks.
    Relation(Number, Number, Vec<u64>),
}

/// A whole number that is worked out from the state. None can overflow.
#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Constant(i64),
    Field(Field),
    Scaled(Scaled),
    /// The entry at a position, or 0 if there is none.
    Lookup(Box<Number>, Arc<Entries>),
    Truth(Box<Test>),
    Sum(Box<Total>),
    /// `table[x * columns + y]`
    Table(Box<[Number; 2]>, i64, Vec<u8>),
    /// The number of the first branch whose test holds, or else 0.
    Select(Vec<Branch>),
    Maximum(Vec<Number>),
    Product(Box<[Number; 2]>),
    /// Rounded down. A divisor below 1 counts as 1.
    Quotient(Box<[Number; 2]>),
    /// A sum that may need 128 bits, and counts as `CLAMP` or its negative beyond those. It has the right sign,
    /// and the right value wherever that fits a field.
    Clamped(Vec<Monomial>),
}

/// No number is further from 0.
pub const CLAMP: i64 = 1 << 61;

/// The product of its factors and its scale.
#[derive(Clone, Debug, PartialEq)]
pub struct Monomial {
    pub scale: i128,
    pub factors: Vec<Number>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Branch {
    pub test: Test,
    pub number: Number,
}

/// A long table. Reading it mostly waits for memory, so it is stored in bytes where they will do.
#[derive(Debug)]
pub enum Entries {
    Bytes(Vec<u8>),
    Words(Vec<u32>),
}

/// Tables are too long to compare, so each equals only itself.
impl PartialEq for Entries {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Entries {
    pub fn new(words: Vec<u32>) -> Arc<Self> {
        Arc::new(match words.iter().all(|&word| word <= u8::MAX.into()) {
            true => Entries::Bytes(words.iter().map(|&word| word as u8).collect()),
            false => Entries::Words(words),
        })
    }

    #[inline]
    pub fn get(&self, at: usize) -> u32 {
        match self {
            Entries::Bytes(bytes) => bytes.get(at).map_or(0, |&byte| byte.into()),
            Entries::Words(words) => words.get(at).map_or(0, |&word| word),
        }
    }
}

/// `scale * cut(field) + offset`, which is what the row or the column of a cell comes to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scaled {
    pub field: Field,
    pub cut: Cut,
    pub scale: i64,
    pub offset: i64,
}

/// A field that is divided has at most 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    Whole,
    Quotient(u32),
    Remainder(u32),
}

impl Scaled {
    #[inline(always)]
    fn value(&self, state: &[u64]) -> i64 {
        let whole = self.field.get(state);
        let part = match self.cut {
            Cut::Whole => whole as i64,
            Cut::Quotient(divisor) => (whole as u32 / divisor).into(),
            Cut::Remainder(divisor) => (whole as u32 % divisor).into(),
        };
        self.scale * part + self.offset
    }

    /// Its least and its greatest value.
    pub fn bounds(&self) -> (i64, i64) {
        let most = match self.cut {
            Cut::Whole => self.field.size - 1,
            Cut::Quotient(divisor) => (self.field.size - 1) / u64::from(divisor),
            Cut::Remainder(divisor) => u64::from(divisor - 1).min(self.field.size - 1),
        };
        let far = self.scale * most as i64 + self.offset;
        (far.min(self.offset), far.max(self.offset))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Total {
    pub constant: i64,
    pub counts: Vec<BitCount>,
    pub addends: Vec<StateAddend>,
}

/// Fields of two values that have one weight, and are counted a word at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BitCount {
    pub word: usize,
    pub mask: u64,
    pub scale: i64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StateAddend {
    pub number: Number,
    /// What each value of the number adds. If this is empty, `scale` times the number is added.
    pub weights: Vec<i64>,
    pub scale: i64,
}

impl StateAddend {
    pub fn scaled(number: Number, scale: i64) -> Self {
        StateAddend { number, weights: Vec::new(), scale }
    }

    #[inline]
    pub fn weight(&self, value: i64) -> i64 {
        if self.weights.is_empty() { self.scale * value } else { self.weights[value as usize] }
    }
}

impl Total {
    /// Adds `scale` times a field of two values.
    pub fn count(&mut self, field: Field, scale: i64) {
        debug_assert_eq!(field.size, 2);
        let Bits { word, mask, .. } = field.is(1);
        match self.counts.iter_mut().find(|count| count.word == word && count.scale == scale) {
            Some(count) => count.mask |= mask,
            None => self.counts.push(BitCount { word, mask, scale }),
        }
    }

    #[inline]
    fn value(&self, state: &[u64]) -> i64 {
        let mut sum = self.constant;
        for count in &self.counts {
            sum += count.scale * i64::from((state[count.word] & count.mask).count_ones());
        }
        for addend in &self.addends {
            sum += addend.weight(addend.number.value(state));
        }
        sum
    }
}

impl From<Total> for Number {
    fn from(total: Total) -> Self {
        Number::Sum(Box::new(total))
    }
}

impl Test {
    pub fn is_trivial(&self) -> bool {
        self.bits.is_empty() && self.conditions.is_empty()
    }

    pub fn require(&mut self, check: Check, wanted: bool) {
        self.conditions.push(Condition { check, wanted });
    }

    #[inline]
    pub fn holds(&self, state: &[u64]) -> bool {
        self.bits.iter().all(|bits| bits.holds(state)) && self.conditions_hold(state)
    }

    #[inline]
    pub fn conditions_hold(&self, state: &[u64]) -> bool {
        self.conditions.iter().all(|condition| condition.holds(state))
    }

    /// The value that this test demands of a field, if it demands one.
    pub fn demands(&self, field: Field) -> Option<u64> {
        let covers = |bits: &&Bits| {
            bits.word == field.word && field.mask != 0 && bits.mask >> field.shift & field.mask == field.mask
        };
        self.bits.iter().find(covers).map(|bits| bits.value >> field.shift & field.mask)
    }

    /// A set, as bits, with every value that this test lets a field of at most 64 values have.
    pub fn allows(&self, field: Field) -> u64 {
        let mut allowed = self.demands(field).map_or(u64::MAX >> (64 - field.size), |value| 1 << value);
        for Condition { check, wanted } in &self.conditions {
            if let Check::Among(Number::Field(other), set) = check
                && *other == field
            {
                allowed &= if *wanted { *set } else { !*set };
            }
        }
        allowed
    }
}

impl Condition {
    #[inline]
    pub fn holds(&self, state: &[u64]) -> bool {
        // The commonest checks are made here, without a call.
        self.wanted
            == match &self.check {
                Check::Among(Number::Field(field), set) => set >> field.get(state) & 1 == 1,
                Check::AtMostZero(Number::Scaled(scaled)) => scaled.value(state) <= 0,
                check => check.holds(state),
            }
    }
}

impl Check {
    pub fn holds(&self, state: &[u64]) -> bool {
        match self {
            Check::All(test) => test.holds(state),
            Check::Among(number, set) => set >> number.value(state) & 1 == 1,
            Check::AtMostZero(number) => number.value(state) <= 0,
            Check::Zero(number) => number.value(state) == 0,
            Check::Relation(x, y, rows) => rows[x.value(state) as usize] >> y.value(state) & 1 == 1,
        }
    }
}

impl Number {
    /// The weight of a field's value.
    pub fn mapped(field: Field, weights: Vec<i64>) -> Number {
        let addends = vec![StateAddend { number: Number::Field(field), weights, scale: 1 }];
        Total { addends, ..Total::default() }.into()
    }

    pub fn as_scaled(&self) -> Option<Scaled> {
        match *self {
            Number::Field(field) => Some(Scaled { field, cut: Cut::Whole, scale: 1, offset: 0 }),
            Number::Scaled(scaled) => Some(scaled),
            _ => None,
        }
    }

    /// The field and the constant, if the number is their sum.
    pub fn as_shift(&self) -> Option<(Field, i64)> {
        let scaled = self.as_scaled().filter(|scaled| scaled.cut == Cut::Whole && scaled.scale == 1)?;
        Some((scaled.field, scaled.offset))
    }

    #[inline(always)]
    pub fn value(&self, state: &[u64]) -> i64 {
        match *self {
            Number::Constant(number) => number,
            Number::Field(field) => field.get(state) as i64,
            Number::Scaled(ref scaled) => scaled.value(state),
            _ => self.compound_value(state),
        }
    }

    fn compound_value(&self, state: &[u64]) -> i64 {
        match self {
            Number::Constant(_) | Number::Field(_) | Number::Scaled(_) => self.value(state),
            Number::Lookup(at, entries) => entries.get(at.value(state) as usize).into(),
            Number::Truth(test) => test.holds(state).into(),
            Number::Sum(total) => total.value(state),
            Number::Table(pair, columns, table) => {
                table[(pair[0].value(state) * columns + pair[1].value(state)) as usize].into()
            }
            Number::Select(branches) => {
                let taken = branches.iter().find(|branch| branch.test.holds(state));
                taken.map_or(0, |branch| branch.number.value(state))
            }
            Number::Maximum(parts) => parts.iter().map(|part| part.value(state)).max().unwrap_or(0),
            Number::Product(pair) => pair[0].value(state) * pair[1].value(state),
            Number::Quotient(pair) => pair[0].value(state).div_euclid(pair[1].value(state).max(1)),
            Number::Clamped(terms) => {
                // The whole sum fits in 128 bits, so it does no harm if a part of it wraps round.
                let mut sum = 0i128;
                for Monomial { scale, factors } in terms {
                    let values = factors.iter().map(|factor| i128::from(factor.value(state)));
                    sum = sum.wrapping_add(values.fold(*scale, i128::wrapping_mul));
                }
                sum.clamp((-CLAMP).into(), CLAMP.into()) as i64
            }
        }
    }
}

/// A slot gets a known value.
#[derive(Clone, Copy, Debug)]
pub struct Write {
    pub slot: usize,
    pub value: u64,
}

/// A slot gets a value that is worked out from the state before the move.
#[derive(Clone, Debug)]
pub struct Computed {
    pub slot: usize,
    pub number: Number,
}

/// One move with its parameters, for the states that pass its test. It sets no slot twice.
#[derive(Clone, Debug, Default)]
pub struct GroundMove {
    pub test: Test,
    pub writes: Vec<Write>,
    /// The writes again, as masks.
    pub effects: BitsList,
    pub computed: Vec<Computed>,
    pub cost: u64,
    /// If the cost depends on the state: what it is multiplied by.
    pub cost_factor: Option<Number>,
    /// Tells the caller which move and parameters this is. Of the moves with one label, at most one fits any state.
    pub label: u32,
}

impl GroundMove {
    pub fn write(&mut self, packing: &Packing, slot: usize, value: u64) {
        self.writes.push(Write { slot, value });
        packing.fields[slot].is(value).join(&mut self.effects);
    }

    /// Whether it does the same, at the same cost, in every state.
    pub fn is_constant(&self) -> bool {
        self.computed.is_empty() && self.cost_factor.is_none()
    }
}

#[derive(Clone, Debug, Default)]
pub struct GroundPuzzle {
    pub packing: Packing,
    pub moves: Vec<GroundMove>,
    /// What must hold in every state.
    pub rules: Test,
    pub goal: Test,
    pub estimate: Option<Number>,
    /// Guesses at which pieces are interchangeable, in the order in which to try them.
    pub families: Vec<Family>,
}

/// Pieces that are declared alike. They have no slot in common, and either all have names or none has.
#[derive(Clone, Debug)]
pub struct Family {
    pub pieces: Vec<Piece>,
    /// The slots in which a piece's name stands for it, in increasing order. None belongs to a piece, and all
    /// have the same number of values, at most 64.
    pub holders: Vec<usize>,
}

/// What the state says of one piece: slots of its own, such as its row and column, or its name on a board, or both.
#[derive(Clone, Debug)]
pub struct Piece {
    pub slots: Vec<usize>,
    pub name: Option<u64>,
}
