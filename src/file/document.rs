//! One puzzle file, read and parsed but not yet merged with its kinds.

use super::keys::{InputType, Joining};
use super::link_table::LinkTable;
use crate::diagnostic::{Faults, SourceFile, Span};
use crate::lang::{Assignment, Expr, Loops, Names};
use crate::value::{Lattice, Sort, Value};
use std::rc::Rc;
use std::sync::Arc;

/// A named entry of a table.
#[derive(Debug)]
pub struct Entry<T> {
    pub name: Rc<str>,
    pub span: Span,
    pub item: T,
}

/// `None` is `name = false`, which removes an inherited entry.
pub type Removable<T> = Vec<Entry<Option<T>>>;

#[derive(Debug, Default)]
pub struct Document {
    pub file: Option<Arc<SourceFile>>,
    pub data_files: Vec<(String, Arc<SourceFile>)>,
    pub kinds: Vec<(String, Span)>,
    /// The files of shared definitions that it names.
    pub uses: Vec<(String, Span)>,
    /// Where it has something other than definitions, which a shared file must not.
    pub beyond_definitions: Span,
    pub lattice: Option<Lattice>,
    pub title: Option<String>,
    pub about: Option<String>,
    pub authors: Vec<String>,
    pub tags: Vec<String>,
    /// Kinds and data files that `bundle` folded in, by their paths.
    pub packed: Vec<(String, String)>,
    pub givens: Vec<Entry<Given>>,
    pub inputs: Vec<Entry<Input>>,
    pub checks: Removable<Rule>,
    pub definitions: Vec<Entry<Definition>>,
    pub variables: Vec<Entry<Variable>>,
    pub find_span: Span,
    pub state_span: Span,
    pub moves: Removable<Move>,
    pub rules: Removable<Rule>,
    pub solve: Removable<Expr>,
    pub show: Removable<Expr>,
    pub draw: Removable<Expr>,
    pub words: Removable<super::Wording>,
    pub techniques: Removable<Vec<super::NamedTechnique>>,
    pub generate: Generate,
    pub play: PlaySettings,
    pub expect: Option<Vec<Entry<Value>>>,
    pub link: Option<LinkTable>,
    pub names: Names,
    pub faults: Faults,
    /// The file or one of its parts could not be read; `gaps` says more.
    pub incomplete: bool,
    pub gaps: Gaps,
    /// It has none of the keys that make a puzzle, and some that no puzzle has.
    pub foreign: bool,
}

/// What could not be read. A name that seems missing or unused may stand there, and one report is enough.
#[derive(Clone, Debug, Default)]
pub struct Gaps {
    /// A whole file is missing.
    pub is_whole: bool,
    /// The words of the faulty parts, each with whether it may have been defined there.
    words: rustc_hash::FxHashMap<String, bool>,
}

impl Gaps {
    pub fn whole() -> Self {
        Gaps { is_whole: true, ..Gaps::default() }
    }

    pub fn add(&mut self, text: &str, may_define: bool) {
        for word in text.split(|c: char| !c.is_alphanumeric() && c != '_') {
            *self.words.entry(word.into()).or_default() |= may_define;
        }
    }

    pub fn extend(&mut self, other: &Gaps) {
        self.is_whole |= other.is_whole;
        for (word, &may_define) in &other.words {
            self.add(word, may_define);
        }
    }

    pub fn is_empty(&self) -> bool {
        !self.is_whole && self.words.is_empty()
    }

    pub fn may_define(&self, name: &str) -> bool {
        self.is_whole || self.names(name)
    }

    /// Whether a faulty part has the name where it could define it.
    pub fn names(&self, name: &str) -> bool {
        self.words.get(name) == Some(&true)
    }

    pub fn may_use(&self, name: &str) -> bool {
        self.is_whole || self.words.contains_key(name)
    }
}

#[derive(Debug)]
pub enum Given {
    Value(Value),
    File(String, Span),
    Broken,
}

#[derive(Debug, Default)]
pub struct Input {
    /// Empty means any.
    pub types: Vec<InputType>,
    pub about: String,
    pub default: Option<Value>,
    pub optional: bool,
    /// Turns the value as given, its one parameter, into the value that the kind sees.
    pub read: Option<Expr>,
    /// That of a field has the field's value as its one parameter.
    pub check: Option<Expr>,
    /// The board for its cells, and for those of its fields that name none.
    pub on: Option<Expr>,
    pub lists: CellListRules,
    pub fields: Vec<Entry<Input>>,
}

