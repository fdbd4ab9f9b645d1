//! Exact cover, on the part of a model that says "exactly one" and "at most one".
//!
//! That part is searched as Knuth's Algorithm X does, on the group with the fewest options. The other rules, if
//! there are any, are told each choice and can refuse it, and a solver completes each cover by them.

mod layout;
mod masks;
mod rest;

use super::{Enumerator, SolverConfig};
use crate::model::Model;
use layout::CoverLayout;
use masks::Cover;
use rest::{OtherRules, divide};

/// Whether so little lies outside the groups that exact cover is likely to beat backtracking.
pub fn is_mostly_cover(model: &Model) -> bool {
    let longer = model.clauses.iter().chain(model.symmetry.iter()).filter(|clause| clause.len() > 2);
    let constraints = model.constraints.iter().map(|constraint| 4 + constraint.kind.scope().len());
    let outside = longer.map(<[_]>::len).sum::<usize>() + 4 * constraints.sum::<usize>();
    model.objective.is_none() && 4 * outside < model.size()
}

/// `None` if the model has no groups of shown variables, or too many.
pub fn cover(model: &Model, config: SolverConfig) -> Option<Box<dyn Enumerator>> {
    if model.impossible {
        return None;
    }
    if let Some(layout) = CoverLayout::new(model) {
        return Some(sized(layout, model, None));
    }
    // Clauses of two facts can be groups too, unless that makes too many.
    [true, false].into_iter().find_map(|takes_pairs| {
        let division = divide(model, takes_pairs)?;
        let layout = CoverLayout::new(&division.cover)?;
        let rest = OtherRules::new(&division, &layout, config);
        Some(sized(layout, model, Some(rest)))
    })
}

fn sized(layout: CoverLayout, model: &Model, rest: Option<OtherRules>) -> Box<dyn Enumerator> {
    match layout.groups.len().div_ceil(64) {
        ..=1 => Box::new(Cover::<1>::new(layout, model, rest)),
        2 => Box::new(Cover::<2>::new(layout, model, rest)),
        3..=4 => Box::new(Cover::<4>::new(layout, model, rest)),
        5..=8 => Box::new(Cover::<8>::new(layout, model, rest)),
        _ => Box::new(Cover::<16>::new(layout, model, rest)),
    }
}
