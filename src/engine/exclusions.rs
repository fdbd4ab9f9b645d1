//! Values that exclude each other. When a variable is left with one value, that value's rivals are removed.

use super::packed_lists::{Listed, PackedLists};
use super::store::{OrConflict, Reason, Refused, Store, TrailEntry, Wipeout};
use crate::model::{DomainView, Domains, Fact, Model, Var};

/// A group of up to this many values is kept as pairs, so that each value has all such rivals in one stretch.
const LARGEST_PAIRED: usize = 4;

#[derive(Clone, Copy)]
struct Rival {
    var: Var,
    value: u32,
}

/// Some of `Exclusions::rivals`.
#[derive(Clone, Copy)]
struct Stretch {
    start: u32,
    end: u32,
}

pub struct Exclusions {
    /// For each word, the number of its value 0 among the values of all variables.
    first_value: Vec<u32>,
    /// For each value, the rivals that taking it rules out.
    stretches: PackedLists<Stretch>,
    rivals: Vec<Rival>,
}

pub struct ExclusionsBuilder<'m> {
    domains: &'m Domains,
    first_value: Vec<u32>,
    values: u32,
    stretches: Vec<Listed<Stretch>>,
    rivals: Vec<Rival>,
    pairs: Vec<Listed<Rival>>,
}

impl<'m> ExclusionsBuilder<'m> {
    pub fn new(model: &'m Model) -> Self {
        let mut first_value = vec![0; model.domains.words.len()];
        let mut values = 0;
        for (var, _) in model.open_vars().filter(|(var, _)| !var.is_wide()) {
            first_value[var.index()] = values;
            values += model.domains.high(var) as u32 + 1;
        }
        ExclusionsBuilder {
            domains: &model.domains,
            first_value,
            values,
            stretches: Vec::new(),
            rivals: Vec::new(),
            pairs: Vec::new(),
        }
    }

    /// Whether a fact leaves its variable exactly one value, so that it can be in a group.
    pub fn is_one_value(&self, fact: Fact) -> bool {
        !fact.var().is_wide() && (fact.bits() & self.domains.word(fact.var())).is_power_of_two()
    }

    /// At most one of the facts holds. If one does already, the others' opposites are added to `units`.
    pub fn add_group(&mut self, facts: &[Fact], units: &mut Vec<Fact>) {
        let domains = self.domains;
        if let Some(taken) = facts.iter().position(|&fact| domains.holds(fact)) {
            units.extend((0..facts.len()).filter(|&at| at != taken).map(|at| !facts[at]));
            return;
        }
        let start = self.rivals.len();
        for &fact in facts.iter().filter(|&&fact| !domains.fails(fact)) {
            debug_assert!(self.is_one_value(fact));
            let value = (fact.bits() & domains.word(fact.var())).trailing_zeros();
            self.rivals.push(Rival { var: fact.var(), value });
        }
        let group = &self.rivals[start..];
        let is_paired = group.len() <= LARGEST_PAIRED;
        for member in group {
            let list = self.first_value[member.var.index()] + member.value;
            if is_paired {
                let others = group.iter().filter(|other| other.var != member.var);
                self.pairs.extend(others.map(|&item| Listed { list, item }));
            } else {
                let item = Stretch { start: start as u32, end: self.rivals.len() as u32 };
                self.stretches.push(Listed { list, item });
            }
        }
        if is_paired {
            self.rivals.truncate(start);
        }
    }

    pub fn finish(mut self) -> Exclusions {
        let pairs = PackedLists::new(self.values as usize, &self.pairs);
        for list in (0..self.values).filter(|&list| !pairs.get(list as usize).is_empty()) {
            let start = self.rivals.len() as u32;
            self.rivals.extend(pairs.get(list as usize));
            self.stretches.push(Listed { list, item: Stretch { start, end: self.rivals.len() as u32 } });
        }
        Exclusions {
            first_value: self.first_value,
            stretches: PackedLists::new(self.values as usize, &self.stretches),
            rivals: self.rivals,
        }
    }
}

impl Exclusions {
    #[inline]
    pub fn propagate(&self, store: &mut Store, entry: &TrailEntry) -> OrConflict {
        let Some(taken) = entry.fixed_value() else { return Ok(()) };
        let reason = Reason::Fixed(entry.var);
        for stretch in self.stretches.get((self.first_value[entry.var.index()] + taken) as usize) {
            store.work += u64::from(stretch.end - stretch.start) / 2;
            for &Rival { var, value } in &self.rivals[stretch.start as usize..stretch.end as usize] {
                let word = store.word(var);
                let bit = 1 << value;
                if word & bit == 0 || var == entry.var {
                    continue;
                }
                if word == bit {
                    store.conflict = Refused { fact: !var.is(value), reason };
                    return Err(Wipeout);
                }
                store.change(var, word, word ^ bit, reason);
            }
        }
        Ok(())
    }
}
