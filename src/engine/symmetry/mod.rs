//! Symmetries: ways to rename variables and values that turn every solution into another of the same objective.
//! Colours that nothing tells apart are one sort, and the turns of a board or an exchange of two players are others.
//!
//! The model is drawn as a graph, whose automorphisms are found by refining colourings (after McKay's nauty and
//! Darga, Sakallah and Markov's saucy). Each is checked against the graph before it is used, and is broken by asking
//! for the least of the solutions that are alike (Crawford, Ginsberg, Luks and Roy).

mod colouring;
mod finder;
mod graph;
mod lex_leader;

pub use finder::SymmetryFinder;
pub use lex_leader::LexLeader;
