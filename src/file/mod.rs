//! TOML text, kinds and data files become one merged puzzle, every value with its place.

pub mod document;
pub mod encoding;
pub mod kinds;
mod link;
mod loader;
mod merge;
mod read;
mod setting;
mod slips;
mod tables;
pub mod tree;

pub use link::{Binding, PlanWord};
pub use loader::{Loaded, Loader, Origin, fingerprint, unreadable};
pub use merge::{In, Program};
pub use read::SOLVE_KEYS;
pub use tables::DRAW_KEYS;
