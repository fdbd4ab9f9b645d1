//! Finds all solutions by trying every value of every variable.

use crate::model::{DomainView, Domains, Fact, Member, Model, Role, Var};
use std::collections::BTreeMap;

/// The values of the shown variables.
pub type ShownValues = Vec<i64>;

pub fn shown_values(model: &Model, solution: &Domains) -> ShownValues {
    model.vars.iter().filter(|&&(_, role)| role == Role::Shown).map(|&(var, _)| solution.low(var)).collect()
}

fn holds(model: &Model, member: Member, values: &Domains) -> bool {
    let count = |facts: &[Fact]| facts.iter().filter(|&&fact| values.holds(fact)).count();
    match member {
        Member::Clause(at) => count(model.clauses.get(at)) >= 1,
        Member::AtMostOne(at) => count(model.at_most_one.get(at)) <= 1,
        Member::ExactlyOne(at) => count(model.exactly_one.get(at)) == 1,
        Member::Constraint(at) => model.constraints[at].holds(&model.tables, values),
    }
}

pub fn is_solution(model: &Model, values: &Domains) -> bool {
    let is_allowed =
        |var: Var| values.is_fixed(var) && model.domains.describe(var).all(|fact| values.holds(fact));
    !model.impossible
        && model.vars.iter().all(|&(var, _)| is_allowed(var))
        && model.members().all(|member| holds(model, member, values))
}

struct BruteForce<'m> {
    model: &'m Model,
    /// For each number of variables that have values, the members that can be judged just then.
    due: Vec<Vec<Member>>,
    values: Domains,
    solutions: BTreeMap<ShownValues, i64>,
    nodes_left: u64,
}

impl BruteForce<'_> {
    /// `None` if it runs out of nodes.
    fn extend(&mut self, depth: usize) -> Option<()> {
        let model = self.model;
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        if !self.due[depth].iter().all(|&member| holds(model, member, &self.values)) {
            return Some(());
        }
        let Some(&(var, _)) = model.vars.get(depth) else {
            let cost = model.objective.map_or(0, |objective| self.values.low(objective));
            let best = self.solutions.entry(shown_values(model, &self.values)).or_insert(cost);
            *best = cost.min(*best);
            return Some(());
        };
        let (mut low, mut high) = (model.domains.low(var), model.domains.high(var));
        if model.objective == Some(var) {
            let cost = model.tables.value(&model.objective_sum, |var| self.values.low(var)) as i64;
            low = low.max(cost);
            high = high.min(cost);
        }
        for value in (low..=high).filter(|&value| var.is_wide() || model.domains.word(var) >> value & 1 == 1)
        {
            self.values.fix(var, value);
            self.extend(depth + 1)?;
        }
        Some(())
    }
}

/// Each solution with the least value that the objective has in it, or `None` if that takes too many nodes.
pub fn solutions(model: &Model, most_nodes: u64) -> Option<BTreeMap<ShownValues, i64>> {
    let mut due = vec![Vec::new(); model.vars.len() + 1];
    for member in model.members() {
        let position = |var: Var| model.vars.iter().position(|&(other, _)| other == var);
        let last = model.scope(member).into_iter().filter_map(position).max();
        due[last.map_or(0, |last| last + 1)].push(member);
    }
    let mut search = BruteForce {
        model,
        due,
        values: model.domains.clone(),
        solutions: BTreeMap::new(),
        nodes_left: most_nodes,
    };
    if !model.impossible {
        search.extend(0)?;
    }
    Some(search.solutions)
}
