//! A limit on the total weight of the facts that hold. The total is kept up, so an event costs one step
//! however long the sum is.

use super::{Events, Propagator, Wake};
use crate::engine::store::{OrConflict, Past, Store};
use crate::model::{DomainView, Fact, Model, Sum};
use std::cmp::Reverse;

/// Facts with their weights, and the most that those which hold may weigh.
struct Side {
    /// The heaviest come first.
    facts: Vec<(Fact, u32)>,
    most: u32,
    /// The cell that holds the total.
    total: usize,
}

pub struct Tally {
    /// An upper bound, and a lower bound as an upper bound on the opposite facts. Either may be empty.
    sides: [Side; 2],
}

impl Tally {
    /// `None` unless each term has just two weights, and all are small.
    pub fn new(sum: &Sum, low: i128, high: i128, model: &Model, store: &mut Store) -> Option<Self> {
        let (least, most) = model.tables.bounds(sum, &model.domains);
        if most - least > u32::MAX.into() || low > high || high < least || low > most {
            return None;
        }
        let mut facts = Vec::new();
        for term in &sum.terms {
            let (fact, step) = model.tables.as_flag(term, &model.domains)?;
            facts.extend((step > 0).then_some((fact, step as u32)));
        }
        facts.sort_by_key(|fact| Reverse(fact.1));
        let opposites = facts.iter().map(|&(fact, weight)| (!fact, weight)).collect();
        let sides = [(facts, high - least), (opposites, most - low)].map(|(facts, room)| Side {
            facts: if room < most - least { facts } else { Vec::new() },
            most: room.min(most - least) as u32,
            total: store.add_cells([0]),
        });
        Some(Tally { sides })
    }
}

impl Propagator for Tally {
    fn wakes(&self) -> Vec<Wake> {
        let sides = self.sides.iter().zip(0..);
        sides
            .flat_map(|(side, odd)| {
                side.facts.iter().zip(0..).map(move |(it, at)| Wake::When(it.0, 2 * at + odd))
            })
            .collect()
    }

    fn propagate(&mut self, store: &mut Store, events: &Events) -> OrConflict {
        let mut totals = self.sides.each_ref().map(|side| store.cell(side.total));
        if events.afresh {
            store.work += (self.sides[0].facts.len() + self.sides[1].facts.len()) as u64 / 2;
            totals = self
                .sides
                .each_ref()
                .map(|side| side.facts.iter().filter(|it| store.holds(it.0)).map(|it| it.1).sum());
        } else {
            for &tag in &events.tags {
                totals[tag as usize % 2] += self.sides[tag as usize % 2].facts[tag as usize / 2].1;
            }
        }
        for ((side, total), hint) in self.sides.iter().zip(totals).zip(0..) {
            let is_news = events.afresh || total != store.cell(side.total);
            store.set_cell(side.total, total);
            let Some(room) = side.most.checked_sub(total) else { return store.fail(hint) };
            for &(fact, _) in side.facts.iter().take_while(|it| is_news && it.1 > room) {
                store.work += 1;
                if !store.holds(fact) {
                    store.set(!fact, hint)?;
                }
            }
        }
        Ok(())
    }

    fn explain(&mut self, past: &Past, goal: Fact, hint: u64, out: &mut Vec<Fact>) {
        let side = &self.sides[hint as usize];
        let mut total = side.facts.iter().find(|it| it.0.var() == goal.var()).map_or(0, |it| it.1);
        for &(fact, weight) in side
            .facts
            .iter()
            .filter(|it| it.0.var() != goal.var() && past.store.holds(it.0) && past.holds(it.0))
        {
            if total > side.most {
                break;
            }
            total += weight;
            out.push(fact);
        }
    }

    fn priority(&self) -> usize {
        0
    }
}
