//! Keeps score of what takes part in conflicts. A variable whose values compete in groups, as the digits
//! of a sudoku do, has a score for each value; any other has one score.

use super::order::Order;
use crate::engine::store::{Store, TrailEntry};
use crate::model::{DomainView, Model, Var, bits_of};

#[derive(Clone, Copy, Default)]
struct Items {
    first: u32,
    by_value: bool,
}

pub struct Activity {
    order: Order,
    items: Vec<(Var, Option<u32>)>,
    of_var: Vec<Items>,
}

impl Activity {
    /// The variables start in the order given.
    pub fn new(model: &Model, vars: impl Iterator<Item = Var>) -> Self {
        let (mut items, mut of_var) = (Vec::new(), vec![Items::default(); model.domains.words.len()]);
        for fact in model.at_most_one.all_facts().iter().chain(model.exactly_one.all_facts()) {
            of_var[fact.var().index()].by_value = model.domains.count(fact.var()) > 2;
        }
        for var in vars {
            of_var[var.index()].first = items.len() as u32;
            match of_var[var.index()].by_value {
                true => items.extend((0..=model.domains.high(var) as u32).map(|value| (var, Some(value)))),
                false => items.push((var, None)),
            }
        }
        Activity { order: Order::new(items.len()), items, of_var }
    }

    /// The most active open variable that is wanted, and its value if it has a score for each.
    pub fn best(&mut self, store: &Store, is_wanted: impl Fn(Var) -> bool) -> Option<(Var, Option<u32>)> {
        let best = self.order.best(|item| {
            let (var, value) = self.items[item as usize];
            !store.is_fixed(var)
                && value.is_none_or(|value| store.word(var) >> value & 1 == 1)
                && is_wanted(var)
        });
        best.map(|item| self.items[item as usize])
    }

    /// Called with an entry that is about to be undone.
    #[inline]
    pub fn release(&mut self, entry: &TrailEntry) {
        let (Items { first, by_value }, fixes) =
            (self.of_var[entry.var.owner().index()], entry.new.is_power_of_two());
        if by_value {
            bits_of(if fixes { entry.old } else { entry.old ^ entry.new })
                .for_each(|value| self.order.insert(first + value));
        } else if fixes || entry.var.is_wide() {
            self.order.insert(first);
        }
    }

    pub fn reward<'e>(&mut self, entries: impl Iterator<Item = &'e TrailEntry>, decay: f64) {
        for entry in entries {
            let Items { first, by_value } = self.of_var[entry.var.owner().index()];
            if !by_value {
                self.order.bump(first);
                continue;
            }
            for bits in [entry.old ^ entry.new, entry.new].into_iter().filter(|bits| bits.is_power_of_two()) {
                self.order.bump(first + bits.trailing_zeros());
            }
        }
        self.order.decay(decay);
    }
}