/// What each list of cells in an input must meet.
#[derive(Debug, Default)]
pub struct CellListRules {
    pub joined: Option<Joining>,
    pub repeats: bool,
    pub least: Option<usize>,
    pub most: Option<usize>,
}

impl InputType {
    /// Looks only at the outside of the value.
    pub fn accepts(self, value: &Value) -> bool {
        let sort = value.sort();
        match self {
            InputType::Int => sort == Sort::Number && value.as_whole().is_some(),
            InputType::Number => sort == Sort::Number,
            InputType::Bool => sort == Sort::Bool,
            InputType::Text => sort == Sort::Text,
            InputType::List | InputType::CellLists | InputType::Records => sort == Sort::List,
            // An empty table has no keys to tell it from a list.
            InputType::Table => sort == Sort::Table || sort == Sort::List && value.weight() == 0,
            InputType::Grid => matches!(sort, Sort::Grid | Sort::Text | Sort::List),
            InputType::Cell | InputType::Cells => matches!(sort, Sort::Text | Sort::List),
            InputType::Any => true,
        }
    }
}

impl Input {
    pub fn accepts(&self, value: &Value) -> bool {
        self.types.is_empty() || self.types.iter().any(|wanted| wanted.accepts(value))
    }

    /// The input itself and its fields, however deep.
    pub fn with_fields(&self) -> Vec<&Input> {
        [self].into_iter().chain(self.fields.iter().flat_map(|field| field.item.with_fields())).collect()
    }
}

/// A rule or a check.
#[derive(Debug)]
pub struct Rule {
    pub title: Expr,
    pub loops: Loops,
    pub require: Vec<Expr>,
    pub at: Option<Expr>,
    pub help: Option<Expr>,
    pub warning: bool,
}

#[derive(Debug)]
pub struct Definition {
    /// `None` for a value, as opposed to a function.
    pub parameters: Option<Vec<Rc<str>>>,
    pub body: Expr,
}

#[derive(Debug)]
pub struct Variable {
    pub loops: Loops,
    pub loops_span: Span,
    pub domain: Expr,
    /// Present exactly for state variables.
    pub start: Option<Expr>,
}

#[derive(Debug)]
pub struct Move {
    pub loops: Loops,
    pub when: Option<Expr>,
    pub then: Vec<Assignment>,
    pub cost: Option<Expr>,
    pub say: Option<Expr>,
}

#[derive(Debug, Default)]
pub struct Generate {
    /// Settings such as `size`, which are the parameters of every expression here.
    pub options: Vec<Entry<Expr>>,
    pub require: Vec<Expr>,
    pub givens: Vec<Entry<Clues>>,
}

/// How one given is made.
#[derive(Debug)]
pub struct Clues {
    pub start: Expr,
    pub loops: Loops,
    pub clue: Option<Expr>,
    /// The cells that a clue belongs to, where its key does not say.
    pub place: Option<Expr>,
    /// The given is made only if this holds.
    pub when: Option<Expr>,
    /// Whether every clue stays, needed or not.
    pub is_kept: bool,
    pub division: Option<DivisionKeys>,
}

impl Clues {
    /// Whether the given is a grid of regions, which are drawn before the solution.
    pub fn labels_regions(&self) -> bool {
        self.division.is_some() && self.clue.is_none()
    }

    /// Whether each clue is read off a region, which is drawn after the solution.
    pub fn has_cages(&self) -> bool {
        self.division.is_some() && self.clue.is_some()
    }
}

/// How cells are divided into regions. `allow` and the clue have one more parameter, `region`.
#[derive(Debug)]
pub struct DivisionKeys {
    pub cells: Expr,
    pub sizes: Option<Expr>,
    pub count: Option<Expr>,
    pub has_rectangles: bool,
    pub allow: Option<Expr>,
}

/// What `[play]` says about the page that `publish` writes.
#[derive(Debug, Default)]
pub struct PlaySettings {
    /// The keys of `[draw]` that a player fills in.
    pub layers: Option<Vec<(String, Span)>>,
    pub choices: Option<Expr>,
}
