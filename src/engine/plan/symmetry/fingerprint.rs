//! Fingerprints of tests and moves as they would be with two pieces exchanged.
//!
//! Equal fingerprints mean equal meanings. The reverse holds as far as is cheap: the order of conditions and
//! addends is of no account, and whatever reads one or two small fields is judged by its table of results.
//! A fingerprint has 128 bits, so a false match is far less likely than a fault of the hardware.

use crate::model::state::{
    Check, Condition, Cut, Field, GroundMove, Number, Packing, Piece, Reads, Slots, Test,
};
use std::sync::Arc;

pub type Fingerprint = u128;

/// The values of a field that is judged by tables.
const SMALL: u64 = 64;

/// The forms that a fingerprint can stand for.
#[derive(Clone, Copy)]
enum Normalised {
    Move,
    Effect,
    All,
    Not,
    Is,
    Table,
    Among,
    AtMostZero,
    Zero,
    Relation,
    LinearForm,
    StateAddend,
    Field,
    Weighed,
    Lookup,
    Grid,
    Select,
    Maximum,
    Product,
    Quotient,
    Clamped,
}

/// Mixes a sequence in two independent lanes, each after SplitMix64.
fn print(form: Normalised, parts: impl IntoIterator<Item = u128>) -> Fingerprint {
    let mix = |word: u64, factor: u64| {
        let word = (word ^ word >> 30).wrapping_mul(factor);
        let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        word ^ word >> 31
    };
    let mut low = 0x9e37_79b9_7f4a_7c15 ^ form as u64;
    let mut high = 0x2d35_8dcc_aa6c_78a5_u64.wrapping_mul(form as u64 + 1);
    for part in parts {
        low = mix(low.wrapping_add(part as u64), 0xbf58_476d_1ce4_e5b9).wrapping_add(high);
        high = mix(high.wrapping_add((part >> 64) as u64) ^ low, 0xff51_afd7_ed55_8ccd).wrapping_add(1);
    }
    u128::from(high) << 64 | u128::from(low)
}

fn unordered(form: Normalised, mut parts: Vec<Fingerprint>) -> Fingerprint {
    parts.sort_unstable();
    print(form, parts)
}

/// The two pieces trade their slots, and trade their names in the holders.
#[derive(Clone, Copy)]
pub struct Exchange<'a> {
    pub a: &'a Piece,
    pub b: &'a Piece,
    /// In increasing order.
    pub holders: &'a [usize],
}

impl Exchange<'_> {
    const NOBODY: &'static Piece = &Piece { slots: Vec::new(), name: None };
    pub const NONE: Exchange<'static> = Exchange { a: Self::NOBODY, b: Self::NOBODY, holders: &[] };

    fn slot(self, slot: usize) -> usize {
        let partner =
            |own: &Piece, other: &Piece| Some(other.slots[own.slots.iter().position(|&it| it == slot)?]);
        partner(self.a, self.b).or_else(|| partner(self.b, self.a)).unwrap_or(slot)
    }

    fn renames(self, slot: usize) -> bool {
        self.holders.binary_search(&slot).is_ok()
    }

    fn name(self, value: u64) -> u64 {
        match (self.a.name, self.b.name) {
            (Some(a), Some(b)) if value == a => b,
            (Some(a), Some(b)) if value == b => a,
            _ => value,
        }
    }

    fn value(self, slot: usize, value: u64) -> u64 {
        if self.renames(slot) { self.name(value) } else { value }
    }
}

/// A number as a constant and multiples of other numbers.
#[derive(Default)]
struct LinearForm {
    constant: i128,
    addends: Vec<(Fingerprint, i128)>,
}

impl LinearForm {
    fn print(&self, sign: i128, plus: i128) -> Fingerprint {
        let addend = |&(number, scale): &(Fingerprint, i128)| {
            print(Normalised::StateAddend, [number, (sign * scale) as u128])
        };
        let addends = unordered(Normalised::LinearForm, self.addends.iter().map(addend).collect());
        print(Normalised::LinearForm, [addends, (sign * self.constant + plus) as u128])
    }
}

