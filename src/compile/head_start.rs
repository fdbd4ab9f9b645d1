//! Compiles the unknowns and the first rules of a kind once, for puzzles that differ only in what later
//! rules read.
//!
//! Sharing must never show. So only the rules before the first one that can see a difference are shared:
//! the circuit then has the very gates that it would have had, in the same order, and the search is the
//! same. Work that led to any fault or warning is not shared.

use super::Compiled;
use super::reads::{Extent, GivenReads};
use crate::eval::{Eval, Snapshot};
use crate::file::document::Document;
use crate::file::{Binding, In, Program};
use crate::value::Value;
use std::rc::Rc;

/// What is kept counts against the memory of later puzzles, so these three bound it.
const MOST_FILE_BYTES: usize = 256 << 10;
const MOST_PARTS: usize = 100_000;
const MOST_STEPS: u64 = 300_000;

/// Tells an entry of a file from all others, for as long as its document is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
struct EntryId {
    document: usize,
    address: usize,
}

fn ids<T>(entries: &[In<T>]) -> impl Iterator<Item = EntryId> {
    let address = |item: &T| std::ptr::from_ref(item).addr();
    entries.iter().map(move |entry| EntryId { document: entry.document, address: address(entry.item) })
}

/// All that the compiling of one puzzle rested on.
struct Precedent {
    documents: Vec<Rc<Document>>,
    links: Vec<Vec<Binding>>,
    definitions: Vec<EntryId>,
    variables: Vec<EntryId>,
    rules: Vec<EntryId>,
    givens: Vec<Value>,
}

/// What two puzzles with the same definitions and variables have in common besides.
struct Likeness {
    /// For each given.
    givens: Vec<Extent>,
    leading_rules: usize,
}

impl Precedent {
    fn new(program: &Program, givens: Vec<Value>) -> Self {
        Precedent {
            documents: program.loaded.documents.clone(),
            links: program.links.clone(),
            definitions: ids(&program.definitions).collect(),
            variables: ids(&program.variables).collect(),
            rules: ids(&program.rules).collect(),
            givens,
        }
    }

    fn likeness(&self, program: &Program, givens: &[Value]) -> Option<Likeness> {
        let documents = &program.loaded.documents;
        let is_linked_alike = |at: usize| {
            !Rc::ptr_eq(&self.documents[at], &documents[at]) || self.links[at] == program.links[at]
        };
        let is_alike = self.documents.len() == documents.len()
            && self.documents.iter().map(|it| it.lattice).eq(documents.iter().map(|it| it.lattice))
            && self.givens.len() == givens.len()
            && ids(&program.definitions).eq(self.definitions.iter().copied())
            && ids(&program.variables).eq(self.variables.iter().copied())
            && (0..documents.len()).all(is_linked_alike);
        is_alike.then(|| Likeness {
            givens: self.givens.iter().zip(givens).map(|(a, b)| Extent::in_common(a, b)).collect(),
            leading_rules: ids(&program.rules).zip(&self.rules).take_while(|(a, b)| a == *b).count(),
        })
    }
}

/// The unknowns and so many leading rules.
struct SharedPart {
    rules: usize,
    reads: GivenReads,
}

impl SharedPart {
    /// The longest part that cannot tell two puzzles apart.
    fn longest(program: &Program, likeness: &Likeness) -> Option<SharedPart> {
        let mut reads = GivenReads::new(program);
        for &variable in &program.variables {
            reads.add_variable(program, variable);
        }
        let mut longest = None;
        for rules in 0..=likeness.leading_rules {
            if !reads.lie_within(&likeness.givens) {
                break;
            }
            longest = Some(SharedPart { rules, reads: reads.clone() });
            if let Some(&next) = program.rules.get(rules) {
                reads.add_rule(program, next);
            }
        }
        longest
    }

    fn fits(&self, likeness: &Likeness) -> bool {
        self.rules <= likeness.leading_rules && self.reads.lie_within(&likeness.givens)
    }
}

struct SavedStart {
    precedent: Rc<Precedent>,
    part: SharedPart,
    snapshot: Snapshot,
    compiled: Compiled,
}

/// What passes from one puzzle to the next.
#[derive(Default)]
struct History {
    /// The last puzzle that was compiled from its beginning. It tells which givens are the clues.
    last: Option<Rc<Precedent>>,
    saved: Option<SavedStart>,
}

/// How the compiling of a puzzle begins.
pub enum HeadStart {
    /// The evaluator has been brought to the end of so many rules.
    Taken {
        compiled: Compiled,
        rules: usize,
    },
    /// From the beginning, to leave a head start for later puzzles.
    ToSave(PendingStart),
    Absent,
}

pub struct PendingStart {
    precedent: Rc<Precedent>,
    part: SharedPart,
    steps_before: u64,
}

impl HeadStart {
    pub fn seek(eval: &mut Eval) -> HeadStart {
        let program = eval.program;
        let givens = eval.givens().filter(|givens| eval.is_unbuilt() && is_small(program, givens));
        let Some(givens) = givens else { return HeadStart::Absent };
        program.loaded.carryover.with_compiled(|history: &mut History| {
            if let Some(saved) = &history.saved
                && saved
                    .precedent
                    .likeness(program, &givens)
                    .is_some_and(|likeness| saved.part.fits(&likeness))
            {
                eval.resume(&saved.snapshot);
                return HeadStart::Taken { compiled: saved.compiled.clone(), rules: saved.part.rules };
            }
            let likeness = history.last.as_ref().and_then(|last| last.likeness(program, &givens));
            let precedent = Rc::new(Precedent::new(program, givens));
            history.last = Some(precedent.clone());
            match likeness.and_then(|likeness| SharedPart::longest(program, &likeness)) {
                Some(part) => {
                    HeadStart::ToSave(PendingStart { precedent, part, steps_before: eval.steps_taken() })
                }
                None => HeadStart::Absent,
            }
        })
    }
}

impl PendingStart {
    /// After how many rules `save` is to be called.
    pub fn rules(&self) -> usize {
        self.part.rules
    }

    pub fn save(self, eval: &Eval, compiled: &Compiled) {
        let PendingStart { precedent, part, steps_before } = self;
        let steps = eval.steps_taken();
        if eval.faults.iter().next().is_some() || eval.circuit.size() > MOST_PARTS || steps > MOST_STEPS {
            return;
        }
        let snapshot = eval.snapshot(&part.reads.definitions(), steps - steps_before);
        let saved = SavedStart { precedent, part, snapshot, compiled: compiled.clone() };
        eval.program.loaded.carryover.with_compiled(|history: &mut History| history.saved = Some(saved));
    }
}

fn is_small(program: &Program, givens: &[Value]) -> bool {
    let files = program.loaded.documents.iter().flat_map(|document| document.files());
    files.map(|file| file.text.len()).sum::<usize>() <= MOST_FILE_BYTES
        && givens.iter().map(Value::weight).fold(0, u64::saturating_add) <= MOST_PARTS as u64
}
