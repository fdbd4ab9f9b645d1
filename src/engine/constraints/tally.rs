//! A limit on the total weight of the facts that hold. The total is kept up, so an event costs one step
//! however long the sum is.

use super::{Events, Propagator, Wake};
use crate::engine::store::{OrConflict, Past, Store};
use crate::model::{DomainView, Fact, Model, Sum};
use std::cmp::Reverse;

#[derive(Clone, Copy)]
struct WeightedFact {
    fact: Fact,
    weight: u32,
}

/// Facts with their weights, and the most that those which hold may weigh.
struct WeightLimit {
    /// The heaviest come first.
    facts: Vec<WeightedFact>,
    most: u32,
    /// The cell that holds the total.
    total: usize,
}

pub struct RunningTotal {
    /// An upper bound, and a lower bound as an upper bound on the opposite facts. Either may be empty.
    sides: [WeightLimit; 2],
}

impl RunningTotal {
    /// `None` unless each term has just two weights, and all are small.
    pub fn new(sum: &Sum, low: i128, high: i128, model: &Model, store: &mut Store) -> Option<Self> {
        let (least, most) = model.tables.bounds(sum, &model.domains);
        if most - least > u32::MAX.into() || low > high || high < least || low > most {
            return None;
        }
        let mut facts = Vec::new();
        for term in &sum.terms {
            let (fact, step) = model.tables.as_flag(term, &model.domains)?;
            facts.extend((step > 0).then_some(WeightedFact { fact, weight: step as u32 }));
        }
        facts.sort_by_key(|item| Reverse(item.weight));
        let opposites = facts.iter().map(|&item| WeightedFact { fact: !item.fact, ..item }).collect();
        let sides = [(facts, high - least), (opposites, most - low)].map(|(facts, room)| WeightLimit {
            facts: if room < most - least { facts } else { Vec::new() },
            most: room.min(most - least) as u32,
            total: store.add_cells([0]),
        });
        Some(RunningTotal { sides })
    }
}

impl Propagator for RunningTotal {
    /// A tag is twice the position of a fact, plus its side.
    fn wakes(&self) -> Vec<Wake> {
        let sides = self.sides.iter().zip(0..);
        sides
            .flat_map(|(side, odd)| {
                side.facts.iter().zip(0..).map(move |(item, at)| Wake::When(item.fact, 2 * at + odd))
            })
            .collect()
    }

    fn propagate(&mut self, store: &mut Store, events: &Events) -> OrConflict {
        let mut totals = self.sides.each_ref().map(|side| store.cell(side.total));
        if events.afresh {
            store.work += (self.sides[0].facts.len() + self.sides[1].facts.len()) as u64 / 2;
            totals = self.sides.each_ref().map(|side| {
                side.facts.iter().filter(|item| store.holds(item.fact)).map(|item| item.weight).sum()
            });
        } else {
            for &tag in &events.tags {
                totals[tag as usize % 2] += self.sides[tag as usize % 2].facts[tag as usize / 2].weight;
            }
        }
        for ((side, total), hint) in self.sides.iter().zip(totals).zip(0..) {
            let is_news = events.afresh || total != store.cell(side.total);
            store.set_cell(side.total, total);
            let Some(room) = side.most.checked_sub(total) else { return store.fail(hint) };
            for &WeightedFact { fact, .. } in
                side.facts.iter().take_while(|item| is_news && item.weight > room)
            {
                store.work += 1;
                if !store.holds(fact) {
                    store.set(!fact, hint)?;
                }
            }
        }
        Ok(())
    }

    /// The hint is the side. The heaviest facts make the shortest reason.
    fn explain(&mut self, past: &Past, goal: Fact, hint: u64, out: &mut Vec<Fact>) {
        let side = &self.sides[hint as usize];
        let mut total =
            side.facts.iter().find(|item| item.fact.var() == goal.var()).map_or(0, |item| item.weight);
        for &WeightedFact { fact, weight } in side.facts.iter().filter(|item| {
            item.fact.var() != goal.var() && past.store.holds(item.fact) && past.holds(item.fact)
        }) {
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
