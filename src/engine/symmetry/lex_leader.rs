//! A solution must not come after its image under one symmetry, when both are read as words.
//!
//! All symmetries of a model must read the variables in the same order. The first of each set of solutions that are
//! alike then meets them all.

use crate::engine::constraints::{Events, Propagator, Wake, any_change};
use crate::engine::store::{OrConflict, Store};
use crate::model::{DomainView, Fact, Var, bits_of};
use std::sync::Arc;

/// One letter of the two words: `var` in the solution, and in the image the renamed value of `other`.
pub struct Position {
    pub var: Var,
    pub other: Var,
    /// For each of the `values` of `other`, what it is called as a value of `var`. A wide variable keeps its values.
    pub renamed: Vec<u8>,
    pub values: u64,
}

impl Position {
    /// That the value of `other`, together with its new name, passes a test.
    fn other_where(&self, test: impl Fn(u32, u32) -> bool) -> Fact {
        let failing = bits_of(self.values).filter(|&value| !test(value, self.renamed[value as usize].into()));
        self.other.among(!failing.fold(0, |bits, value| bits | 1 << value))
    }
}

#[derive(Clone)]
pub struct LexLeader {
    positions: Arc<[Position]>,
    /// The facts by which the words agree so far.
    agreement: Vec<Fact>,
}

impl LexLeader {
    pub fn new(positions: Vec<Position>) -> Option<Self> {
        (!positions.is_empty()).then(|| LexLeader { positions: positions.into(), agreement: Vec::new() })
    }
}

/// Makes the solution's letter no greater than the image's. Gives whether they are now sure to be equal, and then
/// adds why to `agreement`.
fn order(position: &Position, store: &mut Store, agreement: &mut Vec<Fact>) -> OrConflict<bool> {
    let Position { var, other, .. } = *position;
    let imply = |store: &mut Store, fact: Fact, because: Fact| {
        store.imply(fact, |_, out| out.extend(agreement.iter().copied().chain([because]))).map(drop)
    };
    if var == other {
        imply(store, position.other_where(|value, renamed| value <= renamed), Fact::TRUE)?;
        let is_unchanged = position.other_where(|value, renamed| value >= renamed);
        agreement.push(is_unchanged);
        return Ok(store.holds(is_unchanged));
    }
    let least = store.low(var);
    let (floor, is_at_least, most, is_at_most, ceiling);
    if var.is_wide() {
        most = store.high(other);
        floor = var.at_least(least);
        is_at_least = other.at_least(least);
        ceiling = other.at_most(most);
        is_at_most = var.at_most(most);
    } else {
        let names = bits_of(store.word(other)).map(|value| position.renamed[value as usize]);
        most = names.max().map_or(0, i64::from);
        floor = var.among(u64::MAX << least);
        is_at_least = position.other_where(|_, renamed| i64::from(renamed) >= least);
        ceiling = position.other_where(|_, renamed| i64::from(renamed) <= most);
        is_at_most = var.among(u64::MAX >> (63 - most));
    }
    imply(store, is_at_least, floor)?;
    imply(store, is_at_most, ceiling)?;
    // It is enough that the solution's letter is not the smaller one: the rest follows.
    agreement.extend([floor, ceiling]);
    Ok(least == most)
}

impl Propagator for LexLeader {
    fn wakes(&self) -> Vec<Wake> {
        any_change(self.positions.iter().flat_map(|position| [position.var, position.other]))
    }

    fn propagate(&mut self, store: &mut Store, _: &Events) -> OrConflict {
        self.agreement.clear();
        for position in self.positions.iter() {
            store.work += 2 + position.renamed.len() as u64;
            if !order(position, store, &mut self.agreement)? {
                break;
            }
        }
        Ok(())
    }
}
