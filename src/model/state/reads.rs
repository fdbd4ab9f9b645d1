//! Which slots a test or a number reads, and what a move does as tables over those slots.

use super::{BitCount, Bits, BitsList, Check, Computed, Field, GroundMove, Number, Packing, Test};
use smallvec::SmallVec;

/// In increasing order.
pub type Slots = SmallVec<[usize; 4]>;

/// A slot of up to this many values may be the source or the target of a `Transfer`.
pub const MOST_TRANSFERRED: u64 = 256;

/// Something that is worked out from a state.
pub trait Reads {
    /// Joins the bits that it looks at to `bits`.
    fn add_reads(&self, bits: &mut BitsList);

    fn reads(&self) -> BitsList {
        let mut bits = BitsList::new();
        self.add_reads(&mut bits);
        bits
    }
}

impl Reads for BitsList {
    fn add_reads(&self, bits: &mut BitsList) {
        for own in self {
            own.join(bits);
        }
    }
}

impl Reads for BitCount {
    fn add_reads(&self, bits: &mut BitsList) {
        Bits { word: self.word, mask: self.mask, value: 0 }.join(bits);
    }
}

impl Reads for Test {
    fn add_reads(&self, bits: &mut BitsList) {
        self.bits.add_reads(bits);
        for condition in &self.conditions {
            condition.check.add_reads(bits);
        }
    }
}

impl Reads for Check {
    fn add_reads(&self, bits: &mut BitsList) {
        match self {
            Check::All(test) => test.add_reads(bits),
            Check::Among(number, _) | Check::AtMostZero(number) | Check::Zero(number) => {
                number.add_reads(bits)
            }
            Check::Relation(x, y, _) => {
                x.add_reads(bits);
                y.add_reads(bits);
            }
        }
    }
}

impl Reads for [Number] {
    fn add_reads(&self, bits: &mut BitsList) {
        for number in self {
            number.add_reads(bits);
        }
    }
}

impl Reads for Number {
    fn add_reads(&self, bits: &mut BitsList) {
        match self {
            Number::Constant(_) => {}
            Number::Field(field) => field.is(0).join(bits),
            Number::Scaled(scaled) => scaled.field.is(0).join(bits),
            Number::Lookup(at, _) => at.add_reads(bits),
            Number::Truth(test) => test.add_reads(bits),
            Number::Sum(total) => {
                for count in &total.counts {
                    count.add_reads(bits);
                }
                for addend in &total.addends {
                    addend.number.add_reads(bits);
                }
            }
            Number::Table(pair, ..) | Number::Product(pair) | Number::Quotient(pair) => pair.add_reads(bits),
            Number::Select(branches) => {
                for branch in branches {
                    branch.test.add_reads(bits);
                    branch.number.add_reads(bits);
                }
            }
            Number::Maximum(parts) => parts.add_reads(bits),
            Number::Clamped(terms) => {
                for term in terms {
                    term.factors.add_reads(bits);
                }
            }
        }
    }
}

/// The test, the computed values and the cost.
impl Reads for GroundMove {
    fn add_reads(&self, bits: &mut BitsList) {
        self.test.add_reads(bits);
        for number in self.computed.iter().map(|computed| &computed.number).chain(&self.cost_factor) {
            number.add_reads(bits);
        }
    }
}

impl Packing {
    pub fn slots_read(&self, reader: &(impl Reads + ?Sized)) -> Slots {
        let mut slots = Slots::new();
        for bits in reader.reads() {
            let first = self.fields.partition_point(|field| field.word < bits.word);
            let in_word = self.fields[first..].iter().take_while(|field| field.word == bits.word);
            for (field, slot) in in_word.zip(first..) {
                if bits.mask >> field.shift & field.mask != 0 {
                    slots.push(slot);
                }
            }
        }
        slots.sort_unstable();
        slots
    }

    /// Calls `visit` with a state for each choice of values of `fields`, of which the last one changes fastest.
    /// All other fields are 0.
    pub fn each_choice(&self, fields: &[Field], mut visit: impl FnMut(&[u64])) {
        let mut state: SmallVec<[u64; 8]> = smallvec::smallvec![0; self.width];
        'choices: loop {
            visit(&state);
            for field in fields.iter().rev() {
                let next = field.get(&state) + 1;
                field.set(&mut state, if next < field.size { next } else { 0 });
                if next < field.size {
                    continue 'choices;
                }
            }
            return;
        }
    }
}

/// A slot gets a function of the old value of one small slot. This is how a piece moves, and perhaps turns.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Transfer {
    pub from: usize,
    pub to: usize,
    /// The new value for each old one; `None` where it would be out of range, which the move's test forbids.
    pub table: Vec<Option<u8>>,
}

impl Computed {
    pub fn as_transfer(&self, packing: &Packing) -> Option<Transfer> {
        let [from] = packing.slots_read(&self.number)[..] else { return None };
        let (source, target) = (packing.fields[from], packing.fields[self.slot]);
        if source.size.max(target.size) > MOST_TRANSFERRED {
            return None;
        }
        let mut table = Vec::with_capacity(source.size as usize);
        packing.each_choice(&[source], |state| {
            let value = self.number.value(state);
            table.push((0..target.size as i64).contains(&value).then_some(value as u8));
        });
        Some(Transfer { from, to: self.slot, table })
    }
}

impl GroundMove {
    /// The slots that it sets.
    pub fn targets(&self) -> impl Iterator<Item = usize> {
        let written = self.writes.iter().map(|write| write.slot);
        written.chain(self.computed.iter().map(|computed| computed.slot))
    }

    /// Those of its computed effects that are transfers.
    pub fn transfers(&self, packing: &Packing) -> Vec<Transfer> {
        self.computed.iter().filter_map(|computed| computed.as_transfer(packing)).collect()
    }
}
