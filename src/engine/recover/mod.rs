//! Structure that a plainly written model only implies. Each of these looks at the part of the model that it
//! understands, and gives a propagator that sees what the constraints miss one at a time.

mod differences;
mod one_piece;
mod remainders;
mod resource;

pub use differences::{Differences, is_time_point};

use super::constraints::Propagator;
use crate::model::{ConstraintKind, Model};

/// Propagators for constraints that follow from the model's.
pub fn implied_propagators(model: &Model) -> Vec<Box<dyn Propagator>> {
    let mut propagators: Vec<Box<dyn Propagator>> = Vec::new();
    for resource in resource::resources(model) {
        propagators.push(Box::new(resource));
    }
    for remainders in remainders::remainders(model) {
        propagators.push(Box::new(remainders));
    }
    propagators
}

/// Implied constraints that cost more than they save on most models, and so are kept for a search that has got stuck.
pub fn costly_constraints(model: &Model) -> Vec<ConstraintKind> {
    one_piece::loops_as_one_piece(model)
}
