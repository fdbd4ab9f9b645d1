//! Syntax trees.

use crate::diagnostic::Span;
use crate::value::Value;
use std::rc::Rc;

#[derive(Debug)]
pub struct Expr {
    pub form: Form,
    pub span: Span,
}

#[derive(Debug)]
pub enum Form {
    Constant(Value),
    /// Stands in for text whose fault has been reported.
    Broken,
    /// What could be read of an expression whose faults have been reported. It is never worked out.
    Damaged {
        rest: Box<Expr>,
        /// The names that an unreadable part may have bound, or that were misread.
        doubtful: Vec<Rc<str>>,
    },
    /// A name that `resolve` has not yet seen.
    Name(Rc<str>),
    /// A loop name or a parameter, by its slot in the frame.
    Local(u32, LocalOrigin),
    /// Any other name, by its index in the file's `Names`.
    Global(u32),
    Call {
        name: Rc<str>,
        callee: u32,
        arguments: Vec<Expr>,
    },
    List(Vec<Expr>),
    Table(Vec<(Expr, Expr)>),
    /// Pieces to be written one after the other.
    Template(Vec<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Arithmetic(Arithmetic, Box<[Expr; 2]>),
    /// A run of `+` and `-`, kept flat so that a long sum is not a deep tree.
    Terms(Box<Expr>, Vec<(Arithmetic, Expr)>),
    Range(Box<[Expr; 2]>),
    Join(Vec<Expr>),
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    Logic(Logic, Vec<Expr>),
    /// The condition, then the two branches.
    If(Box<[Expr; 3]>),
    Index(Box<Expr>, Vec<Expr>),
    Loop {
        key: Option<Box<Expr>>,
        item: Box<Expr>,
        loops: Loops,
    },
    /// `let a = e, b = f in body`.
    Let(Vec<Naming>, Box<Expr>),
    /// A `let` among the filters of a loop, and nowhere else. Its names last for the rest of the pass.
    Bind(Box<Naming>),
}

/// `pattern = value`, after a `let`.
#[derive(Debug)]
pub struct Naming {
    pub pattern: Pattern,
    pub value: Rc<Expr>,
}

/// Where a local name gets its value, which decides whether it varies.
#[derive(Clone, Debug)]
pub enum LocalOrigin {
    Parameter(u32),
    /// It is an item or a part of this.
    Source(Rc<Expr>),
    /// It is the whole of this.
    Value(Rc<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logic {
    And,
    Or,
    /// Has exactly two operands.
    Implies,
}

pub type Loops = Vec<Clause>;

#[derive(Debug)]
pub struct Clause {
    pub pattern: Pattern,
    pub source: Rc<Expr>,
    /// Conditions and `Form::Bind`s, in the order in which they were written.
    pub filters: Vec<Expr>,
}

impl Clause {
    /// The names that a pass binds, in the order of their slots.
    pub fn names(&self) -> Vec<&Rc<str>> {
        let mut names = self.pattern.names();
        for filter in &self.filters {
            if let Form::Bind(naming) = &filter.form {
                names.extend(naming.pattern.names());
            }
        }
        names
    }
}

#[derive(Debug)]
pub enum Pattern {
    Name(Rc<str>),
    Unpack(Vec<Pattern>, Span),
}

impl Pattern {
    pub fn names(&self) -> Vec<&Rc<str>> {
        match self {
            Pattern::Name(name) => vec![name],
            Pattern::Unpack(parts, _) => parts.iter().flat_map(Pattern::names).collect(),
        }
    }
}

/// `target[keys] = value for ...`
#[derive(Debug)]
pub struct Assignment {
    pub target: Expr,
    pub keys: Vec<Expr>,
    pub value: Expr,
    pub loops: Loops,
    pub span: Span,
}

impl Expr {
    pub fn constant(value: Value, span: Span) -> Expr {
        Expr { form: Form::Constant(value), span }
    }

    pub fn is_damaged(&self) -> bool {
        matches!(self.form, Form::Damaged { .. })
    }

    /// Whether it reads a name from the loops around it, or from one of its own.
    pub fn uses_locals(&self) -> bool {
        matches!(self.form, Form::Local(..)) || self.any_part(&mut Expr::uses_locals)
    }

    /// Whether `test` holds for one of the expressions directly inside this one.
    pub fn any_part<'a>(&'a self, test: &mut impl FnMut(&'a Expr) -> bool) -> bool {
        match &self.form {
            Form::Constant(_) | Form::Broken | Form::Name(_) | Form::Local(..) | Form::Global(_) => false,
            Form::Call { arguments: parts, .. }
            | Form::List(parts)
            | Form::Template(parts)
            | Form::Join(parts)
            | Form::Logic(_, parts) => parts.iter().any(test),
            Form::Table(entries) => entries.iter().any(|(key, item)| test(key) || test(item)),
            Form::Negate(inner) | Form::Not(inner) | Form::Damaged { rest: inner, .. } => test(inner),
            Form::Arithmetic(_, parts) | Form::Range(parts) => parts.iter().any(test),
            Form::If(parts) => parts.iter().any(test),
            Form::Terms(first, rest) => test(first) || rest.iter().any(|(_, part)| test(part)),
            Form::Compare(first, rest) => test(first) || rest.iter().any(|(_, part)| test(part)),
            Form::Index(array, keys) => test(array) || keys.iter().any(test),
            Form::Let(namings, body) => namings.iter().any(|naming| test(&naming.value)) || test(body),
            Form::Bind(naming) => test(&naming.value),
            Form::Loop { key, item, loops } => {
                loops.iter().any(|clause| test(&clause.source) || clause.filters.iter().any(&mut *test))
                    || key.as_deref().is_some_and(&mut *test)
                    || test(item)
            }
        }
    }
}
