//! Splits a model into parts that share no open variable, and makes a model of each.

use super::{
    Constraint, ConstraintKind, DomainView, Fact, FactLists, Graph, Grouping, IDENTITY, Link, Model,
    NodeColour, ParitySystem, Sum, Term, UnionFind, Var,
};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A clause, a group or a constraint, by its position in the model's list of those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Member {
    Clause(usize),
    AtMostOne(usize),
    ExactlyOne(usize),
    Constraint(usize),
}

/// Some members of a model, and the open variables that they read.
#[derive(Default)]
pub struct Component {
    /// Positions in `Model::vars`, rising.
    pub vars: Vec<usize>,
    pub members: Vec<Member>,
}

impl Model {
    /// All that a solution must satisfy, but for the domains.
    pub fn members(&self) -> impl Iterator<Item = Member> + use<> {
        (0..self.clauses.len())
            .map(Member::Clause)
            .chain((0..self.at_most_one.len()).map(Member::AtMostOne))
            .chain((0..self.exactly_one.len()).map(Member::ExactlyOne))
            .chain((0..self.constraints.len()).map(Member::Constraint))
    }

    /// The variables that a member reads, fixed ones included. One may come more than once.
    pub fn scope(&self, member: Member) -> Vec<Var> {
        let owners = |facts: &[Fact]| facts.iter().map(|fact| fact.var().owner()).collect::<Vec<_>>();
        match member {
            Member::Clause(at) => owners(self.clauses.get(at)),
            Member::AtMostOne(at) => owners(self.at_most_one.get(at)),
            Member::ExactlyOne(at) => owners(self.exactly_one.get(at)),
            Member::Constraint(at) => {
                [self.constraints[at].kind.scope(), owners(&self.constraints[at].guards)].concat()
            }
        }
    }

    /// Parts that share no open variable, and the open variables that nothing constrains.
    pub fn split(&self) -> (Vec<Component>, Vec<Var>) {
        let mut groups = UnionFind::new(self.domains.words.len());
        let mut is_read = vec![false; self.domains.words.len()];
        // Each member goes where its first open variable goes. Those without one make a part together.
        let mut anchors = Vec::new();
        for member in self.members() {
            let mut open = self.scope(member);
            open.retain(|&var| !self.domains.is_fixed(var));
            let anchor = open.first().unwrap_or(&Var::ONE).index();
            for var in open {
                is_read[var.index()] = true;
                groups.join(anchor, var.index());
            }
            anchors.push(anchor);
        }
        let mut parts: IndexMap<usize, Component, FxBuildHasher> = IndexMap::default();
        for (member, anchor) in self.members().zip(anchors) {
            parts.entry(groups.root(anchor)).or_default().members.push(member);
        }
        let mut loose = Vec::new();
        for (at, &(var, _)) in self.vars.iter().enumerate() {
            if is_read[var.index()] {
                parts[&groups.root(var.index())].vars.push(at);
            } else if !self.domains.is_fixed(var) {
                loose.push(var);
            }
        }
        (parts.into_values().collect(), loose)
    }

    /// The model of one part, in a time that depends on that part alone. Its variables are numbered anew, in
    /// the same order: the n-th of its `vars` stands for the n-th of the part's.
    pub fn part(&self, part: &Component) -> Model {
        let mut read: Vec<Var> = part.members.iter().flat_map(|&member| self.scope(member)).collect();
        read.extend(part.vars.iter().map(|&at| self.var_at(at)));
        read.sort_unstable();
        read.dedup();
        let mut copier = PartCopier::new(self, &read);
        for &at in &part.vars {
            let (var, role) = self.vars[at];
            copier.part.vars.push((copier.var(var), role));
        }
        for &member in &part.members {
            copier.add(member);
        }
        copier.part
    }

    fn var_at(&self, at: usize) -> Var {
        let (var, _) = self.vars[at];
        var
    }
}

/// Copies members of a model into a smaller one, with new numbers for their variables and tables.
struct PartCopier<'m> {
    whole: &'m Model,
    part: Model,
    vars: FxHashMap<Var, Var>,
    tables: FxHashMap<u32, u32>,
}

impl<'m> PartCopier<'m> {
    /// `vars` must rise, so that sums and groups stay in order.
    fn new(whole: &'m Model, vars: &[Var]) -> Self {
        debug_assert!(vars.is_sorted());
        let mut part = Model::default();
        let mut new_vars = FxHashMap::from_iter([(Var::ONE, Var::ONE)]);
        for &var in vars.iter().filter(|&&var| var != Var::ONE) {
            let new =
                if var.is_wide() { part.domains.add_wide(0) } else { part.domains.add_small(var.size()) };
            for (old_word, new_word) in var.words().zip(new.words()) {
                part.domains.words[new_word.index()] = whole.domains.word(old_word);
                new_vars.insert(old_word, new_word);
            }
        }
        PartCopier { whole, part, vars: new_vars, tables: FxHashMap::from_iter([(IDENTITY, IDENTITY)]) }
    }

