//! Expression text becomes syntax trees here.

mod builtin;
mod depth;
mod habits;
mod lexer;
mod lints;
mod parser;
mod resolve;
mod syntax;

pub use builtin::Builtin;
pub use depth::Depths;
pub use habits::{function_habit, is_everyday_word, name_habit};
pub use lexer::{RESERVED, is_name};
pub use lints::{lint, lint_loops, wrapped_range};
pub use parser::{Parsed, parse_assignment, parse_expression, parse_loops, parse_template};
pub use resolve::{Mention, NameRole, NameScope, Names};
pub use syntax::{
    Arithmetic, Assignment, Clause, Comparison, Expr, Form, LocalOrigin, Logic, Loops, Naming, Pattern,
};
