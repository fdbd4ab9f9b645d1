//! All that has been found out, in order and with its grounds. Much of it is never worth telling.

use super::deduction::Deduction;
use crate::file::keys::Tactic;
use crate::model::{DomainView, Domains, Fact, Var};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A part of a rule, applied to all that was known. Which of that it needed is worked out only when asked.
pub struct Application {
    pub part: usize,
    /// `Direct`, `Junction`, `Cases` or `Claim`.
    pub tactic: Tactic,
    /// The houses that were taken into account with it. A claim is on the first.
    pub houses: Vec<usize>,
    pub effort: f64,
}

#[derive(Clone)]
pub enum Justification {
    /// It stands in the answer, or is supposed.
    Given,
    /// A pencil mark that is rubbed out, since another member of a house has that value.
    Struck {
        part: usize,
        by: Fact,
    },
    Applied(Rc<Application>),
    Argued(Rc<Deduction>),
}

pub struct Finding {
    /// The whole value if it settles its term, and else only that some values go. `FALSE` when a rule breaks.
    pub fact: Fact,
    pub ground: Justification,
    /// The position of the first finding that was made at the same time. It rests only on those before that.
    pub first: usize,
    /// Whether the value of its term counts as written in from here on.
    pub settles: bool,
    /// Why this finding alone holds, once that has been asked.
    pub lemma: Option<Rc<Deduction>>,
    /// The word before it.
    old: u64,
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
    pub fn push(&mut self, fact: Fact, ground: Justification, first: usize, settles: bool) {
        debug_assert!(fact == Fact::FALSE || !self.domains.fails(fact));
        self.history.entry(fact.var()).or_default().push(self.findings.len());
        let old = self.domains.word(fact.var());
        self.findings.push(Finding { fact, ground, first, settles, lemma: None, old });
        let _ = self.domains.restrict(fact);
    }

    pub fn undo(&mut self, len: usize) {
        for finding in self.findings.drain(len..).rev() {
            self.domains.words[finding.fact.var().index()] = finding.old;
            self.history.entry(finding.fact.var()).or_default().pop();
        }
    }

    pub fn is_broken(&self) -> bool {
        self.findings.last().is_some_and(|finding| finding.fact == Fact::FALSE)
    }

    /// A term with one pencil mark left is not settled until a step says so.
    pub fn is_settled(&self, var: Var) -> bool {
        self.history_of(var).last().is_some_and(|&at| self.findings[at].settles)
    }

    fn history_of(&self, word: Var) -> &[usize] {
        self.history.get(&word).map_or(&[], Vec::as_slice)
    }

    /// What was known of a word after some number of findings.
    pub fn as_of(&self, word: Var, len: usize) -> Fact {
        let next = self.history_of(word).iter().find(|&&at| at >= len);
        Fact::new(word, next.map_or(self.domains.word(word), |&at| self.findings[at].old))
    }

    /// The findings, among the first `len`, that make a fact hold.
    pub fn sources(&self, fact: Fact, len: usize) -> Vec<usize> {
        let history = self.history_of(fact.var());
        let earlier = &history[..history.partition_point(|&at| at < len)];
        if let Some(&last) = earlier.last().filter(|&&at| self.findings[at].settles) {
            return vec![last];
        }
        let is_source = |&at: &usize| {
            let Finding { fact: found, old, .. } = self.findings[at];
            if fact.var().is_wide() {
                (old as i64) < fact.bound() && fact.bound() <= found.bound()
            } else {
                old & !found.bits() & !fact.bits() != 0
            }
        };
        earlier.iter().copied().filter(is_source).collect()
    }
}
