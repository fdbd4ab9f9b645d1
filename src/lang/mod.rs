//! Expression text becomes syntax trees here.

mod builtin;
mod habits;
mod lexer;
mod parser;
mod resolve;
mod syntax;

pub use builtin::Builtin;
pub use habits::{function_habit, name_habit};
pub use lexer::{RESERVED, is_name};
pub use parser::{parse_assignment, parse_expression, parse_loops, parse_template};
pub use resolve::{Mention, Names, Role, Scope};
pub use syntax::{Arithmetic, Assignment, Clause, Comparison, Expr, Form, Logic, Loops, Origin, Pattern};