/// Its methods give `None` when the fuel runs out, or when they cannot tell what a change of names does.
pub struct Fingerprinter<'a> {
    packing: &'a Packing,
    pub fuel: i64,
}

impl<'a> Fingerprinter<'a> {
    pub fn new(packing: &'a Packing) -> Self {
        Fingerprinter { packing, fuel: 0 }
    }

    pub fn spend(&mut self, fuel: usize) -> Option<()> {
        self.fuel -= fuel as i64;
        (self.fuel >= 0).then_some(())
    }

    pub fn of_move(&mut self, each: &GroundMove, exchange: Exchange) -> Option<Fingerprint> {
        let mut effects = Vec::new();
        for write in &each.writes {
            let value = self.of_effect(&Number::Constant(write.value as i64), write.slot, exchange)?;
            effects.push(print(Normalised::Effect, [exchange.slot(write.slot) as u128, value]));
        }
        for computed in &each.computed {
            let value = self.of_effect(&computed.number, computed.slot, exchange)?;
            effects.push(print(Normalised::Effect, [exchange.slot(computed.slot) as u128, value]));
        }
        let factor = each.cost_factor.as_ref().map_or(Some(0), |factor| self.of_number(factor, exchange))?;
        let test = self.of_test(&each.test, exchange)?;
        Some(print(
            Normalised::Move,
            [test, unordered(Normalised::Effect, effects), each.cost.into(), factor],
        ))
    }

    /// The new value of `slot`, which is itself renamed if the slot holds names.
    fn of_effect(&mut self, number: &Number, slot: usize, exchange: Exchange) -> Option<Fingerprint> {
        if let Some(slots) = self.few_slots(number) {
            return self.of_table(&slots, exchange, |state| exchange.value(slot, number.value(state) as u64));
        }
        let Number::Select(branches) = number else {
            return if exchange.renames(slot) { None } else { self.of_number(number, exchange) };
        };
        let mut parts = Vec::new();
        for branch in branches {
            parts.push(self.of_test(&branch.test, exchange)?);
            parts.push(self.of_effect(&branch.number, slot, exchange)?);
        }
        parts.push(exchange.value(slot, 0).into());
        Some(print(Normalised::Select, parts))
    }

    fn few_slots(&mut self, reader: &impl Reads) -> Option<Slots> {
        // Finding the slots takes about as long as this many entries of a table.
        self.fuel -= 16;
        let slots = self.packing.slots_read(reader);
        (slots.len() <= 2 && slots.iter().all(|&slot| self.packing.fields[slot].size <= SMALL))
            .then_some(slots)
    }

    /// The results of a function of a few small slots, over the states with the exchange made.
    fn of_table(
        &mut self,
        slots: &[usize],
        exchange: Exchange,
        result: impl Fn(&[u64]) -> u64,
    ) -> Option<Fingerprint> {
        let mut slots = Slots::from_slice(slots);
        slots.sort_by_key(|&slot| exchange.slot(slot));
        let fields: Vec<Field> = slots.iter().map(|&slot| self.packing.fields[slot]).collect();
        self.spend(fields.iter().map(|field| field.size as usize).product())?;
        let mut parts: Vec<u128> = slots.iter().map(|&slot| exchange.slot(slot) as u128 | 1 << 64).collect();
        let renamed: Vec<Field> = slots
            .iter()
            .filter(|&&slot| exchange.renames(slot))
            .map(|&slot| self.packing.fields[slot])
            .collect();
        let mut original = vec![0; self.packing.width];
        self.packing.each_choice(&fields, |state| {
            original.copy_from_slice(state);
            for field in &renamed {
                field.set(&mut original, exchange.name(field.get(state)));
            }
            parts.push(result(&original).into());
        });
        Some(print(Normalised::Table, parts))
    }

