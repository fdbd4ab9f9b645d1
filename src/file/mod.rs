//! TOML text, kinds and data files become one merged puzzle, every value with its place.

pub mod document;
pub mod encoding;
mod inputs;
pub mod keys;
pub mod kinds;
mod link;
pub mod link_table;
mod loader;
mod mend;
mod merge;
mod read;
mod setters;
mod setting;
mod shape;
mod slips;
mod tables;
pub mod tree;
mod unknown_names;
mod unused_names;
mod words;

pub use keys::{DRAW_KEYS, SolveKey};
pub use link::{Binding, PlanWord};
pub use loader::{Loaded, Loader, Origin, fingerprint, unreadable};
pub use merge::{In, Program};
pub use shape::GoalNeed;
pub use words::{NamedTechnique, Wording};
