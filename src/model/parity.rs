//! Gathers the parity rules of a model into systems, which a propagator then solves by elimination. One at a time
//! such rules say nothing until nearly all their variables are decided, and learning needs exponentially many
//! clauses for what they say together.

use super::{Congruence, Constraint, ConstraintKind, DomainView, Echelon, Fact, Model, UnionFind, bits_of};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

/// A search gets through fewer rules at once.
const FEWEST_ROWS: usize = 6;
/// The propagator reads its whole tableau on every run.
const MOST_WORDS: usize = 1 << 16;

/// Each row says that its own fact holds just if an odd number of its free facts do.
#[derive(Clone, Debug)]
pub struct ParitySystem {
    pub own: Vec<Fact>,
    /// The first is `Fact::TRUE`, which gives the rows their constants.
    pub free: Vec<Fact>,
    /// For each row, a bit for each free fact.
    pub bits: Vec<u64>,
}

impl ParitySystem {
    /// The length of a row.
    pub fn words(&self) -> usize {
        self.free.len().div_ceil(64)
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[u64] {
        &self.bits[row * self.words()..][..self.words()]
    }

    pub fn free_facts(&self, row: usize) -> impl Iterator<Item = Fact> + '_ {
        let words = self.row(row).iter().zip(self.free.chunks(64));
        words.flat_map(|(&bits, facts)| bits_of(bits).map(|bit| facts[bit as usize]))
    }

    pub fn facts(&self) -> impl Iterator<Item = Fact> + '_ {
        self.own.iter().chain(&self.free).copied()
    }

    /// `None` if it would be too large.
    fn from_echelon(echelon: &Echelon, facts: &[Fact]) -> Option<Self> {
        let mut system = ParitySystem { own: Vec::new(), free: vec![Fact::TRUE], bits: Vec::new() };
        // For each column, its place among the free facts or among the rows. A row needs only later columns.
        let mut places = vec![0; facts.len()];
        for (column, &fact) in facts.iter().enumerate().rev() {
            let list = if echelon.row(column).is_some() { &mut system.own } else { &mut system.free };
            places[column] = list.len();
            list.push(fact);
        }
        let words = system.words();
        if system.own.len() * words > MOST_WORDS {
            return None;
        }
        for row in (0..facts.len()).rev().filter_map(|column| echelon.row(column)) {
            let mut bits = vec![0; words];
            bits[0] = row.constant.into();
            for (column, _) in row.entries().skip(1) {
                let place = places[column];
                if echelon.row(column).is_none() {
                    bits[place / 64] ^= 1 << (place % 64);
                    continue;
                }
                for (bits, other) in bits.iter_mut().zip(system.row(place)) {
                    *bits ^= other;
                }
            }
            system.bits.extend(bits);
        }
        Some(system)
    }
}

/// Says that an even number of some facts hold, or with `is_odd` an odd number.
struct ParityRow {
    columns: Vec<usize>,
    is_odd: bool,
}

impl Model {
    /// Adds constraints that follow from the others. `poll` is called often, and may end the work.
    pub fn add_parity_systems<E>(&mut self, mut poll: impl FnMut() -> Result<(), E>) -> Result<(), E> {
        let mut congruences = self.congruences();
        congruences.retain(|congruence| congruence.modulus % 2 == 0);
        if congruences.len() < FEWEST_ROWS {
            return Ok(());
        }
        let mut facts = IndexSet::default();
        let rows = congruences.iter().map(|congruence| self.parity_row(congruence, &mut facts)).collect();
        for rows in systems_of(entangled(rows, facts.len()), facts.len()) {
            let columns: IndexSet<usize, FxBuildHasher> =
                rows.iter().flat_map(|row| &row.columns).copied().collect();
            let mut echelon = Echelon::new(2, columns.len());
            for row in &rows {
                let entries =
                    row.columns.iter().filter_map(|column| Some((columns.get_index_of(column)?, 1)));
                echelon.add(entries, row.is_odd.into());
                poll()?;
                if echelon.is_too_large() {
                    return Ok(());
                }
            }
            self.impossible |= echelon.is_contradictory;
            let own_facts: Vec<Fact> = columns.iter().map(|&column| facts[column]).collect();
            if let Some(system) = ParitySystem::from_echelon(&echelon, &own_facts) {
                let kind = ConstraintKind::Parity(Box::new(system));
                self.constraints.push(Constraint { guards: Vec::new(), kind, implied: true });
            }
        }
        Ok(())
    }

    /// A term counts by the fact that its weight is odd. Of a fact and its opposite, the column is the one that is
    /// false of the least value.
    fn parity_row(&self, congruence: &Congruence, facts: &mut IndexSet<Fact, FxBuildHasher>) -> ParityRow {
        let mut row = ParityRow { columns: Vec::new(), is_odd: congruence.sum.constant % 2 != 0 };
        for term in &congruence.sum.terms {
            let is_odd = |value: i64| self.tables.weight(term, value) % 2 != 0;
            let starts_odd = is_odd(self.domains.low(term.var));
            let differing =
                bits_of(self.domains.word(term.var)).filter(|&value| is_odd(value.into()) != starts_odd);
            let values = differing.fold(0, |values, value| values | 1 << value);
            row.is_odd ^= starts_odd;
            if values != 0 {
                let (column, _) = facts.insert_full(term.var.among(values));
                row.columns.push(column);
            }
        }
        row
    }
}

/// Drops, over and over, the rows that have a column to themselves. Those only define it.
fn entangled(rows: Vec<ParityRow>, columns: usize) -> Vec<ParityRow> {
    let mut rows_of = vec![Vec::new(); columns];
    for (at, row) in rows.iter().enumerate() {
        for &column in &row.columns {
            rows_of[column].push(at);
        }
    }
    let mut uses: Vec<usize> = rows_of.iter().map(Vec::len).collect();
    let mut rows: Vec<Option<ParityRow>> = rows.into_iter().map(Some).collect();
    let mut lone: Vec<usize> = (0..columns).filter(|&column| uses[column] == 1).collect();
    while let Some(column) = lone.pop() {
        let Some(row) = rows_of[column].iter().find_map(|&at| rows[at].take()) else { continue };
        for other in row.columns {
            uses[other] -= 1;
            lone.extend((uses[other] == 1).then_some(other));
        }
    }
    rows.into_iter().flatten().filter(|row| !row.columns.is_empty()).collect()
}

/// Groups of rows that share no column, as far as they are worth a propagator.
fn systems_of(rows: Vec<ParityRow>, columns: usize) -> Vec<Vec<ParityRow>> {
    let mut groups = UnionFind::new(columns);
    for pair in rows.iter().flat_map(|row| row.columns.windows(2)) {
        groups.join(pair[0], pair[1]);
    }
    let mut systems: IndexMap<usize, Vec<ParityRow>, FxBuildHasher> = IndexMap::default();
    for row in rows {
        systems.entry(groups.root(row.columns[0])).or_default().push(row);
    }
    let is_worth_it =
        |rows: &Vec<ParityRow>| rows.iter().filter(|row| row.columns.len() > 2).count() >= FEWEST_ROWS;
    systems.into_values().filter(is_worth_it).collect()
}
