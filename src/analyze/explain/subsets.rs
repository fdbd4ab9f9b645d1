//! Locked candidates, subsets and fish. All are one argument: if n things that are needed have their candidates
//! within n lists that each allow only one, then they use those lists up, and no other candidate in them can hold.

use super::deduction::{Deduction, without_repeats};
use super::houses::HouseValue;
use super::reasoner::Reasoner;
use super::score;
use crate::eval::Valued;
use crate::file::keys::Tactic;
use crate::model::{DomainView, Fact, Var, bits_of};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// Quads and jellyfish.
const LARGEST: usize = 4;
/// Of more needs than this, only pairs are looked for.
const MOST_NEEDS: usize = 30;

/// Candidates of which at most one holds: the values of a term, or the places of a value in a house.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Rivalry {
    Values(Var),
    Places(HouseValue),
}

/// A rivalry of which one candidate must hold. The needs that are searched together share no candidate.
struct NeededRivalry {
    rivalry: Rivalry,
    /// The limits that its open candidates lie in, as a bit mask.
    limits: u64,
}

impl Reasoner<'_, '_> {
    fn candidates(&self, rivalry: Rivalry) -> Vec<Fact> {
        match rivalry {
            Rivalry::Values(var) => (0..var.size()).map(|value| var.is(value)).collect(),
            Rivalry::Places(list) => self.rules.houses.places(list).to_vec(),
        }
    }

    fn open_candidates(&self, rivalry: Rivalry) -> Vec<Fact> {
        let mut candidates = self.candidates(rivalry);
        candidates.retain(|&candidate| !self.trail.domains.fails(candidate));
        candidates
    }

    /// What follows when some needs use up as many limits, if anything does.
    fn used_up(&self, tactic: Tactic, needs: &[Rivalry], limits: &[Rivalry]) -> Option<Deduction> {
        let all: Vec<Fact> = needs.iter().flat_map(|&need| self.candidates(need)).collect();
        let within: Vec<Fact> = limits.iter().flat_map(|&limit| self.candidates(limit)).collect();
        let is_open = |candidate: &Fact| !self.trail.domains.fails(*candidate);
        let mut lost: Vec<Fact> =
            within.iter().copied().filter(|it| is_open(it) && !all.contains(it)).collect();
        lost.sort_unstable();
        let wipes_out = |facts: &[Fact]| facts.len() as u64 == self.trail.domains.count(facts[0].var());
        if lost.is_empty() || lost.chunk_by(|a, b| a.var() == b.var()).any(wipes_out) {
            return None;
        }
        let part = |rivalry: &Rivalry| match rivalry {
            Rivalry::Values(_) => None,
            Rivalry::Places(list) => Some(self.rules.houses.all[list.house].part),
        };
        let parts = without_repeats(needs.iter().chain(limits).filter_map(part));
        let premises = all.iter().filter(|it| !within.contains(it)).map(|&it| !it).collect();
        let effort = match tactic {
            Tactic::Locked => score::LOCKED,
            Tactic::Fish => score::fish(needs.len()),
            _ => score::subset(needs.len()),
        };
        let deduction = Deduction::new(tactic, parts, premises, lost.into_iter().map(|it| !it).collect());
        Some(Deduction { focus: all.into_iter().filter(is_open).collect(), effort, ..deduction })
    }

    /// Looks for `size` of the rivalries, each of which must have a candidate that holds, that use up as many limits.
    /// `limit_of` gives the limit that a candidate lies in.
    fn find_used_up(
        &self,
        tactic: Tactic,
        size: usize,
        rivalries: impl Iterator<Item = Rivalry>,
        limit_of: impl Fn(Fact) -> Option<Rivalry>,
    ) -> Option<Deduction> {
        let mut limits = indexmap::IndexSet::<Rivalry, FxBuildHasher>::default();
        let mut needs = Vec::new();
        for rivalry in rivalries {
            let open = self.open_candidates(rivalry);
            let mut bit = |candidate| {
                let (position, _) = limits.insert_full(limit_of(candidate)?);
                1u64.checked_shl(position as u32)
            };
            let mask = open.iter().try_fold(0, |mask, &candidate| Some(mask | bit(candidate)?));
            if let Some(mask) = mask.filter(|mask| open.len() > 1 && mask.count_ones() as usize <= size) {
                needs.push(NeededRivalry { rivalry, limits: mask });
            }
        }
        if size > 2 && needs.len() > MOST_NEEDS {
            return None;
        }
        choose(&needs, size, 0, &mut Vec::new(), &mut |chosen, mask| {
            let used: Vec<Rivalry> = bits_of(mask).map(|at| limits[at as usize]).collect();
            self.used_up(tactic, chosen, &used)
        })
    }

