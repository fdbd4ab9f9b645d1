//! A whole system of parity rules, by Gauss-Jordan elimination. Whenever a row's own fact is decided while one of
//! its free facts is open, the two change places, as in the simplex method (after Han and Jiang). Any such tableau
//! says the same, so none of that is undone on backtracking. A row without open free facts then decides its own,
//! and nothing else follows from the system.

use super::{Events, Propagator, Wake, any_change};
use crate::engine::store::{OrConflict, Store};
use crate::model::{DomainView, Fact, ParitySystem};

pub struct GaussJordan {
    system: ParitySystem,
    /// Of the bits of a row: those whose facts are open, and those whose facts hold.
    open: Vec<u64>,
    holding: Vec<u64>,
}

impl GaussJordan {
    pub fn new(system: &ParitySystem) -> Self {
        GaussJordan {
            system: system.clone(),
            open: vec![0; system.words()],
            holding: vec![0; system.words()],
        }
    }

    fn read_column(&mut self, column: usize, store: &Store) {
        let fact = self.system.free[column];
        let (word, bit) = (column / 64, 1 << (column % 64));
        self.open[word] &= !bit;
        self.holding[word] &= !bit;
        if store.holds(fact) {
            self.holding[word] |= bit;
        } else if !store.fails(fact) {
            self.open[word] |= bit;
        }
    }

    fn first_open(&self, row: usize) -> Option<usize> {
        let open = self.system.row(row).iter().zip(&self.open).map(|(bits, open)| bits & open);
        open.enumerate()
            .find(|&(_, bits)| bits != 0)
            .map(|(word, bits)| 64 * word + bits.trailing_zeros() as usize)
    }

    fn pivot(&mut self, row: usize, column: usize) {
        let words = self.system.words();
        let (word, bit) = (column / 64, 1 << (column % 64));
        let mut change = self.system.row(row).to_vec();
        // The column stays in the other rows, where it now stands for this row's old fact.
        change[word] ^= bit;
        for (other, bits) in self.system.bits.chunks_mut(words).enumerate() {
            if other != row && bits[word] & bit != 0 {
                for (bits, change) in bits.iter_mut().zip(&change) {
                    *bits ^= change;
                }
            }
        }
        std::mem::swap(&mut self.system.own[row], &mut self.system.free[column]);
    }
}

fn is_open(fact: Fact, store: &Store) -> bool {
    !store.holds(fact) && !store.fails(fact)
}

impl Propagator for GaussJordan {
    fn wakes(&self) -> Vec<Wake> {
        any_change(self.system.facts().map(Fact::var).filter(|&var| var != Fact::TRUE.var()))
    }

    fn propagate(&mut self, store: &mut Store, _: &Events) -> OrConflict {
        let rows = self.system.own.len();
        for column in 0..self.system.free.len() {
            self.read_column(column, store);
        }
        store.work += (self.system.free.len() + self.system.bits.len()) as u64;
        for row in 0..rows {
            if !is_open(self.system.own[row], store)
                && let Some(column) = self.first_open(row)
            {
                self.pivot(row, column);
                self.read_column(column, store);
                store.work += self.system.bits.len() as u64 / 4;
            }
        }
        for row in (0..rows).filter(|&row| self.first_open(row).is_none()) {
            let ones: u32 = self
                .system
                .row(row)
                .iter()
                .zip(&self.holding)
                .map(|(bits, holding)| (bits & holding).count_ones())
                .sum();
            let own = self.system.own[row];
            store.imply(if ones % 2 == 1 { own } else { !own }, |domains, out| {
                out.extend(
                    self.system.free_facts(row).map(|fact| if domains.holds(fact) { fact } else { !fact }),
                );
            })?;
        }
        Ok(())
    }
}
