//! Which variables of a model a sweep decides, and in which order.

use super::order::{Hypergraph, RuleScope};
use crate::model::{
    Constraint, ConstraintKind, DomainView, Fact, Graph, Member, Model, Role, UnionFind, Var,
};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// What a node of a graph adds to a state: whether it is reached, and what it is joined to.
const NODE_BITS: f64 = 2.0;

/// A small variable that only shows which of some values a wide one has.
#[derive(Clone, Copy)]
pub struct WindowOn {
    pub wide: Var,
    pub first: i64,
}

pub struct Outline {
    /// The open variables in the order of the sweep, without the windows.
    pub order: Vec<(Var, Role)>,
    pub windows: FxHashMap<Var, WindowOn>,
    /// What the sweep must obey. The other members follow from these, or tie windows to their variables.
    pub members: Vec<Member>,
}

/// The graph of a constraint, if a sweep can follow it by the nodes on its frontier.
pub fn followed_graph<'m>(constraint: &'m Constraint, model: &Model) -> Option<&'m Graph> {
    let ConstraintKind::Graph(graph) = &constraint.kind else { return None };
    let has_own_link = graph.links.iter().any(|link| link.from == link.to && !model.domains.fails(link.fact));
    (constraint.guards.is_empty() && !has_own_link).then_some(graph)
}

impl Outline {
    pub fn new(model: &Model) -> Self {
        let roles: FxHashMap<Var, Role> = model.open_vars().collect();
        let is_helper = |var: &Var| roles.get(var) == Some(&Role::Helper);
        let mut windows = FxHashMap::default();
        let mut members = Vec::new();
        for member in model.members() {
            if let Member::Constraint(at) = member {
                let Constraint { guards, kind, implied } = &model.constraints[at];
                match *kind {
                    _ if *implied => continue,
                    // The equations of its cases say all that it does.
                    ConstraintKind::Hull { .. } => continue,
                    ConstraintKind::Channel { wide, window, first }
                        if guards.is_empty()
                            && roles.contains_key(&wide)
                            && !windows.contains_key(&window)
                            && (!is_helper(&wide) || is_helper(&window) || !roles.contains_key(&window)) =>
                    {
                        windows.insert(window, WindowOn { wide, first });
                        continue;
                    }
                    _ => {}
                }
            }
            members.push(member);
        }
        let mut outline = Outline { order: Vec::new(), windows, members };
        outline.order = outline.choose_order(model);
        outline
    }

    fn choose_order(&self, model: &Model) -> Vec<(Var, Role)> {
        let vars: Vec<(Var, Role)> =
            model.open_vars().filter(|(var, _)| !self.windows.contains_key(var)).collect();
        if vars.is_empty() {
            return vars;
        }
        let mut scopes = ScopeList {
            outline: self,
            numbers: vars.iter().map(|&(var, _)| var).collect(),
            bits: IndexMap::default(),
        };
        for &member in &self.members {
            scopes.add_member(member, model);
        }
        let scopes: Vec<RuleScope> = scopes
            .bits
            .into_iter()
            // Rules on the same variables see the same, so each further one adds less.
            .map(|(vars, bits)| RuleScope { vars, bits: f64::sqrt(bits) })
            .collect();
        // Where every rule reads everything, as in one long sum, few values first make for few partial sums.
        if scopes.iter().all(|scope| scope.vars.len() == vars.len())
            && vars.iter().all(|&(_, role)| role == Role::Shown)
        {
            let mut by_size = vars;
            by_size.sort_by_key(|&(var, _)| model.domains.count(var));
            return by_size;
        }
        let derived = inputs_of(&vars, &scopes, Role::Derived);
        // Helpers are often declared after all that is shown, but belong beside what they help with.
        let mut positions: Vec<usize> = (0..vars.len()).collect();
        for (var, inputs) in inputs_of(&vars, &scopes, Role::Helper).iter().enumerate() {
            positions[var] = inputs.iter().map(|&input| positions[input]).max().unwrap_or(var);
        }
        let mut written: Vec<usize> = (0..vars.len()).collect();
        written.sort_by_key(|&var| positions[var]);
        Hypergraph::new(scopes, derived).best_order(written).into_iter().map(|at| vars[at]).collect()
    }
}

