//! A state packed into words, tests on it, and moves that are fully worked out.

use smallvec::SmallVec;
use std::sync::Arc;

/// Where one slot lies in a packed state. It holds the position of the slot's value in its domain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub word: usize,
    pub shift: u32,
    pub mask: u64,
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

    pub fn is(self, value: u64) -> Bits {
        Bits { word: self.word, mask: self.mask << self.shift, value: value << self.shift }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Packing {
    pub fields: Vec<Field>,
    pub width: usize,
    /// How many bits of the last word are in use.
    pub last_bits: u32,
    pub start: Vec<u64>,
}

impl Packing {
    /// Takes the size of each slot's domain and its first position.
    pub fn new(slots: impl Iterator<Item = (u64, u64)>) -> Self {
        let mut packing = Packing { width: 1, start: vec![0], ..Packing::default() };
        slots.for_each(|(size, start)| _ = packing.add(size, start));
        packing
    }

    pub fn add(&mut self, size: u64, start: u64) -> Field {
        let bits = 64 - (size - 1).leading_zeros();
        if self.last_bits + bits > 64 {
            (self.width, self.last_bits) = (self.width + 1, 0);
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
#[derive(Clone, Copy, Debug)]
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
            Some(other) => (other.mask, other.value) = (other.mask | self.mask, other.value | self.value),
            None => list.push(self),
        }
    }
}

pub type BitsList = SmallVec<[Bits; 2]>;

#[derive(Clone, Debug, Default)]
pub struct Test {
    pub bits: BitsList,
    /// Each must have its boolean as its truth.
    pub others: Vec<(Check, bool)>,
}

#[derive(Clone, Debug)]
pub enum Check {
    All(Test),
    Among(Number, u64),
    AtMostZero(Number),
    Zero(Number),
    Relation(Number, Number, Vec<u64>),
}

/// A whole number that is worked out from the state. None can overflow.
#[derive(Clone, Debug)]
pub enum Number {
    Constant(i64),
    Field(Field),
    Piece(Piece),
    /// The entry at a position, or 0 if there is none.
    Lookup(Box<Number>, Arc<Entries>),
    Truth(Box<Test>),
    Sum(Box<Total>),
    /// `table[x * columns + y]`
    Table(Box<[Number; 2]>, i64, Vec<u8>),
    Select(Vec<(Test, Number)>),
    Maximum(Vec<Number>),
    Product(Box<[Number; 2]>),
    Quotient(Box<[Number; 2]>),
}

/// A long table. Reading it mostly waits for memory, so it is stored in bytes where they will do.
#[derive(Debug)]
pub enum Entries {
    Bytes(Vec<u8>),
    DomainView(Vec<u32>),
}

impl Entries {
    pub fn new(words: Vec<u32>) -> Arc<Self> {
        Arc::new(match words.iter().all(|&word| word <= u8::MAX.into()) {
            true => Entries::Bytes(words.iter().map(|&word| word as u8).collect()),
            false => Entries::DomainView(words),
        })
    }

    #[inline]
    fn get(&self, at: usize) -> u32 {
        match self {
            Entries::Bytes(bytes) => bytes.get(at).map_or(0, |&byte| byte.into()),
            Entries::DomainView(words) => words.get(at).map_or(0, |&word| word),
        }
    }
}

/// `scale * cut(field) + offset`, which is what the row or the column of a cell comes to.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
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

impl Piece {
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

#[derive(Clone, Debug, Default)]
pub struct Total {
    pub constant: i64,
    /// Booleans with one weight are counted a word at a time.
    pub counts: Vec<(Bits, i64)>,
    /// With a table of weights, or else a scale.
    pub terms: Vec<(Number, Vec<i64>, i64)>,
}

impl Test {
    pub fn is_trivial(&self) -> bool {
        self.bits.is_empty() && self.others.is_empty()
    }

    #[inline]
    pub fn holds(&self, state: &[u64]) -> bool {
        self.bits.iter().all(|bits| bits.holds(state)) && self.others_hold(state)
    }

    #[inline]
    pub fn others_hold(&self, state: &[u64]) -> bool {
        self.others.iter().all(|(check, truth)| {
            *truth
                == match check {
                    Check::Among(Number::Field(field), bits) => bits >> field.get(state) & 1 == 1,
                    Check::AtMostZero(Number::Piece(piece)) => piece.value(state) <= 0,
                    _ => check.holds(state),
                }
        })
    }

    /// The value that this test demands of a field, if it demands one.
    pub fn demands(&self, field: Field) -> Option<u64> {
        let covers = |bits: &&Bits| {
            bits.word == field.word && field.mask != 0 && bits.mask >> field.shift & field.mask == field.mask
        };
        self.bits.iter().find(covers).map(|bits| bits.value >> field.shift & field.mask)
    }
}

impl Check {
    fn holds(&self, state: &[u64]) -> bool {
        match self {
            Check::All(test) => test.holds(state),
            Check::Among(number, bits) => bits >> number.value(state) & 1 == 1,
            Check::AtMostZero(number) => number.value(state) <= 0,
            Check::Zero(number) => number.value(state) == 0,
            Check::Relation(x, y, rows) => rows[x.value(state) as usize] >> y.value(state) & 1 == 1,
        }
    }
}

impl Number {
    #[inline(always)]
    pub fn value(&self, state: &[u64]) -> i64 {
        match *self {
            Number::Constant(number) => number,
            Number::Field(field) => field.get(state) as i64,
            Number::Piece(ref piece) => piece.value(state),
            _ => self.compound(state),
        }
    }

    fn compound(&self, state: &[u64]) -> i64 {
        match self {
            Number::Constant(_) | Number::Field(_) | Number::Piece(_) => self.value(state),
            Number::Lookup(at, entries) => entries.get(at.value(state) as usize).into(),
            Number::Truth(test) => test.holds(state).into(),
            Number::Sum(total) => {
                let mut sum = total.constant;
                for (bits, scale) in &total.counts {
                    sum += scale * i64::from((state[bits.word] & bits.mask).count_ones());
                }
                for (number, table, scale) in &total.terms {
                    let value = number.value(state);
                    sum += if table.is_empty() { scale * value } else { table[value as usize] };
                }
                sum
            }
            Number::Table(pair, columns, table) => {
                table[(pair[0].value(state) * columns + pair[1].value(state)) as usize].into()
            }
            Number::Select(cases) => {
                cases.iter().find(|case| case.0.holds(state)).map_or(0, |case| case.1.value(state))
            }
            Number::Maximum(parts) => parts.iter().map(|part| part.value(state)).max().unwrap_or(0),
            Number::Product(pair) => pair[0].value(state) * pair[1].value(state),
            Number::Quotient(pair) => pair[0].value(state).div_euclid(pair[1].value(state).max(1)),
        }
    }
}

/// One move with its parameters, for the states that pass its test.
#[derive(Clone, Debug)]
pub struct GroundMove {
    pub test: Test,
    pub effects: BitsList,
    /// The same effects, as slots and their new values.
    pub writes: Vec<(usize, u64)>,
    /// Fields whose new position depends on the state.
    pub computed: Vec<(Field, Number)>,
    pub cost: u64,
    /// If the cost depends on the state: what it is multiplied by.
    pub cost_factor: Option<Number>,
    /// Tells the caller which move and parameters this is.
    pub label: u32,
}

impl GroundMove {
    /// Whether it does the same, at the same cost, in every state.
    pub fn is_constant(&self) -> bool {
        self.computed.is_empty() && self.cost_factor.is_none()
    }
}

#[derive(Clone, Debug)]
pub struct GroundPuzzle {
    pub packing: Packing,
    pub moves: Vec<GroundMove>,
    pub rules: Test,
    pub goal: Test,
    pub estimate: Option<Number>,
}
