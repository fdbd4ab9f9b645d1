//! Lowers `all_different`, `runs` and the graph constraints.

use super::lower::Lowerer;
use crate::circuit::Gate;
use crate::model::{ConstraintKind, DomainView, Fact, FactLists, Graph, Shape, Sum, Var, bits_of};
use smallvec::SmallVec;

impl Lowerer<'_> {
    pub fn distinct(&mut self, guards: &[Fact], values: &FactLists, members: usize, plain: Vec<Var>) {
        if guards.is_empty() && !plain.is_empty() {
            return self.plainly_distinct(plain);
        }
        let is_live = |facts: &&[Fact]| facts.iter().any(|&fact| !self.model.domains.fails(fact));
        let live: Vec<&[Fact]> = values.iter().filter(is_live).collect();
        if live.len() < members {
            return self.clause(guards, &[]);
        }
        // With no value to spare, each must be taken.
        let exact = live.len() == members;
        if !guards.is_empty() {
            live.iter().filter(|_| exact).for_each(|facts| self.clause(guards, facts));
            return self.post(guards, ConstraintKind::Exclusive(values.clone()));
        }
        live.iter().for_each(|facts| self.group(facts.iter().copied(), exact));
        values.all_facts().iter().for_each(|fact| self.read(fact.var()));
    }

    /// The usual case, small variables over one range, is worked on whole masks.
    fn plainly_distinct(&mut self, vars: Vec<Var>) {
        let (mut taken, mut offered, mut open) = (0, 0, SmallVec::<[Var; 32]>::new());
        for &var in &vars {
            self.include(var);
            let word = self.model.domains.word(var);
            if word.is_power_of_two() {
                self.model.impossible |= taken & word != 0;
                taken |= word;
            } else {
                offered |= word;
                open.push(var);
            }
        }
        open.iter().for_each(|var| self.model.restrict(var.among(!taken)));
        let spare = ((offered & !taken).count_ones() as usize).cmp(&open.len());
        self.model.impossible |= spare.is_lt();
        for value in bits_of(offered & !taken) {
            self.scratch.clear();
            self.scratch.extend(open.iter().map(|var| var.is(value)));
            self.model.add_group(&mut self.scratch, spare.is_eq());
        }
        self.cliques.push(vars);
    }

    /// The same condition from plain gates, which can be negated.
    pub fn spell_out(&mut self, gate: &Gate) -> Fact {
        let facts: Vec<Fact> = match gate {
            Gate::Runs { cells, lengths } => return self.circuit.spell_out_runs(cells, lengths),
            Gate::Distinct { values, .. } => (values.iter())
                .map(|facts| {
                    let count = self.circuit.count(facts.iter().copied());
                    self.circuit.at_most_zero(count.plus(-1))
                })
                .collect(),
            Gate::Apart(sums) => {
                (sums.iter().enumerate().flat_map(|(at, a)| sums[..at].iter().map(move |b| (a, b))))
                    .map(|(a, b)| {
                        let difference = self.minus(a, b);
                        !self.circuit.is_zero(difference)
                    })
                    .collect()
            }
            _ => Vec::new(),
        };
        self.circuit.all(facts)
    }

    /// Each run gets a variable for how far it lies from its leftmost place.
    pub fn runs(&mut self, guards: &[Fact], cells: &[Fact], lengths: &[u32]) {
        let slack =
            (cells.len() + 1 - lengths.iter().map(|&length| length as usize + 1).sum::<usize>()) as i64;
        // Under a guard the places are free whenever the runs need not hold.
        let helper = !guards.is_empty() || cells.iter().any(|cell| self.circuit.is_helper(cell.var()));
        let mut covers = vec![Vec::new(); cells.len()];
        let (mut leftmost, mut previous) = (0, None);
        for &length in lengths {
            let (shift, length) = (self.circuit.number(0, slack.into(), helper), i64::from(length));
            for at in leftmost..leftmost + slack + length {
                let covered = self.shift_between(&shift, at - leftmost - length + 1, at - leftmost);
                self.clause(guards, &[!covered, cells[at as usize]]);
                covers[at as usize].push(covered);
            }
            for offset in 0..=slack {
                let here = self.shift_between(&shift, offset, offset);
                for beside in [leftmost + offset - 1, leftmost + offset + length] {
                    cells
                        .get(beside as usize)
                        .into_iter()
                        .for_each(|&cell| self.clause(guards, &[!here, !cell]));
                }
                if let Some(previous) = &previous {
                    let order = [
                        !self.shift_between(previous, offset, slack),
                        self.shift_between(&shift, offset, slack),
                    ];
                    self.clause(guards, &order);
                }
            }
            (leftmost, previous) = (leftmost + length + 1, Some(shift));
        }
        for (&cell, mut covered) in cells.iter().zip(covers) {
            covered.push(!cell);
            self.clause(guards, &covered);
        }
    }

    fn shift_between(&mut self, shift: &Sum, low: i64, high: i64) -> Fact {
        match shift.vars().next().filter(|var| !var.is_wide()) {
            Some(var) => var.among(u64::MAX << low.max(0) & u64::MAX >> (63 - high.min(63))).normal(),
            None => self.circuit.between(shift, low.into(), high.into()),
        }
    }

    pub fn graph(&mut self, guards: &[Fact], graph: Graph) {
        match graph.shape {
            Shape::Connected => {}
            Shape::Loop => self.loop_degrees(guards, &graph),
            Shape::Circuit => self.circuit_degrees(guards, &graph),
        }
        self.post(guards, ConstraintKind::Graph(graph));
    }

    fn loop_degrees(&mut self, guards: &[Fact], graph: &Graph) {
        self.clause(guards, &graph.links.iter().map(|link| link.2).collect::<Vec<_>>());
        for near in graph.adjacency() {
            let links: Vec<Fact> = near.iter().map(|&(_, link)| graph.links[link as usize].2).collect();
            for at in 0..links.len() {
                let mut onward = links.clone();
                onward[at] = !onward[at];
                self.clause(guards, &onward);
            }
            if links.len() <= 8 {
                self.at_least(
                    guards,
                    &links.iter().map(|&link| !link).collect::<Vec<_>>(),
                    links.len().saturating_sub(2),
                );
            } else {
                let degree = self.circuit.count(links);
                self.between(guards, &degree, None, Some(2));
            }
        }
    }

    /// The links that leave a node exclude each other already, being values of one expression.
    fn circuit_degrees(&mut self, guards: &[Fact], graph: &Graph) {
        let count = graph.nodes.len();
        let (mut leaving, mut arriving) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        for &(from, to, fact) in &graph.links {
            if from == to && count > 1 {
                self.clause(guards, &[!fact]);
            } else {
                leaving[from as usize].push(fact);
                arriving[to as usize].push(fact);
            }
        }
        leaving.iter().for_each(|facts| self.clause(guards, facts));
        let mut values = FactLists::default();
        arriving.iter().for_each(|facts| values.push(facts));
        self.distinct(guards, &values, count, Vec::new());
    }
}
