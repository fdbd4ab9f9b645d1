//! Lowers `all_different`, `runs` and the graph constraints.

use super::lower::Lowerer;
use crate::circuit::Gate;
use crate::model::{ConstraintKind, DomainView, Fact, FactLists, Graph, Link, Shape, Sum, Var, bits_of};
use smallvec::SmallVec;

/// Up to this many links at a node, "at most two" is written as clauses.
const FEW_LINKS: usize = 8;

impl Lowerer<'_> {
    /// The arguments are those of `Gate::Distinct`.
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
            if exact {
                for facts in live {
                    self.clause(guards, facts);
                }
            }
            return self.post(guards, ConstraintKind::Exclusive(values.clone()));
        }
        for facts in live {
            if self.must_stop() {
                return;
            }
            self.group(facts.iter().copied(), exact);
        }
        for fact in values.all_facts() {
            self.read(fact.var());
        }
    }

    /// The usual case, small variables over one range, is worked on whole masks.
    fn plainly_distinct(&mut self, vars: Vec<Var>) {
        // The values of the fixed variables, and those that the open ones have left.
        let (mut taken, mut offered) = (0, 0);
        let mut open = SmallVec::<[Var; 32]>::new();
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
        for var in &open {
            self.model.restrict(var.among(!taken));
        }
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
        let mut facts = Vec::new();
        match gate {
            Gate::Runs { cells, lengths } => {
                // The automaton has a gate for each cell and state.
                let states = lengths.iter().map(|&length| length as usize + 1).sum::<usize>();
                if self.circuit.grow(cells.len().saturating_mul(states)).is_ok() {
                    return self.circuit.spell_out_runs(cells, lengths);
                }
                self.model.overflowed = true;
            }
            Gate::Distinct { values, .. } => {
                for takers in values.iter() {
                    let count = self.circuit.count(takers.iter().copied());
                    facts.push(self.circuit.at_most_zero(count.plus(-1)));
                }
            }
            Gate::Apart(sums) => {
                for (at, a) in sums.iter().enumerate() {
                    for b in &sums[..at] {
                        if self.must_stop() {
                            return Fact::TRUE;
                        }
                        let difference = self.minus(a, b);
                        facts.push(!self.circuit.is_zero(difference));
                    }
                }
            }
            _ => debug_assert!(false, "{gate:?} is plain already"),
        }
        self.circuit.all(facts)
    }

    /// Each run gets a variable for how far it lies from its leftmost place.
    pub fn runs(&mut self, guards: &[Fact], cells: &[Fact], lengths: &[u32]) {
        let needed = lengths.iter().map(|&length| length as usize + 1).sum::<usize>();
        debug_assert!(needed <= cells.len() + 1, "the circuit refuses runs that do not fit");
        let slack = (cells.len() + 1 - needed) as i64;
        // Under a guard the places are free whenever the runs need not hold.
        let helper = !guards.is_empty() || cells.iter().any(|cell| self.circuit.is_helper(cell.var()));
        // For each cell, the facts that a run lies on it.
        let mut covers = vec![Vec::new(); cells.len()];
        let mut leftmost = 0;
        let mut previous: Option<Sum> = None;
        for &length in lengths {
            let length = i64::from(length);
            let shift = self.circuit.number(0, slack.into(), helper);
            for at in leftmost..leftmost + slack + length {
                if self.must_stop() {
                    return;
                }
                let covered = self.shift_between(&shift, at - leftmost - length + 1, at - leftmost);
                self.clause(guards, &[!covered, cells[at as usize]]);
                covers[at as usize].push(covered);
            }
            for offset in 0..=slack {
                let here = self.shift_between(&shift, offset, offset);
                for beside in [leftmost + offset - 1, leftmost + offset + length] {
                    if let Some(&cell) = cells.get(beside as usize) {
                        self.clause(guards, &[!here, !cell]);
                    }
                }
                // A run is shifted at least as far as the one before it.
                if let Some(previous) = &previous {
                    let order = [
                        !self.shift_between(previous, offset, slack),
                        self.shift_between(&shift, offset, slack),
                    ];
                    self.clause(guards, &order);
                }
            }
            leftmost += length + 1;
            previous = Some(shift);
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
            Shape::Paths(count) => return self.paths(guards, graph, count),
            Shape::Loop => self.loop_degrees(guards, &graph),
            Shape::Circuit => self.circuit_degrees(guards, &graph),
        }
        self.post(guards, ConstraintKind::Graph(graph));
    }

    /// Some link is true, and each node has two true links or none.
    fn loop_degrees(&mut self, guards: &[Fact], graph: &Graph) {
        self.clause(guards, &graph.links.iter().map(|link| link.fact).collect::<Vec<_>>());
        for neighbours in graph.adjacency() {
            let links: Vec<Fact> =
                neighbours.iter().map(|next| graph.links[next.link as usize].fact).collect();
            for at in 0..links.len() {
                if self.must_stop() {
                    return;
                }
                let mut onward = links.clone();
                onward[at] = !onward[at];
                self.clause(guards, &onward);
            }
            if links.len() <= FEW_LINKS {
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
        let mut leaving = vec![Vec::new(); count];
        let mut arriving = vec![Vec::new(); count];
        for &Link { from, to, fact } in &graph.links {
            if from == to && count > 1 {
                self.clause(guards, &[!fact]);
            } else {
                leaving[from as usize].push(fact);
                arriving[to as usize].push(fact);
            }
        }
        for facts in &leaving {
            self.clause(guards, facts);
        }
        let mut values = FactLists::default();
        for facts in &arriving {
            values.push(facts);
        }
        self.distinct(guards, &values, count, Vec::new());
    }
}
