//! Lowers the part of a circuit that some facts depend on to clauses and constraints.
//!
//! A gate that is simply demanded becomes its constraint, with no variable for its result. Only a gate
//! whose result something else reads is defined in both directions.

use crate::circuit::{Circuit, Gate};
use crate::limits::{Budget, Halt};
use crate::model::{Constraint, ConstraintKind, DomainView, Fact, Model, Role, Sum, Var, bits_of};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Lowering<'a> {
    pub unknowns: &'a [Var],
    pub demands: &'a [Fact],
    /// Pairs of a switch and a fact that is demanded while the switch is on.
    pub switched: &'a [(Fact, Fact)],
    /// Facts that must follow from the unknowns, though nothing demands them.
    pub observed: &'a [Fact],
    pub minimize: Option<&'a Sum>,
    /// Whether one solution may stand for all that differ only by a renaming of values.
    pub break_symmetry: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Status {
    used: bool,
    /// It has been demanded outright, so its gate is a constraint already.
    pub demanded: bool,
    inlined: bool,
    /// Something other than `!=` reads it.
    pub tied: bool,
}

pub(super) struct Lowerer<'a> {
    pub circuit: &'a mut Circuit,
    pub model: Model,
    pub status: Vec<Status>,
    used: Vec<Var>,
    /// Pairs of variables that must differ.
    pub differing: Vec<(Var, Var)>,
    /// Lists of variables over one range that must all differ.
    pub cliques: Vec<Vec<Var>>,
    /// Sums that must be zero.
    pub equations: Vec<Sum>,
    pub scratch: Vec<Fact>,
    depth: usize,
    budget: &'a Budget,
    work: usize,
}

pub fn lower(circuit: &mut Circuit, lowering: &Lowering, budget: &Budget) -> Result<Model, Halt> {
    let (model, status, used, differing, cliques, equations, scratch) = Default::default();
    let mut lowerer = Lowerer {
        circuit,
        model,
        status,
        used,
        differing,
        cliques,
        equations,
        scratch,
        depth: 0,
        budget,
        work: 0,
    };
    lowerer.sync();
    lowering.unknowns.iter().for_each(|&var| lowerer.include(var));
    let demanded = lowerer.absorb_units(lowering.demands);
    let gathered = lowerer.gather_differing_sums()?;
    for fact in demanded.into_iter().filter(|fact| !gathered.contains(fact)) {
        lowerer.expand(&[], fact);
        lowerer.poll()?;
    }
    for &(switch, fact) in lowering.switched {
        lowerer.read(switch.var());
        lowerer.require(&[!switch], fact);
        lowerer.poll()?;
    }
    lowering.observed.iter().for_each(|fact| lowerer.read(fact.var()));
    if let Some(objective) = lowering.minimize {
        lowerer.add_objective(objective);
    }
    let defined = lowerer.define_from(0)?;
    lowerer.add_cliques(lowering.break_symmetry)?;
    lowerer.add_sum_combinations();
    lowerer.add_eliminations();
    lowerer.define_from(defined)?;
    Ok(lowerer.finish(lowering.unknowns))
}

