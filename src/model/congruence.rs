//! Rules on remainders, as lowering leaves them, and Gaussian elimination on them.

use super::{
    ConstraintKind, DomainView, Fact, IDENTITY, Member, Model, Role, Sum, Term, Var, ceil_div, floor_div,
};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

/// Clauses of up to this many booleans are searched for parity rules.
const LONGEST_XOR: usize = 4;
/// Elimination gives up when its rows take this many bytes.
const MOST_ENTRIES: usize = 30_000_000;

/// Says that a sum of small variables is a multiple of the modulus.
pub struct Congruence {
    pub sum: Sum,
    pub modulus: i128,
    /// What it follows from. Each of these reads each variable of the sum.
    pub members: Vec<Member>,
    /// The variable for the sum divided by the modulus, if the members have one.
    pub quotient: Option<Var>,
    /// Whether the members say nothing more, but for giving the quotient its value.
    pub is_complete: bool,
}

impl Model {
    /// The equations with a quotient that `%` makes, and the clauses that `!=` and `==` on booleans make.
    pub fn congruences(&self) -> Vec<Congruence> {
        let mut found: Vec<Congruence> =
            (0..self.constraints.len()).filter_map(|at| self.equation_with_quotient(at)).collect();
        found.extend(self.parity_clauses(3..=LONGEST_XOR));
        // Alone, propagation does all that these can.
        if !found.is_empty() {
            found.extend(self.parity_clauses(2..=2));
        }
        found
    }

    fn equation_with_quotient(&self, at: usize) -> Option<Congruence> {
        let constraint = &self.constraints[at];
        let ConstraintKind::Between { sum, low, high } = &constraint.kind else { return None };
        if low != high || constraint.implied || !constraint.guards.is_empty() {
            return None;
        }
        let is_quotient = |term: &Term| {
            term.table == IDENTITY && term.scale.abs() > 1 && self.role(term.var) != Role::Shown
        };
        let position = sum.terms.iter().rposition(is_quotient)?;
        let mut rest = sum.clone().plus(-low);
        let Term { var: quotient, scale, .. } = rest.terms.remove(position);
        if rest.vars().any(Var::is_wide) {
            return None;
        }
        // The quotient must have a value for every multiple that the rest can be.
        let (least, most) = self.tables.bounds(&rest, &self.domains);
        let multiples = [ceil_div(least, scale.abs()), floor_div(most, scale.abs())];
        let (first, last) = (self.domains.low(quotient), self.domains.high(quotient));
        let is_complete = self.domains.count(quotient) == (last - first + 1) as u64
            && multiples
                .iter()
                .all(|multiple| (first.into()..=last.into()).contains(&(-multiple * scale.signum())));
        let members = vec![Member::Constraint(at)];
        Some(Congruence { sum: rest, modulus: scale.abs(), members, quotient: Some(quotient), is_complete })
    }

    /// A clause on booleans rules out one way to set them. Clauses that together rule out all ways with an even
    /// number of ones, or all with an odd number, are a parity rule.
    fn parity_clauses(&self, lengths: std::ops::RangeInclusive<usize>) -> Vec<Congruence> {
        type Booleans = SmallVec<[Var; LONGEST_XOR]>;
        let mut by_vars: IndexMap<(Booleans, u32), SmallVec<[usize; 4]>, FxBuildHasher> = IndexMap::default();
        let ruled_out = |facts: &[Fact]| {
            facts.iter().fold(0u32, |ones, fact| ones << 1 | u32::from(fact.single() == Some(0)))
        };
        for (at, facts) in self.clauses.iter().enumerate() {
            let is_open_boolean = |fact: &Fact| fact.var().size() == 2 && !self.domains.is_fixed(fact.var());
            if lengths.contains(&facts.len()) && facts.iter().all(is_open_boolean) {
                let vars = facts.iter().map(|fact| fact.var()).collect();
                by_vars.entry((vars, ruled_out(facts).count_ones() % 2)).or_default().push(at);
            }
        }
        let mut found = Vec::new();
        for ((vars, bad_parity), clauses) in by_vars {
            let ways = clauses.iter().fold(0u32, |ways, &at| ways | 1 << ruled_out(self.clauses.get(at)));
            if ways.count_ones() == 1 << (vars.len() - 1) {
                let terms = vars.iter().map(|&var| Term { var, table: IDENTITY, scale: 1 }).collect();
                let sum = Sum { terms, constant: (1 - bad_parity).into() };
                let members = clauses.into_iter().map(Member::Clause).collect();
                found.push(Congruence { sum, modulus: 2, members, quotient: None, is_complete: true });
            }
        }
        found
    }
}

