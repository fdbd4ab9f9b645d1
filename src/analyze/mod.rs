//! What takes many runs of the engine. Each question gives the common `Verdict` and a result of its own.
//!
//! | question | module | result |
//! |---|---|---|
//! | Why is there no solution? | `impasse`, with `conflict` for rules and `dead_end` for moves | `Conflict`, or sentences |
//! | Is this answer right? | `verify` | `Findings` |
//! | Does this file mean what that one does? | `against` | `KeyMatch` |
//! | How would a person solve it? | `explain` | `Explanation` |
//! | What do all solutions agree on? | `forced` | `Forced` |
//! | Which clues can go? | `spare` | `Spare` |
//! | What is a new puzzle of this kind? | `generate` | `Generated` |
//! | How is it played in a page? | `play` | `BookPuzzle` |
//!
//! The other modules are their shared tools. Most rest on `assume`, which asks one solver many questions.

pub mod against;
mod allowance;
mod assume;
mod candidates;
pub mod conflict;
pub mod dead_end;
pub mod explain;
mod finish;
pub mod forced;
pub mod generate;
pub mod impasse;
pub mod play;
mod posed;
mod rivals;
mod shrink;
pub mod spare;
pub mod verify;
