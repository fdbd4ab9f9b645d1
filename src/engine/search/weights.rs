//! Chooses the variable whose values all shorten the most short clauses (Jeroslow and Wang's rule, with the
//! product of both sides as in Freeman's POSIT). On dense and regular clauses, such as those of Ramsey problems,
//! backtracking by this rule beats learning by far.
//!
//! The unmet clauses are kept as one set of bits for each number of open facts, so a fact that comes to hold or
//! to fail updates them all with a few operations on words.

use crate::engine::store::Store;
use crate::model::{DomainView, Fact, Model, Role, Var, bits_of};
use rustc_hash::FxHashMap;

/// Longer clauses say too little to be weighed.
const LONGEST: usize = 8;
/// Each fact has a set of all clauses, so both must be few.
const MOST_CLAUSES: usize = 40_000;
const MOST_FACTS: usize = 4_000;
/// A clause counts this much less than one with a fact fewer.
const DISCOUNT: f32 = 0.2;
/// Longer clauses are only looked at while the shorter ones are fewer than this.
const ENOUGH_CLAUSES: usize = 60;

/// For clauses of two, three, and more facts. The shorter ones are mostly looked at themselves.
const BASE_WEIGHTS: [f32; 3] = [0.001, 0.1, 4.0];

/// A fact that is in some clauses.
struct Literal {
    fact: Fact,
    clauses: Vec<u64>,
    /// What it weighs before any clause is shortened. This stands in for the clauses that are not looked at.
    base: f32,
}

/// The unmet clauses at one point of the trail.
struct UnmetClauses {
    level: u32,
    trail: usize,
    /// One set after another, for two open facts and upward.
    by_length: Vec<u64>,
}

struct Weighed {
    var: Var,
    literals: Vec<u32>,
}

pub struct ClauseWeights {
    literals: Vec<Literal>,
    /// The literals of each clause, padded to `longest` with a number past the last.
    members: Vec<u16>,
    longest: usize,
    words: usize,
    vars: Vec<Weighed>,
    /// For each word of the domains, its place among `vars`.
    places: Vec<Option<u32>>,
    /// The first `live` are of the present branch, and the rest are kept for their memory.
    snapshots: Vec<UnmetClauses>,
    live: usize,
    scores: Vec<f32>,
}

impl ClauseWeights {
    /// `None` unless short clauses on shown variables are a good part of the model.
    pub fn new(model: &Model) -> Option<Self> {
        let mut places = vec![None; model.domains.words.len()];
        let mut vars = Vec::new();
        for (var, _) in model.open_vars().filter(|&(var, role)| role == Role::Shown && !var.is_wide()) {
            places[var.index()] = Some(vars.len() as u32);
            vars.push(Weighed { var, literals: Vec::new() });
        }
        let is_weighed = |clause: &&[Fact]| {
            (2..=LONGEST).contains(&clause.len())
                && clause.iter().all(|fact| places[fact.var().index()].is_some())
        };
        let clauses: Vec<&[Fact]> = model.clauses.iter().filter(is_weighed).collect();
        let size: usize = clauses.iter().map(|clause| clause.len()).sum();
        if clauses.len() > MOST_CLAUSES || 3 * size < model.size() {
            return None;
        }
        let longest = clauses.iter().map(|clause| clause.len()).max()?;
        let words = clauses.len().div_ceil(64);
        let mut numbers: FxHashMap<Fact, u32> = FxHashMap::default();
        let mut literals: Vec<Literal> = Vec::new();
        let mut members = vec![MOST_FACTS as u16; clauses.len() * longest];
        for (at, clause) in clauses.iter().enumerate() {
            for (place, &fact) in clause.iter().enumerate() {
                let number = *numbers.entry(fact).or_insert(literals.len() as u32);
                if number as usize == literals.len() {
                    if literals.len() == MOST_FACTS {
                        return None;
                    }
                    literals.push(Literal { fact, clauses: vec![0; words], base: 0.0 });
                    vars[places[fact.var().index()]? as usize].literals.push(number);
                }
                literals[number as usize].clauses[at / 64] |= 1 << (at % 64);
                literals[number as usize].base +=
                    BASE_WEIGHTS[clause.len().min(4) - 2] * DISCOUNT.powi(clause.len() as i32 - 2);
                members[at * longest + place] = number as u16;
            }
        }
        let scores = vec![0.0; MOST_FACTS + 1];
        Some(ClauseWeights {
            literals,
            members,
            longest,
            words,
            vars,
            places,
            snapshots: Vec::new(),
            live: 0,
            scores,
        })
    }

    pub fn back_to(&mut self, level: u32) {
        while self.live > 0 && self.snapshots[self.live - 1].level > level {
            self.live -= 1;
        }
    }