    /// All the places for a value in one house lie in another house too.
    pub fn lock_candidates(&mut self) -> Valued<()> {
        let houses = &self.rules.houses;
        let locked = |need: HouseValue| {
            let open = houses.open_places(need, &self.trail.domains);
            let lists = houses.around(*open.first().filter(|_| open.len() > 1)?).iter().copied();
            let mut covers = lists.filter(|list| {
                *list != need && open.iter().all(|&place| houses.around(place).contains(list))
            });
            covers.find_map(|cover| {
                self.used_up(Tactic::Locked, &[Rivalry::Places(need)], &[Rivalry::Places(cover)])
            })
        };
        let found = houses.needed_values().filter(|need| houses.all[need.house].is_plain).find_map(locked);
        if let Some(deduction) = found {
            self.accept(deduction);
        }
        Ok(())
    }

    /// Some members of a house have only as many values between them, or some values only as many places.
    pub fn find_subset(&mut self) -> Valued<()> {
        for size in 2..=LARGEST {
            let houses = &self.rules.houses;
            let large =
                houses.all.iter().enumerate().filter(|(_, it)| it.is_plain && it.members.len() > size);
            let naked = large.clone().find_map(|(house, it)| {
                let members = it.members.iter().map(|&var| Rivalry::Values(var));
                let list = |place| houses.around(place).iter().find(|list| list.house == house).copied();
                self.find_used_up(Tactic::Subset, size, members, |place| list(place).map(Rivalry::Places))
            });
            let hidden = || {
                large.filter(|(_, it)| it.is_full).find_map(|(house, it)| {
                    let values =
                        (0..it.places.len()).map(|value| Rivalry::Places(HouseValue { house, value }));
                    self.find_used_up(Tactic::HiddenSubset, size, values, |place| {
                        Some(Rivalry::Values(place.var()))
                    })
                })
            };
            if let Some(deduction) = naked.or_else(hidden) {
                self.accept(deduction);
                break;
            }
            self.eval.budget.poll()?;
        }
        Ok(())
    }

    /// The places for a value in some houses of one sort, such as rows, lie in as many of another sort.
    pub fn find_fish(&mut self) -> Valued<()> {
        let sorts = self.sorts_of_house();
        let houses = &self.rules.houses;
        let mut found = None;
        'search: for size in 2..=LARGEST {
            for (bases, covers) in sorts.iter().flat_map(|a| sorts.iter().map(move |b| (a, b))) {
                self.eval.budget.poll()?;
                for value in 0..if bases == covers { 0 } else { houses.all[bases[0]].places.len() } {
                    let needs = bases.iter().map(|&house| Rivalry::Places(HouseValue { house, value }));
                    let cover = |place| houses.around(place).iter().find(|list| covers.contains(&list.house));
                    found = self.find_used_up(Tactic::Fish, size, needs, |place| {
                        cover(place).copied().map(Rivalry::Places)
                    });
                    if found.is_some() {
                        break 'search;
                    }
                }
            }
        }
        if let Some(deduction) = found {
            self.accept(deduction);
        }
        Ok(())
    }

    /// Sets of full houses of one size that share no member, such as all the rows.
    fn sorts_of_house(&self) -> Vec<Vec<usize>> {
        let houses = &self.rules.houses;
        let mut by_size = IndexMap::<usize, Vec<Vec<usize>>, FxBuildHasher>::default();
        for (at, house) in houses.all.iter().enumerate().filter(|(_, it)| it.is_full && it.is_plain) {
            let met: Vec<usize> = house.members.iter().flat_map(|&var| houses.of_term(var)).collect();
            let sorts = by_size.entry(house.members.len()).or_default();
            match sorts.iter_mut().find(|sort| sort.iter().all(|other| !met.contains(other))) {
                Some(sort) => sort.push(at),
                None => sorts.push(vec![at]),
            }
        }
        by_size.into_values().flatten().filter(|sort| sort.len() > 2).collect()
    }
}

/// Calls `conclude` with each choice of `size` needs that lie in `size` limits, until it gives something.
fn choose(
    needs: &[NeededRivalry],
    size: usize,
    limits: u64,
    chosen: &mut Vec<Rivalry>,
    conclude: &mut dyn FnMut(&[Rivalry], u64) -> Option<Deduction>,
) -> Option<Deduction> {
    if chosen.len() == size {
        return if limits.count_ones() as usize == size { conclude(chosen, limits) } else { None };
    }
    for (at, need) in needs.iter().enumerate() {
        let limits = limits | need.limits;
        if limits.count_ones() as usize <= size {
            chosen.push(need.rivalry);
            let found = choose(&needs[at + 1..], size, limits, chosen, conclude);
            chosen.pop();
            if found.is_some() {
                return found;
            }
        }
    }
    None
}
