//! Lowers the part of a circuit that some facts depend on to clauses and constraints.
//!
//! A gate that is simply demanded becomes its constraint, with no variable for its result. Only a gate
//! whose result something else reads is defined in both directions.

use crate::circuit::{Circuit, Gate};
use crate::limits::{self, Budget, Halt};
use crate::model::{Constraint, ConstraintKind, DomainView, Fact, Grouping, Model, Role, Sum, Var, bits_of};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Gates are written into their reader only to this depth, which bounds the guards and the stack.
const DEEPEST_INLINING: usize = 8;
/// How many steps of lowering pass between two looks at the budget.
const STEPS_PER_POLL: usize = 64;

/// What to lower.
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

/// What lowering has done with a variable.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    /// It is in the model.
    used: bool,
    /// It has been demanded outright, so its gate is a constraint already.
    pub demanded: bool,
    /// Its gate has been written out in place of it.
    inlined: bool,
    /// Something other than `!=` reads it.
    pub tied: bool,
}

/// Why a clause is added.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Rule,
    /// It only chooses among solutions that are alike. If it comes down to one fact, every search obeys it.
    Symmetry,
}

/// Whether a fact about a boolean gate says that the gate is true.
fn is_positive(fact: Fact) -> bool {
    fact == fact.var().is(1)
}

pub(super) struct Lowerer<'a> {
    pub circuit: &'a mut Circuit,
    pub model: Model,
    pub usage: Vec<Usage>,
    /// The variables in the model, in the order in which they are to be defined.
    used: Vec<Var>,
    /// Pairs of variables that must differ.
    pub differing: Vec<(Var, Var)>,
    /// Lists of variables over one range that must all differ.
    pub cliques: Vec<Vec<Var>>,
    /// Sums that must be zero.
    pub equations: Vec<Sum>,
    /// All that is asked about the groups of each graph, by the variable that stands for the graph.
    pub groupings: BTreeMap<Var, Grouping>,
    pub scratch: Vec<Fact>,
    depth: usize,
    pub budget: &'a Budget,
    steps: usize,
    /// Once this is set, the model lacks constraints and must be thrown away.
    halt: Option<Halt>,
}

pub fn lower(circuit: &mut Circuit, lowering: &Lowering, budget: &Budget) -> Result<Model, Halt> {
    let mut lowerer = Lowerer::new(circuit, budget);
    for &var in lowering.unknowns {
        lowerer.include(var);
    }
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
    for fact in lowering.observed {
        lowerer.read(fact.var());
    }
    if let Some(objective) = lowering.minimize {
        lowerer.add_objective(objective);
    }
    let defined = lowerer.define_from(0)?;
    if lowering.break_symmetry {
        lowerer.model.colouring = lowerer.colouring_alone()?.map(Arc::new);
    }
    lowerer.add_cliques(lowering.break_symmetry)?;
    lowerer.add_sum_combinations()?;
    lowerer.add_cardinality_totals()?;
    lowerer.add_eliminations()?;
    lowerer.add_group_counts();
    lowerer.define_from(defined)?;
    lowerer.post_groupings();
    lowerer.poll()?;
    let mut model = lowerer.finish(lowering.unknowns);
    model.add_parity_systems(|| budget.poll())?;
    Ok(model)
}

impl<'a> Lowerer<'a> {
    pub fn new(circuit: &'a mut Circuit, budget: &'a Budget) -> Self {
        let mut lowerer = Lowerer {
            circuit,
            model: Model::default(),
            usage: Vec::new(),
            used: Vec::new(),
            differing: Vec::new(),
            cliques: Vec::new(),
            equations: Vec::new(),
            groupings: BTreeMap::new(),
            scratch: Vec::new(),
            depth: 0,
            budget,
            steps: 0,
            halt: None,
        };
        lowerer.sync();
        lowerer
    }

    /// Counts a step, and now and then looks at the budget. After one failure it always fails.
    pub fn poll(&mut self) -> Result<(), Halt> {
        self.steps += 1;
        if self.halt.is_none() && self.steps.is_multiple_of(STEPS_PER_POLL) {
            self.halt = self.budget.poll().err();
        }
        self.halt.map_or(Ok(()), Err)
    }

    /// For long loops inside one gate, which just stop where they are: no such model is ever solved.
    pub fn must_stop(&mut self) -> bool {
        self.model.overflowed |= self.circuit.size() > limits::MODEL;
        self.poll().is_err() || self.model.overflowed
    }

    /// Catches up with the variables that the circuit has gained.
    #[inline]
    pub fn sync(&mut self) {
        let words = &self.circuit.domains.words;
        if self.usage.len() < words.len() {
            self.model.domains.words.extend(&words[self.model.domains.words.len()..]);
            self.usage.resize(words.len(), Usage::default());
        }
        self.model.tables.catch_up(&self.circuit.tables);
    }

    /// Puts a variable in the model, and in line to be defined.
    #[inline]
    pub fn include(&mut self, var: Var) {
        let var = var.owner();
        if var != Var::ONE && !std::mem::replace(&mut self.usage[var.index()].used, true) {
            self.used.push(var);
        }
    }