    /// Works out the unmet clauses from the domains alone.
    fn survey(&self, store: &Store, by_length: &mut Vec<u64>) {
        by_length.clear();
        by_length.resize((self.longest - 1) * self.words, 0);
        for (at, members) in self.members.chunks(self.longest).enumerate() {
            let facts =
                || members.iter().filter_map(|&number| self.literals.get(number as usize)).map(|it| it.fact);
            let open = facts().filter(|&fact| !store.fails(fact)).count();
            if open >= 2 && !facts().any(|fact| store.holds(fact)) {
                by_length[(open - 2) * self.words + at / 64] |= 1 << (at % 64);
            }
        }
    }

    /// Applies the changes on the trail from `start` on. Gives the number of facts that they settled.
    fn update(&self, store: &Store, start: usize, by_length: &mut [u64]) -> usize {
        let mut settled = 0;
        for entry in &store.trail[start..] {
            let Some(place) = self.places[entry.var.index()] else { continue };
            for &number in &self.vars[place as usize].literals {
                let Literal { fact, clauses, .. } = &self.literals[number as usize];
                if entry.new & !fact.bits() == 0 && entry.old & !fact.bits() != 0 {
                    for set in by_length.chunks_exact_mut(self.words) {
                        for (word, met) in set.iter_mut().zip(clauses) {
                            *word &= !met;
                        }
                    }
                    settled += 1;
                } else if entry.new & fact.bits() == 0 && entry.old & fact.bits() != 0 {
                    shorten(by_length, clauses);
                    settled += 1;
                }
            }
        }
        settled
    }

    fn take_snapshot(&mut self, store: &mut Store) {
        if self.snapshots.len() == self.live {
            self.snapshots.push(UnmetClauses { level: 0, trail: 0, by_length: Vec::new() });
        }
        let mut by_length = std::mem::take(&mut self.snapshots[self.live].by_length);
        match self.snapshots[..self.live].last() {
            Some(last) => {
                by_length.clone_from(&last.by_length);
                let settled = self.update(store, last.trail, &mut by_length);
                store.work += ((1 + settled) * by_length.len() / 12) as u64;
            }
            None => {
                self.survey(store, &mut by_length);
                store.work += self.members.len() as u64;
            }
        }
        self.snapshots[self.live] = UnmetClauses { level: store.level, trail: store.trail.len(), by_length };
        self.live += 1;
    }

    /// Gives the number of clauses that it looked at.
    fn score_literals(&mut self) -> usize {
        for (score, literal) in self.scores.iter_mut().zip(&self.literals) {
            *score = literal.base;
        }
        let mut seen = 0;
        let mut weight = 1.0;
        for set in self.snapshots[self.live - 1].by_length.chunks_exact(self.words) {
            if seen >= ENOUGH_CLAUSES {
                break;
            }
            for (at, &word) in set.iter().enumerate() {
                for bit in bits_of(word) {
                    seen += 1;
                    for &number in &self.members[(64 * at + bit as usize) * self.longest..][..self.longest] {
                        self.scores[number as usize] += weight;
                    }
                }
            }
            weight *= DISCOUNT;
        }
        seen
    }

    /// A decision on a shown variable, or `None` if those in clauses are all fixed.
    pub fn pick(&mut self, store: &mut Store) -> Option<Fact> {
        self.take_snapshot(store);
        let seen = self.score_literals();
        store.work += ((seen * self.longest + 3 * self.literals.len()) / 4) as u64;
        let mut best = None;
        let mut best_merit = 0.0;
        for weighed in self.vars.iter().filter(|it| !store.is_fixed(it.var)) {
            let word = store.word(weighed.var);
            // The geometric mean of what its values shorten, so that no branch is left as hard as before.
            let mut product = 1.0_f64;
            let mut gentlest = (f32::MAX, 0);
            for value in bits_of(word) {
                let mut shortened = 1e-3;
                for &number in &weighed.literals {
                    let bits = self.literals[number as usize].fact.bits();
                    if bits >> value & 1 == 0 && bits & word != 0 {
                        shortened += self.scores[number as usize];
                    }
                }
                product *= f64::from(shortened);
                if (shortened, value) < gentlest {
                    gentlest = (shortened, value);
                }
            }
            let count = f64::from(word.count_ones());
            let merit = if count == 2.0 { product.sqrt() } else { product.powf(1.0 / count) / (count - 1.0) };
            if merit > best_merit && !weighed.literals.is_empty() {
                let (_, value) = gentlest;
                best = Some(weighed.var.is(value));
                best_merit = merit;
            }
        }
        best
    }
}

/// Moves each of `clauses` to the set for one open fact fewer.
fn shorten(by_length: &mut [u64], clauses: &[u64]) {
    let mut sets = by_length.chunks_exact_mut(clauses.len());
    let Some(mut shorter) = sets.next() else { return };
    for longer in sets {
        for ((word, above), moved) in shorter.iter_mut().zip(&*longer).zip(clauses) {
            *word = *word & !moved | above & moved;
        }
        shorter = longer;
    }
    for (word, moved) in shorter.iter_mut().zip(clauses) {
        *word &= !moved;
    }
}
