//! Puts random models together. Most constraints are fitted to one planted solution, or few models would have any.

use super::tape::Tape;
use crate::model::{
    Constraint, ConstraintKind, DomainView, Domains, Fact, Graph, IDENTITY, Link, Model, Role, Shape, Sum,
    Term, Var,
};

pub struct ModelDraft<'t> {
    pub tape: &'t mut Tape,
    pub model: Model,
    pub planted: Domains,
}

impl<'t> ModelDraft<'t> {
    pub fn new(tape: &'t mut Tape) -> Self {
        ModelDraft { tape, model: Model::default(), planted: Domains::default() }
    }

    pub fn finish(mut self) -> Model {
        self.model.simplify();
        let Ok(()) = self.model.add_parity_systems(|| Ok::<(), std::convert::Infallible>(()));
        self.model
    }

    fn register(&mut self, var: Var, role: Role) -> Var {
        self.model.vars.push((var, role));
        self.planted.words.resize(self.model.domains.words.len(), 1);
        self.planted.fix(var, self.tape.within(0, self.model.domains.high(var)));
        var
    }

    pub fn small(&mut self, size: u32, role: Role) -> Var {
        let var = self.model.domains.add_small(size);
        self.register(var, role)
    }

    pub fn smalls(&mut self, count: usize, size: u32) -> Vec<Var> {
        (0..count).map(|_| self.small(size, Role::Shown)).collect()
    }

    pub fn wide(&mut self, high: i64, role: Role) -> Var {
        let var = self.model.domains.add_wide(high);
        self.register(var, role)
    }

    pub fn vars(&self) -> Vec<Var> {
        self.model.vars.iter().map(|&(var, _)| var).collect()
    }

    /// The role of a variable whose value follows from these.
    pub fn role_after(&self, inputs: &[Var]) -> Role {
        let reads_helper = inputs.iter().any(|&var| self.model.vars.contains(&(var, Role::Helper)));
        if reads_helper { Role::Helper } else { Role::Derived }
    }

    /// A fact that is true of some values and false of others.
    pub fn fact(&mut self, var: Var) -> Fact {
        if !var.is_wide() {
            return var.among(self.tape.within(1, var.all() as i64 - 1) as u64);
        }
        let fact = var.at_least(self.tape.within(1, self.model.domains.high(var).max(1)));
        if self.tape.one_in(2) { !fact } else { fact }
    }

    /// About different ones of the variables.
    pub fn facts(&mut self, vars: &[Var], fewest: usize, most: usize) -> Vec<Fact> {
        self.tape.sample(vars, fewest, most).into_iter().map(|var| self.fact(var)).collect()
    }

    /// With random weights for all of the variables.
    pub fn sum(&mut self, vars: &[Var]) -> Sum {
        let mut sum = Sum::constant(self.tape.pick(&[0, 1, -2]));
        for &var in vars {
            let mut table = IDENTITY;
            if var.size() > 2 && self.tape.one_in(3) {
                let weights = (0..var.size()).map(|_| i128::from(self.tape.within(-2, 3)));
                table = self.model.tables.add(weights.collect());
            }
            sum.terms.push(Term { var, table, scale: self.tape.pick(&[1, -1, 1, 2, -3, 1, 5]) });
        }
        sum.terms.sort_by_key(|term| term.var);
        sum
    }

    pub fn planted_value(&self, sum: &Sum) -> i128 {
        self.model.tables.value(sum, |var| self.planted.low(var))
    }

    /// A new variable that can take every value from `low` to `high`, and in the planted solution has `planted`.
    pub fn number(&mut self, low: i128, high: i128, planted: i128, role: Role) -> Sum {
        let width = (high - low).max(1) as i64;
        let var = if width < 12 { self.small(width as u32 + 1, role) } else { self.wide(width, role) };
        self.planted.fix(var, (planted - low) as i64);
        Sum::of(var, IDENTITY, low)
    }

    pub fn clause(&mut self, guards: &[Fact], facts: &[Fact]) {
        self.model.add_clause(&mut [guards, facts].concat());
    }

    pub fn post(&mut self, guards: &[Fact], kind: ConstraintKind) {
        self.model.constraints.push(Constraint { guards: guards.to_vec(), kind, implied: false });
    }

    /// Bounds how many of some facts hold. Each is about a small variable.
    pub fn count_between(&mut self, guards: &[Fact], facts: &[Fact], low: i128, high: i128) {
        let mut facts = facts.to_vec();
        facts.sort_unstable();
        let mut sum = Sum::default();
        for alike in facts.chunk_by(|a, b| a.var() == b.var()) {
            let var = alike[0].var();
            let weight = |value| alike.iter().map(|fact| i128::from(fact.bits() >> value & 1)).sum::<i128>();
            let table = self.model.tables.add((0..var.size()).map(weight).collect());
            sum.terms.push(Term { var, table, scale: 1 });
        }
        self.post(guards, ConstraintKind::Between { sum, low, high });
    }

    /// Posts a graph, with the rules on degrees that its propagator relies on.
    pub fn graph(&mut self, guards: &[Fact], graph: Graph) {
        let facts_of = |test: &dyn Fn(&Link) -> bool| -> Vec<Fact> {
            graph.links.iter().filter(|link| test(link)).map(|link| link.fact).collect()
        };
        for node in 0..graph.nodes.len() as u32 {
            match graph.shape {
                Shape::Connected | Shape::Paths(_) => {}
                Shape::Loop => {
                    let links = facts_of(&|link| link.from == node || link.to == node);
                    self.count_between(guards, &links, 0, 2);
                    for at in 0..links.len() {
                        self.clause(guards, &[&links[..at], &[!links[at]], &links[at + 1..]].concat());
                    }
                }
                Shape::Circuit => {
                    self.clause(guards, &facts_of(&|link| link.from == node));
                    let mut arriving = facts_of(&|link| link.to == node);
                    if guards.is_empty() {
                        self.model.add_group(&mut arriving, true);
                    } else {
                        self.count_between(guards, &arriving, 1, 1);
                    }
                }
            }
        }
        if graph.shape == Shape::Loop {
            self.clause(guards, &facts_of(&|_| true));
        }
        self.post(guards, ConstraintKind::Graph(graph));
    }

    /// Makes the model one that minimises a sum.
    pub fn minimize(&mut self, sum: Sum) {
        let (low, high) = self.model.tables.bounds(&sum, &self.model.domains);
        let role = self.role_after(&sum.vars().collect::<Vec<_>>());
        let var = self.wide((high - low) as i64, role);
        self.model.objective = Some(var);
        self.model.objective_sum = sum.plus(-low);
        let mut link = self.model.objective_sum.clone();
        link.terms.push(Term { var, table: IDENTITY, scale: -1 });
        let kind = ConstraintKind::Between { sum: link, low: 0, high: 0 };
        self.model.constraints.push(Constraint { guards: Vec::new(), kind, implied: true });
    }
}
