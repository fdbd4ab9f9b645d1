//! Guesses from pairs of matching solutions how one file's unknowns follow from the other's.
//!
//! Two models of one puzzle are mostly tied by equivalences such as "`queen[2, 5]` is true just when `column[2]`
//! is 5". So for each value of a free slot of the guest, this looks for a value of a slot of the host that has come
//! in just the same examples. A wrong guess leads to a further example, which refutes it.

use super::cover::FreeSlot;
use crate::eval::Eval;
use crate::model::{DomainView, Domains, Fact, Sum};
use crate::solve::tree::SlotValue;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// For each slot and each position that it has had, the numbers of the examples in which it has.
type Sightings = Vec<IndexMap<u128, Vec<u32>, FxBuildHasher>>;

#[derive(Default)]
pub struct ChannelGuesser {
    examples: u32,
    host: Sightings,
    guest: Sightings,
}

pub fn position_in(eval: &Eval, slot: usize, solution: &Domains) -> u128 {
    let value = |sum: &Sum| eval.circuit.tables.value(sum, |var| solution.low(var));
    eval.variables.position_sum(slot).map_or(0, value) as u128
}

fn note(sightings: &mut Sightings, example: u32, eval: &Eval, solution: &Domains) {
    sightings.resize_with(eval.variables.slots.len(), IndexMap::default);
    for (slot, positions) in sightings.iter_mut().enumerate() {
        positions.entry(position_in(eval, slot, solution)).or_default().push(example);
    }
}

impl ChannelGuesser {
    pub fn add(&mut self, host: &Eval, host_solution: &Domains, guest: &Eval, guest_solution: &Domains) {
        note(&mut self.host, self.examples, host, host_solution);
        note(&mut self.guest, self.examples, guest, guest_solution);
        self.examples += 1;
    }

    /// Facts that give each free slot exactly one value, whatever the host's are. `None` once the examples show
    /// that no such equivalences will do.
    pub fn guess(&self, host: &mut Eval, free: &[FreeSlot]) -> Option<Vec<Fact>> {
        let mut by_examples = FxHashMap::<&[u32], SlotValue>::default();
        for (slot, positions) in self.host.iter().enumerate() {
            for (&position, examples) in positions {
                by_examples.entry(examples).or_insert(SlotValue { slot, position });
            }
        }
        let mut links = Vec::new();
        for FreeSlot { slot, position: sum } in free {
            let Some(seen) = self.guest.get(*slot) else { continue };
            let mut unexplained =
                seen.iter().filter(|(_, examples)| !by_examples.contains_key(&examples[..]));
            let commonest = seen.iter().max_by_key(|(_, examples)| examples.len());
            let (&otherwise, _) = unexplained.next().or(commonest)?;
            if unexplained.next().is_some() {
                return None;
            }
            let mut is_open = Fact::TRUE;
            for (&position, examples) in seen.iter().filter(|&(&position, _)| position != otherwise) {
                let cause = by_examples[&examples[..]];
                let cause =
                    has_position(host, &host.variables.position_sum(cause.slot)?.clone(), cause.position);
                let effect = has_position(host, sum, position);
                links.push(host.circuit.any([!is_open, !cause, effect]));
                is_open = host.circuit.and(is_open, !cause);
            }
            let effect = has_position(host, sum, otherwise);
            links.push(host.circuit.or(!is_open, effect));
        }
        Some(links)
    }
}

fn has_position(eval: &mut Eval, sum: &Sum, position: u128) -> Fact {
    eval.circuit.is_zero(sum.clone().plus(-(position as i128)))
}
