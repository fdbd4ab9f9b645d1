//! Where a known value is needed and an open one is there: each value that it can take is tried. And lists
//! whose length is open, as items that are each there under a fact.

use super::{Cases, Operations};
use crate::eval::{KnownFor, Valued};
use crate::limits;
use crate::model::Fact;
use crate::value::{Array, Exact, Keys, ListUse, Open, Ratio, Value};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A list with more ways to keep its items is built position by position.
const FEW_SELECTIONS: usize = 256;

/// The fact that just some guards hold, and their positions.
type HeldGuards = (Fact, Vec<usize>);

/// Whether the order of the items of a list matters to the loop over it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ItemOrder {
    Kept,
    Any,
}

impl Operations<'_> {
    pub fn tries_cases(&self) -> bool {
        self.state.tries_cases
    }

    /// The known values that `value` can take, or the error that says why they cannot be tried.
    pub fn cases_for<'a>(&mut self, value: &Value, purpose: impl Into<KnownFor<'a>>) -> Valued<Cases> {
        if !self.tries_cases() {
            return Err(self.needs_known(value, purpose.into()));
        }
        self.cases_to_try(value)?.ok_or_else(|| purpose.into().too_many_cases().into())
    }

    /// Like `known_cases`, for every sort of open value. `None` if they are too many.
    pub fn cases_to_try(&mut self, value: &Value) -> Valued<Option<Cases>> {
        self.work.meter.check_stack()?;
        let parts = match (value, value.as_open()) {
            (Value::Array(array, _), _) if array.open => return self.array_cases_to_try(array),
            (_, Some(Open::Fraction(num, den))) => {
                vec![self.whole_number(num.clone())?, self.whole_number(den.clone())?]
            }
            (_, Some(Open::Runs(cells))) => cells.iter().map(|&cell| Value::truth(cell)).collect(),
            _ => return self.known_cases(value, limits::CASES),
        };
        let Some(mut cases) = self.cases_to_try(&Value::list(parts))? else { return Ok(None) };
        for (_, case) in &mut cases {
            let parts: Vec<i128> =
                case.as_array().iter().flat_map(|it| it.iter()).filter_map(|it| it.as_whole()).collect();
            *case = match value.as_open() {
                // Its bounds may allow a denominator that it never has.
                Some(Open::Fraction(..)) => Ratio::new(parts[0], parts[1].max(1))?.into(),
                _ => {
                    let runs = parts.split(|&cell| cell == 0).filter(|run| !run.is_empty());
                    Value::list(runs.map(|run| run.len().into()).collect())
                }
            };
        }
        Ok(Some(self.grouped(cases)))
    }

    fn array_cases_to_try(&mut self, array: &Array) -> Valued<Option<Cases>> {
        self.make_room(array.len)?;
        let items = array.to_vec()?;
        let mut choices = Vec::new();
        // Items that hang on one small variable change together, so they count once.
        let mut counts = FxHashMap::default();
        for (at, item) in items.iter().enumerate().filter(|(_, item)| item.is_open()) {
            let Some(cases) = self.cases_to_try(item)? else { return Ok(None) };
            let var = cases.first().map(|(fact, _)| fact.var()).filter(|var| !var.is_wide());
            let shared = var.filter(|&var| cases.iter().all(|(fact, _)| fact.var() == var));
            let count = counts.entry(shared.ok_or(at)).or_insert(1usize);
            *count =
                count.saturating_mul(cases.len()).min(shared.map_or(usize::MAX, |var| var.size() as usize));
            if counts.values().fold(1, |all: usize, &count| all.saturating_mul(count)) > limits::CASES {
                return Ok(None);
            }
            choices.push((at, cases));
        }
        let mut partial = vec![(Fact::TRUE, items)];
        for (at, cases) in choices {
            let mut longer = Vec::new();
            for (before, items) in &partial {
                for (fact, value) in &cases {
                    let both = self.circuit.and(*before, *fact);
                    if both != Fact::FALSE {
                        self.make_room(array.len)?;
                        let mut items = items.clone();
                        items[at] = value.clone();
                        longer.push((both, items));
                    }
                }
            }
            partial = longer;
        }
        let whole = |(fact, items)| (fact, Array::stored(array.keys.clone(), items).into());
        Ok(Some(partial.into_iter().map(whole).collect()))
    }

    /// The items that a list of open length may have, each with the fact that it does.
    pub fn offered_items(&mut self, list: &Value, order: ItemOrder) -> Valued<Cases> {
        if let Some(Open::Range(first, last)) = list.as_open() {
            return self.offered_numbers(first, last);
        }
        let Some(cases) = self.alternatives(list)? else {
            let array = self.array(list, ListUse::Loop)?;
            self.make_room(array.len)?;
            return Ok(array.iter().map(|item| (Fact::TRUE, item)).collect());
        };
        // Cases exclude each other, so they can share an item. `rank` keeps apart those of one case.
        let mut offers: IndexMap<(usize, Exact<Value>), Vec<Fact>, FxBuildHasher> = IndexMap::default();
        for (case, list) in cases {
            let mut repeats: FxHashMap<Exact<Value>, usize> = FxHashMap::default();
            for (at, (offered, item)) in self.offered_items(&list, order)?.into_iter().enumerate() {
                item.check_weight()?;
                let rank = match order {
                    ItemOrder::Kept => at,
                    ItemOrder::Any => {
                        *repeats.entry(Exact(item.clone())).and_modify(|it| *it += 1).or_default()
                    }
                };
                self.circuit.grow(1)?;
                offers.entry((rank, Exact(item))).or_default().push(self.circuit.and(case, offered));
            }
        }
        offers.sort_by_cached_key(|&(rank, _), _| rank);
        Ok(offers.into_iter().map(|((_, Exact(item)), facts)| (self.circuit.any(facts), item)).collect())
    }

    fn offered_numbers(&mut self, first: &Value, last: &Value) -> Valued<Cases> {
        let ((first, _), (last, _)) = (self.fraction(first)?, self.fraction(last)?);
        let ((low, _), (_, high)) = (self.circuit.bounds(&first), self.circuit.bounds(&last));
        if high - low >= limits::CASES as i128 {
            return Err(KnownFor::from("this range").too_many_cases().into());
        }
        let mut offers = Vec::new();
        for number in low..=high {
            self.spend(4)?;
            let has_begun = self.circuit.at_most_zero(first.clone().plus(-number));
            let has_not_ended = self.circuit.at_most_zero(last.clone().negated().plus(number));
            offers.push((self.circuit.and(has_begun, has_not_ended), Value::whole(number)));
        }
        Ok(offers)
    }

    /// Each way in which some of `guards` can hold. `None` for more than `most`.
    pub fn selections(&mut self, guards: &[Fact], most: usize) -> Valued<Option<Vec<HeldGuards>>> {
        let mut selections = vec![(Fact::TRUE, Vec::new())];
        for (at, &guard) in guards.iter().enumerate() {
            let mut longer = Vec::new();
            for (before, mut chosen) in selections {
                let (with, without) = (self.circuit.and(before, guard), self.circuit.and(before, !guard));
                self.spend(1)?;
                if with != Fact::FALSE && without != Fact::FALSE {
                    self.make_room(chosen.len() as u128)?;
                    longer.push((without, chosen.clone()));
                }
                if with == Fact::FALSE {
                    longer.push((without, chosen));
                } else {
                    chosen.push(at);
                    longer.push((with, chosen));
                }
            }
            if longer.len() > most {
                return Ok(None);
            }
            selections = longer;
        }
        Ok(Some(selections))
    }

    /// The list of the items whose facts hold.
    pub fn kept_items(&mut self, offers: &[(Fact, Value)]) -> Valued {
        let guards: Vec<Fact> = offers.iter().map(|&(guard, _)| guard).collect();
        let Some(selections) = self.selections(&guards, FEW_SELECTIONS)? else {
            return self.compacted(offers);
        };
        let mut cases = Vec::new();
        for (fact, chosen) in selections {
            self.make_room(chosen.len() as u128)?;
            let items = chosen.iter().filter_map(|&at| offers.get(at)).map(|(_, item)| item.clone());
            cases.push((fact, self.work.meter.check_nesting(Value::list(items.collect()))?));
        }
        self.merge(cases)
    }

    /// One case for each length, in which each position is a choice among the items that can land there.
    /// Its size is the square of the number of items.
    fn compacted(&mut self, offers: &[(Fact, Value)]) -> Valued {
        self.circuit.grow(offers.len().saturating_pow(2))?;
        // For each count, the fact that so many of the items so far are kept.
        let mut counts = vec![Fact::TRUE];
        let mut positions: Vec<Cases> = vec![Vec::new(); offers.len()];
        for (guard, item) in offers {
            self.spend(4 * counts.len())?;
            let mut next = Vec::with_capacity(counts.len() + 1);
            let mut from_below = Fact::FALSE;
            for (position, count) in positions.iter_mut().zip(counts) {
                let stays = self.circuit.and(count, !*guard);
                next.push(self.circuit.or(stays, from_below));
                from_below = self.circuit.and(count, *guard);
                position.extend((from_below != Fact::FALSE).then(|| (from_below, item.clone())));
            }
            next.push(from_below);
            counts = next;
        }
        let mut items = Vec::new();
        for mut position in positions.into_iter().take_while(|position| !position.is_empty()) {
            // Where the list is shorter, any item will do.
            let is_filled = self.circuit.any(position.iter().map(|&(fact, _)| fact));
            let (first, _) = &mut position[0];
            *first = self.circuit.or(*first, !is_filled);
            items.push(self.merge(position)?);
        }
        let length = self.circuit.count(offers.iter().map(|&(guard, _)| guard));
        let mut cases = Vec::new();
        for count in (0..=items.len()).filter(|&count| counts[count] != Fact::FALSE) {
            self.make_room(count as u128)?;
            let list = Array::stored(Keys::List, items[..count].to_vec());
            let has_length = self.circuit.is_zero(length.clone().plus(-(count as i128)));
            cases.push((has_length, self.work.meter.check_nesting(list.into())?));
        }
        self.merge(cases)
    }
}
