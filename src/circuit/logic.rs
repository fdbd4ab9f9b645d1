//! Boolean gates.

use super::{Circuit, Gate};
use crate::model::{DomainView, Fact, FactLists, Graph, Sum, Var};

impl Circuit {
    pub fn all(&mut self, facts: impl IntoIterator<Item = Fact>) -> Fact {
        let mut parts: Vec<Fact> = Vec::new();
        for fact in facts {
            match fact.constant() {
                Some(true) => {}
                Some(false) => return Fact::FALSE,
                None => match self.gate_of(fact.var()) {
                    // Only short ones are flattened, or a chain of `and` would take quadratic room.
                    Some((Gate::And(inner), _)) if fact.bits() == 2 && inner.len() <= 8 => {
                        parts.extend(inner)
                    }
                    _ => parts.push(fact),
                },
            }
        }
        parts.sort_unstable();
        parts.dedup_by(|later, earlier| {
            let same = later.var() == earlier.var();
            *earlier = if same { !(!*earlier).or(!*later) } else { *earlier };
            same
        });
        match parts[..] {
            _ if parts.iter().any(|&part| self.domains.fails(part)) => Fact::FALSE,
            [] => Fact::TRUE,
            [only] => only,
            _ => self.test(Gate::And(parts)),
        }
    }

    pub fn any(&mut self, facts: impl IntoIterator<Item = Fact>) -> Fact {
        !self.all(facts.into_iter().map(|fact| !fact))
    }

    #[inline]
    pub fn and(&mut self, a: Fact, b: Fact) -> Fact {
        match (a.constant(), b.constant()) {
            (Some(true), _) | (_, Some(false)) => b,
            (_, Some(true)) | (Some(false), _) => a,
            _ if a.var() == b.var() && !a.var().is_wide() => a.var().among(a.bits() & b.bits()).normal(),
            _ => self.all([a, b]),
        }
    }

    #[inline]
    pub fn or(&mut self, a: Fact, b: Fact) -> Fact {
        !self.and(!a, !b)
    }

    pub fn iff(&mut self, a: Fact, b: Fact) -> Fact {
        match (a.constant(), b.constant()) {
            (Some(truth), _) => return if truth { b } else { !b },
            (_, Some(_)) => return self.iff(b, a),
            _ => {}
        }
        let (a, b) = (self.narrow(a), self.narrow(b));
        let (x, y) = (a.var(), b.var());
        if x == y {
            return x.among(!(a.bits() ^ b.bits())).normal();
        }
        let has = |fact: Fact, value: u32| fact.bits() >> value & 1;
        self.relation(x, y, |u, v| has(a, u) == has(b, v))
    }

    /// The same fact, on a small variable.
    pub fn narrow(&mut self, fact: Fact) -> Fact {
        if fact.var().is_wide() { self.test(Gate::And(vec![fact])) } else { fact }
    }

    /// A condition on two different small variables.
    pub fn relation(&mut self, x: Var, y: Var, holds: impl Fn(u32, u32) -> bool) -> Fact {
        debug_assert!(x != y && !x.is_wide() && !y.is_wide());
        let swapped = x > y;
        let (x, y) = if swapped { (y, x) } else { (x, y) };
        let holds = |u, v| if swapped { holds(v, u) } else { holds(u, v) };
        let row = |u| (0..y.size()).fold(0, |row, v| row | u64::from(holds(u, v)) << v);
        let mut rows: Vec<u64> = (0..x.size()).map(row).collect();
        self.size += rows.len();
        let among = |test: &dyn Fn(u64) -> bool| {
            rows.iter().zip(0..).fold(0, |bits, (&row, u)| bits | u64::from(test(row)) << u)
        };
        // A rectangle of true pairs is an `and`, and one of false pairs an `or`.
        let (union, common) = (rows.iter().fold(0, |a, b| a | b), rows.iter().fold(y.all(), |a, b| a & b));
        if rows.iter().all(|&row| row == 0 || row == union) {
            return self.and(x.among(among(&|row| row != 0)).normal(), y.among(union).normal());
        }
        if rows.iter().all(|&row| row == y.all() || row == common) {
            return self.or(x.among(among(&|row| row == y.all())).normal(), y.among(common).normal());
        }
        // A relation and its opposite share one gate.
        let negated = rows[0] & 1 == 1;
        if negated {
            for row in &mut rows {
                *row ^= y.all();
            }
        }
        let fact = self.test(Gate::Relation { x, y, rows });
        if negated { !fact } else { fact }
    }

    pub fn graph(&mut self, graph: Graph) -> Fact {
        if graph.facts().all(|fact| fact.constant().is_some()) {
            return Fact::of(graph.holds(|fact| fact == Fact::TRUE));
        }
        self.test(Gate::Graph(graph))
    }

    /// `values` has, for each value, the facts that some member takes it.
    pub fn distinct(&mut self, values: FactLists, members: usize, plain: Vec<Var>) -> Fact {
        if members > values.len() {
            return Fact::FALSE;
        }
        if values.all_facts().iter().all(|fact| fact.constant().is_some()) {
            return Fact::of(
                values.iter().all(|facts| facts.iter().filter(|&&fact| fact == Fact::TRUE).count() <= 1),
            );
        }
        self.test(Gate::Distinct { values: values.into(), members, plain })
    }

    pub fn runs(&mut self, cells: Vec<Fact>, lengths: Vec<u32>) -> Fact {
        let needed = lengths.iter().map(|&length| length as usize + 1).sum::<usize>();
        if lengths.contains(&0) || needed > cells.len() + 1 {
            return Fact::FALSE;
        }
        if lengths.is_empty() {
            return !self.any(cells);
        }
        self.test(Gate::Runs { cells, lengths })
    }

    /// The same condition as a `Runs` gate, from plain gates: the states of an automaton, cell by cell.
    pub fn spell_out_runs(&mut self, cells: &[Fact], lengths: &[u32]) -> Fact {
        // What each state reads on arrival; states that read a blank may stay as they are.
        let mut inked = vec![false];
        for &length in lengths {
            inked.extend((0..=length).map(|at| at < length));
        }
        let mut states = vec![Fact::FALSE; inked.len()];
        states[0] = Fact::TRUE;
        for &cell in cells {
            for at in (0..states.len()).rev() {
                let advance = at.checked_sub(1).map_or(Fact::FALSE, |before| states[before]);
                let reached = if inked[at] { advance } else { self.or(advance, states[at]) };
                states[at] = self.and(reached, if inked[at] { cell } else { !cell });
            }
        }
        self.any(states.into_iter().rev().take(2))
    }

    pub fn count(&mut self, facts: impl IntoIterator<Item = Fact>) -> Sum {
        let parts: Vec<Sum> = facts.into_iter().map(|fact| self.indicator(fact)).collect();
        self.combine(parts.iter().map(|part| (part, 1))).unwrap_or_default()
    }
}