    pub fn of_test(&mut self, test: &Test, exchange: Exchange) -> Option<Fingerprint> {
        let mut parts = Vec::new();
        self.add_parts(test, exchange, &mut parts)?;
        Some(unordered(Normalised::All, parts))
    }

    fn add_parts(&mut self, test: &Test, exchange: Exchange, parts: &mut Vec<Fingerprint>) -> Option<()> {
        for slot in self.packing.slots_read(&test.bits) {
            self.spend(2)?;
            let value = test.demands(self.packing.fields[slot])?;
            parts.push(print(
                Normalised::Is,
                [exchange.slot(slot) as u128, exchange.value(slot, value).into()],
            ));
        }
        for condition in &test.conditions {
            match condition {
                Condition { check: Check::All(inner), wanted: true } => {
                    self.add_parts(inner, exchange, parts)?
                }
                _ => parts.push(self.of_condition(condition, exchange)?),
            }
        }
        Some(())
    }

    fn of_condition(&mut self, condition: &Condition, exchange: Exchange) -> Option<Fingerprint> {
        if let Some(slots) = self.few_slots(&condition.check) {
            return self.of_table(&slots, exchange, |state| condition.holds(state).into());
        }
        let check = match &condition.check {
            Check::All(test) => self.of_test(test, exchange)?,
            Check::Among(number, set) => {
                print(Normalised::Among, [self.of_number(number, exchange)?, (*set).into()])
            }
            Check::AtMostZero(number) => {
                // `not x <= 0` is `1 - x <= 0`.
                let (sign, plus) = if condition.wanted { (1, 0) } else { (-1, 1) };
                return Some(print(
                    Normalised::AtMostZero,
                    [self.linear(number, exchange)?.print(sign, plus)],
                ));
            }
            Check::Zero(number) => {
                let linear = self.linear(number, exchange)?;
                unordered(Normalised::Zero, vec![linear.print(1, 0), linear.print(-1, 0)])
            }
            Check::Relation(x, y, rows) => {
                let sides = [self.of_number(x, exchange)?, self.of_number(y, exchange)?];
                print(Normalised::Relation, sides.into_iter().chain(rows.iter().map(|&row| row.into())))
            }
        };
        Some(if condition.wanted { check } else { print(Normalised::Not, [check]) })
    }

    fn of_number(&mut self, number: &Number, exchange: Exchange) -> Option<Fingerprint> {
        Some(self.linear(number, exchange)?.print(1, 0))
    }

    fn of_numbers(&mut self, numbers: &[Number], exchange: Exchange) -> Option<Vec<Fingerprint>> {
        numbers.iter().map(|number| self.of_number(number, exchange)).collect()
    }

    fn linear(&mut self, number: &Number, exchange: Exchange) -> Option<LinearForm> {
        let mut linear = LinearForm::default();
        self.add_linear(number, 1, exchange, &mut linear)?;
        Some(linear)
    }

    fn add_linear(
        &mut self,
        number: &Number,
        scale: i128,
        exchange: Exchange,
        linear: &mut LinearForm,
    ) -> Option<()> {
        self.spend(1)?;
        match number {
            Number::Constant(constant) => linear.constant += scale * i128::from(*constant),
            Number::Sum(total) => {
                linear.constant += scale * i128::from(total.constant);
                for count in &total.counts {
                    for slot in self.packing.slots_read(count) {
                        let field = Number::Field(self.packing.fields[slot]);
                        self.add_linear(&field, scale.checked_mul(count.scale.into())?, exchange, linear)?;
                    }
                }
                for addend in &total.addends {
                    if let Some(slots) = self.few_slots(&addend.number) {
                        let weight =
                            |state: &[u64]| scale * i128::from(addend.weight(addend.number.value(state)));
                        self.add_table(&slots, weight, exchange, linear)?;
                    } else if addend.weights.is_empty() {
                        self.add_linear(
                            &addend.number,
                            scale.checked_mul(addend.scale.into())?,
                            exchange,
                            linear,
                        )?;
                    } else {
                        let weights = addend.weights.iter().map(|&weight| weight as u128);
                        let number = self.of_number(&addend.number, exchange)?;
                        linear
                            .addends
                            .push((print(Normalised::Weighed, [number].into_iter().chain(weights)), scale));
                    }
                }
            }
            _ if let Some(slots) = self.few_slots(number) => {
                self.add_table(&slots, |state| scale * i128::from(number.value(state)), exchange, linear)?;
            }
            Number::Scaled(scaled) => {
                linear.constant += scale * i128::from(scaled.offset);
                linear
                    .addends
                    .push((self.of_field(number, scaled.cut, exchange)?, scale * i128::from(scaled.scale)));
            }
            _ => linear.addends.push((self.of_atom(number, exchange)?, scale)),
        }
        Some(())
    }