    /// Like `include`, for a reader that can tell the variable's values apart.
    #[inline]
    pub fn read(&mut self, var: Var) {
        self.include(var);
        self.usage[var.owner().index()].tied = true;
    }

    /// Narrows the domains first, so that everything after is lowered in its smallest form.
    /// Gives the demanded facts whose gates are still to be expanded.
    fn absorb_units(&mut self, demands: &[Fact]) -> Vec<Fact> {
        let mut pending: Vec<Fact> = demands.iter().chain(&self.circuit.axioms).rev().copied().collect();
        let mut gates = Vec::new();
        while let Some(fact) = pending.pop() {
            let is_new = !self.model.domains.holds(fact);
            self.model.restrict(fact);
            match self.circuit.gate_of(fact.var()).filter(|_| is_new) {
                Some((Gate::And(parts), _)) if is_positive(fact) => pending.extend(parts.iter().rev()),
                Some(_) => gates.push(fact),
                None => self.include(fact.var()),
            }
            self.usage[fact.var().index()].demanded = true;
        }
        gates
    }

    /// Defines the used variables from a position on, and those that they bring in. Gives the position reached.
    fn define_from(&mut self, mut next: usize) -> Result<usize, Halt> {
        while let Some(&var) = self.used.get(next) {
            self.define(var);
            self.poll()?;
            next += 1;
        }
        Ok(next)
    }

    pub fn finish(mut self, unknowns: &[Var]) -> Model {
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

    /// At least one of the guards and the facts.
    pub fn clause(&mut self, guards: &[Fact], facts: &[Fact]) {
        self.clause_for(Purpose::Rule, guards, facts);
    }

    pub fn clause_for(&mut self, purpose: Purpose, guards: &[Fact], facts: &[Fact]) {
        self.sync();
        let all = || guards.iter().chain(facts).copied();
        if all().any(|fact| self.model.domains.holds(fact)) {
            return;
        }
        let mut scratch = std::mem::take(&mut self.scratch);
        scratch.clear();
        scratch.extend(all().filter(|&fact| !self.model.domains.fails(fact)));
        for fact in &scratch {
            self.read(fact.var());
        }
        if self.model.reduce_clause(&mut scratch) {
            match purpose {
                Purpose::Rule => self.model.clauses.push(&scratch),
                Purpose::Symmetry => self.model.symmetry.push(&scratch),
            }
        }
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
        for var in kind.scope().into_iter().chain(guards.iter().map(|fact| fact.var())) {
            self.read(var);
        }
        self.model.constraints.push(Constraint { guards: guards.to_vec(), kind, implied: false });
    }

    /// Makes `fact` hold unless one of `guards` does.
    pub fn require(&mut self, guards: &[Fact], fact: Fact) {
        self.sync();
        if guards.iter().chain([&fact]).any(|&fact| self.model.domains.holds(fact)) {
            return;
        }
        // A gate is written out once; if it comes again, its result gets a variable.
        let usage = &mut self.usage[fact.var().index()];
        if usage.used || usage.demanded || usage.inlined || self.depth > DEEPEST_INLINING {
            return self.clause(guards, &[fact]);
        }
        usage.inlined = true;
        let guards: Vec<Fact> =
            guards.iter().copied().filter(|&fact| !self.model.domains.fails(fact)).collect();
        self.depth += 1;
        self.expand(&guards, fact);
        self.depth -= 1;
    }

    /// Like `require`, in terms of the gate's inputs.
    pub fn expand(&mut self, guards: &[Fact], fact: Fact) {
        let positive = is_positive(fact);
        match self.circuit.gate_of(fact.var()).map(|(gate, _)| gate.clone()) {
            Some(Gate::And(parts)) if positive => {
                for part in parts {
                    if self.must_stop() {
                        return;
                    }
                    self.require(guards, part);
                }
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

    /// In a short clause, one gate is written out with the other facts as its guards.
    fn disjunction(&mut self, guards: &[Fact], mut facts: Vec<Fact>) {
        facts.retain(|&fact| !self.model.domains.fails(fact));
        if self.add_clauses_on_values(guards, &facts) {
            return;
        }
        let is_fresh_gate =
            |fact: &Fact| self.circuit.gate_of(fact.var()).is_some() && !self.usage[fact.var().index()].used;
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
                Some((Gate::And(parts), _)) if is_positive(alternative) => parts,
                _ => return,
            };
            for part in parts.iter().filter(|part| !part.var().is_wide()) {
                allowed.entry(part.var()).or_default().push(part.bits());
            }
        }
        for (var, masks) in allowed.into_iter().filter(|(_, masks)| masks.len() == alternatives.len()) {
            if self.must_stop() {
                return;
            }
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
            for &(_, row) in rows.iter().filter(|&&(_, row)| row != targets) {
                // While `from` has only values whose partners lie in this row, `to` is in the row.
                let mut within = 0;
                for &(value, other_row) in &rows {
                    within |= u64::from(other_row & !row == 0) << value;
                }
                let pair = [from.among(!within), to.among(row | !targets)];
                clauses.push(if from == x { pair } else { [pair[1], pair[0]] });
            }
        }
        clauses.sort_unstable();
        clauses.dedup();
        for clause in &clauses {
            self.clause(guards, clause);
        }
    }
}
