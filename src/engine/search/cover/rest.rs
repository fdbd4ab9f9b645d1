//! The rules of a model that lie outside its exact cover.

use super::layout::CoverLayout;
use crate::engine::propagate::Network;
use crate::engine::search::{Enumerator, Solver, SolverConfig};
use crate::engine::store::{Reason, TrailMark};
use crate::model::{Fact, FactLists, Model, Role, Var};

/// Propagation that takes longer than this is given up. That only prunes less.
const LONGEST_PROPAGATION: u64 = 100_000;

/// A model in two parts, which share the variables of the cover that the rest reads.
pub struct Division {
    pub cover: Model,
    rest: Model,
}

/// `None` if no group is all of shown, small variables.
pub fn divide(model: &Model, takes_pairs: bool) -> Option<Division> {
    let mut is_shown = vec![false; model.domains.words.len()];
    for &(var, role) in &model.vars {
        is_shown[var.index()] = role == Role::Shown && !var.is_wide();
    }
    let mut cover = Model { domains: model.domains.clone(), ..Model::default() };
    let mut rest = Model {
        clauses: FactLists::default(),
        at_most_one: FactLists::default(),
        exactly_one: FactLists::default(),
        ..model.clone()
    };
    let mut is_covered = vec![false; is_shown.len()];
    for (groups, own, other) in [
        (&model.exactly_one, &mut cover.exactly_one, &mut rest.exactly_one),
        (&model.at_most_one, &mut cover.at_most_one, &mut rest.at_most_one),
    ] {
        for group in groups.iter() {
            if group.iter().all(|fact| is_shown[fact.var().index()]) {
                own.push(group);
                for fact in group {
                    is_covered[fact.var().index()] = true;
                }
            } else {
                other.push(group);
            }
        }
    }
    for clause in model.clauses.iter() {
        let is_pair =
            takes_pairs && clause.len() == 2 && clause.iter().all(|fact| is_covered[fact.var().index()]);
        if is_pair { cover.clauses.push(clause) } else { rest.clauses.push(clause) }
    }
    let mut is_read = vec![false; is_shown.len()];
    let symmetric = rest.symmetry.all_facts().iter().map(|fact| fact.var().owner());
    for var in rest.members().flat_map(|member| rest.scope(member)).chain(symmetric) {
        is_read[var.index()] = true;
    }
    cover.vars = model.vars.iter().copied().filter(|(var, _)| is_covered[var.index()]).collect();
    rest.vars.retain(|(var, _)| is_read[var.index()] || !is_covered[var.index()]);
    (!cover.vars.is_empty()).then_some(Division { cover, rest })
}

pub struct OtherRules {
    /// Is told the options as they are chosen. It is never told what they exclude, so it may miss a conflict.
    /// `None` if it could not even settle the start.
    pruner: Option<Network>,
    /// Is given each whole cover as a cube, and lists the ways to complete it.
    pub completer: Solver,
    /// For each option, whether these rules read its variable.
    is_read: Vec<bool>,
    /// For each word, whether its variable is one of theirs.
    has_word: Vec<bool>,
    /// The lone booleans that they read.
    lone: Vec<Var>,
    cube: Vec<Fact>,
    pub bound: Fact,
}

impl OtherRules {
    pub fn new(division: &Division, layout: &CoverLayout, config: SolverConfig) -> Self {
        let rest = &division.rest;
        let mut has_word = vec![false; rest.domains.words.len()];
        for (var, _) in &rest.vars {
            has_word[var.index()] = true;
        }
        let is_read = |var: Var| has_word[var.index()];
        let mut pruner = Network::new(rest, false, true);
        let mut units = std::mem::take(&mut pruner.units).into_iter();
        let is_settled = units.all(|unit| pruner.store.assign(unit, Reason::Given).is_ok())
            && matches!(pruner.propagate(LONGEST_PROPAGATION + 100 * rest.size() as u64), Ok(true));
        pruner.store.level = 1;
        OtherRules {
            pruner: is_settled.then_some(pruner),
            completer: Solver::new(rest, config),
            is_read: layout.options.iter().map(|option| is_read(option.var())).collect(),
            lone: layout.lone.iter().copied().filter(|&var| is_read(var)).collect(),
            has_word,
            cube: Vec::new(),
            bound: Fact::TRUE,
        }
    }

    pub fn work(&self) -> u64 {
        self.completer.work() + self.pruner.as_ref().map_or(0, |pruner| pruner.store.work)
    }

    pub fn enter(&mut self, cube: &[Fact]) {
        self.cube.clear();
        self.cube.extend(cube.iter().filter(|fact| self.has_word[fact.var().owner().index()]));
        self.back_to(TrailMark::default());
    }

    pub fn mark(&self) -> TrailMark {
        self.pruner.as_ref().map_or_else(TrailMark::default, |pruner| pruner.store.mark())
    }

    #[inline]
    pub fn back_to(&mut self, mark: TrailMark) {
        if let Some(pruner) = &mut self.pruner {
            pruner.undo(mark, 1);
        }
    }

    /// Takes in some chosen options. Gives false if the rules refuse them.
    #[inline]
    pub fn allow(&mut self, options: &[u32], layout: &CoverLayout) -> bool {
        let Some(pruner) = &mut self.pruner else { return true };
        let mark = pruner.store.mark();
        let read = options.iter().filter(|&&option| self.is_read[option as usize]);
        let mut facts = read.map(|&option| layout.options[option as usize]).chain([self.bound]);
        if !facts.all(|fact| pruner.store.assign(fact, Reason::Decision).is_ok()) {
            return false;
        }
        if pruner.store.trail.len() == mark.trail {
            return true;
        }
        let settled = pruner.propagate(pruner.store.work + LONGEST_PROPAGATION);
        if let Ok(false) = settled {
            pruner.clear_queues();
            pruner.undo(mark, 1);
        }
        settled.is_ok()
    }

    /// Starts the completer on a whole cover.
    pub fn complete(&mut self, chosen: &[u32], layout: &CoverLayout) {
        let given = self.cube.len();
        let read = chosen.iter().filter(|&&option| self.is_read[option as usize]);
        self.cube.extend(read.map(|&option| layout.options[option as usize]));
        let taken = given..self.cube.len();
        for &var in &self.lone {
            if !self.cube[taken.clone()].contains(&var.is(1)) {
                self.cube.push(var.is(0));
            }
        }
        self.completer.reenter(&self.cube);
        self.cube.truncate(given);
    }
}
