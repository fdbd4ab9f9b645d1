//! The largest of several numbers, and the bounds of a number that is one of several.

use super::view::View;
use super::{Events, Propagator, Wake, any_change};
use crate::engine::store::{OrConflict, Store};
use crate::model::{DomainView, Fact};

pub struct Maximum {
    pub result: View,
    pub parts: Vec<View>,
}

impl Propagator for Maximum {
    fn wakes(&self) -> Vec<Wake> {
        any_change(self.parts.iter().chain([&self.result]).flat_map(View::vars))
    }

    fn propagate(&mut self, store: &mut Store, _: &Events) -> OrConflict {
        let Maximum { result, parts } = self;
        store.work += 6 * parts.len() as u64;
        let mut most = i128::MIN;
        for part in parts.iter() {
            let (low, ceiling) = (part.low(store), result.high(store));
            result.raise(store, 1, low, |domains, out| part.because(domains, 1, low, out))?;
            part.raise(store, -1, -ceiling, |domains, out| result.because(domains, -1, -ceiling, out))?;
            most = most.max(part.high(store));
        }
        result.raise(store, -1, -most, |domains, out| {
            for part in parts.iter() {
                part.because(domains, -1, -most, out);
            }
        })?;
        // If only one part can reach the result, it must.
        let floor = result.low(store);
        let mut able = (0..parts.len()).filter(|&at| parts[at].high(store) >= floor);
        let (Some(only), None) = (able.next(), able.next()) else { return Ok(()) };
        parts[only].raise(store, 1, floor, |domains, out| {
            result.because(domains, 1, floor, out);
            for at in (0..parts.len()).filter(|&at| at != only) {
                parts[at].because(domains, -1, 1 - floor, out);
            }
        })
    }
}

pub struct Hull {
    pub result: View,
    /// The result is the number beside the one true fact.
    pub cases: Vec<(Fact, View)>,
}

impl Propagator for Hull {
    fn wakes(&self) -> Vec<Wake> {
        any_change(self.cases.iter().flat_map(|(fact, view)| view.vars().chain([fact.var().owner()])))
    }

    fn propagate(&mut self, store: &mut Store, _: &Events) -> OrConflict {
        store.work += 2 * self.cases.len() as u64;
        for sign in [1, -1] {
            let live =
                self.cases.iter().filter(|(fact, _)| !store.fails(*fact)).map(|(_, view)| view.bounds(store));
            // With no case left, the gates that make them will fail.
            let Some(bound) = live.map(|(low, high)| if sign > 0 { low } else { -high }).min() else {
                return Ok(());
            };
            self.result.raise(store, sign, bound, |domains, out| {
                for (fact, view) in &self.cases {
                    if domains.fails(*fact) {
                        out.push(!*fact)
                    } else {
                        view.because(domains, sign, bound, out)
                    }
                }
            })?;
        }
        Ok(())
    }
}
