//! The options of an exact cover, each one value of a variable, and the groups that they belong to.

use crate::model::{DomainView, Fact, Model, Role, Var, bits_of};
use smallvec::SmallVec;

const MOST_GROUPS: usize = 1_024;
/// Clauses of two facts are gathered into groups only among this many options.
const MOST_PAIRED: usize = 2_048;

/// The options of one variable: one for each of `values`, numbered from `first`.
#[derive(Clone, Copy, Default)]
struct OptionRange {
    first: u32,
    values: u64,
}

impl OptionRange {
    fn within(self, fact: Fact) -> impl Iterator<Item = u32> + Clone {
        let number = move |value: u32| self.first + (self.values & ((1 << value) - 1)).count_ones();
        bits_of(fact.bits() & self.values).map(number)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pairing {
    Compatible,
    /// They exclude each other, and are in no group together yet.
    Uncovered,
    Grouped,
}

pub struct CoverLayout {
    pub options: Vec<Fact>,
    pub groups: Vec<SmallVec<[u32; 12]>>,
    /// The first this many groups need exactly one option.
    pub exact: usize,
    /// Booleans that are false unless chosen.
    pub lone: Vec<Var>,
}

/// A boolean needs no option for `false` if it is in an exact group and nothing asks for its being false.
fn lone_booleans(model: &Model) -> Vec<bool> {
    let mut is_lone = vec![false; model.domains.words.len()];
    for fact in model.exactly_one.all_facts() {
        is_lone[fact.var().index()] = fact.var().size() == 2 && !model.domains.is_fixed(fact.var());
    }
    let grouped = model.exactly_one.all_facts().iter().chain(model.at_most_one.all_facts()).copied();
    for fact in grouped.chain(model.clauses.all_facts().iter().map(|&fact| !fact)) {
        is_lone[fact.var().index()] &= fact.bits() & 1 == 0;
    }
    is_lone
}

impl CoverLayout {
    /// `None` unless the whole model is groups and clauses of two facts, and not too many.
    pub fn new(model: &Model) -> Option<CoverLayout> {
        let is_simple = model.constraints.is_empty()
            && model.objective.is_none()
            && model.symmetry.is_empty()
            && model.clauses.iter().all(|clause| clause.len() == 2);
        if !is_simple || model.open_vars().any(|(var, role)| var.is_wide() || role == Role::Helper) {
            return None;
        }
        let listed_groups = model.exactly_one.len() + model.at_most_one.len();
        let mut layout = CoverLayout {
            options: Vec::with_capacity(4 * model.vars.len()),
            groups: Vec::with_capacity(MOST_GROUPS.min(model.vars.len() + listed_groups)),
            exact: 0,
            lone: Vec::new(),
        };
        let ranges = layout.add_variables(model)?;
        layout.exact = layout.groups.len() + model.exactly_one.len();
        if layout.groups.len() + listed_groups > MOST_GROUPS
            || !model.clauses.is_empty() && layout.options.len() > MOST_PAIRED
        {
            return None;
        }
        let options = |fact: Fact| ranges[fact.var().index()].within(fact);
        for facts in model.exactly_one.iter().chain(model.at_most_one.iter()) {
            layout.groups.push(facts.iter().flat_map(|&fact| options(fact)).collect());
        }
        if !model.clauses.is_empty() {
            let mut pairings = Pairings::new(layout.options.len());
            for clause in model.clauses.iter() {
                for a in options(!clause[0]) {
                    for b in options(!clause[1]) {
                        pairings.set(a, b, Pairing::Uncovered);
                    }
                }
            }
            layout.gather(pairings)?;
        }
        Some(layout)
    }

    /// Gives the options of each word. The values of a variable are a group of their own, unless it is lone.
    fn add_variables(&mut self, model: &Model) -> Option<Vec<OptionRange>> {
        let is_lone = lone_booleans(model);
        let mut ranges = vec![OptionRange::default(); model.domains.words.len()];
        let members = [&model.exactly_one, &model.at_most_one, &model.clauses].map(|lists| lists.all_facts());
        let fixed =
            members.into_iter().flatten().map(|fact| fact.var()).filter(|&var| model.domains.is_fixed(var));
        for var in model.open_vars().map(|(var, _)| var).chain(fixed) {
            if var.is_wide() {
                return None;
            }
            if ranges[var.index()].values != 0 {
                continue;
            }
            let first = self.options.len() as u32;
            let values = if is_lone[var.index()] { 0b10 } else { model.domains.word(var) };
            ranges[var.index()] = OptionRange { first, values };
            self.options.extend(bits_of(values).map(|value| var.is(value)));
            if is_lone[var.index()] {
                self.lone.push(var);
            } else {
                self.groups.push((first..self.options.len() as u32).collect());
            }
        }
        Some(ranges)
    }

    /// Covers pairs that exclude each other with a few large groups.
    fn gather(&mut self, mut pairings: Pairings) -> Option<()> {
        for group in &self.groups {
            pairings.cover(group);
        }
        let count = self.options.len() as u32;
        for a in 0..count {
            for b in 0..count {
                if pairings.get(a, b) == Pairing::Uncovered {
                    let group = pairings.grow(vec![a, b]);
                    pairings.cover(&group);
                    self.groups.push(group.into());
                    if self.groups.len() > MOST_GROUPS {
                        return None;
                    }
                }
            }
        }
        Some(())
    }
}

/// How each two options stand to each other.
struct Pairings {
    count: usize,
    matrix: Vec<Pairing>,
}

impl Pairings {
    fn new(count: usize) -> Self {
        Pairings { count, matrix: vec![Pairing::Compatible; count * count] }
    }

    fn get(&self, a: u32, b: u32) -> Pairing {
        self.matrix[a as usize * self.count + b as usize]
    }

    fn set(&mut self, a: u32, b: u32, pairing: Pairing) {
        self.matrix[a as usize * self.count + b as usize] = pairing;
        self.matrix[b as usize * self.count + a as usize] = pairing;
    }

    fn cover(&mut self, group: &[u32]) {
        for (at, &a) in group.iter().enumerate() {
            for &b in &group[..at] {
                self.set(a, b, Pairing::Grouped);
            }
        }
    }

    /// Takes in the options that exclude all members: first those that cover only new pairs, then those that cover some.
    fn grow(&self, mut group: Vec<u32>) -> Vec<u32> {
        for allows_grouped in [false, true] {
            let excludes =
                |pairing| pairing == Pairing::Uncovered || allows_grouped && pairing == Pairing::Grouped;
            for other in 0..self.count as u32 {
                let pairings = || group.iter().map(|&member| self.get(member, other));
                if pairings().all(excludes) && pairings().any(|pairing| pairing == Pairing::Uncovered) {
                    group.push(other);
                }
            }
        }
        group
    }
}
