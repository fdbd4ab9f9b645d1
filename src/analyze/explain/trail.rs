//! All that has been found out, in order and with its grounds. Much of it is never worth telling.

use super::deduction::Deduction;
use crate::model::{DomainView, Domains, Fact, Var};
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone)]
pub enum Justification {
    Supposed,
    /// A rule, applied to the first `seen` findings. Which of them it needs is worked out when asked.
    Rule {
        rule: usize,
        seen: usize,
        by_cases: bool,
    },
    Argued(Rc<Deduction>),
}

pub struct Finding {
    /// `FALSE` when a rule breaks.
    pub fact: Fact,
    /// The word before it.
    old: u64,
    pub ground: Justification,
    /// The reasons that have been worked out for facts that came to hold here.
    pub lemmas: Vec<Rc<Deduction>>,
}

pub struct Trail {
    pub domains: Domains,
    pub findings: Vec<Finding>,
    /// The positions of the findings about each word.
    history: FxHashMap<Var, Vec<usize>>,
}

impl Trail {
    pub fn new(domains: Domains) -> Self {
        Trail { domains, findings: Vec::new(), history: FxHashMap::default() }
    }

    pub fn len(&self) -> usize {
        self.findings.len()
    }

    /// `fact` is `FALSE`, or does not fail.
    pub fn push(&mut self, fact: Fact, ground: Justification) {
        if !self.domains.holds(fact) {
            self.history.entry(fact.var()).or_default().push(self.findings.len());
            self.findings.push(Finding {
                fact,
                old: self.domains.word(fact.var()),
                ground,
                lemmas: Vec::new(),
            });
            let _ = self.domains.restrict(fact);
        }
    }

    pub fn undo(&mut self, len: usize) {
        for finding in self.findings.drain(len..).rev() {
            self.domains.words[finding.fact.var().index()] = finding.old;
            self.history.entry(finding.fact.var()).or_default().pop();
        }
    }

    /// What was known of a word after some number of findings.
    pub fn as_of(&self, word: Var, len: usize) -> Fact {
        let next = self.history.get(&word).and_then(|all| all.get(all.partition_point(|&at| at < len)));
        Fact::new(word, next.map_or(self.domains.word(word), |&at| self.findings[at].old))
    }

    /// The position of the finding that made a fact hold, unless it held from the start.
    pub fn source(&self, fact: Fact) -> Option<usize> {
        let was_open = |&at: &usize| match self.findings[at].old {
            old if fact.var().is_wide() => (old as i64) < fact.bound(),
            old => old & !fact.bits() != 0,
        };
        self.history.get(&fact.var())?.iter().copied().rfind(was_open)
    }
}
