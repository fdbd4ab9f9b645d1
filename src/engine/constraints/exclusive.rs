//! At most one fact of each list, under a guard.

use super::{Events, Propagator, Wake};
use crate::engine::store::{OrConflict, Store};
use crate::model::{DomainView, FactLists};

pub struct Exclusive {
    lists: FactLists,
    /// For each fact, its list and its place in that.
    places: Vec<(u32, u32)>,
}

impl Exclusive {
    pub fn new(lists: &FactLists) -> Self {
        let places =
            lists.iter().zip(0..).flat_map(|(facts, list)| (0..facts.len() as u32).map(move |at| (list, at)));
        Exclusive { lists: lists.clone(), places: places.collect() }
    }

    fn exclude(&self, store: &mut Store, tag: u32) -> OrConflict {
        let (list, at) = self.places[tag as usize];
        let facts = self.lists.get(list as usize);
        let taken = facts[at as usize];
        store.work += 1;
        if !store.holds(taken) {
            return Ok(());
        }
        let mut others = facts.iter().zip(0..).filter(|other| other.1 != at);
        others.try_for_each(|(&other, _)| store.imply(!other, |_, out| out.push(taken)).map(drop))
    }
}

impl Propagator for Exclusive {
    fn wakes(&self) -> Vec<Wake> {
        self.lists.all_facts().iter().zip(0..).map(|(&fact, tag)| Wake::When(fact, tag)).collect()
    }

    fn propagate(&mut self, store: &mut Store, events: &Events) -> OrConflict {
        let all = 0..if events.afresh { self.places.len() as u32 } else { 0 };
        all.chain(events.tags.iter().copied()).try_for_each(|tag| self.exclude(store, tag))
    }

    fn priority(&self) -> usize {
        0
    }
}
