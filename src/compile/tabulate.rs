//! Replaces each part of a test or a number that reads only one or two small fields by a table.
//!
//! A table is quick to read, and it is the same however the rule was written, which is what lets the
//! engine see that two pieces obey the same rules.

use crate::model::state::{Check, Condition, Field, GroundMove, Number, Packing, Reads, Test};
use smallvec::SmallVec;

/// The values of a field that fit in a set of bits.
const SMALL: u64 = 64;

/// How many entries are worked out for one puzzle. What is left after them stays as it is.
const MOST_ENTRIES: u64 = 2_000_000;

pub struct Tabulator<'a> {
    packing: &'a Packing,
    entries_left: u64,
}

impl<'a> Tabulator<'a> {
    pub fn new(packing: &'a Packing) -> Self {
        Tabulator { packing, entries_left: MOST_ENTRIES }
    }

    /// The fields that `reader` reads, if they are small and at most `most`, and a table over them is affordable.
    fn few_fields(&mut self, reader: &impl Reads, most: usize) -> Option<SmallVec<[Field; 2]>> {
        let slots = self.packing.slots_read(reader);
        if slots.len() > most || slots.iter().any(|&slot| self.packing.fields[slot].size > SMALL) {
            return None;
        }
        let fields: SmallVec<_> = slots.iter().map(|&slot| self.packing.fields[slot]).collect();
        let entries: u64 = fields.iter().map(|field: &Field| field.size).product();
        self.entries_left = self.entries_left.checked_sub(entries)?;
        Some(fields)
    }

    pub fn ground_move(&mut self, each: &mut GroundMove) {
        self.test(&mut each.test);
        for number in
            each.computed.iter_mut().map(|computed| &mut computed.number).chain(&mut each.cost_factor)
        {
            self.number(number);
        }
    }

    pub fn test(&mut self, test: &mut Test) {
        for mut condition in std::mem::take(&mut test.conditions) {
            match self.few_fields(&condition.check, 2).as_deref() {
                Some(&[field]) => self.add_set(field, &condition, test),
                Some(&[x, y]) => self.add_relation(x, y, &condition, test),
                _ => {
                    self.inside_check(&mut condition.check);
                    test.conditions.push(condition);
                }
            }
        }
    }

    fn add_set(&self, field: Field, condition: &Condition, test: &mut Test) {
        let mut set = 0;
        self.packing
            .each_choice(&[field], |state| set |= u64::from(condition.holds(state)) << field.get(state));
        if set.count_ones() == 1 && test.demands(field).is_none() {
            field.is(set.trailing_zeros().into()).join(&mut test.bits);
        } else if u64::from(set.count_ones()) < field.size {
            test.require(Check::Among(Number::Field(field), set), true);
        }
    }

    fn add_relation(&self, x: Field, y: Field, condition: &Condition, test: &mut Test) {
        let mut rows = vec![0u64; x.size as usize];
        self.packing.each_choice(&[x, y], |state| {
            rows[x.get(state) as usize] |= u64::from(condition.holds(state)) << y.get(state);
        });
        if rows.iter().any(|row| u64::from(row.count_ones()) < y.size) {
            test.require(Check::Relation(Number::Field(x), Number::Field(y), rows), true);
        }
    }

    fn inside_check(&mut self, check: &mut Check) {
        match check {
            Check::All(test) => self.test(test),
            Check::Among(number, _) | Check::AtMostZero(number) | Check::Zero(number) => self.number(number),
            Check::Relation(x, y, _) => {
                self.number(x);
                self.number(y);
            }
        }
    }

    fn number(&mut self, number: &mut Number) {
        if matches!(number, Number::Constant(_) | Number::Field(_)) {
            return;
        }
        let Some(&[field]) = self.few_fields(number, 1).as_deref() else { return self.inside_number(number) };
        let mut weights = Vec::new();
        self.packing.each_choice(&[field], |state| weights.push(number.value(state)));
        *number = Number::mapped(field, weights);
    }

    /// Leaves the outermost form of the number as it is.
    pub fn inside_number(&mut self, number: &mut Number) {
        let parts: &mut [Number] = match number {
            Number::Constant(_) | Number::Field(_) | Number::Scaled(_) | Number::Clamped(_) => return,
            Number::Truth(test) => return self.test(test),
            Number::Lookup(at, _) => std::slice::from_mut(at),
            Number::Table(pair, ..) | Number::Product(pair) | Number::Quotient(pair) => &mut pair[..],
            Number::Maximum(parts) => parts,
            Number::Select(branches) => {
                for branch in branches {
                    self.test(&mut branch.test);
                    self.number(&mut branch.number);
                }
                return;
            }
            Number::Sum(total) => {
                for addend in &mut total.addends {
                    let Some(&[field]) = self.few_fields(&addend.number, 1).as_deref() else {
                        self.inside_number(&mut addend.number);
                        continue;
                    };
                    let mut weights = Vec::new();
                    self.packing.each_choice(&[field], |state| {
                        weights.push(addend.weight(addend.number.value(state)))
                    });
                    addend.number = Number::Field(field);
                    addend.weights = weights;
                }
                return;
            }
        };
        for part in parts {
            self.number(part);
        }
    }
}