    fn var(&self, var: Var) -> Var {
        self.vars[&var]
    }

    fn fact(&self, fact: Fact) -> Fact {
        Fact::new(self.var(fact.var()), fact.bits())
    }

    fn facts(&self, facts: &[Fact]) -> Vec<Fact> {
        facts.iter().map(|&fact| self.fact(fact)).collect()
    }

    fn sum(&mut self, sum: &Sum) -> Sum {
        let mut copy = Sum::constant(sum.constant);
        for term in &sum.terms {
            let add_table = || self.part.tables.add(self.whole.tables.get(term.table).clone());
            let table = *self.tables.entry(term.table).or_insert_with(add_table);
            copy.terms.push(Term { var: self.var(term.var), table, scale: term.scale });
        }
        copy
    }

    fn sums(&mut self, sums: &[Sum]) -> Vec<Sum> {
        sums.iter().map(|sum| self.sum(sum)).collect()
    }

    fn graph(&self, graph: &Graph) -> Graph {
        let links = graph.links.iter().map(|link| Link { fact: self.fact(link.fact), ..*link });
        Graph::new(graph.shape, self.facts(&graph.nodes), links)
    }

    fn grouping(&self, grouping: &Grouping) -> Grouping {
        let mut copy = grouping.clone();
        for link in &mut copy.graph.links {
            link.fact = self.fact(link.fact);
        }
        for colour in &mut copy.graph.colours {
            if let NodeColour::Open(var) = colour {
                *var = self.var(*var);
            }
        }
        for size in &mut copy.sizes {
            size.var = self.var(size.var);
        }
        for pair in copy.together.iter_mut().chain(&mut copy.alike) {
            pair.fact = self.fact(pair.fact);
        }
        copy
    }

    fn add(&mut self, member: Member) {
        let whole = self.whole;
        match member {
            Member::Clause(at) => self.part.clauses.push(&self.facts(whole.clauses.get(at))),
            Member::AtMostOne(at) => self.part.at_most_one.push(&self.facts(whole.at_most_one.get(at))),
            Member::ExactlyOne(at) => self.part.exactly_one.push(&self.facts(whole.exactly_one.get(at))),
            Member::Constraint(at) => {
                let Constraint { guards, kind, implied } = &whole.constraints[at];
                let copy =
                    Constraint { guards: self.facts(guards), kind: self.kind(kind), implied: *implied };
                self.part.constraints.push(copy);
            }
        }
    }

    fn kind(&mut self, kind: &ConstraintKind) -> ConstraintKind {
        use ConstraintKind::*;
        match kind {
            Between { sum, low, high } => Between { sum: self.sum(sum), low: *low, high: *high },
            NonZero(sum) => NonZero(self.sum(sum)),
            Table { x, y, out, table } => {
                Table { x: self.var(*x), y: self.var(*y), out: self.var(*out), table: table.clone() }
            }
            Product(sums) => Product(sums.each_ref().map(|sum| self.sum(sum))),
            Maximum { result, parts } => Maximum { result: self.sum(result), parts: self.sums(parts) },
            Hull { result, cases } => Hull {
                result: self.sum(result),
                cases: cases.iter().map(|(fact, sum)| (self.fact(*fact), self.sum(sum))).collect(),
            },
            Channel { wide, window, first } => {
                Channel { wide: self.var(*wide), window: self.var(*window), first: *first }
            }
            Exclusive(lists) => {
                let mut copy = FactLists::default();
                for facts in lists.iter() {
                    copy.push(&self.facts(facts));
                }
                Exclusive(copy)
            }
            Apart(sums) => Apart(self.sums(sums)),
            Graph(graph) => Graph(self.graph(graph)),
            NotGraph(graph) => NotGraph(self.graph(graph)),
            Groups(grouping) => Groups(Box::new(self.grouping(grouping))),
            Parity(system) => Parity(Box::new(ParitySystem {
                own: self.facts(&system.own),
                free: self.facts(&system.free),
                bits: system.bits.clone(),
            })),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::model::{DomainView, Model, Role};

    #[test]
    fn a_part_is_no_larger_than_its_members() {
        let mut model = Model::default();
        for _ in 0..1_000 {
            let (small, wide) = (model.domains.add_small(3), model.domains.add_wide(500));
            model.vars.extend([(small, Role::Shown), (wide, Role::Shown)]);
            model.add_clause(&mut vec![small.is(1), wide.at_most(70)]);
        }
        let (parts, loose) = model.split();
        assert_eq!((parts.len(), loose.len()), (1_000, 0));
        let part = model.part(&parts[999]);
        let [(small, _), (wide, _)] = part.vars[..] else { panic!("{:?}", part.vars) };
        assert_eq!(part.domains.words.len(), 4);
        assert_eq!(part.domains.high(wide), 500);
        assert_eq!(part.clauses.get(0), [small.is(1), wide.at_most(70)]);
    }
}
