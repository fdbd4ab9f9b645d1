//! One step of reasoning, in the engine's terms.

use crate::file::keys::Tactic;
use crate::model::{Fact, Var};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

#[derive(Clone, Debug)]
pub struct Deduction {
    pub tactic: Tactic,
    /// The parts of rules that it is about, the main one first.
    pub parts: Vec<usize>,
    /// What it rests on, as the reader sees it: values and pencil marks.
    pub premises: Vec<Fact>,
    /// `FALSE` when a rule breaks.
    pub conclusions: Vec<Fact>,
    /// The terms whose values it writes in.
    pub settled: Vec<Var>,
    /// The candidates that make up its pattern, such as the four of a naked pair.
    pub focus: Vec<Fact>,
    /// How hard it is to see. `score` has the scale.
    pub effort: f64,
    pub supposed: Option<Fact>,
    /// The steps from what is supposed to a broken rule.
    pub chain: Vec<Deduction>,
    /// Suppositions that fail for one reason, if it is made of those.
    pub alike: Vec<Deduction>,
    /// Further parts that it needs: those behind its pencil marks and its hidden premises.
    pub folded: Vec<usize>,
    /// The premises, traced back to what other steps conclude. These with `parts` and `folded` prove the conclusions.
    pub known: Vec<Fact>,
}

impl Deduction {
    pub fn new(tactic: Tactic, parts: Vec<usize>, premises: Vec<Fact>, conclusions: Vec<Fact>) -> Self {
        Deduction {
            tactic,
            parts,
            premises: gathered(premises),
            conclusions: gathered(conclusions),
            settled: Vec::new(),
            focus: Vec::new(),
            effort: 0.0,
            supposed: None,
            chain: Vec::new(),
            alike: Vec::new(),
            folded: Vec::new(),
            known: Vec::new(),
        }
    }

    /// Makes one step of two, of which the second needs nothing that the first finds.
    pub fn take_in(&mut self, other: Deduction) {
        self.parts = without_repeats(self.parts.iter().copied().chain(other.parts));
        self.folded = without_repeats(self.folded.iter().copied().chain(other.folded));
        self.settled.extend(other.settled);
        self.conclusions = gathered(self.conclusions.iter().copied().chain(other.conclusions));
        self.conclusions.sort_unstable();
        self.effort = self.effort.max(other.effort);
    }

    pub fn is_break(&self) -> bool {
        self.conclusions == [Fact::FALSE]
    }

    pub fn all_parts(&self) -> impl Iterator<Item = usize> + '_ {
        self.parts.iter().chain(&self.folded).copied()
    }
}

/// That two facts about one word both hold.
pub fn both(a: Fact, b: Fact) -> Fact {
    !(!a).or(!b)
}

/// One fact for each word.
pub fn gathered(facts: impl IntoIterator<Item = Fact>) -> Vec<Fact> {
    let mut by_word = IndexMap::<Var, Fact, FxBuildHasher>::default();
    for fact in facts.into_iter().filter(|&fact| fact.normal() != Fact::TRUE) {
        by_word.entry(fact.var()).and_modify(|had| *had = both(*had, fact)).or_insert(fact);
    }
    by_word.into_values().collect()
}

/// The items in the order in which they first come.
pub fn without_repeats<T: std::hash::Hash + Eq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().collect::<indexmap::IndexSet<T, FxBuildHasher>>().into_iter().collect()
}
