//! At most one fact of each list, under a guard.

use super::{Events, Propagator, Wake};
use crate::engine::store::{OrConflict, Store};
use crate::model::{DomainView, FactLists};

pub struct Exclusive {
    lists: FactLists,
    /// For each fact, by its tag.
    places: Vec<ListPlace>,
}

#[derive(Clone, Copy)]
struct ListPlace {
    list: u32,
    at: u32,
}

impl Exclusive {
    pub fn new(lists: &FactLists) -> Self {
        let places = lists
            .iter()
            .zip(0..)
            .flat_map(|(facts, list)| (0..facts.len() as u32).map(move |at| ListPlace { list, at }));
        Exclusive { lists: lists.clone(), places: places.collect() }
    }

    fn exclude(&self, store: &mut Store, tag: u32) -> OrConflict {
        let ListPlace { list, at } = self.places[tag as usize];
        let facts = self.lists.get(list as usize);
        let taken = facts[at as usize];
        store.work += 1;
        if !store.holds(taken) {
            return Ok(());
        }
        for (&other, other_at) in facts.iter().zip(0..) {
            if other_at != at {
                store.imply(!other, |_, out| out.push(taken))?;
            }
        }
        Ok(())
    }
}

impl Propagator for Exclusive {
    fn wakes(&self) -> Vec<Wake> {
        self.lists.all_facts().iter().zip(0..).map(|(&fact, tag)| Wake::When(fact, tag)).collect()
    }

    fn propagate(&mut self, store: &mut Store, events: &Events) -> OrConflict {
        for tag in events.tags_among(self.places.len()) {
            self.exclude(store, tag)?;
        }
        Ok(())
    }

    fn priority(&self) -> usize {
        0
    }
}
