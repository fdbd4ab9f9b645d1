//! Helpers often fall into groups that only the shown variables tie together, such as one for each case of a "for
//! all". Backtracking decides them group by group. When one group has no values that fit, other values for the
//! groups before it cannot help, so the search goes straight back to the shown variables.

use super::Solver;
use crate::model::{DomainView, Model, Role, UnionFind, Var};

/// For each word, a number for the group of its helper, or 0. Empty if there are no two helpers.
pub fn helper_groups(model: &Model) -> Vec<u32> {
    let helpers: Vec<Var> =
        model.open_vars().filter(|&(_, role)| role == Role::Helper).map(|(var, _)| var).collect();
    if helpers.len() < 2 {
        return Vec::new();
    }
    let mut joined = UnionFind::new(model.domains.words.len());
    let symmetry = model.symmetry.iter().map(|facts| facts.iter().map(|fact| fact.var().owner()).collect());
    for mut scope in model.members().map(|member| model.scope(member)).chain(symmetry) {
        scope.retain(|&var| model.role(var) == Role::Helper && !model.domains.is_fixed(var));
        for pair in scope.windows(2) {
            joined.join(pair[0].index(), pair[1].index());
        }
    }
    let mut groups = vec![0; model.domains.words.len()];
    for var in helpers {
        groups[var.index()] = joined.root(var.index()) as u32;
    }
    groups
}

impl Solver {
    /// After a conflict: takes back all decisions on helpers if the last group has no other branch to try.
    #[inline]
    pub(super) fn leave_failed_group(&mut self) {
        let group = |var: Var| self.brancher.group_of(var);
        let failed = self.levels.last().map_or(0, |level| group(level.decision.var()));
        if failed != 0
            && let Some(open) = self.levels.iter().rfind(|level| !level.is_closed)
            && group(open.decision.var()) != failed
        {
            self.drop_helper_decisions();
        }
    }
}
