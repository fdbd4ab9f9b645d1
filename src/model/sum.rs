//! Sums of weighted variables. Any function of one small variable is a table of weights, so offsets,
//! negations, indicators and look-ups need no variables of their own.

use super::{DomainView, Domains, Fact, Var, bits_of};
use smallvec::SmallVec;
use std::sync::Arc;

/// The table whose weight is the value itself. Wide variables always use it.
pub const IDENTITY: u32 = 0;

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
        self.terms.iter_mut().for_each(|term| term.scale = -term.scale);
        self.constant = -self.constant;
        self
    }
}

#[derive(Clone, Debug)]
pub struct Tables(pub Vec<Arc<[i128]>>);

impl Default for Tables {
    fn default() -> Self {
        Tables(vec![(0..64).collect()])
    }
}

impl Tables {
    pub fn weight(&self, term: &Term, value: i64) -> i128 {
        term.scale
            * if term.table == IDENTITY { value.into() } else { self.0[term.table as usize][value as usize] }
    }

    pub fn term_bounds(&self, term: &Term, domains: &Domains) -> (i128, i128) {
        let widen = |(low, high): (i128, i128), value| {
            (low.min(self.weight(term, value)), high.max(self.weight(term, value)))
        };
        match term.table {
            IDENTITY => [domains.low(term.var), domains.high(term.var)]
                .into_iter()
                .fold((i128::MAX, i128::MIN), widen),
            _ => bits_of(domains.word(term.var)).map(i64::from).fold((i128::MAX, i128::MIN), widen),
        }
    }

    /// For a term that has at most two weights left: the fact that it has the greater, and by how much that is greater.
    pub fn as_flag(&self, term: &Term, domains: &Domains) -> Option<(Fact, i128)> {
        if term.var.is_wide() {
            return None;
        }
        let ((light, heavy), mut bits) = (self.term_bounds(term, domains), 0);
        for value in bits_of(domains.word(term.var)) {
            let weight = Some(self.weight(term, value.into())).filter(|it| [light, heavy].contains(it))?;
            bits |= u64::from(weight == heavy) << value;
        }
        Some((term.var.among(bits), heavy - light))
    }

    pub fn bounds(&self, sum: &Sum, domains: &Domains) -> (i128, i128) {
        let parts = sum.terms.iter().map(|term| self.term_bounds(term, domains));
        parts.fold((sum.constant, sum.constant), |(low, high), part| (low + part.0, high + part.1))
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
