//! One step of reasoning, in the engine's terms, and how hard it is.

use crate::model::{Fact, Var};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Technique {
    /// A move of a plan.
    Move,
    /// A rule that speaks of single unknowns.
    Clue,
    /// One of several values that all lead to solutions.
    Choice,
    /// What each rule says by itself.
    Direct,
    /// All the ways to keep one rule agree.
    Cases,
    Supposition,
    /// The search finds no other way, and no short reason is known.
    Search,
}

impl Technique {
    pub fn name(self) -> &'static str {
        ["move", "clue", "choice", "direct", "cases", "supposition", "search"][self as usize]
    }
}

/// How hard a puzzle is for a person, by the hardest step that it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Grade {
    /// No step needs more than the rules as they stand.
    Easy,
    /// Some step takes a short supposition.
    Medium,
    /// Some step takes a long supposition.
    Hard,
    /// Some step takes more than that.
    Extreme,
}

impl Grade {
    pub(crate) const ALL: [Grade; 4] = [Grade::Easy, Grade::Medium, Grade::Hard, Grade::Extreme];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["easy", "medium", "hard", "extreme"][self as usize]
    }
}

/// The most rules in a supposition that still counts as medium.
const SHORT_SUPPOSITION: usize = 4;
/// The most rules in one part of a long supposition.
const PART: usize = 6;

#[derive(Clone, Debug)]
pub struct Deduction {
    pub technique: Technique,
    /// Positions in the rulebook.
    pub rules: Vec<usize>,
    pub known: Vec<Fact>,
    pub supposed: Option<Fact>,
    /// The steps that lead to the conclusions.
    pub chain: Rc<[Deduction]>,
    /// `FALSE` when a rule breaks.
    pub conclusions: Vec<Fact>,
}

impl Deduction {
    pub fn new(technique: Technique, rules: Vec<usize>, known: Vec<Fact>, conclusions: Vec<Fact>) -> Self {
        Deduction { technique, rules, known, supposed: None, chain: Rc::new([]), conclusions }
    }

    /// Several steps as one, which uses only what they do not find out themselves.
    pub fn joined<'a>(steps: impl IntoIterator<Item = &'a Deduction>, supposed: Option<Fact>) -> Self {
        let mut whole = Deduction::new(Technique::Move, Vec::new(), Vec::new(), Vec::new());
        let mut inside: FxHashMap<Var, Fact> = supposed.iter().map(|&fact| (fact.var(), fact)).collect();
        for step in steps {
            whole.technique = whole.technique.max(step.technique);
            whole.rules.extend(&step.rules);
            let outside = |&fact: &Fact| inside.get(&fact.var()).map_or(fact, |&had| beyond(fact, had));
            whole.known.extend(step.known.iter().map(outside));
            for &fact in &step.conclusions {
                inside.entry(fact.var()).and_modify(|had| *had = both(*had, fact)).or_insert(fact);
            }
            whole.conclusions.clone_from(&step.conclusions);
        }
        whole.rules =
            whole.rules.into_iter().collect::<indexmap::IndexSet<_, FxBuildHasher>>().into_iter().collect();
        Deduction { known: gathered(whole.known), supposed, ..whole }
    }

    /// A long supposition cut into steps. All but the last conclude what would hold if it did.
    pub fn parts(&self) -> Vec<Deduction> {
        let Some(supposed) = self.supposed.filter(|_| self.rules.len() > PART) else {
            return vec![self.clone()];
        };
        let mut parts = Vec::new();
        let mut rest = &self.chain[..];
        while !rest.is_empty() {
            let fits = |len: &usize| Deduction::joined(&rest[..*len], None).rules.len() <= PART;
            let (chain, later) = rest.split_at((2..=rest.len()).take_while(fits).last().unwrap_or(1));
            rest = later;
            let mut part = Deduction::joined(chain, Some(supposed));
            part.technique = Technique::Supposition;
            part.chain = chain.into();
            part.conclusions = gathered(chain.iter().flat_map(|step| &step.conclusions).copied());
            if rest.is_empty() {
                let own = self.known.iter().filter(|fact| fact.var().owner() == supposed.var().owner());
                part.known = gathered(part.known.iter().chain(own).copied());
                part.conclusions.clone_from(&self.conclusions);
            }
            parts.push(part);
        }
        parts
    }

    pub fn grade(&self) -> Grade {
        match self.technique {
            Technique::Search => Grade::Extreme,
            Technique::Supposition if self.chain.iter().any(|step| step.supposed.is_some()) => Grade::Extreme,
            Technique::Supposition if self.rules.len() > SHORT_SUPPOSITION => Grade::Hard,
            Technique::Supposition | Technique::Cases => Grade::Medium,
            _ => Grade::Easy,
        }
    }
}

/// That two facts about one word both hold.
pub fn both(a: Fact, b: Fact) -> Fact {
    !(!a).or(!b)
}

/// What must hold besides `had` for `wanted` to hold. Both are about one word.
pub fn beyond(wanted: Fact, had: Fact) -> Fact {
    match wanted.var().is_wide() {
        true if had.bound() >= wanted.bound() => Fact::TRUE,
        true => wanted,
        false => wanted.or(!had).normal(),
    }
}

/// One fact for each word.
pub fn gathered(facts: impl IntoIterator<Item = Fact>) -> Vec<Fact> {
    let mut by_word = IndexMap::<Var, Fact, FxBuildHasher>::default();
    for fact in facts.into_iter().filter(|&fact| fact != Fact::TRUE) {
        by_word.entry(fact.var()).and_modify(|had| *had = both(*had, fact)).or_insert(fact);
    }
    by_word.into_values().collect()
}
