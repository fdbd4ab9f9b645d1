//! Terms that must all differ. Sudoku solvers call a row, a column or a box a house.

use super::parts::true_gate;
use super::vocabulary::Vocabulary;
use crate::circuit::{Circuit, Gate};
use crate::model::{DomainView, Domains, Fact, Var};
use rustc_hash::FxHashMap;

pub struct House {
    /// The part of a rule that it belongs to.
    pub part: usize,
    pub fact: Fact,
    /// In rising order.
    pub members: Vec<Var>,
    /// For each value, the facts that some member takes it. At most one fact of each list holds.
    pub places: Vec<Vec<Fact>>,
    /// Whether each value has to be taken.
    pub is_full: bool,
    /// Whether the members themselves differ, and not some function of them, as a queen's diagonal does.
    pub is_plain: bool,
    /// Whether its cells lie in a clump, which is easier to take in than a line.
    pub is_compact: bool,
}

impl House {
    pub fn of(circuit: &Circuit, vocabulary: &Vocabulary, part: usize, fact: Fact) -> Option<House> {
        let (places, count): (Vec<Vec<Fact>>, usize) =
            match (true_gate(circuit, fact), true_gate(circuit, !fact)) {
                (Some(Gate::Distinct { values, members, .. }), _) => {
                    (values.iter().map(Vec::from).collect(), *members)
                }
                (_, Some(&Gate::Same(x, y))) if x.size() > 2 => {
                    ((0..x.size()).map(|value| vec![x.is(value), y.is(value)]).collect(), 2)
                }
                _ => return None,
            };
        let mut facts = places.concat();
        facts.sort_unstable();
        let mut members: Vec<Var> = facts.iter().map(|fact| fact.var()).collect();
        members.dedup();
        let each_value = members.iter().flat_map(|&var| (0..var.size()).map(move |value| var.is(value)));
        if members.len() != count
            || members.iter().any(|&var| vocabulary.is_hidden(var))
            || !each_value.eq(facts.iter().copied())
        {
            return None;
        }
        let subject = |var: Var| &vocabulary.subjects(var)[0];
        let value = |fact: &Fact| fact.single().map(|position| subject(fact.var()).value(position.into()));
        let is_plain = places.iter().all(|facts| facts.iter().all(|fact| value(fact) == value(&facts[0])));
        let cells: Vec<_> = members.iter().filter_map(|&var| subject(var).cell()).collect();
        let span =
            |numbers: Vec<i64>| numbers.iter().max().zip(numbers.iter().min()).map(|(a, b)| a.abs_diff(*b));
        let (rows, columns) = cells.into_iter().unzip();
        let is_compact = span(rows).max(span(columns)).is_some_and(|span| span < count as u64 / 2);
        Some(House { part, fact, members, is_full: places.len() == count, places, is_plain, is_compact })
    }
}

/// One value of one house.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct HouseValue {
    pub house: usize,
    pub value: usize,
}

pub struct Houses {
    pub all: Vec<House>,
    by_place: FxHashMap<Fact, Vec<HouseValue>>,
}

impl Houses {
    pub fn new(all: Vec<House>) -> Self {
        let mut by_place = FxHashMap::<Fact, Vec<HouseValue>>::default();
        for (house, House { places, .. }) in all.iter().enumerate() {
            for (value, facts) in places.iter().enumerate() {
                for &fact in facts {
                    by_place.entry(fact).or_default().push(HouseValue { house, value });
                }
            }
        }
        Houses { all, by_place }
    }

    pub fn places(&self, of: HouseValue) -> &[Fact] {
        &self.all[of.house].places[of.value]
    }

    pub fn open_places(&self, of: HouseValue, known: &Domains) -> Vec<Fact> {
        self.places(of).iter().copied().filter(|&place| !known.fails(place)).collect()
    }

    /// The lists that a candidate stands in.
    pub fn around(&self, place: Fact) -> &[HouseValue] {
        self.by_place.get(&place).map_or(&[], Vec::as_slice)
    }

    /// The candidates that a value rules out, each with the house that says so.
    pub fn rivals(&self, taken: Fact) -> impl Iterator<Item = (&House, Fact)> {
        let of_list = move |&list: &HouseValue| {
            let others = self.places(list).iter().filter(move |&&place| place != taken);
            others.map(move |&place| (&self.all[list.house], place))
        };
        self.around(taken).iter().flat_map(of_list)
    }

    /// The values that have to be taken.
    pub fn needed_values(&self) -> impl Iterator<Item = HouseValue> + '_ {
        let full = self.all.iter().enumerate().filter(|(_, house)| house.is_full);
        full.flat_map(|(house, it)| (0..it.places.len()).map(move |value| HouseValue { house, value }))
    }

    /// The houses that a term is a member of.
    pub fn of_term(&self, var: Var) -> impl Iterator<Item = usize> + '_ {
        self.around(var.is(0)).iter().map(|list| list.house)
    }
}
