//! Structure that a plainly written model only implies. Each of these looks at the part of the model that it
//! understands, and gives a propagator that sees what the constraints miss one at a time.

mod differences;
mod one_piece;
mod remainders;
mod resource;

pub use differences::{Differences, is_time_point};

use super::constraints::{self, Propagator};
use super::store::Store;
use crate::model::Model;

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

/// Those that cost more than they save on most models, and so are kept for a search that has got stuck.
pub fn costly_propagators(model: &Model, store: &mut Store) -> Vec<Box<dyn Propagator>> {
    one_piece::loops_as_one_piece(model).iter().map(|kind| constraints::build(kind, model, store)).collect()
}