impl Lowerer<'_> {
    pub fn poll(&mut self) -> Result<(), Halt> {
        self.work += 1;
        if self.work.is_multiple_of(64) { self.budget.poll() } else { Ok(()) }
    }

    /// Catches up with the variables that the circuit has gained.
    #[inline]
    pub fn sync(&mut self) {
        let words = &self.circuit.domains.words;
        if self.status.len() < words.len() {
            self.model.domains.words.extend(&words[self.model.domains.words.len()..]);
            self.status.resize(words.len(), Status::default());
        }
        if self.model.tables.0.len() < self.circuit.tables.0.len() {
            self.model.tables.0.extend_from_slice(&self.circuit.tables.0[self.model.tables.0.len()..]);
        }
    }

    /// Puts a variable in the model, and in line to be defined.
    #[inline]
    pub fn include(&mut self, var: Var) {
        let var = var.owner();
        if var != Var::ONE && !std::mem::replace(&mut self.status[var.index()].used, true) {
            self.used.push(var);
        }
    }

    #[inline]
    pub fn read(&mut self, var: Var) {
        self.include(var);
        self.status[var.owner().index()].tied = true;
    }

    /// Narrows the domains first, so that everything after is lowered in its smallest form.
    fn absorb_units(&mut self, demands: &[Fact]) -> Vec<Fact> {
        let mut pending: Vec<Fact> = demands.iter().chain(&self.circuit.axioms).rev().copied().collect();
        let mut gates = Vec::new();
        while let Some(fact) = pending.pop() {
            let is_new = !self.model.domains.holds(fact);
            self.model.restrict(fact);
            match self.circuit.gate_of(fact.var()).filter(|_| is_new) {
                Some((Gate::And(parts), _)) if fact.bits() == 2 => pending.extend(parts.iter().rev()),
                Some(_) => gates.push(fact),
                None => self.include(fact.var()),
            }
            self.status[fact.var().index()].demanded = true;
        }
        gates
    }

    fn define_from(&mut self, mut next: usize) -> Result<usize, Halt> {
        while let Some(&var) = self.used.get(next) {
            self.define(var);
            self.poll()?;
            next += 1;
        }
        Ok(next)
    }

    fn finish(mut self, unknowns: &[Var]) -> Model {
        self.sync();
        self.used.sort_unstable();
        let mut unknowns = unknowns.to_vec();
        unknowns.sort_unstable();
        let role = |var: Var| match (self.circuit.is_helper(var), unknowns.binary_search(&var)) {
            (true, _) => Role::Helper,
            (_, Ok(_)) => Role::Shown,
            _ => Role::Derived,
        };
        self.model.vars = self.used.iter().map(|&var| (var, role(var))).collect();
        self.model.simplify();
        self.model
    }

    pub fn clause(&mut self, guards: &[Fact], facts: &[Fact]) {
        self.sync();
        let all = || guards.iter().chain(facts).copied();
        if all().any(|fact| self.model.domains.holds(fact)) {
            return;
        }
        let mut scratch = std::mem::take(&mut self.scratch);
        scratch.clear();
        scratch.extend(all().filter(|&fact| !self.model.domains.fails(fact)));
        scratch.iter().for_each(|fact| self.read(fact.var()));
        self.model.add_clause(&mut scratch);
        self.scratch = scratch;
    }

    /// At most one of the facts, and with `exact` at least one.
    pub fn group(&mut self, facts: impl IntoIterator<Item = Fact>, exact: bool) {
        let mut scratch = std::mem::take(&mut self.scratch);
        scratch.clear();
        self.sync();
        for mut fact in facts {
            if fact.var().is_wide() {
                fact = self.circuit.narrow(fact);
                self.sync();
            }
            self.include(fact.var());
            for value in bits_of(fact.bits() & self.model.domains.word(fact.var())) {
                scratch.push(fact.var().is(value));
            }
        }
        self.model.add_group(&mut scratch, exact);
        self.scratch = scratch;
    }

    pub fn post(&mut self, guards: &[Fact], kind: ConstraintKind) {
        self.sync();
        kind.scope().into_iter().chain(guards.iter().map(|fact| fact.var())).for_each(|var| self.read(var));
        self.model.constraints.push(Constraint { guards: guards.to_vec(), kind, implied: false });
    }

    /// Makes `fact` hold unless one of `guards` does.
    pub fn require(&mut self, guards: &[Fact], fact: Fact) {
        self.sync();
        if guards.iter().chain([&fact]).any(|&fact| self.model.domains.holds(fact)) {
            return;
        }
        // A gate is written out once; if it comes again, its result gets a variable.
        let status = &mut self.status[fact.var().index()];
        if status.used || status.demanded || self.depth > 8 || std::mem::replace(&mut status.inlined, true) {
            return self.clause(guards, &[fact]);
        }
        let guards: Vec<Fact> =
            guards.iter().copied().filter(|&fact| !self.model.domains.fails(fact)).collect();
        self.depth += 1;
        self.expand(&guards, fact);
        self.depth -= 1;
    }

    /// Like `require`, in terms of the gate's inputs.
    pub fn expand(&mut self, guards: &[Fact], fact: Fact) {
        let positive = fact.bits() == 2;
        match self.circuit.gate_of(fact.var()).map(|(gate, _)| gate.clone()) {
            Some(Gate::And(parts)) if positive => {
                parts.into_iter().for_each(|part| self.require(guards, part))
            }
            Some(Gate::And(parts)) => self.disjunction(guards, parts.into_iter().map(|part| !part).collect()),
            Some(Gate::AtMostZero(sum)) if positive => self.between(guards, &sum, None, Some(0)),
            Some(Gate::AtMostZero(sum)) => self.between(guards, &sum, Some(1), None),
            Some(Gate::Zero(sum)) if positive => self.between(guards, &sum, Some(0), Some(0)),
            Some(Gate::Zero(sum)) => self.post(guards, ConstraintKind::NonZero(sum)),
            Some(Gate::Same(x, y)) if !positive && guards.is_empty() => self.differing.push((x, y)),
            Some(Gate::Same(x, y)) => self.same(guards, x, y, positive),
            Some(Gate::Relation { x, y, rows }) => {
                self.relation(guards, x, y, |u, v| (rows[u as usize] >> v & 1 == 1) == positive)
            }
            Some(Gate::Table { x, y, table }) => {
                self.relation(guards, x, y, |u, v| fact.bits() >> table[(u * y.size() + v) as usize] & 1 == 1)
            }
            Some(Gate::Distinct { values, members, plain }) if positive => {
                self.distinct(guards, &values, members, plain)
            }
            Some(Gate::Apart(sums)) if positive => self.apart(guards, sums),
            Some(Gate::Runs { cells, lengths }) if positive => self.runs(guards, &cells, &lengths),
            Some(Gate::Graph(graph)) if positive => self.graph(guards, graph),
            Some(Gate::Graph(graph)) => self.post(guards, ConstraintKind::NotGraph(graph)),
            Some(gate @ (Gate::Distinct { .. } | Gate::Apart(_) | Gate::Runs { .. })) => {
                let spelt = self.spell_out(&gate);
                self.require(guards, !spelt);
            }
            _ => {
                self.read(fact.var());
                self.clause(guards, &[fact]);
            }
        }
    }

    fn disjunction(&mut self, guards: &[Fact], mut facts: Vec<Fact>) {
        facts.retain(|&fact| !self.model.domains.fails(fact));
        let is_fresh_gate =
            |fact: &Fact| self.circuit.gate_of(fact.var()).is_some() && !self.status[fact.var().index()].used;
        match facts.iter().rposition(is_fresh_gate) {
            Some(last) if facts.len() + guards.len() <= 3 => {
                let gate = facts.remove(last);
                self.require(&[guards, &facts].concat(), gate);
            }
            _ => {
                self.add_supports(guards, &facts);
                self.clause(guards, &facts);
            }
        }
    }

    /// When every alternative says something about a variable, each of its values needs an alternative
    /// that allows it. This makes `[x, y, z] in rows` a full table constraint.
    fn add_supports(&mut self, guards: &[Fact], alternatives: &[Fact]) {
        let mut allowed: FxHashMap<Var, Vec<u64>> = FxHashMap::default();
        for &alternative in alternatives {
            let parts = match self.circuit.gate_of(alternative.var()) {
                Some((Gate::And(parts), _)) if alternative.bits() == 2 => parts,
                _ => return,
            };
            parts
                .iter()
                .filter(|part| !part.var().is_wide())
                .for_each(|part| allowed.entry(part.var()).or_default().push(part.bits()));
        }
        for (var, masks) in allowed.into_iter().filter(|entry| entry.1.len() == alternatives.len()) {
            for value in bits_of(self.model.domains.word(var)) {
                let supports = alternatives.iter().zip(&masks).filter(|(_, mask)| *mask >> value & 1 == 1);
                let clause: Vec<Fact> =
                    supports.map(|(&alternative, _)| alternative).chain([!var.is(value)]).collect();
                if clause.len() <= alternatives.len() {
                    self.clause(guards, &clause);
                }
            }
        }
    }

    /// Clauses that keep exactly the values with a partner.
    pub fn relation(&mut self, guards: &[Fact], x: Var, y: Var, holds: impl Fn(u32, u32) -> bool) {
        let mut clauses: Vec<[Fact; 2]> = Vec::new();
        for (from, to) in [(x, y), (y, x)] {
            let (sources, targets) = (self.model.domains.word(from), self.model.domains.word(to));
            let allows = |u, v| if from == x { holds(u, v) } else { holds(v, u) };
            let row = |u| (u, bits_of(targets).fold(0, |row, v| row | u64::from(allows(u, v)) << v));
            let rows: Vec<(u32, u64)> = bits_of(sources).map(row).collect();
            for &(_, row) in rows.iter().filter(|row| row.1 != targets) {
                let within = rows
                    .iter()
                    .filter(|other| other.1 & !row == 0)
                    .fold(0, |bits, other| bits | 1 << other.0);
                let pair = [from.among(!within), to.among(row | !targets)];
                clauses.push(if from == x { pair } else { [pair[1], pair[0]] });
            }
        }
        clauses.sort_unstable();
        clauses.dedup();
        clauses.iter().for_each(|clause| self.clause(guards, clause));
    }
}
