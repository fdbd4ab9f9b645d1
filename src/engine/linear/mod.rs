//! The linear relaxation: the part of a model that is linear, with its variables allowed to be fractions.
//!
//! Floating point only ever suggests weights for the rows. The rows are then added up in whole numbers, and that
//! total follows from the model whatever the weights are, so no rounding can make an answer wrong.

mod bound;
mod first_order;
mod program;
mod rows;
mod simplex;
mod subtours;

pub use bound::LinearBound;
pub use first_order::FirstOrder;
