//! Tests on a state as nested JSON lists, which the page works out. Each is a number, or an operation with its
//! operands; a truth is 0 or 1. `render/book/machine.js` is the other end.

use crate::model::state::{Bits, Check, Cut, Entries, Field, Number, Packing, Test, Total};
use serde_json::{Value as Json, json};

/// Longer tables would make the page large, and JavaScript's numbers are exact only so far.
const LONGEST_TABLE: usize = 20_000;
const LARGEST_NUMBER: u64 = 1 << 40;

/// Each method gives `None` for what the page could not work out.
pub struct MachineWriter<'a> {
    pub packing: &'a Packing,
}

fn whole(number: i64) -> Option<Json> {
    (number.unsigned_abs() <= LARGEST_NUMBER).then(|| number.into())
}

fn operation(name: &str, operands: impl IntoIterator<Item = Option<Json>>) -> Option<Json> {
    [Some(name.into())].into_iter().chain(operands).collect()
}

fn look_up(at: Json, entries: impl ExactSizeIterator<Item = i64>) -> Option<Json> {
    let entries = Some(entries).filter(|all| all.len() <= LONGEST_TABLE)?;
    operation("pick", [Some(at)].into_iter().chain(entries.map(whole)))
}

fn among(number: Json, set: u64) -> Option<Json> {
    look_up(number, (0..u64::BITS - set.leading_zeros()).map(|bit| (set >> bit & 1) as i64))
}

impl MachineWriter<'_> {
    fn slot(&self, field: Field) -> Option<Json> {
        let slot = self.packing.fields.iter().position(|other| *other == field);
        slot.filter(|_| field.size <= LARGEST_NUMBER).map(|slot| json!(["slot", slot]))
    }

    /// The slots that lie in some bits of a word.
    fn slots_in(&self, word: usize, mask: u64) -> impl Iterator<Item = (usize, &Field)> {
        let is_in = move |field: &Field| field.word == word && mask >> field.shift & field.mask != 0;
        self.packing.fields.iter().enumerate().filter(move |(_, field)| is_in(field))
    }

    pub fn test(&self, test: &Test) -> Option<Json> {
        let mut parts = Vec::new();
        for &Bits { word, mask, value } in &test.bits {
            for (slot, field) in self.slots_in(word, mask) {
                let position = value >> field.shift & field.mask;
                let is_whole = mask >> field.shift & field.mask == field.mask;
                parts.push((is_whole && position <= LARGEST_NUMBER).then(|| json!(["is", slot, position])));
            }
        }
        for condition in &test.conditions {
            let check = self.check(&condition.check);
            parts.push(if condition.wanted { check } else { operation("not", [check]) });
        }
        if parts.len() == 1 { parts.remove(0) } else { operation("all", parts) }
    }

    fn check(&self, check: &Check) -> Option<Json> {
        match check {
            Check::All(test) => self.test(test),
            Check::Among(number, set) => among(self.number(number)?, *set),
            Check::AtMostZero(number) => operation("at most 0", [self.number(number)]),
            Check::Zero(number) => operation("not", [self.number(number)]),
            Check::Relation(x, y, rows) => {
                let rows = rows.iter().map(|&row| among(self.number(y)?, row));
                operation("pick", [self.number(x)].into_iter().chain(rows))
            }
        }
    }

    fn number(&self, number: &Number) -> Option<Json> {
        let all = |name, parts: &[Number]| operation(name, parts.iter().map(|part| self.number(part)));
        match number {
            Number::Constant(number) => whole(*number),
            Number::Field(field) => self.slot(*field),
            Number::Scaled(scaled) => {
                let slot = self.slot(scaled.field);
                let part = match scaled.cut {
                    Cut::Whole => slot,
                    Cut::Quotient(divisor) => operation("quotient", [slot, whole(divisor.into())]),
                    Cut::Remainder(divisor) => operation("remainder", [slot, whole(divisor.into())]),
                };
                operation("sum", [operation("product", [part, whole(scaled.scale)]), whole(scaled.offset)])
            }
            Number::Lookup(at, entries) => {
                let count = match &**entries {
                    Entries::Bytes(bytes) => bytes.len(),
                    Entries::Words(words) => words.len(),
                };
                look_up(self.number(at)?, (0..count).map(|at| entries.get(at).into()))
            }
            Number::Truth(test) => self.test(test),
            Number::Sum(total) => self.total(total),
            Number::Table(pair, columns, table) => {
                let row = operation("product", [self.number(&pair[0]), whole(*columns)]);
                look_up(operation("sum", [row, self.number(&pair[1])])?, table.iter().map(|&it| it.into()))
            }
            Number::Select(branches) => operation(
                "first",
                branches.iter().flat_map(|it| [self.test(&it.test), self.number(&it.number)]),
            ),
            Number::Maximum(parts) => all("maximum", parts),
            Number::Product(pair) => all("product", &pair[..]),
            Number::Quotient(pair) => all("quotient", &pair[..]),
            Number::Clamped(_) => None,
        }
    }

    fn total(&self, total: &Total) -> Option<Json> {
        let mut parts = vec![whole(total.constant)];
        for count in &total.counts {
            let slots = self.slots_in(count.word, count.mask).map(|(slot, _)| Some(json!(["slot", slot])));
            parts.push(operation("product", [operation("sum", slots), whole(count.scale)]));
        }
        for addend in &total.addends {
            let number = self.number(&addend.number)?;
            parts.push(match addend.weights.is_empty() {
                true => operation("product", [Some(number), whole(addend.scale)]),
                false => look_up(number, addend.weights.iter().copied()),
            });
        }
        operation("sum", parts)
    }
}
