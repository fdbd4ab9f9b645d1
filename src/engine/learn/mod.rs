//! Clause learning. A literal is a fact, so it can name a whole set of values: resolution merges the
//! sets of one variable, and no boolean is needed for each value (after Liu, Kuehlmann and Moskewicz's CAMA).

mod activity;
mod analyze;
mod clauses;
mod order;
mod restart;
mod vivify;

pub use activity::{Activity, Scored};
pub use analyze::Analysis;
pub use clauses::{Clauses, LASTING_GLUE};
pub use restart::{Luby, Restarts};
pub use vivify::vivify;
