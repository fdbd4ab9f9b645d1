//! Guesses, from the way that the state is declared, which pieces may be interchangeable. The engine
//! checks each guess against the moves, the rules and the goal.

use crate::eval::Eval;
use crate::model::state::{Family, Piece};
use crate::value::{Array, Value};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

/// Pieces are compared in pairs, and larger families are boards.
const MOST_PIECES: usize = 128;
const MOST_SLOTS: usize = 4_096;
/// A domain of up to this many values may be a list of names.
const MOST_NAMES: u128 = 64;

/// The slots that have one domain.
struct SlotSort {
    domain: Rc<Array>,
    slots: Vec<usize>,
}

/// The slots of some variables, by one of the parts of their keys: `row[i]` and `cell[i, k]` by `i`.
type SlotAxis = IndexMap<Value, Vec<usize>, FxBuildHasher>;

/// Families come in the order in which they should be tried: those with the smallest pieces first.
pub fn families(eval: &Eval) -> Vec<Family> {
    if eval.variables.slots.len() > MOST_SLOTS {
        return Vec::new();
    }
    let sorts = sorts(eval);
    let axes = axes(eval);
    let nameless = |slots: Vec<usize>| Piece { slots, name: None };
    let mut families = Vec::new();
    for sort in &sorts {
        families.push(Family {
            pieces: sort.slots.iter().map(|&slot| nameless(vec![slot])).collect(),
            holders: vec![],
        });
    }
    for axis in axes.iter().filter(|axis| axis.values().any(|slots| slots.len() > 1)) {
        families.push(Family { pieces: axis.values().cloned().map(nameless).collect(), holders: vec![] });
    }
    for sort in sorts.iter().filter(|sort| sort.domain.len <= MOST_NAMES) {
        let named = |name: u64| Piece { slots: Vec::new(), name: Some(name) };
        families.push(Family {
            pieces: (0..sort.domain.len as u64).map(named).collect(),
            holders: sort.slots.clone(),
        });
        // A piece may have slots of its own, and also be named on a board.
        for axis in axes.iter().filter(|axis| !axis.values().flatten().any(|slot| sort.slots.contains(slot)))
        {
            let piece = |(key, slots): (&Value, &Vec<usize>)| {
                Some(Piece { slots: slots.clone(), name: Some(sort.domain.position(key)? as u64) })
            };
            if let Some(pieces) = axis.iter().map(piece).collect() {
                families.push(Family { pieces, holders: sort.slots.clone() });
            }
        }
    }
    families.retain(|family| (2..=MOST_PIECES).contains(&family.pieces.len()));
    families
}

fn sorts(eval: &Eval) -> Vec<SlotSort> {
    let mut sorts: Vec<SlotSort> = Vec::new();
    for (slot, declared) in eval.variables.slots.iter().enumerate() {
        let domain = &declared.domain;
        // Domains that differ only in the middle are told apart when the guess is checked.
        let is_alike = |sort: &&mut SlotSort| {
            Rc::ptr_eq(&sort.domain, domain)
                || sort.domain.len == domain.len
                    && [0, domain.len - 1].iter().all(|&at| sort.domain.item(at) == domain.item(at))
        };
        if let Some(sort) = sorts.iter_mut().find(is_alike) {
            sort.slots.push(slot);
        } else if sorts.len() < MOST_PIECES {
            sorts.push(SlotSort { domain: domain.clone(), slots: vec![slot] });
        }
    }
    sorts
}

/// The axes of each variable, and then those that several variables share.
fn axes(eval: &Eval) -> Vec<SlotAxis> {
    let mut own = Vec::new();
    for variable in 0..eval.program.variables.len() {
        let (slots, _) = eval.variables.layout(variable);
        // The whole key, its first part and its second part.
        let mut by_part: [SlotAxis; 3] = Default::default();
        for slot in slots {
            let Some(key) = eval.variables.key_of(slot) else { continue };
            let parts = key.as_list().map_or(Vec::new(), |parts| parts.iter().take(2).collect());
            for (axis, part) in by_part.iter_mut().zip([key].into_iter().chain(parts)) {
                axis.entry(part).or_default().push(slot);
            }
        }
        own.extend(by_part.into_iter().filter(|axis| (2..=MOST_PIECES).contains(&axis.len())));
    }
    own.truncate(MOST_PIECES);
    let mut shared: Vec<SlotAxis> = Vec::new();
    for axis in &own {
        // The rows and the columns of a square board have the same keys, but share their slots.
        let fits = |other: &&mut SlotAxis| {
            other.keys().eq(axis.keys()) && !other.values().flatten().any(|slot| axis[0].contains(slot))
        };
        match shared.iter_mut().find(fits) {
            Some(other) => {
                for (joined, slots) in other.values_mut().zip(axis.values()) {
                    joined.extend(slots);
                }
            }
            None => shared.push(axis.clone()),
        }
    }
    shared.retain(|axis| own.iter().all(|other| other[0] != axis[0]));
    own.append(&mut shared);
    own
}