/// Says that its weighted columns and its constant add up to a multiple of the prime.
pub struct EchelonRow {
    first: usize,
    /// For the columns from `first` on. Rules on neighbours stay short this way.
    weights: Vec<u8>,
    pub constant: u8,
}

impl EchelonRow {
    /// Its columns with their weights. The first has the weight 1.
    pub fn entries(&self) -> impl Iterator<Item = (usize, u8)> + '_ {
        (self.first..).zip(self.weights.iter().copied()).filter(|&(_, weight)| weight != 0)
    }
}

/// Linear equations modulo a prime below 16, of which no two start at the same column.
pub struct Echelon {
    prime: u8,
    rows: Vec<Option<EchelonRow>>,
    /// The row in hand. All 0 between calls.
    scratch: Vec<u8>,
    entries: usize,
    pub is_contradictory: bool,
}

impl Echelon {
    pub fn new(prime: u8, columns: usize) -> Self {
        debug_assert!(prime < 16, "a product of two weights must fit a byte");
        Echelon {
            prime,
            rows: (0..columns).map(|_| None).collect(),
            scratch: vec![0; columns],
            entries: 0,
            is_contradictory: false,
        }
    }

    /// The row that starts at a column. Without one, that column is free.
    pub fn row(&self, column: usize) -> Option<&EchelonRow> {
        self.rows[column].as_ref()
    }

    pub fn is_too_large(&self) -> bool {
        self.entries > MOST_ENTRIES
    }

    pub fn add(&mut self, entries: impl IntoIterator<Item = (usize, i128)>, constant: i128) {
        let prime = self.prime;
        let residue = |number: i128| number.rem_euclid(prime.into()) as u8;
        let mut constant = residue(constant);
        let (mut column, mut end) = (usize::MAX, 0);
        for (at, weight) in entries {
            self.scratch[at] = (self.scratch[at] + residue(weight)) % prime;
            column = column.min(at);
            end = end.max(at + 1);
        }
        while column < end {
            match (self.scratch[column], &self.rows[column]) {
                (0, _) => {}
                (weight, Some(row)) => {
                    add_multiple(&mut self.scratch[column..], &row.weights, prime - weight, prime);
                    constant = (constant + row.constant * (prime - weight)) % prime;
                    end = end.max(column + row.weights.len());
                }
                (weight, None) => {
                    let inverse = (1..prime).find(|inverse| inverse * weight % prime == 1).unwrap_or(1);
                    let mut weights = vec![0; end - column];
                    add_multiple(&mut weights, &self.scratch[column..end], inverse, prime);
                    self.scratch[column..end].fill(0);
                    self.entries += weights.len();
                    self.rows[column] =
                        Some(EchelonRow { first: column, weights, constant: constant * inverse % prime });
                    return;
                }
            }
            column += 1;
        }
        self.is_contradictory |= constant != 0;
    }
}

fn add_multiple(target: &mut [u8], source: &[u8], factor: u8, prime: u8) {
    // Without a division, the usual case is worked on many bytes at once.
    if prime == 2 {
        for (target, source) in target.iter_mut().zip(source) {
            *target ^= source;
        }
        return;
    }
    for (target, source) in target.iter_mut().zip(source) {
        *target = (*target + source * factor) % prime;
    }
}
