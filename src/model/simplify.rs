//! Adds clauses and groups in their simplest form, and splits a model into independent parts.

use super::{Constraint, ConstraintKind, DomainView, Fact, FactLists, Model, UnionFind, Var};

impl Model {
    pub fn restrict(&mut self, fact: Fact) {
        self.impossible |= !self.domains.restrict(fact);
    }

    /// Uses `facts` as scratch space.
    pub fn add_clause(&mut self, facts: &mut Vec<Fact>) {
        facts.retain(|&fact| !self.domains.fails(fact));
        facts.sort_unstable_by_key(|fact| fact.var());
        facts.dedup_by(|later, earlier| {
            let same = later.var() == earlier.var();
            *earlier = if same { earlier.or(*later) } else { *earlier };
            same
        });
        match facts[..] {
            _ if facts.iter().any(|&fact| self.domains.holds(fact)) => {}
            [] => self.impossible = true,
            [only] => self.restrict(only),
            _ => self.clauses.push(facts),
        }
    }

    /// At most one of `facts`, and with `exact` at least one. Each is one value of a small variable.
    pub fn add_group(&mut self, facts: &mut Vec<Fact>, exact: bool) {
        facts.retain(|&fact| !self.domains.fails(fact));
        if let Some(at) = facts.iter().position(|&fact| self.domains.holds(fact)) {
            facts.swap_remove(at);
            return facts.iter().for_each(|&fact| self.restrict(!fact));
        }
        if !facts.is_sorted_by(|a, b| a < b) {
            facts.sort_unstable();
            if let Some(twice) = facts.windows(2).find(|pair| pair[0] == pair[1]) {
                self.restrict(!twice[0]);
                return if self.impossible {
                } else {
                    self.add_group(facts, exact)
                };
            }
        }
        match (facts.first(), facts.last()) {
            (Some(first), Some(last)) if first.var() != last.var() => {
                if exact { &mut self.exactly_one } else { &mut self.at_most_one }.push(facts)
            }
            _ if exact => self.add_clause(facts),
            _ => {}
        }
    }

    /// Drops what is settled. It gives up after a few rounds; the search finishes the job.
    pub fn simplify(&mut self) {
        let mut scratch = Vec::new();
        for _ in 0..3 {
            let before = self.domains.clone();
            let lists =
                [&mut self.clauses, &mut self.exactly_one, &mut self.at_most_one].map(FactLists::take);
            for (sort, facts) in lists
                .iter()
                .enumerate()
                .flat_map(|(sort, lists)| lists.iter().map(move |facts| (sort, facts)))
            {
                scratch.clear();
                scratch.extend_from_slice(facts);
                if sort == 0 {
                    self.add_clause(&mut scratch)
                } else {
                    self.add_group(&mut scratch, sort == 1)
                }
            }
            if self.impossible || self.domains == before {
                break;
            }
        }
        let Model { constraints, domains, tables, .. } = self;
        constraints.retain_mut(|Constraint { guards, kind, .. }| {
            guards.retain(|&fact| !domains.fails(fact));
            let is_met = match kind {
                ConstraintKind::Between { sum, low, high } => {
                    *sum = tables.reduced(sum, domains);
                    let (least, most) = tables.bounds(sum, domains);
                    *low <= least && most <= *high
                }
                _ => false,
            };
            !is_met && !guards.iter().any(|&fact| domains.holds(fact))
        });
    }

    /// Parts that share no open variable, and the open variables that nothing constrains.
    /// In each part, only its own variables are in use.
    pub fn split(&self) -> (Vec<Component>, Vec<Var>) {
        let mut groups = UnionFind::new(self.domains.words.len());
        let mut tied = vec![false; self.domains.words.len()];
        let scopes = self
            .lists()
            .into_iter()
            .flat_map(FactLists::iter)
            .map(|facts| facts.iter().map(|fact| fact.var().owner()).collect());
        let constraint_scopes = self
            .constraints
            .iter()
            .map(|it| [it.kind.scope(), it.guards.iter().map(|fact| fact.var().owner()).collect()].concat());
        let anchors: Vec<usize> = (scopes.chain(constraint_scopes))
            .map(|scope: Vec<Var>| {
                let mut open =
                    scope.into_iter().filter(|&var| !self.domains.is_fixed(var)).map(Var::index).peekable();
                let anchor = open.peek().copied().unwrap_or(0);
                open.for_each(|index| {
                    tied[index] = true;
                    groups.join(anchor, index);
                });
                anchor
            })
            .collect();
        let mut parts: indexmap::IndexMap<usize, Component> = indexmap::IndexMap::new();
        for (at, anchor) in anchors.into_iter().enumerate() {
            parts.entry(groups.root(anchor)).or_default().members.push(at);
        }
        let mut loose = Vec::new();
        for (at, &(var, _)) in self.vars.iter().enumerate().filter(|(_, it)| !self.domains.is_fixed(it.0)) {
            if tied[var.index()] { parts[&groups.root(var.index())].vars.push(at) } else { loose.push(var) }
        }
        (parts.into_values().collect(), loose)
    }

    fn lists(&self) -> [&FactLists; 3] {
        [&self.clauses, &self.at_most_one, &self.exactly_one]
    }

    pub fn part(&self, part: &Component) -> Model {
        let vars = part.vars.iter().map(|&at| self.vars[at]).collect();
        let mut model =
            Model { domains: self.domains.clone(), vars, tables: self.tables.clone(), ..Model::default() };
        let [clauses, at_most_one, exactly_one] = self.lists().map(FactLists::len);
        for &at in &part.members {
            match at.checked_sub(clauses) {
                None => model.clauses.push(self.clauses.get(at)),
                Some(at) if at < at_most_one => model.at_most_one.push(self.at_most_one.get(at)),
                Some(at) if at < at_most_one + exactly_one => {
                    model.exactly_one.push(self.exactly_one.get(at - at_most_one))
                }
                Some(at) => model.constraints.push(self.constraints[at - at_most_one - exactly_one].clone()),
            }
        }
        model
    }
}

#[derive(Default)]
pub struct Component {
    vars: Vec<usize>,
    /// Positions among the clauses, the groups and the constraints, counted in that order.
    members: Vec<usize>,
}
