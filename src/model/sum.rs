//! Sums of weighted variables. Any function of one small variable is a table of weights, so offsets,
//! negations, indicators and look-ups need no variables of their own.

use super::{DomainView, Domains, Fact, Var, bits_of};
use smallvec::SmallVec;
use std::sync::Arc;

/// The table whose weight is the value itself. Wide variables always use it.
pub const IDENTITY: u32 = 0;

/// `scale * table[var]`
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    pub var: Var,
    pub table: u32,
    pub scale: i128,
}

/// Ordered by variable, each at most once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sum {
    pub terms: SmallVec<[Term; 1]>,
    pub constant: i128,
}

impl Sum {
    pub fn constant(constant: i128) -> Sum {
        Sum { terms: SmallVec::new(), constant }
    }

    pub fn of(var: Var, table: u32, constant: i128) -> Sum {
        Sum { terms: [Term { var, table, scale: 1 }].into(), constant }
    }

    pub fn known(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn vars(&self) -> impl Iterator<Item = Var> + '_ {
        self.terms.iter().map(|term| term.var)
    }

    pub fn plus(mut self, constant: i128) -> Sum {
        self.constant += constant;
        self
    }

    pub fn negated(mut self) -> Sum {
        for term in &mut self.terms {
            term.scale = -term.scale;
        }
        self.constant = -self.constant;
        self
    }
}

/// The tables of weights that terms refer to by number. The first is `IDENTITY`.
#[derive(Clone, Debug)]
pub struct Tables {
    weights: Vec<Arc<[i128]>>,
}

impl Default for Tables {
    fn default() -> Self {
        Tables { weights: vec![(0..64).collect()] }
    }
}

impl Tables {
    /// Gives the number of the new table.
    pub fn add(&mut self, weights: Arc<[i128]>) -> u32 {
        self.weights.push(weights);
        self.weights.len() as u32 - 1
    }

    pub fn get(&self, table: u32) -> &Arc<[i128]> {
        &self.weights[table as usize]
    }

    /// Adds the tables that `original` has gained since this was a copy of it.
    #[inline]
    pub fn catch_up(&mut self, original: &Tables) {
        if self.weights.len() < original.weights.len() {
            self.weights.extend_from_slice(&original.weights[self.weights.len()..]);
        }
    }

    /// What a term adds when its variable has this value.
    pub fn weight(&self, term: &Term, value: i64) -> i128 {
        let unscaled =
            if term.table == IDENTITY { value.into() } else { self.get(term.table)[value as usize] };
        term.scale * unscaled
    }

    /// The least and the greatest weight that a term has left.
    pub fn term_bounds(&self, term: &Term, domains: &Domains) -> (i128, i128) {
        if term.table == IDENTITY {
            let first = self.weight(term, domains.low(term.var));
            let last = self.weight(term, domains.high(term.var));
            return (first.min(last), first.max(last));
        }
        let (mut low, mut high) = (i128::MAX, i128::MIN);
        for value in bits_of(domains.word(term.var)) {
            let weight = self.weight(term, value.into());
            low = low.min(weight);
            high = high.max(weight);
        }
        (low, high)
    }

    /// For a term that has at most two weights left: the fact that it has the greater, and by how much that is greater.
    pub fn as_flag(&self, term: &Term, domains: &Domains) -> Option<(Fact, i128)> {
        if term.var.is_wide() {
            return None;
        }
        let (light, heavy) = self.term_bounds(term, domains);
        let mut heavy_values = 0;
        for value in bits_of(domains.word(term.var)) {
            match self.weight(term, value.into()) {
                weight if weight == heavy => heavy_values |= 1 << value,
                weight if weight == light => {}
                _ => return None,
            }
        }
        Some((term.var.among(heavy_values), heavy - light))
    }

    pub fn bounds(&self, sum: &Sum, domains: &Domains) -> (i128, i128) {
        let (mut low, mut high) = (sum.constant, sum.constant);
        for term in &sum.terms {
            let (least, most) = self.term_bounds(term, domains);
            low += least;
            high += most;
        }
        (low, high)
    }

    pub fn value(&self, sum: &Sum, value_of: impl Fn(Var) -> i64) -> i128 {
        sum.constant + sum.terms.iter().map(|term| self.weight(term, value_of(term.var))).sum::<i128>()
    }

    /// The sum with its fixed variables folded into the constant.
    pub fn reduced(&self, sum: &Sum, domains: &Domains) -> Sum {
        let mut reduced = Sum::constant(sum.constant);
        for term in &sum.terms {
            match self.term_bounds(term, domains) {
                (low, high) if low == high => reduced.constant += low,
                _ => reduced.terms.push(*term),
            }
        }
        reduced
    }
}
