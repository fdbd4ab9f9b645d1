//! A state packed into words, tests on it, and moves that are fully worked out.

use smallvec::SmallVec;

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
        for (size, start) in slots {
            let bits = 64 - (size - 1).leading_zeros();
            if packing.last_bits + bits > 64 {
                (packing.width, packing.last_bits) = (packing.width + 1, 0);
                packing.start.push(0);
            }
            let field = Field {
                word: packing.width - 1,
                shift: packing.last_bits % 64,
                mask: u64::MAX.checked_shr(64 - bits).unwrap_or(0),
                size,
            };
            field.set(&mut packing.start, start);
            packing.fields.push(field);
            packing.last_bits += bits;
        }
        packing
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
    Field(Field),
    Truth(Box<Test>),
    Sum(Box<Total>),
    /// `table[x * columns + y]`
    Table(Box<[Number; 2]>, i64, Vec<u8>),
    Select(Vec<(Test, Number)>),
    Maximum(Vec<Number>),
    Product(Box<[Number; 2]>),
    Quotient(Box<[Number; 2]>),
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
    pub fn of(check: Check, truth: bool) -> Self {
        Test { bits: BitsList::new(), others: vec![(check, truth)] }
    }

    #[inline]
    pub fn holds(&self, state: &[u64]) -> bool {
        self.bits.iter().all(|bits| bits.holds(state))
            && self.others.iter().all(|(check, truth)| check.holds(state) == *truth)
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
    #[inline]
    pub fn value(&self, state: &[u64]) -> i64 {
        if let Number::Field(field) = self { field.get(state) as i64 } else { self.compound(state) }
    }

    fn compound(&self, state: &[u64]) -> i64 {
        match self {
            Number::Field(field) => field.get(state) as i64,
            Number::Truth(test) => test.holds(state).into(),
            Number::Sum(total) => {
                let counts = total
                    .counts
                    .iter()
                    .map(|(bits, scale)| scale * i64::from((state[bits.word] & bits.mask).count_ones()));
                let terms = total.terms.iter().map(|(number, table, scale)| {
                    let value = number.value(state);
                    if table.is_empty() { scale * value } else { table[value as usize] }
                });
                total.constant + counts.sum::<i64>() + terms.sum::<i64>()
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
    pub cost: u64,
    /// Tells the caller which move and parameters this is.
    pub label: u32,
}

#[derive(Clone, Debug)]
pub struct GroundPuzzle {
    pub packing: Packing,
    pub moves: Vec<GroundMove>,
    pub rules: Test,
    pub goal: Test,
    pub estimate: Option<Number>,
}
