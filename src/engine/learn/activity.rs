//! Keeps score of what takes part in conflicts. A variable whose values compete in groups, as the digits
//! of a sudoku do, has a score for each value; any other has one score.

use super::order::Order;
use crate::engine::store::{Store, TrailEntry};
use crate::model::{DomainView, Fact, Model, Var, bits_of};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Scoring {
    /// The variable is only decided when all others are.
    #[default]
    Never,
    Whole,
    ByValue,
}

#[derive(Clone, Copy, Default)]
struct Scores {
    first: u32,
    scoring: Scoring,
}

/// What has a score: a variable, or one value of it.
#[derive(Clone, Copy)]
pub struct Scored {
    pub var: Var,
    pub value: Option<u32>,
}

pub struct Activity {
    order: Order,
    items: Vec<Scored>,
    /// For each word.
    scores: Vec<Scores>,
}

impl Activity {
    /// Only these variables get scores, and they start in the order given.
    pub fn new(model: &Model, vars: impl Iterator<Item = Var>) -> Self {
        let mut is_grouped = vec![false; model.domains.words.len()];
        for fact in model.at_most_one.all_facts().iter().chain(model.exactly_one.all_facts()) {
            is_grouped[fact.var().index()] = true;
        }
        let mut items = Vec::new();
        let mut scores = vec![Scores::default(); model.domains.words.len()];
        for var in vars {
            let first = items.len() as u32;
            if is_grouped[var.index()] && model.domains.count(var) > 2 {
                scores[var.index()] = Scores { first, scoring: Scoring::ByValue };
                items.extend(
                    (0..=model.domains.high(var) as u32).map(|value| Scored { var, value: Some(value) }),
                );
            } else {
                scores[var.index()] = Scores { first, scoring: Scoring::Whole };
                items.push(Scored { var, value: None });
            }
        }
        Activity { order: Order::new(items.len()), items, scores }
    }

    fn best_item(&mut self, store: &Store, is_wanted: impl Fn(Var) -> bool) -> Option<u32> {
        self.order.best(|item| {
            let Scored { var, value } = self.items[item as usize];
            !store.is_fixed(var) && value.is_none_or(|value| !store.fails(var.is(value))) && is_wanted(var)
        })
    }

    /// The most active of what is open and wanted.
    pub fn best(&mut self, store: &Store, is_wanted: impl Fn(Var) -> bool) -> Option<Scored> {
        self.best_item(store, is_wanted).map(|item| self.items[item as usize])
    }

    /// Whether a decision would be taken before anything that is open now.
    pub fn outranks_open(&mut self, decision: Fact, store: &Store) -> bool {
        let Scores { first, scoring } = self.scores[decision.var().owner().index()];
        let item = match (scoring, decision.single().or((!decision).single())) {
            (Scoring::Whole, _) => first,
            (Scoring::ByValue, Some(value)) => first + value,
            _ => return false,
        };
        self.best_item(store, |_| true)
            .is_some_and(|best| self.order.activity(item) > self.order.activity(best))
    }

    /// Called with an entry that is about to be undone.
    #[inline]
    pub fn release(&mut self, entry: &TrailEntry) {
        let Scores { first, scoring } = self.scores[entry.var.owner().index()];
        let fixes = entry.new.is_power_of_two();
        match scoring {
            Scoring::ByValue => {
                for value in bits_of(if fixes { entry.old } else { entry.old ^ entry.new }) {
                    self.order.insert(first + value);
                }
            }
            Scoring::Whole if fixes || entry.var.is_wide() => self.order.insert(first),
            _ => {}
        }
    }

    pub fn reward<'e>(&mut self, entries: impl Iterator<Item = &'e TrailEntry>, decay: f64) {
        for entry in entries {
            let Scores { first, scoring } = self.scores[entry.var.owner().index()];
            match scoring {
                Scoring::Never => {}
                Scoring::Whole => self.order.bump(first),
                Scoring::ByValue => {
                    for bits in [entry.old ^ entry.new, entry.new] {
                        if bits.is_power_of_two() {
                            self.order.bump(first + bits.trailing_zeros());
                        }
                    }
                }
            }
        }
        self.order.decay(decay);
    }
}