    /// Adds a function of a few small slots. Its sign is kept apart, so that `x - y` is seen to be `-(y - x)`.
    fn add_table(
        &mut self,
        slots: &[usize],
        weight: impl Fn(&[u64]) -> i128,
        exchange: Exchange,
        linear: &mut LinearForm,
    ) -> Option<()> {
        let plus = self.of_table(slots, exchange, |state| weight(state) as u64)?;
        let minus = self.of_table(slots, exchange, |state| -weight(state) as u64)?;
        linear.addends.push((plus.min(minus), plus.cmp(&minus) as i128));
        Some(())
    }

    /// For a field that is too wide to hold names.
    fn of_field(&mut self, number: &Number, cut: Cut, exchange: Exchange) -> Option<Fingerprint> {
        let [slot] = self.packing.slots_read(number)[..] else { return None };
        let cut = match cut {
            Cut::Whole => [0, 0],
            Cut::Quotient(divisor) => [1, divisor.into()],
            Cut::Remainder(divisor) => [2, divisor.into()],
        };
        Some(print(Normalised::Field, [exchange.slot(slot) as u128].into_iter().chain(cut)))
    }

    fn of_atom(&mut self, number: &Number, exchange: Exchange) -> Option<Fingerprint> {
        Some(match number {
            Number::Constant(_) | Number::Scaled(_) | Number::Sum(_) => self.of_number(number, exchange)?,
            Number::Field(_) => self.of_field(number, Cut::Whole, exchange)?,
            Number::Lookup(at, entries) => print(
                Normalised::Lookup,
                [self.of_number(at, exchange)?, Arc::as_ptr(entries).addr() as u128],
            ),
            Number::Truth(test) => self.of_test(test, exchange)?,
            Number::Table(pair, columns, table) => {
                self.spend(table.len())?;
                let sides = self.of_numbers(&pair[..], exchange)?.into_iter().chain([*columns as u128]);
                print(Normalised::Grid, sides.chain(table.iter().map(|&entry| entry.into())))
            }
            Number::Select(branches) => {
                let mut parts = Vec::new();
                for branch in branches {
                    parts.push(self.of_test(&branch.test, exchange)?);
                    parts.push(self.of_number(&branch.number, exchange)?);
                }
                print(Normalised::Select, parts)
            }
            Number::Maximum(parts) => unordered(Normalised::Maximum, self.of_numbers(parts, exchange)?),
            Number::Product(pair) => unordered(Normalised::Product, self.of_numbers(&pair[..], exchange)?),
            Number::Quotient(pair) => print(Normalised::Quotient, self.of_numbers(&pair[..], exchange)?),
            Number::Clamped(terms) => {
                let mut parts = Vec::new();
                for term in terms {
                    let factors = unordered(Normalised::Product, self.of_numbers(&term.factors, exchange)?);
                    parts.push(print(Normalised::StateAddend, [factors, term.scale as u128]));
                }
                unordered(Normalised::Clamped, parts)
            }
        })
    }
}