/// For each variable of a role, those that it seems to follow from. A gate is made after its inputs, so it is the
/// last variable of the rules that define it. Rules on variables of other roles alone are the surer sign.
fn inputs_of(vars: &[(Var, Role)], scopes: &[RuleScope], role: Role) -> Vec<Vec<usize>> {
    let has_role = |at: usize| matches!(vars[at], (_, own) if own == role);
    let mut sure = vec![Vec::new(); vars.len()];
    let mut possible = vec![Vec::new(); vars.len()];
    for scope in scopes {
        if let Some((&last, others)) = scope.vars.split_last().filter(|(last, _)| has_role(**last)) {
            let inputs = if others.iter().any(|&other| has_role(other)) { &mut possible } else { &mut sure };
            inputs[last].extend_from_slice(others);
        }
    }
    sure.into_iter()
        .zip(possible)
        .map(|(sure, possible)| if sure.is_empty() { possible } else { sure })
        .collect()
}

struct ScopeList<'o> {
    outline: &'o Outline,
    numbers: IndexSet<Var, FxBuildHasher>,
    /// For each set of variables, the sum of the squared bits of its rules.
    bits: IndexMap<Vec<usize>, f64, FxBuildHasher>,
}

impl ScopeList<'_> {
    fn add(&mut self, vars: impl IntoIterator<Item = Var>, bits: f64) {
        let number = |var: Var| {
            let var = self.outline.windows.get(&var).map_or(var.owner(), |window| window.wide);
            self.numbers.get_index_of(&var)
        };
        let mut scope: Vec<usize> = vars.into_iter().filter_map(number).collect();
        scope.sort_unstable();
        scope.dedup();
        if scope.len() > 1 {
            *self.bits.entry(scope).or_default() += bits * bits;
        }
    }

    fn add_member(&mut self, member: Member, model: &Model) {
        let scope = model.scope(member);
        let Member::Constraint(at) = member else { return self.add(scope, 1.0) };
        let constraint = &model.constraints[at];
        if let Some(graph) = followed_graph(constraint, model) {
            return self.add_graph(graph, model);
        }
        // Whole numbers of bits keep the order, and so the shards, the same on every machine.
        let bits = match &constraint.kind {
            ConstraintKind::Between { sum, low, high } => {
                let (least, most) = model.tables.bounds(sum, &model.domains);
                (high - least).min(most - low).max(1).ilog2() + 1
            }
            _ => scope.iter().map(|&var| model.domains.count(var).ilog2()).sum::<u32>().div_ceil(2),
        };
        self.add(scope, bits.into());
    }

    /// A node stays on the frontier until its links and its neighbours are decided. Nodes that are joined for
    /// certain count as one.
    fn add_graph(&mut self, graph: &Graph, model: &Model) {
        let is_certain = |fact: Fact| model.domains.holds(fact);
        let mut joined = UnionFind::new(graph.nodes.len());
        let ends = |from: u32, to: u32| [graph.nodes[from as usize], graph.nodes[to as usize]];
        for link in &graph.links {
            if is_certain(link.fact) && ends(link.from, link.to).into_iter().all(is_certain) {
                joined.join(link.from as usize, link.to as usize);
            }
        }
        let mut scopes = vec![Vec::new(); graph.nodes.len()];
        for link in graph.links.iter().filter(|link| !model.domains.fails(link.fact)) {
            let [from, to] = ends(link.from, link.to);
            for node in [link.from, link.to] {
                scopes[joined.root(node as usize)].extend([link.fact, from, to].map(Fact::var));
            }
        }
        for scope in scopes {
            self.add(scope, NODE_BITS);
        }
    }
}
